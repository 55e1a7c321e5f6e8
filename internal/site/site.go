// Package site holds the records of where agents run: environments, which belong to the instance,
// and the leases that runs take on them. Reaching such a place is the business of fleet.
package site

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// LocalID is that of the one plain environment on this computer.
const LocalID = "00000000-0000-4000-8000-000000000001"

// The drivers.
const (
	Local   = "local"
	SSH     = "ssh"
	Sandbox = "sandbox"
	Plugin  = "plugin"
)

// ThisComputer is the provider of the sandbox that is built in. Any other is a plugin's driver.
const ThisComputer = "local"

// Active is the status of an environment that is not archived, and of a lease that a run holds.
const Active = "active"

// Updated is the event that tells every company of a change to an environment or to a machine's lease.
const Updated = "environment.updated"

// ProviderOf names what serves an environment: its driver, or for a sandbox or a plugin the provider's key.
func ProviderOf(row db.Environment) string {
	named, _ := row.Config[map[string]string{Sandbox: "provider", Plugin: "driverKey"}[row.Driver]].(string)
	return cmp.Or(named, row.Driver)
}

// IsSandboxedHere reports whether an environment is the sandbox on this computer.
func IsSandboxedHere(row db.Environment) bool {
	return row.Driver == Sandbox && ProviderOf(row) == ThisComputer
}

// IsRemote reports whether an environment is on another computer.
func IsRemote(row db.Environment) bool { return row.Driver != Local && !IsSandboxedHere(row) }

// Environment is one as the API shows it.
type Environment struct {
	db.Environment
	// HasKey says that its SSH key is in the keychain.
	HasKey bool                            `json:"hasKey"`
	Agents []db.ListAgentsInEnvironmentRow `json:"agents" doc:"Those that name it, in every company."`
}

// Show gives an agent only what it needs in order to name an environment.
func Show(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Environment) (Environment, error) {
	if by.IsAgent() {
		row.Config, row.EnvVars, row.Metadata = map[string]any{"provider": ProviderOf(row)}, map[string]any{}, nil
		return Environment{Environment: row, Agents: []db.ListAgentsInEnvironmentRow{}}, nil
	}
	agents, err := tx.ListAgentsInEnvironment(ctx, &row.ID)
	return Environment{Environment: row, HasKey: row.KeyID != nil, Agents: agents}, err
}

// List is for anyone in the company.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]Environment, error) {
	_, companyErr := tx.RequireCompany(ctx, by, companyID)
	rows, err := tx.ListEnvironments(ctx)
	if err := cmp.Or(companyErr, err); err != nil {
		return nil, err
	}
	return store.Each(rows, func(row db.Environment) (Environment, error) { return Show(ctx, tx, by, row) })
}

// Find is for the board.
func Find(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Environment, error) {
	row, err := tx.GetEnvironment(ctx, id)
	return row, cmp.Or(by.RequireBoard(), store.NotFound(err, true, "Environment"))
}

// Get is for the board.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (Environment, error) {
	row, err := Find(ctx, tx, by, id)
	if err != nil {
		return Environment{}, err
	}
	return Show(ctx, tx, by, row)
}

// Of returns where an agent runs: in its own environment, or else in the instance's default.
func Of(ctx context.Context, tx *store.Tx, row db.Agent) (db.Environment, error) {
	if row.DefaultEnvironmentID == nil {
		return tx.GetDefaultEnvironment(ctx)
	}
	found, err := tx.GetEnvironment(ctx, *row.DefaultEnvironmentID)
	return found, store.NotFound(err, true, "Environment")
}

// RequireUsable refuses an environment that an agent cannot be given.
func RequireUsable(ctx context.Context, tx *store.Tx, id string) error {
	row, err := tx.GetEnvironment(ctx, id)
	switch {
	case store.Missing(err):
		return fault.New(fault.Refused, "There is no environment with this id.")
	case err == nil && row.Status != Active:
		return fault.New(fault.Refused, "The environment “%s” is archived.", row.Name)
	default:
		return err
	}
}

// Save stores an environment whose config has been checked. key, if given, replaces its SSH key.
func Save(ctx context.Context, tx *store.Tx, row *db.Environment, key *db.StrayKey) (err error) {
	if row.Name, err = text.Required("name", row.Name); err != nil {
		return err
	}
	all, err := tx.ListEnvironments(ctx)
	var before db.Environment
	for _, other := range all {
		switch {
		case other.ID == row.ID:
			before = other
		case row.Driver == Local && other.Driver == Local:
			return fault.New(fault.Conflict, "There is already a local environment, and there can be only one.")
		case strings.EqualFold(other.Name, row.Name):
			return fault.New(fault.Conflict, "There is already an environment called “%s”.", other.Name)
		}

	}
	if row.Status != Active && (before.IsDefault || row.ID == LocalID) {
		return fault.New(fault.Conflict, "“%s” cannot be archived, since agents that name no environment may need it.", row.Name)
	}
	if key != nil {
		row.KeyID, row.KeyStore = &key.KeyID, &key.KeyStore
	}
	if !optional.Is(row.KeyID, optional.Value(before.KeyID)) {
		err = errors.Join(err, discardKey(ctx, tx, before))
	}
	row.IsDefault, row.CreatedAt, row.UpdatedAt = before.IsDefault, cmp.Or(before.CreatedAt, tx.Now), max(tx.Now, before.UpdatedAt+1)
	tx.Publish("", Updated, struct{}{})
	return errors.Join(err, tx.SaveEnvironment(ctx, db.SaveEnvironmentParams(*row)))
}

func discardKey(ctx context.Context, tx *store.Tx, row db.Environment) error {
	if row.KeyID == nil {
		return nil
	}
	return tx.InsertStrayKey(ctx, db.InsertStrayKeyParams{KeyID: *row.KeyID, KeyStore: optional.Value(row.KeyStore)})
}

// SetDefault is for the board. It chooses where the agents that name no environment run.
func SetDefault(ctx context.Context, tx *store.Tx, by actor.Actor, id string) error {
	if err := cmp.Or(by.RequireBoard(), RequireUsable(ctx, tx, id)); err != nil {
		return err
	}
	tx.Publish("", Updated, struct{}{})
	return tx.SetDefaultEnvironment(ctx, id)
}
