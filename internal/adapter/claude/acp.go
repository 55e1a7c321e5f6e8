package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"io"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/acp"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const (
	acpName = "Claude Agent ACP"
	// The agent puts a tool server's headers on Claude Code's command line, which expands this variable.
	toolsTokenVariable = "PAPERCLIP_TOOLS_TOKEN" //nolint:gosec // It is a name.
)

// ACP is the native runner's adapter for Claude: claude-agent-acp, driving Request.Companion.
type ACP struct{}

var _ adapter.Program = ACP{}

// Provider implements adapter.Adapter.
func (ACP) Provider() provider.ID { return provider.Anthropic }

// Validate implements adapter.Adapter.
func (ACP) Validate(config adapter.Config) error {
	return cmp.Or(acp.PolicyOf(config).Validate(), config.ValidateProgram())
}

// Launch implements adapter.Program.
func (a ACP) Launch(request adapter.Request) (adapter.Launch, error) {
	config := request.Config
	if err := a.Validate(config); err != nil {
		return adapter.Launch{}, err
	}
	env := map[string]string{
		"CLAUDE_CODE_EXECUTABLE": request.Companion,
		"ANTHROPIC_MODEL":        config.Model,
		// Searching for the app's tools would cost each run a model call.
		"ENABLE_TOOL_SEARCH":                           "false",
		"CLAUDE_CODE_MAX_RETRIES":                      "2",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC":     "1",
		"CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1",
		"DISABLE_AUTOUPDATER":                          "1",
	}
	if request.Tools != nil {
		env[toolsTokenVariable] = request.Tools.Token
	}
	for _, name := range loginRivals {
		env[name] = ""
	}
	switch {
	case request.Subscription == nil:
		env["ANTHROPIC_BASE_URL"], env["ANTHROPIC_AUTH_TOKEN"] = request.GatewayURL, request.GatewayToken
		env["CLAUDE_CONFIG_DIR"], env["CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST"] = request.ConfigDir, "1"
	case request.Subscription.ConfigDir != "":
		env["CLAUDE_CONFIG_DIR"] = request.Subscription.ConfigDir
	}
	return adapter.Launch{Command: cmp.Or(config.Command, "claude-agent-acp"), Args: config.ExtraArgs, Env: env}, nil
}

// Converse implements adapter.Program.
func (ACP) Converse(ctx context.Context, request adapter.Request, stdin io.WriteCloser, stdout io.Reader, emit func(adapter.Event)) adapter.Result {
	claudeCode := map[string]any{"options": sessionOptions(request)}
	profile := acp.Profile{
		Name: "Claude", Policy: acp.PolicyOf(request.Config), Instructed: true, ToolsToken: "${" + toolsTokenVariable + "}",
		// Sessions begin in a mode where further model calls judge each action. In this one the app
		// answers instead, which also works as root, where nothing may be bypassed.
		Mode:        "default",
		SessionMeta: map[string]any{"systemPrompt": map[string]any{"append": request.Instructions}, "claudeCode": claudeCode},
	}
	if request.Subscription == nil {
		return acp.Converse(ctx, profile, request, stdin, stdout, emit)
	}
	// Only Claude Code's own events tell what a plan was charged, and why it said no.
	claudeCode["emitRawSDKMessages"] = []map[string]string{{"type": "assistant"}, {"type": "rate_limit_event"}, {"type": "result"}}
	plan := newPlan(nil)
	profile.Extension = func(method string, params json.RawMessage, emit func(adapter.Event)) {
		var raw struct{ Message record }
		if method == "_claude/sdkMessage" {
			_ = json.Unmarshal(params, &raw) // A field of an unexpected type stays empty.
			plan.emit = emit
			plan.read(raw.Message)
		}
	}
	result := acp.Converse(ctx, profile, request, stdin, stdout, emit)
	plan.close(&result)
	return result
}

// sessionOptions returns those of Claude's Agent SDK.
func sessionOptions(request adapter.Request) map[string]any {
	options := map[string]any{
		"allowedTools":    []string{"mcp__" + adapter.ToolServerName},
		"strictMcpConfig": true,
		// Suggestions and a title would each cost a model call.
		"promptSuggestions": false,
		"extraArgs":         map[string]string{"name": "Paperclip", "system-prompt-snapshot": "off"},
	}
	// A repository's settings could allow what the agent's mode does not, or redirect a login.
	// Without them, its CLAUDE.md comes back as that of an added folder.
	if request.Subscription != nil || acp.PolicyOf(request.Config) != acp.ApproveAll {
		options["settingSources"], options["additionalDirectories"] = []string{}, []string{request.Folder}
	}
	if request.Config.MaxTurns > 0 {
		options["maxTurns"] = request.Config.MaxTurns
	}
	return options
}

// Conclude implements adapter.Program.
func (ACP) Conclude(result adapter.Result, exitCode int, stderrTail string) adapter.Result {
	return acp.Conclude(acpName, result, exitCode, stderrTail)
}
