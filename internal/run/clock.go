package run

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/routine"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// followClockBack brings nearer whatever was planned by a clock that has since been set back, and
// would otherwise wait until the clock had caught up.
func (s *Scheduler) followClockBack(ctx context.Context, tx *store.Tx) error {
	return errors.Join(s.rewindDelays(ctx, tx), rewindTimers(ctx, tx), routine.Rewind(ctx, tx))
}

// rewindDelays ends each delay that is longer than the policy allows, unless its task shows a rate
// limit that was met by the present clock.
func (s *Scheduler) rewindDelays(ctx context.Context, tx *store.Tx) error {
	pending, err := tx.ListPendingWakes(ctx)
	if err != nil {
		return err
	}
	horizon := tx.Now.Add(slices.Max(append(slices.Clip(s.Policy.Retries), s.Policy.LongestDelay)))
	for _, row := range pending {
		if optional.Value(row.NotBefore) <= horizon {
			continue
		}
		shown, err := store.Maybe(tx.GetWait(ctx, optional.Value(row.IssueID)))
		if err == nil && (shown == nil || shown.Kind != wait.RateLimit || shown.Since > tx.Now) {
			row.NotBefore = nil
			err = wake.Save(ctx, tx, row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rewindTimers leaves no agent's timer more than one interval away.
func rewindTimers(ctx context.Context, tx *store.Tx) error {
	agents, err := tx.ListAgentsWithTimers(ctx)
	if err != nil {
		return err
	}
	for _, row := range agents {
		_, settings, unreadable := agent.Settings(row)
		if next := settings.Heartbeat.NextTimer(tx.Now); unreadable == nil && next != nil && *next < *row.NextTimerAt {
			row.NextTimerAt = next
			if err := tx.SaveAgent(ctx, db.SaveAgentParams(row)); err != nil {
				return err
			}
		}
	}
	return nil
}

// sleepThreshold is how far the wall clock must outrun the monotonic one to count as sleep.
const sleepThreshold = 30 * time.Second

// measureSleep relies on the monotonic clock standing still while the computer sleeps.
func measureSleep(wall func() time.Time) (slept func() time.Duration) {
	onWall, start := wall().Round(0), time.Now()
	return func() time.Duration { return wall().Sub(onWall) - time.Since(start) }
}

// excuseSleep keeps a fault that came with the computer's sleep from using up a retry.
func excuseSleep(ended outcome, slept time.Duration) outcome {
	if ended.sequel != retry || slept < sleepThreshold {
		return ended
	}
	return delayed("computer_slept", wait.Offline, "The computer went to sleep during the run. The task goes on in a moment.")
}
