package run

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// stray is a run on another computer whose end the app has not seen. Its link is gone, and it lives
// on until that computer notices. Only the same agent's next run there can end it sooner.
type stray struct{ issueID, agentID, environmentID string }

func (s stray) fileName() string { return s.agentID + "." + s.environmentID + "." + s.issueID }

// meetsStray reports whether a wake's task may still have a run that the wake's own would not end.
func meetsStray(ctx context.Context, tx *store.Tx, living []stray, pending db.Wake, owner db.Agent) (bool, error) {
	for _, lost := range living {
		if !sameTask(pending, lost.issueID, lost.agentID) {
			continue
		}
		place, placeErr := site.Of(ctx, tx, owner)
		leases, leasesErr := site.Unfinished(ctx, tx, lost.environmentID)
		// The new run would be given another machine.
		undeleted := slices.ContainsFunc(leases, func(lease db.EnvironmentLease) bool {
			return lease.Status == site.PendingCleanup && sameTask(pending, optional.Value(lease.IssueID), lease.AgentID)
		})
		if err := errors.Join(placeErr, leasesErr); err != nil || lost.agentID != owner.ID || lost.environmentID != place.ID || undeleted {
			return true, err
		}
	}
	return false, nil
}

// strays keeps a file for each remote run until it has surely ended, so that a crash forgets none.
// Their time is measured on the monotonic clock, and begins again with each start of the app.
type strays struct {
	folder string
	life   time.Duration
	mu     sync.Mutex
	until  map[stray]time.Time
}

// recall takes each run that an earlier process did not see end for a stray.
func (s *strays) recall() {
	files, err := os.ReadDir(s.folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("the notes of remote runs cannot be read", "error", err)
	}
	for _, file := range files {
		if ids := strings.Split(file.Name(), "."); len(ids) == 3 {
			s.lose(stray{agentID: ids[0], environmentID: ids[1], issueID: ids[2]})
		}
	}
}

// watch is for a run that has ended its predecessors there, and is about to start its program.
func (s *strays) watch(run stray) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.until, run)
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.folder, run.fileName()), nil, 0o600)
}

func (s *strays) lose(run stray) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.until[run] = time.Now().Add(s.life)
}

func (s *strays) forget(run stray) {
	if err := os.Remove(filepath.Join(s.folder, run.fileName())); err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("the note of a remote run stays on disk", "error", err)
	}
}

// living returns those that may still be at work, and the time until the first of them cannot be.
func (s *strays) living() (all []stray, nextEnd time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	nextEnd = s.life
	for run, until := range s.until {
		if left := time.Until(until); left > 0 {
			all, nextEnd = append(all, run), min(nextEnd, left)
		} else {
			delete(s.until, run)
			s.forget(run)
		}
	}
	return all, nextEnd
}
