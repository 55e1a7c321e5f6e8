package adapter

import "github.com/paperclip-desktop/paperclip-desktop/internal/provider"

// Kind is the type of an Event.
type Kind string

// The event vocabulary that every adapter speaks.
const (
	// KindSession gives the conversation's id in Text, as early as it is known.
	// A later one replaces it.
	KindSession Kind = "session"
	KindText    Kind = "text"
	KindThought Kind = "thought"
	KindTool    Kind = "tool"
	// KindOutput is a line of plain output from a program that speaks no protocol.
	KindOutput Kind = "output"
	// KindNotice is a remark by the program or the app, such as a retry or a warning.
	KindNotice Kind = "notice"
	// KindUsage meters a run on a subscription. It is no part of the transcript.
	KindUsage Kind = "usage"
)

// Event is one step of a run's transcript.
type Event struct {
	Kind  Kind      `json:"kind" enum:"session,text,thought,tool,output,notice"`
	Text  string    `json:"text,omitempty"`
	Tool  *ToolCall `json:"tool,omitempty"`
	Usage *Usage    `json:"-"`
}

// Usage is what a run has used beyond its earlier Usage events.
type Usage struct {
	// Model is empty if the program chose one and did not say which.
	Model  string
	Tokens provider.Usage
}

// ToolState is where a tool call stands.
type ToolState string

// A call is running until it reaches exactly one of the other states.
const (
	ToolRunning   ToolState = "running"
	ToolSucceeded ToolState = "succeeded"
	ToolFailed    ToolState = "failed"
)

// Consent is where a call's request for permission stands. It is empty for a call that made none,
// or whose request was never answered.
type Consent string

// A call that waits is still running.
const (
	ConsentWaiting Consent = "waiting"
	ConsentAllowed Consent = "allowed"
	ConsentDenied  Consent = "denied"
)

// ToolCall is the whole state of one call. A later event with the same ID replaces it.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Label is the plain name of one of the app's own tools.
	Label string `json:"label,omitempty"`
	// Title is one line for a folded call: the command, the file or the query.
	Title string    `json:"title"`
	Input string    `json:"input,omitempty"`
	State ToolState `json:"state" enum:"running,succeeded,failed"`
	// Output is a failed call's error, and a running call's output so far.
	Output string `json:"output,omitempty"`
	Diffs  []Diff `json:"diffs,omitempty"`

	Permission Consent `json:"permission,omitempty" enum:"waiting,allowed,denied"`
	// CutOff marks a call that failed because its run ended first. It has no output.
	CutOff    bool   `json:"cutOff,omitempty"`
	StartedAt string `json:"startedAt,omitempty"`
	// DurationMs leaves out the wait for permission. It is nil until the call ends, and after a crash.
	DurationMs *int64 `json:"durationMs,omitempty"`
}

// TimeFormat is how a transcript writes a time, which must be in UTC.
const TimeFormat = "2006-01-02T15:04:05.000Z"

// Abandoned returns an open call as it stands once its run has ended.
func (c ToolCall) Abandoned() ToolCall {
	c.State, c.CutOff, c.Output = ToolFailed, true, ""
	if c.Permission == ConsentWaiting {
		c.Permission = ""
	}
	return c
}

// Diff is a change to one file.
type Diff struct {
	Path string `json:"path"`
	// Patch holds the hunks of a unified diff.
	Patch string `json:"patch"`
}
