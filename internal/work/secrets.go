package work

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/vault"
)

// maxSecretBytes is well within what a system lets one environment variable hold.
const maxSecretBytes = 32 << 10

// SecretValue is a secret's value as it arrives in a request. It is kept exactly as it was sent.
type SecretValue struct{ secret.Value }

// UnmarshalText wraps the text.
func (v *SecretValue) UnmarshalText(sent []byte) error {
	v.Value = secret.New(string(sent))
	return nil
}

// NewSecret is a secret to store.
type NewSecret struct {
	vault.Naming
	Value    SecretValue `json:"value" writeOnly:"true"`
	Provider string      `json:"provider,omitempty" doc:"Only local_encrypted, which here means the keychain."`
}

// CreateSecret is for the board. If it fails, nothing is stored.
func (a *Accounts) CreateSecret(ctx context.Context, by actor.Actor, companyID string, input NewSecret) (vault.Secret, error) {
	return a.keepSecret(ctx, by, input.Value.Value, func(ctx context.Context, tx *store.Tx, item db.StrayKey) (vault.Secret, error) {
		if input.Provider != "" && input.Provider != vault.Provider {
			return vault.Secret{}, fault.New(fault.Refused, "Secrets are kept only in the keychain, so provider must be %s.", vault.Provider)
		}
		return vault.Create(ctx, tx, by, companyID, input.Naming, &item)
	})
}

// RotateSecret is for the board. If it fails, the secret keeps its value.
func (a *Accounts) RotateSecret(ctx context.Context, by actor.Actor, id string, value secret.Value) (vault.Secret, error) {
	return a.keepSecret(ctx, by, value, func(ctx context.Context, tx *store.Tx, item db.StrayKey) (vault.Secret, error) {
		return vault.Rotate(ctx, tx, by, id, item)
	})
}

// DeleteSecret is for the board. If the keychain is not usable now, the value is deleted once it is.
func (a *Accounts) DeleteSecret(ctx context.Context, by actor.Actor, id string) error {
	return a.Discarding(ctx, func(ctx context.Context, tx *store.Tx) error { return vault.Delete(ctx, tx, by, id) })
}

func (a *Accounts) keepSecret(ctx context.Context, by actor.Actor, value secret.Value, claim Claimer[vault.Secret]) (vault.Secret, error) {
	err := by.RequireBoard()
	switch plain := value.Reveal(); {
	case err != nil:
	case strings.TrimSpace(plain) == "":
		err = fault.New(fault.Invalid, "A secret's value cannot be empty.")
	case len(plain) > maxSecretBytes:
		err = fault.New(fault.TooLarge, "A secret's value can be at most 32 kB.")
	case strings.ContainsRune(plain, 0):
		err = fault.New(fault.Refused, "A secret's value cannot hold a NUL character, as no environment variable can.")
	default:
		err = a.ScreenValue(ctx, "This value", plain)
	}
	if err != nil {
		return vault.Secret{}, err
	}
	return Keep(ctx, a, value, claim)
}

// ScreenValue refuses a value that looks like a provider's key or holds the key of any account.
// It asks the keychain only for a key whose last characters are in the value.
func (a *Accounts) ScreenValue(ctx context.Context, subject, value string) error {
	if hostenv.HoldsProviderKey(value) {
		return agent.ProviderKeyError(subject + " looks like a model provider's key, which")
	}
	accounts, err := store.Value(ctx, a.Store.Read, func(tx *store.Tx) ([]db.Account, error) { return tx.ListAccounts(ctx) })
	for _, account := range accounts {
		if account.Simulated || account.KeyHint == nil || !strings.Contains(value, *account.KeyHint) {
			continue
		}
		key, err := a.Key(ctx, account)
		if err != nil && !errors.Is(err, keychain.ErrNotFound) {
			return err
		}
		if err == nil && strings.Contains(value, key.Reveal()) {
			return agent.ProviderKeyError(subject + " holds the key of an account, which")
		}
	}
	return err
}

// ScreenSettings refuses an adapterConfig that has an account's key in a variable. The rules that
// store it cannot tell, since a transaction must not wait for the keychain.
func (a *Accounts) ScreenSettings(ctx context.Context, adapterConfig column.Object) error {
	config, _, _ := agent.Settings(db.Agent{AdapterConfig: adapterConfig}) // The rules refuse what cannot be read.
	for name, value := range config.Variables() {
		if err := a.ScreenValue(ctx, "The value of "+text.Clip(name, 100), value.Text); err != nil {
			return err
		}
	}
	return nil
}

// GivenSecret is a secret as one run has it.
type GivenSecret struct {
	Variable string
	Secret   db.Secret
	Value    secret.Value
}

// SecretsFor reads the secrets that an agent's variables name, and checks every variable once more,
// for an account may have been connected since it was set. A fault.Unavailable is the keychain's;
// any other fault is for the user to mend.
func (a *Accounts) SecretsFor(ctx context.Context, row db.Agent, config agent.Config) ([]GivenSecret, error) {
	var given []GivenSecret
	for name, variable := range config.Variables() {
		value := variable.Text
		if variable.SecretID != "" {
			found, err := a.readSecret(ctx, row, name, variable.SecretID)
			if err != nil {
				return nil, err
			}
			given, value = append(given, found), found.Value.Reveal()
		}
		if err := a.ScreenValue(ctx, row.Name+"'s variable "+name, value); err != nil {
			return nil, err
		}
	}
	return given, nil
}

func (a *Accounts) readSecret(ctx context.Context, user db.Agent, variable, id string) (GivenSecret, error) {
	for {
		row, err := a.secretRow(ctx, id)
		switch {
		case store.Missing(err), err == nil && row.CompanyID != user.CompanyID:
			return GivenSecret{}, fault.New(fault.Refused, "%s's variable %s names a secret that was deleted. Choose another, or remove the variable.", user.Name, variable)
		case err != nil:
			return GivenSecret{}, err
		case row.Status != vault.Active:
			return GivenSecret{}, fault.New(fault.Refused, "Waiting for the secret “%s” to be turned on again.", row.Name)
		}
		value, err := a.Item(ctx, fmt.Sprintf("The secret “%s”", row.Name), row.KeyID, row.KeyStore)
		if !errors.Is(err, keychain.ErrNotFound) {
			return GivenSecret{Variable: variable, Secret: row, Value: value}, err
		}
		// The value may have been replaced between the two reads.
		if now, err := a.secretRow(ctx, id); err == nil && now.LatestVersion == row.LatestVersion {
			return GivenSecret{}, fault.New(fault.Refused, "Waiting for a value for the secret “%s”.", row.Name)
		}
	}
}

func (a *Accounts) secretRow(ctx context.Context, id string) (db.Secret, error) {
	return store.Value(ctx, a.Store.Read, func(tx *store.Tx) (db.Secret, error) { return tx.GetSecret(ctx, id) })
}

// secretReasons names the secrets that a change would give an agent, for the board to decide on.
func secretReasons(ctx context.Context, tx *store.Tx, before, after db.Agent) ([]string, error) {
	named, err := agent.NewSecrets(ctx, tx, before, after)
	var reasons []string
	for _, row := range named {
		reasons = append(reasons, fmt.Sprintf("uses the secret “%s”", row.Name))
	}
	return slices.Compact(reasons), err
}
