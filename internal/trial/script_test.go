package trial_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// converse plays a turn to its end, giving result for each command, and returns all that the model did.
func converse(t *testing.T, prompt, result string) string {
	t.Helper()
	var done strings.Builder
	for turn := (scripted.Turn{Prompt: prompt}); len(turn.Results) < 10; turn.Results = append(turn.Results, result) {
		steps := trial.Script(turn)
		after := scripted.Turn{Results: []string{result}}.Remaining(steps...)
		played := fmt.Sprint(steps[:len(steps)-len(after)])
		done.WriteString(played)
		if !strings.Contains(played, "curl -sS") {
			return done.String()
		}
	}
	t.Fatalf("the script never ends: %s", done.String())
	return ""
}

func TestTheScriptAlwaysEndsAndSaysWhatItIs(t *testing.T) {
	t.Parallel()
	const (
		record = `{"id":"1"}`
		mine   = "\n\nIt is checked out to you.\n"
		hiring = "\n## Task CLA-1: Hire a writer and a reviewer" + mine
		board  = "\n## New comments\n\nThe board wrote:\n\nAgain, please.\n"
	)
	for name, test := range map[string]struct{ prompt, result, want, unwanted string }{
		"no task":               {"Your timer fired.", record, "scripted model", "curl"},
		"another task":          {"## Task CLA-9: Build a site" + mine, record, "scripted model", "agent-hires"},
		"a quoted story task":   {"> ## Task CLA-1: Hire a writer and a reviewer\n\n## Task CLA-9: Other" + mine, record, `"status":"done"`, "agent-hires"},
		"a mention":             {"## Task CLA-3: Write a welcome note\n\nIt is done and is not checked out to you.\n", record, "scripted model", `"status"`},
		"a reopened task":       {"## Task CLA-3: Write a welcome note" + mine + board, record, "scripted model", "Welcome"},
		"a comment before work": {hiring + board, record, "agent-hires", `"status"`},
		"a half-done hiring":    {"Agents:\n- Writer: Writes, id 2\n" + hiring, record, `"name":"Reviewer"`, `"name":"Writer"`},
		"an open subtask":       {"- Subtask CLA-2 (todo): Name\n" + hiring + board, record, "/comments", `"status"`},
		"a refused call":        {hiring, `{"error":"Not allowed."}`, `"status":"blocked"`, "Reviewer"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if did := converse(t, test.prompt, test.result); !strings.Contains(did, test.want) || strings.Contains(did, test.unwanted) {
				t.Fatalf("want %q and no %q in: %s", test.want, test.unwanted, did)
			}
		})
	}
}
