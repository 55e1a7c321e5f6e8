package adapter_test

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
)

func TestADurationLeavesOutTheWaitForPermission(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var transcript adaptertest.Transcript
		tools := adapter.NewTools(transcript.Add)
		tools.Start(adapter.ToolCall{ID: "1", Title: " cd x\nls"})
		time.Sleep(time.Second)
		allowed := tools.Ask(t.Context(), func(context.Context, adapter.Permission) bool {
			time.Sleep(time.Hour)
			return true
		}, adapter.Permission{CallID: "1"})
		time.Sleep(2 * time.Second)
		tools.Finish("1", true, "")
		got := transcript.Finished()[0]
		if !allowed || *got.DurationMs != 3000 || got.StartedAt != "2000-01-01T00:00:00.000Z" || got.Title != "cd x …" {
			t.Errorf("got %+v, after %d ms", got, *got.DurationMs)
		}
		if tools.Ask(t.Context(), nil, adapter.Permission{CallID: "2"}) {
			t.Error("a call is allowed with nobody to ask")
		}
	})
}

func TestStreamedOutputGrowsTheTranscriptInStep(t *testing.T) {
	t.Parallel()
	const line, lines = "one more line of a long build\n", 20_000
	emitted, shown := 0, 0
	tools := adapter.NewTools(func(event adapter.Event) {
		shown = len(event.Tool.Output)
		emitted += shown
	})
	tools.Start(adapter.ToolCall{ID: "1"})
	for range lines {
		tools.Stream("1", line)
	}
	if whole := len(line) * lines; emitted > 5*whole || shown < whole/2 {
		t.Errorf("%d bytes of output took %d, and %d of them show", whole, emitted, shown)
	}
}

func TestToolsCanBeUsedFromManyGoroutines(t *testing.T) {
	t.Parallel()
	var transcript adaptertest.Transcript
	tools := adapter.NewTools(transcript.Add)
	var group sync.WaitGroup
	for n := range 64 {
		group.Go(func() {
			id := strconv.Itoa(n % 16)
			tools.Ask(t.Context(), func(context.Context, adapter.Permission) bool { return true }, adapter.Permission{CallID: id})
			tools.Update(id, func(call *adapter.ToolCall) { call.Title, call.State = strconv.Itoa(n), adapter.ToolFailed })
			tools.Emit(adapter.Event{Kind: adapter.KindText})
			tools.Finish(id, true, id)
			if n == 48 {
				tools.Close()
			}
		})
	}
	group.Wait()
	transcript.CheckTools(t)
	for _, call := range transcript.Finished() {
		if !call.CutOff && call.Output != call.ID {
			t.Errorf("a call has another's output: %+v", call)
		}
	}
}

func TestOneLineCutsBetweenCharacters(t *testing.T) {
	t.Parallel()
	if got := adapter.OneLine(strings.Repeat("é", 201)); got != strings.Repeat("é", 200)+"…" {
		t.Errorf("got %q", got)
	}
}

func TestNewDiff(t *testing.T) {
	t.Parallel()
	for texts, want := range map[[2]string]string{
		{"same\n", "same\n"}:   "",
		{"", "new\n"}:          "@@ -0,0 +1 @@\n+new\n",
		{"a\r\nb", "a\r\nc\n"}: "@@ -1,2 +1,2 @@\n a\r\n-b\n\\ No newline at end of file\n+c\n",
	} {
		if got := adapter.NewDiff("f", texts[0], texts[1]); got != (adapter.Diff{Path: "f", Patch: want}) {
			t.Errorf("%q gives %q", texts, got)
		}
	}
}

func TestTheAppsToolsHavePlainNames(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"mcp__paperclip__create_task": "create_task|Create task|Draw",
		"paperclip_paperclip_finish":  "paperclip_finish|Finish|Draw",
		"mcp__other__create_task":     "||",
		"mcp__paperclip__":            "||",
	} {
		call, ours := adapter.AppTool(name, json.RawMessage(`{"body": {}, "title": "Draw"}`))
		if got := call.Name + "|" + call.Label + "|" + call.Title; got != want || ours != (want != "||") {
			t.Errorf("%s gives %s", name, got)
		}
	}
}
