package wake

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// StopReason says why a run is told to stop, which decides what becomes of its task.
type StopReason string

// The reasons to stop a run.
const (
	// StopCancelled is the user's Stop: the task waits until they retry or comment.
	StopCancelled StopReason = "cancelled"
	// StopMessage makes way for a run that reads a new comment.
	StopMessage StopReason = "interrupted_by_message"
	// StopPaused is resumed when the pause ends.
	StopPaused StopReason = "paused"
	// StopBudget is resumed when the budget allows.
	StopBudget StopReason = "budget_exceeded"
	// StopSuperseded means that the task or the agent is no longer there to work for.
	StopSuperseded StopReason = "superseded"
	// StopAccountChanged starts again with whatever account the agent then has.
	StopAccountChanged StopReason = "account_changed"
)

// Scope selects runs or wakes. Empty fields match everything.
type Scope struct {
	CompanyID, AgentID, IssueID string
	// RunID and AccountID select among runs only.
	RunID, AccountID string
}

func (s Scope) covers(companyID, agentID string, issueID *string) bool {
	return matches(s.CompanyID, companyID) && matches(s.AgentID, agentID) && matches(s.IssueID, optional.Value(issueID))
}

func matches(wanted, value string) bool { return wanted == "" || wanted == value }

// Stop tells the running runs in scope to stop. Their tokens end with the commit. A reason
// that ends the work outranks an earlier one that would resume it.
func Stop(ctx context.Context, tx *store.Tx, scope Scope, reason StopReason) error {
	running, err := tx.ListRunningRuns(ctx)
	if err != nil {
		return err
	}
	final := reason == StopCancelled || reason == StopSuperseded
	for _, row := range running {
		selected := scope.covers(row.CompanyID, row.AgentID, row.IssueID) &&
			matches(scope.RunID, row.ID) && matches(scope.AccountID, optional.Value(row.AccountID))
		if !selected || (row.StopReason != nil && !final) {
			continue
		}
		row.StopReason = new(string(reason))
		if err := tx.SaveRun(ctx, db.SaveRunParams(row)); err != nil {
			return err
		}
		tx.Nudge()
	}
	return nil
}

// Withdraw skips the pending wakes in scope.
func Withdraw(ctx context.Context, tx *store.Tx, scope Scope) error {
	return eachPending(ctx, tx, scope, func(row db.Wake) error { return Skip(ctx, tx, row) })
}

// Skip ends a pending wake, and cancels the run that was queued for it.
func Skip(ctx context.Context, tx *store.Tx, row db.Wake) error {
	row.Status = Skipped
	if err := Save(ctx, tx, row); err != nil || row.RunID == nil {
		return err
	}
	queued, err := tx.GetRun(ctx, *row.RunID)
	if err != nil {
		return err
	}
	queued.Status, queued.FinishedAt = "cancelled", &tx.Now
	queued.ErrorCode, queued.Error = new("cancelled"), new("Cancelled before it started.")
	return SaveRunStatus(ctx, tx, queued)
}

// SaveRunStatus stores a run whose status has changed, and announces it.
func SaveRunStatus(ctx context.Context, tx *store.Tx, row db.Run) error {
	eventType := "heartbeat.run.status"
	if row.Status == "queued" {
		eventType = "heartbeat.run.queued"
	}
	tx.Publish(row.CompanyID, eventType, map[string]any{
		"runId": row.ID, "agentId": row.AgentID, "issueId": row.IssueID, "status": row.Status,
		"invocationSource": row.InvocationSource, "triggerDetail": row.TriggerDetail, "wakeupRequestId": row.WakeupRequestID,
		"error": row.Error, "errorCode": row.ErrorCode, "startedAt": row.StartedAt, "finishedAt": row.FinishedAt,
	})
	row.UpdatedAt = tx.Now
	return tx.SaveRun(ctx, db.SaveRunParams(row))
}

// StopOn tells the runs that work on a task to stop: its own, and one that only checked it out.
// agentID, if not empty, spares other agents' runs.
func StopOn(ctx context.Context, tx *store.Tx, issue db.Issue, agentID string, reason StopReason) error {
	if issue.ExecutionRunID != nil {
		if err := Stop(ctx, tx, Scope{AgentID: agentID, RunID: *issue.ExecutionRunID}, reason); err != nil {
			return err
		}
	}
	return Stop(ctx, tx, Scope{AgentID: agentID, IssueID: issue.ID}, reason)
}
