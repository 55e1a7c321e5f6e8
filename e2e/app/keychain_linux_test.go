package app_test

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/adaptertest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/keychain/keychaintest"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

// These tests run the binary on a keychain of their own, which is GNOME Keyring.

func TestARealAgentResumesItsConversationAfterAKill(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		p := startProcess(t, keychaintest.Start(t).Env())
		p.connect(v.provider)
		issue := p.assign(p.addAgent("Mara", v.adapterType, nil), "script: run echo before-$((40+2))\nscript: hold midway\nscript: finish Done.")
		receive(t, p.model.Reached("midway"))
		p.kill()
		p.model.Release("midway")
		p.start()
		runs := p.settled(issue, 2)
		has(t, runs[0], object{"status": "succeeded", "sessionIdBefore": runs[1].Get("sessionIdAfter").Str, "usageJson.sessionReused": true})
	})
}

func TestAProgramOnTheLoginShellsPathIsFoundWhenItAppears(t *testing.T) {
	t.Parallel()
	tools, home := filepath.Join(t.TempDir(), "outils d'été"), t.TempDir()
	check(t, os.Mkdir(tools, 0o700))
	check(t, os.WriteFile(filepath.Join(home, ".profile"), fmt.Appendf(nil, "export PATH=%q:$PATH\n", tools), 0o600))
	p := startProcess(t, "HOME="+home, "PATH=/nowhere", keychaintest.Start(t).Env())
	if found := p.get("/instance").Get(`programs.#(adapterType=="claude_local").path`).Str; found != "" {
		t.Fatalf("this test needs a machine with no Claude Code in a system folder, and there is %s", found)
	}
	p.connect(provider.Anthropic)
	issue := p.assign(p.addAgent("Mara", "claude_local", nil), "")
	p.until(issue, "wait.message", "Waiting for Claude Code to be installed.")
	check(t, os.Symlink(filepath.Join(adaptertest.BinDir(t), "claude"), filepath.Join(tools, "claude")))
	has(t, p.settled(issue, 1)[0], object{"status": "succeeded"})
}

func TestACrashJustAfterConnectingStillResumesOnce(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	p := startProcess(t, keyring.Env())
	issue := p.assign(p.addFinisher(), "")
	card := p.card(issue)
	p.patch("/instance", object{"paused": true})
	p.create(p.company+"/ai-connections", forCard(card, "New"))
	p.kill()
	p.start()
	p.create(p.company+"/ai-connections", forCard(card, "New"))
	p.patch("/instance", object{"paused": false})
	has(t, p.settled(issue, 2)[0], object{"status": "succeeded"})
	has(t, p.get(p.company+"/ai-connections"), object{"connections.#": 1})
	equal(t, len(keyring.Items()), 1)
}

func TestAnAccountIsReusedWithoutPastingItsKey(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	p := startProcess(t, keyring.Env())
	theirs := p.create(p.addCompany("Other")+"/ai-connections", account(provider.Anthropic, canary))
	issue := p.assign(p.addFinisher(), "")
	card := p.card(issue)
	has(t, p.get(p.company+"/ai-connections"), object{"connections": "[]", "available.#": 1})
	p.post(card+"/complete", object{"connectionId": p.get(card + "/setup-options").Get("existingConnections.0.id").Str})
	p.until(issue, "status", "done")

	ours := p.post(p.company+"/ai-connections/"+theirs.Get("connectionId").Str+"/grant", nil)
	p.remove(theirs)
	equal(t, len(keyring.Items()), 1)
	p.remove(ours)
	equal(t, len(keyring.Items()), 0)
}

func TestDeletingACompanyLeavesNothingOfIt(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	w := startProcess(t, keyring.Env()).world
	kept := w.company
	shared := w.connect(provider.OpenAI).Get("connectionId").Str
	rows, files := w.rowCounts(), w.files()

	w.company = w.addCompany("Doomed")
	w.arrive(w.origin)
	w.connect(provider.Anthropic)
	w.post(w.company+"/ai-connections/"+shared+"/grant", nil)
	_, live := w.populate()
	gone := live.stubborn()
	w.expect(http.StatusOK, "DELETE", w.company, nil)

	receive(t, gone)
	w.expect(http.StatusNotFound, "GET", w.company, nil)
	equal(t, fmt.Sprint(w.rowCounts()), fmt.Sprint(rows))
	equal(t, fmt.Sprint(w.files()), fmt.Sprint(files))
	equal(t, len(keyring.Items()), 1)
	has(t, w.get(kept+"/ai-connections"), object{"connections.#.status": `["connected"]`})
}

