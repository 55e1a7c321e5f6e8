package git

import (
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
		changed, err := w.submoduleHoldsWork(ctx, path)
		if err != nil {
			return nil, err
		}
		if changed {
			files = append(files, ChangedFile{Path: path, Status: "modified", Kind: KindRepository})
		}
	}
	return files, nil
}

func (w Worktree) submoduleHoldsWork(ctx context.Context, path string) (bool, error) {
	if !exists(filepath.Join(w.Folder, path, ".git")) {
		// Git does not look into a submodule that is not checked out, as none is in a new worktree.
		inside, _ := os.ReadDir(filepath.Join(w.Folder, path))
		return len(inside) > 0, nil
	}
	status, err := w.git.output(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none", "--", path)
	return status != "", err
}
