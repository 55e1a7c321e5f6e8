package gateway_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func TestChatCompletionsAreMetered(t *testing.T) {
	t.Parallel()
	const (
		text    = `{"model":"answered","choices":[{"index":0,"delta":{"content":"Forty bytes of text, or about ten tokens"},"finish_reason":null}],"usage":null,"error":null}`
		tool    = `{"choices":[{"delta":{"tool_calls":[{"function":{"name":"bash","arguments":"12345678"}}]}}]}`
		running = `{"choices":[{"delta":{"content":""}}],"usage":{"prompt_tokens":240,"completion_tokens":1}}`
		stop    = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`
		usage   = `"usage":{"prompt_tokens":240,"completion_tokens":44,"prompt_tokens_details":{"cached_tokens":200}}`
	)
	counted := provider.Usage{Input: 40, CacheRead: 200, Output: 44}
	for name, test := range map[string]struct {
		events    []string
		outcome   gateway.Outcome
		usage     provider.Usage
		estimated bool
	}{
		"counts in an event of their own": {[]string{text, stop, `{"choices":[],` + usage + `}`, "[DONE]"}, gateway.Completed, counted, false},
		"counts with the last choice":     {[]string{text, `{"choices":[{"finish_reason":"stop"}],` + usage + `}`, "[DONE]"}, gateway.Completed, counted, false},
		"no counts":                       {[]string{text, tool, stop, "[DONE]"}, gateway.Completed, provider.Usage{Input: 7, Output: 12}, true},
		"no last event":                   {[]string{text, stop, `{` + usage + `}`}, gateway.Completed, counted, false},
		"cut off after a running count":   {[]string{running, text}, gateway.CutOff, provider.Usage{Input: 240, Output: 10}, true},
		"a status as the error's code":    {[]string{`{"error":{"code":402,"message":"Out of credits"}}`}, gateway.NoCredit, provider.Usage{}, false},
		"an error that is only text":      {[]string{`{"error":"out of memory"}`}, gateway.ProviderDown, provider.Usage{}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := setUp(t, provider.OpenRouter, func(w http.ResponseWriter, _ *http.Request) { stream(w, ": waiting\n\n"+events(test.events...)) })
			f.ask()
			if got := f.reported(); got.Outcome != test.outcome || got.Usage != test.usage || got.Estimated != test.estimated || got.Model != "asked" {
				t.Errorf("got %+v, want %+v", got, test)
			}
		})
	}
	f := setUp(t, provider.OpenRouter, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"choices":[{}],`+usage+`}`) })
	f.ask()
	if got := f.reported(); got.Outcome != gateway.Completed || got.Usage != counted {
		t.Errorf("a plain reply gave %+v", got)
	}
}
