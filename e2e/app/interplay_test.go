package app_test

import (
	"net/http"
	"path"
	"testing"
)

func TestARunawayStopIsNotARequestThatItsTaskWaitsFor(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.boundRunsAt(1)
	mara, _ := w.addChatterers()
	issue := w.assign(mara, "")
	stop := w.runawayStop("on one task")
	w.patch(issue, object{"status": "in_review"})
	// The change of status may have ended the stop already.
	w.try("POST", stop+"/reject", nil)
	w.quiet(issue)
	has(t, w.get(issue), object{"wait.kind": ""})
	has(t, w.get(w.company+"/inbox"), object{"items.#.kind": `["review"]`})
}

func TestAnAgentCannotNameAWakeSoThatItIsNotCounted(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.boundRunsAt(1)
	mara, ivo := w.addPuppet("Mara"), w.addAgent("Ivo", "process", object{"command": "true"})
	w.patch("/agents/"+ivo, object{"reportsTo": mara.id})
	issue := w.addIssue(nil)
	w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	disguised := object{"reason": "issue_children_completed", "payload": object{"issueId": path.Base(issue)}}
	live.expect(http.StatusAccepted, "POST", "/agents/"+ivo+"/wakeup", disguised)
	w.settled(issue, 1)
	has(t, live.expect(http.StatusAccepted, "POST", "/agents/"+ivo+"/wakeup", disguised), object{"status": "skipped"})
	w.runawayStop("on one task")
}

func TestAnAnswerGivenBeforeTheRunEndsStillReachesTheAgent(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	mara.next(t, "issue_assigned").end()
	live := mara.next(t, "finish_successful_run_handoff")
	w.post(live.ask(issue, confirmation("Print it?"))+"/accept", object{})
	has(t, w.get(w.company+"/inbox"), object{"total": 0})
	live.end()
	w.quiet()
	has(t, w.get(issue), object{"wait.kind": ""})

	// An agent that saw the answer and finished is not run again.
	live = mara.next(t, "issue_commented")
	w.post(live.ask(issue, confirmation("Post it?"))+"/accept", object{})
	live.finish()
	w.settled(issue, 3)
	w.quiet(issue)
	has(t, w.get(issue), object{"status": "done"})
}

func TestAQuestionOutlivesHandingItsTaskToTheBoard(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	card := live.ask(issue, confirmation("Print it?"))
	live.patch(issue, object{"status": "in_review", "assigneeAgentId": nil, "assigneeUserId": "local-board"})
	live.end()
	w.settled(issue, 1)
	has(t, w.get(w.company+"/inbox"), object{"items.#.kind": `["card"]`})
	w.post(card+"/accept", object{})
	contains(t, mara.next(t, "issue_commented").prompt, "Print it?")
}

func TestWorkThatOthersWaitForAndNobodyHasIsInTheInbox(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.addPuppet("Ivo")
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	part := id(live.create(w.company+"/issues", object{"title": "Part", "parentId": path.Base(issue)}))
	first := id(live.create(w.company+"/issues", object{"title": "First", "status": "todo"}))
	live.create(w.company+"/issues", object{"title": "Some day"})
	second := live.create(w.company+"/issues", object{"title": "Second", "assigneeAgentId": mara.id, "blockedByIssueIds": []string{first, part}})
	w.until("/issues/"+id(second), "wait.kind", "blocker")
	live.end()
	w.until(issue, "wait.kind", "subtasks")
	has(t, w.get(w.company+"/inbox"), object{"items.#.kind": `["needed","needed"]`})
	w.patch("/issues/"+first, object{"assigneeAgentId": ivo.id})
	has(t, w.get(w.company+"/inbox"), object{"items.#.title": `["Part"]`})
}

func TestATaskDoesNotWaitForSubtasksThatWaitForIt(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.addPuppet("Ivo")
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	subtask := func(title string, blockers ...string) string {
		return id(live.create(w.company+"/issues", object{
			"title": title, "parentId": path.Base(issue), "assigneeAgentId": ivo.id, "blockedByIssueIds": append([]string{}, blockers...),
		}))
	}
	subtask("Post", subtask("Print", path.Base(issue)))
	subtask("Proofread")
	live.end()
	w.until(issue, "wait.kind", "subtasks")
	ivo.next(t, "issue_assigned").finish()
	w.quiet()
	has(t, w.get(issue), object{"wait.kind": ""})
	mara.next(t, "issue_children_completed").end()
	mara.next(t, "finish_successful_run_handoff")
}

func TestEndingRunawayWorkExplainsATaskThatAColleagueWasOn(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo, noor := w.addPuppet("Mara"), w.addPuppet("Ivo"), w.addPuppet("Noor")
	issue := w.addIssue(nil)
	w.create(issue+"/comments", object{"body": "[@Noor](agent://" + noor.id + ")"})
	answering := noor.next(t, "issue_comment_mentioned")
	w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	w.query("INSERT INTO chains (id, company_id, runs, hires) SELECT chain_id, company_id, 250, 0 FROM wakes WHERE agent_id = ?", mara.id)
	live.patch(issue, object{"status": "todo", "assigneeAgentId": ivo.id})
	live.create(w.company+"/issues", object{"title": "More", "assigneeAgentId": ivo.id})
	w.post(w.runawayStop("250 runs")+"/reject", nil)
	answering.end()
	w.settled(issue, 1)
	has(t, w.get(issue), object{"wait.kind": "stopped"})
}

func TestTakingOverATerminatedAgentsTaskEndsItsWait(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.patch("/instance", object{"paused": true})
	mara := w.addAgent("Mara", "process", nil)
	issue := w.assign(mara, "")
	w.post("/agents/"+mara+"/terminate", nil)
	has(t, w.patch(issue, object{"assigneeUserId": "local-board"}), object{"wait.kind": ""})
}

func TestADeletedProjectsTaskDoesNotGoOnElsewhereOnceAnswered(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, atlas := w.addPuppet("Mara"), id(w.create(w.company+"/projects", object{"name": "Atlas"}))
	issue := w.addIssue(object{"assigneeAgentId": mara.id, "projectId": atlas})
	live := mara.next(t, "issue_assigned")
	live.ask(issue, confirmation("Empty the folder?"))
	live.patch(issue, object{"status": "in_review"})
	live.end()
	w.settled(issue, 1)

	w.expect(http.StatusOK, "DELETE", "/projects/"+atlas, nil)
	has(t, w.get(issue), object{"status": "backlog"})
}
