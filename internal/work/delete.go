package work

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// DeleteAgent removes an agent that is terminated and has no live run, with its runs, keys and
// files. Its comments, activity and spend stay, as the company's history. Its reports move up.
func DeleteAgent(ctx context.Context, tx *store.Tx, dir datadir.Dir, by actor.Actor, id string) error {
	row, err := agent.FindForBoard(ctx, tx, by, agent.Ref{ID: id})
	if err != nil {
		return err
	}
	if err := discardFilesOf(ctx, tx, dir, row.ID); err != nil {
		return err
	}
	if err := activity.Log(ctx, tx, by, "agent.deleted", activity.Agent(row), column.Object{"name": row.Name}); err != nil {
		return err
	}
	return tx.DeleteAgent(ctx, row.ID)
}

func discardFilesOf(ctx context.Context, tx *store.Tx, dir datadir.Dir, agentID string) error {
	runs, err := tx.ListRunIDsOfAgent(ctx, agentID)
	if err != nil {
		return err
	}
	paths := []string{dir.Agent(agentID), dir.Workspace(agentID)}
	for _, id := range runs {
		paths = append(paths, dir.RunLog(id))
	}
	return Discard(ctx, tx, dir, paths...)
}

// DeleteCompany removes a company that has no live run, with all that is its own, and the accounts
// that no other company has.
func (a *Accounts) DeleteCompany(ctx context.Context, by actor.Actor, id string) error {
	a.changing.Lock()
	defer a.changing.Unlock()
	var unused []db.Account
	err := a.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if err := requireStill(ctx, tx, by, id); err != nil {
			return err
		}
		if unused, err = connection.Forget(ctx, tx, by, id); err != nil {
			return err
		}
		if err := discardFilesOfCompany(ctx, tx, a.Dir, id); err != nil {
			return err
		}
		tx.Publish("", "company.deleted", column.Object{"companyId": id})
		return tx.DeleteCompany(ctx, id)
	})
	if err != nil {
		return err
	}
	for _, account := range unused {
		a.forgetLogin(ctx, account)
	}
	a.sweep(ctx)
	return nil
}

func requireStill(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) error {
	if err := by.RequireBoard(); err != nil {
		return err
	}
	row, companyErr := tx.RequireCompany(ctx, by, companyID)
	running, err := tx.ListRunningRuns(ctx)
	if err := cmp.Or(companyErr, err); err != nil {
		return err
	}
	if slices.ContainsFunc(running, func(live db.Run) bool { return live.CompanyID == companyID }) {
		return fault.New(fault.Conflict, "%s was set going again while it was being deleted. Try again.", row.Name)
	}
	return nil
}

func discardFilesOfCompany(ctx context.Context, tx *store.Tx, dir datadir.Dir, companyID string) error {
	agents, agentsErr := tx.ListAgents(ctx, companyID)
	attachments, err := tx.ListAttachmentIDsOfCompany(ctx, companyID)
	if err := errors.Join(agentsErr, err); err != nil {
		return err
	}
	for _, row := range agents {
		if err := discardFilesOf(ctx, tx, dir, row.ID); err != nil {
			return err
		}
	}
	for _, id := range attachments {
		if err := Discard(ctx, tx, dir, filepath.Join(dir.Attachments(), id)); err != nil {
			return err
		}
	}
	return nil
}
