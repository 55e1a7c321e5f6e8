package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pricing"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

// vendor is a real agent program with its provider.
type vendor struct {
	adapterType, command string
	provider             provider.ID
}

var (
	claudeCode = vendor{"claude_local", "claude", provider.Anthropic}
	codexCLI   = vendor{"codex_local", "codex", provider.OpenAI}
)

func forEachVendor(t *testing.T, test func(*testing.T, vendor)) {
	t.Helper()
	t.Parallel()
	for _, one := range []vendor{claudeCode, codexCLI} {
		t.Run(one.command, func(t *testing.T) {
			t.Parallel()
			test(t, one)
		})
	}
}

// addReal adds an agent that runs the pinned program, named by its path so that no other is found.
func (w *world) addReal(v vendor) string {
	w.t.Helper()
	return w.addAgent("Mara", v.adapterType, object{"command": filepath.Join(adaptertest.BinDir(w.t), v.command), "engine": "cli"})
}

func (w *world) lastCall() scripted.Request {
	calls := w.model.Requests()
	return calls[len(calls)-1]
}

func TestARealAgentFinishesResumesAndIsMetered(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		w := startApp(t)
		connected := w.connect(v.provider)
		mara := w.addReal(v)
		w.expect(http.StatusOK, "PUT", "/agents/"+mara+"/instructions-bundle/file", object{"path": "AGENTS.md", "content": "Always use blue ink."})
		issue := w.assign(mara, "script: run echo first-$((40+2))\nscript: finish Drawn.")
		first := w.settled(issue, 1)[0]
		calls, usage := int64(len(w.model.Requests())), scripted.CallUsage()
		has(t, first, object{
			"status": "succeeded", "contextSnapshot.aiConnection.connectionId": connected.Get("connectionId").Str,
			"usageJson.outputTokens": calls * usage.Output, "usageJson.unknownModel": false,
		})
		has(t, w.get(w.company+"/costs/by-agent"), object{
			"#": 1, "0.agentId": mara, "0.inputTokens": calls * usage.Input, "0.cachedInputTokens": calls * usage.CacheRead, "0.apiRunCount": 1,
		})
		spent := first.Get("usageJson.costUsd").Float()
		equal(t, spent > 0, true)
		has(t, w.get(w.company+"/costs/summary"), object{"spendUsd": spent})
		has(t, w.get(issue+"/thread"), object{"cost.costUsd": spent, "comments.#.body": `["Drawn."]`, "comments.0.authorAgentId": mara})
		contains(t, w.get("/heartbeat-runs/"+id(first)+"/transcript").Raw, "first-42")
		contains(t, w.lastCall().Instructions, "Always use blue ink.")
		contains(t, w.lastCall().Instructions, "agent-hires")

		w.create(issue+"/comments", object{"body": "script: finish Again."})
		has(t, w.settled(issue, 2)[0], object{"status": "succeeded", "usageJson.sessionReused": true})
		contains(t, w.lastCall().Conversation, "first-42")
		contains(t, w.lastCall().Prompt, "Lantern Maps")

		check(t, os.RemoveAll(filepath.Join(w.dataDir, "agents", mara, v.adapterType)))
		w.create(issue+"/comments", object{"body": "script: finish Afresh."})
		has(t, w.settled(issue, 3)[0], object{"status": "succeeded", "sessionIdBefore": ""})
		lacks(t, w.lastCall().Conversation, "first-42")
		contains(t, w.lastCall().Prompt, "Drawn.")
		has(t, w.get(issue+"/comments"), object{"0.body": "Afresh."})
	})
}

func TestARateLimitWaitsForItsReset(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		w := startApp(t)
		w.connect(v.provider)
		w.model.FailNext(1, scripted.Failure{Status: 429, Headers: map[string]string{"Retry-After": "3600"}})
		issue := w.assign(w.addReal(v), "")
		waiting := w.until(issue, "wait.kind", "rate_limit")
		equal(t, waiting.Get("wait.until").Time().Sub(waiting.Get("wait.since").Time()).Round(time.Minute), time.Hour)
		w.create(issue+"/comments", object{"body": "Any news?"})
		w.quiet(issue)

		w.model.FailNext(1, scripted.Failure{Status: 429, Headers: map[string]string{"Retry-After": "1"}})
		w.post(issue+"/retry", nil)
		has(t, w.settled(issue, 3)[0], object{"status": "succeeded", "scheduledRetryAttempt": 0})
	})
}

func TestAFailingProviderBlocksTheTaskAfterItsRetries(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		w := startApp(t)
		w.connect(v.provider)
		w.model.FailNext(1000, scripted.Failure{Status: 500, Message: "Out of order", Headers: map[string]string{"Retry-After": "0"}})
		issue := w.assign(w.addReal(v), "")
		contains(t, w.until(issue, "status", "blocked").Get("wait.message").Str, "Out of order")
		has(t, w.settled(issue, 3)[0], object{"status": "failed", "errorCode": "provider_failed"})
	})
}

