package scripted

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const keepAliveEvery = 5 * time.Second

// CallUsage is what every completed call reports, so that totals are easy to foresee.
func CallUsage() provider.Usage {
	return provider.Usage{Input: 1000, CacheRead: 2000, CacheWrite: 400, Output: 100}
}

// question is a request in either provider's form.
type question struct {
	Turn
	streamed bool
	// unscripted is the reply to a call that is the agent program's own business.
	unscripted []Step
}

// dialect reads one request and words the events of its reply.
type dialect interface {
	read(body []byte) (question, error)
	// begin also returns the usage that its events tell.
	begin() ([]object, provider.Usage)
	say(text string) []object
	run(command string) []object
	call(tool, arguments string) []object
	use(tool, arguments string) []object
	fail(failure Failure) []object
	// end also returns the whole reply, for a request that was not streamed.
	end() ([]object, object)
	keepAlive() []object
}

type reply struct {
	server  *Server
	request *Request
	w       http.ResponseWriter
	speaker dialect
	asked   question
	begun   bool
}

func (r *reply) play(ctx context.Context, steps []Step) {
	answered := false
	for _, step := range steps {
		if step.kind == stepFail {
			r.fail(step.failure.as(r.asked.Provider))
			return
		}
		r.begin()
		switch step.kind {
		case stepSay:
			r.send(r.speaker.say(step.text))
			answered = true
		case stepHold:
			r.wait(ctx, r.server.hold(step.text))
		case stepRun:
			switch {
			case step.own:
				r.send(r.speaker.use(step.tool, step.text))
			case step.tool != "":
				r.send(r.speaker.call(step.tool, step.text))
			default:
				r.send(r.speaker.run(step.text))
			}
			r.end()
			return
		default:
			panic(http.ErrAbortHandler)
		}
	}
	r.begin()
	// Claude Code asks again after a reply with nothing in it.
	if !answered {
		r.send(r.speaker.say("Done."))
	}
	r.end()
}

func (r *reply) begin() {
	if r.begun {
		return
	}
	r.begun = true
	events, usage := r.speaker.begin()
	if r.asked.streamed {
		r.server.record(r.request, http.StatusOK, usage)
		r.w.Header().Set("Content-Type", "text/event-stream")
	}
	r.send(events)
}

func (r *reply) fail(failure Failure) {
	if r.begun && r.asked.streamed {
		r.send(r.speaker.fail(failure))
		return
	}
	r.server.record(r.request, failure.Status, provider.Usage{})
	writeFailure(r.w, failure)
}

func (r *reply) wait(ctx context.Context, held *hold) {
	r.server.signal(held.reached)
	ticker := time.NewTicker(keepAliveEvery)
	defer ticker.Stop()
	for {
		select {
		case <-held.released:
			return
		case <-ctx.Done():
			panic(http.ErrAbortHandler)
		case <-ticker.C:
			r.send(r.speaker.keepAlive())
		}
	}
}

func (r *reply) end() {
	r.server.record(r.request, http.StatusOK, CallUsage())
	events, whole := r.speaker.end()
	r.send(events)
	if !r.asked.streamed {
		writeJSON(r.w, http.StatusOK, whole)
	}
}

// send ignores errors, which only mean that the caller has gone.
func (r *reply) send(events []object) {
	if !r.asked.streamed {
		return
	}
	for _, event := range events {
		data, _ := json.Marshal(event)
		if event == nil {
			data = []byte("[DONE]")
		}
		if name, named := event["type"]; named {
			_, _ = fmt.Fprintf(r.w, "event: %s\n", name)
		}
		_, _ = fmt.Fprintf(r.w, "data: %s\n\n", data)
	}
	_ = http.NewResponseController(r.w).Flush()
}

// offered is the tools that a request lists.
type offered []struct{ Name string }

// byOpenCode tells OpenCode, which has its own names for tools, from the other programs.
func (o offered) byOpenCode() bool { return slices.Contains(o, struct{ Name string }{"bash"}) }

// content is a message's body, which both providers take as a string or as a list of parts.
type content []part

type part struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]part)(c))
}

func (c content) text() string {
	texts := make([]string, len(c))
	for i, part := range c {
		texts[i] = part.Text + part.Content.text()
	}
	return strings.Join(texts, "\n")
}

// addedByProgram tells the context that both programs send as the user from what the user wrote.
func addedByProgram(text string) bool {
	for _, opening := range []string{"<system-reminder>", "<environment_context>", "<turn_aborted>", "# AGENTS.md instructions"} {
		if strings.HasPrefix(strings.TrimSpace(text), opening) {
			return true
		}
	}
	return false
}

// history builds a Turn from a request's messages, oldest first.
type history struct {
	turn                       Turn
	instructions, conversation strings.Builder
}

func (h *history) addMessage(role string, parts content) {
	if role == "system" || role == "developer" {
		h.instructions.WriteString(parts.text() + "\n")
		return
	}
	for _, part := range parts {
		if part.Type == "tool_result" {
			h.addResult(part.Content.text())
			continue
		}
		h.conversation.WriteString(part.Text + "\n")
		if role == "user" && part.Text != "" && !addedByProgram(part.Text) {
			h.turn.Prompt, h.turn.Results = part.Text, nil
		}
	}
}

func (h *history) addResult(text string) {
	h.conversation.WriteString(text + "\n")
	h.turn.Results = append(h.turn.Results, text)
}

func (h *history) asTurn(id provider.ID, model string) Turn {
	turn := h.turn
	turn.Provider, turn.Model = id, model
	turn.Instructions, turn.Conversation = h.instructions.String(), h.conversation.String()
	return turn
}
