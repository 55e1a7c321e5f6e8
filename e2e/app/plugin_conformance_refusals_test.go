package app_test

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/pluginsdk"
)

// hostMethods lists all that a worker can call, by the capability that the protocol asks for.
var hostMethods = map[string]string{
	"":                             "config.get entities.upsert entities.list",
	"secrets.read-ref":             "secrets.resolve",
	"plugin.state.read":            "state.get",
	"plugin.state.write":           "state.set state.delete",
	"events.subscribe":             "events.subscribe",
	"events.emit":                  "events.emit",
	"http.outbound":                "http.fetch",
	"activity.log.write":           "activity.log",
	"metrics.write":                "metrics.write",
	"telemetry.track":              "telemetry.track",
	"environment.drivers.register": "span.record",
	"companies.read":               "companies.list companies.get",
	"issues.read":                  "issues.list issues.get",
	"issues.create":                "issues.create",
	"issues.update":                "issues.update",
	"issue.comments.read":          "issues.listComments",
	"issue.comments.create":        "issues.createComment",
	"issue.documents.read":         "issues.documents.list issues.documents.get",
	"issue.documents.write":        "issues.documents.upsert issues.documents.delete",
	"agents.read":                  "agents.list agents.get",
	"agents.invoke":                "agents.invoke",
	"agent.sessions.create":        "agents.sessions.create",
	"agent.sessions.list":          "agents.sessions.list",
	"agent.sessions.send":          "agents.sessions.sendMessage",
	"agent.sessions.close":         "agents.sessions.close",
	"projects.read":                "projects.list projects.get",
	"project.workspaces.read":      "projects.listWorkspaces projects.getPrimaryWorkspace projects.getWorkspaceForIssue",
	"goals.read":                   "goals.list goals.get",
	"goals.create":                 "goals.create",
	"goals.update":                 "goals.update",
	"approvals.read":               "approvals.list approvals.get",
	"approvals.respond":            "approvals.decide",
}

func (c conformance) refusals() {
	source, err := os.ReadFile("../../internal/plugin/service/service.go")
	check(c.t, err)
	offered := regexp.MustCompile(`(?m)^\t"([\w.]+)": +\{"`).FindAllSubmatch(source, -1)
	// These name the other company in each way that a method can.
	foreign := object{
		"companyId": c.otherID, "scopeKind": "company", "scopeId": c.otherID, "stateKey": "x", "entityType": "x",
		"eventPattern": "x", "filter": object{"companyId": c.otherID},
	}
	listed := 0
	for capability, methods := range hostMethods {
		for method := range strings.FieldsSeq(methods) {
			listed++
			missing := fmt.Sprintf("is missing required capability %q for method %q", capability, method)
			switch {
			case method == "span.record":
				continue // A span reports no refusal to its plugin. The case about spans sees it dropped.
			case method == "events.subscribe" && c.runtime == nodeProbe:
				c.bare.call(method, foreign)
				c.bare.logs(missing)
				c.call(method, foreign)
				c.logs("is scoped to company")
				continue
			case capability != "":
				refusedWith(c.t, c.bare.outcome(method, nil), pluginsdk.CodeCapabilityDenied, missing)
			}
			// The rest name no company.
			if !slices.Contains([]string{"http.fetch", "metrics.write", "telemetry.track", "companies.list"}, method) {
				outOfScope(c.t, c.outcome(method, foreign), "is scoped to company")
			}
		}
	}
	equal(c.t, listed, len(offered))
}

// logs waits for a line of the plugin's log that holds words.
func (p probe) logs(words string) {
	p.t.Helper()
	p.until(p.route+"/logs", fmt.Sprintf("#(message%%%q)#|#", "*"+words+"*"), "1")
}

func (c conformance) notImplemented() {
	for method := range strings.FieldsSeq(`
		executionWorkspaces.get agents.pause agents.resume agents.managed.get projects.managed.reconcile routines.managed.run skills.managed.reset
		issues.relations.get issues.relations.setBlockedBy issues.assertCheckoutOwner issues.getSubtree issues.requestWakeup
		issues.summaries.getOrchestration issues.createInteraction issues.listInteractions issues.listAttachments
		localFolders.status db.query db.execute access.members.list access.invites.create authorization.grants.set authorization.audit.search`) {
		refusedWith(c.t, c.bare.outcome(method, nil), pluginsdk.CodeNotImplemented, fmt.Sprintf("%q is not implemented", method))
	}
}

// foreignRecords names its own company, and another's records.
func (c conformance) foreignRecords() {
	other, theirs := "/companies/"+c.otherID, c.in(c.otherID)
	agent := id(c.create(other+"/agents", object{"name": "Private agent", "adapterConfig": object{"command": "true"}}))
	project := id(c.create(other+"/projects", object{"name": "Private project", "workspace": object{"cwd": c.t.TempDir()}}))
	issue := "/issues/" + id(c.create(other+"/issues", object{"title": "Private task", "projectId": project}))
	records := object{
		"issueId": path.Base(issue), "agentId": agent, "projectId": project, "goalId": id(c.create(other+"/goals", object{"title": "Private goal"})),
		"approvalId": id(c.keyOf(agent).create(other+"/approvals", purchase("Private request"))),
		"sessionId":  theirs.call("agents.sessions.create", object{"agentId": agent}).Get("sessionId").Str,
		"key":        "plan", "body": "x", "prompt": "x", "action": "approve", "patch": object{"title": "x"},
	}
	theirs.call("issues.documents.upsert", records)
	before := c.get(other + "/activity").Raw

	for method := range strings.FieldsSeq("issues.get agents.get projects.get projects.getPrimaryWorkspace projects.getWorkspaceForIssue goals.get approvals.get") {
		equal(c.t, theirs.call(method, records).IsObject(), true)
		equal(c.t, c.call(method, records).Raw, "null")
	}
	for method := range strings.FieldsSeq(`
		issues.update issues.listComments issues.createComment issues.documents.list issues.documents.get issues.documents.upsert issues.documents.delete
		agents.invoke agents.sessions.create agents.sessions.list agents.sessions.sendMessage agents.sessions.close
		projects.listWorkspaces goals.update approvals.decide`) {
		refusedWith(c.t, c.outcome(method, records), pluginsdk.CodeInternal, "not found")
	}
	for method := range strings.FieldsSeq("issues.list agents.list projects.list goals.list approvals.list") {
		contains(c.t, theirs.call(method, nil).Raw, "Private")
		lacks(c.t, c.call(method, nil).Raw, "Private")
	}
	for field, value := range (object{"parentId": records["issueId"], "assigneeAgentId": agent, "projectId": project, "goalId": records["goalId"]}) {
		contains(c.t, c.outcome("issues.create", object{"title": "x", field: value}).Get("message").Str, "not in this company")
	}
	for method := range strings.FieldsSeq("state.get state.set state.delete entities.upsert entities.list") {
		outOfScope(c.t, c.outcome(method, object{"scopeKind": "issue", "scopeId": records["issueId"], "stateKey": "x", "entityType": "x"}), "not in the company")
	}
	outOfScope(c.t, c.outcome("activity.log", object{"message": "x", "entityType": "issue", "entityId": records["issueId"]}), "not in the company")
	equal(c.t, c.get(other+"/activity").Raw, before)
}