func TestSecretsAreOnlyInTheKeychainAndLeaveNoItem(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	p := startProcess(t, keyring.Env())
	route, printer := p.addSecret("Printer token", "the first value")
	p.post(route+"/rotate", object{"value": canary})
	p.expect(http.StatusConflict, "POST", p.company+"/secrets", object{"name": "Printer token", "value": "refused"})
	doomed, _ := p.addSecret("Old", "x")
	mara := p.addPuppet("Mara", object{"env": object{"INK": printer}})
	routine := p.addRoutine(mara.id, nil)
	hook := p.addWebhook(routine, "bearer")
	hook.secret = p.post(hook.trigger+"/rotate-secret", nil).Get("secretMaterial.webhookSecret").Str
	p.expect(http.StatusOK, "DELETE", p.addWebhook(routine, "bearer").trigger, nil)
	equal(t, len(keyring.Items()), 3)

	keyring.Lock()
	p.as(hook.secret).expect(http.StatusServiceUnavailable, "POST", hook.route, nil)
	p.expect(http.StatusServiceUnavailable, "POST", route+"/rotate", object{"value": "not stored"})
	p.expect(http.StatusOK, "DELETE", doomed, nil)
	issue := p.assign(mara.id, "")
	p.until(issue, "wait.kind", "keychain")
	keyring.Unlock()
	live := receive(t, mara.runs)
	equal(t, live.env["INK"], canary)
	live.patch(issue, object{"status": "done"})
	live.exit <- "env"
	p.settled(issue, 1)
	p.huntCanaries(map[string]string{"companies": path.Base(p.company), "agents": mara.id, "heartbeat-runs": path.Base(live.route())})

	p.expect(http.StatusOK, "DELETE", p.company, nil)
	equal(t, len(keyring.Items()), 0)
}

func TestAnAgentProgramCanUseASecretThatItsLogsLack(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		p, workspace := startProcess(t, keychaintest.Start(t).Env()), t.TempDir()
		p.connect(v.provider)
		_, printer := p.addSecret("Printer token", printerToken)
		mara := p.addAgent("Mara", v.adapterType, object{"cwd": workspace, "env": object{"PRINTER_TOKEN": printer}})
		issue := p.assign(mara, "script: run printenv PRINTER_TOKEN | tee used.txt\nscript: finish Printed.")
		run := "/heartbeat-runs/" + p.settled(issue, 1)[0].Get("runId").Str
		used, err := os.ReadFile(filepath.Join(workspace, "used.txt"))
		check(t, err)
		equal(t, string(used), printerToken+"\n")
		for _, route := range []string{run + "/log", run + "/transcript"} {
			contains(t, p.get(route).Raw, "[redacted]")
			lacks(t, p.get(route).Raw, "9e7b-77aa")
		}
	})
}

func TestATestDriveLeavesNothing(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		w := newWorld(t)
		c := w.drive([]string{keyring.Env()})
		lacks(t, w.origin+"/", ":3100/")
		w.connect(provider.Anthropic)
		mara := w.addPuppet("Mara")
		w.assign(mara.id, "")
		gone := mara.next(t, "issue_assigned").stubborn()
		c.signal(signal).ends(0)
		receive(t, gone)
		equal(t, listing(t, c.home)+listing(t, c.command.Dir), "")
		equal(t, len(keyring.Items()), 0)
	}
}

func TestATestDriveWithAFolderKeepsItsOwnHistoryAndKeys(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	mine := startProcess(t, keyring.Env())
	mine.connect(provider.Anthropic)
	myItem := keyring.Items()[0]

	w := newWorld(t)
	first := w.drive([]string{keyring.Env()}, "--data-dir", w.dataDir)
	connected := w.connect(provider.Anthropic)
	issue := w.addIssue(object{"title": "Kept"})
	first.signal(syscall.SIGINT).ends(0)
	equal(t, len(keyring.Items()), 2)

	w.drive([]string{keyring.Env()}, "--data-dir", w.dataDir)
	has(t, w.get(issue), object{"title": "Kept"})
	accountID := connected.Get("connectionId").Str
	w.post(w.company+"/ai-connections/"+accountID+"/check", nil)
	w.expect(http.StatusOK, http.MethodDelete, "/tool-connections/"+accountID+"/grants/"+connected.Get("grantId").Str, nil)
	equal(t, len(keyring.Items()), 1)
	equal(t, keyring.Items()[0], myItem)
}

