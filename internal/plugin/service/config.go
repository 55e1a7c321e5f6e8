package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/vault"
)

const resolutionsPerMinute = 30

func getConfig(ctx context.Context, s scoped, _ struct{}) (_ any, err error) {
	if s.companyID == "" {
		// An older plugin reads its config while it sets up, which is before anyone has saved one.
		if configured, err := s.configured(ctx); err != nil || (len(configured) == 0 && s.InvocationID == "") {
			return column.Object{}, err
		}
		if s.companyID, err = s.company(ctx, ""); err != nil {
			return nil, err
		}
	}
	return s.config(ctx)
}

func (s scoped) config(ctx context.Context) (column.Object, error) {
	saved, err := s.tx.GetPluginConfig(ctx, db.GetPluginConfigParams{PluginID: s.PluginID, CompanyID: s.companyID})
	if store.Missing(err) {
		return column.Object{}, nil
	}
	return saved.ConfigJSON, err
}

type secretRequest struct {
	CompanyID string
	SecretRef any
}

// resolveSecret asks the keychain outside the transaction, which must not wait for it.
func resolveSecret(ctx context.Context, c *call, in secretRequest) (any, error) {
	row, err := store.Value(ctx, c.Store.Read, func(tx *store.Tx) (row db.Secret, err error) {
		s := scoped{call: c, tx: tx}
		if s.companyID, err = s.company(ctx, in.CompanyID); err != nil {
			return row, err
		}
		return s.boundSecret(ctx, manifest.Reference(in.SecretRef))
	})
	if err != nil {
		return nil, err
	}
	if !c.mayResolve(row.CompanyID) {
		return nil, fault.New(fault.Refused, "A plugin can read a company's secrets at most %d times a minute.", resolutionsPerMinute)
	}
	value, err := c.Accounts.ValueOf(ctx, row)
	if errors.Is(err, keychain.ErrNotFound) {
		return nil, fault.New(fault.Refused, "The secret “%s” has no value. Enter it again in the plugin's settings.", row.Name)
	}
	if err != nil {
		return nil, err
	}
	c.Plugin.Conceal(value.Reveal())
	c.noteSecretHost(value.Reveal())
	return value.Reveal(), nil
}

func (s scoped) boundSecret(ctx context.Context, id string) (db.Secret, error) {
	config, err := s.config(ctx)
	if err != nil {
		return db.Secret{}, err
	}
	// Any field will do, since older plugins do not mark those that hold a secret's id.
	if id == "" || !slices.Contains(config.Strings(), id) {
		return db.Secret{}, fault.New(fault.Refused, "This secret is not one that the company's settings for the plugin name.")
	}
	row, err := s.tx.GetSecret(ctx, id)
	if err := store.NotFound(err, row.CompanyID == s.companyID, "Secret"); err != nil {
		return row, err
	}
	if row.Status != vault.Active {
		return row, fault.New(fault.Refused, "The secret “%s” is turned off.", row.Name)
	}
	return row, nil
}

func (s *Service) mayResolve(companyID string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.resolutions == nil {
		s.resolutions = map[string]*rate.Limiter{}
	}
	if s.resolutions[companyID] == nil {
		s.resolutions[companyID] = rate.NewLimiter(rate.Every(time.Minute/resolutionsPerMinute), resolutionsPerMinute)
	}
	return s.resolutions[companyID].Allow()
}
