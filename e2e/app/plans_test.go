package app_test

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/e2e/history"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// smallTables follow what a company has or does now. Any other table is taken to grow with its history.
var smallTables = strings.Fields(`
	instance home tracing membership companies agents agent_keys agent_spend projects project_goals project_workspaces goals labels
	issue_counts waits worktrees routines routine_triggers secrets accounts grants providers listed_models model_listings
	price_overrides budget_policies environments plugins plugin_configs plugin_jobs disabled_tools permission_rules
	stray_keys stray_files stray_worktrees borrowed_keys`)

var (
	planStep = regexp.MustCompile(`^(SCAN|SEARCH) (\S+)(?:.* INDEX (\w+))?`)
	// narrowKey selects one record, what belongs to one task or run, or a short stretch of time.
	narrowKey = regexp.MustCompile(`[( ](id|rowid|identifier|idempotency_key|\w*issue_id|parent_id|blocker_id|entity_id|\w*run_id|wake_id|` +
		`\w*approval_id|comment_id|document_id|\w*contract_id|policy_id|subject_agent_id|window_start)=\?|=\? AND (day|created_at|updated_at)>\?`)
	// unfinished is the condition of an index that rows leave when their work is over.
	unfinished = regexp.MustCompile(`WHERE (status (=|IN) |status != 'resolved'|log_pruned_at IS NULL|approval_id IS NOT NULL)`)
	// FTS4 calls every lookup a scan. Its strategy 0 is the only real one.
	wordLookup = regexp.MustCompile(`VIRTUAL TABLE INDEX [1-9]`)
)

// statement is some SQL as the app ran it.
type statement struct {
	text string
	args []any
}

// planner reads query plans on a database that has no statistics, as the app's never has.
type planner struct {
	tx *store.Tx
	// definitions holds the SQL of each table and index, by name.
	definitions map[string]string
}

func (w *world) withPlanner(do func(planner)) {
	w.t.Helper()
	data, err := store.OpenReadOnly(datadir.Dir(w.dataDir).Database())
	check(w.t, err)
	defer data.Close()
	definitions := map[string]string{}
	for _, entry := range w.query("SELECT name || ' ' || sql FROM sqlite_schema WHERE type IN ('table', 'index') AND sql IS NOT NULL") {
		name, definition, _ := strings.Cut(entry, " ")
		definitions[name] = definition
	}
	check(w.t, data.Read(w.t.Context(), func(tx *store.Tx) error {
		do(planner{tx, definitions})
		return nil
	}))
}

// growth returns the steps of a statement's plan that take longer as history grows.
func (p planner) growth(ctx context.Context, s statement) (found []string, err error) {
	type step struct {
		parent int
		detail string
	}
	columns := func(row *step) []any { return []any{new(any), &row.parent, new(any), &row.detail} }
	steps, err := store.Collect(store.Rows(ctx, p.tx, columns, "EXPLAIN QUERY PLAN "+s.text, s.args...))
	sorts := slices.ContainsFunc(steps, func(row step) bool {
		return strings.HasPrefix(row.detail, "USE TEMP B-TREE") && !strings.Contains(row.detail, "LAST TERM")
	})
	ofClosed := slices.ContainsFunc(s.args, func(arg any) bool { return arg == "done" || arg == "cancelled" })
	for _, row := range steps {
		parts := planStep.FindStringSubmatch(row.detail)
		if parts == nil || !p.grows(s, parts[2]) {
			continue
		}
		search := parts[1] == "SEARCH" && !strings.Contains(row.detail, "AUTOMATIC")
		switch {
		case wordLookup.MatchString(row.detail), unfinished.MatchString(p.definitions[parts[3]]):
		case search && narrowKey.MatchString(row.detail):
		case search && strings.Contains(row.detail, "status=?") && !ofClosed:
		case search && row.parent == 0 && !sorts && strings.Contains(s.text, "LIMIT"): // It stops when its page is full.
		default:
			found = append(found, row.detail)
		}
	}
	return found, err
}

