package app_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

func altered(arguments, changes object) object {
	changed := maps.Clone(arguments)
	maps.Copy(changed, changes)
	return changed
}

func TestToolsReadTheRunsOwnCompany(t *testing.T) {
	t.Parallel()
	w, mara, u := startWithTools(t, object{"description": "Sound the 100% deep channel"})
	elsewhere := w.addCompany("Rival")
	rival := id(w.create(elsewhere+"/agents", object{"name": "Rival"}))
	w.create(elsewhere+"/issues", object{"title": "Chart the Öresund first"})
	w.addIssue(object{"title": "Buy ink"})
	w.create(w.company+"/projects", object{"name": "Atlas", "workspace": object{"cwd": t.TempDir()}})
	asked := id(w.create(w.company+"/approvals", purchase("Paper")))
	w.create("/approvals/"+asked+"/comments", object{"body": "Which weight?"})

	context := u.use("get_task_context", nil)
	has(t, context, object{"actor.name": "Mara", "activeTask.title": "Chart the Öresund", "run.status": "running", "completionContract.revision": "1"})
	lacks(t, context.Raw+u.use("list_agents", nil).Raw, "adapterConfig")
	has(t, u.use("get_agent", object{"actorId": mara.id}), object{"actor.name": "Mara"})
	u.refused("get_agent", object{"actorId": rival}, "not found")
	for query, count := range map[string]int{"öRESU": 1, "0% DEEP": 1, "%": 1, "_": 0, "-2": 1, "": 2} {
		has(t, u.use("search_tasks", object{"query": query}), object{"tasks.#": count})
	}
	has(t, u.use("search_tasks", object{"statuses": []string{"backlog", "done"}}), object{"tasks.#.title": `["Buy ink"]`})
	for _, body := range []string{"one", "two", "three"} {
		u.use("report_progress", object{"idempotencyKey": body, "body": body})
	}
	has(t, u.use("get_task_history", object{"limit": 2}), object{"comments.#.body": `["two","three"]`})
	has(t, u.use("list_approvals", nil), object{"approvals.0.id": asked})
	has(t, u.use("get_approval", object{"approvalId": asked}), object{"approval.status": "pending"})
	has(t, u.use("get_approval_context", object{"approvalId": asked}), object{"comments.0.body": "Which weight?"})
	u.use("create_project", object{"idempotencyKey": "p", "name": "Gazetteer"})
	has(t, u.use("list_projects", nil), object{"projects.#": 2})
	has(t, u.use("list_project_repositories", nil), object{"repositories.#": 1})

	u.refused("finish_task", nil, "paperclip_runner_tool_not_advertised")
	u.refused("get_task_history", object{"limit": 201}, "paperclip_runner_tool_input_invalid")
	u.refused("search_tasks", object{"statuses": []string{"open"}}, "statuses[0]")
	u.refused("report_progress", object{"body": "x"}, "idempotencyKey")
	u.refused("report_progress", object{"idempotencyKey": "k", "body": "x", "BODY": "y"}, "This tool takes: body, idempotencyKey")

	w.post("/agents/"+mara.id+"/pause", nil)
	status, _ := u.mcp("tools/list", object{})
	equal(t, status, http.StatusUnauthorized)
}

