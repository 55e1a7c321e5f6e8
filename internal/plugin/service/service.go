// Package service answers what a plugin's worker asks of the host. Each request is held to the
// manifest's capabilities and to one company, and then goes through the same rules as the API's.
package service

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/tracing"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// Shared is what the requests of every plugin are served with.
type Shared struct {
	Store    *store.Store
	Accounts *work.Accounts
	Tracing  *tracing.Tracing
	Conform  work.Conform
	// Proxied makes a request the way the user's settings say.
	Proxied *http.Transport
	// OwnPorts are the app's, where a request from this process would be taken for the board's.
	OwnPorts []int
}

// Plugin is the running plugin that asks.
type Plugin interface {
	Subscribe(pluginsdk.Subscription) error
	Emit(pluginsdk.Event)
	// Follow says whether the steps of a session's runs are to be sent to the worker.
	Follow(sessionID string, following bool)
	Log(level, message string, meta map[string]any)
	// Conceal keeps a secret out of the plugin's log and errors.
	Conceal(value string)
	// Redact removes those secrets from text.
	Redact(text string) string
}

// Service serves one life of one plugin's worker.
type Service struct {
	Shared
	PluginID string
	Manifest manifest.Manifest
	Plugin   Plugin

	mu sync.Mutex
	// resolutions limits each company's reading of secrets.
	resolutions map[string]*rate.Limiter
	// secretHosts are the servers named by the secrets that the worker has read.
	secretHosts map[string]bool
}

// method is one that a worker can call. It needs no capability if that is empty.
type method struct {
	capability string
	serve      func(context.Context, *call) (any, error)
}

// call is one request that has its capability.
type call struct {
	*Service
	worker.Request
	// by is the agent whose call the worker is serving, and otherwise the plugin itself.
	by actor.Actor
}

// absentFamilies begin the names of the protocol's methods that this host does not offer.
var absentFamilies = []string{
	"access.", "authorization.", "db.", "localFolders.", "executionWorkspaces.", "issues.", "agents.", "projects.", "routines.", "skills.",
}

// Serve is a worker.Config's.
func (s *Service) Serve(ctx context.Context, request worker.Request) (any, error) {
	name := text.Clip(request.Method, 100)
	called, offered := methods[request.Method]
	if !offered {
		code := pluginrpc.CodeMethodNotFound
		for _, family := range absentFamilies {
			if strings.HasPrefix(name, family) {
				code = pluginrpc.CodeNotImplemented
			}
		}
		return nil, pluginrpc.Errorf(code, "The method %q is not implemented in Paperclip Desktop.", name)
	}
	c := &call{Service: s, Request: request, by: actor.Plugin(s.Manifest.ID)}
	if request.Invocation != nil && request.Invocation.By.IsAgent() {
		c.by = request.Invocation.By
	}
	if err := c.require(called.capability); err != nil {
		return nil, err
	}
	return called.serve(ctx, c)
}

func (c *call) require(capability string) error {
	if capability == "" || c.Manifest.Can(capability) {
		return nil
	}
	return pluginrpc.Errorf(pluginrpc.CodeCapabilityDenied, "Plugin %q is missing required capability %q for method %q", c.Manifest.ID, capability, c.Method)
}

func (c *call) denied(format string, args ...any) error {
	return pluginrpc.Errorf(pluginrpc.CodeScopeDenied, "Plugin %q is not allowed to perform %q: %s", c.Manifest.ID, c.Method, fmt.Sprintf(format, args...))
}

// conform fills a type that one of the API's routes takes, and checks it as that route would.
func (c *call) conform(members column.Object, target any) error {
	if members == nil {
		members = column.Object{}
	}
	return c.Conform(members, target)
}

// taking fits a handler that needs no transaction.
func taking[In any](serve func(context.Context, *call, In) (any, error)) func(context.Context, *call) (any, error) {
	return func(ctx context.Context, c *call) (any, error) {
		var in In
		if err := c.Decode(&in); err != nil {
			return nil, err
		}
		return serve(ctx, c, in)
	}
}

// scoped is a call within one transaction and, if it has companyID, one company.
type scoped struct {
	*call
	tx        *store.Tx
	companyID string
}

type rule[In any] func(context.Context, scoped, In) (any, error)

// access says how a method uses the database.
type access struct{ writes, needsCompany bool }

