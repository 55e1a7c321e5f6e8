// Package process runs any program as an agent. The program gets the prompt on its standard
// input, its output is the transcript, and its exit code is the verdict.
package process

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Adapter is the adapter of type process.
type Adapter struct{}

var _ adapter.Program = Adapter{}

// Provider implements adapter.Adapter.
func (Adapter) Provider() provider.ID { return "" }

// Validate implements adapter.Adapter.
func (Adapter) Validate(config adapter.Config) error {
	if strings.TrimSpace(config.Command) == "" {
		return fault.New(fault.Refused, "This agent has no program to run. Give it one in its command setting.")
	}
	return config.ValidateProgram()
}

// Launch implements adapter.Program. No shell is involved: a command with spaces is a path.
func (a Adapter) Launch(request adapter.Request) (adapter.Launch, error) {
	config := request.Config
	if err := a.Validate(config); err != nil {
		return adapter.Launch{}, err
	}
	return adapter.Launch{Command: config.Command, Args: slices.Concat(config.Args, config.ExtraArgs)}, nil
}

// Converse implements adapter.Program. The last line that is not blank is the summary.
func (Adapter) Converse(_ context.Context, request adapter.Request, stdin io.WriteCloser, stdout io.Reader, emit func(adapter.Event)) adapter.Result {
	var last string
	failure := adapter.Exchange(request.Prompt, stdin, stdout, emit, func(line []byte) {
		text := strings.ToValidUTF8(string(line), "\uFFFD")
		if strings.TrimSpace(text) != "" {
			last = text
		}
		emit(adapter.Event{Kind: adapter.KindOutput, Text: text})
	})
	return adapter.Result{Summary: adapter.OneLine(last), Failure: failure, Closed: true}
}

// Conclude implements adapter.Program.
func (Adapter) Conclude(result adapter.Result, exitCode int, stderrTail string) adapter.Result {
	return adapter.Conclude("The program", result, exitCode, stderrTail)
}
