package app_test

import (
	"crypto/sha256"
	"fmt"
)

// The examples are JSON, in which <kind> stands for a record of recordKinds. Whatever names a server, a
// folder or a program must name one of the test's own.

const aTime = `"2026-01-31T09:00:00Z"`

// memberExamples holds the well-formed value of each member, by name, for which its schema is not enough.
var memberExamples = map[string]string{
	"companyId": `"<companies>"`, "entityId": `"<issues>"`, "originId": `"<routines>"`, "scopeId": `"<agents>"`,
	"agentId": `"<agents>"`, "actorId": `"<agents>"`, "assigneeActorId": `"<agents>"`, "assigneeAgentId": `"<agents>"`, "leadAgentId": `"<agents>"`,
	"ownerAgentId": `"<agents>"`, "targetAgentId": `"<agents>"`, "participantAgentId": `"<agents>"`, "requestedByAgentId": `"<agents>"`, "reportsTo": `"<agents>"`,
	"issueId": `"<issues>"`, "issueIds": `"<issues>"`, "sourceIssueId": `"<issues>"`, "sourceIssueIds": `"<issues>"`, "parentIssueId": `"<issues>"`,
	"afterId": `"<issues>"`, "descendantOf": `"<issues>"`, "locate": `"<issues>"`,
	"parentId": `"<other-issues>"`, "blockedByIssueIds": `"<other-issues>"`, "blockedByTaskIds": `"<other-issues>"`,
	"labelId": `"<labels>"`, "labelIds": `"<labels>"`, "addLabelIds": `"<labels>"`, "removeLabelIds": `"<labels>"`,
	"goalId": `"<goals>"`, "goalIds": `"<goals>"`, "projectId": `"<projects>"`, "approvalId": `"<approvals>"`, "attachmentIds": `"<attachments>"`,
	"wakeCommentId": `"<comments>"`, "baseRevisionId": `"<revisions>"`, "targetRevisionId": `"<revisions>"`, "triggerId": `"<schedules>"`,
	"heartbeatRunId": `"<heartbeat-runs>"`, "runId": `"<heartbeat-runs>"`, "environmentId": `"<environments>"`, "defaultEnvironmentId": `"<environments>"`,
	"connectionId": `"<ai-connections>"`, "grantId": `"<grants>"`, "interactionId": `"<connection-intents>"`,

	// These name no record.
	"assigneeUserId": `"local-board"`, "clientRequestId": `"<text>"`, "orgId": `"org_acme"`, "artifactId": `"<artifacts>"`, "operationId": `"GET /api/health"`,
	"questionId": `"size"`, "optionIds": `"a3"`, "selectedOptionIds": `"a3"`, "criterionId": `"objective"`, "contractRevision": `"1"`,

	"from": aTime, "to": aTime, "updatedSince": aTime, "occurredAt": aTime, "archivedAt": aTime, "targetDate": `"2026-01-31"`,
	"color": `"#3d5ce0"`, "cronExpression": `"0 0 1 1 *"`, "timezone": `"Europe/Paris"`, "apiKey": `"` + canary + `"`, "adapterType": `"process"`,
	"cwd": `"<folders>"`, "repoUrl": `"<servers>/maps.git"`, "repoRef": `"main"`, "baseUrl": `"<servers>/v1"`, "address": `"<organisations>"`, "packageName": `"<plugin-folders>"`,
	"metadata": `{"note":"<text>"}`, "envVars": `{"INK":"<text>"}`, "env": `{"INK":{"type":"secret_ref","secretId":"<secrets>","version":"latest"}}`,
	"unblockDescriptor": `{"owner":{"agentId":"<agents>"}}`, "instructionsBundle": `{"entryFile":"AGENTS.md","files":{"AGENTS.md":"<text>"}}`,
	"adapterConfig": `{"command":"true","args":["<text>"],"cwd":"<folders>","model":"<text>","timeoutSec":60,"graceSec":1,"maxTurnsPerRun":5,
		"env":{"PEN":"<text>","INK":{"type":"secret_ref","secretId":"<secrets>","version":"latest"}}}`,
	"runtimeConfig": `{"heartbeat":{"enabled":true,"intervalSec":3600,"maxConcurrentRuns":1},
		"aiConnection":{"provider":"openai","method":"api_key","mode":"shared","connectionId":"<ai-connections>","grantId":"<grants>"}}`,
	"adapterOverrides": `{"mara":{"adapterType":"process","adapterConfig":{"command":"true"}}}`, "secretValues": `{"INK":"<text>"}`,
}

