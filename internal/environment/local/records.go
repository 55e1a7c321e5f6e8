package local

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/proctree"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runnerd"
)

const recordSuffix = ".run"

// records is a folder with an empty file for each run that may still have processes.
// Nothing is synced, since whatever loses an unsynced file ends the processes too.
type records struct {
	dir string
}

// record is one such file. The mark derives from its whole path, so that a copy of a data
// folder has no claim on the original's runs.
type record struct {
	path string
	mark proctree.Mark
}

func openRecords(dir string) (records, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return records{}, err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return records{}, err
	}
	dir, err = filepath.EvalSymlinks(dir)
	return records{dir: dir}, err
}

func (r records) named(name string) record {
	path := filepath.Join(r.dir, name)
	return record{path: path, mark: proctree.NewMark(path)}
}

func (r records) add() (record, error) {
	added := r.named(rand.Text() + recordSuffix)
	return added, errors.Join(os.MkdirAll(r.dir, 0o700), os.WriteFile(added.path, nil, 0o600))
}

// remove may fail harmlessly: a stale record costs the next start one search.
func (r record) remove() { _ = os.Remove(r.path) }

// sweep ends every recorded run, along with a supervisor that is still winding one down.
func (r records) sweep() error {
	entries, err := os.ReadDir(r.dir)
	if err != nil {
		return err
	}
	var marks []proctree.Mark
	var stale []record
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), recordSuffix) {
			found := r.named(entry.Name())
			marks, stale = append(marks, found.mark), append(stale, found)
		}
	}
	if len(marks) > 0 {
		endMarked(marks...)
	}
	for _, found := range stale {
		found.remove()
	}
	return nil
}

// endMarked ends the processes that carry one of the marks, and their descendants.
func endMarked(marks ...proctree.Mark) *proctree.Tree {
	tree := proctree.New(func(p proctree.Process) bool { return proctree.HasMark(p.PID, marks...) })
	grace, cancel := context.WithTimeout(context.Background(), runnerd.ShortGrace)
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
