package local_test

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// These tests need a mark that outlasts a process's environment and its session.

func TestNewEndsWhatAnEarlierAppLeft(t *testing.T) {
	t.Parallel()
	for name, sig := range map[string]syscall.Signal{
		"its supervisor was killed too":   syscall.SIGKILL,
		"its supervisor is still at work": syscall.SIGCONT,
		"its supervisor is stuck":         syscall.SIGSTOP,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			state := t.TempDir()
			app, output := startApp(t, state, "echo $PPID; echo $$; "+stubborn+"exec sleep 60")
			supervisor, program, orphan := readPID(t, output), readPID(t, output), readPID(t, output)
			send(t, app.Process.Pid, syscall.SIGSTOP)
			send(t, supervisor, sig)
			send(t, app.Process.Pid, syscall.SIGKILL)

			open(t, state)
			if running(supervisor) || running(program) || running(orphan) {
				t.Error("New returned while the earlier run was alive")
			}
			if records, _ := os.ReadDir(state); len(records) > 0 {
				t.Errorf("records are left: %v", records)
			}
		})
	}
}

func TestOwns(t *testing.T) {
	t.Parallel()
	env, other := open(t, t.TempDir()), open(t, t.TempDir())
	if env.Busy() {
		t.Error("busy before any run")
	}
	browser := exec.CommandContext(t.Context(), "sleep", "60")
	if err := browser.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = browser.Wait() })
	foreign := start(t, other, script("cat", 0))
	r := start(t, env, script(`(env -i "$SELF" stubborn &); cat`, 0))
	orphan := readPID(t, r.stdout)

	if !env.Busy() || !env.Owns(r.PID()) || !env.Owns(orphan) {
		t.Error("a process of the run is not owned")
	}
	for _, pid := range []int{-1, 0, 1, os.Getpid(), os.Getppid(), browser.Process.Pid, foreign.PID()} {
		if env.Owns(pid) {
			t.Errorf("process %d is owned", pid)
		}
	}
	r.Stop()
	_, _ = r.Wait()
}
