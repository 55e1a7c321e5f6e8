package search_test

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/search"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

type reading struct {
	name string
	do   func(*store.Tx) error
}

// readings are the requests behind the list, the board and the palette.
func (o office) readings(labelID string) []reading {
	ctx := o.Context()
	groups := func(criteria task.Criteria) func(*store.Tx) error {
		return func(tx *store.Tx) error {
			_, err := task.Groups(ctx, tx, board, o.companyID, task.GroupFilter{Criteria: criteria, Limit: 50})
			return err
		}
	}
	page := func(after string, offset int64) func(*store.Tx) error {
		return func(tx *store.Tx) error {
			_, err := task.GroupPage(ctx, tx, board, o.companyID, task.Done, task.PageFilter{GroupFilter: task.GroupFilter{Limit: 50}, After: after, Offset: offset})
			return err
		}
	}
	list := func(filter task.Filter) func(*store.Tx) error {
		filter.Limit = 50
		return func(tx *store.Tx) error {
			_, err := task.List(ctx, tx, board, o.companyID, filter)
			return err
		}
	}
	find := func(text string) func(*store.Tx) error {
		return func(tx *store.Tx) error {
			_, err := search.Find(ctx, tx, board, o.companyID, search.Request{Text: text, Scope: "all", Limit: 20})
			return err
		}
	}
	return []reading{
		{"groups", groups(task.Criteria{})},
		{"groups/label", groups(task.Criteria{LabelID: labelID, Priority: []string{"high", "low"}})},
		{"groups/no match", groups(task.Criteria{ProjectID: "none", AssigneeAgentID: "none"})},
		{"groups/word", groups(task.Criteria{Text: "review map"})},
		{"groups/commonest word", groups(task.Criteria{Text: "the"})},
		{"page/after", page(fmt.Sprint(time.Now().Add(-22*time.Hour).UnixMilli(), "_0"), 0)},
		{"page/offset", page("", 30_000)},
		{"list", list(task.Filter{})},
		{"list/latest", list(task.Filter{SortField: "updated"})},
		{"list/open", list(task.Filter{Criteria: task.Criteria{Status: []string{task.Todo, task.Blocked}}})},
		{"list/subtasks", list(task.Filter{Criteria: task.Criteria{ParentID: "none"}})},
		{"list/text", list(task.Filter{Criteria: task.Criteria{Text: "invoice"}})},
		{"search/identifier", find("LAN-7")},
		{"search/two words", find("cafe exp")},
		{"search/one letter", find("l")},
		{"search/CJK", find("登录")},
		{"search/no match", find("the submarine")},
	}
}

// explainer notes the plan of each query that passes through it.
type explainer struct {
	db.DBTX
	steps []string
}

func (e *explainer) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	step := func(detail *string) []any { return []any{new(any), new(any), new(any), detail} }
	steps, err := store.Collect(store.Rows(ctx, &store.Tx{SQL: e.DBTX}, step, "EXPLAIN QUERY PLAN "+query, args...))
	if err != nil {
		return nil, err
	}
	e.steps = append(e.steps, steps...)
	return e.DBTX.QueryContext(ctx, query, args...)
}

func TestListsAndSearchesScanNoTable(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	// FTS4 calls every lookup a scan. Its strategy 0 is the only real one.
	lookup := regexp.MustCompile(`^SCAN search_index VIRTUAL TABLE INDEX [1-9]`)
	for _, r := range o.readings(o.seed(60)) {
		o.read(func(tx *store.Tx) error {
			plans := &explainer{DBTX: tx.SQL}
			tx.SQL = plans
			if err := r.do(tx); err != nil {
				return err
			}
			mustBeInOrder := !strings.HasPrefix(r.name, "list/")
			if len(plans.steps) == 0 || slices.ContainsFunc(plans.steps, func(step string) bool {
				return (strings.HasPrefix(step, "SCAN") && !lookup.MatchString(step)) || (mustBeInOrder && strings.Contains(step, "TEMP B-TREE"))
			}) {
				t.Errorf("%s scans or sorts:\n%s", r.name, strings.Join(plans.steps, "\n"))
			}
			return nil
		})
	}
}

func TestPagesFollowOneAnotherWhileTasksArrive(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.seed(120)
	for _, status := range []string{task.Backlog, task.Done} {
		numbers := func(filter task.PageFilter) (numbers []int64, next *string) {
			o.read(func(tx *store.Tx) error {
				page, err := task.GroupPage(t.Context(), tx, board, o.companyID, status, filter)
				for _, issue := range page.Issues {
					numbers = append(numbers, issue.IssueNumber)
				}
				next = page.Next
				return err
			})
			return numbers, next
		}
		want, _ := numbers(task.PageFilter{GroupFilter: task.GroupFilter{Limit: 1000}})
		var got []int64
		for after := new(""); after != nil; {
			var page []int64
			page, after = numbers(task.PageFilter{GroupFilter: task.GroupFilter{Limit: 7}, After: *after})
			got = append(got, page...)
			o.add(task.NewIssue{Title: "Newcomer", Status: status, Priority: "critical"})
		}
		if len(want) < 20 || !slices.Equal(got, want) {
			t.Errorf("the pages of %s hold %v, want %v", status, got, want)
		}
	}
}

func BenchmarkHundredThousandTasks(b *testing.B) {
	o := newOffice(b)
	for _, r := range o.readings(o.seed(100_000)) {
		b.Run(r.name, func(b *testing.B) {
			for b.Loop() {
				office{b, o.data, o.companyID}.read(r.do)
			}
		})
	}
	b.Run("create", func(b *testing.B) {
		for b.Loop() {
			office{b, o.data, o.companyID}.add(task.NewIssue{Title: "Fix the login page", Description: new(strings.Repeat("Review the café's invoice export. ", 6))})
		}
	})
	b.Run("change 500", func(b *testing.B) {
		change := task.BulkChange{}
		for number := range 500 {
			change.IssueIDs = append(change.IssueIDs, fmt.Sprint("LAN-", 1+number*199))
		}
		for round := 0; b.Loop(); round++ {
			change.Status = new([]string{task.Todo, task.Done}[round%2])
			office{b, o.data, o.companyID}.write(func(tx *store.Tx) error {
				_, err := task.UpdateMany(b.Context(), tx, board, o.companyID, change)
				return err
			})
		}
	})
}
