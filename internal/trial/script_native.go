package trial

import (
	"regexp"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

// throughTools acts with a native run's tools.
type throughTools struct{ prompt string }

func (throughTools) runner() Runner { return Native }

func (throughTools) hire(fields object) scripted.Step {
	return scripted.Call("call_api", object{"operationId": hireOperation, "body": fields})
}

func (throughTools) addSubtask(title, description string) scripted.Step {
	return scripted.Call("create_task", object{"idempotencyKey": title, "title": title, "description": description})
}

func (throughTools) readComments(task string) scripted.Step {
	return scripted.Call("call_api", object{"operationId": "GET /api/issues/{id}/comments", "pathParams": object{"id": task}})
}

func (throughTools) answer(body string) []scripted.Step { return []scripted.Step{scripted.Say(body)} }

func (t throughTools) awaitSubtask(body string) []scripted.Step {
	claim := t.claim("yielded", body)
	claim["continuation"] = object{"kind": "response_wake", "summary": "Finish once the subtask is done.", "idempotencyKey": "subtask"}
	return []scripted.Step{
		scripted.Call("report_progress", object{"idempotencyKey": "progress", "body": body}),
		scripted.Call("paperclip_finish", claim), scripted.Say("I will wait for the subtask."),
	}
}

func (t throughTools) finish(body string) []scripted.Step {
	return []scripted.Step{scripted.Call("paperclip_finish", t.claim("done", body)), scripted.Say(body)}
}

func (t throughTools) block(trouble string) scripted.Step {
	claim := t.claim("blocked", trouble)
	claim["blocker"] = object{"reasonCode": "call_failed", "owner": object{"kind": "user", "name": "The board"}, "unblockAction": trouble, "scope": "task_wide"}
	return scripted.Call("paperclip_block", claim)
}

var (
	contractLine  = regexp.MustCompile(`(?m)^Your completion contract has contractRevision "(\d+)"`)
	criterionLine = regexp.MustCompile(`(?m)^- criterionId "(\w+)"`)
)

func (t throughTools) claim(disposition, summary string) object {
	met, status := disposition == "done", "not_satisfied"
	if met {
		status = "satisfied"
	}
	criteria, none := []object{}, []object{}
	for _, line := range criterionLine.FindAllStringSubmatch(t.prompt, -1) {
		criteria = append(criteria, object{"criterionId": line[1], "status": status, "evidenceRefs": none})
	}
	var revision string
	if line := contractLine.FindStringSubmatch(t.prompt); line != nil {
		revision = line[1]
	}
	return object{
		"reportedWorkDisposition": disposition, "summary": summary, "evidence": none, "verification": none,
		"completionClaim": object{"contractRevision": revision, "objectiveSatisfied": met, "criteria": criteria, "remainingWork": none},
	}
}