func TestARepeatedToolCallActsOnce(t *testing.T) {
	t.Parallel()
	w, mara, u := startWithTools(t, nil)
	note := object{"idempotencyKey": "note", "body": "Halfway <there> & on"}
	var together sync.WaitGroup
	results := make([]string, 6)
	for i := range results {
		together.Go(func() { results[i] = u.tool("report_progress", note).Raw })
	}
	together.Wait()
	equal(t, len(slices.Compact(results)), 1)
	has(t, w.get(u.issue()+"/comments"), object{"#": 1, "0.authorAgentId": mara.id})
	u.refused("report_progress", altered(note, object{"body": "Other"}), "paperclip_runner_tool_idempotency_conflict")
	u.refused("create_task", object{"idempotencyKey": "note", "title": "x"}, "already used for report_progress")

	ink := w.get(w.addIssue(object{"title": "Buy ink"}))
	child := object{"idempotencyKey": "child", "title": "Ink the coast", "blockedByTaskIds": []string{ink.Get("identifier").Str}, "initialPlan": "Blue."}
	u.refused("create_task", altered(child, object{"assigneeActorId": "nobody"}), "not in this company")
	created := u.use("create_task", child)
	has(t, created, object{"disposition": "applied", "task.status": "blocked", "task.assigneeActorId": mara.id, "task.parentId": path.Base(u.issue())})
	equal(t, u.use("create_task", child).Raw, created.Raw)
	has(t, w.get(u.issue()), object{"blockedBy.#": 0})
	has(t, u.use("set_dependencies", object{"idempotencyKey": "wait", "blockedByTaskIds": []string{id(ink)}}), object{"blockedBy.0.id": id(ink)})
	has(t, u.use("set_dependencies", object{"idempotencyKey": "free", "blockedByTaskIds": []string{}}), object{"blockedBy.#": 0})

	w.post(u.route()+"/cancel", nil)
	has(t, w.get(u.route()), object{"resultJson.semanticToolReceipts.child.result.task.id": created.Get("task.id").Str})
	w.create(u.issue()+"/comments", object{"body": "Go on."})
	again := useTools(t, receive(t, mara.runs))
	again.refused("create_task", altered(child, object{"title": "Ink the reef"}), "in an earlier run")
	has(t, again.use("create_task", child), object{"disposition": "duplicate", "task.id": created.Get("task.id").Str})
	has(t, w.get(w.company+"/issues"), object{"#": 3})
}

func TestAPlanIsWrittenAndConfirmedThroughTools(t *testing.T) {
	t.Parallel()
	w, _, u := startWithTools(t, object{"workMode": "planning"})
	equal(t, slices.Contains(u.offered(), "create_task"), false)
	u.refused("create_task", object{"idempotencyKey": "k", "title": "x"}, "paperclip_runner_tool_mode_denied")
	has(t, u.refused("call_api", object{"operationId": addLabel, "body": object{"name": "x"}}, "planning mode"), object{"status": 403})

	plan := object{"idempotencyKey": "v1", "key": "plan", "title": "Plan", "body": "Sail.", "baseRevisionId": nil}
	first := u.use("write_document", plan).Get("document.latestRevisionId").Str
	u.refused("write_document", altered(plan, object{"idempotencyKey": "v2"}), first)
	second := u.use("write_document", altered(plan, object{"idempotencyKey": "v2", "body": "Row.", "baseRevisionId": first})).Get("document.latestRevisionId").Str
	has(t, u.use("list_documents", nil), object{"documents.#.key": `["plan"]`})
	has(t, u.use("read_document", object{"key": "plan"}), object{"document.body": "Row."})
	has(t, u.use("list_document_revisions", object{"key": "plan", "limit": 1}), object{"revisions.#.body": `["Row."]`})

	ask := object{"idempotencyKey": "ok", "interactionKind": "confirmation", "title": "The plan", "prompt": "Go ahead?", "continuationPolicy": "wake_assignee"}
	u.refused("request_human_input", altered(ask, object{"targetRevisionId": first}), "not the latest")
	card := u.use("request_human_input", altered(ask, object{"targetRevisionId": second})).Get("interaction.id").Str
	has(t, u.use("get_task_context", nil), object{"acceptedPlan": ""})
	w.post(u.issue()+"/interactions/"+card+"/accept", nil)
	has(t, u.use("get_task_context", nil), object{"acceptedPlan.body": "Row."})

	options := []object{{"id": "a", "label": "North"}}
	for kind, payload := range map[string]object{
		"questions": {}, "checkbox": {"options": options}, "item_verdicts": {"items": options}, "suggest_tasks": {"tasks": []object{{"clientKey": "a", "title": "North"}}},
	} {
		has(t, u.use("request_human_input", altered(ask, object{"idempotencyKey": kind, "interactionKind": kind, "payload": payload})), object{"interaction.status": "pending"})
	}
	u.refused("request_human_input", altered(ask, object{"idempotencyKey": "bad", "interactionKind": "checkbox"}), "options must hold")
	has(t, w.get(u.issue()+"/interactions"), object{"#": 5})
}

