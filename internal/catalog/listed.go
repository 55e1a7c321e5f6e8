package catalog

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pricing"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// How long a list of models is used before its provider is asked again.
const (
	vendorListLifetime = 6 * time.Hour
	// shortListLifetime is for a failure, and for an endpoint, whose owner adds models at will.
	shortListLifetime = time.Minute
)

// SaveModels replaces an account's models with a tidy list, and reports whether they differed.
func SaveModels(ctx context.Context, tx *store.Tx, accountID string, models []provider.Model) (changed bool, err error) {
	rows := make([]db.ListedModel, len(models))
	for at, model := range models {
		price := optional.Value(model.Price)
		rows[at] = db.ListedModel{
			AccountID: accountID, ID: model.ID, Name: model.Name, Unfit: model.Unfit,
			ContextTokens: model.ContextTokens, OutputTokens: model.OutputTokens, Priced: model.Price != nil,
			Input: money.FromDollars(price.Input), Output: money.FromDollars(price.Output),
			CacheRead: money.FromDollars(price.CacheRead), CacheWrite: money.FromDollars(price.CacheWrite),
		}
	}
	stored, err := tx.ListModelsOfAccount(ctx, accountID)
	if err != nil || slices.Equal(stored, rows) {
		return false, err
	}
	Announce(tx)
	err = tx.DeleteModelsOfAccount(ctx, accountID)
	for _, row := range rows {
		if err == nil {
			err = tx.InsertListedModel(ctx, db.InsertListedModelParams(row))
		}
	}
	return true, err
}

// SaveListing records what came of asking for an account's models. After a failure the last list
// stays. An answer is dropped if the account has changed since it was asked.
func SaveListing(ctx context.Context, tx *store.Tx, asked db.Account, models []provider.Model, problem string) error {
	account, err := store.Maybe(tx.GetAccount(ctx, asked.ID))
	if err != nil || account == nil || account.UpdatedAt != asked.UpdatedAt {
		return err
	}
	last, err := store.Maybe(tx.GetModelListing(ctx, asked.ID))
	if optional.Value(last).Problem != problem {
		Announce(tx)
	}
	if err == nil && problem == "" {
		_, err = SaveModels(ctx, tx, asked.ID, models)
	}
	return errors.Join(err, tx.SaveModelListing(ctx, db.SaveModelListingParams{AccountID: asked.ID, AskedAt: max(tx.Now, asked.UpdatedAt), Problem: problem}))
}

// Askable is an account whose provider can be asked for its models.
type Askable struct {
	Account db.Account
	// New says that it has not been asked since it was connected, and Due that it is time to ask.
	New, Due bool
}

// ListAskable leaves out subscriptions, whose logins the app never reads.
func ListAskable(ctx context.Context, tx *store.Tx) ([]Askable, error) {
	accounts, err := tx.ListAccounts(ctx)
	var askable []Askable
	for _, account := range accounts {
		added, addedErr := Lookup(ctx, tx, provider.ID(account.Provider))
		last, lastErr := store.Maybe(tx.GetModelListing(ctx, account.ID))
		if err := errors.Join(addedErr, lastErr); err != nil {
			return nil, err
		}
		if account.Simulated || account.Status != connection.Connected || account.Method == connection.Subscription || (added != nil && !added.Provider.ListsModels) {
			continue
		}
		listing, lifetime := optional.Value(last), vendorListLifetime
		if added != nil || listing.Problem != "" {
			lifetime = shortListLifetime
		}
		isNew := listing.AskedAt < account.UpdatedAt
		askable = append(askable, Askable{Account: account, New: isNew, Due: isNew || tx.Now.Time().Sub(listing.AskedAt.Time()).Abs() > lifetime})
	}
	return askable, err
}

// Terms is what a run needs to know of its model. Its zero value knows nothing.
type Terms struct {
	Listed db.ListedModel
	Free   bool
}

// TermsOf is for a model of the provider that choice is for.
func TermsOf(ctx context.Context, tx *store.Tx, choice connection.Choice, model string) (Terms, error) {
	added, addedErr := Lookup(ctx, tx, choice.Provider)
	listed, err := store.Maybe(tx.GetListedModel(ctx, db.GetListedModelParams{AccountID: choice.Account.ID, ID: model}))
	return Terms{Listed: optional.Value(listed), Free: optional.Value(added).Provider.Free}, errors.Join(addedErr, err)
}

// RateOf returns what the provider says that a model costs, or nil if it has not said.
func (t Terms) RateOf(model string) *pricing.Rate {
	switch listed := t.Listed; {
	case t.Free:
		return &pricing.Rate{}
	case listed.Priced && listed.ID == model:
		return &pricing.Rate{Input: listed.Input, CacheRead: listed.CacheRead, CacheWrite: listed.CacheWrite, CacheWrite1h: listed.CacheWrite, Output: listed.Output}
	default:
		return nil
	}
}
