package acp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/acp"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
)

type object = map[string]any

const exact = "  exact café 🧷\n"

// agent is played by a test, at the other end of the adapter's pipes.
type agent struct {
	t      testing.TB
	stdout io.WriteCloser
	heard  chan gjson.Result
	cancel context.CancelFunc
	// exit closes the agent's output, and returns once the adapter has.
	exit   func() adapter.Result
	prompt gjson.Result
	asked  int
	// transcript can be read after exit.
	transcript adaptertest.Transcript
}

func dial(t testing.TB, request adapter.Request) *agent {
	written, stdin := io.Pipe()
	stdout, printer := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	a := &agent{t: t, stdout: printer, heard: make(chan gjson.Result, 64), cancel: cancel}
	go func() {
		defer close(a.heard)
		var line json.RawMessage
		for decoder := json.NewDecoder(written); decoder.Decode(&line) == nil; {
			a.heard <- gjson.Parse(string(line))
		}
	}()
	request.Config.Command = "fake"
	done := make(chan adapter.Result)
	go func() { done <- acp.NewCommand(request.Config).Converse(ctx, request, stdin, stdout, a.transcript.Add) }()
	a.exit = sync.OnceValue(func() adapter.Result {
		_ = printer.Close()
		return <-done
	})
	t.Cleanup(func() {
		a.exit()
		a.transcript.CheckTools(t)
	})
	return a
}

// prompted returns an agent whose turn has begun.
func prompted(t testing.TB, mode acp.Policy, request adapter.Request) *agent {
	request.Config.ACPXPermissionMode = string(mode)
	a := dial(t, request)
	a.reply(a.hear("initialize"), object{"protocolVersion": 1})
	a.reply(a.hear("session/new"), object{"sessionId": "s"})
	a.prompt = a.hear("session/prompt")
	return a
}

func (a *agent) print(message object) {
	if err := json.NewEncoder(a.stdout).Encode(message); err != nil {
		a.t.Fatal(err)
	}
}

// hear returns the adapter's next message, whose method is empty if it is a reply.
func (a *agent) hear(method string) gjson.Result {
	a.t.Helper()
	next := <-a.heard
	if next.Get("jsonrpc").Str != "2.0" || next.Get("method").Str != method {
		a.t.Fatalf("heard %q, want the method %q", next.Raw, method)
	}
	return next
}

func (a *agent) reply(to gjson.Result, result any) {
	a.print(object{"id": to.Get("id").Value(), "result": result})
}

func (a *agent) refuse(request gjson.Result, code int, words string) {
	a.print(object{"id": request.Get("id").Value(), "error": object{"code": code, "message": words}})
}

func (a *agent) send(method string, params object) {
	a.asked++
	params["sessionId"] = "s"
	a.print(object{"id": a.asked, "method": method, "params": params})
}

func (a *agent) ask(method string, params object) gjson.Result {
	a.t.Helper()
	a.send(method, params)
	reply := a.hear("")
	equal(a.t, int(reply.Get("id").Int()), a.asked)
	return reply
}

func (a *agent) update(update object) {
	a.print(object{"method": "session/update", "params": object{"sessionId": "s", "update": update}})
}

func (a *agent) say(words string) {
	a.update(object{"sessionUpdate": "agent_message_chunk", "content": object{"type": "text", "text": words}})
}

// call tells of a tool call, with fields in JSON.
func (a *agent) call(id, fields string) {
	update := object{"sessionUpdate": "tool_call_update", "toolCallId": id}
	if err := json.Unmarshal([]byte("{"+fields+"}"), &update); err != nil {
		a.t.Fatal(err)
	}
	a.update(update)
}

func (a *agent) finish() adapter.Result {
	a.reply(a.prompt, object{"stopReason": "end_turn"})
	return a.exit()
}

// ended lists how each call ended, in that order.
func (a *agent) ended() (ends []string) {
	a.exit()
	for _, event := range a.transcript {
		if call := event.Tool; call != nil && call.State != adapter.ToolRunning {
			end := fmt.Sprintf("%s %s %q", call.ID, call.State, call.Output)
			if call.Permission != "" {
				end += " " + string(call.Permission)
			}
			if call.CutOff {
				end += " cut off"
			}
			ends = append(ends, end)
		}
	}
	return ends
}

func (a *agent) expect(ends ...string) {
	a.t.Helper()
	if got := a.ended(); !slices.Equal(got, ends) {
		a.t.Errorf("got  %q\nwant %q", got, ends)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
