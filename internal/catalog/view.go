package catalog

import (
	"cmp"
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// Provider is an endpoint or a managed provider, as the API shows it.
type Provider struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Source      string   `json:"source" enum:"endpoint,managed"`
	BaseURL     *string  `json:"baseUrl"`
	Free        bool     `json:"free" doc:"Its calls are counted and cost nothing."`
	Keyless     bool     `json:"keyless"`
	KeyHint     *string  `json:"keyHint" doc:"The key's last four characters."`
	KeyStore    *string  `json:"keyStore" enum:"os,memory"`
	ListsModels bool     `json:"listsModels" doc:"The endpoint is asked for its models. Otherwise they were named for it."`
	ModelIDs    []string `json:"modelIds"`
	Status      string   `json:"status" enum:"connected,needs_attention"`
	Problem     *string  `json:"problem" enum:"key_refused,no_credit,key_missing,unusable"`
	// StatusReason words the problem, or warns of something that leaves the models selectable.
	StatusReason *string     `json:"statusReason"`
	CreatedAt    column.Time `json:"createdAt"`
}

// List is for the board.
func List(ctx context.Context, tx *store.Tx, by actor.Actor) ([]Provider, error) {
	if err := by.RequireBoard(); err != nil {
		return nil, err
	}
	all, err := All(ctx, tx, "")
	if err != nil {
		return nil, err
	}
	return store.Each(all, func(stored Stored) (Provider, error) { return Show(ctx, tx, stored) })
}

// Show returns a provider's record.
func Show(ctx context.Context, tx *store.Tx, stored Stored) (Provider, error) {
	row, account := stored.Provider, stored.Account
	ids, idsErr := ModelIDs(ctx, tx, stored)
	listing, err := store.Maybe(tx.GetModelListing(ctx, account.ID))
	warning := row.SkipMessage
	if row.ListsModels {
		warning = optional.Value(listing).Problem
	} else if warning == "" && row.BaseURL == "" {
		warning = noAddress(account.Name)
	}
	return Provider{
		ID: row.ID, Name: account.Name, Source: row.Source, BaseURL: optional.Of(row.BaseURL), Free: row.Free,
		Keyless: account.Method == connection.Keyless, KeyHint: account.KeyHint, KeyStore: account.KeyStore,
		ListsModels: row.ListsModels, ModelIDs: ids, Status: account.Status, Problem: account.Problem,
		StatusReason: cmp.Or(account.StatusReason, optional.Of(warning)), CreatedAt: account.CreatedAt,
	}, errors.Join(idsErr, err)
}

// ModelIDs returns the ids of a provider's models, in order.
func ModelIDs(ctx context.Context, tx *store.Tx, stored Stored) ([]string, error) {
	listed, err := tx.ListModelsOfAccount(ctx, stored.Account.ID)
	ids := make([]string, len(listed))
	for at, model := range listed {
		ids[at] = model.ID
	}
	return ids, err
}
