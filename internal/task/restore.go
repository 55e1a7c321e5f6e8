package task

import (
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Restore stores a task that comes from another instance, with its own number and times. It
// logs nothing and wakes nobody. The caller has checked the row's values and references.
func Restore(ctx context.Context, tx *store.Tx, row *db.Issue) error {
	row.TitleKey = titleKey(row.Title)
	row.PriorityRank = int64(slices.Index(priorities, row.Priority))
	row.LastActivityAt = row.UpdatedAt
	row.CompletedAt = stampWhile(row.Status == Done, row.CompletedAt, row.UpdatedAt)
	row.CancelledAt = stampWhile(row.Status == Cancelled, row.CancelledAt, row.UpdatedAt)
	return tx.SaveIssue(ctx, db.SaveIssueParams(*row))
}

// Engage queues a restored task for its agent, or records what it waits for. Its blockers must be in place.
func Engage(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue) error {
	if row.Status == InReview {
		return nil
	}
	return direct(ctx, tx, by, row, wake.Assigned)
}
