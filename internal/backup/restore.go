package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// A restore works in one folder of the data folder, and each step can be repeated:
//
//	Stage   unpacks into restore/new, and checks it. A start throws that away.
//	Commit  backs up the present data and writes restore/clear.json. From here a start carries on.
//	        What is replaced moves to restore/old, and clear.json becomes fill.json.
//	        restore/new moves into place, and fill.json becomes last-restore.json.
const (
	workFolder  = "restore"
	clearing    = "restore/clear.json"
	filling     = "restore/fill.json"
	lastRestore = "last-restore.json"
)

// Restore is a restore that has ended.
type Restore struct {
	ID      string      `json:"id"`
	EndedAt column.Time `json:"endedAt"`
	Backup  Contents    `json:"backup"`
	Kept    string      `json:"kept,omitempty" doc:"The backup of what was replaced, or a folder with the files themselves if they were damaged."`
	Error   string      `json:"error,omitempty" doc:"Why nothing was restored."`
}

// Staged is a backup that has passed every check and is ready to be swapped in.
type Staged struct {
	Restore
	shelf Shelf
}

func (s Shelf) within(parts ...string) string {
	return filepath.Join(append([]string{string(s.Dir)}, parts...)...)
}

func (s Shelf) restoring() bool { return exists(s.within(clearing)) || exists(s.within(filling)) }

// LastRestore returns the folder's latest restore, or nil.
func (s Shelf) LastRestore() *Restore {
	var last Restore
	if loadJSON(s.within(lastRestore), &last) != nil {
		return nil
	}
	return &last
}

// Stage unpacks and checks the backup at file. The folder's data is untouched, and may be in use.
func (s Shelf) Stage(ctx context.Context, file string) (*Staged, error) {
	if s.isLive(file) {
		return nil, fault.New(fault.Refused, "%s is the present data, not a backup. Nothing was changed.", file).WithCode(CodeUnusable)
	}
	opened, err := openArchive(file, filepath.Base(file))
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	if err := s.finishRestore(); err != nil {
		return nil, err
	}
	if err := s.unpack(ctx, opened); err != nil {
		_ = s.Dir.Remove(workFolder) // The next start tries again.
		return nil, store.Explain(string(s.Dir), err)
	}
	return &Staged{Restore: Restore{ID: store.NewID(), Backup: opened.Contents}, shelf: s}, nil
}

// isLive reports whether file is the data folder or part of its database. Those must not even be
// opened: closing a file drops every lock that SQLite holds on it in this process, and another
// program that then looks at the database deletes the log that the app goes on writing to.
func (s Shelf) isLive(file string) bool {
	info, err := os.Stat(file)
	return err == nil && slices.ContainsFunc(append(s.Dir.DatabaseFiles(), string(s.Dir)), func(own string) bool {
		ownInfo, err := os.Stat(own)
		return err == nil && os.SameFile(info, ownInfo)
	})
}

func (s Shelf) unpack(ctx context.Context, from *archive) error {
	folder := s.within(workFolder, "new")
	var needed int64
	for _, listed := range from.Files {
		needed += min(listed.Size, math.MaxInt64-needed)
	}
	if err := datadir.RequireSpace(string(s.Dir), needed); err != nil {
		return err
	}
	err := from.each(ctx, func(name string, content io.Reader) error {
		if err := save(folder, name, content); err != nil || !from.Files[name].Executable {
			return err
		}
		return os.Chmod(filepath.Join(folder, name), 0o700)
	})
	if err != nil {
		return err
	}
	database := datadir.Dir(folder).Database()
	format, err := store.Inspect(ctx, database)
	switch {
	case format > store.Format():
		return from.tooNew()
	case store.IsDamage(err), err == nil && format == 0:
		return from.refuse("holds a damaged database.")
	case err != nil:
		return err
	}
	// Upgrading here means that a backup which cannot be upgraded replaces nothing.
	data, err := store.Open(ctx, database)
	if err != nil {
		return err
	}
	return errors.Join(data.Write(ctx, func(tx *store.Tx) error {
		// What was waiting to be deleted then may be in use now.
		return errors.Join(tx.ForgetStrayKeys(ctx), tx.ForgetStrayWorktrees(ctx), tx.ForgetStrayFiles(ctx), tx.SetAccountsUnchecked(ctx, true),
			s.spareRunLogs(ctx, tx))
	}), data.Close())
}

