package codex

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
)

// threadItem is item, as the app server spells it.
type threadItem struct {
	ID      string   `json:"id"`
	Type    string   `json:"type"`
	Status  string   `json:"status"`
	Text    string   `json:"text"`
	Summary []string `json:"summary"`

	Command  string `json:"command"`
	Output   string `json:"aggregatedOutput"`
	ExitCode *int   `json:"exitCode"`

	Changes []change `json:"changes"`
	Query   string   `json:"query"`
	Path    string   `json:"path"`
	Prompt  string   `json:"prompt"`

	Server    string          `json:"server"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Error     problem         `json:"error"`
	Result    mcpResult       `json:"result"`
}

type change struct {
	Path string `json:"path"`
	Kind struct {
		Type    string `json:"type"`
		MovedTo string `json:"move_path"`
	} `json:"kind"`
	// Diff is the whole file, if that is added or deleted.
	Diff string `json:"diff"`
}

func (c change) diffs() []adapter.Diff {
	switch to := c.Kind.MovedTo; {
	case c.Kind.Type == "add":
		return []adapter.Diff{adapter.NewDiff(c.Path, "", c.Diff)}
	case c.Kind.Type == "delete":
		return []adapter.Diff{adapter.NewDiff(c.Path, c.Diff, "")}
	case to != "":
		return adapter.MoveDiffs(c.Path, to, strings.TrimSuffix(c.Diff, "\n\nMoved to: "+to))
	default:
		return []adapter.Diff{{Path: c.Path, Patch: adapter.Hunks(c.Diff)}}
	}
}

func editCall(changes []change) adapter.ToolCall {
	call := adapter.ToolCall{Name: "Edit"}
	var paths []string
	for _, change := range changes {
		paths, call.Diffs = append(paths, change.Path), append(call.Diffs, change.diffs()...)
	}
	call.Title = strings.Join(paths, ", ")
	return call
}

func (i threadItem) toolCall() (call adapter.ToolCall, ok bool) {
	switch i.Type {
	case "commandExecution":
		command := withoutShell(i.Command)
		call = adapter.ToolCall{Name: "Shell", Title: command, Input: command}
	case "fileChange":
		call = editCall(i.Changes)
	case "mcpToolCall":
		if call, ok = adapter.AppTool("mcp__"+i.Server+"__"+i.Tool, i.Arguments); !ok {
			call = adapter.ToolCall{Name: i.Tool, Title: i.Server + ": " + i.Tool, Input: adapter.IndentJSON(i.Arguments)}
		}
	case "webSearch":
		call = adapter.ToolCall{Name: "WebSearch", Title: i.Query}
	case "imageView":
		call = adapter.ToolCall{Name: "Read", Title: i.Path}
	case "collabAgentToolCall":
		call = adapter.ToolCall{Name: "Agent", Title: cmp.Or(i.Prompt, i.Tool), Input: i.Prompt}
	default:
		return call, false
	}
	call.ID = i.ID
	return call, true
}

func (t *turn) readStarted(started threadItem) {
	if call, ok := started.toolCall(); ok {
		t.tools.Start(call)
	}
	if started.Type == "fileChange" {
		t.readChanges(started.ID, started.Changes)
	}
}

func (t *turn) readChanges(id string, changes []change) {
	t.changes[id] = changes
	t.describe(id, editCall(changes))
}

// describe takes in what Codex knows only later, such as a search's query.
func (t *turn) describe(id string, latest adapter.ToolCall) {
	if latest.Title != "" {
		t.tools.Update(id, func(call *adapter.ToolCall) { call.Title, call.Diffs = latest.Title, latest.Diffs })
	}
}

// readItem reads a completed item. own is false for one from a thread that the agent has spawned.
func (t *turn) readItem(done threadItem, own bool) {
	switch {
	case done.Type == "agentMessage" && own:
		t.result.Summary = cmp.Or(done.Text, t.result.Summary)
		t.say(adapter.KindText, done.Text)
	case done.Type == "agentMessage" || done.Type == "plan":
		t.say(adapter.KindThought, done.Text)
	case done.Type == "reasoning":
		t.say(adapter.KindThought, strings.Join(done.Summary, "\n\n"))
	case done.Type == "contextCompaction":
		t.say(adapter.KindNotice, "The conversation so far was summarised to make room.")
	}
	call, ok := done.toolCall()
	if !ok {
		return
	}
	delete(t.changes, call.ID)
	t.tools.Start(call)
	t.describe(call.ID, call)
	if succeeded, ended := verdict(done.Type == "commandExecution", done.Status, done.ExitCode); ended {
		t.tools.Finish(call.ID, succeeded, cmp.Or(done.Output, done.Error.Message, done.Result.text()))
	}
}
