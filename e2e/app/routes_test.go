package app_test

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

// everyRoute calls visit with each operation of the OpenAPI document, its ids filled in by fill.
func (w *world) everyRoute(fill func(collection, parameter string) string, visit func(method, route string, operation gjson.Result)) {
	parameter := regexp.MustCompile(`([\w-]+)/\{(\w+)\}`)
	for template, item := range w.get("/openapi.json").Get("paths").Map() {
		route := parameter.ReplaceAllStringFunc(strings.TrimPrefix(template, "/api"), func(match string) string {
			parts := parameter.FindStringSubmatch(match)
			return parts[1] + "/" + fill(parts[1], parts[2])
		})
		for method, operation := range item.Map() {
			visit(strings.ToUpper(method), route, operation)
		}
	}
}

// wellFormed is a body that passes the schema of every route.
func wellFormed() object {
	return object{
		"name": "x", "title": "x", "body": "x", "format": "markdown", "path": "x.md", "content": "x", "agentId": "x", "grantId": "x",
		"value":            "x",
		"expectedStatuses": []string{"todo"}, "provider": "openai", "method": "api_key", "ownership": "personal", "apiKey": canary,
		"connectionId": "x", "line": 1, "code": "x", "decision": "deny",
		"kind": "request_confirmation", "type": "request_board_approval", "payload": object{"prompt": "x"}, "answers": []object{}, "approvalId": "x",
		"scopeType": "agent", "scopeId": "x", "amount": 1, "budgetMonthlyCents": 1, "action": "keep_paused", "model": "x", "costCents": 1, "occurredAt": "2026-01-31T09:00:00Z",
		"baseUrl": "x", "color": "#3d5ce0", "issueIds": []string{"x"}, "companyId": "x", "configJson": object{}, "driver": "local",
	}
}

func TestNoRouteReachesAnotherCompany(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Private Mara")
	issue := w.addIssue(object{"title": "Private task", "assigneeAgentId": mara.id})
	live := mara.next(t, "issue_assigned")
	connected := w.connect(provider.OpenAI)
	w.expect(http.StatusCreated, "PUT", issue+"/documents/plan", object{"format": "markdown", "body": "Private plan"})
	ids := map[string]string{
		"companies": path.Base(w.company), "agents": mara.id, "issues": path.Base(issue), "heartbeat-runs": path.Base(live.route()),
		"comments":     id(live.create(issue+"/comments", object{"body": "Private comment"})),
		"interactions": id(live.create(issue+"/interactions", confirmation("Private card"))),
		"attachments":  id(w.upload(issue, "private.txt", strings.NewReader("Private file"), http.StatusCreated)),
		"goals":        id(w.create(w.company+"/goals", object{"title": "Private goal"})),
		"projects":     id(w.create(w.company+"/projects", object{"name": "Private project"})),
		"labels":       id(w.create(w.company+"/labels", object{"name": "Private label", "color": "#3d5ce0"})),
		"approvals":    live.create(w.company+"/agent-hires", object{"name": "Private hire", "adapterConfig": object{"command": "x"}}).Get("approval.id").Str,
		"keys":         id(w.create("/agents/"+mara.id+"/keys", nil)), "documents": "plan", "parts": "0",
		"environments": w.addUnreached("Private host"), "environment-leases": w.get(live.route()).Get("contextSnapshot.paperclipEnvironment.leaseId").Str,
		"ai-connections": connected.Get("connectionId").Str, "tool-connections": connected.Get("connectionId").Str, "grants": connected.Get("grantId").Str,
	}
	w.installPlugin(goProbe, object{"displayName": "Private plugin"}, nil).configure(object{"greeting": "Private setting"})
	maps.Copy(ids, map[string]string{"plugins": "probe", "jobs": "held", "data": "run", "actions": "run"})
	elsewhere := w.addCompany("Rival")
	rival := w.keyOf(id(w.create(elsewhere+"/agents", object{"name": "Rival"})))
	before := w.get(w.company + "/activity").Raw

	w.everyRoute(func(collection, _ string) string { return cmp.Or(ids[collection], "x") }, func(method, route string, operation gjson.Result) {
		if !operation.Get(`parameters.#(in=="path")`).Exists() {
			return
		}
		status, reply := rival.try(method, route+"?path=AGENTS.md&companyId="+ids["companies"], altered(wellFormed(), object{"companyId": ids["companies"]}))
		isUpload := method == "POST" && strings.HasSuffix(route, "/attachments")
		if (status != http.StatusForbidden && status != http.StatusNotFound && !isUpload) || strings.Contains(reply.Raw, "Private") {
			t.Errorf("%s %s gave another company's agent %d: %s", method, route, status, reply.Raw)
		}
	})
	intruder := *w
	intruder.client = rival
	intruder.upload(issue, "x", strings.NewReader("x"), http.StatusForbidden)
	rival.expect(http.StatusForbidden, "GET", w.company+"/events/ws", nil)
	equal(t, rival.get(elsewhere+"/heartbeat-runs?agentId="+mara.id).Raw, "[]")
	equal(t, rival.get(elsewhere+"/activity?entityId="+ids["issues"]).Raw, "[]")
	for field, value := range (object{"parentId": ids["issues"], "assigneeAgentId": mara.id, "projectId": ids["projects"], "goalId": ids["goals"], "blockedByIssueIds": []string{ids["issues"]}}) {
		rival.refused(http.StatusUnprocessableEntity, "not in this company", "POST", elsewhere+"/issues", object{"title": "x", field: value})
	}
	rival.create("/issues/"+id(rival.create(elsewhere+"/issues", object{"title": "x"}))+"/comments", object{"body": "[@Mara](agent://" + mara.id + ")"})
	has(t, w.get(w.company+"/live-runs"), object{"#": 1})
	equal(t, w.get(w.company+"/activity").Raw, before)
}

