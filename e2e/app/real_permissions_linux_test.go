package app_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

func use(tool string, arguments object) string {
	encoded, _ := json.Marshal(arguments) // Strings always marshal.
	return "use " + tool + " " + string(encoded)
}

const pierPatch = "*** Begin Patch\n*** Update File: map.txt\n@@\n Reef\n-Quay\n+Pier\n*** End Patch"

func TestRealClaudeAsksIsStoppedAndResumes(t *testing.T) {
	askStopAndResume(t, provider.Anthropic, object{"provider": "acpx"}, func(file string) []string {
		return []string{use("Read", object{"file_path": file}), use("Edit", object{"file_path": file, "old_string": "Quay", "new_string": "Pier"})}
	})
}

func TestRealCodexAsksIsStoppedAndResumes(t *testing.T) {
	askStopAndResume(t, provider.OpenAI, object{"provider": "codex", "codexPermissionMode": "untrusted"}, func(string) []string {
		return []string{use("exec_command", object{"cmd": "apply_patch <<'EOF'\n" + pierPatch + "\nEOF"})}
	})
}

// askStopAndResume answers a native agent's cards in each way. edit returns the directives that
// turn the file's Quay into Pier.
func askStopAndResume(t *testing.T, account provider.ID, config object, edit func(file string) []string) {
	t.Parallel()
	folder := t.TempDir()
	file := filepath.Join(folder, "map.txt")
	adaptertest.WriteFile(t, file, "Reef\nQuay\n")
	p := startProcess(t, keychaintest.StartBus(t).Env())
	p.post("/instance/keychain/memory", nil)
	p.connect(account)
	config["cwd"] = folder
	steps := append([]string{"run touch once", "run touch denied", "run echo x >>tally", "run echo x >>tally"}, edit(file)...)
	issue := p.assign(p.addAgent("Mara", "paperclip_runner", config), "script: "+strings.Join(append(steps, "run touch stopped"), "\nscript: "))

	var cards []gjson.Result
	next := func(command string) gjson.Result {
		t.Helper()
		card := p.asked(1)
		has(t, card, object{"permission.command": command})
		cards = append(cards, card.Get("permission"))
		return card
	}
	p.permit(next("touch once"), "allow")
	p.permit(next("touch denied"), "deny")
	p.permit(next("echo x >>tally"), "always")
	p.permit(next(""), "allow")
	next("touch stopped")
	run := "/heartbeat-runs/" + p.get(issue).Get("activeRun.id").Str
	has(t, p.post(run+"/cancel", nil), object{"status": "cancelled"})
	p.asked(0)

	calls := p.get(run + "/transcript").Get(`#(tool.state%"*ed")#.tool|#(name!="Read")#`)
	has(t, calls, object{
		"#.state":      `["succeeded","failed","succeeded","succeeded","succeeded","failed"]`,
		"#.permission": `["allowed","denied","allowed","allowed","allowed"]`,
		"5.cutOff":     true, "5.output": "", "4.title": file,
	})
	for at, call := range []int{0, 1, 2, 4, 5} {
		equal(t, cards[at].Get("callId").Str, calls.Array()[call].Get("id").Str)
	}
	for _, shown := range []gjson.Result{cards[3], calls.Get("4")} {
		has(t, shown, object{"diffs.#": 1, "diffs.0.path": file, "diffs.0.patch": "@@ -1,2 +1,2 @@\n Reef\n-Quay\n+Pier\n"})
	}
	for name, want := range map[string]string{"once": "", "tally": "x\nx\n", "map.txt": "Reef\nPier\n"} {
		content, err := os.ReadFile(filepath.Join(folder, name))
		check(t, err)
		equal(t, string(content), want)
	}
	left, err := os.ReadDir(folder)
	check(t, err)
	equal(t, len(left), 3)

	p.create(issue+"/comments", object{"body": "script: finish Drawn."})
	resumed := p.settled(issue, 2)[0]
	has(t, resumed, object{"status": "succeeded", "usageJson.sessionReused": true, "usageJson.outputTokens": 2 * scripted.CallUsage().Output})
	contains(t, p.lastCall().Conversation, "touch denied")
	has(t, p.get("/heartbeat-runs/"+id(resumed)+"/transcript"), object{`#(tool.state%"*ed")#.tool.name`: `["paperclip_finish"]`})
	has(t, p.get(issue), object{"status": "done"})
}
