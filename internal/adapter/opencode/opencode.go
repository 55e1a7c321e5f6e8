// Package opencode runs OpenCode over ACP, for native runs and legacy ones alike.
package opencode

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/acp"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	name          = "OpenCode"
	tokenVariable = "PAPERCLIP_GATEWAY_TOKEN" //nolint:gosec // It is a name.
)

type object = map[string]any

// clients holds, for each provider, the library built into OpenCode that speaks its API, and what
// that wants after the gateway's base URL.
var clients = map[provider.ID]struct{ library, path string }{
	provider.Anthropic: {"@ai-sdk/anthropic", "/v1"},
	provider.OpenAI:    {"@ai-sdk/openai", ""},
}

var policies = map[string]acp.Policy{"allow": acp.ApproveAll, "ask": acp.ApproveReads, "deny": acp.DenyAll}

// Adapter is the adapter of type opencode_local, and the native runner's for the provider opencode.
type Adapter struct {
	provider provider.ID
	model    string
}

var _ adapter.Program = Adapter{}

// New returns the adapter for an agent's settings, whose model is written provider/model.
func New(config adapter.Config) Adapter {
	id, model, _ := strings.Cut(config.Model, "/")
	return Adapter{provider: provider.ID(id), model: model}
}

// Provider implements adapter.Adapter.
func (a Adapter) Provider() provider.ID { return a.provider }

// Validate implements adapter.Adapter.
func (a Adapter) Validate(config adapter.Config) error {
	switch _, known := clients[a.provider]; {
	case strings.TrimSpace(a.model) == "":
		return fault.New(fault.Refused, "OpenCode needs a model setting of the form provider/model, such as anthropic/claude-sonnet-5.")
	case !known:
		return fault.New(fault.Refused, "OpenCode cannot use the provider %q here. Begin its model with one of %s.",
			text.Clip(string(a.provider), 100), acp.ProviderNames(slices.Sorted(maps.Keys(clients))))
	case strings.ContainsAny(a.model, "{}"):
		// OpenCode would put a file or a variable in their place.
		return fault.New(fault.Refused, "The name of OpenCode's model cannot contain braces.")
	case policyOf(config) == "":
		return fault.New(fault.Refused, "The agent's opencodePermissionMode setting must be allow, ask or deny.")
	}
	return config.ValidateProgram()
}

func policyOf(config adapter.Config) acp.Policy {
	return policies[cmp.Or(config.OpenCodePermissionMode, "ask")]
}

// Launch implements adapter.Program.
func (a Adapter) Launch(request adapter.Request) (adapter.Launch, error) {
	if err := a.Validate(request.Config); err != nil {
		return adapter.Launch{}, err
	}
	instructions := path.Join(request.ScratchDir, "instructions.md")
	settings, err := json.Marshal(a.settings(request, instructions))
	env := map[string]string{
		"OPENCODE_CONFIG_CONTENT": string(settings),
		tokenVariable:             request.GatewayToken,
		// It also serves HTTP on loopback, where anyone could otherwise read the token and run commands.
		"OPENCODE_SERVER_PASSWORD": rand.Text(),
		"OPENCODE_PURE":            "1",
		// Otherwise it fetches its plugin library at each start.
		"npm_config_offline": "true",
	}
	for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "CLAUDE_CODE", "PROJECT_CONFIG"} {
		env["OPENCODE_DISABLE_"+feature] = "1"
	}
	for _, kind := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		env["XDG_"+kind+"_HOME"] = path.Join(request.ConfigDir, strings.ToLower(kind))
	}
	return adapter.Launch{
		Command: cmp.Or(request.Config.Command, "opencode"),
		Args:    append([]string{"acp"}, request.Config.ExtraArgs...),
		Env:     env,
		Files:   map[string][]byte{instructions: []byte(request.Instructions)},
	}, err
}

func (a Adapter) settings(request adapter.Request, instructions string) object {
	client, model := clients[a.provider], request.Config.Model
	return object{
		"model": model, "small_model": model, "enabled_providers": []provider.ID{a.provider},
		"provider": object{string(a.provider): object{
			"npm": client.library, "models": object{a.model: object{}},
			"options": object{"baseURL": request.GatewayURL + client.path, "apiKey": "{env:" + tokenVariable + "}"},
		}},
		// A project's own settings are off, since they could redirect the token, and its AGENTS.md with them.
		"instructions": []string{path.Join(request.Folder, "AGENTS.md"), instructions},
		"permission":   permissions(request),
		"experimental": object{"continue_loop_on_deny": true},
		"agent":        object{"title": object{"disable": true}},
		"autoupdate":   false, "share": "disabled", "snapshot": false,
	}
}

// permissions has OpenCode ask about all that the agent's mode does not plainly allow. The last
// rule that matches wins, and the keys are written in order, so * comes first.
func permissions(request adapter.Request) object {
	rules := object{
		"*": "ask", "todowrite": "allow", adapter.ToolServerName + "_*": "allow",
		// Nobody would see a question that OpenCode put to its user.
		"question": "deny",
		// A subagent's calls never reach ACP, so one that asked for permission would wait for ever.
		"task": "deny",
		// Only its request has the whole of a change. Where all is allowed, the app answers at once.
		"edit": "ask",
	}
	switch policyOf(request.Config) {
	case acp.ApproveAll:
		rules["*"] = "allow"
	case acp.ApproveReads:
		for _, tool := range []string{"read", "glob", "grep", "list"} {
			rules[tool] = "allow"
		}
	case acp.DenyAll:
	}
	return rules
}

// Converse implements adapter.Program. Files are not offered: OpenCode makes its own edits, and
// then asks for them to be written again, at times to a wrong path. Nothing in it handles a
// refusal of that, which prints a stack trace.
func (Adapter) Converse(ctx context.Context, request adapter.Request, stdin io.WriteCloser, stdout io.Reader, emit func(adapter.Event)) adapter.Result {
	profile := acp.Profile{Name: name, Policy: policyOf(request.Config), Instructed: true, EchoesWrites: true}
	return acp.Converse(ctx, profile, request, stdin, stdout, emit)
}

// Conclude implements adapter.Program.
func (Adapter) Conclude(result adapter.Result, exitCode int, stderrTail string) adapter.Result {
	return acp.Conclude(name, result, exitCode, stderrTail)
}
