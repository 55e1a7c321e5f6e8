package git_test

import (
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/git"
	"github.com/paperclip-desktop/paperclip-desktop/internal/git/gittest"
)

func TestWorkInsideASubmoduleCountsAsAChange(t *testing.T) {
	t.Parallel()
	for name, work := range map[string]func(*fixture){
		"not checked out": func(f *fixture) { f.agent.Write("lib/new", "n\n") },
		"edited":          func(f *fixture) { f.checkOutSubmodules(); f.agent.Write("lib/part", "changed\n") },
		"added to":        func(f *fixture) { f.checkOutSubmodules(); f.agent.Write("lib/new", "n\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t, installed(t), "map", "one\n")
			f.user.Git("-c", "protocol.file.allow=always", "submodule", "add", gittest.New(t, "part", "p\n").Path, "lib")
			f.user.Commit()
			check(t, f.worktree.CatchUp(t.Context(), f.main()))
			equal(t, len(f.review().Files), 0)

			work(f)
			equal(t, f.review().Files, []git.ChangedFile{{Path: "lib", Status: "modified", Kind: git.KindRepository}})
			f.agent.Write("map", "two\n")
			equal(t, len(f.review().Files), 2)
		})
	}
}

func (f *fixture) checkOutSubmodules() {
	f.agent.Git("-c", "protocol.file.allow=always", "submodule", "update", "--init")
	equal(f.T, len(f.review().Files), 0)
}
