package app_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestARunIsGivenItsTask(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	parent := w.addIssue(object{"title": "Spring edition", "description": "Three towns."})
	issue := w.addIssue(object{"title": "Draw", "description": "Use blue ink.", "parentId": path.Base(parent), "assigneeAgentId": mara.id})
	live := mara.next(t, "issue_assigned")
	runID := live.env["PAPERCLIP_RUN_ID"]

	has(t, gjson.Parse(live.env["PAPERCLIP_WAKE_PAYLOAD_JSON"]), object{"issue.identifier": "LAN-2", "checkedOutByHarness": true})
	has(t, live.post(issue+"/checkout", object{"agentId": mara.id, "expectedStatuses": []string{"todo"}}), object{
		"status": "in_progress", "checkoutRunId": runID, "executionRunId": runID, "activeRun.id": runID,
	})
	has(t, live.get("/agents/me/inbox-lite"), object{"#": 1, "0.dependencyReady": true})
	live.patch(issue, object{"status": "done", "comment": "Drawn."})
	live.exit <- "echo $PAPERCLIP_API_KEY"

	has(t, w.settled(issue, 1)[0], object{
		"runId": runID, "status": "succeeded", "exitCode": 0, "runtimeMode": "legacy", "contextIssueId": path.Base(issue), "responsibleUserId": "local-board",
	})
	has(t, w.get(issue+"/comments"), object{"#": 1, "0.authorAgentId": mara.id, "0.createdByRunId": runID})
	has(t, w.get(live.route()+"/events"), object{"#.message": `["run started","run succeeded"]`, "0.eventType": "lifecycle"})
	has(t, w.get("/agents/"+mara.id), object{"status": "idle"})
	log := w.get(live.route() + "/log").Raw
	contains(t, log, "stdout")
	lacks(t, log+w.get(live.route()+"/transcript").Raw, live.env["PAPERCLIP_API_KEY"])

	w.create(issue+"/comments", object{"body": "Now in red."})
	prompt := mara.next(t, "issue_reopened_via_comment").prompt
	rest := prompt
	for _, part := range []string{"Lantern Maps", "Spring edition", "Three towns.", "Drawn.", "Use blue ink.", "## New comments", "Now in red."} {
		contains(t, rest, part)
		_, rest, _ = strings.Cut(rest, part)
	}
}

func TestHugeTextDoesNotStopARunFromStarting(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.addIssue(object{"description": strings.Repeat("<", 500_000) + "end of description"})
	for range 20 {
		w.create(issue+"/comments", object{"body": strings.Repeat("\x01", 20_000)})
	}
	w.patch(issue, object{"assigneeAgentId": mara.id, "status": "todo"})
	live := mara.next(t, "issue_assigned")
	contains(t, live.prompt, "end of description")
	has(t, gjson.Parse(live.env["PAPERCLIP_WAKE_PAYLOAD_JSON"]), object{"truncated": true})
}

func TestWakesDuringARunMergeIntoOne(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	first := mara.next(t, "issue_assigned")
	deferred := w.expect(http.StatusAccepted, "POST", "/agents/"+mara.id+"/wakeup", object{"payload": object{"issueId": path.Base(issue)}})
	has(t, deferred, object{"status": "skipped", "reason": "issue_execution_deferred", "executionRunId": first.env["PAPERCLIP_RUN_ID"]})
	w.create(issue+"/comments", object{"body": "First thought"})
	last := w.create(issue+"/comments", object{"body": "Second thought"})
	// Closing the task before reading them must not lose a person's messages.
	first.finish()

	second := mara.next(t, "issue_commented")
	equal(t, second.env["PAPERCLIP_WAKE_COMMENT_ID"], id(last))
	contains(t, second.prompt, "First thought")
	contains(t, second.prompt, "Second thought")
	second.create(issue+"/comments", object{"body": "A note to [@Mara](agent://" + mara.id + ") myself"})
	second.finish()
	w.settled(issue, 2)
	w.quiet(issue)
}

