package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/project"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// Scope selects worktrees. Empty fields match everything.
type Scope struct{ CompanyID, ProjectID string }

// UnmergedTask is a task whose worktree holds work that removing it would lose.
type UnmergedTask struct {
	ID         string `json:"id"`
	Identifier string `json:"identifier"`
	Title      string `json:"title"`
	Branch     string `json:"branch"`
}

// namedTasks bounds the list in a refusal's message. Its details hold them all.
const namedTasks = 10

func unmergedTask(row db.ListWorktreesRow) UnmergedTask {
	return UnmergedTask{ID: row.Worktree.IssueID, Identifier: row.Identifier, Title: row.Title, Branch: row.Worktree.Branch}
}

// Recorded is for anyone in the company. It lists a project's unmerged tasks as git last saw them.
func Recorded(ctx context.Context, tx *store.Tx, by actor.Actor, projectID string) ([]UnmergedTask, error) {
	if _, err := project.Get(ctx, tx, by, projectID); err != nil {
		return nil, err
	}
	rows, err := tx.ListWorktrees(ctx, db.ListWorktreesParams{ProjectID: projectID})
	unmerged := []UnmergedTask{}
	for _, row := range rows {
		if row.Worktree.Unmerged {
			unmerged = append(unmerged, unmergedTask(row))
		}
	}
	return unmerged, err
}

