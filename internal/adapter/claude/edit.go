package claude

import (
	"fmt"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
)

// edit is what Claude Code reports beside the result of an Edit or a Write.
type edit struct {
	Type    string `json:"type"`
	Path    string `json:"filePath"`
	Content string `json:"content"`
	Hunks   []struct {
		OldStart int      `json:"oldStart"`
		OldLines int      `json:"oldLines"`
		NewStart int      `json:"newStart"`
		NewLines int      `json:"newLines"`
		Lines    []string `json:"lines"`
	} `json:"structuredPatch"`
}

// diff has no Patch for the result of any other tool.
func (e edit) diff() adapter.Diff {
	if e.Type == "create" {
		return adapter.NewDiff(e.Path, "", e.Content)
	}
	var patch strings.Builder
	for _, hunk := range e.Hunks {
		fmt.Fprintf(&patch, "@@ -%d,%d +%d,%d @@\n%s\n", hunk.OldStart, hunk.OldLines, hunk.NewStart, hunk.NewLines, strings.Join(hunk.Lines, "\n"))
	}
	return adapter.Diff{Path: e.Path, Patch: patch.String()}
}
