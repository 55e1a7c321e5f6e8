package app_test

import (
	"net/http"
	"path"
	"strings"
	"testing"
)

// startNative gives a native puppet a task, and returns its first run.
func (w *world) startNative(description string) (*nativePuppet, *nativeRun, string) {
	w.t.Helper()
	mara := w.addNativePuppet("Mara")
	issue := w.assign(mara.id, description)
	return mara, mara.next(w.t, "issue_assigned"), issue
}

func (w *world) commentsOn(issue string) string {
	w.t.Helper()
	return w.get(issue + "/comments?order=asc").Get("#.body").Raw
}

func assessment(revision string, criteria ...object) object {
	return object{"completionClaim": object{"contractRevision": revision, "objectiveSatisfied": true, "criteria": criteria}}
}

func verdict(id, status string) object { return object{"criterionId": id, "status": status} }

func blocker(kind, name, action string) object {
	return object{"blocker": object{"reasonCode": "needs_help", "owner": object{"kind": kind, "name": name}, "unblockAction": action, "scope": "task_wide"}}
}

func attention(class, target, summary string) object {
	return object{"attentionRequests": []object{{"kind": "review", "summary": summary, "ownerClass": class, "targetAgentId": target}}}
}

func TestANativeRunHasToolsAndNoKeyAndItsClaimWaitsForItsEnd(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	_, live, issue := w.startNative("Draw the harbour.")
	follower := w.addPuppet("Ines")
	w.addIssue(object{"assigneeAgentId": follower.id, "blockedByIssueIds": []string{path.Base(issue)}})

	for name, value := range live.env {
		lacks(t, name, "PAPERCLIP_API_")
		lacks(t, value, live.toolsToken)
	}
	lacks(t, live.prompt, "curl")
	contains(t, live.prompt, `criterionId "objective": "Draw the harbour."`)
	runs := client{t: t, origin: strings.TrimSuffix(live.toolsURL, "/mcp")}
	runs.as(live.toolsToken).refused(http.StatusForbidden, "tools alone", "PATCH", issue, object{"status": "done"})
	w.as(live.toolsToken).refused(http.StatusForbidden, "tools alone", "GET", issue, nil)

	live.tool("report_progress", object{"idempotencyKey": "half", "body": "Half way."})
	has(t, live.tool("paperclip_finish", live.claim("done")), object{"accepted": true})
	has(t, w.get(issue), object{"status": "in_progress"})
	live.say("The harbour is drawn.")
	live.end()

	ended := w.settled(issue, 1)[0]
	has(t, ended, object{
		"status": "succeeded", "runtimeMode": "native", "driverKind": "acp", "nativeSessionId": live.session,
		"contextSnapshot.completionContract.revision": "1", "resultJson.nativeResult.summary": "Summed up.", "resultJson.statusDecision.status": "done",
	})
	equal(t, len(ended.Get("runnerInstanceId").Str), 36)
	has(t, w.get(issue), object{"status": "done", "checkoutRunId": ""})
	equal(t, w.commentsOn(issue), `["Half way.","The harbour is drawn."]`)
	has(t, w.get(issue+"/comments").Get("0"), object{"authorAgentId": ended.Get("agentId").Str, "createdByRunId": id(ended)})

	legacy := follower.next(t, "issue_blockers_resolved")
	has(t, w.get(legacy.route()), object{"runtimeMode": "legacy", "runnerInstanceId": ""})
	for _, token := range []string{live.toolsToken, legacy.env["PAPERCLIP_API_KEY"]} {
		status, _ := (&nativeRun{t: t, toolsURL: live.toolsURL, toolsToken: token}).mcp("tools/list", object{})
		equal(t, status, http.StatusUnauthorized)
	}
}

