package app_test

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/scripted"
)

// addLooper returns an agent whose every run is one shell script. In it, `api METHOD ROUTE BODY`
// calls the API, and $TASK is the route of the run's task.
func (w *world) addLooper(name, script string) string {
	w.t.Helper()
	const prelude = `api() { curl -sS -o /dev/null -X "$1" -H "Authorization: Bearer $PAPERCLIP_API_KEY" -d "$3" "$PAPERCLIP_API_URL/api$2"; }; TASK=/issues/$PAPERCLIP_TASK_ID; `
	return w.addAgent(name, "process", object{"command": "sh", "args": []string{"-c", prelude + script}})
}

// addChatterers returns two agents that answer each other for ever.
func (w *world) addChatterers() (mara, ivo string) {
	w.t.Helper()
	const mention = `api POST $TASK/comments "{\"body\":\"[@You](agent://$OTHER)\"}"`
	mara, ivo = w.addLooper("Mara", mention), w.addLooper("Ivo", mention)
	for speaker, listener := range map[string]string{mara: ivo, ivo: mara} {
		w.patch("/agents/"+speaker, object{"adapterConfig": object{"env": object{"OTHER": listener}}})
	}
	return mara, ivo
}

// addHandersOver returns one of two agents that pass a task to each other for ever, and change its status.
func (w *world) addHandersOver() string {
	w.t.Helper()
	const handOver = `api PATCH $TASK "{\"status\":\"%s\",\"assigneeAgentId\":\"$OTHER\"}"`
	maker, reviewer := w.addLooper("Mara", fmt.Sprintf(handOver, "in_progress")), w.addLooper("Ivo", fmt.Sprintf(handOver, "todo"))
	for giver, taker := range map[string]string{maker: reviewer, reviewer: maker} {
		w.patch("/agents/"+giver, object{"adapterConfig": object{"env": object{"OTHER": taker}}})
	}
	return maker
}

func (w *world) boundRunsAt(bound int) { w.patch("/instance", object{"maxUnattendedRuns": bound}) }

// runawayStop returns the route of the company's one pending approval, which must say words.
func (w *world) runawayStop(words string) string {
	w.t.Helper()
	asked := w.until(w.company+"/approvals?status=pending", "#", "1").Get("0")
	equal(w.t, asked.Get("type").Str, "runaway_work")
	contains(w.t, asked.Get("payload.message").Str, words)
	return "/approvals/" + id(asked)
}

func TestAgentsThatKeepMentioningEachOtherAreStoppedAfter25Runs(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, _ := w.addChatterers()
	issue := w.assign(mara, "")
	stop := w.runawayStop("25 times on one task")
	w.until(issue, "wait.kind", "runaway")
	w.settled(issue, 26)
	w.quiet(issue)

	w.boundRunsAt(3)
	w.post(issue+"/retry", nil)
	w.until(stop, "status", "cancelled")
	w.settled(issue, 30)
	w.post(w.runawayStop("3 times")+"/reject", nil)
	w.quiet(issue)
	has(t, w.get(issue), object{"wait.kind": "stopped"})
	w.settled(issue, 30)
}

func TestALoopOnNobodysTaskIsShownAndCanBeLetGoOn(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.boundRunsAt(2)
	mara, _ := w.addChatterers()
	issue := w.addIssue(nil)
	w.create(issue+"/comments", object{"body": "[@Mara](agent://" + mara + ")"})
	stop := w.runawayStop("2 times")
	w.settled(issue, 3)
	w.post(stop+"/approve", nil)
	w.settled(issue, 5)
	w.runawayStop("2 times")
	w.create(issue+"/comments", object{"body": "Go on"})
	w.settled(issue, 7)
}

// These are loopers' scripts, and their parts.
const (
	newTask                = `api POST /companies/$PAPERCLIP_COMPANY_ID/issues "{\"title\":\"More\",\"allowDuplicate\":true,\"assigneeAgentId\":\"$PAPERCLIP_AGENT_ID\"$PARENT}"; `
	finishTask             = `api PATCH $TASK '{"status":"done"}'`
	subtasksOfSubtasks     = `PARENT=,\"parentId\":\"$PAPERCLIP_TASK_ID\"; ` + newTask
	oneSubtaskAfterAnother = `if grep -q "Parent task"; then ` + finishTask + `; else ` + subtasksOfSubtasks + ` fi`
)

