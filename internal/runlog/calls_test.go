package runlog_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runlog"
)

func TestOutputSoFarHoldsNoPartOfASecret(t *testing.T) {
	t.Parallel()
	w, dir := create(t, runlog.Listener{})
	tools := adapter.NewTools(w.Event)
	tools.Start(adapter.ToolCall{ID: "1"})
	for _, letter := range "key: " + canary + "\n" {
		tools.Stream("1", string(letter))
	}
	for _, entry := range readTranscript(t, dir, 0, 0) {
		if whole := "key: [redacted]\n"; !strings.HasPrefix(whole, entry.Tool.Output) {
			t.Fatalf("the output so far is %q", entry.Tool.Output)
		}
	}
}

func TestLargeDiffsAreCutBetweenLines(t *testing.T) {
	t.Parallel()
	w, dir := create(t, runlog.Listener{})
	call := adapter.ToolCall{ID: "1"}
	for range 203 {
		call.Diffs = append(call.Diffs, adapter.Diff{Path: "f", Patch: strings.Repeat("+a line\n", 500)})
	}
	w.Event(adapter.Event{Kind: adapter.KindTool, Tool: &call})
	var patches strings.Builder
	for _, diff := range readTranscript(t, dir, 0, 0)[0].Tool.Diffs {
		patches.WriteString(diff.Patch)
	}
	if all := patches.String(); len(all) > 270<<10 || !strings.Contains(all, "+a line\n\\ 1856 bytes left out\n") || !strings.HasSuffix(all, "this one: 3\n") {
		t.Errorf("the patches have %d bytes, or lack their remarks", len(all))
	}
}

func TestCallsLeftOpenByACrashAreEndedOnce(t *testing.T) {
	t.Parallel()
	w, dir := create(t, runlog.Listener{})
	tools := adapter.NewTools(w.Event)
	tools.Start(adapter.ToolCall{ID: "open", Title: "make"})
	tools.Start(adapter.ToolCall{ID: "done"})
	tools.Stream("open", "half")
	tools.Finish("done", true, "whole")
	closeWriter(t, w)
	path := filepath.Join(dir, "transcript-0000000000000000.jsonl")
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, append(content, `{"seq":5,"at":"torn`...), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{dir, dir, filepath.Join(dir, "none")} {
		if err := runlog.EndOpenCalls(folder); err != nil {
			t.Fatal(err)
		}
	}
	entries := readTranscript(t, dir, 0, 0)
	last := entries[len(entries)-1]
	if call := last.Tool; len(entries) != 5 || last.Seq != 5 || call.Title != "make" || call.State != adapter.ToolFailed || !call.CutOff || call.Output != "" {
		t.Errorf("got %d entries, the last with %+v", len(entries), call)
	}
}
