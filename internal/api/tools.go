package api

import (
	"context"
	"net/http"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tool"
)

// ServeAs answers a request that call_api makes for a run, which has no token for the API.
func (s *Server) ServeAs(by actor.Actor, w http.ResponseWriter, r *http.Request) {
	if err := s.route(w, r, by); err != nil {
		writeError(w, r, err)
	}
}

func (s *Server) toolRoutes() {
	inTx(s, on("GET /instance/runner-tools", "getInstanceTools", "Say which of the native runner's tools are on for the instance"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, _ *struct{}) (tool.Switches, error) {
			return s.ToolLimit.Switches(ctx, tx, by, "")
		})
	inTx(s, on("PATCH /instance/runner-tools", "setInstanceTools", "Turn the API tools or hiring on or off for the instance"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *struct{ Body tool.SwitchChange }) (tool.Switches, error) {
			return s.ToolLimit.SetSwitches(ctx, tx, by, "", in.Body)
		})
	inTx(s, on("GET /companies/{companyId}/runner-tools", "getCompanyTools", "Say which of the native runner's tools are on for a company"), forCompany(s.ToolLimit.Switches))
	inTx(s, on("PATCH /companies/{companyId}/runner-tools", "setCompanyTools", "Turn the API tools or hiring on or off for a company"), forCompanyWith(s.ToolLimit.SetSwitches))
}
