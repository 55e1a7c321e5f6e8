package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
)

// record holds the fields that are read from any of Claude Code's events.
type record struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	SessionID string `json:"session_id"`
	Content   string `json:"content"`
	Message   struct {
		ID      string       `json:"id"`
		Model   string       `json:"model"`
		Content []block      `json:"content"`
		Usage   messageUsage `json:"usage"`
	} `json:"message"`
	Edit edit `json:"tool_use_result"`
	// ParentCall is set on what a subagent says and does.
	ParentCall string `json:"parent_tool_use_id"`
	IsAPIError bool   `json:"is_api_error_message"`
	// Error is the broad kind of an API error, and APIError the exact one.
	Error    string `json:"error"`
	APIError string `json:"api_error"`

	RateLimit struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`
	UsageSinceLastResult map[string]modelUsage `json:"model_usage_since_last_result"`

	Attempt    int `json:"attempt"`
	MaxRetries int `json:"max_retries"`

	Result         string   `json:"result"`
	IsError        bool     `json:"is_error"`
	Errors         []string `json:"errors"`
	APIErrorStatus int      `json:"api_error_status"`
	TerminalReason string   `json:"terminal_reason"`
	Denials        []struct {
		Tool  string          `json:"tool_name"`
		Input json.RawMessage `json:"tool_input"`
	} `json:"permission_denials"`
}

type block struct {
	Type     string          `json:"type"`
	Text     string          `json:"text"`
	Thinking string          `json:"thinking"`
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Input    json.RawMessage `json:"input"`
	CallID   string          `json:"tool_use_id"`
	IsError  bool            `json:"is_error"`
	Content  json.RawMessage `json:"content"`
}

type conversation struct {
	emit   func(adapter.Event)
	tools  *adapter.Tools
	result adapter.Result
	// plan is nil unless the run is on a subscription.
	plan *plan
}

func (c *conversation) read(line []byte) {
	if !json.Valid(line) {
		c.say(adapter.KindOutput, string(line))
		return
	}
	var event record
	// A field of an unexpected type stays empty, and the others are still decoded.
	_ = json.Unmarshal(line, &event)
	if c.plan != nil {
		c.plan.read(event)
	}
	switch event.Type {
	case "system":
		c.readSystem(event)
	case "assistant":
		c.readAssistant(event)
	case "user":
		c.readToolResults(event)
	case "result":
		c.readResult(event)
	}
}

func (c *conversation) say(kind adapter.Kind, text string) {
	if strings.TrimSpace(text) != "" {
		c.emit(adapter.Event{Kind: kind, Text: text})
	}
}

func (c *conversation) readSystem(event record) {
	switch event.Subtype {
	case "init":
		c.say(adapter.KindSession, event.SessionID)
	case "api_retry":
		c.say(adapter.KindNotice, fmt.Sprintf("The call to the model failed. Trying again (%d of %d).", event.Attempt, event.MaxRetries))
	case "model_fallback":
		c.say(adapter.KindNotice, event.Content)
	case "compact_boundary":
		c.say(adapter.KindNotice, "The conversation so far was summarised to make room.")
	}
}

func (c *conversation) readAssistant(event record) {
	for _, part := range event.Message.Content {
		switch {
		case part.Type == "tool_use":
			title, input := describe(part.Input)
			c.tools.Start(adapter.ToolCall{ID: part.ID, Name: part.Name, Title: cmp.Or(title, part.Name), Input: input})
		case part.Type == "thinking":
			c.say(adapter.KindThought, part.Thinking)
		case part.Type != "text":
		case event.IsAPIError:
			c.say(adapter.KindNotice, part.Text)
		case event.ParentCall != "":
			c.say(adapter.KindThought, part.Text)
		default:
			c.result.Summary = part.Text
			c.say(adapter.KindText, part.Text)
		}
	}
}

func (c *conversation) readToolResults(event record) {
	results := slices.DeleteFunc(event.Message.Content, func(part block) bool { return part.Type != "tool_result" })
	for _, part := range results {
		// The edit names no call, so it can be placed only beside a lone result.
		if diff := event.Edit.diff(); diff.Patch != "" && len(results) == 1 && !part.IsError {
			c.tools.Update(part.CallID, func(call *adapter.ToolCall) { call.Diffs = []adapter.Diff{diff} })
		}
		c.tools.Finish(part.CallID, !part.IsError, resultText(part.Content))
	}
}

// readResult cannot go by the subtype alone, which is "success" even after an API failure.
func (c *conversation) readResult(event record) {
	for _, denial := range event.Denials {
		title, _ := describe(denial.Input)
		c.say(adapter.KindNotice, fmt.Sprintf("This agent's permissions do not allow %s: %s", denial.Tool, adapter.OneLine(title)))
	}
	result := adapter.Result{Summary: c.result.Summary, Closed: true}
	reason := strings.Join(event.Errors, " ")
	switch {
	case strings.HasPrefix(reason, "No conversation found") || strings.Contains(reason, "--resume requires a valid session"):
		result.Failure, result.SessionLost = "Claude Code no longer has the conversation to resume.", true
	case event.Subtype == "error_max_turns":
		result.Failure = "Claude Code reached this agent's limit of turns for one run."
	case strings.HasPrefix(event.TerminalReason, "aborted"):
		result.Failure = "Claude Code was interrupted."
	case event.IsError || event.APIErrorStatus != 0 || event.TerminalReason == "api_error" || event.Subtype != "success":
		result.Failure = cmp.Or(reason, event.Result, "Claude Code failed and gave no reason.")
		result.Permanent = event.APIErrorStatus == http.StatusNotFound
	default:
		result.Summary = cmp.Or(event.Result, result.Summary)
	}
	c.result = result
}

// describe returns what a tool call is about, and its input as a person would read it.
func describe(raw json.RawMessage) (title, input string) {
	var fields struct {
		Command     string `json:"command"`
		File        string `json:"file_path"`
		Notebook    string `json:"notebook_path"`
		Pattern     string `json:"pattern"`
		URL         string `json:"url"`
		Query       string `json:"query"`
		Skill       string `json:"skill"`
		Description string `json:"description"`
	}
	_ = json.Unmarshal(raw, &fields)
	if fields.Command != "" {
		return fields.Command, fields.Command
	}
	return cmp.Or(fields.File, fields.Notebook, fields.Pattern, fields.URL, fields.Query, fields.Skill, fields.Description), adapter.IndentJSON(raw)
}

// resultText reads a tool's result, which is a string or a list of blocks.
func resultText(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text
	}
	var parts []block
	_ = json.Unmarshal(raw, &parts)
	lines := make([]string, len(parts))
	for i, part := range parts {
		lines[i] = part.Text
		if part.Type != "text" {
			lines[i] = "[" + part.Type + "]"
		}
	}
	return strings.Join(lines, "\n")
}
