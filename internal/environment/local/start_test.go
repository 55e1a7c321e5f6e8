package local_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/environment"
	"github.com/paperclip-desktop/paperclip-desktop/internal/environment/local"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

func TestProgramGetsWhatTheSpecSays(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "mon équipe")
	program := filepath.Join(t.TempDir(), "l'agent à moi")
	text := "#!/bin/sh\nprintf '%s|' $$ \"$@\" \"$NAME\"; cat config/settings; cat <&3; wc -c <&4 >&2; exit 7"
	writeProgram(t, program, text)
	settings := filepath.Join(dir, "config", "settings")

	r := start(t, open(t, t.TempDir()), environment.Spec{
		Path: program, Dir: dir,
		Args:  []string{"two words", "", "$HOME;\xff"},
		Env:   []string{"PATH=/usr/bin:/bin", "NAME=a=b"},
		Files: map[string][]byte{settings: []byte("file|")},
		Pipes: [][]byte{[]byte("token"), make([]byte, 1<<20)},
	})
	stdout, stderr := r.finish(t, environment.Exit{Code: 7})

	if want := strconv.Itoa(r.PID()) + "|two words||$HOME;\xff|a=b|file|token"; stdout != want {
		t.Errorf("stdout = %q, want %q", stdout, want)
	}
	if strings.TrimSpace(stderr) != "1048576" {
		t.Errorf("stderr = %q, want the size of the second pipe", stderr)
	}
	if info, err := os.Stat(settings); err != nil || info.Mode() != 0o600 {
		t.Errorf("the file is %v, %v; want mode 0600", info, err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(settings)); len(entries) != 1 {
		t.Errorf("the folder holds %v, want the file alone", entries)
	}
}

func TestProgramInheritsNoVariable(t *testing.T) {
	t.Parallel()
	stdout, _ := start(t, open(t, t.TempDir()), environment.Spec{Path: "/usr/bin/env"}).finish(t, success)
	if !strings.HasPrefix(stdout, "PAPERCLIP_PROCESS_MARK=") || strings.Count(stdout, "\n") != 1 {
		t.Errorf("the environment is %q, want the mark alone", stdout)
	}
}

func TestStreamsCarryEveryByte(t *testing.T) {
	t.Parallel()
	input := make([]byte, 8<<20)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(input)
	r := start(t, open(t, t.TempDir()), script("cat; head -c 3000000 /dev/zero >&2", 0))
	go func() {
		_, _ = r.Stdin().Write(input)
		_ = r.Stdin().Close()
	}()
	stdout, stderr := r.finish(t, success)
	if !bytes.Equal([]byte(stdout), input) || len(stderr) != 3000000 {
		t.Errorf("got %d and %d bytes, or changed ones", len(stdout), len(stderr))
	}
}

func TestOutputWaitsForALateReader(t *testing.T) {
	t.Parallel()
	env := open(t, t.TempDir())
	t.Run("after Wait", func(t *testing.T) {
		for range 20 {
			r := start(t, env, script("head -c 200000 /dev/zero", 0))
			_, _ = r.Wait()
			if stdout, _ := r.finish(t, success); len(stdout) != 200000 {
				t.Fatalf("got %d bytes", len(stdout))
			}
		}
	})
	t.Run("with more than the link holds", func(t *testing.T) {
		r := start(t, env, script("head -c 270000 /dev/zero", 0))
		eventually(t, "the program exits", func() bool { return !running(r.PID()) })
		if stdout, _ := r.finish(t, success); len(stdout) != 270000 {
			t.Fatalf("got %d bytes", len(stdout))
		}
	})
}

func TestUnreadOutputHoldsBackOnlyItsOwnWriter(t *testing.T) {
	t.Parallel()
	const size = 20000000
	r := start(t, open(t, t.TempDir()), script("yes & head -c "+strconv.Itoa(size)+" /dev/zero >&2", time.Hour))
	if _, err := io.CopyN(io.Discard, r.Stderr(), size); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the program exits", func() bool { return !running(r.PID()) })
	if stdout, _ := r.finish(t, success); len(stdout) > 2<<20 {
		t.Errorf("%d bytes piled up unread", len(stdout))
	}
}

func TestUnreadInputDoesNotBlock(t *testing.T) {
	t.Parallel()
	r := start(t, open(t, t.TempDir()), script("exec sleep 60 <&-", time.Hour))
	if _, err := r.Stdin().Write(make([]byte, 4<<20)); err != nil {
		t.Error(err)
	}
	r.Stop()
	r.finish(t, terminated)
}

