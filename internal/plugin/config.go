package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// CodeInvalidConfig marks a refusal whose details have fieldErrors.
const CodeInvalidConfig = "invalid_config"

// ConfigRequest is one company's settings for a plugin.
type ConfigRequest struct {
	CompanyID  string        `json:"companyId" minLength:"1"`
	ConfigJSON column.Object `json:"configJson" doc:"A secret-ref field takes a reference, a secret's id, or a value to keep in the keychain."`
}

// GetConfig is for the board. It returns nil if the company has saved none.
func (h *Host) GetConfig(ctx context.Context, by actor.Actor, reference, companyID string) (*db.PluginConfig, error) {
	row, err := h.find(ctx, by, reference)
	if err != nil {
		return nil, err
	}
	return store.Value(ctx, h.Store.Read, func(tx *store.Tx) (*db.PluginConfig, error) {
		if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
			return nil, err
		}
		return store.Maybe(tx.GetPluginConfig(ctx, db.GetPluginConfigParams{PluginID: row.ID, CompanyID: companyID}))
	})
}

func (h *Host) checkConfig(ctx context.Context, by actor.Actor, row db.Plugin, input ConfigRequest) error {
	err := h.Store.Read(ctx, func(tx *store.Tx) error {
		_, err := tx.RequireCompany(ctx, by, input.CompanyID)
		return err
	})
	if err := cmp.Or(err, requireInstalled(row)); err != nil {
		return err
	}
	schema := manifest.Stored(row.ManifestJSON).InstanceConfigSchema
	problems := manifest.Check(schema, input.ConfigJSON)
	for _, field := range manifest.Secrets(schema, input.ConfigJSON) {
		if field.Reference() == "" {
			problems = append(problems, manifest.FieldError{Field: field.Path, Message: "must be text, or a reference to a secret"})
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return invalid("The settings are not valid", problems).WithCode(CodeInvalidConfig)
}

func invalid(subject string, problems []manifest.FieldError) *fault.Error {
	said := make([]string, len(problems))
	for at, problem := range problems {
		said[at] = strings.TrimSpace(strings.TrimPrefix(problem.Field, "/") + " " + problem.Message)
	}
	return fault.New(fault.Invalid, "%s: %s.", subject, text.Clip(strings.Join(said, "; "), 1000)).With("fieldErrors", problems)
}

// SaveConfig is for the board. The config is saved even if the worker then refuses it, and the record says so.
func (h *Host) SaveConfig(ctx context.Context, by actor.Actor, reference string, input ConfigRequest) (*db.PluginConfig, error) {
	return changing(ctx, h, by, reference, func(ctx context.Context, row db.Plugin) (*db.PluginConfig, error) {
		if err := h.checkConfig(ctx, by, row, input); err != nil {
			return nil, err
		}
		if err := h.keepSecrets(ctx, by, row, input); err != nil {
			return nil, err
		}
		var saved db.PluginConfig
		var all []db.PluginConfig
		err := h.Store.Write(ctx, func(tx *store.Tx) (err error) {
			saved, err = tx.SavePluginConfig(ctx, db.SavePluginConfigParams{PluginID: row.ID, CompanyID: input.CompanyID, ConfigJSON: input.ConfigJSON, Now: tx.Now})
			if err == nil {
				all, err = tx.ListPluginConfigs(ctx, row.ID)
			}
			tx.Publish("", eventUpdated, about{PluginKey: row.PluginKey})
			return err
		})
		if err != nil {
			return nil, err
		}
		h.apply(ctx, row, saved, all)
		return h.GetConfig(ctx, by, row.ID, input.CompanyID)
	})
}

// apply leaves the worker as a restart would. So the first company to save keeps a worker that
// serves only one, whichever of them the worker was last told of.
func (h *Host) apply(ctx context.Context, row db.Plugin, saved db.PluginConfig, all []db.PluginConfig) {
	if row.Status == Disabled || row.Status == UpgradePending {
		return
	}
	if live, err := h.worker(ctx, row); err == nil && live.worker.Supports("configChanged") {
		if live.giveEach(ctx, live.affectedBy(saved, all)) == nil && !live.shutsOut(all[0].CompanyID) {
			return
		}
	}
	// This also gives a plugin that was parked for want of its settings another try.
	h.restart(row)
}

// restart is for a caller that holds the slot's changing.
func (h *Host) restart(row db.Plugin) {
	h.halt(row.PluginKey)
	<-h.launch(row, row.Status == Ready).settled
}

// DeleteConfig is for the board. The worker is restarted, since it has no other way to forget.
func (h *Host) DeleteConfig(ctx context.Context, by actor.Actor, reference, companyID string) error {
	_, err := changing(ctx, h, by, reference, func(ctx context.Context, row db.Plugin) (struct{}, error) {
		saved, err := h.GetConfig(ctx, by, row.ID, companyID)
		if err != nil || saved == nil {
			return struct{}{}, err
		}
		err = h.Store.Write(ctx, func(tx *store.Tx) error {
			tx.Publish("", eventUpdated, about{PluginKey: row.PluginKey})
			return tx.DeletePluginConfig(ctx, db.DeletePluginConfigParams{PluginID: row.ID, CompanyID: companyID})
		})
		if err == nil && (row.Status == Ready || row.Status == Parked) {
			h.restart(row)
		}
		return struct{}{}, err
	})
	return err
}

// forget restarts a worker that holds the config of a company which has been deleted.
func (s *session) forget(companyID string) {
	s.mu.Lock()
	_, knows := s.companies[companyID]
	s.mu.Unlock()
	if h := s.host; knows {
		h.spawn(func() {
			_, _ = changing(h.life, h, actor.System(), s.row.ID, func(_ context.Context, row db.Plugin) (struct{}, error) {
				if row.Status == Ready {
					h.restart(row)
				}
				return struct{}{}, nil
			}) // An error means that the plugin has gone too.
		})
	}
}

// replay gives a new worker every saved config, one at a time, in the order of their first saving.
func (s *session) replay(ctx context.Context) error {
	all, err := store.Value(ctx, s.host.Store.Read, func(tx *store.Tx) ([]db.PluginConfig, error) { return tx.ListPluginConfigs(ctx, s.row.ID) })
	if err != nil {
		return err
	}
	return s.giveEach(ctx, all)
}

func (s *session) giveEach(ctx context.Context, configs []db.PluginConfig) error {
	for _, config := range configs {
		if err := s.give(ctx, config); err != nil {
			return err
		}
	}
	return nil
}

// affectedBy returns the configs to put to the worker after a save. Its guard lets the company that
// it last heard of change at will, so the others must then be judged again, as they must whenever
// the first changes.
func (s *session) affectedBy(saved db.PluginConfig, all []db.PluginConfig) []db.PluginConfig {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.multiCompany && (saved.CompanyID == s.lastConfig.CompanyID || saved.CompanyID == all[0].CompanyID) {
		return all
	}
	return []db.PluginConfig{saved}
}

func shutOutMessage(row db.Plugin) string {
	return nameOf(row) + " serves one company at a time, and another has different settings for it. Use the same settings, or remove that company's."
}

// give records what the worker makes of a config. Its error is for a worker that has gone.
func (s *session) give(ctx context.Context, config db.PluginConfig) error {
	change := pluginsdk.ConfigChange{CompanyID: config.CompanyID, Config: pluginsdk.Object(config.ConfigJSON)}
	err := s.worker.Call(ctx, worker.Call{Method: "configChanged", Params: change, CompanyID: config.CompanyID}, nil)
	if errors.Is(err, worker.ErrGone) {
		<-s.worker.Gone()
		return s.worker.Failure()
	}
	var shutOut bool
	var refusal string
	switch err = s.conceal(err); pluginrpc.CodeOf(err) {
	case 0:
		if err != nil {
			return err
		}
	case pluginrpc.CodeNotImplemented, pluginrpc.CodeMethodNotFound:
	case pluginrpc.CodeCrossTenantConfig:
		shutOut, refusal = true, shutOutMessage(s.row)
	default:
		refusal = fmt.Sprintf("%s did not take these settings: %s", nameOf(s.row), text.Sentence(err.Error()))
	}
	s.mu.Lock()
	if s.companies[config.CompanyID] = shutOut; !shutOut {
		last := s.lastConfig
		differs := last.CompanyID != "" && last.CompanyID != change.CompanyID && !reflect.DeepEqual(last.Config, change.Config)
		s.lastConfig, s.multiCompany = change, s.multiCompany || (differs && err == nil)
	}
	s.mu.Unlock()
	if refusal == optional.Value(config.Refusal) {
		return nil
	}
	return s.host.Store.Write(ctx, func(tx *store.Tx) error {
		tx.Publish("", eventUpdated, about{PluginKey: s.row.PluginKey})
		return tx.SetPluginConfigRefusal(ctx, db.SetPluginConfigRefusalParams{Refusal: optional.Of(refusal), ShutOut: shutOut, Position: config.Position})
	})
}

// Verdict is what a plugin says of a config that is not saved yet.
type Verdict struct {
	Valid   bool   `json:"valid"`
	Message string `json:"message,omitempty"`
	// Supported is false if the plugin has no test of its own.
	Supported bool `json:"supported"`
}

// TestConfig is for the board. It stores nothing, so a secret that has just been typed reaches the plugin as it is.
func (h *Host) TestConfig(ctx context.Context, by actor.Actor, reference string, input ConfigRequest) (Verdict, error) {
	row, err := h.find(ctx, by, reference)
	if err == nil {
		err = h.checkConfig(ctx, by, row, input)
	}
	if err != nil {
		return Verdict{}, err
	}
	live, err := h.ready(ctx, row)
	if err != nil {
		return Verdict{}, badRequest(asFault(err))
	}
	if err := h.screenSecrets(ctx, live, input); err != nil {
		return Verdict{}, err
	}
	var answer pluginsdk.Validation
	call := worker.Call{Method: "validateConfig", Params: pluginsdk.Object{"config": input.ConfigJSON}}
	err = live.call(ctx, call, &answer)
	if coded, ok := errors.AsType[*pluginrpc.Error](err); ok {
		if coded.Code == pluginrpc.CodeNotImplemented {
			return Verdict{Message: "This plugin cannot test its settings."}, nil
		}
		return Verdict{Supported: true, Message: coded.Message}, nil
	}
	said := live.Redact(strings.Join(slices.Concat(answer.Errors, answer.Warnings), "\n"))
	return Verdict{Valid: answer.OK, Supported: true, Message: text.Clip(said, maxLineBytes)}, err
}
