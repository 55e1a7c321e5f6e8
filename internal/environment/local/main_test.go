package local_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd/runnerdtest"
)

// The test binary plays these parts when it is started with the name as its first argument.
var parts = map[string]func(args []string) error{
	"stubborn": playStubborn,
	"app":      playApp,
	"find": func([]string) error {
		path, err := local.FindSupervisor()
		fmt.Print(path)
		return err
	},
}

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && parts[os.Args[1]] != nil {
		if err := parts[os.Args[1]](os.Args[2:]); err != nil {
			fmt.Print(err)
		}
		syscall.Exit(0)
	}
	m.Run()
}

// playStubborn leaves its session, ignores SIGTERM and prints its id.
func playStubborn([]string) error {
	if _, err := syscall.Setsid(); err != nil {
		return err
	}
	signal.Ignore(syscall.SIGTERM, syscall.SIGPIPE)
	fmt.Println(os.Getpid())
	time.Sleep(time.Minute)
	return nil
}

// playApp runs a script and passes on its output.
func playApp(args []string) error {
	env, err := local.New(local.Config{Supervisor: args[0], StateDir: args[1]})
	if err != nil {
		return err
	}
	process, err := env.Start(context.Background(), script(args[2], time.Hour))
	if err != nil {
		return err
	}
	_, err = io.Copy(os.Stdout, process.Stdout())
	return err
}

// stubborn is the command for an orphan that has left its session and ignores SIGTERM.
const stubborn = `("$SELF" stubborn &); `

func self() string {
	path, _ := os.Executable()
	return path
}

func script(text string, grace time.Duration) environment.Spec {
	return environment.Spec{
		Path: "/bin/sh", Args: []string{"-c", text}, Dir: "/", Grace: grace,
		Env: []string{"PATH=/usr/bin:/bin", "SELF=" + self()},
	}
}

func open(t testing.TB, stateDir string) *local.Environment {
	t.Helper()
	env, err := local.New(local.Config{Supervisor: runnerdtest.Path(t), StateDir: stateDir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(env.Close)
	return env
}

type run struct {
	environment.Process
	stdout *bufio.Reader
}

func start(t testing.TB, env *local.Environment, spec environment.Spec) run {
	t.Helper()
	process, err := env.Start(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return run{process, bufio.NewReader(process.Stdout())}
}

// finish reads what is left of the output and checks the exit.
func (r run) finish(t testing.TB, want environment.Exit) (stdout, stderr string) {
	t.Helper()
	errorOutput := make(chan []byte)
	go func() {
		text, _ := io.ReadAll(r.Stderr())
		errorOutput <- text
	}()
	text, err := io.ReadAll(r.stdout)
	if err != nil {
		t.Error(err)
	}
	stdout, stderr = string(text), string(<-errorOutput)
	if exit, err := r.Wait(); err != nil || exit != want {
		t.Errorf("Wait = %+v, %v; want %+v (stderr %.200q)", exit, err, want, stderr)
	}
	return stdout, stderr
}

// startApp runs a script under an app of its own, for the test to kill.
func startApp(t *testing.T, stateDir, text string) (*exec.Cmd, *bufio.Reader) {
	t.Helper()
	return launchApp(t, exec.CommandContext(t.Context(), self(), "app", runnerdtest.Path(t), stateDir, text))
}

func launchApp(t *testing.T, app *exec.Cmd) (*exec.Cmd, *bufio.Reader) {
	t.Helper()
	stdout, err := app.StdoutPipe()
	if err == nil {
		err = app.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = app.Wait() })
	return app, bufio.NewReader(stdout)
}

func readPID(t *testing.T, r *bufio.Reader) (pid int) {
	t.Helper()
	line, _ := r.ReadString('\n')
	if _, err := fmt.Sscan(line, &pid); err != nil || pid <= 1 {
		t.Fatalf("got %q for a process id", line)
	}
	return pid
}

func send(t *testing.T, pid int, sig syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, sig); err != nil {
		t.Fatal(err)
	}
}

func running(pid int) bool {
	process, ok := proctree.Find(pid)
	return ok && !process.Zombie
}

// wantGone accepts not even a zombie.
func wantGone(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		if process, ok := proctree.Find(pid); ok {
			t.Errorf("a process is left: %+v", process)
		}
	}
}

// eventually polls, for changes in processes that are not the test's to wait for.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func wantKind(t *testing.T, err error, kind fault.Kind) {
	t.Helper()
	if fault.KindOf(err) != kind {
		t.Fatalf("got %v, want a fault of kind %d", err, kind)
	}
}

var (
	success    = environment.Exit{}
	terminated = environment.Exit{Code: -1, Signal: "SIGTERM"}
	killed     = environment.Exit{Code: -1, Signal: "SIGKILL"}
)
