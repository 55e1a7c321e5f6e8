package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Review is what a worktree would bring to a branch.
type Review struct {
	// Tree names the content that was looked at.
	Tree  string
	Files []ChangedFile
	// Conflicts are the files that both sides changed in ways that git cannot join. A git older
	// than 2.38 finds them only when it merges.
	Conflicts []string
	// Unresolved are the files that still hold the markers of an earlier conflict.
	Unresolved []string
}

// Review compares all of the worktree's work with where it left target's history. It changes
// nothing in the worktree or the repository.
func (w Worktree) Review(ctx context.Context, target string) (Review, error) {
	git, err := w.aside(w.runner())
	if err != nil {
		return Review{}, err
	}
	work, err := w.snapshot(ctx, git, "Work in progress")
	if err != nil || work.commit == "" {
		return Review{}, err
	}
	review, err := w.compare(ctx, git, target, work)
	if err == nil {
		review.Files, err = w.withSubmodules(ctx, git, work.tree, review.Files)
	}
	return review, err
}

func (w Worktree) compare(ctx context.Context, git runner, target string, work snapshot) (Review, error) {
	base, err := git.lookUp(ctx, "merge-base", target, work.commit)
	if err != nil {
		return Review{}, err
	}
	if base == "" {
		return Review{}, fault.New(fault.Conflict, "The task's branch has no history in common with the branch that it is for.")
	}
	review := Review{Tree: work.tree}
	if base == work.commit {
		return review, nil
	}
	if base != target && git.hasMergeTree {
		var joined string
		if joined, review.Conflicts, err = git.mergeTree(ctx, target, work.commit); err != nil {
			return Review{}, err
		}
		// Work that was squashed or picked by hand is in the target, though its commits are not.
		if present, err := git.resolve(ctx, target+"^{tree}"); err != nil || (present == joined && len(review.Conflicts) == 0) {
			return review, err
		}
	}
	if review.Files, err = git.changedFiles(ctx, base, work.tree); err != nil || len(review.Files) == 0 {
		return review, err
	}
	if base != target && !git.hasMergeTree {
		if held, err := git.holdsAll(ctx, target, work.tree, review.Files); err != nil || held {
			return Review{Tree: work.tree}, err
		}
	}
	review.Unresolved, err = w.unresolved(ctx, git, base, work.tree)
	return review, err
}

// holdsAll reports whether target has each of files just as tree has it.
func (r runner) holdsAll(ctx context.Context, target, tree string, files []ChangedFile) (bool, error) {
	differing, err := r.list(ctx, "diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", target, tree)
	return !slices.ContainsFunc(files, func(file ChangedFile) bool {
		return slices.Contains(differing, file.Path) || slices.Contains(differing, file.OldPath)
	}), err
}

// unresolved looks for the line that ends a conflict. Outside a merge it takes only those that
// BringIn wrote, which name a commit, so that a text about conflicts is not mistaken for one.
func (w Worktree) unresolved(ctx context.Context, git runner, base, tree string) ([]string, error) {
	marker := "^>{7} [0-9a-f]{40}"
	if exists(filepath.Join(w.record, "MERGE_HEAD")) {
		marker = "^>{7} "
	}
	touched, err := git.list(ctx, "-c", bigFiles, "diff-tree", "-r", "-z", "--name-only", "--no-textconv", "-G"+marker, base, tree)
	if err != nil || len(touched) == 0 {
		return nil, err
	}
	marked, err := git.list(ctx, append([]string{"grep", "-z", "-l", "-E", "--no-textconv", "-e", marker, tree, "--"}, touched...)...)
	if answeredNo(err) {
		return nil, nil
	}
	for i, name := range marked {
		marked[i] = strings.TrimPrefix(name, tree+":")
	}
	return marked, err
}
