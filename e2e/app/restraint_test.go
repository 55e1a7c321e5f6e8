package app_test

import (
	"net/http"
	"os"
	"path"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
)

func TestARunDoesNotWakeItself(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	has(t, live.expect(http.StatusAccepted, "POST", "/agents/me/wakeup", object{"payload": object{"issueId": path.Base(issue)}}), object{"status": "skipped"})
	part := live.create(w.company+"/issues", object{"title": "Part", "parentId": path.Base(issue)})
	live.patch("/issues/"+id(part), object{"status": "done"})
	live.end()
	mara.next(t, "finish_successful_run_handoff").end()
	w.until(issue, "wait.kind", "stalled")
}

func TestAColleagueUndoesNeitherAStopNorAQuestion(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.keyOf(w.addAgent("Ivo", "process", nil))
	issue := w.assign(mara.id, "")
	w.post(mara.next(t, "issue_assigned").route()+"/cancel", nil)
	ivo.create(issue+"/comments", object{"body": "Carry on!"})
	w.quiet(issue)
	has(t, w.get(issue), object{"wait.kind": "stopped"})

	w.post(issue+"/retry", nil)
	asking := mara.next(t, "issue_commented")
	for _, question := range []string{"May I?", "May I delete it?"} {
		asking.patch(issue, object{"status": "blocked", "unblockDescriptor": object{"owner": "board", "action": question}})
	}
	asking.end()
	ivo.create(issue+"/comments", object{"body": "For your information"})
	mara.next(t, "issue_commented").end()
	w.settled(issue, 3)
	w.quiet(issue)
	has(t, w.get(issue), object{"status": "blocked", "wait.message": "May I delete it?"})
}

func TestATaskThatItsAgentSetsGoingIsRun(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	parked := object{"assigneeAgentId": mara.id, "status": "backlog"}
	issue := w.addIssue(parked)
	w.create(issue+"/comments", object{"body": "What about this?"})
	asked := mara.next(t, "issue_commented")
	has(t, w.get(issue), object{"status": "backlog"})
	asked.patch(issue, object{"status": "in_progress"})
	asked.end()
	mara.next(t, "finish_successful_run_handoff").finish()

	w.keyOf(mara.id).patch(w.addIssue(parked), object{"status": "todo"})
	mara.next(t, "issue_assigned")
}

func TestAMessageStillArrivesAfterAHandOver(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	w.create(issue+"/comments", object{"body": "Also the legend"})
	live.patch(issue, object{"status": "in_review", "assigneeAgentId": nil, "assigneeUserId": "local-board"})
	live.end()
	contains(t, mara.next(t, "issue_commented").prompt, "Also the legend")
	has(t, w.get(issue), object{"status": "in_review"})
}

func TestCheckedOutTasksAreTiedToTheirRun(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.addPuppet("Ivo")
	first, second := w.addIssue(object{"status": "todo"}), w.addIssue(object{"status": "todo"})
	w.expect(http.StatusAccepted, "POST", "/agents/"+mara.id+"/wakeup", nil)
	live := mara.next(t, "on_demand")
	for _, issue := range []string{first, second} {
		has(t, live.post(issue+"/checkout", object{"agentId": mara.id, "expectedStatuses": []string{"todo"}}), object{"activeRun.id": path.Base(live.route())})
	}
	has(t, w.get(first+"/runs"), object{"#": 1})
	has(t, w.get(live.route()+"/issues"), object{"#": 2})

	w.patch(second, object{"assigneeAgentId": ivo.id})
	live.expect(http.StatusUnauthorized, "GET", "/agents/me", nil)
	ivo.next(t, "issue_assigned")
	equal(t, mara.next(t, "interrupted_run_resumed").issue(), first)
}

func TestAnAgentCannotLiftItsOwnLimits(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.keyOf(w.addAgent("Mara", "claude_local", object{"timeoutSec": 60, "maxTurnsPerRun": 5}))
	for _, change := range []object{
		{"adapterConfig": object{"timeoutSec": nil}}, {"adapterConfig": object{"maxTurnsPerRun": 6}}, {"budgetMonthlyCents": 1},
		{"runtimeConfig": object{"heartbeat": object{"enabled": true, "intervalSec": 1, "skipTimerWhenNoActionableWork": false}}},
		binding(provider.Anthropic, "shared", w.connect(provider.Anthropic)),
	} {
		mara.expect(http.StatusAccepted, "PATCH", "/agents/me", change)
	}
	mara.patch("/agents/me", object{"adapterConfig": object{"timeoutSec": 30}})
}

func TestAnAgentsOwnCredentialsStayOutOfItsLog(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara", object{"env": object{"GH_TOKEN": "ghp-private-value", "STAGE": "production"}})
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	live.patch(issue, object{"status": "done"})
	live.exit <- "echo $GH_TOKEN $STAGE"
	shown := w.settled(issue, 1)[0].Raw + w.get(issue+"/comments").Raw
	lacks(t, shown, "ghp-private-value")
	contains(t, shown, "production")
}

func TestDroppedCallsFromAProviderThatIsUpUseRetries(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.connect(provider.Anthropic)
	issue := w.assign(w.addReal(claudeCode), "script: cut")
	w.until(issue, "wait.kind", "failed")
	has(t, w.settled(issue, 3)[0], object{"errorCode": "provider_failed"})
}

func TestAnAgentThatWakesOnlyOnItsTimer(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	w.patch("/agents/"+mara.id, object{"runtimeConfig": object{"heartbeat": object{"wakeOnDemand": false}}})
	w.until(w.assign(mara.id, ""), "wait.message", "Mara starts work only on its timer.")
	w.patch("/agents/"+mara.id, object{"runtimeConfig": object{"heartbeat": object{"wakeOnDemand": false, "enabled": true, "intervalSec": 1}}})
	mara.next(t, "issue_assigned")
}

func TestGivingAProjectANewFolderResumesItsTasks(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, folder := w.addPuppet("Mara"), t.TempDir()
	atlas := id(w.create(w.company+"/projects", object{"name": "Maps", "workspace": object{"cwd": folder}}))
	check(t, os.Remove(folder))
	contains(t, w.until(w.addIssue(object{"assigneeAgentId": mara.id, "projectId": atlas}), "status", "blocked").Get("wait.message").Str, "is missing")
	w.patch("/projects/"+atlas, object{"workspace": object{"cwd": t.TempDir()}})
	mara.next(t, "retry_requested")
}
