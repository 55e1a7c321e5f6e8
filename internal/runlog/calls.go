package runlog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/atomicfile"
)

// A call keeps at most maxDiffs diffs, whose patches share maxText bytes.
const maxDiffs = 200

func (w *Writer) cleanCall(call adapter.ToolCall) *adapter.ToolCall {
	for _, label := range []*string{&call.ID, &call.Name, &call.Label, &call.Title} {
		*label = w.clean(*label, maxLabel)
	}
	if call.State == adapter.ToolRunning {
		call.Output = w.withoutBegunSecret(call.Output)
	}
	call.Input, call.Output = w.clean(call.Input, maxField), w.clean(call.Output, maxField)
	call.Diffs = w.cleanDiffs(call.Diffs)
	return &call
}

// withoutBegunSecret holds back the end of an output that may go on to complete a secret.
func (w *Writer) withoutBegunSecret(output string) string {
	var decided strings.Builder
	_, _ = w.redactor.Writer(&decided).Write([]byte(output)) // A Builder never fails.
	return decided.String()
}

// cleanDiffs cuts a patch between lines, and says so as a unified diff makes its remarks: after a backslash.
func (w *Writer) cleanDiffs(diffs []adapter.Diff) (cleaned []adapter.Diff) {
	room := maxText
	for _, diff := range diffs[:min(len(diffs), maxDiffs)] {
		patch := validUTF8(w.redactor.String(diff.Patch))
		if limit := min(room, maxField); len(patch) > limit {
			end := strings.LastIndexByte(patch[:limit], '\n') + 1
			patch = fmt.Sprintf("%s\\ %d bytes left out\n", patch[:end], len(patch)-end)
		}
		room = max(room-len(patch), 0)
		cleaned = append(cleaned, adapter.Diff{Path: w.clean(diff.Path, maxLabel), Patch: patch})
	}
	if more := len(diffs) - len(cleaned); more > 0 {
		cleaned[len(cleaned)-1].Patch += fmt.Sprintf("\\ Files left out after this one: %d\n", more)
	}
	return cleaned
}

// EndOpenCalls fails the tool calls that a crash left open in a transcript, which must have no
// Writer. It adds all of their ends or none, and does nothing the second time.
func EndOpenCalls(dir string) error {
	const page = 10_000
	open := map[string]Entry{}
	var last Entry
	for more := true; more; {
		entries, err := ReadTranscript(dir, last.Seq, page)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		for _, last = range entries {
			if call := last.Tool; call != nil && call.State == adapter.ToolRunning {
				open[call.ID] = last
			} else if call != nil {
				delete(open, call.ID)
			}
		}
		more = len(entries) > 0
	}
	if len(open) == 0 {
		return nil
	}
	var lines bytes.Buffer
	for i, entry := range slices.SortedFunc(maps.Values(open), func(a, b Entry) int { return cmp.Compare(a.Seq, b.Seq) }) {
		entry.Seq, entry.At, entry.Tool = last.Seq+1+int64(i), last.At, new(entry.Tool.Abandoned())
		if err := encodeLine(&lines, entry); err != nil {
			return err
		}
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	// A segment of their own keeps the ends clear of a torn last line.
	_, err = atomicfile.Write(root, segmentName(transcriptName, last.Seq+1), &lines)
	return err
}
