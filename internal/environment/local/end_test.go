package local_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

const brief = 50 * time.Millisecond

func TestEveryEndTakesTheWholeTree(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		end  func(t *testing.T, r run, supervisor int)
		want environment.Exit
	}{
		"the program exits": {func(_ *testing.T, r run, _ int) { _ = r.Stdin().Close() }, success},
		"Stop, twice":       {func(_ *testing.T, r run, _ int) { r.Stop(); r.Stop() }, terminated},
		"SIGTERM":           {func(t *testing.T, _ run, supervisor int) { send(t, supervisor, syscall.SIGTERM) }, terminated},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			state := t.TempDir()
			env := open(t, state)
			r := start(t, env, script("echo $PPID; "+stubborn+"exec cat", brief))
			supervisor, orphan := readPID(t, r.stdout), readPID(t, r.stdout)
			test.end(t, r, supervisor)
			r.finish(t, test.want)
			r.Stop()
			wantGone(t, r.PID(), supervisor, orphan)
			if records, _ := os.ReadDir(state); env.Busy() || len(records) > 0 {
				t.Error("the run is still on record")
			}
		})
	}
}

func TestGrace(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		script, output string
		grace          time.Duration
		want           environment.Exit
	}{
		"lets a program clean up":      {`trap 'sleep 0.1 && echo saved; exit 3' TERM; echo $$; while :; do sleep 1; done`, "saved\n", time.Hour, environment.Exit{Code: 3}},
		"ends in SIGKILL":              {`trap '' TERM; echo $$; read line`, "", brief, killed},
		"wakes a suspended program":    {`echo $$; kill -STOP $$; read line`, "", time.Hour, terminated},
		"reaches a late orphan":        {`trap 'trap - TERM; sleep 600 & exit' TERM; echo $$; while :; do :; done`, "", time.Hour, success},
		"outruns a program that forks": {`trap '' TERM; echo $$; while :; do (sleep 60 &); done`, "", brief, killed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t, open(t, t.TempDir()), script(test.script, test.grace))
			readPID(t, r.stdout)
			r.Stop()
			if output, _ := r.finish(t, test.want); output != test.output {
				t.Errorf("output = %q, want %q", output, test.output)
			}
		})
	}
}

func TestSignalToTheProgramsGroupMissesTheSupervisor(t *testing.T) {
	t.Parallel()
	start(t, open(t, t.TempDir()), script("kill -KILL 0", 0)).finish(t, killed)
}

func TestProgramDoesNotIgnoreSIGPIPE(t *testing.T) {
	t.Parallel()
	start(t, open(t, t.TempDir()), script("kill -PIPE $$", 0)).finish(t, environment.Exit{Code: -1, Signal: "SIGPIPE"})
}

func TestKilledAppLeavesNoProcess(t *testing.T) {
	t.Parallel()
	app, output := startApp(t, t.TempDir(), "echo $PPID; echo $$; "+stubborn+"read line")
	supervisor, program, orphan := readPID(t, output), readPID(t, output), readPID(t, output)
	send(t, app.Process.Pid, syscall.SIGKILL)
	eventually(t, "the run is gone", func() bool { return !running(supervisor) && !running(program) && !running(orphan) })
}

func TestKilledAppWithAFloodOfOutput(t *testing.T) {
	t.Parallel()
	app, output := startApp(t, t.TempDir(), "echo $PPID; echo $$; trap '' TERM PIPE; exec yes")
	supervisor, program := readPID(t, output), readPID(t, output)
	send(t, app.Process.Pid, syscall.SIGKILL)
	eventually(t, "the run is gone", func() bool { return !running(supervisor) && !running(program) })
}

func TestNewSparesTheRunsOfAnotherDataFolder(t *testing.T) {
	t.Parallel()
	original, duplicate := t.TempDir(), filepath.Join(t.TempDir(), "copy")
	r := start(t, open(t, original), script("cat", 0))
	if err := os.CopyFS(duplicate, os.DirFS(original)); err != nil {
		t.Fatal(err)
	}
	open(t, duplicate)
	_ = r.Stdin().Close()
	r.finish(t, success)
}

func TestClose(t *testing.T) {
	t.Parallel()
	env := open(t, t.TempDir())
	r := start(t, env, script(stubborn+"read line", time.Hour))
	orphan := readPID(t, r.stdout)
	unread := start(t, env, script("exec yes", time.Hour))
	stuck := start(t, env, script("echo $PPID; exec sleep 60", time.Hour))
	send(t, readPID(t, stuck.stdout), syscall.SIGSTOP)

	env.Close()
	if running(orphan) || running(r.PID()) || running(unread.PID()) || running(stuck.PID()) || env.Busy() {
		t.Error("Close returned while a run was alive")
	}
	r.finish(t, terminated)
	_, err := env.Start(t.Context(), script("true", 0))
	wantKind(t, err, fault.Unavailable)
}
