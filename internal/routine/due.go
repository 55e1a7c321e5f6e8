package routine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const (
	// grace is how late a firing may be and still count as on time.
	grace = 5 * time.Minute
	// maxCatchUp is the most missed firings of one routine that are made up for.
	maxCatchUp = 25
)

// FireDue fires the schedules that are due by the wall clock, and returns when the next one is, or
// zero if there is none. A schedule moves on in the transaction that makes its task, so a crash
// gives both or neither.
func FireDue(ctx context.Context, tx *store.Tx) (column.Time, error) {
	due, err := tx.ListDueRoutineTriggers(ctx, &tx.Now)
	if err != nil {
		return 0, err
	}
	for _, trigger := range due {
		if err := fireSchedule(ctx, tx, trigger); err != nil {
			return 0, err
		}
	}
	behind, err := tx.ListRoutinesCatchingUp(ctx)
	if err != nil {
		return 0, err
	}
	for _, id := range behind {
		if err := catchUp(ctx, tx, id); err != nil {
			return 0, err
		}
	}
	next, err := store.Maybe(tx.GetNextRoutineTrigger(ctx))
	if next == nil {
		return 0, err
	}
	return *next.NextRunAt, nil
}

// Rewind counts afresh from now each schedule that a wrong clock has left in the future.
func Rewind(ctx context.Context, tx *store.Tx) error {
	armed, err := tx.ListDueRoutineTriggers(ctx, new(column.Time(math.MaxInt64)))
	if err != nil {
		return err
	}
	for _, trigger := range armed {
		if times, err := scheduleOf(trigger); err != nil || !times.Stranded(trigger.NextRunAt.Time(), tx.Now.Time()) {
			continue
		}
		row, err := tx.GetRoutine(ctx, trigger.RoutineID)
		if err != nil {
			return err
		}
		if err := arm(ctx, tx, row, trigger); err != nil {
			return err
		}
	}
	return nil
}

func fireSchedule(ctx context.Context, tx *store.Tx, trigger db.RoutineTrigger) error {
	row, err := tx.GetRoutine(ctx, trigger.RoutineID)
	if err != nil {
		return err
	}
	at := func(moment time.Time, missed int) *firing {
		f := newFiring(tx, actor.System(), row, Schedule)
		f.run.TriggerID, f.run.TriggeredAt, f.run.Missed = &trigger.ID, column.At(moment), int64(missed)
		return &f
	}
	times, err := scheduleOf(trigger)
	if err != nil {
		// Its time zone is no longer known. That must not hold up other work.
		trigger.Enabled = false
		return cmp.Or(arm(ctx, tx, row, trigger), at(tx.Now.Time(), 0).end(ctx, tx, failed, err.Error()))
	}
	waiting, waitingErr := tx.ListWaitingRoutineRuns(ctx, row.ID)
	if err := errors.Join(waitingErr, arm(ctx, tx, row, trigger)); err != nil {
		return err
	}
	count, latest := times.Due(trigger.NextRunAt.Time(), tx.Now.Time(), maxCatchUp+1)
	onTime := tx.Now.Time().Sub(latest[len(latest)-1]) <= grace
	var kept int
	why := "The app was closed or the computer was asleep."
	switch {
	case row.CatchUpPolicy == SkipMissed && !onTime:
	case row.CatchUpPolicy == SkipMissed, count == 1 && len(waiting) == 0 && onTime:
		kept = 1
	case row.ConcurrencyPolicy != AlwaysEnqueue:
		// All but one would find that one under way, so it stands for them all.
		return at(latest[len(latest)-1], count).onSchedule(ctx, tx)
	default:
		kept = min(count, maxCatchUp-len(waiting))
		why += fmt.Sprintf(" At most %d firings are made up for.", maxCatchUp)
	}
	if dropped := count - kept; dropped > 0 {
		if err := at(latest[len(latest)-kept-1], dropped).end(ctx, tx, skipped, why); err != nil {
			return err
		}
	}
	if kept == 1 && onTime && len(waiting) == 0 {
		return at(latest[len(latest)-1], 0).onSchedule(ctx, tx)
	}
	for _, moment := range latest[len(latest)-kept:] {
		if err := at(moment, 1).end(ctx, tx, received, ""); err != nil {
			return err
		}
	}
	return nil
}

// catchUp makes the task of a routine's oldest waiting firing once no other is under way, so that
// missed firings are worked off one at a time.
func catchUp(ctx context.Context, tx *store.Tx, routineID string) error {
	row, routineErr := tx.GetRoutine(ctx, routineID)
	_, underWay, err := openTasks(ctx, tx, routineID)
	if err := errors.Join(routineErr, err); err != nil || (underWay != "" && row.Status == Active) {
		return err
	}
	waiting, err := tx.ListWaitingRoutineRuns(ctx, routineID)
	if err != nil {
		return err
	}
	for _, run := range waiting {
		f := firing{by: actor.System(), routine: row, run: run}
		if err := f.onSchedule(ctx, tx); err != nil || f.run.Status == issueCreated {
			return err
		}
	}
	return nil
}

// onSchedule fires with nobody to tell of a refusal but the history. During a pause it makes no
// task, so that resuming does not set off all that fell due meanwhile.
func (f *firing) onSchedule(ctx context.Context, tx *store.Tx) error {
	blocked, obstacleErr := obstacleOf(ctx, tx, f.routine)
	trigger, err := store.Maybe(tx.GetRoutineTrigger(ctx, optional.Value(f.run.TriggerID)))
	switch err := errors.Join(obstacleErr, err); {
	case err != nil:
		return err
	case f.routine.Status != Active:
		return f.end(ctx, tx, skipped, errNotActive(f.routine).Error())
	case trigger == nil || !trigger.Enabled:
		return f.end(ctx, tx, skipped, "Its schedule was turned off or removed.")
	case blocked.message != "":
		return f.end(ctx, tx, skipped, blocked.message)
	}
	times, err := scheduleOf(*trigger)
	if err == nil {
		f.zone = times.Zone()
		err = f.dispatch(ctx, tx)
	}
	switch {
	case err == nil:
		return f.record(ctx, tx)
	case fault.KindOf(err) != fault.Internal:
		return f.end(ctx, tx, failed, err.Error())
	default:
		return err
	}
}

// end records a firing that makes no task now.
func (f *firing) end(ctx context.Context, tx *store.Tx, status, reason string) error {
	f.run.Status, f.run.FailureReason = status, optional.Of(reason)
	return f.record(ctx, tx)
}
