package app_test

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func confirmation(prompt string) object {
	return object{"kind": "request_confirmation", "payload": object{"version": 1, "prompt": prompt}}
}

func options(labels ...string) []object {
	var all []object
	for _, label := range labels {
		all = append(all, object{"id": strings.ToLower(label), "label": label})
	}
	return all
}

func paperQuestions() object {
	return object{"kind": "ask_user_questions", "payload": object{"version": 1, "questions": []object{
		{"id": "size", "prompt": "Which paper size?", "selectionMode": "single", "required": true, "allowOther": false, "options": options("A3", "A4")},
		{"id": "note", "prompt": "Anything else?"},
	}}}
}

// ask returns the path of a new card's routes.
func (c client) ask(issue string, card object) string {
	c.t.Helper()
	return issue + "/interactions/" + id(c.create(issue+"/interactions", card))
}

func TestAQuestionHoldsItsTaskUntilItIsAnsweredOnce(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	issue := w.assign(mara.id, "")
	asking := mara.next(t, "issue_assigned")
	card := asking.ask(issue, paperQuestions())
	has(t, asking.post(issue+"/interactions", paperQuestions()), object{"id": path.Base(card), "title": "", "payload.supersedeOnUserComment": true})
	asking.end()
	has(t, w.until(issue, "wait.kind", "answer"), object{"status": "in_progress"})
	w.quiet(issue)
	has(t, w.get(w.company+"/inbox"), object{"total": 1, "items.0.kind": "card", "items.0.summary": "Which paper size?"})

	for words, answers := range map[string][]object{
		"needs an answer":        {},
		"not one of the options": {{"questionId": "size", "optionIds": []string{"a5"}}},
		"takes one option":       {{"questionId": "size", "optionIds": []string{"a3", "a4"}}},
		"only its own options":   {{"questionId": "size", "otherText": "Letter"}},
		"no question":            {{"questionId": "colour"}},
		"answered twice":         {{"questionId": "note"}, {"questionId": "note"}},
	} {
		w.refused(http.StatusUnprocessableEntity, words, "POST", card+"/respond", object{"answers": answers})
	}
	w.refused(http.StatusUnprocessableEntity, "Use respond", "POST", card+"/accept", nil)
	w.expect(http.StatusNotFound, "POST", "/connection-intents/"+path.Base(card)+"/decline", nil)

	answers := object{"answers": []object{{"questionId": "size", "optionIds": []string{"a3"}}, {"questionId": "note", "otherText": "光沢紙で"}}}
	outcomes := make(chan string, 2)
	for range 2 {
		go func() {
			_, reply := w.try("POST", card+"/respond", answers)
			outcomes <- reply.Get("status").Str + reply.Get("code").Str
		}()
	}
	got := []string{receive(t, outcomes), receive(t, outcomes)}
	slices.Sort(got)
	equal(t, strings.Join(got, " "), "answered interaction_already_resolved")

	answered := mara.next(t, "issue_commented")
	contains(t, answered.prompt, "The board answered it.\n- Which paper size?\n  Answer: A3\n- Anything else?\n  Answer: 光沢紙で")
	has(t, gjson.Parse(answered.env["PAPERCLIP_WAKE_PAYLOAD_JSON"]), object{"interactionId": path.Base(card), "interactionStatus": "answered"})
	answered.finish()
	w.settled(issue, 2)
	has(t, w.get(w.company+"/inbox"), object{"total": 0})
}

