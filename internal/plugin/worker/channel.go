package worker

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	// channelWriteBytes is under the protocol's limit for one chunk, also as base64.
	channelWriteBytes = 128 << 10
	// maxUnreadBytes ends a channel whose reader has fallen behind. Waiting for it would hold up the whole worker.
	maxUnreadBytes = 32 << 20
)

// Channel is the standard input and output of a command on a driver's machine.
type Channel struct {
	worker  *Worker
	routeID string
	// sessionID is set before OpenChannel returns.
	sessionID string
	// life ends when no more output can come.
	life    context.Context
	end     context.CancelFunc
	arrived chan struct{}
	writing sync.Mutex
	closing sync.Once

	mu     sync.Mutex
	unread bytes.Buffer
}

// OpenChannel fills in the request's route. ctx bounds the start only.
func (w *Worker) OpenChannel(ctx context.Context, request pluginsdk.ChannelRequest) (*Channel, error) {
	c := &Channel{worker: w, routeID: uuid.NewString(), arrived: make(chan struct{}, 1)}
	c.life, c.end = context.WithCancel(w.life)
	// Output can come before the reply.
	w.channels.Store(c.routeID, c)
	request.HostRouteID = c.routeID

	var reply struct{ WorkerSessionID string }
	err := w.Call(ctx, Call{Method: "duplexChannelOpen", Params: request, CompanyID: request.CompanyID}, &reply)
	if err == nil && reply.WorkerSessionID == "" {
		err = pluginrpc.Errorf(pluginrpc.CodeWorkerError, "The plugin opened a channel and did not name it.")
	}
	if err != nil {
		// The worker may still open it.
		_ = c.Close()
		return nil, err
	}
	c.sessionID = reply.WorkerSessionID
	return c, nil
}

// hearChannel takes a chunk of output, or the end. It reports whether there is such a channel.
func (w *Worker) hearChannel(routeID, chunk string, exited bool) bool {
	found, _ := w.channels.Load(routeID)
	c, open := found.(*Channel)
	if !open {
		return false
	}
	data, err := base64.StdEncoding.DecodeString(chunk)
	c.mu.Lock()
	defer c.mu.Unlock()
	// A stream with a gap in it is of no use.
	if exited || err != nil || c.unread.Len()+len(data) > maxUnreadBytes {
		c.end()
	}
	if c.life.Err() == nil {
		c.unread.Write(data)
	}
	select {
	case c.arrived <- struct{}{}:
	default:
	}
	return exited || len(data) > 0
}

// Read gives io.EOF once the command, its link or the worker has ended.
func (c *Channel) Read(into []byte) (int, error) {
	for {
		c.mu.Lock()
		ended := c.life.Err() != nil
		n, empty := c.unread.Read(into)
		c.mu.Unlock()
		switch {
		case empty == nil:
			return n, nil
		case ended:
			return 0, io.EOF
		}
		select {
		case <-c.arrived:
		case <-c.life.Done():
		}
	}
}

// Write waits for the worker to take each chunk, since it may serve requests in any order.
func (c *Channel) Write(data []byte) (written int, err error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	for chunk := range slices.Chunk(data, channelWriteBytes) {
		params := pluginsdk.Object{"hostRouteId": c.routeID, "workerSessionId": c.sessionID, "data": chunk}
		if c.life.Err() != nil || c.worker.send(c.life, Call{Method: "duplexChannelWrite", Params: params}, nil) != nil {
			c.end()
			return written, io.ErrClosedPipe
		}
		written += len(chunk)
	}
	return written, nil
}

// Close spares a worker that is slow to acknowledge it, since other runs have channels there too.
func (c *Channel) Close() error {
	c.closing.Do(func() {
		c.end()
		w := c.worker
		defer w.channels.Delete(c.routeID)
		// Nothing more can be done about a failure.
		_ = w.Call(w.life, Call{Method: "duplexChannelClose", Params: pluginsdk.Object{"hostRouteId": c.routeID}, Timeout: w.config.Limits.Probe}, nil)
	})
	return nil
}