func TestBadInputIsAlwaysA4xx(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	ids := map[string]string{"companies": path.Base(w.company), "agents": w.addAgent("Mara", "process", nil), "issues": path.Base(w.addIssue(nil)), "environments": w.addUnreached("Box")}
	bodies := []string{`{"name":`, "{\"name\":\"\xff\xfe\"}", `[1]`, `null`, `{} {}`, `{"status":"todo","STATUS":"bogus"}`, `{"metadata":` + strings.Repeat("[", 64) + strings.Repeat("]", 64) + `}`}
	w.everyRoute(func(collection, _ string) string { return cmp.Or(ids[collection], "x") }, func(method, route string, operation gjson.Result) {
		if !operation.Get("requestBody").Exists() || operation.Get("requestBody.content.application/octet-stream").Exists() {
			return
		}
		for _, body := range bodies {
			w.expect(http.StatusBadRequest, method, route, strings.NewReader(body))
		}
	})
	for _, bad := range []string{"abc", "00000000-0000-0000-0000-000000000000", "%27%20OR%201=1--", "%00", "%FF", "..%2F..%2Fetc", strings.Repeat("é", 3000)} {
		w.everyRoute(func(string, string) string { return bad }, func(method, route string, operation gjson.Result) {
			if !operation.Get(`parameters.#(in=="path")`).Exists() {
				return
			}
			if status, reply := w.try(method, route, wellFormed()); status/100 != 4 || reply.Get("error").Str == "" {
				t.Errorf("%s %.80s gave %d: %s", method, route, status, reply.Raw)
			}
		})
	}
	for _, query := range []string{"limit=many", "limit=0", "offset=-1", "status=open", "updatedSince=yesterday", "q=%ZZ", "limit=99999999999999999999"} {
		w.expect(http.StatusBadRequest, "GET", w.company+"/issues?"+query, nil)
	}
	w.expect(http.StatusBadRequest, "POST", "/companies", strings.NewReader(`{"name":"x","budgetMonthlyCents":1e40}`))
	w.refused(http.StatusBadRequest, "cannot be empty", "POST", "/companies", object{"name": " \n"})
}

func TestLimitsAndUnknownRoutesAreNamed(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	huge := `{"name":"` + strings.Repeat("x", 10<<20) + `"}`
	w.with("Expect", "100-continue").refused(http.StatusRequestEntityTooLarge, "10 MB", "POST", "/companies", strings.NewReader(huge))
	w.refused(http.StatusRequestEntityTooLarge, "10 MB", "POST", "/companies", io.MultiReader(strings.NewReader(huge)))
	w.refused(http.StatusNotFound, "GET /api/nowhere", "GET", "/nowhere", nil)
	w.refused(http.StatusNotFound, "DELETE /api/health", "DELETE", "/health", nil)
	has(t, w.expect(http.StatusBadRequest, "POST", w.company+"/issues", object{"priority": "urgent"}), object{
		"error": "Validation error", "details.#.path.0": `["priority","title"]`,
	})
	lacks(t, w.expect(http.StatusBadRequest, "POST", w.company+"/ai-connections", object{"apiKey": canary}).Raw, canary)
	has(t, w.get("/companies"), object{"#": 1})
}

func TestScreensAddressesServeThePage(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	for address, status := range map[string]int{"/": 200, "/LAN/issues/LAN-1": 200, "/assets/gone.js": 404} {
		response, err := http.Get(w.origin + address)
		check(t, err)
		check(t, response.Body.Close())
		equal(t, response.StatusCode, status)
		equal(t, strings.Contains(response.Header.Get("Content-Security-Policy"), "default-src 'self'"), status == 200)
	}
}