func within[In any](how access, serve rule[In]) func(context.Context, *call) (any, error) {
	return taking(func(ctx context.Context, c *call, in In) (any, error) {
		var named struct{ CompanyID string }
		if err := c.Decode(&named); err != nil {
			return nil, err
		}
		if err := c.TakeTurn(ctx, worker.Records); err != nil {
			return nil, err
		}
		transaction := c.Store.Read
		if how.writes {
			transaction = c.Store.Write
		}
		return store.Value(ctx, transaction, func(tx *store.Tx) (result any, err error) {
			s := scoped{call: c, tx: tx}
			if how.needsCompany || named.CompanyID != "" {
				if s.companyID, err = s.company(ctx, named.CompanyID); err != nil {
					return nil, err
				}
			}
			return serve(ctx, s, in)
		})
	})
}

func reading[In any](serve rule[In]) func(context.Context, *call) (any, error) {
	return within(access{needsCompany: true}, serve)
}

func writing[In any](serve rule[In]) func(context.Context, *call) (any, error) {
	return within(access{writes: true, needsCompany: true}, serve)
}

// page is the part of a list that a plugin asks for.
type page struct{ Limit, Offset int }

func slice[T any](all []T, wanted page) []T {
	all = all[min(max(wanted.Offset, 0), len(all)):]
	if wanted.Limit > 0 {
		all = all[:min(wanted.Limit, len(all))]
	}
	return append([]T{}, all...)
}

var methods = map[string]method{
	"config.get":       {"", within(access{}, getConfig)},
	"secrets.resolve":  {"secrets.read-ref", taking(resolveSecret)},
	"state.get":        {"plugin.state.read", within(access{}, getState)},
	"state.set":        {"plugin.state.write", within(access{writes: true}, setState)},
	"state.delete":     {"plugin.state.write", within(access{writes: true}, deleteState)},
	"entities.upsert":  {"", within(access{writes: true}, upsertEntity)},
	"entities.list":    {"", within(access{}, listEntities)},
	"events.subscribe": {"events.subscribe", within(access{}, subscribe)},
	"events.emit":      {"events.emit", reading(emit)},
	"http.fetch":       {"http.outbound", taking(fetch)},
	"activity.log":     {"activity.log.write", writing(logActivity)},
	"metrics.write":    {"metrics.write", within(access{}, writeMetric)},
	"telemetry.track":  {"telemetry.track", taking(track)},
	"span.record":      {"environment.drivers.register", taking(recordSpan)},

	"companies.list": {"companies.read", within(access{}, listCompanies)},
	"companies.get":  {"companies.read", reading(getCompany)},

	"issues.list":             {"issues.read", reading(listIssues)},
	"issues.get":              {"issues.read", reading(getIssue)},
	"issues.create":           {"issues.create", writing(createIssue)},
	"issues.update":           {"issues.update", writing(updateIssue)},
	"issues.listComments":     {"issue.comments.read", reading(listComments)},
	"issues.createComment":    {"issue.comments.create", writing(createComment)},
	"issues.documents.list":   {"issue.documents.read", reading(listDocuments)},
	"issues.documents.get":    {"issue.documents.read", reading(getDocument)},
	"issues.documents.upsert": {"issue.documents.write", writing(upsertDocument)},
	"issues.documents.delete": {"issue.documents.write", writing(deleteDocument)},

	"agents.list":                 {"agents.read", reading(listAgents)},
	"agents.get":                  {"agents.read", reading(getAgent)},
	"agents.invoke":               {"agents.invoke", writing(invokeAgent)},
	"agents.sessions.create":      {"agent.sessions.create", writing(createSession)},
	"agents.sessions.list":        {"agent.sessions.list", reading(listSessions)},
	"agents.sessions.sendMessage": {"agent.sessions.send", writing(sendMessage)},
	"agents.sessions.close":       {"agent.sessions.close", writing(closeSession)},

	"projects.list":                 {"projects.read", reading(listProjects)},
	"projects.get":                  {"projects.read", reading(getProject)},
	"projects.listWorkspaces":       {"project.workspaces.read", reading(listWorkspaces)},
	"projects.getPrimaryWorkspace":  {"project.workspaces.read", reading(getPrimaryWorkspace)},
	"projects.getWorkspaceForIssue": {"project.workspaces.read", reading(getWorkspaceForIssue)},

	"goals.list":   {"goals.read", reading(listGoals)},
	"goals.get":    {"goals.read", reading(getGoal)},
	"goals.create": {"goals.create", writing(createGoal)},
	"goals.update": {"goals.update", writing(updateGoal)},

	"approvals.list":   {"approvals.read", reading(listApprovals)},
	"approvals.get":    {"approvals.read", reading(getApproval)},
	"approvals.decide": {"approvals.respond", writing(decideApproval)},
}
