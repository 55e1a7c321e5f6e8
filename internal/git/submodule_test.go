package git_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
)

func TestWorkInsideASubmoduleCountsAsAChange(t *testing.T) {
	t.Parallel()
	for name, work := range map[string]func(*fixture){
		"not checked out": func(f *fixture) { f.agent.Write("lib/new", "n\n") },
		"edited":          func(f *fixture) { f.checkOutSubmodules(); f.agent.Write("lib/part", "changed\n") },
		"staged in": func(f *fixture) {
			f.checkOutSubmodules()
			f.agent.Write("lib/new", "n\n")
			f.agent.Git("-C", "lib", "add", "new")
		},
		"committed in": func(f *fixture) {
			f.checkOutSubmodules()
			gittest.Folder{T: f.T, Path: f.agent.Path + "/lib"}.Commit("new", "n\n")
		},
		"added to": func(f *fixture) { f.checkOutSubmodules(); f.agent.Write("lib/new", "n\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t, installed(t), "map", "one\n")
			f.user.Git("-c", "protocol.file.allow=always", "submodule", "add", gittest.New(t, "part", "p\n").Path, "lib")
			f.user.Commit()
			check(t, f.worktree.CatchUp(t.Context(), f.main()))
			equal(t, len(f.review().Files), 0)

			work(f)
			files := f.review().Files
			equal(t, len(files), 1)
			equal(t, []any{files[0].Path, files[0].Status, files[0].Kind}, []any{"lib", "modified", git.KindRepository})
			equal(t, must(f.worktree.IsPristine(t.Context()))(t), false)
			f.agent.Write("map", "two\n")
			equal(t, len(f.review().Files), 2)
		})
	}
}

func TestASubmodulesOwnFiltersNeverRun(t *testing.T) {
	t.Parallel()
	f := setUp(t, installed(t), "map", "one\n")
	f.user.Git("-c", "protocol.file.allow=always", "submodule", "add", gittest.New(t, "part", "p\n", ".gitattributes", "part filter=own\n").Path, "lib")
	f.user.Commit()
	check(t, f.worktree.CatchUp(t.Context(), f.main()))
	f.checkOutSubmodules()
	trace := filepath.Join(t.TempDir(), "ran")
	f.agent.Git("-C", "lib", "config", "filter.own.clean", "touch '"+trace+"'; cat")
	check(t, os.Chtimes(filepath.Join(f.agent.Path, "lib", "part"), time.Unix(1, 0), time.Unix(1, 0)))

	equal(t, len(f.review().Files), 0)
	equal(t, must(f.worktree.IsPristine(t.Context()))(t), true)
	f.user.Commit("map", "two\n")
	check(t, f.worktree.CatchUp(t.Context(), f.main()))
	equal(t, f.agent.Read("map"), "two\n")
	if _, err := os.Stat(trace); err == nil {
		t.Fatal("the filter ran")
	}
	f.agent.Git("status")
	must(os.Stat(trace))(t)
}

func (f *fixture) checkOutSubmodules() {
	f.agent.Git("-c", "protocol.file.allow=always", "submodule", "update", "--init")
	equal(f.T, len(f.review().Files), 0)
}
