package work

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Accounts keeps the database and the keychain in step. A keychain item is noted as stray before
// it is written and after its account lets go of it, so a crash at any point leaves no orphan.
type Accounts struct {
	Store      *store.Store
	Keychain   *keychain.Keychain
	Providers  *provider.Client
	Simulation Simulation
	Dir        datadir.Dir
	Programs   *programs.Finder
	// MemoryOnly says that the app was started without the OS keychain.
	MemoryOnly bool

	// changing keeps a sweep from deleting an item whose account is about to commit.
	changing sync.Mutex
	// editing lets one endpoint be added or changed at a time.
	editing sync.Mutex
	signIns signIns
}

// Simulation is the scripted model that stands in for the providers in a simulated company.
type Simulation struct {
	// Key is the only key that it takes. It is no secret, so the keychain is not involved.
	Key    secret.Value
	Client func() (*provider.Client, error)
}

// NewAccount is an API key to connect.
type NewAccount struct {
	Provider     provider.ID `json:"provider" enum:"anthropic,openai,openrouter"`
	Method       string      `json:"method" enum:"api_key"`
	Name         string      `json:"name" minLength:"1" maxLength:"200"`
	Ownership    string      `json:"ownership" enum:"personal,shared"`
	APIKey       PastedKey   `json:"apiKey" writeOnly:"true"`
	ConnectionID string      `json:"connectionId,omitempty" doc:"Replaces the key of this account."`
	ForCard
}

// Connect is for the board. It checks the key with the provider, stores it, and resumes every
// task that was waiting for it. If it fails, nothing is stored. Repeating it adds no account.
func (a *Accounts) Connect(ctx context.Context, by actor.Actor, companyID string, input NewAccount) (connection.Granted, error) {
	account, err := a.target(ctx, by, companyID, input)
	if err == nil {
		err = a.CheckKey(ctx, account, input.APIKey.Value)
	}
	if err != nil {
		return connection.Granted{}, err
	}
	ctx = context.WithoutCancel(ctx)
	a.changing.Lock()
	defer a.changing.Unlock()
	defer a.sweep(ctx)

	// A twin of this request may have got here first.
	if account, err = a.target(ctx, by, companyID, input); err != nil {
		return connection.Granted{}, err
	}
	var item db.InsertStrayKeyParams
	if !account.Simulated && !a.holds(ctx, account, input.APIKey) {
		if item, err = a.storeKey(ctx, input.APIKey.Value); err != nil {
			return connection.Granted{}, err
		}
	}
	return store.Value(ctx, a.Store.Write, func(tx *store.Tx) (connection.Granted, error) {
		if item.KeyID != "" {
			if err := errors.Join(connection.DiscardKey(ctx, tx, &account), tx.DeleteStrayKey(ctx, item.KeyID)); err != nil {
				return connection.Granted{}, err
			}
			account.KeyID, account.KeyStore = &item.KeyID, &item.KeyStore
		}
		account.KeyHint = input.APIKey.hint()
		return activate(ctx, tx, by, companyID, account, input.ForCard)
	})
}

// storeKey writes a keychain item, which counts as stray until an account claims it.
func (a *Accounts) storeKey(ctx context.Context, key secret.Value) (db.InsertStrayKeyParams, error) {
	item := db.InsertStrayKeyParams{KeyID: store.NewID(), KeyStore: string(a.Keychain.Status(ctx).Mode)}
	if err := a.Store.Write(ctx, func(tx *store.Tx) error { return tx.InsertStrayKey(ctx, item) }); err != nil {
		return item, err
	}
	return item, a.Keychain.Set(ctx, item.KeyID, key)
}

// target returns the account that input is for: the one it names, one that an identical request
// has just made, or a new one that is not stored yet.
func (a *Accounts) target(ctx context.Context, by actor.Actor, companyID string, input NewAccount) (db.Account, error) {
	fresh, all, err := a.draft(ctx, by, companyID, input.Provider, input.ForCard)
	name, nameErr := text.Required("name", input.Name)
	if err := cmp.Or(err, nameErr, input.APIKey.validate()); err != nil {
		return db.Account{}, err
	}
	fresh.Method, fresh.Name, fresh.Ownership = input.Method, name, input.Ownership
	if input.ConnectionID != "" {
		named, err := sameKind(all, input.ConnectionID, fresh)
		named.Name = name
		return named, err
	}
	for _, granted := range all {
		account := granted.Account
		alike := input.InteractionID != "" || (account.Name == name && account.Ownership == input.Ownership)
		if alike && account.Provider == fresh.Provider && a.holds(ctx, account, input.APIKey) {
			return account, nil
		}
	}
	return fresh, nil
}

