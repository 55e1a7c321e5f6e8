// Package hostenv decides what passes from the environment that the app was started in to
// the programs that it runs, and finds those programs.
package hostenv

import (
	"slices"
	"strings"
)

// A variable's name is read as words between underscores, so that MY_OPENAI_KEY is known
// too and CLAUDE_CODE_MAX_OUTPUT_TOKENS is left alone.
var (
	providerWords = []string{
		"AI_GATEWAY", "ANTHROPIC", "BEDROCK", "CEREBRAS", "CHATGPT", "CLAUDE", "CODEX", "COHERE", "CURSOR",
		"DASHSCOPE", "DEEPINFRA", "DEEPSEEK", "FIREWORKS", "GEMINI", "GOOGLE_API_KEY", "GOOGLE_GENAI",
		"GOOGLE_GENERATIVE_AI", "GROK", "GROQ", "KIMI", "LITELLM", "MINIMAX", "MISTRAL", "MOONSHOT", "OPENAI",
		"OPENCODE", "OPENROUTER", "PERPLEXITY", "TOGETHER", "VERTEX", "XAI", "ZAI", "ZHIPU",
	}
	credentialWords = []string{"APIKEY", "CREDENTIALS", "HEADERS", "KEY", "KEYS", "PASSWORD", "SECRET", "TOKEN"}
	routingWords    = []string{
		"API_BASE", "BASEURL", "ENDPOINT", "HOST", "ORG", "ORGANIZATION", "PROJECT_ID", "OPENAI_PROJECT", "UNIX_SOCKET", "URL",
		"USE_BEDROCK", "USE_FOUNDRY", "USE_VERTEX", "USE_VERTEXAI",
	}
)

// IsProviderVariable reports whether a variable holds a model provider's credential, or
// decides where calls to a provider go.
func IsProviderVariable(name string) bool {
	return isCredential(name) || hasWord(name, providerWords) && hasWord(name, routingWords)
}

func isCredential(name string) bool {
	return hasWord(name, providerWords) && hasWord(name, credentialWords)
}

func hasWord(name string, words []string) bool {
	padded := "_" + strings.ToUpper(name) + "_"
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(padded, "_"+word+"_") })
}
