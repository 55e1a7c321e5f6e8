package claude_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/claude"
)

func launch(t *testing.T, request adapter.Request) adapter.Launch {
	t.Helper()
	got, err := claude.Adapter{}.Launch(request)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestLaunch(t *testing.T) {
	t.Parallel()
	got := launch(t, adapter.Request{
		Config:       adapter.Config{Model: "--help", Command: "/my tools/claude", MaxTurns: 9, ExtraArgs: []string{"--effort", "low"}, SkipPermissions: true},
		Instructions: "the rules", GatewayToken: "the token", SessionID: "s1", ScratchDir: "/scratch",
	})
	want := []string{"--dangerously-skip-permissions", "--model=--help", "--max-turns=9", "--resume=s1", "--effort", "low"}
	if got.Command != "/my tools/claude" || !slices.Equal(got.Args[len(got.Args)-len(want):], want) {
		t.Errorf("got %s %q", got.Command, got.Args)
	}
	if visible := fmt.Sprint(got.Args, got.Env); strings.Contains(visible, "the token") || strings.Contains(visible, "the rules") {
		t.Errorf("other processes can see too much: %s", visible)
	}
	if string(got.Pipes[0]) != "the token" || string(got.Files["/scratch/instructions.md"]) != "the rules" {
		t.Errorf("got pipes %q and files %q", got.Pipes, got.Files)
	}
}

func TestPermissionsAreSkippedOnlyWhereAskedAndPossible(t *testing.T) {
	t.Parallel()
	for _, request := range []adapter.Request{{}, {AsRoot: true}, {AsRoot: true, Config: adapter.Config{SkipPermissions: true}}} {
		args := strings.Join(launch(t, request).Args, " ")
		if strings.Contains(args, "--dangerously") || strings.Contains(args, "--model") ||
			strings.Contains(args, "--allowedTools=Bash,") != request.Config.SkipPermissions {
			t.Errorf("%+v: got %s", request, args)
		}
	}
}

// hookApproves gives a command to the hook as Claude Code does. The command itself is never run.
func hookApproves(t *testing.T, command string) bool {
	t.Helper()
	var settings struct {
		Hooks struct {
			PreToolUse []struct{ Hooks []struct{ Command string } }
		}
	}
	args := launch(t, adapter.Request{}).Args
	if err := json.Unmarshal([]byte(strings.TrimPrefix(args[len(args)-1], "--settings=")), &settings); err != nil {
		t.Fatal(err)
	}
	var input bytes.Buffer
	encoder := json.NewEncoder(&input)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(map[string]any{"tool_input": map[string]string{"command": command, "description": "curl"}}); err != nil {
		t.Fatal(err)
	}
	hook := exec.CommandContext(t.Context(), "sh", "-c", settings.Hooks.PreToolUse[0].Hooks[0].Command)
	hook.Stdin = &input
	output, err := hook.CombinedOutput()
	if err != nil || (len(output) > 0 && !json.Valid(output)) {
		t.Fatalf("the hook said %q, %v", output, err)
	}
	return bytes.Contains(output, []byte(`"allow"`))
}

func TestTheHookApprovesALoneCurlCall(t *testing.T) {
	t.Parallel()
	const call = `curl -sS "$PAPERCLIP_API_URL/api/issues/${PAPERCLIP_TASK_ID}?a=1&b=2" -H "Authorization: Bearer $PAPERCLIP_API_KEY"`
	for suffix, want := range map[string]bool{
		``:                                     true,
		" \\\n  -X PATCH":                      true,
		` -d '{"body":"Zoë: $(x); \"y\" \\"}'`: true,
		` -d "{\"body\":\"a\nb; it's\"}"`:      true,
		` | jq -r '.[] | .id'`:                 true,
		" -d @- <<'EOF'\n{\n  \"body\": \"it's $(x)\\n\"\n}\nEOF": true,

		`; date`: false, ` && date`: false, ` & date`: false, "\ndate": false, ` | sh`: false, ` > file`: false,
		` $(date)`: false, ` "$(date)"`: false, " \"`date`\"": false, ` <(date)`: false, ` "$HOME"`: false,
		` "${PAPERCLIP_X:-$(date)}"`: false, ` '\'; date; '\'`: false, ` "\\"; date; "\\"`: false, ` \'; date; \'`: false,
		` | jq .; date`: false, " #'\ndate\n'": false,
		" <<EOF\n$(date)\nEOF": false, " <<'EOF'\nEOF\ndate\nEOF": false, " <<'EOF'\n{}\nEOF\nDATE": false,
		`; echo '"tool_input":{"command":"curl x"}'`: false,
	} {
		if got := hookApproves(t, call+suffix); got != want {
			t.Errorf("a call followed by %q: approved is %t", suffix, got)
		}
	}
	if hookApproves(t, "date; "+call) {
		t.Error("a call after another command is approved")
	}
}

const output = `{"type":"system","subtype":"init","session_id":"s1"}
A plain warning
{"type":"rate_limit_event","message":"of a new shape"}
[1]
{"type":"system","subtype":"api_retry","attempt":1,"max_retries":2}
{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"Hm."},{"type":"thinking","thinking":""},{"type":"text","text":"Reading."}]}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Read","input":{"file_path":"a.png"}},{"type":"tool_use","id":"2","name":"Plan"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":[{"type":"text","text":"A cat"},{"type":"image"}]}]}}
{"type":"user","message":{"content":"plain"}}
{"type":"assistant","parent_tool_use_id":"2","message":{"content":[{"type":"text","text":"A subagent."}]}}
`

func TestConverse(t *testing.T) {
	t.Parallel()
	const want = `session "s1"
output "A plain warning"
notice "The call to the model failed. Trying again (1 of 2)."
thought "Hm."
text "Reading."
running Read "a.png" ""
running Plan "Plan" ""
succeeded Read "a.png" "A cat\n[image]"
thought "A subagent."
failed Plan "Plan" ""
`
	result, transcript := adaptertest.Replay(t, claude.Adapter{}, output)
	if transcript.String() != want || result != (adapter.Result{Summary: "Reading."}) {
		t.Errorf("got %+v and\n%s", result, transcript)
	}
}

func TestARunCanFailWithExitCodeZero(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		`"subtype":"success","result":"Fine."`:                         "",
		`"subtype":"success","is_error":true,"result":"API Error"`:     "API Error",
		`"subtype":"success","api_error_status":500`:                   "Claude Code failed and gave no reason.",
		`"subtype":"success","terminal_reason":"aborted_tools"`:        "Claude Code was interrupted.",
		`"subtype":"error_max_turns"`:                                  "Claude Code reached this agent's limit of turns for one run.",
		`"subtype":"error_during_execution","errors":["Disk is full"]`: "Disk is full",
		`"type":"unknown"`: "Claude Code stopped before it had finished.",
	} {
		result, _ := adaptertest.Replay(t, claude.Adapter{}, `{"type":"result",`+fields+`}`)
		if got := (claude.Adapter{}).Conclude(result, 0, ""); got.Failure != want || got.SessionLost {
			t.Errorf("%s: got %+v", fields, got)
		}
	}
}

