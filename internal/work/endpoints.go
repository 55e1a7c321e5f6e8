package work

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/catalog"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/slug"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// NewEndpoint is a server that speaks OpenAI's chat completions, such as Ollama.
type NewEndpoint struct {
	ID      string    `json:"id,omitempty" pattern:"^[a-z0-9][a-z0-9-]{0,39}$" doc:"What agents' model settings begin with. The default is made from the name."`
	Name    string    `json:"name" minLength:"1" maxLength:"200"`
	BaseURL string    `json:"baseUrl" minLength:"1" doc:"Such as http://localhost:11434/v1. Given no path, /v1 is tried too."`
	APIKey  PastedKey `json:"apiKey,omitzero" required:"false" writeOnly:"true"`
	Free    *bool     `json:"free,omitempty" doc:"The default is true for an endpoint with no key."`
	Models  []string  `json:"models,omitempty" maxItems:"2000" doc:"For a server that does not list its own."`
}

// EndpointChange lists what to alter in an endpoint.
type EndpointChange struct {
	Name    *string    `json:"name,omitempty" minLength:"1" maxLength:"200"`
	BaseURL *string    `json:"baseUrl,omitempty" minLength:"1" doc:"A stored key is never sent to another server, so give apiKey too."`
	APIKey  *PastedKey `json:"apiKey,omitempty" writeOnly:"true" doc:"An empty one removes the key."`
	Free    *bool      `json:"free,omitempty"`
	Models  *[]string  `json:"models,omitempty" maxItems:"2000" doc:"An empty list has the server list them."`
}

// AddEndpoint is for the board. It asks the server for its models, and stores nothing if that fails.
func (a *Accounts) AddEndpoint(ctx context.Context, by actor.Actor, input NewEndpoint) (catalog.Provider, error) {
	if err := by.RequireBoard(); err != nil {
		return catalog.Provider{}, err
	}
	a.editing.Lock()
	defer a.editing.Unlock()
	others, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) ([]catalog.Stored, error) { return catalog.All(ctx, tx, catalog.FromEndpoint) })
	if err != nil {
		return catalog.Provider{}, err
	}
	taken := func(id string) bool {
		return provider.ID(id).BuiltIn() || slices.ContainsFunc(others, func(other catalog.Stored) bool { return other.Provider.ID == id })
	}
	if taken(input.ID) {
		return catalog.Provider{}, fault.New(fault.Conflict, "There is already a provider with the id %q.", input.ID)
	}
	for _, other := range others {
		if strings.EqualFold(other.Account.Name, strings.TrimSpace(input.Name)) {
			return catalog.Provider{}, fault.New(fault.Conflict, "There is already an endpoint called “%s”. Choose another name, or change that one.", other.Account.Name)
		}
	}
	input.ID = cmp.Or(input.ID, freeID(input.Name, taken))
	return a.putEndpoint(ctx, by, input)
}

func freeID(name string, taken func(string) bool) string {
	const longest = 32
	base := cmp.Or(slug.Of(name), "endpoint")
	base = strings.TrimRight(base[:min(len(base), longest)], "-")
	id := base
	for n := 2; taken(id); n++ {
		id = base + "-" + strconv.Itoa(n)
	}
	return id
}

// UpdateEndpoint is for the board. A new address, key or list is tried first; a new name or price is not.
func (a *Accounts) UpdateEndpoint(ctx context.Context, by actor.Actor, id string, change EndpointChange) (catalog.Provider, error) {
	a.editing.Lock()
	defer a.editing.Unlock()
	stored, err := a.ownEndpoint(ctx, by, id)
	if err != nil {
		return catalog.Provider{}, err
	}
	if change.BaseURL == nil && change.APIKey == nil && change.Models == nil {
		return a.relabel(ctx, by, id, change)
	}
	return a.reprobe(ctx, by, stored, change)
}

