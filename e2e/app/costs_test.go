package app_test

import (
	"encoding/csv"
	"maps"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"
)

func (w *world) costFile(query string) [][]string {
	w.t.Helper()
	response, err := http.Get(w.origin + "/api" + w.company + "/costs/export?" + query)
	check(w.t, err)
	defer response.Body.Close()
	equal(w.t, response.Header.Get("Content-Type"), "text/csv; charset=utf-8")
	records, err := csv.NewReader(response.Body).ReadAll()
	check(w.t, err)
	return records
}

func TestSpendIsReportedEveryWayForAPeriod(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara, ivo := w.addAgent("=Mara()", "process", nil), w.addAgent("Ivo", "process", nil)
	atlas := id(w.create(w.company+"/projects", object{"name": "@Atlas"}))
	issue := path.Base(w.addIssue(object{"title": "+1, \"地図\"", "projectId": atlas}))
	for _, event := range []object{
		{"agentId": mara, "costCents": 0.4, "occurredAt": "2026-01-31T23:59:59.999Z", "issueId": issue, "inputTokens": 7},
		{"agentId": mara, "costCents": 0.4, "occurredAt": "2026-02-01T00:30:00+01:00", "issueId": issue, "model": "-large"},
		{"agentId": ivo, "costCents": 250, "occurredAt": "2026-02-01T00:00:00Z"},
		{"agentId": ivo, "costCents": 0, "occurredAt": "2026-02-03T00:00:00Z", "billingType": "subscription_included", "outputTokens": 90},
	} {
		whole := spending("", 0)
		maps.Copy(whole, event)
		w.create(w.company+"/cost-events", whole)
	}
	has(t, w.get(w.company+"/costs/report"), object{
		"total.costUsd": 2.508, "total.subscriptionTokens": 90, "days.#.day": `["2026-01-31","2026-02-01","2026-02-03"]`, "days.#.costCents": "[1,250,0]",
		"agents.#.agentName": `["Ivo","=Mara()"]`, "projects.#.projectName": `[null,"@Atlas"]`, "tasks.1.issueIdentifier": "LAN-1", "models.#.model": `["m","-large"]`,
	})
	january := "from=2026-01-01&to=2026-01-31T23:59:59.999Z"
	for route, lines := range map[string]int{"agent": 1, "project": 1, "biller": 1, "provider": 2, "agent-model": 2} {
		has(t, w.get(w.company+"/costs/by-"+route+"?"+january), object{"#": lines})
	}
	has(t, w.get(w.company+"/costs/summary?"+january), object{"spendCents": 1, "spendUsd": 0.008})
	has(t, w.get(w.company+"/costs/report?from=2026-03-01"), object{"total.costUsd": 0, "days": "[]"})
	w.refused(http.StatusBadRequest, "ends before it starts", "GET", w.company+"/costs/export?from=2026-02-01&to=2026-01-01", nil)

	for by, want := range map[string]string{
		"day": "2026-01-31|0.008000000|7", "agent": "'=Mara()|0.008000000|7", "project": "'@Atlas|0.008000000|7", "task": "LAN-1|'+1, \"地図\"|0.008000000",
	} {
		records := w.costFile(january + "&by=" + by)
		equal(t, len(records), 2)
		equal(t, strings.Join(records[1][:3], "|"), want)
	}
	equal(t, w.costFile("by=model")[2][1], "'-large")
}

func TestACostEventOutsideItsCompanyOrRangeIsRefused(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	mara := w.addAgent("Mara", "process", nil)
	elsewhere := w.addCompany("Rival")
	stranger := id(w.create(elsewhere+"/agents", object{"name": "Rival"}))
	for field, value := range (object{
		"agentId": stranger, "projectId": id(w.create(elsewhere+"/projects", object{"name": "x"})), "issueId": id(w.create(elsewhere+"/issues", object{"title": "x"})),
		"heartbeatRunId": "x", "occurredAt": time.Now().AddDate(0, 1, 0),
	}) {
		event := spending(mara, 1)
		event[field] = value
		w.expect(http.StatusUnprocessableEntity, "POST", w.company+"/cost-events", event)
	}
	w.expect(http.StatusBadRequest, "POST", w.company+"/cost-events", spending(mara, 1e18))
	w.refused(http.StatusUnprocessableEntity, "not in this company", "POST", w.company+"/budgets/policies", object{"scopeType": "agent", "scopeId": stranger, "amount": 1})
	has(t, w.get(w.company+"/costs/summary"), object{"spendUsd": 0})
}