func TestAnInconsistentClaimIsRejectedWithItsRemedyAndALooseOneIsUnderstood(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, live, issue := w.startNative("Draw the harbour.")
	met := verdict("objective", "satisfied")
	for words, claim := range map[string]object{
		"objectiveSatisfied to be true": live.claim("done", object{"completionClaim": object{"contractRevision": "1", "objectiveSatisfied": false, "criteria": []object{met}}}),
		"blocks completion": live.claim("done", object{"completionClaim": object{
			"contractRevision": "1", "objectiveSatisfied": true, "criteria": []object{met}, "remainingWork": []object{{"description": "Quay", "blocksCompletion": true}},
		}}),
		`"objective" is unknown`:      live.claim("done", assessment("1", verdict("objective", "unknown"))),
		`leaves out "objective"`:      live.claim("done", assessment("1")),
		"Its criteria are: objective": live.claim("done", assessment("1", met, verdict("colour", "satisfied"))),
		`revision is "1"`:             live.claim("done", assessment("7", met)),
		`failed check: "make"`:        live.claim("done", object{"verification": []object{{"command": "make", "status": "FAIL"}}}),
		"Say why in its reasonCode":   live.claim("done", object{"verification": []object{{"commandOrCheck": "make", "status": "not_run"}}}),
		"claim needs_review":          live.claim("done", attention("human", "", "Look.")),
		"needs attentionRequests":     live.claim("needs_review"),
		"a colleague's id":            live.claim("needs_review", attention("agent", mara.id, "Look.")),
		"needs a continuation":        live.claim("yielded"),
		"call register_deliverable":   live.claim("done", object{"artifacts": []object{{"kind": "file", "ref": "out/harbour.svg"}}}),
		"is not attached":             live.claim("done", object{"evidence": []string{"deliverable:nothing"}}),
		"summary is blank":            live.claim("done", object{"summary": " "}),
		"reportedWorkDisposition":     live.claim("blocked"),
	} {
		live.toolRefused("paperclip_finish", claim, words)
	}
	live.toolRefused("paperclip_block", live.claim("blocked"), "blocker")
	has(t, w.get(live.route()), object{"resultJson.nativeResult": ""})

	live.tool("paperclip_block", live.claim("blocked", blocker("user", "Board", "Send the chart")))
	live.tool("paperclip_finish", object{
		"reportedWorkDisposition": "Completed", "summary": "Drawn.", "evidence": []string{"harbour.svg"}, "continuation": nil,
		"verification":    []object{{"command": "make", "status": "pass"}},
		"completionClaim": object{"contractRevision": 1, "objectiveSatisfied": true, "criteria": []object{{"id": "objective", "status": "met"}}},
	})
	live.end()
	has(t, w.settled(issue, 1)[0], object{"resultJson.nativeResult.verification.0.status": "passed"})
	has(t, w.get(issue), object{"status": "done"})
	equal(t, w.commentsOn(issue), `["Drawn."]`)
}

func TestCommentsAndEditsReviseTheContract(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, first, issue := w.startNative("Draw the harbour.")
	w.patch(issue, object{"description": "Draw the reef."})
	first.toolRefused("paperclip_finish", first.claim("done"), "asks now:\nDraw the reef.")
	first.tool("paperclip_finish", first.claim("done", assessment("2", verdict("objective", "satisfied"))))
	w.patch(issue, object{"description": "Draw the bay."})
	first.end()

	second := mara.next(t, "finish_successful_run_handoff")
	has(t, w.get(first.route()), object{"resultJson.statusDecision.reason": "contract_revision_stale"})
	contains(t, second.prompt, `contractRevision "3"`)
	w.create(issue+"/comments", object{"body": "In blue."})
	w.create(issue+"/comments", object{"body": "With a compass."})
	second.finish()

	third := receive(t, mara.runs)
	has(t, w.get(third.route()).Get("contextSnapshot.completionContract"), object{
		"revision": "4", "criteria.#.id": `["pending_comment_1","pending_comment_2"]`, "criteria.1.requirement": "With a compass.",
	})
	third.end()
	fourth := mara.next(t, "finish_successful_run_handoff")
	contains(t, fourth.prompt, `contractRevision "4"`)
	fourth.end()

	w.settled(issue, 4)
	has(t, w.get(issue), object{"status": "in_progress", "wait.kind": "stalled"})
	has(t, w.get(w.company+"/inbox"), object{"items.#": 1})
	w.post(issue+"/retry", nil)
	mara.next(t, "retry_requested").finish()
	w.until(issue, "status", "done")
}

func TestABlockedClaimSaysWhoMustDoWhatAndAColleagueCanEndIt(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	ines := w.addAgent("Ines", "process", object{"command": "true"})
	mara, live, issue := w.startNative("")
	live.tool("paperclip_block", live.claim("blocked", blocker("agent", "Ines", "send the chart")))
	live.end()
	w.settled(issue, 1)
	waiting := object{"status": "blocked", "unblockDescriptor.owner.agentId": ines, "wait.kind": "blocked", "wait.message": "Waiting for Ines: send the chart."}
	has(t, w.get(issue), waiting)
	has(t, w.get(w.company+"/inbox"), object{"items.#": 1})

	colleague := w.keyOf(ines)
	colleague.create(issue+"/comments", object{"body": "Soon."})
	mara.next(t, "issue_commented").end()
	w.settled(issue, 2)
	has(t, w.get(issue), waiting)

	colleague.create(issue+"/comments", object{"body": "Here it is."})
	mara.next(t, "issue_commented").finish()
	w.settled(issue, 3)
	has(t, w.get(issue), object{"status": "done", "wait": ""})
}

