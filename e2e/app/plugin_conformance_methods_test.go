package app_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

func (c conformance) storage() {
	key := object{"scopeKind": "company", "scopeId": c.companyID, "stateKey": "cursor"}
	equal(c.t, c.call("state.get", key).Raw, "null")
	for _, value := range []any{false, "", object{"at": []string{"港"}}} {
		c.call("state.set", altered(key, object{"value": value}))
		equal(c.t, c.call("state.get", altered(key, object{"namespace": "default"})).Raw, asJSON(c.t, value))
	}
	equal(c.t, c.call("state.get", altered(key, object{"namespace": "another"})).Raw, "null")
	c.call("state.delete", key)
	equal(c.t, c.call("state.get", key).Raw, "null")
	refusedWith(c.t, c.outcome("state.get", object{"scopeKind": "planet", "stateKey": "x"}), pluginsdk.CodeInvalidParams, "scopeKind must be")

	ticket := object{"entityType": "ticket", "scopeKind": "company", "scopeId": c.companyID, "externalId": "T-1", "title": "Leak", "data": object{"size": 1}}
	made := id(c.call("entities.upsert", ticket))
	has(c.t, c.call("entities.upsert", altered(ticket, object{"status": "closed"})), object{"id": made, "status": "closed", "data.size": 1})
	c.call("entities.upsert", altered(ticket, object{"externalId": "T-2"}))
	c.in(c.otherID).call("entities.upsert", altered(ticket, object{"scopeId": c.otherID}))
	has(c.t, c.call("entities.list", object{"entityType": "ticket"}), object{"#.externalId": `["T-1","T-2"]`, "0.scopeId": c.companyID})
	has(c.t, c.call("entities.list", object{"limit": 1, "offset": 1}), object{"#.externalId": `["T-2"]`})
	equal(c.t, c.bare.call("entities.list", nil).Raw, "[]")
}

func (c conformance) reports() {
	c.call("activity.log", object{"message": "Synced 3 tickets", "metadata": object{"count": 3}})
	has(c.t, c.get(c.company+"/activity?entityType=plugin").Get("0"), object{
		"action": "plugin.activity", "details.message": "Synced 3 tickets", "details.metadata.count": 3, "details.pluginKey": "probe",
	})
	c.call("metrics.write", object{"name": "synced", "value": 2.5, "tags": object{"kind": "ticket"}})
	c.call("telemetry.track", object{"eventName": "opened", "dimensions": object{"where": "list"}})
	c.call("probe.log", object{"message": "Running low"})
	has(c.t, c.get(c.route+"/logs?limit=3"), object{
		"#.level": `["warn","debug","metric"]`, "#.message": `["Running low","opened","synced 2.5"]`,
		"0.meta.detail": "Running low", "1.meta.where": "list", "2.meta.kind": "ticket",
	})
	c.call("events.subscribe", object{"eventPattern": "project.*", "filter": object{"companyId": c.companyID}})
}

func (c conformance) fetching() {
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		switch request.URL.Path {
		case "/empty":
			reply.WriteHeader(http.StatusNoContent)
		case "/moved":
			http.Redirect(reply, request, "/empty", http.StatusFound)
		default:
			reply.Header().Set("X-Seen", request.Method+" "+request.Header.Get("X-Sent"))
			_, _ = io.Copy(reply, request.Body)
		}
	}))
	defer server.Close()
	request := object{"url": server.URL, "init": object{"method": "POST", "headers": object{"X-Sent": "yes"}, "body": "港"}}
	refusedWith(c.t, c.outcome("http.fetch", request), pluginsdk.CodeInternal, "only if its settings name that server")
	c.configure(object{"greeting": "Ahoy", "server": server.URL + "/hooks"})
	has(c.t, c.call("http.fetch", request), object{"status": http.StatusOK, "headers.x-seen": "POST yes", "body": "港"})
	has(c.t, c.call("http.fetch", object{"url": server.URL + "/empty"}), object{"status": http.StatusNoContent, "body": ""})
	has(c.t, c.call("http.fetch", object{"url": server.URL + "/moved"}), object{"status": http.StatusFound})
	refusedWith(c.t, c.outcome("http.fetch", object{"url": "not an address"}), pluginsdk.CodeInvalidParams, "http or https")
	c.configure(object{"greeting": "Ahoy", "server": c.origin})
	refusedWith(c.t, c.outcome("http.fetch", object{"url": c.origin + "/api/health"}), pluginsdk.CodeInternal, "the app's own API")
}

