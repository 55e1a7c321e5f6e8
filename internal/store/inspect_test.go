package store_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

func TestAStartSparesOnlyALargeDatabaseThatWasClosedInGoodOrder(t *testing.T) {
	t.Parallel()
	ctx, file := t.Context(), filepath.Join(t.TempDir(), "large.db")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	use := func(statement string) error {
		data, err := store.Open(ctx, file)
		check(err)
		defer func() { check(data.Close()) }()
		return data.Write(ctx, func(tx *store.Tx) error {
			_, err := tx.SQL.ExecContext(ctx, statement)
			return err
		})
	}
	finds := func(look func(context.Context, string) (int64, error), want bool) {
		t.Helper()
		if _, err := look(ctx, file); store.IsDamage(err) != want || (err != nil) != want {
			t.Fatalf("got %v", err)
		}
	}
	check(use("CREATE TABLE ballast AS SELECT zeroblob(6000000) AS content"))
	finds(store.Check, false)

	info, statErr := os.Stat(file)
	content, err := os.ReadFile(file)
	check(errors.Join(statErr, err))
	clear(content[len(content)/2:])
	check(os.WriteFile(file, content, 0o600))
	finds(store.Check, true)

	// A failing disk changes no time.
	check(os.Chtimes(file, info.ModTime(), info.ModTime()))
	finds(store.Check, false)
	finds(store.Inspect, true)
	if err := use("DELETE FROM ballast"); !store.IsDamage(err) {
		t.Fatalf("got %v", err)
	}
	finds(store.Check, true)
}
