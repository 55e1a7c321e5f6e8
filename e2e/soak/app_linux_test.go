package soak_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/soak/rest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
)

// app is the instance's process, through all of its lives.
type app struct {
	*soak
	command *exec.Cmd
	clock   io.WriteCloser
	output  io.Reader
	// offset is how far its clock is from this computer's.
	offset time.Duration
	// origin is nil while it is down.
	origin atomic.Pointer[string]
}

func (a *app) start() {
	a.t.Helper()
	a.spawn()
	line, err := bufio.NewReader(a.output).ReadString('\n')
	if err != nil {
		a.t.Fatalf("the app did not start:\n%s", a.log())
	}
	a.origin.Store(new(strings.TrimSpace(line)))
}

// spawn is start, without waiting for the app to answer.
func (a *app) spawn() {
	a.t.Helper()
	log, err := os.OpenFile(a.path("log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	check(a.t, err)
	defer log.Close()
	a.command = exec.Command(a.path("bin", "app"), "-data-dir", a.path("data"), "-supervisor", a.path("bin", runnerd.Program), "-model", a.model.url)
	a.command.Env = []string{"HOME=" + a.path("home"), "TMPDIR=" + a.path("tmp"), "SHELL=/bin/sh", "PATH=/usr/bin:/bin", a.keyring.Env()}
	a.command.Stderr = log
	a.clock, err = a.command.StdinPipe()
	check(a.t, err)
	a.output, err = a.command.StdoutPipe()
	check(a.t, err)
	check(a.t, a.command.Start())
	a.jump(0)
}

func (a *app) jump(by time.Duration) {
	a.t.Helper()
	a.offset += by
	if _, err := fmt.Fprintln(a.clock, a.offset); err != nil {
		a.t.Fatalf("the app has died by itself:\n%s", a.log())
	}
}

func (a *app) kill() {
	a.t.Helper()
	check(a.t, a.command.Process.Kill())
	a.origin.Store(nil)
	_ = a.command.Wait() // Its state is what counts.
	if status, _ := a.command.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGKILL {
		a.t.Fatalf("the app has died by itself:\n%s", a.log())
	}
}

func (a *app) quit() {
	a.t.Helper()
	check(a.t, a.clock.Close())
	defer time.AfterFunc(patience, func() { _ = a.command.Process.Signal(syscall.SIGQUIT) }).Stop()
	err := a.command.Wait()
	a.origin.Store(nil)
	if err != nil {
		a.t.Fatalf("the app did not quit cleanly: %v\n%s", err, a.log())
	}
}

// api reports false while the app is down.
func (a *app) api() (rest.Client, bool) {
	origin := a.origin.Load()
	if origin == nil {
		return rest.Client{}, false
	}
	return rest.Client{Base: *origin + "/api"}, true
}

func (a *app) log() string {
	content, _ := os.ReadFile(a.path("log")) // An empty log says as much.
	return string(content)
}
