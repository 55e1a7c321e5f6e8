package hostenv

import (
	"regexp"
)

// keyShape matches the keys of Anthropic, OpenAI, OpenRouter and DeepSeek (sk-), Cerebras, Groq, xAI and
// Perplexity. Gemini's are left out, because those of Google's other services look the same.
var keyShape = regexp.MustCompile(`(?:^|[^\w-])(?:sk-(?:ant|proj|svcacct|admin|or)-[\w-]{8}|sk-[A-Za-z0-9]{32}|(?:csk-|gsk_|xai-|pplx-)[A-Za-z0-9]{32})`)

// HoldsProviderKey reports whether some part of a value looks like a model provider's key.
func HoldsProviderKey(value string) bool { return keyShape.MatchString(value) }
