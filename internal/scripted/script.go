// Package scripted is a model server that follows a script. It speaks Anthropic's Messages
// API and OpenAI's Responses API well enough to drive the real Claude Code, Codex and
// OpenCode, with no network and at no cost.
package scripted

import (
	"net/http"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Turn is what the model has been shown.
type Turn struct {
	Provider provider.ID
	Model    string
	// Prompt is the user's latest message, without what the agent program adds to it.
	Prompt string
	// Instructions holds the system and developer messages.
	Instructions string
	// Conversation is the text of every other message and command result, oldest first.
	Conversation string
	// Results holds what each command run since Prompt gave back, as the program words it.
	Results []string
}

// Script decides the model's next reply, whose steps are played in order. The reply stops at
// the first Run, and the script is asked again with the command's result. A reply without
// a Run ends the agent's turn. Calls can overlap.
type Script func(Turn) []Step

// Remaining returns those of a turn's steps that come after the commands already run.
func (t Turn) Remaining(steps ...Step) []Step {
	for played := 0; played < len(t.Results) && len(steps) > 0; steps = steps[1:] {
		if steps[0].kind == stepRun {
			played++
		}
	}
	return steps
}

type stepKind int

const (
	stepSay stepKind = iota
	stepRun
	stepHold
	stepFail
	stepCut
)

// Step is one thing that the model does.
type Step struct {
	kind    stepKind
	text    string
	failure Failure
	// tool, with stepRun, is called in place of the shell, and text is then its arguments.
	tool string
	// own says that tool is the program's, and not the app's.
	own bool
}

// Say streams text.
func Say(text string) Step { return Step{kind: stepSay, text: text} }

// Run asks the agent to run a shell command, and waits for it to end.
func Run(command string) Step { return Step{kind: stepRun, text: command} }

// Call asks the agent to call one of the app's tools. To a Script it counts as a Run.
func Call(tool string, arguments map[string]any) Step {
	return Step{kind: stepRun, tool: tool, text: jsonText(arguments)}
}

// Use is Call for a tool of the program's own, by the name that the program gives it.
func Use(tool string, arguments map[string]any) Step {
	return Step{kind: stepRun, tool: tool, text: jsonText(arguments), own: true}
}

// Hold keeps the reply open until Server.Release is called with name.
func Hold(name string) Step { return Step{kind: stepHold, text: name} }

// Fail answers with an error status or, once the reply has begun, with an error event.
func Fail(failure Failure) Step { return Step{kind: stepFail, failure: failure} }

// Cut drops the connection in the middle of the reply.
func Cut() Step { return Step{kind: stepCut} }

// Failure is an error in the provider's own shape.
type Failure struct {
	Status int `json:"status"`
	// Type and Message default to what the provider sends with Status. Status 402 stands for
	// an empty balance, and is sent as each provider really sends that.
	Type    string            `json:"type"`
	Message string            `json:"message"`
	Headers map[string]string `json:"headers"`
}

// usualFailure returns what a provider typically means by status.
func usualFailure(id provider.ID, status int) Failure {
	pick := func(anthropic, openAI string) string {
		if id == provider.Anthropic {
			return anthropic
		}
		return openAI
	}
	const overloaded = 529
	failure := Failure{Status: status, Type: "invalid_request_error", Message: "The scripted model turned this request down."}
	switch {
	case status == http.StatusUnauthorized:
		failure.Type, failure.Message = pick("authentication_error", "invalid_api_key"), "The scripted model does not accept this key."
	case status == http.StatusPaymentRequired && id == provider.Anthropic:
		failure.Status, failure.Message = http.StatusBadRequest, "Your credit balance is too low."
	case status == http.StatusPaymentRequired:
		failure = Failure{Status: http.StatusTooManyRequests, Type: "insufficient_quota", Message: "You have no credit left."}
	case status == http.StatusTooManyRequests:
		failure.Type, failure.Message = pick("rate_limit_error", "rate_limit_exceeded"), "The scripted model's rate limit is reached."
	case status == overloaded:
		failure.Type, failure.Message = pick("overloaded_error", "server_is_overloaded"), "The scripted model is overloaded."
	case status >= http.StatusInternalServerError:
		failure.Type, failure.Message = pick("api_error", "server_error"), "The scripted model failed."
	}
	return failure
}

func isErrorStatus(status int) bool { return status >= 400 && status <= 599 }
