package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// The protocol's error codes.
const (
	codeSignIn    = -32000
	codeNotFound  = -32002
	codeInternal  = -32603
	codeCancelled = -32800
)

var errSessionLost = errors.New("the session is gone")

// unfit says why an agent can never do a run.
type unfit string

func (u unfit) Error() string { return string(u) }

// open starts or resumes the session, and leaves it ready for a prompt.
func (c *conversation) open(ctx context.Context) (sdk.SessionId, error) {
	agent, err := send[sdk.InitializeResponse](ctx, c.link, sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion:    sdk.ProtocolVersionNumber,
		ClientInfo:         &sdk.Implementation{Name: "paperclip-desktop", Version: "1"},
		ClientCapabilities: sdk.ClientCapabilities{Fs: sdk.FileSystemCapabilities{ReadTextFile: c.Files, WriteTextFile: c.Files}},
	})
	can := agent.AgentCapabilities
	switch {
	case err != nil:
		return "", err
	case agent.ProtocolVersion != sdk.ProtocolVersionNumber:
		return "", unfit(fmt.Sprintf("speaks version %d of ACP, and this app speaks version %d.", agent.ProtocolVersion, sdk.ProtocolVersionNumber))
	case c.request.Tools != nil && !can.McpCapabilities.Http:
		return "", unfit("cannot reach an MCP server over HTTP, which it needs in order to work on tasks. A newer version may be able to.")
	}
	session, err := c.session(ctx, can)
	if err != nil {
		return "", err
	}
	if can.LoadSession || can.SessionCapabilities.Resume != nil {
		c.tools.Emit(adapter.Event{Kind: adapter.KindSession, Text: string(session)})
	}
	if c.Mode != "" {
		_, err = send[json.RawMessage](ctx, c.link, sdk.AgentMethodSessionSetMode, sdk.SetSessionModeRequest{SessionId: session, ModeId: sdk.SessionModeId(c.Mode)})
	}
	return session, err
}

func (c *conversation) session(ctx context.Context, can sdk.AgentCapabilities) (sdk.SessionId, error) {
	session, folder, servers := sdk.SessionId(c.request.SessionID), c.request.Folder, c.servers()
	meta, err := sdk.NewMeta(c.SessionMeta)
	switch {
	case err != nil:
		return "", err
	case session == "":
		made, err := send[sdk.NewSessionResponse](ctx, c.link, sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: folder, McpServers: servers, Meta: meta})
		return made.SessionId, err
	case can.SessionCapabilities.Resume != nil:
		_, err = send[json.RawMessage](ctx, c.link, sdk.AgentMethodSessionResume, sdk.ResumeSessionRequest{SessionId: session, Cwd: folder, McpServers: servers, Meta: meta})
	case can.LoadSession:
		_, err = send[json.RawMessage](ctx, c.link, sdk.AgentMethodSessionLoad, sdk.LoadSessionRequest{SessionId: session, Cwd: folder, McpServers: servers, Meta: meta})
	default:
		return "", errSessionLost
	}
	// Agents do not agree on a code for a session that they lack.
	if refusal, ok := errors.AsType[*sdk.RequestError](err); ok && refusal.Code != codeSignIn {
		return "", errSessionLost
	}
	return session, err
}

func (c *conversation) servers() []sdk.McpServer {
	server := c.request.Tools
	if server == nil {
		return []sdk.McpServer{}
	}
	return []sdk.McpServer{{Http: &sdk.McpServerHttpInline{
		Type: "http", Name: adapter.ToolServerName, Url: server.URL,
		Headers: []sdk.HttpHeader{{Name: "Authorization", Value: "Bearer " + cmp.Or(c.ToolsToken, server.Token)}},
	}}}
}

func (c *conversation) failed(ctx context.Context, err error) adapter.Result {
	refusal, refused := errors.AsType[*sdk.RequestError](err)
	reason, hopeless := errors.AsType[unfit](err)
	switch {
	case ctx.Err() != nil:
		return adapter.Result{Failure: c.Name + " was interrupted."}
	case errors.Is(err, errSessionLost):
		return adapter.Result{Failure: c.Name + " no longer has the conversation to resume.", SessionLost: true}
	case hopeless:
		return adapter.Result{Failure: c.Name + " " + string(reason), Permanent: true}
	case !refused:
		// Conclude has the exit code and the agent's last words.
		return adapter.Result{}
	case refusal.Code == codeSignIn && c.request.GatewayURL == "":
		failure := c.Name + " is not signed in. Sign in to it in a terminal, then try again. It said: " + explain(refusal)
		return adapter.Result{Failure: failure, Permanent: true, SignedOut: true}
	default:
		return adapter.Result{Failure: c.Name + " failed: " + explain(refusal)}
	}
}

// explain finds the words in an error, which some agents keep in its data.
func explain(refusal *sdk.RequestError) string {
	const mostBytes = 1000
	words := strings.TrimPrefix(refusal.Message, "Internal error: ")
	var data struct{ Details, Message, Error string }
	if raw, err := json.Marshal(refusal.Data); err == nil && json.Unmarshal(raw, &data) == nil {
		if more := cmp.Or(data.Details, data.Message, data.Error); !strings.Contains(words, more) {
			words += ": " + more
		}
	}
	return text.Clip(words, mostBytes)
}
