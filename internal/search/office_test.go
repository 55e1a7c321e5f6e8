package search_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

var board = actor.Board()

// office is a database with one company in it.
type office struct {
	testing.TB
	data      *store.Store
	companyID string
}

func newOffice(tb testing.TB) office {
	tb.Helper()
	return officeIn(tb, filepath.Join(tb.TempDir(), "test.db"))
}

func officeIn(tb testing.TB, file string) office {
	tb.Helper()
	data, err := store.Open(tb.Context(), file)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = data.Close() })
	o := office{TB: tb, data: data}
	o.write(func(tx *store.Tx) error {
		created, err := company.Create(tb.Context(), tx, board, company.NewCompany{Name: "Lantern"})
		o.companyID = created.ID
		return err
	})
	return o
}

func (o office) write(do func(*store.Tx) error) {
	o.Helper()
	if err := o.data.Write(o.Context(), do); err != nil {
		o.Fatal(err)
	}
}

func (o office) read(do func(*store.Tx) error) {
	o.Helper()
	if err := o.data.Read(o.Context(), do); err != nil {
		o.Fatal(err)
	}
}

func (o office) exec(statement string) {
	o.Helper()
	o.write(func(tx *store.Tx) error {
		_, err := tx.SQL.ExecContext(o.Context(), statement)
		return err
	})
}

// seed adds count tasks, of which each three have the same time.
func (o office) seed(count int) {
	o.Helper()
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // It must repeat.
	o.write(func(tx *store.Tx) (err error) {
		for number := 1; number <= count && err == nil; number++ {
			rank, at := random.IntN(4), tx.Now.Add(time.Duration(number/3-count)*time.Second)
			err = tx.SaveIssue(o.Context(), db.SaveIssueParams{
				ID: store.NewID(), CompanyID: o.companyID, Identifier: fmt.Sprint("LAN-", number), IssueNumber: int64(number),
				Title: "Task", Status: []string{task.Backlog, task.Todo, task.Done}[random.IntN(3)],
				Priority: []string{"critical", "high", "medium", "low"}[rank], PriorityRank: int64(rank), LastActivityAt: at, CreatedAt: at, UpdatedAt: at,
			})
		}
		return err
	})
	o.exec("UPDATE companies SET issue_counter = (SELECT count(*) FROM issues)")
}

func (o office) add(input task.NewIssue) {
	o.Helper()
	input.AllowDuplicate = true
	o.write(func(tx *store.Tx) error {
		_, err := task.Create(o.Context(), tx, board, o.companyID, input)
		return err
	})
}
