package tool

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// class is a set of the API's operations that call_api treats alike.
type class struct {
	// refusal is nil for those that it makes.
	refusal *fault.Error
	// patterns are "METHOD /path" under /api, separated by commas. Only a refused class may have
	// "*" for any method, or end a path with "*".
	patterns string
}

// errUnclassified keeps a new route from being callable before someone has decided that it is.
var errUnclassified = fault.New(fault.Forbidden, "This operation is not open to call_api.")

// classes are tried in order. The route's own rules still decide what a callable one lets an agent do.
var classes = []class{{
	patterns: `
		GET /health, GET /schedule-preview, GET /models,
		GET /companies/{companyId}, GET /companies/{companyId}/org, GET /companies/{companyId}/activity,
		GET /companies/{companyId}/dashboard, GET /companies/{companyId}/search,
		GET /companies/{companyId}/environments, GET /companies/{companyId}/secrets, GET /agents/me/secrets,

		GET /companies/{companyId}/agents, POST /companies/{companyId}/agents, POST /companies/{companyId}/agent-hires,
		GET /agents/{id}, PATCH /agents/{id}, GET /agents/me/inbox-lite, GET /agents/{id}/instructions-bundle,
		GET /agents/{id}/instructions-bundle/file, PUT /agents/{id}/instructions-bundle/file, DELETE /agents/{id}/instructions-bundle/file,

		GET /companies/{companyId}/issues, POST /companies/{companyId}/issues, PATCH /companies/{companyId}/issues,
		GET /companies/{companyId}/issue-groups, GET /companies/{companyId}/issue-groups/{group},
		GET /issues/{id}, PATCH /issues/{id}, GET /issues/{id}/thread, GET /issues/{id}/activity,
		GET /issues/{id}/heartbeat-context, GET /issues/{id}/interactions, GET /issues/{id}/changes, GET /issues/{id}/changes/patch,
		GET /issues/{id}/comments, POST /issues/{id}/comments, GET /issues/{id}/comments/{commentId},
		GET /issues/{id}/documents, GET /issues/{id}/documents/{key}, PUT /issues/{id}/documents/{key}, GET /issues/{id}/documents/{key}/revisions,
		GET /issues/{id}/attachments, POST /companies/{companyId}/issues/{id}/attachments, GET /attachments/{id}/content, DELETE /attachments/{id},
		GET /companies/{companyId}/labels, POST /companies/{companyId}/labels, PATCH /labels/{id}, DELETE /labels/{id},

		GET /companies/{companyId}/approvals, POST /companies/{companyId}/approvals, GET /approvals/{id}, GET /approvals/{id}/issues,
		GET /approvals/{id}/comments, POST /approvals/{id}/comments, POST /approvals/{id}/resubmit,
		GET /issues/{id}/approvals, POST /issues/{id}/approvals, DELETE /issues/{id}/approvals/{approvalId},

		GET /companies/{companyId}/goals, POST /companies/{companyId}/goals, GET /goals/{id}, PATCH /goals/{id}, DELETE /goals/{id},
		GET /companies/{companyId}/projects, POST /companies/{companyId}/projects, GET /projects/{id}, PATCH /projects/{id}, GET /projects/{id}/workspaces,
		GET /companies/{companyId}/routines, GET /routines/{id}, GET /routines/{id}/runs,

		GET /companies/{companyId}/heartbeat-runs, GET /companies/{companyId}/live-runs,
		GET /issues/{id}/runs, GET /issues/{id}/live-runs, GET /issues/{id}/active-run,
		GET /heartbeat-runs/{id}, GET /heartbeat-runs/{id}/events, GET /heartbeat-runs/{id}/issues,
		GET /heartbeat-runs/{id}/log, GET /heartbeat-runs/{id}/transcript, GET /heartbeat-runs/{id}/transcript/end,

		GET /companies/{companyId}/budgets/overview, POST /companies/{companyId}/cost-events,
		GET /companies/{companyId}/costs/summary, GET /companies/{companyId}/costs/report, GET /companies/{companyId}/costs/export,
		GET /companies/{companyId}/costs/by-agent, GET /companies/{companyId}/costs/by-agent-model, GET /companies/{companyId}/costs/by-biller,
		GET /companies/{companyId}/costs/by-project, GET /companies/{companyId}/costs/by-provider`,
}, {
	refusal:  fault.New(fault.Refused, "Signing in, event streams and protocols need a client of their own, and cannot go through call_api."),
	patterns: `* /auth/*, * /cli-auth/*, * /companies/{companyId}/ai-connections/local*, GET /companies/{companyId}/events/ws, * /mcp*, * /oauth*`,
}, {
	refusal: fault.New(fault.Forbidden, "Secrets, keys, accounts and a company's package are not open to call_api. Ask the board with request_human_input."),
	patterns: `
		* /secrets/*, * /companies/{companyId}/secrets, * /agents/me/secrets/*, * /agents/{id}/keys*,
		* /companies/{companyId}/ai-connections*, * /connection-intents/*, * /tool-connections/*,
		* /models/*, * /model-providers*, * /organisation*,
		* /companies/{companyId}/export*, * /companies/{companyId}/imports/*, * /companies/import*`,
}, {
	refusal: fault.New(fault.Forbidden, "The app manages a task's life and its cards. Use paperclip_finish, paperclip_block or request_human_input."),
	patterns: `
		POST /issues/{id}/checkout, POST /issues/{id}/release, POST /issues/{id}/retry, POST /issues/{id}/interactions*`,
}, {
	refusal: fault.New(fault.Forbidden, "call_api cannot start, stop or schedule runs. To give an agent work, use create_task."),
	patterns: `
		POST /heartbeat-runs/*, * /routines/*, * /routine-triggers/*, POST /companies/{companyId}/routines,
		POST /agents/{id}/wakeup, POST /agents/{id}/pause, POST /agents/{id}/resume, POST /agents/{id}/terminate, DELETE /agents/{id}`,
}, {
	refusal: fault.New(fault.Forbidden, "Only the board can do this. Ask with request_human_input."),
	patterns: `
		POST /approvals/{id}/approve, POST /approvals/{id}/reject, POST /approvals/{id}/request-revision, * /permission-requests/*,
		* /instance*, * /desktop*, * /trials*, * /companies, GET /companies/stats, * /companies/{companyId}, POST /companies/{companyId}/archive,
		* /companies/{companyId}/environments*, * /environment*, * /companies/{companyId}/runner-tools, GET /companies/{companyId}/inbox, * /companies/{companyId}/budget*,
		PATCH /agents/{id}/budgets, * /agents/{id}/permission*,
		* /issues/{id}/changes*, DELETE /projects/{id}, GET /projects/{id}/unmerged, * /projects/{id}/workspaces*`,
}, {
	refusal:  fault.New(fault.Forbidden, "Plugins are the board's to manage. Their tools are among your own."),
	patterns: `* /plugins*`,
}, {
	refusal:  fault.New(fault.Refused, "Use search_api, which describes the operations that you can call."),
	patterns: `GET /openapi.json`,
}}