func TestALiveTrialAtAURLTouchesNothingElseAndTakesItsAccountsAway(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	p := startProcessOn(t, trial.Script, keyring.Env())
	own := p.connect(provider.OpenAI).Get("connectionId").Str
	everythingElse := func() string {
		return fmt.Sprint(p.get(p.company+"/activity"), p.get(p.company+"/ai-connections"), p.get(p.company), p.get("/instance"), keyring.Items())
	}
	before := everythingElse()

	c := newConsole(t, "trial", "--live", "--url", p.origin+"/LAN/issues").startInTerminal()
	c.await("costs money")
	c.answer(`Go ahead\? \[y/N\] `, "y\r")
	c.answer(`Anthropic API key .*: `, canary+"\r")
	contains(t, c.ends(0), "For OpenAI it uses your account “OpenAI account”")
	found, _ := c.evidence()
	has(t, found, object{"simulated": false, "state": "passed", "stories.#": 2, "stories.0.tasks.3.interactions.0.result.connectionId": own})
	equal(t, everythingElse(), before)
	centsLeft := 500.0
	for _, story := range found.Get("stories").Array() {
		company := "/companies/" + story.Get("company.id").Str
		has(t, p.get(company), object{"status": "archived", "budgetMonthlyCents": centsLeft})
		has(t, p.get(company+"/ai-connections"), object{`connections.#(status!="revoked")#|#`: 0})
		centsLeft -= math.Ceil(100 * story.Get("spentUsd").Float())
	}
}

func TestALiveTrialBorrowsKeysFromTheKeychainAndStopsAtItsCap(t *testing.T) {
	t.Parallel()
	keyring := keychaintest.Start(t)
	p := startProcessOn(t, trial.Script, keyring.Env())
	p.connect(provider.Anthropic)
	p.connect(provider.OpenAI)
	play := func() {
		t.Helper()
		calls := len(p.model.Requests())
		c := liveTrial(t, p.modelURL, "--yes", "--cap", "0.01", "--data-dir", p.dataDir).with(keyring.Env()).start()
		output := c.ends(1)
		contains(t, output, "“Anthropic account”, from the keychain")
		contains(t, output, "✗ The manager finishes the hiring task")
		found, _ := c.evidence()
		has(t, found, object{"state": "failed", "capUsd": 0.01, "stories.#": 1})
		contains(t, found.Get("failure").Str, "budget")
		made := len(p.model.Requests()) - calls
		perCall := found.Get("spentUsd").Float() / float64(made)
		equal(t, made > 0 && perCall*float64(made-1) < 0.01, true)
		equal(t, len(keyring.Items()), 2)
	}
	activity := p.get(p.company + "/activity").Raw
	play()
	equal(t, p.get(p.company+"/activity").Raw, activity)

	p.stop()
	files := listing(t, p.dataDir)
	play()
	equal(t, listing(t, p.dataDir), files)
}

func TestAnInterruptedTrialLeavesNoRunAndNoProcess(t *testing.T) {
	t.Parallel()
	// The agent's command holds a connection open for as long as it lives.
	started, gone := make(chan struct{}), make(chan struct{})
	lifeline := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		close(started)
		<-request.Context().Done()
		close(gone)
	}))
	t.Cleanup(lifeline.Close)
	keyring := keychaintest.Start(t)
	p := startProcessOn(t, func(turn scripted.Turn) []scripted.Step {
		return turn.Remaining(scripted.Run("curl -sS " + lifeline.URL))
	}, keyring.Env())
	p.connect(provider.Anthropic)
	p.connect(provider.OpenAI)

	c := newConsole(t, "trial", "--live", "--yes", "--url", p.origin, "--manager", "codex").start()
	receive(t, started)
	contains(t, c.signal(syscall.SIGINT).ends(1), "interrupted")
	found, page := c.evidence()
	has(t, found, object{"state": "cancelled", "stories.0.runs.#": 1, "stories.0.runs.0.status": "cancelled", "stories.0.tasks.0.status": "cancelled"})
	contains(t, page, "The trial was interrupted")
	equal(t, p.get("/companies/"+found.Get("stories.0.company.id").Str+"/live-runs").Raw, "[]")
	equal(t, listing(t, filepath.Join(p.dataDir, "supervision")), "")
	receive(t, gone)
}
