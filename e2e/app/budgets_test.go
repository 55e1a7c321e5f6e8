package app_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

func (w *world) chargeThirtyCentsACall(id provider.ID) {
	w.t.Helper()
	price := 0.3 * 1e6 / float64(scripted.CallUsage().Output)
	w.expect(http.StatusOK, "PUT", "/instance/prices", object{"provider": id, "model": "priced", "input": 0, "output": price})
}

func (w *world) setBudget(scopeType, scopeID string, amount int, more ...object) gjson.Result {
	w.t.Helper()
	policy := object{"scopeType": scopeType, "scopeId": scopeID, "amount": amount}
	for _, fields := range more {
		maps.Copy(policy, fields)
	}
	return w.post(w.company+"/budgets/policies", policy)
}

func spending(agentID string, cents float64) object {
	return object{"agentId": agentID, "provider": "acme", "model": "m", "costCents": cents, "occurredAt": time.Now()}
}

func writeProgram(t *testing.T, script string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "caller")
	// A process forked meanwhile would hold the file open for writing, and so keep it from running.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	check(t, os.WriteFile(program, []byte(script), 0o700))
	return program
}

// addCallingPuppet adds a puppet that has a gateway token, so that a test can time its model calls.
func (w *world) addCallingPuppet(name string) *puppet {
	w.t.Helper()
	p := w.addPuppet(name)
	address := w.get("/agents/" + p.id).Get("adapterConfig.args.2").Str
	program := writeProgram(w.t, "#!/bin/sh\n"+strings.Replace(puppetScript, "$0", address, 1))
	w.patch("/agents/"+p.id, object{"adapterType": "codex_local", "adapterConfig": object{"command": program, "graceSec": 0.2}})
	return p
}

// callModel makes one call, and closes done when that has ended in whatever way.
func (r *puppetRun) callModel(ctx context.Context, directives string) (done <-chan struct{}) {
	r.t.Helper()
	message := object{"type": "message", "role": "user", "content": []object{{"type": "input_text", "text": directives}}}
	body, err := json.Marshal(object{"model": "priced", "stream": true, "input": []object{message}})
	check(r.t, err)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.origin+"/gateway/openai/v1/responses", bytes.NewReader(body))
	check(r.t, err)
	request.Header.Set("Authorization", "Bearer "+r.env["PAPERCLIP_GATEWAY_TOKEN"])
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if response, err := http.DefaultClient.Do(request); err == nil {
			_, _ = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
		}
	}()
	return ended
}

func TestFiftyCentsAllowTwoCallsOfThirty(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		w := startApp(t)
		w.connect(v.provider)
		w.chargeThirtyCentsACall(v.provider)
		mara := w.addReal(v)
		w.patch("/agents/"+mara, object{"adapterConfig": object{"model": "priced"}})
		owner := map[vendor]string{claudeCode: "/agents/" + mara, codexCLI: w.company}[v]
		w.patch(owner, object{"budgetMonthlyCents": 50})
		issue := w.assign(mara, strings.Repeat("script: run true\n", 4)+"script: finish Done.")
		w.until(issue, "wait.kind", "budget")
		has(t, w.settled(issue, 1)[0], object{"status": "interrupted", "errorCode": "budget_exceeded", "usageJson.costCents": 60})
		has(t, w.get("/agents/"+mara), object{"status": "paused", "pauseReason": "budget", "spentMonthlyCents": 60})
		w.until(w.assign(mara, ""), "wait.kind", "budget")
		equal(t, len(w.model.Requests()), 2)

		w.patch(owner, object{"budgetMonthlyCents": 100_000})
		w.until(w.company+"/issues?status=done", "#", "2")
	})
}

