package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

func (s *Server) trialRoutes() {
	call(s, on("POST /trials", "startTrial", "Play the hiring story in a new, simulated company").creating(),
		boardOnly(func(ctx context.Context, in *struct{ Body trial.Request }) (trial.Progress, error) {
			return s.Trials.Start(ctx, in.Body)
		}))
	call(s, on("GET /trials/{companyId}", "getTrial", "Read how far a trial is"),
		boardOnly(func(_ context.Context, in *InCompany) (trial.Progress, error) { return s.Trials.Progress(in.CompanyID) }))
	call(s, on("DELETE /trials/{companyId}", "cancelTrial", "End a trial and its runs"),
		boardOnly(func(ctx context.Context, in *InCompany) (trial.Progress, error) {
			return s.Trials.Cancel(ctx, in.CompanyID)
		}))
}
