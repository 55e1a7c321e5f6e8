// Package provider knows the model providers: their addresses, how each takes a key,
// and what its errors mean.
package provider

// ID names a provider as Paperclip's API does.
type ID string

// The supported providers.
const (
	Anthropic ID = "anthropic"
	OpenAI    ID = "openai"
)

// All returns the supported providers, in the order in which they are offered.
func All() []ID { return []ID{Anthropic, OpenAI} }

// Name returns the provider's name as people write it.
func (id ID) Name() string {
	switch id {
	case Anthropic:
		return "Anthropic"
	case OpenAI:
		return "OpenAI"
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
