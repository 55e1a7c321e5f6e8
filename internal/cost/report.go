package cost

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Period bounds a report, both ends included. With neither end it covers all time.
type Period struct {
	From column.Bound `query:"from"`
	To   column.Bound `query:"to"`
}

func (p Period) until() column.Time { return cmp.Or(p.To.At, math.MaxInt64) }

// authorize lets anyone in the company read a period that makes sense.
func (p Period) authorize(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) (db.Company, error) {
	row, err := tx.RequireCompany(ctx, by, companyID)
	if err == nil && p.From.At > p.until() {
		return row, fault.New(fault.Invalid, "The period ends before it starts.")
	}
	return row, err
}

// Summary is a company's spend against its monthly budget.
type Summary struct {
	CompanyID          string  `json:"companyId"`
	SpendCents         int64   `json:"spendCents"`
	SpendUSD           float64 `json:"spendUsd" doc:"Not rounded to cents."`
	BudgetCents        int64   `json:"budgetCents"`
	UtilizationPercent float64 `json:"utilizationPercent"`
}

// Summarize is for anyone in the company.
func Summarize(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, period Period) (Summary, error) {
	row, err := period.authorize(ctx, tx, by, companyID)
	if err != nil {
		return Summary{}, err
	}
	spent, err := tx.CompanySpend(ctx, db.CompanySpendParams{CompanyID: companyID, Since: period.From.At, Until: period.until()})
	summary := Summary{CompanyID: companyID, SpendCents: money.Cents(spent), SpendUSD: money.Dollars(spent), BudgetCents: row.BudgetMonthlyCents}
	if summary.BudgetCents > 0 {
		summary.UtilizationPercent = math.Round(float64(summary.SpendCents)*100*100/float64(summary.BudgetCents)) / 100
	}
	return summary, err
}

// Grouping says what the events of one Line have in common. With nothing set, one Line holds them all.
type Grouping struct{ Day, Agent, Project, Task, Provider, Model, Billing bool }

// Line is what a group of events used. What they are not grouped by is null, and so is the name of
// an agent, project or task that has been deleted.
type Line struct {
	Day             *string `json:"day" doc:"A date in UTC."`
	AgentID         *string `json:"agentId"`
	AgentName       *string `json:"agentName"`
	AgentStatus     *string `json:"agentStatus"`
	ProjectID       *string `json:"projectId"`
	ProjectName     *string `json:"projectName"`
	IssueID         *string `json:"issueId"`
	IssueIdentifier *string `json:"issueIdentifier"`
	IssueTitle      *string `json:"issueTitle"`
	Provider        *string `json:"provider"`
	Biller          *string `json:"biller"`
	Model           *string `json:"model"`
	BillingType     *string `json:"billingType"`
	Totals
	SubscriptionTokens   int64 `json:"subscriptionTokens" doc:"The tokens, of every kind, that a subscription paid for."`
	APIRunCount          int64 `json:"apiRunCount"`
	SubscriptionRunCount int64 `json:"subscriptionRunCount"`

	nanos int64
}

// linesQuery is not generated, because sqlc cannot type its subquery.
const linesQuery = `
SELECT sums.*, agents.name, agents.status, projects.name, issues.identifier, issues.title
FROM (
    SELECT iif(@day, date(occurred_at / 1000, 'unixepoch'), NULL) AS day, iif(@agent, agent_id, NULL) AS agent,
        iif(@project, project_id, NULL) AS project, iif(@task, issue_id, NULL) AS task,
        iif(@provider, provider, NULL), iif(@model, model, NULL), iif(@billing, billing_type, NULL),
        sum(nano_dollars) AS nanos, sum(input_tokens), sum(cached_input_tokens), sum(cache_write_tokens), sum(output_tokens),
        max(unknown_model),
        sum(iif(billing_type = @plan, input_tokens + cached_input_tokens + cache_write_tokens + output_tokens, 0)) AS plan_tokens,
        count(DISTINCT iif(billing_type = @metered, heartbeat_run_id, NULL)),
        count(DISTINCT iif(billing_type = @plan, heartbeat_run_id, NULL))
    FROM cost_events WHERE company_id = @company AND occurred_at BETWEEN @since AND @until
    GROUP BY 1, 2, 3, 4, 5, 6, 7
) AS sums
LEFT JOIN agents ON agents.id = sums.agent
LEFT JOIN projects ON projects.id = sums.project
LEFT JOIN issues ON issues.id = sums.task
ORDER BY sums.day, sums.nanos DESC, sums.plan_tokens DESC`

