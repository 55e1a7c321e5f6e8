package app_test

import (
	"net/http"
	"path"
	"strings"
	"testing"
)

func TestTheInboxHoldsEachNeedOnce(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	leave := func(title string, change object) string {
		issue := w.addIssue(object{"title": title, "assigneeAgentId": mara.id})
		live := mara.next(t, "issue_assigned")
		live.patch(issue, change)
		has(t, w.get(w.company+"/dashboard"), object{"working.#.title": `["` + title + `"]`, "agents.running": 1})
		live.end()
		w.settled(issue, 1)
		return issue
	}
	blocked := leave("Blocked", object{"status": "blocked", "unblockDescriptor": object{"owner": "board", "action": "Send the logo"}})
	leave("Review", object{"status": "in_review", "assigneeAgentId": nil, "assigneeUserId": "local-board", "comment": "Have a look."})
	w.until(w.addIssue(object{"title": "Account", "assigneeAgentId": w.addAgent("Noor", "codex_local", nil)}), "wait.kind", "account")
	w.addIssue(object{"title": "Mine", "assigneeUserId": "local-board"})
	blocker := w.addIssue(object{"title": "Nobody's"})
	w.until(w.addIssue(object{"title": "Behind", "assigneeAgentId": mara.id, "blockedByIssueIds": []string{path.Base(blocker)}}), "wait.kind", "blocker")
	has(t, w.get(w.company+"/inbox"), object{"total": 4})
	w.patch(blocker, object{"status": "cancelled"})
	w.until(w.company+"/inbox", "items.0.summary", "Waiting for LAN-5 (cancelled) to be done.")

	first := w.get(w.company + "/inbox?limit=3")
	has(t, first, object{"total": 5, "items.#.title": `["Behind","Mine","Account"]`, "items.#.kind": `["wait","assigned","card"]`})
	w.patch("/issues/LAN-4", object{"status": "done"})
	has(t, w.get(w.company+"/inbox?limit=3&after="+first.Get("next").Str), object{
		"next": "", "items.#.kind": `["review","wait"]`, "items.0.agentId": mara.id, "items.0.comment.body": "Have a look.", "items.1.summary": "Send the logo.",
	})
	has(t, w.get("/companies"), object{"0.inboxCount": 4})
	has(t, w.get(w.company+"/dashboard"), object{
		"inboxCount": 4, "tasks.open": 4, "tasks.blocked": 2, "tasks.done": 1, "runActivity.#": 14,
		"runActivity.#(total>0)#|#(failed=1).failedByErrorCode.configuration_incomplete": 1,
	})
	w.refused(http.StatusBadRequest, "after", "GET", w.company+"/inbox?after=soon", nil)
	w.keyOf(mara.id).expect(http.StatusForbidden, "GET", w.company+"/inbox", nil)

	w.create(blocked+"/comments", object{"body": "It is in the folder."})
	has(t, w.get(w.company+"/inbox"), object{"total": 3})
	contains(t, mara.next(t, "issue_reopened_via_comment").prompt, "It is in the folder.")
}

func TestActivityPagesBackToTheBeginning(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addAgent("Mara", "process", nil)
	key := w.keyOf(mara)
	for range 4 {
		key.create(w.addIssue(nil)+"/comments", object{"body": "Noted"})
	}
	for filter, count := range map[string]int{"": 11, "&agentId=" + mara: 4, "&entityType=issue": 8} {
		var ids []string
		for before := ""; ; before = ids[len(ids)-1] {
			page := w.get(w.company + "/activity?limit=3&before=" + before + filter).Array()
			if len(page) == 0 {
				break
			}
			for _, row := range page {
				ids = append(ids, id(row))
			}
		}
		equal(t, len(ids), count)
		equal(t, `["`+strings.Join(ids, `","`)+`"]`, w.get(w.company+"/activity?limit=500"+filter).Get("#.id").Raw)
	}
	w.refused(http.StatusUnprocessableEntity, "before", "GET", w.company+"/activity?before=x", nil)
}

func TestABudgetStopIsOneItemHoweverManyTasksItHolds(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	w.setBudget("agent", mara.id, 50)
	w.create(w.company+"/cost-events", spending(mara.id, 60))
	for range 2 {
		w.until(w.assign(mara.id, ""), "wait.kind", "budget")
	}
	listed := w.get(w.company + "/inbox")
	has(t, listed, object{"total": 1, "items.0.summary": "The budget of Mara is used up."})
	has(t, w.get(w.company+"/dashboard"), object{"costs.monthSpendCents": 60, "budgets.pendingApprovals": 1, "budgets.pausedAgents": 1})
	w.refused(http.StatusUnprocessableEntity, "cannot be revised", "POST", "/approvals/"+listed.Get("items.0.approval.id").Str+"/request-revision", nil)
	w.setBudget("agent", mara.id, 500)
	receive(t, mara.runs)
	has(t, w.get(w.company+"/inbox"), object{"total": 0})
}

func TestUnmergedChangesStayInTheInboxUntilTheyAreMerged(t *testing.T) {
	t.Parallel()
	p := startGitProject(t)
	issue := p.complete("Draw the coast", "coast", "north\n")
	has(t, p.until(p.company+"/inbox", "total", "1"), object{"items.0.kind": "changes", "items.0.issue.worktree.unmerged": true})
	p.patch(issue, object{"status": "in_review"})
	has(t, p.get(p.company+"/inbox"), object{"total": 1, "items.0.kind": "review"})
	p.patch(issue, object{"status": "done"})
	p.post(issue+"/changes/merge", object{})
	has(t, p.get(p.company+"/inbox"), object{"total": 0})
}
