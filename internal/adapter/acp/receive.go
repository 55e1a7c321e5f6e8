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

// receive reads the agent's output to its end. Each line takes effect before the next is read.
func (c *conversation) receive(ctx context.Context, stdout io.Reader) (failure string) {
	defer close(c.link.replies)
	return adapter.ReadLines(stdout, c.tools.Emit, adapter.Decodable(c.tools.Emit, func(line []byte) {
		var got incoming
		switch err := json.Unmarshal(line, &got); {
		case err != nil || got.ID == nil && got.Method == "" && got.Error == nil:
			if len(bytes.TrimSpace(line)) > 0 {
				c.tools.Emit(adapter.Event{Kind: adapter.KindOutput, Text: strings.ToValidUTF8(string(line), "\uFFFD")})
			}
		case got.Method == "":
			c.replied(got)
		case got.ID != nil && ctx.Err() != nil:
			c.link.serve(ctx, got.ID, refuse(sdk.NewRequestError(codeCancelled, "The turn is over.", nil)))
		case got.ID != nil:
			c.link.serve(ctx, got.ID, c.accept(got.Method, got.Params))
		case got.Method == "$/cancel_request":
			c.link.withdraw(got.Params)
		case got.Method == sdk.ClientMethodSessionUpdate:
			// Once cancelled, an agent may report the calls that it cuts short as done.
			if c.prompted.Load() && ctx.Err() == nil {
				c.updated(got.Params)
			}
		case c.Extension != nil:
			c.Extension(got.Method, got.Params, c.tools.Emit)
		}
	}))
}

func (c *conversation) replied(reply incoming) {
	switch c.link.claim(reply.ID) {
	case "":
		if reply.Error != nil {
			c.tools.Emit(adapter.Event{Kind: adapter.KindNotice, Text: c.Name + " reported an error: " + explain(reply.Error)})
		}
		return
	case sdk.AgentMethodSessionPrompt:
		c.end()
	}
	c.link.replies <- reply
}

func (c *conversation) updated(params json.RawMessage) {
	var notification sdk.SessionNotification
	// An update of a kind that is newer than the library is skipped.
	if json.Unmarshal(params, &notification) != nil {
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

// accept notes a request of the agent's at once, and returns the part that can take time.
func (c *conversation) accept(method string, params json.RawMessage) answer {
	switch {
	case method == sdk.ClientMethodSessionRequestPermission:
		return decoded(params, c.requestPermission)
	case method == sdk.ClientMethodFsReadTextFile && c.Files:
		return decoded(params, c.readFile)
	case method == sdk.ClientMethodFsWriteTextFile && c.Files:
		return decoded(params, c.writeFile)
	case method == sdk.ClientMethodFsWriteTextFile && c.EchoesWrites:
		return func(context.Context) (any, *sdk.RequestError) { return sdk.WriteTextFileResponse{}, nil }
	default:
		return refuse(sdk.NewMethodNotFound(method))
	}
}

func decoded[Request any](params json.RawMessage, accept func(Request) answer) answer {
	var request Request
	if err := json.Unmarshal(params, &request); err != nil {
		return refuse(sdk.NewInvalidParams(map[string]any{"error": err.Error()}))
	}
	return accept(request)
}

func refuse(refusal *sdk.RequestError) answer {
	return func(context.Context) (any, *sdk.RequestError) { return nil, refusal }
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