func TestAMentionWakesThatAgentAndLeavesTheTaskAlone(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, quin := w.addPuppet("Mara"), w.addPuppet("Quin")
	issue := w.assign(mara.id, "")
	owner := mara.next(t, "issue_assigned")
	owner.create(issue+"/comments", object{"body": "@Quin is only text"})
	owner.create(issue+"/comments", object{"body": "[@Quin](agent://" + quin.id + ") have a look"})
	has(t, w.get(issue+"/live-runs"), object{"#": 1})
	owner.finish()

	guest := quin.next(t, "issue_comment_mentioned")
	contains(t, guest.prompt, "not checked out to you")
	guest.exit <- "echo Looks right."
	w.settled(issue, 2)
	w.quiet(issue)
	has(t, w.get(issue), object{"status": "done", "assigneeAgentId": mara.id, "executionRunId": ""})
	has(t, w.get(issue+"/comments"), object{"0.body": "Looks right.", "0.authorAgentId": quin.id})
}

func TestBlockersHoldATaskUntilTheyAreDone(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	one, two := w.addIssue(nil), w.addIssue(nil)
	issue := w.addIssue(object{"assigneeAgentId": mara.id, "blockedByIssueIds": []string{path.Base(one), path.Base(two)}})
	w.until(issue, "wait.message", "Waiting for LAN-1, LAN-2 to be done.")
	w.patch(one, object{"status": "done"})
	w.patch(two, object{"status": "cancelled"})
	w.until(issue, "wait.message", "Waiting for LAN-2 (cancelled) to be done.")
	has(t, w.get(issue+"/runs"), object{"#": 0})

	w.patch(two, object{"status": "done"})
	live := mara.next(t, "issue_blockers_resolved")
	has(t, w.get(issue), object{"wait": ""})

	three := w.addIssue(nil)
	live.patch(issue, object{"status": "blocked", "blockedByIssueIds": []string{path.Base(three)}})
	live.end()
	w.until(issue, "wait.kind", "blocker")
	w.patch(issue, object{"blockedByIssueIds": []string{}})
	mara.next(t, "issue_blockers_resolved")
}

func TestAParentWaitsForItsSubtasks(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.addPuppet("Ivo")
	issue := w.assign(mara.id, "")
	manager := mara.next(t, "issue_assigned")
	has(t, manager.create(w.company+"/issues", object{"title": "Part", "parentId": path.Base(issue), "assigneeAgentId": ivo.id}), object{
		"status": "todo", "createdByAgentId": mara.id, "responsibleUserId": "local-board",
	})
	manager.end()
	w.until(issue, "wait.kind", "subtasks")
	ivo.next(t, "issue_assigned").finish()
	contains(t, mara.next(t, "issue_children_completed").prompt, "Subtask LAN-2 (done): Part")
}

func TestATaskLeftOpenGetsOneFollowUp(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	mara.next(t, "issue_assigned").end()
	followUp := mara.next(t, "finish_successful_run_handoff")
	followUp.patch(issue, object{"status": "todo"})
	followUp.end()
	has(t, w.until(issue, "status", "blocked"), object{"wait.kind": "stalled", "checkoutRunId": ""})
	w.quiet(issue)

	w.post(issue+"/retry", nil)
	retried := mara.next(t, "retry_requested")
	retried.refused(http.StatusUnprocessableEntity, "Nobody would review", "PATCH", issue, object{"status": "in_review"})
	retried.patch(issue, object{"status": "blocked", "unblockDescriptor": object{"owner": "board", "action": "Choose a paper size"}})
	retried.end()
	w.settled(issue, 3)
	w.quiet(issue)
	has(t, w.get(issue), object{"status": "blocked", "wait.message": "Choose a paper size."})
	w.create(issue+"/comments", object{"body": "A3"})
	mara.next(t, "issue_reopened_via_comment")
}

func TestATaskWaitsForTheApprovalThatItsAgentAskedFor(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	w.patch(w.company, object{"requireBoardApprovalForNewAgents": true})
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	live.expect(http.StatusConflict, "POST", w.company+"/agents", object{"name": "Ivo"})
	hired := live.create(w.company+"/agent-hires", object{"name": "Ivo", "adapterType": "codex_local"})
	live.end()
	w.until(issue, "wait.kind", "approval")
	has(t, w.get(issue+"/thread"), object{"approvals.0.payload.name": "Ivo"})

	w.post("/approvals/"+hired.Get("approval.id").Str+"/reject", object{"decisionNote": "Not this month."})
	woken := mara.next(t, "approval_rejected")
	equal(t, woken.env["PAPERCLIP_APPROVAL_STATUS"], "rejected")
	contains(t, woken.prompt, "Not this month.")
	has(t, w.get("/agents/"+hired.Get("agent.id").Str), object{"status": "terminated"})
}

