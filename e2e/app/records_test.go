package app_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestCompaniesGetDistinctPrefixes(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	for _, company := range [][2]string{{"Lanterns", "LANA"}, {"lan", "LANAA"}, {"Élan 9", "ELA"}, {"地図", "CMP"}, {"3M", "M"}} {
		has(t, w.get(w.addCompany(company[0])), object{"issuePrefix": company[1], "status": "active", "defaultResponsibleUserId": "local-board"})
	}
	has(t, w.patch(w.company, object{"name": "Renamed"}), object{"name": "Renamed", "issuePrefix": "LAN"})
}

func TestPrefixesStayShortAmongManyNamesakes(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	var prefixes []string
	for range 30 {
		prefixes = append(prefixes, w.get(w.addCompany("地図")).Get("issuePrefix").Str)
	}
	equal(t, strings.Join(prefixes[:6], " "), "CMP CMPA CMPAA CMPAAA CMPAAB CMPAAC")
	equal(t, strings.Join(prefixes[28:], " "), "CMPAAZ CMPABA")
}

func TestAgentRecords(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addAgent("Mara", "claude_local", object{"engine": "anything", "env": object{"PRINTER": "hidden-value"}})
	has(t, w.get("/agents/mara?companyId="+path.Base(w.company)), object{
		"id": mara, "status": "idle", "role": "general", "permissions.canCreateAgents": true, "adapterConfig.engine": "anything",
		"adapterConfig.env.PRINTER.value": "***REDACTED***", "runtimeConfig.heartbeat": `{"enabled":false,"maxConcurrentRuns":20}`,
	})
	second := w.create(w.company+"/agents", object{"name": "mara", "reportsTo": mara})
	has(t, second, object{"name": "mara 2", "urlKey": "mara-2", "adapterType": "process"})
	has(t, w.get(w.company+"/org"), object{"#": 1, "0.reports.0.id": id(second)})

	refuse := func(status int, words string, change object) {
		t.Helper()
		w.refused(status, words, "PATCH", "/agents/"+mara, change)
	}
	refuse(422, "cannot report", object{"reportsTo": mara})
	refuse(422, "cannot report", object{"reportsTo": id(second)})
	refuse(422, "acp, claude_local, codex_local, http, opencode_local, paperclip_runner, process", object{"adapterType": "typewriter"})
	refuse(422, "Accounts", object{"adapterConfig": object{"env": object{"ANTHROPIC_API_KEY": "x"}}})
	refuse(422, "full path", object{"adapterConfig": object{"cwd": "relative"}})
	refuse(400, "adapterConfig.model", object{"adapterConfig": object{"model": 4}})
	refuse(422, "cannot use", object{"runtimeConfig": object{"aiConnection": object{"provider": "openai", "method": "api_key", "mode": "responsible_user"}}})

	w.post("/agents/"+mara+"/terminate", nil)
	has(t, w.get(w.company+"/agents"), object{"#": 1, "0.reportsTo": ""})
	w.expect(http.StatusConflict, "POST", "/agents/"+mara+"/resume", nil)
}

func TestHiddenVariablesSurviveBeingSentBack(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara", object{"env": object{"PRINTER": object{"type": "plain", "value": "laser"}, "PAPERCLIP_AGENT_ID": "forged"}})
	shown := w.get("/agents/" + mara.id).Get("adapterConfig")
	w.patch("/agents/"+mara.id, object{"adapterConfig": json.RawMessage(shown.Raw), "replaceAdapterConfig": true})
	w.assign(mara.id, "")
	env := mara.next(t, "issue_assigned").env
	equal(t, env["PRINTER"], "laser")
	equal(t, env["PAPERCLIP_AGENT_ID"], mara.id)
}

