package work

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runaway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// decideRunaway lets the work that was stopped go on, or leaves its tasks for the user to retry.
// Unlike other decisions it wakes nobody, since nobody asked.
func decideRunaway(ctx context.Context, tx *store.Tx, by actor.Actor, asked db.Approval, status string, decision Decision) (db.Approval, error) {
	if err := approval.Close(ctx, tx, by, &asked, status, decision.DecisionNote); err != nil {
		return asked, err
	}
	return asked, releaseStops(ctx, tx, asked)
}

func releaseStops(ctx context.Context, tx *store.Tx, decided db.Approval) error {
	stops, err := runaway.StopsOf(ctx, tx, decided)
	if err != nil {
		return err
	}
	for _, stop := range stops {
		if decided.Status == approval.Approved {
			err = runaway.Forgive(ctx, tx, stop.Wake)
		} else {
			err = callOff(ctx, tx, stop)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func callOff(ctx context.Context, tx *store.Tx, stop db.ListQueueRow) error {
	// A task that a run is on does not show the stop yet, but this wake may be all that would move it on.
	unshown := optional.Is(stop.AssigneeAgentID, stop.Wake.AgentID) && task.Active(optional.Value(stop.IssueStatus)) &&
		stop.HiddenAt == nil && (stop.WaitKind == nil || wait.HasWake(*stop.WaitKind))
	if err := wake.Skip(ctx, tx, stop.Wake); err != nil || (!unshown && !optional.Is(stop.WaitKind, wait.Runaway)) {
		return err
	}
	return wait.Set(ctx, tx, stop.Wake.CompanyID, *stop.Wake.IssueID, wait.Reason{Kind: wait.Stopped, Message: "You ended work that agents kept going."})
}
