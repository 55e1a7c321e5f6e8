// Package pluginsdk is for writing a Paperclip plugin's worker in Go.
//
// A plugin is a folder with a paperclip-plugin.json and a program that calls [Main]. The host
// starts that program and talks to it over its standard streams.
//
// Each call runs in a goroutine of its own, so handlers must be safe for concurrent use. The
// context that a handler is given says which call it is serving, and so for which company: pass it,
// or one derived from it, to every method of [Host]. A panic fails only the call that it is in.
package pluginsdk

import (
	"context"
	"encoding/json"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
)

// Plugin is what a worker does. Every field is optional. The keys of Jobs, Webhooks, Routes and
// Tools are those that the manifest declares.
type Plugin struct {
	// Setup runs once, before anything else. An error keeps the plugin from starting.
	Setup func(ctx context.Context, host *Host) error
	// Shutdown runs before an orderly stop, and has ten seconds.
	Shutdown func(ctx context.Context, host *Host) error
	// Health reports on the plugin. Without it, a worker that answers is healthy.
	Health func(ctx context.Context, host *Host) (Health, error)

	// ValidateConfig tries a config before the user saves it.
	ValidateConfig func(ctx context.Context, host *Host, config Object) (Validation, error)
	// ConfigChanged gets each company's saved config after every start, and again at each save.
	// Without it, the host restarts the worker at each save.
	ConfigChanged func(ctx context.Context, host *Host, change ConfigChange) error
	// MultiCompanyConfig says that ConfigChanged keeps each company's config apart. Otherwise a
	// second company's different config is refused with CodeCrossTenantConfig, and never seen.
	MultiCompanyConfig bool

	// Data answers reads, and Actions make changes. A result is anything that encodes as JSON.
	Data    map[string]func(ctx context.Context, host *Host, request DataRequest) (any, error)
	Actions map[string]func(ctx context.Context, host *Host, action Action) (any, error)
	// Events are subscribed to at each start.
	Events []Subscription
	Jobs   map[string]func(ctx context.Context, host *Host, job Job) error
	// Webhooks are called with no login, so each must check its caller.
	Webhooks map[string]func(ctx context.Context, host *Host, delivery Webhook) error
	Routes   map[string]func(ctx context.Context, host *Host, request APIRequest) (APIResponse, error)
	Tools    map[string]func(ctx context.Context, host *Host, call ToolCall) (ToolResult, error)
	// SessionEvent hears, in order, what the runs that SendMessage started say. It must not block.
	SessionEvent func(event SessionEvent)

	// Driver gives agents somewhere else to run.
	Driver Driver
}

// Error is a refusal with one of the protocol's codes, in its fields Code and Message. The methods
// of [Host] return it, and one that a handler returns reaches the host under the same code.
type Error = pluginrpc.Error

// The codes that a plugin is likely to meet.
const (
	// CodeInvalidParams is for params that cannot be read, or that break a rule.
	CodeInvalidParams = pluginrpc.CodeInvalidParams
	// CodeInternal is for any other failure of the host's, a missing record included.
	CodeInternal = pluginrpc.CodeInternal
	// CodeCapabilityDenied says that the manifest lacks a capability.
	CodeCapabilityDenied = pluginrpc.CodeCapabilityDenied
	// CodeWorkerError is what a handler's plain error or panic becomes.
	CodeWorkerError = pluginrpc.CodeWorkerError
	// CodeTimeout says that a call took too long.
	CodeTimeout = pluginrpc.CodeTimeout
	// CodeNotImplemented is for a method that the other side does not offer.
	CodeNotImplemented = pluginrpc.CodeNotImplemented
	// CodeScopeDenied says that a call named another company than the one being served.
	CodeScopeDenied = pluginrpc.CodeScopeDenied
	// CodeCrossTenantConfig is described at Plugin.MultiCompanyConfig.
	CodeCrossTenantConfig = pluginrpc.CodeCrossTenantConfig
	// CodeUnreachable is for a driver's failure that may pass by itself. The task waits, and tries again.
	CodeUnreachable = pluginrpc.CodeUnreachable
)

// CodeOf returns the code of the [Error] in err's chain, or zero.
func CodeOf(err error) int { return pluginrpc.CodeOf(err) }

// Object is a JSON object.
type Object map[string]any

// Decode fills target as if from the object's JSON text.
func (o Object) Decode(target any) error {
	encoded, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, target)
}

// Health is a worker's own account of itself.
type Health struct {
	// Status is ok, degraded or error.
	Status  string `json:"status"`
	Message string `json:"message,omitempty"`
	Details Object `json:"details,omitempty"`
}

// Validation is a verdict on a config.
type Validation struct {
	OK       bool     `json:"ok"`
	Warnings []string `json:"warnings,omitempty"`
	Errors   []string `json:"errors,omitempty"`
}