func TestATaskThatWaitsForAConfirmationGoesOnWhateverItsPolicy(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	for _, status := range []string{"in_progress", "in_review", "blocked"} {
		for _, runEndsFirst := range []bool{true, false} {
			issue := w.assign(mara.id, "")
			asking := mara.next(t, "issue_assigned")
			card := asking.ask(issue, object{"kind": "request_confirmation", "payload": object{"prompt": "Print it?", "rejectRequiresReason": true}})
			asking.patch(issue, object{"status": status})
			if runEndsFirst {
				asking.end()
				w.settled(issue, 1)
				has(t, w.get(issue), object{"status": status, "wait.kind": "answer"})
			}
			w.refused(http.StatusUnprocessableEntity, "Say why", "POST", card+"/reject", object{"reason": " "})
			has(t, w.post(card+"/reject", object{"reason": "Too dear"}), object{"continuationPolicy": "none", "result.outcome": "rejected"})
			asking.end()
			told := receive(t, mara.runs)
			contains(t, told.prompt, "The board declined it.\nThe board added: Too dear")
			told.finish()
			w.settled(issue, 2)
		}
	}
}

func TestChecklistsAndSuggestionsTakeAValidChoice(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.addPuppet("Ivo")
	gone := w.addAgent("Gone", "process", nil)
	issue := w.assign(mara.id, "")
	asking := mara.next(t, "issue_assigned")
	checklist := asking.ask(issue, object{"kind": "request_checkbox_confirmation", "payload": object{
		"prompt": "Which maps?", "options": options("North", "South", "East"), "minSelected": 1, "maxSelected": 2,
	}})
	suggestions := asking.ask(issue, object{"kind": "suggest_tasks", "payload": object{"tasks": []object{
		{"clientKey": "proof", "parentClientKey": "draw", "title": "Proofread", "assigneeAgentId": gone},
		{"clientKey": "draw", "title": "Draw", "assigneeAgentId": ivo.id},
		{"clientKey": "frame", "title": "Frame"},
	}}})
	w.post("/agents/"+gone+"/terminate", nil)

	w.refused(http.StatusUnprocessableEntity, "at least 1", "POST", checklist+"/accept", nil)
	w.refused(http.StatusUnprocessableEntity, "at most 2", "POST", checklist+"/accept", object{"selectedOptionIds": []string{"north", "south", "east"}})
	w.post(checklist+"/accept", object{"selectedOptionIds": []string{"south", "south"}})
	w.refused(http.StatusUnprocessableEntity, "was not chosen", "POST", suggestions+"/accept", object{"selectedClientKeys": []string{"proof"}})
	w.refused(http.StatusUnprocessableEntity, "at least one", "POST", suggestions+"/accept", object{"selectedClientKeys": []string{}})
	created := w.post(suggestions+"/accept", object{"selectedClientKeys": []string{"proof", "draw"}}).Get("result.createdTasks")
	w.expect(http.StatusConflict, "POST", suggestions+"/accept", nil)
	has(t, w.get(w.company+"/issues"), object{"#": 3})
	has(t, w.get("/issues/"+created.Get("1.issueId").Str), object{"ancestors.#.identifier": `["LAN-2","LAN-1"]`, "assigneeAgentId": ""})
	contains(t, ivo.next(t, "issue_assigned").prompt, "Draw")

	asking.end()
	prompt := mara.next(t, "issue_commented").prompt
	contains(t, prompt, "- Not chosen: North\n- Chosen: South")
	contains(t, prompt, "- Created as LAN-2: Draw\n- Created as LAN-3: Proofread\n- Left out: Frame")
}

