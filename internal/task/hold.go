package task

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Hold parks a task in status, with the reason, and wakes nobody.
func Hold(ctx context.Context, tx *store.Tx, row db.Issue, status string, reason wait.Reason) error {
	if err := setStatus(ctx, tx, actor.System(), &row, status); err != nil {
		return err
	}
	return wait.Set(ctx, tx, row.CompanyID, row.ID, reason)
}

// Resume ends a task's wait and wakes its assignee now.
func Resume(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, reason string) error {
	if row.Status == Blocked {
		if err := setStatus(ctx, tx, by, &row, Todo); err != nil {
			return err
		}
	}
	if err := wait.Clear(ctx, tx, row.CompanyID, row.ID); err != nil {
		return err
	}
	if err := wake.Hurry(ctx, tx, wake.Scope{IssueID: row.ID}); err != nil {
		return err
	}
	return wake.Add(ctx, tx, by, wake.Assignee(row, reason))
}

// Retry is the board's way to run a waiting task again now. It leaves a running task alone.
func Retry(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) (Detail, error) {
	if err := by.RequireBoard(); err != nil {
		return Detail{}, err
	}
	row, err := Find(ctx, tx, by, reference)
	switch {
	case err != nil:
		return Detail{}, err
	case row.AssigneeAgentID == nil:
		return Detail{}, fault.New(fault.Refused, "Assign %s to an agent first.", row.Identifier)
	case !Live(row):
		return Detail{}, fault.New(fault.Conflict, "%s is closed or in the backlog. Set it to To do to start it.", row.Identifier)
	case row.ExecutionRunID == nil:
		if err := Resume(ctx, tx, by, row, wake.Retried); err != nil {
			return Detail{}, err
		}
	}
	return Get(ctx, tx, by, row.ID)
}

// Orphan takes every open task away from an agent that has gone, and says so on each.
func Orphan(ctx context.Context, tx *store.Tx, by actor.Actor, gone db.Agent) error {
	rows, err := tx.ListOpenIssuesOfAgent(ctx, &gone.ID)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if _, err := update(ctx, tx, by, row, Change{AssigneeAgentID: optional.To[string](nil)}); err != nil {
			return err
		}
		if !Live(row) {
			continue
		}
		reason := wait.Reason{Kind: wait.Stalled, Message: gone.Name + " was terminated. Assign this task to another agent."}
		if err := wait.Set(ctx, tx, row.CompanyID, row.ID, reason); err != nil {
			return err
		}
	}
	return nil
}

// setStatus stores and logs a status, with none of Update's consequences.
func setStatus(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Issue, status string) error {
	if row.Status == status {
		return nil
	}
	changes := map[string]Difference{"status": {From: row.Status, To: status}}
	row.Status = status
	if err := save(ctx, tx, row); err != nil {
		return err
	}
	return logChanges(ctx, tx, by, *row, changes)
}
