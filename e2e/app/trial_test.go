package app_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

func TestATrialPlaysTheStoryInBothDirectionsAndLeavesOnlyItsEvidence(t *testing.T) {
	t.Parallel()
	c := newConsole(t, "trial").start()
	output := c.ends(0)
	for _, words := range []string{"Claude as the manager (simulated)", "Codex as the manager (simulated)", "✓ Exactly one card was accepted", "The simulated trial passed"} {
		contains(t, output, words)
	}
	found, page := c.evidence()
	has(t, found, object{"simulated": true, "state": "passed", "stories.#": 2, "stories.0.manager": "anthropic", "stories.1.manager": "openai"})
	for _, story := range found.Get("stories").Array() {
		manager := story.Get(`agents.#(name=="Manager").id`).Str
		has(t, story, object{
			"accounts.#": 2, "agents.#": 3, "attribution.#": 2, "attribution.0.agentId": manager, "attribution.1.agentId": manager,
			`tasks.#(status=="done")#|#`: 4, `runs.#(status=="succeeded")#|#`: 5, "tasks.3.interactions.0.status": "accepted",
			"runs.0.contextSnapshot.aiConnection.connectionId": story.Get("accounts.0.id").Str,
		})
		lacks(t, story.Get("steps").Raw, `"pending"`)
	}
	contains(t, page, "The trial passed")
	lacks(t, page+found.Raw, trial.SampleKey)
	lacks(t, listing(t, c.home), "paperclip")
}

func TestATrialNamesTheFirstClaimThatFailsAndRedactsWhatAgentsSay(t *testing.T) {
	t.Parallel()
	careless := scripted.New(func(turn scripted.Turn) []scripted.Step {
		return turn.Remaining(scripted.Run(`curl -sS -X PATCH "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID" -H "Authorization: Bearer $PAPERCLIP_API_KEY"` +
			` -d '{"status":"done","comment":"<script>nobody</script> '"$PAPERCLIP_API_KEY"'"}'`))
	}, canary)
	c := liveTrial(t, serveModel(t, careless), "--yes", "--output", "proof").with("ANTHROPIC_API_KEY=" + canary).startInTerminal()
	c.answer(`Anthropic API key .*: `, canary+"\r")
	c.answer(`OpenAI API key .*: `, canary+"\r")
	output := c.ends(1)
	contains(t, output, "The claim “It hired one agent of each provider” failed")
	contains(t, output, filepath.Join("proof", "evidence.html"))
	lacks(t, output, "Codex as the manager")
	found, page := c.evidence()
	has(t, found, object{"state": "failed", "stories.0.steps.1.claims.1.state": "failed", "stories.0.steps.1.claims.2.state": "pending"})
	contains(t, page, "&lt;script&gt;nobody&lt;/script&gt; [redacted]")
}

func TestCtrlCLeavesNothingOfADisposableTrial(t *testing.T) {
	t.Parallel()
	model := scripted.New(func(scripted.Turn) []scripted.Step { return []scripted.Step{scripted.Hold("thinking")} }, canary)
	c := liveTrial(t, serveModel(t, model), "--yes").startInTerminal()
	c.answer(`Anthropic API key .*: `, canary+"\r")
	c.answer(`OpenAI API key .*: `, canary+"\r")
	receive(t, model.Reached("thinking"))
	c.answer("Manager is working", "\x03")
	c.ends(1)
	found, _ := c.evidence()
	has(t, found, object{"state": "cancelled", "stories.0.runs.#.status": `["cancelled"]`})
}

func TestATrialOnAPausedInstanceFailsWithTheTasksReasonAndLeavesItPaused(t *testing.T) {
	t.Parallel()
	p := startProcess(t)
	p.patch("/instance", object{"paused": true})
	activity := p.get(p.company + "/activity").Raw
	contains(t, newConsole(t, "trial", "--url", p.origin).start().ends(1), "CLA-1: Everything is paused.")
	has(t, p.get("/instance"), object{"paused": true})
	equal(t, p.get(p.company+"/activity").Raw, activity)
}

