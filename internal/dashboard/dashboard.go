// Package dashboard sums a company up: who is working on what, what waits, and what it has cost.
package dashboard

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/inbox"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

const (
	chartDays = 14
	day       = 24 * time.Hour
)

// Dashboard is Paperclip's record, with working and inboxCount added.
type Dashboard struct {
	CompanyID        string       `json:"companyId"`
	Agents           Agents       `json:"agents"`
	Tasks            Tasks        `json:"tasks"`
	Costs            Costs        `json:"costs"`
	PendingApprovals int64        `json:"pendingApprovals"`
	Budgets          Budgets      `json:"budgets"`
	RunActivity      []RunsOfDay  `json:"runActivity" doc:"The last 14 days in UTC, oldest first."`
	Working          []WorkingRun `json:"working" doc:"The runs going on now, oldest first."`
	InboxCount       int64        `json:"inboxCount"`
}

// Agents counts agents by status. The active ones are idle.
type Agents struct {
	Active  int64 `json:"active"`
	Running int64 `json:"running"`
	Paused  int64 `json:"paused"`
	Error   int64 `json:"error"`
}

// Tasks counts tasks. The open ones include those in progress and blocked.
type Tasks struct {
	Open       int64 `json:"open"`
	InProgress int64 `json:"inProgress"`
	Blocked    int64 `json:"blocked"`
	Done       int64 `json:"done"`
}

// Costs is this calendar month's spend, in UTC.
type Costs struct {
	MonthSpendCents         int64   `json:"monthSpendCents"`
	MonthSpendUSD           float64 `json:"monthSpendUsd" doc:"Not rounded to cents."`
	MonthBudgetCents        int64   `json:"monthBudgetCents"`
	MonthUtilizationPercent float64 `json:"monthUtilizationPercent"`
}

// Budgets counts what budgets have stopped.
type Budgets struct {
	ActiveIncidents  int64 `json:"activeIncidents"`
	PendingApprovals int64 `json:"pendingApprovals"`
	PausedAgents     int64 `json:"pausedAgents"`
	PausedProjects   int64 `json:"pausedProjects"`
}

// RunsOfDay counts the runs that were created on one day.
type RunsOfDay struct {
	Date              string           `json:"date"`
	Succeeded         int64            `json:"succeeded"`
	Failed            int64            `json:"failed" doc:"Those that timed out too."`
	Recovered         int64            `json:"recovered" doc:"Those that were interrupted, which the app resumes."`
	Other             int64            `json:"other"`
	Total             int64            `json:"total"`
	FailedByErrorCode map[string]int64 `json:"failedByErrorCode"`
}

// WorkingRun is a run that is going on, with its task if it has one.
type WorkingRun struct {
	db.DashboardWorkRow
	AwaitsPermission bool `json:"awaitsPermission,omitempty" doc:"Set while it waits for the user to allow a tool call."`
}

// Get is for anyone in the company.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) (Dashboard, error) {
	spend, err := cost.SummarizeMonth(ctx, tx, by, companyID)
	if err != nil {
		return Dashboard{}, err
	}
	budgets, err := work.Budgets(ctx, tx, by, companyID)
	if err != nil {
		return Dashboard{}, err
	}
	d := Dashboard{CompanyID: companyID, Costs: Costs{
		MonthSpendCents: spend.SpendCents, MonthSpendUSD: spend.SpendUSD, MonthBudgetCents: spend.BudgetCents, MonthUtilizationPercent: spend.UtilizationPercent,
	}, Budgets: Budgets{
		ActiveIncidents: int64(len(budgets.ActiveIncidents)), PendingApprovals: budgets.PendingApprovalCount,
		PausedAgents: budgets.PausedAgentCount, PausedProjects: budgets.PausedProjectCount,
	}}
	for _, fill := range []func(context.Context, *store.Tx) error{d.countAgents, d.countTasks, d.countRuns, d.listWork} {
		if err := fill(ctx, tx); err != nil {
			return Dashboard{}, err
		}
	}
	var errs [2]error
	d.PendingApprovals, errs[0] = tx.DashboardApprovals(ctx, companyID)
	d.InboxCount, errs[1] = inbox.Count(ctx, tx, companyID)
	return d, errors.Join(errs[:]...)
}

func (d *Dashboard) countAgents(ctx context.Context, tx *store.Tx) error {
	rows, err := tx.DashboardAgents(ctx, d.CompanyID)
	byStatus := map[string]int64{}
	for _, row := range rows {
		byStatus[row.Status] = row.Total
	}
	d.Agents = Agents{Active: byStatus[agent.Idle], Running: byStatus[agent.Running], Paused: byStatus[agent.Paused], Error: byStatus["error"]}
	return err
}

func (d *Dashboard) countTasks(ctx context.Context, tx *store.Tx) error {
	rows, err := tx.DashboardTasks(ctx, d.CompanyID)
	byStatus := map[string]int64{}
	for _, row := range rows {
		byStatus[row.Status] = row.Total
		if !task.Closed(row.Status) {
			d.Tasks.Open += row.Total
		}
	}
	d.Tasks.InProgress, d.Tasks.Blocked, d.Tasks.Done = byStatus[task.InProgress], byStatus[task.Blocked], byStatus[task.Done]
	return err
}

func (d *Dashboard) countRuns(ctx context.Context, tx *store.Tx) error {
	first := tx.Now.Time().Truncate(day).AddDate(0, 0, 1-chartDays)
	d.RunActivity = make([]RunsOfDay, chartDays)
	for i := range d.RunActivity {
		d.RunActivity[i] = RunsOfDay{Date: first.AddDate(0, 0, i).Format(time.DateOnly), FailedByErrorCode: map[string]int64{}}
	}
	firstDay := first.UnixMilli() / day.Milliseconds()
	rows, err := tx.DashboardRuns(ctx, db.DashboardRunsParams{CompanyID: d.CompanyID, FirstDay: firstDay})
	for _, row := range rows {
		// A run is dated after today if the clock was set back since.
		runs := &d.RunActivity[min(row.Day-firstDay, chartDays-1)]
		runs.Total += row.Total
		switch row.Status {
		case "succeeded":
			runs.Succeeded += row.Total
		case "failed", "timed_out":
			runs.Failed += row.Total
			runs.FailedByErrorCode[cmp.Or(row.ErrorCode, "unknown")] += row.Total
		case "interrupted":
			runs.Recovered += row.Total
		default:
			runs.Other += row.Total
		}
	}
	return err
}

func (d *Dashboard) listWork(ctx context.Context, tx *store.Tx) error {
	rows, err := tx.DashboardWork(ctx, d.CompanyID)
	if err != nil {
		return err
	}
	asking, err := tx.ListRunsAwaitingPermission(ctx)
	d.Working = make([]WorkingRun, len(rows))
	for i, row := range rows {
		d.Working[i] = WorkingRun{DashboardWorkRow: row, AwaitsPermission: slices.Contains(asking, row.ID)}
	}
	return err
}
