package service

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/plugin/worker"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

const (
	fetchTimeout = 30 * time.Second
	// maxFetchBytes leaves room in a message for the escapes of JSON.
	maxFetchBytes = 32 << 20
)

type fetchRequest struct {
	URL  string
	Init pluginsdk.Request
}

func fetch(ctx context.Context, c *call, in fetchRequest) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, strings.ToUpper(cmp.Or(in.Init.Method, http.MethodGet)), in.URL, strings.NewReader(in.Init.Body))
	if err != nil || hostOf(in.URL) == "" {
		return nil, fault.New(fault.Invalid, "http.fetch needs an http or https URL, and a valid method.")
	}
	request.URL.RawQuery = escapeQuery(request.URL.RawQuery)
	for name, value := range in.Init.Headers {
		request.Header.Set(name, value)
	}
	request.Header.Del("Accept-Encoding")
	if password, _ := request.URL.User.Password(); request.URL.User != nil {
		request.SetBasicAuth(request.URL.User.Username(), password)
	}
	transport, err := c.transportFor(ctx, request)
	if err != nil {
		return nil, err
	}
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, explainFetch(request, err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := c.download(ctx, io.LimitReader(response.Body, maxFetchBytes+1))
	if err != nil {
		return nil, explainFetch(request, err)
	}
	if len(body) > maxFetchBytes {
		return nil, fault.New(fault.Refused, "The reply of %s is larger than the limit of %d MB.", request.URL.Host, maxFetchBytes>>20)
	}
	reply := pluginsdk.Object{"status": response.StatusCode, "statusText": http.StatusText(response.StatusCode), "headers": Headers(response.Header), "body": string(body)}
	// JavaScript refuses to build such a response with a body, even an empty one.
	if slices.Contains([]int{http.StatusNoContent, http.StatusResetContent, http.StatusNotModified}, response.StatusCode) {
		reply["body"] = nil
	}
	return reply, nil
}

// download reads a body, and waits for a turn once that proves large.
func (c *call) download(ctx context.Context, body io.Reader) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(body, worker.LargeBytes+1))
	if err != nil || len(start) <= worker.LargeBytes {
		return start, err
	}
	if err := c.TakeTurn(ctx, worker.Downloads); err != nil {
		return nil, err
	}
	return io.ReadAll(io.MultiReader(bytes.NewReader(start), body))
}

// escapeQuery escapes what JavaScript's fetch would, and Go sends as it is.
func escapeQuery(query string) string {
	var escaped strings.Builder
	for _, b := range []byte(query) {
		if b <= ' ' || b > '~' || strings.IndexByte(`"'<>`, b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// Headers puts headers in the protocol's form.
func Headers(header http.Header) map[string]string {
	flat := make(map[string]string, len(header))
	for name, values := range header {
		flat[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return flat
}

// explainFetch names only the host, since a webhook's path is its secret.
func explainFetch(request *http.Request, err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal
	}
	return fault.New(fault.Refused, "%s", provider.Unreachable(request.URL.Host, secret.Value{}, err))
}

// transportFor judges the address that is dialled, so a name cannot be made to lead elsewhere after the check.
func (c *call) transportFor(ctx context.Context, request *http.Request) (*http.Transport, error) {
	named, err := c.userNamed(ctx, hostOf(request.URL.String()))
	if err != nil {
		return nil, err
	}
	transport := c.Proxied.Clone()
	transport.DisableCompression = false
	if proxy, _ := transport.Proxy(request); proxy != nil {
		// The proxy resolves names, so only a literal address can be judged.
		if address, err := netip.ParseAddr(request.URL.Hostname()); err == nil {
			return transport, admit(netip.AddrPortFrom(address, 0), named, nil)
		}
		return transport, nil
	}
	dialer := &net.Dialer{Control: func(_, dialled string, _ syscall.RawConn) error {
		address, err := netip.ParseAddrPort(dialled)
		return cmp.Or(err, admit(address, named, c.OwnPorts))
	}}
	transport.Proxy, transport.DialContext = nil, dialer.DialContext
	return transport, nil
}

var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

// admit lets a plugin reach a private address only on a server that the user has named in its settings.
func admit(target netip.AddrPort, named bool, ownPorts []int) error {
	address := target.Addr().Unmap()
	switch private := address.IsLoopback() || address.IsPrivate() || sharedAddresses.Contains(address); {
	case address.IsLoopback() && slices.Contains(ownPorts, int(target.Port())):
		return fault.New(fault.Refused, "A plugin cannot call the app's own API through http.fetch.")
	case private && !named:
		return fault.New(fault.Refused, "%s is a private address, which a plugin can reach only if its settings name that server.", address)
	case !private && !address.IsGlobalUnicast():
		return fault.New(fault.Refused, "A plugin cannot reach %s.", address)
	default:
		return nil
	}
}

// hostOf returns the host and port of an http or https URL, and "" for any other text.
func hostOf(address string) string {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return ""
	}
	return net.JoinHostPort(strings.ToLower(parsed.Hostname()), cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme]))
}

func (s *Service) noteSecretHost(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.secretHosts == nil {
		s.secretHosts = map[string]bool{}
	}
	s.secretHosts[hostOf(value)] = true
}

func (c *call) userNamed(ctx context.Context, host string) (bool, error) {
	c.mu.Lock()
	named := c.secretHosts[host]
	c.mu.Unlock()
	configs, err := store.Value(ctx, c.Store.Read, func(tx *store.Tx) ([]db.PluginConfig, error) { return tx.ListPluginConfigs(ctx, c.PluginID) })
	for _, config := range configs {
		named = named || slices.ContainsFunc(config.ConfigJSON.Strings(), func(value string) bool { return hostOf(value) == host })
	}
	return named, err
}