// Lines is for anyone in the company. Days come in order; otherwise the dearest line is first.
func Lines(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, period Period, group Grouping) ([]Line, error) {
	if _, err := period.authorize(ctx, tx, by, companyID); err != nil {
		return nil, err
	}
	rows, err := tx.SQL.QueryContext(ctx, linesQuery,
		sql.Named("day", group.Day), sql.Named("agent", group.Agent), sql.Named("project", group.Project), sql.Named("task", group.Task),
		sql.Named("provider", group.Provider), sql.Named("model", group.Model), sql.Named("billing", group.Billing),
		sql.Named("plan", Subscription), sql.Named("metered", MeteredAPI),
		sql.Named("company", companyID), sql.Named("since", period.From.At), sql.Named("until", period.until()))
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	lines := []Line{}
	for rows.Next() {
		var line Line
		var sums db.RunTotalsRow
		err := rows.Scan(&line.Day, &line.AgentID, &line.ProjectID, &line.IssueID, &line.Provider, &line.Model, &line.BillingType,
			&sums.NanoDollars, &sums.InputTokens, &sums.CachedInputTokens, &sums.CacheWriteTokens, &sums.OutputTokens, &sums.UnknownModel,
			&line.SubscriptionTokens, &line.APIRunCount, &line.SubscriptionRunCount,
			&line.AgentName, &line.AgentStatus, &line.ProjectName, &line.IssueIdentifier, &line.IssueTitle)
		if err != nil {
			return nil, err
		}
		line.Totals, line.nanos, line.Biller = totalsOf(sums), sums.NanoDollars, line.Provider
		lines = append(lines, line)
	}
	return lines, rows.Err()
}

// Report is a period's spend in each of the ways that the Costs screen shows it.
type Report struct {
	Total    Line   `json:"total"`
	Days     []Line `json:"days" doc:"Only the days on which something was used."`
	Agents   []Line `json:"agents"`
	Projects []Line `json:"projects"`
	Models   []Line `json:"models"`
	Tasks    []Line `json:"tasks" doc:"The 50 dearest, and the 50 that used most of a subscription."`
}

const reportedTasks = 50

// BuildReport is for anyone in the company.
func BuildReport(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, period Period) (Report, error) {
	var report Report
	var total []Line
	for group, into := range map[Grouping]*[]Line{
		{}: &total, {Day: true}: &report.Days, {Agent: true}: &report.Agents, {Project: true}: &report.Projects,
		{Provider: true, Model: true}: &report.Models, {Task: true}: &report.Tasks,
	} {
		var err error
		if *into, err = Lines(ctx, tx, by, companyID, period, group); err != nil {
			return Report{}, err
		}
	}
	if len(total) > 0 {
		report.Total = total[0]
	}
	if len(report.Tasks) > reportedTasks {
		rest := report.Tasks[reportedTasks:]
		slices.SortStableFunc(rest, func(a, b Line) int { return cmp.Compare(b.SubscriptionTokens, a.SubscriptionTokens) })
		rest = slices.DeleteFunc(rest[:min(len(rest), reportedTasks)], func(line Line) bool { return line.SubscriptionTokens == 0 })
		report.Tasks = report.Tasks[:reportedTasks+len(rest)]
	}
	return report, nil
}
