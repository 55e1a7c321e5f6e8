// Package approval holds the rules of requests that wait for the board's decision.
package approval

import (
	"cmp"
	"context"
	"math"
	"reflect"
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
	Pending           = "pending"
	RevisionRequested = "revision_requested"
	Approved          = "approved"
	Rejected          = "rejected"
	Cancelled         = "cancelled"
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
	// RequesterID, if set, is the agent in whose name the board asks.
	RequesterID *string
	// Issues are the tasks that show the approval and wait for it.
	Issues []db.Issue
}

// Open stores a pending approval. The caller has checked that the actor may ask.
func Open(ctx context.Context, tx *store.Tx, by actor.Actor, draft Draft) (db.Approval, error) {
	row := db.Approval{
		ID: store.NewID(), CompanyID: draft.CompanyID, Type: draft.Type, Status: Pending, Payload: draft.Payload,
		SubjectAgentID: draft.SubjectAgentID, RequestedByAgentID: cmp.Or(draft.RequesterID, by.AsAgent()), RequestedByUserID: by.AsUser(), CreatedAt: tx.Now,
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

// Repeated returns the pending approval in which the same requester asks the same, or nil.
func Repeated(ctx context.Context, tx *store.Tx, by actor.Actor, draft Draft) (*db.Approval, error) {
	pending, err := tx.ListApprovalsInStatus(ctx, db.ListApprovalsInStatusParams{CompanyID: draft.CompanyID, Statuses: []string{Pending}})
	for _, row := range pending {
		sameRequester := optional.Value(row.RequestedByAgentID) == cmp.Or(optional.Value(draft.RequesterID), by.AgentID)
		if sameRequester && row.Type == draft.Type && reflect.DeepEqual(row.Payload, draft.Payload) {
			return &row, err
		}
	}
	return nil, err
}

// ByApp reports whether the app itself stopped something and asks, as at a budget's limit.
func ByApp(row db.Approval) bool {
	return row.RequestedByAgentID == nil && row.RequestedByUserID == nil
}

// Undecided reports whether the board can still approve or reject a request.
func Undecided(row db.Approval) bool { return row.Status == Pending || row.Status == RevisionRequested }

// Reopen makes an approval pending again. The note that sent it back stays among its comments.
func Reopen(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Approval) error {
	if row.DecisionNote != nil {
		err := tx.InsertApprovalComment(ctx, db.InsertApprovalCommentParams{
			ID: store.NewID(), CompanyID: row.CompanyID, ApprovalID: row.ID, Body: *row.DecisionNote,
			AuthorUserID: row.DecidedByUserID, CreatedAt: *row.DecidedAt, UpdatedAt: tx.Now,
		})
		if err != nil {
			return err
		}
	}
	row.Status, row.DecisionNote, row.DecidedByUserID, row.DecidedAt = Pending, nil, nil, nil
	return save(ctx, tx, by, row, "approval.resubmitted")
}

// Link adds a task to those that show an approval, or takes it away.
func Link(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Approval, issue db.Issue, linked bool) (err error) {
	link, action := db.LinkApprovalParams{ApprovalID: row.ID, IssueID: issue.ID}, "issue.approval_linked"
	if linked {
		err = tx.LinkApproval(ctx, link)
	} else {
		action, err = "issue.approval_unlinked", tx.UnlinkApproval(ctx, db.UnlinkApprovalParams(link))
	}
	if err != nil {
		return err
	}
	return activity.Log(ctx, tx, by, action, activity.Issue(issue), column.Object{"identifier": issue.Identifier, "title": issue.Title, "approvalId": row.ID})
}

// Close records the board's decision on an approval, or its cancellation.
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
	return activity.Log(ctx, tx, by, action, entity, column.Object{"type": row.Type, "name": Name(*row)})
}

// visible keeps an approval about an agent from the others, since it shows the settings that were asked for in full.
func visible(by actor.Actor, row db.Approval) bool {
	return by.Sees(row.CompanyID) && (!by.IsAgent() || FreeForm(row.Type) || optional.Is(row.RequestedByAgentID, by.AgentID))
}

func onlyVisible(by actor.Actor, rows []db.Approval) []db.Approval {
	return slices.DeleteFunc(rows, func(row db.Approval) bool { return !visible(by, row) })
}

// Get is for the board and the agent that asked, and for their colleagues if the request is free-form.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Approval, error) {
	row, err := tx.GetApproval(ctx, id)
	return row, store.NotFound(err, visible(by, row), "Approval")
}

// Filter narrows a list.
type Filter struct {
	Status []string `query:"status" enum:"pending,revision_requested,approved,rejected,cancelled"`
	Limit  int64    `query:"limit" minimum:"1" doc:"Without it, all are returned."`
}

// List returns a company's approvals, newest first.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, filter Filter) (rows []db.Approval, err error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	limit := cmp.Or(filter.Limit, math.MaxInt64)
	switch {
	case len(filter.Status) > 0:
		rows, err = tx.ListApprovalsInStatus(ctx, db.ListApprovalsInStatusParams{CompanyID: companyID, Statuses: slices.Compact(slices.Sorted(slices.Values(filter.Status)))})
	case by.IsAgent():
		// Those that it may not see must not use the limit up.
		rows, err = tx.ListApprovals(ctx, db.ListApprovalsParams{CompanyID: companyID, Limit: math.MaxInt64})
	default:
		rows, err = tx.ListApprovals(ctx, db.ListApprovalsParams{CompanyID: companyID, Limit: limit})
	}
	rows = onlyVisible(by, rows)
	return rows[:min(int64(len(rows)), limit)], err
}

// OfIssue returns the approvals that a task shows, oldest first.
func OfIssue(ctx context.Context, tx *store.Tx, by actor.Actor, issue db.Issue) ([]db.Approval, error) {
	rows, err := tx.ListApprovalsOfIssue(ctx, issue.ID)
	return onlyVisible(by, rows), err
}
