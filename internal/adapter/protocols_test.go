package adapter_test

import (
	"context"
	"encoding/json"
	"io"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/acp"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/claude"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/codex"
)

type object = map[string]any

// agents lists every way in which tool calls reach the tracker.
var agents = map[string]func(context.Context, *observer) agent{
	"Tracker": func(ctx context.Context, user *observer) agent {
		return &bareAgent{ctx: ctx, user: user, tools: adapter.NewTools(user.emit).Within(ctx)}
	},
	"ClaudeCode": func(ctx context.Context, user *observer) agent {
		return claudeAgent{dial(ctx, claude.Adapter{}, adapter.Config{}, user)}
	},
	"CodexExec": func(ctx context.Context, user *observer) agent {
		return execAgent{dial(ctx, codex.Adapter{}, adapter.Config{}, user)}
	},
	"CodexAppServer": func(ctx context.Context, user *observer) agent {
		a := appServerAgent{dial(ctx, codex.AppServer{}, adapter.Config{}, user)}
		a.answer("initialize", object{})
		a.answer("thread/start", object{"thread": object{"id": "thread"}})
		a.answer("turn/start", object{"turn": object{"id": "turn"}})
		return a
	},
	"ACP": func(ctx context.Context, user *observer) agent {
		a := &acpAgent{wire: dial(ctx, acp.Command{}, adapter.Config{}, user)}
		a.answer("initialize", object{"protocolVersion": 1})
		a.answer("session/new", object{"sessionId": "session"})
		a.prompt = a.awaitRequest("session/prompt")
		return a
	},
}

type bareAgent struct {
	ctx    context.Context
	user   *observer
	tools  *adapter.Tools
	asking sync.WaitGroup
}

func (a *bareAgent) start(id string)                       { a.tools.Start(adapter.ToolCall{ID: id}) }
func (a *bareAgent) stream(id, output string)              { a.tools.Stream(id, output) }
func (a *bareAgent) end(id string, ok bool, output string) { a.tools.Finish(id, ok, output) }

func (a *bareAgent) ask(id string) bool {
	a.asking.Go(func() { a.tools.Ask(a.ctx, a.user.permit, adapter.Permission{CallID: id}) })
	return true
}

func (a *bareAgent) complain(message string) {
	a.tools.Finish("", false, message)
	a.tools.Finish("unknown", false, message)
}

func (a *bareAgent) leave(ending) {
	a.tools.Close()
	a.asking.Wait()
	a.start("late")
}

// wire stands where a program would, at the other end of an adapter's pipes.
type wire struct {
	stdout   io.WriteCloser
	requests chan object
	done     chan struct{}
	asked    int
}

func dial(ctx context.Context, program adapter.Program, config adapter.Config, user *observer) *wire {
	written, stdin := io.Pipe()
	stdout, printer := io.Pipe()
	w := &wire{stdout: printer, requests: make(chan object, 16), done: make(chan struct{})}
	go func() {
		for decoder := json.NewDecoder(written); ; {
			var message object
			if decoder.Decode(&message) != nil {
				return
			}
			if message["method"] != nil && message["id"] != nil {
				w.requests <- message
			}
		}
	}()
	go func() {
		defer close(w.done)
		program.Converse(ctx, adapter.Request{Config: config, Folder: "/work", Permit: user.permit}, stdin, stdout, user.emit)
		_, _ = io.Copy(io.Discard, stdout)
		_ = written.Close()
	}()
	return w
}

func (w *wire) print(message object) { _ = json.NewEncoder(w.stdout).Encode(message) }

// awaitRequest returns the id of the adapter's next request for method.
func (w *wire) awaitRequest(method string) any {
	for {
		if request := <-w.requests; request["method"] == method {
			return request["id"]
		}
	}
}

func (w *wire) answer(method string, result object) {
	w.print(object{"jsonrpc": "2.0", "id": w.awaitRequest(method), "result": result})
}

func (w *wire) request(method string, params object) {
	w.asked++
	w.print(object{"jsonrpc": "2.0", "id": w.asked, "method": method, "params": params})
}

func (w *wire) exit() {
	_ = w.stdout.Close()
	<-w.done
}

func (*wire) stream(_, _ string) {}
func (*wire) ask(string) bool    { return false }

type claudeAgent struct{ *wire }

func (a claudeAgent) say(role string, block object) {
	a.print(object{"type": role, "message": object{"content": []object{block}}})
}

