// Package reviewtest writes comparisons for tests, without a browser.
package reviewtest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/review"
)

// Write replaces folder's report with one that lists added stories in the order of their ids.
// captures gives the contents of each story's image.
func Write(t testing.TB, folder review.Folder, captures map[string]string) {
	t.Helper()
	write := func(name string, content []byte) {
		file := filepath.Join(string(folder), name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	report := review.Report{Format: 1, Base: review.Base{Ref: "main"}, Stories: len(captures), Changes: []review.Change{}}
	for _, id := range slices.Sorted(maps.Keys(captures)) {
		content := []byte(captures[id])
		pair := review.Pair{After: &review.Image{File: fmt.Sprintf("images/%x.png", sha256.Sum256(content)), Width: 1, Height: 1}}
		write(pair.After.File, content)
		report.Changes = append(report.Changes, review.Change{ID: id, Title: "Stories", Name: id, Kind: "added", Light: pair, Dark: pair})
	}
	content, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	write("report.json", content)
}
