package backup

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/trim"
)

const (
	day = 24 * time.Hour
	// settleTime keeps a backup that is due from competing with the start.
	settleTime = 20 * time.Second
	// longestNap bounds a wait, because timers stand still while the computer sleeps.
	longestNap = time.Hour
	retryDelay = 10 * time.Minute

	// Updated is the event for any change to a Status.
	Updated = "backups.updated"
)

var errRestoring = fault.New(fault.Conflict, "A backup is being restored. Try again once that has finished.")

// Service looks after the backups of a running app. Its methods are for the board.
type Service struct {
	Shelf
	Store *store.Store
	// Swap has the app stop, commit staged and start again. It does not wait for that.
	Swap func(staged *Staged)
	// Discard deletes the keychain items among keyIDs that the database does not use.
	Discard func(ctx context.Context, instanceID string, keyIDs []string) error

	// changing is held for each change to the shelf, and guards swapping.
	changing sync.Mutex
	swapping bool
	problem  atomic.Pointer[string]
}

// Status is the state of an app's backups.
type Status struct {
	Folder  string   `json:"folder"`
	Backups []Backup `json:"backups"`
	Problem *string  `json:"problem" doc:"Why the daily backup is overdue."`
}

// Status lists the backups.
func (s *Service) Status() Status {
	return Status{Folder: s.Dir.Backups(), Backups: s.List(), Problem: s.problem.Load()}
}

func change[T any](s *Service, do func() (T, error)) (nothing T, err error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	if s.swapping {
		return nothing, errRestoring
	}
	return do()
}

// TakeNow adds a backup.
func (s *Service) TakeNow(ctx context.Context, kind Kind) (Backup, error) {
	defer s.announce()
	taken, err := change(s, func() (Backup, error) { return s.Take(ctx, kind) })
	s.Store.Observe(err)
	if err == nil {
		s.problem.Store(nil)
	}
	return taken, err
}

// Upload adds an archive from elsewhere, for Restore to name.
func (s *Service) Upload(ctx context.Context, content io.Reader) (Backup, error) {
	defer s.announce()
	return change(s, func() (Backup, error) { return s.Receive(ctx, content) })
}

// Delete removes a backup.
func (s *Service) Delete(ctx context.Context, name string) error {
	defer s.announce()
	defer s.tidy(ctx)
	_, err := change(s, func() (Backup, error) {
		found, err := s.Find(name)
		if err != nil {
			return found, err
		}
		return found, os.Remove(found.Path)
	})
	return err
}

// Restore checks the backup at file and returns the id of its restore, which then begins.
func (s *Service) Restore(ctx context.Context, file string) (id string, err error) {
	return change(s, func() (string, error) {
		staged, err := s.Stage(ctx, file)
		if err != nil {
			return "", err
		}
		s.swapping = true
		s.Swap(staged)
		return staged.ID, nil
	})
}

func (s *Service) announce() { s.Store.Events.Publish("", Updated, struct{}{}) }

// Run takes the daily backups until ctx ends.
func (s *Service) Run(ctx context.Context) {
	for nap := settleTime; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(nap):
		}
		nap = s.Pass(ctx, time.Now())
		// A backup, like the start before it, leaves megabytes of garbage that an idle process would keep.
		trim.Memory()
	}
}

// Pass takes a daily backup if one is due by the wall clock, and returns when to look again.
func (s *Service) Pass(ctx context.Context, now time.Time) time.Duration {
	s.tidy(ctx)
	for _, one := range s.shelved() {
		// One from the future was taken by a wrong clock.
		if age := now.Sub(one.CreatedAt.Time()); one.Kind == Daily && age >= 0 && age < day {
			return min(day-age, longestNap)
		}
	}
	inUse, err := store.Value(ctx, s.Store.Read, func(tx *store.Tx) (bool, error) { return tx.HasAnyCompany(ctx) })
	if err == nil && !inUse {
		return retryDelay
	}
	if _, err = s.TakeNow(ctx, Daily); err == nil {
		return longestNap
	}
	if ctx.Err() == nil && !errors.Is(err, errRestoring) {
		slog.Warn("the daily backup was not taken", "error", err)
		s.problem.Store(new(err.Error()))
		s.announce()
	}
	return retryDelay
}

func (s *Service) tidy(ctx context.Context) {
	s.changing.Lock()
	defer s.changing.Unlock()
	if s.swapping {
		return
	}
	s.removePartials()
	err := s.Release(func(instanceID string, keyIDs []string) error { return s.Discard(ctx, instanceID, keyIDs) })
	if err != nil && ctx.Err() == nil && fault.KindOf(err) != fault.Unavailable {
		slog.Warn("keys of replaced data are not deleted yet", "error", err)
	}
}