const (
	inlinePackage = `{"body":{"source":{"type":"inline","files":{"COMPANY.md":"---\nname: <text>\n---\n","agents/mara/AGENTS.md":"---\nname: Mara\n---\n"}}}}`
	folderPackage = `{"body":{"source":{"type":"path","path":"<folders>"}},"refusal":"not a company package"}`
	anyPackage    = "[" + inlinePackage + "," + folderPackage + "]"
	ofChangedTask = `{"path":{"id":"<changed-tasks>"}}`
	ofRunningTask = `{"path":{"id":"<running-issues>"}}`
	windowless    = `{"refusal":"window"}`
	newAgent      = `{"body":{"adapterType":"process"}}`
	probeScript   = `{"body":{"companyId":"<companies>","key":"run","params":{"note":"<text>"}}}`
	probeSettings = `{"body":{"configJson":{"greeting":"<text>","count":1,"token":{"type":"secret_ref","secretId":"<secrets>"}}}}`
	asMember      = `{"needs":"<memberships>"}`
	localPlugin   = `{"body":{"isLocalPath":true}}`
)

// requestExamples holds what a request needs besides its required members, or a list of several such requests.
var requestExamples = map[string]string{
	"GET /agents/{id}/instructions-bundle/file":     `{"query":{"path":"NOTES.md"}}`,
	"DELETE /agents/{id}/instructions-bundle/file":  `{"query":{"path":"NOTES.md"}}`,
	"DELETE /agents/{id}/permission-rules/{ruleId}": `{"path":{"id":"<native-agents>"}}`,
	"POST /agents/me/secrets/{key}/value":           `{"path":{"key":"<secret-keys>"}}`,
	"POST /agents/{id}/wakeup":                      `[{}, {"body":{"payload":{"issueId":"<issues>","commentId":"<comments>"}}}]`,
	"POST /companies/{companyId}/agents":            newAgent,
	"POST /companies/{companyId}/agent-hires":       newAgent,

	"POST /companies/{companyId}/approvals": `[{"body":{"type":"request_board_approval","payload":{"title":"<text>","summary":"<text>"}}},
		{"body":{"type":"hire_agent","payload":{"name":"<text>","role":"engineer","adapterType":"process","reportsTo":"<agents>","budgetMonthlyCents":1,"sourceIssueId":"<issues>"}}}]`,
	"POST /approvals/{id}/resubmit": `{"path":{"id":"<revised-approvals>"},"body":{"payload":{"title":"<text>"}}}`,

	"POST /companies/import":                                anyPackage,
	"POST /companies/import/preview":                        inlinePackage,
	"POST /companies/{companyId}/imports/apply":             inlinePackage,
	"POST /companies/{companyId}/imports/preview":           inlinePackage,
	"PUT /companies/import/transfers/{id}/parts/{index}":    `{"body":"a package"}`,
	"POST /companies/{companyId}/export":                    `[{}, {"body":{"agents":["<agents>"],"projects":["<projects>"],"issues":["<issues>"],"projectIssues":["<projects>"]}}]`,
	"POST /instance/backups/upload":                         `{"body":"a backup"}`,
	"POST /instance/restore":                                `{"body":{"path":"<folders>/map.txt"},"refusal":"backup"}`,
	"GET /instance/folder":                                  `{"query":{"path":"<folders>"}}`,
	"PUT /instance/tracing":                                 `{"body":{"endpoint":"<organisations>"}}`,
	"PUT /instance/prices":                                  `{"body":{"provider":"openai"}}`,
	"GET /schedule-preview":                                 `{"query":{"cronExpression":"0 0 1 1 *"}}`,
	"POST /companies/{companyId}/budgets/policies":          `{"body":{"scopeType":"agent"}}`,
	"POST /companies/{companyId}/ai-connections":            `{"body":{"provider":"openai"}}`,
	"POST /companies/{companyId}/ai-connections/local":      `{"refusal":"Sign in first"}`,
	"POST /connection-intents/{id}/complete":                `{"refusal":"account"}`,
	"POST /companies/{companyId}/goals":                     `[{}, {"body":{"parentId":"<goals>"}}]`,
	"PATCH /goals/{id}":                                     `[{}, {"body":{"parentId":"<goals>"},"refusal":"itself"}]`,
	"PATCH /routines/{id}":                                  `[{}, {"body":{"baseRevisionId":"<routine-revisions>"}}]`,
	"PATCH /routine-triggers/{id}":                          `[{}, {"path":{"id":"<schedules>"}}]`,
	"POST /routines/{id}/triggers":                          `[{"body":{"kind":"schedule","cronExpression":"0 0 1 1 *"}}, {"body":{"kind":"webhook"}}]`,
	"POST /routines/{id}/run":                               `{"body":{"payload":{"note":"<text>"},"variables":{"place":"<text>"}}}`,
	"POST /projects/{id}/workspaces":                        `{"body":{"cwd":"<folders>"}}`,
	"POST /companies/{companyId}/environments/probe-config": `{"body":{"driver":"local"}}`,
	"POST /companies/{companyId}/routines": `[{}, {"body":{"assigneeAgentId":"<agents>","triggers":[{"kind":"schedule","cronExpression":"0 0 1 1 *"}],
		"description":"Visit {{place}}","variables":[{"name":"place","defaultValue":"<text>"}]}}]`,
	// The host is no host's name, so that no change to the port can lead anywhere.
	"POST /companies/{companyId}/environments": `[{"body":{"driver":"ssh","config":{"host":"no host","port":1,"username":"<text>"}},"refusal":"host's name"},
		{"body":{"driver":"sandbox","config":{"provider":"local","readableFolders":["<folders>"]}}}]`,

	"GET /issues/{id}/comments":          `[{}, {"query":{"after":"<comments>"}}]`,
	"PUT /issues/{id}/documents/{key}":   `[{"body":{"baseRevisionId":"<revisions>"}}, {"path":{"key":"new-<serial>"}}]`,
	"POST /issues/{id}/checkout":         `{"body":{"expectedStatuses":["backlog"]}}`,
	"GET /issues/{id}/active-run":        ofRunningTask,
	"GET /issues/{id}/changes":           ofChangedTask,
	"DELETE /issues/{id}/changes":        ofChangedTask,
	"GET /issues/{id}/changes/patch":     `{"path":{"id":"<changed-tasks>"},"query":{"newBlob":"<blobs>"}}`,
	"POST /issues/{id}/changes/comments": ofChangedTask,
	"POST /issues/{id}/changes/merge":    ofChangedTask,
	"POST /issues/{id}/changes/resolve":  ofChangedTask,
	"POST /issues/{id}/interactions": `[
		{"body":{"kind":"request_confirmation","payload":{"version":1,"prompt":"<text>","target":{"type":"issue_document","key":"<documents>","revisionId":"<revisions>"}}}},
		{"body":{"kind":"request_checkbox_confirmation","payload":{"prompt":"<text>","options":[{"id":"a","label":"<text>"}],"defaultSelectedOptionIds":["a"],"minSelected":1,"maxSelected":1}}},
		{"body":{"kind":"ask_user_questions","payload":{"questions":[{"id":"a","prompt":"<text>","selectionMode":"single","options":[{"id":"a","label":"<text>"}]}]}}},
		{"body":{"kind":"suggest_tasks","payload":{"tasks":[{"clientKey":"a","title":"<text>","priority":"low","assigneeAgentId":"<agents>"}]}}}]`,
	"POST /issues/{id}/interactions/{interactionId}/respond": `{"path":{"interactionId":"<questions>"},"body":{"answers":[{"optionIds":["a3"]}]}}`,

	"DELETE /environments/{id}/companies/{companyId}": `{"refusal":"Archive the company"}`,
	"POST /model-providers":                           `{"body":{"apiKey":"` + canary + `"}}`,
	"POST /issues/{id}/retry":                         `{"path":{"id":"<assigned-issues>"}}`,
	"GET /organisation/choices":                       asMember,
	"PUT /organisation/choice":                        asMember,
	"POST /organisation/sync":                         asMember,

	"PATCH /desktop":       windowless,
	"POST /desktop/folder": windowless,
	"POST /desktop/quit":   windowless,
	"POST /desktop/show":   windowless,
	"POST /desktop/save":   `{"body":{"source":"/api/health"},"refusal":"window"}`,
	"PUT /desktop/page":    `{"body":{"page":"/inbox"},"refusal":"window"}`,
	// The system's own program, which only on Linux can be replaced, must never get a link.
	"POST /desktop/open": `{"body":{"url":"no link"},"refusal":"link"}`,

	// The link names its server, so that no change to one member leaves the hosted service as the default.
	"POST /organisation/session": `{"body":{"address":"<organisations>","link":"openwork://den-auth?grant=spent-long-ago&denBaseUrl=<organisations>/api/den"},"refusal":"link"}`,

	"POST /plugins/inspect":            localPlugin,
	"POST /plugins/install":            localPlugin,
	"POST /plugins/tools/execute":      `{"body":{"tool":"<plugins>:echo","parameters":{"word":"<text>"},"runContext":{"agentId":"<running-agents>","companyId":"<companies>","runId":"<heartbeat-runs>"}}}`,
	"POST /plugins/{id}/actions/{key}": probeScript,
	"POST /plugins/{id}/data/{key}":    probeScript,
	"POST /plugins/{id}/bridge/action": probeScript,
	"POST /plugins/{id}/bridge/data":   probeScript,
	"POST /plugins/{id}/config":        probeSettings,
	"POST /plugins/{id}/config/test":   probeSettings,

	"TOOL read_document":           `{"body":{"key":"<native-documents>"}}`,
	"TOOL list_document_revisions": `{"body":{"key":"<native-documents>"}}`,
	"TOOL write_document":          `[{"body":{"key":"new-<serial>","baseRevisionId":null}}, {"body":{"key":"<native-documents>"},"refusal":"revision"}]`,
	"TOOL register_deliverable":    `{"body":{"contentRef":"<deliverables>","contentType":"text/plain","byteSize":1,"sha256":"` + fmt.Sprintf("%x", sha256.Sum256([]byte("N"))) + `"}}`,
	"TOOL paperclip_finish":        `{"body":{"reportedWorkDisposition":"done"},"refusal":"claim was rejected"}`,
	"TOOL paperclip_block":         `{"refusal":"claim was rejected"}`,
	"TOOL call_api": `[{"body":{"operationId":"POST /api/issues/{id}/comments","pathParams":{"id":"<issues>"},"body":{"body":"<text>"}}},
		{"body":{"operationId":"GET /api/companies/{companyId}/issues","pathParams":{"companyId":"<companies>"},"query":{"limit":1,"parentId":"<issues>"}}}]`,
}