func TestStartRefusals(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	writeProgram(t, at("orphaned"), "#!/no/such/interpreter\n")
	writeProgram(t, at("bare"), "echo\n")
	if err := os.WriteFile(at("plain"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	type spec = environment.Spec
	for name, test := range map[string]struct {
		spec spec
		want string
	}{
		"no program":       {spec{Path: at("absent")}, at("absent") + " does not exist"},
		"not executable":   {spec{Path: at("plain")}, at("plain") + " is not executable"},
		"a folder":         {spec{Path: dir}, dir + " is not executable"},
		"no interpreter":   {spec{Path: at("orphaned")}, at("orphaned") + " cannot start, because the interpreter"},
		"unknown format":   {spec{Path: at("bare")}, at("bare") + " is not a program"},
		"relative path":    {spec{Path: "bin/sh"}, `"bin/sh", is not absolute`},
		"no folder":        {spec{Path: "/bin/sh", Dir: at("absent")}, "folder " + at("absent") + " does not exist"},
		"file for folder":  {spec{Path: "/bin/sh", Dir: at("plain")}, at("plain") + " is a file"},
		"unwritable file":  {spec{Path: "/bin/sh", Files: map[string][]byte{at("plain/x"): nil}}, at("plain/x") + " could not be written"},
		"NUL in a value":   {spec{Path: "/bin/sh", Env: []string{"A=canary\x00"}}, "NUL"},
		"argument too big": {spec{Path: "/bin/sh", Args: []string{strings.Repeat("canary", 1<<19)}}, "argument list too long"},
	} {
		t.Run(name, func(t *testing.T) {
			state := t.TempDir()
			env := open(t, state)
			_, err := env.Start(t.Context(), test.spec)
			wantKind(t, err, fault.Refused)
			if !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "canary") {
				t.Errorf("got %q, want it to hold %q and no value", err, test.want)
			}
			if records, _ := os.ReadDir(state); env.Busy() || len(records) > 0 {
				t.Error("a refused start left a run behind")
			}
		})
	}
}

func TestBrokenSupervisor(t *testing.T) {
	t.Parallel()
	startUnder := func(ctx context.Context, t *testing.T, text string) error {
		path := filepath.Join(t.TempDir(), "paperclip-runnerd")
		if text != "" {
			writeProgram(t, path, "#!/bin/sh\n"+text)
		}
		env, err := local.New(local.Config{Supervisor: path, StateDir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		_, err = env.Start(ctx, script("true", 0))
		if env.Busy() {
			t.Error("a failed start left a run behind")
		}
		return err
	}
	t.Run("missing", func(t *testing.T) {
		wantKind(t, startUnder(t.Context(), t, ""), fault.Unavailable)
	})
	t.Run("of another release", func(t *testing.T) {
		wantKind(t, startUnder(t.Context(), t, "echo paperclip-runnerd 99"), fault.Unavailable)
	})
	t.Run("crashing", func(t *testing.T) {
		if err := startUnder(t.Context(), t, "echo out of memory >&2"); err == nil || !strings.Contains(err.Error(), "out of memory") {
			t.Errorf("got %v, want the supervisor's last words", err)
		}
	})
	t.Run("silent", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if err := startUnder(ctx, t, "exec /bin/sleep 60"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the context's error", err)
		}
	})
}

func TestContextBoundsOnlyTheStart(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	process, err := open(t, t.TempDir()).Start(ctx, script("read line; exit $line", 0))
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(process.Stdin(), "5\n")
	if exit, err := process.Wait(); err != nil || exit.Code != 5 {
		t.Errorf("Wait = %+v, %v", exit, err)
	}
}

func TestFindSupervisor(t *testing.T) {
	t.Parallel()
	installed, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	app, link := filepath.Join(installed, "app"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(exec.Command("cp", self(), app).Run(), os.Symlink(app, link)); err != nil {
		t.Fatal(err)
	}
	want := filepath.Join(installed, "paperclip-runnerd")
	if got, _ := exec.Command(link, "find").Output(); !strings.Contains(string(got), want+" is missing") {
		t.Errorf("with no supervisor, got %q", got)
	}
	writeProgram(t, want, "")
	if got, _ := exec.Command(link, "find").Output(); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// writeProgram writes from another process: a descriptor of this one could be copied by a
// parallel test's fork, and the file would then be too busy to execute.
func writeProgram(t *testing.T, path, text string) {
	t.Helper()
	if err := exec.Command("/bin/sh", "-c", `printf %s "$1" >"$0" && chmod 755 "$0"`, path, text).Run(); err != nil {
		t.Fatal(err)
	}
}

func BenchmarkRun(b *testing.B) {
	env := open(b, b.TempDir())
	for b.Loop() {
		start(b, env, script("true", 0)).finish(b, success)
	}
}

func BenchmarkNew(b *testing.B) {
	dir := b.TempDir()
	open(b, dir)
	for b.Loop() {
		open(b, dir)
	}
}
