package adapter

import "context"

// ToolServer is the app's MCP server, over streamable HTTP, as one run reaches it.
type ToolServer struct {
	URL string
	// Token is a bearer token that is good for this run's tools alone.
	Token string
}

// ToolServerName is what programs are told to call the ToolServer.
const ToolServerName = "paperclip"

// Permission is a program's request to make one tool call.
type Permission struct {
	// CallID is the ToolCall's ID.
	CallID string
	Action Action
	Title  string
	// Command is set for ActionExecute, Diffs for ActionEdit, and Input otherwise.
	Command string
	Diffs   []Diff
	Input   string
}

// Action is what a tool call would do.
type Action string

// The actions that permission modes tell apart.
const (
	ActionRead    Action = "read"
	ActionEdit    Action = "edit"
	ActionExecute Action = "execute"
	ActionOther   Action = "other"
)

// Permit decides a Permission, which may take until the user has answered. It reports false once
// ctx ends. Calls may overlap.
type Permit func(ctx context.Context, request Permission) (allowed bool)

// Workspace reads and writes the files under a run's folder for a program that asks the app to.
// Paths are absolute, as the program sees them. One that leads outside is an error.
type Workspace interface {
	ReadFile(ctx context.Context, path string) ([]byte, error)
	// WriteFile leaves the whole of content, or the file as it was.
	WriteFile(ctx context.Context, path string, content []byte) error
}
