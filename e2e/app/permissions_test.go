package app_test

import (
	"crypto/rand"
	"net/http"
	"path"
	"strconv"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func (r *nativeRun) seek(call object) <-chan gjson.Result {
	call["toolCallId"] = rand.Text()
	return r.begin("session/request_permission", object{"toolCall": call, "options": []object{
		{"optionId": "yes", "name": "Yes", "kind": "allow_once"}, {"optionId": "no", "name": "No", "kind": "reject_once"},
	}})
}

func (r *nativeRun) seekCommand(command string) <-chan gjson.Result {
	return r.seek(object{"title": "Terminal", "kind": "execute", "rawInput": object{"command": command}})
}

func (r *nativeRun) seekEdit(name string) <-chan gjson.Result {
	change := object{"type": "diff", "path": path.Join(r.env["PAPERCLIP_WORKSPACE_CWD"], name), "oldText": "Quay\n", "newText": "Pier\n"}
	return r.seek(object{"title": "Edit", "kind": "edit", "content": []object{change}})
}

func told(t *testing.T, reply <-chan gjson.Result, want string) {
	t.Helper()
	equal(t, receive(t, reply).Get("result.outcome.optionId").Str, want)
}

// asked waits until the inbox holds count permission requests, and returns the newest's item.
func (w *world) asked(count int) gjson.Result {
	w.t.Helper()
	const requests = `items.#(kind=="permission")#`
	return w.until(w.company+"/inbox", requests+"|#", strconv.Itoa(count)).Get(requests + "|0")
}

func answerRoute(item gjson.Result) string {
	return "/permission-requests/" + item.Get("permission.id").Str + "/answer"
}

func (w *world) permit(item gjson.Result, decision string) gjson.Result {
	w.t.Helper()
	return w.post(answerRoute(item), object{"decision": decision})
}

// allowAlways leaves a settled request and a rule.
func (w *world) allowAlways() {
	w.t.Helper()
	noor := w.addNativePuppet("Noor Permitted")
	issue := w.assign(noor.id, "")
	live := noor.next(w.t, "issue_assigned")
	reply := live.seekCommand("make maps")
	w.permit(w.asked(1), "always")
	told(w.t, reply, "yes")
	live.finish()
	w.settled(issue, 1)
}

func TestOnlyTheBoardAnswersAPermissionRequestAndOnlyOnce(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	const password = "printer-password-1234"
	mara := w.addNativePuppet("Mara", object{"env": object{"PRINTER_PASSWORD": password}})
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")

	printing := live.seekCommand("lp -p " + password)
	item := w.asked(1)
	has(t, item, object{"identifier": "LAN-1", "permission.action": "execute", "issue.activeRun.awaitsPermission": true})
	contains(t, item.Get("summary").Str, "Mara asks to run “lp -p ")
	lacks(t, item.Raw+w.get(issue+"/thread").Raw+w.get(w.company+"/activity").Raw, password)
	has(t, w.get("/companies"), object{"0.inboxCount": 1})
	has(t, w.get(w.company+"/dashboard"), object{"working.0.identifier": "LAN-1", "working.0.awaitsPermission": true})
	w.keyOf(mara.id).expect(http.StatusForbidden, "POST", answerRoute(item), object{"decision": "allow"})
	w.expect(http.StatusBadRequest, "POST", answerRoute(item), object{"decision": "maybe"})
	w.refused(http.StatusUnprocessableEntity, "only once", "POST", answerRoute(item), object{"decision": "always"})

	editing := live.seekEdit("harbour.txt")
	edit := w.asked(2)
	contains(t, edit.Get("permission.diffs.0.patch").Str, "-Quay\n+Pier\n")
	has(t, w.get(issue+"/thread"), object{"permissionRequests.#.action": `["execute","edit"]`})
	w.permit(edit, "deny")
	told(t, editing, "no")
	has(t, w.permit(item, "allow"), object{"status": "allowed"})
	told(t, printing, "yes")
	w.permit(item, "allow")
	w.refused(http.StatusConflict, "already allowed", "POST", answerRoute(item), object{"decision": "deny"})

	lacks(t, w.get(issue).Raw+w.get(w.company+"/dashboard").Raw, "awaitsPermission")
	has(t, w.get(w.company+"/activity"), object{
		`#(action%"permission.*")#.action`: `["permission.allowed","permission.denied","permission.requested","permission.requested"]`,
	})
	live.finish()
	has(t, w.settled(issue, 1)[0], object{"status": "succeeded"})
}

func TestAlwaysCoversOneAgentAndOneScopeUntilItIsRemoved(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addNativePuppet("Mara"), w.addNativePuppet("Ivo")
	w.assign(mara.id, "")
	w.assign(ivo.id, "")
	live, colleague := mara.next(t, "issue_assigned"), ivo.next(t, "issue_assigned")

	longer, others := live.seekCommand("make maps; make clean"), colleague.seekCommand("make maps")
	hidden := live.seekEdit(".git/config")
	w.asked(3)
	first, second := live.seekCommand("make maps"), live.seekCommand("make maps")
	w.permit(w.asked(5), "always")
	told(t, first, "yes")
	told(t, second, "yes")
	told(t, live.seekCommand("make maps"), "yes")
	editing := live.seekEdit("harbour.txt")
	w.permit(w.asked(4), "always")
	told(t, editing, "yes")
	told(t, live.seekEdit("charts/reef.txt"), "yes")
	outside := live.seekEdit("../reef.txt")
	for waiting := 4; waiting > 0; waiting-- {
		w.permit(w.asked(waiting), "deny")
	}
	for _, reply := range []<-chan gjson.Result{longer, others, hidden, outside} {
		told(t, reply, "no")
	}

	rules := "/agents/" + mara.id + "/permission-rules"
	listed := w.get(rules)
	has(t, listed, object{"#.scope": `["edits","command"]`, "1.text": "make maps"})
	w.keyOf(mara.id).expect(http.StatusForbidden, "DELETE", rules+"/"+id(listed.Get("1")), nil)
	w.expect(http.StatusNotFound, "DELETE", "/agents/"+ivo.id+"/permission-rules/"+id(listed.Get("1")), nil)
	w.expect(http.StatusOK, "DELETE", rules+"/"+id(listed.Get("1")), nil)
	live.seekCommand("make maps")
	w.asked(1)
	w.post("/agents/"+mara.id+"/terminate", nil)
	w.asked(0)
}

func TestARequestEndsWithItsRun(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addNativePuppet("Mara")
	issue := w.assign(mara.id, "")
	tooLate := func(item gjson.Result) {
		t.Helper()
		w.refused(http.StatusConflict, "no longer waiting", "POST", answerRoute(item), object{"decision": "always"})
	}

	mara.next(t, "issue_assigned").seekCommand("make maps")
	beforeQuitting := w.asked(1)
	w.stop()
	w.start()
	live := mara.next(t, "interrupted_run_resumed")
	w.asked(0)
	tooLate(beforeQuitting)

	live.seekCommand("make maps")
	beforeStopping := w.asked(1)
	w.post(live.route()+"/cancel", nil)
	lacks(t, w.get(issue+"/thread").Raw, "permissionRequests")
	tooLate(beforeStopping)

	w.expect(http.StatusAccepted, "POST", "/agents/"+mara.id+"/wakeup", object{})
	live = receive(t, mara.runs)
	live.seekCommand("make maps")
	taskless := w.asked(1)
	has(t, taskless, object{"title": "Mara needs your permission", "identifier": ""})
	live.crash()
	w.asked(0)
	tooLate(taskless)
	has(t, w.get("/agents/"+mara.id+"/permission-rules"), object{"#": 0})
}

func TestARequestThatACrashLeftIsWithdrawnAndAskedAgain(t *testing.T) {
	t.Parallel()
	p := startProcess(t)
	mara := p.addNativePuppet("Mara")
	p.assign(mara.id, "")
	mara.next(t, "issue_assigned").seekCommand("make maps")
	lost := p.asked(1)
	p.kill()
	p.start()
	p.asked(0)
	p.refused(http.StatusConflict, "no longer waiting", "POST", answerRoute(lost), object{"decision": "allow"})
	again := mara.next(t, "interrupted_run_resumed").seekCommand("make maps")
	p.permit(p.asked(1), "allow")
	told(t, again, "yes")
}

func TestAnAgentCannotGrantALooserModeOnAnyProgram(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	const runner, skips, loosens = "paperclip_runner", `["skips permission prompts"]`, `["loosens the permission mode"]`
	managers := map[string]client{
		"refusing": w.keyOf(w.addAgent("Refusing", runner, object{"provider": "acpx", "acpxPermissionMode": "deny-all"})),
		"asking":   w.keyOf(w.addAgent("Asking", runner, object{"provider": "acpx"})),
		"careful":  w.keyOf(w.addAgent("Careful", "codex_local", object{"dangerouslyBypassApprovalsAndSandbox": false})),
		"free":     w.keyOf(w.addAgent("Free", runner, nil)),
	}
	const model = "openai/gpt-5.5"
	for _, test := range []struct {
		manager, adapterType string
		config, filled       object
		reasons              string
	}{
		{"free", runner, object{"provider": "acpx"}, object{"acpxPermissionMode": "approve-all"}, ""},
		{"careful", runner, object{"provider": "acpx"}, object{"acpxPermissionMode": "approve-reads"}, ""},
		{"careful", runner, object{}, object{"codexPermissionMode": "never", "dangerouslyBypassApprovalsAndSandbox": false}, ""},
		{"careful", "opencode_local", object{"model": model, "opencodePermissionMode": "allow"}, nil, skips},
		{"asking", runner, object{}, object{"codexPermissionMode": "untrusted"}, ""},
		{"asking", runner, object{"codexPermissionMode": "never"}, nil, loosens},
		{"asking", runner, object{"codexPermissionMode": "", "dangerouslyBypassApprovalsAndSandbox": true}, nil, skips},
		{"asking", "claude_local", object{}, object{"dangerouslySkipPermissions": false}, loosens},
		{"asking", runner, object{"provider": "acpx", "acpxPermissionMode": "approve-all"}, nil, skips},
		{"refusing", runner, object{"provider": "opencode", "model": model}, object{"opencodePermissionMode": "deny"}, ""},
		{"refusing", runner, object{"provider": "acpx", "acpxPermissionMode": ""}, nil, loosens},
		{"free", "acp", object{"command": "gemini"}, nil, `["sets a command"]`},
	} {
		hired := managers[test.manager].create(w.company+"/agent-hires", object{"name": "Ivo", "adapterType": test.adapterType, "adapterConfig": test.config})
		if got := hired.Get("approval.payload.reasons").Raw; got != test.reasons {
			t.Errorf("a hire of %s %v by the %s agent waits for %q, want %q", test.adapterType, test.config, test.manager, got, test.reasons)
		}
		has(t, hired.Get("agent.adapterConfig"), test.filled)
	}

	change := func(by client, status int, config object) gjson.Result {
		t.Helper()
		return by.expect(status, "PATCH", "/agents/me", object{"adapterConfig": config})
	}
	// A setting that one program ignores comes alive under another.
	change(managers["asking"], http.StatusOK, object{"opencodePermissionMode": "allow"})
	has(t, change(managers["asking"], http.StatusAccepted, object{"provider": "opencode", "model": model}), object{"approval.payload.reasons": skips})
	has(t, change(managers["asking"], http.StatusOK, object{"provider": "codex"}), object{"adapterConfig.codexPermissionMode": "untrusted"})
	own := w.keyOf(w.addAgent("Own", "acp", object{"command": "gemini", "provider": "openai", "urlVariable": "BASE", "passVariable": "PASS"}))
	has(t, change(own, http.StatusAccepted, object{"urlVariable": "NODE_OPTIONS"}), object{"approval.payload.reasons": `["sets environment variables"]`})
}

func TestNativeAgentsBindingsFollowTheProviderThatTheirSettingsImply(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	connected := w.connect(provider.OpenAI)
	grant := connected.Get("grantId").Str
	manager := id(w.create(w.company+"/agents", object{"name": "Mara", "adapterType": "paperclip_runner", "runtimeConfig": object{"aiConnection": object{
		"provider": "openai", "method": "api_key", "mode": "shared", "connectionId": connected.Get("connectionId").Str, "grantId": grant,
	}}}))
	hire := func(config object) gjson.Result {
		t.Helper()
		return w.keyOf(manager).create(w.company+"/agent-hires", object{"name": "Ivo", "adapterType": "paperclip_runner", "adapterConfig": config}).Get("agent")
	}
	has(t, hire(object{"provider": "acpx"}).Get("runtimeConfig.aiConnection"), object{"provider": "anthropic", "mode": "responsible_user"})
	ivo := hire(object{"provider": "opencode", "model": "openai/gpt-5.5"})
	has(t, ivo, object{"runtimeConfig.aiConnection.grantId": grant})

	otherProvider := object{"adapterConfig": object{"model": "anthropic/claude-sonnet-5"}}
	has(t, w.keyOf(manager).expect(http.StatusAccepted, "PATCH", "/agents/"+id(ivo), otherProvider), object{"approval.payload.reasons": `["changes its account"]`})
	lacks(t, w.patch("/agents/"+id(ivo), otherProvider).Get("runtimeConfig").Raw, grant)
}

func TestAKeyForAProgramWithoutSubscriptionsLeavesTheDefaultAlone(t *testing.T) {
	t.Parallel()
	p := startWithFakePrograms(t)
	p.signedInHere(".claude")
	plan := p.create(p.company+"/ai-connections/local", object{"provider": "anthropic"})
	p.post("/instance/keychain/memory", nil)
	key := p.connect(provider.Anthropic)
	mara := p.addNativePuppet("Mara", object{"provider": "anthropic", "urlVariable": "BASE", "passVariable": "PASS"})
	p.post(p.card(p.assign(mara.id, ""))+"/complete", object{"connectionId": key.Get("connectionId").Str})
	mara.next(t, "ai_connection_available")
	has(t, p.get("/agents/"+mara.id), object{"runtimeConfig.aiConnection.grantId": key.Get("grantId").Str})
	has(t, p.get(p.company+"/ai-connections"), object{"connections.#(isDefault==true).grantId": plan.Get("grantId").Str})
}

func TestAPackageCarriesNativeAgentsAndShowsTheirReach(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.addAgent("Ada", "acp", object{"command": "gemini", "args": []string{"--acp"}, "provider": "openai", "urlVariable": "BASE", "passVariable": "PASS"})
	w.addAgent("Bo", "opencode_local", object{"model": "openai/gpt-5.5", "opencodePermissionMode": "allow"})
	w.addAgent("Cy", "paperclip_runner", object{"provider": "acpx", "acpxPermissionMode": "deny-all"})
	w.addAgent("Di", "paperclip_runner", object{"codexPermissionMode": "untrusted"})
	request := inline(w.exported(), object{"target": object{"mode": "new_company"}})
	has(t, w.post("/companies/import/preview", request), object{
		"plan.agentPlans.#.reach.#.kind": `[["command","variable","variable"],["unrestricted"],[],[]]`,
	})
	before := w.get(w.company + "/agents")
	after := w.get("/companies/" + w.post("/companies/import", request).Get("company.id").Str + "/agents")
	for _, setting := range []string{"command", "args", "provider", "passVariable", "model", "opencodePermissionMode", "codexPermissionMode", "dangerouslyBypassApprovalsAndSandbox"} {
		equal(t, after.Get("#.adapterConfig."+setting).Raw, before.Get("#.adapterConfig."+setting).Raw)
	}
	has(t, after, object{"#.adapterType": before.Get("#.adapterType").Raw, "#.adapterConfig.acpxPermissionMode": `["approve-reads","deny-all"]`})
}
