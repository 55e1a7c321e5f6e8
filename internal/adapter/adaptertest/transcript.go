package adaptertest

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Transcript collects a run's events.
type Transcript []adapter.Event

// Add is an adapter's emit function.
func (t *Transcript) Add(event adapter.Event) { *t = append(*t, event) }

// Texts returns the text of each event of one kind.
func (t Transcript) Texts(kind adapter.Kind) []string {
	var texts []string
	for _, event := range t {
		if event.Kind == kind {
			texts = append(texts, event.Text)
		}
	}
	return texts
}

// Metered adds up the usage events.
func (t Transcript) Metered() provider.Usage {
	var sum provider.Usage
	for _, event := range t {
		if event.Kind == adapter.KindUsage {
			sum.Input += event.Usage.Tokens.Input
			sum.CacheRead += event.Usage.Tokens.CacheRead
			sum.CacheWrite += event.Usage.Tokens.CacheWrite
			sum.CacheWrite1h += event.Usage.Tokens.CacheWrite1h
			sum.Output += event.Usage.Tokens.Output
		}
	}
	return sum
}

// Finished returns the tool calls as they ended.
func (t Transcript) Finished() []adapter.ToolCall {
	var calls []adapter.ToolCall
	for _, event := range t {
		if event.Kind == adapter.KindTool && event.Tool.State != adapter.ToolRunning {
			calls = append(calls, *event.Tool)
		}
	}
	return calls
}

// Reporter is the part of a test, or of one case of a property test, that a check needs.
type Reporter interface {
	Helper()
	Errorf(format string, args ...any)
}

// CheckTools fails the test unless every tool call starts as running and ends once, with its last
// event, and one that was cut off has failed with no output.
func (t Transcript) CheckTools(test Reporter) {
	test.Helper()
	states := map[string]adapter.ToolState{}
	for _, event := range t {
		call := event.Tool
		if call == nil {
			continue
		}
		before, ended := states[call.ID], call.State != adapter.ToolRunning
		states[call.ID] = call.State
		switch {
		case before == "" && ended, before != "" && before != adapter.ToolRunning:
			test.Errorf("tool call %q went from %q to %q:\n%s", call.ID, before, call.State, t)
		case call.ID == "" || call.StartedAt == "" || ended != (call.DurationMs != nil):
			test.Errorf("a tool call lacks its id or its times: %+v", call)
		case call.CutOff && (call.State != adapter.ToolFailed || call.Output != ""), ended && call.Permission == adapter.ConsentWaiting:
			test.Errorf("a tool call ended wrongly: %+v", call)
		}
	}
	for id, state := range states {
		if state == adapter.ToolRunning {
			test.Errorf("tool call %q never ended:\n%s", id, t)
		}
	}
}

// String gives one line for each event.
func (t Transcript) String() string {
	var lines strings.Builder
	for _, event := range t {
		if call := event.Tool; call != nil {
			fmt.Fprintf(&lines, "%s %s %q %q\n", call.State, call.Name, call.Title, call.Output)
		} else {
			fmt.Fprintf(&lines, "%s %q\n", event.Kind, event.Text)
		}
	}
	return lines.String()
}

// Replay has an adapter read stdout as its program's output, and checks the tool calls.
func Replay(t testing.TB, program adapter.Program, stdout string) (adapter.Result, Transcript) {
	t.Helper()
	var transcript Transcript
	result := program.Converse(t.Context(), adapter.Request{}, discard{io.Discard}, strings.NewReader(stdout), transcript.Add)
	transcript.CheckTools(t)
	return result, transcript
}

type discard struct{ io.Writer }

func (discard) Close() error { return nil }
