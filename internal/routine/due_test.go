package routine_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/routine"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// office is a company with one agent and one daily routine, on a clock that the test sets.
type office struct {
	t             *testing.T
	data          *store.Store
	now           time.Time
	companyID, id string
	agent         agent.Ref
}

var board = actor.Board()

// nine is the first firing, on 2 March 2026 in Tokyo.
var nine = time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC)

const day = 24 * time.Hour

func open(t *testing.T, concurrency, catchUp string) *office {
	t.Helper()
	data, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = data.Close() })
	o := &office{t: t, data: data, now: nine.Add(-time.Hour)}
	o.companyID = do(o, func(ctx context.Context, tx *store.Tx) (company.Company, error) {
		return company.Create(ctx, tx, board, company.NewCompany{Name: "Lantern Maps"})
	}).ID
	o.agent.ID = do(o, func(ctx context.Context, tx *store.Tx) (string, error) {
		row, err := agent.Draft(ctx, tx, o.companyID, agent.NewAgent{Name: "Mara"}, agent.Usual)
		return row.ID, cmp.Or(err, agent.Save(ctx, tx, board, &row, "agent.created", nil))
	})
	o.id = do(o, func(ctx context.Context, tx *store.Tx) (routine.Routine, error) {
		return routine.Create(ctx, tx, board, o.companyID, routine.NewRoutine{
			Title: "Report of {{date}}", AssigneeAgentID: &o.agent.ID, ConcurrencyPolicy: concurrency, CatchUpPolicy: catchUp,
			Triggers: []routine.NewTrigger{{Kind: routine.Schedule, CronExpression: "0 9 * * *", Timezone: "Asia/Tokyo"}},
		})
	}).ID
	return o
}

func do[T any](o *office, rule func(context.Context, *store.Tx) (T, error)) T {
	o.t.Helper()
	result, err := store.Value(o.t.Context(), o.data.Write, func(tx *store.Tx) (T, error) {
		tx.Now = column.At(o.now)
		return rule(o.t.Context(), tx)
	})
	if err != nil {
		o.t.Fatal(err)
	}
	return result
}

// at looks at the schedules twice, as the scheduler does after any commit, and returns the next due time.
func (o *office) at(now time.Time) column.Time {
	o.t.Helper()
	o.now = now
	do(o, routine.FireDue)
	return do(o, routine.FireDue)
}

func (o *office) history() []routine.Run {
	o.t.Helper()
	return do(o, func(ctx context.Context, tx *store.Tx) ([]routine.Run, error) {
		return routine.Runs(ctx, tx, board, o.id, routine.HistoryPage{Limit: 200})
	})
}

// expect compares the history, oldest first, with entries such as "skipped×3", which stands for three missed firings.
func (o *office) expect(want string) {
	o.t.Helper()
	var got []string
	for _, run := range slices.Backward(o.history()) {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s×%d", run.Status, run.Missed), "×0"))
	}
	if strings.Join(got, " ") != want {
		o.t.Fatalf("the history is %q, want %q", got, want)
	}
}

func (o *office) openTasks() []db.Issue {
	o.t.Helper()
	return do(o, func(ctx context.Context, tx *store.Tx) ([]db.Issue, error) {
		return tx.ListOpenIssuesOfAgent(ctx, &o.agent.ID)
	})
}

// finish closes the one open task, which must have the given title.
func (o *office) finish(title string) {
	o.t.Helper()
	tasks := o.openTasks()
	if len(tasks) != 1 || tasks[0].Title != title {
		o.t.Fatalf("the open tasks are %v, want only %q", tasks, title)
	}
	do(o, func(ctx context.Context, tx *store.Tx) (any, error) {
		return task.Update(ctx, tx, board, tasks[0].ID, task.Change{Status: new(task.Done)})
	})
}