func TestEachRunOvershootsByOneCallAtMost(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.connect(provider.OpenAI)
	w.chargeThirtyCentsACall(provider.OpenAI)
	w.patch(w.company+"/budgets", object{"budgetMonthlyCents": 20})
	mara := w.addCallingPuppet("Mara")
	var issues []string
	var calls []<-chan struct{}
	for _, hold := range []string{"a", "b", "c"} {
		issues = append(issues, w.assign(mara.id, ""))
		live := mara.next(t, "issue_assigned")
		for range 5 {
			calls = append(calls, live.callModel(t.Context(), "script: hold "+hold+"\nscript: say Here."))
		}
		receive(t, w.model.Reached(hold))
	}
	for _, hold := range []string{"a", "b", "c"} {
		w.model.Release(hold)
	}
	for _, ended := range calls {
		receive(t, ended)
	}
	for _, issue := range issues {
		has(t, w.settled(issue, 1)[0], object{"errorCode": "budget_exceeded", "usageJson.costCents": 30})
	}
	equal(t, len(w.model.Requests()), 3)
	has(t, w.get(w.company+"/approvals"), object{"#": 1, "0.type": "budget_override_required"})
}

func TestCallsOverlapWhileABudgetHasRoom(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.connect(provider.OpenAI)
	w.patch(w.company+"/budgets", object{"budgetMonthlyCents": 5000})
	mara := w.addCallingPuppet("Mara")
	w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	for _, hold := range []string{"a", "b", "c"} {
		live.callModel(t.Context(), "script: hold "+hold)
		receive(t, w.model.Reached(hold))
	}
}

func TestACallThatIsCutOffCountsBeforeItsRetry(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]string{"ByTheProvider": "cut", "ByTheAgent": "hold forever"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := startApp(t)
			w.connect(provider.OpenAI)
			w.expect(http.StatusOK, "PUT", "/instance/prices", object{"provider": "openai", "model": "priced", "input": 100_000, "output": 0})
			mara := w.addCallingPuppet("Mara")
			w.setBudget("agent", mara.id, 50)
			issue := w.assign(mara.id, "")
			live := mara.next(t, "issue_assigned")
			ctx, hangUp := context.WithCancel(t.Context())
			defer hangUp()
			first := live.callModel(ctx, "script: say Beginning.\nscript: "+ending)
			if ending != "cut" {
				receive(t, w.model.Reached("forever"))
				hangUp()
			}
			receive(t, first)
			receive(t, live.callModel(t.Context(), "script: say Again."))
			has(t, w.settled(issue, 1)[0], object{"errorCode": "budget_exceeded"})
			equal(t, len(w.model.Requests()), 1)
		})
	}
}

func TestABudgetWarnsStopsAndResumesByEveryRoute(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	self, overview := "/agents/"+mara.id, w.company+"/budgets/overview"
	has(t, w.setBudget("agent", mara.id, 100), object{"status": "ok", "warnPercent": 80, "scopeName": "Mara", "windowKind": "calendar_month_utc"})
	has(t, w.get(self), object{"budgetMonthlyCents": 100})
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	has(t, live.create(w.company+"/cost-events", spending(mara.id, 80)), object{"costCents": 80, "issueId": path.Base(issue)})
	has(t, w.get(live.route()), object{"usageJson.costCents": 80})
	has(t, w.get(overview), object{"policies.0.status": "warning", "policies.0.remainingAmount": 20, "activeIncidents.#.thresholdType": `["soft"]`})

	resolve := func() string {
		return w.company + "/budget-incidents/" + w.get(overview).Get("activeIncidents.0.id").Str + "/resolve"
	}
	raise := func(amount int) object { return object{"action": "raise_budget_and_resume", "amount": amount} }
	for _, lift := range []func(){
		func() {
			w.refused(http.StatusUnprocessableEntity, "above the $1.80", "POST", resolve(), raise(180))
			has(t, w.post(resolve(), raise(200)), object{"status": "resolved"})
		},
		func() { has(t, w.patch(self, object{"budgetMonthlyCents": 300}), object{"status": "idle"}) },
		func() { has(t, w.patch(self+"/budgets", object{"budgetMonthlyCents": 400}), object{"status": "idle"}) },
		func() {
			asked := "/approvals/" + w.get(overview).Get("activeIncidents.0.approvalId").Str
			w.refused(http.StatusUnprocessableEntity, "new limit", "POST", asked+"/approve", object{})
			w.post(asked+"/reject", object{})
			has(t, w.get(overview), object{"activeIncidents.#": 0, "pausedAgentCount": 1})
			w.setBudget("agent", mara.id, 500)
		},
		func() { w.patch(self+"/budgets", object{"budgetMonthlyCents": 0}) },
	} {
		live.create(w.company+"/cost-events", spending(mara.id, 100))
		live.expect(http.StatusUnauthorized, "GET", "/agents/me", nil)
		contains(t, w.until(issue, "wait.kind", "budget").Get("wait.message").Str, "Mara's monthly budget")
		has(t, w.get(live.route()), object{"errorCode": "budget_exceeded"})
		has(t, w.get(overview), object{"policies.0.status": "hard_stop", "activeIncidents.#.thresholdType": `["hard"]`, "pausedAgentCount": 1, "pendingApprovalCount": 1})
		w.expect(http.StatusConflict, "POST", self+"/wakeup", nil)
		w.refused(http.StatusConflict, "Raise or remove the budget", "POST", self+"/resume", nil)
		lift()
		equal(t, w.get(w.company+"/approvals?status=pending").Raw, "[]")
		live = mara.next(t, "interrupted_run_resumed")
	}
	has(t, w.get(overview), object{"policies": "[]", "activeIncidents": "[]"})
}

