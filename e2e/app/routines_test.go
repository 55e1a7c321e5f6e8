package app_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// addRoutine returns the path of a new routine's routes.
func (w *world) addRoutine(agentID string, fields object) string {
	w.t.Helper()
	all := object{"title": "Check the trails", "assigneeAgentId": agentID}
	maps.Copy(all, fields)
	return "/routines/" + id(w.create(w.company+"/routines", all))
}

func (c client) fire(route string, body any) gjson.Result {
	c.t.Helper()
	return c.expect(http.StatusAccepted, "POST", route, body)
}

// webhook is a trigger as its sender knows it.
type webhook struct{ trigger, route, secret string }

func (w *world) addWebhook(routine, mode string) webhook {
	w.t.Helper()
	made := w.create(routine+"/triggers", object{"kind": "webhook", "signingMode": mode})
	return webhook{
		trigger: "/routine-triggers/" + made.Get("trigger.id").Str, secret: made.Get("secretMaterial.webhookSecret").Str,
		route: strings.TrimPrefix(made.Get("secretMaterial.webhookUrl").Str, w.origin+"/api"),
	}
}

func (h webhook) sign(text string) string {
	mac := hmac.New(sha256.New, []byte(h.secret))
	mac.Write([]byte(text))
	return "sha256=" + hex.EncodeToString(mac.Sum(nil))
}

func TestARoutineMakesATaskAndHandsItLaterData(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	routine := w.addRoutine(mara.id, object{
		"title": "Check {{ region }}", "description": "Walk {{km}} km of {{region}}. {{other}}", "priority": "high",
		"variables": []object{{"name": "region"}, {"name": "km", "type": "number", "defaultValue": 12}},
	})
	w.refused(http.StatusUnprocessableEntity, "region has no value", "POST", routine+"/run", nil)
	w.refused(http.StatusUnprocessableEntity, "km must be a number", "POST", routine+"/run", object{"variables": object{"region": "x", "km": "far"}})
	request := object{"variables": object{"region": "北 {{km}}"}, "idempotencyKey": "once"}
	first := w.fire(routine+"/run", request)
	has(t, first, object{"source": "manual", "status": "issue_created"})
	equal(t, id(w.fire(routine+"/run", request)), id(first))

	live := mara.next(t, "issue_assigned")
	has(t, w.get(live.issue()), object{
		"title": "Check 北 {{km}}", "description": "Walk 12 km of 北 {{km}}. {{other}}", "priority": "high",
		"originKind": "routine_execution", "originId": path.Base(routine),
	})
	has(t, w.fire(routine+"/run", object{"payload": object{"region": "the south"}}), object{
		"status": "coalesced", "coalescedIntoRunId": id(first), "linkedIssueId": first.Get("linkedIssueId").Str,
	})
	live.finish()
	again := mara.next(t, "issue_commented")
	contains(t, again.prompt, `"region": "the south"`)
	again.end()
	has(t, w.get(routine+"/runs"), object{"#.status": `["coalesced","completed"]`})

	w.refused(http.StatusConflict, "has changed", "PATCH", routine, object{"title": "x", "baseRevisionId": "stale"})
	w.refused(http.StatusUnprocessableEntity, "Give them to its agent", "PATCH", routine, object{"env": object{"A": "b"}})
	w.post("/agents/"+mara.id+"/terminate", nil)
	w.refused(http.StatusConflict, "Mara was terminated", "POST", routine+"/run", nil)
	w.expect(http.StatusOK, "DELETE", routine, nil)
	has(t, w.get(live.issue()), object{"status": "done"})
}

func TestAScheduleThatFellDueWhileTheAppWasClosedIsCaughtUp(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	routine := w.addRoutine(mara.id, object{"catchUpPolicy": "enqueue_missed_with_cap", "concurrencyPolicy": "always_enqueue"})
	w.refused(http.StatusUnprocessableEntity, "The hour cannot", "POST", routine+"/triggers", object{"kind": "schedule", "cronExpression": "0 25 * * *"})
	made := w.create(routine+"/triggers", object{"kind": "schedule", "cronExpression": "@yearly"})
	has(t, made, object{"trigger.timezone": "UTC", "trigger.description": "On the 1st of January at 00:00", "secretMaterial": ""})
	has(t, w.get("/schedule-preview?cronExpression=@yearly"), object{"nextRuns.0": made.Get("trigger.nextRunAt").Str, "nextRuns.#": 3})
	w.stop()
	data, err := store.Open(t.Context(), datadir.Dir(w.dataDir).Database())
	check(t, err)
	check(t, data.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.SQL.ExecContext(t.Context(), "UPDATE routine_triggers SET next_run_at = ?", made.Get("trigger.nextRunAt").Time().AddDate(-2, 0, 0).UnixMilli())
		return err
	}))
	check(t, data.Close())
	w.start()

	first := mara.next(t, "issue_assigned")
	has(t, w.get(routine+"/runs"), object{"#.status": `["received","issue_created"]`})
	first.finish()
	mara.next(t, "issue_assigned").finish()
	has(t, w.get(routine+"/runs"), object{"#.status": `["completed","completed"]`})
	has(t, w.get(routine), object{"triggers.0.nextRunAt": made.Get("trigger.nextRunAt").Str})
}

