// Package task holds the rules of tasks, which the API calls issues, and of their comments,
// documents and attachments.
package task

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// The statuses of a task.
const (
	Backlog    = "backlog"
	Todo       = "todo"
	InProgress = "in_progress"
	InReview   = "in_review"
	Done       = "done"
	Blocked    = "blocked"
	Cancelled  = "cancelled"
)

// priorities are in list order.
var priorities = []string{"critical", "high", "medium", "low"}

// Closed reports whether status ends a task.
func Closed(status string) bool { return status == Done || status == Cancelled }

// Active reports whether status says that the assignee should be working.
func Active(status string) bool { return status == Todo || status == InProgress }

// Live reports whether a task is open, visible and out of the backlog.
func Live(row db.Issue) bool {
	return !Closed(row.Status) && row.Status != Backlog && row.HiddenAt == nil
}

// Find returns a task by its id or its identifier. Another company's task is not found.
func Find(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) (db.Issue, error) {
	row, err := tx.GetIssue(ctx, reference)
	if store.Missing(err) {
		row, err = tx.GetIssueByIdentifier(ctx, strings.ToUpper(reference))
	}
	return row, store.NotFound(err, by.Sees(row.CompanyID), "Issue")
}

// Ancestors returns a task's parents, nearest first.
func Ancestors(ctx context.Context, tx *store.Tx, row db.Issue) ([]db.Issue, error) {
	var ancestors []db.Issue
	for row.ParentID != nil {
		var err error
		if row, err = tx.GetIssue(ctx, *row.ParentID); err != nil {
			return nil, err
		}
		ancestors = append(ancestors, row)
	}
	return ancestors, nil
}

// save stores row, with the columns that follow from its other fields brought up to date.
func save(ctx context.Context, tx *store.Tx, row *db.Issue) error {
	row.TitleKey = titleKey(row.Title)
	row.PriorityRank = int64(slices.Index(priorities, row.Priority))
	row.UpdatedAt, row.LastActivityAt = tx.Now, tx.Now
	row.CompletedAt = stampWhile(row.Status == Done, row.CompletedAt, tx.Now)
	row.CancelledAt = stampWhile(row.Status == Cancelled, row.CancelledAt, tx.Now)
	row.ExecutionLockedAt = stampWhile(row.ExecutionRunID != nil, row.ExecutionLockedAt, tx.Now)
	row.StartedAt = stampWhile(row.StartedAt != nil || row.Status == InProgress, row.StartedAt, tx.Now)
	if row.Status != Blocked {
		row.UnblockDescriptor = nil
	}
	return tx.SaveIssue(ctx, db.SaveIssueParams(*row))
}

// stampWhile returns the time since which a condition has held, or nil if it does not hold.
func stampWhile(holds bool, since *column.Time, now column.Time) *column.Time {
	if !holds {
		return nil
	}
	return cmp.Or(since, &now)
}

func titleKey(title string) string {
	return strings.ToLower(strings.Join(strings.Fields(title), " "))
}

func log(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Issue, details column.Object) error {
	all := column.Object{"identifier": row.Identifier, "title": row.Title}
	maps.Copy(all, details)
	return activity.Log(ctx, tx, by, action, activity.Issue(row), all)
}

// Activity returns what happened to a task, newest first.
func Activity(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) ([]db.Activity, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return nil, err
	}
	return activity.List(ctx, tx, by, row.CompanyID, activity.Filter{EntityID: row.ID, Limit: activity.MaxPage})
}

// Interactions returns the cards in a task's thread, oldest first.
func Interactions(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) ([]db.Interaction, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return nil, err
	}
	return tx.ListInteractions(ctx, row.ID)
}