func TestRaisingABudgetNeverResumesWhatTheBoardPaused(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	before, after := w.addAgent("Before", "process", nil), w.addAgent("After", "process", nil)
	w.post("/agents/"+before+"/pause", nil)
	for _, agentID := range []string{before, after} {
		w.setBudget("agent", agentID, 10)
		w.create(w.company+"/cost-events", spending(agentID, 10))
		w.post("/agents/"+agentID+"/pause", nil)
		has(t, w.patch("/agents/"+agentID+"/budgets", object{"budgetMonthlyCents": 1000}), object{"status": "paused", "pauseReason": "manual"})
	}
}

func TestAProjectsBudgetHoldsItsTasksAlone(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	atlas := id(w.create(w.company+"/projects", object{"name": "Atlas"}))
	w.setBudget("project", atlas, 10, object{"windowKind": "lifetime", "hardStopEnabled": false})
	issue := w.addIssue(object{"assigneeAgentId": mara.id, "projectId": atlas})
	live := mara.next(t, "issue_assigned")
	live.create(w.company+"/cost-events", spending(mara.id, 10))
	has(t, live.get(w.company+"/budgets/overview"), object{"policies.0.status": "warning", "pausedProjectCount": 0})

	w.setBudget("project", atlas, 10, object{"windowKind": "lifetime", "hardStopEnabled": true})
	w.until(issue, "wait.kind", "budget")
	has(t, w.get(w.company+"/budgets/overview"), object{"pausedProjectCount": 1, "pausedAgentCount": 0})
	elsewhere := w.assign(mara.id, "")
	equal(t, mara.next(t, "issue_assigned").issue(), elsewhere)
	w.patch(issue, object{"projectId": nil})
	equal(t, mara.next(t, "interrupted_run_resumed").issue(), issue)
}

