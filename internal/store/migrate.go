package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Migrations returns the SQL files that make each format from the one before.
func Migrations() fs.FS {
	files, _ := fs.Sub(migrations, "migrations") // It fails only for a malformed name.
	return files
}

// Format is the format that this build writes: the number of its last migration.
func Format() int64 {
	files, _ := fs.ReadDir(Migrations(), ".") // They are embedded, and sorted by name.
	format, _ := goose.NumericComponent(files[len(files)-1].Name())
	return format
}

// migrate applies each missing migration in a transaction of its own. It refuses a database
// that a newer build has migrated, since this build could damage it.
func migrate(ctx context.Context, database *sql.DB, file string) error {
	stored, err := formatOf(ctx, database)
	if err != nil {
		return fmt.Errorf("open the database %s: %w", file, err)
	}
	if stored >= Format() {
		return requireKnown(file, stored)
	}
	migrator, err := goose.NewProvider(goose.DialectSQLite3, database, Migrations())
	// A new database has nothing to lose, so it need not wait for the disk after each step.
	if err == nil && stored == 0 {
		_, err = database.ExecContext(ctx, "PRAGMA synchronous = NORMAL")
	}
	if err == nil {
		_, err = migrator.Up(ctx)
	}
	if err == nil {
		_, err = database.ExecContext(ctx, "PRAGMA synchronous = FULL")
	}
	if err != nil {
		return fmt.Errorf("upgrade the database %s: %w", file, err)
	}
	return nil
}

// formatOf returns zero for a database that is empty.
func formatOf(ctx context.Context, database *sql.DB) (format int64, err error) {
	var begun bool
	err = database.QueryRowContext(ctx, "SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'goose_db_version'").Scan(&begun)
	if err == nil && begun {
		err = database.QueryRowContext(ctx, "SELECT coalesce(max(version_id), 0) FROM goose_db_version").Scan(&format)
	}
	return format, err
}

func requireKnown(file string, format int64) error {
	if format <= Format() {
		return nil
	}
	return datadir.Trouble(fault.Conflict, CodeNewer,
		fmt.Sprintf("The database %s was written by a newer Paperclip Desktop (format %d; this one reads up to %d).", file, format, Format()),
		"Install the newer version to open it.")
}
