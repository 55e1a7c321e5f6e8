package acp

import (
	"cmp"
	"context"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Policy is a permission mode, by its name in the acpxPermissionMode setting.
// Under each, the app's own tools are allowed.
type Policy string

// The permission modes.
const (
	ApproveAll Policy = "approve-all"
	// ApproveReads leaves all but reads and searches to the user.
	ApproveReads Policy = "approve-reads"
	DenyAll      Policy = "deny-all"
)

// PolicyOf returns the policy in an agent's acpxPermissionMode setting.
func PolicyOf(config adapter.Config) Policy {
	return cmp.Or(Policy(config.ACPXPermissionMode), ApproveReads)
}

// Validate returns a fault unless p is one of the modes.
func (p Policy) Validate() error {
	if p != ApproveAll && p != ApproveReads && p != DenyAll {
		return fault.New(fault.Refused, "The agent's acpxPermissionMode setting must be approve-all, approve-reads or deny-all.")
	}
	return nil
}

func (c *conversation) requestPermission(request sdk.RequestPermissionRequest) answer {
	c.mu.Lock()
	defer c.mu.Unlock()
	id := request.ToolCall.ToolCallId
	var status sdk.ToolCallStatus
	if known := c.calls[id]; known != nil {
		status, known.whole = known.status, false
	}
	// A question neither ends its call nor is its output.
	request.ToolCall.Status = sdk.PatchSet(sdk.ToolCallStatusPending)
	asked := c.track(request.ToolCall)
	if asked == nil {
		return func(ctx context.Context) (any, *sdk.RequestError) { return c.choose(ctx, request.Options, false), nil }
	}
	asked.status = status
	given := asked.arguments()
	if diffs := patchDiffs(given.Files); diffs != nil && asked.action() == adapter.ActionEdit {
		asked.edits, asked.diffs, asked.whole = nil, diffs, true
	}
	question := asked.question(string(id))
	_, ours := asked.ours()
	edits := asked.edits
	return func(ctx context.Context) (any, *sdk.RequestError) {
		if diffs := wholeDiffs(ctx, c.request.Workspace, edits, given.Everywhere); diffs != nil {
			c.mu.Lock()
			question.Diffs, asked.diffs, asked.whole = diffs, diffs, true
			c.mu.Unlock()
		}
		allowed := ours || c.allows(ctx, question)
		c.mu.Lock()
		asked.allowed = allowed
		c.mu.Unlock()
		return c.choose(ctx, request.Options, allowed), nil
	}
}

// choose only ever picks "once", since it is the app that remembers "always".
func (c *conversation) choose(ctx context.Context, options []sdk.PermissionOption, allowed bool) sdk.RequestPermissionResponse {
	wanted := sdk.PermissionOptionKindRejectOnce
	if allowed {
		wanted = sdk.PermissionOptionKindAllowOnce
	}
	at := slices.IndexFunc(options, func(option sdk.PermissionOption) bool { return option.Kind == wanted })
	switch {
	case ctx.Err() != nil:
	case at >= 0:
		return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(options[at].OptionId)}
	case allowed:
		c.tools.Emit(adapter.Event{Kind: adapter.KindNotice, Text: c.Name + " offered no way to allow a call just once, so it was not allowed."})
	}
	return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}
}

func (c *conversation) allows(ctx context.Context, question adapter.Permission) bool {
	switch {
	case c.Policy == ApproveAll, c.Policy == ApproveReads && question.Action == adapter.ActionRead:
		return true
	case c.Policy == ApproveReads:
		return c.tools.Ask(ctx, c.request.Permit, question)
	default:
		return c.tools.Ask(ctx, nil, question)
	}
}

// question shows the user what the call would do. Without a command or a diff to show, it is
// asked about as any other tool, by its whole input.
func (c *call) question(id string) adapter.Permission {
	shown, given := c.describe(id), c.arguments()
	question := adapter.Permission{CallID: id, Action: c.action(), Title: shown.Title, Diffs: c.diffs}
	if len(question.Diffs) == 0 && adapter.Hunks(given.Diff) != "" {
		question.Diffs = []adapter.Diff{{Path: shown.Title, Patch: adapter.Hunks(given.Diff)}}
	}
	switch {
	case question.Action == adapter.ActionExecute && (given.Command != "" || c.input == nil):
		question.Command = cmp.Or(given.Command, c.title)
	case question.Action == adapter.ActionEdit && len(question.Diffs) > 0:
	case question.Action == adapter.ActionRead:
		question.Input = shown.Input
	default:
		question.Action, question.Input = adapter.ActionOther, adapter.IndentJSON(c.input)
	}
	return question
}
