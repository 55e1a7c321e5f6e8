package adapter

// Kind is the type of an Event.
type Kind string

// The event vocabulary that every adapter speaks.
const (
	// KindSession gives the conversation's id in Text, as early as it is known.
	KindSession Kind = "session"
	KindText    Kind = "text"
	KindThought Kind = "thought"
	KindTool    Kind = "tool"
	// KindOutput is a line of plain output from a program that speaks no protocol.
	KindOutput Kind = "output"
	// KindNotice is a remark by the program or the app, such as a retry or a warning.
	KindNotice Kind = "notice"
)

// Event is one step of a run's transcript.
type Event struct {
	Kind Kind      `json:"kind" enum:"session,text,thought,tool,output,notice"`
	Text string    `json:"text,omitempty"`
	Tool *ToolCall `json:"tool,omitempty"`
}

// ToolState is where a tool call stands.
type ToolState string

// A call is running until it reaches exactly one of the other states.
const (
	ToolRunning   ToolState = "running"
	ToolSucceeded ToolState = "succeeded"
	ToolFailed    ToolState = "failed"
)

// ToolCall is the whole state of one call. A later event with the same ID replaces it.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Title is one line for a folded call: the command, the file or the query.
	Title  string    `json:"title"`
	Input  string    `json:"input,omitempty"`
	State  ToolState `json:"state" enum:"running,succeeded,failed"`
	Output string    `json:"output,omitempty"`
}
