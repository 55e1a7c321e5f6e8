package store

import (
	"context"
	"database/sql"
	"strings"
)

// maxPrepared is above the number of generated writes. It bounds one whose text varies with a list.
const maxPrepared = 512

// preparedWrites keeps the generated writes compiled, since compiling one with its triggers takes
// longer than running it. The driver keeps only reads, in case foreign keys are deferred or turned
// off between two uses, which the app never does. Store.writing guards it.
type preparedWrites struct {
	byText map[string]*sql.Stmt
	// wanted holds what the present transaction has run unprepared.
	wanted map[string]bool
}

func newPreparedWrites() preparedWrites {
	return preparedWrites{byText: map[string]*sql.Stmt{}, wanted: map[string]bool{}}
}

// catchUp prepares what is wanted. That needs the one connection, so it waits for a transaction's end.
func (p *preparedWrites) catchUp(ctx context.Context, writer *sql.DB) {
	for text := range p.wanted {
		// One that fails is run unprepared again, which reports why.
		if statement, err := writer.PrepareContext(ctx, text); err == nil { //nolint:sqlclosecheck // It is closed with the writer.
			p.byText[text] = statement
		}
	}
	clear(p.wanted)
}

// writeTx is a transaction on the writer that uses the prepared writes.
type writeTx struct {
	*sql.Tx
	prepared *preparedWrites
}

// statement returns nil for a text that is not prepared.
func (tx writeTx) statement(ctx context.Context, text string) *sql.Stmt {
	if statement := tx.prepared.byText[text]; statement != nil {
		return tx.StmtContext(ctx, statement)
	}
	// Other texts may hold several statements, of which preparing would keep the first.
	if isGenerated := strings.HasPrefix(text, "-- name: "); isGenerated && len(tx.prepared.byText) < maxPrepared {
		tx.prepared.wanted[text] = true
	}
	return nil
}

func (tx writeTx) ExecContext(ctx context.Context, text string, args ...any) (sql.Result, error) {
	if statement := tx.statement(ctx, text); statement != nil { //nolint:sqlclosecheck // It is closed with the transaction.
		return statement.ExecContext(ctx, args...)
	}
	return tx.Tx.ExecContext(ctx, text, args...)
}

func (tx writeTx) QueryRowContext(ctx context.Context, text string, args ...any) *sql.Row {
	if strings.Contains(text, "RETURNING") {
		if statement := tx.statement(ctx, text); statement != nil { //nolint:sqlclosecheck // It is closed with the transaction.
			return statement.QueryRowContext(ctx, args...)
		}
	}
	return tx.Tx.QueryRowContext(ctx, text, args...)
}
