package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Both providers give about four bytes of English to the token as their rule of thumb.
const bytesPerToken = 4

func estimateTokens(textBytes int64) int64 { return (textBytes + bytesPerToken - 1) / bytesPerToken }

// question is what the meter falls back on when a reply says too little.
type question struct {
	model     string
	textBytes int64
}

func readQuestion(body []byte) question {
	var request outline
	request.write(body)
	var fields struct {
		Model string `json:"model"`
	}
	// Judging a malformed request is left to the provider.
	_ = json.Unmarshal(request.kept, &fields)
	return question{model: fields.Model, textBytes: request.textBytes()}
}

// counts holds the usage fields of every dialect. Each report of them is cumulative.
type counts struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	ByLifetime struct {
		Hour int64 `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
	OfInput cachedPart `json:"input_tokens_details"`

	Prompt     int64      `json:"prompt_tokens"`
	Completion int64      `json:"completion_tokens"`
	OfPrompt   cachedPart `json:"prompt_tokens_details"`
}

// cachedPart counts tokens that are in the input's count too.
type cachedPart struct {
	CacheRead  int64 `json:"cached_tokens"`
	CacheWrite int64 `json:"cache_write_tokens"`
}

func (c counts) usage(dialect provider.Dialect) provider.Usage {
	if dialect == provider.Chat {
		c = counts{Input: c.Prompt, Output: c.Completion, OfInput: c.OfPrompt}
	}
	usage := provider.Usage{Input: max(c.Input, 0), Output: max(c.Output, 0)}
	if dialect == provider.Messages {
		usage.CacheRead = max(c.CacheRead, 0)
		usage.CacheWrite1h = max(c.ByLifetime.Hour, 0)
		usage.CacheWrite = max(c.CacheWrite, usage.CacheWrite1h) - usage.CacheWrite1h
		return usage
	}
	usage.CacheRead = min(max(c.OfInput.CacheRead, 0), usage.Input)
	usage.CacheWrite = min(max(c.OfInput.CacheWrite, 0), usage.Input-usage.CacheRead)
	usage.Input -= usage.CacheRead + usage.CacheWrite
	return usage
}

// answer is a plain reply, or the same object inside an event.
type answer struct {
	Model string          `json:"model"`
	Usage json.RawMessage `json:"usage"`
	Error json.RawMessage `json:"error"`
}

type event struct {
	answer
	Type     string          `json:"type"`
	Message  answer          `json:"message"`
	Response answer          `json:"response"`
	Delta    json.RawMessage `json:"delta"`
}

// meter reads a successful reply as it passes, in memory that does not grow with it.
type meter struct {
	dialect  provider.Dialect
	streamed bool

	// finished says that the reply's last event, or the whole of a plain reply, has been read.
	finished bool
	// answered says that a chat completion has ended. Some servers then close with no last event.
	answered bool
	model    string
	problem  *provider.Problem

	counts counts
	// counted says that some usage was given, and final that it covers all of the output.
	counted, final bool
	outputBytes    int64

	value outline
	// field is the start of the stream's present line, up to the length of dataField.
	field []byte
}

const dataField = "data:"

func newMeter(dialect provider.Dialect, streamed bool) *meter {
	return &meter{dialect: dialect, streamed: streamed, value: outline{ofChunk: streamed && dialect == provider.Chat}}
}

func (m *meter) read(piece []byte) {
	switch {
	case m.streamed:
		m.readStream(piece)
	case !m.value.closed:
		if m.value.write(piece); m.value.closed {
			m.readPlain()
		}
	}
}

// readStream reads an event as soon as its data is whole, ahead of the blank line that ends it.
func (m *meter) readStream(piece []byte) {
	for len(piece) > 0 && !m.finished {
		line, rest, whole := bytes.Cut(piece, []byte("\n"))
		missing := min(len(dataField)-len(m.field), len(line))
		m.field = append(m.field, line[:missing]...)
		if string(m.field) == dataField && !m.value.closed {
			if m.value.write(line[missing:]); m.value.closed {
				m.readEvent()
			}
		}
		if whole {
			if blank := len(bytes.TrimSpace(m.field)) == 0; blank || m.value.closed {
				m.value.reset()
			}
			m.field = m.field[:0]
		}
		piece = rest
	}
}

func (m *meter) readPlain() {
	var reply answer
	if json.Unmarshal(m.value.kept, &reply) != nil {
		return
	}
	m.final, m.finished = m.note(reply), true
	if bytes.HasPrefix(reply.Error, []byte("{")) {
		m.noteProblem()
	}
}

func (m *meter) readEvent() {
	if m.dialect == provider.Chat {
		m.readChunk()
		return
	}
	var next event
	// A field of an unexpected type stays empty, and the others are still decoded.
	_ = json.Unmarshal(m.value.kept, &next)
	switch next.Type {
	case "message_start":
		m.note(next.Message)
	case "message_delta":
		m.final = m.note(next.answer) || m.final
	case "message_stop":
		m.finished = true
	case "response.created":
		m.model = next.Response.Model
	case "response.completed", "response.incomplete":
		m.final, m.finished = m.note(next.Response), true
	case "response.failed", "error":
		m.final, m.finished = m.note(next.Response) || m.final, true
		m.noteProblem()
	default:
		if strings.HasSuffix(next.Type, "delta") {
			m.outputBytes += m.deltaBytes(next.Delta)
		}
	}
}

// deltaBytes is the size of the output in a delta: its own text, and all that the outline
// left out of the event.
func (m *meter) deltaBytes(delta json.RawMessage) int64 {
	var text string
	if json.Unmarshal(delta, &text) != nil {
		var parts struct {
			Text     string `json:"text"`
			Thinking string `json:"thinking"`
			JSON     string `json:"partial_json"`
		}
		_ = json.Unmarshal(delta, &parts)
		text = parts.Text + parts.Thinking + parts.JSON
	}
	return int64(len(text)) + m.omittedBytes()
}

func (m *meter) omittedBytes() int64 { return max(m.value.textBytes()-int64(len(m.value.kept)), 0) }

// note takes in an answer's model and counts, and says whether it had counts.
func (m *meter) note(reply answer) bool {
	m.model = cmp.Or(reply.Model, m.model)
	if !bytes.HasPrefix(reply.Usage, []byte("{")) || json.Unmarshal(reply.Usage, &m.counts) != nil {
		return false
	}
	m.counted = true
	return true
}

func (m *meter) noteProblem() {
	problem := provider.ReadProblem(http.StatusOK, m.value.kept)
	m.problem = &problem
}

// usage returns what the reply has used so far.
func (m *meter) usage(asked func() question) (usage provider.Usage, estimated bool) {
	usage = m.counts.usage(m.dialect)
	neverStarted := m.problem != nil && !m.counted && m.outputBytes == 0
	if m.final || neverStarted {
		return usage, false
	}
	if !m.counted {
		usage.Input = estimateTokens(asked().textBytes)
	}
	seen := m.outputBytes
	if !m.streamed {
		seen = m.value.textBytes()
	}
	usage.Output = max(usage.Output, estimateTokens(seen))
	return usage, true
}
