package applog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func count(t *testing.T, text, part string, want int) {
	t.Helper()
	if got := strings.Count(text, part); got != want {
		t.Errorf("%q appears %d times, want %d, in:\n%.2000s", part, got, want, text)
	}
}

// start returns a logger, and a function that reads its terminal and its files.
func start(t *testing.T, folder string) (*slog.Logger, func() (terminal, kept string)) {
	var terminal bytes.Buffer
	log := New(&terminal)
	t.Cleanup(log.KeepIn(folder))
	return slog.New(log.Handler()), func() (string, string) {
		log.mu.Lock()
		defer log.mu.Unlock()
		records, _ := Read(folder)
		return terminal.String(), string(records)
	}
}

func TestTheTerminalGetsTroubleAndTheFileEverything(t *testing.T) {
	t.Parallel()
	logger, read := start(t, filepath.Join(t.TempDir(), "logs"))
	logger.Info("started", "port", 3100)
	logger.With("run", "r1").WithGroup("cause").Error("failed", "error", errors.New("two\nlines"), "key", secret.New("sk-canary"))
	terminal, kept := read()
	count(t, terminal, "\n", 1)
	count(t, terminal, `msg=failed run=r1 cause.error="two\nlines"`, 1)
	count(t, kept, `"level":"INFO","msg":"started","port":3100}`, 1)
	count(t, kept, `"run":"r1","cause":{"error":"two\nlines","key":"[secret]"}}`, 1)
}

func TestARepeatingErrorIsCountedAndHidesNoOther(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		logger, read := start(t, t.TempDir())
		for n := range 1000 {
			logger.Error("same", "error", "disk full")
			logger.Error("varied", "n", n)
		}
		logger.Error("rare")
		time.Sleep(window + time.Second)
		logger.Error("same", "error", "disk full")
		terminal, kept := read()
		count(t, terminal, "msg=same", mostIdentical+1)
		count(t, terminal, "msg=varied", mostPerMessage)
		count(t, terminal, "msg=rare", 1)
		count(t, kept, `"of":"same","times":997`, 1)
		count(t, kept, `"of":"varied","times":970`, 1)
	})
}

func TestEverNewMessagesAreBoundedToo(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		logger, read := start(t, t.TempDir())
		for n := range 2000 {
			logger.Warn(strconv.Itoa(n))
		}
		time.Sleep(window + time.Second)
		terminal, _ := read()
		count(t, terminal, "\n", mostInAll+mostPerMessage+1)
		count(t, terminal, `of="other messages" times=1670`, 1)
	})
}

func TestFilesRotateWithinTheirBoundAndKeepTheNewest(t *testing.T) {
	t.Parallel()
	file := &rotating{folder: t.TempDir()}
	const lines = 160
	for n := range lines {
		_, err := fmt.Fprintf(file, "%d %s\n", n, strings.Repeat("x", 50_000))
		check(t, err)
	}
	entries, err := os.ReadDir(file.folder)
	check(t, err)
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || info.Size() > fileBytes {
			t.Errorf("%s is too large (%v)", entry.Name(), err)
		}
	}
	records, _ := Read(file.folder)
	kept := slices.Collect(strings.Lines(string(records)))
	if len(entries) != fileCount || len(kept) != 100 {
		t.Fatalf("%d lines are in %d files", len(kept), len(entries))
	}
	for i, line := range kept {
		if want := fmt.Sprint(lines-len(kept)+i, " "); !strings.HasPrefix(line, want) {
			t.Fatalf("line %d starts with %.5q, want %q", i, line, want)
		}
	}
}

func TestAHugeRecordIsClipped(t *testing.T) {
	t.Parallel()
	logger, read := start(t, t.TempDir())
	huge := strings.Repeat("é", fileBytes)
	logger.Error(huge, "error", errors.New(huge))
	if terminal, kept := read(); len(terminal) > 3*maxValue || len(kept) > 3*maxValue || !json.Valid([]byte(kept)) {
		t.Errorf("the terminal got %d bytes and the file %d", len(terminal), len(kept))
	}
}

func TestALogThatCannotBeWrittenSaysSoOnceAndRecovers(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "logs")
	check(t, os.WriteFile(folder, nil, 0o600))
	logger, read := start(t, folder)
	logger.Error("first")
	logger.Error("second")
	check(t, os.Remove(folder))
	logger.Error("third")
	terminal, kept := read()
	count(t, terminal, "cannot be written", 1)
	count(t, terminal, "level=ERROR", 3)
	count(t, kept, "\n", 1)
	count(t, kept, "third", 1)
}

func TestACrashIsKept(t *testing.T) {
	t.Parallel()
	const variable = "APPLOG_CRASH_IN"
	if folder := os.Getenv(variable); folder != "" {
		New(io.Discard).KeepIn(folder)
		panic("on purpose")
	}
	folder := t.TempDir()
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = []string{variable + "=" + folder}
	if child.Run() == nil {
		t.Fatal("the child did not crash")
	}
	_, crashes := Read(folder)
	count(t, string(crashes), "panic: on purpose", 1)
}
