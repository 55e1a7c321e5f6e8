// Package opencode runs OpenCode over ACP, for native runs and legacy ones alike.
package opencode

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/acp"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const (
	name          = "OpenCode"
	tokenVariable = "PAPERCLIP_GATEWAY_TOKEN" //nolint:gosec // It is a name.
)

type object = map[string]any

// libraries are built into OpenCode, so naming one installs nothing.
var libraries = map[provider.Dialect]string{
	provider.Messages: "@ai-sdk/anthropic", provider.Responses: "@ai-sdk/openai", provider.Chat: "@ai-sdk/openai-compatible",
}

var providerID = regexp.MustCompile(`^[\w-]{1,64}$`)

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
	switch {
	case strings.TrimSpace(a.model) == "" || !providerID.MatchString(string(a.provider)):
		return fault.New(fault.Refused, "OpenCode needs a model setting of the form provider/model, such as anthropic/claude-sonnet-5.")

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
	id, base := string(a.provider), strings.TrimSuffix(request.GatewayURL, "/v1")+"/v1"
	if !slices.Contains(provider.All(), a.provider) {
		// OpenCode has its own settings and libraries for many names, and none for this one.
		id = "paperclip"
	}
	model := id + "/" + a.model
	return object{
		"model": model, "small_model": model, "enabled_providers": []string{id},
		"provider": object{id: object{
			"npm": libraries[request.Dialect], "models": object{a.model: limits(request)},
			"options": object{"baseURL": base, "apiKey": "{env:" + tokenVariable + "}"},
		}},
		// A project's own settings are off, since they could redirect the token, and its AGENTS.md with them.
		"instructions": []string{path.Join(request.Folder, "AGENTS.md"), instructions},
		"permission":   permissions(request),
		"experimental": object{"continue_loop_on_deny": true},
		"agent":        object{"title": object{"disable": true}},
		"autoupdate":   false, "share": "disabled", "snapshot": false,
	}
}

// limits tells OpenCode when to shorten a conversation. It sets the output's share aside, and needs both.
func limits(request adapter.Request) object {
	if request.ContextTokens == 0 {
		return object{}
	}
	share := request.ContextTokens / 4
	return object{"limit": object{"context": request.ContextTokens, "output": min(cmp.Or(request.OutputTokens, share), share)}}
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
