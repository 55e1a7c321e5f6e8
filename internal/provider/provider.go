// Package provider knows the model providers: their addresses, how each takes a key,
// and what its errors mean.
package provider

import "strings"

// ID names a provider. A built-in one has the name that Paperclip's API gives it.
type ID string

// The built-in providers.
const (
	Anthropic  ID = "anthropic"
	OpenAI     ID = "openai"
	OpenRouter ID = "openrouter"
)

// All returns the vendors that have agent programs of their own, in the order in which they are offered.
func All() []ID { return []ID{Anthropic, OpenAI} }

// BuiltIn reports whether the app knows the provider's address, and so needs only an account.
func (id ID) BuiltIn() bool { return id == Anthropic || id == OpenAI || id == OpenRouter }

// Managed reports whether the id is of the kind that an organisation's server gives.
func (id ID) Managed() bool { return strings.HasPrefix(string(id), "lpr_") }

// Name returns the provider's name as people write it, as far as its id tells.
func (id ID) Name() string {
	switch {
	case id == Anthropic:
		return "Anthropic"
	case id == OpenAI:
		return "OpenAI"
	case id == OpenRouter:
		return "OpenRouter"
	case id.Managed():
		return "your organisation"
	default:
		return string(id)
	}
}

// Usage counts the tokens of model calls. No token is counted in two fields.
type Usage struct {
	Input        int64
	CacheRead    int64
	CacheWrite   int64
	CacheWrite1h int64
	Output       int64
}
