package inbox

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// filled returns a store whose one company has count tasks, of which every hundredth is in review.
func filled(tb testing.TB, count int) (*store.Store, string) {
	tb.Helper()
	ctx := tb.Context()
	database, err := store.Open(ctx, filepath.Join(tb.TempDir(), "test.db"))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = database.Close() })
	companyID, err := store.Value(ctx, database.Write, func(tx *store.Tx) (string, error) {
		created, err := company.Create(ctx, tx, actor.Board(), company.NewCompany{Name: "Lantern Maps"})
		for i := 0; i < count && err == nil; i++ {
			row := db.Issue{ID: store.NewID(), CompanyID: created.ID, Identifier: fmt.Sprint("LAN-", i), Title: fmt.Sprint("Task ", i), Status: task.Done, UpdatedAt: column.Time(i)}
			if i%100 == 0 {
				row.Status = task.InReview
			}
			err = tx.SaveIssue(ctx, db.SaveIssueParams(row))
		}
		return created.ID, err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return database, companyID
}

func TestTheQueryReadsNoWholeTable(t *testing.T) {
	t.Parallel()
	database, companyID := filled(t, 0)
	err := database.Read(t.Context(), func(tx *store.Tx) error {
		rows, err := tx.SQL.QueryContext(t.Context(), "EXPLAIN QUERY PLAN "+itemsQuery, sql.Named("company", companyID))
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var step string
			if err := rows.Scan(new(int), new(int), new(int), &step); err != nil {
				return err
			}
			wholeCompany := strings.HasSuffix(step, "(company_id=?)") && !strings.Contains(step, "interactions_pending") && !strings.Contains(step, "worktrees")
			if wholeCompany || (strings.HasPrefix(step, "SCAN") && step != "SCAN needs") {
				t.Errorf("the plan has the step %q", step)
			}
		}
		return rows.Err()
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestSummaryCountsAllAndNamesTheNewest(t *testing.T) {
	t.Parallel()
	database, _ := filled(t, 201)
	summary, err := store.Value(t.Context(), database.Read, func(tx *store.Tx) (Summary, error) { return Summarize(t.Context(), tx, 2) })
	if err != nil || summary.Count != 3 || len(summary.Newest) != 2 {
		t.Fatalf("got %+v, %v", summary, err)
	}
	if newest := summary.Newest[0]; newest.Title != "Task 200" || newest.Summary != "Ready for your review." || newest.Company.IssuePrefix != "LAN" {
		t.Errorf("the newest is %+v", newest)
	}
}

func BenchmarkInboxAmong100000Tasks(b *testing.B) {
	database, companyID := filled(b, 100_000)
	measure := func(name string, read func(*store.Tx) (any, error)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := store.Value(b.Context(), database.Read, read); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	measure("count", func(tx *store.Tx) (any, error) { return Count(b.Context(), tx, companyID) })
	measure("page", func(tx *store.Tx) (any, error) {
		return List(b.Context(), tx, actor.Board(), companyID, Query{Limit: 25})
	})
}
