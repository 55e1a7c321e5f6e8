// Package run turns wakes into runs: it decides when each may start, takes it through
// claim, account, environment, adapter and settle, and picks up after a crash.
//
//	wake ─▶ queued ─▶ running ─▶ succeeded | failed | timed_out | cancelled | interrupted
//	          └─────▶ cancelled
//
// Whatever should happen after a run, a retry included, is a new wake.
package run

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/gateway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/programs"
	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
	"github.com/paperclip-desktop/paperclip-desktop/internal/worktree"
)

// The statuses of a run.
const (
	Queued      = "queued"
	Running     = "running"
	Succeeded   = "succeeded"
	Failed      = "failed"
	TimedOut    = "timed_out"
	Cancelled   = "cancelled"
	Interrupted = "interrupted"
)

const (
	// longestNap bounds a wait for a due time, because timers stand still while the computer sleeps.
	longestNap = time.Minute
	// storeRetryDelay spaces out attempts while the database cannot be written.
	storeRetryDelay = 5 * time.Second
)

// Config is what a Scheduler works with.
type Config struct {
	Store     *store.Store
	Dir       datadir.Dir
	Accounts  *work.Accounts
	Models    *work.ModelLists
	Gateway   *gateway.Gateway
	Sites     site.Opener
	Programs  *programs.Finder
	Worktrees *worktree.Keeper
	// Origin is the address of the runs' own listener, which serves the API and the gateway.
	Origin string
	Policy Policy
	// StrayLife is how long a run on another computer can outlive its link.
	StrayLife time.Duration
}

// Scheduler starts, stops and settles runs.
type Scheduler struct {
	Config

	// setbacks is how many of the clock's the passes have followed. One may have come before the start.
	setbacks int
	workers  sync.WaitGroup
	floods   *throttle
	strays   *strays
	// callsInFlight counts the model calls of all runs that are admitted and not yet booked.
	callsInFlight atomic.Int64
	mu            sync.Mutex
	// slots holds, by run id, each run from its admission until it has settled.
	slots map[string]*slot
}

// slot is a run's share of the instance: one place under the caps, its task, its folder
// and a lease on its account. Slots are not stored: after a crash no run is left to hold one.
type slot struct {
	runID, agentID, issueID, folder, accountID string
	token                                      string
	stop                                       context.CancelCauseFunc
	settled                                    chan struct{}
	secrets                                    atomic.Pointer[[]work.GivenSecret]
	site                                       atomic.Pointer[site.Site]
	// inWorktree says that the run works in its task's worktree, and so takes no turn in folder.
	inWorktree bool
}

// NewScheduler returns a Scheduler that does nothing until Run.
func NewScheduler(config Config) *Scheduler {
	return &Scheduler{
		Config: config, floods: newThrottle(), setbacks: -1, slots: map[string]*slot{},
		strays: &strays{folder: config.Dir.RemoteRuns(), life: config.StrayLife, until: map[stray]time.Time{}},
	}
}

// Run schedules until ctx ends. It then stops the live runs, and returns once each has settled
// with a wake that resumes it. It sleeps until a commit or the next due time; it never polls.
func (s *Scheduler) Run(ctx context.Context) {
	defer s.workers.Wait()
	for {
		var alarm <-chan time.Time
		due, err := s.pass(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			slog.Error("runs cannot be scheduled", "error", err)
			alarm = time.After(storeRetryDelay)
		case due != 0:
			alarm = time.After(min(due.Time().Sub(s.Store.Now()), longestNap))
		}
		select {
		case <-ctx.Done():
			return
		case <-s.Store.Changed():
		case <-alarm:
		}
	}
}

// pass looks at the queue once, and returns when it needs another look, or zero.
func (s *Scheduler) pass(ctx context.Context) (column.Time, error) {
	round := round{taken: s.takenSlots()}
	// A run becomes a stray before it gives up its slot, so in this order none is missed.
	var strayEnd time.Duration
	if round.strays, strayEnd = s.strays.living(); len(round.strays) > 0 {
		round.lookAgainAt(column.At(s.Store.Now().Add(strayEnd + time.Millisecond)))
	}
	var stopping []db.ListStoppingRunsRow
	var setbacks int
	err := s.Store.Write(ctx, func(tx *store.Tx) (err error) {
		if stopping, err = tx.ListStoppingRuns(ctx); err != nil {
			return err
		}
		if setbacks = tx.Setbacks; setbacks != s.setbacks {
			if err := s.followClockBack(ctx, tx); err != nil {
				return err
			}
		}
		if err := round.fireTimers(ctx, tx); err != nil {
			return err
		}
		return round.admit(ctx, tx)
	})
	if err != nil {
		return 0, err
	}
	s.setbacks = setbacks
	for _, row := range stopping {
		if live := s.slotOf(row.ID); live != nil {
			live.stop(errStopRequested)
		}
	}
	for _, admitted := range round.admitted {
		s.launch(ctx, admitted)
	}
	return round.due, nil
}

func (s *Scheduler) launch(ctx context.Context, admitted *slot) {
	runCtx, stop := context.WithCancelCause(ctx)
	admitted.stop, admitted.settled, admitted.token = stop, make(chan struct{}), runTokenPrefix+rand.Text()
	s.mu.Lock()
	s.slots[admitted.runID] = admitted
	s.mu.Unlock()
	s.workers.Go(func() {
		defer stop(nil)
		s.execute(ctx, runCtx, admitted)
		s.mu.Lock()
		delete(s.slots, admitted.runID)
		s.mu.Unlock()
		close(admitted.settled)
		s.Store.Nudge()
	})
}

func (s *Scheduler) takenSlots() []*slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.slots))
}

func (s *Scheduler) slotOf(runID string) *slot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.slots[runID]
}

// persist repeats a write that must not be lost, such as a run's end, until it commits or the
// app quits. What is still unwritten then is found by Recover.
func (s *Scheduler) persist(ctx context.Context, doing string, write func(context.Context, *store.Tx) error) bool {
	uninterrupted := context.WithoutCancel(ctx)
	for {
		err := s.Store.Write(uninterrupted, func(tx *store.Tx) error { return write(uninterrupted, tx) })
		if err == nil {
			return true
		}
		slog.Error("cannot "+doing, "error", err)
		select {
		case <-ctx.Done():
			return false
		case <-time.After(storeRetryDelay):
		}
	}
}
