// Package vault holds the rules of a company's secrets. Their values are in the keychain; here are
// only their names, and the ids of their keychain items.
package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Active is the status of a secret that is not turned off.
const Active = "active"

// Provider is Paperclip's name for a secret that the instance keeps itself.
const Provider = "local_encrypted"

// Secret is a secret as the API shows it, which is never with its value.
type Secret struct {
	db.Secret
	Scope       string `json:"scope"`
	Provider    string `json:"provider"`
	ManagedMode string `json:"managedMode"`
	// HasValue is false for a secret that was imported without one, or held in memory until the app quit.
	HasValue bool  `json:"hasValue"`
	UsedBy   []Use `json:"usedBy"`
	// UsedByPlugins holds the names of the plugins whose settings name it.
	UsedByPlugins []string `json:"usedByPlugins,omitempty"`
	// UsedByEnvironments holds the names of the environments whose settings name it.
	UsedByEnvironments []string `json:"usedByEnvironments,omitempty"`
}

// Naming says what a secret is called.
type Naming struct {
	Name        string  `json:"name" minLength:"1" maxLength:"200"`
	Key         string  `json:"key,omitempty" maxLength:"120" doc:"What programs call it. The default is made from the name."`
	Description *string `json:"description,omitempty" maxLength:"2000"`
}

// Change lists what to alter in a secret, apart from its value.
type Change struct {
	Name        *string                `json:"name,omitempty" minLength:"1" maxLength:"200"`
	Key         *string                `json:"key,omitempty" minLength:"1" maxLength:"120"`
	Description optional.Field[string] `json:"description,omitzero"`
	Status      *string                `json:"status,omitempty" enum:"active,disabled"`
}

var (
	keySyntax  = regexp.MustCompile(`^[a-z0-9_.-]+$`)
	separators = regexp.MustCompile(`[^a-z0-9]+`)
)

// Create is for the board. item is the keychain item that holds the value, or nil for a secret
// that gets its value later.
func Create(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input Naming, item *db.StrayKey) (Secret, error) {
	others, err := List(ctx, tx, by, companyID)
	if err != nil {
		return Secret{}, err
	}
	row := db.Secret{
		ID: store.NewID(), CompanyID: companyID, Name: input.Name, Key: cmp.Or(input.Key, freeKey(input.Name, others)),
		Description: input.Description, Status: Active, CreatedByUserID: by.AsUser(), CreatedAt: tx.Now,
	}
	if item != nil {
		setValue(tx, &row, *item)
	}
	return save(ctx, tx, by, row, "secret.created")
}

// Update is for the board.
func Update(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change Change) (Secret, error) {
	row, err := find(ctx, tx, by, id)
	if err != nil {
		return Secret{}, err
	}
	optional.Apply(&row.Name, change.Name)
	optional.Apply(&row.Key, change.Key)
	optional.Apply(&row.Status, change.Status)
	change.Description.Apply(&row.Description)
	return save(ctx, tx, by, row, "secret.updated")
}

// Rotate is for the board. Runs that start from now on get the value in item, and the old item becomes a stray key.
func Rotate(ctx context.Context, tx *store.Tx, by actor.Actor, id string, item db.StrayKey) (Secret, error) {
	row, err := find(ctx, tx, by, id)
	if err != nil {
		return Secret{}, err
	}
	setValue(tx, &row, item)
	return save(ctx, tx, by, row, "secret.rotated")
}

// Delete is for the board. The secret's item becomes a stray key, and agents that name it wait.
func Delete(ctx context.Context, tx *store.Tx, by actor.Actor, id string) error {
	row, err := find(ctx, tx, by, id)
	if err != nil {
		return err
	}
	return cmp.Or(tx.DeleteSecret(ctx, id), log(ctx, tx, by, "secret.deleted", row))
}

