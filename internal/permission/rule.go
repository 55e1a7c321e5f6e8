package permission

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// The scopes of a rule.
const (
	// scopeCommand covers one command, to the letter.
	scopeCommand = "command"
	// scopeEdits covers edits inside a run's folder, apart from hidden files.
	scopeEdits = "edits"
	// scopeCall covers any other call with the same title and input.
	scopeCall = "call"
)

func allowAlways(ctx context.Context, tx *store.Tx, by actor.Actor, row db.PermissionRequest) error {
	if row.RuleScope == "" {
		return fault.New(fault.Refused, "This can be allowed only once.")
	}
	rule := db.PermissionRule{ID: store.NewID(), AgentID: row.AgentID, Scope: row.RuleScope, Text: row.RuleText, CreatedAt: tx.Now}
	if err := tx.InsertPermissionRule(ctx, db.InsertPermissionRuleParams(rule)); err != nil {
		return err
	}
	covered, err := tx.ListPermissionRequestsUnderRule(ctx, db.ListPermissionRequestsUnderRuleParams{AgentID: rule.AgentID, RuleScope: rule.Scope, RuleText: rule.Text})
	if err != nil {
		return err
	}
	if err := settleAll(ctx, tx, by, covered, Allowed); err != nil {
		return err
	}
	return log(ctx, tx, by, "permission.rule_added", rule.AgentID, describe(rule))
}

// Rules is for the board. It returns what an agent is always allowed, newest first.
func Rules(ctx context.Context, tx *store.Tx, by actor.Actor, ref agent.Ref) ([]db.PermissionRule, error) {
	owner, err := agent.FindForBoard(ctx, tx, by, ref)
	if err != nil {
		return nil, err
	}
	return tx.ListPermissionRules(ctx, owner.ID)
}

// RemoveRule is for the board. It holds from the agent's next call, even in a live run.
func RemoveRule(ctx context.Context, tx *store.Tx, by actor.Actor, ref agent.Ref, id string) error {
	owner, err := agent.FindForBoard(ctx, tx, by, ref)
	if err != nil {
		return err
	}
	rule, err := tx.DeletePermissionRule(ctx, db.DeletePermissionRuleParams{ID: id, AgentID: owner.ID})
	if err := store.NotFound(err, true, "Rule"); err != nil {
		return err
	}
	return log(ctx, tx, by, "permission.rule_removed", owner.ID, describe(rule))
}

// describe completes "allowed to".
func describe(rule db.PermissionRule) string {
	switch rule.Scope {
	case scopeCommand:
		return "run " + quoted(rule.Text)
	case scopeEdits:
		return "edit files in its working folder"
	default:
		return "use " + quoted(rule.Text)
	}
}
