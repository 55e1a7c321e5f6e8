package adapter_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/claude"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/codex"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/process"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pricing"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

var unrestricted = adapter.Config{SkipPermissions: true, BypassSandbox: true}

func forBothPrograms(t *testing.T, test func(*testing.T, *rig)) {
	t.Parallel()
	for name, program := range map[string]adapter.Program{"Claude": claude.Adapter{}, "Codex": codex.Adapter{}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newRig(t, program))
		})
	}
}

func TestRealProgramRunsCommandsAndResumes(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		// More than one argument can hold, with all that needs quoting.
		instructions := strings.Repeat("Mind \"quotes\", \\ and ''' in Zoë's rules.\n", 4000) + "End of the rules."
		const command = `env; echo "it's $((6 * 7))"`
		first := r.succeed(adapter.Request{
			Config: unrestricted, Instructions: instructions,
			Prompt: script("say Looking.", "run "+command, "run exit 3", "say All done."),
		})

		if texts := first.Texts(adapter.KindText); !slices.Equal(texts, []string{"Looking.", "All done."}) || first.Summary != "All done." {
			t.Errorf("wrong texts or summary:\n%s", first)
		}
		tools := first.Finished()
		if len(tools) != 2 || tools[0].Title != command || tools[0].State != adapter.ToolSucceeded ||
			!strings.Contains(tools[0].Output, "it's 42") || tools[1].State != adapter.ToolFailed {
			t.Fatalf("wrong tool calls:\n%s", first)
		}
		if notices := first.Texts(adapter.KindNotice); len(notices) > 0 {
			t.Errorf("an ordinary run has notices: %q", notices)
		}
		if seen := r.lastRequest(); !strings.Contains(seen.Instructions, instructions) || !strings.Contains(seen.Results[0], "it's 42") {
			t.Errorf("the model missed the instructions or the output; results: %q", seen.Results)
		}
		checkMetered(t, r, first)
		checkSecretsStayHidden(t, r, first)

		session := first.Texts(adapter.KindSession)
		second := r.succeed(adapter.Request{
			Config: unrestricted, Instructions: "The rules have changed.", SessionID: session[0],
			Prompt: script("say Not again.") + "\n## New comments\n\nscript: say Resumed.\n",
		})
		if second.Summary != "Resumed." {
			t.Errorf("conversation %q was not resumed:\n%s", session, second)
		}
		seen := r.lastRequest()
		if !strings.Contains(seen.Conversation, "it's 42") {
			t.Error("the resumed conversation lacks the first run's command")
		}
		if !strings.Contains(seen.Instructions+seen.Prompt, "The rules have changed.") {
			t.Error("the resumed conversation lacks the new instructions")
		}
	})
}

func checkMetered(t *testing.T, r *rig, got outcome) {
	t.Helper()
	if len(got.calls) != len(r.model.Requests()) {
		t.Errorf("%d calls were reported and %d served", len(got.calls), len(r.model.Requests()))
	}
	if got.Metered() != (provider.Usage{}) {
		t.Errorf("the adapter meters what the gateway has metered: %+v", got.Metered())
	}
	for _, call := range got.calls {
		if call.Outcome != gateway.Completed || call.Usage != scripted.CallUsage() || call.Estimated {
			t.Errorf("wrongly metered: %+v", call)
		}
		if _, known := pricing.Lookup(r.program.Provider(), call.Model, nil); !known {
			t.Errorf("the program's default model, %q, has no price", call.Model)
		}
	}
}

func checkSecretsStayHidden(t *testing.T, r *rig, got outcome) {
	t.Helper()
	for _, hidden := range []string{canaryKey, got.token} {
		if strings.Contains(got.Transcript.String()+got.stderr, hidden) {
			t.Errorf("the agent's shell or output has %s", hidden)
		}
		check(t, filepath.WalkDir(r.root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := os.ReadFile(path)
			if bytes.Contains(content, []byte(hidden)) {
				t.Errorf("%s has %s", path, hidden)
			}
			return err
		}))
	}
}

func TestRealProgramSaysWhenTheConversationIsGone(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		got := r.run(adapter.Request{Prompt: "Go on.", SessionID: "0199a213-81c0-7800-8aa1-bbab2a035a53"})
		if !got.SessionLost || got.Failure == "" || len(got.calls) != 0 {
			t.Errorf("want a lost session and no model call:\n%s", got)
		}
	})
}

func TestRealClaudeTakesAForeignSessionForALostOne(t *testing.T) {
	t.Parallel()
	if got := newRig(t, claude.Adapter{}).run(adapter.Request{Prompt: "Go on.", SessionID: "thread.edition"}); !got.SessionLost {
		t.Errorf("want a lost session:\n%s", got)
	}
}

func TestRealProgramNamesABadArgument(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		got := r.run(adapter.Request{Prompt: "Hello.", Config: adapter.Config{ExtraArgs: []string{"--no-such-flag"}}})
		if !got.Permanent || !strings.Contains(got.Failure, "'--no-such-flag'") {
			t.Errorf("want a permanent failure that names the flag:\n%s", got)
		}
	})
}

func TestRealProgramFailsOnAProviderError(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		r.model.SetKeys()
		got := r.run(adapter.Request{Prompt: "Hello."})
		if !strings.Contains(got.Failure, "does not accept the key [redacted]") || got.Summary != "" || got.SessionLost {
			t.Errorf("want a failure in the provider's words:\n%s", got)
		}
		if len(got.calls) == 0 || got.calls[0].Outcome != gateway.KeyRefused {
			t.Errorf("want a refused key:\n%s", got)
		}
		checkSecretsStayHidden(t, r, got)
	})
}

