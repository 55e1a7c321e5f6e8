package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
)

// message holds the fields that are read from any of the app server's messages.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params params          `json:"params"`
	Error  *problem        `json:"error"`
	Result struct {
		Model  string `json:"model"`
		Folder string `json:"cwd"`
		Thread struct {
			ID string `json:"id"`
		} `json:"thread"`
		Turn turnState `json:"turn"`
	} `json:"result"`
}

type params struct {
	ThreadID string     `json:"threadId"`
	Turn     turnState  `json:"turn"`
	Item     threadItem `json:"item"`

	ItemID  string   `json:"itemId"`
	Delta   string   `json:"delta"`
	Command string   `json:"command"`
	Folder  string   `json:"cwd"`
	Reason  string   `json:"reason"`
	Changes []change `json:"changes"`

	Message   string    `json:"message"`
	Error     turnError `json:"error"`
	WillRetry bool      `json:"willRetry"`

	TokenUsage struct {
		Total tokenCount `json:"total"`
		Last  tokenCount `json:"last"`
	} `json:"tokenUsage"`
}

type turnState struct {
	ID     string    `json:"id"`
	Status string    `json:"status"`
	Error  turnError `json:"error"`
}

type turnError struct {
	Message string `json:"message"`
	Details string `json:"additionalDetails"`
	// Kind stays empty for the kinds that come as objects.
	Kind string `json:"codexErrorInfo"`
}

func (e turnError) words() string {
	if e.Details == "" || strings.Contains(e.Message, e.Details) {
		return plainWords(e.Message)
	}
	return plainWords(e.Message) + " (" + plainWords(e.Details) + ")"
}

// tokenCount is totals, as the app server spells it.
type tokenCount struct {
	Input      int64 `json:"inputTokens"`
	CacheRead  int64 `json:"cachedInputTokens"`
	CacheWrite int64 `json:"cacheWriteInputTokens"`
	Output     int64 `json:"outputTokens"`
}

// turn takes the app server through one turn. Each answer leads to the next request, so all of it
// follows the order of the server's output, in the goroutine that reads that.
type turn struct {
	conversation
	peer *peer
	// thread and the folder that it works in are empty until the server has started or resumed it.
	thread, folder string
	// changes holds the open file changes by item, since a request to approve one only names it.
	changes map[string][]change
	// helpers holds the usage so far of the threads that the agent has spawned.
	helpers map[string]totals

	asking sync.WaitGroup
	// address names the turn for turn/interrupt, once it has started.
	address atomic.Pointer[object]
}

func (t *turn) begin() {
	t.peer.call("initialize", object{"clientInfo": object{"name": "paperclip_desktop", "title": "Paperclip Desktop", "version": "1"}})
}

// interrupt may be called from any goroutine. An interrupted turn's commands live on until the server exits.
func (t *turn) interrupt() {
	if address := t.address.Load(); address != nil {
		t.peer.call("turn/interrupt", *address)
	}
	t.peer.hangUp()
}

func (t *turn) end(failure string) {
	t.result.Closed, t.result.Failure = true, failure
	t.peer.hangUp()
}

func (t *turn) receive(ctx context.Context, line []byte) {
	if !json.Valid(line) {
		t.say(adapter.KindOutput, string(line))
		return
	}
	var got message
	// A field of an unexpected type stays empty, and the others are still decoded.
	_ = json.Unmarshal(line, &got)
	switch {
	case got.Method == "thread/tokenUsage/updated":
		t.readUsage(got.Params)
	case t.result.Closed:
		// What follows the turn is the server winding down, which fails the commands that it kills.
	case got.Method == "":
		t.readAnswer(got)
	case got.ID != nil:
		t.readRequest(ctx, got)
	default:
		t.readNotification(got.Method, got.Params)
	}
}

var threadGone = regexp.MustCompile(`no rollout found|invalid (thread|session) id|thread not found`)

func (t *turn) readAnswer(answer message) {
	var method string
	_ = json.Unmarshal(answer.ID, &method)
	switch {
	case method == "turn/interrupt":
	case answer.Error != nil && method == "thread/resume" && threadGone.MatchString(answer.Error.Message):
		t.result.SessionLost = true
		t.end(sessionLost)
	case answer.Error != nil && strings.Contains(answer.Error.Message, "MCP servers failed to initialize: "+adapter.ToolServerName+":"):
		t.end("Codex could not reach the app's tools. The raw log has its reason.")
	case answer.Error != nil:
		t.end("Codex could not start: " + cmp.Or(answer.Error.Message, "it gave no reason."))
	case method == "initialize":
		t.peer.send(object{"method": "initialized"})
		t.openThread()
	case method == "thread/start" || method == "thread/resume":
		if t.thread, t.model, t.folder = answer.Result.Thread.ID, answer.Result.Model, answer.Result.Folder; t.thread == "" {
			t.end("Codex could not start: it named no conversation.")
			return
		}
		t.peer.call("turn/start", object{"threadId": t.thread, "input": []object{{"type": "text", "text": prompt(t.request, true)}}})
	case method == "turn/start":
		// Only now has the thread seen the prompt, and any new instructions in it.
		t.address.Store(&object{"threadId": t.thread, "turnId": answer.Result.Turn.ID})
		t.enter(t.thread)
	}
}

