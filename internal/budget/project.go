package budget

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// KeepInProject stops an agent from taking work out of a project that has a hard stop, by moving
// a task or by making a new one elsewhere. before is nil for a new task, which joins the project
// of the run that makes it unless it names another.
func KeepInProject(ctx context.Context, tx *store.Tx, by actor.Actor, before, after *db.Issue) error {
	if !by.IsAgent() {
		return nil
	}
	if before != nil {
		return keepIn(ctx, tx, *before, after, false)
	}
	current, err := store.Maybe(tx.GetRun(ctx, by.RunID))
	if err != nil {
		return err
	}
	for _, originID := range []*string{after.ParentID, optional.Value(current).IssueID} {
		if originID == nil {
			continue
		}
		origin, err := tx.GetIssue(ctx, *originID)
		if err == nil {
			err = keepIn(ctx, tx, origin, after, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func keepIn(ctx context.Context, tx *store.Tx, origin db.Issue, after *db.Issue, isNew bool) error {
	if origin.ProjectID == nil || optional.Is(after.ProjectID, *origin.ProjectID) {
		return nil
	}
	limited, err := Limits(ctx, tx, *origin.ProjectID)
	switch {
	case err != nil || !limited:
		return err
	case isNew && after.ProjectID == nil:
		after.ProjectID = origin.ProjectID
		return nil
	default:
		return fault.New(fault.Forbidden, "The project of %s has a budget, so only the board can put its work elsewhere.", origin.Identifier)
	}
}

// RequireOwnRun stops a run on one task from taking up another whose project has a hard stop, since
// all that a run uses is charged to the project of its own task.
func RequireOwnRun(ctx context.Context, tx *store.Tx, holder db.Run, wanted db.Issue) error {
	if holder.IssueID == nil || wanted.ProjectID == nil {
		return nil
	}
	payer, err := cost.PayerOf(ctx, tx, holder.CompanyID, holder.AgentID, holder.IssueID)
	if err != nil || payer.ProjectID == *wanted.ProjectID {
		return err
	}
	limited, err := Limits(ctx, tx, *wanted.ProjectID)
	if limited {
		return fault.New(fault.Conflict, "The project of %s has a budget, so the task needs a run of its own. Assign it to yourself to get one.", wanted.Identifier)
	}
	return err
}
