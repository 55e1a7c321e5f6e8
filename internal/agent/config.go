package agent

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const (
	redactedValue    = "***REDACTED***"
	maxSeconds       = 365 * 24 * 60 * 60
	defaultRunsLimit = 20
)

// Config is what the app reads from the open object adapterConfig. Other keys are kept and ignored.
type Config struct {
	adapter.Config
	Cwd        string              `json:"cwd"`
	Env        map[string]EnvValue `json:"env"`
	TimeoutSec float64             `json:"timeoutSec"`
	GraceSec   float64             `json:"graceSec"`
}

var (
	credentialName = regexp.MustCompile(`(?i)token|key|secret|passw|auth|credential|cookie|bearer|jwt|signature|connectionstring`)
	// lookalike matches the everyday words that merely contain one of those, as in GIT_AUTHOR_NAME.
	lookalike = regexp.MustCompile(`(?i)(authors?|keywords?)([^a-z]|$)`)
)

// NamesCredential reports whether a variable, header or setting is named like a credential.
func NamesCredential(name string) bool {
	return credentialName.MatchString(lookalike.ReplaceAllString(name, "_"))
}

// shortestCredential keeps a value such as "true" from being struck out all over a log.
const shortestCredential = 8

// Credentials returns the values of the variables and headers that are named like a credential.
func (c Config) Credentials() []string {
	var values []string
	add := func(name, value string) {
		if len(value) >= shortestCredential && NamesCredential(name) {
			values = append(values, value)
		}
	}
	for name, value := range c.Env {
		add(name, value.Text)
	}
	for name, value := range c.Headers {
		add(name, value)
	}
	return values
}

// Runtime is what the app reads from the open object runtimeConfig.
type Runtime struct {
	Heartbeat    Heartbeat `json:"heartbeat"`
	AIConnection *Binding  `json:"aiConnection"`
}

// Heartbeat says when an agent wakes by itself, and how much it does at once.
type Heartbeat struct {
	Enabled           bool    `json:"enabled"`
	IntervalSec       float64 `json:"intervalSec"`
	MaxConcurrentRuns int64   `json:"maxConcurrentRuns"`
	// WakeOnDemand and SkipWhenIdle are true unless set.
	WakeOnDemand *bool `json:"wakeOnDemand"`
	SkipWhenIdle *bool `json:"skipTimerWhenNoActionableWork"`
}

// NextTimer returns when the timer fires next, or nil if it is off.
func (h Heartbeat) NextTimer(now column.Time) *column.Time {
	if !h.Enabled || h.IntervalSec <= 0 {
		return nil
	}
	return new(now.Add(max(Seconds(h.IntervalSec), time.Second)))
}

// Seconds converts a setting's number of seconds.
func Seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

// Binding is an agent's choice of account. It never holds a credential.
type Binding struct {
	Provider provider.ID `json:"provider"`
	Method   string      `json:"method"`
	Mode     string      `json:"mode"`
	// ConnectionID and GrantID name the account in every mode but ModeResponsibleUser.
	ConnectionID string `json:"connectionId,omitempty"`
	GrantID      string `json:"grantId,omitempty"`
}

// The modes of a Binding.
const (
	ModeResponsibleUser = "responsible_user"
	ModeShared          = "shared"
	ModeDelegated       = "delegated"
)

// Settings returns the typed view of an agent's two open objects.
func Settings(row db.Agent) (config Config, runtime Runtime, err error) {
	if err = decode("adapterConfig", row.AdapterConfig, &config); err == nil {
		err = decode("runtimeConfig", row.RuntimeConfig, &runtime)
	}
	return config, runtime, err
}

// ProviderOf returns whose account an agent needs: none if its settings cannot be run with.
func ProviderOf(row db.Agent) provider.ID {
	config, _, err := Settings(row)
	kind, lookupErr := registry.Lookup(row.AdapterType, config.Config)
	if err != nil || lookupErr != nil {
		return ""
	}
	return kind.Provider()
}

func decode(name string, object column.Object, target any) error {
	err := object.Decode(target)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := strings.TrimPrefix(mismatch.Field, "Config.")
		return fault.New(fault.Invalid, "%s.%s cannot be this %s.", name, field, mismatch.Value)
	}
	return err
}

func (c Config) validate() error {
	if err := c.ValidateVariables(); err != nil {
		return err
	}
	if min(c.TimeoutSec, c.GraceSec) < 0 || max(c.TimeoutSec, c.GraceSec) > maxSeconds {
		return fault.New(fault.Refused, "timeoutSec and graceSec must be between 0 and a year.")
	}
	if c.Cwd == "" {
		return nil
	}
	_, err := datadir.Expand(c.Cwd)
	return err
}

func (b Binding) validate(ctx context.Context, tx *store.Tx, companyID string, needs provider.ID) error {
	if b.Provider != needs || needs == "" {
		return fault.New(fault.Refused, "This kind of agent cannot use an account of %q.", b.Provider).WithCode("ai_connection_incompatible")
	}
	if b.Method != "api_key" && b.Method != "subscription" {
		return fault.New(fault.Invalid, "runtimeConfig.aiConnection.method must be api_key or subscription.")
	}
	switch b.Mode {
	case ModeResponsibleUser:
		return nil
	case ModeShared, ModeDelegated:
		grants, err := tx.ListGrantsOfCompany(ctx, companyID)
		return store.Reference(err, slices.ContainsFunc(grants, func(row db.ListGrantsOfCompanyRow) bool {
			return row.Grant.ID == b.GrantID && row.Account.ID == b.ConnectionID && row.Account.Provider == string(b.Provider)
		}), "account")
	default:
		return fault.New(fault.Invalid, "runtimeConfig.aiConnection.mode must be responsible_user, shared or delegated.")
	}
}

// hiddenMaps are the members of adapterConfig whose text replies never show.
var hiddenMaps = []string{"env", "headers"}

func redacted(config column.Object) column.Object {
	shown := maps.Clone(config)
	var settings Config
	_ = config.Decode(&settings) // What cannot be read is shown as hidden text.
	for _, member := range hiddenMaps {
		values, isMap := config[member].(map[string]any)
		if !isMap {
			continue
		}
		hidden := make(map[string]any, len(values))
		for name := range values {
			hidden[name] = redactedValue
			if member == "env" {
				hidden[name] = settings.Env[name].shown()
			}
		}
		shown[member] = hidden
	}
	return shown
}

// unredacted puts back the stored value wherever a client returns a hidden one unchanged.
func unredacted(sent, stored column.Object) column.Object {
	restored := maps.Clone(sent)
	for _, member := range hiddenMaps {
		values, isMap := sent[member].(map[string]any)
		if !isMap {
			continue
		}
		known, _ := stored[member].(map[string]any)
		values = maps.Clone(values)
		for name, value := range values {
			typed, _ := value.(map[string]any)
			if original, found := known[name]; found && (value == redactedValue || typed["value"] == redactedValue) {
				values[name] = original
			}
		}
		restored[member] = values
	}
	return restored
}