func (o *office) change(change routine.Change) routine.Routine {
	o.t.Helper()
	return do(o, func(ctx context.Context, tx *store.Tx) (routine.Routine, error) {
		return routine.Update(ctx, tx, board, o.id, change)
	})
}

func TestAScheduleFiresOnceAtItsTime(t *testing.T) {
	t.Parallel()
	o := open(t, routine.AlwaysEnqueue, routine.EnqueueMissed)
	if next := o.at(nine.Add(-time.Second)); next != column.At(nine) {
		t.Fatalf("the next firing is at %v", next.Time())
	}
	o.expect("")
	o.at(nine)
	// Setting the clock back does not bring the firing round again.
	o.at(nine.Add(-time.Hour))
	o.at(nine.Add(time.Minute))
	o.finish("Report of 2026-03-02")
	o.expect("completed")
}

func TestAClockThatIsSetBackRepeatsFiringsOnlyIfItWasFarOut(t *testing.T) {
	t.Parallel()
	for back, want := range map[time.Duration]time.Time{2 * time.Hour: nine.Add(day), 400*day + time.Hour: nine.Add(-400 * day)} {
		o := open(t, routine.AlwaysEnqueue, routine.EnqueueMissed)
		o.at(nine)
		o.now = nine.Add(-back)
		do(o, func(ctx context.Context, tx *store.Tx) (any, error) { return nil, routine.Rewind(ctx, tx) })
		if next := o.at(o.now); next != column.At(want) {
			t.Errorf("set back by %v, it is next due at %v, want %v", back, next.Time(), want)
		}
		o.expect("issue_created")
	}
}

func TestConcurrencyPolicies(t *testing.T) {
	t.Parallel()
	for policy, want := range map[string]string{
		routine.Coalesce: "issue_created coalesced", routine.SkipIfActive: "issue_created skipped", routine.AlwaysEnqueue: "issue_created issue_created",
	} {
		o := open(t, policy, routine.SkipMissed)
		o.at(nine)
		o.at(nine.Add(day))
		o.expect(want)
	}
}

func TestAFailedTaskDoesNotHoldUpTheNextButOneThatWaitsDoes(t *testing.T) {
	t.Parallel()
	for kind, want := range map[string]string{wait.Failed: "issue_created issue_created", wait.Account: "issue_created coalesced"} {
		o := open(t, routine.Coalesce, routine.SkipMissed)
		o.at(nine)
		first := o.openTasks()[0]
		do(o, func(ctx context.Context, tx *store.Tx) (any, error) {
			pending, err := wake.Find(ctx, tx, o.agent.ID, first.ID)
			return nil, cmp.Or(err, wake.Skip(ctx, tx, *pending), task.Hold(ctx, tx, first, task.Blocked, wait.Reason{Kind: kind, Message: "Held."}))
		})
		o.at(nine.Add(day))
		o.expect(want)
	}
}

func TestWakingFromSleepGivesNoBurst(t *testing.T) {
	t.Parallel()
	late, prompt := 3*day+time.Hour, 3*day+time.Minute
	for _, c := range []struct {
		concurrency, catchUp string
		slept                time.Duration
		want                 string
	}{
		{routine.AlwaysEnqueue, routine.SkipMissed, late, "skipped×4"},
		{routine.AlwaysEnqueue, routine.SkipMissed, prompt, "skipped×3 issue_created"},
		{routine.Coalesce, routine.EnqueueMissed, late, "issue_created×4"},
		{routine.SkipIfActive, routine.EnqueueMissed, time.Hour, "issue_created×1"},
		{routine.AlwaysEnqueue, routine.EnqueueMissed, late, "issue_created×1 received×1 received×1 received×1"},
		{routine.AlwaysEnqueue, routine.EnqueueMissed, 399 * day, "skipped×375 issue_created×1" + strings.Repeat(" received×1", 24)},
	} {
		o := open(t, c.concurrency, c.catchUp)
		if next := o.at(nine.Add(c.slept)); next.Time() != nine.Add(c.slept.Truncate(day)+day) {
			t.Fatalf("%+v: the next firing is at %v", c, next.Time())
		}
		o.expect(c.want)
	}
}