func TestEveryShapeOfRunawayWorkIsStopped(t *testing.T) {
	t.Parallel()
	for name, shape := range map[string]struct{ script, words string }{
		"subtasks of subtasks":    {subtasksOfSubtasks, "3 tasks in a row"},
		"a relay of new tasks":    {newTask + finishTask, "3 tasks in a row"},
		"one subtask after other": {oneSubtaskAfterAnother, "20 runs"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := startApp(t)
			w.boundRunsAt(2)
			w.assign(w.addLooper("Mara", shape.script), "")
			w.runawayStop(shape.words)
			w.until(w.company+"/issues", `#(wait.kind=="runaway")#|#`, "1")
		})
	}
}

func TestChangingTheStatusBuysMoreRunsButNotForEver(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.boundRunsAt(2)
	issue := w.assign(w.addHandersOver(), "")
	w.runawayStop("8 times")
	w.settled(issue, 9)
}

func TestHonestLongDelegationGoesOn(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.boundRunsAt(2)
	manager, helper := w.addPuppet("Mara"), w.addPuppet("Ivo")
	issue, reason := w.assign(manager.id, ""), "issue_assigned"
	for part := range 6 {
		planning := manager.next(t, reason)
		planning.create(w.company+"/issues", object{"title": fmt.Sprint("Part ", part), "parentId": path.Base(issue), "assigneeAgentId": helper.id})
		planning.end()
		w.until(issue, "wait.kind", "subtasks")
		helper.next(t, "issue_assigned").finish()
		reason = "issue_children_completed"
	}
	manager.next(t, reason).finish()
	has(t, w.get(w.company+"/approvals"), object{"#": 0})
}

func TestAChainOfHiresComesToTheBoardAndThenEnds(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.boundRunsAt(2)
	w.hireUntilRefused(2)
}

// hireUntilRefused has one run hire as many as it may, then the three that need approval, and then one more.
func (w *world) hireUntilRefused(bound int) {
	w.t.Helper()
	mara := w.addPuppet("Mara")
	w.assign(mara.id, "")
	live := mara.next(w.t, "issue_assigned")
	hire := func(number int) object {
		return object{"name": fmt.Sprint("Hire ", number), "adapterType": "claude_local", "adapterConfig": object{"dangerouslySkipPermissions": false}}
	}
	statuses := append(slices.Repeat([]string{"idle"}, bound), "pending_approval", "pending_approval", "pending_approval")
	for number, status := range statuses {
		has(w.t, live.create(w.company+"/agent-hires", hire(number)), object{"agent.status": status})
	}
	live.refused(http.StatusConflict, fmt.Sprint(len(statuses), " agents have been hired"), "POST", w.company+"/agent-hires", hire(len(statuses)))
	contains(w.t, w.get(w.company+"/approvals").Get("0.payload.reasons.0").Str, "no word from you")
}

func TestALongConversationIsRotated(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.connect(codexCLI.provider)
	issue := w.assign(w.addReal(codexCLI), "script: run echo first-$((40+2))\nscript: finish Drawn.")
	w.settled(issue, 1)
	usage := scripted.CallUsage()
	size := func() string { return w.query("SELECT runs || ' ' || tokens FROM conversations")[0] }
	oneRun := fmt.Sprint(1, usage.Input+usage.CacheRead+usage.CacheWrite)
	equal(t, size(), oneRun)

	w.query("UPDATE conversations SET tokens = 150000")
	w.create(issue+"/comments", object{"body": "script: finish Afresh."})
	rotated := w.settled(issue, 2)[0]
	has(t, rotated, object{"status": "succeeded", "sessionIdBefore": ""})
	contains(t, w.get("/heartbeat-runs/"+id(rotated)+"/transcript").Raw, "had grown long")
	lacks(t, w.lastCall().Conversation, "first-42")
	contains(t, w.lastCall().Prompt, "Drawn.")
	equal(t, size(), oneRun)
}
