package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/project"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

type activityQuery struct {
	InCompany
	activity.Filter
}

type costQuery struct {
	InCompany
	cost.Period
}

func (s *Server) companyRoutes() {
	inTx(s, on("GET /companies", "listCompanies", "List companies"), withNothing(company.List))
	inTx(s, on("POST /companies", "createCompany", "Create a company").creating(), withBody(company.Create))
	inTx(s, on("GET /companies/{companyId}", "getCompany", "Read a company"), forCompany(company.Get))
	inTx(s, on("PATCH /companies/{companyId}", "updateCompany", "Change a company"), forCompanyWith(company.Update))
	inTx(s, on("POST /companies/{companyId}/archive", "archiveCompany", "Put a company away and stop its runs"), forCompany(company.Archive))
	inTx(s, on("GET /companies/stats", "countCompanies", "Count each company's agents and tasks"), withNothing(company.Stats))
	inTx(s, on("GET /companies/{companyId}/org", "getOrg", "Read who reports to whom"), forCompany(agent.Org))
	inTx(s, on("GET /companies/{companyId}/activity", "listActivity", "List what happened, newest first"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *activityQuery) ([]db.Activity, error) {
			return activity.List(ctx, tx, by, in.CompanyID, in.Filter)
		})

	inTx(s, on("GET /companies/{companyId}/costs/summary", "getCostSummary", "Add up a company's spend"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *costQuery) (cost.Summary, error) {
			return cost.Summarize(ctx, tx, by, in.CompanyID, in.Period)
		})
	inTx(s, on("GET /companies/{companyId}/costs/by-agent", "listCostsByAgent", "Add up each agent's spend"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *costQuery) ([]cost.AgentTotals, error) {
			return cost.ByAgent(ctx, tx, by, in.CompanyID, in.Period)
		})

	inTx(s, on("GET /companies/{companyId}/projects", "listProjects", "List projects"), forCompany(project.List))
	inTx(s, on("POST /companies/{companyId}/projects", "createProject", "Create a project").creating(), forCompanyWith(project.Create))
	inTx(s, on("GET /projects/{id}", "getProject", "Read a project"), forID(project.Get))
	inTx(s, on("PATCH /projects/{id}", "updateProject", "Change a project"), forIDWith(work.UpdateProject))

	s.approvalRoutes()
}

type approvalQuery struct {
	InCompany
	Status string `query:"status" enum:"pending,approved,rejected,cancelled"`
}

func (s *Server) approvalRoutes() {
	inTx(s, on("GET /companies/{companyId}/approvals", "listApprovals", "List approvals, newest first"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *approvalQuery) ([]db.Approval, error) {
			return approval.List(ctx, tx, by, in.CompanyID, in.Status)
		})
	inTx(s, on("GET /approvals/{id}", "getApproval", "Read an approval"), forID(approval.Get))
	inTx(s, on("GET /approvals/{id}/issues", "listApprovalIssues", "List the tasks that an approval is shown in"), forID(work.IssuesOfApproval))
	decide := func(r route, status string) {
		inTx(s, r, func(ctx context.Context, tx *store.Tx, by actor.Actor, in *idBody[work.Decision]) (db.Approval, error) {
			return work.Decide(ctx, tx, by, in.ID, status, in.Body)
		})
	}
	decide(on("POST /approvals/{id}/approve", "approve", "Approve a request and carry it out"), approval.Approved)
	decide(on("POST /approvals/{id}/reject", "reject", "Turn a request down"), approval.Rejected)
}