// undocumented holds an example for each route that is outside the OpenAPI document.
var undocumented = map[string]string{
	"GET /companies/{companyId}/events/ws":           `{}`,
	"GET /events/ws":                                 `{}`,
	"POST /routine-triggers/public/{publicId}/fire":  `{"header":{"Idempotency-Key":"<text>"},"body":{"variables":{"place":"<text>"}}}`,
	"POST /plugins/{id}/webhooks/{key}":              `{"body":{"note":"<text>"}}`,
	"GET /plugins/{id}/api/board/{name}":             `{"path":{"name":"<text>"},"query":{"companyId":"<companies>"}}`,
	"POST /plugins/{id}/api/either":                  `{"body":{"companyId":"<companies>"}}`,
	"POST /plugins/{id}/api/working/{issueId}":       `{"path":{"issueId":"<issues>"},"body":{}}`,
	"POST /plugins/{id}/drivers/{driverKey}/execute": `{"body":{"companyId":"<companies>","lease":{"providerLeaseId":"<text>"},"command":"<text>","stdin":"{}","timeoutMs":60000}}`,
	"GET /plugins/{id}/drivers/{driverKey}/login/ws": `{"query":{"companyId":"<companies>","providerLeaseId":"<text>","program":"claude"}}`,
	"PUT /den-session":                               `{"atRoot":true,"body":{"baseUrl":"<organisations>/api/den","token":"made-up","orgId":"org_acme"}}`,
	"DELETE /den-session":                            `{"atRoot":true}`,
	"POST /cloud-provider-sync/run":                  `{"atRoot":true,"body":{"reason":"<text>"}}`,
	"GET /cloud-provider-sync/status":                `{"atRoot":true}`,
}
