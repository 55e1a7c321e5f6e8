package routine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/schedule"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// Routine is a routine as the API shows it.
type Routine struct {
	db.Routine
	Variables []Variable `json:"variables"`
	Triggers  []Trigger  `json:"triggers"`
	LastRun   *Run       `json:"lastRun"`
	// Obstacle says why the routine would make no task at its next scheduled time, its own status aside.
	Obstacle *string `json:"obstacle"`
	// PendingApprovalID is set while an agent waits for the board to turn the routine on.
	PendingApprovalID *string `json:"pendingApprovalId"`
}

// Trigger is a trigger as the API shows it.
type Trigger struct {
	db.RoutineTrigger
	// Description is a schedule in words.
	Description *string `json:"description"`
	// NeedsSecret marks a webhook that refuses every call until it is given a new secret.
	NeedsSecret bool `json:"needsSecret"`
}

// Run is one firing as the API shows it. Its status follows the task that it made.
type Run struct {
	db.RoutineRun
	LinkedIssue *LinkedIssue `json:"linkedIssue"`
}

// LinkedIssue is the task that a firing made, or found under way.
type LinkedIssue struct {
	ID         string `json:"id"`
	Identifier string `json:"identifier"`
	Title      string `json:"title"`
	Status     string `json:"status" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"`
}

// Get is for anyone in the company.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (Routine, error) {
	row, err := find(ctx, tx, by, id)
	if err != nil {
		return Routine{}, err
	}
	return show(ctx, tx, by, row)
}

// List is for anyone in the company. It includes archived routines.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]Routine, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	rows, err := tx.ListRoutines(ctx, companyID)
	if err != nil {
		return nil, err
	}
	return store.Each(rows, func(row db.Routine) (Routine, error) { return show(ctx, tx, by, row) })
}

// HistoryPage selects part of a routine's history.
type HistoryPage struct {
	Limit  int64 `query:"limit" minimum:"1" default:"50" doc:"At most 200 are returned."`
	Offset int64 `query:"offset" minimum:"0"`
}

const maxHistoryPage = 200

// Runs is for anyone in the company. It returns a routine's firings, newest first.
func Runs(ctx context.Context, tx *store.Tx, by actor.Actor, id string, page HistoryPage) ([]Run, error) {
	if _, err := find(ctx, tx, by, id); err != nil {
		return nil, err
	}
	return history(ctx, tx, id, page)
}

func history(ctx context.Context, tx *store.Tx, id string, page HistoryPage) ([]Run, error) {
	rows, err := tx.ListRoutineRuns(ctx, db.ListRoutineRunsParams{RoutineID: id, Limit: min(page.Limit, maxHistoryPage), Offset: page.Offset})
	if err != nil {
		return nil, err
	}
	return store.Each(rows, func(row db.RoutineRun) (Run, error) { return showRun(ctx, tx, row) })
}

func show(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Routine) (Routine, error) {
	variables, variablesErr := variablesOf(row)
	triggers, triggersErr := tx.ListRoutineTriggers(ctx, row.ID)
	latest, historyErr := history(ctx, tx, row.ID, HistoryPage{Limit: 1})
	blocked, obstacleErr := obstacleOf(ctx, tx, row)
	asked, requestErr := pendingRequest(ctx, tx, row)
	shown := Routine{Routine: row, Variables: variables, Triggers: []Trigger{}, Obstacle: optional.Of(blocked.message)}
	for _, trigger := range triggers {
		shown.Triggers = append(shown.Triggers, showTrigger(by, trigger))
	}
	if shown.Obstacle == nil {
		shown.Obstacle = unfilledBlank(row, triggers, tx.Now)
	}
	if len(latest) > 0 {
		shown.LastRun = &latest[0]
	}
	if asked != nil {
		shown.PendingApprovalID = &asked.ID
	}
	return shown, errors.Join(variablesErr, triggersErr, historyErr, obstacleErr, requestErr)
}

// unfilledBlank says why every firing of a routine's schedules would fail, or is nil.
func unfilledBlank(row db.Routine, triggers []db.RoutineTrigger, now column.Time) *string {
	if !slices.ContainsFunc(triggers, func(trigger db.RoutineTrigger) bool { return trigger.Kind == Schedule && trigger.Enabled }) {
		return nil
	}
	if _, _, err := render(row, nil, now.Time()); err != nil {
		return new(err.Error() + " A schedule gives none, so set a default.")
	}
	return nil
}

// showTrigger keeps a webhook's address from agents.
func showTrigger(by actor.Actor, row db.RoutineTrigger) Trigger {
	if by.IsAgent() {
		row.PublicID = nil
	}
	return Trigger{RoutineTrigger: row, Description: wordsOf(row), NeedsSecret: Signed(row) && row.KeyID == nil}
}

func showRun(ctx context.Context, tx *store.Tx, row db.RoutineRun) (Run, error) {
	if row.LinkedIssueID == nil {
		return Run{RoutineRun: row}, nil
	}
	issue, err := tx.GetIssue(ctx, *row.LinkedIssueID)
	switch {
	case row.Status != issueCreated:
	case issue.Status == task.Done:
		row.Status, row.CompletedAt = completed, issue.CompletedAt
	case issue.Status == task.Cancelled:
		row.Status, row.CompletedAt, row.FailureReason = failed, issue.CancelledAt, new("Its task was cancelled.")
	}
	return Run{RoutineRun: row, LinkedIssue: &LinkedIssue{ID: issue.ID, Identifier: issue.Identifier, Title: issue.Title, Status: issue.Status}}, err
}

// PreviewQuery is a schedule that is being written.
type PreviewQuery struct {
	CronExpression string `query:"cronExpression" maxLength:"500"`
	Timezone       string `query:"timezone" default:"UTC"`
}

// Preview is a schedule in words, with its next firings.
type Preview struct {
	Description string        `json:"description"`
	NextRuns    []column.Time `json:"nextRuns"`
}

const previewedRuns = 3

// PreviewSchedule is for anyone.
func PreviewSchedule(query PreviewQuery, now time.Time) (Preview, error) {
	times, err := schedule.Parse(query.CronExpression, query.Timezone)
	if err != nil {
		return Preview{}, err
	}
	preview := Preview{Description: times.String()}
	for range previewedRuns {
		now = times.Next(now)
		preview.NextRuns = append(preview.NextRuns, column.At(now))
	}
	return preview, nil
}
