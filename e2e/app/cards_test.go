package app_test

import (
	"fmt"
	"net/http"
	"path"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trial"
)

func binding(id provider.ID, mode string, connected gjson.Result) object {
	chosen := object{"provider": id, "method": "api_key", "mode": mode}
	if mode != "responsible_user" {
		chosen["connectionId"], chosen["grantId"] = connected.Get("connectionId").Str, connected.Get("grantId").Str
	}
	return object{"runtimeConfig": object{"aiConnection": chosen}}
}

func (w *world) remove(connected gjson.Result) {
	w.t.Helper()
	w.expect(http.StatusOK, "DELETE", "/tool-connections/"+connected.Get("connectionId").Str+"/grants/"+connected.Get("grantId").Str, nil)
}

// card waits for a task's one pending card, and returns the path of its routes.
func (w *world) card(issue string) string {
	w.t.Helper()
	has(w.t, w.until(issue, "wait.kind", "account"), object{"status": "blocked", "checkoutRunId": ""})
	pending := w.get(issue + "/interactions").Get(`#(status=="pending")#`).Array()
	equal(w.t, len(pending), 1)
	return "/connection-intents/" + id(pending[0])
}

// addFinisher adds a quick Claude agent that makes one model call and finishes its task.
func (w *world) addFinisher() string {
	w.t.Helper()
	caller := w.addCaller("claude-sonnet-4-6")
	w.patch("/agents/"+caller, object{"adapterConfig": object{"env": object{"FINISH": `{"status":"done","comment":"Done."}`}}})
	return caller
}

func forCard(card, name string) object {
	body := account(provider.Anthropic, canary)
	body["interactionId"], body["name"] = path.Base(card), name
	return body
}

func TestHiresInheritAChoiceOfAccount(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	shared := binding(provider.Anthropic, "shared", w.connect(provider.Anthropic))
	manager := w.addAgent("Mara", "claude_local", nil)
	mara := w.keyOf(manager)
	hire := func(adapterType string) gjson.Result {
		return mara.create(w.company+"/agent-hires", object{"name": "Hire", "adapterType": adapterType}).Get("agent.runtimeConfig.aiConnection")
	}
	equal(t, hire("claude_local").Exists(), false)
	managers := w.patch("/agents/"+manager, shared).Get("runtimeConfig.aiConnection").Raw
	equal(t, hire("claude_local").Raw, managers)
	equal(t, hire("codex_local").Raw, `{"method":"api_key","mode":"responsible_user","provider":"openai"}`)
	equal(t, hire("http").Exists(), false)
}

func TestRepeatingAHireInOneRunHiresNobodyElse(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	w.assign(mara.id, "")
	live, request := mara.next(t, "issue_assigned"), object{"name": "Ivo", "adapterType": "codex_local"}
	hired := live.create(w.company+"/agent-hires", request).Get("agent.id").Str
	has(t, live.post(w.company+"/agent-hires", request), object{"agent.id": hired, "idempotent": true})
	has(t, w.get(w.company+"/activity?entityId="+hired), object{"#": 1, "0.action": "agent.hire_created", "0.actorType": "agent", "0.agentId": mara.id})
	w.assign(mara.id, "")
	has(t, mara.next(t, "issue_assigned").create(w.company+"/agent-hires", request), object{"agent.name": "Ivo 2"})
}

func TestTheCardAppearsForEveryBindingAndResumesTheTask(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"none", "responsible_user", "shared", "delegated"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			w := startApp(t)
			ivo, removed := w.addFinisher(), w.connect(provider.Anthropic)
			if mode != "none" {
				w.patch("/agents/"+ivo, binding(provider.Anthropic, mode, removed))
			}
			w.remove(removed)
			issue := w.assign(ivo, "")
			card := w.card(issue)
			failed := w.settled(issue, 1)[0]
			has(t, failed, object{"errorCode": "configuration_incomplete", "resultJson.configurationIncomplete.reason": "ai_connection_unavailable"})
			has(t, w.get(issue+"/interactions"), object{
				"0.kind": "connection_intent", "0.payload.purpose": "ai", "0.payload.serviceSlug": "anthropic", "0.sourceRunId": id(failed), "0.resolverPolicy": "human_only",
			})
			w.keyOf(ivo).expect(http.StatusForbidden, "POST", card+"/decline", nil)

			w.create(issue+"/comments", object{"body": "Hello?"})
			w.settled(issue, 2)
			equal(t, w.card(issue), card)
			wrong := forCard(card, "Wrong")
			wrong["apiKey"] = "sk-wrong-0123456789"
			w.expect(http.StatusUnprocessableEntity, "POST", w.company+"/ai-connections", wrong)
			equal(t, w.card(issue), card)

			connected := w.create(w.company+"/ai-connections", forCard(card, "New")).Get("connectionId").Str
			has(t, w.settled(issue, 3)[0], object{"status": "succeeded", "contextSnapshot.aiConnection.connectionId": connected})
			has(t, w.post(card+"/complete", object{"connectionId": connected}), object{"status": "accepted", "result.connectionId": connected})
			has(t, w.get(issue+"/thread"), object{"interactions.#": 1, "comments.#.authorType": `["system","user","agent"]`})
		})
	}
}

