package search_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/label"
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

// vocabulary has words as unevenly common as those of prose: the first is in most texts.
type vocabulary struct{ *rand.Zipf }

func (v vocabulary) sentence(length int) string {
	common := []string{"the", "login", "page", "fix", "invoice", "café", "登录页面", "export", "review", "map"}
	words := make([]string, length)
	for i := range words {
		if rank := v.Uint64(); rank < uint64(len(common)) {
			words[i] = common[rank]
		} else {
			words[i] = strconv.FormatUint(rank*2654435761%(1<<30), 36)
		}
	}
	return strings.Join(words, " ")
}

// seed adds count tasks of 6 and 30 words. Every second has a comment, and every tenth the label that it returns.
func (o office) seed(count int) (labelID string) {
	o.Helper()
	ctx, random := o.Context(), rand.New(rand.NewPCG(1, 2)) //nolint:gosec // It must repeat.
	words := vocabulary{rand.NewZipf(random, 1.1, 1, 50_000)}
	statuses := []string{"backlog", "backlog", "backlog", "todo", "in_progress", "in_review", "blocked", "done", "done", "done", "done", "cancelled"}
	o.write(func(tx *store.Tx) error {
		bug, err := label.Create(ctx, tx, board, o.companyID, label.NewLabel{Name: "Bug", Color: "#d64545"})
		labelID = bug.ID
		for number := 1; number <= count && err == nil; number++ {
			rank, at := random.IntN(4), tx.Now.Add(time.Duration(number/3-count)*time.Second)
			row := db.SaveIssueParams{
				ID: store.NewID(), CompanyID: o.companyID, Identifier: fmt.Sprint("LAN-", number), IssueNumber: int64(number),
				Title: words.sentence(6), Description: new(words.sentence(30)), Status: statuses[random.IntN(len(statuses))],
				Priority: []string{"critical", "high", "medium", "low"}[rank], PriorityRank: int64(rank), WorkMode: "standard",
				AssigneeUserID: new(actor.BoardUserID), OriginKind: "manual", LastActivityAt: at, CreatedAt: at, UpdatedAt: at,
			}
			err = tx.SaveIssue(ctx, row)
			if number%2 == 0 {
				err = errors.Join(err, tx.InsertComment(ctx, db.InsertCommentParams{
					ID: store.NewID(), CompanyID: o.companyID, IssueID: row.ID, Position: 1, Body: words.sentence(30), AuthorType: "user", CreatedAt: at, UpdatedAt: at,
				}))
			}
			if number%10 == 0 {
				err = errors.Join(err, tx.InsertIssueLabel(ctx, db.InsertIssueLabelParams{IssueID: row.ID, LabelID: labelID}))
			}
		}
		return err
	})
	o.exec("UPDATE companies SET issue_counter = (SELECT count(*) FROM issues)")
	return labelID
}

func (o office) add(input task.NewIssue) {
	o.Helper()
	input.AllowDuplicate = true
	o.write(func(tx *store.Tx) error {
		_, err := task.Create(o.Context(), tx, board, o.companyID, input)
		return err
	})
}
