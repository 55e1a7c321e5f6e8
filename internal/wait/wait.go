// Package wait stores why a task is not running, in the one form that its page, the lists
// and resuming all read. A task has at most one wait.
package wait

import (
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Kinds that the scheduler works out afresh for a pending wake, and clears by itself.
const (
	Blocker     = "blocker"
	Paused      = "paused"
	AgentPaused = "agent_paused"
	Archived    = "archived"
	Folder      = "folder"
	Capacity    = "capacity"
	Lease       = "lease"
	EarlierRun  = "earlier_run"
	Budget      = "budget"
	Runaway     = "runaway"
)

// Kinds that go with a wake that is put off until a time.
const (
	Keychain  = "keychain"
	Secret    = "secret"
	Program   = "program"
	RateLimit = "rate_limit"
	Offline   = "offline"
	Disk      = "disk"
	Retry     = "retry"
)

// Kinds with no pending wake. Whatever ends the wait writes one.
const (
	Account  = "account"
	Subtasks = "subtasks"
	Approval = "approval"
	Answer   = "answer"
	Stopped  = "stopped"
	// Environment is for one that needs the user. One that cannot be reached is Offline.
	Environment = "environment"
	Failed      = "failed"
	Stalled     = "stalled"
	Blocked     = "blocked"
)

// HasWake reports whether a kind of wait is true only while a wake is pending.
func HasWake(kind string) bool {
	return !slices.Contains([]string{Account, Subtasks, Approval, Answer, Stopped, Environment, Failed, Stalled, Blocked}, kind)
}

// ForApproval is the wait of a task whose agent has asked the board for something.
var ForApproval = Reason{Kind: Approval, Message: "Waiting for your approval."}

// ForAnswer is the wait of a task with a card that nobody has answered.
var ForAnswer = Reason{Kind: Answer, Message: "Waiting for your answer."}

// Reason is why a task waits.
type Reason struct {
	Kind string
	// Message is a sentence for the user.
	Message string
	// Provider is set when an account of that provider would end the wait.
	Provider string
	// Until is when the task will be tried again, or zero.
	Until column.Time
}

// Set replaces a task's wait.
func Set(ctx context.Context, tx *store.Tx, companyID, issueID string, reason Reason) error {
	announce(tx, companyID, issueID)
	return tx.SaveWait(ctx, db.SaveWaitParams{
		IssueID: issueID, CompanyID: companyID, Kind: reason.Kind, Message: reason.Message,
		Provider: optional.Of(reason.Provider), Until: optional.Of(reason.Until), Since: tx.Now,
	})
}

// Clear removes a task's wait, if it has one.
func Clear(ctx context.Context, tx *store.Tx, companyID, issueID string) error {
	removed, err := tx.DeleteWait(ctx, issueID)
	if removed > 0 {
		announce(tx, companyID, issueID)
	}
	return err
}

func announce(tx *store.Tx, companyID, issueID string) {
	tx.Publish(companyID, "issue.wait", map[string]string{"issueId": issueID})
}
