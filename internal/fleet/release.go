package fleet

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/site"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	releaseTimeout = 5 * time.Minute
	// A machine that could not be deleted is tried again after this long, doubling up to the second.
	firstRetry, longestRetry = 15 * time.Second, 15 * time.Minute
)

// Release implements site.Opener. Whatever cannot be done now is left for the sweep.
func (f *Fleet) Release(ctx context.Context, request site.Request, holdsWork bool) {
	if !site.HasMachines(request.Environment) {
		return
	}
	lease := request.Lease
	if holdsWork && lease.LeasePolicy == site.Ephemeral {
		lease.LeasePolicy = site.RetainOnFailure
	}
	keep := lease.LeasePolicy != site.Ephemeral && lease.ProviderLeaseID != nil
	if f.settleLease(ctx, request.Environment, lease, keep) != nil {
		f.SweepSoon()
	}
}

// settleLease stops or deletes a machine, and records what came of that.
func (f *Fleet) settleLease(ctx context.Context, row db.Environment, lease db.EnvironmentLease, keep bool) error {
	limited, cancel := context.WithTimeout(ctx, releaseTimeout)
	defer cancel()
	serving, err := f.kindOf(row)
	var t target
	if err == nil {
		t, err = f.targetOf(limited, row, lease.CompanyID)
	}
	if err == nil {
		err = serving.release(limited, t, lease, !keep)
	}
	lease.FailureReason = nil
	switch {
	case keep:
		// One that could not be stopped stops by itself when it is idle.
		lease.Status, err = site.Retained, nil
	case err != nil:
		lease.Status, lease.CleanupStatus, lease.FailureReason = site.PendingCleanup, new("failed"), new(text.Line(err.Error(), 500))
	default:
		lease.Status, lease.CleanupStatus = site.Released, new("success")
	}
	return errors.Join(err, f.noteMachine(ctx, &lease))
}

// SweepSoon has Run look for machines to delete, such as those that were kept for an agent who has gone.
func (f *Fleet) SweepSoon() {
	select {
	case f.due <- struct{}{}:
	default:
	}
}

// Run deletes the machines that no run has, until ctx ends: at once those that an earlier process
// left, and later those that could not be deleted. With none, it sets no timer.
func (f *Fleet) Run(ctx context.Context) {
	for wait := firstRetry; ; {
		var again <-chan time.Time
		if err := f.sweep(ctx, "", false); err != nil && ctx.Err() == nil {
			slog.Warn("a machine is not deleted yet", "error", err)
			again, wait = time.After(wait), min(2*wait, longestRetry)
		} else {
			wait = firstRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-f.due:
		case <-again:
		}
	}
}

// sweep is for one environment, or for all if that is empty. It deletes the machines that are kept,
// too, if it is told to or if their agents have gone.
func (f *Fleet) sweep(ctx context.Context, environmentID string, kept bool) error {
	f.sweeping.Lock()
	defer f.sweeping.Unlock()
	var leases []db.EnvironmentLease
	rows := map[string]db.Environment{}
	err := f.Store.Read(ctx, func(tx *store.Tx) error {
		unfinished, err := site.Unfinished(ctx, tx, environmentID)
		for _, lease := range unfinished {
			owner, ownerErr := store.Maybe(tx.GetAgent(ctx, lease.AgentID))
			row, rowErr := tx.GetEnvironment(ctx, lease.EnvironmentID)
			if err = errors.Join(err, ownerErr, rowErr); lease.Status == site.PendingCleanup || (lease.Status == site.Retained && (kept || owner == nil)) {
				leases, rows[row.ID] = append(leases, lease), row
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, lease := range leases {
		err = errors.Join(err, f.settleLease(ctx, rows[lease.EnvironmentID], lease, false))
	}
	return err
}
