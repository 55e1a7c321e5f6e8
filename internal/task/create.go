package task

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/budget"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runaway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// duplicateWindow is how long an open task absorbs a new one with the same title and parent.
const duplicateWindow = 48 * time.Hour

// NewIssue describes a task to create.
type NewIssue struct {
	Title             string             `json:"title" minLength:"1" maxLength:"1000"`
	Description       *string            `json:"description,omitempty"`
	Status            string             `json:"status,omitempty" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled" doc:"The default is todo with an assignee, and backlog without."`
	Priority          string             `json:"priority,omitempty" enum:"critical,high,medium,low"`
	WorkMode          string             `json:"workMode,omitempty" enum:"standard,ask,planning"`
	AssigneeAgentID   *string            `json:"assigneeAgentId,omitempty"`
	AssigneeUserID    *string            `json:"assigneeUserId,omitempty"`
	ProjectID         *string            `json:"projectId,omitempty" doc:"A subtask's default is its parent's project."`
	GoalID            *string            `json:"goalId,omitempty" doc:"A subtask's default is its parent's goal."`
	ParentID          *string            `json:"parentId,omitempty"`
	BlockedByIssueIDs []string           `json:"blockedByIssueIds,omitempty" maxItems:"200"`
	LabelIDs          []string           `json:"labelIds,omitempty" maxItems:"100"`
	UnblockDescriptor *UnblockDescriptor `json:"unblockDescriptor,omitempty"`
	InitialPlan       string             `json:"initialPlan,omitempty" doc:"Becomes the document plan."`
	BillingCode       *string            `json:"billingCode,omitempty"`
	IdempotencyKey    string             `json:"idempotencyKey,omitempty" maxLength:"255"`
	AllowDuplicate    bool               `json:"allowDuplicate,omitempty"`

	Origin Origin `json:"-"`
}

// Origin names what made a task, where that was not a request for it.
type Origin struct{ Kind, ID string }

// Created is a new task, or the existing one that the request repeats.
type Created struct {
	Detail
	Deduplicated        bool   `json:"deduplicated,omitempty"`
	DeduplicationReason string `json:"deduplicationReason,omitempty"`
}

// Create is for anyone in the company. It wakes the assignee unless the task is in the backlog.
func Create(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input NewIssue) (Created, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return Created{}, err
	}
	row, err := draft(ctx, tx, by, companyID, input)
	if err != nil {
		return Created{}, err
	}
	if err := budget.KeepInProject(ctx, tx, by, nil, &row); err != nil {
		return Created{}, err
	}
	existing, reason, err := findDuplicate(ctx, tx, row, input.AllowDuplicate)
	if err != nil {
		return Created{}, err
	}
	if reason == "" {
		if err := insert(ctx, tx, by, &row, input); err != nil {
			return Created{}, err
		}
		existing = row
	}
	shown, err := detail(ctx, tx, existing)
	return Created{Detail: shown, Deduplicated: reason != "", DeduplicationReason: reason}, err
}

func draft(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input NewIssue) (db.Issue, error) {
	row := db.Issue{
		ID: store.NewID(), CompanyID: companyID, Title: input.Title, Description: input.Description,
		Status: cmp.Or(input.Status, Backlog), Priority: cmp.Or(input.Priority, "medium"), WorkMode: cmp.Or(input.WorkMode, "standard"),
		ProjectID: input.ProjectID, GoalID: input.GoalID, ParentID: input.ParentID, BillingCode: input.BillingCode,
		AssigneeAgentID: input.AssigneeAgentID, AssigneeUserID: input.AssigneeUserID,
		UnblockDescriptor: input.UnblockDescriptor.object(), IdempotencyKey: optional.Of(input.IdempotencyKey),
		CreatedByAgentID: by.AsAgent(), CreatedByUserID: by.AsUser(), ResponsibleUserID: by.UserID,
		OriginKind: cmp.Or(input.Origin.Kind, "manual"), OriginID: optional.Of(input.Origin.ID),
		OriginRunID: optional.Of(by.RunID), CreatedAt: tx.Now,
	}
	if input.Status == "" && assigned(row) {
		row.Status = Todo
	}
	if err := validate(ctx, tx, by, db.Issue{}, &row); err != nil || row.ParentID == nil {
		return row, err
	}
	parent, err := tx.GetIssue(ctx, *row.ParentID)
	row.ProjectID, row.RequestDepth = cmp.Or(row.ProjectID, parent.ProjectID), parent.RequestDepth+1
	row.GoalID = cmp.Or(row.GoalID, parent.GoalID)
	return row, err
}

// findDuplicate returns the task that row repeats and why, or an empty reason.
func findDuplicate(ctx context.Context, tx *store.Tx, row db.Issue, allowSameTitle bool) (db.Issue, string, error) {
	if row.IdempotencyKey != nil {
		earlier, err := tx.GetIssueByIdempotencyKey(ctx, db.GetIssueByIdempotencyKeyParams{CompanyID: row.CompanyID, IdempotencyKey: row.IdempotencyKey})
		if !store.Missing(err) {
			return earlier, "idempotency_key", err
		}
	}
	if allowSameTitle {
		return db.Issue{}, "", nil
	}
	recent, err := tx.ListRecentIssuesByTitle(ctx, db.ListRecentIssuesByTitleParams{
		CompanyID: row.CompanyID, TitleKey: titleKey(row.Title), CreatedAt: tx.Now.Add(-duplicateWindow),
	})
	for _, earlier := range recent {
		if optional.Value(earlier.ParentID) == optional.Value(row.ParentID) {
			return earlier, "recent_open_title", nil
		}
	}
	return db.Issue{}, "", err
}

func insert(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Issue, input NewIssue) error {
	counter, err := tx.TakeIssueNumber(ctx, row.CompanyID)
	if err != nil {
		return err
	}
	row.IssueNumber = counter.IssueCounter
	row.Identifier = fmt.Sprintf("%s-%d", counter.IssuePrefix, counter.IssueCounter)
	if err := save(ctx, tx, row); err != nil {
		return err
	}
	if err := setBlockers(ctx, tx, by, *row, input.BlockedByIssueIDs); err != nil {
		return err
	}
	if err := setLabels(ctx, tx, *row, input.LabelIDs); err != nil {
		return err
	}
	if err := runaway.CountTask(ctx, tx, by, *row); err != nil {
		return err
	}
	if err := log(ctx, tx, by, "issue.created", *row, column.Object{"status": row.Status}); err != nil {
		return err
	}
	if input.InitialPlan != "" {
		if _, err := PutDocument(ctx, tx, by, row.ID, "plan", NewRevision{Format: "markdown", Body: input.InitialPlan}); err != nil {
			return err
		}
	}
	return direct(ctx, tx, by, *row, wake.Assigned)
}
