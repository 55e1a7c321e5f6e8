package codex

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// The values of codexPermissionMode, which are Codex's own names for its approval policies.
const (
	neverAsk = "never"
	// askFirst has Codex ask before it runs a command or changes a file.
	askFirst = "untrusted"
)

// AppServer is the adapter of type paperclip_runner with the provider codex.
// It has `codex app-server` take one turn.
type AppServer struct{}

var _ adapter.Program = AppServer{}

// Provider implements adapter.Adapter.
func (AppServer) Provider() provider.ID { return provider.OpenAI }

// Validate implements adapter.Adapter.
func (AppServer) Validate(config adapter.Config) error {
	if mode := config.CodexPermissionMode; mode != "" && mode != neverAsk && mode != askFirst {
		return fault.New(fault.Refused, "The agent's codexPermissionMode setting cannot be %q. Choose %s or %s.", mode, neverAsk, askFirst)
	}
	return config.ValidateProgram()
}

// Launch implements adapter.Program. It holds no token: those go over the pipe.
func (a AppServer) Launch(request adapter.Request) (adapter.Launch, error) {
	config := request.Config
	if err := a.Validate(config); err != nil {
		return adapter.Launch{}, err
	}
	launch := adapter.Launch{Command: cmp.Or(config.Command, "codex"), Args: appendSettings([]string{"app-server"}, settings...)}
	if request.Subscription != nil {
		useSubscription(&launch, *request.Subscription)
	} else {
		launch.Args = appendSettings(launch.Args, gatewaySettings(request)...)
		launch.Env = map[string]string{"CODEX_HOME": request.ConfigDir}
	}
	launch.Args = append(launch.Args, config.ExtraArgs...)
	return launch, nil
}

// threadParams are those of thread/start and thread/resume alike, so a resumed thread takes this
// run's tokens and the agent's present settings.
func threadParams(request adapter.Request) object {
	overrides := object{}
	if request.Subscription == nil {
		overrides["model_providers.paperclip.experimental_bearer_token"] = request.GatewayToken
	}
	if tools := request.Tools; tools != nil {
		overrides["mcp_servers."+adapter.ToolServerName] = object{
			"url":          tools.URL,
			"http_headers": object{"Authorization": "Bearer " + tools.Token},
			// Without its tools an agent could not finish, so the thread should not start.
			"required":                    true,
			"default_tools_approval_mode": "approve",
			// Otherwise the model has to search for them first.
			"omit_tools_from": []string{"deferred"},
		}
	}
	params := object{
		"modelProvider": "paperclip", "config": overrides, "developerInstructions": request.Instructions + replaceableNote,
		"approvalPolicy": cmp.Or(request.Config.CodexPermissionMode, neverAsk), "approvalsReviewer": "user", "sandbox": "workspace-write",
	}
	if request.Config.BypassSandbox || request.Confined {
		params["sandbox"] = "danger-full-access"
	}
	if request.Config.Model != "" {
		params["model"] = request.Config.Model
	}
	if request.Folder != "" {
		params["cwd"] = request.Folder
	}
	return params
}

// Converse implements adapter.Program. When ctx ends, it interrupts the turn and hangs up.
func (AppServer) Converse(ctx context.Context, request adapter.Request, stdin io.WriteCloser, stdout io.Reader, emit func(adapter.Event)) adapter.Result {
	tools := adapter.NewTools(emit).Within(ctx)
	t := &turn{
		conversation: conversation{emit: tools.Emit, tools: tools, request: request, session: parseSession(request.SessionID)},
		peer:         newPeer(stdin), changes: map[string][]change{}, helpers: map[string]totals{},
	}
	t.begin()
	forget := context.AfterFunc(ctx, t.interrupt)
	lost := adapter.ReadLines(stdout, tools.Emit, adapter.Decodable(tools.Emit, func(line []byte) { t.receive(ctx, line) }))
	forget()
	t.peer.hangUp()
	tools.Close()
	t.asking.Wait()

	t.result.Failure = cmp.Or(lost, t.result.Failure)
	if request.Subscription != nil {
		diagnose(&t.result, time.Now())
	}
	return t.result
}

// Conclude implements adapter.Program.
func (AppServer) Conclude(result adapter.Result, exitCode int, stderrTail string) adapter.Result {
	return conclude(result, exitCode, stderrTail)
}