func TestTwoWindowsGiveOneAccountAndOneRun(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	issue := w.assign(w.addFinisher(), "")
	card := w.card(issue)
	statuses := make(chan int)
	for window := range 6 {
		go func() {
			status, _ := w.try("POST", w.company+"/ai-connections", forCard(card, fmt.Sprint("Window ", window)))
			statuses <- status
		}()
	}
	for range 6 {
		equal(t, receive(t, statuses), http.StatusCreated)
	}
	w.settled(issue, 2)
	w.quiet(issue)

	w.model.SetKeys(canary, "sk-another-0123456789")
	late := forCard(card, "Late")
	late["apiKey"] = "sk-another-0123456789"
	has(t, w.expect(http.StatusConflict, "POST", w.company+"/ai-connections", late), object{"code": "interaction_already_resolved"})
	has(t, w.get(w.company+"/ai-connections"), object{"connections.#": 1})
}

func TestConnectingAnywhereResumesEveryWaitingTask(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	ivo := w.addFinisher()
	waiting, declined, closed, moved := w.assign(ivo, ""), w.assign(ivo, ""), w.assign(ivo, ""), w.assign(ivo, "")
	other := w.assign(w.addAgent("Noor", "codex_local", nil), "")
	w.card(waiting)
	has(t, w.post(w.card(declined)+"/decline", nil), object{"status": "rejected"})
	closedCard, movedCard, otherCard := w.card(closed), w.card(moved), w.card(other)
	w.patch(closed, object{"status": "cancelled"})
	w.patch(moved, object{"assigneeAgentId": nil})
	has(t, w.get(closed+"/interactions"), object{"0.status": "expired", "0.result.outcome": "issue_closed"})
	has(t, w.get(moved+"/interactions"), object{"0.status": "cancelled"})

	answer := object{"connectionId": w.connect(provider.Anthropic).Get("connectionId").Str}
	w.until(waiting, "status", "done")
	w.until(declined, "status", "done")
	has(t, w.get(waiting+"/interactions"), object{"#.status": `["accepted"]`})
	w.refused(http.StatusConflict, "withdrawn", "POST", closedCard+"/complete", answer)
	w.refused(http.StatusConflict, "withdrawn", "POST", movedCard+"/complete", answer)
	w.refused(http.StatusUnprocessableEntity, "OpenAI account", "POST", otherCard+"/complete", answer)
	w.quiet(closed, moved, other)
}

func TestAnAccountThatStopsWorkingRaisesTheCard(t *testing.T) {
	forEachVendor(t, func(t *testing.T, v vendor) {
		w := startApp(t)
		accountID, mara := w.connect(v.provider).Get("connectionId").Str, w.addReal(v)
		for status, problem := range map[int]string{401: "key_refused", 402: "no_credit"} {
			w.model.FailNext(1000, scripted.Failure{Status: status})
			issue := w.assign(mara, "")
			card := w.card(issue)
			has(t, w.settled(issue, 1)[0], object{"errorCode": "provider_" + problem})
			has(t, w.get(card+"/setup-options"), object{
				"aiRepair.connection.status": "needs_attention", "aiRepair.connection.problem": problem, "existingConnections": "[]",
			})
			w.model.Recover()
			w.post(w.company+"/ai-connections/"+accountID+"/check", nil)
			has(t, w.settled(issue, 2)[0], object{"status": "succeeded"})
		}
	})
}

func TestRemovingAnAccountCutsOffItsRunsAndNeverFallsBack(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	first := w.connect(provider.Anthropic)
	spare := account(provider.Anthropic, canary)
	spare["name"] = "Spare"
	spareID := w.create(w.company+"/ai-connections", spare).Get("connectionId").Str
	issue := w.assign(w.addReal(claudeCode), "script: hold midway\nscript: finish Done.")
	receive(t, w.model.Reached("midway"))
	w.remove(first)
	card := w.card(issue)
	has(t, w.settled(issue, 2)[1], object{"status": "interrupted"})
	has(t, w.get(card+"/setup-options"), object{"existingConnections.#.name": `["Spare"]`, "aiRepair": ""})

	w.model.Release("midway")
	w.post(card+"/complete", object{"connectionId": spareID})
	has(t, w.settled(issue, 3)[0], object{"status": "succeeded", "contextSnapshot.aiConnection.name": "Spare"})
	has(t, w.get(w.company+"/ai-connections"), object{"connections.#.isDefault": "[false,true]"})
}

func TestASimulatedCompanyTouchesNothingReal(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	genuine := w.connect(provider.Anthropic).Get("connectionId").Str
	simulated := "/companies/" + id(w.create("/companies", object{"name": "Trial", "simulated": true}))
	w.refused(http.StatusUnprocessableEntity, "sample key", "POST", simulated+"/ai-connections", account(provider.Anthropic, canary))
	w.refused(http.StatusUnprocessableEntity, "sample key", "POST", simulated+"/ai-connections/local", object{"provider": "anthropic"})
	w.expect(http.StatusNotFound, "POST", simulated+"/ai-connections/"+genuine+"/grant", nil)
	sample := w.create(simulated+"/ai-connections", account(provider.Anthropic, trial.SampleKey)).Get("connectionId").Str
	w.expect(http.StatusNotFound, "POST", w.company+"/ai-connections/"+sample+"/grant", nil)

	w.stop()
	w.company = simulated
	w.start()
	has(t, w.settled(w.assign(w.addReal(claudeCode), "Say hello."), 1)[0], object{"status": "succeeded"})
	equal(t, len(w.model.Requests()), 0)
}
