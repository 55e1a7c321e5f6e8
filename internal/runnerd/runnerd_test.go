package runnerd_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd/runnerdtest"
)

// supervise starts a script, and returns once it has printed a line.
func supervise(t *testing.T, script string, inherited ...*os.File) (*runnerd.Process, *exec.Cmd, runnerd.Link) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), runnerdtest.Path(t))
	cmd.ExtraFiles = inherited
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	link := runnerd.Link{ReadCloser: stdout, WriteCloser: stdin}
	process, err := runnerd.Start(t.Context(), link, environment.Spec{Path: "/bin/sh", Args: []string{"-c", script}, Grace: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(process.Stdout()).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return process, cmd, link
}

func TestSupervisorLeadsASessionAndLeavesCleanly(t *testing.T) {
	t.Parallel()
	process, supervisor, _ := supervise(t, "echo; read line; exit 4")
	if program, _ := proctree.Find(process.PID()); program.Session != supervisor.Process.Pid {
		t.Errorf("the program is in session %d, want the supervisor's own", program.Session)
	}
	_ = process.Stdin().Close()
	if exit, err := process.Wait(); err != nil || exit.Code != 4 {
		t.Errorf("Wait = %+v, %v", exit, err)
	}
	if err := supervisor.Wait(); err != nil {
		t.Errorf("the supervisor ended with %v", err)
	}
}

func TestClosedLinkCutsTheGraceShort(t *testing.T) {
	t.Parallel()
	process, supervisor, link := supervise(t, "trap '' TERM; echo; exec /bin/sleep 600")
	process.Stop()
	_ = link.Close()
	if _, err := process.Wait(); err == nil {
		t.Error("Wait knows an exit that was never reported")
	}
	_ = supervisor.Wait()
	if left, ok := proctree.Find(process.PID()); ok {
		t.Errorf("the program is left: %+v", left)
	}
}

func TestEarliestDeadlineHolds(t *testing.T) {
	t.Parallel()
	process, _, _ := supervise(t, "trap '' TERM; echo; read line")
	process.Stop()
	process.StopWithin(0)
	process.Stop()
	if exit, err := process.Wait(); err != nil || exit.Signal != "SIGKILL" {
		t.Errorf("Wait = %+v, %v", exit, err)
	}
}

func TestLinkSurvivesASuspendedSupervisor(t *testing.T) {
	t.Parallel()
	process, supervisor, _ := supervise(t, "echo; read line; echo $line")
	_ = supervisor.Process.Signal(syscall.SIGSTOP)
	_, _ = io.WriteString(process.Stdin(), "awake\n")
	_ = supervisor.Process.Signal(syscall.SIGCONT)
	if output, err := io.ReadAll(process.Stdout()); err != nil || string(output) != "awake\n" {
		t.Errorf("output = %q, %v", output, err)
	}
}

func TestAppsDescriptorsStopAtTheSupervisor(t *testing.T) {
	t.Parallel()
	process, _, _ := supervise(t, "echo; test ! -e /dev/fd/3", os.Stdout)
	if exit, err := process.Wait(); err != nil || exit.Code != 0 {
		t.Errorf("the program has descriptor 3: %+v, %v", exit, err)
	}
}

func TestSupervisorRefusesAStranger(t *testing.T) {
	t.Parallel()
	for input, want := range map[string]string{
		"":                        "read the greeting",
		"hello\n":                 "unexpected greeting",
		strings.Repeat("x", 1000): "unexpected greeting",
		"paperclip-runnerd 0\n":   "different releases",
		"paperclip-runnerd 1\n" + strings.Repeat("noise", 9): "open a stream",
	} {
		cmd := exec.CommandContext(t.Context(), runnerdtest.Path(t))
		cmd.Stdin = strings.NewReader(input)
		if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), want) {
			t.Errorf("given %.30q, got %q, %v; want a failure with %q", input, output, err, want)
		}
	}
}
