package store

import (
	"context"
	"database/sql"

	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// traced is a transaction of a Store whose Trace is set.
type traced struct {
	db.DBTX
	trace func(statement string, args []any)
}

func (t traced) ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error) {
	t.trace(statement, args)
	return t.DBTX.ExecContext(ctx, statement, args...)
}

func (t traced) QueryContext(ctx context.Context, statement string, args ...any) (*sql.Rows, error) {
	t.trace(statement, args)
	return t.DBTX.QueryContext(ctx, statement, args...)
}

func (t traced) QueryRowContext(ctx context.Context, statement string, args ...any) *sql.Row {
	t.trace(statement, args)
	return t.DBTX.QueryRowContext(ctx, statement, args...)
}
