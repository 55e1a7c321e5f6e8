package inbox

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// filled returns a store whose one company has count tasks, of which every hundredth is in review.
func filled(tb testing.TB, count int) *store.Store {
	tb.Helper()
	ctx := tb.Context()
	database, err := store.Open(ctx, filepath.Join(tb.TempDir(), "test.db"))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = database.Close() })
	err = database.Write(ctx, func(tx *store.Tx) error {
		created, err := company.Create(ctx, tx, actor.Board(), company.NewCompany{Name: "Lantern Maps"})
		for i := 0; i < count && err == nil; i++ {
			row := db.Issue{ID: store.NewID(), CompanyID: created.ID, Identifier: fmt.Sprint("LAN-", i), Title: fmt.Sprint("Task ", i), Status: task.Done, UpdatedAt: column.Time(i)}
			if i%100 == 0 {
				row.Status = task.InReview
			}
			err = tx.SaveIssue(ctx, db.SaveIssueParams(row))
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return database
}

func TestSummaryCountsAllAndNamesTheNewest(t *testing.T) {
	t.Parallel()
	database := filled(t, 201)
	summary, err := store.Value(t.Context(), database.Read, func(tx *store.Tx) (Summary, error) { return Summarize(t.Context(), tx, 2) })
	if err != nil || summary.Count != 3 || len(summary.Newest) != 2 {
		t.Fatalf("got %+v, %v", summary, err)
	}
	if newest := summary.Newest[0]; newest.Title != "Task 200" || newest.Summary != "Ready for your review." || newest.Company.IssuePrefix != "LAN" {
		t.Errorf("the newest is %+v", newest)
	}
}
