package adapter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// appToolLabels names the ToolServer's tools where their own name, with spaces, would not do.
var appToolLabels = map[string]string{
	"get_task_context":     "Read the task",
	"get_task_history":     "Read the comments",
	"request_human_input":  "Ask you",
	"register_deliverable": "Attach file",
	"set_dependencies":     "Set blockers",
	"search_api":           "Search the API",
	"call_api":             "Call the API",
	"paperclip_finish":     "Finish",
	"paperclip_block":      "Report a blocker",
}

// AppTool describes a call to the ToolServer, given the name that a program has for the tool:
// mcp__paperclip__create_task or paperclip_create_task. The call has the tool's own Name and no ID.
// It reports false for any other tool.
func AppTool(name string, arguments json.RawMessage) (ToolCall, bool) {
	tool, ours := strings.CutPrefix(name, "mcp__"+ToolServerName+"__")
	if !ours && appToolLabels[name] == "" {
		tool, ours = strings.CutPrefix(name, ToolServerName+"_")
	}
	if !ours || tool == "" {
		return ToolCall{}, false
	}
	var about struct{ Title, Name, OperationID, Query, Key, Summary, Body string }
	// An argument of another type, such as call_api's body, stays empty.
	_ = json.Unmarshal(arguments, &about)
	words := strings.ReplaceAll(tool, "_", " ")
	call := ToolCall{
		Name:  tool,
		Label: cmp.Or(appToolLabels[tool], strings.ToUpper(words[:1])+words[1:]),
		Title: cmp.Or(about.OperationID, about.Name, about.Title, about.Query, about.Key, about.Summary, about.Body),
	}
	if input := IndentJSON(arguments); input != "{}" {
		call.Input = input
	}
	return call, true
}

// IndentJSON returns a call's arguments as a person would read them, or nothing if there are none.
func IndentJSON(arguments json.RawMessage) string {
	var indented bytes.Buffer
	if json.Indent(&indented, arguments, "", "  ") != nil || indented.String() == "null" {
		return ""
	}
	return indented.String()
}
