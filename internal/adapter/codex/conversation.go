package codex

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// record holds the fields that are read from any of Codex's events.
type record struct {
	Type     string  `json:"type"`
	ThreadID string  `json:"thread_id"`
	Message  string  `json:"message"`
	Error    problem `json:"error"`
	Item     item    `json:"item"`
	Usage    totals  `json:"usage"`
}

type problem struct {
	Message string `json:"message"`
}

type item struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	Status  string `json:"status"`
	Text    string `json:"text"`
	Message string `json:"message"`

	Command  string `json:"command"`
	Output   string `json:"aggregated_output"`
	ExitCode *int   `json:"exit_code"`

	Changes []struct {
		Path string `json:"path"`
		Kind string `json:"kind"`
	} `json:"changes"`
	Query string `json:"query"`

	Server    string          `json:"server"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Error     problem         `json:"error"`
	Result    mcpResult       `json:"result"`
}

type mcpResult struct {
	Content []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"content"`
}

func (r mcpResult) text() string {
	parts := make([]string, len(r.Content))
	for i, part := range r.Content {
		parts[i] = part.Text
		if part.Text == "" && part.Type != "text" {
			parts[i] = "[" + part.Type + "]"
		}
	}
	return strings.Join(parts, "\n")
}

type conversation struct {
	emit    func(adapter.Event)
	tools   *adapter.Tools
	request adapter.Request
	session session
	// model is the one that Codex chose, if it said.
	model  string
	result adapter.Result
}

func (c *conversation) read(line []byte) {
	if !json.Valid(line) {
		c.say(adapter.KindOutput, string(line))
		return
	}
	var event record
	// A field of an unexpected type stays empty, and the others are still decoded.
	_ = json.Unmarshal(line, &event)
	switch event.Type {
	case "thread.started":
		c.enter(event.ThreadID)
	case "item.started":
		// A search names its query only once it has ended.
		if call, ok := event.Item.toolCall(); ok && call.Title != "" {
			c.tools.Start(call)
		}
	case "item.completed":
		c.readCompleted(event.Item)
	case "error":
		c.say(adapter.KindNotice, plainWords(event.Message))
	case "turn.completed":
		c.result.Closed = true
		if c.request.Subscription != nil {
			c.meter(event.Usage)
		}
	case "turn.failed":
		c.result.Closed = true
		c.result.Failure = cmp.Or(plainWords(event.Error.Message), noReason)
	}
}

// enter notes the thread that Codex has started or resumed.
func (c *conversation) enter(thread string) {
	if thread == "" {
		return
	}
	if thread != c.session.thread {
		c.session = session{thread: thread}
	}
	c.session.edition = edition(c.request.Instructions)
	c.say(adapter.KindSession, c.session.String())
}

// meter reports the thread's growth. `codex exec` gives no usage for a turn that fails or is stopped,
// so that is counted with the thread's next completed turn.
func (c *conversation) meter(now totals) {
	tokens := now.since(c.session.metered)
	if tokens == (provider.Usage{}) {
		return
	}
	c.emit(adapter.Event{Kind: adapter.KindUsage, Usage: &adapter.Usage{Model: cmp.Or(c.model, c.request.Config.Model), Tokens: tokens}})
	c.session.metered = now
	c.say(adapter.KindSession, c.session.String())
}

func (c *conversation) say(kind adapter.Kind, text string) {
	if strings.TrimSpace(text) != "" {
		c.emit(adapter.Event{Kind: kind, Text: text})
	}
}

func (c *conversation) readCompleted(done item) {
	switch done.Type {
	case "agent_message":
		c.result.Summary = done.Text
		c.say(adapter.KindText, done.Text)
	case "reasoning":
		c.say(adapter.KindThought, done.Text)
	case "error":
		c.say(adapter.KindNotice, plainWords(done.Message))
	}
	call, ok := done.toolCall()
	if !ok {
		return
	}
	c.tools.Start(call)
	if succeeded, ended := verdict(done.Type == "command_execution", done.Status, done.ExitCode); ended {
		c.tools.Finish(call.ID, succeeded, done.output())
	}
	if done.Status == "declined" {
		c.say(adapter.KindNotice, "This agent's permissions do not allow: "+adapter.OneLine(call.Title))
	}
}

// verdict reads a completed item. Codex also completes those that are still going when a turn ends,
// which have not ended in truth: they are left to be cut off.
func verdict(isCommand bool, status string, exitCode *int) (succeeded, ended bool) {
	switch {
	case status == "failed" || status == "declined":
		return false, true
	case status != "" && status != "completed":
		return false, false
	case exitCode != nil:
		return *exitCode == 0, true
	default:
		return !isCommand, !isCommand
	}
}

func (i item) toolCall() (adapter.ToolCall, bool) {
	call := adapter.ToolCall{ID: i.ID}
	switch i.Type {
	case "command_execution":
		command := withoutShell(i.Command)
		call.Name, call.Title, call.Input = "Shell", command, command
	case "file_change":
		var paths, changes []string
		for _, change := range i.Changes {
			paths = append(paths, change.Path)
			changes = append(changes, change.Kind+" "+change.Path)
		}
		call.Name, call.Title, call.Input = "Edit", strings.Join(paths, ", "), strings.Join(changes, "\n")
	case "web_search":
		call.Name, call.Title = "WebSearch", i.Query
	case "mcp_tool_call":
		call.Name, call.Title, call.Input = i.Tool, i.Server+": "+i.Tool, string(i.Arguments)
	default:
		return call, false
	}
	return call, true
}

func (i item) output() string { return cmp.Or(i.Output, i.Error.Message, i.Result.text()) }

// plainWords takes the message out of a provider's error, which Codex can quote whole.
func plainWords(message string) string {
	var quoted record
	_ = json.Unmarshal([]byte(message), &quoted)
	return cmp.Or(quoted.Error.Message, message)
}

const wordPiece = `'[^']*'|"(?:[^"\\]|\\.)*"|[^\s'"\\]+`

var (
	shellCall    = regexp.MustCompile(`(?s)^\S*sh -l?c ((?:` + wordPiece + `)+)$`)
	quotedPiece  = regexp.MustCompile(`(?s)` + wordPiece)
	doubleQuoted = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, "\\`", "`")
)

// withoutShell returns the command as the model wrote it. Codex reports it quoted as the
// argument of a shell.
func withoutShell(command string) string {
	match := shellCall.FindStringSubmatch(command)
	if match == nil {
		return command
	}
	return quotedPiece.ReplaceAllStringFunc(match[1], func(piece string) string {
		switch piece[0] {
		case '\'':
			return piece[1 : len(piece)-1]
		case '"':
			return doubleQuoted.Replace(piece[1 : len(piece)-1])
		default:
			return piece
		}
	})
}
