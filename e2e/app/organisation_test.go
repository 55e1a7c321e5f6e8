package app_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/den/standin"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

const managedProviders = `models.#(source=="managed")#.providerName`

func TestOpenWorksRoutesKeepTheirShapes(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	d, root := w.startDen(), w.atRoot()
	equal(t, w.syncStatus().Raw, `{"hasSession":false,"lastRun":null,"providers":[],"skippedProviders":[],"reloadPending":false}`)
	equal(t, root.post("/cloud-provider-sync/run", nil).Raw, `{"status":"no_session"}`)
	root.expect(http.StatusNoContent, "DELETE", "/den-session", nil)

	session := d.session(acme)
	for _, change := range []object{
		{"token": " "}, {"orgId": ""}, {"orgId": 7}, {"token": nil}, {"token": "a\r\nb: c"},
		{"baseUrl": "ftp://localhost"}, {"baseUrl": "http://den.example.test"}, {"baseUrl": "https://me:hunter2@den.example.test"},
	} {
		bad := maps.Clone(session)
		maps.Copy(bad, change)
		reply := root.expect(http.StatusBadRequest, "PUT", "/den-session", bad)
		has(t, reply, object{"code": "invalid_payload", "message": reply.Get("error").Str})
	}
	for _, bad := range []string{`{"reason":7}`, `{"reason":null}`, `[]`, `{`} {
		has(t, root.expect(http.StatusBadRequest, "POST", "/cloud-provider-sync/run", strings.NewReader(bad)), object{"code": "invalid_payload"})
	}
	agent := w.keyOf(w.addAgent("Mara", "process", nil)).atRoot()
	for _, route := range []string{"PUT /den-session", "DELETE /den-session", "POST /cloud-provider-sync/run", "GET /cloud-provider-sync/status"} {
		method, path, _ := strings.Cut(route, " ")
		has(t, root.as("wrong").expect(http.StatusUnauthorized, method, path, session), object{"code": "unauthorized"})
		agent.expect(http.StatusForbidden, method, path, session)
		root.with("Origin", "https://example.test").expect(http.StatusForbidden, method, path, session)
	}

	published := d.publish("Acme AI", object{".models": []string{"b", "a"}})
	root.expect(http.StatusNoContent, "PUT", "/den-session", session)
	w.until("/organisation", "lastRun.status", "applied")
	first := w.syncStatus()
	has(t, first, object{
		"hasSession": true, "providers.#": 1, "providers.0.cloudProviderId": published, "providers.0.providerId": published,
		"providers.0.sourceProviderId": "acme", "providers.0.source": "custom", "providers.0.modelIds": `["a","b"]`, "skippedProviders": "[]",
	})
	root.expect(http.StatusNoContent, "PUT", "/den-session", session)
	equal(t, w.syncStatus().Raw, first.Raw)
	equal(t, w.sync(), "noop")
	equal(t, w.syncStatus().Get("providers").Raw, first.Get("providers").Raw)
	has(t, w.get("/organisation"), object{"status": "signed_in", "name": "Acme"})
}

func TestASyncFollowsAccessChangesAndKeys(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	d := w.startDen()
	own := w.connect(provider.OpenAI)
	accounts := w.get(w.company + "/ai-connections").Raw
	everyone := d.publish("For everyone", object{".id": "openai", ".env": []string{"OPENAI_API_KEY", "PATH"}})
	d.publish("For a team", object{"allMembers": false, "teamIds": []string{"team_maps"}})
	direct := d.publish("For one", object{"allMembers": false, "memberIds": []string{member}})
	d.publish("For the admin", object{"allMembers": false})
	d.join()
	has(t, w.get("/models"), object{managedProviders: `["For everyone","For one"]`})

	d.setOrganisation(acme, "Acme", object{"team_maps": []string{member}}, admin, member)
	d.revise(direct, "For one", object{"allMembers": false})
	d.revise(everyone, "Renamed", object{".models": []string{"acme-large", "acme-small"}})
	equal(t, w.sync(), "applied")
	has(t, w.get("/models"), object{managedProviders: `["For a team","Renamed","Renamed"]`})
	equal(t, w.sync(), "noop")

	otto := w.addOpenCodePuppet(everyone + "/acme-large")
	issue := w.assign(otto.id, "")
	live := otto.next(t, "issue_assigned")
	for name, value := range live.env {
		lacks(t, name+"="+value, canary)
		lacks(t, name, "ACME")
	}
	const rotated = "sk-rotated-0123456789"
	w.model.SetKeys(rotated)
	live.chat("acme-large")
	w.card(issue)
	equal(t, w.sync(), "noop")
	has(t, w.offered("", "acme-small"), object{"selectable": false, "reason": "“Renamed” does not accept your organisation's key. Ask an admin to replace it."})

	d.revise(everyone, "Renamed", object{"apiKey": nil, "apiKeys": object{"REGION": "north", "ACME_API_KEY": rotated}, ".env": []string{"REGION", "ACME_API_KEY"}})
	equal(t, w.sync(), "applied")
	live = receive(t, otto.runs)
	equal(t, live.chat("acme-large"), http.StatusOK)
	has(t, w.get(live.route()), object{"usageJson.costCents": 1, "usageJson.provider": everyone})

	d.expect(http.StatusNoContent, "DELETE", "/api/den/v1/llm-providers/"+everyone, nil)
	equal(t, w.sync(), "applied")
	w.card(issue)
	contains(t, w.get(issue).Get("wait.message").Str, "Acme does not offer you")
	w.refused(http.StatusUnprocessableEntity, "organisation manages", "DELETE", "/model-providers/"+id(w.get("/model-providers").Get("0")), nil)

	w.expect(http.StatusOK, "DELETE", "/organisation/session", nil)
	contains(t, w.get(issue).Get("wait.message").Str, "not signed in")
	equal(t, w.get(w.company+"/ai-connections").Raw, accounts)
	equal(t, strings.Join(w.query("SELECT id FROM accounts"), ","), own.Get("connectionId").Str)
}

