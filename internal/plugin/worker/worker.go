// Package worker is the host's side of one plugin process: starting it, calling it, serving its
// requests, and ending it when it hangs or floods. It knows nothing of the database.
package worker

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tracing"
)

// Limits bound a worker. Tests shorten them.
type Limits struct {
	// Start is for initialize, Call for other calls, and Shutdown for an orderly stop.
	Start, Call, Shutdown time.Duration
	// Probe is how long a worker that has let a call time out has to answer a health check.
	Probe time.Duration
	// RequestRate is how many of its requests are taken each second. One that asks for more is held
	// back, and is stopped once that has gone on for Flood.
	RequestRate int
	Flood       time.Duration
}

// DefaultLimits has the protocol's timeouts.
func DefaultLimits() Limits {
	return Limits{
		Start: 15 * time.Second, Call: 30 * time.Second, Shutdown: 10 * time.Second, Probe: 10 * time.Second,
		RequestRate: 1000, Flood: 30 * time.Second,
	}
}

const (
	// A worker may print or log this many lines at once, and then so many a second.
	lineBurst, lineRate = 2000, 100
	// lineBytes is how much text counts as one line.
	lineBytes       = 4 << 10
	maxOpenRequests = 256
	// floodPause is the lull that ends a flood of requests.
	floodPause = time.Second
	// exitPatience is how long a worker has to exit after its shutdown, or after closing its output.
	exitPatience    = 500 * time.Millisecond
	stderrTailBytes = 2000
)

// Config says what to start, and who serves it.
type Config struct {
	Environment environment.Environment
	Spec        environment.Spec
	Limits      Limits
	Tracing     *tracing.Tracing
	// PluginKey names the plugin in spans.
	PluginKey string
	// Serve answers a request of the worker's. It is called concurrently, also during initialize.
	Serve func(context.Context, Request) (any, error)
	// Log gets what the worker logs or prints, and must not block.
	Log func(level, message string, meta map[string]any)
}

// Worker is one life of a plugin's process.
type Worker struct {
	config  Config
	process environment.Process
	conn    *pluginrpc.Conn
	// life ends, with the reason as its cause, when the worker is told to go or has gone.
	life context.Context
	end  context.CancelCauseFunc
	// gone is closed once no process of it is left and none of its requests is being served.
	gone    chan struct{}
	failure error

	supported       []string
	lines, requests *rate.Limiter
	open            chan struct{}
	turns           turns
	serving         sync.WaitGroup
	probing         sync.Mutex
	stderrTail      string
	// These bound the latest stretch in which its requests were held back. Only the reader uses them.
	heldSince, heldLast time.Time

	invocations invocations
	terminals   terminals
	// channels holds each open *Channel by its route.
	channels sync.Map
}

var (
	errStopped = errors.New("It was stopped.")
	errExited  = errors.New("It exited.")
)

// Start returns a worker that has answered initialize. A failed start leaves no process, and its
// error is a sentence for the user.
func Start(ctx context.Context, config Config, initialize any) (*Worker, error) {
	process, err := config.Environment.Start(ctx, config.Spec)
	if err != nil {
		return nil, err
	}
	w := &Worker{
		config: config, process: process, conn: pluginrpc.NewConn(process.Stdin()), gone: make(chan struct{}),
		lines: rate.NewLimiter(lineRate, lineBurst), requests: rate.NewLimiter(rate.Limit(config.Limits.RequestRate), config.Limits.RequestRate),
		open: make(chan struct{}, maxOpenRequests), turns: newTurns(),
	}
	w.life, w.end = context.WithCancelCause(context.WithoutCancel(ctx))
	context.AfterFunc(w.life, process.Stop)
	go w.watch()

	var reply struct {
		OK               bool
		SupportedMethods []string
	}
	err = w.send(ctx, Call{Method: "initialize", Params: initialize, Timeout: config.Limits.Start}, &reply)
	if err == nil && !reply.OK {
		err = errors.New("it did not accept the start")
	}
	if err == nil {
		w.supported = reply.SupportedMethods
		return w, nil
	}
	if !errors.Is(err, pluginrpc.ErrClosed) {
		w.end(pluginrpc.Errorf(pluginrpc.CodeOf(err), "Its worker did not start: %s", text.Sentence(err.Error())))
	}
	<-w.gone
	return nil, w.failure
}

