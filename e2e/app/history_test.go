package app_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/history"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
)

// withHistory gives the world the company that history seeds.
func withHistory(tasks int) func(*world) {
	return func(w *world) {
		check(w.t, os.Mkdir(w.dataDir, 0o700))
		check(w.t, history.Seed(w.t.Context(), datadir.Dir(w.dataDir).Database(), tasks))
		w.company = "/companies/" + history.Company.ID(0)
	}
}

// requireTrueCounts compares what the triggers keep with what the rows say.
func (w *world) requireTrueCounts() {
	w.t.Helper()
	for kept, fresh := range map[string]string{
		"SELECT * FROM issue_counts": `SELECT company_id, label_id, status, project, goal, agent, user, priority_rank, count(*)
			FROM counted_issues GROUP BY 1, 2, 3, 4, 5, 6, 7, 8`,
		"SELECT * FROM issue_labels": "SELECT issue_id, label_id, status, place FROM issue_labels JOIN issue_places ON id = issue_id",
		"SELECT * FROM run_counts":   "SELECT company_id, created_at / 86400000, status, coalesce(error_code, ''), count(*) FROM runs GROUP BY 1, 2, 3, 4",
		"SELECT * FROM agent_spend": `SELECT company_id, agent_id, billing_type, sum(input_tokens), sum(cached_input_tokens), sum(cache_write_tokens),
			sum(output_tokens), sum(nano_dollars), max(unknown_model), count(DISTINCT heartbeat_run_id) FROM cost_events GROUP BY 1, 2, 3`,
	} {
		differing := w.query(fmt.Sprintf("SELECT (SELECT count(*) FROM (%s EXCEPT %s)) + (SELECT count(*) FROM (%[2]s EXCEPT %[1]s))", kept, fresh))[0]
		if differing != "0" {
			w.t.Errorf("%s: %s rows differ from a fresh count", kept, differing)
		}
	}
}

func TestCountsAndPagesFollowEveryChange(t *testing.T) {
	t.Parallel()
	const tasks = 80
	w := startApp(t, withHistory(tasks))
	w.patch("/instance", object{"paused": true})
	random := rand.New(rand.NewPCG(3, 4)) //nolint:gosec // It must repeat.
	for range 80 {
		changes := []object{
			{"status": "done"}, {"status": "backlog", "priority": "critical"}, {"status": "cancelled"}, {"comment": "Seen."},
			{"projectId": history.Project.ID(random.IntN(3))}, {"goalId": nil}, {"hiddenAt": "2026-01-01T00:00:00Z"}, {"hiddenAt": nil},
			{"assigneeAgentId": history.Agent.ID(random.IntN(3)), "assigneeUserId": nil}, {"assigneeAgentId": nil},
			{"labelIds": []string{history.Label.ID(1), history.Label.ID(2)}}, {"labelIds": []string{}},
		}
		status, reply := w.try(http.MethodPatch, "/issues/"+history.Task.ID(1+random.IntN(tasks)), changes[random.IntN(len(changes))])
		if status != http.StatusOK && status != http.StatusUnprocessableEntity {
			t.Fatalf("got %d: %s", status, reply.Raw)
		}
	}
	w.expect(http.StatusOK, http.MethodDelete, "/labels/"+history.Label.ID(1), nil)
	w.expect(http.StatusOK, http.MethodDelete, "/projects/"+history.Project.ID(2), nil)
	w.post("/agents/"+history.Agent.ID(2)+"/terminate", nil)
	w.expect(http.StatusOK, http.MethodDelete, "/agents/"+history.Agent.ID(2), nil)
	w.requireTrueCounts()

	// Every task has been updated since 1971, but that cannot be answered from the counts.
	const uncounted = "&updatedSince=1971-01-01T00:00:00Z"
	label := "labelId=" + history.Label.ID(2)
	for _, filter := range []string{
		"", "unassigned=true", "assigneeUserId=local-board", "assigneeAgentId=" + history.Agent.ID(1), "projectId=" + history.Project.ID(1),
		"goalId=" + history.Goal.ID(1), "priority=critical,low", label, label + "&priority=medium",
	} {
		groups := w.get(w.company + "/issue-groups?limit=2&" + filter)
		equal(t, groups.Raw, w.get(w.company+"/issue-groups?limit=2&"+filter+uncounted).Raw)
		latest := w.company + "/issues?sortField=updated&limit=5&" + filter
		equal(t, w.get(latest).Raw, w.get(latest+uncounted).Raw)
		if len(groups.Array()) == 0 {
			t.Errorf("no task matches %q", filter)
		}
	}
	done := w.get(w.company + "/issue-groups?status=done&" + label + uncounted).Get("0.issues.#.id").Array()
	page := w.company + "/issue-groups/done?limit=2&" + label
	has(t, w.get(page+"&locate="+done[3].Str+"&after="+w.get(page).Get("next").Str), object{"issues.0.id": done[2].Str, "position": 3})

	lines := func(route string) string {
		var rows []string
		w.get(route).ForEach(func(_, line gjson.Result) bool { rows = append(rows, line.Raw); return true })
		return strings.Join(slices.Sorted(slices.Values(rows)), "\n")
	}
	equal(t, lines(w.company+"/costs/by-agent"), lines(w.company+"/costs/by-agent?from=1971-01-01T00:00:00Z"))

	w.expect(http.StatusOK, http.MethodDelete, w.company, nil)
	w.requireTrueCounts()
}

func TestApprovalsComeAPageAtATime(t *testing.T) {
	t.Parallel()
	w := startApp(t)
	for _, title := range []string{"Paper", "Ink", "Glue"} {
		w.create(w.company+"/approvals", purchase(title))
	}
	all := w.get(w.company + "/approvals").Array()
	w.post("/approvals/"+id(all[0])+"/reject", object{})
	w.post("/approvals/"+id(all[1])+"/request-revision", object{"decisionNote": "Which colour?"})
	has(t, w.get(w.company+"/approvals?limit=2"), object{"#": 2, "0.id": id(all[0]), "1.id": id(all[1])})
	has(t, w.get(w.company+"/approvals?status=pending,revision_requested"), object{"#": 2, "0.id": id(all[1]), "1.id": id(all[2])})

	mara := w.addAgent("Mara", "process", object{"command": "true"})
	w.create(w.company+"/approvals", object{"type": "hire_agent", "payload": object{"name": "Ivo", "adapterConfig": object{"command": "true"}}})
	has(t, w.keyOf(mara).get(w.company+"/approvals?limit=1"), object{"#": 1, "0.id": id(all[0])})
}