// ConfigChange is one company's config. Its secrets are references, for [Host.Secret].
type ConfigChange struct {
	CompanyID string `json:"companyId,omitempty"`
	Config    Object `json:"config"`
}

// DataRequest is a read.
type DataRequest struct {
	// CompanyID comes from the host, and is empty for a read of the whole instance.
	CompanyID string
	// Params come from the caller. Their companyId is the host's if it gave one.
	Params Object
}

// Actor is who asked for something, as the host knows it. An id that does not apply is nil.
type Actor struct {
	// Type is user, agent or system.
	Type      string  `json:"type"`
	UserID    *string `json:"userId"`
	AgentID   *string `json:"agentId"`
	RunID     *string `json:"runId"`
	CompanyID *string `json:"companyId"`
}

// Action is a request for a change.
type Action struct {
	// Actor is of type system, with no ids, unless the host says otherwise. Nothing in Params affects it.
	Actor  Actor
	Params Object
}

// Subscription asks for events. Pattern is an event's type, or the start of one followed by ".*".
type Subscription struct {
	Pattern string
	Filter  EventFilter
	Handle  func(ctx context.Context, host *Host, event Event) error
}

// EventFilter narrows a subscription. Empty fields match everything. A project's events include
// those of its tasks and their runs.
type EventFilter struct {
	CompanyID string `json:"companyId,omitempty"`
	ProjectID string `json:"projectId,omitempty"`
	AgentID   string `json:"agentId,omitempty"`
}

// Event is something that has happened. It is delivered at most once, and only while the worker runs.
type Event struct {
	ID         string          `json:"eventId"`
	Type       string          `json:"eventType"`
	OccurredAt time.Time       `json:"occurredAt"`
	CompanyID  string          `json:"companyId"`
	ActorID    string          `json:"actorId,omitempty"`
	ActorType  string          `json:"actorType,omitempty"`
	EntityID   string          `json:"entityId,omitempty"`
	EntityType string          `json:"entityType,omitempty"`
	Payload    json.RawMessage `json:"payload"`
}

// Job is one run of a job. It serves no one company, so it may name any that has a saved config.
type Job struct {
	Key   string `json:"jobKey"`
	RunID string `json:"runId"`
	// Trigger is schedule or manual.
	Trigger     string    `json:"trigger"`
	ScheduledAt time.Time `json:"scheduledAt"`
}

// Webhook is one delivery.
type Webhook struct {
	EndpointKey string `json:"endpointKey"`
	// Headers have names in lower case.
	Headers    map[string]string `json:"headers"`
	RawBody    string            `json:"rawBody"`
	ParsedBody json.RawMessage   `json:"parsedBody,omitempty"`
	RequestID  string            `json:"requestId"`
}

// APIRequest is a request to one of the manifest's apiRoutes.
type APIRequest struct {
	RouteKey string            `json:"routeKey"`
	Method   string            `json:"method"`
	Path     string            `json:"path"`
	Params   map[string]string `json:"params"`
	// Query holds a string for each name, or a list for one that is repeated.
	Query     Object            `json:"query"`
	Body      json.RawMessage   `json:"body"`
	Actor     APIActor          `json:"actor"`
	CompanyID string            `json:"companyId"`
	Headers   map[string]string `json:"headers"`
}

// APIActor is who made an APIRequest.
type APIActor struct {
	// Type is user or agent, or system on a route that needs no login.
	Type    string  `json:"actorType"`
	ID      string  `json:"actorId"`
	AgentID *string `json:"agentId"`
	UserID  *string `json:"userId"`
	RunID   *string `json:"runId"`
}

// APIResponse is sent as JSON. Its default status is 200.
type APIResponse struct {
	Status  int               `json:"status,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    any               `json:"body,omitempty"`
}

// ToolCall is an agent's use of a tool. The host has checked Parameters against the tool's schema.
type ToolCall struct {
	Name       string     `json:"toolName"`
	Parameters Object     `json:"parameters"`
	Run        RunContext `json:"runContext"`
}

// RunContext is the run that calls a tool. ProjectID is empty if its task is in no project.
type RunContext struct {
	AgentID   string `json:"agentId"`
	RunID     string `json:"runId"`
	CompanyID string `json:"companyId"`
	ProjectID string `json:"projectId"`
}

// ToolResult is what the agent is told. Error marks a failure that it can act on.
type ToolResult struct {
	Content string `json:"content,omitempty"`
	Data    any    `json:"data,omitempty"`
	Error   string `json:"error,omitempty"`
}

// SessionEvent is a step of the run that answers a session's message.
type SessionEvent struct {
	SessionID string `json:"sessionId"`
	RunID     string `json:"runId"`
	Seq       int64  `json:"seq"`
	// Type is chunk, status, done or error. The Message of done is the agent's answer.
	Type    string `json:"eventType"`
	Stream  string `json:"stream"`
	Message string `json:"message"`
	Payload Object `json:"payload"`
}
