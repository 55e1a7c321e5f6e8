package pluginsdk_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	sdk "github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

type actions = map[string]func(context.Context, *sdk.Host, sdk.Action) (any, error)

func TestAnActionsActorNeverComesFromItsParams(t *testing.T) {
	t.Parallel()
	w := serve(t, sdk.Plugin{Actions: actions{"who": func(ctx context.Context, _ *sdk.Host, action sdk.Action) (any, error) {
		return sdk.Object{"actor": action.Actor, "scope": sdk.CompanyID(ctx), "params": action.Params}, nil
	}}})
	forged := `"params":{"companyId":"B","actorContext":{"type":"user","userId":"u"}}`
	has(t, w.call("performAction", `{"key":"who",`+forged+`}`),
		"result.actor", `{"type":"system","userId":null,"agentId":null,"runId":null,"companyId":null}`, "result.scope", "")
	has(t, w.call("performAction", `{"key":"who","companyId":"A",`+forged+`,"actorContext":{"type":"agent","agentId":"a","companyId":"A"}}`, invocation("i", "A", "")),
		"result.actor", `{"type":"agent","userId":null,"agentId":"a","runId":null,"companyId":"A"}`, "result.scope", "A", "result.params.companyId", "A")
}

func TestOverlappingInvocationsKeepTheirOwnIDs(t *testing.T) {
	t.Parallel()
	w := serve(t, sdk.Plugin{Actions: actions{"read": func(ctx context.Context, host *sdk.Host, _ sdk.Action) (any, error) {
		if _, err := host.Agents(ctx, ""); err != nil {
			return nil, err
		}
		_, err := host.Companies(sdk.Detach(ctx))
		return sdk.CompanyID(ctx), err
	}}})
	companies := []string{"A", "B", "C"}
	var nested []gjson.Result
	for _, company := range companies {
		w.send(company, "performAction", `{"key":"read"}`, invocation("for-"+company, company, ""))
		nested = append(nested, w.next())
	}
	for _, at := range []int{1, 2, 0} {
		has(t, nested[at], "method", "agents.list", "paperclipInvocationId", "for-"+companies[at], "params.companyId", companies[at])
		w.answer(nested[at], []any{})
		detached := w.next()
		has(t, detached, "method", "companies.list", "paperclipInvocationId", "")
		w.answer(detached, []any{})
		has(t, w.next(), "id", companies[at], "result", companies[at])
	}
}

func TestTheConfigGuard(t *testing.T) {
	t.Parallel()
	steps := []struct {
		params string
		passes bool
	}{
		{`{"companyId":"A","config":{"a":1,"b":{"c":[2]}}}`, true},
		{`{"companyId":"B","config":{"a":2}}`, false},
		{`{"companyId":"B","config":{"b":{"c":[2.0]},"a":1}}`, true},
		// The identical replay has bound the worker to B.
		{`{"companyId":"A","config":{"a":3}}`, false},
		{`{"companyId":"B","config":{"a":4}}`, true},
		{`{"companyId":null,"config":{"a":5}}`, true},
		{`{"companyId":"A","config":{"a":6}}`, false},
	}
	for _, multi := range []bool{false, true} {
		seen := make(chan string, len(steps))
		w := serve(t, sdk.Plugin{MultiCompanyConfig: multi, ConfigChanged: func(_ context.Context, _ *sdk.Host, change sdk.ConfigChange) error {
			seen <- fmt.Sprint(change.CompanyID, " ", change.Config["a"])
			clear(change.Config)
			return nil
		}})
		for _, step := range steps {
			reply := w.call("configChanged", step.params)
			if !step.passes && !multi {
				has(t, reply, "error.code", sdk.CodeCrossTenantConfig)
			} else if got, want := receive(t, seen), gjson.Get(step.params, "companyId").Str+" "+gjson.Get(step.params, "config.a").Raw; got != want {
				t.Fatalf("the plugin saw %q, want %q", got, want)
			}
			if len(seen) > 0 {
				t.Fatalf("the plugin saw %s, which was refused", step.params)
			}
		}
	}
}

