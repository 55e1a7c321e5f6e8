package provider

import (
	"net"
	"net/url"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

// Dialect is the API that an endpoint speaks.
type Dialect string

// The dialects that the gateway can meter.
const (
	Messages  Dialect = "messages"  // Anthropic's
	Responses Dialect = "responses" // OpenAI's
	Chat      Dialect = "chat"      // OpenAI's chat completions, which most other servers speak
)

// Endpoint is where a provider is, and how it is spoken to.
type Endpoint struct {
	ID      ID
	Name    string
	Dialect Dialect
	// Base is what a route such as /models is appended to, so it usually ends with /v1.
	Base *url.URL
}

func builtInEndpoints() map[ID]Endpoint {
	at := func(id ID, dialect Dialect, host, path string) Endpoint {
		return Endpoint{ID: id, Name: id.Name(), Dialect: dialect, Base: &url.URL{Scheme: "https", Host: host, Path: path}}
	}
	return map[ID]Endpoint{
		Anthropic:  at(Anthropic, Messages, "api.anthropic.com", "/v1"),
		OpenAI:     at(OpenAI, Responses, "api.openai.com", "/v1"),
		OpenRouter: at(OpenRouter, Chat, "openrouter.ai", "/api/v1"),
	}
}

const maxAddressBytes = 2048

// ParseBase reads a server's base URL, without its final slashes. Its fault begins with subject,
// and never repeats the address, which could hold a password.
func ParseBase(subject, address string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(address), "/"))
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Hostname() == "" || len(address) > maxAddressBytes {
		return nil, fault.New(fault.Invalid, "%s must be an http or https URL, such as https://example.com/v1.", subject)
	}
	if base.User != nil || base.RawQuery != "" || base.ForceQuery || base.Fragment != "" {
		return nil, fault.New(fault.Invalid, "%s cannot have a user name, a query or a fragment.", subject)
	}
	return base, nil
}

// ParseSecureBase is ParseBase for an address that needs https unless it is this computer's.
func ParseSecureBase(subject, address string) (*url.URL, error) {
	base, err := ParseBase(subject, address)
	if err == nil && base.Scheme != "https" && !onLoopback(base) {
		return nil, fault.New(fault.Invalid, "%s must use https, since it is not on this computer.", subject)
	}
	return base, err
}

func onLoopback(address *url.URL) bool {
	host := address.Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
