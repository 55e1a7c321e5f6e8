package keychain_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

// These tests are not parallel: go-keyring finds its bus in the process's environment.

func open(t *testing.T, service *keychaintest.Service) (keys *keychain.Keychain, awaitChange func()) {
	t.Helper()
	service.Use()
	keys = keychain.OS("instance")
	t.Cleanup(keys.Close)
	changed := make(chan struct{}, 16)
	keys.OnChange(func() { changed <- struct{}{} })
	return keys, func() {
		t.Helper()
		select {
		case <-changed:
		case <-time.After(30 * time.Second):
			t.Fatal("OnChange was not called")
		}
	}
}

// wantUnusable checks that every call reports state, and none a missing key.
func wantUnusable(t *testing.T, keys *keychain.Keychain, state keychain.State) {
	t.Helper()
	var calls sync.WaitGroup
	calls.Go(func() { wantStatus(t, keys, keychain.ModeOS, state) })
	calls.Go(func() { wantFault(t, keys.Set(t.Context(), "other", secret.New("value")), state) })
	calls.Go(func() { wantFault(t, keys.Delete(t.Context(), "id"), state) })
	for _, id := range []string{"id", "never stored"} {
		calls.Go(func() {
			_, err := keys.Get(t.Context(), id)
			wantFault(t, err, state)
		})
	}
	calls.Wait()
}

func wantFault(t *testing.T, err error, state keychain.State) {
	t.Helper()
	got, ok := errors.AsType[*fault.Error](err)
	if !ok || got.Kind != fault.Unavailable || got.Code != "keychain_"+string(state) {
		t.Errorf("got %#v, want an Unavailable fault with the code keychain_%s", err, state)
	}
}

func TestKeyIsOneNamedItem(t *testing.T) {
	service := keychaintest.Start(t)
	keys, _ := open(t, service)
	wantStatus(t, keys, keychain.ModeOS, keychain.StateReady)
	wantMissing(t, keys, "id")

	mustSet(t, keys, "id", "old")
	mustSet(t, keys, "id", "sk-test")
	wantValue(t, keys, "id", "sk-test")
	want := []keychaintest.Item{{Service: "paperclip-desktop", Account: "instance/id", Secret: "sk-test"}}
	if got := service.Items(); !slices.Equal(got, want) {
		t.Errorf("the keyring holds %v, want %v", got, want)
	}

	other := keychain.OS("another instance")
	defer other.Close()
	wantMissing(t, other, "id")

	mustDelete(t, keys, "id")
	mustDelete(t, keys, "id")
	wantMissing(t, keys, "id")
}

func TestLongValueIsSplit(t *testing.T) {
	service := keychaintest.Start(t)
	keys, _ := open(t, service)
	long := strings.Repeat("clé€\n", 1000)

	mustSet(t, keys, "id", long)
	wantValue(t, keys, "id", long)
	for _, item := range service.Items() {
		if len(item.Secret) > 2500 {
			t.Errorf("%s holds %d bytes, too many for macOS", item.Account, len(item.Secret))
		}
	}
	mustDelete(t, keys, "id")
	if left := service.Items(); len(left) != 0 {
		t.Errorf("Delete left %d items", len(left))
	}
}

func TestConcurrentUse(t *testing.T) {
	keys, _ := open(t, keychaintest.Start(t))
	var users sync.WaitGroup
	for n := range 8 {
		users.Go(func() {
			id := fmt.Sprint("key-", n)
			if err := keys.Set(t.Context(), id, secret.New(id)); err != nil {
				t.Errorf("Set(%s): %v", id, err)
			}
			wantValue(t, keys, id, id)
		})
	}
	users.Wait()
}

func TestLockedThenUnlocked(t *testing.T) {
	service := keychaintest.Start(t)
	keys, awaitChange := open(t, service)
	mustSet(t, keys, "id", "sk-test")

	for range 2 {
		service.Lock()
		wantUnusable(t, keys, keychain.StateLocked)
		service.Unlock()
		awaitChange()
		wantValue(t, keys, "id", "sk-test")
	}
}

func TestUnlockReportsADismissedPrompt(t *testing.T) {
	service := keychaintest.Start(t)
	keys, _ := open(t, service)
	if err := keys.Unlock(t.Context()); err != nil {
		t.Errorf("Unlock of an unlocked keychain: %v", err)
	}
	service.Lock()
	// With no screen to ask on, the keyring dismisses its own prompt.
	wantFault(t, keys.Unlock(t.Context()), keychain.StateLocked)
}

func TestServiceComesAndGoes(t *testing.T) {
	service := keychaintest.StartBus(t)
	keys, awaitChange := open(t, service)
	wantUnusable(t, keys, keychain.StateAbsent)
	wantFault(t, keys.Unlock(t.Context()), keychain.StateAbsent)

	service.StartKeyring()
	awaitChange()
	mustSet(t, keys, "id", "sk-test")

	service.StopKeyring()
	wantUnusable(t, keys, keychain.StateAbsent)
	service.StartKeyring()
	awaitChange()
	wantValue(t, keys, "id", "sk-test")
}

func TestHangingThenRecovered(t *testing.T) {
	service := keychaintest.Start(t)
	keys, awaitChange := open(t, service)
	mustSet(t, keys, "id", "sk-test")

	service.Freeze()
	wantUnusable(t, keys, keychain.StateUnresponsive)
	service.Thaw()
	awaitChange()
	wantValue(t, keys, "id", "sk-test")
	wantMissing(t, keys, "other")
}

func TestCallerGivingUpIsNotTheKeychainsFault(t *testing.T) {
	service := keychaintest.Start(t)
	keys, _ := open(t, service)
	service.Freeze()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := keys.Get(ctx, "id"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("Get = %v, want the context's error", err)
	}
	service.Thaw()
	wantMissing(t, keys, "id")
}

func TestNoBusIsEverLaunched(t *testing.T) {
	for _, address := range []string{"", "autolaunch:", "unix:path=" + filepath.Join(t.TempDir(), "gone")} {
		dir := t.TempDir()
		launcher := filepath.Join(dir, "dbus-launch")
		if err := os.WriteFile(launcher, []byte("#!/bin/sh\n: > \"$0.ran\"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", dir)
		t.Setenv("XDG_RUNTIME_DIR", dir)
		t.Setenv("DBUS_SESSION_BUS_ADDRESS", address)

		keys := keychain.OS("instance")
		wantUnusable(t, keys, keychain.StateAbsent)
		keys.Close()
		if _, err := os.Stat(launcher + ".ran"); err == nil {
			t.Errorf("with the address %q, dbus-launch was run", address)
		}
	}
}

func TestUseMemory(t *testing.T) {
	service := keychaintest.Start(t)
	keys, _ := open(t, service)
	mustSet(t, keys, "stored", "sk-stored")
	service.Lock()

	keys.UseMemory()
	wantStatus(t, keys, keychain.ModeMemory, keychain.StateReady)
	mustSet(t, keys, "held", "sk-held")
	mustSet(t, keys, "deleted", "sk-deleted")
	mustDelete(t, keys, "deleted")
	wantValue(t, keys, "held", "sk-held")
	_, err := keys.Get(t.Context(), "stored")
	wantFault(t, err, keychain.StateLocked)
	wantFault(t, keys.Delete(t.Context(), "stored"), keychain.StateLocked)

	service.Unlock()
	wantValue(t, keys, "stored", "sk-stored")
	wantMissing(t, keys, "deleted")
	if items := service.Items(); len(items) != 1 {
		t.Errorf("the keyring holds %v, want only the key from before UseMemory", items)
	}
}
