package pluginsdk

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"slices"
	"sync"
)

// Terminal is a program in a terminal. What is read from it goes to the host until the first
// error, and what the user types is written to it.
type Terminal interface {
	io.ReadWriter
	// Stop ends the program.
	Stop() error
	// Wait is called once reading has ended. The code is nil if the program did not exit by itself.
	Wait() (exitCode *int)
	// Close ends the program if need be, makes Read return, and frees the terminal. It is called once.
	Close() error
}

// TerminalRequest asks for a sign-in. The protocol has two forms, of which the older gives Command
// and the newer LoginCommandKey and SessionHome.
type TerminalRequest struct {
	HostRouteID     string `json:"hostRouteId"`
	DriverKey       string `json:"driverKey"`
	CompanyID       string `json:"companyId"`
	EnvironmentID   string `json:"environmentId"`
	ProviderLeaseID string `json:"providerLeaseId"`
	Command         string `json:"command,omitempty"`
	// LoginCommandKey is claude, codex or grok.
	LoginCommandKey string `json:"loginCommandKey,omitempty"`
	SessionHome     string `json:"sessionHome,omitempty"`
	// Config is that of a saved environment. Paperclip's own host sends none.
	Config Object `json:"config,omitempty"`
}

type terminalRef struct {
	HostRouteID     string `json:"hostRouteId"`
	WorkerSessionID string `json:"workerSessionId"`
	Data            string `json:"data"`
}

type openTerminal struct {
	routeID, sessionID string
	cancel             context.CancelFunc
	// Terminal is nil while it is being opened.
	Terminal
}

type terminals struct {
	mu      sync.Mutex
	byRoute map[string]*openTerminal
}

// terminalMethods answers both forms. A terminal's notifications have the form that opened it.
func (w *worker) terminalMethods() map[string]method {
	methods := map[string]method{}
	for _, form := range []string{"loginPty", "setupTokenPty"} {
		for step, handler := range map[string]method{
			"Open": taking(func(ctx context.Context, request TerminalRequest) (Object, error) {
				return w.openTerminal(ctx, form, request)
			}),
			"Input": taking(func(_ context.Context, in terminalRef) (any, error) {
				return nil, w.terminals.with(in.WorkerSessionID, func(t Terminal) error { _, err := io.WriteString(t, in.Data); return err })
			}),
			"Stop": taking(func(_ context.Context, in terminalRef) (any, error) {
				return nil, w.terminals.with(in.WorkerSessionID, Terminal.Stop)
			}),
			"Close": taking(func(_ context.Context, in terminalRef) (Object, error) {
				return Object{"hostRouteId": in.HostRouteID}, w.terminals.close(in.HostRouteID)
			}),
		} {
			if methods[form+step] = handler.announcedIf(true); w.plugin.Driver.OpenTerminal == nil {
				methods[form+step] = method{}
			}
		}
	}
	return methods
}

var errTerminalClosed = errors.New("the terminal was closed while it was opening")

func (w *worker) openTerminal(ctx context.Context, form string, request TerminalRequest) (Object, error) {
	open, err := w.terminals.open(ctx, request.HostRouteID, func(ctx context.Context) (Terminal, error) {
		return w.plugin.Driver.OpenTerminal(ctx, w.host, request)
	})
	if err != nil {
		return nil, err
	}
	go w.relay(Detach(ctx), form, open)
	return Object{"workerSessionId": open.sessionID}, nil
}

func (t *terminals) open(ctx context.Context, routeID string, start func(context.Context) (Terminal, error)) (*openTerminal, error) {
	ctx, cancel := context.WithCancel(ctx)
	open := &openTerminal{routeID: routeID, sessionID: rand.Text(), cancel: cancel}
	if !t.reserve(open) {
		cancel()
		return nil, errors.New("a terminal is already open on this route")
	}
	var terminal Terminal
	err := recovering(func() (err error) {
		terminal, err = start(ctx)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, t.close(routeID))
	}
	if !t.fill(open, terminal) {
		return nil, errors.Join(errTerminalClosed, terminal.Close())
	}
	return open, nil
}

func (w *worker) relay(ctx context.Context, form string, open *openTerminal) {
	notify := func(kind, field string, value any) error {
		params := Object{"workerSessionId": open.sessionID, field: value}
		if form == "loginPty" {
			params["hostRouteId"] = open.routeID
		}
		return w.host.notify(ctx, form+"."+kind, params)
	}
	var exitCode *int
	// However the output ends, the host is told that it has.
	_ = recovering(func() error {
		output := &textWriter{send: func(chunk string) error { return notify("output", "chunk", chunk) }}
		_, err := io.Copy(output, open.Terminal)
		err = errors.Join(err, output.Close())
		exitCode = open.Wait()
		return err
	})
	_ = notify("exit", "exitCode", exitCode)
}

func (t *terminals) reserve(open *openTerminal) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byRoute[open.routeID] != nil {
		return false
	}
	if t.byRoute == nil {
		t.byRoute = map[string]*openTerminal{}
	}
	t.byRoute[open.routeID] = open
	return true
}

func (t *terminals) fill(open *openTerminal, terminal Terminal) (stillWanted bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	open.Terminal = terminal
	return t.byRoute[open.routeID] == open
}

// with does nothing for a terminal that has closed, since input and a close can cross.
func (t *terminals) with(sessionID string, do func(Terminal) error) error {
	var found Terminal
	t.mu.Lock()
	for _, open := range t.byRoute {
		if open.sessionID == sessionID {
			found = open.Terminal
		}
	}
	t.mu.Unlock()
	if found == nil {
		return nil
	}
	return do(found)
}

func (t *terminals) close(routeID string) error {
	t.mu.Lock()
	open := t.byRoute[routeID]
	delete(t.byRoute, routeID)
	var terminal Terminal
	if open != nil {
		terminal = open.Terminal
		open.cancel()
	}
	t.mu.Unlock()
	if terminal == nil {
		return nil
	}
	return terminal.Close()
}

func (t *terminals) closeAll() {
	t.mu.Lock()
	routes := slices.Collect(maps.Keys(t.byRoute))
	t.mu.Unlock()
	for _, routeID := range routes {
		_ = recovering(func() error { return t.close(routeID) }) // The worker is ending, with nobody to tell.
	}
}