func TestInstructionFilesStayInTheirFolder(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	files := object{"AGENTS.md": "# Mara\r\ncafé", "notes/style.md": "Short."}
	bundle := "/agents/" + id(w.create(w.company+"/agents", object{"name": "Mara", "instructionsBundle": object{"files": files}})) + "/instructions-bundle"
	has(t, w.get(bundle), object{"files.#.path": `["AGENTS.md","notes/style.md"]`, "files.0.isEntryFile": true})
	has(t, w.get(bundle+"/file?path=AGENTS.md"), object{"content": "# Mara\r\ncafé"})
	for _, name := range []string{"../x.md", "/etc/x", "notes", "AGENTS.md/x", "a/../../x", "."} {
		w.expect(http.StatusUnprocessableEntity, "PUT", bundle+"/file", object{"path": name, "content": "x"})
	}
	w.expect(http.StatusUnprocessableEntity, "DELETE", bundle+"/file?path=AGENTS.md", nil)
	w.expect(http.StatusOK, "DELETE", bundle+"/file?path=notes/style.md", nil)
	w.expect(http.StatusNotFound, "GET", bundle+"/file?path=notes/style.md", nil)
	w.expect(http.StatusUnprocessableEntity, "POST", w.company+"/agents", object{"name": "Ivo", "instructionsBundle": object{"files": object{"../x": ""}}})
	has(t, w.get(w.company+"/agents"), object{"#": 1})
}

func TestTaskRules(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	first := w.create(w.company+"/issues", object{"title": "Draw  the map"})
	has(t, first, object{"identifier": "LAN-1", "status": "backlog", "priority": "medium", "responsibleUserId": "local-board", "labels": "[]"})
	has(t, w.post(w.company+"/issues", object{"title": " draw the MAP"}), object{"id": id(first), "deduplicationReason": "recent_open_title"})
	child := w.create(w.company+"/issues", object{"title": "Draw the map", "parentId": id(first), "idempotencyKey": "k"})
	has(t, child, object{"identifier": "LAN-2", "ancestors.0.identifier": "LAN-1", "requestDepth": 1})
	has(t, w.post(w.company+"/issues", object{"title": "Other", "idempotencyKey": "k"}), object{"id": id(child)})

	w.patch("/issues/LAN-1", object{"blockedByIssueIds": []string{id(child)}})
	refuse := func(words string, change object) {
		t.Helper()
		w.refused(http.StatusUnprocessableEntity, words, "PATCH", "/issues/lan-2", change)
	}
	refuse("cycle", object{"blockedByIssueIds": []string{id(first)}, "title": "Lost"})
	refuse("cycle", object{"blockedByIssueIds": []string{id(child)}})
	refuse("subtask of itself", object{"parentId": id(child)})
	refuse("needs an assignee", object{"status": "in_progress"})
	refuse("what blocks", object{"status": "blocked"})
	refuse("not to both", object{"assigneeUserId": "local-board", "assigneeAgentId": w.addAgent("Mara", "process", nil)})
	w.refused(http.StatusUnprocessableEntity, "subtask of itself", "PATCH", "/issues/LAN-1", object{"parentId": id(child)})

	done := w.with("Prefer", "return=minimal").patch("/issues/LAN-2", object{"status": "done", "comment": "By hand."})
	has(t, done, object{"changes.status": `{"from":"backlog","to":"done"}`, "comment.authorUserId": "local-board", "title": ""})
	has(t, w.get("/issues/LAN-2"), object{"title": "Draw the map", "blocks.0.identifier": "LAN-1", "completedAt": done.Get("updatedAt").Str})
	has(t, w.get("/issues/LAN-2/activity"), object{"#.action": `["issue.comment_added","issue.updated","issue.created"]`})
}

func TestListingTasks(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	root := path.Base(w.addIssue(object{"title": "100% Été", "priority": "low", "description": strings.Repeat("é", 2000)}))
	child := path.Base(w.addIssue(object{"title": "under_score", "parentId": root, "status": "done"}))
	w.addIssue(object{"title": "it's; DROP TABLE issues", "parentId": child, "priority": "critical", "status": "todo"})
	for query, want := range map[string]string{
		"": "[3,2,1]", "status=todo,done": "[3,2]", "q=%25": "[1]", "q=_": "[2]", "q=%C3%89T%C3%89": "[1]", "q=it's%3B": "[3]", "q=lan-2": "[2]",
		"parentId=" + root: "[2]", "descendantOf=" + root: "[3,2]", "limit=1&offset=1": "[2]", "sortField=updated&sortDir=asc": "[1,2,3]",
		"afterId=" + root: "[2,3]", "updatedSince=2999-01-01T00:00:00Z": "[]", "limit=5000": "[3,2,1]",
	} {
		has(t, w.get(w.company+"/issues?"+query), object{"#.issueNumber": want})
	}
	has(t, w.get(w.company+"/issues"), object{"#.descriptionTruncated": "[false,false,true]"})
}

