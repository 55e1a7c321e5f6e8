package runlog_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runlog"
)

const segmentSize, totalSize = 500, 4000

func TestNothingToReadYet(t *testing.T) {
	t.Parallel()
	for _, dir := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing")} {
		if _, _, err := runlog.ReadLog(dir, 0, 10); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("ReadLog = %v, want fs.ErrNotExist", err)
		}
		if _, err := runlog.ReadTranscript(dir, 0, 10); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("ReadTranscript = %v, want fs.ErrNotExist", err)
		}
	}
	_, dir := create(t, runlog.Listener{})
	if content, entries := readAll(t, dir, 10), readTranscript(t, dir, 0, 10); content != "" || entries == nil || len(entries) != 0 {
		t.Errorf("a new run reads as %q and %#v", content, entries)
	}
}

func TestAnyPageSizeAndOffsetGivesWholeCharacters(t *testing.T) {
	t.Parallel()
	w, dir := bounded(t)
	record(t, w, 12)
	whole := readAll(t, dir, math.MaxInt64)
	for _, limit := range []int64{1, 2, 3, 5, 64, segmentSize, 2 * segmentSize} {
		if got := readAll(t, dir, limit); got != whole {
			t.Errorf("pages of %d add up to %q", limit, got)
		}
	}
	for offset := range w.Size() + 5 {
		content, next, err := runlog.ReadLog(dir, offset, 7)
		if err != nil || len(content) > 7 || !utf8.ValidString(content) || next < offset ||
			!strings.HasSuffix(whole[:min(next, w.Size())], content) {
			t.Fatalf("ReadLog(%d) = %q, %d, %v", offset, content, next, err)
		}
	}
	for _, bad := range [][2]int64{{-1, 10}, {0, 0}} {
		if _, _, err := runlog.ReadLog(dir, bad[0], bad[1]); fault.KindOf(err) != fault.Invalid {
			t.Errorf("ReadLog%v = %v, want an Invalid fault", bad, err)
		}
	}
}

func TestTornLastLineIsLeftOut(t *testing.T) {
	t.Parallel()
	w, dir := create(t, runlog.Listener{})
	record(t, w, 3)
	for _, path := range files(t, dir) {
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Truncate(path, info.Size()-5); err != nil {
			t.Fatal(err)
		}
	}
	if got := textOf(decode(t, readAll(t, dir, 50)), "stdout"); got != step(1)+step(2) {
		t.Errorf("the log reads %q", got)
	}
	if got := readTranscript(t, dir, 0, 0); len(got) != 2 {
		t.Errorf("the transcript reads %+v", got)
	}
}

func TestOverlongRunKeepsHeadAndEnd(t *testing.T) {
	t.Parallel()
	const steps = 300
	w, dir := bounded(t)
	record(t, w, steps)
	closeWriter(t, w)
	if stored := len(folderContent(t, dir)); stored > 2*totalSize || stored < totalSize {
		t.Errorf("log and transcript take %d bytes; each may take %d", stored, totalSize)
	}

	content := readAll(t, dir, 1<<20)
	chunks := decode(t, content)
	mark := slices.IndexFunc(chunks, func(c runlog.Chunk) bool { return c.Stream == "system" })
	if mark < 10 || mark > len(chunks)-10 || strings.Count(content, "were dropped") != 1 ||
		chunks[0].Chunk != step(1) || chunks[len(chunks)-1].Chunk != step(steps) {
		t.Errorf("the log reads %s", content)
	}
	if paged := readAll(t, dir, 33); paged != content {
		t.Errorf("in pages the log reads %s", paged)
	}

	entries := readTranscript(t, dir, 0, 0)
	mark = slices.IndexFunc(entries, func(e runlog.Entry) bool { return e.Kind == adapter.KindNotice })
	if mark < 10 || !strings.Contains(entries[mark].Text, fmt.Sprint(steps-len(entries)+1)) ||
		entries[0].Text != step(1) || entries[len(entries)-1].Text != step(steps) {
		t.Fatalf("the transcript reads %+v", entries)
	}
	var after int64
	for i := range entries {
		if page := readTranscript(t, dir, after, 1); !reflect.DeepEqual(page, entries[i:i+1]) {
			t.Fatalf("the page after %d is %+v, want %+v", after, page, entries[i])
		}
		after = entries[i].Seq
	}
	if page := readTranscript(t, dir, after, 1); len(page) != 0 {
		t.Errorf("after the end comes %+v", page)
	}
}

func TestReaderFollowsALiveRunWhileItsMiddleIsDropped(t *testing.T) {
	t.Parallel()
	const steps = 1000
	w, dir := bounded(t)
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		record(t, w, steps)
	}()

	var offset, seen int64
	for running := true; running; {
		select {
		case <-finished:
			running = false
		default:
		}
		content, next, err := runlog.ReadLog(dir, offset, 1<<20)
		if err != nil {
			t.Fatal(err)
		}
		for _, chunk := range decode(t, content) {
			if chunk.Seq <= seen || (chunk.Seq != seen+1 && chunk.Stream != "system") {
				t.Fatalf("after %d came %+v", seen, chunk)
			}
			seen = chunk.Seq
		}
		offset = next
	}
	if seen != steps || offset != w.Size() {
		t.Errorf("stopped at chunk %d and offset %d, want %d and %d", seen, offset, steps, w.Size())
	}
}

func bounded(t *testing.T) (w *runlog.Writer, dir string) {
	t.Helper()
	dir = t.TempDir()
	w, err := runlog.CreateBounded(dir, runlog.Listener{}, segmentSize, totalSize)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { closeWriter(t, w) })
	return w, dir
}

func step(n int) string { return fmt.Sprintf("é€😀 %d\n", n) }

func record(t *testing.T, w *runlog.Writer, steps int) {
	t.Helper()
	for n := 1; n <= steps; n++ {
		write(t, w.Stream("stdout"), step(n))
		w.Event(adapter.Event{Kind: adapter.KindText, Text: step(n)})
	}
}

func readAll(t *testing.T, dir string, limit int64) string {
	t.Helper()
	var all strings.Builder
	for offset := int64(0); ; {
		content, next, err := runlog.ReadLog(dir, offset, limit)
		if err != nil || !utf8.ValidString(content) {
			t.Fatalf("ReadLog(%d, %d) = %q, %v", offset, limit, content, err)
		}
		if content == "" {
			return all.String()
		}
		all.WriteString(content)
		offset = next
	}
}

func readTranscript(t *testing.T, dir string, afterSeq int64, limit int) []runlog.Entry {
	t.Helper()
	entries, err := runlog.ReadTranscript(dir, afterSeq, limit)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}
