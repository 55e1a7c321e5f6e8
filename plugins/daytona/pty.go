package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	// maxWriteBytes is half of what makes Daytona close the socket.
	maxWriteBytes = 32 << 10
	// openLimit and closeLimit are within the host's patience, past which it kills the plugin.
	openLimit  = 25 * time.Second
	closeLimit = 4 * time.Second

	// The script travels in a variable, so the line that is typed, and echoed, lacks readyMark.
	scriptVariable = "PAPERCLIP_SCRIPT"
	typedLine      = `exec sh -c "$` + scriptVariable + `"` + "\n"
	readyMark      = "paperclip-ready "
	// sayReady is for a script to run once its terminal is set up. Nothing is typed before that.
	sayReady    = `printf '` + readyMark + `%s\n' "$(tty)"`
	maxPreamble = 64 << 10
)

// pty is a script in one of Daytona's terminals.
type pty struct {
	// output is what the script prints after sayReady.
	output *bufio.Reader
	box    toolbox
	path   string
	device string
	conn   *websocket.Conn
	// life ends when the terminal is closed.
	life context.Context
	end  context.CancelFunc
}

// openPTY is bounded by ctx, and the terminal is not.
func (b toolbox) openPTY(ctx context.Context, script string) (*pty, error) {
	id := "paperclip-" + rand.Text()
	p := &pty{box: b, path: "/process/pty/" + id}
	p.life, p.end = context.WithCancel(context.WithoutCancel(ctx))
	spec := map[string]any{
		// The width keeps a sign-in's address on one line.
		"id": id, "cols": 999, "rows": 50, "lazyStart": true,
		"envs": map[string]string{scriptVariable: "unset " + scriptVariable + "\n" + script},
	}
	err := unless(http.StatusConflict, b.call(ctx, http.MethodPost, "/process/pty", spec, nil))
	if err == nil {
		err = b.retry(ctx, func() error { return p.dial(ctx) })
	}
	if err == nil {
		keep := context.AfterFunc(ctx, p.end)
		if err = p.awaitReady(); !keep() {
			err = context.Cause(ctx)
		}
	}
	if err != nil {
		_ = p.Close() // The first error is the one to tell.
		return nil, b.explain(ctx, err)
	}
	go p.everyHeartbeat(p.conn.Ping)
	return p, nil
}

func (p *pty) dial(ctx context.Context) error {
	conn, response, err := websocket.Dial(ctx, p.box.base+p.path+"/connect", &websocket.DialOptions{HTTPClient: web, HTTPHeader: p.box.headers()}) //nolint:bodyclose // The library closes it.
	switch {
	case err == nil:
		conn.SetReadLimit(maxAnswerBytes)
		p.conn, p.output = conn, bufio.NewReader(&messages{ctx: p.life, conn: conn})
		return nil
	case response != nil && response.Body != nil:
		return p.box.refusal(response)
	default:
		return unreachable(ctx, err)
	}
}

func (p *pty) awaitReady() error {
	// A write that fails shows in the read, which may also bring Daytona's reason.
	_, _ = p.Write([]byte(typedLine))
	var said string
	for len(said) < maxPreamble {
		line, err := p.output.ReadSlice('\n')
		if _, device, ready := strings.Cut(string(line), readyMark); ready && err == nil {
			p.device = strings.TrimSpace(device)
			return nil
		}
		if said += string(line); err == nil || errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if exitCodeIn(err) == nil {
			return passing("The sandbox's terminal was lost while it opened: %w.", err)
		}
		break
	}
	return fmt.Errorf("The sandbox's terminal did not start. It said: %s", text.Line(said[max(len(said)-300, 0):], 300))
}

func (p *pty) Write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, maxWriteBytes) {
		if err := p.conn.Write(p.life, websocket.MessageBinary, piece); err != nil {
			return written, p.box.forHost(passing("The connection to the Daytona sandbox was lost."))
		}
		written += len(piece)
	}
	return written, nil
}

// Close has Daytona kill what runs in the terminal, which closing the socket would not.
func (p *pty) Close() error {
	if p.end(); p.conn != nil {
		_ = p.conn.CloseNow() // It may have closed by itself.
	}
	ctx, cancel := within(context.Background(), closeLimit)
	defer cancel()
	if err := p.box.call(ctx, http.MethodDelete, p.path, nil, nil); !hasStatus(err, http.StatusNotFound, http.StatusBadRequest) {
		return p.box.forHost(err)
	}
	return nil // The terminal has ended, or its sandbox has.
}

// keepAwake holds off the sandbox's stop for idleness, which a busy process does not.
func (p *pty) keepAwake() {
	p.everyHeartbeat(func(ctx context.Context) error {
		return p.box.control.callOnce(ctx, http.MethodPost, sandboxPath(p.box.sandboxID)+"/last-activity", nil, nil)
	})
}

func (p *pty) everyHeartbeat(beat func(context.Context) error) {
	for sleep(p.life, p.box.heartbeat) == nil {
		_ = beat(p.life) // One may be missed, and a link that is lost shows in its reads.
	}
}

// messages reads a socket's binary messages as a stream. Its text messages are Daytona's own.
type messages struct {
	ctx    context.Context
	conn   *websocket.Conn
	unread []byte
	err    error
}

func (m *messages) Read(buffer []byte) (int, error) {
	for len(m.unread) == 0 && m.err == nil {
		var kind websocket.MessageType
		if kind, m.unread, m.err = m.conn.Read(m.ctx); kind != websocket.MessageText {
			continue
		}
		var control struct{ Status, Error string }
		if json.Unmarshal(m.unread, &control) == nil && control.Status == "error" {
			m.err = errors.New(text.Line(cmp.Or(control.Error, control.Status), 300))
		}
		m.unread = nil
	}
	if len(m.unread) == 0 {
		return 0, m.err
	}
	n := copy(buffer, m.unread)
	m.unread = m.unread[n:]
	return n, nil
}

// exitCodeIn finds the code in the error that ended a terminal's output. A lost link has none.
func exitCodeIn(err error) *int {
	var reason struct{ ExitCode *int }
	if closed, ok := errors.AsType[websocket.CloseError](err); !ok || json.Unmarshal([]byte(closed.Reason), &reason) != nil {
		return nil
	}
	return reason.ExitCode
}