// recheckEndpoint also brings the models that its server lists up to date.
func (a *Accounts) recheckEndpoint(ctx context.Context, by actor.Actor, id string) (catalog.Provider, error) {
	a.editing.Lock()
	defer a.editing.Unlock()
	stored, err := a.ownEndpoint(ctx, by, id)
	if err != nil {
		return catalog.Provider{}, err
	}
	return a.reprobe(ctx, by, stored, EndpointChange{})
}

func (a *Accounts) reprobe(ctx context.Context, by actor.Actor, stored catalog.Provider, change EndpointChange) (_ catalog.Provider, err error) {
	wanted := NewEndpoint{ID: stored.ID, Name: stored.Name, BaseURL: optional.Value(stored.BaseURL), Free: cmp.Or(change.Free, &stored.Free)}
	if !stored.ListsModels {
		wanted.Models = stored.ModelIDs
	}
	optional.Apply(&wanted.Name, change.Name)
	optional.Apply(&wanted.BaseURL, change.BaseURL)
	optional.Apply(&wanted.Models, change.Models)
	optional.Apply(&wanted.APIKey, change.APIKey)
	if change.APIKey == nil && !stored.Keyless {
		if wanted.APIKey.Value, err = a.keyFor(ctx, by, stored.ID, wanted.BaseURL); err != nil {
			return catalog.Provider{}, err
		}
	}
	return a.putEndpoint(ctx, by, wanted)
}

// keyFor returns an endpoint's stored key, if address is on the server that it was given for.
func (a *Accounts) keyFor(ctx context.Context, by actor.Actor, id, address string) (secret.Value, error) {
	stored, findErr := a.findProvider(ctx, by, id)
	before, beforeErr := catalog.Endpoint(stored)
	after, err := provider.ParseBase("The address", address)
	if err := cmp.Or(findErr, beforeErr, err); err != nil {
		return secret.Value{}, err
	}
	if after.Scheme != before.Base.Scheme || after.Host != before.Base.Host {
		return secret.Value{}, fault.New(fault.Refused, "The stored key is not sent to another server. Paste the key for the new address.")
	}
	return a.storedKey(ctx, stored.Account)
}

func (a *Accounts) relabel(ctx context.Context, by actor.Actor, id string, change EndpointChange) (catalog.Provider, error) {
	return store.Value(ctx, a.Store.Write, func(tx *store.Tx) (catalog.Provider, error) {
		stored, err := catalog.Find(ctx, tx, by, id)
		if err == nil {
			stored.Account.Name, err = text.Required("name", *cmp.Or(change.Name, &stored.Account.Name))
		}
		if err != nil {
			return catalog.Provider{}, err
		}
		optional.Apply(&stored.Provider.Free, change.Free)
		catalog.Announce(tx)
		shown, err := catalog.Show(ctx, tx, stored)
		return shown, errors.Join(err, tx.SaveAccount(ctx, db.SaveAccountParams(stored.Account)), tx.SaveProvider(ctx, db.SaveProviderParams(stored.Provider)))
	})
}

// RemoveEndpoint is for the board. Tasks that still need it get a card.
func (a *Accounts) RemoveEndpoint(ctx context.Context, by actor.Actor, id string) error {
	a.editing.Lock()
	defer a.editing.Unlock()
	if _, err := a.ownEndpoint(ctx, by, id); err != nil {
		return err
	}
	return a.Discarding(ctx, func(ctx context.Context, tx *store.Tx) error {
		stored, err := catalog.Find(ctx, tx, by, id)
		if err != nil {
			return err
		}
		return errors.Join(catalog.Remove(ctx, tx, stored), ReviewAccountWaits(ctx, tx, by))
	})
}

func (a *Accounts) ownEndpoint(ctx context.Context, by actor.Actor, id string) (catalog.Provider, error) {
	shown, err := a.showProvider(ctx, by, id)
	if err == nil && shown.Source != catalog.FromEndpoint {
		err = fault.New(fault.Refused, "Your organisation manages “%s”, so it cannot be changed here.", shown.Name)
	}
	return shown, err
}

