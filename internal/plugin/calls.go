package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/manifest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/service"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// ready returns the worker of a plugin that is enabled.
func (h *Host) ready(ctx context.Context, row db.Plugin) (*session, error) {
	if err := requireReady(row); err != nil {
		return nil, err
	}
	return h.worker(ctx, row)
}

// asFault is for a caller that has no use for the protocol's codes.
func asFault(err error) error {
	if coded, ok := errors.AsType[*pluginrpc.Error](err); ok {
		return fault.New(fault.Unavailable, "%s", coded.Message)
	}
	return err
}

// installed finds a plugin for any caller.
func (h *Host) installed(ctx context.Context, reference string) (db.Plugin, error) {
	row, err := h.find(ctx, actor.System(), reference)
	return row, store.NotFound(err, row.Status != Uninstalled, "Plugin")
}

// companyFor returns the company that a caller names, or an agent's own. The board may name none.
func (h *Host) companyFor(ctx context.Context, by actor.Actor, named string) (string, error) {
	companyID := cmp.Or(named, by.CompanyID)
	if companyID == "" {
		return "", by.RequireBoard()
	}
	return companyID, h.Store.Read(ctx, func(tx *store.Tx) error {
		_, err := tx.RequireCompany(ctx, by, companyID)
		return err
	})
}

// BridgeRequest asks a plugin for data, or for an action.
type BridgeRequest struct {
	Key               string        `json:"key,omitempty" doc:"For the routes that have none in their path."`
	CompanyID         string        `json:"companyId,omitempty"`
	Params            column.Object `json:"params,omitempty"`
	RenderEnvironment column.Object `json:"renderEnvironment,omitempty"`
}

// BridgeReply is the plugin's answer.
type BridgeReply struct {
	Data any `json:"data"`
}

// The methods that Bridge calls.
const (
	GetData       = "getData"
	PerformAction = "performAction"
)

// Bridge is for the board, and for an agent in its own company. Who acts, and for which company,
// comes from the caller and the request's own companyId, never from its params.
func (h *Host) Bridge(ctx context.Context, by actor.Actor, reference, method string, input BridgeRequest) (BridgeReply, error) {
	row, err := h.installed(ctx, reference)
	if err != nil {
		return BridgeReply{}, err
	}
	if input.CompanyID, err = h.companyFor(ctx, by, input.CompanyID); err != nil {
		return BridgeReply{}, err
	}
	if input.Key == "" {
		return BridgeReply{}, fault.New(fault.Invalid, "The request needs a key.")
	}
	live, err := h.ready(ctx, row)
	if err != nil {
		return BridgeReply{}, err
	}
	if input.Params == nil {
		input.Params = column.Object{}
	}
	params := pluginsdk.Object{"key": input.Key, "params": input.Params, "renderEnvironment": input.RenderEnvironment}
	if input.CompanyID != "" {
		params["companyId"] = input.CompanyID
	}
	if method == PerformAction {
		params["actorContext"] = pluginsdk.Actor{
			Type: string(by.Type), UserID: by.AsUser(), AgentID: by.AsAgent(), RunID: optional.Of(by.RunID), CompanyID: optional.Of(input.CompanyID),
		}
	}
	var data json.RawMessage
	err = live.call(ctx, worker.Call{Method: method, Params: params, CompanyID: input.CompanyID, By: by}, &data)
	return BridgeReply{Data: data}, err
}

// Delivery is what came of a webhook.
type Delivery struct {
	DeliveryID string `json:"deliveryId"`
	Status     string `json:"status" enum:"success,failed"`
	Error      string `json:"error,omitempty"`
}

// Deliver is for anyone who can reach the port. The plugin has to check its caller.
func (h *Host) Deliver(ctx context.Context, reference, endpointKey string, header http.Header, body []byte) (Delivery, error) {
	row, err := h.installed(ctx, reference)
	if err != nil {
		return Delivery{}, err
	}
	declared := slices.ContainsFunc(manifest.Stored(row.ManifestJSON).Webhooks, func(hook pluginsdk.WebhookDeclaration) bool { return hook.EndpointKey == endpointKey })
	if !declared {
		return Delivery{}, fault.New(fault.NotFound, "This plugin has no webhook %q.", text.Clip(endpointKey, 100))
	}
	if requireReady(row) != nil {
		return Delivery{}, fault.New(fault.Invalid, "This plugin is not running.")
	}
	hook := pluginsdk.Webhook{EndpointKey: endpointKey, Headers: service.Headers(header), RawBody: string(body), RequestID: store.NewID()}
	if json.Valid(body) {
		hook.ParsedBody = body
	}
	live, err := h.worker(ctx, row)
	if err == nil {
		err = live.call(ctx, worker.Call{Method: "handleWebhook", Params: hook}, nil)
	}
	if err != nil {
		h.slot(row.PluginKey).log.Log("error", "The webhook "+endpointKey+" failed: "+err.Error(), nil)
		return Delivery{DeliveryID: hook.RequestID, Status: "failed", Error: err.Error()}, nil
	}
	return Delivery{DeliveryID: hook.RequestID, Status: "success"}, nil
}

func (s *session) askHealth(ctx context.Context) (passed bool, message string) {
	var health pluginsdk.Health
	if err := s.call(ctx, worker.Call{Method: "health", Timeout: s.host.Policy.Probe}, &health); err != nil {
		return false, text.Sentence(err.Error())
	}
	said := text.Sentence(text.Clip(s.Redact(health.Message), maxLineBytes))
	if health.Status == "ok" {
		return true, cmp.Or(said, "It reports no problem.")
	}
	return false, cmp.Or(said, "It reports a problem, and does not say which.")
}
