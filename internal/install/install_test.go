package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/install"
	"github.com/paperclip-desktop/paperclip-desktop/internal/install/installtest"
)

var agent = registry.Program{Name: "Agent", Command: "agent", Package: "agent", Version: "1.2.3", InstallBytes: 1 << 20}

// rig is an Installer, the real npm, and a registry.
type rig struct {
	*install.Installer
	*installtest.Registry
	t        *testing.T
	dir, npm string
	env      []string
	changes  chan struct{}
}

func newRig(t *testing.T) *rig {
	t.Helper()
	npm, err := exec.LookPath("npm")
	if err != nil {
		t.Fatal("npm is missing: `make test` says how to get it")
	}
	r := &rig{t: t, Registry: installtest.Serve(t), npm: npm, dir: filepath.Join(t.TempDir(), "Zoë's data", "programs"), changes: make(chan struct{}, 1024)}
	r.env = append(adaptertest.Offline(t), "PATH="+os.Getenv("PATH"), "HOME="+t.TempDir(), "npm_config_registry="+r.URL)
	r.Installer = install.New(r.dir, func() { r.changes <- struct{}{} })
	t.Cleanup(r.Close)
	return r
}

func (r *rig) until(program registry.Program, reached func(install.Status) bool) install.Status {
	r.t.Helper()
	timeout := time.After(time.Minute)
	for {
		status := r.Status(program)
		if reached(status) {
			return status
		}
		select {
		case <-r.changes:
		case <-timeout:
			r.t.Fatalf("the install is stuck at %+v", status)
		}
	}
}

func (r *rig) install(program registry.Program) install.Status {
	r.t.Helper()
	r.Start(program, r.npm, r.env)
	return r.until(program, func(s install.Status) bool { return s.Phase != install.Installing })
}

func (r *rig) checkFolder(path string, want ...string) {
	r.t.Helper()
	entries, _ := os.ReadDir(filepath.Join(r.dir, path))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, want) {
		r.t.Errorf("%s holds %q, want %q", path, names, want)
	}
}

func (r *rig) checkFailed(program registry.Program, reason string) {
	r.t.Helper()
	if status := r.install(program); status.Phase != install.Failed || !strings.Contains(status.Message, reason) || r.Path(program) != "" {
		r.t.Errorf("want a failure with %q, got %+v", reason, status)
	}
	r.checkFolder("agent")
}

func TestInstallsOnceOverWhatAKilledTryLeft(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.env = append(r.env, "npm_config_global=true", "npm_config_bin_links=false")
	adaptertest.WriteFile(t, filepath.Join(r.dir, "agent/1.2.3.partial/node_modules/.bin/agent"), installtest.Working)
	adaptertest.WriteFile(t, filepath.Join(r.dir, "agent/1.0.0/node_modules/.bin/agent"), installtest.Working)
	if status := r.Status(agent); status.Phase != install.Idle || r.Path(agent) != "" {
		t.Errorf("half an install counts as %+v", status)
	}

	r.Start(agent, r.npm, r.env)
	if status := r.install(agent); status.Phase != install.Installed {
		t.Fatalf("got %+v", status)
	}
	later := install.New(r.dir, func() { t.Error("an installed program is installed again") })
	later.Start(agent, r.npm, r.env)
	later.Close()
	if output, err := exec.Command(later.Path(agent)).Output(); string(output) != "agent 1.2.3\n" || r.Downloads.Load() != 1 {
		t.Errorf("after %d downloads the program gave %q, %v", r.Downloads.Load(), output, err)
	}
	r.checkFolder("agent", "1.2.3")
	r.checkFolder("agent/1.2.3", "node_modules", "package.json")
}

func TestAProgramThatDoesNotRunIsNotInstalled(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Executable.Store(installtest.Broken)
	r.checkFailed(agent, "does not run. Try again, or follow the vendor's instructions. It said: no build for this computer")
	r.Executable.Store(installtest.Working)
	if status := r.install(agent); status.Phase != install.Installed {
		t.Errorf("the second try gave %+v", status)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	newer := agent
	newer.Version = "9.0.0"
	r.checkFailed(newer, "does not have agent 9.0.0")
	r.env = append(r.env, "npm_config_fetch_retries=0")
	r.Down.Store(true)
	r.checkFailed(agent, "could not reach its registry")
	r.npm = filepath.Join(r.dir, "npm")
	r.checkFailed(agent, "no such file")
}

func TestProgressShowsAndCloseLeavesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Stall.Store(true)
	r.Start(agent, r.npm, r.env)
	status := r.until(agent, func(s install.Status) bool { return s.Bytes > 100<<10 })
	if status.Phase != install.Installing || status.TotalBytes < status.Bytes || r.Path(agent) != "" {
		t.Errorf("half way: %+v", status)
	}
	r.Close()
	r.checkFailed(agent, "was stopped")
}