func (c conformance) tasks() {
	has(c.t, c.call("companies.get", nil), object{"name": "Lantern Maps"})
	made := c.call("issues.create", object{"title": "Mend the sail", "priority": "high", "originId": "T-1", "actorAgentId": c.watchedID, "actorUserId": "local-board"})
	issue, named := "/issues/"+id(made), object{"issueId": id(made)}
	has(c.t, c.get(issue), object{
		"title": "Mend the sail", "priority": "high", "originKind": "plugin:probe", "originId": "T-1", "createdByAgentId": "", "createdByUserId": "",
	})
	has(c.t, c.call("issues.get", object{"issueId": made.Get("identifier").Str}), object{"id": id(made)})
	equal(c.t, c.call("issues.get", object{"issueId": "missing"}).Raw, "null")
	has(c.t, c.call("issues.list", object{"originKind": "plugin:probe", "originId": "T-1"}), object{"#.title": `["Mend the sail"]`})
	has(c.t, c.call("issues.update", altered(named, object{"patch": object{"status": "cancelled"}, "actor": object{"actorAgentId": c.watchedID}})), object{"status": "cancelled"})
	has(c.t, c.get(issue+"/activity").Get(`#(action=="issue.updated")`), object{"actorType": "system", "agentId": "", "details.pluginKey": "probe"})
	has(c.t, c.call("issues.list", object{"status": "cancelled"}), object{"#.title": `["Mend the sail"]`})
	has(c.t, c.call("issues.list", object{"limit": 1}), object{"#": 1})
	for words, params := range map[string]object{
		"title": {}, "priority": {"title": "x", "priority": "urgent"}, "originKind": {"title": "x", "originKind": "routine_execution"},
	} {
		refusedWith(c.t, c.outcome("issues.create", params), pluginsdk.CodeInvalidParams, words)
	}
	refusedWith(c.t, c.outcome("issues.update", altered(named, object{"patch": object{"status": "open"}})), pluginsdk.CodeInvalidParams, "status")

	c.call("issues.createComment", altered(named, object{"body": "From the plugin", "authorAgentId": c.watchedID}))
	c.call("issues.createComment", altered(named, object{"body": "From the user", "actorUserId": "local-board"}))
	refusedWith(c.t, c.outcome("issues.createComment", altered(named, object{"body": "x", "actorUserId": "another"})), pluginsdk.CodeInternal, "The only user")
	refusedWith(c.t, c.outcome("issues.createComment", altered(named, object{"body": " "})), pluginsdk.CodeInvalidParams, "empty")
	has(c.t, c.call("issues.listComments", named), object{
		"#.body": `["From the plugin","From the user"]`, "#.authorAgentId": "[null,null]", "#.authorUserId": `[null,"local-board"]`,
	})
}

func (c conformance) documents() {
	issue := c.addIssue(nil)
	plan := object{"issueId": path.Base(issue), "key": "plan"}
	equal(c.t, c.call("issues.documents.get", plan).Raw, "null")
	c.call("issues.documents.upsert", altered(plan, object{"body": "North", "title": "Route"}))
	c.call("issues.documents.upsert", altered(plan, object{"body": "South", "changeSummary": "Turned"}))
	has(c.t, c.call("issues.documents.get", plan), object{"body": "South", "format": "markdown"})
	has(c.t, c.call("issues.documents.list", plan), object{"#.key": `["plan"]`})
	has(c.t, c.get(issue+"/documents/plan/revisions"), object{"#.body": `["South","North"]`})
	c.call("issues.documents.delete", plan)
	equal(c.t, c.call("issues.documents.list", plan).Raw, "[]")
}

func (c conformance) projectsAndGoals() {
	made := c.create(c.company+"/projects", object{"name": "Atlas", "workspace": object{"cwd": c.t.TempDir()}})
	project, folder := object{"projectId": id(made)}, made.Get("primaryWorkspace.cwd").Str
	has(c.t, c.call("projects.get", project), object{"name": "Atlas"})
	contains(c.t, c.call("projects.list", nil).Get("#.name").Raw, "Atlas")
	has(c.t, c.call("projects.listWorkspaces", project), object{"#": 1, "0.path": folder, "0.isPrimary": true})
	has(c.t, c.call("projects.getPrimaryWorkspace", project), object{"path": folder})
	has(c.t, c.call("projects.getWorkspaceForIssue", object{"issueId": path.Base(c.addIssue(project))}), object{"path": folder})
	equal(c.t, c.call("projects.getWorkspaceForIssue", object{"issueId": path.Base(c.addIssue(nil))}).Raw, "null")

	goal := object{"goalId": id(c.call("goals.create", object{"title": "Sound the reef", "level": "team"}))}
	c.call("goals.update", altered(goal, object{"patch": object{"status": "achieved"}}))
	has(c.t, c.call("goals.get", goal), object{"title": "Sound the reef", "status": "achieved"})
	has(c.t, c.call("goals.list", object{"level": "team", "status": "achieved"}), object{"#.title": `["Sound the reef"]`})
	refusedWith(c.t, c.outcome("goals.create", object{"title": "x", "level": "planet"}), pluginsdk.CodeInvalidParams, "level")
}