func TestOfflineKeepsProvidersAndARefusalTakesThem(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	d := w.startDen()
	published := d.publish("Acme AI")
	d.join()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	for _, trouble := range []standin.Fault{
		{Status: 503}, {Status: 200, Body: `{"llmProviders":`}, {Status: 200, Body: `{}`}, {Status: 404, Body: "no such page"},
		{Status: 403, Body: "<p>Log in to the Wi-Fi", Header: map[string]string{"Content-Type": "text/html"}},
		{Status: 307, Header: map[string]string{"Location": elsewhere.URL}},
	} {
		end := d.fault("list", trouble)
		equal(t, w.sync(), "failed")
		has(t, w.offered("", "acme-large"), object{"selectable": true})
		end()
	}

	otto := w.addOpenCodePuppet(published + "/acme-large")
	issue := w.assign(otto.id, "")
	otto.next(t, "issue_assigned")
	refuse := func(words string) {
		t.Helper()
		equal(t, w.sync(), "failed")
		has(t, w.get("/organisation"), object{"status": "refused"})
		equal(t, w.query("SELECT count(*) FROM accounts")[0], "0")
		has(t, w.get(w.card(issue)+"/setup-options"), object{"service.source": "managed"})
		contains(t, w.get(issue).Get("wait.message").Str, words)
	}
	d.setOrganisation(acme, "Acme", nil, admin)
	refuse("no longer has you as a member")
	d.setOrganisation(acme, "Acme", nil, admin, member)
	equal(t, w.sync(), "applied")
	receive(t, otto.runs)
	d.expect(http.StatusOK, "DELETE", "/control/sign-in/"+member, nil)
	refuse("no longer accepts your sign-in")
	d.join()
	receive(t, otto.runs).finish()
	w.until(issue, "status", "done")
}

func TestEachBadProviderIsExplainedAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	d := w.startDen()
	d.publish("Good")
	d.publish("Open", object{"apiKey": nil, ".env": []string{}})
	hanging, broken, withheld := d.publish("Hanging"), d.publish("Broken"), d.publish("Withheld")
	reasons := map[string]string{
		broken:   "unreachable",
		withheld: "no_access",
		d.publish("Keyless", object{"apiKey": nil}):                                   "missing_credentials",
		d.publish("Personal", object{"memberCredential": object{"state": "missing"}}): "needs_key",
		d.publish("Plain", object{".api": "http://models.example.test/v1"}):           "invalid_endpoint",
		d.publish("Package", object{".npm": "left-pad"}):                              "unsupported_api",
		d.publish("Header", object{"apiKey": "a\r\nHost: b"}):                         "invalid_credentials",
		d.publish("Odd", object{".env": 7}):                                           "unreachable",
	}
	release := d.fault(hanging, standin.Fault{})
	mend := d.fault(broken, standin.Fault{Status: 500, Body: canary})
	d.fault(withheld, standin.Fault{Status: 403, Body: `{"error":"forbidden"}`})
	w.atRoot().expect(http.StatusNoContent, "PUT", "/den-session", d.session(acme))
	w.until("/models", `models.#(selectable==true)#.providerName`, `["Good","Open"]`)
	release()
	w.sync()

	status := w.syncStatus()
	lacks(t, status.Raw, canary)
	has(t, status, object{"providers.#.name": `["Good","Hanging","Open"]`, "skippedProviders.#": len(reasons), "lastRun.status": "noop"})
	for _, skipped := range status.Get("skippedProviders").Array() {
		equal(t, skipped.Get("reason").Str, reasons[skipped.Get("providerId").Str])
		contains(t, skipped.Get("message").Str, skipped.Get("name").Str)
	}
	has(t, w.get("/models").Get(`models.#(providerName=="Keyless")`), object{"selectable": false, "reason": "Your organisation has not given “Keyless” a key. Ask an admin to add one."})
	equal(t, w.query("SELECT count(key_id) FROM accounts")[0], "2")

	mend()
	equal(t, w.sync(), "applied")
	d.fault(broken, standin.Fault{Status: 200, Body: `{"llmProvider":{"id":"lpr_another"}}`})
	equal(t, w.sync(), "noop")
	has(t, w.get("/models").Get(`models.#(providerName=="Broken")`), object{"selectable": true})
	contains(t, w.get("/model-providers").Get(`#(name=="Broken").statusReason`).Str, "was not updated")
}