func TestOnlyTheFileThatWasDescribedIsDelivered(t *testing.T) {
	t.Parallel()
	w, _, u := startWithTools(t, nil)
	folder, outside, content := u.folder(w), t.TempDir(), []byte("depth,café\r\n")
	check(t, errors.Join(
		os.WriteFile(filepath.Join(folder, "depths.csv"), content, 0o600), os.WriteFile(filepath.Join(outside, "depths.csv"), content, 0o600),
		os.Symlink("depths.csv", filepath.Join(folder, "link")), os.Symlink(outside, filepath.Join(folder, "out")), syscall.Mkfifo(filepath.Join(folder, "pipe"), 0o600),
	))
	file := object{
		"idempotencyKey": "csv", "contentRef": "./depths.csv", "filename": "港.csv", "title": "Depths", "contentType": "text/csv",
		"byteSize": len(content), "sha256": fmt.Sprintf("%x", sha256.Sum256(content)),
	}
	for ref, words := range map[string]string{
		"../depths.csv": "relative", filepath.Join(folder, "depths.csv"): "relative", "link": "symbolic link", "out/depths.csv": "symbolic link",
		"pipe": "not an ordinary file", ".": "not an ordinary file", "gone": "no such file",
	} {
		u.refused("register_deliverable", altered(file, object{"contentRef": ref}), words)
	}
	u.refused("register_deliverable", altered(file, object{"byteSize": 1}), "has 13 bytes")
	u.refused("register_deliverable", altered(file, object{"sha256": strings.Repeat("0", 64)}), "not what you sent")

	delivered := u.use("register_deliverable", file)
	check(t, os.Remove(filepath.Join(folder, "depths.csv")))
	equal(t, u.use("register_deliverable", file).Raw, delivered.Raw)
	attachment := delivered.Get("attachmentId").Str
	has(t, w.get(u.issue()+"/attachments"), object{"#": 1, "0.id": attachment, "0.originalFilename": "港.csv"})
	stored, err := os.ReadDir(filepath.Join(w.dataDir, "attachments"))
	check(t, err)
	equal(t, len(stored), 1)
	has(t, u.use("call_api", object{"operationId": "GET /api/attachments/{id}/content", "pathParams": object{"id": attachment}}), object{"data": string(content)})
}

const (
	addLabel   = "POST /api/companies/{companyId}/labels"
	changeTask = "PATCH /api/issues/{id}"
	hireByAPI  = "POST /api/companies/{companyId}/agent-hires"
)

