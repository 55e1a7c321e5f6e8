package acp

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
)

// toolName is what a title looks like when it is only the tool's name.
var toolName = regexp.MustCompile(`^[\w-]+$`)

var kindNames = map[sdk.ToolKind]string{
	sdk.ToolKindRead: "Read", sdk.ToolKindEdit: "Edit", sdk.ToolKindDelete: "Delete", sdk.ToolKindMove: "Move",
	sdk.ToolKindSearch: "Search", sdk.ToolKindExecute: "Shell", sdk.ToolKindThink: "Think", sdk.ToolKindFetch: "Fetch",
}

// call is an open tool call, merged from all that the agent has said of it.
type call struct {
	name, title string
	kind        sdk.ToolKind
	status      sdk.ToolCallStatus
	input       json.RawMessage
	paths       []string
	edits       []edit
	diffs       []adapter.Diff
	output      string
	// kindName outlasts a change to a kind that has none.
	kindName string
	// whole says that diffs were made from the files, which no later account of the agent's improves on.
	whole bool
	// exact says that output is the tool's own, and not the agent's display of it.
	exact bool
	// failed is set by an exit code, which some agents report on a call that they count as completed.
	failed bool
	// allowed says that permission was given.
	allowed bool
}

// arguments are those that the known agents give their own tools.
type arguments struct {
	Command string `json:"command"`
	Path    string `json:"file_path"`
	// OpenCodePath also matches filepath.
	OpenCodePath string        `json:"filePath"`
	Diff         string        `json:"diff"`
	Everywhere   bool          `json:"replace_all"`
	Files        []patchedFile `json:"files"`
}

// track applies an update, and returns the call unless it has ended. The caller holds mu.
func (c *conversation) track(update sdk.ToolCallUpdate) *call {
	id := string(update.ToolCallId)
	known, seen := c.calls[update.ToolCallId]
	switch {
	case id == "" || seen && known == nil:
		return nil
	case seen:
		known.merge(update)
		c.tools.Update(id, func(shown *adapter.ToolCall) { *shown = known.describe(id) })
	default:
		known = &call{name: nameOf(update)}
		known.merge(update)
		c.calls[update.ToolCallId] = known
		c.speech.flush()
		c.tools.Start(known.describe(id))
	}
	if !known.ended() {
		return known
	}
	c.calls[update.ToolCallId] = nil
	c.tools.Finish(id, known.status == sdk.ToolCallStatusCompleted && !known.failed, known.output)
	return nil
}

// nameOf reads the first word of a call. Later titles are made from its arguments.
func nameOf(first sdk.ToolCallUpdate) string {
	if name, given := first.Name.Value(); given {
		return name
	}
	title, _ := first.Title.Value()
	// Gemini CLI names the server after the tool.
	if tool, ours := strings.CutSuffix(title, " ("+adapter.ToolServerName+" MCP Server)"); ours {
		title = "mcp__" + adapter.ToolServerName + "__" + tool
	}
	if kind, _ := first.Kind.Value(); kindNames[kind] == "" && toolName.MatchString(title) {
		return title
	}
	return ""
}

func (c *call) merge(update sdk.ToolCallUpdate) {
	c.title = cmp.Or(optional.Value(update.Title.Ptr()), c.title)
	c.kind = cmp.Or(optional.Value(update.Kind.Ptr()), c.kind)
	c.kindName = cmp.Or(kindNames[c.kind], c.kindName)
	c.status = cmp.Or(optional.Value(update.Status.Ptr()), c.status)
	if input, given := update.RawInput.Value(); given && string(input) != "{}" {
		c.input = input
	}
	for _, location := range optional.Value(update.Locations.Ptr()) {
		c.touch(location.Path)
	}
	if content, given := update.Content.Value(); given {
		c.mergeContent(content)
	}
	if raw, given := update.RawOutput.Value(); given {
		c.mergeOutput(raw)
	}
}