// List is for the board.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]Secret, error) {
	_, err := tx.RequireCompany(ctx, by, companyID)
	if err := cmp.Or(by.RequireBoard(), err); err != nil {
		return nil, err
	}
	rows, rowsErr := tx.ListSecrets(ctx, companyID)
	uses, err := usesIn(ctx, tx, companyID)
	if err := errors.Join(rowsErr, err); err != nil {
		return nil, err
	}
	return store.Each(rows, func(row db.Secret) (Secret, error) { return show(row, uses), nil })
}

func find(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Secret, error) {
	row, err := tx.GetSecret(ctx, id)
	return row, cmp.Or(by.RequireBoard(), store.NotFound(err, true, "Secret"))
}

func setValue(tx *store.Tx, row *db.Secret, item db.StrayKey) {
	row.KeyID, row.KeyStore, row.LastRotatedAt = &item.KeyID, &item.KeyStore, &tx.Now
	row.LatestVersion++
}

func keyOf(name string) string {
	return strings.Trim(separators.ReplaceAllString(strings.ToLower(name), "_"), "_")
}

// freeKey makes a key from a name, which need not have a Latin letter in it.
func freeKey(name string, others []Secret) string {
	base := cmp.Or(keyOf(name), "secret")
	key := base
	for n := 2; slices.ContainsFunc(others, func(other Secret) bool { return other.Key == key }); n++ {
		key = base + "_" + strconv.Itoa(n)
	}
	return key
}

func validate(ctx context.Context, tx *store.Tx, row *db.Secret) (err error) {
	if row.Name, err = text.Required("name", row.Name); err != nil {
		return err
	}
	row.Key = strings.ToLower(strings.TrimSpace(row.Key))
	switch {
	case hostenv.HoldsProviderKey(row.Name + " " + row.Key + " " + optional.Value(row.Description)):
		return agent.ProviderKeyError("The name or the description holds a model provider's key, which")
	case !keySyntax.MatchString(row.Key):
		return fault.New(fault.Refused, "A secret's key can hold only letters, digits, underscores, dots and dashes.")
	case hostenv.IsProviderVariable(keyOf(row.Name)) || hostenv.IsProviderVariable(keyOf(row.Key)):
		return agent.ProviderKeyError(fmt.Sprintf("“%s” is named like a model provider's key, which", row.Name))
	}
	others, err := tx.ListSecrets(ctx, row.CompanyID)
	for _, other := range others {
		switch {
		case other.ID == row.ID:
		case strings.EqualFold(other.Name, row.Name):
			return fault.New(fault.Conflict, "There is already a secret named “%s”.", other.Name)
		case other.Key == row.Key:
			return fault.New(fault.Conflict, "“%s” already has the key %s.", other.Name, other.Key)
		}
	}
	return err
}

// save stores a secret, and lets the tasks that waited for one try again.
func save(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Secret, action string) (Secret, error) {
	if err := validate(ctx, tx, &row); err != nil {
		return Secret{}, err
	}
	row.UpdatedAt = tx.Now
	if err := tx.SaveSecret(ctx, db.SaveSecretParams(row)); err != nil {
		return Secret{}, err
	}
	uses, err := usesIn(ctx, tx, row.CompanyID)
	return show(row, uses), cmp.Or(err, log(ctx, tx, by, action, row), wake.HurryWaiting(ctx, tx, wait.Secret))
}

func log(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Secret) error {
	return activity.Log(ctx, tx, by, action, activity.Entity{CompanyID: row.CompanyID, Type: "secret", ID: row.ID}, column.Object{"name": row.Name})
}

func show(row db.Secret, uses usage) Secret {
	return Secret{
		Secret: row, Scope: "company", Provider: Provider, ManagedMode: "paperclip_managed",
		HasValue: row.KeyID != nil, UsedBy: append([]Use{}, uses.agents[row.ID]...), UsedByPlugins: uses.plugins[row.ID],
		UsedByEnvironments: uses.environments[row.ID],
	}
}
