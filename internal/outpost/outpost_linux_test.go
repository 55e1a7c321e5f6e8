package outpost_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/install/installtest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/outpost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd/runnerdtest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink"
	"github.com/paperclip-desktop/paperclip-desktop/internal/sshlink/sshtest"
)

// rig is an SSH host whose folder tools comes first on its PATH.
type rig struct {
	outpost.Launch
	t           *testing.T
	home, tools string
	notices     []string
}

func newRig(t *testing.T) *rig {
	t.Helper()
	npm, err := exec.LookPath("npm")
	check(t, err)
	tools, err := os.MkdirTemp("", "tools-") //nolint:usetesting // Another user must be able to reach it.
	check(t, err)
	check(t, os.Chmod(tools, 0o755))
	t.Cleanup(func() { _ = os.RemoveAll(tools) })
	host := sshtest.Start(t, "/bin/sh", append(adaptertest.Offline(t), "PATH="+tools+":"+filepath.Dir(npm)+":/usr/bin:/bin")...)
	shell, err := sshlink.Dialer{
		Config: sshlink.Config{Host: "127.0.0.1", Port: host.Port, Username: sshtest.User, KnownHosts: host.KnownHosts},
		Key:    secret.New(host.PrivateKey), Patience: time.Minute,
	}.Dial(t.Context())
	check(t, err)
	t.Cleanup(shell.Close)
	r := &rig{t: t, home: host.Home, tools: tools}
	r.Launch = outpost.Launch{Machine: shell, Base: "Zoë's $things", Patience: time.Minute, Notice: r.notice, Binary: func(string) ([]byte, error) {
		return os.ReadFile(runnerdtest.Path(t))
	}}
	return r
}

func (r *rig) notice(words string) { r.notices = append(r.notices, words) }

func (r *rig) addTool(name, script string) {
	check(r.t, os.WriteFile(filepath.Join(r.tools, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want %q", err, words)
	}
}

func TestOnlyTheRightSupervisorIsUsed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for range 2 {
		client, err := r.Start(t.Context())
		check(t, err)
		client.Close()
	}
	if len(r.notices) != 1 {
		t.Errorf("two starts made the uploads %q", r.notices)
	}

	var asked string
	r.Binary = func(arch string) ([]byte, error) {
		asked = arch
		return []byte("#!/bin/sh\necho paperclip-outpost 99\n"), nil
	}
	_, err := r.Start(t.Context())
	refused(t, err, `speaks the protocol "99"`)
	if asked != runtime.GOARCH {
		t.Errorf("it asked for %s", asked)
	}
	r.addTool("uname", "echo Linux aarch64")
	r.Binary = func(arch string) ([]byte, error) { return []byte("#!/bin/sh\necho built for " + arch), nil }
	_, err = r.Start(t.Context())
	refused(t, err, "The shell said: built for arm64")
	r.addTool("uname", "echo FreeBSD amd64")
	_, err = r.Start(t.Context())
	refused(t, err, "is FreeBSD on amd64")
}

// damaging changes what is uploaded, and leaves it a valid archive of nothing.
type damaging struct{ outpost.Machine }

func (d damaging) Run(ctx context.Context, script, _ string) (string, error) {
	return d.Machine.Run(ctx, script, "H4sIAAAAAAAAAwMAAAAAAAAAAAA=\n")
}

func (damaging) Open(context.Context, string) (io.ReadWriteCloser, error) {
	panic("a damaged supervisor was started")
}

func TestADamagedUploadIsNotKept(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Machine = damaging{r.Machine}
	r.Binary = func(string) ([]byte, error) { return []byte("whole"), nil }
	_, err := r.Start(t.Context())
	refused(t, err, "did not arrive whole")
	if left, err := os.ReadDir(filepath.Join(r.home, r.Base, "bin")); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestAProgramIsInstalledAtItsVersionOrNamed(t *testing.T) {
	t.Parallel()
	r, registry := newRig(t), installtest.Serve(t)
	check(t, os.WriteFile(filepath.Join(r.home, ".npmrc"), []byte("registry="+registry.URL), 0o644))
	client, err := r.Start(t.Context())
	check(t, err)
	defer client.Close()
	agent := outpost.Program{Name: "Agent", Command: "agent", Package: "agent", Version: "1.2.3"}
	provides := func(want string) {
		t.Helper()
		if found, err := client.Provide(t.Context(), agent, r.home, r.notice); err != nil || !strings.HasPrefix(found, want) {
			t.Fatalf("got %q, %v; want it under %s", found, err, want)
		}
	}
	r.addTool("agent", "echo agent 1.2.3")
	provides(r.tools)
	r.addTool("agent", "echo agent 1.2.30")
	provides(client.Info.Base)
	provides(client.Info.Base)
	if registry.Downloads.Load() != 1 || r.notices[len(r.notices)-1] != "Installing Agent 1.2.3 there…" {
		t.Errorf("%d downloads, and the notices %q", registry.Downloads.Load(), r.notices)
	}

	agent.Version = "9.0.0"
	_, err = client.Provide(t.Context(), agent, r.home, r.notice)
	refused(t, err, "could not install Agent 9.0.0")
	agent.Node = 999
	_, err = client.Provide(t.Context(), agent, r.home, r.notice)
	refused(t, err, "needs Node.js 999")
}
