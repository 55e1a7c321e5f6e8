package window_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
)

const patience = 90 * time.Second

// desktop is a private screen with a window manager, a keychain and an accessibility bus.
type desktop struct {
	t    *testing.T
	bus  string
	home string
	env  []string
}

func startDesktop(t *testing.T) *desktop {
	t.Helper()
	keyring := keychaintest.Start(t)
	home := t.TempDir()
	d := &desktop{t: t, bus: keyring.Address, home: home, env: []string{
		"PATH=" + filepath.Join(home, "bin") + ":" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home, "LANG=C.UTF-8", "GSETTINGS_BACKEND=memory",
		keyring.Env(), "AT_SPI_BUS_ADDRESS=" + keyring.Address,
	}}
	d.installBrowser()

	screen := d.command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset")
	output, err := screen.StdoutPipe()
	d.must(err)
	d.start(screen)
	number, err := bufio.NewReader(output).ReadString('\n')
	d.must(err)
	d.env = append(d.env, "DISPLAY=:"+strings.TrimSpace(number))

	registry := "/usr/libexec/at-spi2-registryd"
	if _, err := os.Stat(registry); err != nil {
		registry = "/usr/lib/at-spi2-registryd"
	}
	d.start(d.command(registry))
	d.start(d.command("openbox", "--sm-disable"))
	d.eventually("the window manager to start", func() bool { return d.command("wmctrl", "-m").Run() == nil })
	return d
}

// installBrowser stands in for the user's browser with a script that notes what it is given,
// and any of the window's own settings that it has inherited.
func (d *desktop) installBrowser() {
	d.t.Helper()
	d.must(os.Mkdir(filepath.Join(d.home, "bin"), 0o700))
	script := filepath.Join(d.home, "bin", "xdg-open")
	// Another process writes it: a descriptor of ours could be in a child of a parallel test, and make it busy.
	d.run("sh", "-c", `printf '%s\n' '#!/bin/sh' 'printf %s "$1$GDK_GL$WEBKIT_DISABLE_COMPOSITING_MODE" > "$HOME/browsed"' > "$0" && chmod +x "$0"`, script)
}

// awaitFile waits until a file in the home folder holds content.
func (d *desktop) awaitFile(name, content string) {
	d.t.Helper()
	d.eventually(fmt.Sprintf("%s to hold %q", name, content), func() bool {
		held, err := os.ReadFile(filepath.Join(d.home, name))
		return err == nil && strings.Contains(string(held), content)
	})
}

// awaitFront waits until the window with a title has the focus.
func (d *desktop) awaitFront(title string) {
	d.t.Helper()
	d.eventually(fmt.Sprintf("%q to be in front", title), func() bool {
		return d.output("xdotool", "getactivewindow", "getwindowname") == title
	})
}

// output is empty if the program fails.
func (d *desktop) output(name string, args ...string) string {
	said, _ := d.command(name, args...).Output()
	return strings.TrimSpace(string(said))
}

// command gives a program a process group of its own, so that its children can be found.
func (d *desktop) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = d.env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

// start runs a program until the test ends. The channel is closed when it has exited.
func (d *desktop) start(cmd *exec.Cmd) <-chan struct{} {
	d.t.Helper()
	if err := cmd.Start(); err != nil {
		d.t.Fatalf("%v; `make test` builds and installs what this test needs", err)
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // The outcome stays in cmd.ProcessState.
	}()
	d.t.Cleanup(func() {
		// Asking first lets Xvfb remove its socket.
		_ = cmd.Process.Signal(syscall.SIGTERM)
		select {
		case <-exited:
		case <-time.After(10 * time.Second):
		}
		if err := syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL); !errors.Is(err, syscall.ESRCH) {
			d.must(err)
		}
		<-exited
	})
	return exited
}

func (d *desktop) run(name string, args ...string) {
	d.t.Helper()
	if output, err := d.command(name, args...).CombinedOutput(); err != nil {
		d.t.Fatalf("%s %q: %v\n%s", name, args, err, output)
	}
}

// eventually polls, since what it waits for happens in other programs.
func (d *desktop) eventually(what string, happened func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("waited %v for %s", patience, what)
		}
	}
}

func (d *desktop) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}
