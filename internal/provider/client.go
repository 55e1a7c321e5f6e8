package provider

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/secret"
)

// The fault codes that CheckKey returns.
const (
	CodeKeyRefused  = "key_refused"
	CodeUnreachable = "provider_unreachable"
)

const (
	checkTimeout     = 15 * time.Second
	anthropicVersion = "2023-06-01"
)

// Client sends requests to the providers. It is safe for concurrent use.
type Client struct {
	endpoints map[ID]Endpoint
	// A bare transport follows no redirect, so a key goes to its provider's address alone.
	transport *http.Transport
}

// NewClient returns a client for the providers' own addresses, or for those in overrides,
// each written as that vendor's SDK takes its base URL. It does no input or output.
func NewClient(overrides map[ID]string) (*Client, error) {
	endpoints := builtInEndpoints()
	for id, address := range overrides {
		endpoint, known := endpoints[id]
		if !known {
			return nil, fault.New(fault.Invalid, "There is no provider called %q. Use %s, %s or %s.", string(id), Anthropic, OpenAI, OpenRouter)
		}
		var err error
		if endpoint.Base, err = ParseBase("The address for "+id.Name(), address); err != nil {
			return nil, err
		}
		if id == Anthropic {
			endpoint.Base.Path += "/v1"
		}
		endpoints[id] = endpoint
	}
	return &Client{endpoints: endpoints, transport: newTransport()}, nil
}

// With returns a client for one more provider, over the same connections.
func (c *Client) With(endpoint Endpoint) *Client {
	endpoints := maps.Clone(c.endpoints)
	endpoints[endpoint.ID] = endpoint
	return &Client{endpoints: endpoints, transport: c.transport}
}

// Endpoint returns the zero Endpoint for a provider that the client does not know.
func (c *Client) Endpoint(id ID) Endpoint { return c.endpoints[id] }

// Transport goes through the user's proxy and follows no redirect, for other requests that carry a credential.
func (c *Client) Transport() *http.Transport { return c.transport }

func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:               newProxyFinder().find,
		DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout: 15 * time.Second,
		IdleConnTimeout:     90 * time.Second,
		MaxIdleConnsPerHost: 16,
		DisableCompression:  true,
		ForceAttemptHTTP2:   true,
		// Pings find the connections that died while the computer slept.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
}

// Send makes a request whose URL is a route such as /v1/models, with key in place of any
// credential that it has. An error means that no reply came; Unreachable words it.
func (c *Client) Send(id ID, key secret.Value, request *http.Request) (*http.Response, error) {
	endpoint, known := c.endpoints[id]
	if !known {
		return nil, fmt.Errorf("unknown provider %q", id)
	}
	outgoing := request.Clone(request.Context())
	outgoing.Header.Del("Authorization")
	outgoing.Header.Del("X-Api-Key")
	if endpoint.Dialect == Messages && outgoing.Header.Get("Anthropic-Version") == "" {
		outgoing.Header.Set("Anthropic-Version", anthropicVersion)
	}
	switch {
	case key.Reveal() == "":
	case endpoint.Dialect == Messages:
		outgoing.Header.Set("X-Api-Key", key.Reveal())
	default:
		outgoing.Header.Set("Authorization", "Bearer "+key.Reveal())
	}
	outgoing.Host = ""
	outgoing.URL = &url.URL{
		Scheme:   endpoint.Base.Scheme,
		Host:     endpoint.Base.Host,
		Path:     endpoint.Base.Path + strings.TrimPrefix(request.URL.Path, "/v1"),
		RawQuery: request.URL.RawQuery,
	}
	return c.transport.RoundTrip(outgoing)
}

func (c *Client) get(ctx context.Context, id ID, key secret.Value, route string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(route, "?"), nil)
	if err != nil {
		return nil, err
	}
	return c.Send(id, key, request)
}

// CheckKey asks the provider whether it accepts key. It returns a fault.Refused with
// CodeKeyRefused if not, and one with CodeUnreachable if the provider gave no verdict.
func (c *Client) CheckKey(ctx context.Context, id ID, key secret.Value) error {
	endpoint, known := c.endpoints[id]
	if !known {
		return fault.New(fault.Invalid, "There is no provider called %q.", string(id))
	}
	if text := key.Reveal(); (text == "" && id.BuiltIn()) || strings.ContainsFunc(text, foreignToKeys) {
		return refused(CodeKeyRefused, "This is not an API key: a key is one word of plain letters, digits and punctuation. Copy it again from %s.", endpoint.Name)
	}
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	route := "/v1/models"
	if id == OpenRouter {
		// It lists its models for anyone.
		route = "/v1/key"
	}
	response, err := c.get(limited, id, key, route)
	if err != nil {
		if errors.Is(ctx.Err(), context.Canceled) {
			return ctx.Err()
		}
		return refused(CodeUnreachable, "%s The key was not checked. Check your connection and try again.", Unreachable(endpoint.Name, key, err))
	}
	defer func() { _ = response.Body.Close() }()
	return verdict(endpoint, response)
}

func verdict(endpoint Endpoint, response *http.Response) error {
	name, status := endpoint.Name, response.StatusCode
	if status == http.StatusOK {
		if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
			return refused(CodeUnreachable, "A web page answered in place of %s, so the key was not checked. This network may want you to sign in.", name)
		}
		return nil
	}
	// The status decides if the body cannot be read.
	body, _ := io.ReadAll(io.LimitReader(response.Body, MaxErrorBytes))
	problem := ReadProblem(status, body)
	// The provider knows a key that only lacks credit or the right to list models.
	if problem.Kind == NoCredit || bytes.Contains(body, []byte("api.model.read")) {
		return nil
	}
	// Other servers need not list models at all.
	if problem.Kind == Rejected && !endpoint.ID.BuiltIn() {
		return nil
	}
	if problem.Kind == KeyRefused || status == http.StatusForbidden {
		return errKeyRefused(name)
	}
	return refused(CodeUnreachable, "%s is not answering properly (status %d), so the key was not checked. Try again in a moment.", name, status)
}

func errKeyRefused(name string) error {
	return refused(CodeKeyRefused, "%s refused this key. Check that you copied all of it and that it is still active.", name)
}

// FitsHeader reports whether a credential from outside is one word of plain characters.
func FitsHeader(credential string) bool {
	return credential != "" && !strings.ContainsFunc(credential, foreignToKeys)
}

func foreignToKeys(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }

func refused(code, format string, args ...any) error {
	return fault.New(fault.Refused, format, args...).WithCode(code)
}

// Unreachable turns an error from Send into a sentence that does not hold key.
func Unreachable(name string, key secret.Value, err error) string {
	cause := Redact(err.Error(), key)
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		cause = "its address was not found"
	} else if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		cause = "it did not answer in time"
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		cause = "nothing is listening at its address"
	}
	return fmt.Sprintf("%s could not be reached: %s.", name, cause)
}