func TestASpanIsRecordedOnceAndOnlyUnderATraceparent(t *testing.T) {
	t.Parallel()
	w := serve(t, sdk.Plugin{Actions: actions{"work": func(ctx context.Context, host *sdk.Host, _ sdk.Action) (any, error) {
		for _, tracer := range []sdk.Tracer{{}, host.Tracer()} {
			span := tracer.Start(ctx, "upload")
			span.Set("files", 3)
			span.Set("ratio", math.NaN())
			span.Fail(errors.New("cut off"))
			span.End()
			span.Set("late", true)
			span.End()
		}
		return nil, nil
	}}})
	w.call("performAction", `{"key":"work"}`)
	w.call("performAction", `{"key":"work"}`, invocation("i", "A", ""))

	w.send("traced", "performAction", `{"key":"work"}`, invocation("i", "A", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"))
	span := w.next()
	has(t, span, "method", "span.record", "paperclipInvocationId", "i", "params.name", "upload",
		"params.attributes", `{"files":3,"ratio":"NaN"}`, "params.status", `{"code":2,"message":"cut off"}`)
	if start, end := span.Get("params.startTimeMs").Int(), span.Get("params.endTimeMs").Int(); start <= 0 || end < start {
		t.Errorf("the span lasts from %d to %d", start, end)
	}
	w.answer(span, nil)
	has(t, w.next(), "id", "traced")
}

type unwritable struct{}

func (unwritable) MarshalJSON() ([]byte, error) { panic("in the encoding") }

func TestAFailureEndsOneCall(t *testing.T) {
	t.Parallel()
	handled := make(chan string, 1)
	w := serve(t, sdk.Plugin{
		Actions: actions{
			"panic":  func(context.Context, *sdk.Host, sdk.Action) (any, error) { panic("boom") },
			"encode": func(context.Context, *sdk.Host, sdk.Action) (any, error) { return unwritable{}, nil },
			"denied": func(ctx context.Context, host *sdk.Host, _ sdk.Action) (any, error) {
				return nil, fmt.Errorf("noting: %w", host.LogActivity(ctx, "B", "x"))
			},
		},
		Events: []sdk.Subscription{
			{Pattern: "issue.*", Handle: func(context.Context, *sdk.Host, sdk.Event) error { panic("first") }},
			{Pattern: "issue.created", Handle: func(_ context.Context, _ *sdk.Host, event sdk.Event) error { handled <- event.ID; return nil }},
			{Pattern: "issue.created", Filter: sdk.EventFilter{AgentID: "other"}},
		},
	})
	has(t, w.call("performAction", `{"key":"panic"}`), "error.code", sdk.CodeWorkerError, "error.message", "panic: boom")
	has(t, w.call("performAction", `{"key":"encode"}`), "error.code", sdk.CodeWorkerError)
	has(t, w.call("performAction", `{"key":"absent"}`), "error.code", sdk.CodeWorkerError)
	has(t, w.call("performAction", `{"key":7}`), "error.code", sdk.CodeInvalidParams)
	has(t, w.call("validateConfig", `{}`), "error.code", sdk.CodeNotImplemented)
	has(t, w.call("loginPtyOpen", `{}`), "error.code", sdk.CodeNotImplemented)
	has(t, w.call("unheardOf", `{}`), "error.code", -32601)
	has(t, w.call("onEvent", `{"event":{"eventId":"e","eventType":"issue.created"}}`), "error.message", "panic: first")
	if got := receive(t, handled); got != "e" {
		t.Errorf("the second handler got %q", got)
	}

	w.send("outer", "performAction", `{"key":"denied"}`)
	w.write(`{"jsonrpc":"2.0","id":%s,"error":{"code":-32005,"message":"no"}}`, w.next().Get("id").Raw)
	has(t, w.next(), "id", "outer", "error.code", sdk.CodeScopeDenied, "error.message", "noting: no")

	w.write("not JSON")
	has(t, w.next(), "error.code", -32700, "@keys", `["jsonrpc","id","error"]`)
	has(t, w.call("health", `{}`), "result.status", "ok")
}

func TestStartingAndStopping(t *testing.T) {
	t.Parallel()
	w := serve(t, sdk.Plugin{
		Setup: func(_ context.Context, host *sdk.Host) error {
			host.Logger().Warn("starting", "id", host.Manifest().ID)
			return nil
		},
		Shutdown: func(context.Context, *sdk.Host) error { return nil },
		Events:   []sdk.Subscription{{Pattern: "issue.*"}},
	})
	w.send("start", "initialize", `{"manifest":{"id":"acme"},"config":{}}`)
	has(t, w.next(), "method", "log", "params", `{"level":"warn","message":"starting","meta":{"id":"acme"}}`)
	subscription := w.next()
	has(t, subscription, "params", `{"eventPattern":"issue.*","filter":null}`)
	w.answer(subscription, nil)
	has(t, w.next(), "result", `{"ok":true,"supportedMethods":["shutdown"]}`)
	has(t, w.call("initialize", `{}`), "error.code", sdk.CodeWorkerError)
	has(t, w.call("shutdown", `{}`), "@keys", `["jsonrpc","id","result"]`)
	if err := receive(t, w.ended); err != nil {
		t.Error(err)
	}
}

const workerVariable = "PLUGINSDK_TEST_WORKER"

func TestMain(m *testing.M) {
	if os.Getenv(workerVariable) == "" {
		os.Exit(m.Run())
	}
	sdk.Main(sdk.Plugin{Setup: func(context.Context, *sdk.Host) error {
		fmt.Print("a stray print")
		return nil
	}})
}

func TestAWorkerReachedThroughASymlinkedFolderStarts(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	link := filepath.Join(t.TempDir(), "lien été")
	if err := errors.Join(err, os.Symlink(filepath.Dir(self), link)); err != nil {
		t.Fatal(err)
	}
	worker := exec.Command(filepath.Join(link, filepath.Base(self)))
	worker.Env = []string{workerVariable + "=1", "GORACE=atexit_sleep_ms=0"}
	stdin, inErr := worker.StdinPipe()
	stdout, outErr := worker.StdoutPipe()
	if err := errors.Join(inErr, outErr, worker.Start()); err != nil {
		t.Fatal(err)
	}
	has(t, connect(t, stdin, stdout).call("initialize", `{}`), "result.ok", true)
	if err := errors.Join(stdin.Close(), worker.Wait()); err != nil {
		t.Errorf("with its input closed, the worker gave %v", err)
	}
}
