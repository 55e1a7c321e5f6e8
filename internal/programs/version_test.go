package programs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
)

func TestAStatusAsksNodeAgainOnlyOnceItIsReplaced(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("SHELL", "/bin/sh")
	t.Setenv("PATH", bin)
	program, _ := registry.ProgramOf(registry.ClaudeACP)
	put := func(name, script string) {
		t.Helper()
		staged := filepath.Join(bin, "staged")
		if os.WriteFile(staged, []byte("#!/bin/sh\n"+script), 0o700) != nil || os.Rename(staged, filepath.Join(bin, name)) != nil {
			t.Fatalf("%s cannot be written", name)
		}
	}
	finder := programs.NewFinder(t.TempDir(), func() {})
	defer finder.Close()
	expect := func(problem string, runs int) {
		t.Helper()
		all := finder.Statuses(t.Context())
		got := all[slices.IndexFunc(all, func(s programs.ProgramStatus) bool { return s.AdapterType == registry.ClaudeACP })].Problem
		tally, _ := os.ReadFile(filepath.Join(bin, "node.runs"))
		if !strings.Contains(got, problem) || (got == "") != (problem == "") || len(tally) != runs {
			t.Fatalf("got %q after %d runs of node, want %q after %d", got, len(tally), problem, runs)
		}
	}
	put(program.Command, "")
	put("node", `echo >>"$0.runs"; echo v20.1.0`)
	expect("has version 20.1.0", 1)
	expect("has version 20.1.0", 1)
	put("node", `echo >>"$0.runs"; echo v22.0.0`)
	expect("", 2)
	if err := finder.CheckNode(t.Context(), program, ""); err != nil {
		t.Fatal(err)
	}
	expect("", 3)
}
