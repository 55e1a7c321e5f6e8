package git

// Left to itself, git looks into a submodule with that submodule's own settings, whose filters are
// commands. An agent can write those, even in a sandbox, so nothing here lets git do that.

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// withSubmodules adds to files each submodule of tree that holds uncommitted work. No snapshot
// takes that in, so without this it would go with the worktree, unseen.
func (w Worktree) withSubmodules(ctx context.Context, git runner, tree string, files []ChangedFile) ([]ChangedFile, error) {
	if !w.Exists() {
		return files, nil
	}
	folders, err := git.list(ctx, "ls-tree", "-r", "-d", "-z", tree)
	if err != nil {
		return nil, err
	}
	for _, entry := range folders {
		_, path, _ := strings.Cut(entry, "\t")
		if !strings.HasPrefix(entry, modeRepository) || slices.ContainsFunc(files, func(file ChangedFile) bool { return file.Path == path }) {
			continue
		}
		changed, err := w.submoduleHoldsWork(ctx, w.Folder, path)
		if err != nil {
			return nil, err
		}
		if changed {
			files = append(files, ChangedFile{Path: path, Status: "modified", Kind: KindRepository})
		}
	}
	return files, nil
}

// submodules lists those in the index.
func (r runner) submodules(ctx context.Context) (paths []string, err error) {
	entries, err := r.list(ctx, "ls-files", "-z", "--stage")
	for _, entry := range entries {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, modeRepository) {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths), err
}

// addAll stages everything, and of a submodule only the commit that it is at.
func (r runner) addAll(ctx context.Context) error {
	paths, err := r.submodules(ctx)
	if err != nil {
		return err
	}
	args := []string{"add", "--all", "--", "."}
	for _, path := range paths {
		args = append(args, ":(exclude,literal)"+path)
	}
	if err := r.with("GIT_LITERAL_PATHSPECS=0").run(ctx, args...); err != nil || len(paths) == 0 {
		return err
	}
	// One may have given way to a file above it.
	if paths, err = r.submodules(ctx); err != nil {
		return err
	}
	return r.run(ctx, append([]string{"update-index", "--remove", "--"}, paths...)...)
}

// isClean reports whether git status, with these options, would have nothing to say.
func (w Worktree) isClean(ctx context.Context, options ...string) (bool, error) {
	status, err := w.git.output(ctx, append([]string{"status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty"}, options...)...)
	if err != nil || status != "" {
		return false, err
	}
	changed, err := w.anySubmoduleHoldsWork(ctx, w.git)
	return err == nil && !changed, err
}

func (w Worktree) anySubmoduleHoldsWork(ctx context.Context, checkout runner) (bool, error) {
	paths, err := checkout.submodules(ctx)
	if err != nil {
		return false, err
	}
	for _, path := range paths {
		if changed, err := w.submoduleHoldsWork(ctx, checkout.dir, path); changed || err != nil {
			return changed, err
		}
	}
	return false, nil
}

func (w Worktree) submoduleHoldsWork(ctx context.Context, parent, path string) (bool, error) {
	parent, err := filepath.EvalSymlinks(parent)
	if err != nil {
		return false, err
	}
	folder := filepath.Join(parent, path)
	if !exists(filepath.Join(folder, ".git")) {
		// Git does not look into a submodule that is not checked out, as none is in a new worktree.
		inside, _ := os.ReadDir(folder)
		return len(inside) > 0, nil
	}
	if target, err := filepath.EvalSymlinks(folder); err != nil || target != folder {
		return true, err
	}
	// Under its own settings it reads no working file, and can fetch nothing.
	own := runner{Program: w.git.Program, dir: folder}.with("GIT_DIR="+filepath.Join(folder, ".git"), "GIT_ALLOW_PROTOCOL=")
	index, indexErr := own.line(ctx, "rev-parse", "--git-path", "index")
	staged, err := own.output(ctx, "diff-index", "--cached", "--name-only", "--ignore-submodules=dirty", "HEAD", "--")
	if err := cmp.Or(indexErr, err); err != nil || staged != "" {
		return staged != "", err
	}
	files := runner{Program: w.git.Program, dir: folder}.with("GIT_DIR="+w.record, "GIT_WORK_TREE="+folder, "GIT_INDEX_FILE="+index)
	edited, err := files.output(ctx, "ls-files", "--modified", "--others", "--exclude-standard")
	if err != nil || edited != "" {
		return edited != "", err
	}
	return w.anySubmoduleHoldsWork(ctx, files)
}