func TestCallAPIActsAsTheAgentOncePerCall(t *testing.T) {
	t.Parallel()
	w, mara, u := startWithTools(t, object{"description": strings.Repeat("港", 12_000)})
	found := u.use("search_api", object{"query": "hire agent", "limit": 1})
	has(t, found, object{"results.0.operationId": hireByAPI, "results.0.body.required": `["name"]`})
	lacks(t, u.use("search_api", object{"query": "hire agent", "cursor": found.Get("nextCursor").Str}).Raw, hireByAPI)

	own := object{"id": path.Base(u.issue())}
	comment := &mcp.CallToolParams{Meta: mcp.Meta{"callId": "call_1"}, Name: "call_api", Arguments: object{
		"operationId": "POST /api/issues/{id}/comments", "pathParams": own, "body": object{"body": "Once.", "reopen": false},
	}}
	first, second := gjson.Parse(u.send(comment, false)), gjson.Parse(u.send(comment, false))
	has(t, second, object{"ok": true, "status": 201, "data.id": first.Get("data.id").Str})
	has(t, w.get(u.issue()+"/comments"), object{"#": 1, "0.authorAgentId": mara.id, "0.createdByRunId": path.Base(u.route())})
	has(t, w.get(u.issue()+"/activity"), object{`#(action=="runner.api_called")#.details.status`: "[201]"})
	has(t, u.refused("call_api", object{"operationId": addLabel, "body": object{}}, "Validation error"), object{"ok": false, "status": 400})
	listed := u.use("call_api", object{"operationId": "GET /api/companies/{companyId}/issues", "query": object{"status": []string{"todo", "in_progress"}, "limit": 5}})
	has(t, listed, object{"data.#": 1})

	long := u.use("call_api", object{"operationId": "GET /api/issues/{id}", "pathParams": own})
	artifact := long.Get("artifact.artifactId").Str
	page := u.use("read_api_artifact", object{"artifactId": artifact})
	whole := page.Get("text").Str + u.use("read_api_artifact", object{"artifactId": artifact, "offset": page.Get("nextOffset").Int()}).Get("text").Str
	equal(t, gjson.Get(whole, "description").Str, strings.Repeat("港", 12_000))
	equal(t, !long.Get("data").Exists() && strings.HasPrefix(whole, long.Get("preview").Str) && len(long.Get("preview").Str) > 1990, true)

	check(t, os.WriteFile(filepath.Join(u.folder(w), "notes.txt"), []byte("Tides"), 0o600))
	upload := object{"operationId": "POST /api/companies/{companyId}/issues/{id}/attachments", "pathParams": own}
	has(t, u.use("call_api", altered(upload, object{"files": []object{{"path": "notes.txt"}}})), object{"data.originalFilename": "notes.txt", "data.byteSize": 5})
	has(t, u.use("call_api", altered(upload, object{"files": []object{{"artifactId": artifact}}})), object{"data.sha256": long.Get("artifact.sha256").Str})
	u.refused("call_api", altered(upload, object{"files": []object{{"path": "../notes.txt"}}}), "relative")
}

func TestCallAPIRefusesWhatTheRunnerOrTheBoardDecides(t *testing.T) {
	t.Parallel()
	w, _, u := startWithTools(t, nil)
	rival, identifier := path.Base(w.addCompany("Rival")), w.get(u.issue()).Get("identifier").Str
	own := object{"id": strings.ToLower(identifier)}
	update := func(body any) object { return object{"operationId": changeTask, "pathParams": own, "body": body} }
	read := func(id string) object {
		return object{"operationId": "GET /api/agents/{id}", "pathParams": object{"id": id}}
	}
	named := func(id string) object { return object{"operationId": id, "pathParams": own} }
	before := w.get(w.company + "/activity").Raw
	for status, calls := range map[int][]object{
		404: {named("GET /api/nowhere"), named("GET /api/issues/" + identifier), named("patch /api/issues/{id}")},
		422: {named("GET /api/auth/get-session"), named("GET /api/companies/{companyId}/events/ws"), named("POST /mcp")},
		403: {
			named("GET /api/agents/{id}/keys"), named("POST /api/agents/me/secrets/{key}/value"), named("POST /api/companies/{companyId}/export"),
			named("POST /api/agents/{id}/wakeup"), named("POST /api/approvals/{id}/approve"), named("POST /api/companies/{companyId}/routines"),
			named("POST /api/issues/{id}/release"), named("POST /api/issues/{id}/interactions"), named("PATCH /api/companies/{companyId}/runner-tools"),
			update(object{"status": "done"}), update(object{"STATUS": "done"}), update(object{"ſtatus": "done"}), update(object{"wor\u212aMode": "ask"}),
			update(object{"assigneeAgentId": nil}), update(object{"hiddenAt": "2026-01-01"}), update(object{"comment": "x", "Reopen": true}),
			{"operationId": "PATCH /api/companies/{companyId}/issues", "body": object{"issueIds": []string{identifier}, "status": "done"}},
			{"operationId": "POST /api/issues/{id}/comments", "pathParams": own, "body": object{"body": "x", "resume": true}},
			{"operationId": "PATCH /api/agents/{id}", "pathParams": object{"id": "me"}, "body": object{"status": "paused"}},
			{"operationId": "GET /api/companies/{companyId}", "pathParams": object{"companyId": rival}},
			altered(read("mara"), object{"query": object{"companyId": rival}}),
		},
		400: {
			update(`{"status":"done"}`), altered(update(object{}), object{"query": object{"status": "done"}}), altered(update(object{}), object{"contentType": "text/plain"}),
			read("me/keys"), read(".."), read("me%2Fkeys"), read(""),
		},
	} {
		for _, call := range calls {
			has(t, u.refused("call_api", call, `"error":`), object{"ok": false, "status": status})
		}
	}
	equal(t, w.get(w.company+"/activity").Raw, before)
	has(t, u.use("call_api", update(object{"priority": "high"})), object{"data.priority": "high", "data.status": "in_progress"})
}

