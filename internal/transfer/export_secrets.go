package transfer

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/redact"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// shortestSecret keeps a value such as "true" from being struck out all over a package.
const shortestSecret = 8

var (
	// Each of these captures a credential inside a longer value: in an address, and after an option.
	embeddedCredentials = []*regexp.Regexp{
		regexp.MustCompile(`://([^/\s@]+)@`),
		regexp.MustCompile(`(?i)[?&][\w-]*(?:token|key|secret|passw|auth|sig)[\w-]*=([^&#\s]+)`),
		regexp.MustCompile(`(?i)(?:^|\s)--[\w-]*(?:token|key|secret|password)[= ]([^\s-]\S*)`),
		regexp.MustCompile(`(?i)\bbearer ([\w.~+/=-]{8,})`),
	}
)

// credentialsIn returns the parts of a setting that look like credentials.
func credentialsIn(value string) []string {
	var found []string
	for _, pattern := range embeddedCredentials {
		for _, match := range pattern.FindAllStringSubmatch(value, -1) {
			found = append(found, match[1])
		}
	}
	return found
}

func withoutCredentials(value string) string {
	return redact.New(credentialsIn(value)...).String(value)
}

// addSettings copies an agent's settings, apart from its folder and whatever may be a credential.
func (e *exporter) addSettings(ctx context.Context, subject string, row db.Agent, member *pack.Agent) error {
	settings, _, err := agent.Settings(row)
	if err != nil {
		return err
	}
	e.credentials = append(e.credentials, settings.Credentials()...)
	config := maps.Clone(row.AdapterConfig)
	maps.DeleteFunc(config, func(key string, _ any) bool {
		return slices.ContainsFunc([]string{"env", "cwd", "headers"}, func(local string) bool { return strings.EqualFold(key, local) })
	})
	if settings.Cwd != "" {
		e.add(subject, "its folder is left out")
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Headers)) {
		e.add(subject, "its header %s is left out", name)
	}
	member.Adapter = pack.Adapter{Type: row.AdapterType, Config: e.publicPart(subject, config)}
	member.Runtime, member.Metadata = e.publicPart(subject, withDefaultAccount(row.RuntimeConfig)), e.publicPart(subject, row.Metadata)
	for name, value := range settings.Variables() {
		variable, err := e.variableOf(ctx, row, name, value)
		if err != nil {
			return err
		}
		if variable.Kind == pack.Secret {
			e.add(subject, "the value of %s is left out", name)
		}
		if member.Inputs.Env == nil {
			member.Inputs.Env = map[string]pack.Variable{}
		}
		member.Inputs.Env[name] = variable
	}
	return nil
}

func (e *exporter) variableOf(ctx context.Context, owner db.Agent, name string, value agent.EnvValue) (pack.Variable, error) {
	hidden := pack.Variable{Kind: pack.Secret, Requirement: "optional", SecretName: secretName(name, owner.Name)}
	if value.SecretID != "" {
		named, err := store.Maybe(e.tx.GetSecret(ctx, value.SecretID))
		if named != nil {
			hidden.SecretName = named.Name
		}
		return hidden, err
	}
	if embedded := credentialsIn(value.Text); len(embedded) > 0 || agent.NamesCredential(name) {
		e.credentials = append(e.credentials, embedded...)
		return hidden, nil
	}
	return pack.Variable{Kind: pack.Plain, Default: value.Text, Requirement: "optional"}, nil
}

// publicPart returns a copy of open settings without text that is named like a credential, and
// with any credential inside other text struck out.
func (e *exporter) publicPart(subject string, settings map[string]any) map[string]any {
	public := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if content, isText := settings[key].(string); isText && agent.NamesCredential(key) {
			e.add(subject, "its setting %s is left out, as it is named like a credential", key)
			e.credentials = append(e.credentials, content)
			continue
		}
		public[key] = e.publicValue(subject, key, settings[key], "")
	}
	return public
}

// publicValue takes the item before value in a list as context, since an option and its value are two items.
func (e *exporter) publicValue(subject, key string, value any, before string) any {
	switch value := value.(type) {
	case map[string]any:
		return e.publicPart(subject, value)
	case []any:
		items, previous := make([]any, len(value)), ""
		for at, item := range value {
			items[at] = e.publicValue(subject, key, item, previous)
			previous, _ = item.(string)
		}
		return items
	case string:
		found := credentialsIn(before + " " + value)
		public := redact.New(found...).String(value)
		if public != value {
			e.add(subject, "what looks like a credential in its setting %s is struck out", key)
			e.credentials = append(e.credentials, found...)
		}
		return public
	default:
		return value
	}
}

// scrub strikes out of the package's texts every secret that the app knows, wherever someone has
// written it. Attachments stay as they are.
func (e *exporter) scrub(ctx context.Context, s *Service) error {
	values, err := e.keychainValues(ctx, s, func(hint string) (appears bool) {
		e.contents.Strike(func(written string) string {
			appears = appears || strings.Contains(written, hint)
			return written
		})
		return appears
	})
	values = slices.DeleteFunc(append(values, e.credentials...), func(value string) bool { return len(value) < shortestSecret })
	for _, subject := range e.contents.Strike(redact.New(values...).String) {
		e.add(subject, "a secret is struck out of it")
	}
	return err
}

// keychainValues reads the company's secrets, and the keys of the accounts whose last characters appear.
func (e *exporter) keychainValues(ctx context.Context, s *Service, appears func(hint string) bool) ([]string, error) {
	var secrets []db.Secret
	var accounts []db.Account
	err := s.Store.Read(ctx, func(tx *store.Tx) (err error) {
		if secrets, err = tx.ListSecrets(ctx, e.company.ID); err == nil {
			accounts, err = tx.ListAccounts(ctx)
		}
		return err
	})
	var values []string
	keep := func(name string, value secret.Value, err error) {
		if values = append(values, value.Reveal()); err != nil && !errors.Is(err, keychain.ErrNotFound) {
			e.add(name, "the keychain did not give its value, so texts were not checked for it")
		}
	}
	for _, row := range secrets {
		value, err := s.Accounts.ValueOf(ctx, row)
		keep("Secret "+row.Name, value, err)
	}
	for _, account := range accounts {
		if !account.Simulated && account.KeyHint != nil && appears(*account.KeyHint) {
			value, err := s.Accounts.Key(ctx, account)
			keep("Account "+account.Name, value, err)
		}
	}
	return values, err
}
