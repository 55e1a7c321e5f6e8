package work

import (
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// PutProvider stores a provider with its key, which is empty for one that has none. It resumes
// what waited for it, and reports whether anything changed. Calls for one provider must not overlap.
func (a *Accounts) PutProvider(ctx context.Context, by actor.Actor, spec catalog.Spec, key secret.Value) (changed bool, err error) {
	save := func(ctx context.Context, tx *store.Tx, item *catalog.Key) (bool, error) {
		changed, err := catalog.Save(ctx, tx, spec, item)
		if err != nil || !changed {
			return false, err
		}
		return true, ReviewAccountWaits(ctx, tx, by)
	}
	stored, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) (*catalog.Stored, error) { return catalog.Lookup(ctx, tx, provider.ID(spec.Row.ID)) })
	if err != nil {
		return false, err
	}
	if pasted := (PastedKey{key}); key.Reveal() != "" && (stored == nil || !a.holds(ctx, stored.Account, pasted)) {
		return Keep(ctx, a, key, func(ctx context.Context, tx *store.Tx, item db.StrayKey) (bool, error) {
			return save(ctx, tx, &catalog.Key{Item: item, Hint: pasted.hint()})
		})
	}
	err = a.Discarding(ctx, func(ctx context.Context, tx *store.Tx) (err error) {
		changed, err = save(ctx, tx, nil)
		return err
	})
	return changed, err
}

// RecheckProvider is for the board. It tries a provider again, as after topping up a balance.
func (a *Accounts) RecheckProvider(ctx context.Context, by actor.Actor, id string) (catalog.Provider, error) {
	seen, err := a.findProvider(ctx, by, id)
	if err != nil {
		return catalog.Provider{}, err
	}
	if problem := connection.ProblemOf(seen.Account); problem.Code == connection.KeyMissing || problem.Code == connection.Unusable {
		return catalog.Provider{}, fault.New(fault.Refused, "%s", problem.Message)
	}
	if seen.Provider.Source == catalog.FromEndpoint {
		return a.recheckEndpoint(ctx, by, id)
	}
	if err := a.recheckKey(ctx, seen.Account); err != nil {
		return catalog.Provider{}, err
	}
	err = a.Store.Write(ctx, func(tx *store.Tx) error {
		now, err := catalog.Find(ctx, tx, by, id)
		if err != nil || now.Account.UpdatedAt != seen.Account.UpdatedAt || now.Account.Status == connection.Connected {
			return err
		}

		return errors.Join(connection.Save(ctx, tx, &now.Account, connection.Connected, connection.Problem{}), ReviewAccountWaits(ctx, tx, by))
	})
	if err != nil {
		return catalog.Provider{}, err
	}
	return a.showProvider(ctx, by, id)
}

func (a *Accounts) findProvider(ctx context.Context, by actor.Actor, id string) (catalog.Stored, error) {
	return store.Value(ctx, a.Store.Read, func(tx *store.Tx) (catalog.Stored, error) { return catalog.Find(ctx, tx, by, id) })
}

func (a *Accounts) showProvider(ctx context.Context, by actor.Actor, id string) (catalog.Provider, error) {
	return store.Value(ctx, a.Store.Read, func(tx *store.Tx) (catalog.Provider, error) {
		stored, err := catalog.Find(ctx, tx, by, id)
		if err != nil {
			return catalog.Provider{}, err
		}
		return catalog.Show(ctx, tx, stored)
	})
}

// addedClient returns the client for a provider that is not built in. The account's key goes only
// to the address that it was stored with.
func (a *Accounts) addedClient(ctx context.Context, account db.Account) (*provider.Client, error) {
	stored, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) (*catalog.Stored, error) {
		return catalog.Lookup(ctx, tx, provider.ID(account.Provider))
	})
	if err != nil {
		return nil, err
	}
	if stored == nil || !sameItem(stored.Account.KeyID, account.KeyID) {
		return nil, fault.New(fault.Conflict, "“%s” has just changed. Try again.", account.Name)
	}
	endpoint, err := catalog.Endpoint(*stored)
	return a.Providers.With(endpoint), err
}

func sameItem(a, b *string) bool { return a == b || (a != nil && b != nil && *a == *b) }

// storedKey is Key with a fault for a key that is gone.
func (a *Accounts) storedKey(ctx context.Context, account db.Account) (secret.Value, error) {
	key, err := a.Key(ctx, account)
	if errors.Is(err, keychain.ErrNotFound) {
		return key, fault.New(fault.Refused, "“%s” has no key any more. Paste it again.", account.Name)
	}
	return key, err
}
