// Package codex runs Codex through `codex exec` or `codex app-server`, one process for each run.
package codex

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const (
	tokenVariable = "PAPERCLIP_GATEWAY_TOKEN"

	sessionLost = "Codex no longer has the conversation to resume."
	noReason    = "Codex failed and gave no reason."
)

// settings go on the command line, where they outrank a repository's own.
var settings = []string{
	`model_provider="paperclip"`,
	`model_providers.paperclip.wire_api="responses"`,
	// A snapshot writes the environment to disk, tokens included.
	`features.shell_snapshot=false`,
	// Longer waits are the app's, which can say on the task what it is waiting for.
	`model_providers.paperclip.request_max_retries=0`,
	`model_providers.paperclip.stream_max_retries=2`,
	`features.unbounded_connection_retries=false`,
	`approval_policy="never"`,
	// The sandbox otherwise blocks loopback, and with it Paperclip's API.
	`sandbox_workspace_write.network_access=true`,
	`check_for_update_on_startup=false`,
	`analytics.enabled=false`,
	`feedback.enabled=false`,
	`features.plugins=false`,
	`features.apps=false`,
}

// Adapter is the adapter of type codex_local.
type Adapter struct{}

var _ adapter.Program = Adapter{}

// Provider implements adapter.Adapter.
func (Adapter) Provider() provider.ID { return provider.OpenAI }

// Validate implements adapter.Adapter.
func (Adapter) Validate(config adapter.Config) error { return config.ValidateProgram() }

// Launch implements adapter.Program.
func (a Adapter) Launch(request adapter.Request) (adapter.Launch, error) {
	config := request.Config
	if err := a.Validate(config); err != nil {
		return adapter.Launch{}, err
	}
	launch := adapter.Launch{
		Command: cmp.Or(config.Command, "codex"),
		Args:    appendSettings([]string{"exec", "--json", "--skip-git-repo-check"}, settings...),
	}
	if request.Subscription != nil {
		useSubscription(&launch, *request.Subscription)
		launch.Args = appendSettings(launch.Args, instructionsSetting(request))
	} else {
		useGateway(&launch, request)
	}
	args := launch.Args
	switch {
	case config.BypassSandbox:
		args = append(args, "--dangerously-bypass-approvals-and-sandbox")
	case request.Confined:
		// Its own sandbox adds nothing inside the app's, and would keep it from committing in a worktree.
		args = append(args, "--sandbox=danger-full-access")
	default:
		args = append(args, "--sandbox=workspace-write")
	}
	if config.Model != "" {
		args = append(args, "--model="+config.Model)
	}
	args = append(args, config.ExtraArgs...)
	if thread := parseSession(request.SessionID).thread; thread != "" {
		args = append(args, "resume", "--", thread)
	}
	args = append(args, "-")
	launch.Args = args
	return launch, nil
}

func useGateway(launch *adapter.Launch, request adapter.Request) {
	// Instructions can outgrow a command line, and Codex reads settings only from the folder
	// that overlapping runs share. A file named after its contents is the same for all who use it.
	profile := []byte("developer_instructions = " + tomlString(request.Instructions+replaceableNote) + "\n")
	profileName := "instructions-" + edition(request.Instructions)
	launch.Files = map[string][]byte{path.Join(request.ConfigDir, profileName+".config.toml"): profile}
	launch.Args = appendSettings(append(launch.Args, "--profile="+profileName), gatewaySettings(request)...)
	launch.Args = appendSettings(launch.Args,
		`model_providers.paperclip.env_key="`+tokenVariable+`"`,
		`shell_environment_policy.exclude=["`+tokenVariable+`"]`)
	launch.Env = map[string]string{"CODEX_HOME": request.ConfigDir, tokenVariable: request.GatewayToken}
}

// gatewaySettings lack only the token.
func gatewaySettings(request adapter.Request) []string {
	return []string{
		`model_providers.paperclip.name="Paperclip Desktop"`,
		`model_providers.paperclip.base_url=` + tomlString(request.GatewayURL),
		`cli_auth_credentials_store="ephemeral"`,
	}
}

func appendSettings(args []string, settings ...string) []string {
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args
}

func tomlString(text string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, r := range text {
		if r < ' ' || r == '"' || r == '\\' || r == 0x7f {
			fmt.Fprintf(&quoted, `\u%04X`, r)
		} else {
			quoted.WriteRune(r)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}

// Converse implements adapter.Program.
func (Adapter) Converse(ctx context.Context, request adapter.Request, stdin io.WriteCloser, stdout io.Reader, emit func(adapter.Event)) adapter.Result {
	talk := conversation{emit: emit, tools: adapter.NewTools(emit).Within(ctx), request: request, session: parseSession(request.SessionID)}
	defer talk.tools.Close()
	// Codex refuses a prompt that is not UTF-8.
	lost := adapter.Exchange(strings.ToValidUTF8(prompt(request, !instructionsNeedPrompt(request)), "\uFFFD"), stdin, stdout, emit, adapter.Decodable(emit, talk.read))
	talk.result.Failure = cmp.Or(lost, talk.result.Failure)
	if request.Subscription != nil {
		diagnose(&talk.result, time.Now())
	}
	return talk.result
}

// Conclude implements adapter.Program.
func (Adapter) Conclude(result adapter.Result, exitCode int, stderrTail string) adapter.Result {
	if !result.Closed && exitCode > 0 && strings.Contains(stderrTail, "no rollout found") {
		return adapter.Result{Failure: sessionLost, SessionLost: true}
	}
	return conclude(result, exitCode, stderrTail)
}

func conclude(result adapter.Result, exitCode int, stderrTail string) adapter.Result {
	if !result.Closed && exitCode > 0 {
		// After a mistake in its arguments, Codex gives the cause first and then its usage.
		stderrTail, _, result.Permanent = strings.Cut(stderrTail, "\nUsage: codex")
	}
	return adapter.Conclude("Codex", result, exitCode, stderrTail)
}
