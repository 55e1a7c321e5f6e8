package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/jsonguard"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// maxRequestBytes leaves room for call_api's largest body and the message around it.
const maxRequestBytes = maxAPIBytes + 1<<20

// maxRefusalBytes keeps a refusal short, whatever it quotes of the arguments.
const maxRefusalBytes = 8 << 10

// Config is what the tools work with.
type Config struct {
	Version string
	Store   *store.Store
	Dir     datadir.Dir
	// Authenticate returns the actor for the token of a live native run.
	Authenticate func(ctx context.Context, tx *store.Tx, token string) (actor.Actor, error)
	// ScratchDir returns the temporary folder of a live run.
	ScratchDir func(runID string) string
	// ReadRemote reads a file in the folder of a run on another computer, and reports false for any other run.
	ReadRemote func(ctx context.Context, runID, name string) (content []byte, remote bool, err error)
	API        API
	Limit      Limit
	// Sources add to the app's own tools, none of which they can replace.
	Sources []Source
}

// Server is the MCP endpoint of all runs. It keeps no sessions: each request's token says which
// run is calling. It builds nothing until the first request.
type Server struct {
	Config
	builtIn   func() []Tool
	catalog   func() (catalog, error)
	transport func() http.Handler
}

// NewServer returns the endpoint.
func NewServer(config Config) *Server {
	s := &Server{Config: config, builtIn: sync.OnceValue(builtIn)}
	s.catalog = sync.OnceValues(func() (catalog, error) { return readCatalog(s.API) })
	s.transport = sync.OnceValue(s.newTransport)
	return s
}

type callerKey struct{}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx := r.Context()
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	by, err := store.Value(ctx, s.Store.Read, func(tx *store.Tx) (actor.Actor, error) {
		if !strings.EqualFold(scheme, "Bearer") || token == "" {
			return actor.Actor{}, agent.ErrBadToken
		}
		return s.Authenticate(ctx, tx, token)
	})
	switch {
	case err == nil:
		s.transport().ServeHTTP(w, r.WithContext(context.WithValue(ctx, callerKey{}, by)))
	case fault.KindOf(err) == fault.Internal:
		http.Error(w, explain(ctx, "", err), http.StatusInternalServerError)
	default:
		http.Error(w, CodeNotAuthorized+": "+err.Error(), http.StatusUnauthorized)
	}
}

func (s *Server) newTransport() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: adapter.ToolServerName, Version: cmp.Or(s.Version, "1")}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		SetCacheable: func(_ context.Context, _ mcp.Request, cacheable *mcp.Cacheable) { cacheable.CacheScope = "private" },
	})
	server.AddReceivingMiddleware(s.answer)
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxRequestBytes})
}

// answer takes the place of the SDK's list of tools, which is the same for every caller.
func (s *Server) answer(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		by, _ := ctx.Value(callerKey{}).(actor.Actor)
		if called, isCall := request.(*mcp.CallToolRequest); isCall {
			return s.respond(ctx, by, called.Params), nil
		}
		result, err := next(ctx, method, request)
		if listed, isList := result.(*mcp.ListToolsResult); isList && err == nil {
			if listed.Tools, err = s.list(ctx, by); err != nil {
				return nil, errors.New(explain(ctx, method, err))
			}
		}
		return result, err
	}
}

// known returns a run's binding and every tool of its company, offered or not.
func (s *Server) known(ctx context.Context, by actor.Actor) (bound Binding, tools []Tool, err error) {
	tools = slices.Clip(s.builtIn())
	err = s.Store.Read(ctx, func(tx *store.Tx) (err error) {
		if bound, err = s.bind(ctx, tx, by); err != nil {
			return err
		}
		for _, source := range s.Sources {
			further, err := source(ctx, tx, by.CompanyID)
			if err != nil {
				return err
			}
			for _, added := range further {
				if !slices.ContainsFunc(tools, func(t Tool) bool { return t.Name == added.Name }) {
					tools = append(tools, added)
				}
			}
		}
		return nil
	})
	return bound, tools, err
}

func (s *Server) list(ctx context.Context, by actor.Actor) ([]*mcp.Tool, error) {
	bound, tools, err := s.known(ctx, by)
	if err != nil {
		return nil, err
	}
	var offered []*mcp.Tool
	for _, t := range tools {
		if t.refusal(bound) == nil {
			offered = append(offered, &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.Schema(), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: t.ReadOnly}})
		}
	}
	return offered, nil
}

// Failure is the result of a call that was made and did not succeed. The model gets Result as an error.
type Failure struct{ Result any }

// respond reports every failure as the tool's own, since a protocol's error may never reach the model.
func (s *Server) respond(ctx context.Context, by actor.Actor, params *mcp.CallToolParamsRaw) *mcp.CallToolResult {
	result, err := s.call(ctx, by, params)
	failure, failed := result.(Failure)
	if failed {
		result = failure.Result
	}
	var shown string
	if err == nil {
		shown, err = encode(result)
	}
	if err != nil {
		shown, failed = explain(ctx, params.Name, err), true
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: shown}}, IsError: failed}
}

func (s *Server) call(ctx context.Context, by actor.Actor, params *mcp.CallToolParamsRaw) (result any, err error) {
	// The SDK calls from a goroutine of its own, where a panic would end the app.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if err := jsonguard.Request.Check(params.Arguments); err != nil {
		return nil, err
	}
	bound, tools, err := s.known(ctx, by)
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == params.Name })
	if index < 0 {
		return nil, fault.New(fault.NotFound, "There is no tool %q. Use one of those listed.", text.Clip(params.Name, 100)).WithCode(CodeNotAdvertised)
	}
	if err := tools[index].refusal(bound); err != nil {
		return nil, err
	}
	return tools[index].Run(ctx, &Call{Binding: bound, ID: callID(params.Meta), server: s, tool: tools[index]}, params.Arguments)
}

// callID finds the id that Codex or Claude Code gave a call. MCP has no such thing of its own.
func callID(meta mcp.Meta) string {
	codex, _ := meta["callId"].(string)
	claude, _ := meta["claudecode/toolUseId"].(string)
	return cmp.Or(codex, claude)
}

// encode leaves <, > and & as they are, since a model reads the text.
func encode(value any) (string, error) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(encoded.String(), "\n"), err
}

// explain words a fault for the model, after its code. Any other error is logged instead.
func explain(ctx context.Context, name string, err error) string {
	known, isFault := errors.AsType[*fault.Error](store.Explain("the data folder", err))
	if !isFault || known.Kind == fault.Internal {
		if ctx.Err() == nil {
			slog.Error("a tool failed", "tool", name, "error", err)
		}
		return "Something went wrong inside the app. Its log has the details."
	}
	shown := text.Clip(known.Message, maxRefusalBytes)
	if known.Kind == fault.Invalid {
		known = known.WithCode(cmp.Or(known.Code, CodeInputInvalid))
	}
	if known.Code != "" {
		shown = known.Code + ": " + shown
	}
	if details, err := encode(known.Details); known.Details != nil && err == nil {
		shown += " " + details
	}
	return shown
}
