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
	"log/slog"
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
	link    *sdk.Connection
	tools   *adapter.Tools
	// prompted is false while the agent may be replaying history.
	prompted atomic.Bool
	// refused says that the latest reply was an error. One request is under way at a time.
	refused atomic.Bool

	// mu guards the rest.
	mu sync.Mutex
	// calls keeps the id of an ended call, with nil.
	calls     map[sdk.ToolCallId]*call
	speech    speech
	fileCalls int
}

// Converse is adapter.Program's Converse for the agent that profile describes.
func Converse(ctx context.Context, profile Profile, request adapter.Request, stdin io.WriteCloser, stdout io.Reader, emit func(adapter.Event)) adapter.Result {
	tools := adapter.NewTools(emit)
	c := &conversation{Profile: profile, request: request, tools: tools, calls: map[sdk.ToolCallId]*call{}, speech: speech{emit: tools.Emit}}
	forwarded, forward := io.Pipe()
	c.link = sdk.NewConnection(c.answer, stdin, forwarded)
	c.link.SetLogger(slog.New(slog.DiscardHandler))
	go func() {
		<-c.link.Done()
		_ = forwarded.Close()
	}()
	lost := make(chan string, 1)
	go func() { lost <- c.receive(stdout, forward) }()

	result := c.turn(ctx)
	c.mu.Lock()
	c.speech.flush()
	result.Summary = c.speech.last
	c.mu.Unlock()
	tools.Close()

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
	reply, err := send[sdk.PromptResponse](ctx, c, sdk.AgentMethodSessionPrompt, sdk.PromptRequest{SessionId: session, Prompt: prompt})
	if ctx.Err() != nil && err != nil {
		c.cancel(session)
	}
	if err != nil {
		return c.failed(ctx, err)
	}
	return c.stopped(reply.StopReason)
}

// cancel ends the open calls first, since an agent may report those that it cuts short as done.
func (c *conversation) cancel(session sdk.SessionId) {
	c.mu.Lock()
	c.speech.flush()
	c.mu.Unlock()
	c.tools.Close()
	// An agent that has gone needs no telling.
	_ = c.link.SendNotification(context.Background(), sdk.AgentMethodSessionCancel, sdk.CancelNotification{SessionId: session})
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
