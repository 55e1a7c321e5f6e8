package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"unicode/utf8"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/jsonguard"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pluginrpc"
)

const maxPluginBodyBytes = 1_000_000

// inboundPath matches a plugin's webhooks and its own routes. They stand apart from the others,
// since their callers may have no login, and a signature covers a body's exact bytes.
var inboundPath = regexp.MustCompile(`^/api/plugins/([^/]+)/(?:webhooks/([^/]+)|api(/.*)?)$`)

// servePluginInbound reports false for a request that is neither.
func (s *Server) servePluginInbound(w http.ResponseWriter, r *http.Request, identify func() (actor.Actor, error)) (served bool, err error) {
	match := inboundPath.FindStringSubmatch(r.URL.EscapedPath())
	if match == nil || (match[2] != "" && r.Method != http.MethodPost) {
		return false, nil
	}
	// EscapedPath gives only valid escapes.
	reference, _ := url.PathUnescape(match[1])
	endpointKey, _ := url.PathUnescape(match[2])
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxPluginBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return true, fault.New(fault.TooLarge, "A request to a plugin can be at most 1 MB.")
	}
	if err != nil || !utf8.Valid(body) {
		return true, fault.New(fault.Invalid, "The request's body ended early, or is not valid UTF-8.")
	}
	if endpointKey != "" {
		return true, s.servePluginWebhook(w, r, reference, endpointKey, body)
	}
	if body = bytes.TrimSpace(body); len(body) > 0 {
		if err := checkJSON(body, jsonguard.Request); err != nil {
			return true, err
		}
	}
	reply, err := s.Plugins.Route(r.Context(), reference, plugin.RouteRequest{
		Method: r.Method, Path: cmp.Or(match[3], "/"), Query: r.URL.Query(), Header: r.Header, Body: body, Identify: identify,
	})
	if failure, ok := errors.AsType[*pluginrpc.Error](err); ok {
		shown := presentPluginFailure(failure)
		writeJSON(w, cmp.Or(routeStatuses[failure.Code], shown.status), shown)
		return true, nil
	}
	if err != nil {
		return true, err
	}
	for name, value := range reply.Headers {
		w.Header().Set(name, value)
	}
	writeJSON(w, reply.Status, reply.Body)
	return true, nil
}

func (s *Server) servePluginWebhook(w http.ResponseWriter, r *http.Request, reference, endpointKey string, body []byte) error {
	if err := jsonguard.Request.Check(body); err != nil {
		return err
	}
	delivery, err := s.Plugins.Deliver(context.WithoutCancel(r.Context()), reference, endpointKey, r.Header, body)
	if err != nil {
		return err
	}
	status := http.StatusOK
	if delivery.Status != "success" {
		status = http.StatusBadGateway
	}
	writeJSON(w, status, delivery)
	return nil
}

var (
	routeStatuses = map[int]int{
		pluginrpc.CodeCapabilityDenied: http.StatusForbidden, pluginrpc.CodeScopeDenied: http.StatusForbidden, pluginrpc.CodeNotImplemented: http.StatusNotImplemented,
	}
	pluginFailureCodes = map[int]string{
		pluginrpc.CodeWorkerUnavailable: "WORKER_UNAVAILABLE", pluginrpc.CodeCapabilityDenied: "CAPABILITY_DENIED",
		pluginrpc.CodeScopeDenied: "INVOCATION_SCOPE_DENIED", pluginrpc.CodeWorkerError: "WORKER_ERROR", pluginrpc.CodeTimeout: "TIMEOUT",
	}
)

func presentPluginFailure(failure *pluginrpc.Error) *problem {
	return &problem{status: http.StatusBadGateway, Message: failure.Message, Said: failure.Message, Code: cmp.Or(pluginFailureCodes[failure.Code], "UNKNOWN")}
}
