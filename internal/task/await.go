package task

import (
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Awaited returns the wait of a task that has an approval or a card before the board, or nil.
func Awaited(ctx context.Context, tx *store.Tx, issueID string) (*wait.Reason, error) {
	approvals, approvalsErr := tx.CountPendingApprovalsOfIssue(ctx, issueID)
	cards, err := tx.ListPendingAsks(ctx, issueID)
	var reason *wait.Reason
	if approvals > 0 {
		reason = &wait.ForApproval
	} else if len(cards) > 0 {
		reason = &wait.ForAnswer
	}
	return reason, errors.Join(approvalsErr, err)
}

// Await makes a task's wait say what is before the board now. It leaves a wait for anything else
// alone, and a running task to its run. It reports whether the task was waiting for the board
// and now has nothing to wait for, in which case the caller must wake it.
func Await(ctx context.Context, tx *store.Tx, row db.Issue) (freed bool, err error) {
	current, currentErr := store.Maybe(tx.GetWait(ctx, row.ID))
	awaited, awaitedErr := Awaited(ctx, tx, row.ID)
	queued, err := wake.Find(ctx, tx, optional.Value(row.AssigneeAgentID), row.ID)
	forBoard := current != nil && (current.Kind == wait.Approval || current.Kind == wait.Answer)
	switch err := errors.Join(currentErr, awaitedErr, err); {
	case err != nil || !Live(row) || (current != nil && !forBoard):
		return false, err
	case awaited == nil:
		// A task that its run has just put in review is waiting, but shows it only once the run ends.
		return forBoard || row.Status == InReview, wait.Clear(ctx, tx, row.CompanyID, row.ID)
	case forBoard || (row.ExecutionRunID == nil && queued == nil):
		return false, wait.Set(ctx, tx, row.CompanyID, row.ID, *awaited)
	default:
		return false, nil
	}
}
