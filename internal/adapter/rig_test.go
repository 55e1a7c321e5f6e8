package adapter_test

import (
	"context"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd/runnerdtest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/workdir"
)

const canaryKey = "sk-canary-4f9a1c07d2e85b36"

// rig is one agent: a real program, behind a real gateway, in front of the scripted model.
type rig struct {
	t       *testing.T
	program adapter.Program
	model   *scripted.Server
	gateway *gateway.Gateway
	origin  string
	place   *local.Environment
	// root holds everything that the program can be expected to write.
	root string
	env  []string
	// detour wins over the adapter's own variables.
	detour []string
	// script is what the model follows.
	script scripted.Script
	// stop ends the run in progress, as the app does.
	stop context.CancelFunc
}

// outcome is all that one run gave.
type outcome struct {
	adapter.Result
	adaptertest.Transcript
	calls  []gateway.Call
	token  string
	stderr string
}

func newRig(t *testing.T, program adapter.Program) *rig {
	t.Helper()
	r := &rig{t: t, program: program, script: scripted.Directives, root: filepath.Join(t.TempDir(), "Zoë's files")}
	r.model = scripted.New(func(turn scripted.Turn) []scripted.Step { return r.script(turn) }, canaryKey)
	upstream := httptest.NewServer(r.model)
	t.Cleanup(upstream.Close)
	client, err := provider.NewClient(map[provider.ID]string{provider.Anthropic: upstream.URL, provider.OpenAI: upstream.URL + "/v1"})
	check(t, err)
	r.gateway = gateway.New(client)
	front := httptest.NewServer(r.gateway)
	t.Cleanup(front.Close)
	r.origin = front.URL

	for _, dir := range []string{"home", "tmp", "config", "scratch", "work"} {
		check(t, os.MkdirAll(r.path(dir), 0o700))
	}
	r.env = []string{"PATH=" + adaptertest.BinDir(t) + ":" + os.Getenv("PATH"), "HOME=" + r.path("home"), "TMPDIR=" + r.path("tmp")}
	r.place, err = local.New(local.Config{Supervisor: runnerdtest.Path(t), StateDir: t.TempDir()})
	check(t, err)
	t.Cleanup(r.place.Close)
	return r
}

func (r *rig) path(parts ...string) string { return filepath.Join(r.root, filepath.Join(parts...)) }

func (r *rig) run(request adapter.Request) outcome {
	r.t.Helper()
	var got outcome
	var mu sync.Mutex
	pass := r.gateway.Issue(gateway.Grant{Provider: r.program.Provider(), Key: secret.New(canaryKey), Report: func(call gateway.Call) {
		mu.Lock()
		defer mu.Unlock()
		got.calls = append(got.calls, call)
	}})
	defer pass.Revoke()
	got.token = pass.Token()
	request.GatewayURL, request.GatewayToken = gateway.BaseURL(r.origin, r.program.Provider()), pass.Token()
	request.Dialect = map[provider.ID]provider.Dialect{provider.Anthropic: provider.Messages, provider.OpenAI: provider.Responses}[r.program.Provider()]
	if request.Subscription != nil {
		request.GatewayURL, request.GatewayToken = "", ""
	}
	request.ConfigDir, request.ScratchDir, request.AsRoot = r.path("config"), r.path("scratch"), os.Geteuid() == 0
	request.Folder, request.Companion = r.path("work"), filepath.Join(adaptertest.BinDir(r.t), "claude")
	request.Workspace = workdir.Folder(request.Folder)

	process := r.start(request)
	request.Stop = process.Stop
	ctx, cancel := context.WithTimeout(r.t.Context(), 2*time.Minute)
	defer cancel()
	r.stop = cancel
	context.AfterFunc(ctx, process.Stop)
	stderr := make(chan []byte)
	go func() {
		text, _ := io.ReadAll(process.Stderr())
		stderr <- text
	}()
	result := r.program.Converse(ctx, request, process.Stdin(), process.Stdout(), got.Add)
	got.stderr = string(<-stderr)
	exit, err := process.Wait()
	check(r.t, err)
	pass.Revoke()
	got.Result = r.program.Conclude(result, exit.Code, got.stderr)
	got.CheckTools(r.t)
	return got
}

func (r *rig) start(request adapter.Request) environment.Process {
	r.t.Helper()
	launch, err := r.program.Launch(request)
	check(r.t, err)
	spec := environment.Spec{Path: launch.Command, Args: launch.Args, Dir: r.path("work"), Files: launch.Files, Pipes: launch.Pipes, Grace: time.Second}
	if !filepath.IsAbs(spec.Path) {
		spec.Path = filepath.Join(adaptertest.BinDir(r.t), spec.Path)
	}
	spec.Env = append(spec.Env, r.env...)
	for name, value := range launch.Env {
		spec.Env = append(spec.Env, name+"="+value)
	}
	spec.Env = append(spec.Env, r.detour...)
	process, err := r.place.Start(r.t.Context(), spec)
	check(r.t, err)
	return process
}

func (r *rig) succeed(request adapter.Request) outcome {
	r.t.Helper()
	got := r.run(request)
	if got.Failure != "" {
		r.t.Fatalf("the run failed:\n%s", got)
	}
	return got
}

func (r *rig) lastRequest() scripted.Request {
	requests := r.model.Requests()
	return requests[len(requests)-1]
}

func (o outcome) String() string {
	return fmt.Sprintf("%+v\n%scalls: %+v\nstderr: %s", o.Result, o.Transcript, o.calls, o.stderr)
}

func script(directives ...string) string {
	return "# Task\n\nscript: " + strings.Join(directives, "\nscript: ") + "\n"
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
