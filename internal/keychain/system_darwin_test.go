package keychain_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
)

// The Security framework finds the default keychain through HOME, which it reads once. So there
// is one test, and it leaves the user's own keychain alone.
func TestAKeychainOfTheTestsOwn(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	if err := os.MkdirAll(filepath.Join(home, "Library", "Preferences"), 0o700); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(home, "test.keychain-db")
	security(t, "create-keychain", "-p", "test", file)
	t.Cleanup(func() { security(t, "delete-keychain", file) })
	security(t, "list-keychains", "-d", "user", "-s", file)
	security(t, "default-keychain", "-d", "user", "-s", file)

	keys := keychain.OS("instance")
	defer keys.Close()
	wantStatus(t, keys, keychain.ModeOS, keychain.StateReady)
	wantMissing(t, keys, "id")
	for _, value := range []string{strings.Repeat("clé ", 2000), `"quoted" 'twice' $HOME`} {
		mustSet(t, keys, "id", value)
		wantValue(t, keys, "id", value)
	}

	security(t, "lock-keychain", file)
	wantStatus(t, keys, keychain.ModeOS, keychain.StateLocked)
	if _, err := keys.Get(t.Context(), "id"); errors.Is(err, keychain.ErrNotFound) || fault.KindOf(err) != fault.Unavailable {
		t.Errorf("a locked keychain gave %v", err)
	}

	security(t, "unlock-keychain", "-p", "test", file)
	mustDelete(t, keys, "id")
	wantMissing(t, keys, "id")
}

func security(t *testing.T, args ...string) {
	t.Helper()
	if output, err := exec.Command("/usr/bin/security", args...).CombinedOutput(); err != nil {
		t.Fatalf("security %q: %v\n%s", args, err, output)
	}
}
