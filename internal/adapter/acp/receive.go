package acp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
)

const (
	// The library hangs up on a longer line.
	maxForwardedBytes = 10<<20 - 1
	// methodTooLarge stands in for a request that is.
	methodTooLarge = "_paperclip/too_large"
)

// envelope is any JSON-RPC message.
type envelope struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params,omitempty"`
	Error  *struct{}       `json:"error,omitempty"`
}

// receive reads the agent's output to its end, and forwards requests and replies to the library.
// It handles notifications itself, because the library hangs up once 1,024 of them are queued,
// as a long history or a fast reply brings about.
func (c *conversation) receive(stdout io.Reader, forward io.WriteCloser) (failure string) {
	defer forward.Close()
	return adapter.ReadLines(stdout, c.tools.Emit, func(line []byte) {
		var message envelope
		switch err := json.Unmarshal(line, &message); {
		case err != nil || message.ID == nil && message.Method == "":
			if len(bytes.TrimSpace(line)) > 0 {
				c.tools.Emit(adapter.Event{Kind: adapter.KindOutput, Text: strings.ToValidUTF8(string(line), "\uFFFD")})
			}
			return
		case message.ID == nil && message.Method != "$/cancel_request":
			c.notified(message.Method, message.Params)
			return
		case len(line) >= maxForwardedBytes && message.Method != "":
			line, _ = json.Marshal(envelope{ID: message.ID, Method: methodTooLarge}) // Its id was valid JSON.
		case message.Method == "":
			c.refused.Store(message.Error != nil)
		}
		// This fails only after the library has hung up, which ends the turn.
		_, _ = forward.Write(append(line[:len(line):len(line)], '\n'))
	})
}

func (c *conversation) notified(method string, params json.RawMessage) {
	if method != sdk.ClientMethodSessionUpdate {
		if c.Extension != nil {
			c.Extension(method, params, c.tools.Emit)
		}
		return
	}
	var notification sdk.SessionNotification
	// An update of a kind that is newer than the library is skipped.
	if !c.prompted.Load() || json.Unmarshal(params, &notification) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch update := notification.Update; {
	case update.AgentMessageChunk != nil:
		c.speech.add(adapter.KindText, update.AgentMessageChunk.MessageId, update.AgentMessageChunk.Content)
	case update.AgentThoughtChunk != nil:
		c.speech.add(adapter.KindThought, update.AgentThoughtChunk.MessageId, update.AgentThoughtChunk.Content)
	case update.ToolCall != nil || update.ToolCallUpdate != nil:
		// Both kinds have the same fields, and an agent may begin a call with either.
		var change struct{ Update sdk.ToolCallUpdate }
		if json.Unmarshal(params, &change) == nil {
			c.track(change.Update)
		}
	}
}

// answer serves a request of the agent's. Each has a goroutine of its own.
func (c *conversation) answer(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	switch {
	case method == sdk.ClientMethodSessionRequestPermission:
		return serve(ctx, params, c.requestPermission)
	case method == sdk.ClientMethodFsReadTextFile && c.Files:
		return serve(ctx, params, c.readFile)
	case method == sdk.ClientMethodFsWriteTextFile && c.Files:
		return serve(ctx, params, c.writeFile)
	case method == methodTooLarge:
		c.tools.Emit(adapter.Event{Kind: adapter.KindNotice, Text: "A request of the agent's was refused for being larger than 10 MB."})
		return nil, sdk.NewRequestError(codeInternal, "The request is larger than 10 MB.", nil)
	default:
		return nil, sdk.NewMethodNotFound(method)
	}
}

func serve[Request, Reply any](ctx context.Context, params json.RawMessage, handle func(context.Context, Request) (Reply, *sdk.RequestError)) (any, *sdk.RequestError) {
	var request Request
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, sdk.NewInvalidParams(map[string]any{"error": err.Error()})
	}
	return handle(ctx, request)
}

// speech joins chunks into messages. One ends when the agent starts another, or a tool call.
type speech struct {
	emit func(adapter.Event)
	kind adapter.Kind
	id   sdk.MessageId
	text strings.Builder
	// last is the latest whole message that was no thought.
	last string
}

func (s *speech) add(kind adapter.Kind, id *sdk.MessageId, content sdk.ContentBlock) {
	if kind != s.kind || optional.Value(id) != s.id {
		s.flush()
	}
	s.kind, s.id = kind, optional.Value(id)
	s.text.WriteString(textOf(content))
}

func (s *speech) flush() {
	said := s.text.String()
	s.text.Reset()
	if strings.TrimSpace(said) == "" {
		return
	}
	if s.kind == adapter.KindText {
		s.last = said
	}
	s.emit(adapter.Event{Kind: s.kind, Text: said})
}

func textOf(content sdk.ContentBlock) string {
	switch {
	case content.Text != nil:
		return content.Text.Text
	case content.ResourceLink != nil:
		return content.ResourceLink.Uri
	case content.Image != nil:
		return "[image]"
	default:
		return "[attachment]"
	}
}