func TestCommentsAndDocuments(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	issue := w.addIssue(nil)
	first := w.create(issue+"/comments", object{"body": "one", "clientRequestId": "r"})
	has(t, w.create(issue+"/comments", object{"body": "one", "clientRequestId": "r"}), object{"id": id(first)})
	w.create(issue+"/comments", object{"body": "two\x00<script>"})
	has(t, w.get(issue+"/comments"), object{"#": 2, "0.body": "two\x00<script>"})
	has(t, w.get(issue+"/comments?order=asc&after="+id(first)), object{"#": 1})
	has(t, w.get(issue+"/heartbeat-context"), object{"commentCursor.totalComments": 2, "issue.identifier": "LAN-1"})

	has(t, w.get(w.addIssue(object{"initialPlan": "Walk it."})), object{"planDocument.body": "Walk it."})
	plan := issue + "/documents/plan"
	base := w.expect(http.StatusCreated, "PUT", plan, object{"format": "markdown", "title": "Plan", "body": "v1"}).Get("latestRevisionId").Str
	has(t, w.expect(http.StatusConflict, "PUT", plan, object{"format": "markdown", "body": "blind"}), object{"details.currentRevisionId": base})
	w.expect(http.StatusOK, "PUT", plan, object{"format": "markdown", "body": "v2", "baseRevisionId": base})
	w.expect(http.StatusConflict, "PUT", plan, object{"format": "markdown", "body": "stale", "baseRevisionId": base})
	has(t, w.get(plan+"/revisions"), object{"#.body": `["v2","v1"]`})
	has(t, w.get(issue), object{"planDocument.body": "v2", "documentSummaries.0.title": "Plan"})
}

func (w *world) upload(issue, name string, content io.Reader, status int) gjson.Result {
	w.t.Helper()
	var head bytes.Buffer
	form := multipart.NewWriter(&head)
	_, err := form.CreateFormFile("file", name)
	check(w.t, err)
	body := io.MultiReader(&head, content, strings.NewReader("\r\n--"+form.Boundary()+"--\r\n"))
	return w.with("Content-Type", form.FormDataContentType()).expect(status, "POST", w.company+issue+"/attachments", body)
}

func TestAttachments(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	issue := w.addIssue(nil)
	const page = "<script>fetch('/api/companies')</script>"
	added := w.upload(issue, `../"café".html`, strings.NewReader(page), http.StatusCreated)
	has(t, added, object{"originalFilename": `"café".html`, "byteSize": len(page), "sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(page)))})

	response, err := http.Get(w.origin + added.Get("contentPath").Str)
	check(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	check(t, err)
	equal(t, string(content), page)
	contains(t, response.Header.Get("Content-Disposition"), "attachment;")
	contains(t, response.Header.Get("Content-Security-Policy"), "sandbox")

	has(t, w.get(issue+"/attachments"), object{"#": 1})
	w.expect(http.StatusOK, "DELETE", "/attachments/"+id(added), nil)
	left, err := os.ReadDir(filepath.Join(w.dataDir, "attachments"))
	check(t, err)
	equal(t, len(left), 0)
}

func TestLiveEventsFollowCommitsOfOneCompany(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	other := w.addCompany("Other")
	socket := w.listen(w.company, "")
	w.create(other+"/issues", object{"title": "Theirs"})
	w.expect(http.StatusUnprocessableEntity, "POST", w.company+"/issues", object{"title": "Rolled back", "status": "todo", "blockedByIssueIds": []string{"gone"}})
	w.addIssue(object{"title": "Ours"})
	for {
		_, frame, err := socket.Read(t.Context())
		check(t, err)
		if event := gjson.ParseBytes(frame); event.Get("type").Str == "activity.logged" {
			has(t, event, object{"companyId": path.Base(w.company), "payload.action": "issue.created", "payload.details.title": "Ours", "payload.details.identifier": "LAN-1"})
			return
		}
	}
}
