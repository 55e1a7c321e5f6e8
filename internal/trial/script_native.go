package trial

import (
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
	claim := scripted.Claim(t.prompt, "yielded", body)
	claim["continuation"] = object{"kind": "response_wake", "summary": "Finish once the subtask is done.", "idempotencyKey": "subtask"}
	return []scripted.Step{
		scripted.Call("report_progress", object{"idempotencyKey": "progress", "body": body}),
		scripted.Call("paperclip_finish", claim), scripted.Say("I will wait for the subtask."),
	}
}

func (t throughTools) finish(body string) []scripted.Step {
	return []scripted.Step{scripted.Call("paperclip_finish", scripted.Claim(t.prompt, "done", body)), scripted.Say(body)}
}

func (t throughTools) block(trouble string) scripted.Step {
	claim := scripted.Claim(t.prompt, "blocked", trouble)
	claim["blocker"] = object{"reasonCode": "call_failed", "owner": object{"kind": "user", "name": "The board"}, "unblockAction": trouble, "scope": "task_wide"}
	return scripted.Call("paperclip_block", claim)
}
