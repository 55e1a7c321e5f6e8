package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pricing"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Model is one entry of the catalogue.
type Model struct {
	ID            string      `json:"id" doc:"As its provider knows it. OpenCode's model setting is provider/id."`
	Name          string      `json:"name"`
	Provider      provider.ID `json:"provider"`
	ProviderName  string      `json:"providerName"`
	Source        string      `json:"source" enum:"account,openrouter,endpoint,managed"`
	Selectable    bool        `json:"selectable"`
	Reason        *string     `json:"reason" doc:"Why it is not selectable."`
	Free          bool        `json:"free"`
	ContextTokens *int64      `json:"contextTokens"`
}

// Catalogue is every model: the organisation's first, then the endpoints', then the vendors'.
type Catalogue struct {
	Models []Model `json:"models"`
}

// Filter narrows the catalogue.
type Filter struct {
	CompanyID   string `query:"companyId" doc:"Counts only the accounts that this company can use. An agent always gets its own company's."`
	AdapterType string `query:"adapterType" doc:"Lists only what this adapter can run."`
	Runner      string `query:"runner" doc:"The provider setting of paperclip_runner or acp."`
}

// Models reads what is stored, and asks no provider.
func Models(ctx context.Context, tx *store.Tx, by actor.Actor, filter Filter) (Catalogue, error) {
	reach := registry.Reach{Any: true, Subscriptions: true}
	company, accounts, err := accountsInView(ctx, tx, by, cmp.Or(filter.CompanyID, by.CompanyID))
	if err == nil && filter.AdapterType != "" {
		reach, err = registry.ReachOf(filter.AdapterType, adapter.Config{Runner: filter.Runner})
	}
	if err != nil {
		return Catalogue{}, err
	}
	var sections [][]Model
	if reach.Any {
		if sections, err = addedSections(ctx, tx, company); err != nil {
			return Catalogue{}, err
		}
	}
	for _, id := range []provider.ID{provider.Anthropic, provider.OpenAI, provider.OpenRouter} {
		if !reach.Any && reach.Only != id {
			continue
		}
		section, err := vendorSection(ctx, tx, id, accounts, reach)
		if err != nil {
			return Catalogue{}, err
		}
		sections = append(sections, section)
	}
	catalogue := Catalogue{Models: []Model{}}
	for _, section := range sections {
		slices.SortStableFunc(section, func(a, b Model) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
		catalogue.Models = append(catalogue.Models, section...)
	}
	return catalogue, nil
}

// accountsInView counts other companies' accounts for the board, which a card lets it reuse.
func accountsInView(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) (company db.Company, accounts []db.Account, err error) {
	if companyID != "" {
		if company, err = tx.RequireCompany(ctx, by, companyID); err != nil {
			return company, nil, err
		}
	}
	if !by.IsAgent() && !company.Simulated {
		accounts, err = tx.ListAccounts(ctx)
		return company, slices.DeleteFunc(accounts, func(account db.Account) bool { return account.Simulated || account.Status == connection.Revoked }), err
	}
	grants, err := tx.ListGrantsOfCompany(ctx, companyID)
	for _, granted := range grants {
		if connection.Status(granted) != connection.Revoked {
			accounts = append(accounts, granted.Account)
		}
	}
	return company, accounts, err
}

func addedSections(ctx context.Context, tx *store.Tx, company db.Company) ([][]Model, error) {
	all, err := All(ctx, tx, "")
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(all, func(a, b Stored) int { return strings.Compare(b.Provider.Source, a.Provider.Source) })
	return store.Each(all, func(stored Stored) ([]Model, error) {
		listed, err := tx.ListModelsOfAccount(ctx, stored.Account.ID)
		section := make([]Model, len(listed))
		for at, row := range listed {
			section[at] = entry(provider.ID(stored.Provider.ID), stored.Account.Name, row, obstacle(stored, company))
			section[at].Free = section[at].Free || stored.Provider.Free
		}
		return section, err
	})
}

// vendorSection joins the lists of a vendor's accounts. A model is selectable if one can run it.
func vendorSection(ctx context.Context, tx *store.Tx, id provider.ID, accounts []db.Account, reach registry.Reach) (section []Model, err error) {
	places, connected := map[string]int{}, false
	add := func(listed []db.ListedModel, obstacle string) {
		for _, row := range listed {
			model := entry(id, id.Name(), row, obstacle)
			if at, seen := places[row.ID]; !seen {
				places[row.ID], section = len(section), append(section, model)
			} else if model.Selectable && !section[at].Selectable {
				section[at] = model
			}
		}
	}
	for _, account := range accounts {
		if account.Provider != string(id) {
			continue
		}
		connected = true
		listed, err := tx.ListModelsOfAccount(ctx, account.ID)
		if err != nil {
			return nil, err
		}
		if len(listed) == 0 {
			listed = published(id)
		}
		obstacle := optional.Value(account.StatusReason)
		if account.Method == connection.Subscription && !reach.Subscriptions {
			obstacle = fmt.Sprintf("This program cannot use a subscription. Connect an %s API key.", id.Name())
		}
		add(listed, obstacle)
	}
	if !connected {
		add(published(id), fmt.Sprintf("Connect an %s account first.", id.Name()))
	}
	return section, nil
}

// published stands in for a list that cannot be asked for.
func published(id provider.ID) (listed []db.ListedModel) {
	for _, price := range pricing.Published() {
		if price.Provider == id {
			listed = append(listed, db.ListedModel{ID: price.Model, Name: price.Model})
		}
	}
	return listed
}

func entry(id provider.ID, providerName string, row db.ListedModel, obstacle string) Model {
	reason := optional.Of(cmp.Or(row.Unfit, obstacle))
	return Model{
		ID: row.ID, Name: row.Name, Provider: id, ProviderName: providerName, Source: SourceOf(id), Selectable: reason == nil, Reason: reason,
		Free: row.Priced && row.Input == 0 && row.Output == 0, ContextTokens: optional.Of(row.ContextTokens),
	}
}
