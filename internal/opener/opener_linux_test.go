package opener_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/opener"
)

// launcher makes script the only xdg-open, and returns the path that it knows as "$0.log".
func launcher(t *testing.T, script string) (log string) {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "xdg-open")
	check(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	t.Setenv("PATH", dir)
	return path + ".log"
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTargetArrivesAsOneArgument(t *testing.T) {
	log := launcher(t, `printf '%s:%s' "$#" "$1" > "$0.log"`)
	folder := filepath.Join(t.TempDir(), "Équipe $HOME; 'x'")
	check(t, os.Mkdir(folder, 0o700))
	for _, target := range []string{folder, "https://example.test/~a/(b)?c=$d;e!*#f", "http://127.0.0.1:3100/", "mailto:a@example.test"} {
		check(t, opener.Open(t.Context(), target))
		if got, err := os.ReadFile(log); err != nil || string(got) != "1:"+target {
			t.Errorf("opening %q passed %q, %v", target, got, err)
		}
	}
}

func TestRefusedTargetStartsNothing(t *testing.T) {
	log := launcher(t, `: > "$0.log"`)
	file := filepath.Join(t.TempDir(), "notes.desktop")
	check(t, os.WriteFile(file, nil, 0o700))
	check(t, os.Symlink(file, file+".link"))
	for target, want := range map[string]fault.Kind{
		"":                        fault.Invalid,
		"--help":                  fault.Invalid,
		"relative/folder":         fault.Invalid,
		"javascript:alert(1)":     fault.Invalid,
		"https://":                fault.Invalid,
		"https://example.test/\n": fault.Invalid,
		"file://" + file:          fault.Invalid,
		file:                      fault.Invalid,
		file + ".link":            fault.Invalid,
		file + ".missing":         fault.NotFound,
	} {
		if err := opener.Open(t.Context(), target); fault.KindOf(err) != want {
			t.Errorf("Open(%q) = %v, want a fault of kind %d", target, err, want)
		}
	}
	if _, err := os.Stat(log); err == nil {
		t.Error("the launcher was run")
	}
}

func TestFailureIsExplained(t *testing.T) {
	folder := t.TempDir()
	launcher(t, "exit 3")
	if err := opener.Open(t.Context(), folder); fault.KindOf(err) != fault.Unavailable || !strings.Contains(err.Error(), folder) {
		t.Errorf("with a failing launcher, Open = %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if err := opener.Open(t.Context(), folder); fault.KindOf(err) != fault.Unavailable || !strings.Contains(err.Error(), "xdg-utils") {
		t.Errorf("with no launcher, Open = %v", err)
	}
}

func TestLauncherOutlivesTheRequest(t *testing.T) {
	fifo := launcher(t, `echo still running > "$0.log"`)
	check(t, syscall.Mkfifo(fifo, 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	err := opener.Open(ctx, t.TempDir())
	cancel()
	check(t, err)
	if got, err := os.ReadFile(fifo); err != nil || string(got) != "still running\n" {
		t.Errorf("the launcher wrote %q, %v", got, err)
	}
}
