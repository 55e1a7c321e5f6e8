package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// alwaysCheckedBytes is the size up to which reading a whole database costs a start nothing worth saving.
const alwaysCheckedBytes = 4 << 20

// View is a read-only look at a database of any format, which an app may have open meanwhile.
type View struct {
	file string
	sql  *sql.DB
}

// Look opens a View. It creates no file.
func Look(file string) (*View, error) {
	registerDriver()
	options := "mode=ro"
	// With no log, nobody has it open. A reader would make one, or fail on a read-only disk.
	if _, err := os.Stat(file + "-wal"); errors.Is(err, fs.ErrNotExist) {
		options += "&immutable=1"
	}
	database, err := sql.Open(driverName, dsn(file, options))
	return &View{file: file, sql: database}, err
}

// OpenReadOnly is Look for the generated queries, which need the present format. Every Write fails.
func OpenReadOnly(file string) (*Store, error) {
	view, err := Look(file)
	if err != nil {
		return nil, err
	}
	return &Store{Now: time.Now, writer: view.sql, readers: view.sql, prepared: newPreparedWrites()}, nil
}

// Close ends the look.
func (v *View) Close() { _ = v.sql.Close() } // It has written nothing.

// Format returns the database's format, which is zero if it is empty.
func (v *View) Format(ctx context.Context) (int64, error) { return formatOf(ctx, v.sql) }

// Column returns the one column of a query, as text.
func (v *View) Column(ctx context.Context, query string) ([]string, error) {
	return Collect(Rows(ctx, &Tx{SQL: v.sql}, func(value *string) []any { return []any{value} }, query))
}

// CopyTo writes the database, as it is at one instant, to a new file. Writers carry on meanwhile.
func (v *View) CopyTo(ctx context.Context, file string) error {
	_, err := v.sql.ExecContext(ctx, "VACUUM INTO ?", file)
	return err
}

// Verify reads every page, and compares each index with its table.
func (v *View) Verify(ctx context.Context) error {
	findings, err := v.Column(ctx, "PRAGMA integrity_check(1)")
	if IsDamage(err) || (err == nil && !slices.Equal(findings, []string{"ok"})) {
		return Damaged(fmt.Sprintf("The database %s is damaged.", v.file))
	}
	return err
}

// Inspect returns the format of the database at file, which is zero if there is none, or the
// fault that keeps it from being opened. It reads all of it, and changes nothing.
func Inspect(ctx context.Context, file string) (format int64, err error) {
	return inspect(ctx, file, false)
}

// Check is Inspect for a start. It spares a large database the full reading if that is up to
// date, and untouched since it was closed in good order.
func Check(ctx context.Context, file string) (format int64, err error) {
	sealed, _ := os.ReadFile(sealOf(file))
	state, size := stateOf(file)
	return inspect(ctx, file, size > alwaysCheckedBytes && state != "" && string(sealed) == state)
}

func inspect(ctx context.Context, file string, trusted bool) (int64, error) {
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	view, err := Look(file)
	if err != nil {
		return 0, err
	}
	defer view.Close()
	format, err := view.Format(ctx)
	if err == nil {
		err = requireKnown(file, format)
	}
	if err == nil && (!trusted || format < Format()) {
		err = view.Verify(ctx)
	}
	return format, Explain(filepath.Dir(file), err)
}

func sealOf(file string) string { return file + ".closed" }

// stateOf describes a database that nobody has open, and is empty for any other.
func stateOf(file string) (state string, size int64) {
	info, err := os.Stat(file)
	if _, logErr := os.Stat(file + "-wal"); err != nil || logErr == nil {
		return "", 0
	}
	return fmt.Sprintln(info.Size(), info.ModTime().UnixNano()), info.Size()
}

// seal may fail harmlessly: the next start then reads the whole database.
func seal(file string) {
	state, _ := stateOf(file)
	_ = os.WriteFile(sealOf(file), []byte(state), 0o600)
}

func unseal(file string) { _ = os.Remove(sealOf(file)) }
