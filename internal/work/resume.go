package work

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// AccountFor returns the account that an agent would run on. Its Provider is empty if the agent
// needs none.
func AccountFor(ctx context.Context, tx *store.Tx, row db.Agent) (connection.Choice, error) {
	kind, err := registry.Lookup(row.AdapterType)
	if err != nil || kind.Provider() == "" {
		return connection.Choice{}, err
	}
	_, settings, err := agent.Settings(row)
	if err != nil {
		return connection.Choice{}, err
	}
	var grantID string
	if binding := settings.AIConnection; binding != nil && binding.Mode != agent.ModeResponsibleUser {
		grantID = binding.GrantID
	}
	return connection.Choose(ctx, tx, row.CompanyID, kind.Provider(), grantID)
}

// SetDefaultAccount is for the board. Tasks that waited because of the old default resume.
func SetDefaultAccount(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, grantID string) error {
	if err := connection.SetDefault(ctx, tx, by, companyID, grantID); err != nil {
		return err
	}
	return resumeAccountWaits(ctx, tx, by)
}

// resumeAccountWaits resumes every task whose agent now has a working account.
func resumeAccountWaits(ctx context.Context, tx *store.Tx, by actor.Actor) error {
	return eachWaiting(ctx, tx, wait.Account, func(issue db.Issue) error {
		assignee, err := tx.GetAgent(ctx, *issue.AssigneeAgentID)
		if err != nil {
			return err
		}
		choice, err := AccountFor(ctx, tx, assignee)
		if err != nil || choice.Trouble != "" {
			return err
		}
		return task.Resume(ctx, tx, by, issue, wake.AccountConnected)
	})
}