func TestAHangingProviderTimesOutAndTheTimerTriesAgain(t *testing.T) {
	t.Parallel()
	w := startApp(t, func(w *world) { w.syncInterval, w.syncTimeout = 50*time.Millisecond, 500*time.Millisecond })
	d := w.startDen()
	release := d.fault(d.publish("Slow"), standin.Fault{})
	w.atRoot().expect(http.StatusNoContent, "PUT", "/den-session", d.session(acme))
	contains(t, w.until("/models", managedProviders, `["Slow"]`).Get("models.0.reason").Str, "did not answer in time")
	release()
	w.until("/models", "models.0.selectable", "true")
}

func TestAProviderWithNoEndpointIsSelectableAndItsRunSaysSo(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	d := w.startDen()
	published := d.publish("Acme AI", object{".api": nil, ".npm": "@ai-sdk/openai"})
	d.join()
	has(t, w.offered("", "acme-large"), object{"selectable": true})
	otto := w.addOpenCodePuppet(published + "/acme-large")
	issue := w.assign(otto.id, "")
	w.card(issue)
	contains(t, w.settled(issue, 1)[0].Get("error").Str, "“Acme AI” has no endpoint address")

	d.revise(published, "Acme AI")
	w.sync()
	equal(t, receive(t, otto.runs).chat("acme-large"), http.StatusOK)
}

func TestLeavingDuringAPassLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	d := w.startDen()
	d.setOrganisation("org_other", "Other", nil, member)
	d.publish("Quick")
	slow := d.publish("Slow")
	for _, leave := range []func(){
		func() { w.atRoot().expect(http.StatusNoContent, "PUT", "/den-session", d.session("org_other")) },
		func() { w.atRoot().expect(http.StatusNoContent, "DELETE", "/den-session", nil) },
	} {
		release := d.fault(slow, standin.Fault{})
		w.atRoot().expect(http.StatusNoContent, "PUT", "/den-session", d.session(acme))
		d.get("/control/faults/" + slow)
		w.until("/models", managedProviders, `["Quick"]`)
		leave()
		release()
		w.sync()
		for _, table := range []string{"accounts", "providers", "listed_models", "stray_keys"} {
			equal(t, w.query("SELECT count(*) FROM " + table)[0], "0")
		}
	}
	has(t, w.syncStatus(), object{"hasSession": false, "lastRun": ""})
}

func TestSigningInWithAPastedLink(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	d := w.startDen()
	d.publish("Acme AI")
	link := func() string { return d.post("/control/sign-in/"+member, nil).Get("link").Str }
	has(t, w.post("/organisation/sign-in-page", object{"address": d.origin + "/?tab=1"}), object{"url": d.origin + "?mode=sign-in&desktopAuth=1&desktopScheme=openwork"})
	w.refused(http.StatusBadRequest, "must use https", "POST", "/organisation/sign-in-page", object{"address": "http://den.example.test"})
	w.refused(http.StatusBadRequest, "not a sign-in link", "POST", "/organisation/session", object{"address": d.origin, "link": "hello"})
	w.refused(http.StatusConflict, "Sign in", "GET", "/organisation/choices", nil)

	unasked := object{"link": " " + link() + "\n"}
	warning := w.refused(http.StatusConflict, strings.TrimPrefix(d.origin, "http://"), "POST", "/organisation/session", unasked)
	unasked["confirmedServer"] = warning.Get("details.server").Str
	has(t, w.post("/organisation/session", unasked), object{"status": "signed_in", "name": "Acme", "email": member})
	w.until("/models", managedProviders, `["Acme AI"]`)
	w.refused(http.StatusUnprocessableEntity, "used or has expired", "POST", "/organisation/session", unasked)
	has(t, w.get("/models"), object{managedProviders: `["Acme AI"]`})

	d.setOrganisation("org_other", "Other", nil, member)
	parsed, err := url.Parse(link())
	check(t, err)
	has(t, w.post("/organisation/session", object{"address": d.origin, "link": parsed.Query().Get("grant")}), object{"status": "choosing"})
	equal(t, w.sync(), "no_session")
	has(t, w.get("/organisation/choices"), object{"#.name": `["Acme","Other"]`})
	w.refused(http.StatusUnprocessableEntity, "not a member", "PUT", "/organisation/choice", object{"orgId": "org_third"})
	has(t, w.expect(http.StatusOK, "PUT", "/organisation/choice", object{"orgId": acme}), object{"status": "signed_in", "email": member})
	w.until("/models", managedProviders, `["Acme AI"]`)

	w.stop()
	w.start()
	has(t, w.get("/organisation"), object{"status": "ended"})
	w.until("/models", managedProviders, "[]")
}