func TestWebhooksCheckTheirSender(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addAgent("Mara", "process", object{"command": "true"})
	w.post("/agents/"+mara+"/pause", nil)
	routine := w.addRoutine(mara, object{"concurrencyPolicy": "always_enqueue"})
	const body = " { \"id\": 12345678901234567890, \"note\": \"café\\n```\" }\n"
	send := func(c client, hook webhook, status int) gjson.Result {
		t.Helper()
		return c.expect(status, "POST", hook.route, strings.NewReader(body))
	}

	bearer := w.addWebhook(routine, "bearer")
	send(w.client, bearer, http.StatusUnauthorized)
	contains(t, w.get(routine).Get("triggers.0.lastRefusal").Str, "Authorization")
	once := w.as(bearer.secret).with("Idempotency-Key", "7")
	fired := send(once, bearer, http.StatusAccepted)
	equal(t, id(send(once, bearer, http.StatusAccepted)), id(fired))
	issue := w.until("/issues/"+fired.Get("linkedIssueId").Str, "wait.kind", "agent_paused")
	contains(t, issue.Get("description").Str, "12345678901234567890")
	equal(t, strings.Count(issue.Get("description").Str, "\n```"), 2)
	w.as(bearer.secret).refused(http.StatusBadRequest, "JSON object", "POST", bearer.route, strings.NewReader("payload=1"))
	w.as(bearer.secret).expect(http.StatusUnauthorized, "GET", routine, nil)
	lacks(t, w.get(routine).Raw+w.get(w.company+"/activity").Raw, bearer.secret)

	rotated := w.post(bearer.trigger+"/rotate-secret", nil).Get("secretMaterial.webhookSecret").Str
	send(w.as(bearer.secret), bearer, http.StatusUnauthorized)
	send(w.as(rotated), bearer, http.StatusAccepted)
	w.patch(bearer.trigger, object{"enabled": false})
	send(w.as(rotated), bearer, http.StatusConflict)

	timed := w.addWebhook(routine, "hmac_sha256")
	signedAt := func(at int64, signed string) client {
		stamp := strconv.FormatInt(at, 10)
		return w.with("X-Paperclip-Timestamp", stamp).with("X-Paperclip-Signature", timed.sign(stamp+"."+signed))
	}
	now := time.Now()
	send(signedAt(now.Unix(), "{}"), timed, http.StatusUnauthorized)
	send(signedAt(now.Unix()-600, body), timed, http.StatusUnauthorized)
	send(signedAt(now.Unix()+600, body), timed, http.StatusUnauthorized)
	send(signedAt(now.Unix(), body), timed, http.StatusAccepted)
	send(signedAt(now.Unix(), body).with("Idempotency-Key", "new"), timed, http.StatusConflict)
	send(signedAt(now.UnixMilli(), body), timed, http.StatusAccepted)

	github := w.addWebhook(routine, "github_hmac")
	send(w.with("X-Hub-Signature-256", timed.sign(body)), github, http.StatusUnauthorized)
	delivery := w.with("X-Hub-Signature-256", github.sign(body)).with("X-Github-Delivery", "7")
	equal(t, id(send(delivery, github, http.StatusAccepted)), id(send(delivery, github, http.StatusAccepted)))

	open := w.addWebhook(routine, "none")
	w.fire(open.route, nil)
	w.patch(routine, object{"status": "paused"})
	w.refused(http.StatusConflict, "paused", "POST", open.route, nil)
	has(t, w.get(routine+"/runs"), object{"#": 6})

	// Keys that were held in memory are gone, and a webhook without its secret admits nobody.
	w.stop()
	w.start()
	has(t, w.get(routine), object{"triggers.#.needsSecret": "[true,true,true,false]"})
	w.as("").refused(http.StatusUnauthorized, "has no secret", "POST", bearer.route, nil)
}

