// Package keychain keeps provider keys in the operating system's keychain, or in
// memory until the app quits. There is no plain-text fallback.
//
// Every call first checks the keychain's state in a way that cannot prompt, so a
// locked, absent or hanging keychain is reported promptly, as a fault.Unavailable,
// and is never mistaken for a missing key.
package keychain

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

// Service is the service name of every item that the app stores.
const Service = "paperclip-desktop"

// ErrNotFound means that a healthy keychain has no such key.
var ErrNotFound = errors.New("the key is not in the keychain")

// Keychain stores keys by id. It is safe for concurrent use.
type Keychain struct {
	system *system // nil when keys are only ever held in memory

	mu        sync.Mutex
	mode      Mode
	held      map[string]secret.Value
	listeners []func()
}

// OS returns the operating system's keychain as one instance sees it.
// It connects to nothing until it is used.
func OS(instanceID string) *Keychain {
	k := &Keychain{mode: ModeOS, held: map[string]secret.Value{}}
	k.system = newSystem(instanceID, k.notify)
	return k
}

// Memory returns a keychain that forgets its keys when the app quits.
func Memory() *Keychain {
	return &Keychain{mode: ModeMemory, held: map[string]secret.Value{}}
}

// Get returns a key, ErrNotFound, or a fault that says why the keychain cannot be read.
func (k *Keychain) Get(ctx context.Context, id string) (secret.Value, error) {
	k.mu.Lock()
	value, held := k.held[id]
	k.mu.Unlock()
	switch {
	case held:
		return value, nil
	case k.system == nil:
		return secret.Value{}, ErrNotFound
	}
	return k.system.get(ctx, id)
}

// Set stores a key. If it fails, the id has either its earlier value or the new one.
func (k *Keychain) Set(ctx context.Context, id string, value secret.Value) error {
	if value.Reveal() == "" {
		return fault.New(fault.Invalid, "An empty key cannot be saved.")
	}
	k.mu.Lock()
	inMemory := k.mode == ModeMemory
	if inMemory {
		k.held[id] = value
	}
	k.mu.Unlock()
	if inMemory {
		return nil
	}
	return k.system.set(ctx, id, value)
}

// Delete removes a key and whatever an interrupted Set left of it. A missing key is no error.
func (k *Keychain) Delete(ctx context.Context, id string) error {
	k.mu.Lock()
	_, held := k.held[id]
	delete(k.held, id)
	k.mu.Unlock()
	if k.system == nil {
		return nil
	}
	err := k.system.delete(ctx, id)
	if held && fault.KindOf(err) == fault.Unavailable {
		// The key was in memory for the very reason that the keychain is unusable.
		return nil
	}
	return err
}

// Status says whether a new key could be saved now. It never prompts, and returns
// within about two seconds.
func (k *Keychain) Status(ctx context.Context) Status {
	k.mu.Lock()
	mode := k.mode
	k.mu.Unlock()
	if mode == ModeMemory {
		return statusMemory
	}
	return k.system.status(ctx)
}

// Unlock shows the system's password prompt and waits for the answer.
// Call it only at the user's request.
func (k *Keychain) Unlock(ctx context.Context) error {
	if k.system == nil {
		return nil
	}
	return k.system.unlock(ctx)
}

// UseMemory holds new keys in memory from now on. Keys that are already in the
// operating system's keychain are still looked for there.
func (k *Keychain) UseMemory() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.mode = ModeMemory
}

// OnChange registers a function to call, on a goroutine of its own, when a keychain
// that was found unusable has become usable. macOS announces no unlocking, so there
// the change is noticed at the next use or Status.
func (k *Keychain) OnChange(listener func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.listeners = append(k.listeners, listener)
}

// Close stops watching the keychain and forgets the keys held in memory.
func (k *Keychain) Close() {
	k.mu.Lock()
	k.listeners = nil
	clear(k.held)
	k.mu.Unlock()
	if k.system != nil {
		k.system.close()
	}
}

func (k *Keychain) notify() {
	k.mu.Lock()
	listeners := slices.Clone(k.listeners)
	k.mu.Unlock()
	for _, listener := range listeners {
		go listener()
	}
}
