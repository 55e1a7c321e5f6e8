package git

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Merge describes a merge of a worktree's work.
type Merge struct {
	// Into is the branch that gets the work.
	Into string
	// Tree is the content that was reviewed. Any other is refused.
	Tree string
	// WorkMessage is for the commit of what was not committed, and MergeMessage for the merge's.
	WorkMessage, MergeMessage string
}

// ErrChanged says that the work is no longer what was reviewed.
var ErrChanged = fault.New(fault.Conflict, "The changes are no longer those that you saw. Look at them again, then merge.").WithCode("changes_outdated")

// Merge returns the branch's new commit, or the files that conflict. The result is worked out away
// from the user's checkout, which only ever sees a fast-forward.
func (w Worktree) Merge(ctx context.Context, merge Merge) (commit string, conflicts []string, err error) {
	target, err := w.repository.Tip(ctx, merge.Into)
	if err != nil {
		return "", nil, err
	}
	work, err := w.settle(ctx, merge.WorkMessage)
	if err != nil {
		return "", nil, err
	}
	if work.tree != merge.Tree {
		return "", nil, ErrChanged
	}
	commit = work.commit
	git := w.runner()
	straight, err := git.isAncestor(ctx, target, work.commit)
	if err != nil {
		return "", nil, err
	}
	if !straight {
		var tree string
		if tree, conflicts, err = w.join(ctx, target, work.commit); err != nil || len(conflicts) > 0 {
			return "", conflicts, err
		}
		if commit, err = git.commit(ctx, tree, merge.MergeMessage, target, work.commit); err != nil {
			return "", nil, err
		}
	}
	return commit, nil, w.repository.advance(ctx, merge.Into, target, commit)
}

// BringIn commits the worktree's work and starts to merge target into it. The files that it
// returns are left with conflict markers, so that resolving them takes an editor and no git.
func (w Worktree) BringIn(ctx context.Context, target, workMessage string) (conflicts []string, err error) {
	if _, err := w.settle(ctx, workMessage); err != nil {
		return nil, err
	}
	return w.git.startMerge(ctx, target)
}

// settle commits all of the work where it is, and touches none of its files.
func (w Worktree) settle(ctx context.Context, message string) (snapshot, error) {
	if exists(filepath.Join(w.record, "rebase-merge")) || exists(filepath.Join(w.record, "rebase-apply")) {
		return snapshot{}, fault.New(fault.Conflict, "The task's branch is in the middle of a rebase. Ask the agent to finish or abort it.")
	}
	work, err := w.snapshot(ctx, w.runner(), message)
	if err != nil || work.commit == work.head {
		return work, err
	}
	strayed, err := w.isOnAnotherBranch(ctx)
	if strayed {
		err = w.git.signed(ctx).run(ctx, "update-ref", "--no-deref", "HEAD", work.head)
	}
	if err != nil {
		return work, err
	}
	return work, w.git.signed(ctx).run(ctx, "reset", "--quiet", "--mixed", work.commit, "--")
}

// join returns the tree of a merge. A git that needs a checkout for that gets one to throw away.
func (w Worktree) join(ctx context.Context, ours, theirs string) (tree string, conflicts []string, err error) {
	if w.git.hasMergeTree {
		return w.runner().mergeTree(ctx, ours, theirs)
	}
	spare := w.spare()
	defer func() { err = cmp.Or(err, spare.Remove()) }()
	if err := cmp.Or(spare.Remove(), w.repository.runOnRecords(ctx, "worktree", "add", "--detach", "--", spare.Folder, ours)); err != nil {
		return "", nil, err
	}
	if conflicts, err = spare.git.startMerge(ctx, theirs); err != nil || len(conflicts) > 0 {
		return "", conflicts, err
	}
	tree, err = spare.git.line(ctx, "write-tree")
	return tree, nil, err
}

func (w Worktree) spare() Worktree {
	return w.repository.Worktree(filepath.Join(scratchOf(w.Folder), filepath.Base(w.Folder)+"-merge"), "")
}

func (r runner) mergeTree(ctx context.Context, ours, theirs string) (tree string, conflicts []string, err error) {
	fields, err := r.list(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs)
	switch {
	case err == nil && len(fields) > 0:
		return fields[0], nil, nil
	case answeredNo(err) && len(fields) > 1:
		return "", fields[1:], nil
	default:
		return "", nil, cmp.Or(err, errors.New("git merge-tree named no tree"))
	}
}

func (r runner) startMerge(ctx context.Context, commit string) (conflicts []string, err error) {
	mergeErr := r.signed(ctx).run(ctx, "merge", "--quiet", "--no-commit", "--no-ff", "--no-squash", "--no-autostash", commit)
	if !answeredNo(mergeErr) {
		return nil, mergeErr
	}
	if conflicts, err = r.list(ctx, "diff-files", "-z", "--name-only", "--diff-filter=U"); len(conflicts) == 0 {
		return nil, cmp.Or(err, mergeErr)
	}
	return slices.Compact(conflicts), err
}
