package acp

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
)

// edit is a change as an agent tells it. The protocol means the texts to be whole files, but agents
// also send just the words that they replace, or no old text for a file that they overwrite.
type edit struct{ path, before, after string }

// patchedFile is one file of a patch of OpenCode's. Nothing else that it sends says where a moved file was.
type patchedFile struct{ FilePath, MovePath, Patch string }

// patchDiffs returns nil unless each of the files is named.
func patchDiffs(files []patchedFile) (diffs []adapter.Diff) {
	for _, file := range files {
		switch {
		case file.FilePath == "":
			return nil
		case file.MovePath != "":
			diffs = append(diffs, adapter.MoveDiffs(file.FilePath, file.MovePath, file.Patch)...)
		default:
			diffs = append(diffs, adapter.Diff{Path: file.FilePath, Patch: adapter.Hunks(file.Patch)})
		}
	}
	return diffs
}

func pathsOf(diffs []adapter.Diff) string {
	paths := make([]string, len(diffs))
	for at, diff := range diffs {
		paths[at] = diff.Path
	}
	return strings.Join(paths, ", ")
}

// wholeDiffs sets edits that are still to be made against the files as they are. It returns nil
// unless each of them fits. everywhere says that a replacement is made at each match.
func wholeDiffs(ctx context.Context, files adapter.Workspace, edits []edit, everywhere bool) []adapter.Diff {
	if files == nil {
		return nil
	}
	var diffs []adapter.Diff
	for _, e := range edits {
		content, err := files.ReadFile(ctx, e.path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) || !utf8.Valid(content) {
			return nil
		}
		before, after := string(content), e.after
		if e.before != "" {
			if matches := strings.Count(before, e.before); matches == 0 || matches > 1 && !everywhere {
				return nil
			}
			after = strings.ReplaceAll(before, e.before, e.after)
		}
		diffs = append(diffs, adapter.NewDiff(e.path, before, after))
	}
	return diffs
}
