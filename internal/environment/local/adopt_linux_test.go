package local_test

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

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd/runnerdtest"
)

// nameless is stubborn with an empty environment as well.
const nameless = `(env -i "$SELF" stubborn &); `

func TestKilledSupervisorLeavesNoProcess(t *testing.T) {
	t.Parallel()
	env := open(t, t.TempDir())
	neighbour := start(t, env, script("cat", 0))
	r := start(t, env, script("echo $PPID; "+nameless+"exec sleep 60", time.Hour))
	supervisor, orphan := readPID(t, r.stdout), readPID(t, r.stdout)

	send(t, supervisor, syscall.SIGKILL)
	eventually(t, "the orphan is gone", func() bool {
		owned := env.Owns(orphan)
		alive := running(orphan)
		if alive && !owned {
			t.Fatal("an adopted process is not owned")
		}
		return !alive
	})
	if _, err := r.Wait(); err == nil || !strings.Contains(err.Error(), "supervisor was lost") {
		t.Errorf("Wait = %v, want the supervisor's loss", err)
	}
	wantGone(t, supervisor, r.PID(), orphan)
	_ = neighbour.Stdin().Close()
	neighbour.finish(t, success)
}

func TestOtherChildrenOfTheAppAreLeftAlone(t *testing.T) {
	t.Parallel()
	env := open(t, t.TempDir())
	unwaited := exec.Command("/bin/sh", "-c", "exit 9")
	if err := unwaited.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the child exits", func() bool { return !running(unwaited.Process.Pid) })
	output, err := exec.Command("/bin/sh", "-c", "sleep 60 >/dev/null 2>&1 & echo $!").Output()
	if err != nil {
		t.Fatal(err)
	}
	browser := readPID(t, bufio.NewReader(strings.NewReader(string(output))))

	r := start(t, env, script("echo $PPID; exec sleep 60", 0))
	supervisor := readPID(t, r.stdout)
	if process, _ := proctree.Find(browser); process.Parent != os.Getpid() || env.Owns(browser) {
		t.Errorf("the browser is %+v; want it adopted, but by no run", process)
	}
	send(t, supervisor, syscall.SIGKILL)
	_, _ = r.Wait()
	if !running(browser) {
		t.Fatal("the browser was ended with the run")
	}

	send(t, browser, syscall.SIGKILL)
	eventually(t, "the browser is reaped", func() bool { _, ok := proctree.Find(browser); return !ok })
	if _ = unwaited.Wait(); unwaited.ProcessState.ExitCode() != 9 {
		t.Errorf("the child's exit was taken: %v", unwaited.ProcessState)
	}
}

func TestOutputEndsThoughAnOutsiderHoldsThePipe(t *testing.T) {
	t.Parallel()
	r := start(t, open(t, t.TempDir()), script("cat; echo last", 0))
	held, err := os.OpenFile(fmt.Sprintf("/proc/%d/fd/1", r.PID()), os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = held.Close() }()
	_ = r.Stdin().Close()
	if stdout, _ := r.finish(t, success); stdout != "last\n" {
		t.Errorf("stdout = %q", stdout)
	}
}

func TestSupervisorShowsNothingOfTheSpec(t *testing.T) {
	t.Parallel()
	spec := script("cat /proc/$PPID/cmdline /proc/$PPID/environ # canary", 0)
	spec.Env = append(spec.Env, "TOKEN=canary")
	stdout, _ := start(t, open(t, t.TempDir()), spec).finish(t, success)
	if strings.Contains(stdout, "canary") || !strings.Contains(stdout, "paperclip-runnerd\x00") {
		t.Errorf("the supervisor shows %q", stdout)
	}
}

func TestOrdinaryUsersRunIsSweptWithoutItsEnvironment(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	if err := os.Chmod(filepath.Dir(state), 0o755); err != nil {
		t.Fatal(err)
	}
	app := func(text string) (*exec.Cmd, *bufio.Reader) {
		// Only this name reaches the test binary through folders closed to other users.
		cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "app", runnerdtest.Path(t), state, text)
		if os.Getuid() == 0 {
			const nobody = 65534
			_ = os.Chown(state, nobody, nobody)
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return launchApp(t, cmd)
	}
	first, output := app(`echo $PPID; (env -i setsid sh -c 'trap "" TERM; echo $$; exec sleep 60' &); exec sleep 60`)
	supervisor, orphan := readPID(t, output), readPID(t, output)
	send(t, first.Process.Pid, syscall.SIGSTOP)
	send(t, supervisor, syscall.SIGKILL)
	send(t, first.Process.Pid, syscall.SIGKILL)

	_, output = app("echo $$")
	readPID(t, output)
	if running(orphan) {
		t.Error("a new run started beside the earlier one")
	}
}
