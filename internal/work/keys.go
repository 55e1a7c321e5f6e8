package work

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/settings"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Key reads an account's key. The error is keychain.ErrNotFound only if the key is really gone,
// and a fault.Unavailable if the keychain cannot be asked.
func (a *Accounts) Key(ctx context.Context, account db.Account) (secret.Value, error) {
	if account.Simulated {
		return a.Simulation.Key, nil
	}
	if account.Method == connection.Keyless {
		return secret.Value{}, nil
	}
	return a.Item(ctx, fmt.Sprintf("The key of “%s”", account.Name), account.KeyID, account.KeyStore)
}

// Item reads the keychain item that a row names, with the errors of Key. what begins their sentence.
func (a *Accounts) Item(ctx context.Context, what string, keyID, keyStore *string) (secret.Value, error) {
	if keyID == nil {
		return secret.Value{}, keychain.ErrNotFound
	}
	if a.outOfReach(optional.Value(keyStore)) {
		return secret.Value{}, fault.New(fault.Unavailable,
			"%s is in the keychain, but the app was started with --keychain memory. Start it without that flag.", what)
	}
	return a.Keychain.Get(ctx, *keyID)
}

// Claimer stores the id of a new keychain item in a row.
type Claimer[T any] func(context.Context, *store.Tx, db.StrayKey) (T, error)

// Keep writes value to a new keychain item, which stays only if claim commits.
func Keep[T any](ctx context.Context, a *Accounts, value secret.Value, claim Claimer[T]) (nothing T, err error) {
	ctx = context.WithoutCancel(ctx)
	a.changing.Lock()
	defer a.changing.Unlock()
	defer a.sweep(ctx)
	item, err := a.storeKey(ctx, value)
	if err != nil {
		return nothing, err
	}
	return store.Value(ctx, a.Store.Write, func(tx *store.Tx) (T, error) {
		if err := tx.DeleteStrayKey(ctx, item.KeyID); err != nil {
			return nothing, err
		}
		return claim(ctx, tx, db.StrayKey(item))
	})
}

// Discarding commits a change that may leave keychain items stray, and then deletes them.
func (a *Accounts) Discarding(ctx context.Context, change func(context.Context, *store.Tx) error) error {
	ctx = context.WithoutCancel(ctx)
	if err := a.Store.Write(ctx, func(tx *store.Tx) error { return change(ctx, tx) }); err != nil {
		return err
	}
	a.changing.Lock()
	defer a.changing.Unlock()
	a.sweep(ctx)
	return nil
}

// Upstream returns the client that an account's key is sent with.
func (a *Accounts) Upstream(ctx context.Context, account db.Account) (*provider.Client, error) {
	switch {
	case account.Simulated:
		return a.Simulation.Client()
	case provider.ID(account.Provider).BuiltIn():
		return a.Providers, nil
	default:
		return a.addedClient(ctx, account)
	}
}

// LostKey words the loss of an account's key. why follows its name.
func LostKey(account db.Account, why string) connection.Problem {
	remedy := "Paste it again."
	if provider.ID(account.Provider).Managed() {
		remedy = "It comes back with your organisation's next sync."
	}
	return connection.Problem{Code: connection.KeyMissing, Message: fmt.Sprintf("The key of “%s” %s. %s", account.Name, why, remedy)}
}

// CheckKey asks an account's provider whether it accepts key.
func (a *Accounts) CheckKey(ctx context.Context, account db.Account, key secret.Value) error {
	if account.Simulated && key.Reveal() != a.Simulation.Key.Reveal() {
		return fault.New(fault.Refused, "This company is simulated, so it takes only the sample key.").WithCode(provider.CodeKeyRefused)
	}
	if account.Simulated {
		return nil
	}
	client, err := a.Upstream(ctx, account)
	if err != nil {
		return err
	}
	return client.CheckKey(ctx, provider.ID(account.Provider), key)
}

func (a *Accounts) outOfReach(keyStore string) bool {
	return a.MemoryOnly && keyStore == string(keychain.ModeOS)
}

// ForgetMemoryKeys flags the records whose keys ended with the last process.
// It asks no keychain.
func (a *Accounts) ForgetMemoryKeys(ctx context.Context) error {
	return a.Store.Write(ctx, func(tx *store.Tx) error {
		accounts, err := tx.ListAccounts(ctx)
		if err != nil {
			return err
		}
		for _, account := range accounts {
			if !optional.Is(account.KeyStore, string(keychain.ModeMemory)) {
				continue
			}
			problem := LostKey(account, "was held in memory until the app quit")
			account.KeyID, account.KeyStore = nil, nil
			if err := connection.Save(ctx, tx, &account, connection.NeedsAttention, problem); err != nil {
				return err
			}
		}
		inMemory := new(string(keychain.ModeMemory))
		return errors.Join(tx.ForgetSecretValues(ctx, inMemory), tx.ForgetWebhookSecrets(ctx, inMemory), tx.ForgetMembershipKey(ctx, inMemory), tx.ForgetEnvironmentKeys(ctx, inMemory))
	})
}

// Unlock is for the board. It shows the system's prompt and waits for the answer.
func (a *Accounts) Unlock(ctx context.Context, by actor.Actor) (keychain.Status, error) {
	if err := by.RequireBoard(); err != nil {
		return keychain.Status{}, err
	}
	err := a.Keychain.Unlock(ctx)
	return a.Keychain.Status(ctx), err
}

// UseMemory is for the board. From now on, new keys last only until the app quits.
func (a *Accounts) UseMemory(ctx context.Context, by actor.Actor) (keychain.Status, error) {
	if err := by.RequireBoard(); err != nil {
		return keychain.Status{}, err
	}
	a.changing.Lock()
	defer a.changing.Unlock()
	a.Keychain.UseMemory()
	a.Store.Events.Publish("", settings.Updated, struct{}{})
	return a.Keychain.Status(ctx), nil
}

// WatchKeychain runs until ctx ends. At the start, and whenever the keychain may have become
// usable, it lets the tasks that waited for it try again and deletes stray items.
func (a *Accounts) WatchKeychain(ctx context.Context) {
	changed := make(chan struct{}, 1)
	a.Keychain.OnChange(func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	for {
		err := a.Store.Write(ctx, func(tx *store.Tx) error {
			tx.Publish("", settings.Updated, struct{}{})
			return wake.HurryWaiting(ctx, tx, wait.Keychain)
		})
		if err != nil && ctx.Err() == nil {
			slog.Warn("tasks that wait for the keychain are not resumed yet", "error", err)
		}
		a.checkArrival(ctx)
		a.changing.Lock()
		a.sweep(ctx)
		a.changing.Unlock()
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
	}
}

// sweep deletes the stray items that it can, and leaves the rest noted. The caller holds changing.
func (a *Accounts) sweep(ctx context.Context) {
	strays, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) ([]db.StrayKey, error) { return tx.ListStrayKeys(ctx) })
	for _, stray := range strays {
		if a.outOfReach(stray.KeyStore) {
			continue
		}
		if err = a.Keychain.Delete(ctx, stray.KeyID); err == nil {
			err = a.Store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteStrayKey(ctx, stray.KeyID) })
		}
		if err != nil {
			break
		}
	}
	if err != nil && ctx.Err() == nil && fault.KindOf(err) != fault.Unavailable {
		slog.Warn("unused keychain items are not deleted yet", "error", err)
	}
}
