package runlog_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runlog"
)

func TestATranscriptReadsTheSameFromItsEnd(t *testing.T) {
	t.Parallel()
	w, dir := bounded(t)
	record(t, w, 300)
	whole := readTranscript(t, dir, 0, 0)
	if !slices.ContainsFunc(whole, func(entry runlog.Entry) bool { return entry.Kind == adapter.KindNotice }) {
		t.Fatal("the middle was not dropped")
	}
	for at, entry := range whole {
		if got := readEnd(t, dir, entry.Seq, 0); !reflect.DeepEqual(got, whole[at+1:]) {
			t.Errorf("after %d: %+v", entry.Seq, got)
		}
		if got := readEnd(t, dir, 0, entry.Seq); !reflect.DeepEqual(got, whole[:at]) {
			t.Errorf("before %d: %+v", entry.Seq, got)
		}
	}
}

func TestTheEndOfATranscriptIsBoundedInEntriesAndBytes(t *testing.T) {
	t.Parallel()
	w, dir := create(t, runlog.Listener{})
	record(t, w, 1200)
	for range 8 {
		w.Event(adapter.Event{Kind: adapter.KindOutput, Text: strings.Repeat("x", 200<<10)})
	}
	for _, page := range []struct{ before, first, last int64 }{{0, 1203, 1208}, {1203, 203, 1202}, {203, 1, 202}} {
		got := readEnd(t, dir, 0, page.before)
		if first, last := got[0].Seq, got[len(got)-1].Seq; first != page.first || last != page.last || int64(len(got)) != last-first+1 {
			t.Errorf("%d entries from %d to %d, want %+v", len(got), first, last, page)
		}
	}
}

func readEnd(t *testing.T, dir string, afterSeq, beforeSeq int64) []runlog.Entry {
	t.Helper()
	entries, err := runlog.ReadTranscriptEnd(dir, afterSeq, beforeSeq)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}
