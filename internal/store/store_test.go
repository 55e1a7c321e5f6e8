package store_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

func open(t *testing.T) *store.Store {
	t.Helper()
	data, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "a?b#c%.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = data.Close() })
	return data
}

// The driver ignores an option that it does not know, so each is read back.
func TestWritesAreDurableAndChecked(t *testing.T) {
	t.Parallel()
	data := open(t)
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1", "fullfsync": "1"} {
		var got string
		err := data.Write(t.Context(), func(tx *store.Tx) error { return tx.SQL.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got) })
		if err != nil || got != want {
			t.Errorf("%s is %q (%v), want %q", pragma, got, err, want)
		}
	}
}

func TestAReadCannotWrite(t *testing.T) {
	t.Parallel()
	if err := open(t).Read(t.Context(), func(tx *store.Tx) error { return tx.SaveInstance(t.Context(), db.SaveInstanceParams{}) }); err == nil {
		t.Fatal("the write went through")
	}
}

func TestAReadKeepsOneViewAndLetsGoOfItHoweverItEnds(t *testing.T) {
	t.Parallel()
	data := open(t)
	version := func(tx *store.Tx) (number int) {
		if err := tx.SQL.QueryRowContext(t.Context(), "PRAGMA user_version").Scan(&number); err != nil {
			t.Fatal(err)
		}
		return number
	}
	// There are more rounds than readers, so one that was not given back would show.
	for round := range 30 {
		ctx, cancel := context.WithCancel(t.Context())
		ending := []func() error{func() error { return nil }, func() error { return errors.New("refused") }, func() error { cancel(); return ctx.Err() }}[round%3]
		_ = data.Read(ctx, func(view *store.Tx) error {
			before := version(view)
			err := data.Write(ctx, func(tx *store.Tx) error {
				_, err := tx.SQL.ExecContext(ctx, fmt.Sprintf("PRAGMA user_version = %d", round+1))
				return err
			})
			if after := version(view); err != nil || before != round || after != round {
				t.Errorf("read %d saw %d and then %d (%v)", round, before, after, err)
			}
			return ending()
		})
		cancel()
	}
}

func TestEventsLeaveOnlyAfterACommit(t *testing.T) {
	t.Parallel()
	data := open(t)
	events, unsubscribe := data.Events.Subscribe("company")
	defer unsubscribe()
	for _, result := range []error{errors.New("rolled back"), nil} {
		_ = data.Write(t.Context(), func(tx *store.Tx) error {
			tx.Publish("company", fmt.Sprint(result), nil)
			if len(events) > 0 {
				t.Error("an event left before its commit")
			}
			return result
		})
	}
	if got := <-events; got.Type != "<nil>" || len(events) > 0 {
		t.Fatalf("got %q and %d more", got.Type, len(events))
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	t.Parallel()
	data, ctx := open(t), t.Context()
	read := func(tx *store.Tx) (db.Instance, error) { return tx.GetInstance(ctx) }
	before, _ := store.Value(ctx, data.Read, read)
	var writers sync.WaitGroup
	for range 50 {
		writers.Go(func() {
			err := data.Write(ctx, func(tx *store.Tx) error {
				row, err := read(tx)
				return errors.Join(err, tx.SaveInstance(ctx, db.SaveInstanceParams{MaxConcurrentRuns: row.MaxConcurrentRuns + 1}))
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if after, err := store.Value(ctx, data.Read, read); err != nil || after.MaxConcurrentRuns != before.MaxConcurrentRuns+50 {
		t.Fatalf("went from %d to %d (%v)", before.MaxConcurrentRuns, after.MaxConcurrentRuns, err)
	}
}

func TestAWriteKeepsItsChecksAndItsRollbackOnceItIsPrepared(t *testing.T) {
	t.Parallel()
	data, ctx := open(t), t.Context()
	errUndo := errors.New("undo")
	for round := range int64(3) {
		err := data.Write(ctx, func(tx *store.Tx) error {
			return tx.InsertIssueLabel(ctx, db.InsertIssueLabelParams{IssueID: "missing", LabelID: "missing"})
		})
		if err == nil || !strings.Contains(err.Error(), "FOREIGN KEY") {
			t.Errorf("round %d: a dangling reference gave %v", round, err)
		}
		for _, result := range []error{nil, errUndo} {
			runs := round + 1
			if result != nil {
				runs = 99
			}
			err := data.Write(ctx, func(tx *store.Tx) error {
				return cmp.Or(tx.SaveInstance(ctx, db.SaveInstanceParams{MaxConcurrentRuns: runs}), result)
			})
			stored, _ := store.Value(ctx, data.Read, func(tx *store.Tx) (db.Instance, error) { return tx.GetInstance(ctx) })
			if !errors.Is(err, result) || stored.MaxConcurrentRuns != round+1 {
				t.Errorf("round %d: got %v, with %d stored", round, err, stored.MaxConcurrentRuns)
			}
		}
	}
}
