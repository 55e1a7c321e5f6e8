// Package wake is how the rest of the app asks the scheduler to start or stop a run. A
// request is a row written in the caller's transaction, so it survives a crash exactly when
// the change that caused it does.
package wake

import (
	"cmp"
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Why an agent is woken.
const (
	Assigned          = "issue_assigned"
	StatusChanged     = "issue_status_changed"
	Commented         = "issue_commented"
	Reopened          = "issue_reopened_via_comment"
	Mentioned         = "issue_comment_mentioned"
	BlockersResolved  = "issue_blockers_resolved"
	ChildrenCompleted = "issue_children_completed"
	Approved          = "approval_approved"
	Rejected          = "approval_rejected"
	RevisionRequested = "approval_revision_requested"
	ApprovalCommented = "approval_commented"
	Handoff           = "finish_successful_run_handoff"
	Continued         = "native_continuation"
	TransientRetry    = "transient_failure_retry"
	Resumed           = "interrupted_run_resumed"
	Retried           = "retry_requested"
	AccountConnected  = "ai_connection_available"
	PluginRequest     = "plugin_request"
	Timer             = "heartbeat_timer"
)

// Where a wake comes from.
const (
	SourceAssignment = "assignment"
	SourceAutomation = "automation"
	SourceOnDemand   = "on_demand"
	SourceTimer      = "timer"
)

// A wake is pending until its run starts, or until it has lost its point.
const (
	Pending = "pending"
	Claimed = "claimed"
	Skipped = "skipped"
)

// Request asks for a run of an agent.
type Request struct {
	CompanyID string
	AgentID   string
	// IssueID is empty for a run on no task.
	IssueID string
	Reason  string
	// Source defaults to automation, and TriggerDetail to system.
	Source        string
	TriggerDetail string
	Payload       column.Object
	CommentID     string
	ApprovalID    string
	// Addressed runs the agent although the task is closed, blocked or someone else's.
	Addressed bool
	// FromUser marks a person's message, which is delivered even if the agent closes the
	// task before reading it.
	FromUser bool
	// FollowUp marks the one extra run that a task left open gets.
	FollowUp     bool
	FreshSession bool
}

// Assignee returns the request that wakes a task's agent. Add ignores it if there is none.
func Assignee(issue db.Issue, reason string) Request {
	request := Request{CompanyID: issue.CompanyID, AgentID: optional.Value(issue.AssigneeAgentID), IssueID: issue.ID, Reason: reason}
	if reason == Assigned {
		request.Source = SourceAssignment
	}
	return request
}

// Add stores a request. An agent has one pending wake for each task, so a second merges
// into the first.
func Add(ctx context.Context, tx *store.Tx, by actor.Actor, request Request) error {
	if request.AgentID == "" {
		return nil
	}
	row := db.Wake{
		CompanyID: request.CompanyID, AgentID: request.AgentID, IssueID: optional.Of(request.IssueID),
		Source: cmp.Or(request.Source, SourceAutomation), TriggerDetail: cmp.Or(request.TriggerDetail, "system"),
		Reason: request.Reason, Payload: request.Payload,
		CommentID: optional.Of(request.CommentID), ApprovalID: optional.Of(request.ApprovalID),
		ResponsibleUserID: by.UserID, ByAgents: by.IsAgent(),
		Addressed: request.Addressed, FromUser: request.FromUser, FollowUp: request.FollowUp, FreshSession: request.FreshSession,
	}
	var chainErr error
	row.ChainID, chainErr = chainOf(ctx, tx, by)
	pending, err := Find(ctx, tx, request.AgentID, request.IssueID)
	if err := errors.Join(chainErr, err); err != nil {
		return err
	}
	if pending == nil {
		return insert(ctx, tx, row)
	}
	return Save(ctx, tx, merge(*pending, row))
}

// chainOf returns the chain of the run that acts. Anyone else starts a new one.
func chainOf(ctx context.Context, tx *store.Tx, by actor.Actor) (string, error) {
	origin, err := tx.GetChainOfRun(ctx, by.RunID)
	if store.Missing(err) || !by.IsAgent() {
		return store.NewID(), nil
	}
	return origin.ChainID, err
}

// Again queues a claimed wake once more, with whatever the caller changed in it. A wake that
// arrived in the meantime merges into it.
func Again(ctx context.Context, tx *store.Tx, claimed db.Wake) error {
	claimed.RetryOfRunID, claimed.RunID, claimed.FreshSession = claimed.RunID, nil, false
	pending, err := Find(ctx, tx, claimed.AgentID, optional.Value(claimed.IssueID))
	if err != nil {
		return err
	}
	if pending == nil {
		return insert(ctx, tx, claimed)
	}
	merged := merge(claimed, *pending)
	merged.ID, merged.Status, merged.RunID = pending.ID, Pending, pending.RunID
	return Save(ctx, tx, merged)
}

// merge keeps the earlier wake's place and delay, and loses nothing that either asks for.
func merge(earlier, later db.Wake) db.Wake {
	merged := earlier
	if carriesNews(later) || !carriesNews(earlier) {
		merged.Reason, merged.Source, merged.TriggerDetail = later.Reason, later.Source, later.TriggerDetail
	}
	if later.Payload != nil {
		merged.Payload = later.Payload
	}
	if !later.ByAgents {
		merged.ChainID = later.ChainID
	}
	merged.CommentID = cmp.Or(later.CommentID, earlier.CommentID)
	merged.ApprovalID = cmp.Or(later.ApprovalID, earlier.ApprovalID)
	merged.Addressed = earlier.Addressed || later.Addressed
	merged.FromUser = earlier.FromUser || later.FromUser
	merged.ByAgents = earlier.ByAgents && later.ByAgents
	merged.FollowUp = earlier.FollowUp && later.FollowUp
	merged.FreshSession = earlier.FreshSession || later.FreshSession
	return merged
}

func carriesNews(row db.Wake) bool { return row.CommentID != nil || row.ApprovalID != nil }

func insert(ctx context.Context, tx *store.Tx, row db.Wake) error {
	row.ID, row.Status, row.CreatedAt = store.NewID(), Pending, tx.Now
	return Save(ctx, tx, row)
}

// Save stores a changed wake.
func Save(ctx context.Context, tx *store.Tx, row db.Wake) error {
	tx.Nudge()
	return tx.SaveWake(ctx, db.SaveWakeParams(row))
}

// Find returns an agent's pending wake for a task, or nil.
func Find(ctx context.Context, tx *store.Tx, agentID, issueID string) (*db.Wake, error) {
	return store.Maybe(tx.GetPendingWake(ctx, db.GetPendingWakeParams{AgentID: agentID, IssueID: issueID}))
}

// Hurry makes the pending wakes in scope due now.
func Hurry(ctx context.Context, tx *store.Tx, scope Scope) error {
	return eachPending(ctx, tx, scope, func(row db.Wake) error {
		row.NotBefore = nil
		return Save(ctx, tx, row)
	})
}

// HurryWaiting makes due every delayed wake that may be behind a kind of wait. Only a task's own
// agent shows its wait there, so the others' wakes are all tried.
func HurryWaiting(ctx context.Context, tx *store.Tx, waitKind string) error {
	queue, err := tx.ListQueue(ctx)
	if err != nil {
		return err
	}
	for _, row := range queue {
		otherCause := optional.Is(row.AssigneeAgentID, row.Wake.AgentID) && row.WaitKind != nil && *row.WaitKind != waitKind
		if row.Wake.NotBefore != nil && !otherCause {
			row.Wake.NotBefore = nil
			if err := Save(ctx, tx, row.Wake); err != nil {
				return err
			}
		}
	}
	return nil
}

// Tick lets an agent's pending wakes run as its timer's, for an agent that wakes on nothing else.
func Tick(ctx context.Context, tx *store.Tx, agentID string) error {
	return eachPending(ctx, tx, Scope{AgentID: agentID}, func(row db.Wake) error {
		row.Source = SourceTimer
		return Save(ctx, tx, row)
	})
}

func eachPending(ctx context.Context, tx *store.Tx, scope Scope, do func(db.Wake) error) error {
	rows, err := tx.ListPendingWakes(ctx)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if scope.covers(row.CompanyID, row.AgentID, row.IssueID) {
			if err := do(row); err != nil {
				return err
			}
		}
	}
	return nil
}
