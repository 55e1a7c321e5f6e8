package pluginsdk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
)

const sessionEventMethod = "agents.sessions.event"

// taking fits a typed handler to a method.
func taking[In, Out any](handle func(context.Context, In) (Out, error)) method {
	return method{handle: func(ctx context.Context, message pluginrpc.Message) (any, error) {
		var in In
		if err := message.Decode(&in); err != nil {
			return nil, err
		}
		return handle(ctx, in)
	}}
}

// hook fits an optional hook of the plugin's to a method.
func hook[In, Out any](host *Host, handle func(context.Context, *Host, In) (Out, error)) method {
	if handle == nil {
		return method{}
	}
	return taking(func(ctx context.Context, in In) (Out, error) { return handle(ctx, host, in) }).announcedIf(true)
}

func (m method) announcedIf(announced bool) method {
	m.announced = announced
	return m
}

func handlerFor[Handler any](handlers map[string]Handler, kind, key string) (Handler, error) {
	handler, known := handlers[key]
	if !known {
		return handler, fmt.Errorf("no %s handler is registered for the key %q", kind, key)
	}
	return handler, nil
}

func (w *worker) offered() map[string]method {
	p := w.plugin
	methods := map[string]method{
		"initialize":       taking(w.initialize),
		"health":           taking(w.health).announcedIf(p.Health != nil),
		"shutdown":         taking(w.shutDown).announcedIf(p.Shutdown != nil),
		"configChanged":    taking(w.changeConfig).announcedIf(p.ConfigChanged != nil),
		"validateConfig":   {},
		"handleApiRequest": {},
		"getData":          taking(w.getData),
		"performAction":    taking(w.performAction),
		"onEvent":          taking(w.onEvent),
		"runJob":           taking(w.runJob),
		"handleWebhook":    taking(w.handleWebhook),
		"executeTool":      taking(w.executeTool),
	}
	if p.ValidateConfig != nil {
		methods["validateConfig"] = hook(w.host, func(ctx context.Context, host *Host, in ConfigChange) (Validation, error) {
			return p.ValidateConfig(ctx, host, in.Config)
		})
	}
	if p.Routes != nil {
		methods["handleApiRequest"] = taking(w.handleAPIRequest).announcedIf(true)
	}
	if p.SessionEvent != nil {
		methods[sessionEventMethod] = taking(func(_ context.Context, event SessionEvent) (any, error) {
			p.SessionEvent(event)
			return nil, nil
		})
	}
	maps.Copy(methods, p.Driver.methods(w.host))
	maps.Copy(methods, w.terminalMethods())
	maps.Copy(methods, w.channelMethods())
	return methods
}

func (w *worker) initialize(ctx context.Context, in struct{ Manifest Manifest }) (Object, error) {
	if w.initialized.Swap(true) {
		return nil, errors.New("the worker is already initialized")
	}
	w.host.manifest.Store(&in.Manifest)
	var err error
	if w.plugin.Setup != nil {
		err = w.plugin.Setup(ctx, w.host)
	}
	for _, subscription := range w.plugin.Events {
		params := Object{"eventPattern": subscription.Pattern, "filter": nil}
		if subscription.Filter != (EventFilter{}) {
			params["filter"] = subscription.Filter
		}
		if err == nil {
			err = w.host.Call(ctx, "events.subscribe", params, nil)
		}
	}
	supported := []string{}
	for _, name := range slices.Sorted(maps.Keys(w.methods)) {
		if w.methods[name].announced {
			supported = append(supported, name)
		}
	}
	return Object{"ok": true, "supportedMethods": supported}, err
}

func (w *worker) health(ctx context.Context, _ struct{}) (Health, error) {
	if w.plugin.Health == nil {
		return Health{Status: "ok"}, nil
	}
	return w.plugin.Health(ctx, w.host)
}

func (w *worker) shutDown(ctx context.Context, _ struct{}) (any, error) {
	if w.plugin.Shutdown == nil {
		return nil, nil
	}
	return nil, w.plugin.Shutdown(ctx, w.host)
}