func (a *Accounts) putEndpoint(ctx context.Context, by actor.Actor, input NewEndpoint) (catalog.Provider, error) {
	key := input.APIKey.Value
	keyless := key.Reveal() == ""
	name, nameErr := text.Required("name", input.Name)
	base, err := provider.ParseBase("The address", input.BaseURL)
	if err = cmp.Or(nameErr, err); err == nil && !keyless {
		err = input.APIKey.validate()
	}
	if err != nil {
		return catalog.Provider{}, err
	}
	base.Path, base.RawPath = strings.TrimSuffix(base.Path, "/chat/completions"), ""
	endpoint := provider.Endpoint{ID: provider.ID(input.ID), Name: name, Dialect: provider.Chat, Base: base}
	models, err := a.probe(ctx, &endpoint, key, input.Models)
	if err != nil {
		return catalog.Provider{}, err
	}
	spec := catalog.Spec{Name: name, Keyless: keyless, Models: models, Row: db.Provider{
		ID: input.ID, Source: catalog.FromEndpoint, Dialect: string(provider.Chat), BaseURL: endpoint.Base.String(),
		Free: *cmp.Or(input.Free, &keyless), ListsModels: len(input.Models) == 0,
	}}
	ctx = context.WithoutCancel(ctx)
	if _, err := a.PutProvider(ctx, by, spec, key); err != nil {
		return catalog.Provider{}, err
	}
	return store.Value(ctx, a.Store.Write, func(tx *store.Tx) (catalog.Provider, error) { return markProbed(ctx, tx, by, input.ID, models) })
}

// markProbed clears whatever was held against an endpoint that has just answered.
func markProbed(ctx context.Context, tx *store.Tx, by actor.Actor, id string, models []provider.Model) (catalog.Provider, error) {
	stored, err := catalog.Find(ctx, tx, by, id)
	if err == nil && stored.Account.Status != connection.Connected {
		err = errors.Join(connection.Save(ctx, tx, &stored.Account, connection.Connected, connection.Problem{}), ReviewAccountWaits(ctx, tx, by))
	}
	if err := cmp.Or(err, catalog.SaveListing(ctx, tx, stored.Account, models, "")); err != nil {
		return catalog.Provider{}, err
	}
	return catalog.Show(ctx, tx, stored)
}

// probe returns the models that were named, or else the server's own. People often leave /v1 off an
// address, so endpoint gains it if the server answers there.
func (a *Accounts) probe(ctx context.Context, endpoint *provider.Endpoint, key secret.Value, named []string) ([]provider.Model, error) {
	var models []provider.Model
	for _, id := range named {
		if id = strings.TrimSpace(id); !provider.ValidModelID(id) {
			return nil, fault.New(fault.Invalid, "%q cannot be a model's id. It is one line of at most 200 characters, without braces.", text.Clip(id, 100))
		}
		models = append(models, provider.Model{ID: id})
	}
	listed, err := a.listAt(ctx, endpoint, key)
	switch unlisted := fault.CodeOf(err) == provider.CodeNoModelList; {
	case len(named) > 0 && (err == nil || unlisted):
		return provider.Tidy(models), nil
	case unlisted:
		return nil, fault.New(fault.Refused, "%s Check the address, which usually ends with /v1, or name the models yourself.", err).WithCode(provider.CodeNoModelList)
	default:
		return listed, err
	}
}

func (a *Accounts) listAt(ctx context.Context, endpoint *provider.Endpoint, key secret.Value) ([]provider.Model, error) {
	if endpoint.Base.Path == "" {
		versioned, base := *endpoint, *endpoint.Base
		base.Path, versioned.Base = "/v1", &base
		models, err := a.Providers.With(versioned).ListModels(ctx, endpoint.ID, key)
		if fault.CodeOf(err) != provider.CodeNoModelList {
			*endpoint = versioned
			return models, err
		}
	}
	return a.Providers.With(*endpoint).ListModels(ctx, endpoint.ID, key)
}
