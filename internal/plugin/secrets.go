package plugin

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/vault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// pasted returns the secret fields that hold a value, not a reference, and the company's secrets.
func (h *Host) pasted(ctx context.Context, row db.Plugin, input ConfigRequest) (fields []manifest.SecretField, secrets []db.Secret, err error) {
	schema := manifest.Stored(row.ManifestJSON).InstanceConfigSchema
	err = h.Store.Read(ctx, func(tx *store.Tx) (err error) {
		saved, savedErr := store.Maybe(tx.GetPluginConfig(ctx, db.GetPluginConfigParams{PluginID: row.ID, CompanyID: input.CompanyID}))
		if secrets, err = tx.ListSecrets(ctx, input.CompanyID); cmp.Or(savedErr, err) != nil {
			return cmp.Or(savedErr, err)
		}
		for _, field := range manifest.Secrets(schema, input.ConfigJSON) {
			named, err := store.Maybe(tx.GetSecret(ctx, field.Reference()))
			_, isText := field.Value.(string)
			wasSaved := saved != nil && slices.ContainsFunc(manifest.Secrets(schema, saved.ConfigJSON), func(old manifest.SecretField) bool { return old.Reference() == field.Reference() })
			switch {
			case err != nil:
				return err
			case named != nil && named.CompanyID == input.CompanyID:
			case named == nil && isText && !wasSaved:
				fields = append(fields, field)
			default:
				problem := manifest.FieldError{Field: field.Path, Message: "names a secret that this company does not have"}
				return invalid("The settings are not valid", []manifest.FieldError{problem}).WithCode(CodeInvalidConfig)
			}
		}
		return nil
	})
	return fields, secrets, err
}

// keepSecrets moves each pasted value to the keychain, as a secret of the company's, and leaves its
// reference in the config. Pasting into the same field again replaces that secret's value.
func (h *Host) keepSecrets(ctx context.Context, by actor.Actor, row db.Plugin, input ConfigRequest) error {
	fields, secrets, err := h.pasted(ctx, row, input)
	if err != nil {
		return err
	}
	for _, field := range fields {
		if err := h.Accounts.ScreenValue(ctx, "The value of "+field.Path[1:], field.Reference()); err != nil {
			return err
		}
	}
	if err := h.keep(ctx, by, secretOwner{companyID: input.CompanyID, name: nameOf(row), label: "the plugin " + row.PluginKey}, fields, secrets); err != nil {
		return err
	}
	return h.screenText(ctx, input.ConfigJSON)
}

// secretOwner is what a pasted secret is kept for. Its label finds the secret again, so it must not change.
type secretOwner struct{ companyID, name, label string }

// keep stores each field's value, given the company's secrets, and leaves its reference in the field.
func (h *Host) keep(ctx context.Context, by actor.Actor, owner secretOwner, fields []manifest.SecretField, secrets []db.Secret) (err error) {
	for _, field := range fields {
		value := secret.New(strings.TrimSpace(field.Reference()))
		purpose := "For the setting " + field.Path[1:] + " of " + owner.label + "."
		var kept vault.Secret
		if at := slices.IndexFunc(secrets, func(other db.Secret) bool { return other.Description != nil && *other.Description == purpose }); at >= 0 {
			kept, err = h.Accounts.RotateSecret(ctx, by, secrets[at].ID, value)
		} else {
			naming := vault.Naming{Name: freeName(owner.name+": "+cmp.Or(field.Title, field.Path[1:]), secrets), Description: &purpose}
			kept, err = h.Accounts.CreateSecret(ctx, by, owner.companyID, work.NewSecret{Naming: naming, Value: work.SecretValue{Value: value}})
			secrets = append(secrets, kept.Secret)
		}
		if err != nil {
			return err
		}
		if field.WantsText {
			field.Set(kept.ID)
		} else {
			field.Set(map[string]any{"type": "secret_ref", "secretId": kept.ID})
		}
	}
	return nil
}

func freeName(wanted string, secrets []db.Secret) string {
	name := text.Clip(wanted, 180)
	for slices.ContainsFunc(secrets, func(other db.Secret) bool { return strings.EqualFold(other.Name, name) }) {
		name += " (new)"
	}
	return name
}

// screenSecrets is keepSecrets for a config that is only being tried.
func (h *Host) screenSecrets(ctx context.Context, live *session, input ConfigRequest) error {
	fields, _, err := h.pasted(ctx, live.row, input)
	for _, field := range fields {
		live.Conceal(field.Reference())
	}
	return cmp.Or(err, h.screenText(ctx, input.ConfigJSON))
}

// screenText refuses a model provider's key anywhere in a config, since no worker is given one.
func (h *Host) screenText(ctx context.Context, config column.Object) error {
	for _, value := range config.Strings() {
		if err := h.Accounts.ScreenValue(ctx, "A setting", value); err != nil {
			return err
		}
	}
	return nil
}
