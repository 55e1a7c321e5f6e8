// Package store opens the SQLite database and runs transactions on it. One connection
// writes, so writers queue in Go and never meet a lock error; a pool reads.
package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/paperclip-desktop/paperclip-desktop/internal/event"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fulltext"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

const (
	driverName = "paperclip-sqlite"
	maxReaders = 4
)

var registerDriver = sync.OnceFunc(func() {
	sql.Register(driverName, &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		// On macOS a commit is durable only with fullfsync, and the driver has no option for it.
		// The assertion is for builds without cgo, whose stub connection has no methods.
		execer, _ := any(conn).(driver.ExecerContext)
		_, err := execer.ExecContext(context.Background(), "PRAGMA fullfsync = ON", nil)
		// The triggers that keep the search index call this.
		return errors.Join(err, conn.RegisterFunc("search_terms", fulltext.Terms, true))
	}})
})

// Store is an open database, with the bus on which its commits are announced.
type Store struct {
	Events event.Bus
	// Now is the wall clock. It may be replaced before the store is shared.
	Now func() time.Time
	// Trace, if set before the first transaction, is told of each statement before it runs.
	Trace func(statement string, args []any)

	// file is empty if the store is read-only.
	file            string
	writer, readers *sql.DB
	// suspect says that something has met damage, so the next start must look for it.
	suspect atomic.Bool
	// writing is held from a write's start until its events have left, which keeps them in order.
	writing  sync.Mutex
	prepared preparedWrites
	// lastWrite is when the latest write began, and setbacks how often one began before the one before. writing guards both.
	lastWrite column.Time
	setbacks  int
	changed   chan struct{}
}

// Open opens or creates the database at file and brings it up to date. A database that may
// hold the user's work must pass Check first.
func Open(ctx context.Context, file string) (*Store, error) {
	registerDriver()
	writer, err := sql.Open(driverName, dsn(file, "_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_txlock=immediate"))
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	if err := migrate(ctx, writer, file); err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	readers, err := sql.Open(driverName, dsn(file, "mode=ro&_cache_size=-8000"))
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	readers.SetMaxOpenConns(maxReaders)
	readers.SetMaxIdleConns(maxReaders)
	return &Store{Now: time.Now, file: file, writer: writer, readers: readers, prepared: newPreparedWrites(), changed: make(chan struct{}, 1)}, nil
}

// dsn turns off SQLite's lock on each connection, which database/sql never shares.
func dsn(file, options string) string {
	return (&url.URL{Scheme: "file", Path: file, RawQuery: options + "&_stmt_cache_size=128&_mutex=no"}).String()
}

// Close closes the writer last, so that it folds the write-ahead log into the database.
func (s *Store) Close() error {
	err := errors.Join(s.readers.Close(), s.writer.Close())
	if err == nil && s.file != "" && !s.suspect.Load() {
		seal(s.file)
	}
	return err
}

// Observe notes an error from reading the database by other means, in case it shows damage.
func (s *Store) Observe(err error) {
	if IsDamage(err) && s.file != "" && !s.suspect.Swap(true) {
		unseal(s.file)
	}
}

// Changed receives a value after commits that published an event or called Nudge. Several
// commits can share one value. It has one reader, the scheduler.
func (s *Store) Changed() <-chan struct{} { return s.changed }

// Nudge makes Changed fire.
func (s *Store) Nudge() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}