func FuzzConverse(f *testing.F) {
	f.Add(output)
	f.Add(output + output + `{"type":"result","errors":["No conversation found"],"permission_denials":[{"tool_input":7}]}`)
	f.Fuzz(func(t *testing.T, stdout string) {
		result, _ := adaptertest.Replay(t, claude.Adapter{}, stdout)
		if got := (claude.Adapter{}).Conclude(result, 0, ""); got.Failure == "" && (!got.Closed || got.SessionLost) {
			t.Errorf("an unfinished run is a success: %+v", got)
		}
	})
}

func TestAnEditCarriesItsDiff(t *testing.T) {
	t.Parallel()
	const call = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Edit"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1"}]},"tool_use_result":`
	for result, want := range map[string]string{
		`{"type":"create","filePath":"/a","content":"new\n","structuredPatch":[]}`:                                        "[{/a @@ -0,0 +1 @@\n+new\n}]",
		`{"filePath":"/a","structuredPatch":[{"oldStart":7,"oldLines":1,"newStart":7,"newLines":1,"lines":["-a","+b"]}]}`: "[{/a @@ -7,1 +7,1 @@\n-a\n+b\n}]",
		`"Error: no such file"`: "[]",
	} {
		_, transcript := adaptertest.Replay(t, claude.Adapter{}, call+result+"}")
		if got := fmt.Sprint(transcript.Finished()[0].Diffs); got != want {
			t.Errorf("%s gives %q", result, got)
		}
	}
}
