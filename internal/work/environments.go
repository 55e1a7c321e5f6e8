package work

import (
	"context"
	"errors"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// RetryIn lets the tasks that an environment may have held up try again.
func RetryIn(ctx context.Context, tx *store.Tx, by actor.Actor, environmentID string) error {
	err := eachWaiting(ctx, tx, wait.Environment, func(issue db.Issue) error {
		assignee, err := tx.GetAgent(ctx, *issue.AssigneeAgentID)
		if err != nil {
			return err
		}
		row, err := site.Of(ctx, tx, assignee)
		if err != nil || row.ID != environmentID {
			return err
		}
		return task.Resume(ctx, tx, by, issue, wake.Retried)
	})
	return errors.Join(err, wake.HurryWaiting(ctx, tx, wait.Offline))
}

// SetDefaultEnvironment is site.SetDefault. Tasks that waited because of the old one resume.
func SetDefaultEnvironment(ctx context.Context, tx *store.Tx, by actor.Actor, id string) error {
	if err := site.SetDefault(ctx, tx, by, id); err != nil {
		return err
	}
	return errors.Join(RetryIn(ctx, tx, by, id), ReviewAccountWaits(ctx, tx, by))
}

// outOfPlace says why an agent cannot use a subscription where it runs, if it cannot.
func outOfPlace(ctx context.Context, tx *store.Tx, row db.Agent, account db.Account) (string, error) {
	if account.Method != connection.Subscription {
		return "", nil
	}
	where, err := site.Of(ctx, tx, row)
	switch {
	case err != nil:
		return "", err
	case site.IsRemote(where):
		return fmt.Sprintf("“%s” is a subscription, whose sign-in never leaves this computer, and %s runs in “%s”. It needs an API key.", account.Name, row.Name, where.Name), nil
	case site.IsSandboxedHere(where) && optional.Is(account.SignIn, connection.SignedInComputer):
		return fmt.Sprintf("“%s” uses this computer's own sign-in, which the sandbox hides from %s. Sign in from the app, or use an API key.", account.Name, row.Name), nil
	default:
		return "", nil
	}
}

// requireEnvironment refuses one that an agent is newly given, and cannot have.
func requireEnvironment(ctx context.Context, tx *store.Tx, before, after db.Agent) error {
	if !optional.NewlySet(before.DefaultEnvironmentID, after.DefaultEnvironmentID) {
		return nil
	}
	return site.RequireUsable(ctx, tx, *after.DefaultEnvironmentID)
}
