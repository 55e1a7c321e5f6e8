// Package tool holds the typed tools through which an agent works in a native run, and serves them
// over MCP. A tool calls the same rules as the HTTP API does, as the run's agent.
package tool

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// The codes of the refusals that every tool shares.
const (
	CodeNotAuthorized = "paperclip_runner_tool_binding_not_authorized"
	CodeNotAdvertised = "paperclip_runner_tool_not_advertised"
	CodeModeDenied    = "paperclip_runner_tool_mode_denied"
	CodeInputInvalid  = "paperclip_runner_tool_input_invalid"
	CodeConflict      = "paperclip_runner_tool_idempotency_conflict"
)

// The work modes of a task.
const (
	standard = "standard"
	planning = "planning"
)

// Standing is a run's relation to a task. Each includes those before it.
type Standing int

// The standings.
const (
	// InCompany is a run with no task, such as a timer's.
	InCompany Standing = iota
	// OnTask is a run that was mentioned or asked on a task that it does not hold.
	OnTask
	// HoldingTask is a run of the assignee, which must end with a claim about the task.
	HoldingTask
)

// Tool is the one definition of a tool.
type Tool struct {
	Name, Description string
	// Needs is the least standing in which the tool is offered.
	Needs Standing
	// Modes lists the work modes in which it is offered. Nil stands for all.
	Modes []string
	// Switch is what the operator turns it off with, if anything.
	Switch Switch
	Handler
}

// Handler is a tool's input and what it does with it.
type Handler struct {
	// Schema returns the JSON Schema of the arguments. It is not called until a run lists its tools.
	Schema func() any
	// ReadOnly tells agent programs that the tool changes nothing.
	ReadOnly bool
	// Run returns a value that encodes as a JSON object. A fault is shown to the model. The call
	// has been admitted, but the arguments are as the model sent them.
	Run func(ctx context.Context, call *Call, arguments json.RawMessage) (any, error)
}

// Source returns the further tools of one company.
type Source func(ctx context.Context, tx *store.Tx, companyID string) ([]Tool, error)

// refusal says why the tool is not offered to a run, or is nil.
func (t Tool) refusal(b Binding) error {
	switch {
	case slices.Contains(b.switchedOff, t.Switch):
		return t.Switch.refusal()
	case b.Standing < t.Needs && b.Standing == InCompany:
		return fault.New(fault.Forbidden, "%s works on the run's task, and this run has none.", t.Name).WithCode(CodeNotAdvertised)
	case b.Standing < t.Needs:
		return fault.New(fault.Forbidden, "%s is for the run that holds %s, and this run was only asked about it. Answer in your last message.", t.Name, b.Task.Identifier).WithCode(CodeNotAuthorized)
	case t.Modes != nil && !slices.Contains(t.Modes, b.mode()):
		return fault.New(fault.Forbidden, "%s cannot be used while the task is in %s mode. Only the user changes the mode.", t.Name, b.mode()).WithCode(CodeModeDenied)
	default:
		return nil
	}
}

// builtIn lists the app's own tools, in the order that the model is shown them.
func builtIn() []Tool {
	return slices.Concat(taskTools(), askingTools(), documentTools(), companyTools(), apiTools(), finishTools())
}
