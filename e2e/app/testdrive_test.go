package app_test

import (
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// drive starts a test drive on w's providers, and points w at it.
func (w *world) drive(env []string, args ...string) *console {
	w.t.Helper()
	args = append([]string{"test-drive", "--no-browser", "--provider-url", "anthropic=" + w.modelURL, "--provider-url", "openai=" + w.modelURL + "/v1"}, args...)
	c := newConsole(w.t, args...).with(env...).start()
	w.arrive(c.await(`http://127\.0\.0\.1:\d+\b`))
	return c
}

func TestATestDriveLeavesNothing(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		w := newWorld(t)
		c := w.drive([]string{keyring.Env()})
		lacks(t, w.origin+"/", ":3100/")
		w.connect(provider.Anthropic)
		mara := w.addPuppet("Mara")
		w.assign(mara.id, "")
		gone := mara.next(t, "issue_assigned").stubborn()
		c.signal(signal).ends(0)
		receive(t, gone)
		equal(t, listing(t, c.home)+listing(t, c.command.Dir), "")
		equal(t, len(keyring.Items()), 0)
	}
}

func TestATestDriveWithAFolderKeepsItsOwnHistoryAndKeys(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	mine := startProcess(t, keyring.Env())
	mine.connect(provider.Anthropic)
	myItem := keyring.Items()[0]

	w := newWorld(t)
	first := w.drive([]string{keyring.Env()}, "--data-dir", w.dataDir)
	connected := w.connect(provider.Anthropic)
	issue := w.addIssue(object{"title": "Kept"})
	first.signal(syscall.SIGINT).ends(0)
	equal(t, len(keyring.Items()), 2)

	w.drive([]string{keyring.Env()}, "--data-dir", w.dataDir)
	has(t, w.get(issue), object{"title": "Kept"})
	accountID := connected.Get("connectionId").Str
	w.post(w.company+"/ai-connections/"+accountID+"/check", nil)
	w.expect(http.StatusOK, http.MethodDelete, "/tool-connections/"+accountID+"/grants/"+connected.Get("grantId").Str, nil)
	equal(t, len(keyring.Items()), 1)
	equal(t, keyring.Items()[0], myItem)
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
	realData := filepath.Join(".local", "share", "paperclip-desktop")
	for _, folder := range []string{filepath.Join(home, realData), filepath.Join(link, realData), filepath.Join(home, realData, "inner")} {
		contains(t, newConsole(t, "test-drive", "--data-dir", folder).with("HOME="+home).start().ends(1), "real data folder")
	}
	equal(t, listing(t, home), "")
	contains(t, newConsole(t, "test-drive", "--keychain", "os").start().ends(1), "only with --data-dir")
}
