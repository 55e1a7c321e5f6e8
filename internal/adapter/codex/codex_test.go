package codex_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/codex"
)

func launch(t *testing.T, request adapter.Request) adapter.Launch {
	t.Helper()
	got, err := codex.Adapter{}.Launch(request)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestLaunch(t *testing.T) {
	t.Parallel()
	got := launch(t, adapter.Request{
		Config:       adapter.Config{Model: "--help", ExtraArgs: []string{"--ephemeral"}},
		Instructions: "the rules", GatewayToken: "the token", SessionID: "--last.0",
	})
	want := []string{"--sandbox=workspace-write", "--model=--help", "--ephemeral", "resume", "--", "--last", "-"}
	if got.Command != "codex" || !slices.Equal(got.Args[len(got.Args)-len(want):], want) {
		t.Errorf("got %s %q", got.Command, got.Args)
	}
	if args := fmt.Sprint(got.Args); strings.Contains(args, "the token") || strings.Contains(args, "the rules") {
		t.Errorf("other processes can see too much: %s", args)
	}
}

func TestOverlappingRunsNeverDisagreeAboutAFile(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for i, instructions := range []string{"old", "old", "new"} {
		run := fmt.Sprint("run-", i)
		request := adapter.Request{RunID: run, GatewayURL: run, GatewayToken: run, SessionID: run, Config: adapter.Config{Model: run}, Instructions: instructions}
		for path, content := range launch(t, request).Files {
			if earlier, written := files[path]; written && earlier != string(content) {
				t.Errorf("%s holds %q for one run and %q for another", path, earlier, content)
			}
			files[path] = string(content)
		}
	}
	if len(files) != 2 {
		t.Errorf("want a file for each set of instructions, got %q", files)
	}
}

func TestInstructionsAreRepeatedOnlyOnceTheyChange(t *testing.T) {
	t.Parallel()
	session := ""
	for i, run := range []struct {
		instructions string
		repeated     bool
	}{{"old rules", false}, {"old rules", false}, {"new rules", true}, {"new rules", false}} {
		var transcript adaptertest.Transcript
		sent, stdin := io.Pipe()
		request := adapter.Request{Prompt: "Go\xff", Instructions: run.instructions, SessionID: session}
		codex.Adapter{}.Converse(t.Context(), request, stdin, strings.NewReader(`{"type":"thread.started","thread_id":"t1"}`), transcript.Add)
		prompt, _ := io.ReadAll(sent)
		if strings.Contains(string(prompt), run.instructions) != run.repeated || !strings.HasSuffix(string(prompt), "Go\uFFFD") {
			t.Errorf("run %d got the prompt %q", i, prompt)
		}
		session = transcript.Texts(adapter.KindSession)[0]
	}
}

const output = `A plain warning
{"type":"item.completed","item":{"id":"0","type":"of_a_new_kind","result":7}}
{"type":"error","message":"Reconnecting... 1/2"}
{"type":"item.completed","item":{"id":"1","type":"reasoning","text":"Hm."}}
{"type":"item.started","item":{"id":"2","type":"command_execution","command":"/bin/zsh -lc 'echo '\"it's \\$x\"","exit_code":null}}
{"type":"item.completed","item":{"id":"2","type":"command_execution","aggregated_output":"no","exit_code":1}}
{"type":"item.completed","item":{"id":"3","type":"command_execution","command":"bash -c a b","status":"declined"}}
{"type":"item.completed","item":{"id":"4","type":"file_change","changes":[{"path":"a","kind":"add"},{"path":"b","kind":"update"}]}}
{"type":"item.started","item":{"id":"5","type":"web_search","query":""}}
{"type":"item.completed","item":{"id":"5","type":"web_search","query":"cats"}}
{"type":"item.completed","item":{"id":"6","type":"mcp_tool_call","server":"s","tool":"t","result":{"content":[{"text":"ok"}]}}}
{"type":"item.started","item":{"id":"7","type":"command_execution","command":"/bin/bash -lc ls"}}
{"type":"item.completed","item":{"id":"7","type":"command_execution","aggregated_output":"so far","exit_code":null,"status":"completed"}}
{"type":"item.completed","item":{"id":"8","type":"agent_message","text":"Done."}}
`

func TestConverse(t *testing.T) {
	t.Parallel()
	const want = `output "A plain warning"
notice "Reconnecting... 1/2"
thought "Hm."
running Shell "echo it's $x" ""
failed Shell "echo it's $x" "no"
running Shell "bash -c a b" ""
failed Shell "bash -c a b" ""
notice "This agent's permissions do not allow: bash -c a b"
running Edit "a, b" ""
succeeded Edit "a, b" ""
running WebSearch "cats" ""
succeeded WebSearch "cats" ""
running t "s: t" ""
succeeded t "s: t" "ok"
running Shell "ls" ""
text "Done."
failed Shell "ls" ""
`
	result, transcript := adaptertest.Replay(t, codex.Adapter{}, output)
	if transcript.String() != want || result != (adapter.Result{Summary: "Done."}) {
		t.Errorf("got %+v and\n%s", result, transcript)
	}
}

func TestARunCanFailWithExitCodeZero(t *testing.T) {
	t.Parallel()
	for stdout, want := range map[string]string{
		`{"type":"turn.completed"}`: "",
		`{"type":"turn.failed"}`:    "Codex failed and gave no reason.",
		`{"type":"turn.started"}`:   "Codex stopped before it had finished.",
		`{"type":"turn.failed","error":{"message":"{\"error\":{\"message\":\"No such model.\"}}"}}`: "No such model.",
	} {
		result, _ := adaptertest.Replay(t, codex.Adapter{}, stdout)
		if got := (codex.Adapter{}).Conclude(result, 0, ""); got.Failure != want {
			t.Errorf("%s: got %+v", stdout, got)
		}
	}
}

func FuzzConverse(f *testing.F) {
	f.Add(output)
	f.Add(output + output + `{"type":"turn.completed"}`)
	f.Fuzz(func(t *testing.T, stdout string) {
		result, _ := adaptertest.Replay(t, codex.Adapter{}, stdout)
		if got := (codex.Adapter{}).Conclude(result, 0, ""); got.Failure == "" && !got.Closed {
			t.Errorf("an unfinished run is a success: %+v", got)
		}
	})
}
