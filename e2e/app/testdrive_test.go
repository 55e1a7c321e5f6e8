package app_test

import (
	"os"
	"path/filepath"
	"testing"
)

// drive starts a test drive on w's providers, and points w at it.
func (w *world) drive(env []string, args ...string) *console {
	w.t.Helper()
	args = append([]string{"test-drive", "--no-browser", "--provider-url", "anthropic=" + w.modelURL, "--provider-url", "openai=" + w.modelURL + "/v1"}, args...)
	c := newConsole(w.t, args...).with(env...).start()
	w.arrive(c.await(`http://127\.0\.0\.1:\d+\b`))
	return c
}

func TestATestDriveRefusesFoldersThatAreNotItsOwn(t *testing.T) {
	t.Parallel()
	other := startApp(t)
	other.stop()
	before := listing(t, other.dataDir)
	contains(t, newConsole(t, "test-drive", "--data-dir", other.dataDir).start().ends(1), "did not create")
	equal(t, listing(t, other.dataDir), before)

	home, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	check(t, os.Symlink(home, link))
	for _, folder := range []string{defaultDataDir(home), defaultDataDir(link), filepath.Join(defaultDataDir(home), "inner")} {
		contains(t, newConsole(t, "test-drive", "--data-dir", folder).with("HOME="+home).start().ends(1), "real data folder")
	}
	equal(t, listing(t, home), "")
	contains(t, newConsole(t, "test-drive", "--keychain", "os").start().ends(1), "only with --data-dir")
}