func TestCardsEndWhenEventsOvertakeThem(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addPuppet("Mara"), w.addPuppet("Ivo")
	waiting := func(card object) (issue, route string) {
		issue = w.addIssue(object{"assigneeAgentId": mara.id, "initialPlan": "First draft"})
		asking := mara.next(t, "issue_assigned")
		route = asking.ask(issue, card)
		asking.end()
		w.until(issue, "wait.kind", "answer")
		return issue, route
	}
	ended := func(issue, status, outcome string) {
		t.Helper()
		has(t, w.get(issue+"/interactions"), object{"0.status": status, "0.result.outcome": outcome})
		has(t, w.get(w.company+"/inbox"), object{"total": 0})
	}

	issue, card := waiting(confirmation("Go?"))
	w.patch(issue, object{"status": "cancelled"})
	ended(issue, "expired", "issue_closed")
	w.refused(http.StatusConflict, "already withdrawn", "POST", card+"/accept", nil)
	w.refused(http.StatusConflict, "is closed", "POST", issue+"/interactions", confirmation("And now?"))

	issue, _ = waiting(confirmation("Go?"))
	w.patch(issue, object{"assigneeAgentId": ivo.id})
	ended(issue, "cancelled", "issue_reassigned")
	ivo.next(t, "issue_assigned").finish()

	issue, card = waiting(confirmation("Go?"))
	w.keyOf(ivo.id).expect(http.StatusForbidden, "POST", card+"/withdraw", nil)
	w.post(card+"/withdraw", nil)
	ended(issue, "cancelled", "withdrawn")
	mara.next(t, "issue_commented").finish()

	issue, _ = waiting(paperQuestions())
	w.create(issue+"/comments", object{"body": "Any size will do"})
	ended(issue, "expired", "superseded_by_comment")
	mara.next(t, "issue_commented").finish()

	issue, _ = waiting(object{"kind": "request_confirmation", "payload": object{"prompt": "Agree?", "target": object{"type": "issue_document", "key": "plan"}}})
	revision := w.get(issue + "/interactions").Get("0.payload.target.revisionId").Str
	w.expect(http.StatusOK, "PUT", issue+"/documents/plan", object{"format": "markdown", "body": "Second draft", "baseRevisionId": revision})
	ended(issue, "expired", "stale_target")
	contains(t, mara.next(t, "issue_commented").prompt, "The document changed")
}

func TestACardIsCheckedAndKeepsToItsPolicy(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.keyOf(w.addAgent("Mara", "process", nil)), w.keyOf(w.addAgent("Ivo", "process", nil))
	issue := w.addIssue(nil)
	for words, card := range map[string]string{
		"The kind must be":                   `"connection_intent", "payload": {}`,
		"version must be 1":                  `"request_confirmation", "payload": {"version": 2, "prompt": "x"}`,
		"prompt cannot be empty":             `"request_confirmation", "payload": {"prompt": " "}`,
		"prompt cannot be a JSON number":     `"request_confirmation", "payload": {"prompt": 5}`,
		"questions must hold 1 to 20":        `"ask_user_questions", "payload": {}`,
		`questions[1].id repeats "a"`:        `"ask_user_questions", "payload": {"questions": [{"id": "a", "prompt": "x"}, {"id": "a", "prompt": "y"}]}`,
		"minSelected must be between":        `"request_checkbox_confirmation", "payload": {"prompt": "x", "options": [{"id": "a", "label": "A"}], "minSelected": 2}`,
		"tasks[0].parentClientKey must name": `"suggest_tasks", "payload": {"tasks": [{"clientKey": "a", "title": "x", "parentClientKey": "a"}]}`,
	} {
		mara.refused(http.StatusBadRequest, words, "POST", issue+"/interactions", strings.NewReader(`{"kind": `+card+`}`))
	}

	keyed := confirmation("Once?")
	keyed["idempotencyKey"], keyed["resolverPolicy"] = "once", "not_creator"
	card := mara.ask(issue, keyed)
	mara.expect(http.StatusForbidden, "POST", card+"/accept", nil)
	has(t, ivo.post(card+"/accept", nil), object{"resolvedByUserId": "", "resolvedByAgentId": id(ivo.get("/agents/me"))})
	has(t, mara.post(issue+"/interactions", keyed), object{"id": path.Base(card), "status": "accepted"})
	keyed["payload"] = object{"prompt": "Twice?"}
	mara.refused(http.StatusConflict, "needs a new key", "POST", issue+"/interactions", keyed)
	keyed["idempotencyKey"], keyed["resolverPolicy"] = "twice", "human_only"
	ivo.expect(http.StatusForbidden, "POST", mara.ask(issue, keyed)+"/accept", nil)
}