func (c *call) ended() bool {
	return c.status == sdk.ToolCallStatusCompleted || c.status == sdk.ToolCallStatusFailed
}

func (c *call) touch(path string) {
	if !slices.Contains(c.paths, path) {
		c.paths = append(c.paths, path)
	}
}

func (c *call) mergeContent(content []sdk.ToolCallContent) {
	var texts []string
	var edits []edit
	for _, part := range content {
		if part.Content != nil {
			texts = append(texts, textOf(part.Content.Content))
		} else if diff := part.Diff; diff != nil {
			edits = append(edits, edit{diff.Path, optional.Value(diff.OldText), diff.NewText})
			c.touch(diff.Path)
		}
	}
	if len(edits) > 0 && !c.whole {
		c.edits, c.diffs = edits, nil
		for _, e := range edits {
			c.diffs = append(c.diffs, adapter.NewDiff(e.path, e.before, e.after))
		}
	}
	// Before a call runs, its text says what it is for. Its last words replace any output so far.
	if c.status != "" && c.status != sdk.ToolCallStatusPending && (!c.exact || c.ended() && len(texts) > 0) {
		c.output = strings.Join(texts, "\n")
	}
}

// mergeOutput reads a tool's result: a string, a list of content blocks or an object.
func (c *call) mergeOutput(raw json.RawMessage) {
	var plain string
	var blocks []struct{ Type, Text string }
	var object struct {
		Output, Error *string
		Metadata      struct{ Exit float64 }
	}
	switch {
	case json.Unmarshal(raw, &plain) == nil:
		c.output, c.exact = plain, true
	case json.Unmarshal(raw, &blocks) == nil && len(blocks) > 0 && blocks[0].Type != "":
		lines := make([]string, len(blocks))
		for at, block := range blocks {
			if lines[at] = block.Text; block.Type != "text" {
				lines[at] = "[" + block.Type + "]"
			}
		}
		c.output, c.exact = strings.Join(lines, "\n"), true
	case json.Unmarshal(raw, &object) == nil && cmp.Or(object.Error, object.Output) != nil:
		c.output, c.exact = cmp.Or(optional.Value(object.Error), optional.Value(object.Output)), true
		c.failed = object.Metadata.Exit != 0
	case c.output == "" && string(raw) != "{}" && string(raw) != "[]":
		c.output = adapter.IndentJSON(raw)
	}
}

func (c *call) arguments() (given arguments) {
	_ = json.Unmarshal(c.input, &given) // One of another type stays empty.
	return given
}

// ours describes a call to the app's own tools. What an agent classes as its own work is never one.
func (c *call) ours() (adapter.ToolCall, bool) {
	if c.action() == adapter.ActionExecute || c.action() == adapter.ActionEdit {
		return adapter.ToolCall{}, false
	}
	return adapter.AppTool(c.name, c.input)
}

func (c *call) describe(id string) adapter.ToolCall {
	shown, ours := c.ours()
	if !ours {
		given := c.arguments()
		shown = adapter.ToolCall{Name: cmp.Or(c.name, c.kindName, "Tool"), Title: cmp.Or(pathsOf(c.diffs), given.Path, given.OpenCodePath, c.title), Diffs: c.diffs}
		switch {
		case c.kind == sdk.ToolKindExecute && given.Command != "":
			shown.Title, shown.Input = given.Command, given.Command
		case len(c.diffs) == 0:
			shown.Input = adapter.IndentJSON(c.input)
		}
	}
	shown.ID, shown.Output = id, c.output
	return shown
}

func (c *call) action() adapter.Action {
	switch c.kind {
	case sdk.ToolKindRead, sdk.ToolKindSearch:
		return adapter.ActionRead
	case sdk.ToolKindEdit, sdk.ToolKindDelete, sdk.ToolKindMove:
		return adapter.ActionEdit
	case sdk.ToolKindExecute:
		return adapter.ActionExecute
	default:
		return adapter.ActionOther
	}
}
