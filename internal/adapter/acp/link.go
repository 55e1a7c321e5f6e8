package acp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"sync"

	sdk "github.com/coder/acp-go-sdk"
)

var errHungUp = errors.New("the agent closed its streams")

// message is any JSON-RPC message. Body is raw in those that are read.
type message[Body any] struct {
	Version string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id,omitempty"`
	Method  string            `json:"method,omitempty"`
	Params  Body              `json:"params,omitempty"`
	Result  Body              `json:"result,omitempty"`
	Error   *sdk.RequestError `json:"error,omitempty"`
}

type (
	incoming = message[json.RawMessage]
	outgoing = message[any]
)

// answer makes the reply to a request of the agent's, and may take its time.
type answer func(context.Context) (any, *sdk.RequestError)

// link pairs requests with their replies. The library's own connection will not do: it hangs up
// on a line of 10 MiB or on 1,024 queued notifications, can lose a reply that the agent's exit
// follows, and does not tell which updates came before a reply.
type link struct {
	writing sync.Mutex
	stdin   io.Writer
	// replies is closed when the agent's output ends. One request is under way at a time.
	replies chan incoming

	// mu guards the rest.
	mu      sync.Mutex
	sent    int
	awaited struct{ id, method string }
	// serving withdraws each unanswered request of the agent's, by its id.
	serving map[string]context.CancelFunc
}

func newLink(stdin io.Writer) *link {
	return &link{stdin: stdin, replies: make(chan incoming, 1), serving: map[string]context.CancelFunc{}}
}

func (l *link) write(m outgoing) error {
	m.Version = "2.0"
	l.writing.Lock()
	defer l.writing.Unlock()
	return json.NewEncoder(l.stdin).Encode(m)
}

// send makes a request. It returns a RequestError only if the agent gave one.
func send[Reply any](ctx context.Context, l *link, method string, params any) (reply Reply, err error) {
	l.mu.Lock()
	l.sent++
	id := strconv.Itoa(l.sent)
	l.awaited.id, l.awaited.method = id, method
	l.mu.Unlock()
	if l.write(outgoing{ID: json.RawMessage(id), Method: method, Params: params}) != nil {
		return reply, errHungUp
	}
	select {
	case <-ctx.Done():
		return reply, ctx.Err()
	case got, open := <-l.replies:
		switch {
		case !open:
			return reply, errHungUp
		case got.Error != nil:
			return reply, got.Error
		case got.Result != nil && json.Unmarshal(got.Result, &reply) != nil:
			return reply, unfit("gave a reply to " + method + " that is not valid ACP.")
		}
		return reply, nil
	}
}

// claim returns the method of the request that id answers, once. It is empty for any other id.
func (l *link) claim(id json.RawMessage) (method string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if string(id) == l.awaited.id {
		method, l.awaited.method = l.awaited.method, ""
	}
	return method
}

// serve replies from a goroutine of its own, so that no request holds up another.
func (l *link) serve(ctx context.Context, id json.RawMessage, respond answer) {
	ctx, withdraw := context.WithCancel(ctx)
	l.mu.Lock()
	l.serving[string(id)] = withdraw
	l.mu.Unlock()
	go func() {
		defer withdraw()
		result, refusal := respond(ctx)
		if refusal != nil {
			result = nil
		}
		l.mu.Lock()
		delete(l.serving, string(id))
		l.mu.Unlock()
		_ = l.write(outgoing{ID: id, Result: result, Error: refusal}) // An agent that has gone needs no reply.
	}()
}

// withdraw handles $/cancel_request.
func (l *link) withdraw(params json.RawMessage) {
	var named struct{ RequestID json.RawMessage }
	_ = json.Unmarshal(params, &named) // Without an id it names no request.
	l.mu.Lock()
	defer l.mu.Unlock()
	if withdraw := l.serving[string(named.RequestID)]; withdraw != nil {
		withdraw()
	}
}
