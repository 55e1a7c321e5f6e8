package hostenv_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
)

// freshHome gives the test an empty home folder, with its "inherited" folder first on PATH.
func freshHome(t *testing.T, shell string) string {
	t.Helper()
	home := filepath.Join(t.TempDir(), "Zoë [at] home")
	t.Setenv("HOME", home)
	t.Setenv("ZDOTDIR", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	t.Setenv("XDG_DATA_HOME", filepath.Join(home, ".local", "share"))
	t.Setenv("SHELL", shell)
	for _, locale := range []string{"LANG", "LC_ALL", "LC_CTYPE"} {
		t.Setenv(locale, "")
	}
	t.Setenv("PATH", filepath.Join(home, "inherited")+"::.:/usr/bin:/bin")
	return home
}

func write(t *testing.T, home, name, text string) string {
	t.Helper()
	path := filepath.Join(home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantFound(t *testing.T, s *hostenv.SearchPath, command, dir, want string) {
	t.Helper()
	if got, err := s.Find(t.Context(), command, dir); got != want {
		t.Errorf("Find(%q) = %q, %v; want %q", command, got, err, want)
	}
}

func TestLoginShellsPathIsSearched(t *testing.T) {
	const posix = "echo Welcome\ncase $- in *i*) export PATH=\"$HOME/mes outils:$PATH\";; esac\n"
	for shell, files := range map[string]map[string]string{
		"bash": {".bash_profile": ". ~/.bashrc", ".bashrc": posix, ".bash_logout": "echo Goodbye"},
		"zsh":  {".zshrc": posix},
		"fish": {
			".config/fish/config.fish": "echo Welcome\nstatus is-interactive; and set -gx PATH \"$HOME/mes outils\" $PATH\n",
			// Without this folder, fish starts to index every manual page.
			".local/share/fish/generated_completions/none": "",
		},
	} {
		t.Run(shell, func(t *testing.T) {
			path, err := exec.LookPath(shell)
			if err != nil {
				t.Fatalf("%v; `make test` installs it", err)
			}
			home := freshHome(t, path)
			for name, text := range files {
				write(t, home, name, text)
			}
			want := write(t, home, "mes outils/test-agent", "")
			write(t, home, ".local/bin/test-agent", "")

			s := hostenv.NewSearchPath()
			wantFound(t, s, "test-agent", "", want)
			if value, start := s.Value(t.Context()), home+"/inherited:/usr/bin:/bin:"+home+"/mes outils:"; !strings.HasPrefix(value, start) {
				t.Errorf("Value = %q, want it to start with %q", value, start)
			}
		})
	}
}

func TestFind(t *testing.T) {
	home := freshHome(t, "/no/such/shell")
	s := hostenv.NewSearchPath()
	program := write(t, home, "projet été/run me", "")
	wantFound(t, s, program, "/", program)
	wantFound(t, s, "~/projet été/run me", "/", program)
	wantFound(t, s, "./run me", filepath.Dir(program), program)
	wantFound(t, s, "projet été/run me", home, program)

	t.Chdir(filepath.Dir(program))
	plain := write(t, home, "inherited/plain", "")
	if err := os.Chmod(plain, 0o600); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]string{
		"":           "No program is named",
		"test-agent": `"test-agent" was not found`,
		"run me":     `"run me" was not found`,
		"plain":      `"plain" was not found`,
		plain:        plain + " is not an executable",
		home:         home + " is not an executable",
		"~/absent":   "no program at " + home + "/absent",
		"./run me":   "./run me has no folder",
	} {
		if _, err := s.Find(t.Context(), command, ""); fault.KindOf(err) != fault.NotFound || !strings.Contains(err.Error(), want) {
			t.Errorf("Find(%q) = %v, want a fault with %q", command, err, want)
		}
	}

	write(t, home, ".nvm/versions/node/v9.11.2/bin/test-agent", "")
	wantFound(t, s, "test-agent", "", write(t, home, ".nvm/versions/node/v22.1.0/bin/test-agent", ""))
	wantFound(t, s, "test-agent", "", write(t, home, ".local/bin/test-agent", ""))
	wantFound(t, s, "test-agent", "", write(t, home, "inherited/test-agent", ""))
}

func TestHangingShell(t *testing.T) {
	dir := t.TempDir()
	started := filepath.Join(dir, "started")
	if err := syscall.Mkfifo(started, 0o600); err != nil {
		t.Fatal(err)
	}
	home := freshHome(t, write(t, dir, "shell", "#!/bin/sh\necho $$ >\"${0%/*}/started\"; exec sleep 600"))
	s := hostenv.NewSearchPath()
	text, _ := os.ReadFile(started)
	shell, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		t.Fatal(err)
	}

	wantFound(t, s, "first", "", write(t, home, "inherited/first", ""))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Find(ended, "absent", ""); !errors.Is(err, context.Canceled) || !strings.Contains(s.Value(ended), "/usr/bin") {
		t.Errorf("with an ended context: %v, and PATH %q", err, s.Value(ended))
	}
	if syscall.Kill(shell, 0) != nil {
		t.Error("a look-up waited for the shell")
	}

	wantFound(t, s, "second", "", write(t, home, ".local/bin/second", ""))
	if syscall.Kill(shell, 0) == nil {
		t.Error("the shell is still running")
	}
}
