package proctree_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

// startCat returns once the program is running, with its environment in place.
func startCat(t *testing.T, path string, env ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), path)
	cmd.Args[0], cmd.Env = "cat", append([]string{}, env...)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	_, _ = stdin.Write([]byte{0})
	if _, err := stdout.Read([]byte{0}); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func TestFindIsNotMisledByAName(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "a) Z 1 (b")
	if err := os.Symlink("/bin/cat", path); err != nil {
		t.Fatal(err)
	}
	cmd := startCat(t, path)
	if process, ok := proctree.Find(cmd.Process.Pid); !ok || process.Parent != os.Getpid() || process.Zombie {
		t.Errorf("Find = %+v, %v", process, ok)
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	if process, ok := proctree.Find(cmd.Process.Pid); ok {
		t.Errorf("found %+v after its end", process)
	}
}

func TestEndTakesOnlyTheMarked(t *testing.T) {
	t.Parallel()
	ours, theirs := proctree.NewMark(t.TempDir()), proctree.NewMark(t.TempDir())
	marked, other, plain := startCat(t, "/bin/cat", ours.Variable()), startCat(t, "/bin/cat", theirs.Variable()), startCat(t, "/bin/cat")

	tree := proctree.New(func(p proctree.Process) bool { return proctree.HasMark(p.PID, ours) })
	if err := tree.End(nil); err != nil {
		t.Fatal(err)
	}
	for cmd, ended := range map[*exec.Cmd]bool{marked: true, other: false, plain: false} {
		if process, _ := proctree.Find(cmd.Process.Pid); process.Zombie != ended {
			t.Errorf("with %v: %+v, want ended = %v", cmd.Env, process, ended)
		}
	}
}
