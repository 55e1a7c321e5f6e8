package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Worktree is a second checkout of a repository, on a branch of its own. Its methods must not be
// called at once.
type Worktree struct {
	// Folder holds the files. Its last element must be unique among the repository's worktrees.
	Folder, Branch string

	repository Repository
	// record is git's own folder for the worktree, inside the repository.
	record string
	// git is told where both are, since whoever works in Folder can rewrite its .git file.
	git runner
}

// Worktree describes the worktree at folder, which need not exist.
func (r Repository) Worktree(folder, branch string) Worktree {
	record := filepath.Join(r.common, "worktrees", filepath.Base(folder))
	git := runner{Program: r.git.Program, dir: folder}.with("GIT_DIR="+record, "GIT_WORK_TREE="+folder)
	return Worktree{Folder: folder, Branch: branch, repository: r, record: record, git: git}
}

// Exists reports whether the files are there. A checkout that was cut short does not count, and
// nor does a link, which could lead to the user's own files.
func (w Worktree) Exists() bool {
	info, err := os.Lstat(w.Folder)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return info.IsDir() && noted(w.record, "locked") != "initializing"
}

// IsElsewhere reports whether the files are not here but in another folder that git knows of, as
// when a backup is restored beside the data folder that it was taken from.
func (w Worktree) IsElsewhere() bool {
	return !w.Exists() && exists(noted(w.record, "gitdir"))
}

// Ensure makes the worktree usable, and its branch at start if there is none. Files that are
// there are kept, even if the folder has moved or git has forgotten it.
func (w Worktree) Ensure(ctx context.Context, start string) error {
	switch {
	case !w.Exists():
		if err := w.Remove(); err != nil {
			return err
		}
		return w.add(ctx, w.Folder, "--checkout", start)
	case exists(w.record):
		return w.link()
	}
	standIn := filepath.Join(scratchOf(w.Folder), filepath.Base(w.Folder))
	if err := os.RemoveAll(standIn); err != nil {
		return err
	}
	if err := w.add(ctx, standIn, "--no-checkout", start); err != nil {
		return err
	}
	return cmp.Or(w.link(), w.git.run(ctx, "read-tree", "HEAD"), os.RemoveAll(standIn))
}

func (w Worktree) add(ctx context.Context, folder, checkout, start string) error {
	tip, err := w.repository.Tip(ctx, w.Branch)
	if err == nil && tip == "" {
		err = w.repository.git.signed(ctx).run(ctx, "update-ref", heads+w.Branch, start, "")
	}
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(folder), 0o700)); err != nil {
		return err
	}
	return w.repository.runOnRecords(ctx, "worktree", "add", checkout, "--", folder, w.Branch)
}