// configGuard keeps one company's config from silently replacing another's.
type configGuard struct {
	// mu is held through the plugin's hook, so that it sees changes in the order of their acceptance.
	mu        sync.Mutex
	companyID string
	// current is a copy of its own, which the hook cannot alter.
	current Object
}

func (w *worker) changeConfig(ctx context.Context, change ConfigChange) (any, error) {
	guard := &w.config
	guard.mu.Lock()
	defer guard.mu.Unlock()
	if change.Config == nil {
		change.Config = Object{}
	}
	another := change.CompanyID != "" && guard.companyID != "" && change.CompanyID != guard.companyID
	if another && !w.plugin.MultiCompanyConfig && !reflect.DeepEqual(change.Config, guard.current) {
		return nil, pluginrpc.Errorf(CodeCrossTenantConfig, "This worker serves the company %s, and cannot also take a different config for %s.", guard.companyID, change.CompanyID)
	}
	guard.companyID, guard.current = cmp.Or(change.CompanyID, guard.companyID), nil
	if err := change.Config.Decode(&guard.current); err != nil || w.plugin.ConfigChanged == nil {
		return nil, err
	}
	return nil, w.plugin.ConfigChanged(ctx, w.host, change)
}

// keyed is a request for data or for an action.
type keyed struct {
	Key               string `json:"key"`
	CompanyID         string `json:"companyId"`
	Params            Object `json:"params"`
	RenderEnvironment Object `json:"renderEnvironment"`
	Actor             Actor  `json:"actorContext"`
}

func (k keyed) params() Object {
	params := Object{}
	maps.Copy(params, k.Params)
	if k.CompanyID != "" {
		params["companyId"] = k.CompanyID
	}
	if k.RenderEnvironment != nil {
		params["renderEnvironment"] = k.RenderEnvironment
	}
	return params
}

func (w *worker) getData(ctx context.Context, in keyed) (any, error) {
	handle, err := handlerFor(w.plugin.Data, "data", in.Key)
	if err != nil {
		return nil, err
	}
	return handle(ctx, w.host, DataRequest{CompanyID: in.CompanyID, Params: in.params()})
}

func (w *worker) performAction(ctx context.Context, in keyed) (any, error) {
	handle, err := handlerFor(w.plugin.Actions, "action", in.Key)
	if err != nil {
		return nil, err
	}
	if in.Actor.Type != "user" && in.Actor.Type != "agent" {
		in.Actor.Type = "system"
	}
	return handle(ctx, w.host, Action{Actor: in.Actor, Params: in.params()})
}

// onEvent runs every matching handler, even if one fails.
func (w *worker) onEvent(ctx context.Context, in struct{ Event Event }) (_ any, err error) {
	for _, subscription := range w.plugin.Events {
		if subscription.Matches(in.Event) {
			err = errors.Join(err, recovering(func() error { return subscription.Handle(ctx, w.host, in.Event) }))
		}
	}
	return nil, err
}

func (w *worker) runJob(ctx context.Context, in struct{ Job Job }) (any, error) {
	handle, err := handlerFor(w.plugin.Jobs, "job", in.Job.Key)
	if err != nil {
		return nil, err
	}
	return nil, handle(ctx, w.host, in.Job)
}

func (w *worker) handleWebhook(ctx context.Context, delivery Webhook) (any, error) {
	if w.plugin.Webhooks == nil {
		return nil, pluginrpc.Errorf(CodeNotImplemented, "This plugin does not implement handleWebhook.")
	}
	handle, err := handlerFor(w.plugin.Webhooks, "webhook", delivery.EndpointKey)
	if err != nil {
		return nil, err
	}
	return nil, handle(ctx, w.host, delivery)
}

func (w *worker) handleAPIRequest(ctx context.Context, request APIRequest) (APIResponse, error) {
	handle, err := handlerFor(w.plugin.Routes, "route", request.RouteKey)
	if err != nil {
		return APIResponse{}, err
	}
	return handle(ctx, w.host, request)
}

func (w *worker) executeTool(ctx context.Context, call ToolCall) (ToolResult, error) {
	handle, err := handlerFor(w.plugin.Tools, "tool", call.Name)
	if err != nil {
		return ToolResult{}, err
	}
	return handle(ctx, w.host, call)
}
