package app_test

import (
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func TestACrashLeavesNoToolCallOpen(t *testing.T) {
	t.Parallel()
	p := startProcess(t, keychaintest.Start(t).Env())
	p.connect(provider.OpenAI)
	issue := p.assign(p.addAgent("Mara", codexCLI.adapterType, nil), "script: run echo whole\nscript: run echo half; sleep 600")
	transcript := "/heartbeat-runs/" + p.until(issue+"/runs", "0.status", "running").Get("0.id").Str + "/transcript"
	p.until(transcript, `#(tool.title=="echo half; sleep 600").tool.state`, "running")
	p.kill()
	p.start()
	has(t, p.get(transcript).Get(`#(tool.state!="running")#.tool`), object{
		"#": 2, "0.state": "succeeded", "0.output": "whole\n", "1.state": "failed", "1.cutOff": true, "1.output": "",
	})
}
