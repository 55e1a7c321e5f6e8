package git_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
)

func TestAReviewShowsEveryKindOfWorkAndDisturbsNothing(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("a line that stays\n", 20)
	f := setUp(t, installed(t), "edited", "one\ntwo\nthree\n", "gone", "x\n", "old name", long, "run.sh", "true\n", ".gitignore", "*.log\n")
	f.agent.Commit("committed", "c\n")
	f.agent.Git("mv", "old name", "new\tname")
	f.agent.Write("edited", "one\n2\nthree", "--output=x", "o\n", ":(top)*", "p\n", "line\nbreak", "b\n", "\xff 地図", "u\n",
		"image", "\x00\x01", "huge", strings.Repeat("x\n", git.MaxFileBytes), "ignored.log", "i\n")
	in := func(name string) string { return filepath.Join(f.agent.Path, name) }
	check(t, errors.Join(os.Remove(in("gone")), os.Chmod(in("run.sh"), 0o755), os.Symlink("../elsewhere", in("link"))))
	f.user.Commit("theirs", "not the task's\n")
	before := f.agent.Git("status", "--porcelain") + f.user.Git("count-objects", "-v")

	files := map[string]git.ChangedFile{}
	got := map[string]string{}
	for _, file := range f.review().Files {
		files[file.Path], got[file.Path] = file, fmt.Sprintf("%s %s +%d -%d", file.Status, file.Kind, file.Additions, file.Deletions)
	}
	equal(t, got, map[string]string{
		"committed": "added text +1 -0", "edited": "modified text +2 -2", "gone": "deleted text +0 -1", "new\tname": "renamed text +0 -0",
		"--output=x": "added text +1 -0", ":(top)*": "added text +1 -0", "line\nbreak": "added text +1 -0", "\xff 地図": "added text +1 -0",
		"image": "added binary +0 -0", "huge": "added huge +0 -0", "link": "added link +1 -0", "run.sh": "modified text +0 -0",
	})
	equal(t, files["new\tname"].OldPath, "old name")
	equal(t, *files["run.sh"].Executable, true)
	patch := func(name string) (git.Patch, error) {
		return f.worktree.Patch(t.Context(), files[name].OldBlob, files[name].NewBlob)
	}
	equal(t, must(patch("edited"))(t).Hunks[0].Lines, []git.PatchLine{
		{Old: 1, New: 1, Text: "one"}, {Old: 2, Text: "two"}, {Old: 3, Text: "three"}, {New: 2, Text: "2"}, {New: 3, Text: "three", NoNewline: true},
	})
	equal(t, must(patch("link"))(t).Hunks[0].Lines[0].Text, "../elsewhere")
	equal(t, must(patch("gone"))(t).Hunks[0].Lines, []git.PatchLine{{Old: 1, Text: "x"}})
	_, err := patch("huge")
	refused(t, err, "2 MB")
	_, err = f.worktree.Patch(t.Context(), "--output=x", f.main())
	refused(t, err, "not among")
	equal(t, f.agent.Git("status", "--porcelain")+f.user.Git("count-objects", "-v"), before)
}

func TestALongPatchIsCutShort(t *testing.T) {
	t.Parallel()
	f := setUp(t, installed(t))
	f.agent.Write("long", strings.Repeat("x\r\n", git.MaxPatchLines+1))
	patch := must(f.worktree.Patch(t.Context(), "", f.review().Files[0].NewBlob))(t)
	equal(t, []any{patch.Truncated, len(patch.Hunks[0].Lines), patch.Hunks[0].Lines[0].Text}, []any{true, git.MaxPatchLines, "x"})
}

func TestWorkThatWasSquashedByHandIsNoLongerAChange(t *testing.T) {
	t.Parallel()
	withEachGit(t, func(t *testing.T, program git.Program) {
		f := setUp(t, program)
		f.agent.Commit("new", "n\n")
		f.user.Commit("new", "n\n", "other", "o\n")
		equal(t, len(f.review().Files), 0)
	})
}

func TestAWorktreeSurvivesWhatUsersDoToIt(t *testing.T) {
	t.Parallel()
	for name, mishap := range map[string]struct {
		happen func(*fixture)
		left   int
	}{
		"deleted":  {func(f *fixture) { check(f.T, os.RemoveAll(f.agent.Path)) }, 1},
		"removed":  {func(f *fixture) { f.user.Git("worktree", "remove", "--force", f.agent.Path) }, 1},
		"pruned":   {func(f *fixture) { check(f.T, os.RemoveAll(filepath.Join(f.user.Path, ".git", "worktrees"))) }, 2},
		"unlinked": {func(f *fixture) { f.agent.Write(".git", "gitdir: nowhere\n") }, 2},
		"replaced by a link": {func(f *fixture) {
			check(f.T, errors.Join(os.RemoveAll(f.agent.Path), os.Symlink(f.user.Path, f.agent.Path)))
		}, 1},
		"moved": {func(f *fixture) {
			moved := filepath.Join(f.TempDir(), "task-1")
			check(f.T, os.Rename(f.agent.Path, moved))
			f.agent.Path, f.worktree = moved, f.repository.Worktree(moved, "task")
		}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t, installed(t), "base", "b\n")
			f.agent.Commit("committed", "c\n")
			f.agent.Write("loose", "l\n")
			mishap.happen(f)
			if !f.worktree.Exists() {
				equal(t, len(f.review().Files), mishap.left)
			}
			check(t, f.worktree.Ensure(t.Context(), f.main()))
			f.user.Git("worktree", "prune")
			equal(t, len(f.review().Files), mishap.left)
			equal(t, f.agent.Git("branch", "--show-current")+f.agent.Git("status", "--porcelain", "-uno"), "task")
		})
	}
}

func TestOnlyARecentGitAndARealRepositoryAreAccepted(t *testing.T) {
	t.Parallel()
	_, err := installed(t).Open(t.Context(), t.TempDir())
	equal(t, errors.Is(err, git.ErrNoRepository), true)
	// echo stands for a program that gives no version that will do.
	_, err = git.NewProgram(t.Context(), must(exec.LookPath("echo"))(t), nil)
	refused(t, err, "git 2.27 or later")
}
