package plugin

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/service"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// RouteRequest is a request to one of a plugin's own routes.
type RouteRequest struct {
	Method string
	// Path is escaped, and follows /api/plugins/<plugin>/api.
	Path   string
	Query  url.Values
	Header http.Header
	// Body is JSON, or empty.
	Body []byte
	// Identify says who is calling. It is not asked for a route that needs no login.
	Identify func() (actor.Actor, error)
}

// RouteReply is the plugin's answer, with only what is safe to send from the app's own origin.
type RouteReply struct {
	Status  int
	Headers map[string]string
	Body    json.RawMessage
}

var (
	passedIn  = []string{"accept", "content-type", "user-agent", "x-request-id"}
	passedOut = []string{"etag", "x-request-id"}
)

// Route serves a declared route.
func (h *Host) Route(ctx context.Context, reference string, request RouteRequest) (RouteReply, error) {
	row, err := h.installed(ctx, reference)
	route, params := matchRoute(manifest.Stored(row.ManifestJSON).APIRoutes, request)
	by := actor.System()
	// A caller with no login learns nothing of which plugins there are.
	if route == nil || route.Auth != "webhook" {
		var denied error
		if by, denied = request.Identify(); denied != nil {
			return RouteReply{}, denied
		}
	}
	switch {
	case err != nil:
		return RouteReply{}, err
	case route == nil:
		return RouteReply{}, fault.New(fault.NotFound, "This plugin has no route %s %s.", request.Method, text.Clip(request.Path, 200))
	case route.Auth == "board" && by.IsAgent():
		return RouteReply{}, by.RequireBoard()
	case route.Auth == "agent" && !by.IsAgent():
		return RouteReply{}, fault.New(fault.Forbidden, "Only an agent can do this.")
	}
	call := pluginsdk.APIRequest{
		RouteKey: route.RouteKey, Method: request.Method, Path: request.Path, Params: params, Query: pluginsdk.Object{}, Body: json.RawMessage("null"),
		Actor:   pluginsdk.APIActor{Type: string(by.Type), ID: by.ID(), AgentID: by.AsAgent(), UserID: by.AsUser(), RunID: optional.Of(by.RunID)},
		Headers: service.Headers(request.Header),
	}
	if len(request.Body) > 0 {
		call.Body = request.Body
	}
	for name, values := range request.Query {
		if call.Query[name] = values; len(values) == 1 {
			call.Query[name] = values[0]
		}
	}
	for name := range call.Headers {
		if name == "cookie" || (route.Auth != "webhook" && !slices.Contains(passedIn, name)) {
			delete(call.Headers, name)
		}
	}
	if call.CompanyID, err = store.Value(ctx, h.Store.Read, func(tx *store.Tx) (string, error) { return resolveCompany(ctx, tx, by, *route, call) }); err != nil {
		return RouteReply{}, err
	}
	return h.callRoute(ctx, by, row, call)
}

func (h *Host) callRoute(ctx context.Context, by actor.Actor, row db.Plugin, call pluginsdk.APIRequest) (reply RouteReply, err error) {
	live, err := h.ready(ctx, row)
	if err == nil {
		err = live.call(ctx, worker.Call{Method: "handleApiRequest", Params: call, CompanyID: call.CompanyID, By: by}, &reply)
	}
	if reply.Status == 0 {
		reply.Status = http.StatusOK
	}
	if err == nil && (reply.Status < http.StatusOK || reply.Status > 599) {
		err = pluginrpc.Errorf(pluginrpc.CodeWorkerError, "The plugin answered with the status %d.", reply.Status)
	}
	for name := range reply.Headers {
		if !slices.Contains(passedOut, strings.ToLower(name)) {
			delete(reply.Headers, name)
		}
	}
	return reply, err
}

func matchRoute(routes []pluginsdk.RouteDeclaration, request RouteRequest) (*pluginsdk.RouteDeclaration, map[string]string) {
	given := strings.Split(strings.Trim(request.Path, "/"), "/")
	for _, route := range routes {
		wanted, params := strings.Split(strings.Trim(route.Path, "/"), "/"), map[string]string{}
		matches := route.Method == request.Method && slices.EqualFunc(wanted, given, func(pattern, escaped string) bool {
			segment, err := url.PathUnescape(escaped)
			if name, isParam := strings.CutPrefix(pattern, ":"); isParam && segment != "" {
				params[name] = segment
				return err == nil
			}
			return pattern == segment
		})
		if matches {
			return &route, params
		}
	}
	return nil, nil
}

// resolveCompany finds the company as the route declares, and checks that the caller may act in it.
func resolveCompany(ctx context.Context, tx *store.Tx, by actor.Actor, route pluginsdk.RouteDeclaration, call pluginsdk.APIRequest) (companyID string, err error) {
	switch from := route.CompanyResolution; from.From {
	case "body":
		var members map[string]any
		_ = json.Unmarshal(call.Body, &members) // Any other body names no company.
		companyID, _ = members[from.Key].(string)
	case "query":
		companyID, _ = call.Query[from.Key].(string)
	case "issue":
		issue, err := task.Find(ctx, tx, by, call.Params[from.Param])
		if err != nil {
			return "", err
		}
		return issue.CompanyID, checkCheckout(by, route, issue)
	default:
		companyID = by.CompanyID
	}
	if companyID == "" {
		return "", fault.New(fault.Invalid, "The request does not say which company it is for.")
	}
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil || !by.IsAgent() || route.CheckoutPolicy == "" || route.CheckoutPolicy == "none" {
		return companyID, err
	}
	issue, err := task.Related(ctx, tx, by, companyID, call.Params["issueId"], "task")
	if err != nil {
		return "", err
	}
	return companyID, checkCheckout(by, route, issue)
}

func checkCheckout(by actor.Actor, route pluginsdk.RouteDeclaration, issue db.Issue) error {
	working := issue.Status == task.InProgress && optional.Is(issue.AssigneeAgentID, by.AgentID)
	applies := route.CheckoutPolicy == "always-for-agent" || (route.CheckoutPolicy == "required-for-agent-in-progress" && working)
	if by.IsAgent() && applies && !optional.Is(issue.CheckoutRunID, by.RunID) {
		return fault.New(fault.Conflict, "This route is only for the run that has %s checked out.", issue.Identifier)
	}
	return nil
}
