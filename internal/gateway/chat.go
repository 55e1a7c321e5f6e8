package gateway

import (
	"bytes"
	"encoding/json"
)

// chunk is an event of a chat completion.
type chunk struct {
	answer
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Delta        struct {
			Content          string `json:"content"`
			Reasoning        string `json:"reasoning"`
			ReasoningContent string `json:"reasoning_content"`
			ToolCalls        []struct {
				Function struct {
					Arguments string `json:"arguments"`
				} `json:"function"`
			} `json:"tool_calls"`
		} `json:"delta"`
	} `json:"choices"`
}

// readChunk takes counts as final only once the answer has ended, since some servers give a
// running count in every chunk.
func (m *meter) readChunk() {
	if string(m.value.kept) == "[DONE]" {
		m.finished = true
		return
	}
	var next chunk
	// A field of an unexpected type stays empty, and the others are still decoded.
	_ = json.Unmarshal(m.value.kept, &next)
	for _, choice := range next.Choices {
		m.answered = m.answered || choice.FinishReason != ""
		m.outputBytes += int64(len(choice.Delta.Content) + max(len(choice.Delta.Reasoning), len(choice.Delta.ReasoningContent)))
		for _, call := range choice.Delta.ToolCalls {
			m.outputBytes += int64(len(call.Function.Arguments))
		}
	}
	m.outputBytes += m.omittedBytes()
	m.final = (m.note(next.answer) && (m.answered || len(next.Choices) == 0)) || m.final
	if len(next.Error) > 0 && !bytes.Equal(next.Error, []byte("null")) {
		m.finished = true
		m.noteProblem()
	}
}
