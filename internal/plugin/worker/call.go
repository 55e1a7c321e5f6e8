package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tracing"
)

// ErrGone is a call's error if the worker has ended, or is about to.
var ErrGone = pluginrpc.Errorf(pluginrpc.CodeWorkerUnavailable, "The plugin's worker ended before it answered.")

// Call is a request to the worker.
type Call struct {
	Method string
	Params any
	// CompanyID, if set, holds what the worker does for this call to that company.
	CompanyID string
	// By is who asked for the call, if anyone did.
	By actor.Actor
	// Timeout replaces the usual limit.
	Timeout time.Duration
	// Linger keeps the invocation live after the call has returned.
	Linger time.Duration
	// Sent, if set, is called once the request has been written.
	Sent func()
	// Output gets the execute.log chunks of this call, in order, and none after it has returned.
	Output func(stream, chunk string)
}

// Call decodes the worker's result into result, unless that is nil. Its error is a *pluginrpc.Error,
// or the cause of ctx's end.
func (w *Worker) Call(ctx context.Context, call Call, result any) error {
	ctx, span := w.config.Tracing.Tracer().Start(ctx, "plugin."+call.Method, trace.WithSpanKind(trace.SpanKindClient))
	defer span.End()
	span.SetAttributes(attribute.String("plugin.key", w.config.PluginKey))

	err := w.send(ctx, call, result)
	if err != nil {
		// The worker's own words could hold anything, so only the code leaves this computer.
		span.SetStatus(codes.Error, fmt.Sprint("code ", pluginrpc.CodeOf(err)))
	}
	if pluginrpc.CodeOf(err) == pluginrpc.CodeTimeout {
		go w.probe()
	}
	if errors.Is(err, pluginrpc.ErrClosed) {
		return ErrGone
	}
	return err
}

func (w *Worker) send(ctx context.Context, call Call, result any) error {
	request, err := pluginrpc.NewMessage(call.Method, call.Params)
	if err != nil {
		return err
	}
	if call.CompanyID != "" {
		invocation := w.invocations.begin(call, trace.SpanContextFromContext(ctx))
		defer w.invocations.finish(invocation, call.Linger)
		request.Invocation = &pluginrpc.Invocation{ID: invocation.id, Traceparent: tracing.Traceparent(ctx)}
		request.Invocation.Scope.CompanyID = call.CompanyID
	}
	limit := cmp.Or(call.Timeout, w.config.Limits.Call)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, pluginrpc.Errorf(pluginrpc.CodeTimeout, "The plugin did not answer %s within %s.", call.Method, limit))
	defer cancel()
	err = w.conn.CallThen(ctx, request, call.Sent, result)
	if errors.Is(err, pluginrpc.ErrLineTooLong) {
		return pluginrpc.Errorf(pluginrpc.CodeInvalidParams, "The request cannot be sent to the plugin: %v.", err)
	}
	return err
}

// Notify returns once a notification is written.
func (w *Worker) Notify(ctx context.Context, method string, params any) error {
	notice, err := pluginrpc.NewMessage(method, params)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, w.config.Limits.Call)
	defer cancel()
	return w.conn.Send(ctx, notice)
}

// probe tells one slow handler from a worker that has hung. Any answer will do, an error too.
func (w *Worker) probe() {
	if !w.probing.TryLock() {
		return
	}
	defer w.probing.Unlock()
	if err := w.send(w.life, Call{Method: "health", Timeout: w.config.Limits.Probe}, nil); pluginrpc.CodeOf(err) == pluginrpc.CodeTimeout {
		w.end(errors.New("Its worker stopped answering."))
	}
}
