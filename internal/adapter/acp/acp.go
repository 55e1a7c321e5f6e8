// Package acp talks to an agent in the Agent Client Protocol, over the agent's standard streams.
// The adapter of each such agent describes it with a Profile and leaves the conversation to this
// package. Command is the adapter for any other.
package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
)

// lingerLimit is how long an agent may take to exit once its input is closed.
const lingerLimit = 5 * time.Second

// Profile is what sets one agent apart.
type Profile struct {
	// Name is the subject of sentences about the agent.
	Name   string
	Policy Policy
	// Instructed says that the launch or SessionMeta holds the standing instructions.
	// Otherwise they go before each prompt.
	Instructed bool
	// Files offers the agent fs/read_text_file and fs/write_text_file.
	Files bool
	// EchoesWrites says that the agent sends fs/write_text_file unasked, for an edit that it makes
	// itself. That is acknowledged, and nothing is written.
	EchoesWrites bool
	// Mode is the session mode to switch to, if any.
	Mode string
	// SessionMeta is the _meta of the request that opens the session.
	SessionMeta map[string]any
	// ToolsToken is sent in place of the tool server's token, for an agent that expands it.
	ToolsToken string
	// Extension, if set, gets the notifications that are no part of the protocol, one at a time.
	Extension func(method string, params json.RawMessage, emit func(adapter.Event))
}

// conversation is one turn with one agent.
type conversation struct {
	Profile
	request adapter.Request
	link    *link
	tools   *adapter.Tools
	// prompted is true during the turn. Before it, the agent may be replaying history.
	prompted atomic.Bool
	// withdraw ends the agent's unanswered requests.
	withdraw context.CancelFunc

	// mu guards the rest.
	mu sync.Mutex
	// calls keeps the id of an ended call, with nil.
	calls     map[sdk.ToolCallId]*call
	speech    speech
	fileCalls int
}

// Converse is adapter.Program's Converse for the agent that profile describes.
func Converse(ctx context.Context, profile Profile, request adapter.Request, stdin io.WriteCloser, stdout io.Reader, emit func(adapter.Event)) adapter.Result {
	tools := adapter.NewTools(emit).Within(ctx)
	serving, withdraw := context.WithCancel(ctx)
	c := &conversation{
		Profile: profile, request: request, link: newLink(stdin), tools: tools, withdraw: withdraw,
		calls: map[sdk.ToolCallId]*call{}, speech: speech{emit: tools.Emit},
	}
	lost := make(chan string, 1)
	go func() { lost <- c.receive(serving, stdout) }()

	result := c.turn(ctx)
	result.Summary = c.end()

	_ = stdin.Close()
	if request.Stop != nil {
		defer time.AfterFunc(lingerLimit, request.Stop).Stop()
	}
	result.Failure = cmp.Or(<-lost, result.Failure)
	return result
}

// Conclude is adapter.Program's Conclude. How an agent exits after its turn does not matter.
func Conclude(name string, result adapter.Result, exitCode int, stderrTail string) adapter.Result {
	if result.Closed {
		return result
	}
	return adapter.Conclude(name, result, exitCode, stderrTail)
}

func (c *conversation) turn(ctx context.Context) adapter.Result {
	session, err := c.open(ctx)
	if err != nil {
		return c.failed(ctx, err)
	}
	prompt := []sdk.ContentBlock{sdk.TextBlock(c.request.Prompt)}
	if !c.Instructed && c.request.Instructions != "" {
		prompt = slices.Insert(prompt, 0, sdk.TextBlock(c.request.Instructions))
	}
	c.prompted.Store(true)
	reply, err := send[sdk.PromptResponse](ctx, c.link, sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: session, Prompt: prompt})
	if ctx.Err() != nil && err != nil {
		c.end()
		// An agent that has gone needs no telling.
		_ = c.link.write(outgoing{Method: sdk.AgentMethodSessionCancel, Params: sdk.CancelNotification{SessionId: session}})
	}
	if err != nil {
		return c.failed(ctx, err)
	}
	return c.stopped(reply.StopReason)
}

// end cuts off the calls that are still open, and returns the agent's last message. It can be repeated.
func (c *conversation) end() (summary string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.prompted.Store(false)
	c.speech.flush()
	c.tools.Close()
	c.withdraw()
	return c.speech.last
}

func (c *conversation) stopped(reason sdk.StopReason) adapter.Result {
	result := adapter.Result{Closed: true}
	switch reason {
	case sdk.StopReasonEndTurn:
	case sdk.StopReasonMaxTokens:
		result.Failure = c.Name + " reached the model's limit of tokens for one reply."
	case sdk.StopReasonMaxTurnRequests:
		result.Failure = c.Name + " reached its limit of turns for one run."
	case sdk.StopReasonRefusal:
		result.Failure, result.Permanent = "The model refused to go on.", true
	case sdk.StopReasonCancelled:
		result.Failure = c.Name + " was interrupted."
	default:
		result.Failure = fmt.Sprintf("%s stopped for a reason that this app does not know: %q.", c.Name, adapter.OneLine(string(reason)))
	}
	return result
}
