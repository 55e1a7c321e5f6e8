package pluginsdk

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
)

// callTimeout is a little over the host's own limit on a fetch, so that its error arrives first.
const callTimeout = 35 * time.Second

// Host is the app, as a worker sees it. Each method needs the capability that its comment names.
//
// A companyID must be that of the call being served. It can be left empty there, and stands for
// that company. In Setup, a job or a webhook it must name a company that has a saved config.
type Host struct {
	conn     *pluginrpc.Conn
	manifest atomic.Pointer[Manifest]
}

// Manifest returns the plugin's own manifest, as the host read it.
func (h *Host) Manifest() Manifest {
	if manifest := h.manifest.Load(); manifest != nil {
		return *manifest
	}
	return Manifest{}
}

// Call makes any of the protocol's requests, for those that have no method here. It decodes the
// result into result, unless that is nil.
func (h *Host) Call(ctx context.Context, method string, params, result any) error {
	request, err := stamped(ctx, method, params)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, pluginrpc.Errorf(CodeTimeout, "The host did not answer %s in time.", method))
	defer cancel()
	return h.conn.Call(ctx, request, result)
}

func (h *Host) notify(ctx context.Context, method string, params any) error {
	notice, err := stamped(ctx, method, params)
	if err != nil {
		return err
	}
	return h.conn.Send(context.WithoutCancel(ctx), notice)
}

func stamped(ctx context.Context, method string, params any) (pluginrpc.Message, error) {
	message, err := pluginrpc.NewMessage(method, params)
	message.InvocationID = invocationOf(ctx).ID
	return message, err
}

// inCompany calls a method whose params are the members of each of parts, and companyId.
func inCompany[Out any](ctx context.Context, h *Host, method, companyID string, parts ...any) (result Out, err error) {
	params := map[string]json.RawMessage{}
	if companyID == "" {
		companyID = CompanyID(ctx)
	}
	if companyID != "" {
		parts = append(parts, Object{"companyId": companyID})
	}
	for _, part := range parts {
		encoded, err := json.Marshal(part)
		if err == nil {
			err = json.Unmarshal(encoded, &params)
		}
		if err != nil {
			return result, err
		}
	}
	err = h.Call(ctx, method, params, &result)
	return result, err
}

func tell(ctx context.Context, h *Host, method, companyID string, parts ...any) error {
	_, err := inCompany[json.RawMessage](ctx, h, method, companyID, parts...)
	return err
}

// Config decodes a company's saved config into target. A company with none has an empty one.
func (h *Host) Config(ctx context.Context, companyID string, target any) error {
	config, err := inCompany[json.RawMessage](ctx, h, "config.get", companyID)
	if err != nil {
		return err
	}
	return json.Unmarshal(config, target)
}

// SecretRef is the type of a config's field that has the format secret-ref.
type SecretRef struct{ ID string }

// UnmarshalJSON takes either form that a config can hold: an object, or the bare id.
func (r *SecretRef) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &r.ID) == nil {
		return nil
	}
	var ref struct{ SecretID string }
	err := json.Unmarshal(data, &ref)
	r.ID = ref.SecretID
	return err
}

// MarshalJSON writes the object.
func (r SecretRef) MarshalJSON() ([]byte, error) {
	return json.Marshal(Object{"type": "secret_ref", "secretId": r.ID})
}

// Secret reads from the keychain a secret that the company's config names, at most 30 times a
// minute. It needs secrets.read-ref.
func (h *Host) Secret(ctx context.Context, companyID string, ref SecretRef) (string, error) {
	return inCompany[string](ctx, h, "secrets.resolve", companyID, Object{"secretRef": ref})
}

// StateKey names a value that only this plugin can read.
type StateKey struct {
	// ScopeKind is instance, company, project, project_workspace, agent, issue, goal or run. All but
	// the first need the record's id.
	ScopeKind string `json:"scopeKind"`
	ScopeID   string `json:"scopeId,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Key       string `json:"stateKey"`
}

// State decodes a value into target, and reports whether there was one. It needs plugin.state.read.
func (h *Host) State(ctx context.Context, key StateKey, target any) (found bool, err error) {
	var value json.RawMessage
	if err := h.Call(ctx, "state.get", key, &value); err != nil || string(value) == "null" {
		return false, err
	}
	return true, json.Unmarshal(value, target)
}

// SetState needs plugin.state.write.
func (h *Host) SetState(ctx context.Context, key StateKey, value any) error {
	return h.Call(ctx, "state.set", struct {
		StateKey
		Value any `json:"value"`
	}{key, value}, nil)
}

// DeleteState needs plugin.state.write.
func (h *Host) DeleteState(ctx context.Context, key StateKey) error {
	return h.Call(ctx, "state.delete", key, nil)
}

// Emit tells plugins of the event plugin.<id>.<name>. It needs events.emit.
func (h *Host) Emit(ctx context.Context, companyID, name string, payload any) error {
	return tell(ctx, h, "events.emit", companyID, Object{"name": name, "payload": payload})
}

// LogActivity adds a line to a company's activity. It needs activity.log.write.
func (h *Host) LogActivity(ctx context.Context, companyID, message string) error {
	return tell(ctx, h, "activity.log", companyID, Object{"message": message})
}

// Request is an HTTP request whose body is text. Its default method is GET.
type Request struct {
	Method  string            `json:"method,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    string            `json:"body,omitempty"`
}

// Response is the answer to a Request. Its headers have names in lower case.
type Response struct {
	Status     int               `json:"status"`
	StatusText string            `json:"statusText"`
	Headers    map[string]string `json:"headers"`
	Body       string            `json:"body"`
}

// Fetch has the host make a request, through the user's proxy. It follows no redirect, and reaches
// a private address only if the plugin's settings name it. It needs http.outbound.
func (h *Host) Fetch(ctx context.Context, url string, request Request) (response Response, err error) {
	err = h.Call(ctx, "http.fetch", Object{"url": url, "init": request}, &response)
	return response, err
}
