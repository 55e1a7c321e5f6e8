package app_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const printerToken = "ink-4c1d\"&<9e7b-77aa"

// addSecret returns the path of a new secret's routes, and the value of a variable that names it.
func (w *world) addSecret(name, value string) (route string, reference object) {
	w.t.Helper()
	made := id(w.create(w.company+"/secrets", object{"name": name, "value": value}))
	return "/secrets/" + made, object{"type": "secret_ref", "secretId": made, "version": "latest"}
}

func TestASecretReachesOnlyItsAgentAndNoLog(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	route, printer := w.addSecret("Printer token", printerToken)
	_, certificate := w.addSecret("証明書", "-----BEGIN-----\nb3BlbnNzaC1rZXk\nAAAAC3NzaC1lZDI\n")
	mara := w.addPuppet("Mara", object{"env": object{"INK": printer, "CERT": certificate}})
	noor := w.addPuppet("Noor")
	has(t, w.get(w.company+"/secrets"), object{"0.key": "printer_token", "0.usedBy.0.agentName": "Mara", "0.usedBy.0.variable": "INK", "1.key": "secret"})
	has(t, w.get("/agents/"+mara.id), object{"adapterConfig.env.INK.secretId": printer["secretId"]})
	w.refused(http.StatusConflict, "already a secret", "POST", w.company+"/secrets", object{"name": "printer TOKEN", "value": "x"})

	w.assign(noor.id, "")
	other := noor.next(t, "issue_assigned")
	lacks(t, fmt.Sprint(other.env), printerToken)
	has(t, other.get("/agents/me/secrets"), object{"secrets": "[]"})
	other.expect(http.StatusForbidden, "POST", "/agents/me/secrets/printer_token/value", nil)
	other.expect(http.StatusForbidden, "GET", w.company+"/secrets", nil)
	other.expect(http.StatusForbidden, "POST", route+"/rotate", object{"value": "mine"})
	w.keyOf(mara.id).refused(http.StatusForbidden, "during a run", "GET", "/agents/me/secrets", nil)

	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	equal(t, live.env["INK"], printerToken)
	has(t, w.post(route+"/rotate", object{"value": "the second value"}), object{"latestVersion": 2})
	has(t, live.post("/agents/me/secrets/PRINTER_TOKEN/value", nil), object{"value": printerToken, "version": 1})
	// In pieces, by the line, in base64, where a summary is cut short, and in the run's error.
	live.exit <- `printf %.9s "$INK"; sleep 0.05; echo "${INK#?????????}"; echo "$CERT" | cat -n; echo "$INK" | base64
		printf '%0188d%s\n' 0 "$INK"; echo "refused $INK" >&2; exit 1`
	retried := mara.next(t, "transient_failure_retry")
	equal(t, retried.env["INK"], "the second value")
	recorded := w.get(live.route()).Raw + w.get(live.route()+"/log").Raw + w.get(live.route()+"/transcript").Raw + w.get(issue+"/thread").Raw
	contains(t, w.get(live.route()).Get("error").Str, "refused [redacted]")
	for _, part := range []string{"ink-4c1d", "9e7b-77aa", "b3BlbnNzaC1rZXk", "AAAAC3NzaC1lZDI", "aW5rLTRjMWQ"} {
		lacks(t, recorded, part)
	}
}

