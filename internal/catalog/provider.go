// Package catalog holds the rules of the one list of models, and of the providers that are not
// built in: the user's own endpoints, and those that an organisation manages. Each of those has
// one account, which holds its key and which every company may use.
package catalog

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Where a model comes from.
const (
	FromAccount    = "account"
	FromOpenRouter = "openrouter"
	FromEndpoint   = "endpoint"
	FromManaged    = "managed"
)

// Announce tells every company of a change to models, providers or the organisation.
func Announce(tx *store.Tx) { tx.Publish("", connection.ModelsUpdated, struct{}{}) }

// SourceOf tells from a provider's id where its models come from.
func SourceOf(id provider.ID) string {
	switch {
	case id == provider.OpenRouter:
		return FromOpenRouter
	case id.BuiltIn():
		return FromAccount
	case id.Managed():
		return FromManaged
	default:
		return FromEndpoint
	}
}

// Stored is a provider with its account.
type Stored = db.GetProviderRow

// Lookup returns nil if there is no such provider.
func Lookup(ctx context.Context, tx *store.Tx, id provider.ID) (*Stored, error) {
	return store.Maybe(tx.GetProvider(ctx, string(id)))
}

// All returns the providers of one source, or of both if source is empty, in order of name.
func All(ctx context.Context, tx *store.Tx, source string) ([]Stored, error) {
	rows, err := tx.ListProviders(ctx)
	var all []Stored
	for _, row := range rows {
		if source == "" || row.Provider.Source == source {
			all = append(all, Stored(row))
		}
	}
	return all, err
}

// Find is for the board.
func Find(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (Stored, error) {
	if err := by.RequireBoard(); err != nil {
		return Stored{}, err
	}
	stored, err := tx.GetProvider(ctx, id)
	return stored, store.NotFound(err, true, "Provider")
}

// RequireKnown refuses a provider that there is no sign of, and names those that there are.
func RequireKnown(ctx context.Context, tx *store.Tx, id provider.ID) error {
	if id == "" || id.BuiltIn() {
		return nil
	}
	all, err := All(ctx, tx, "")
	known := []string{string(provider.Anthropic), string(provider.OpenAI), string(provider.OpenRouter)}
	for _, stored := range all {
		if stored.Provider.ID == string(id) {
			return nil
		}
		known = append(known, stored.Provider.ID)
	}
	return cmp.Or(err, error(fault.New(fault.Refused,
		"There is no provider %q here. Begin the model with one of %s, or add the provider first.", text.Clip(string(id), 100), strings.Join(known, ", "))))
}

// Endpoint returns where a stored provider is. It fails for one that has no address.
func Endpoint(stored Stored) (provider.Endpoint, error) {
	base, err := provider.ParseBase("The address of “"+stored.Account.Name+"”", stored.Provider.BaseURL)
	return provider.Endpoint{
		ID: provider.ID(stored.Provider.ID), Name: stored.Account.Name, Dialect: provider.Dialect(stored.Provider.Dialect), Base: base,
	}, err
}

// Spec is what a provider should be.
type Spec struct {
	// Row's AccountID is filled in when it is saved.
	Row     db.Provider
	Name    string
	Keyless bool
	Models  []provider.Model
	// Problem, if set, makes the provider unusable, and takes its key away.
	Problem connection.Problem
}

// Key is a keychain item that is not claimed yet.
type Key struct {
	Item db.StrayKey
	Hint *string
}

// Save stores a provider, and reports whether that changed anything. With a nil key, the stored
// one stays, and so does a fault that a run found with it at the same address.
func Save(ctx context.Context, tx *store.Tx, spec Spec, key *Key) (changed bool, err error) {
	found, err := Lookup(ctx, tx, provider.ID(spec.Row.ID))
	if err != nil {
		return false, err
	}
	before := optional.Value(found)
	account := before.Account
	if found == nil {
		account = db.Account{ID: store.NewID(), Provider: spec.Row.ID, Ownership: "shared", OwnerUserID: actor.Board().UserID, CreatedAt: tx.Now}
	}
	spec.Row.AccountID, account.Name, account.Method = account.ID, spec.Name, connection.APIKey
	if spec.Keyless {
		account.Method = connection.Keyless
	}
	if key != nil || spec.Keyless || spec.Problem.Code != "" {
		account.KeyHint = nil
		if err := connection.DiscardKey(ctx, tx, &account); err != nil {
			return false, err
		}
	}
	if key != nil {
		account.KeyID, account.KeyStore, account.KeyHint = &key.Item.KeyID, &key.Item.KeyStore, key.Hint
	}

	had, problem := connection.ProblemOf(before.Account), spec.Problem
	sameAccess := account.KeyID == before.Account.KeyID && account.Method == before.Account.Method && spec.Row.BaseURL == before.Provider.BaseURL
	if problem.Code == "" && sameAccess && (had.Code == connection.KeyRefused || had.Code == connection.NoCredit) {
		problem = had
	}
	if changed = !sameAccess || problem != had || account.Name != before.Account.Name; changed {
		if err := saveAccount(ctx, tx, &account, problem); err != nil {
			return false, err
		}
	}
	if changed = changed || spec.Row != before.Provider; changed {
		Announce(tx)
		err = tx.SaveProvider(ctx, db.SaveProviderParams(spec.Row))
	}
	modelsChanged, modelsErr := SaveModels(ctx, tx, account.ID, spec.Models)
	return changed || modelsChanged, errors.Join(err, modelsErr)
}

func saveAccount(ctx context.Context, tx *store.Tx, account *db.Account, problem connection.Problem) error {
	if problem.Code == "" {
		return connection.Save(ctx, tx, account, connection.Connected, problem)
	}
	return errors.Join(connection.Save(ctx, tx, account, connection.NeedsAttention, problem), cutOff(ctx, tx, *account))
}

// Remove deletes a provider and its models, cuts off its runs, and marks its key for deletion.
func Remove(ctx context.Context, tx *store.Tx, stored Stored) error {
	Announce(tx)
	return errors.Join(cutOff(ctx, tx, stored.Account), connection.DiscardKey(ctx, tx, &stored.Account), tx.DeleteAccount(ctx, stored.Account.ID))
}

func cutOff(ctx context.Context, tx *store.Tx, account db.Account) error {
	return wake.Stop(ctx, tx, wake.Scope{AccountID: account.ID}, wake.StopAccountChanged)
}
