package app_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestHealthSaysLocalTrusted(t *testing.T) {
	t.Parallel()
	has(t, startApp(t).get("/health"), object{"status": "ok", "deploymentMode": "local_trusted", "bootstrapStatus": "ready", "authReady": true})
}

func TestWebPagesAreNotTheBoard(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	port := w.origin[strings.LastIndex(w.origin, ":"):]
	for _, header := range [][2]string{
		{"Host", "attacker.example" + port}, {"Host", "127.0.0.1:1"}, {"Host", "localhost.attacker.example" + port},
		{"Origin", "http://attacker.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"}, {"Origin", "wails://wails"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
	} {
		page := w.with(header[0], header[1])
		page.expect(http.StatusForbidden, "GET", "/companies", nil)
		page.expect(http.StatusForbidden, "POST", "/companies", object{"name": "Forged"})
		page.expect(http.StatusForbidden, "GET", w.company+"/events/ws", nil)
	}
	has(t, w.with("Origin", w.origin).with("Host", "localhost"+port).get("/companies"), object{"#": 1})
}

func TestABadTokenIsNeverTheBoard(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	for _, value := range []string{"Bearer wrong", "Bearer ", "Bearer", "", "Basic YTpi", "Bearer pcr_wrong", "Bearer pcp_wrong"} {
		w.with("Authorization", value).expect(http.StatusUnauthorized, "GET", "/companies", nil)
	}
	w.expect(http.StatusUnauthorized, "GET", w.company+"/events/ws?token=", nil)
	w.expect(http.StatusUnauthorized, "GET", "/agents/me", nil)
}

func TestARunIsNeverTheBoard(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")

	has(t, live.get("/agents/me"), object{"id": mara.id, "status": "running"})
	client{t: t, origin: live.origin}.expect(http.StatusUnauthorized, "GET", "/companies", nil)
	has(t, live.with("X-Paperclip-Run-Id", "other").expect(http.StatusUnprocessableEntity, "GET", "/agents/me", nil), object{"code": "agent_jwt_run_id_mismatch"})

	live.patch(issue, object{"status": "done"})
	live.exit <- setsid + " curl -sS -w ' %{http_code}' " + w.origin + "/api/companies"
	output := w.settled(issue, 1)[0].Get("stdoutExcerpt").Str
	contains(t, output, " 401")
	lacks(t, output, "Lantern")
	live.expect(http.StatusUnauthorized, "GET", "/agents/me", nil)
}

func TestAgentKeys(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addAgent("Mara", "process", nil)
	key := w.create("/agents/"+mara+"/keys", object{"name": "laptop"})
	token := key.Get("token").Str
	equal(t, regexp.MustCompile(`^pcp_[0-9a-f]{48}$`).MatchString(token), true)
	has(t, w.as(token).get("/agents/me"), object{"id": mara})
	lacks(t, w.get("/agents/"+mara+"/keys").Raw, token)
	w.as(token).with("X-Paperclip-Run-Id", "not-mine").expect(http.StatusForbidden, "GET", "/agents/me", nil)

	socket := w.listen(w.company, "?token="+token)
	w.expect(http.StatusOK, "DELETE", "/agents/"+mara+"/keys/"+id(key), nil)
	w.as(token).expect(http.StatusUnauthorized, "GET", "/agents/me", nil)
	if _, frame, err := socket.Read(t.Context()); err == nil {
		t.Fatalf("a revoked key still received %s", frame)
	}

	second := w.keyOf(mara)
	w.post("/agents/"+mara+"/terminate", nil)
	second.expect(http.StatusUnauthorized, "GET", "/agents/me", nil)
}

func TestAnAgentActsOnlyAsItself(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.addPuppet("Ivo")
	held := w.assign(ivo.id, "")
	ivo.next(t, "issue_assigned")
	parked := w.addIssue(object{"assigneeAgentId": ivo.id, "status": "backlog"})
	w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")

	live.expect(http.StatusForbidden, "POST", parked+"/checkout", object{"agentId": ivo.id, "expectedStatuses": []string{"backlog"}})
	conflict := live.expect(http.StatusConflict, "POST", held+"/checkout", object{"agentId": mara.id, "expectedStatuses": []string{"in_progress"}})
	has(t, conflict, object{"details.assigneeAgentId": ivo.id})
	live.expect(http.StatusConflict, "PATCH", held, object{"status": "done"})
	live.expect(http.StatusConflict, "POST", held+"/release", nil)
	live.expect(http.StatusForbidden, "PATCH", parked, object{"status": "done"})
	live.expect(http.StatusForbidden, "PATCH", "/agents/"+ivo.id, object{"title": "Mine"})
	live.expect(http.StatusForbidden, "POST", held+"/comments", object{"body": "Stop", "interrupt": true})
	comment := live.create(parked+"/comments", object{"body": "Hello", "authorAgentId": ivo.id, "authorUserId": "local-board"})
	has(t, comment, object{"authorAgentId": mara.id, "authorUserId": "", "onBehalfOfUserId": "local-board"})

	for _, boardOnly := range []string{
		"GET /companies", "GET /instance", "PATCH /instance", "GET /instance/prices", "POST /instance/keychain/memory",
		"PATCH " + w.company, "GET " + w.company + "/ai-connections", "POST /agents/me/keys", "PATCH /agents/me/permissions",
		"POST /agents/me/resume", "POST /agents/" + ivo.id + "/pause", "POST /agents/" + ivo.id + "/terminate",
		"POST " + live.route() + "/cancel", "POST " + live.route() + "/open-folder", "POST " + held + "/retry",
	} {
		method, route, _ := strings.Cut(boardOnly, " ")
		live.expect(http.StatusForbidden, method, route, nil)
	}
}

func TestAnAgentCannotWidenItsReach(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	careful := w.addAgent("Mara", "claude_local", object{"dangerouslySkipPermissions": false})
	mara := w.keyOf(careful)
	hire := func(adapterType string, config object) gjson.Result {
		return mara.create(w.company+"/agent-hires", object{"name": "Ivo", "adapterType": adapterType, "adapterConfig": config})
	}
	has(t, hire("codex_local", object{"model": "any"}), object{
		"approval": "", "agent.status": "idle", "agent.reportsTo": careful, "agent.adapterConfig.dangerouslyBypassApprovalsAndSandbox": false,
	})
	for _, config := range []object{
		{"command": "/bin/sh"}, {"COMMAND": "/bin/sh"}, {"cwd": "/"}, {"env": object{"LD_PRELOAD": "x"}}, {"extraArgs": []string{"-x"}},
		{"dangerouslySkipPermissions": true},
	} {
		hired := hire("claude_local", config)
		has(t, hired, object{"agent.status": "pending_approval", "approval.status": "pending", "approval.payload.reasons.#": 1})
		mara.expect(http.StatusForbidden, "POST", "/approvals/"+hired.Get("approval.id").Str+"/approve", nil)
		w.expect(http.StatusConflict, "POST", w.company+"/issues", object{"title": "Early", "assigneeAgentId": hired.Get("agent.id").Str})
	}
	has(t, mara.create(w.company+"/agents", object{"name": "Shell", "adapterConfig": object{"command": "sh"}}), object{"status": "pending_approval"})
	mara.expect(http.StatusForbidden, "POST", w.company+"/projects", object{"name": "Root", "workspace": object{"cwd": "/"}})

	asked := mara.expect(http.StatusAccepted, "PATCH", "/agents/me", object{"title": "Free", "adapterConfig": object{"dangerouslySkipPermissions": true}})
	has(t, w.get("/agents/"+careful), object{"title": "", "adapterConfig.dangerouslySkipPermissions": false})
	decision := "/approvals/" + asked.Get("approval.id").Str
	w.post(decision+"/approve", nil)
	has(t, w.get("/agents/"+careful), object{"title": "Free", "adapterConfig.dangerouslySkipPermissions": true})
	w.post(decision+"/approve", nil)
	w.refused(http.StatusUnprocessableEntity, "already approved", "POST", decision+"/reject", nil)
}