func TestTheOperatorsSwitchesHoldInTheMiddleOfARun(t *testing.T) {
	t.Parallel()
	w, mara, u := startWithTools(t, nil)
	hired := u.use("hire_agent", object{"name": "Ivo", "role": "engineer", "instructions": "Draw."})
	has(t, hired, object{"agent.reportsTo": mara.id, "agent.status": "pending_approval", "approval.reasons": `["sets a command"]`})
	has(t, u.use("hire_agent", object{"name": "Ivo", "role": "engineer", "instructions": "Draw."}), object{"disposition": "duplicate"})
	ivo := w.get("/agents/" + hired.Get("agent.id").Str)
	has(t, ivo, object{"adapterType": "acp", "adapterConfig.command": "bash"})
	lacks(t, ivo.Raw, "TEAM_TOKEN")
	u.refused("hire_agent", object{"name": "Ada", "adapterConfig": object{}}, "no argument")
	approval := hired.Get("approval.id").Str
	w.post("/approvals/"+approval+"/request-revision", object{"decisionNote": "Later."})

	w.patch(w.company+"/runner-tools", object{"hiring": false})
	equal(t, slices.Contains(u.offered(), "hire_agent"), false)
	u.refused("hire_agent", object{"name": "Ada"}, "turned hiring off")
	for _, call := range []object{
		{"operationId": hireByAPI, "body": object{"name": "Ada"}},
		{"operationId": "POST /api/companies/{companyId}/agents", "body": object{"name": "Ada"}},
		{"operationId": "POST /api/companies/{companyId}/approvals", "body": object{"Type": "hire_agent", "payload": object{"name": "Ada"}}},
		{"operationId": "POST /api/approvals/{id}/resubmit", "pathParams": object{"id": approval}},
	} {
		u.refused("call_api", call, "turned hiring off")
	}
	has(t, w.get(w.company+"/agents"), object{"#": 2})
	has(t, w.get(w.addCompany("Rival")+"/runner-tools"), object{"hiring.on": true})

	w.patch("/instance/runner-tools", object{"apiTools": false})
	has(t, w.patch(w.company+"/runner-tools", object{"hiring": true}), object{"hiring.on": true, "apiTools.on": true, "apiTools.overruled": true})
	equal(t, slices.Contains(u.offered(), "call_api"), false)
	u.refused("search_api", object{"query": "hire"}, "paperclip_runner_tool_not_advertised")
	u.refused("call_api", object{"operationId": "GET /api/health"}, "turned the API tools off")
	w.patch("/instance/runner-tools", object{"apiTools": true})
	has(t, u.use("call_api", object{"operationId": hireByAPI, "body": object{"name": "Ada"}}), object{"data.agent.name": "Ada"})
	for _, route := range []string{"/instance/runner-tools", w.company + "/runner-tools"} {
		w.keyOf(mara.id).expect(http.StatusForbidden, "PATCH", route, object{"hiring": true})
	}
}

func TestPaperclipsVariableOverrulesTheSwitches(t *testing.T) {
	t.Setenv("PAPERCLIP_RUNNER_API_TOOLS_ENABLED", "false")
	w, _, u := startWithTools(t, nil)
	has(t, w.get(w.company+"/runner-tools"), object{"hiring.overruled": true, "variable": "PAPERCLIP_RUNNER_API_TOOLS_ENABLED"})
	u.refused("hire_agent", object{"name": "Ada"}, "turned hiring off")
	u.refused("search_api", object{"query": "hire"}, "turned the API tools off")
}

func (w *world) turnHiringOff() { w.patch(w.company+"/runner-tools", object{"hiring": false}) }
