package plugin

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/vault"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// sandboxSettings are those that any sandbox may have, whatever its driver's schema lists.
var sandboxSettings = []string{"reuseLease", "timeoutMs", "streamRunLogs", "archiveOnRelease", "runnerLifecycleMode", "runnerIdleTimeoutMs"}

// reveal returns an environment's driver config with the values of its secrets, and the paths of
// those that were pasted. An environment serves every company, so any company's secret will do.
func (s *session) reveal(ctx context.Context, place db.Environment, schema pluginsdk.Object) (config column.Object, pasted []string, err error) {
	if config, err = driverConfig(place); err != nil {
		return nil, nil, err
	}
	for _, field := range manifest.Secrets(schema, config) {
		named, err := s.host.secretNamed(ctx, place.ID, field)
		if err != nil {
			return nil, nil, err
		}
		value := strings.TrimSpace(field.Reference())
		if named == nil {
			pasted, err = append(pasted, field.Path), s.host.Accounts.ScreenValue(ctx, "The value of "+field.Path[1:], value)
		} else {
			value, err = s.host.valueOf(ctx, *named)
		}
		if err != nil {
			return nil, nil, err
		}
		s.Conceal(value)
		field.Set(value)
	}
	return config, pasted, nil
}

// secretNamed returns nil for a field that holds a pasted value.
func (h *Host) secretNamed(ctx context.Context, environmentID string, field manifest.SecretField) (*db.Secret, error) {
	return store.Value(ctx, h.Store.Read, func(tx *store.Tx) (*db.Secret, error) {
		named, err := store.Maybe(tx.GetSecret(ctx, field.Reference()))
		saved, savedErr := store.Maybe(tx.GetEnvironment(ctx, environmentID))
		if err := cmp.Or(err, savedErr); err != nil || named != nil {
			return named, err
		}
		if _, isText := field.Value.(string); isText && (saved == nil || !slices.Contains(saved.Config.Strings(), field.Reference())) {
			return nil, nil
		}
		return nil, fault.New(fault.Refused, "The secret for “%s” does not exist. Paste it again in the environment's settings.", cmp.Or(field.Title, field.Path[1:]))
	})
}

func (h *Host) valueOf(ctx context.Context, row db.Secret) (string, error) {
	if row.Status != vault.Active {
		return "", fault.New(fault.Refused, "The secret “%s” is turned off.", row.Name)
	}
	value, err := h.Accounts.ValueOf(ctx, row)
	if errors.Is(err, keychain.ErrNotFound) {
		err = fault.New(fault.Refused, "The secret “%s” has no value. Paste it again in the environment's settings.", row.Name)
	}
	return value.Reveal(), err
}

// Check has the schema and then the plugin judge the config. It returns the environment's whole
// config as it would be stored, in which each secret is still as it was given.
func (d *Driver) Check(ctx context.Context) (column.Object, error) {
	given, err := driverConfig(d.place)
	if err := cmp.Or(err, d.live.host.screenText(ctx, given)); err != nil {
		return nil, err
	}
	listed, _ := d.ConfigSchema["properties"].(map[string]any)
	checked := maps.Clone(given)
	maps.DeleteFunc(checked, func(name string, _ any) bool {
		return d.place.Driver == site.Sandbox && listed[name] == nil && slices.Contains(sandboxSettings, name)
	})
	if problems := manifest.Check(d.ConfigSchema, checked); len(problems) > 0 {
		return nil, invalid("The settings are not valid", problems).WithCode(CodeInvalidConfig)
	}
	var verdict pluginsdk.DriverValidation
	request := pluginsdk.DriverRequest{DriverKey: d.DriverKey, Config: d.base.Config}
	switch err := d.live.call(ctx, worker.Call{Method: "environmentValidateConfig", Params: request}, &verdict); {
	case pluginrpc.CodeOf(err) == pluginrpc.CodeNotImplemented:
	case err != nil:
		return nil, d.explain(err)
	case !verdict.OK:
		said := cmp.Or(d.live.Redact(strings.Join(verdict.Errors, " ")), "It did not say why.")
		return nil, fault.New(fault.Invalid, "%s refused the settings. %s", d.DisplayName, text.Sentence(text.Line(said, 1000))).WithCode(CodeInvalidConfig)
	}
	if normal := column.Object(verdict.NormalizedConfig); normal != nil && d.restoreSecrets(normal, given) {
		given = normal
	}
	return withDriverConfig(d.place, given), nil
}

// restoreSecrets puts the secrets of given in the places of their values. It reports false if the
// plugin has moved or copied one, which would then be stored as plain text.
func (d *Driver) restoreSecrets(normal, given column.Object) bool {
	before, after := manifest.Secrets(d.ConfigSchema, given), manifest.Secrets(d.ConfigSchema, normal)
	if !slices.EqualFunc(before, after, func(a, b manifest.SecretField) bool { return a.Path == b.Path }) {
		return false
	}
	for _, field := range after {
		field.Set(nil)
	}
	if slices.ContainsFunc(normal.Strings(), func(value string) bool { return d.live.Redact(value) != value }) {
		return false
	}
	for at, field := range after {
		field.Set(before[at].Value)
	}
	return true
}

// KeepSecrets takes what Check returned. It makes each pasted value a secret of the company's, and leaves its reference.
func (d *Driver) KeepSecrets(ctx context.Context, by actor.Actor, whole column.Object) (column.Object, error) {
	h, place := d.live.host, d.place
	place.Config = whole
	config, err := driverConfig(place)
	if err != nil {
		return nil, err
	}
	pasted := slices.DeleteFunc(manifest.Secrets(d.ConfigSchema, config), func(field manifest.SecretField) bool { return !slices.Contains(d.pasted, field.Path) })
	secrets, err := store.Value(ctx, h.Store.Read, func(tx *store.Tx) ([]db.Secret, error) { return tx.ListSecrets(ctx, d.base.CompanyID) })
	if err == nil {
		err = h.keep(ctx, by, secretOwner{companyID: d.base.CompanyID, name: place.Name, label: "the environment " + place.ID}, pasted, secrets)
	}
	return withDriverConfig(place, config), err
}

// SecretRef is a secret that an environment's config names.
type SecretRef struct {
	ConfigPath string `json:"configPath"`
	SecretID   string `json:"secretId"`
	Name       string `json:"name"`
	Status     string `json:"status"`
	CompanyID  string `json:"companyId"`
}

// SecretRefs lists the secrets of an environment.
type SecretRefs struct {
	Refs []SecretRef `json:"refs"`
}

// EnvironmentSecrets is for the board. It needs no plugin, so it works while that is missing.
func EnvironmentSecrets(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (SecretRefs, error) {
	found := SecretRefs{Refs: []SecretRef{}}
	place, err := site.Find(ctx, tx, by, id)
	var visit func(path string, value any)
	visit = func(path string, value any) {
		if secretID := manifest.Reference(value); secretID != "" {
			row, readErr := store.Maybe(tx.GetSecret(ctx, secretID))
			if err = cmp.Or(err, readErr); row != nil {
				found.Refs = append(found.Refs, SecretRef{ConfigPath: path[1:], SecretID: row.ID, Name: row.Name, Status: row.Status, CompanyID: row.CompanyID})
			}
			return
		}
		switch held := value.(type) {
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(held)) {
				visit(path+"."+name, held[name])
			}
		case []any:
			for at, item := range held {
				visit(path+"."+strconv.Itoa(at), item)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(place.Config)) {
		visit("."+name, place.Config[name])
	}
	return found, err
}
