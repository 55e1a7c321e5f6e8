package agent

import (
	"context"
	"encoding/json"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/hostenv"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

const secretRef = "secret_ref"

// EnvValue is a variable's value: text, written as a string or as {type: "plain", value}, or one
// of the company's secrets, written as {type: "secret_ref", secretId}.
type EnvValue struct {
	Text     string
	SecretID string
}

// UnmarshalJSON reads any of the forms.
func (v *EnvValue) UnmarshalJSON(data []byte) error {
	var typed struct {
		Type, Value, SecretID string
		Version               any
	}
	isTyped := json.Unmarshal(data, &typed) == nil
	switch {
	case isTyped && typed.Type == "plain":
		*v = EnvValue{Text: typed.Value}
	case isTyped && typed.Type == secretRef && typed.SecretID != "":
		if typed.Version != nil && typed.Version != "latest" {
			return fault.New(fault.Refused, `Only the latest value of a secret is kept, so its version must be "latest".`)
		}
		*v = EnvValue{SecretID: typed.SecretID}
	case json.Unmarshal(data, &v.Text) != nil:
		return fault.New(fault.Refused,
			`Each value in adapterConfig.env must be a string, {"type": "plain", "value": "…"} or {"type": "secret_ref", "secretId": "…"}.`)
	}
	return nil
}

// shown is what replies have in a value's place.
func (v EnvValue) shown() map[string]any {
	if v.SecretID != "" {
		return map[string]any{"type": secretRef, "secretId": v.SecretID, "version": "latest"}
	}
	return map[string]any{"type": "plain", "value": redactedValue}
}

// Variables yields an agent's variables in the order of their names.
func (c Config) Variables() iter.Seq2[string, EnvValue] {
	return func(yield func(string, EnvValue) bool) {
		for _, name := range slices.Sorted(maps.Keys(c.Env)) {
			if !yield(name, c.Env[name]) {
				return
			}
		}
	}
}

// ProviderKeyError refuses to hand a provider's key to an agent. subject begins its sentence.
func ProviderKeyError(subject string) error {
	return fault.New(fault.Refused, "%s cannot be given to an agent. Connect the key under Accounts, which keeps it in the keychain.", subject).
		WithCode("ai_connection_incompatible")
}

// ValidateVariables refuses a name that cannot be a variable's, and a provider's key.
func (c Config) ValidateVariables() error {
	for name, value := range c.Variables() {
		switch {
		case hostenv.HoldsProviderKey(name):
			return ProviderKeyError("A variable's name looks like a model provider's key, which")
		case !variableName.MatchString(name) || strings.ContainsRune(value.Text, 0):
			return fault.New(fault.Refused, "%q cannot be used as an environment variable.", name)
		case hostenv.IsProviderVariable(name):
			return ProviderKeyError(name)
		case hostenv.HoldsProviderKey(value.Text):
			return ProviderKeyError("The value of " + name + " looks like a model provider's key, which")
		}
	}
	return nil
}

// NewSecrets returns the secrets that after's variables name and before's did not. It refuses one
// that is not the company's. One that was named before may have been deleted since.
func NewSecrets(ctx context.Context, tx *store.Tx, before, after db.Agent) ([]db.Secret, error) {
	old, _, _ := Settings(before) // Settings that cannot be read name no secret.
	config, _, err := Settings(after)
	if err != nil {
		return nil, err
	}
	var named []db.Secret
	for name, value := range config.Variables() {
		if value.SecretID == "" || old.Env[name] == value {
			continue
		}
		row, err := tx.GetSecret(ctx, value.SecretID)
		if err := store.Reference(err, row.CompanyID == after.CompanyID, "secret that "+name+" names"); err != nil {
			return nil, err
		}
		named = append(named, row)
	}
	return named, nil
}
