package pluginrpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/lines"
)

// ErrClosed is what calls get once the peer has gone.
var ErrClosed = Errorf(CodeWorkerUnavailable, "The other side of the plugin's connection has gone.")

// Handlers are called in the order of the lines, from the goroutine that reads. One that waits for
// the peer must do so in a goroutine of its own. An error ends Serve.
type Handlers struct {
	// Request must see that Reply is called.
	Request      func(Message) error
	Notification func(Message) error
	// Junk gets each line that is not blank and is no message, valid only during the call.
	Junk func(line []byte) error
	// Stray gets each response that no call is waiting for.
	Stray func(Message) error
}

// Conn is one end of a connection. It is safe for concurrent use.
type Conn struct {
	// outgoing leads to the one goroutine that writes, so a peer that has stopped reading holds up
	// no caller past its deadline.
	outgoing chan frame
	closed   chan struct{}
	close    func()

	mu      sync.Mutex
	lastID  int64
	pending map[string]chan Message
}

type frame struct {
	line    []byte
	written chan error
}

// NewConn writes to out until Close.
func NewConn(out io.Writer) *Conn {
	c := &Conn{outgoing: make(chan frame), closed: make(chan struct{}), pending: map[string]chan Message{}}
	c.close = sync.OnceFunc(func() { close(c.closed) })
	go func() {
		for {
			select {
			case <-c.closed:
				return
			case next := <-c.outgoing:
				_, err := out.Write(next.line)
				next.written <- err
			}
		}
	}()
	return c
}

// Close fails the calls in flight, and all later ones. It is safe to call twice.
func (c *Conn) Close() { c.close() }

// Serve reads until in ends, which gives nil, or fails. It does not close the connection.
func (c *Conn) Serve(in io.Reader, handlers Handlers) error {
	return c.serve(lines.NewReader(in, MaxLineBytes), handlers)
}

func (c *Conn) serve(in *lines.Reader, handlers Handlers) error {
	for {
		line, err := in.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if errors.Is(err, lines.ErrTooLong) {
			return ErrLineTooLong
		}
		if line = bytes.TrimSpace(line); err == nil && len(line) > 0 {
			err = c.dispatch(line, handlers)
		}
		if err != nil {
			return err
		}
	}
}

func (c *Conn) dispatch(line []byte, handlers Handlers) error {
	message, ok := parse(line)
	switch {
	case !ok:
		return handlers.Junk(line)
	case message.Method != "" && message.hasID():
		return handlers.Request(message)
	case message.Method != "":
		return handlers.Notification(message)
	}
	c.mu.Lock()
	waiting := c.pending[string(message.ID)]
	delete(c.pending, string(message.ID))
	c.mu.Unlock()
	if waiting == nil {
		return handlers.Stray(message)
	}
	waiting <- message
	return nil
}

// Call sends a request, and decodes its result into result unless that is nil. The error is the
// peer's *Error, ErrClosed, or the cause of ctx's end.
func (c *Conn) Call(ctx context.Context, request Message, result any) error {
	return c.CallThen(ctx, request, nil, result)
}

// CallThen is Call that runs sent, unless that is nil, once the request has been written.
func (c *Conn) CallThen(ctx context.Context, request Message, sent func(), result any) error {
	waiting := make(chan Message, 1)
	c.mu.Lock()
	c.lastID++
	id := strconv.FormatInt(c.lastID, 10)
	c.pending[id] = waiting
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.pending, id)
	}()

	request.ID = json.RawMessage(id)
	err := c.Send(ctx, request)
	if err == nil {
		if sent != nil {
			sent()
		}
		select {
		case response := <-waiting:
			return response.into(request.Method, result)
		case <-ctx.Done():
			err = context.Cause(ctx)
		case <-c.closed:
			err = ErrClosed
		}
	}
	// A peer can answer and exit at once.
	select {
	case response := <-waiting:
		return response.into(request.Method, result)
	default:
		return err
	}
}

func (m Message) into(method string, result any) error {
	if m.Error != nil {
		return m.Error
	}
	if result != nil {
		if err := decode(m.Result, result); err != nil {
			return Errorf(CodeWorkerError, "The result of %s cannot be read: %v.", method, err)
		}
	}
	return nil
}

// Reply answers a request with result or, if it is not nil, with failure. One that cannot be sent
// as it is becomes an error, so that the peer is not left waiting.
func (c *Conn) Reply(ctx context.Context, request Message, result any, failure *Error) error {
	response := Message{ID: request.ID, Error: failure}
	var err error
	if failure == nil {
		response.Result, err = json.Marshal(result)
	}
	if err == nil {
		err = c.Send(ctx, response)
	}
	if err == nil || errors.Is(err, ErrClosed) || ctx.Err() != nil {
		return err
	}
	return c.Send(ctx, Message{ID: request.ID, Error: Errorf(CodeInternal, "The result of %s cannot be sent: %v.", request.Method, err)})
}

// Send returns once a message is written. Given no id, it is a notification.
func (c *Conn) Send(ctx context.Context, message Message) error {
	message.Version = "2.0"
	line, err := json.Marshal(message)
	if err != nil {
		return err
	}
	if len(line) > MaxLineBytes {
		return ErrLineTooLong
	}
	next := frame{line: append(line, '\n'), written: make(chan error, 1)}
	for outgoing := c.outgoing; ; outgoing = nil {
		select {
		case outgoing <- next:
		case err := <-next.written:
			if err != nil {
				return ErrClosed
			}
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-c.closed:
			return ErrClosed
		}
	}
}