// draft checks that the board may add an account here, and returns one to fill in, with those
// that the company has.
func (a *Accounts) draft(ctx context.Context, by actor.Actor, companyID string, id provider.ID, card ForCard) (fresh db.Account, all []connection.Granted, err error) {
	err = a.Store.Read(ctx, func(tx *store.Tx) error {
		if all, err = connection.List(ctx, tx, by, companyID); err != nil {
			return err
		}
		company, companyErr := tx.GetCompany(ctx, companyID)
		fresh = db.Account{ID: store.NewID(), Provider: string(id), Ownership: "personal", OwnerUserID: by.UserID, Simulated: company.Simulated}
		return cmp.Or(companyErr, card.check(ctx, tx, by, companyID, id))
	})
	return fresh, all, err
}

// sameKind returns the account to reconnect, whose provider and method cannot change.
func sameKind(all []connection.Granted, id string, wanted db.Account) (db.Account, error) {
	index := slices.IndexFunc(all, func(granted connection.Granted) bool { return granted.Account.ID == id })
	if index < 0 {
		return db.Account{}, store.NotFound(nil, false, "Account")
	}
	account := all[index].Account
	if account.Provider != wanted.Provider || account.Method != wanted.Method {
		return account, fault.New(fault.Refused, "“%s” is another kind of account. Add a new one instead.", account.Name)
	}
	return account, nil
}

func (a *Accounts) holds(ctx context.Context, account db.Account, key PastedKey) bool {
	if optional.Value(account.KeyHint) != optional.Value(key.hint()) {
		return false
	}
	stored, err := a.Key(ctx, account)
	return err == nil && stored.Reveal() == key.Reveal()
}

// Recheck is for the board. It tries an account's key or sign-in again, as after topping up a balance.
func (a *Accounts) Recheck(ctx context.Context, by actor.Actor, companyID, accountID string) (connection.Granted, error) {
	a.changing.Lock()
	defer a.changing.Unlock()
	granted, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) (connection.Granted, error) {
		return connection.Find(ctx, tx, by, companyID, accountID)
	})
	switch {
	case err != nil:
	case connection.Status(granted) == connection.Revoked:
		err = fault.New(fault.Refused, "“%s” was removed. Connect it again.", granted.Account.Name)
	case granted.Account.Method == connection.Subscription:
		err = a.requireSignedIn(ctx, granted.Account)
	default:
		err = a.recheckKey(ctx, granted.Account)
	}
	if err != nil {
		return granted, err
	}
	return store.Value(ctx, a.Store.Write, func(tx *store.Tx) (connection.Granted, error) {
		return activate(ctx, tx, by, companyID, granted.Account, ForCard{})
	})
}

func (a *Accounts) recheckKey(ctx context.Context, account db.Account) error {
	key, err := a.storedKey(ctx, account)
	if err != nil {
		return err
	}
	return a.CheckKey(ctx, account, key)
}

// Remove is for the board. If the keychain is not usable now, the item is deleted once it is.
func (a *Accounts) Remove(ctx context.Context, by actor.Actor, accountID, grantID string) error {
	ctx = context.WithoutCancel(ctx)
	a.changing.Lock()
	defer a.changing.Unlock()
	account, err := store.Value(ctx, a.Store.Write, func(tx *store.Tx) (db.Account, error) {
		if err := connection.Revoke(ctx, tx, by, accountID, grantID); err != nil {
			return db.Account{}, err
		}
		return tx.GetAccount(ctx, accountID)
	})
	if err != nil {
		return err
	}
	if account.Status == connection.Revoked {
		a.forgetLogin(ctx, account)
	}
	a.sweep(ctx)
	return nil
}