func TestAReviewGoesToTheBoardAsACardAndToAnAgentAsASubtask(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	ines := w.addNativePuppet("Ines")
	mara, live, issue := w.startNative("")
	live.tool("paperclip_finish", live.claim("needs_review", attention("agent", ines.id, "Check the soundings.")))
	live.end()
	review := ines.next(t, "issue_assigned")
	contains(t, review.prompt, "Check the soundings.")
	has(t, w.get(issue), object{"status": "in_review", "wait.message": "Waiting for a review by Ines."})
	review.finish()

	live = mara.next(t, "issue_children_completed")
	has(t, w.get(issue), object{"status": "in_progress"})
	live.tool("paperclip_finish", live.claim("needs_review", attention("human", "", "Is the blue right?")))
	live.end()
	w.settled(issue, 2)
	has(t, w.get(issue), object{"status": "in_review", "wait.kind": "answer"})
	has(t, w.get(w.company+"/inbox"), object{"items.#": 1})
	card := w.get(issue + "/interactions").Get("0")
	has(t, card, object{"payload.prompt": "Is the blue right?", "createdByAgentId": mara.id})

	w.post(issue+"/interactions/"+id(card)+"/accept", object{})
	mara.next(t, "issue_commented").finish()
	w.until(issue, "status", "done")
}

func TestAPendingCardOrAnOpenDependencyOutranksDone(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, live, issue := w.startNative("")
	card := w.create(issue+"/interactions", object{"kind": "request_confirmation", "payload": object{"prompt": "Print it?"}})
	live.finish()
	w.settled(issue, 1)
	has(t, w.get(issue), object{"status": "in_review", "wait.kind": "answer"})

	w.post(issue+"/interactions/"+id(card)+"/accept", object{})
	live = mara.next(t, "issue_commented")
	paper := w.addIssue(object{"title": "Buy paper"})
	live.tool("set_dependencies", object{"idempotencyKey": "paper", "blockedByTaskIds": []string{path.Base(paper)}})
	live.finish()
	has(t, w.until(issue, "wait.kind", "blocker"), object{"status": "blocked"})

	w.patch(paper, object{"status": "done"})
	live = mara.next(t, "issue_blockers_resolved")
	live.tool("paperclip_finish", live.claim("done"))
	w.post(live.route()+"/cancel", nil)
	has(t, w.get(issue), object{"status": "todo", "wait.kind": "stopped"})
}

func TestAYieldedRunWaitsForItsSubtasksOrCarriesOnAndPostsNothing(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	ines := w.addNativePuppet("Ines")
	mara, live, issue := w.startNative("")
	live.tool("create_task", object{"idempotencyKey": "ink", "title": "Ink it", "assigneeActorId": ines.id})
	live.say("Handed over.")
	live.yield("ink")
	has(t, w.until(issue, "wait.kind", "subtasks"), object{"status": "in_progress"})
	ines.next(t, "issue_assigned").finish()

	mara.next(t, "issue_children_completed").yield("print")
	live = mara.next(t, "native_continuation")
	contains(t, live.prompt, "More to come.")
	live.yield("print")
	live = mara.next(t, "finish_successful_run_handoff")
	equal(t, w.commentsOn(issue), "[]")
	live.finish()
	w.until(issue, "status", "done")
}

func TestANativeAgentWithNoTaskOfItsOwnClaimsNothing(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addNativePuppet("Mara")
	issue := w.addIssue(object{"status": "todo", "assigneeUserId": "local-board"})
	w.create(issue+"/comments", object{"body": "[@Mara](agent://" + mara.id + "), which blue?"})
	live := mara.next(t, "issue_comment_mentioned")
	contains(t, live.prompt, "Make no claim")
	lacks(t, live.toolNames(), "paperclip_finish")
	live.say("Prussian.")
	live.end()
	has(t, w.settled(issue, 1)[0], object{"status": "succeeded", "completionContractId": ""})
	has(t, w.get(issue+"/comments"), object{"#": 2, "0.body": "Prussian."})
	has(t, w.get(issue), object{"status": "todo"})

	w.expect(http.StatusAccepted, "POST", "/agents/"+mara.id+"/wakeup", object{"reason": "look around"})
	live = mara.next(t, "look around")
	lacks(t, live.toolNames(), "paperclip_block")
	has(t, live.tool("list_agents", object{}), object{"actors.0.name": "Mara"})
	live.end()
	w.until(live.route(), "status", "succeeded")
}

func TestAConversationStaysWithItsProgram(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, first, issue := w.startNative("")
	first.finish()
	w.settled(issue, 1)
	config := w.get("/agents/" + mara.id).Get("adapterConfig")
	w.patch("/agents/"+mara.id, object{"adapterConfig": object{"args": []string{"-c", nativePuppetScript, config.Get("args.2").Str, "another"}}})
	w.create(issue+"/comments", object{"body": "Once more."})
	second := mara.next(t, "issue_reopened_via_comment")
	equal(t, second.resumed, false)
	contains(t, second.prompt, "> Summed up.")
}

// finishNatively leaves a contract behind.
func (w *world) finishNatively() {
	w.t.Helper()
	_, live, issue := w.startNative("Letter the map.")
	live.finish()
	w.settled(issue, 1)
}