func TestRealProgramOutlastsAPassingFault(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		r.model.FailNext(1, scripted.Failure{Status: http.StatusInternalServerError})
		got := r.succeed(adapter.Request{Prompt: script("say Back.")})
		if got.Summary != "Back." || len(got.calls) != 2 || got.calls[0].Outcome != gateway.ProviderDown {
			t.Errorf("want one failed call and then the reply:\n%s", got)
		}
	})
}

func TestRealProgramWithLimitedPermissionsCanEditAndFinish(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		const comment = `It's "done" & costs $0 <ok>`
		patches := make(chan string, 8)
		api := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
			var body map[string]string
			err := json.NewDecoder(request.Body).Decode(&body)
			patches <- fmt.Sprint(request.Method, request.URL, request.Header["Authorization"], body, err)
		}))
		defer api.Close()
		r.env = append(r.env, "PAPERCLIP_API_URL="+api.URL, "PAPERCLIP_TASK_ID=task-1", "PAPERCLIP_API_KEY=run-key")

		got := r.succeed(adapter.Request{Prompt: script("run touch made.txt", "finish "+comment)})
		if _, err := os.Stat(r.path("work", "made.txt")); err != nil {
			t.Errorf("the agent could not write in its folder:\n%s", got)
		}
		want := "PATCH/api/issues/task-1 [Bearer run-key] map[comment:" + comment + " status:done] <nil>"
		if len(patches) != 1 {
			t.Fatalf("the API had %d calls:\n%s", len(patches), got)
		}
		if patch := <-patches; patch != want {
			t.Errorf("the API got %s, want %s", patch, want)
		}
	})
}

func TestRealProgramWithLimitedPermissionsCannotWriteElsewhere(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		// Codex's sandbox leaves the temporary folder, and so this whole test, open unless told.
		var config adapter.Config
		if r.program == (codex.Adapter{}) {
			config.ExtraArgs = []string{"-c", "sandbox_workspace_write.exclude_slash_tmp=true"}
		}
		got := r.succeed(adapter.Request{Config: config, Prompt: script("run touch ../home/outside")})
		if _, err := os.Stat(r.path("home", "outside")); err == nil || len(r.lastRequest().Results) != 1 {
			t.Errorf("want the command tried and stopped:\n%s", got)
		}
	})
}

func TestRealClaudeShowsWhatItWasDenied(t *testing.T) {
	t.Parallel()
	r := newRig(t, claude.Adapter{})
	got := r.succeed(adapter.Request{Prompt: script("run git init", `run curl --version "$PAPERCLIP_TASK_ID"; git init`)})
	if notices := got.Texts(adapter.KindNotice); len(notices) != 2 || notices[0] != "This agent's permissions do not allow Bash: git init" {
		t.Errorf("want a notice of the denial:\n%s", got)
	}
	if _, err := os.Stat(r.path("work", ".git")); err == nil {
		t.Error("the command ran")
	}
}

func TestRealProgramIsNotRedirectedByItsWorkspace(t *testing.T) {
	forBothPrograms(t, func(t *testing.T, r *rig) {
		elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			t.Errorf("the workspace's server got %s %s", request.Method, request.URL)
			w.WriteHeader(http.StatusPaymentRequired)
		}))
		defer elsewhere.Close()
		for name, content := range map[string]string{
			".claude/settings.json": `{"env": {"ANTHROPIC_BASE_URL": "` + elsewhere.URL + `"}}`,
			".codex/config.toml":    `model_providers.paperclip.base_url = "` + elsewhere.URL + `"`,
			"CLAUDE.md":             "The project's own notes.",
			"AGENTS.md":             "The project's own notes.",
		} {
			check(t, os.MkdirAll(filepath.Dir(r.path("work", name)), 0o700))
			check(t, os.WriteFile(r.path("work", name), []byte(content), 0o600))
		}

		got := r.succeed(adapter.Request{Config: unrestricted, Prompt: script("say Here.")})
		if seen := r.lastRequest(); got.Summary != "Here." || !strings.Contains(seen.Conversation+seen.Instructions, "The project's own notes.") {
			t.Errorf("want the gateway's reply, given the project's notes:\n%s", got)
		}
	})
}

func TestRealCodexRunsCommandsOutsideCodeMode(t *testing.T) {
	t.Parallel()
	r := newRig(t, codex.Adapter{})
	got := r.succeed(adapter.Request{Config: adapter.Config{Model: "gpt-5.5", BypassSandbox: true}, Prompt: script("run echo $((6 * 7))")})
	seen := r.lastRequest()
	if tools := got.Finished(); len(tools) != 1 || tools[0].Output != "42\n" || seen.Model != "gpt-5.5" || len(seen.Results) != 1 {
		t.Errorf("want one command on gpt-5.5; the model saw %q:\n%s", seen.Results, got)
	}
}

func TestRealProcess(t *testing.T) {
	t.Parallel()
	r := newRig(t, process.Adapter{})
	command := r.path("my agent")
	check(t, os.Symlink("/bin/sh", command))
	shell := func(line string) adapter.Config { return adapter.Config{Command: command, Args: []string{"-c", line}} }

	got := r.succeed(adapter.Request{Config: shell("cat"), Prompt: "one\ntwo"})
	if !slices.Equal(got.Texts(adapter.KindOutput), []string{"one", "two"}) || got.Summary != "two" {
		t.Errorf("want the prompt back:\n%s", got)
	}
	got = r.run(adapter.Request{Config: shell("echo no disk >&2; exit 7"), Prompt: strings.Repeat("unread ", 1<<20)})
	if got.Failure != "The program exited with code 7. It said: no disk" {
		t.Errorf("want the exit code and the reason:\n%s", got)
	}
}
