package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate applies each missing migration in a transaction of its own. It refuses a database
// that a newer build has migrated, since this build could damage it.
func migrate(ctx context.Context, database *sql.DB, file string) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	migrator, err := goose.NewProvider(goose.DialectSQLite3, database, files)
	if err != nil {
		return err
	}
	stored, known, err := migrator.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("open the database %s: %w", file, err)
	}
	if stored > known {
		return fault.New(fault.Conflict,
			"The database %s was written by a newer Paperclip Desktop (format %d; this one reads up to %d). Install the newer version to open it.",
			file, stored, known)
	}
	if stored == known {
		return nil
	}
	if _, err := migrator.Up(ctx); err != nil {
		return fmt.Errorf("upgrade the database %s: %w", file, err)
	}
	return nil
}
