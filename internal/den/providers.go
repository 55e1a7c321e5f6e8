package den

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// maxProviders bounds the requests of one sync, which are all made at once.
const maxProviders = 500

// Provider is one that an organisation publishes.
type Provider struct {
	ID   provider.ID
	Name string
	// Label is its author's own id for it, and Origin says how it was made.
	Label, Origin, RevisedAt string
	// Dialect is empty for an API that the app does not speak.
	Dialect provider.Dialect
	// BaseURL is not checked yet, and may be empty.
	BaseURL string
	// Vendor is set for a catalogue provider that stands for a built-in one.
	Vendor provider.ID
	Models []provider.Model
	// Malformed says that the entry could not be read. Its ID is then empty unless that was valid.
	Malformed bool

	// The rest is only known from Connect.
	Key secret.Value
	// NeedsKey says that it declares a credential, and NeedsOwnKey that the member's own is not active.
	NeedsKey, NeedsOwnKey bool
}

var providerID = regexp.MustCompile(`^lpr_[\w-]{1,60}$`)

// dialects maps the library that a provider names to the API that it speaks. No library is ever installed.
var dialects = map[string]provider.Dialect{
	"@ai-sdk/anthropic": provider.Messages, "@ai-sdk/openai": provider.Responses,
	"": provider.Chat, "@ai-sdk/openai-compatible": provider.Chat, "@openrouter/ai-sdk-provider": provider.Chat,
	"@ai-sdk/groq": provider.Chat, "@ai-sdk/xai": provider.Chat, "@ai-sdk/togetherai": provider.Chat, "@ai-sdk/cerebras": provider.Chat,
}

// Providers lists those that the member may use, without their keys. One bad entry spoils no other.
func (c Client) Providers(ctx context.Context, session Session) ([]Provider, error) {
	var reply struct {
		Providers []json.RawMessage `json:"llmProviders"`
	}
	if err := c.request(ctx, session, "/v1/llm-providers", nil, &reply); err != nil {
		return nil, err
	}
	if reply.Providers == nil {
		return nil, errNonsense(session)
	}
	if len(reply.Providers) > maxProviders {
		return nil, failed("%s lists more than the limit of %d providers.", session.Host(), maxProviders)
	}
	var providers []Provider
	for _, entry := range reply.Providers {
		next := readProvider(entry)
		if next.ID == "" || !slices.ContainsFunc(providers, func(earlier Provider) bool { return earlier.ID == next.ID }) {
			providers = append(providers, next)
		}
	}
	return providers, nil
}

// Connect returns a provider with its key. Its fault has CodeNotFound if the provider is gone or
// the member may not use it, and CodeRefused only if the member is turned away altogether.
func (c Client) Connect(ctx context.Context, session Session, id provider.ID) (Provider, error) {
	var reply struct {
		Provider json.RawMessage `json:"llmProvider"`
	}
	err := c.request(ctx, session, "/v1/llm-providers/"+string(id)+"/connect", nil, &reply)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Details["status"] == 403 {
		return Provider{}, refusal.WithCode(CodeNotFound)
	}
	if err != nil {
		return Provider{}, err
	}
	connected := readProvider(reply.Provider)
	if connected.Malformed || connected.ID != id {
		return Provider{}, errNonsense(session)
	}
	return connected, nil
}

type wireProvider struct {
	ID, Name, Source, UpdatedAt string
	Label                       string `json:"providerId"`
	Config                      struct {
		NPM, API string
		Env      []string
		Options  struct{ BaseURL string }
	} `json:"providerConfig"`
	Models []struct {
		ID, Name string
		Config   json.RawMessage
	}
	APIKey           string
	APIKeys          map[string]string
	MemberCredential *struct{ State string }
}

func readProvider(entry json.RawMessage) Provider {
	var wire wireProvider
	err := json.Unmarshal(entry, &wire)
	key := wire.key()
	// The server could repeat a key in any field, and these are stored.
	line := func(value string) string { return text.Line(provider.Redact(value, key), maxNameBytes) }
	read := Provider{
		Name: cmp.Or(line(wire.Name), line(wire.Label), "Unnamed provider"), Label: line(wire.Label), Origin: line(wire.Source), RevisedAt: line(wire.UpdatedAt),
		Dialect: dialects[wire.Config.NPM], BaseURL: provider.Redact(strings.TrimSpace(cmp.Or(wire.Config.Options.BaseURL, wire.Config.API)), key),
		Key: key, NeedsKey: len(wire.Config.Env) > 0, NeedsOwnKey: wire.MemberCredential != nil && wire.MemberCredential.State != "active",
	}
	if providerID.MatchString(wire.ID) {
		read.ID = provider.ID(wire.ID)
	}
	if vendor := provider.ID(wire.Label); wire.Source == "models_dev" && vendor.BuiltIn() {
		read.Vendor = vendor
	}
	for _, model := range wire.Models {
		read.Models = append(read.Models, readModel(provider.Redact(model.ID, key), line(model.Name), model.Config))
	}
	read.Models, read.Malformed = provider.Tidy(read.Models), err != nil || read.ID == ""
	return read
}

var keyLike = regexp.MustCompile(`(?i)(KEY|TOKEN)$`)

// key picks the one credential that a request carries. Variables' names serve only to choose it.
func (w wireProvider) key() secret.Value {
	key := w.APIKey
	names := slices.Concat(w.Config.Env, slices.Sorted(maps.Keys(w.APIKeys)))
	for _, name := range names {
		if keyLike.MatchString(name) {
			key = cmp.Or(key, w.APIKeys[name])
		}
	}
	for _, name := range names {
		key = cmp.Or(key, w.APIKeys[name])
	}
	return secret.New(strings.TrimSpace(key))
}

func readModel(id, name string, config json.RawMessage) provider.Model {
	var details struct {
		Limit struct{ Context, Output int64 }
		// Cost is in dollars for a million tokens.
		Cost     map[string]json.RawMessage
		ToolCall json.RawMessage `json:"tool_call"`
	}
	_ = json.Unmarshal(config, &details) // Its author may have put anything here.
	price := func(kind string) (dollars *float64) {
		if json.Unmarshal(details.Cost[kind], &dollars) != nil {
			return nil
		}
		return dollars
	}
	model := provider.Model{
		ID: id, Name: name, ContextTokens: details.Limit.Context, OutputTokens: details.Limit.Output,
		Price: provider.NewPrice(price("input"), price("output"), price("cache_read"), price("cache_write")),
	}
	if string(details.ToolCall) == "false" {
		model.Unfit = provider.NoTools
	}
	return model
}
