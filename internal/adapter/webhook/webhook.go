// Package webhook runs an agent that lives behind a URL, with one request for each run.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const (
	maxReplyBytes  = 64 << 10
	longestTimeout = 24 * time.Hour
)

var (
	methods = []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodGet, http.MethodDelete}
	// A redirect would carry the agent's headers, which often hold a secret, to another address.
	client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
)

// Adapter is the adapter of type http.
type Adapter struct{}

var _ adapter.Service = Adapter{}

// Provider implements adapter.Adapter.
func (Adapter) Provider() provider.ID { return "" }

// Validate implements adapter.Adapter.
func (Adapter) Validate(config adapter.Config) error {
	address, err := url.Parse(config.URL)
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Hostname() == "" {
		return fault.New(fault.Refused, "The agent's url setting must be an address that starts with http:// or https://.")
	}
	if !slices.Contains(methods, method(config)) {
		return fault.New(fault.Refused, "The agent's method setting must be one of %s.", strings.Join(methods, ", "))
	}
	for name, value := range config.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fault.New(fault.Refused, "%q in the agent's headers setting has a character that a header cannot have.", name)
		}
	}
	if config.TimeoutMs < 0 || int64(config.TimeoutMs) > longestTimeout.Milliseconds() {
		return fault.New(fault.Refused, "The agent's timeoutMs setting must be between 0, for none, and %d.", longestTimeout.Milliseconds())
	}
	return nil
}

func method(config adapter.Config) string {
	return strings.ToUpper(cmp.Or(config.Method, http.MethodPost))
}

// Call implements adapter.Service. Its messages name the host alone, as the rest of a
// webhook's address is often its secret.
func (a Adapter) Call(ctx context.Context, request adapter.Request, emit func(adapter.Event)) adapter.Result {
	if err := a.Validate(request.Config); err != nil {
		return adapter.Result{Failure: err.Error(), Permanent: true}
	}
	timeout := time.Duration(request.Config.TimeoutMs) * time.Millisecond
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it did not answer within %s", timeout))
		defer cancel()
	}
	outgoing, err := newRequest(ctx, request)
	if err != nil {
		return adapter.Result{Failure: fmt.Sprintf("The agent's request could not be built: %v.", err), Permanent: true}
	}
	host := outgoing.URL.Host
	response, err := client.Do(outgoing)
	if err != nil {
		return broken(host, err)
	}
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if text := strings.TrimSpace(strings.ToValidUTF8(string(reply), "\uFFFD")); text != "" {
		emit(adapter.Event{Kind: adapter.KindOutput, Text: text})
	}
	if len(reply) == maxReplyBytes {
		emit(adapter.Event{Kind: adapter.KindNotice, Text: fmt.Sprintf("Only the first %d kB of the reply are shown.", maxReplyBytes>>10)})
	}
	status := response.StatusCode
	answered := fmt.Sprintf("%s answered %s.", host, strings.TrimSpace(fmt.Sprint(status, " ", http.StatusText(status))))
	if status/100 != 2 {
		passing := status >= http.StatusInternalServerError || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests
		return adapter.Result{Failure: answered, Permanent: !passing}
	}
	if err != nil {
		return broken(host, err)
	}
	return adapter.Result{Summary: answered}
}

func newRequest(ctx context.Context, request adapter.Request) (*http.Request, error) {
	payload := map[string]any{}
	maps.Copy(payload, request.Config.PayloadTemplate)
	payload["agentId"], payload["runId"], payload["context"] = request.AgentID, request.RunID, request.Context
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	outgoing, err := http.NewRequestWithContext(ctx, method(request.Config), request.Config.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	outgoing.Header.Set("Content-Type", "application/json")
	for name, value := range request.Config.Headers {
		outgoing.Header.Set(name, value)
	}
	return outgoing, nil
}

func broken(host string, err error) adapter.Result {
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err
	}
	return adapter.Result{Failure: fmt.Sprintf("The call to %s failed: %v.", host, err)}
}
