package worktree

import (
	"cmp"
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// site is a task's worktree together with its repository.
type site struct {
	row        db.Worktree
	repository git.Repository
	worktree   git.Worktree
	// target is the branch that the work is for, which is empty if there is none, and targetTip
	// the commit that the work is compared with.
	target, targetTip string
}

// visit finds a worktree's repository and target, and mends the link between them if it broke.
func (k *Keeper) visit(ctx context.Context, row db.Worktree) (s site, err error) {
	s.repository, err = k.open(ctx, row.Repository)
	if errors.Is(err, git.ErrNoRepository) || (err == nil && s.repository.Root != row.Repository) {
		s.repository, err = k.followMove(ctx, &row)
	}
	if err != nil {
		return site{}, err
	}
	s.row, s.worktree, s.target = row, s.repository.Worktree(k.folder(row.Name), row.Branch), row.TargetBranch
	// The branch may have been renamed since, or the task begun on a detached head.
	if s.targetTip, err = s.repository.Tip(ctx, s.target); err == nil && s.targetTip == "" {
		s.target, s.targetTip, err = s.repository.Head(ctx)
	}
	switch {
	case err != nil:
		return site{}, err
	case s.targetTip == "":
		return site{}, errNoCommits(row.Repository)
	case s.worktree.Exists():
		err = s.worktree.Ensure(ctx, s.targetTip)
	}
	return s, err
}

// followMove looks for a repository that has gone in the project's present folder.
func (k *Keeper) followMove(ctx context.Context, row *db.Worktree) (git.Repository, error) {
	gone := fault.New(fault.Conflict, "The repository %s is gone. If it moved, give the project its new folder. The task's files are in %s.", row.Repository, k.folder(row.Name))
	workspaces, err := store.Value(ctx, k.store.Read, func(tx *store.Tx) ([]db.ProjectWorkspace, error) {
		return tx.ListProjectWorkspaces(ctx, row.ProjectID)
	})
	if err != nil || len(workspaces) == 0 {
		return git.Repository{}, cmp.Or[error](err, gone)
	}
	repository, err := k.open(ctx, workspaces[0].Cwd)
	if err != nil {
		return git.Repository{}, gone
	}
	if tip, err := repository.Tip(ctx, row.Branch); err != nil || tip == "" {
		return git.Repository{}, cmp.Or[error](err, gone)
	}
	row.Repository = repository.Root
	return repository, k.save(ctx, *row)
}

func (k *Keeper) save(ctx context.Context, row db.Worktree) error {
	return k.store.Write(ctx, func(tx *store.Tx) error {
		row.CreatedAt, row.UpdatedAt = cmp.Or(row.CreatedAt, tx.Now), tx.Now
		announce(tx, row)
		return tx.SaveWorktree(ctx, db.SaveWorktreeParams(row))
	})
}

// survey reviews a worktree, and brings its row's counts up to date. One that cannot be read
// counts as unmerged.
func (k *Keeper) survey(ctx context.Context, row db.Worktree) (s site, review git.Review, err error) {
	if s, err = k.visit(ctx, row); err == nil {
		review, err = s.worktree.Review(ctx, s.targetTip)
	}
	if ctx.Err() != nil {
		return s, review, ctx.Err()
	}
	counts := db.SetWorktreeCountsParams{IssueID: row.IssueID, Unmerged: err != nil || len(review.Files) > 0, FilesChanged: int64(len(review.Files))}
	counts.Additions, counts.Deletions = linesOf(review)
	if counts.Unmerged == row.Unmerged && counts.FilesChanged == row.FilesChanged && counts.Additions == row.Additions && counts.Deletions == row.Deletions {
		return s, review, err
	}
	return s, review, cmp.Or(err, k.store.Write(ctx, func(tx *store.Tx) error {
		counts.UpdatedAt = tx.Now
		announce(tx, row)
		return tx.SetWorktreeCounts(ctx, counts)
	}))
}

func linesOf(review git.Review) (additions, deletions int64) {
	for _, file := range review.Files {
		additions, deletions = additions+file.Additions, deletions+file.Deletions
	}
	return additions, deletions
}

// branchIsMerged reports whether deleting the task's branch would lose no commit. It can hold
// some that a review does not show, if the agent went on to another branch.
func (s site) branchIsMerged(ctx context.Context, into string) (bool, error) {
	tip, err := s.repository.Tip(ctx, s.row.Branch)
	if err != nil || tip == "" {
		return err == nil, err
	}
	return s.repository.Contains(ctx, into, tip)
}

func errNoCommits(root string) error {
	return fault.New(fault.Refused, "The repository %s has no commit for a task's branch to start from. Make a first commit, or let the project's tasks work in its folder.", root)
}
