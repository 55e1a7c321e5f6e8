package run

import (
	"context"
	"crypto/subtle"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

const runTokenPrefix = "pcr_"

// IsToken reports whether token has the form of a run's, whether or not that run is live.
func IsToken(token string) bool { return strings.HasPrefix(token, runTokenPrefix) }

// Authenticate returns the actor for a legacy run's token, which ends as soon as the run is told
// to stop. runID is what the request says its run is, and may be empty.
func (s *Scheduler) Authenticate(ctx context.Context, tx *store.Tx, token, runID string) (actor.Actor, error) {
	row, err := s.runWithToken(ctx, tx, token)
	switch {
	case err != nil:
		return actor.Actor{}, err
	case row.RuntimeMode == Native:
		return actor.Actor{}, fault.New(fault.Forbidden, "This run's token is for its tools alone. Use call_api.")
	case runID != "" && runID != row.ID:
		return actor.Actor{}, fault.New(fault.Refused, "X-Paperclip-Run-Id names another run than the token's.").WithCode("agent_jwt_run_id_mismatch")
	}
	return actorOf(row), nil
}

// AuthenticateTools is Authenticate for a native run's token, which opens the tools and nothing else.
func (s *Scheduler) AuthenticateTools(ctx context.Context, tx *store.Tx, token string) (actor.Actor, error) {
	row, err := s.runWithToken(ctx, tx, token)
	switch {
	case err != nil:
		return actor.Actor{}, err
	case row.RuntimeMode != Native:
		return actor.Actor{}, fault.New(fault.Forbidden, "The tools are for native runs. Use the API.")
	}
	return actorOf(row), nil
}

func (s *Scheduler) runWithToken(ctx context.Context, tx *store.Tx, token string) (db.Run, error) {
	slots := s.takenSlots()
	index := slices.IndexFunc(slots, func(live *slot) bool { return subtle.ConstantTimeCompare([]byte(live.token), []byte(token)) == 1 })
	if index < 0 {
		return db.Run{}, agent.ErrBadToken
	}
	row, err := tx.GetRun(ctx, slots[index].runID)
	if err == nil && (row.Status != Running || row.StopReason != nil) {
		return db.Run{}, agent.ErrBadToken
	}
	return row, err
}

// Cancel is for the board. It returns once no process of the run is left. The task then waits
// for the user: wakes that arrived during the run do not undo the stop.
func (s *Scheduler) Cancel(ctx context.Context, by actor.Actor, runID string) (db.Run, error) {
	if err := by.RequireBoard(); err != nil {
		return db.Run{}, err
	}
	if err := s.Store.Write(ctx, func(tx *store.Tx) error { return cancel(ctx, tx, by, runID) }); err != nil {
		return db.Run{}, err
	}
	if live := s.slotOf(runID); live != nil {
		live.stop(errStopRequested)
		select {
		case <-live.settled:
		case <-ctx.Done():
			return db.Run{}, ctx.Err()
		}
	}
	return s.get(ctx, by, runID)
}

func cancel(ctx context.Context, tx *store.Tx, by actor.Actor, runID string) error {
	row, err := Get(ctx, tx, by, runID)
	if err != nil || row.FinishedAt != nil {
		return err
	}
	entity := activity.Entity{CompanyID: row.CompanyID, Type: "heartbeat_run", ID: row.ID}
	if err := activity.Log(ctx, tx, by, "heartbeat.cancelled", entity, column.Object{"agentId": row.AgentID, "issueId": row.IssueID}); err != nil {
		return err
	}
	pending, err := wake.Find(ctx, tx, row.AgentID, optional.Value(row.IssueID))
	if err == nil && pending != nil {
		err = wake.Skip(ctx, tx, *pending)
	}
	if err != nil {
		return err
	}
	if row.Status == Running {
		return wake.Stop(ctx, tx, wake.Scope{RunID: row.ID}, wake.StopCancelled)
	}
	issue, err := store.Maybe(tx.GetIssue(ctx, optional.Value(row.IssueID)))
	if err != nil || issue == nil || !task.Live(*issue) || !optional.Is(issue.AssigneeAgentID, row.AgentID) {
		return err
	}
	return task.Hold(ctx, tx, *issue, task.Todo, wait.Reason{Kind: wait.Stopped, Message: "You stopped the run before it started."})
}
