package app_test

import (
	"net/http"
	"testing"
)

func (w *world) addLabel(name string) string {
	return id(w.create(w.company+"/labels", object{"name": name, "color": "#3d5ce0"}))
}

func TestLabels(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	urgent, bug := w.addLabel(" urgent  now "), w.addLabel("Bug")
	has(t, w.get(w.company+"/labels"), object{"#.name": `["Bug","urgent now"]`})
	w.refused(http.StatusConflict, `called "Bug"`, "POST", w.company+"/labels", object{"name": "BUG", "color": "#000000"})
	w.refused(http.StatusConflict, `called "Bug"`, "PATCH", "/labels/"+urgent, object{"name": "bug"})
	w.expect(http.StatusBadRequest, "POST", w.company+"/labels", object{"name": "x", "color": "red;"})

	issue := w.addIssue(object{"labelIds": []string{urgent, bug, bug}})
	w.addIssue(nil)
	has(t, w.get(issue), object{"labels.#.name": `["Bug","urgent now"]`, "labelIds.0": bug})
	has(t, w.get(w.company+"/issues?labelId="+bug), object{"#.issueNumber": "[1]"})
	has(t, w.patch(issue, object{"labelIds": []string{bug, urgent}}), object{"changes": "{}"})
	foreign := id(w.create(w.addCompany("Rival")+"/labels", object{"name": "Bug", "color": "#000000"}))
	w.refused(http.StatusUnprocessableEntity, "not in this company", "PATCH", issue, object{"labelIds": []string{foreign}})

	w.keyOf(w.addAgent("Mara", "process", nil)).expect(http.StatusForbidden, "DELETE", "/labels/"+bug, nil)
	w.patch("/labels/"+urgent, object{"name": "Soon"})
	w.expect(http.StatusOK, "DELETE", "/labels/"+bug, nil)
	has(t, w.get(issue), object{"labels.#.name": `["Soon"]`})
	has(t, w.patch(issue, object{"labelIds": []string{}}), object{"labels": "[]", "changes.labelIds.from.0": urgent})
}

func TestBulkChangesAreAllOrNothing(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, bug, old := w.addPuppet("Mara"), w.addLabel("Bug"), w.addLabel("Old")
	w.addIssue(object{"assigneeUserId": "local-board", "status": "done", "labelIds": []string{old}})
	w.addIssue(nil)
	issues, both := w.company+"/issues", []string{"LAN-1", "LAN-2", "lan-2"}
	agent, before := w.keyOf(mara.id), w.get(issues).Raw

	w.refused(http.StatusUnprocessableEntity, "Nothing was changed, because of LAN-2. A task that is in progress needs an assignee.",
		"PATCH", issues, object{"issueIds": both, "status": "in_progress", "addLabelIds": []string{bug}})
	w.refused(http.StatusUnprocessableEntity, "LAN-9", "PATCH", issues, object{"issueIds": []string{"LAN-1", "LAN-9"}, "priority": "low"})
	agent.refused(http.StatusForbidden, "someone else", "PATCH", issues, object{"issueIds": []string{"LAN-2", "LAN-1"}, "priority": "low"})
	equal(t, w.get(issues).Raw, before)

	has(t, w.patch(issues, object{
		"issueIds": both, "assigneeAgentId": mara.id, "assigneeUserId": nil, "leaveBacklog": true,
		"addLabelIds": []string{bug}, "removeLabelIds": []string{old},
	}), object{"#.status": `["done","todo"]`, "#.labels.#.name": `[["Bug"],["Bug"]]`})
	mara.next(t, "issue_assigned")
	w.patch(issues, object{"issueIds": both, "status": "cancelled"})
	has(t, w.settled("/issues/LAN-2", 1)[0], object{"status": "cancelled"})
}

func TestTasksAreGroupedByStatus(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	for _, status := range []string{"done", "todo"} {
		for _, priority := range []string{"high", "low", "medium"} {
			w.addIssue(object{"status": status, "priority": priority})
		}
	}
	w.patch("/issues/LAN-5", object{"assigneeUserId": "local-board", "comment": "Ask Zoë."})
	groups := w.company + "/issue-groups"
	first := w.get(groups + "?limit=2")
	has(t, first, object{"#.status": `["todo","done"]`, "#.count": "[3,3]", "#.issues.#.issueNumber": "[[4,6],[3,2]]"})
	has(t, w.get(groups+"/todo?after="+first.Get("0.next").Str), object{"issues.#.issueNumber": "[5]", "next": ""})
	has(t, w.get(groups+"/done?offset=2"), object{"issues.#.issueNumber": "[1]"})
	equal(t, w.get(groups+"?limit=2&q=lan").Raw, first.Raw)
	low := id(w.get("/issues/LAN-5"))
	has(t, w.get(groups+"/todo?limit=0&locate="+low), object{"position": 2})
	has(t, w.get(groups+"/todo?limit=0&priority=high&locate="+low), object{"position": ""})
	for query, want := range map[string]string{"priority=low,high": "[2,2]", "unassigned=true": "[2,3]", "q=zoe": "[1]", "status=done": "[3]"} {
		has(t, w.get(groups+"?limit=0&"+query), object{"#.count": want})
	}
	w.refused(http.StatusBadRequest, "earlier page", "GET", groups+"/todo?after=x", nil)
}

func TestSearchStaysInItsCompany(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	w.addAgent("Map maker", "process", nil)
	w.addIssue(object{"title": "Draw the map"})
	comment := w.create(w.addIssue(nil)+"/comments", object{"body": "An **old** map"})
	w.addIssue(object{"initialPlan": "Fold the maps."})
	search := w.company + "/search?q=map"
	has(t, w.get(search), object{
		"results.#.matchedFields.0": `["title","name","document","comment"]`, "countsByType.issue": 3, "hasMore": false,
		"results.3.href": "/LAN/issues/LAN-2#comment-" + id(comment), "results.3.snippets.0.highlights": `[{"start":7,"end":10}]`,
	})
	has(t, w.get(search+"&scope=documents"), object{"results.#.snippet": `["Fold the maps."]`})
	has(t, w.get(search+"&limit=1&offset=2"), object{"results.#.issue.identifier": `["LAN-3"]`, "hasMore": true})

	elsewhere := w.addCompany("Rival")
	rival := w.keyOf(id(w.create(elsewhere+"/agents", object{"name": "Rival"})))
	rival.create(elsewhere+"/issues", object{"title": "Shares a number with the first"})
	rival.expect(http.StatusForbidden, "GET", search, nil)
	for _, text := range []string{"map", "LAN-1"} {
		has(t, rival.get(elsewhere+"/search?q="+text), object{"results": "[]"})
		equal(t, rival.get(elsewhere+"/issues?q="+text).Raw, "[]")
	}
}