// classOf returns the class of an operation such as "GET /api/issues/{id}", or nil.
func classOf(operationID string) *class {
	method, path, _ := strings.Cut(operationID, " ")
	path = strings.TrimPrefix(path, "/api")
	for i, candidate := range classes {
		for pattern := range strings.SplitSeq(candidate.patterns, ",") {
			wantMethod, wantPath, _ := strings.Cut(strings.TrimSpace(pattern), " ")
			prefix, open := strings.CutSuffix(wantPath, "*")
			if (wantMethod == "*" || wantMethod == method) && (path == wantPath || (open && strings.HasPrefix(path, prefix))) {
				return &classes[i]
			}
		}
	}
	return nil
}

// among ignores case exactly as decoding a JSON member does.
func among(name string, names []string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}

// guarded is what a callable operation's body may not hold.
type guarded struct {
	// members are refused whatever their value, null included, and flags unless they are false.
	members, flags []string
	instead        string
}

var (
	runFlags   = []string{"reopen", "resume", "interrupt"}
	taskChange = guarded{
		members: []string{
			"status", "workMode", "assigneeAgentId", "assigneeUserId", "blockedByIssueIds", "unblockDescriptor", "hiddenAt",
			"checkoutRunId", "executionRunId", "executionPolicy", "executionState",
		},
		flags:   append([]string{"leaveBacklog"}, runFlags...),
		instead: "Use paperclip_finish, paperclip_block, set_dependencies or create_task.",
	}
	guards = map[string]guarded{
		"PATCH /api/issues/{id}":                  taskChange,
		"PATCH /api/companies/{companyId}/issues": taskChange,
		"PATCH /api/agents/{id}":                  {members: []string{"status"}, instead: "Only the board pauses and resumes agents."},
		"POST /api/issues/{id}/comments":          {flags: runFlags, instead: "Send the comment without it."},
	}
)

func (g guarded) check(body column.Object) error {
	for _, name := range slices.Sorted(maps.Keys(body)) {
		if value := body[name]; among(name, g.members) || (among(name, g.flags) && value != nil && value != false) {
			return fault.New(fault.Forbidden, "call_api cannot set %s. %s", name, g.instead)
		}
	}
	return nil
}

// hires reports whether a request would hire an agent, or put a hire before the board.
func (r apiRequest) hires(ctx context.Context, tx *store.Tx) (bool, error) {
	switch r.operation.ID {
	case "POST /api/companies/{companyId}/agents", "POST /api/companies/{companyId}/agent-hires":
		return true, nil
	case "POST /api/companies/{companyId}/approvals":
		for name, value := range r.Body {
			if strings.EqualFold(name, "type") && value == approval.HireAgent {
				return true, nil
			}
		}
	case "POST /api/approvals/{id}/resubmit":
		id, _ := scalar(r.PathParams["id"])
		row, err := store.Maybe(tx.GetApproval(ctx, id))
		return row != nil && row.Type == approval.HireAgent, err
	}
	return false, nil
}

// admit makes the checks that depend on the run's present state.
func (r apiRequest) admit(ctx context.Context, tx *store.Tx, b Binding) error {
	if r.operation.writes() && b.mode() != standard {
		return fault.New(fault.Forbidden, "call_api can only read while the task is in %s mode.", b.mode()).WithCode(CodeModeDenied)
	}
	hires, err := r.hires(ctx, tx)
	if hires && slices.Contains(b.switchedOff, Hiring) {
		return Hiring.refusal()
	}
	return err
}