func TestAnAgentCannotGiveItselfEndlessWork(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addPuppet("Mara")
	colleague := w.addAgent("Noor", "process", nil)
	issue := w.assign(mara.id, "")
	live := mara.next(t, "issue_assigned")
	live.refused(http.StatusForbidden, "assigned to it", "POST", w.company+"/routines", object{"title": "x", "assigneeAgentId": colleague})
	live.refused(http.StatusForbidden, "assigned to it", "POST", w.addRoutine(colleague, nil)+"/run", nil)

	made := live.create(w.company+"/routines", object{"title": "Yearly survey", "concurrencyPolicy": "skip_if_active"})
	routine, asked := "/routines/"+id(made), "/approvals/"+made.Get("pendingApprovalId").Str
	has(t, made, object{"status": "paused", "createdByAgentId": mara.id})
	trigger := live.create(routine+"/triggers", object{"kind": "schedule", "cronExpression": "@yearly"}).Get("trigger")
	has(t, trigger, object{"nextRunAt": ""})
	has(t, live.patch(routine, object{"status": "active"}), object{"status": "paused", "pendingApprovalId": path.Base(asked)})
	live.refused(http.StatusConflict, "paused", "POST", routine+"/run", nil)
	for _, mode := range []string{"bearer", "none"} {
		live.refused(http.StatusForbidden, "Only the board", "POST", routine+"/triggers", object{"kind": "webhook", "signingMode": mode})
	}
	live.end()
	w.until(issue, "wait.kind", "approval")
	has(t, w.get(asked), object{"type": "start_routine", "payload.schedules.0": "On the 1st of January at 00:00 (UTC)"})
	// A resubmitted payload would be read as a change to the agent.
	w.expect(http.StatusUnprocessableEntity, "POST", asked+"/request-revision", object{"decisionNote": "Monthly, please."})
	w.post(asked+"/approve", nil)

	live = mara.next(t, "approval_approved")
	has(t, live.get(routine), object{"status": "active", "pendingApprovalId": ""})
	live.refused(http.StatusForbidden, "Only the board", "PATCH", "/routine-triggers/"+id(trigger), object{"cronExpression": "* * * * *"})
	live.refused(http.StatusForbidden, "Only the board", "POST", routine+"/triggers", object{"kind": "schedule", "cronExpression": "* * * * *"})
	live.refused(http.StatusForbidden, "Only the board", "PATCH", routine, object{"concurrencyPolicy": "always_enqueue"})
	fired := live.fire(routine+"/run", nil)
	has(t, fired, object{"firedByAgentId": mara.id})
	has(t, w.get("/issues/"+fired.Get("linkedIssueId").Str), object{"createdByAgentId": mara.id})
	for range 24 {
		live.fire(routine+"/run", nil)
	}
	live.patch(routine, object{"description": "Its own change is no word from the board."})
	live.refused(http.StatusConflict, "25 times", "POST", routine+"/run", nil)
	w.fire(routine+"/run", nil)
	live.fire(routine+"/run", nil)

	open := w.addWebhook(routine, "none")
	has(t, live.get(routine), object{"triggers.1.publicId": ""})
	live.expect(http.StatusNotFound, "POST", open.route, nil)
	live.exit <- "curl -sS -X POST " + w.origin + "/api" + open.route
	w.until(routine, `triggers.#(lastRefusal%"* *")#|#`, "1")
	has(t, w.get(routine+"/runs"), object{"#": 27})
}

func TestTheBoardsOwnChangeAnswersAnAgentsRequest(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.keyOf(w.addAgent("Mara", "process", object{"command": "true"}))
	for _, c := range []struct {
		method string
		body   any
		want   string
	}{{"PATCH", object{"status": "active"}, "approved"}, {"PATCH", object{"status": "archived"}, "cancelled"}, {"DELETE", nil, "cancelled"}} {
		made := mara.create(w.company+"/routines", object{"title": "Survey"})
		w.expect(http.StatusOK, c.method, "/routines/"+id(made), c.body)
		has(t, w.get("/approvals/"+made.Get("pendingApprovalId").Str), object{"status": c.want})
	}
}

func TestAScheduleThatCanOnlyFailSaysSoBeforehand(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	routine := w.addRoutine(w.addPuppet("Mara").id, object{"variables": []object{{"name": "trail"}}})
	has(t, w.get(routine), object{"obstacle": ""})
	w.create(routine+"/triggers", object{"kind": "schedule", "cronExpression": "0 9 1 1 *"})
	contains(t, w.get(routine).Get("obstacle").Str, "trail has no value")
	has(t, w.patch(routine, object{"variables": []object{{"name": "trail", "defaultValue": "north"}}}), object{"obstacle": ""})
}
