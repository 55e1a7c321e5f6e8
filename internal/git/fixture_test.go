package git_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
)

// fixture is a user's repository, and a task's worktree of it.
type fixture struct {
	*testing.T
	user, agent gittest.Folder
	repository  git.Repository
	worktree    git.Worktree
}

func installed(t *testing.T) git.Program {
	t.Helper()
	return must(git.NewProgram(t.Context(), must(exec.LookPath("git"))(t), gittest.Env()))(t)
}

func setUp(t *testing.T, program git.Program, files ...string) *fixture {
	t.Helper()
	f := &fixture{T: t, user: gittest.New(t, files...), agent: gittest.Folder{T: t, Path: filepath.Join(t.TempDir(), "a:b", "task-1")}}
	f.repository = must(program.Open(t.Context(), f.user.Path))(t)
	f.worktree = f.repository.Worktree(f.agent.Path, "task")
	check(t, f.worktree.Ensure(t.Context(), f.main()))
	return f
}

// withEachGit runs a test with the installed git, and as one that has no merge-tree.
func withEachGit(t *testing.T, test func(*testing.T, git.Program)) {
	for name, program := range map[string]git.Program{"recent": installed(t), "old": installed(t).WithoutMergeTree()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, program)
		})
	}
}

func (f *fixture) main() string { return must(f.repository.Tip(f.Context(), "main"))(f.T) }

func (f *fixture) review() git.Review { return must(f.worktree.Review(f.Context(), f.main()))(f.T) }

func (f *fixture) merge() (conflicts []string, err error) {
	_, conflicts, err = f.worktree.Merge(f.Context(), git.Merge{Into: "main", Tree: f.review().Tree, WorkMessage: "--work", MergeMessage: "--merge"})
	return conflicts, err
}

// userState is all that a refusal must leave alone.
func (f *fixture) userState() string {
	return f.main() + f.user.Git("status", "--porcelain", "--branch", "--ignored") + f.user.Git("diff") + f.user.Git("diff", "--cached") + f.user.Git("stash", "list")
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if fault.KindOf(err) == fault.Internal || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want a refusal that says %q", err, words)
	}
}
