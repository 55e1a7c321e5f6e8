package app_test

import (
	"net/http"
	"path"
	"testing"
)

func purchase(title string) object {
	return object{"type": "request_board_approval", "payload": object{"title": title, "summary": "Two reams."}}
}

func TestARequestIsDiscussedRevisedAndApproved(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.keyOf(w.addAgent("Ivo", "process", nil))
	issue := w.assign(mara.id, "")
	asking := mara.next(t, "issue_assigned")
	request := "/approvals/" + id(asking.create(w.company+"/approvals", purchase("Buy paper")))
	has(t, asking.post(w.company+"/approvals", purchase("Buy paper")), object{"id": path.Base(request), "requestedByAgentId": mara.id})
	asking.end()
	w.until(issue, "wait.kind", "approval")
	has(t, w.get(request+"/issues"), object{"#": 1, "0.id": path.Base(issue)})
	has(t, w.get(w.company+"/inbox"), object{"total": 1, "items.0.summary": "Approve “Buy paper”?", "items.0.identifier": "LAN-1"})

	w.create(request+"/comments", object{"body": "Why two?"})
	replying := mara.next(t, "approval_commented")
	contains(t, replying.prompt, "The board commented on it:\n> Why two?")
	replying.create(request+"/comments", object{"body": "One is for proofs."})
	replying.refused(http.StatusUnprocessableEntity, "sent back for changes", "POST", request+"/resubmit", nil)
	replying.expect(http.StatusForbidden, "POST", request+"/request-revision", nil)
	replying.end()
	w.until(issue, "wait.kind", "approval")

	w.post(request+"/request-revision", object{"decisionNote": "One ream will do."})
	has(t, w.get(w.company+"/inbox"), object{"total": 0})
	revising := mara.next(t, "approval_revision_requested")
	contains(t, revising.prompt, "revision_requested.\nThe board's note: One ream will do.")
	ivo.expect(http.StatusForbidden, "POST", request+"/resubmit", nil)
	has(t, revising.post(request+"/resubmit", object{"payload": object{"title": "Buy one ream"}}), object{"status": "pending", "decisionNote": ""})
	revising.end()
	w.until(issue, "wait.kind", "approval")
	has(t, w.get(request+"/comments"), object{"#.body": `["Why two?","One is for proofs.","One ream will do."]`})

	w.post(request+"/approve", object{"decisionNote": "Fine."})
	w.post(request+"/approve", nil)
	w.refused(http.StatusUnprocessableEntity, "already approved", "POST", request+"/request-revision", nil)
	approved := mara.next(t, "approval_approved")
	contains(t, approved.prompt, "Buy one ream): approved.\nThe board's note: Fine.")
	approved.finish()
	w.settled(issue, 4)
}

func TestARequesterWithNoTaskHearsOfEveryDecision(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	key := w.keyOf(mara.id)
	paper, ink := key.create(w.company+"/approvals", purchase("Buy paper")), key.create(w.company+"/approvals", purchase("Buy ink"))
	w.post("/agents/"+mara.id+"/pause", nil)
	w.post("/approvals/"+id(paper)+"/approve", nil)
	w.post("/approvals/"+id(ink)+"/reject", object{"decisionNote": "We have some."})
	w.post("/agents/"+mara.id+"/resume", nil)
	prompt := mara.next(t, "approval_rejected").prompt
	contains(t, prompt, "Buy paper): approved.")
	contains(t, prompt, "Buy ink): rejected.\nThe board's note: We have some.")

	key.refused(http.StatusBadRequest, "The type must be", "POST", w.company+"/approvals", object{"type": "budget_override_required", "payload": object{"name": "x"}})
	key.refused(http.StatusBadRequest, "cannot be empty", "POST", w.company+"/approvals", object{"type": "approve_ceo_strategy", "payload": object{}})
	forged := purchase("Buy gold")
	forged["requestedByAgentId"] = w.addAgent("Ivo", "process", nil)
	key.refused(http.StatusForbidden, "own name", "POST", w.company+"/approvals", forged)
}

func TestARevisedHireShowsWhatItWouldGrant(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	live.refused(http.StatusBadRequest, "role is not valid", "POST", w.company+"/approvals", object{"type": "hire_agent", "payload": object{"name": "Rae", "role": "king"}})
	asked := live.create(w.company+"/approvals", object{"type": "hire_agent", "payload": object{"name": "Rae", "role": "qa"}})
	request, hire := "/approvals/"+id(asked), "/agents/"+asked.Get("payload.agentId").Str
	w.post(request+"/request-revision", object{"decisionNote": "We need a designer."})
	revised := object{"role": "designer", "adapterConfig": object{"command": "true"}, "reasons": []string{}}
	has(t, live.post(request+"/resubmit", object{"payload": revised}), object{"payload.role": "designer", "payload.reasons.0": "sets a command"})
	has(t, w.get(hire), object{"status": "pending_approval"})
	w.post(request+"/approve", nil)
	has(t, w.get(hire), object{"status": "idle", "role": "designer"})
}

func TestLinkedTasksWaitForAnApproval(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	request := id(w.create(w.company+"/approvals", purchase("Buy paper")))
	first, second := w.addIssue(object{"status": "todo"}), w.addIssue(object{"status": "todo"})
	for _, issue := range []string{first, second} {
		has(t, w.create(issue+"/approvals", object{"approvalId": request}), object{"0.id": request})
		has(t, w.get(issue), object{"wait.kind": "approval"})
	}
	has(t, w.get(w.company+"/inbox"), object{"total": 1})
	w.expect(http.StatusOK, "DELETE", first+"/approvals/"+request, nil)
	has(t, w.get(first+"/approvals"), object{"#": 0})
	w.post("/approvals/"+request+"/reject", nil)
	for _, issue := range []string{first, second} {
		has(t, w.get(issue), object{"wait": ""})
	}
}
