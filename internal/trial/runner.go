package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// Runner is how the story's agents reach the app.
type Runner string

// The runners. Legacy agents call the API from their shell, and native ones use the app's tools.
const (
	Legacy Runner = "legacy"
	Native Runner = "native"
)

// Needs reports whether the story runs a program. The native runner reaches Claude Code through ACP.
func (r Runner) Needs(program Program) bool {
	return !program.Optional || (r == Native && program.AdapterType == registry.ClaudeACP)
}

// vendor is a provider with the program that runs on it.
type vendor struct {
	provider             provider.ID
	name                 string
	program, adapterType string
	// driven is the native runner's name for the program, and is empty on the legacy one.
	driven string
}

// vendors returns the manager's vendor and the other one.
func vendors(manager provider.ID, runner Runner) (own, other vendor) {
	claude := vendor{provider.Anthropic, "Claude", "Claude Code", registry.Claude, ""}
	codex := vendor{provider.OpenAI, "Codex", "Codex", registry.Codex, ""}
	if runner == Native {
		claude.adapterType, claude.driven = registry.Runner, "acpx"
		codex.adapterType, codex.driven = registry.Runner, "codex"
	}
	if manager == provider.OpenAI {
		return codex, claude
	}
	return claude, codex
}

// agent adds to the fields of a new agent those that put it on the vendor's program.
func (v vendor) agent(fields object) object {
	fields["adapterType"] = v.adapterType
	if v.driven != "" {
		fields["adapterConfig"] = object{"provider": v.driven}
	}
	return fields
}

func (v vendor) runs(one Agent) bool {
	return one.AdapterType == v.adapterType && (v.driven == "" || cmp.Or(one.Config.Driven, "codex") == v.driven)
}

// Program names what the agent runs on.
func (a Agent) Program() string {
	if programs := registry.ProgramsOf(a.AdapterType, adapter.Config{Runner: a.Config.Driven}); len(programs) > 0 {
		return programs[len(programs)-1].Name
	}
	return a.AdapterType
}

// nativeChapter is what the story claims besides on the native runner.
func (s *story) nativeChapter() chapter {
	return chapter{
		title:   "The agents worked through tools",
		outcome: "They claimed each outcome, and the app set the status.",
		claims: []claim{
			{"The manager hired through call_api", func(ctx context.Context) error { return s.checkUsed(ctx, s.hiring, "call_api", "agent-hires") }},
			{"It delegated through create_task", func(ctx context.Context) error { return s.checkUsed(ctx, s.hiring, "create_task", "") }},
			{"Every run was native, and every task was finished through paperclip_finish", s.checkClaimed},
		},
	}
}

// checkUsed looks in the transcripts of a task's runs for a call that succeeded.
func (s *story) checkUsed(ctx context.Context, task Task, tool, inTitle string) error {
	runs, err := s.runs(ctx, task)
	if err != nil {
		return err
	}
	for _, run := range runs {
		transcript, err := get[[]struct{ Tool adapter.ToolCall }](ctx, s.client, "/heartbeat-runs/"+run.ID+"/transcript")
		if err != nil {
			return err
		}
		for _, entry := range transcript {
			if call := entry.Tool; call.Name == tool && call.State == adapter.ToolSucceeded && strings.Contains(call.Title, inTitle) {
				return nil
			}
		}
	}
	return fmt.Errorf("no run of %s shows such a call", task.Identifier)
}

func (s *story) checkClaimed(ctx context.Context) error {
	for _, task := range []Task{s.hiring, s.naming, s.writing, s.review} {
		runs, err := s.runs(ctx, task)
		switch {
		case err != nil:
			return err
		case slices.ContainsFunc(runs, func(run Run) bool { return run.RuntimeMode != string(Native) }):
			return fmt.Errorf("%s has a run that was not native", task.Identifier)
		case !slices.ContainsFunc(runs, func(run Run) bool {
			return run.Result.Decision.Status == "done" && run.Result.Claim.Disposition == "done"
		}):
			return fmt.Errorf("no claim of a run set %s to done", task.Identifier)
		}
		if err := s.checkUsed(ctx, task, "paperclip_finish", ""); err != nil {
			return err
		}
	}
	return nil
}
