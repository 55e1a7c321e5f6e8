package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
)

type companyDeletion struct {
	InCompany
	DiscardUnmerged bool `query:"discardUnmerged" doc:"Confirms that changes which are not merged may be lost."`
}

func (s *Server) deletionRoutes() {
	call(s, on("DELETE /agents/{id}", "deleteAgent", "Stop an agent's runs, and delete it with its runs and files"),
		func(ctx context.Context, by actor.Actor, in *agent.Ref) (acknowledged, error) {
			defer s.Fleet.SweepSoon()
			return acknowledge(s.Scheduler.DeleteAgent(ctx, by, *in))
		})
	call(s, on("DELETE /companies/{companyId}", "deleteCompany", "Stop a company's runs, and delete it with all that it has"),
		func(ctx context.Context, by actor.Actor, in *companyDeletion) (acknowledged, error) {
			defer s.Fleet.SweepSoon()
			return acknowledge(s.Scheduler.DeleteCompany(ctx, by, in.CompanyID, in.DiscardUnmerged))
		})
}
