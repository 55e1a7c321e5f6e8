// Package signintest holds a stand-in for Claude Code and Codex on a subscription, for what no
// test can do with the real ones: finish a sign-in. program.sh describes it.
package signintest

import (
	_ "embed"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// GoodCode is the code that the fake claude accepts.
const GoodCode = "good-code"

//go:embed program.sh
var script []byte

// RunUsage is what every completed run reports.
func RunUsage() provider.Usage { return provider.Usage{Input: 1000, CacheRead: 200, Output: 50} }

// Install puts the fake in dir, as claude and as codex.
func Install(t testing.TB, dir string) {
	t.Helper()
	// A process forked meanwhile would hold the file open for writing, and so keep it from running.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for _, name := range []string{"claude", "codex"} {
		write(t, filepath.Join(dir, name), script)
	}
}

// Approve finishes the fake codex's sign-in, the one under way or else the next, as the user's
// browser would. home is the program's HOME, or the config folder of just one sign-in.
func Approve(t testing.TB, home string) {
	t.Helper()
	write(t, filepath.Join(home, "fake-approval"), nil)
}

// SignIn gives a config folder a login, as if the user had signed in earlier.
func SignIn(t testing.TB, configDir string) {
	t.Helper()
	write(t, filepath.Join(configDir, "fake-login"), nil)
}

func write(t testing.TB, path string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o755); err != nil {
		t.Fatal(err)
	}
}
