package keychain_test

import (
	"errors"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

func TestMemory(t *testing.T) {
	t.Parallel()
	keys := keychain.Memory()
	defer keys.Close()

	wantMissing(t, keys, "id")
	mustSet(t, keys, "id", "first")
	mustSet(t, keys, "id", "second")
	wantValue(t, keys, "id", "second")
	for range 2 {
		mustDelete(t, keys, "id")
		wantMissing(t, keys, "id")
	}
	wantStatus(t, keys, keychain.ModeMemory, keychain.StateReady)
	if err := keys.Unlock(t.Context()); err != nil {
		t.Errorf("Unlock: %v", err)
	}
}

func TestEmptyKeyIsRefused(t *testing.T) {
	t.Parallel()
	if err := keychain.Memory().Set(t.Context(), "id", secret.Value{}); fault.KindOf(err) != fault.Invalid {
		t.Errorf("Set = %v, want an Invalid fault", err)
	}
}

func mustSet(t *testing.T, keys *keychain.Keychain, id, value string) {
	t.Helper()
	if err := keys.Set(t.Context(), id, secret.New(value)); err != nil {
		t.Fatalf("Set(%s): %v", id, err)
	}
}

func mustDelete(t *testing.T, keys *keychain.Keychain, id string) {
	t.Helper()
	if err := keys.Delete(t.Context(), id); err != nil {
		t.Fatalf("Delete(%s): %v", id, err)
	}
}

func wantValue(t *testing.T, keys *keychain.Keychain, id, want string) {
	t.Helper()
	if got, err := keys.Get(t.Context(), id); err != nil || got.Reveal() != want {
		t.Errorf("Get(%s) = %.40q, %v; want %.40q", id, got.Reveal(), err, want)
	}
}

func wantMissing(t *testing.T, keys *keychain.Keychain, id string) {
	t.Helper()
	if _, err := keys.Get(t.Context(), id); !errors.Is(err, keychain.ErrNotFound) {
		t.Errorf("Get(%s) = %v, want ErrNotFound", id, err)
	}
}

func wantStatus(t *testing.T, keys *keychain.Keychain, mode keychain.Mode, state keychain.State) {
	t.Helper()
	if got := keys.Status(t.Context()); got.Mode != mode || got.State != state || got.Message == "" {
		t.Errorf("Status = %+v, want %s and %s with a message", got, mode, state)
	}
}
