package runlog_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runlog"
)

const canary = "sk-canary-0123456789"

func TestConcurrentStreamsAreWrittenAndAnnouncedInOrder(t *testing.T) {
	t.Parallel()
	var heard []runlog.Chunk
	w, dir := create(t, runlog.Listener{Chunk: func(c runlog.Chunk) { heard = append(heard, c) }})
	var writers sync.WaitGroup
	for _, name := range []string{"stdout", "stderr"} {
		writers.Go(func() {
			for range 100 {
				write(t, w.Stream(name), name+"\n")
			}
		})
	}
	writers.Wait()

	content := readAll(t, dir, 1<<20)
	chunks := decode(t, content)
	if !slices.Equal(chunks, heard) || w.Size() != int64(len(content)) {
		t.Errorf("read %d chunks in %d bytes; heard %d, and Size is %d", len(chunks), len(content), len(heard), w.Size())
	}
	timestamp := regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$`)
	for i, chunk := range chunks {
		if chunk.Seq != int64(i+1) || !timestamp.MatchString(chunk.TS) {
			t.Fatalf("chunk %d is %+v", i, chunk)
		}
	}
	for _, name := range []string{"stdout", "stderr"} {
		if got := textOf(chunks, name); got != strings.Repeat(name+"\n", 100) {
			t.Errorf("%s = %q", name, got)
		}
	}
}

func TestBytewiseOutputKeepsCharactersAndLosesSecrets(t *testing.T) {
	t.Parallel()
	w, dir := create(t, runlog.Listener{})
	for _, b := range []byte("é€😀 " + canary + " bad:\xff cut:\xe2\x82") {
		write(t, w.Stream("stdout"), string([]byte{b}))
	}
	write(t, w.Stream("stderr"), "ends in sk-")
	closeWriter(t, w)
	write(t, w.Stream("stderr"), "after Close")

	chunks := decode(t, readAll(t, dir, 1<<20))
	for name, want := range map[string]string{"stdout": "é€😀 [redacted] bad:\ufffd cut:\ufffd", "stderr": "ends in sk-"} {
		if got := textOf(chunks, name); got != want || w.Tail(name) != want {
			t.Errorf("%s = %q with the tail %q, want %q", name, got, w.Tail(name), want)
		}
	}
}

func TestLargeWriteIsChunkedAndItsTailBounded(t *testing.T) {
	t.Parallel()
	w, dir := create(t, runlog.Listener{})
	text := strings.Repeat("€", 50_000) + "the end."
	write(t, w.Stream("stdout"), text)

	if chunks := decode(t, readAll(t, dir, 1<<20)); len(chunks) < 2 || textOf(chunks, "stdout") != text {
		t.Errorf("the %d chunks do not add up to what was written", len(chunks))
	}
	if tail := w.Tail("stdout"); len(tail) < 1000 || len(tail) > 8<<10 || !utf8.ValidString(tail) || !strings.HasSuffix(text, tail) {
		t.Errorf("the tail has %d bytes, and starts %.10q", len(tail), tail)
	}
	if tail := w.Tail("stderr"); tail != "" {
		t.Errorf("an unused stream has the tail %q", tail)
	}
}

func TestEventsAreRedactedThenClipped(t *testing.T) {
	t.Parallel()
	var heard []runlog.Entry
	w, dir := create(t, runlog.Listener{Entry: func(e runlog.Entry) { heard = append(heard, e) }})
	call := adapter.ToolCall{
		ID: "call", Name: canary, Title: "echo " + canary, Input: canary, State: adapter.ToolSucceeded,
		Output: "start " + strings.Repeat("é"+canary, 20_000) + " end",
		Label:  canary, Diffs: []adapter.Diff{{Path: canary, Patch: "@@ -0,0 +1 @@\n+" + canary + "\n"}},
	}
	original := call
	w.Event(adapter.Event{Kind: adapter.KindText, Text: "the key is " + canary})
	w.Event(adapter.Event{Kind: adapter.KindTool, Tool: &call})

	entries := readTranscript(t, dir, 0, 0)
	if len(entries) != 2 || !reflect.DeepEqual(entries, heard) {
		t.Fatalf("read %d entries, which differ from the %d heard", len(entries), len(heard))
	}
	if !reflect.DeepEqual(call, original) || call.Diffs[0].Path != canary {
		t.Error("the caller's event was changed")
	}
	if got := entries[0]; got.Seq != 1 || got.At == "" || got.Text != "the key is [redacted]" {
		t.Errorf("the first entry is %+v", got)
	}
	output := entries[1].Tool.Output
	if len(output) > 65<<10 || !regexp.MustCompile(`^start .* bytes left out .* end$`).MatchString(output) {
		t.Errorf("the output has %d bytes, and lacks its ends or the mark", len(output))
	}
	if stored := folderContent(t, dir); strings.Contains(stored, "sk-") || strings.Contains(stored, "456789") {
		t.Error("part of the secret is on disk")
	}
}

func TestWriteFailureReachesOnlyClose(t *testing.T) {
	t.Parallel()
	heard := 0
	w, dir := create(t, runlog.Listener{Chunk: func(runlog.Chunk) { heard++ }, Entry: func(runlog.Entry) { heard++ }})
	write(t, w.Stream("stdout"), "kept\n")
	size := w.Size()
	w.BreakFiles()
	write(t, w.Stream("stdout"), "lost\n")
	w.Event(adapter.Event{Kind: adapter.KindText, Text: "lost"})

	if heard != 3 || w.Tail("stdout") != "kept\nlost\n" || w.Size() != size {
		t.Errorf("heard %d lines; tail %q; size %d, was %d", heard, w.Tail("stdout"), w.Size(), size)
	}
	for range 2 {
		if err := w.Close(); !errors.Is(err, fs.ErrClosed) {
			t.Errorf("Close = %v, want the write's error", err)
		}
	}
	if got := textOf(decode(t, readAll(t, dir, 1<<20)), "stdout"); got != "kept\n" {
		t.Errorf("the log holds %q", got)
	}
}

func TestCreateKeepsAnEarlierRecord(t *testing.T) {
	t.Parallel()
	_, dir := create(t, runlog.Listener{})
	if _, err := runlog.Create(dir, nil, runlog.Listener{}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second Create = %v, want fs.ErrExist", err)
	}
}

func BenchmarkStream(b *testing.B) {
	w, _ := create(b, runlog.Listener{})
	block := strings.Repeat("an ordinary line of some program's output\n", 800)
	b.SetBytes(int64(len(block)))
	for b.Loop() {
		write(b, w.Stream("stdout"), block)
	}
}

func create(tb testing.TB, live runlog.Listener) (w *runlog.Writer, dir string) {
	tb.Helper()
	dir = filepath.Join(tb.TempDir(), "runs", "a run")
	w, err := runlog.Create(dir, redact.New(canary), live)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = w.Close() })
	return w, dir
}

func closeWriter(t *testing.T, w *runlog.Writer) {
	t.Helper()
	if err := w.Close(); err != nil {
		t.Errorf("Close: %v", err)
	}
}

func write(tb testing.TB, stream io.Writer, text string) {
	tb.Helper()
	if n, err := fmt.Fprint(stream, text); n != len(text) || err != nil {
		tb.Errorf("writing %d bytes = %d, %v", len(text), n, err)
	}
}

func decode(t *testing.T, content string) (chunks []runlog.Chunk) {
	t.Helper()
	for line := range strings.Lines(content) {
		var chunk runlog.Chunk
		if err := json.Unmarshal([]byte(line), &chunk); err != nil {
			t.Fatalf("the line %q: %v", line, err)
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}

func textOf(chunks []runlog.Chunk, stream string) string {
	var text strings.Builder
	for _, chunk := range chunks {
		if chunk.Stream == stream {
			text.WriteString(chunk.Chunk)
		}
	}
	return text.String()
}

func files(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("the files in %s: %v, %v", dir, paths, err)
	}
	return paths
}

func folderContent(t *testing.T, dir string) string {
	t.Helper()
	var all []byte
	for _, path := range files(t, dir) {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, content...)
	}
	return string(all)
}
