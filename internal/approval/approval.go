// Package approval holds the rules of requests that wait for the board's decision.
package approval

import (
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// What an approval is for.
const (
	HireAgent      = "hire_agent"
	RunawayWork    = "runaway_work"
	ChangeAgent    = "change_agent"
	BudgetOverride = "budget_override_required"
	Strategy       = "approve_ceo_strategy"
	General        = "request_board_approval"
)

// The statuses of an approval.
const (
	Pending   = "pending"
	Approved  = "approved"
	Rejected  = "rejected"
	Cancelled = "cancelled"
)

// Request stores a pending approval about an agent, shown in the given tasks.
func Request(ctx context.Context, tx *store.Tx, by actor.Actor, kind string, subject db.Agent, payload column.Object, issues []db.Issue) (db.Approval, error) {
	return Open(ctx, tx, by, Draft{CompanyID: subject.CompanyID, Type: kind, Payload: payload, SubjectAgentID: &subject.ID, Issues: issues})
}

// Draft describes an approval to open.
type Draft struct {
	CompanyID, Type string
	Payload         column.Object
	// SubjectAgentID, if set, is the agent whose termination cancels the approval.
	SubjectAgentID *string
	// Issues are the tasks that show the approval and wait for it.
	Issues []db.Issue
}

// Open stores a pending approval. The caller has checked that the actor may ask.
func Open(ctx context.Context, tx *store.Tx, by actor.Actor, draft Draft) (db.Approval, error) {
	row := db.Approval{
		ID: store.NewID(), CompanyID: draft.CompanyID, Type: draft.Type, Status: Pending, Payload: draft.Payload,
		SubjectAgentID: draft.SubjectAgentID, RequestedByAgentID: by.AsAgent(), RequestedByUserID: by.AsUser(), CreatedAt: tx.Now,
	}
	if err := save(ctx, tx, by, &row, "approval.created"); err != nil {
		return row, err
	}
	for _, issue := range draft.Issues {
		if err := tx.LinkApproval(ctx, db.LinkApprovalParams{ApprovalID: row.ID, IssueID: issue.ID}); err != nil {
			return row, err
		}
	}
	return row, nil
}

// Close gives a pending approval its final status.
func Close(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Approval, status string, note *string) error {
	row.Status, row.DecisionNote, row.DecidedByUserID, row.DecidedAt = status, note, by.AsUser(), &tx.Now
	return save(ctx, tx, by, row, "approval."+status)
}

func save(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Approval, action string) error {
	row.UpdatedAt = tx.Now
	if err := tx.SaveApproval(ctx, db.SaveApprovalParams(*row)); err != nil {
		return err
	}
	entity := activity.Entity{CompanyID: row.CompanyID, Type: "approval", ID: row.ID}
	return activity.Log(ctx, tx, by, action, entity, column.Object{"type": row.Type, "name": row.Payload["name"]})
}

// visible keeps an approval from other agents, since it shows the settings that were asked for in full.
func visible(by actor.Actor, row db.Approval) bool {
	return by.Sees(row.CompanyID) && (!by.IsAgent() || optional.Is(row.RequestedByAgentID, by.AgentID))
}

func onlyVisible(by actor.Actor, rows []db.Approval) []db.Approval {
	return slices.DeleteFunc(rows, func(row db.Approval) bool { return !visible(by, row) })
}

// Get is for the board and the agent that asked.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Approval, error) {
	row, err := tx.GetApproval(ctx, id)
	return row, store.NotFound(err, visible(by, row), "Approval")
}

// List returns a company's approvals, newest first. An empty status matches all.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, status string) ([]db.Approval, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	rows, err := tx.ListApprovals(ctx, db.ListApprovalsParams{CompanyID: companyID, Status: status})
	return onlyVisible(by, rows), err
}

// OfIssue returns the approvals that a task shows, oldest first.
func OfIssue(ctx context.Context, tx *store.Tx, by actor.Actor, issue db.Issue) ([]db.Approval, error) {
	rows, err := tx.ListApprovalsOfIssue(ctx, issue.ID)
	return onlyVisible(by, rows), err
}