// Unmerged is for the board. It asks git afresh, and counts a worktree that a run has, or that
// cannot be read, as unmerged.
func (k *Keeper) Unmerged(ctx context.Context, by actor.Actor, scope Scope) ([]UnmergedTask, error) {
	if err := by.RequireBoard(); err != nil {
		return nil, err
	}
	rows, err := k.list(ctx, scope)
	if err != nil {
		return nil, err
	}
	unmerged := []UnmergedTask{}
	for _, row := range rows {
		id := row.Worktree.IssueID
		err := k.exclusively(ctx, id, func() error {
			current, err := k.stored(ctx, id)
			if current != nil && (k.isLent(id) || k.holdsWork(ctx, *current)) {
				unmerged = append(unmerged, unmergedTask(row))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return unmerged, nil
}

// RequireMerged is for the board. It refuses, with the code unmerged_work, if Unmerged finds any.
func (k *Keeper) RequireMerged(ctx context.Context, by actor.Actor, scope Scope) error {
	unmerged, err := k.Unmerged(ctx, by, scope)
	if err != nil || len(unmerged) == 0 {
		return err
	}
	var names []string
	for _, one := range unmerged[:min(len(unmerged), namedTasks)] {
		names = append(names, one.Identifier)
	}
	if more := len(unmerged) - namedTasks; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return fault.New(fault.Conflict, "Changes that are not merged would be lost, in %s. Merge them first, or confirm with discardUnmerged=true.",
		strings.Join(names, ", ")).WithCode("unmerged_work").With("tasks", unmerged)
}

func (k *Keeper) holdsWork(ctx context.Context, row db.Worktree) bool {
	s, review, err := k.survey(ctx, row)
	if err != nil || len(review.Files) > 0 {
		return true
	}
	merged, _ := s.branchIsMerged(ctx, s.targetTip)
	return !merged
}

// Sweep removes the worktrees and branches of deleted rows. What it cannot remove is logged, and
// tried again by the next.
func (k *Keeper) Sweep(ctx context.Context) {
	strays, err := store.Value(ctx, k.store.Read, func(tx *store.Tx) ([]string, error) { return tx.ListStrayWorktrees(ctx) })
	warn(ctx, err)
	for _, issueID := range strays {
		warn(ctx, k.exclusively(ctx, issueID, func() error { return k.removeStray(ctx, issueID) }))
	}
}

// Tidy sweeps, brings the counts of the worktrees in scope up to date, and removes those that
// hold nothing and belong to a closed task or an archived project.
func (k *Keeper) Tidy(ctx context.Context, scope Scope) {
	k.Sweep(ctx)
	rows, err := k.list(ctx, scope)
	warn(ctx, err)
	for _, row := range rows {
		k.tidy(ctx, row.Worktree.IssueID)
	}
}

func (k *Keeper) tidy(ctx context.Context, issueID string) {
	warn(ctx, k.exclusively(ctx, issueID, func() error {
		row, err := k.stored(ctx, issueID)
		if err != nil || row == nil || k.isLent(issueID) {
			return cmp.Or(err, k.removeStray(ctx, issueID))
		}
		s, review, err := k.survey(ctx, *row)
		if err != nil || len(review.Files) > 0 || s.worktree.IsElsewhere() {
			return err
		}
		if over, err := k.isOver(ctx, *row); err != nil || !over {
			return err
		}
		// An ignored file can be the very result of the task.
		if pristine, err := s.worktree.IsPristine(ctx); err != nil || !pristine {
			return err
		}
		return k.retire(ctx, s, s.targetTip, nil)
	}))
}

func (k *Keeper) isOver(ctx context.Context, row db.Worktree) (bool, error) {
	return store.Value(ctx, k.store.Read, func(tx *store.Tx) (bool, error) {
		issue, issueErr := tx.GetIssue(ctx, row.IssueID)
		owner, err := tx.GetProject(ctx, row.ProjectID)
		return task.Closed(issue.Status) || owner.ArchivedAt != nil, cmp.Or(issueErr, err)
	})
}

// retire removes a worktree whose work is in the commit into. Its branch goes too, unless it
// holds other commits.
func (k *Keeper) retire(ctx context.Context, s site, into string, record func(*store.Tx) error) error {
	merged, err := s.branchIsMerged(ctx, into)
	if err != nil {
		return err
	}
	return k.remove(ctx, s.row, func(tx *store.Tx) (err error) {
		if !merged {
			err = tx.SpareStrayBranch(ctx, s.row.IssueID)
		}
		if err != nil || record == nil {
			return err
		}
		return record(tx)
	})
}

// remove deletes a worktree's row in one transaction with record, and then its folder and branch.
func (k *Keeper) remove(ctx context.Context, row db.Worktree, record func(*store.Tx) error) error {
	err := k.store.Write(ctx, func(tx *store.Tx) error {
		announce(tx, row)
		if err := tx.DeleteWorktree(ctx, row.IssueID); err != nil {
			return err
		}
		return record(tx)
	})
	if err == nil {
		warn(ctx, k.removeStray(ctx, row.IssueID))
	}
	return err
}

// removeStray leaves a worktree that a run still has for Return.
func (k *Keeper) removeStray(ctx context.Context, issueID string) error {
	stray, err := store.Value(ctx, k.store.Read, func(tx *store.Tx) (*db.StrayWorktree, error) {
		return store.Maybe(tx.GetStrayWorktree(ctx, issueID))
	})
	if err != nil || stray == nil || k.isLent(issueID) {
		return err
	}
	folder := k.folder(stray.Name)
	if err := git.RemoveFolder(folder); err != nil {
		return err
	}
	repository, err := k.open(ctx, stray.Repository)
	if err == nil && repository.Root == stray.Repository {
		err = cmp.Or(repository.Worktree(folder, stray.Branch).Remove(), repository.DeleteBranch(ctx, stray.Branch))
	}
	if err != nil && !errors.Is(err, git.ErrNoRepository) {
		return err
	}
	return k.store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteStrayWorktree(ctx, issueID) })
}

func (k *Keeper) list(ctx context.Context, scope Scope) ([]db.ListWorktreesRow, error) {
	return store.Value(ctx, k.store.Read, func(tx *store.Tx) ([]db.ListWorktreesRow, error) {
		return tx.ListWorktrees(ctx, db.ListWorktreesParams{CompanyID: scope.CompanyID, ProjectID: scope.ProjectID})
	})
}

func warn(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		slog.Warn("a task's worktree cannot be tidied", "error", err)
	}
}
