package backup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// upgradeNote exists from the backup before an upgrade until the upgrade is complete.
const upgradeNote = "upgrading"

// Inspect returns the format of the folder's database, which is zero if there is none yet, or
// the fault with which Open would refuse it. It changes nothing.
func (s Shelf) Inspect(ctx context.Context) (format int64, err error) {
	if s.restoring() {
		return store.Format(), nil // Open finishes the restore, whose database has been checked.
	}
	format, err = s.inspect(ctx, store.Inspect)
	var before string
	_ = loadJSON(s.within(upgradeNote), &before) // There is usually none.
	if err != nil || !s.owesBackup(format, before) {
		return format, err
	}
	live, err := store.Look(s.Dir.Database())
	if err != nil {
		return format, err
	}
	defer live.Close()
	if exists(s.Dir.Backups()) && unix.Access(s.Dir.Backups(), unix.W_OK|unix.X_OK) != nil {
		return format, datadir.ReadOnly(s.Dir.Backups())
	}
	return format, requireRoom(ctx, live, s.Dir.Backups())
}

// owesBackup reports whether a database must be backed up before it is opened. before names the
// backup of an earlier attempt: trying again and again must not push out the one backup that the
// earlier version can read.
func (s Shelf) owesBackup(format int64, before string) bool {
	return format > 0 && format < store.Format() && (before == "" || !exists(s.path(before)))
}

func (s Shelf) inspect(ctx context.Context, check func(context.Context, string) (int64, error)) (int64, error) {
	format, err := check(ctx, s.Dir.Database())
	// SQLite would take an emptied file for a new one, and the user's work would vanish without a word.
	if err == nil && format == 0 && len(s.shelved()) > 0 {
		err = store.Damaged(fmt.Sprintf("The database %s is missing or empty, although the folder has backups.", s.Dir.Database()))
	}
	return format, err
}

// Open finishes a restore that was cut short, checks the database, backs it up if it needs an
// upgrade, and opens it. notices tell the user what it found unfinished.
func (s Shelf) Open(ctx context.Context) (_ *store.Store, notices []string, err error) {
	if s.restoring() {
		notices = append(notices, "A restore was interrupted. It has now been finished.")
	}
	if err := s.finishRestore(); err != nil {
		return nil, nil, err
	}
	format, err := s.inspect(ctx, store.Check)
	if err != nil {
		return nil, nil, err
	}
	note := filepath.Join(string(s.Dir), upgradeNote)
	var before string
	if loadJSON(note, &before) == nil {
		notices = append(notices, "An upgrade of the database was interrupted. It has now been finished, and nothing was lost.")
	}
	upgrading := format > 0 && format < store.Format()
	if s.owesBackup(format, before) {
		taken, err := s.Take(ctx, BeforeUpgrade)
		if err == nil {
			before, err = taken.Name, saveJSON(note, taken.Name)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("back up the database before upgrading it: %w", err)
		}
	}
	data, err := store.Open(ctx, s.Dir.Database())
	if err = store.Explain(string(s.Dir), err); err != nil && upgrading && fault.KindOf(err) == fault.Internal {
		err = datadir.Trouble(fault.Unavailable, CodeUpgradeFailed, fmt.Sprintf("The database could not be upgraded (%v).", err),
			fmt.Sprintf("Nothing is lost. Try again, or go back to the earlier version and restore %s with it.", s.path(before)))
	}
	if err != nil {
		return nil, nil, err
	}
	_ = os.Remove(note) // There is usually none.
	return data, notices, nil
}

// CodeUpgradeFailed marks a migration that failed for a reason other than the disk.
const CodeUpgradeFailed = "upgrade_failed"