// spareRunLogs keeps the restored setting from pruning logs that the present one keeps, since no
// backup could bring them back.
func (s Shelf) spareRunLogs(ctx context.Context, restored *store.Tx) error {
	const forever = 0
	stored, err := restored.GetInstance(ctx)
	if err != nil || stored.RunLogDays == forever || !exists(s.Dir.RunLog("")) {
		return err
	}
	present, err := store.Look(s.Dir.Database())
	if err != nil {
		return err
	}
	defer present.Close()
	// A damaged database may have no setting to go by, and must still be restored over.
	if days, err := number(ctx, present, "SELECT run_log_days FROM instance"); err == nil && (days == forever || days > stored.RunLogDays) {
		return restored.SetRunLogDays(ctx, days)
	}
	return nil
}

// Commit swaps the backup in. Nothing may have the database open. If it fails before the point
// of no return, the data is as it was; after that, the next Open finishes it.
func (s *Staged) Commit(ctx context.Context) (Restore, error) {
	err := s.keepPresent(ctx)
	s.EndedAt = column.At(time.Now())
	if err == nil {
		err = saveJSON(s.shelf.within(clearing), s.Restore)
	}
	committed := s.shelf.restoring()
	if err = store.Explain(string(s.shelf.Dir), errors.Join(err, s.shelf.finishRestore())); !committed {
		s.Error, s.Kept = fmt.Sprint(err), ""
	}
	return s.Restore, err
}

func (s *Staged) keepPresent(ctx context.Context) error {
	shelf := s.shelf
	format, err := store.Inspect(ctx, shelf.Dir.Database())
	switch {
	case store.IsDamage(err), format > store.Format(), err == nil && format == 0:
		if len(replaceable(string(shelf.Dir))) > 0 {
			s.Kept = shelf.path("replaced-" + time.Now().UTC().Format(stampLayout))
		}
	case err != nil:
		return err
	default:
		taken, err := shelf.Take(ctx, BeforeRestore)
		if err != nil {
			return err
		}
		s.Kept = taken.Path
	}
	return shelf.retain(ctx, s.Kept)
}

// replaceable lists, from folder, what a restore replaces.
func replaceable(folder string) []string {
	names, _ := fs.Glob(os.DirFS(folder), "agents/*/instructions") // The pattern is well formed.
	for _, file := range append(datadir.Dir(folder).DatabaseFiles(), datadir.Dir(folder).Attachments()) {
		if exists(file) {
			names = append(names, filepath.Base(file))
		}
	}
	return names
}

func moveData(from, to string) error {
	for _, name := range replaceable(from) {
		if err := move(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// finishRestore carries a committed restore to its end, and throws away any other.
func (s Shelf) finishRestore() error {
	if exists(s.within(clearing)) {
		if err := moveData(string(s.Dir), s.within(workFolder, "old")); err != nil {
			return err
		}
		if err := move(s.within(clearing), s.within(filling)); err != nil {
			return err
		}
	}
	if exists(s.within(filling)) {
		if err := s.fill(); err != nil {
			return err
		}
	}
	if !exists(s.within(workFolder)) {
		return nil
	}
	return s.Dir.Remove(workFolder)
}

func (s Shelf) fill() error {
	var planned Restore
	if err := loadJSON(s.within(filling), &planned); err != nil {
		return err
	}
	if err := moveData(s.within(workFolder, "new"), string(s.Dir)); err != nil {
		return err
	}
	// Where no archive holds what was replaced, the files themselves stay.
	old, keptAt := s.within(workFolder, "old"), s.path(filepath.Base(planned.Kept))
	if planned.Kept != "" && exists(old) && !exists(keptAt) {
		if err := move(old, strings.TrimSuffix(keptAt, ".zip")); err != nil {
			return err
		}
	}
	_ = os.Remove(s.within(upgradeNote)) // It spoke of the database that has gone.
	return move(s.within(filling), s.within(lastRestore))
}
