package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// Request is a call of the worker's.
type Request struct {
	pluginrpc.Message
	// Invocation is nil if the request carries no id, or one that is not live.
	Invocation *Invocation

	held *heldTurns
}

// Stale reports whether the request carries an id that is unknown or has expired.
func (r Request) Stale() bool { return r.Invocation == nil && r.InvocationID != "" }

// accept looks the invocation up at once, so a request that was sent before its handler's reply is in time.
func (w *Worker) accept(message pluginrpc.Message) error {
	request := Request{Message: message, Invocation: w.invocations.find(message.InvocationID), held: &heldTurns{of: w.turns}}
	if err := w.pace(); err != nil {
		return err
	}
	// Waiting here holds the worker back through its pipe. No handler waits for the worker in turn.
	select {
	case w.open <- struct{}{}:
	case <-w.life.Done():
		return nil
	}
	if len(message.Params) > LargeBytes && request.TakeTurn(w.life, largeRequests) != nil {
		return nil //nolint:nilerr // The worker has been ended, and its cause is known.
	}
	served := sync.OnceValues(func() (any, error) { return w.serve(request) })
	// The published SDK does not wait for this one, which must hold by the time that its setup has ended.
	if message.Method == "events.subscribe" {
		_, _ = served()
	}
	w.serving.Go(func() {
		defer func() { <-w.open }()
		defer request.held.release()
		result, err := served()
		ctx, cancel := context.WithTimeout(w.life, w.config.Limits.Call)
		defer cancel()
		if errors.Is(w.conn.Reply(ctx, message, result, w.explain(message.Method, err)), context.DeadlineExceeded) {
			w.end(errors.New("Its worker stopped reading."))
		}
	})
	return nil
}

// pace slows a worker that asks for much at once, and ends one that never lets up.
func (w *Worker) pace() error {
	now := time.Now()
	delay := w.requests.ReserveN(now, 1).DelayFrom(now)
	if delay == 0 && len(w.open) < cap(w.open) {
		return nil
	}
	if now.Sub(w.heldLast) > floodPause {
		w.heldSince = now
	}
	if w.heldLast = now; now.Sub(w.heldSince) > w.config.Limits.Flood {
		return fmt.Errorf("Its worker was stopped for flooding the app with requests, past the limit of %d a second.", w.config.Limits.RequestRate)
	}
	time.Sleep(delay)
	return nil
}

func (w *Worker) serve(request Request) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a plugin's request panicked", "method", request.Method, "cause", cause, "stack", string(debug.Stack()))
			err = errInternal
		}
	}()
	return w.config.Serve(w.life, request)
}

var errInternal = pluginrpc.Errorf(pluginrpc.CodeInternal, "Something went wrong inside the app. Its log has the details.")

func (w *Worker) explain(method string, err error) *pluginrpc.Error {
	if err == nil {
		return nil
	}
	if coded, ok := errors.AsType[*pluginrpc.Error](err); ok {
		return coded
	}
	switch err = store.Explain("the data folder", err); fault.KindOf(err) {
	case fault.Internal:
		if w.life.Err() == nil {
			slog.Error("a plugin's request failed", "plugin", w.config.PluginKey, "method", method, "error", err)
		}
		return errInternal
	case fault.Invalid:
		return pluginrpc.Errorf(pluginrpc.CodeInvalidParams, "%s", err)
	default:
		return pluginrpc.Errorf(pluginrpc.CodeInternal, "%s", err)
	}
}

// hear counts every notification that has no taker as junk.
func (w *Worker) hear(notice pluginrpc.Message) error {
	var params struct {
		Level, Message string
		Meta           map[string]any
		Stream, Chunk  string
		terminalNotice
	}
	if notice.Decode(&params) != nil {
		return w.spend(len(notice.Params))
	}
	var taken bool
	switch notice.Method {
	case "log":
		if !slices.Contains([]string{"debug", "warn", "error"}, params.Level) {
			params.Level = "info"
		}
		return w.logged(params.Level, params.Message, params.Meta, len(notice.Params))
	case "execute.log":
		invocation := w.invocations.find(notice.InvocationID)
		taken = invocation != nil && invocation.show(params.Stream, params.Chunk)
	case "loginPty.output", "setupTokenPty.output":
		taken = params.Chunk != "" && w.terminals.deliver(params.terminalNotice, TerminalEvent{Output: params.Chunk})
	case "duplexChannel.data", "duplexChannel.exit":
		taken = w.hearChannel(params.HostRouteID, params.Chunk, notice.Method == "duplexChannel.exit")
	case "loginPty.exit", "setupTokenPty.exit":
		taken = w.terminals.deliver(params.terminalNotice, TerminalEvent{Exited: true, ExitCode: params.ExitCode})
	}
	if taken {
		return nil
	}
	return w.spend(len(notice.Params))
}
