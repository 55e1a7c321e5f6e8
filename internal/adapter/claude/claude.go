// Package claude runs Claude Code in its print mode, one process for each run.
package claude

import (
	"cmp"
	"context"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Adapter is the adapter of type claude_local.
type Adapter struct{}

var _ adapter.Program = Adapter{}

// Provider implements adapter.Adapter.
func (Adapter) Provider() provider.ID { return provider.Anthropic }

// Validate implements adapter.Adapter.
func (Adapter) Validate(config adapter.Config) error { return config.ValidateProgram() }

// Launch implements adapter.Program.
func (a Adapter) Launch(request adapter.Request) (adapter.Launch, error) {
	config := request.Config
	if err := a.Validate(config); err != nil {
		return adapter.Launch{}, err
	}
	instructions := path.Join(request.ScratchDir, "instructions.md")
	args := []string{
		"--print", "--output-format=stream-json", "--verbose", "--strict-mcp-config",
		"--append-system-prompt-file=" + instructions,
		// Otherwise a resumed conversation keeps the instructions that it began with.
		"--system-prompt-snapshot=off",
	}
	args = append(args, permissionArgs(request)...)
	if config.Model != "" {
		args = append(args, "--model="+config.Model)
	}
	if config.MaxTurns > 0 {
		args = append(args, "--max-turns="+strconv.Itoa(config.MaxTurns))
	}
	if request.SessionID != "" {
		args = append(args, "--resume="+request.SessionID)
	}
	launch := adapter.Launch{
		Command: cmp.Or(config.Command, "claude"),
		Args:    args,
		Env: map[string]string{
			// Longer waits are the app's, which can say on the task what it is waiting for.
			"CLAUDE_CODE_MAX_RETRIES":                  "2",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
			"DISABLE_AUTOUPDATER":                      "1",
		},
		Files: map[string][]byte{instructions: []byte(request.Instructions)},
	}
	if request.Subscription != nil {
		useSubscription(&launch, *request.Subscription)
	} else {
		useGateway(&launch, request)
	}
	launch.Args = append(launch.Args, config.ExtraArgs...)
	return launch, nil
}

func useGateway(launch *adapter.Launch, request adapter.Request) {
	launch.Env["ANTHROPIC_BASE_URL"] = request.GatewayURL
	launch.Env["CLAUDE_CONFIG_DIR"] = request.ConfigDir
	// Without this, a repository's own settings can send the token to another server.
	launch.Env["CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST"] = "1"
	// A pipe keeps the token from the commands that the agent runs.
	launch.Env["CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR"] = "3"
	launch.Pipes = [][]byte{[]byte(request.GatewayToken)}
}

// Converse implements adapter.Program.
func (Adapter) Converse(ctx context.Context, request adapter.Request, stdin io.WriteCloser, stdout io.Reader, emit func(adapter.Event)) adapter.Result {
	talk := conversation{emit: emit, tools: adapter.NewTools(emit).Within(ctx)}
	defer talk.tools.Close()
	if request.Subscription != nil {
		talk.plan = newPlan(emit)
	}
	lost := adapter.Exchange(request.Prompt, stdin, stdout, emit, adapter.Decodable(emit, talk.read))
	talk.result.Failure = cmp.Or(lost, talk.result.Failure)
	if talk.plan != nil {
		talk.plan.close(&talk.result)
	}
	return talk.result
}

// Conclude implements adapter.Program.
func (Adapter) Conclude(result adapter.Result, exitCode int, stderrTail string) adapter.Result {
	if !result.Closed && strings.Contains(stderrTail, "error: unknown option") {
		result.Permanent = true
	}
	return adapter.Conclude("Claude Code", result, exitCode, stderrTail)
}