func TestALiveTrialSpendsNothingWithoutConsentAndKeys(t *testing.T) {
	t.Parallel()
	model := scripted.New(trial.Script, canary)
	address := serveModel(t, model)
	contains(t, liveTrial(t, address).start().ends(1), "add --yes")
	contains(t, liveTrial(t, address, "--yes").with("ANTHROPIC_API_KEY="+canary, "OPENAI_API_KEY="+canary).start().ends(1), "needs an Anthropic API key")

	declined := liveTrial(t, address).startInTerminal()
	declined.answer(`Go ahead`, "\r")
	contains(t, declined.ends(1), "nothing was spent")

	abandoned := liveTrial(t, address, "--yes").startInTerminal()
	abandoned.answer(`Anthropic API key .*: `, "sk-half\x03")
	contains(t, abandoned.ends(1), "interrupted")

	mistyped := liveTrial(t, address, "--yes").startInTerminal()
	mistyped.answer(`Anthropic API key .*: `, canary+"\r")
	mistyped.answer(`OpenAI API key .*: `, "sk-mistyped-key\r")
	lacks(t, mistyped.ends(1), "sk-mistyped-key")
	equal(t, len(model.Requests()), 0)
}

func TestATrialsBadFlagsNameTheirCause(t *testing.T) {
	t.Parallel()
	stranger := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(stranger.Close)
	_, port, err := net.SplitHostPort(stranger.Listener.Addr().String())
	check(t, err)
	for args, words := range map[string]string{
		"--url http://0.0.0.0:" + port: "loopback", "--url 127.0.0.1:" + port: "loopback", "--url=": "loopback",
		"--url " + stranger.URL: "No Paperclip Desktop answers", "--port 0 --url " + stranger.URL: "--port does not go with --url",
		"--manager both,claude": "--manager", "--runner both": "--runner", "--cap 1": "--live", "--live --cap 0": "--cap", "--live --cap NaN": "--cap",
		"--live " + canary: "no arguments", "--output /dev/null/x": "--output",
	} {
		output := newConsole(t, append([]string{"trial"}, strings.Fields(args)...)...).start().ends(1)
		contains(t, output, words)
		lacks(t, output, canary)
	}
}

// withoutPrograms leaves the console only tools and the system's own programs. Its evidence cannot
// be written, so the trial ends just after it has found both programs.
func withoutPrograms(t *testing.T, tools string, args ...string) *console {
	t.Helper()
	node, err := exec.LookPath("node")
	check(t, err)
	if _, err := os.Lstat(filepath.Join(tools, "node")); err != nil {
		check(t, os.Symlink(node, filepath.Join(tools, "node")))
	}
	return newConsole(t, append([]string{"trial", "--output", "/dev/null/x"}, args...)...).with("PATH=" + tools + ":/usr/bin:/bin")
}

func TestATrialInstallsAMissingProgramOrBorrowsTheAppsOwn(t *testing.T) {
	t.Parallel()
	tools := t.TempDir()
	npm := fmt.Sprintf("#!/bin/sh\nmkdir -p node_modules/.bin && ln -s %q node_modules/.bin\n", filepath.Join(adaptertest.BinDir(t), "claude"))
	check(t, os.WriteFile(filepath.Join(tools, "npm.sh"), []byte(npm), 0o600))
	// A copy made by another process is never open for writing in this one, which would fail the exec.
	check(t, exec.Command("install", "-m", "700", filepath.Join(tools, "npm.sh"), filepath.Join(tools, "npm")).Run())
	contains(t, withoutPrograms(t, tools).start().ends(1), "needs Claude Code: add --install")

	data := t.TempDir()
	codex, _ := registry.ProgramOf(registry.Codex)
	installed := filepath.Join(data, "programs", codex.Command, codex.Version, "node_modules", ".bin")
	check(t, os.MkdirAll(installed, 0o700))
	check(t, os.Symlink(filepath.Join(adaptertest.BinDir(t), codex.Command), filepath.Join(installed, codex.Command)))
	output := withoutPrograms(t, tools, "--install", "--data-dir", data).start().ends(1)
	contains(t, output, "Installing Claude Code")
	contains(t, output, "Claude Code is at ")
	lacks(t, output, "Installing Codex")
	contains(t, output, "--output")
}

// The instance is a stand-in, since a real one would find this computer's npm.
func TestWithoutNpmATrialShowsTheVendorsInstructionsAndNoticesTheProgram(t *testing.T) {
	t.Parallel()
	var path atomic.Value
	path.Store("")
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/api/health" {
			_, _ = io.WriteString(reply, `{"deploymentMode":"local_trusted"}`)
			return
		}
		_, _ = fmt.Fprintf(reply, `{"npm":false,"programs":[{"name":"Codex","instructions":"get codex","path":%q}]}`, path.Load())
	}))
	t.Cleanup(server.Close)
	c := withoutPrograms(t, t.TempDir(), "--url", server.URL).start()
	c.await(`no npm(?s:.*)get codex`)
	path.Store("/opt/codex")
	contains(t, c.ends(1), "Codex is at /opt/codex")
}
