package git_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
)

func TestAMergeKeepsTheUsersUncommittedWork(t *testing.T) {
	t.Parallel()
	withEachGit(t, func(t *testing.T, program git.Program) {
		f := setUp(t, program, "map", "1\n2\n3\n4\n5\n", "staged", "s\n", "unstaged", "u\n")
		f.agent.Write("map", "one\n2\n3\n4\n5\n", "new", "n\n")
		f.user.Commit("map", "1\n2\n3\n4\nfive\n")
		f.user.Write("staged", "S\n", "unstaged", "U\n", "untracked", "T\n")
		f.user.Git("add", "staged")
		f.user.Git("config", "branch.main.mergeOptions", "--squash")
		before := f.user.Git("status", "--porcelain")

		equal(t, len(must(f.merge())(t)), 0)
		equal(t, f.user.Read("map")+f.user.Read("new"), "one\n2\n3\n4\nfive\nn\n")
		equal(t, f.user.Git("status", "--porcelain"), before)
		equal(t, f.user.Git("log", "-1", "--format=%s by %an"), "--merge by Paperclip Desktop")
		equal(t, len(f.review().Files), 0)

		check(t, errors.Join(f.worktree.Remove(), f.repository.DeleteBranch(t.Context(), "task")))
		equal(t, must(f.repository.Branches(t.Context()))(t), []string{"main"})
		equal(t, strings.Count(f.user.Git("worktree", "list"), "\n"), 0)
		equal(t, len(must(os.ReadDir(filepath.Dir(f.agent.Path)))(t)), 0)
	})
}

func TestAMergeThatWouldHarmTheCheckoutChangesNothing(t *testing.T) {
	t.Parallel()
	for name, trouble := range map[string]struct {
		arrange func(user gittest.Folder)
		words   string
	}{
		"edited":    {func(user gittest.Folder) { user.Write("map", "mine\n") }, ": map. Commit"},
		"untracked": {func(user gittest.Folder) { user.Write("new", "mine\n") }, ": new. Commit"},
		"ignored":   {func(user gittest.Folder) { user.Write("new", "mine\n", ".gitignore", "new\n") }, ": new. Commit"},
		"locked":    {func(user gittest.Folder) { user.Write(".git/index.lock", "") }, "index.lock"},
		"rebasing": {func(user gittest.Folder) {
			user.Commit("later", "l\n")
			user.Git("-c", "sequence.editor=echo break >", "rebase", "--interactive", "HEAD~1")
		}, "rebasing"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t, installed(t), "map", "m\n")
			f.agent.Write("map", "theirs\n", "new", "theirs\n")
			f.user.Git("config", "merge.autoStash", "true")
			trouble.arrange(f.user)
			before := f.userState() + f.user.Read("new")
			_, err := f.merge()
			refused(t, err, trouble.words)
			equal(t, f.userState()+f.user.Read("new"), before)
			equal(t, len(f.review().Files), 2)
		})
	}
}

func TestAMergeFindsWhereItsBranchIsCheckedOut(t *testing.T) {
	t.Parallel()
	f := setUp(t, installed(t))
	f.user.Git("config", "user.name", "Owner")
	f.user.Git("config", "user.email", "owner@example.com")
	f.user.Git("switch", "--create", "other")
	f.agent.Write("first", "1\n")
	must(f.merge())(t)
	equal(t, f.user.Read("first")+f.user.Git("log", "-1", "--format=%an", "main"), "Owner")

	second := gittest.Folder{T: t, Path: filepath.Join(t.TempDir(), "second")}
	f.user.Git("worktree", "add", second.Path, "main")
	f.agent.Write("second", "2\n")
	must(f.merge())(t)
	equal(t, second.Read("second")+second.Git("status", "--porcelain"), "2\n")
}

func TestAConflictIsResolvedInTheWorktreeWithoutGit(t *testing.T) {
	t.Parallel()
	withEachGit(t, func(t *testing.T, program git.Program) {
		f := setUp(t, program, "the map", "m\n")
		f.agent.Write("the map", "agent\n")
		f.user.Commit("the map", "user\n")
		before := f.userState()
		equal(t, must(f.merge())(t), []string{"the map"})
		equal(t, must(f.worktree.BringIn(t.Context(), f.main(), "Work"))(t), []string{"the map"})
		equal(t, f.review().Unresolved, []string{"the map"})
		equal(t, f.userState(), before)

		f.agent.Write("the map", "both\n")
		equal(t, len(f.review().Unresolved)+len(f.review().Conflicts), 0)
		equal(t, len(must(f.merge())(t)), 0)
		equal(t, f.user.Read("the map"), "both\n")
	})
}

func TestNothingThatARepositoryConfiguresIsRun(t *testing.T) {
	t.Parallel()
	withEachGit(t, func(t *testing.T, program git.Program) {
		f := setUp(t, program, "map", "m\n", ".gitattributes", "* diff=own\n")
		f.user.Commit("later", "l\n")
		tools := gittest.Folder{T: t, Path: t.TempDir()}
		for _, name := range []string{"tool", "post-checkout", "post-merge", "reference-transaction", "post-index-change", "pre-merge-commit"} {
			tools.Write(name, "#!/bin/sh\necho "+name+" >> \"$(dirname \"$0\")/ran\"\n")
			check(t, os.Chmod(filepath.Join(tools.Path, name), 0o755))
		}
		for _, key := range []string{"core.fsmonitor", "diff.external", "diff.own.command", "diff.own.textconv", "gpg.program"} {
			f.user.Git("config", key, filepath.Join(tools.Path, "tool"))
		}
		f.user.Git("config", "commit.gpgSign", "true")
		f.user.Git("config", "core.hooksPath", tools.Path)

		check(t, errors.Join(f.worktree.Remove(), f.worktree.Ensure(t.Context(), f.main())))
		f.agent.Write("map", "changed\n")
		file := f.review().Files[0]
		must(f.worktree.Patch(t.Context(), file.OldBlob, file.NewBlob))(t)
		must(f.worktree.IsPristine(t.Context()))(t)
		must(f.merge())(t)
		check(t, errors.Join(f.worktree.CatchUp(t.Context(), f.main()), f.worktree.Remove(), f.repository.DeleteBranch(t.Context(), "task")))
		equal(t, f.user.Read("map")+tools.Read("ran"), "changed\n")

		_, _ = f.user.Try("status")
		equal(t, strings.Contains(tools.Read("ran"), "tool"), true)
	})
}

func TestABranchOfTheUsersThatAnAgentSwitchedToIsNeverMoved(t *testing.T) {
	t.Parallel()
	f := setUp(t, installed(t), "map", "one\n")
	f.user.Git("branch", "release")
	release := f.main()
	f.user.Commit("legend", "l\n")
	f.agent.Git("switch", "release")

	check(t, f.worktree.CatchUp(t.Context(), f.main()))
	equal(t, f.user.Git("rev-parse", "release"), release)

	f.agent.Write("map", "two\n")
	equal(t, len(must(f.merge())(t)), 0)
	equal(t, f.user.Read("map"), "two\n")
	equal(t, f.user.Git("rev-parse", "release"), release)
}
