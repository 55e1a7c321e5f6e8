package tether_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/tether"
)

const appVariable = "TETHER_TEST_FIFO"

// stubborn holds the FIFO named by $1 open in a child that ignores polite signals.
const stubborn = `trap '' TERM HUP; (echo up; exec sleep 600) >"$1" & wait`

func TestMain(m *testing.M) {
	if fifo := os.Getenv(appVariable); fifo != "" {
		_, _, _ = shell(stubborn, fifo).Output(context.Background())
		return
	}
	os.Exit(m.Run())
}

func shell(script string, args ...string) tether.Command {
	return tether.Command{Path: "/bin/sh", Args: append([]string{"-c", script, "sh"}, args...), Env: []string{"PATH=" + os.Getenv("PATH")}}
}

// outlive calls start with a FIFO, calls stop once a process holds that open, and returns when none does.
func outlive(t *testing.T, start func(fifo string), stop func()) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	start(path)
	fifo, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer fifo.Close()
	lines := bufio.NewReader(fifo)
	if _, err := lines.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	stop()
	if _, err := lines.ReadByte(); !errors.Is(err, io.EOF) {
		t.Errorf("want the FIFO closed, got %v", err)
	}
}

func TestOutputGivesBothStreamsAndTheExit(t *testing.T) {
	t.Parallel()
	stdout, stderr, err := shell(`echo "$1${HOME:-}"; echo trouble >&2; sleep 600 & exit 3`, "a $b").Output(t.Context())
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 3 || stdout != "a $b\n" || stderr != "trouble\n" {
		t.Errorf("got %q, %q, %v", stdout, stderr, err)
	}
}

func TestTheEndOfTheContextEndsTheTree(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancelCause(t.Context())
	enough, ended := errors.New("enough"), make(chan error)
	outlive(t, func(fifo string) {
		go func() {
			_, _, err := shell(stubborn, fifo).Output(ctx)
			ended <- err
		}()
	}, func() { cancel(enough) })
	if err := <-ended; !errors.Is(err, enough) {
		t.Errorf("want the context's cause, got %v", err)
	}
}

func TestKillingTheAppEndsTheTree(t *testing.T) {
	t.Parallel()
	app := exec.Command(os.Args[0])
	outlive(t, func(fifo string) {
		app.Env = append(os.Environ(), appVariable+"="+fifo)
		if err := app.Start(); err != nil {
			t.Fatal(err)
		}
	}, func() {
		_ = app.Process.Kill()
		_ = app.Wait()
	})
}
