package work

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	maxKeyBytes = 8192
	hintLength  = 4
)

// Accounts keeps the database and the keychain in step. A keychain item is noted as stray before
// it is written and after its account lets go of it, so a crash at any point leaves no orphan.
type Accounts struct {
	Store     *store.Store
	Keychain  *keychain.Keychain
	Providers *provider.Client
	// MemoryOnly says that the app was started without the OS keychain.
	MemoryOnly bool

	// changing keeps a sweep from deleting an item whose account is about to commit.
	changing sync.Mutex
}

// NewAccount is an API key to connect.
type NewAccount struct {
	Provider     provider.ID `json:"provider" enum:"anthropic,openai"`
	Method       string      `json:"method" enum:"api_key"`
	Name         string      `json:"name" minLength:"1" maxLength:"200"`
	Ownership    string      `json:"ownership" enum:"personal,shared"`
	APIKey       PastedKey   `json:"apiKey" writeOnly:"true"`
	ConnectionID string      `json:"connectionId,omitempty" doc:"Replaces the key of this account."`
}

// PastedKey is a key as it arrives in a request.
type PastedKey struct{ secret.Value }

// UnmarshalText drops the space, line breaks and invisible marks that copying adds around a key.
func (k *PastedKey) UnmarshalText(pasted []byte) error {
	k.Value = secret.New(strings.TrimFunc(string(pasted), func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }))
	return nil
}

func (k PastedKey) validate() error {
	key := k.Reveal()
	if key == "" {
		return fault.New(fault.Invalid, "Paste an API key.")
	}
	if len(key) > maxKeyBytes || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fault.New(fault.Refused, "That does not look like an API key. A key is one line of letters, digits and signs, with no spaces.")
	}
	return nil
}

// hint is empty for a key so short that its end would give most of it away.
func (k PastedKey) hint() *string {
	key := k.Reveal()
	if len(key) < 3*hintLength {
		return nil
	}
	return new(key[len(key)-hintLength:])
}

// Connect is for the board. It checks the key with the provider, stores it, and resumes every
// task that was waiting for it. If it fails, nothing is stored.
func (a *Accounts) Connect(ctx context.Context, by actor.Actor, companyID string, input NewAccount) (connection.Granted, error) {
	if _, err := a.target(ctx, by, companyID, input); err != nil {
		return connection.Granted{}, err
	}
	if err := a.Providers.CheckKey(ctx, input.Provider, input.APIKey.Value); err != nil {
		return connection.Granted{}, err
	}
	ctx = context.WithoutCancel(ctx)
	a.changing.Lock()
	defer a.changing.Unlock()
	defer a.sweep(ctx)

	account, err := a.target(ctx, by, companyID, input)
	if err != nil {
		return connection.Granted{}, err
	}
	item := db.InsertStrayKeyParams{KeyID: store.NewID(), KeyStore: string(a.Keychain.Status(ctx).Mode)}
	if err := a.Store.Write(ctx, func(tx *store.Tx) error { return tx.InsertStrayKey(ctx, item) }); err != nil {
		return connection.Granted{}, err
	}
	if err := a.Keychain.Set(ctx, item.KeyID, input.APIKey.Value); err != nil {
		return connection.Granted{}, err
	}
	return store.Value(ctx, a.Store.Write, func(tx *store.Tx) (connection.Granted, error) {
		action := "ai_connection.reconnected"
		if account.CreatedAt == 0 {
			action, account.CreatedAt = "ai_connection.connected", tx.Now
		}
		if err := errors.Join(connection.DiscardKey(ctx, tx, &account), tx.DeleteStrayKey(ctx, item.KeyID)); err != nil {
			return connection.Granted{}, err
		}
		account.KeyID, account.KeyStore, account.KeyHint = &item.KeyID, &item.KeyStore, input.APIKey.hint()
		return activate(ctx, tx, by, companyID, account, action)
	})
}

// target returns the account that input is for: the one it names, one that an identical request
// has just made, or a new one that is not stored yet.
func (a *Accounts) target(ctx context.Context, by actor.Actor, companyID string, input NewAccount) (db.Account, error) {
	all, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) ([]connection.Granted, error) {
		return connection.List(ctx, tx, by, companyID)
	})
	name, nameErr := text.Required("name", input.Name)
	if err := cmp.Or(err, nameErr, input.APIKey.validate()); err != nil {
		return db.Account{}, err
	}
	for _, granted := range all {
		account := granted.Account
		sameKind := account.Provider == string(input.Provider) && account.Method == input.Method
		if account.ID == input.ConnectionID && !sameKind {
			return account, fault.New(fault.Refused, "“%s” is another kind of account. Add a new one instead.", account.Name)
		}
		repeats := input.ConnectionID == "" && sameKind && account.Name == name && account.Ownership == input.Ownership
		if account.ID == input.ConnectionID || (repeats && a.holds(ctx, account, input.APIKey)) {
			account.Name = name
			return account, nil
		}
	}
	if input.ConnectionID != "" {
		return db.Account{}, store.NotFound(nil, false, "Account")
	}
	return db.Account{
		ID: store.NewID(), Provider: string(input.Provider), Method: input.Method, Name: name, Ownership: input.Ownership, OwnerUserID: by.UserID,
	}, nil
}

func (a *Accounts) holds(ctx context.Context, account db.Account, key PastedKey) bool {
	if account.KeyID == nil || optional.Value(account.KeyHint) != optional.Value(key.hint()) {
		return false
	}
	stored, err := a.Keychain.Get(ctx, *account.KeyID)
	return err == nil && stored.Reveal() == key.Reveal()
}

// activate stores a working account, grants it and resumes what waited for it.
func activate(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, account db.Account, action string) (connection.Granted, error) {
	if err := connection.Save(ctx, tx, &account, connection.Connected, ""); err != nil {
		return connection.Granted{}, err
	}
	granted, err := connection.Grant(ctx, tx, by, companyID, account, action)
	if err != nil {
		return granted, err
	}
	return granted, resumeAccountWaits(ctx, tx, by)
}

// Recheck is for the board. It tries an account's stored key again, as after topping up a balance.
func (a *Accounts) Recheck(ctx context.Context, by actor.Actor, companyID, accountID string) (connection.Granted, error) {
	a.changing.Lock()
	defer a.changing.Unlock()
	granted, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) (connection.Granted, error) {
		return connection.Find(ctx, tx, by, companyID, accountID)
	})
	if err != nil {
		return granted, err
	}
	key, err := a.Key(ctx, granted.Account)
	if connection.Status(granted) == connection.Revoked || errors.Is(err, keychain.ErrNotFound) {
		return granted, fault.New(fault.Refused, "“%s” has no key any more. Paste it again.", granted.Account.Name)
	}
	if err != nil {
		return granted, err
	}
	if err := a.Providers.CheckKey(ctx, provider.ID(granted.Account.Provider), key); err != nil {
		return granted, err
	}
	return store.Value(ctx, a.Store.Write, func(tx *store.Tx) (connection.Granted, error) {
		return activate(ctx, tx, by, companyID, granted.Account, "ai_connection.reconnected")
	})
}

// Remove is for the board. If the keychain is not usable now, the item is deleted once it is.
func (a *Accounts) Remove(ctx context.Context, by actor.Actor, accountID, grantID string) error {
	ctx = context.WithoutCancel(ctx)
	a.changing.Lock()
	defer a.changing.Unlock()
	if err := a.Store.Write(ctx, func(tx *store.Tx) error { return connection.Revoke(ctx, tx, by, accountID, grantID) }); err != nil {
		return err
	}
	a.sweep(ctx)
	return nil
}
