package proctree_test

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

func TestFindDescribesThisProcess(t *testing.T) {
	t.Parallel()
	session, _ := syscall.Getsid(0)
	if self, ok := proctree.Find(os.Getpid()); !ok || self.Parent != os.Getppid() || self.Session != session || self.Zombie {
		t.Errorf("Find = %+v, %v", self, ok)
	}
}

func TestAnOrphanWithNoEnvironmentIsKnownByItsSession(t *testing.T) {
	t.Parallel()
	ours, theirs := proctree.NewMark(t.TempDir()), proctree.NewMark(t.TempDir())
	leader := exec.Command("/bin/sh", "-c", "env -i /bin/sleep 60 >/dev/null 2>&1 & echo $!")
	leader.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	output, err := leader.Output()
	if err != nil {
		t.Fatal(err)
	}
	orphan, err := strconv.Atoi(strings.TrimSpace(string(output)))
	if err != nil {
		t.Fatal(err)
	}
	ours.Attach(leader.Process.Pid)

	if !proctree.HasMark(orphan, ours) || proctree.HasMark(orphan, theirs) || proctree.HasMark(os.Getpid(), ours) {
		t.Fatal("the mark must be on the orphan, and on nothing else")
	}
	if err := proctree.New(func(p proctree.Process) bool { return proctree.HasMark(p.PID, ours) }).End(nil); err != nil {
		t.Fatal(err)
	}
	if left, ok := proctree.Find(orphan); ok && !left.Zombie {
		t.Errorf("the orphan is left: %+v", left)
	}
}