func TestAnAgentCannotRaiseOrEscapeABudget(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.addAgent("Ivo", "process", nil)
	atlas, other := id(w.create(w.company+"/projects", object{"name": "Atlas"})), id(w.create(w.company+"/projects", object{"name": "Other"}))
	w.setBudget("agent", mara.id, 100)
	w.setBudget("project", atlas, 100)
	outside := w.addIssue(object{"projectId": other})
	issue := w.addIssue(object{"assigneeAgentId": mara.id, "projectId": atlas})
	live := mara.next(t, "issue_assigned")
	live.create(w.company+"/cost-events", spending(mara.id, 90))

	more := object{"budgetMonthlyCents": 1000, "scopeType": "project", "scopeId": atlas, "amount": 1000, "action": "raise_budget_and_resume"}
	incident := live.get(w.company + "/budgets/overview").Get("activeIncidents.0.id").Str
	for route, method := range map[string]string{
		"/agents/me/budgets": "PATCH", w.company: "PATCH", w.company + "/budgets": "PATCH",
		w.company + "/budgets/policies": "POST", w.company + "/budget-incidents/" + incident + "/resolve": "POST",
	} {
		live.expect(http.StatusForbidden, method, route, more)
	}
	has(t, live.expect(http.StatusAccepted, "PATCH", "/agents/me", object{"budgetMonthlyCents": 0}), object{"budgetMonthlyCents": 100})
	live.expect(http.StatusBadRequest, "POST", w.company+"/cost-events", spending(mara.id, -90))
	live.refused(http.StatusForbidden, "its own", "POST", w.company+"/cost-events", spending(ivo, 1))

	has(t, live.create(w.company+"/agent-hires", object{"name": "Proxy"}), object{
		"agent.status": "pending_approval", "agent.budgetMonthlyCents": 100, "approval.payload.reasons": `["spends outside the budget of Mara"]`,
	})
	for _, projectID := range []any{nil, other} {
		live.refused(http.StatusForbidden, "has a budget", "PATCH", issue, object{"projectId": projectID})
	}
	for _, fields := range []object{{"projectId": other}, {"parentId": path.Base(outside)}, {"parentId": path.Base(issue), "projectId": other}} {
		fields["title"] = "The same work"
		live.refused(http.StatusForbidden, "has a budget", "POST", w.company+"/issues", fields)
	}
	subtask := live.create(w.company+"/issues", object{"title": "The same work"})
	has(t, subtask, object{"projectId": atlas})
	w.assign(mara.id, "")
	mara.next(t, "issue_assigned").refused(http.StatusConflict, "a run of its own", "POST", "/issues/"+id(subtask)+"/checkout",
		object{"agentId": mara.id, "expectedStatuses": []string{"backlog"}})
}

func TestSubscriptionRunsAreHeldByRunsAndTokensButNotByMoney(t *testing.T) {
	t.Parallel()
	p := startWithFakePrograms(t)
	p.signedInHere(".claude")
	p.create(p.company+"/ai-connections/local", object{"provider": "anthropic"})
	mara := p.addAgent("Mara", "claude_local", nil)
	p.patch(p.company, object{"budgetMonthlyCents": 1})
	p.create(p.company+"/cost-events", spending(mara, 1))
	runs := object{"metric": "subscription_runs", "windowKind": "lifetime"}
	p.setBudget("agent", mara, 2, runs)
	has(t, p.get(p.company+"/budgets/overview"), object{"subscriptionAgentIds.0": mara})

	p.patch("/instance", object{"paused": true})
	for range 3 {
		p.assign(mara, "")
	}
	p.patch("/instance", object{"paused": false})
	p.until(p.company+"/heartbeat-runs", `#(status=="succeeded")#|#`, "2")
	held := p.until(p.company+"/issues?status=todo", "#.wait.kind", `["budget"]`)
	contains(t, held.Get("0.wait.message").Str, "subscription runs")
	p.setBudget("agent", mara, 0, runs)
	p.until(p.company+"/heartbeat-runs", `#(status=="succeeded")#|#`, "3")

	gate := filepath.Join(t.TempDir(), "gate")
	check(t, syscall.Mkfifo(gate, 0o600))
	long := p.assign(mara, "script: run cat "+gate+"\nscript: run sleep 600")
	writer, err := os.OpenFile(gate, os.O_WRONLY, 0)
	check(t, err)
	has(t, p.setBudget("company", path.Base(p.company), 3000, object{"metric": "subscription_tokens"}), object{"observedAmount": 3750, "paused": true})
	check(t, writer.Close())
	has(t, p.settled(long, 1)[0], object{"errorCode": "budget_exceeded"})
	contains(t, p.until(long, "wait.kind", "budget").Get("wait.message").Str, "subscription tokens")

	p.patch(p.company, object{"budgetMonthlyCents": 0})
	self, onAKey := p.keyOf(mara), object{"name": "Mara", "adapterType": "codex_local"}
	contains(t, self.expect(http.StatusAccepted, "PATCH", "/agents/me", onAKey).Get("approval.payload.reasons").Raw, "no budget")
	contains(t, self.create(p.company+"/agent-hires", onAKey).Get("approval.payload.reasons").Raw, "no budget")
}
