package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const heads = "refs/heads/"

// ErrNoRepository says that a folder is missing, or is in no repository.
var ErrNoRepository = errors.New("not in a git repository")

// Repository is the user's repository, as seen from one folder of its checkout.
type Repository struct {
	// Root is the top of the checkout, and Prefix the way from there to the folder.
	Root, Prefix string

	git runner
	// common is the .git folder that all the worktrees share.
	common string
}

// recordLocks holds a *sync.Mutex for each repository, by its .git folder.
var recordLocks sync.Map

// withRecords calls do while the app neither makes nor removes another of the repository's
// worktrees. Git has no lock for that, and gives up if it comes upon a record that is half there.
func (r Repository) withRecords(do func() error) error {
	stored, _ := recordLocks.LoadOrStore(r.common, new(sync.Mutex))
	lock, _ := stored.(*sync.Mutex)
	lock.Lock()
	defer lock.Unlock()
	return do()
}

// runOnRecords runs a command that reads the record of every worktree.
func (r Repository) runOnRecords(ctx context.Context, args ...string) error {
	return r.withRecords(func() error { return r.git.run(ctx, args...) })
}

// Open finds the repository that folder is in.
func (p Program) Open(ctx context.Context, folder string) (Repository, error) {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return Repository{}, ErrNoRepository
	}
	inFolder := runner{Program: p, dir: folder}
	root, err := inFolder.line(ctx, "rev-parse", "--show-toplevel")
	if exit, exited := errors.AsType[*exitError](err); exited && strings.Contains(exit.stderr, "not a git repository") {
		return Repository{}, ErrNoRepository
	}
	if err != nil {
		return Repository{}, err
	}
	r := Repository{Root: root, git: runner{Program: p, dir: root}}
	if r.Prefix, err = inFolder.line(ctx, "rev-parse", "--show-prefix"); err != nil {
		return Repository{}, err
	}
	if r.common, err = r.git.line(ctx, "rev-parse", "--git-common-dir"); !filepath.IsAbs(r.common) {
		r.common = filepath.Join(root, r.common)
	}
	return r, err
}

// Head returns the branch that is checked out, which is empty for a detached head, and its
// commit, which is empty before the first one.
func (r Repository) Head(ctx context.Context) (branch, commit string, err error) {
	ref, refErr := r.git.lookUp(ctx, "symbolic-ref", "--quiet", "HEAD")
	commit, err = r.git.resolve(ctx, "HEAD")
	return strings.TrimPrefix(ref, heads), commit, cmp.Or(refErr, err)
}

// Tip returns a branch's latest commit, or an empty string if there is no such branch.
func (r Repository) Tip(ctx context.Context, branch string) (string, error) {
	// These would be read as a revision, such as main~1, and no branch has them in its name.
	if branch == "" || strings.ContainsAny(branch, "~^:\x00") || strings.Contains(branch, "@{") || strings.Contains(branch, "..") {
		return "", nil
	}
	return r.git.resolve(ctx, heads+branch)
}

// Branches lists the local branches by name.
func (r Repository) Branches(ctx context.Context) ([]string, error) {
	out, err := r.git.line(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", heads)
	return strings.FieldsFunc(out, func(c rune) bool { return c == '\n' }), err
}

// Contains reports whether commit is in the history of tip.
func (r Repository) Contains(ctx context.Context, tip, commit string) (bool, error) {
	return r.git.isAncestor(ctx, commit, tip)
}

// DeleteBranch deletes a branch, merged or not, unless someone has it checked out.
func (r Repository) DeleteBranch(ctx context.Context, branch string) error {
	if tip, err := r.Tip(ctx, branch); err != nil || tip == "" {
		return err
	}
	if folder, err := r.checkoutOf(ctx, branch); err != nil || folder != "" || r.isBeingRewritten(branch) {
		return err
	}
	return r.runOnRecords(ctx, "branch", "--delete", "--force", "--", branch)
}

func (r Repository) checkoutOf(ctx context.Context, branch string) (folder string, err error) {
	// Where the .git folder is kept apart, as in a submodule, git names that in place of the checkout.
	if current, _, err := r.Head(ctx); err != nil || current == branch {
		return r.Root, err
	}
	err = r.withRecords(func() (err error) {
		folder, err = r.git.line(ctx, "for-each-ref", "--format=%(worktreepath)", heads+branch)
		return err
	})
	return folder, err
}

// isBeingRewritten finds a rebase or a bisection, which detach the head but still own the branch.
func (r Repository) isBeingRewritten(branch string) bool {
	folders := []string{r.common}
	linked, _ := os.ReadDir(filepath.Join(r.common, "worktrees"))
	for _, entry := range linked {
		folders = append(folders, filepath.Join(r.common, "worktrees", entry.Name()))
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		return noted(folder, "rebase-merge", "head-name") == heads+branch ||
			noted(folder, "rebase-apply", "head-name") == heads+branch || noted(folder, "BISECT_START") == branch
	})
}

// advance moves a branch from one commit to a descendant. Where the branch is checked out, git
// updates the files too, and changes nothing if that would touch uncommitted or ignored ones.
func (r Repository) advance(ctx context.Context, branch, from, to string) error {
	if r.isBeingRewritten(branch) {
		return fault.New(fault.Conflict, "You are in the middle of rebasing or bisecting %s. Finish that, then merge again.", branch)
	}
	folder, err := r.checkoutOf(ctx, branch)
	if err != nil {
		return err
	}
	if folder == "" {
		return r.git.signed(ctx).run(ctx, "update-ref", "-m", "merge a task's changes", heads+branch, to, from)
	}
	checkout := runner{Program: r.git.Program, dir: folder}.signed(ctx)
	err = checkout.run(ctx, "merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", to)
	if files := filesInTheWay(err); len(files) > 0 {
		return fault.New(fault.Conflict, "Merging would overwrite your own uncommitted work in %s: %s. Commit, stash or move it, then merge again.",
			folder, text.Clip(strings.Join(files, ", "), errorBytes)).WithCode("checkout_in_the_way").With("files", files)
	}
	return err
}

// filesInTheWay reads the files that git lists, each after a tab, when it refuses to overwrite them.
func filesInTheWay(err error) (files []string) {
	if exit, exited := errors.AsType[*exitError](err); exited {
		for line := range strings.Lines(exit.stderr) {
			if file, listed := strings.CutPrefix(line, "\t"); listed {
				files = append(files, strings.TrimSuffix(file, "\n"))
			}
		}
	}
	return files
}