// addCaller adds a Claude agent whose program makes one model call, ignores the answer and
// claims success. With it a test can try many provider faults quickly.
func (w *world) addCaller(model string) string {
	w.t.Helper()
	request := `{"model":"` + model + `","stream":true,"max_tokens":9,"messages":[{"role":"user","content":"script: say hello"}]}`
	program := filepath.Join(w.t.TempDir(), "claude")
	check(w.t, os.WriteFile(program+".sh", fmt.Appendf(nil, `#!/bin/sh
curl -s -o /dev/null -H "x-api-key: $(cat <&3)" -d '%s' "$ANTHROPIC_BASE_URL/v1/messages" &&
  curl -s -o /dev/null -X PATCH -H "Authorization: Bearer $PAPERCLIP_API_KEY" -d "$FINISH" "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID"
echo '{"type":"result","subtype":"success","is_error":false,"result":"All good."}'
`, request), 0o600))
	// A copy made by another process is never open for writing in this one, which would fail the exec.
	check(w.t, exec.Command("install", "-m", "700", program+".sh", program).Run())
	return w.addAgent("Caller", "claude_local", object{"command": program})
}

func TestOnlyProviderErrorsIsNoSuccessWhateverTheExitCode(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.connect(provider.Anthropic)
	w.model.FailNext(1, scripted.Failure{Status: 400, Message: "No such model"})
	issue := w.assign(w.addCaller("claude-sonnet-4-6"), "")
	has(t, w.settled(issue, 1)[0], object{"status": "failed", "exitCode": 0, "error": "Anthropic rejected the request. No such model."})
	has(t, w.get(issue+"/comments"), object{"#.authorType": `["system"]`})
}

func TestBeingOfflineUsesUpNoRetry(t *testing.T) {
	t.Parallel()
	var offline atomic.Bool
	dropped := make(chan struct{}, 1000)
	w := startApp(t, func(w *world) {
		flaky := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
			if offline.Load() {
				dropped <- struct{}{}
				panic(http.ErrAbortHandler)
			}
			w.model.ServeHTTP(reply, request)
		}))
		t.Cleanup(flaky.Close)
		w.modelURL = flaky.URL
	})
	w.connect(provider.Anthropic)
	offline.Store(true)
	issue := w.assign(w.addReal(claudeCode), "")
	for range 10 {
		receive(t, dropped)
	}
	contains(t, w.until(issue, "wait.kind", "offline").Get("wait.message").Str, "Anthropic cannot be reached")
	offline.Store(false)
	has(t, w.settled(issue, 2)[0], object{"status": "succeeded", "scheduledRetryAttempt": 0})
}

func TestAStoppedCallIsStillBooked(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.connect(provider.Anthropic)
	issue := w.assign(w.addReal(claudeCode), "script: say Thinking it over\nscript: hold midway")
	receive(t, w.model.Reached("midway"))
	stopped := w.post("/heartbeat-runs/"+w.get(issue).Get("activeRun.id").Str+"/cancel", nil)
	has(t, stopped, object{"status": "cancelled", "usageJson.inputTokens": scripted.CallUsage().Input})
}

func TestAnUnknownModelIsFlaggedUntilItIsPriced(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.connect(provider.Anthropic)
	caller := w.addCaller("claude-unheard-of")
	w.patch("/agents/"+caller, object{"adapterConfig": object{"env": object{"FINISH": `{"status":"done"}`}}})
	highest, _ := pricing.Lookup(provider.Anthropic, "claude-unheard-of", nil)
	has(t, w.settled(w.assign(caller, ""), 1)[0], object{"usageJson.unknownModel": true, "usageJson.costUsd": money.Dollars(highest.Cost(scripted.CallUsage()))})
	has(t, w.get("/instance/prices"), object{"date": pricing.Date, "prices.0.model": "claude-unheard-of", "prices.0.source": "unknown"})

	price := object{"provider": "anthropic", "model": "claude-unheard-of", "input": 0, "output": 1}
	has(t, w.expect(http.StatusOK, "PUT", "/instance/prices", price), object{"prices.0.source": "override"})
	priced := w.settled(w.assign(caller, ""), 1)[0].Get("usageJson")
	has(t, priced, object{"unknownModel": false})
	equal(t, priced.Get("costUsd").Float(), float64(scripted.CallUsage().Output)/1e6)
	has(t, w.expect(http.StatusOK, "DELETE", "/instance/prices?provider=anthropic&model=claude-unheard-of", nil), object{"prices.0.source": "unknown"})
}

func TestTheGuidesExampleWorksEvenInTheCarefulMode(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		example := regexp.MustCompile(`(?ms)^    curl .*?^    JSON$`)
		w := startApp(t, func(w *world) {
			w.model = scripted.New(func(turn scripted.Turn) []scripted.Step {
				command := strings.ReplaceAll(strings.TrimSpace(example.FindString(turn.Instructions)), "\n    ", "\n")
				return turn.Remaining(scripted.Run(command), scripted.Say("Done."))
			}, canary)
			server := httptest.NewServer(w.model)
			t.Cleanup(server.Close)
			w.modelURL = server.URL
		})
		w.connect(v.provider)
		mara := w.addReal(v)
		w.patch("/agents/"+mara, object{"adapterConfig": object{"dangerouslySkipPermissions": false, "dangerouslyBypassApprovalsAndSandbox": false}})
		issue := w.assign(mara, "")
		w.until(issue+"/runs", "0.status", "succeeded")
		has(t, w.get(issue+"/comments"), object{"#.body": `["What I did, and where the result is."]`})
	})
}