func TestAProvidersKeyIsNoSecretAndNoVariable(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	route, _ := w.addSecret("Printer token", printerToken)
	_, early := w.addSecret("Stored before the account", canary)
	mara := w.addPuppet("Mara", object{"env": object{"INK": early}})
	w.connect(provider.OpenAI)
	refused := func(method, route string, body object) {
		t.Helper()
		reply := w.refused(http.StatusUnprocessableEntity, "under Accounts", method, route, body)
		lacks(t, reply.Raw, canary)
		lacks(t, reply.Raw, "sk-ant")
	}
	for _, value := range []string{canary, "Bearer " + canary + "\n", "sk-ant-api03-madeUpForThisTest", `{"key":"sk-proj-madeUpForThisTest"}`} {
		settings := object{"name": "Ida", "adapterConfig": object{"env": object{"HARMLESS": object{"type": "plain", "value": value}}}}
		refused("POST", w.company+"/secrets", object{"name": "Harmless", "value": value})
		refused("POST", route+"/rotate", object{"value": value})
		refused("POST", w.company+"/agents", settings)
		refused("POST", w.company+"/agent-hires", settings)
		refused("POST", w.company+"/approvals", object{"type": "hire_agent", "payload": settings})
		refused("PATCH", "/agents/"+mara.id, settings)
	}
	refused("POST", w.company+"/secrets", object{"name": "OpenAI API key", "value": "x"})
	refused("PATCH", route, object{"key": "ANTHROPIC_API_KEY"})
	refused("PATCH", "/agents/"+mara.id, object{"adapterConfig": object{"env": object{"ANTHROPIC_API_KEY": early}}})
	w.addSecret("Ends like the key", "other-"+canary[len(canary)-6:])
	w.addSecret("Task queue", "task-0123456789abcdef0123456789abcdef")

	issue := w.assign(mara.id, "")
	contains(t, w.until(issue, "wait.kind", "secret").Get("wait.message").Str, "under Accounts")
	w.patch("/agents/"+mara.id, object{"adapterConfig": object{"env": nil}})
	lacks(t, fmt.Sprint(receive(t, mara.runs).env), canary)
}

func TestAMissingSecretIsAWaitThatEndsByItself(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	route, printer := w.addSecret("Printer token", printerToken)
	mara := w.addPuppet("Mara", object{"env": object{"INK": printer}})
	w.stop()
	w.start()
	has(t, w.get(w.company+"/secrets"), object{"0.hasValue": false})
	waitsFor := func(words string, mend func()) {
		t.Helper()
		issue := w.assign(mara.id, "")
		contains(t, w.until(issue, "wait.kind", "secret").Get("wait.message").Str, words)
		mend()
		receive(t, mara.runs).finish()
		w.settled(issue, 1)
	}
	waitsFor("a value for the secret “Printer token”", func() { w.post(route+"/rotate", object{"value": printerToken}) })
	w.patch(route, object{"status": "disabled"})
	waitsFor("turned on", func() { w.patch(route, object{"status": "active"}) })
	w.expect(http.StatusOK, "DELETE", route, nil)
	w.patch("/agents/"+mara.id, object{"title": "Other settings can still be changed"})
	_, other := w.addSecret("New printer", printerToken)
	waitsFor("INK names a secret that was deleted", func() { w.patch("/agents/"+mara.id, object{"adapterConfig": object{"env": object{"INK": other}}}) })
}

func TestAnAgentGetsASecretOnlyFromTheBoard(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	_, printer := w.addSecret("Printer token", printerToken)
	maraID := w.addAgent("Mara", "process", object{"command": "true"})
	mara, settings := w.keyOf(maraID), object{"env": object{"INK": printer}}
	asked := mara.expect(http.StatusAccepted, "PATCH", "/agents/me", object{"adapterConfig": settings}).Get("approval")
	contains(t, asked.Get("payload.reasons").Raw, "uses the secret “Printer token”")
	has(t, w.get(w.company+"/secrets"), object{"0.usedBy": "[]"})
	w.post("/approvals/"+id(asked)+"/approve", nil)
	has(t, w.get(w.company+"/secrets"), object{"0.usedBy.0.agentId": maraID})

	has(t, mara.create(w.company+"/agent-hires", object{"name": "Ida", "adapterType": "claude_local"}), object{"agent.adapterConfig.env": ""})
	hired := mara.create(w.company+"/agent-hires", object{"name": "Otto", "adapterType": "claude_local", "adapterConfig": settings})
	has(t, hired, object{"agent.status": "pending_approval"})
	contains(t, hired.Get("approval.payload.reasons").Raw, "Printer token")
	w.refused(http.StatusUnprocessableEntity, "not in this company", "POST", w.addCompany("Rival")+"/agents", object{"name": "x", "adapterConfig": settings})
}