func TestMissedFiringsAreWorkedOffInTurn(t *testing.T) {
	t.Parallel()
	o := open(t, routine.AlwaysEnqueue, routine.EnqueueMissed)
	o.at(nine.Add(2*day + time.Hour))
	o.finish("Report of 2026-03-02")
	o.at(nine.Add(3 * day))
	o.finish("Report of 2026-03-03")
	o.change(routine.Change{Status: new(routine.Paused)})
	if next := o.at(o.now); next != 0 {
		t.Fatalf("with no active routine, the scheduler is to wake at %v", next.Time())
	}
	o.now = nine.Add(9*day + time.Hour)
	o.change(routine.Change{Status: new(routine.Active)})
	o.at(o.now)
	o.expect("completed×1 completed×1 skipped×1 skipped×1")
}

func TestACrashDuringAFiringGivesOneTask(t *testing.T) {
	t.Parallel()
	o := open(t, routine.AlwaysEnqueue, routine.SkipMissed)
	crash := errors.New("crash")
	err := o.data.Write(t.Context(), func(tx *store.Tx) error {
		tx.Now = column.At(nine)
		_, err := routine.FireDue(t.Context(), tx)
		return cmp.Or(err, crash)
	})
	if !errors.Is(err, crash) {
		t.Fatal(err)
	}
	o.expect("")
	o.at(nine.Add(time.Minute))
	o.finish("Report of 2026-03-02")
	o.expect("completed")
}

func TestAnObstacleIsShownAndMakesNoTask(t *testing.T) {
	t.Parallel()
	for want, statement := range map[string]string{
		"Mara is paused":       "UPDATE agents SET status = 'paused'",
		"Mara was terminated":  "UPDATE agents SET status = 'terminated'",
		"No agent is assigned": "DELETE FROM agents",
		"“Atlas” is archived": `INSERT INTO projects (id, company_id, name, status, use_worktrees, archived_at, created_at, updated_at)
			SELECT 'p', id, 'Atlas', 'planned', FALSE, 1, 1, 1 FROM companies; UPDATE routines SET project_id = 'p'`,
		"company is paused":     "UPDATE companies SET status = 'paused'",
		"company is archived":   "UPDATE companies SET status = 'archived'",
		"Everything is paused.": "UPDATE instance SET paused = TRUE",
	} {
		o := open(t, routine.AlwaysEnqueue, routine.EnqueueMissed)
		do(o, func(ctx context.Context, tx *store.Tx) (any, error) { return tx.SQL.ExecContext(ctx, statement) })
		o.at(nine)
		o.expect("skipped")
		shown := o.change(routine.Change{})
		if !strings.Contains(*shown.Obstacle, want) || *shown.LastRun.FailureReason != *shown.Obstacle {
			t.Errorf("the obstacle is %q and the firing says %q, want %q", *shown.Obstacle, *shown.LastRun.FailureReason, want)
		}
	}
}

func TestAFiringThatCannotBeMadeFailsAlone(t *testing.T) {
	t.Parallel()
	o := open(t, routine.AlwaysEnqueue, routine.SkipMissed)
	o.change(routine.Change{Variables: []routine.Variable{{Name: "region"}}})
	o.at(nine)
	if reason := *o.history()[0].FailureReason; !strings.Contains(reason, "region has no value") {
		t.Fatal(reason)
	}
	do(o, func(ctx context.Context, tx *store.Tx) (any, error) {
		return tx.SQL.ExecContext(ctx, "UPDATE routine_triggers SET timezone = 'Atlantis/Gone'")
	})
	if next := o.at(nine.Add(day)); next != 0 {
		t.Fatalf("a schedule with no zone is due at %v", next.Time())
	}
	o.expect("failed failed")
}
