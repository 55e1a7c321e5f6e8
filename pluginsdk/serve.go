package pluginsdk

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync/atomic"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
)

// Main serves plugin on the standard streams, and exits when the host stops it or goes. From then
// on os.Stdout is standard error, which the host logs, so a stray print cannot break a message.
func Main(plugin Plugin) {
	out := os.Stdout
	os.Stdout = os.Stderr
	if err := Serve(context.Background(), plugin, os.Stdin, out); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Serve is Main on any streams. It returns after the host's shutdown, or when in or ctx ends, and
// then ends the contexts of the handlers that are still running.
func Serve(ctx context.Context, plugin Plugin, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	w := &worker{plugin: plugin, conn: pluginrpc.NewConn(out), stop: stop}
	defer w.conn.Close()
	defer w.terminals.closeAll()
	defer w.channels.closeAll()
	w.host = &Host{conn: w.conn}
	w.methods = w.offered()

	ended := make(chan error, 1)
	go func() {
		ended <- w.conn.Serve(in, pluginrpc.Handlers{
			Request:      func(request pluginrpc.Message) error { go w.answer(ctx, request); return nil },
			Notification: func(notice pluginrpc.Message) error { w.hear(ctx, notice); return nil },
			Junk: func(line []byte) error {
				refusal := pluginrpc.Errorf(pluginrpc.CodeParse, "A line is not JSON.")
				if json.Valid(line) {
					refusal = pluginrpc.Errorf(pluginrpc.CodeInvalidRequest, "A line is not a JSON-RPC message.")
				}
				go func() { _ = w.conn.Reply(ctx, pluginrpc.Message{ID: json.RawMessage("null")}, nil, refusal) }()
				return nil
			},
			Stray: func(pluginrpc.Message) error { return nil },
		})
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

type worker struct {
	plugin  Plugin
	conn    *pluginrpc.Conn
	host    *Host
	methods map[string]method
	stop    context.CancelFunc

	initialized atomic.Bool
	config      configGuard
	terminals   terminals
	channels    terminals
}

// method is one that the host can call.
type method struct {
	// handle is nil if the plugin lacks the hook.
	handle func(context.Context, pluginrpc.Message) (any, error)
	// announced methods are listed in the reply to initialize.
	announced bool
}

func (w *worker) answer(ctx context.Context, request pluginrpc.Message) {
	result, err := w.run(ctx, request)
	var failure *Error
	if err != nil {
		failure = &Error{Code: CodeWorkerError, Message: err.Error()}
		if code := CodeOf(err); code != 0 {
			failure.Code = code
		}
	}
	_ = w.conn.Reply(ctx, request, result, failure) // The host has gone if this fails.
	if request.Method == "shutdown" {
		w.stop()
	}
}

func (w *worker) hear(ctx context.Context, notice pluginrpc.Message) {
	run := func() {
		if _, err := w.run(ctx, notice); err != nil && CodeOf(err) != pluginrpc.CodeMethodNotFound {
			go w.host.Logger().ErrorContext(ctx, notice.Method+" failed", "error", err)
		}
	}
	if notice.Method == sessionEventMethod {
		run()
		return
	}
	go run()
}

// run encodes the result too, since a value's own MarshalJSON can panic.
func (w *worker) run(ctx context.Context, message pluginrpc.Message) (json.RawMessage, error) {
	called, known := w.methods[message.Method]
	switch {
	case !known:
		return nil, pluginrpc.Errorf(pluginrpc.CodeMethodNotFound, "There is no method %q.", message.Method)
	case called.handle == nil:
		return nil, pluginrpc.Errorf(CodeNotImplemented, "This plugin does not implement %s.", message.Method)
	}
	var encoded json.RawMessage
	err := recovering(func() error {
		result, err := called.handle(context.WithValue(ctx, invocationKey{}, message.Invocation), message)
		if err == nil {
			encoded, err = json.Marshal(result)
		}
		return err
	})
	return encoded, err
}

func recovering(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "panic: %v\n%s", cause, debug.Stack())
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return do()
}

type invocationKey struct{}

func invocationOf(ctx context.Context) pluginrpc.Invocation {
	if invocation, _ := ctx.Value(invocationKey{}).(*pluginrpc.Invocation); invocation != nil {
		return *invocation
	}
	return pluginrpc.Invocation{}
}

// CompanyID returns the company that the host holds a handler's calls to. It is empty in Setup, a
// job or a webhook.
func CompanyID(ctx context.Context) string { return invocationOf(ctx).Scope.CompanyID }

// Detach returns a context for work that goes on after its handler has returned, when the host no
// longer honours the call. Like a job, such work may name any company that has a saved config.
func Detach(ctx context.Context) context.Context {
	return context.WithValue(context.WithoutCancel(ctx), invocationKey{}, (*pluginrpc.Invocation)(nil))
}
