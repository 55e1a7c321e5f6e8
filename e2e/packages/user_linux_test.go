//go:build packages

package packages_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
)

const (
	patience = 90 * time.Second
	nobody   = 65534
)

// user is an ordinary user with a new home, a screen and a keychain: nobody if root runs the tests.
type user struct {
	t          *testing.T
	home       string
	env        []string
	credential *syscall.Credential
	bus        *dbus.Conn
}

func logIn(t *testing.T) *user {
	t.Helper()
	home, err := os.MkdirTemp("/tmp", "home ") //nolint:usetesting // Another user must be able to reach it.
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(home)) })
	keyring := keychaintest.Start(t)
	u := &user{t: t, home: home, env: []string{
		"PATH=/usr/bin:/bin", "HOME=" + home, "XDG_RUNTIME_DIR=" + home, "SHELL=/bin/sh", "LANG=C.UTF-8",
		keyring.Env(), "AT_SPI_BUS_ADDRESS=" + keyring.Address,
	}}
	if os.Geteuid() == 0 {
		u.credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		u.own(home)
		socket, _, _ := strings.Cut(strings.TrimPrefix(keyring.Address, "unix:path="), ",")
		u.own(filepath.Dir(socket))
	}
	u.bus, err = dbus.Connect(keyring.Address)
	check(t, err)
	t.Cleanup(func() { _ = u.bus.Close() })

	screen := u.command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset")
	output, err := screen.StdoutPipe()
	check(t, err)
	u.start(screen)
	number, err := bufio.NewReader(output).ReadString('\n')
	check(t, err)
	u.env = append(u.env, "DISPLAY=:"+strings.TrimSpace(number))
	u.start(u.command("/usr/libexec/at-spi2-registryd"))
	u.start(u.command("openbox", "--sm-disable"))
	u.eventually("the desktop to start", func() bool {
		return u.command("wmctrl", "-m").Run() == nil && u.ask(desktopElement, accessible+".GetChildren").Err == nil
	})
	return u
}

func (u *user) dataDir() string { return filepath.Join(u.home, ".local", "share", "paperclip-desktop") }

func (u *user) own(folder string) {
	u.t.Helper()
	if u.credential != nil {
		run(u.t, exec.Command("chown", "--recursive", fmt.Sprintf("%d:%[1]d", nobody), folder))
	}
}

// command gives a program a process group of its own, so that its children can be found.
func (u *user) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = u.home, u.env
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: u.credential, Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

func (u *user) run(name string, args ...string) string {
	u.t.Helper()
	return run(u.t, u.command(name, args...))
}

// refused returns what a command said, which must fail.
func (u *user) refused(name string, args ...string) string {
	u.t.Helper()
	output, err := u.command(name, args...).CombinedOutput()
	if err == nil {
		u.t.Fatalf("%s %q succeeded: %s", name, args, output)
	}
	return string(output)
}

// start runs a program, and ends it with all that it started when the test ends.
func (u *user) start(cmd *exec.Cmd) {
	u.t.Helper()
	check(u.t, cmd.Start())
	u.t.Cleanup(func() {
		// Asking first lets Xvfb remove its socket. Errors say only that all have ended.
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	})
}

// eventually polls, since what it waits for happens in other programs.
func (u *user) eventually(what string, happened func() bool) {
	u.t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.t.Fatalf("waited %v for %s", patience, what)
		}
	}
}