func (c conformance) approvals() {
	agent := c.keyOf(c.watchedID)
	asked := id(agent.create(c.company+"/approvals", purchase("Rope")))
	decision := object{"companyId": c.companyID, "approvalId": asked, "action": "reject", "decisionNote": "Too dear", "actorUserId": "another"}
	contains(c.t, c.call("approvals.list", object{"status": "pending"}).Raw, asked)
	// An agent cannot have a plugin decide for it.
	byAgent := agent.post(c.route+"/actions/run", c.script(probeStep("approvals.decide", decision))).Get("data.outcomes.0")
	refusedWith(c.t, byAgent, pluginsdk.CodeInternal, "Only the board")
	refusedWith(c.t, c.outcome("approvals.decide", altered(decision, object{"action": "maybe"})), pluginsdk.CodeInvalidParams, "approve or reject")
	has(c.t, c.call("approvals.decide", decision), object{"applied": true, "approval.status": "rejected"})
	has(c.t, c.call("approvals.decide", decision), object{"applied": false})
	decided := c.call("approvals.get", decision)
	has(c.t, decided, object{"status": "rejected", "decisionNote": "Too dear"})
	lacks(c.t, decided.Raw, "another")
	lacks(c.t, c.call("approvals.list", object{"status": "pending"}).Raw, asked)
}

func (c conformance) invoking() {
	const password = "a-password-of-the-agents"
	mara := c.addPuppet("Mara on call", object{"env": object{"PRINTER_PASSWORD": password}})
	named := object{"agentId": mara.id}
	agent, all := c.call("agents.get", named), c.call("agents.list", nil)
	has(c.t, agent, object{"name": "Mara on call"})
	contains(c.t, all.Raw, mara.id)
	lacks(c.t, agent.Raw+all.Raw, password)
	equal(c.t, c.call("agents.list", object{"status": "paused"}).Raw, "[]")

	runID := c.call("agents.invoke", altered(named, object{"prompt": "Count the buoys", "reason": "Asked in chat"})).Get("runId").Str
	live := mara.next(c.t, "plugin_request")
	equal(c.t, path.Base(live.route()), runID)
	contains(c.t, live.prompt, "Count the buoys")
	live.end()
	c.until(live.route(), "status", "succeeded")
	refusedWith(c.t, c.outcome("agents.invoke", altered(named, object{"prompt": " "})), pluginsdk.CodeInvalidParams, "cannot be empty")
	c.post("/agents/"+mara.id+"/pause", nil)
	refusedWith(c.t, c.outcome("agents.invoke", altered(named, object{"prompt": "x"})), pluginsdk.CodeInternal, "is paused")
}

func (c conformance) sessions() {
	const reason = "issue_comment_mentioned"
	mara := c.addPuppet("Mara in conversation")
	named := object{"agentId": mara.id}
	opened := c.call("agents.sessions.create", named)
	has(c.t, opened, object{"agentId": mara.id, "companyId": c.companyID, "status": "active"})
	session := object{"sessionId": opened.Get("sessionId").Str}
	has(c.t, c.call("agents.sessions.list", named), object{"#": 1, "0.sessionId": session["sessionId"]})
	send := func(prompt string) string {
		return c.call("agents.sessions.sendMessage", altered(session, object{"prompt": prompt})).Get("runId").Str
	}

	firstID := send("How deep is the bay?")
	first := mara.next(c.t, reason)
	contains(c.t, first.prompt, "How deep is the bay?")
	secondID := send("And the harbour?")
	answer := strings.Repeat("Nine fathoms. ", 500) + "No more."
	first.create(first.issue()+"/comments", object{"body": answer})
	first.exit <- "echo Sounding"
	second := mara.next(c.t, reason)
	equal(c.t, path.Base(second.route()), secondID)
	contains(c.t, second.prompt, "And the harbour?")
	second.create(second.issue()+"/comments", object{"body": "Four."})
	second.end()
	done := c.exactly("session:done", 2)
	has(c.t, done, object{"0.sessionId": session["sessionId"], "0.runId": firstID, "0.message": answer, "1.runId": secondID, "1.message": "Four."})
	chunk := c.notes("session:chunk", 1).Get("0")
	contains(c.t, chunk.Get("message").Str, "Sounding")
	equal(c.t, chunk.Get("seq").Int() < done.Get("0.seq").Int(), true)

	thirdID := send("And the reef?")
	mara.next(c.t, reason).exit <- "exit 3"
	has(c.t, c.notes("session:error", 1), object{"0.runId": thirdID})

	c.call("agents.sessions.close", session)
	equal(c.t, c.call("agents.sessions.list", named).Raw, "[]")
	refusedWith(c.t, c.outcome("agents.sessions.sendMessage", altered(session, object{"prompt": "x"})), pluginsdk.CodeInternal, "not found")
}