func (a claudeAgent) start(id string) {
	a.say("assistant", object{"type": "tool_use", "id": id, "name": "Bash", "input": object{"command": "make"}})
}

func (a claudeAgent) end(id string, ok bool, output string) {
	a.say("user", object{"type": "tool_result", "tool_use_id": id, "is_error": !ok, "content": output})
}

func (a claudeAgent) complain(message string) { a.end("", false, message) }

func (a claudeAgent) leave(how ending) {
	if how != crashed {
		a.print(object{"type": "result", "subtype": "success", "is_error": how != completed, "result": "The turn's own words."})
	}
	a.exit()
}

type execAgent struct{ *wire }

func (a execAgent) start(id string) {
	a.print(object{"type": "item.started", "item": object{"id": id, "type": "command_execution", "command": "make"}})
}

func (a execAgent) end(id string, ok bool, output string) {
	a.print(object{"type": "item.completed", "item": object{
		"id": id, "type": "command_execution", "aggregated_output": output, "status": choose(ok, "completed", "failed"), "exit_code": choose(ok, 0, 1),
	}})
}

func (a execAgent) complain(message string) { a.print(object{"type": "error", "message": message}) }

func (a execAgent) leave(how ending) {
	if how != crashed {
		a.print(object{"type": choose(how == completed, "turn.completed", "turn.failed"), "error": object{"message": "The turn's own words."}})
	}
	a.exit()
}

type appServerAgent struct{ *wire }

func (a appServerAgent) notify(method string, params object) {
	params["threadId"] = "thread"
	a.print(object{"method": method, "params": params})
}

func (a appServerAgent) start(id string) {
	a.notify("item/started", object{"item": object{"id": id, "type": "commandExecution", "command": "make"}})
}

func (a appServerAgent) stream(id, output string) {
	a.notify("item/commandExecution/outputDelta", object{"itemId": id, "delta": output})
}

func (a appServerAgent) ask(id string) bool {
	a.request("item/commandExecution/requestApproval", object{"itemId": id, "command": "make"})
	return true
}

func (a appServerAgent) end(id string, ok bool, output string) {
	a.notify("item/completed", object{"item": object{
		"id": id, "type": "commandExecution", "aggregatedOutput": output, "status": choose(ok, "completed", "failed"), "exitCode": choose(ok, 0, 1),
	}})
}

func (a appServerAgent) complain(message string) {
	a.notify("error", object{"error": object{"message": message}, "willRetry": true})
}

func (a appServerAgent) leave(how ending) {
	if how != crashed {
		status := choose(how == cancelled, "interrupted", how)
		a.notify("turn/completed", object{"turn": object{"status": status, "error": object{"message": "The turn's own words."}}})
		a.end(callIDs[0], false, "Killed as the server exits.")
	}
	a.exit()
}

type acpAgent struct {
	*wire
	prompt any
}

func (a *acpAgent) update(kind, id string, update object) {
	update["sessionUpdate"], update["toolCallId"] = kind, id
	a.print(object{"method": "session/update", "params": object{"sessionId": "session", "update": update}})
}

func (a *acpAgent) start(id string) {
	a.update("tool_call", id, object{"title": "make", "kind": "execute"})
}

func (a *acpAgent) stream(id, output string) {
	a.update("tool_call_update", id, object{"status": "in_progress", "rawOutput": output})
}

func (a *acpAgent) ask(id string) bool {
	a.request("session/request_permission", object{"sessionId": "session", "toolCall": object{"toolCallId": id}, "options": []object{}})
	return true
}

func (a *acpAgent) end(id string, ok bool, output string) {
	content := []object{{"type": "content", "content": object{"type": "text", "text": output}}}
	a.update("tool_call_update", id, object{"status": choose(ok, "completed", "failed"), "content": content})
}

func (a *acpAgent) complain(message string) {
	a.print(object{"id": nil, "error": object{"code": -32603, "message": message}})
	a.end("", false, message)
}

func (a *acpAgent) leave(how ending) {
	if how == failed {
		a.print(object{"id": a.prompt, "error": object{"code": -32603, "message": "The turn's own words."}})
	} else if how != crashed {
		a.print(object{"id": a.prompt, "result": object{"stopReason": "end_turn"}})
	}
	if how != crashed {
		a.end(callIDs[0], how == cancelled, "Killed as the agent exits.")
	}
	a.exit()
}
