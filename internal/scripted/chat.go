package scripted

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// chat speaks chat completions to OpenCode. Its events have no type, and it ends with a bare [DONE].
type chat struct {
	id, model string
	text      string
	calls     []object
}

func (c *chat) read(body []byte) (question, error) {
	var request struct {
		Model    string `json:"model"`
		Stream   bool   `json:"stream"`
		Messages []struct {
			Role    string  `json:"role"`
			Content content `json:"content"`
		} `json:"messages"`
	}
	err := json.Unmarshal(body, &request)
	var seen history
	for _, message := range request.Messages {
		if message.Role == "tool" {
			seen.addResult(message.Content.text())
		} else {
			seen.addMessage(message.Role, message.Content)
		}
	}
	c.id, c.model = "chatcmpl-"+rand.Text(), request.Model
	return question{Turn: seen.asTurn(provider.OpenRouter, request.Model), streamed: request.Stream}, err
}

func (c *chat) chunk(choices ...object) object {
	return object{"id": c.id, "object": "chat.completion.chunk", "model": c.model, "choices": append([]object{}, choices...)}
}

func (c *chat) delta(delta object) object { return c.chunk(object{"index": 0, "delta": delta}) }

func (c *chat) begin() ([]object, provider.Usage) {
	return []object{c.delta(object{"role": "assistant"})}, provider.Usage{}
}

func (c *chat) say(text string) (events []object) {
	c.text += text
	for word := range strings.SplitAfterSeq(text, " ") {
		events = append(events, c.delta(object{"content": word}))
	}
	return events
}

func (c *chat) run(command string) []object {
	return c.use("bash", jsonText(object{"command": command}))
}

func (c *chat) call(tool, arguments string) []object { return c.use("paperclip_"+tool, arguments) }

func (c *chat) use(tool, arguments string) []object {
	c.calls = []object{{"index": 0, "id": "call_" + rand.Text(), "type": "function", "function": object{"name": tool, "arguments": arguments}}}
	return []object{c.delta(object{"tool_calls": c.calls})}
}

func (c *chat) fail(failure Failure) []object { return []object{{"error": failure.fields()}} }

func (c *chat) end() ([]object, object) {
	used, reason := CallUsage(), "stop"
	if c.calls != nil {
		reason = "tool_calls"
	}
	prompt := used.Input + used.CacheRead + used.CacheWrite
	counted := c.chunk()
	counted["usage"] = object{
		"prompt_tokens": prompt, "completion_tokens": used.Output, "total_tokens": prompt + used.Output,
		"prompt_tokens_details": object{"cached_tokens": used.CacheRead, "cache_write_tokens": used.CacheWrite},
	}
	whole := c.chunk(object{"index": 0, "finish_reason": reason, "message": object{"role": "assistant", "content": c.text, "tool_calls": c.calls}})
	whole["object"], whole["usage"] = "chat.completion", counted["usage"]
	return []object{c.chunk(object{"index": 0, "delta": object{}, "finish_reason": reason}), counted, nil}, whole
}

func (c *chat) keepAlive() []object { return []object{c.chunk()} }
