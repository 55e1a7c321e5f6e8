package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
)

// readTx holds a reader for one view of the database. It stands in for sql.Tx, which starts a
// goroutine for itself and for each query, even if nothing can cancel them.
type readTx struct {
	*sql.Conn
	ended bool
}

// Glance is Read for a single statement, which is one view by itself. It saves beginning and ending a transaction.
func (s *Store) Glance(ctx context.Context, do func(*Tx) error) error {
	return s.transact(ctx, func(context.Context) (transaction, error) { return noTx{s.readers}, nil }, do)
}

type noTx struct{ *sql.DB }

func (noTx) Commit() error   { return nil }
func (noTx) Rollback() error { return nil }

func (s *Store) beginRead(ctx context.Context) (transaction, error) {
	conn, err := s.readers.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.ExecContext(context.WithoutCancel(ctx), "BEGIN"); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &readTx{Conn: conn}, nil
}

// Commit has nothing to keep.
func (r *readTx) Commit() error { return r.Rollback() }

// Rollback gives the connection back, or drops it if it may still hold its view.
func (r *readTx) Rollback() error {
	if r.ended {
		return nil
	}
	r.ended = true
	if _, err := r.ExecContext(context.Background(), "ROLLBACK"); err != nil {
		return errors.Join(err, r.Raw(func(any) error { return driver.ErrBadConn }))
	}
	return r.Close()
}
