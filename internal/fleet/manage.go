package fleet

import (
	"cmp"
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// Settings is an environment's driver with its config.
type Settings struct {
	Driver string        `json:"driver" enum:"local,ssh,sandbox,plugin"`
	Config column.Object `json:"config,omitempty" doc:"A privateKey, or a secret that a driver marks, is moved to the keychain."`
}

// NewEnvironment describes one to add.
type NewEnvironment struct {
	Settings
	Name        string        `json:"name" minLength:"1" maxLength:"200"`
	Description *string       `json:"description,omitempty" maxLength:"2000"`
	Status      string        `json:"status,omitempty" enum:"active,archived"`
	EnvVars     column.Object `json:"envVars,omitempty" doc:"Plain text that every run there gets. An agent's own variables win."`
	Metadata    column.Object `json:"metadata,omitempty"`
}

// EnvironmentChange lists what to alter.
type EnvironmentChange struct {
	Name        *string                `json:"name,omitempty" minLength:"1" maxLength:"200"`
	Description optional.Field[string] `json:"description,omitzero"`
	Status      *string                `json:"status,omitempty" enum:"active,archived"`
	Config      column.Object          `json:"config,omitempty" doc:"Merged into the stored object. A null removes a key."`
	EnvVars     column.Object          `json:"envVars,omitempty"`
	Metadata    column.Object          `json:"metadata,omitempty"`
}

func (f *Fleet) requireCompany(ctx context.Context, by actor.Actor, companyID string) error {
	return cmp.Or(by.RequireBoard(), f.Store.Read(ctx, func(tx *store.Tx) error {
		_, err := tx.RequireCompany(ctx, by, companyID)
		return err
	}))
}

// Create is for the board. The company is where a pasted secret is kept. It reaches no machine.
func (f *Fleet) Create(ctx context.Context, by actor.Actor, companyID string, input NewEnvironment) (site.Environment, error) {
	if err := f.requireCompany(ctx, by, companyID); err != nil {
		return site.Environment{}, err
	}
	f.editing.Lock()
	defer f.editing.Unlock()
	return f.save(ctx, by, true, target{companyID: companyID, Environment: db.Environment{
		ID: store.NewID(), Name: input.Name, Description: input.Description, Driver: input.Driver, Status: cmp.Or(input.Status, site.Active),
		Config: column.Merged(nil, input.Config), EnvVars: column.Merged(nil, input.EnvVars), Metadata: input.Metadata,
	}})
}

// Update is for the board. Runs that have begun go on as they were. companyID may be empty unless a secret is pasted.
func (f *Fleet) Update(ctx context.Context, by actor.Actor, id, companyID string, change EnvironmentChange) (site.Environment, error) {
	f.editing.Lock()
	defer f.editing.Unlock()
	t, err := f.find(ctx, by, id, companyID)
	if err != nil {
		return site.Environment{}, err
	}
	provider := site.ProviderOf(t.Environment)
	optional.Apply(&t.Name, change.Name)
	optional.Apply(&t.Status, change.Status)
	change.Description.Apply(&t.Description)
	if t.Config = column.Merged(t.Config, change.Config); site.ProviderOf(t.Environment) != provider {
		return site.Environment{}, fault.New(fault.Refused, "An environment's provider cannot change. Add another environment instead.")
	}
	if change.EnvVars != nil {
		t.EnvVars = column.Merged(nil, change.EnvVars)
	}
	if change.Metadata != nil {
		t.Metadata = change.Metadata
	}
	return f.save(ctx, by, change.Config != nil, t)
}

// find does not read the key. With no company named, it takes the first.
func (f *Fleet) find(ctx context.Context, by actor.Actor, id, companyID string) (t target, err error) {
	err = f.Store.Read(ctx, func(tx *store.Tx) (err error) {
		if t.Environment, err = site.Find(ctx, tx, by, id); err != nil {
			return err
		}
		if t.companyID = companyID; companyID != "" {
			_, err = tx.RequireCompany(ctx, by, companyID)
			return err
		}
		companies, err := tx.ListCompanies(ctx)
		if len(companies) > 0 {
			t.companyID = companies[0].ID
		}
		return err
	})
	return t, err
}

// errDryRun undoes a write that was made only to see whether it would pass.
var errDryRun = errors.New("a dry run")

func (f *Fleet) save(ctx context.Context, by actor.Actor, configChanged bool, t target) (shown site.Environment, err error) {
	if err := f.checkVariables(ctx, t.EnvVars); err != nil {
		return shown, err
	}
	// A secret is stored only for an environment that will be.
	trial := t.Environment
	if err := f.Store.Write(ctx, func(tx *store.Tx) error { return cmp.Or(site.Save(ctx, tx, &trial, nil), errDryRun) }); !errors.Is(err, errDryRun) {
		return shown, err
	}
	if configChanged {
		serving, err := f.kindOf(t.Environment)
		if err == nil {
			err = serving.prepare(ctx, by, &t, true)
		}
		if err != nil {
			return shown, err
		}
	}
	commit := func(ctx context.Context, tx *store.Tx, key *db.StrayKey) (site.Environment, error) {
		if err := cmp.Or(site.Save(ctx, tx, &t.Environment, key), work.RetryIn(ctx, tx, by, t.ID)); err != nil {
			return site.Environment{}, err
		}
		return site.Show(ctx, tx, by, t.Environment)
	}
	defer f.SweepSoon()
	if t.key.Reveal() != "" {
		return work.Keep(ctx, f.Accounts, t.key, func(ctx context.Context, tx *store.Tx, item db.StrayKey) (site.Environment, error) {
			return commit(ctx, tx, &item)
		})
	}
	err = f.Accounts.Discarding(ctx, func(ctx context.Context, tx *store.Tx) (err error) {
		shown, err = commit(ctx, tx, nil)
		return err
	})
	return shown, err
}

// checkVariables holds them to the rules of an agent's own, and takes no secret, since replies show them.
func (f *Fleet) checkVariables(ctx context.Context, variables column.Object) error {
	settings := column.Object{"env": variables}
	config, _, err := agent.Settings(db.Agent{AdapterConfig: settings})
	if err := cmp.Or(err, config.ValidateVariables(), f.Accounts.ScreenSettings(ctx, settings)); err != nil {
		return err
	}
	for name, value := range config.Variables() {
		if value.SecretID != "" || agent.NamesCredential(name) {
			return fault.New(fault.Refused, "%s looks like a secret, and an environment's variables are plain text. Give it to the agent as a secret instead.", text.Clip(name, 100))
		}
	}
	return nil
}

// ProbeSettings is for the board. It stores nothing. With storedID, the config is laid over that environment's.
func (f *Fleet) ProbeSettings(ctx context.Context, by actor.Actor, companyID, storedID string, settings Settings) (Probe, error) {
	if err := f.requireCompany(ctx, by, companyID); err != nil {
		return Probe{}, err
	}
	t := target{companyID: companyID, Environment: db.Environment{ID: store.NewID(), Name: "The environment", Driver: settings.Driver}}
	if storedID != "" {
		stored, err := f.find(ctx, by, storedID, companyID)
		if err == nil {
			t, err = f.targetOf(ctx, stored.Environment, companyID)
		}
		if err != nil {
			return Probe{}, err
		}
	}
	t.Config = column.Merged(t.Config, settings.Config)
	serving, err := f.kindOf(t.Environment)
	if err == nil {
		err = serving.prepare(ctx, by, &t, false)
	}
	if err != nil {
		return Probe{}, err
	}
	probe, err := serving.probe(ctx, t)
	return verdict(t, probe, err)
}

// Probe is for the board. If the environment works, the tasks that it had held up try again.
func (f *Fleet) Probe(ctx context.Context, by actor.Actor, id, companyID string) (probe Probe, err error) {
	stored, err := f.find(ctx, by, id, companyID)
	if err != nil {
		return probe, err
	}
	serving, kindErr := f.kindOf(stored.Environment)
	t, err := f.targetOf(ctx, stored.Environment, stored.companyID)
	if err = cmp.Or(kindErr, err); err == nil {
		probe, err = serving.probe(ctx, t)
	}
	if probe, err = verdict(t, probe, err); err == nil && probe.OK {
		f.SweepSoon()
		err = f.Store.Write(ctx, func(tx *store.Tx) error { return work.RetryIn(ctx, tx, by, id) })
	}
	return probe, err
}

// verdict turns a fault into a probe that failed.
func verdict(t target, probe Probe, err error) (Probe, error) {
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Kind != fault.Internal {
		probe, err = Probe{Summary: refusal.Message, Details: column.Merged(refusal.Details, column.Object{"code": refusal.Code})}, nil
	}
	probe.Driver, probe.Details = t.Driver, column.Merged(nil, probe.Details)
	return probe, err
}

// Delete is for the board. With destroy, it first deletes the machines that are kept or left over.
func (f *Fleet) Delete(ctx context.Context, by actor.Actor, id string, destroy bool) (removed db.Environment, err error) {
	f.editing.Lock()
	defer f.editing.Unlock()
	radius, err := store.Value(ctx, f.Store.Read, func(tx *store.Tx) (site.BlastRadius, error) { return site.Radius(ctx, tx, by, id) })
	if err != nil {
		return removed, err
	}
	if destroy && radius.OnlyMachines() {
		if err := f.sweep(ctx, id, true); err != nil {
			return removed, fault.New(fault.Conflict, "Its machines could not all be deleted, so it stays. %s", text.Sentence(text.Line(err.Error(), 500))).WithCode("pending_sandbox_cleanup")
		}
	}
	err = f.Accounts.Discarding(ctx, func(ctx context.Context, tx *store.Tx) (err error) {
		removed, err = site.Delete(ctx, tx, by, id)
		return err
	})
	return removed, err
}
