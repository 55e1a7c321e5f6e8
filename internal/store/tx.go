package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Tx is a transaction with every generated query on it.
type Tx struct {
	*db.Queries
	// SQL serves the few queries that are built at run time.
	SQL db.DBTX
	// Now is the clock, read once for the whole transaction.
	Now column.Time
	// Setbacks, in a write, counts how often the clock has gone back since the store was opened.
	Setbacks int

	store       *Store
	afterCommit []func()
}

// AfterCommit calls do once the transaction has committed. It must not start a write.
func (tx *Tx) AfterCommit(do func()) { tx.afterCommit = append(tx.afterCommit, do) }

// Nudge tells the scheduler, after the commit, to look at the queue again.
func (tx *Tx) Nudge() { tx.AfterCommit(tx.store.Nudge) }

// Publish sends a live event after the commit, and never after a rollback.
func (tx *Tx) Publish(companyID, eventType string, payload any) {
	tx.AfterCommit(func() {
		tx.store.Events.Publish(companyID, eventType, payload)
		tx.store.Nudge()
	})
}

// Write commits what do did if it returns nil, and otherwise none of it.
func (s *Store) Write(ctx context.Context, do func(*Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer s.prepared.catchUp(ctx, s.writer)
	return s.transact(ctx, s.beginWrite, func(tx *Tx) error {
		if tx.Now < s.lastWrite {
			s.setbacks++
			s.Nudge()
		}
		s.lastWrite, tx.Setbacks = tx.Now, s.setbacks
		return do(tx)
	})
}

// Read gives do one consistent view of the database.
func (s *Store) Read(ctx context.Context, do func(*Tx) error) error {
	return s.transact(ctx, s.beginRead, do)
}

type transaction interface {
	db.DBTX
	Commit() error
	Rollback() error
}

func (s *Store) beginWrite(ctx context.Context) (transaction, error) {
	tx, err := s.writer.BeginTx(ctx, nil)
	return writeTx{tx, &s.prepared}, err
}

func (s *Store) transact(ctx context.Context, begin func(context.Context) (transaction, error), do func(*Tx) error) (err error) {
	defer func() { s.Observe(err) }()
	inner, err := begin(ctx)
	if err != nil {
		return fmt.Errorf("begin a transaction: %w", err)
	}
	defer func() { _ = inner.Rollback() }() // Does nothing after a commit.
	var statements db.DBTX = inner
	if s.Trace != nil {
		statements = traced{statements, s.Trace}
	}
	tx := &Tx{Queries: db.New(statements), SQL: statements, Now: column.At(s.Now()), store: s}
	if err := do(tx); err != nil {
		return err
	}
	if err := inner.Commit(); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	for _, after := range tx.afterCommit {
		after()
	}
	return nil
}

// Value returns the result of do, run within a Store's Read or Write.
func Value[T any](ctx context.Context, within func(context.Context, func(*Tx) error) error, do func(*Tx) (T, error)) (T, error) {
	var value T
	err := within(ctx, func(tx *Tx) (err error) {
		value, err = do(tx)
		return err
	})
	return value, err
}

// NewID returns a UUID. They rise with time, which keeps inserts at the end of each index.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }

// Missing reports whether a query found no row.
func Missing(err error) bool { return errors.Is(err, sql.ErrNoRows) }

// Maybe turns a query's "no row" into nil.
func Maybe[T any](row T, err error) (*T, error) {
	if Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &row, nil
}

// NotFound turns a query's "no row", or a row that the caller may not see, into the same
// fault, so that other companies' ids cannot be probed.
func NotFound(err error, visible bool, what string) error {
	if Missing(err) || (err == nil && !visible) {
		return fault.New(fault.NotFound, "%s not found", what)
	}
	return err
}

// Reference is NotFound for a record that a request's body points to.
func Reference(err error, sameCompany bool, what string) error {
	if Missing(err) || (err == nil && !sameCompany) {
		return fault.New(fault.Refused, "The %s is not in this company.", what)
	}
	return err
}

// RequireCompany checks that a company exists and that the actor may act in it.
func (tx *Tx) RequireCompany(ctx context.Context, by actor.Actor, id string) (db.Company, error) {
	if !by.Sees(id) {
		return db.Company{}, fault.New(fault.Forbidden, "An agent can act only in its own company.")
	}
	row, err := tx.GetCompany(ctx, id)
	return row, NotFound(err, true, "Company")
}

// Each maps rows to records, and stops at the first error. Its result is never nil.
func Each[Row, Record any](rows []Row, convert func(Row) (Record, error)) ([]Record, error) {
	records := make([]Record, len(rows))
	for i, row := range rows {
		var err error
		if records[i], err = convert(row); err != nil {
			return nil, err
		}
	}
	return records, nil
}
