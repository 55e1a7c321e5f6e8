package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/permission"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

type ruleRef struct {
	agent.Ref
	RuleID string `path:"ruleId"`
}

func (s *Server) permissionRoutes() {
	inTx(s, on("POST /permission-requests/{id}/answer", "answerPermissionRequest", "Allow or deny a tool call that a run waits to make"), forIDWith(permission.Answer))
	inTx(s, on("GET /agents/{id}/permission-rules", "listPermissionRules", "List what an agent is always allowed"), withParams(permission.Rules))
	inTx(s, on("DELETE /agents/{id}/permission-rules/{ruleId}", "removePermissionRule", "Have an agent ask again"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *ruleRef) (acknowledged, error) {
			return acknowledge(permission.RemoveRule(ctx, tx, by, in.Ref, in.RuleID))
		})
}
