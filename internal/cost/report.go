package cost

import (
	"cmp"
	"context"
	"errors"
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

func (p Period) spend(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]db.ListSpendRow, error) {
	if _, err := p.authorize(ctx, tx, by, companyID); err != nil {
		return nil, err
	}
	return tx.ListSpend(ctx, db.ListSpendParams{CompanyID: companyID, Since: p.From.At, Until: p.until()})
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
	return summaryOf(row, spent), err
}

// SummarizeMonth is Summarize for the present month, from its running sum.
func SummarizeMonth(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) (Summary, error) {
	row, err := tx.RequireCompany(ctx, by, companyID)
	if err != nil {
		return Summary{}, err
	}
	used, err := Used(ctx, tx, companyID, Month)
	return summaryOf(row, used.NanoDollars), err
}

func summaryOf(company db.Company, spent int64) Summary {
	summary := Summary{CompanyID: company.ID, SpendCents: money.Cents(spent), SpendUSD: money.Dollars(spent), BudgetCents: company.BudgetMonthlyCents}
	if summary.BudgetCents > 0 {
		summary.UtilizationPercent = math.Round(float64(summary.SpendCents)*100*100/float64(summary.BudgetCents)) / 100
	}
	return summary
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
	rows, err := period.spend(ctx, tx, by, companyID)
	if err != nil {
		return Report{}, err
	}
	report := Report{
		Total: lineOf(lineKey{}, rows), Days: Grouping{Day: true}.fold(rows), Models: Grouping{Provider: true, Model: true}.fold(rows),
		Agents: Grouping{Agent: true}.fold(rows), Projects: Grouping{Project: true}.fold(rows), Tasks: leading(Grouping{Task: true}.fold(rows)),
	}
	return report, errors.Join(name(ctx, tx, report.Agents), name(ctx, tx, report.Projects), name(ctx, tx, report.Tasks))
}

// leading keeps the dearest tasks, and of the rest those that used most of a subscription.
func leading(tasks []Line) []Line {
	if len(tasks) <= reportedTasks {
		return tasks
	}
	rest := slices.DeleteFunc(tasks[reportedTasks:], func(line Line) bool { return line.SubscriptionTokens == 0 })
	slices.SortStableFunc(rest, func(a, b Line) int { return cmp.Compare(b.SubscriptionTokens, a.SubscriptionTokens) })
	return tasks[:reportedTasks+min(len(rest), reportedTasks)]
}
