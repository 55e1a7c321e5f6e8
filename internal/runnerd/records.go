package runnerd

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
)

const recordSuffix = ".run"

// Records is a folder with an empty file for each run that may still have processes, by which
// they are found when their supervisor is gone. Nothing is synced, since whatever loses an
// unsynced file ends the processes too.
type Records struct {
	dir string
}

// Record is one such file. It is locked for as long as the process that added it lives.
type Record struct {
	// Mark derives from the whole path, so that a copy of the folder has no claim on the original's runs.
	Mark proctree.Mark

	path string
	lock *os.File
}

// OpenRecords makes dir if it is missing.
func OpenRecords(dir string) (Records, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Records{}, err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Records{}, err
	}
	dir, err = filepath.EvalSymlinks(dir)
	return Records{dir: dir}, err
}

func (r Records) named(name string) Record {
	path := filepath.Join(r.dir, name)
	return Record{path: path, Mark: proctree.NewMark(path)}
}

// Add records a run in a series, which is a name that the runs of one piece of work share.
func (r Records) Add(series string) (added Record, err error) {
	draft := series + rand.Text()
	added = r.named(draft + recordSuffix)
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return added, err
	}
	if added.lock, err = os.OpenFile(filepath.Join(r.dir, draft), os.O_CREATE|os.O_RDWR, 0o600); err != nil {
		return added, err
	}
	// Where there are no locks, no record counts as abandoned. It is named only now, so that no sweep finds it unlocked.
	_ = syscall.Flock(int(added.lock.Fd()), syscall.LOCK_EX)
	if err := os.Rename(added.lock.Name(), added.path); err != nil {
		return added, errors.Join(err, added.lock.Close())
	}
	return added, nil
}

// Remove may fail harmlessly: a stale record costs the next sweep one search.
func (r Record) Remove() { _, _ = os.Remove(r.path), r.lock.Close() }

// End ends the run's processes, for a caller that has seen its supervisor die.
func (r Record) End() { endMarked(r.Mark).Reap() }

func (r Record) abandoned() bool {
	file, err := os.Open(r.path)
	if err != nil {
		return false
	}
	defer file.Close()
	return syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) == nil
}

// Sweep ends the runs in a series, or all runs if that is empty, along with a supervisor that is
// still winding one down. It also ends any run whose record's owner has died.
func (r Records) Sweep(series string) error {
	entries, err := os.ReadDir(r.dir)
	if err != nil {
		return err
	}
	var marks []proctree.Mark
	var stale []Record
	for _, entry := range entries {
		name := entry.Name()
		if found := r.named(name); strings.HasSuffix(name, recordSuffix) && (strings.HasPrefix(name, series) || found.abandoned()) {
			marks, stale = append(marks, found.Mark), append(stale, found)
		}
	}
	if len(marks) > 0 {
		endMarked(marks...)
	}
	for _, found := range stale {
		found.Remove()
	}
	return nil
}

// endMarked ends the processes that carry one of the marks, and their descendants.
func endMarked(marks ...proctree.Mark) *proctree.Tree {
	tree := proctree.New(func(p proctree.Process) bool { return proctree.HasMark(p.PID, marks...) })
	grace, cancel := context.WithTimeout(context.Background(), ShortGrace)
	defer cancel()
	err := tree.End(grace.Done())
	if err == nil {
		// A process that forked and exited during the last reading shows in the next.
		err = tree.End(grace.Done())
	}
	if err != nil {
		slog.Warn("a process outlives its run", "error", err)
	}
	return tree
}
