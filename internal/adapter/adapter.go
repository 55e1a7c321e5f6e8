// Package adapter says how to talk to a kind of agent. An adapter touches no disk and
// starts no process: it describes a launch, and turns output into events.
package adapter

import (
	"context"
	"io"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Adapter is either a Program or a Service.
type Adapter interface {
	// Provider names whose account a run needs, or is empty if it needs none.
	Provider() provider.ID
	// Validate returns a fault that names the setting which keeps config from running.
	Validate(config Config) error
}

// Program is an agent that runs as a process.
type Program interface {
	Adapter
	Launch(request Request) (Launch, error)
	// Converse gives the started program its prompt and reads stdout to the end.
	// It never calls emit twice at once, and leaves no tool call without a terminal state.
	Converse(ctx context.Context, request Request, stdin io.WriteCloser, stdout io.Reader, emit func(Event)) Result
	// Conclude completes a Result with what is known only once the program has exited.
	Conclude(result Result, exitCode int, stderrTail string) Result
}

// Service is an agent that is reached over the network.
type Service interface {
	Adapter
	Call(ctx context.Context, request Request, emit func(Event)) Result
}

// Request is one run, as an adapter sees it.
type Request struct {
	RunID   string
	AgentID string
	Config  Config
	// Prompt holds the context, the task and the new comments.
	Prompt string
	// Instructions holds the agent's standing instructions and the guide to the API.
	Instructions string
	// Context is the run's context snapshot, for agents that take data rather than prose.
	Context map[string]any
	// SessionID names the conversation to resume, or is empty for a new one.
	SessionID string
	// ConfigDir is the program's own folder, kept between runs and shared by the runs of
	// one agent, which can overlap. ScratchDir is this run's alone and is removed after it.
	ConfigDir  string
	ScratchDir string
	// GatewayURL is the base URL, as the provider's SDK takes it, that accepts GatewayToken.
	GatewayURL   string
	GatewayToken string
	// Dialect is the API that the gateway speaks for this provider.
	Dialect provider.Dialect
	// ContextTokens and OutputTokens are the model's limits, or zero where its provider gives none.
	ContextTokens, OutputTokens int64
	// Subscription, if set, takes the gateway's place: the program uses its own stored login.
	Subscription *Subscription
	// Folder is where the program works, and Workspace holds its files.
	Folder    string
	Workspace Workspace
	// Tools is set for a native run.
	Tools *ToolServer
	// Permit is asked before each call that the agent's permission mode leaves to the user.
	Permit Permit
	// Companion is the path of a second program, for one that only drives another.
	Companion string
	// Stop ends the started program, for an adapter whose program outstays its conversation.
	Stop func()
	// AsRoot says that the program will run as root.
	AsRoot bool
	// Confined says that it will run in the app's sandbox.
	Confined bool
}

// Subscription is a login that the vendor's program keeps.
type Subscription struct {
	// ConfigDir holds the login and the program's conversations. Empty stands for the program's
	// default folder. Either can be the user's own, so an adapter puts no file there.
	ConfigDir string
}

// Launch is what a Program needs in order to start.
type Launch struct {
	// Command is a path, or a name to look up on the user's PATH.
	Command string
	Args    []string
	// Env is added to the run's variables and wins over them.
	Env map[string]string
	// Files and Pipes are as in environment.Spec.
	Files map[string][]byte
	Pipes [][]byte
}

// Result is an agent's own account of how its run ended.
type Result struct {
	// Summary is the agent's last message.
	Summary string
	// Failure says what went wrong, in words for the user. It is empty on success.
	Failure string
	// Permanent marks a Failure that the same settings would only repeat.
	Permanent bool
	// SessionLost says that the conversation to resume is gone and nothing was done.
	SessionLost bool
	// SignedOut, LimitReached and Offline give the cause of a Failure on a subscription, where no
	// gateway sees it: the login is gone or expired, the plan's allowance is used up, or the
	// provider could not be reached.
	SignedOut    bool
	LimitReached bool
	Offline      bool
	// ResetAt is when the plan's limit lifts, or zero if that is unknown.
	ResetAt time.Time
	// Closed says that the program's output had its closing event. Conclude needs it to tell
	// a finished run from one that merely stopped.
	Closed bool
}
