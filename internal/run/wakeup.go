package run

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// WakeRequest asks for a run by hand.
type WakeRequest struct {
	Source            string        `json:"source,omitempty" enum:"timer,assignment,on_demand,automation"`
	TriggerDetail     string        `json:"triggerDetail,omitempty" enum:"manual,ping,callback,system"`
	Reason            string        `json:"reason,omitempty" maxLength:"2000"`
	Payload           column.Object `json:"payload,omitempty" doc:"payload.issueId names the task to work on."`
	IdempotencyKey    string        `json:"idempotencyKey,omitempty" maxLength:"255"`
	ForceFreshSession bool          `json:"forceFreshSession,omitempty"`
}

// Skipped says why a wake has no run now.
type Skipped struct {
	Status         string  `json:"status" enum:"skipped"`
	Reason         string  `json:"reason"`
	Message        string  `json:"message"`
	IssueID        *string `json:"issueId"`
	ExecutionRunID *string `json:"executionRunId"`
}

// Woken is a wake's run, or else why it has none.
type Woken struct {
	Run     *db.Run
	Skipped *Skipped
}

// MarshalJSON writes whichever is set.
func (w Woken) MarshalJSON() ([]byte, error) {
	if w.Run != nil {
		return json.Marshal(w.Run)
	}
	return json.Marshal(w.Skipped)
}

// Wake is for the board, the agent itself and those above it.
func Wake(ctx context.Context, tx *store.Tx, by actor.Actor, ref agent.Ref, input WakeRequest) (Woken, error) {
	row, err := agent.FindManaged(ctx, tx, by, ref)
	if err == nil {
		err = agent.RequireEmployed(row)
	}
	if err != nil {
		return Woken{}, err
	}
	if row.Status == agent.Paused {
		return Woken{}, fault.New(fault.Conflict, "%s is paused.", row.Name)
	}
	if by.AgentID == row.ID && by.RunID != "" {
		return Woken{Skipped: &Skipped{Status: "skipped", Reason: "already_running", Message: "A run cannot wake its own agent."}}, nil
	}
	earlier, err := tx.GetWakeByReceipt(ctx, db.GetWakeByReceiptParams{AgentID: row.ID, IdempotencyKey: input.IdempotencyKey})
	if !store.Missing(err) {
		woken, answerErr := answer(ctx, tx, earlier)
		return woken, cmp.Or(err, answerErr)
	}
	request, err := input.request(ctx, tx, by, row)
	if err != nil {
		return Woken{}, err
	}
	if request.Source == wake.SourceTimer && request.IssueID == "" {
		var worthRunning bool
		if request.IssueID, worthRunning, err = timerWork(ctx, tx, row); err != nil || !worthRunning {
			return Woken{Skipped: &Skipped{Status: "skipped", Reason: "no_actionable_work", Message: row.Name + " has nothing to do."}}, err
		}
	}
	pending, err := addByHand(ctx, tx, by, row, request, input.IdempotencyKey)
	if err != nil {
		return Woken{}, err
	}
	return answer(ctx, tx, pending)
}

func (w WakeRequest) request(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Agent) (wake.Request, error) {
	request := wake.Request{
		CompanyID: row.CompanyID, AgentID: row.ID, Reason: cmp.Or(w.Reason, "on_demand"), Payload: w.Payload, FreshSession: w.ForceFreshSession,
		Source: cmp.Or(w.Source, wake.SourceOnDemand), TriggerDetail: cmp.Or(w.TriggerDetail, "manual"),
	}
	// These two are spared a bound on runaway work and the rotation of a conversation.
	if by.IsAgent() && (w.Reason == wake.ChildrenCompleted || w.Reason == wake.Resumed) {
		request.Reason = "on_demand"
	}
	reference, _ := w.Payload["issueId"].(string)
	if reference == "" {
		return request, nil
	}
	issue, err := task.Related(ctx, tx, by, row.CompanyID, reference, "task")
	request.IssueID, request.Addressed = issue.ID, !task.Live(issue) || !optional.Is(issue.AssigneeAgentID, row.ID)
	return request, err
}

func addByHand(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Agent, request wake.Request, idempotencyKey string) (db.Wake, error) {
	if err := wake.Add(ctx, tx, by, request); err != nil {
		return db.Wake{}, err
	}
	if err := activity.Log(ctx, tx, by, "heartbeat.invoked", activity.Agent(row), column.Object{"name": row.Name}); err != nil {
		return db.Wake{}, err
	}
	pending, err := tx.GetPendingWake(ctx, db.GetPendingWakeParams{AgentID: row.ID, IssueID: request.IssueID})
	if err == nil && idempotencyKey != "" {
		err = tx.InsertWakeReceipt(ctx, db.InsertWakeReceiptParams{AgentID: row.ID, IdempotencyKey: idempotencyKey, WakeID: pending.ID})
	}
	return pending, err
}

// answer returns a wake's run, which it queues now unless something holds the wake up.
func answer(ctx context.Context, tx *store.Tx, asked db.Wake) (Woken, error) {
	if asked.RunID == nil {
		queued, decided, err := review(ctx, tx, func(row db.Wake) bool { return row.ID == asked.ID })
		if err != nil {
			return Woken{}, err
		}
		if decided.held || decided.moot {
			skipped := &Skipped{Status: "skipped", Reason: "waiting", IssueID: asked.IssueID, ExecutionRunID: optional.Of(queued.HoldingRunID)}
			switch {
			case queued.HoldingRunID != "":
				skipped.Reason, skipped.Message = "issue_execution_deferred", "The task is being worked on. The agent runs again when that ends."
			case decided.why != nil:
				skipped.Message = decided.why.Message
			default:
				skipped.Message = cmp.Or(optional.Value(queued.WaitMessage), "There is nothing to run now.")
			}
			return Woken{Skipped: skipped}, nil
		}
		if err := enqueue(ctx, tx, &asked); err != nil {
			return Woken{}, err
		}
	}
	row, err := tx.GetRun(ctx, *asked.RunID)
	return Woken{Run: &row}, err
}

// Queue is Wake for a caller that needs a run's id at once. The run is queued even if something
// holds it up, and is that of an earlier request if one is still pending.
func Queue(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Agent, request wake.Request) (runID string, err error) {
	if err := agent.RequireEmployed(row); err != nil {
		return "", err
	}
	if row.Status == agent.Paused {
		return "", fault.New(fault.Conflict, "%s is paused.", row.Name)
	}
	if _, err := agent.FindManaged(ctx, tx, by, agent.Ref{ID: row.ID}); err != nil {
		return "", err
	}
	request.CompanyID, request.AgentID = row.CompanyID, row.ID
	pending, err := addByHand(ctx, tx, by, row, request, "")
	if err == nil {
		err = enqueue(ctx, tx, &pending)
	}
	return optional.Value(pending.RunID), err
}
