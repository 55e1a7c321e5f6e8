package pluginsdk_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	sdk "github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

func TestExecutionLogsCarryTheirInvocationAndAreNeverEmpty(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("港", 100_000)
	w := serve(t, sdk.Plugin{Driver: sdk.Driver{Execute: func(ctx context.Context, host *sdk.Host, _ sdk.ExecuteRequest) (_ sdk.ExecuteResult, err error) {
		output := host.Output(ctx, sdk.Stderr)
		for _, piece := range []string{"", "caf\xc3", "", "\xa9", long} {
			_, writeErr := io.WriteString(output, piece)
			err = errors.Join(err, writeErr)
		}
		return sdk.ExecuteResult{ExitCode: new(0)}, errors.Join(err, output.Close())
	}}})
	w.send("run", "environmentExecute", `{"command":"x"}`, invocation("i", "A", ""))
	var shown strings.Builder
	next := w.next()
	for ; next.Get("method").Exists(); next = w.next() {
		has(t, next, "method", "execute.log", "paperclipInvocationId", "i", "params.stream", "stderr", "id", "")
		chunk := next.Get("params.chunk").Str
		if shown.WriteString(chunk); chunk == "" || strings.ContainsRune(chunk, utf8.RuneError) {
			t.Fatalf("got the chunk %.40q", chunk)
		}
	}
	if has(t, next, "result.exitCode", 0); shown.String() != "café"+long {
		t.Errorf("got %.40q", shown.String())
	}
}

// echo is a terminal that prints what is typed.
type echo struct {
	*io.PipeReader
	typed  *io.PipeWriter
	closed chan struct{}
}

func (e echo) Write(data []byte) (int, error) { return e.typed.Write(data) }
func (e echo) Stop() error                    { return e.typed.Close() }
func (e echo) Wait() *int                     { return new(130) }
func (e echo) Close() error                   { close(e.closed); return e.Stop() }

// replyAndNotice returns the next two messages, which come in either order.
func (w *wire) replyAndNotice() (reply, notice gjson.Result) {
	if reply, notice = w.next(), w.next(); reply.Get("method").Exists() {
		return notice, reply
	}
	return reply, notice
}

func TestATerminalInBothForms(t *testing.T) {
	t.Parallel()
	for form, route := range map[string]string{"loginPty": "r", "setupTokenPty": ""} {
		closed := make(chan struct{})
		w := serve(t, sdk.Plugin{Driver: sdk.Driver{OpenTerminal: func(_ context.Context, _ *sdk.Host, request sdk.TerminalRequest) (sdk.Terminal, error) {
			if request.ProviderLeaseID != "lease" {
				return nil, errors.New("no such machine")
			}
			printed, typed := io.Pipe()
			return echo{printed, typed, closed}, nil
		}}})
		has(t, w.call("initialize", `{}`), `result.supportedMethods.#(%"`+form+`*")#|#`, 4)
		has(t, w.call(form+"Open", `{"hostRouteId":"r"}`), "error.message", "no such machine")
		session := w.call(form+"Open", `{"hostRouteId":"r","providerLeaseId":"lease"}`).Get("result.workerSessionId").Str
		has(t, w.call(form+"Open", `{"hostRouteId":"r","providerLeaseId":"lease"}`), "error.code", sdk.CodeWorkerError)

		w.send("type", form+"Input", `{"workerSessionId":"`+session+`","data":"code\r"}`)
		reply, output := w.replyAndNotice()
		has(t, reply, "id", "type", "error", "")
		has(t, output, "method", form+".output", "params.chunk", "code\r", "params.workerSessionId", session, "params.hostRouteId", route)

		w.send("stop", form+"Stop", `{"workerSessionId":"`+session+`"}`)
		_, exit := w.replyAndNotice()
		has(t, exit, "method", form+".exit", "params.exitCode", 130, "params.workerSessionId", session, "params.hostRouteId", route)

		for range 2 {
			has(t, w.call(form+"Close", `{"hostRouteId":"r"}`), "result.hostRouteId", "r")
		}
		receive(t, closed)
		has(t, w.call(form+"Input", `{"workerSessionId":"`+session+`","data":"late"}`), "error", "")
	}
}

func TestAChannelCarriesAnyBytes(t *testing.T) {
	t.Parallel()
	closed := make(chan struct{})
	w := serve(t, sdk.Plugin{Driver: sdk.Driver{OpenChannel: func(context.Context, *sdk.Host, sdk.ChannelRequest) (sdk.Channel, error) {
		printed, typed := io.Pipe()
		return echo{printed, typed, closed}, nil
	}}})
	has(t, w.call("initialize", `{}`), `result.supportedMethods.#(%"duplexChannel*")#|#`, 4)
	opened := w.call("duplexChannelOpen", `{"hostRouteId":"r","command":["cat"]}`)
	has(t, opened, "result.hostRouteId", "r")
	session := opened.Get("result.workerSessionId").Str
	pair := `"hostRouteId":"r","workerSessionId":"` + session + `"`

	w.send("write", "duplexChannelWrite", `{`+pair+`,"data":"AP/DCg=="}`)
	reply, data := w.replyAndNotice()
	has(t, reply, "id", "write", "error", "")
	has(t, data, "method", "duplexChannel.data", "params.chunk", "AP/DCg==", "params.hostRouteId", "r", "params.workerSessionId", session)

	w.send("stop", "duplexChannelStop", `{`+pair+`}`)
	_, exit := w.replyAndNotice()
	has(t, exit, "method", "duplexChannel.exit", "params.exitCode", 130, "params.transportClosed", false)
	has(t, w.call("duplexChannelClose", `{"hostRouteId":"r"}`), "result.hostRouteId", "r", "result.workerSessionId", session)
	receive(t, closed)
}