// Supports reports whether the worker listed an optional method.
func (w *Worker) Supports(method string) bool { return slices.Contains(w.supported, method) }

// PID is that of the worker's own process.
func (w *Worker) PID() int { return w.process.PID() }

// Gone is closed when the worker has ended. Failure then says why, as a sentence.
func (w *Worker) Gone() <-chan struct{} { return w.gone }

// Failure is described at Gone.
func (w *Worker) Failure() error { return w.failure }

// Stop asks the worker to shut down, gives it patience to do so, and returns when it is gone.
func (w *Worker) Stop(patience time.Duration) {
	if w.send(w.life, Call{Method: "shutdown", Timeout: patience}, nil) == nil {
		_ = w.process.Stdin().Close()
		select {
		case <-w.gone:
		case <-time.After(exitPatience):
		}
	}
	w.end(errStopped)
	<-w.gone
}

func (w *Worker) watch() {
	defer close(w.gone)
	var stderr sync.WaitGroup
	stderr.Go(w.readStderr)
	if err := w.conn.Serve(w.process.Stdout(), pluginrpc.Handlers{Request: w.accept, Notification: w.hear, Junk: w.printed, Stray: w.stray}); err != nil {
		if errors.Is(err, pluginrpc.ErrLineTooLong) {
			err = fmt.Errorf("Its worker was stopped, because %w.", err)
		}
		w.end(err)
	}
	w.conn.Close()
	deaf := time.AfterFunc(exitPatience, w.process.Stop)
	defer deaf.Stop()
	_, _ = io.Copy(io.Discard, w.process.Stdout())
	stderr.Wait()
	exit, err := w.process.Wait()
	w.end(errExited)
	w.serving.Wait()
	w.terminals.endAll()

	if w.failure = context.Cause(w.life); errors.Is(w.failure, errExited) {
		how := fmt.Sprintf("exited with code %d", exit.Code)
		if err != nil || exit.Signal != "" {
			how = "was ended by " + cmp.Or(exit.Signal, "the system")
		}
		said := strings.TrimSpace(w.stderrTail)
		if said != "" {
			said = " It last printed:\n" + said
		}
		w.failure = fmt.Errorf("Its worker %s.%s", how, said)
	}
}

func (w *Worker) readStderr() {
	lines := bufio.NewReaderSize(w.process.Stderr(), lineBytes)
	for {
		line, err := lines.ReadSlice('\n')
		if said := strings.TrimRight(string(line), "\r\n"); len(line) > 0 && w.life.Err() == nil {
			tail := w.stderrTail + string(line)
			w.stderrTail = strings.ToValidUTF8(tail[max(len(tail)-stderrTailBytes, 0):], "")
			if err := w.logged("stderr", said, nil, len(line)); err != nil {
				w.end(err)
			}
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

var (
	pastLines = fmt.Sprintf("past the limit of %d lines at once and then %d a second", lineBurst, lineRate)
	errFlood  = fmt.Errorf("Its worker was stopped for flooding the app with output, %s.", pastLines)
	errJunk   = fmt.Errorf("Its worker was stopped for printing too much that is not a message, %s.", pastLines)
)

// spend counts some text against the worker's allowance.
func (w *Worker) spend(bytes int) error {
	if !w.lines.AllowN(time.Now(), min(1+bytes/lineBytes, lineBurst/4)) {
		return errFlood
	}
	return nil
}

func (w *Worker) logged(level, message string, meta map[string]any, bytes int) error {
	err := w.spend(bytes)
	if err == nil && strings.TrimSpace(message) != "" {
		w.config.Log(level, message, meta)
	}
	return err
}

// printed forgives a stray console.log, and not a stream of them.
func (w *Worker) printed(line []byte) error {
	if w.logged("stdout", string(line[:min(len(line), 2*lineBytes)]), nil, len(line)) != nil {
		return errJunk
	}
	return nil
}

func (w *Worker) stray(pluginrpc.Message) error { return w.spend(0) }
