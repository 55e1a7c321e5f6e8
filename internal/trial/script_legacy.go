package trial

import (
	"encoding/json"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

const (
	ownTask    = "/api/issues/$PAPERCLIP_TASK_ID"
	ownCompany = "/api/companies/$PAPERCLIP_COMPANY_ID"
)

// throughShell acts with curl and the run's key.
type throughShell struct{}

func (throughShell) runner() Runner { return Legacy }

func (throughShell) hire(fields object) scripted.Step {
	return send("POST", ownCompany+"/agent-hires", fields)
}

func (throughShell) addSubtask(title, description string) scripted.Step {
	return sendExpanded("POST", ownCompany+"/issues", object{
		"title": title, "description": description, "parentId": "$PAPERCLIP_TASK_ID", "assigneeAgentId": "$PAPERCLIP_AGENT_ID",
	})
}

func (throughShell) readComments(task string) scripted.Step {
	return scripted.Run(curl("GET", "/api/issues/"+task+"/comments"))
}

func (throughShell) answer(body string) []scripted.Step {
	return []scripted.Step{send("POST", ownTask+"/comments", object{"body": body}), scripted.Say("I left a comment.")}
}

func (s throughShell) awaitSubtask(body string) []scripted.Step { return s.answer(body) }

func (throughShell) finish(body string) []scripted.Step {
	return []scripted.Step{send("PATCH", ownTask, object{"status": "done", "comment": body}), scripted.Say("The task is done.")}
}

func (throughShell) block(trouble string) scripted.Step {
	return send("PATCH", ownTask, object{"status": "blocked", "comment": trouble, "unblockDescriptor": object{"owner": "board", "action": trouble}})
}

func curl(method, route string) string {
	return `curl -sS -X ` + method + ` "$PAPERCLIP_API_URL` + route + `" -H "Authorization: Bearer $PAPERCLIP_API_KEY"`
}

// send passes body as it is.
func send(method, route string, body object) scripted.Step {
	return scripted.Run(curl(method, route) + hereDocument("'JSON'", body))
}

// sendExpanded lets the shell fill in variables, so body must be the script's own text.
func sendExpanded(method, route string, body object) scripted.Step {
	return scripted.Run(curl(method, route) + hereDocument("JSON", body))
}

func hereDocument(opening string, body object) string {
	line, _ := json.Marshal(body) // Strings always marshal, and into one line.
	return ` -H "Content-Type: application/json" --data-binary @- <<` + opening + "\n" + string(line) + "\nJSON"
}
