package provider

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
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
	bases map[ID]*url.URL
	// A bare transport follows no redirect, so a key goes to its provider's address alone.
	transport *http.Transport
}

// NewClient returns a client for the providers' own addresses, or for those in overrides,
// each written as that vendor's SDK takes its base URL. It does no input or output.
func NewClient(overrides map[ID]string) (*Client, error) {
	bases := map[ID]*url.URL{
		Anthropic: {Scheme: "https", Host: "api.anthropic.com"},
		OpenAI:    {Scheme: "https", Host: "api.openai.com", Path: "/v1"},
	}
	for id, address := range overrides {
		usual, known := bases[id]
		if !known {
			return nil, fault.New(fault.Invalid, "There is no provider called %q. Use %s or %s.", string(id), Anthropic, OpenAI)
		}
		base, err := url.Parse(address)
		if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Hostname() == "" {
			return nil, fault.New(fault.Invalid, "The address for %s must be an http or https URL, such as %s.", id.Name(), usual)
		}
		if base.User != nil || base.RawQuery != "" || base.Fragment != "" {
			return nil, fault.New(fault.Invalid, "The address for %s cannot have a user name, a query or a fragment.", id.Name())
		}
		bases[id] = base
	}
	return &Client{bases: bases, transport: newTransport()}, nil
}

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
	base, known := c.bases[id]
	if !known {
		return nil, fmt.Errorf("unknown provider %q", id)
	}
	outgoing := request.Clone(request.Context())
	outgoing.Header.Del("Authorization")
	outgoing.Header.Del("X-Api-Key")
	route := request.URL.Path
	if id == Anthropic {
		outgoing.Header.Set("X-Api-Key", key.Reveal())
		if outgoing.Header.Get("Anthropic-Version") == "" {
			outgoing.Header.Set("Anthropic-Version", anthropicVersion)
		}
	} else {
		outgoing.Header.Set("Authorization", "Bearer "+key.Reveal())
		route = strings.TrimPrefix(route, "/v1")
	}
	outgoing.Host = ""
	outgoing.URL = &url.URL{
		Scheme:   base.Scheme,
		Host:     base.Host,
		Path:     strings.TrimRight(base.Path, "/") + route,
		RawQuery: request.URL.RawQuery,
	}
	return c.transport.RoundTrip(outgoing)
}

// CheckKey asks the provider whether it accepts key. It returns a fault.Refused with
// CodeKeyRefused if not, and one with CodeUnreachable if the provider gave no verdict.
func (c *Client) CheckKey(ctx context.Context, id ID, key secret.Value) error {
	if _, known := c.bases[id]; !known {
		return fault.New(fault.Invalid, "There is no provider called %q.", string(id))
	}
	if text := key.Reveal(); text == "" || strings.ContainsFunc(text, foreignToKeys) {
		return refused(CodeKeyRefused, "This is not an API key: a key is one word of plain letters, digits and punctuation. Copy it again from %s.", id.Name())
	}
	limited, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodGet, "/v1/models", nil)
	if err != nil {
		return fmt.Errorf("build key check: %w", err)
	}
	response, err := c.Send(id, key, request)
	if err != nil {
		if errors.Is(ctx.Err(), context.Canceled) {
			return ctx.Err()
		}
		return refused(CodeUnreachable, "%s The key was not checked. Check your connection and try again.", Unreachable(id, key, err))
	}
	defer func() { _ = response.Body.Close() }()
	return verdict(id, response)
}

func verdict(id ID, response *http.Response) error {
	status := response.StatusCode
	if status == http.StatusOK {
		if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
			return refused(CodeUnreachable, "A web page answered in place of %s, so the key was not checked. This network may want you to sign in.", id.Name())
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
	if problem.Kind == KeyRefused || status == http.StatusForbidden {
		return refused(CodeKeyRefused, "%s refused this key. Check that you copied all of it and that it is still active.", id.Name())
	}
	return refused(CodeUnreachable, "%s is not answering properly (status %d), so the key was not checked. Try again in a moment.", id.Name(), status)
}

func foreignToKeys(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }

func refused(code, format string, args ...any) error {
	return fault.New(fault.Refused, format, args...).WithCode(code)
}

// Unreachable turns an error from Send into a sentence that does not hold key.
func Unreachable(id ID, key secret.Value, err error) string {
	cause := Redact(err.Error(), key)
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		cause = "its address was not found"
	} else if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		cause = "it did not answer in time"
	}
	return fmt.Sprintf("%s could not be reached: %s.", id.Name(), cause)
}
