package app_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path"
	"testing"
)

// randomAgents adds agents that finish, do nothing, fail, never end, and lack an account.
func (w *world) randomAgents() []string {
	finish := `curl -s -o /dev/null -X PATCH -H "Authorization: Bearer $PAPERCLIP_API_KEY" -d '{"status":"done"}' "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID"`
	agents := []string{w.addAgent("Unconnected", "codex_local", nil)}
	for _, script := range []string{finish, "true", "false", "sleep 600"} {
		agents = append(agents, w.addAgent("Agent", "process", object{"command": "sh", "args": []string{"-c", script}, "graceSec": 0.05}))
	}
	return agents
}

// meddle makes one random request, as the board or as a colleague. It may be refused, but never fails.
func (w *world) meddle(random *rand.Rand, colleague client, agents, issues []string) {
	w.t.Helper()
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	issue, other, someone, by := pick(issues...), path.Base(pick(issues...)), pick(agents...), w.client
	if random.IntN(3) == 0 {
		by = colleague
	}
	requests := []struct {
		method, route string
		body          any
	}{
		{"PATCH", issue, object{"status": pick("backlog", "todo", "todo", "in_progress", "done", "cancelled")}},
		{"PATCH", issue, object{"status": "blocked", "unblockDescriptor": object{"owner": "board", "action": "Decide"}}},
		{"PATCH", issue, object{"status": "blocked", "blockedByIssueIds": []string{other}}},
		{"PATCH", issue, object{"blockedByIssueIds": []string{}}},
		{"PATCH", issue, object{"assigneeAgentId": someone}},
		{"PATCH", issue, object{"parentId": other}},
		{"POST", issue + "/comments", object{"body": "Hello", "interrupt": random.IntN(2) == 0}},
		{"POST", issue + "/comments", object{"body": "[@You](agent://" + someone + ")"}},
		{"POST", issue + "/retry", nil},
		{"POST", "/heartbeat-runs/" + cmp.Or(w.get(issue).Get("activeRun.id").Str, "none") + "/cancel", nil},
		{"POST", "/agents/" + someone + pick("/pause", "/resume", "/resume"), nil},
		{"PATCH", "/instance", object{"paused": random.IntN(3) == 0, "maxConcurrentRuns": 2 + random.IntN(6)}},
	}
	chosen := requests[random.IntN(len(requests))]

	if status, reply := by.try(chosen.method, chosen.route, chosen.body); status >= http.StatusInternalServerError {
		w.t.Fatalf("%s %s: %s", chosen.method, chosen.route, reply.Raw)
	}
}

func TestNoTaskWaitsInSilenceWhateverIsDoneToIt(t *testing.T) {
	t.Parallel()
	for _, seed := range []uint64{4, 19, 20, 21} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w, random := startApp(t), rand.New(rand.NewPCG(seed, 0))
			agents, colleague := w.randomAgents(), w.keyOf(w.addAgent("Colleague", "process", nil))
			var issues []string
			for i := range 6 {
				issues = append(issues, "/issues/"+id(colleague.create(w.company+"/issues", object{"title": fmt.Sprint(i), "assigneeAgentId": agents[i%len(agents)]})))
			}
			for step := range 120 {
				w.meddle(random, colleague, agents, issues)
				if step%10 == 9 {
					w.until(w.company+"/issues?status=todo,in_progress,blocked", `#(wait==~null)#|#(activeRun==~null)#|#.identifier`, "[]")
				}
			}
		})
	}
}