func (t *turn) openThread() {
	params := threadParams(t.request)
	if t.session.thread == "" {
		t.peer.call("thread/start", params)
		return
	}
	params["threadId"], params["excludeTurns"] = t.session.thread, true
	t.peer.call("thread/resume", params)
}

func (t *turn) readNotification(method string, p params) {
	switch method {
	case "item/started":
		t.readStarted(p.Item)
	case "item/commandExecution/outputDelta":
		t.tools.Stream(p.ItemID, p.Delta)
	case "item/fileChange/patchUpdated":
		t.readChanges(p.ItemID, p.Changes)
	case "item/completed":
		t.readItem(p.Item, p.ThreadID == t.thread)
	case "warning":
		t.say(adapter.KindNotice, p.Message)
	case "error":
		// One that is final comes again with the turn's end.
		if p.WillRetry {
			t.say(adapter.KindNotice, p.Error.words())
		}
	case "turn/completed":
		if p.ThreadID == t.thread {
			t.readEnd(p.Turn)
		}
	}
}

func (t *turn) readEnd(ended turnState) {
	switch ended.Status {
	case "completed":
		t.end("")
	case "interrupted":
		t.end("Codex was interrupted.")
	default:
		t.end(cmp.Or(ended.Error.words(), noReason))
		t.result.Permanent = ended.Error.Kind == "modelNotFound"
		t.result.SignedOut = t.request.Subscription != nil && ended.Error.Kind == "unauthorized"
		t.result.LimitReached = t.request.Subscription != nil && ended.Error.Kind == "usageLimitExceeded"
	}
}

func (t *turn) readUsage(p params) {
	total := totals(p.TokenUsage.Total)
	switch {
	case t.request.Subscription == nil:
	case p.ThreadID == t.session.thread:
		t.meter(total)
	case total != t.helpers[p.ThreadID]:
		// A spawned thread's total can include what it inherited, so only its latest call counts.
		t.helpers[p.ThreadID] = total
		t.emit(adapter.Event{Kind: adapter.KindUsage, Usage: &adapter.Usage{Model: t.model, Tokens: totals(p.TokenUsage.Last).since(totals{})}})
	}
}

func (t *turn) readRequest(ctx context.Context, request message) {
	p := request.Params
	switch request.Method {
	case "item/commandExecution/requestApproval":
		t.ask(ctx, request.ID, t.commandPermission(p))
	case "item/fileChange/requestApproval":
		edit := editCall(t.changes[p.ItemID])
		t.ask(ctx, request.ID, adapter.Permission{CallID: p.ItemID, Action: adapter.ActionEdit, Title: cmp.Or(edit.Title, p.Reason), Diffs: edit.Diffs})
	case "item/permissions/requestApproval":
		t.peer.answer(request.ID, object{"permissions": object{}, "scope": "turn"})
	case "mcpServer/elicitation/request":
		t.peer.answer(request.ID, object{"action": "decline"})
	default:
		const methodNotFound = -32601
		t.peer.send(object{"id": request.ID, "error": object{"code": methodNotFound, "message": "Paperclip Desktop does not offer " + request.Method + "."}})
	}
}

// commandPermission has an Input if there is more to know than the command. Codex gives a reason
// when it wants more than its sandbox allows.
func (t *turn) commandPermission(p params) adapter.Permission {
	command, remarks := withoutShell(p.Command), p.Reason
	if p.Folder != "" && p.Folder != t.folder {
		remarks = strings.TrimSpace("It runs in " + p.Folder + ". " + remarks)
	}
	return adapter.Permission{CallID: p.ItemID, Action: adapter.ActionExecute, Title: cmp.Or(command, p.Reason), Command: command, Input: remarks}
}

// ask leaves the reading to go on, since other calls can end while the user thinks.
func (t *turn) ask(ctx context.Context, id json.RawMessage, permission adapter.Permission) {
	permission.Title = adapter.OneLine(permission.Title)
	t.tools.Start(permission.Call())
	t.asking.Go(func() {
		decision := "decline"
		if t.tools.Ask(ctx, t.request.Permit, permission) {
			decision = "accept"
		} else if ctx.Err() != nil {
			decision = "cancel"
		}
		t.peer.answer(id, object{"decision": decision})
	})
}
