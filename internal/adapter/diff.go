package adapter

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// maxDiffLines is for both texts together. Comparing takes memory for each line, however short.
const maxDiffLines = 500_000

// NewDiff returns the change from one text of a file to another. A file that is made or deleted
// has an empty text on one side.
func NewDiff(path, before, after string) Diff {
	if strings.Count(before, "\n")+strings.Count(after, "\n") > maxDiffLines {
		return Diff{Path: path, Patch: fmt.Sprintf("\\ The change is not shown, because the two versions have more than %d,000 lines\n", maxDiffLines/1000)}
	}
	patch, err := udiff.ToUnified("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil {
		// The library's edits always fit the text that they were made from.
		return Diff{Path: path}
	}
	return Diff{Path: path, Patch: Hunks(patch)}
}

// MoveDiffs has both ends of a move, as whoever approves one has to see. patch is the change on the way.
func MoveDiffs(from, to, patch string) []Diff {
	return []Diff{{Path: from, Patch: "\\ Moved to " + OneLine(to) + "\n"}, {Path: to, Patch: Hunks(patch)}}
}

// Hunks returns a unified diff of one file without the lines that name the file.
func Hunks(unified string) string {
	if strings.HasPrefix(unified, "@@") {
		return unified
	}
	if _, hunks, found := strings.Cut(unified, "\n@@"); found {
		return "@@" + hunks
	}
	return ""
}
