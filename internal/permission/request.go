// Package permission holds what a live run asks the user before a tool call, and the rules that
// the user's "always" leaves behind.
//
//	pending ─▶ allowed | denied | withdrawn
package permission

import (
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// The statuses of a request.
const (
	Pending   = "pending"
	Allowed   = "allowed"
	Denied    = "denied"
	Withdrawn = "withdrawn"
)

// maxPending keeps one run from filling the inbox.
const maxPending = 50

// Call is a tool call as the user is shown it.
type Call struct {
	CallID  string         `json:"callId,omitempty"`
	Action  adapter.Action `json:"action,omitempty" enum:"read,edit,execute,other"`
	Title   string         `json:"title,omitempty"`
	Command string         `json:"command,omitempty"`
	Diffs   []adapter.Diff `json:"diffs,omitempty"`
	Input   string         `json:"input,omitempty"`
	// Folder is where the run works.
	Folder string `json:"folder,omitempty"`
}

// Request is a run's question. Its Call is empty once it is settled.
type Request struct {
	Call
	ID        string      `json:"id"`
	AgentID   string      `json:"agentId"`
	RunID     string      `json:"runId"`
	Status    string      `json:"status" enum:"pending,allowed,denied,withdrawn"`
	Summary   string      `json:"summary" doc:"Completes \"asks to\"."`
	Always    string      `json:"always,omitempty" enum:"command,edits,call" doc:"What an answer of always would allow. Left out if it cannot be given."`
	CreatedAt column.Time `json:"createdAt"`
}

// Show returns the record for a row.
func Show(row db.PermissionRequest) (Request, error) {
	shown := Request{
		ID: row.ID, AgentID: row.AgentID, RunID: row.RunID, Status: row.Status,
		Summary: row.Summary, Always: row.RuleScope, CreatedAt: row.CreatedAt,
	}
	err := row.Particulars.Decode(&shown.Call)
	return shown, err
}

// OfRuns returns the pending requests of runs, each run's oldest first.
func OfRuns(ctx context.Context, tx *store.Tx, runIDs ...string) ([]Request, error) {
	var rows []db.PermissionRequest
	for _, id := range runIDs {
		pending, err := tx.ListPendingPermissionRequestsOfRun(ctx, id)
		if err != nil {
			return nil, err
		}
		rows = append(rows, pending...)
	}
	return store.Each(rows, Show)
}

// Ask puts a question to the user under the given id, and returns Pending. It returns Allowed
// instead if a rule covers the call, and Denied if the run is ending or has asked too much.
func Ask(ctx context.Context, tx *store.Tx, by actor.Actor, id string, question Question) (status string, err error) {
	run, runErr := tx.GetRun(ctx, by.RunID)
	pending, pendingErr := tx.ListPendingPermissionRequestsOfRun(ctx, by.RunID)
	covered, err := tx.HasPermissionRule(ctx, db.HasPermissionRuleParams{AgentID: by.AgentID, Scope: question.scope, Text: question.text})
	switch err := errors.Join(runErr, pendingErr, err); {
	case err != nil || isEnding(run):
		return Denied, err
	case covered:
		return Allowed, nil
	case len(pending) >= maxPending:
		return Denied, nil
	}
	call := question.call
	row := db.PermissionRequest{
		ID: id, CompanyID: by.CompanyID, AgentID: by.AgentID, RunID: by.RunID, Status: Pending, Summary: call.summary(),
		RuleScope: question.scope, RuleText: question.text, CreatedAt: tx.Now,
		Particulars: column.Object{
			"callId": call.CallID, "action": call.Action, "title": call.Title,
			"command": call.Command, "diffs": call.Diffs, "input": call.Input, "folder": call.Folder,
		},
	}
	if err := tx.InsertPermissionRequest(ctx, db.InsertPermissionRequestParams(row)); err != nil {
		return Denied, err
	}
	return Pending, log(ctx, tx, by, "permission.requested", row.AgentID, row.Summary)
}

func isEnding(run db.Run) bool { return run.FinishedAt != nil || run.StopReason != nil }

// Reply is the user's answer.
type Reply struct {
	Decision string `json:"decision" enum:"allow,always,deny"`
}

// Answer is for the board. Repeating an answer changes nothing, and contradicting one is a conflict.
func Answer(ctx context.Context, tx *store.Tx, by actor.Actor, id string, reply Reply) (Request, error) {
	if err := by.RequireBoard(); err != nil {
		return Request{}, err
	}
	row, err := tx.GetPermissionRequest(ctx, id)
	if err := store.NotFound(err, by.Sees(row.CompanyID), "Permission request"); err != nil {
		return Request{}, err
	}
	if err := answer(ctx, tx, by, row, reply.Decision); err != nil {
		return Request{}, err
	}
	if row, err = tx.GetPermissionRequest(ctx, id); err != nil {
		return Request{}, err
	}
	return Show(row)
}

func answer(ctx context.Context, tx *store.Tx, by actor.Actor, row db.PermissionRequest, decision string) error {
	run, err := tx.GetRun(ctx, row.RunID)
	wanted := Allowed
	if decision == "deny" {
		wanted = Denied
	}
	switch {
	case err != nil || row.Status == wanted:
		return err
	case row.Status == Allowed || row.Status == Denied:
		return fault.New(fault.Conflict, "This was already %s.", row.Status)
	case row.Status == Withdrawn || isEnding(run):
		return fault.New(fault.Conflict, "The agent is no longer waiting for this answer.")
	case decision == "always":
		return allowAlways(ctx, tx, by, row)
	default:
		return settle(ctx, tx, by, row, wanted)
	}
}

// Withdraw takes back a request, if it is still pending.
func Withdraw(ctx context.Context, tx *store.Tx, id string) error {
	row, err := store.Maybe(tx.GetPermissionRequest(ctx, id))
	if err != nil || row == nil || row.Status != Pending {
		return err
	}
	return settle(ctx, tx, actor.System(), *row, Withdrawn)
}

// WithdrawAll takes back what a run that has ended was still asking.
func WithdrawAll(ctx context.Context, tx *store.Tx, runID string) error {
	pending, err := tx.ListPendingPermissionRequestsOfRun(ctx, runID)
	if err != nil {
		return err
	}
	return settleAll(ctx, tx, actor.System(), pending, Withdrawn)
}

// Settled is the payload of the event that follows a request's end.
type Settled struct {
	ID     string `json:"id"`
	Status string `json:"status"`
}

func settle(ctx context.Context, tx *store.Tx, by actor.Actor, row db.PermissionRequest, status string) error {
	if err := tx.SettlePermissionRequest(ctx, db.SettlePermissionRequestParams{ID: row.ID, Status: status}); err != nil {
		return err
	}
	tx.Publish(row.CompanyID, "permission.settled", Settled{ID: row.ID, Status: status})
	return log(ctx, tx, by, "permission."+status, row.AgentID, row.Summary)
}

func settleAll(ctx context.Context, tx *store.Tx, by actor.Actor, rows []db.PermissionRequest, status string) error {
	for _, row := range rows {
		if err := settle(ctx, tx, by, row, status); err != nil {
			return err
		}
	}
	return nil
}

func log(ctx context.Context, tx *store.Tx, by actor.Actor, action, agentID, summary string) error {
	asker, err := tx.GetAgent(ctx, agentID)
	if err != nil {
		return err
	}
	return activity.Log(ctx, tx, by, action, activity.Agent(asker), column.Object{"name": asker.Name, "summary": summary})
}