func TestTimers(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	idle, eager := w.addPuppet("Idle"), w.addPuppet("Eager")
	w.patch("/agents/"+idle.id, object{"runtimeConfig": object{"heartbeat": object{"enabled": true, "intervalSec": 1}}})
	w.patch("/agents/"+eager.id, object{"runtimeConfig": object{"heartbeat": object{"enabled": true, "intervalSec": 1, "skipTimerWhenNoActionableWork": false}}})
	eager.next(t, "heartbeat_timer")
	has(t, w.expect(http.StatusAccepted, "POST", "/agents/"+idle.id+"/wakeup", object{"source": "timer"}), object{"status": "skipped"})
	has(t, w.get(w.company+"/heartbeat-runs?agentId="+idle.id), object{"#": 0})
}

func TestARunOnNoTaskCanCheckOneOut(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.addIssue(object{"status": "todo"})
	request := object{"reason": "morning check", "idempotencyKey": "monday"}
	queued := w.expect(http.StatusAccepted, "POST", "/agents/"+mara.id+"/wakeup", request)
	has(t, queued, object{"status": "queued", "invocationSource": "on_demand", "contextSnapshot.wakeReason": "morning check"})
	live := mara.next(t, "morning check")
	has(t, w.expect(http.StatusAccepted, "POST", "/agents/"+mara.id+"/wakeup", request), object{"id": id(queued)})

	checkout := object{"agentId": mara.id, "expectedStatuses": []string{"todo"}}
	w.keyOf(mara.id).expect(http.StatusUnauthorized, "POST", issue+"/checkout", checkout)
	has(t, live.post(issue+"/checkout", checkout), object{"assigneeAgentId": mara.id, "checkoutRunId": id(queued)})
	live.end()
	followUp := mara.next(t, "finish_successful_run_handoff")
	has(t, followUp.post(issue+"/release", nil), object{"status": "todo", "assigneeAgentId": "", "checkoutRunId": ""})
}

func TestRunsShareTheCapAndTakeTurnsInAProjectFolder(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	folder, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	link := filepath.Join(t.TempDir(), "même dossier")
	check(t, os.Symlink(folder, link))
	inFolder := func(agentID, cwd string) string {
		return w.addIssue(object{"assigneeAgentId": agentID, "projectId": id(w.create(w.company+"/projects", object{"name": "Maps", "workspace": object{"cwd": cwd}}))})
	}
	mara, ivo := w.addPuppet("Mara"), w.addPuppet("Ivo")
	w.patch("/instance", object{"maxConcurrentRuns": 2})
	inFolder(mara.id, folder)
	first := mara.next(t, "issue_assigned")
	equal(t, first.env["PWD"], folder)
	w.until(inFolder(ivo.id, link), "wait.kind", "folder")

	w.assign(mara.id, "")
	mara.next(t, "issue_assigned")
	last := w.assign(mara.id, "")
	has(t, w.until(last, "wait.kind", "capacity"), object{"activeRun.status": "queued"})
	first.finish()
	ivo.next(t, "issue_assigned").finish()
	equal(t, mara.next(t, "issue_assigned").issue(), last)
}

func TestAnHTTPAgentIsCalledWithItsContext(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	calls := make(chan gjson.Result, 2)
	service := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		calls <- gjson.ParseBytes(body)
	}))
	defer service.Close()
	hook := w.addAgent("Hook", "http", object{"url": service.URL, "headers": object{"X-Secret": "hidden-value"}})
	issue := w.assign(hook, "Print it.")
	has(t, receive(t, calls), object{"agentId": hook, "context.issueId": path.Base(issue), "context.paperclipWake.issue.description": "Print it."})
	has(t, w.settled(issue, 2)[0], object{"status": "succeeded"})
	lacks(t, w.get("/agents/"+hook).Raw, "hidden-value")
}
