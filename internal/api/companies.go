package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

type activityQuery struct {
	InCompany
	activity.Filter
}

func (s *Server) companyRoutes() {
	inTx(s, on("GET /companies", "listCompanies", "List companies"), withNothing(listCompanies))
	inTx(s, on("POST /companies", "createCompany", "Create a company").creating(), withBody(company.Create))
	inTx(s, on("GET /companies/{companyId}", "getCompany", "Read a company"), forCompany(company.Get))
	inTx(s, on("PATCH /companies/{companyId}", "updateCompany", "Change a company"), forCompanyWith(work.UpdateCompany))
	inTx(s, on("POST /companies/{companyId}/archive", "archiveCompany", "Put a company away and stop its runs"), forCompany(company.Archive))
	inTx(s, on("GET /companies/stats", "countCompanies", "Count each company's agents and tasks"), withNothing(company.Stats))
	inTx(s, on("GET /companies/{companyId}/org", "getOrg", "Read who reports to whom"), forCompany(agent.Org))
	inTx(s, on("GET /companies/{companyId}/activity", "listActivity", "List what happened, newest first"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *activityQuery) ([]db.Activity, error) {
			return activity.List(ctx, tx, by, in.CompanyID, in.Filter)
		})

	s.approvalRoutes()
	s.inboxRoutes()
}
