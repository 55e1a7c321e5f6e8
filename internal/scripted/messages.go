package scripted

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// messages speaks Anthropic's Messages API to Claude Code.
type messages struct {
	id, model  string
	blocks     []object
	stopReason string
	openCode   bool
}

func (m *messages) read(body []byte) (question, error) {
	var request struct {
		Model    string  `json:"model"`
		Stream   bool    `json:"stream"`
		System   content `json:"system"`
		Tools    offered `json:"tools"`
		Messages []struct {
			Role    string  `json:"role"`
			Content content `json:"content"`
		} `json:"messages"`
	}
	err := json.Unmarshal(body, &request)
	var seen history
	seen.addMessage("system", request.System)
	for _, message := range request.Messages {
		seen.addMessage(message.Role, message.Content)
	}
	m.id, m.model, m.stopReason = "msg_"+rand.Text(), request.Model, "end_turn"
	m.openCode = request.Tools.byOpenCode()
	return question{Turn: seen.asTurn(provider.Anthropic, request.Model), streamed: request.Stream}, err
}

func (m *messages) message(blocks []object, stopReason any, usage provider.Usage) object {
	return object{
		"id": m.id, "type": "message", "role": "assistant", "model": m.model, "content": blocks, "stop_reason": stopReason,
		"usage": object{
			"input_tokens": usage.Input, "output_tokens": usage.Output,
			"cache_read_input_tokens": usage.CacheRead, "cache_creation_input_tokens": usage.CacheWrite,
		},
	}
}

func (m *messages) begin() ([]object, provider.Usage) {
	opening := CallUsage()
	opening.Output = 1
	return []object{{"type": "message_start", "message": m.message([]object{}, nil, opening)}}, opening
}

func (m *messages) block(empty, whole object, deltas ...object) []object {
	index := len(m.blocks)
	m.blocks = append(m.blocks, whole)
	events := []object{{"type": "content_block_start", "index": index, "content_block": empty}}
	for _, delta := range deltas {
		events = append(events, object{"type": "content_block_delta", "index": index, "delta": delta})
	}
	return append(events, object{"type": "content_block_stop", "index": index})
}

func (m *messages) say(text string) []object {
	var deltas []object
	for word := range strings.SplitAfterSeq(text, " ") {
		deltas = append(deltas, object{"type": "text_delta", "text": word})
	}
	return m.block(object{"type": "text", "text": ""}, object{"type": "text", "text": text}, deltas...)
}

func (m *messages) run(command string) []object {
	const longestTimeoutMs = 600_000
	name := "Bash"
	if m.openCode {
		name = "bash"
	}
	return m.use(name, jsonText(object{"command": command, "timeout": longestTimeoutMs}))
}

func (m *messages) call(tool, arguments string) []object {
	if m.openCode {
		return m.use("paperclip_"+tool, arguments)
	}
	return m.use("mcp__paperclip__"+tool, arguments)
}

func (m *messages) use(name, arguments string) []object {
	m.stopReason = "tool_use"
	id := "toolu_" + rand.Text()
	call := func(input any) object { return object{"type": "tool_use", "id": id, "name": name, "input": input} }
	return m.block(call(object{}), call(json.RawMessage(arguments)), object{"type": "input_json_delta", "partial_json": arguments})
}

func (m *messages) fail(failure Failure) []object {
	return []object{{"type": "error", "error": failure.fields()}}
}

func (m *messages) end() ([]object, object) {
	return []object{
		{"type": "message_delta", "delta": object{"stop_reason": m.stopReason}, "usage": object{"output_tokens": CallUsage().Output}},
		{"type": "message_stop"},
	}, m.message(m.blocks, m.stopReason, CallUsage())
}

func (m *messages) keepAlive() []object { return []object{{"type": "ping"}} }

// jsonText is for objects of strings and numbers, which always marshal.
func jsonText(value object) string {
	text, _ := json.Marshal(value)
	return string(text)
}
