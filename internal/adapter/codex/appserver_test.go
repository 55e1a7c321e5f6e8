package codex_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/codex"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

const handshake = `{"id":"initialize","result":{}}
{"id":"thread/start","result":{"thread":{"id":"t"},"model":"m"}}
{"id":"turn/start","result":{"turn":{"id":"u"}}}
`

const serverOutput = handshake + `A plain warning
{"method":"of/a/new/kind","params":{"item":7}}
{"method":"error","params":{"error":{"message":"Reconnecting... 1/2","additionalDetails":"Overloaded","codexErrorInfo":{"a":{}}},"willRetry":true}}
{"method":"item/completed","params":{"threadId":"t","item":{"id":"1","type":"reasoning","summary":["Hm."]}}}
{"method":"item/started","params":{"item":{"id":"2","type":"webSearch","query":""}}}
{"method":"item/completed","params":{"item":{"id":"2","type":"webSearch","query":"cats"}}}
{"method":"item/completed","params":{"item":{"id":"3","type":"mcpToolCall","server":"s","tool":"t","status":"failed","error":{"message":"Gone."}}}}
{"method":"item/completed","params":{"item":{"id":"4","type":"fileChange","status":"completed","changes":[{"path":"a","kind":{"type":"delete"},"diff":"x"}]}}}
{"method":"item/completed","params":{"threadId":"t","item":{"id":"5","type":"agentMessage","text":"Done."}}}
{"method":"item/completed","params":{"threadId":"spawned","item":{"id":"6","type":"agentMessage","text":"A subagent."}}}
{"method":"turn/completed","params":{"threadId":"spawned","turn":{"status":"failed"}}}
{"method":"turn/completed","params":{"threadId":"t","turn":{"status":"completed"}}}
`

func TestAppServerConverse(t *testing.T) {
	t.Parallel()
	const want = `session "t.e3b0c44298fc1c14"
output "A plain warning"
notice "Reconnecting... 1/2 (Overloaded)"
thought "Hm."
running WebSearch "" ""
running WebSearch "cats" ""
succeeded WebSearch "cats" ""
running t "s: t" ""
failed t "s: t" "Gone."
running Edit "a" ""
succeeded Edit "a" ""
text "Done."
thought "A subagent."
`
	result, transcript := adaptertest.Replay(t, codex.AppServer{}, serverOutput)
	if transcript.String() != want || result != (adapter.Result{Summary: "Done.", Closed: true}) {
		t.Errorf("got %+v and\n%s", result, transcript)
	}
}

func TestAnAppServerCanFailWithExitCodeZero(t *testing.T) {
	t.Parallel()
	const ended = handshake + `{"method":"turn/completed","params":{"threadId":"t","turn":%s}}`
	for stdout, want := range map[string]string{
		`{"id":"thread/start","error":{"message":"required MCP servers failed to initialize: paperclip: Transport<A<B>>"}}`: "Codex could not reach the app's tools. The raw log has its reason.",
		handshake: "Codex stopped before it had finished.",
		`{"id":"thread/start","error":{"message":"No tools."}}`: "Codex could not start: No tools.",
		`{"id":"thread/start","result":{}}`:                     "Codex could not start: it named no conversation.",
		fmt.Sprintf(ended, `{"status":"interrupted"}`):          "Codex was interrupted.",
		fmt.Sprintf(ended, `{"status":"failed"}`):               "Codex failed and gave no reason.",
	} {
		result, _ := adaptertest.Replay(t, codex.AppServer{}, stdout)
		if got := (codex.AppServer{}).Conclude(result, 0, ""); got.Failure != want || got.SessionLost {
			t.Errorf("%s: got %+v", stdout, got)
		}
	}
}

func TestAnAppServerGetsAnAnswerToEachRequestAndAnInterrupt(t *testing.T) {
	t.Parallel()
	sent, stdin := io.Pipe()
	stdout, server := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go codex.AppServer{}.Converse(ctx, adapter.Request{}, stdin, stdout, func(event adapter.Event) {
		if event.Kind == adapter.KindOutput {
			cancel()
		}
	})
	defer server.Close()
	_, _ = io.WriteString(server, handshake+`{"id":0,"method":"mcpServer/elicitation/request"}`+"\n"+`{"id":"x","method":"unknown"}`+"\nstop\n")
	all, _ := io.ReadAll(sent)
	const want = `["decline",-32601,{"threadId":"t","turnId":"u"}]`
	if got := gjson.Get("["+strings.ReplaceAll(string(all), "\n{", ",{")+"]", `[4.result.action,5.error.code,6.params]`).Raw; got != want {
		t.Errorf("got %s from\n%s", got, all)
	}
}

func TestAppServerLaunchHoldsNoTokenAndRefusesAnUnknownMode(t *testing.T) {
	t.Parallel()
	request := adapter.Request{GatewayToken: "hidden", Tools: &adapter.ToolServer{Token: "hidden"}}
	if launch, err := (codex.AppServer{}).Launch(request); err != nil || strings.Contains(fmt.Sprintf("%s", launch), "hidden") {
		t.Errorf("got %s, %v", launch, err)
	}
	request.Config.CodexPermissionMode = "sometimes"
	if _, err := (codex.AppServer{}).Launch(request); fault.KindOf(err) != fault.Refused {
		t.Errorf("got %v", err)
	}
}

func FuzzAppServer(f *testing.F) {
	f.Add(serverOutput)
	f.Add(handshake + `{"id":0,"method":"item/fileChange/requestApproval","params":{"itemId":"1"}}
{"id":1,"method":"item/commandExecution/requestApproval","params":{"itemId":"2","command":"sh -c 'a'","cwd":"/"}}
{"method":"item/commandExecution/outputDelta","params":{"itemId":"2","delta":"x"}}
{"method":"item/started","params":{"item":{"id":"3","type":"mcpToolCall","server":"paperclip","tool":"call_api","arguments":{"body":{}}}}}`)
	f.Fuzz(func(t *testing.T, stdout string) {
		result, _ := adaptertest.Replay(t, codex.AppServer{}, stdout)
		if got := (codex.AppServer{}).Conclude(result, 0, ""); got.Failure == "" && (!got.Closed || got.SessionLost) {
			t.Errorf("an unfinished run is a success: %+v", got)
		}
	})
}
