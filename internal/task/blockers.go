package task

import (
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// OpenBlockers returns what a task still waits for. Only done resolves a blocker: a cancelled
// one has not delivered what the task needs.
func OpenBlockers(ctx context.Context, tx *store.Tx, issueID string) ([]db.Issue, error) {
	blockers, err := tx.ListBlockers(ctx, issueID)
	return slices.DeleteFunc(blockers, func(blocker db.Issue) bool { return blocker.Status == Done }), err
}

// setBlockers replaces a task's blockers.
func setBlockers(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, references []string) error {
	if err := tx.DeleteBlockers(ctx, row.ID); err != nil || len(references) == 0 {
		return err
	}
	waiting, err := allWaitingFor(ctx, tx, row.ID)
	if err != nil {
		return err
	}
	for _, reference := range references {
		blocker, err := Related(ctx, tx, by, row.CompanyID, reference, "blocking task")
		if err != nil {
			return err
		}
		if waiting[blocker.ID] {
			return fault.New(fault.Refused, "%s cannot wait for %s: that would be a cycle in which neither could start.", row.Identifier, blocker.Identifier)
		}
		if err := tx.InsertBlocker(ctx, db.InsertBlockerParams{IssueID: row.ID, BlockerID: blocker.ID}); err != nil {
			return err
		}
	}
	return nil
}

// allWaitingFor returns a task together with all that it blocks, directly or not.
func allWaitingFor(ctx context.Context, tx *store.Tx, issueID string) (map[string]bool, error) {
	found := map[string]bool{issueID: true}
	for queue := []string{issueID}; len(queue) > 0; queue = queue[1:] {
		blocked, err := tx.ListBlockedIssues(ctx, queue[0])
		if err != nil {
			return nil, err
		}
		for _, row := range blocked {
			if !found[row.ID] {
				found[row.ID] = true
				queue = append(queue, row.ID)
			}
		}
	}
	return found, nil
}

// AwaitedSubtasks counts a task's open subtasks, but for those that it blocks: neither could ever
// go on if it waited for them.
func AwaitedSubtasks(ctx context.Context, tx *store.Tx, issueID string) (int64, error) {
	open, err := tx.CountOpenChildIssues(ctx, &issueID)
	if err != nil || open == 0 {
		return 0, err
	}
	waiting, err := allWaitingFor(ctx, tx, issueID)
	if err != nil {
		return 0, err
	}
	for id := range waiting {
		row, err := tx.GetIssue(ctx, id)
		if err != nil {
			return 0, err
		}
		if openChildOf(row, issueID) {
			open--
		}
	}
	return open, nil
}

// wakeUnblocked wakes the tasks for which done was the last open blocker.
func wakeUnblocked(ctx context.Context, tx *store.Tx, by actor.Actor, done db.Issue) error {
	blocked, err := tx.ListBlockedIssues(ctx, done.ID)
	if err != nil {
		return err
	}
	for _, row := range blocked {
		open, err := OpenBlockers(ctx, tx, row.ID)
		if err != nil {
			return err
		}
		if len(open) == 0 && Live(row) {
			if err := wake.Add(ctx, tx, by, wake.Assignee(row, wake.BlockersResolved)); err != nil {
				return err
			}
		}
	}
	return nil
}