// grows is false for a small table, and for a subquery, whose own steps say what it reads.
func (p planner) grows(s statement, name string) bool {
	if alias := regexp.MustCompile(`(\w+) AS ` + regexp.QuoteMeta(name) + `\b`).FindStringSubmatch(s.text); alias != nil {
		name = alias[1]
	}
	return p.definitions[name] != "" && !slices.Contains(smallTables, name)
}

// triggerStatements returns what the triggers run, which no statement's own plan shows.
func (w *world) triggerStatements() (statements []statement) {
	w.t.Helper()
	rowValue := regexp.MustCompile(`\b(new|old)\.\w+`)
	// RAISE cannot be explained by itself, and deleting a company reads all of it by nature.
	for _, trigger := range w.query("SELECT sql FROM sqlite_schema WHERE type = 'trigger' AND sql NOT LIKE '%RAISE%' AND sql NOT LIKE '%DELETE ON companies%'") {
		_, body, _ := strings.Cut(strings.TrimSuffix(trigger, ";\nEND"), "BEGIN")
		for text := range strings.SplitSeq(rowValue.ReplaceAllString(body, "?"), ";") {
			statements = append(statements, statement{text, slices.Repeat([]any{"value"}, strings.Count(text, "?"))})
		}
	}
	return statements
}

func TestNoScreenOrRunReadsTheWholeHistory(t *testing.T) {
	t.Parallel()
	const tasks = 200
	var mu sync.Mutex
	seen := map[string]statement{}
	w := startApp(t, withHistory(tasks), func(w *world) {
		w.traceSQL = func(text string, args []any) {
			mu.Lock()
			defer mu.Unlock()
			seen[fmt.Sprint(text, slices.Contains(args, any("done")))] = statement{text, args}
		}
	})
	for _, screen := range history.Screens(tasks) {
		for _, route := range screen.Routes {
			if !screen.Grows {
				w.get(route)
			}
		}
	}
	w.get(w.company + "/search?q=login")
	w.connect(provider.Anthropic)
	mara := w.addPuppet("Mara")
	issue := w.addIssue(object{"assigneeAgentId": mara.id, "projectId": history.Project.ID(4), "labelIds": []string{history.Label.ID(2)}})
	live := mara.next(t, "issue_assigned")
	live.get("/agents/me/inbox-lite")
	live.get(issue + "/heartbeat-context")
	live.create(w.company+"/cost-events", spending(mara.id, 20))
	live.create(w.company+"/approvals", purchase("Paper"))
	live.finish()
	w.settled(issue, 1)
	w.stop()

	statements := append(slices.Collect(maps.Values(seen)), w.triggerStatements()...)
	for _, part := range []string{"name: ListQueue", "name: ListRunningRuns", "name: DashboardRuns", "UPDATE issue_labels"} {
		if !slices.ContainsFunc(statements, func(s statement) bool { return strings.Contains(s.text, part) }) {
			t.Errorf("no statement with %q was seen", part)
		}
	}
	w.withPlanner(func(p planner) {
		for _, s := range statements {
			if steps, err := p.growth(t.Context(), s); err != nil || len(steps) > 0 {
				t.Errorf("%.200s\ngrows with history: %q, %v", s.text, steps, err)
			}
		}
		for _, text := range []string{
			"SELECT id FROM comments AS c WHERE c.body = 'a' LIMIT 1",
			"SELECT count(*) FROM runs",
			"SELECT status, count(*) FROM issues WHERE company_id = 'a' GROUP BY status",
			"SELECT id FROM issues WHERE company_id = 'a' ORDER BY title LIMIT 1",
			"SELECT count(*) FROM issues WHERE company_id = 'a' AND status = ?",
			"SELECT id FROM issues WHERE id IN (SELECT issue_id FROM issue_labels WHERE label_id = 'a') LIMIT 1",
		} {
			if steps, err := p.growth(t.Context(), statement{text, slices.Repeat([]any{"done"}, strings.Count(text, "?"))}); err != nil || len(steps) == 0 {
				t.Errorf("%s passes for bounded: %v", text, err)
			}
		}
	})
}
