package signin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/creack/pty"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tether"
)

// Lifetime is how long an attempt waits for the user before it fails.
const Lifetime = 15 * time.Minute

const (
	// columns is more than any link has characters, so that none wraps.
	columns = 4096
	// mostCodeBytes fits the shortest line that a terminal takes, which is macOS's.
	mostCodeBytes = 1000
	drainTimeout  = time.Second
)

var (
	errCancelled = errors.New("cancelled")
	errExpired   = errors.New("expired")
)

// Phase is where an attempt stands.
type Phase string

// An attempt ends as Done or Failed. A wrong code can take it from Verifying back to Waiting.
const (
	Starting  Phase = "starting"
	Waiting   Phase = "waiting"
	Verifying Phase = "verifying"
	Done      Phase = "done"
	Failed    Phase = "failed"
)

// State is what the interface shows of an attempt.
type State struct {
	Phase Phase `json:"phase" enum:"starting,waiting,verifying,done,failed"`
	// URL is the vendor's sign-in page, always https. It is empty once the attempt has ended.
	URL string `json:"url,omitempty"`
	// UserCode is a code to type on that page.
	UserCode string `json:"userCode,omitempty"`
	// NeedsCode says that the page gives a code, which goes to SubmitCode.
	NeedsCode bool `json:"needsCode"`
	// Message says why the attempt failed, or that a code was wrong.
	Message string `json:"message,omitempty"`
}

// Attempt is one run of a program's sign-in. It is safe for concurrent use.
type Attempt struct {
	program  Program
	changed  func()
	terminal *os.File
	cancel   context.CancelCauseFunc
	done     chan struct{}

	mu    sync.Mutex
	state State
}

// Start begins a sign-in. changed is called after each change of State, with no lock held,
// from the attempt's goroutines or from SubmitCode. It must not call Cancel.
//
// Codex removes the folder's login as soon as it starts, so a folder whose login is in use,
// above all the user's own, is no place for an attempt.
func Start(program Program, changed func()) (*Attempt, error) {
	command, err := program.command(nil)
	if err != nil {
		return nil, err
	}
	command.Args = vendors[program.Provider].login()
	terminal, tty, err := pty.Open()
	if err != nil {
		return nil, program.cannotStart(err)
	}
	defer tty.Close()

	ctx, cancel := context.WithCancelCause(context.Background())
	var process *tether.Process
	if err = pty.Setsize(tty, &pty.Winsize{Rows: 50, Cols: columns}); err == nil {
		process, err = command.StartInTerminal(ctx, tty)
	}
	if err != nil {
		cancel(nil)
		_ = terminal.Close()
		return nil, program.cannotStart(err)
	}
	a := &Attempt{program: program, changed: changed, terminal: terminal, cancel: cancel, done: make(chan struct{}), state: State{Phase: Starting}}
	go a.run(ctx, process)
	return a, nil
}

// State returns where the attempt stands now.
func (a *Attempt) State() State {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.state
}

// SubmitCode types the code from the vendor's page into the program. It is a fault.Invalid
// unless code is one printable line, and a fault.Conflict unless the program is asking for one.
func (a *Attempt) SubmitCode(code string) error {
	code = strings.TrimSpace(code)
	if code == "" || len(code) > mostCodeBytes || strings.ContainsFunc(code, func(r rune) bool { return r < ' ' || r > '~' }) {
		return fault.New(fault.Invalid, "That is not a sign-in code. Paste the one line that the sign-in page shows.")
	}
	var asked bool
	a.update(func(state *State) {
		if asked = state.Phase == Waiting && state.NeedsCode; asked {
			state.Phase, state.Message = Verifying, ""
		}
	})
	if !asked {
		return fault.New(fault.Conflict, "This sign-in is not waiting for a code.")
	}
	if _, err := a.terminal.WriteString(code + "\r"); err != nil {
		return fault.New(fault.Conflict, "This sign-in has ended. Start it again.")
	}
	return nil
}

// Cancel fails the attempt unless it has ended, and returns once none of its processes is left.
func (a *Attempt) Cancel() {
	a.cancel(errCancelled)
	<-a.done
}

// Done is closed once State is final and no process is left.
func (a *Attempt) Done() <-chan struct{} { return a.done }

func (a *Attempt) run(ctx context.Context, process *tether.Process) {
	defer close(a.done)
	defer a.cancel(nil)
	defer time.AfterFunc(Lifetime, func() { a.cancel(errExpired) }).Stop()
	defer a.terminal.Close()

	lastWords := make(chan string, 1)
	go func() { lastWords <- a.watch() }()
	exit := process.Wait()
	var complaint string
	select {
	case complaint = <-lastWords:
	case <-time.After(drainTimeout):
		// Something that has left the session still has the terminal open.
	}
	final := State{Phase: Done}
	if final.Message = a.judge(ctx, exit, complaint); final.Message != "" {
		final.Phase = Failed
	}
	a.update(func(state *State) { *state = final })
}

// watch follows the terminal until it closes, and returns the program's complaint, if any.
func (a *Attempt) watch() string {
	var seen screen
	output := make([]byte, 4096)
	for {
		n, err := a.terminal.Read(output)
		prompts := seen.prompts
		seen.read(output[:n])
		a.update(func(state *State) {
			if seen.link == "" || state.Phase == Done || state.Phase == Failed {
				return
			}
			state.URL, state.UserCode, state.NeedsCode = seen.link, seen.code, seen.prompts > 0
			switch {
			case state.Phase == Starting:
				state.Phase = Waiting
			case state.Phase == Verifying && seen.prompts > prompts:
				state.Phase, state.Message = Waiting, "That code was not accepted. Copy all of it from the sign-in page and try again."
			}
		})
		if err != nil {
			return seen.complaint
		}
	}
}

// judge returns why the attempt failed, or "" once the program confirms its login.
func (a *Attempt) judge(ctx context.Context, exit error, complaint string) string {
	name := vendors[a.program.Provider].name
	var signedIn bool
	var err error
	if exit == nil {
		a.update(func(state *State) { state.Phase, state.Message = Verifying, "" })
		signedIn, err = a.program.SignedIn(ctx)
	}
	switch cause := context.Cause(ctx); {
	case signedIn:
		return ""
	case errors.Is(cause, errCancelled):
		return "The sign-in was cancelled."
	case errors.Is(cause, errExpired):
		return fmt.Sprintf("The sign-in was not finished within %.0f minutes. Start it again.", Lifetime.Minutes())
	case exit != nil:
		return name + " could not sign in." + quote(complaint)
	case err != nil:
		return err.Error()
	default:
		return name + " finished, but is not signed in to a subscription."
	}
}

func (a *Attempt) update(change func(*State)) {
	a.mu.Lock()
	before := a.state
	change(&a.state)
	differs := a.state != before
	a.mu.Unlock()
	if differs {
		a.changed()
	}
}