// link points the folder and git's record at each other. "git worktree repair" does the same, but
// only since 2.29, and to the user's other worktrees too.
func (w Worktree) link() error {
	folder, err := filepath.EvalSymlinks(w.Folder)
	if err != nil {
		return err
	}
	pointer := filepath.Join(folder, ".git")
	for file, line := range map[string]string{pointer: "gitdir: " + w.record, filepath.Join(w.record, "gitdir"): pointer} {
		if noted(file) == line {
			continue
		}
		// Removing it first keeps the write from following a link.
		if err := os.Remove(file); err != nil && exists(file) {
			return fault.New(fault.Conflict, "%s was replaced by a repository of its own. Move it away to go on.", file)
		}
		if err := os.WriteFile(file, []byte(line+"\n"), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// IsPristine reports whether the folder holds nothing but what is committed: not even an ignored file.
func (w Worktree) IsPristine(ctx context.Context) (bool, error) {
	if !w.Exists() {
		return true, nil
	}
	return w.isClean(ctx, "--ignored")
}

// CatchUp moves a worktree that has no work of its own on to target, and leaves any other alone.
func (w Worktree) CatchUp(ctx context.Context, target string) error {
	head, err := w.git.resolve(ctx, "HEAD")
	if err != nil || head == target || head == "" {
		return err
	}
	if behind, err := w.git.isAncestor(ctx, head, target); err != nil || !behind {
		return err
	}
	if clean, err := w.isClean(ctx); !clean {
		return err
	}
	if strayed, err := w.isOnAnotherBranch(ctx); err != nil || strayed {
		return err
	}
	return w.git.signed(ctx).run(ctx, "merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", target)
}

// isOnAnotherBranch reports whether the agent has switched to a branch that is not the task's.
// That may be one of the user's, so the app must not move it.
func (w Worktree) isOnAnotherBranch(ctx context.Context) (bool, error) {
	current, err := w.git.lookUp(ctx, "symbolic-ref", "--quiet", "HEAD")
	return current != "" && current != heads+w.Branch, err
}

// Remove deletes the folder, whatever it holds, and git's record of it. The branch stays.
// "git worktree prune" is no use here: it would also forget the user's worktrees on absent disks.
func (w Worktree) Remove() error {
	return cmp.Or(RemoveFolder(w.Folder), w.repository.withRecords(func() error {
		err := cmp.Or(os.RemoveAll(w.record), os.RemoveAll(w.spare().record))
		_ = os.Remove(filepath.Dir(w.record)) // It stays if there are other worktrees.
		return err
	}))
}

// RemoveFolder deletes a worktree's files without its repository, for when that is gone.
func RemoveFolder(folder string) error {
	if os.RemoveAll(folder) != nil {
		// Some tools, Go's among them, leave folders that their owner may not write to.
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
	}
	return cmp.Or(os.RemoveAll(folder), os.RemoveAll(scratchOf(folder)))
}

func scratchOf(folder string) string { return folder + ".review" }

// aside returns a runner that reads the repository's objects but writes new ones beside the
// worktree, so that merely looking at work adds nothing to the user's repository.
func (w Worktree) aside(git runner) (runner, error) {
	objects := filepath.Join(scratchOf(w.Folder), "objects")
	if err := os.MkdirAll(filepath.Join(objects, "info"), 0o700); err != nil {
		return git, err
	}
	shared := filepath.Join(w.repository.common, "objects") + "\n"
	return git.with("GIT_OBJECT_DIRECTORY=" + objects), os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(shared), 0o600)
}

// snapshot is all of a worktree's work as one commit, which no branch points to yet.
type snapshot struct{ head, commit, tree string }

// snapshot takes in committed, staged, unstaged and untracked work, and disturbs none of it.
// If the folder is gone, what was committed to the branch is all there is.
func (w Worktree) snapshot(ctx context.Context, git runner, message string) (s snapshot, err error) {
	head := "HEAD"
	if !w.Exists() {
		head = heads + w.Branch
	}
	if s.head, err = git.resolve(ctx, head); err != nil || s.head == "" {
		return s, err
	}
	s.commit = s.head
	if s.tree, err = git.resolve(ctx, s.head+"^{tree}"); err != nil || !w.Exists() {
		return s, err
	}
	committed, merging := s.tree, strings.Fields(noted(w.record, "MERGE_HEAD"))
	if s.tree, err = w.writeTree(ctx, git); err != nil || (s.tree == committed && len(merging) == 0) {
		return s, err
	}
	merging = slices.DeleteFunc(merging, func(id string) bool { return !objectID.MatchString(id) })
	s.commit, err = git.commit(ctx, s.tree, message, append([]string{s.head}, merging...)...)
	return s, err
}

func (w Worktree) writeTree(ctx context.Context, git runner) (string, error) {
	index := filepath.Join(scratchOf(w.Folder), "index")
	if err := copyIndex(filepath.Join(w.record, "index"), index); err != nil {
		return "", err
	}
	git = git.with("GIT_INDEX_FILE=" + index)
	if err := git.addAll(ctx); err != nil {
		return "", err
	}
	return git.line(ctx, "write-tree")
}

// copyIndex keeps the time, by which git knows which of the entries it can trust.
func copyIndex(from, to string) error {
	if err := cmp.Or(os.MkdirAll(filepath.Dir(to), 0o700), os.RemoveAll(to), os.RemoveAll(to+".lock")); err != nil || !exists(from) {
		return err
	}
	info, statErr := os.Stat(from)
	content, err := os.ReadFile(from)
	if err := cmp.Or(statErr, err); err != nil {
		return err
	}
	return cmp.Or(os.WriteFile(to, content, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// runner is for reading the work, from the worktree or else from the repository.
func (w Worktree) runner() runner {
	if w.Exists() {
		return w.git
	}
	return w.repository.git
}
