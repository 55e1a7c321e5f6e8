package worker

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// maxTerminalBytes is all that one sign-in may print. It also bounds what waits for a slow reader.
const maxTerminalBytes = 8 << 20

// The two forms of the protocol, by the start of their methods' names.
const (
	newerTerminal = "loginPty"
	olderTerminal = "setupTokenPty"
)

// TerminalEvent is some output, or else the end.
type TerminalEvent struct {
	Output string `json:"output,omitempty"`
	Exited bool   `json:"exited,omitempty"`
	// ExitCode is nil if the program did not exit by itself.
	ExitCode *int `json:"exitCode,omitempty"`
}

type terminalNotice struct {
	HostRouteID, WorkerSessionID string
	ExitCode                     *int
}

// Terminal is a sign-in on a driver's machine. Its output is held only until it is read.
type Terminal struct {
	worker             *Worker
	form               string
	routeID, companyID string
	// arrived has a value while there may be something to read.
	arrived chan struct{}

	// The rest is guarded by the worker's terminals. sessionID is empty until the open reply.
	sessionID string
	unread    []addressed
	bytes     int
	ended     bool
}

type addressed struct {
	sessionID string
	TerminalEvent
}

type terminals struct {
	mu   sync.Mutex
	open []*Terminal
}

// OpenTerminal uses the form of the protocol that the worker speaks. It fills in the request's route and home.
func (w *Worker) OpenTerminal(ctx context.Context, request pluginsdk.TerminalRequest) (*Terminal, error) {
	t := &Terminal{worker: w, form: newerTerminal, routeID: uuid.NewString(), companyID: request.CompanyID, arrived: make(chan struct{}, 1)}
	request.HostRouteID, request.SessionHome = t.routeID, "/tmp/paperclip-adapter-login/"+uuid.NewString()
	switch {
	case w.Supports(newerTerminal + "Open"):
	case !w.Supports(olderTerminal + "Open"):
		return nil, pluginrpc.Errorf(pluginrpc.CodeNotImplemented, "This plugin has no login terminal.")
	case request.LoginCommandKey != "claude":
		return nil, pluginrpc.Errorf(pluginrpc.CodeNotImplemented, "This plugin's login terminal can sign in to Claude only.")
	default:
		t.form, request.Command, request.LoginCommandKey, request.SessionHome = olderTerminal, "claude setup-token", "", ""
	}
	all := &w.terminals
	all.mu.Lock()
	all.open = append(all.open, t)
	all.mu.Unlock()

	var reply struct{ WorkerSessionID string }
	err := w.Call(ctx, Call{Method: t.form + "Open", Params: request, CompanyID: t.companyID}, &reply)
	if err == nil && reply.WorkerSessionID == "" {
		err = pluginrpc.Errorf(pluginrpc.CodeWorkerError, "The plugin opened a terminal and did not name it.")
	}
	if err != nil {
		// The worker may still open it after a timeout.
		t.Close()
		return nil, err
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	t.sessionID = reply.WorkerSessionID
	return t, nil
}

// deliver gives an event to each terminal that it could be for. Output can come before the reply
// that names its session, so Next decides.
func (all *terminals) deliver(notice terminalNotice, event TerminalEvent) (taken bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, t := range all.open {
		ownRoute := notice.HostRouteID == t.routeID || (notice.HostRouteID == "" && t.form == olderTerminal)
		if !ownRoute || t.ended || notice.WorkerSessionID == "" || (t.sessionID != "" && t.sessionID != notice.WorkerSessionID) {
			continue
		}
		// Each event counts for something, so that empty ones cannot pile up.
		if t.bytes += len(event.Output) + 16; t.bytes > maxTerminalBytes {
			t.ended = true
		} else {
			t.unread, taken = append(t.unread, addressed{notice.WorkerSessionID, event}), true
		}
		t.signal()
	}
	return taken
}

func (t *Terminal) signal() {
	select {
	case t.arrived <- struct{}{}:
	default:
	}
}

func (all *terminals) endAll() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, t := range all.open {
		t.ended = true
		t.signal()
	}
}

// Next waits for an event. The last has Exited set, also if the worker has gone or printed too much.
func (t *Terminal) Next(ctx context.Context) (TerminalEvent, error) {
	for {
		if event, ready := t.take(); ready {
			return event, nil
		}
		select {
		case <-t.arrived:
		case <-ctx.Done():
			return TerminalEvent{}, ctx.Err()
		}
	}
}

func (t *Terminal) take() (event TerminalEvent, ready bool) {
	all := &t.worker.terminals
	all.mu.Lock()
	defer all.mu.Unlock()
	for len(t.unread) > 0 {
		next := t.unread[0]
		if t.unread[0], t.unread = (addressed{}), t.unread[1:]; next.sessionID == t.sessionID {
			return next.TerminalEvent, true
		}
	}
	return TerminalEvent{Exited: true}, t.ended
}

// Input types into the terminal.
func (t *Terminal) Input(ctx context.Context, data string) error {
	return t.worker.Call(ctx, Call{Method: t.form + "Input", Params: pluginsdk.Object{"workerSessionId": t.sessionID, "data": data}}, nil)
}

// Stop ends the terminal's program.
func (t *Terminal) Stop(ctx context.Context) error {
	return t.worker.Call(ctx, Call{Method: t.form + "Stop", Params: pluginsdk.Object{"workerSessionId": t.sessionID}}, nil)
}

// Close ends a worker that does not acknowledge it, since a sign-in must not be left open.
func (t *Terminal) Close() {
	w := t.worker
	err := w.send(w.life, Call{Method: t.form + "Close", Params: pluginsdk.Object{"hostRouteId": t.routeID}, Timeout: w.config.Limits.Probe}, nil)
	if pluginrpc.CodeOf(err) == pluginrpc.CodeTimeout {
		w.end(errors.New("Its worker did not close a login terminal."))
	}
	w.terminals.mu.Lock()
	defer w.terminals.mu.Unlock()
	t.ended, t.unread = true, nil
	t.signal()
	w.terminals.open = slices.DeleteFunc(w.terminals.open, func(other *Terminal) bool { return other == t })
}
