// Package cost books what model calls used, and adds it up.
package cost

import (
	"cmp"
	"context"
	"maps"
	"math"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pricing"
	"github.com/paperclip-desktop/paperclip-desktop/internal/provider"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// How calls are paid for.
const (
	MeteredAPI   = "metered_api"
	Subscription = "subscription_included"
)

// Call is one model call of a run.
type Call struct {
	Provider provider.ID
	Model    string
	Usage    provider.Usage
	// Estimated marks a reply that ended before the provider gave its final count.
	Estimated bool
	// Billing is MeteredAPI or Subscription. The latter books tokens and no money.
	Billing string
}

// Book prices a call, charges it to the run, its agent and its task, and updates the run's total.
func Book(ctx context.Context, tx *store.Tx, runID string, call Call) error {
	run, err := tx.GetRun(ctx, runID)
	if err != nil {
		return err
	}
	issue, err := tx.GetIssue(ctx, optional.Value(run.IssueID))
	if err != nil && !store.Missing(err) {
		return err
	}
	overrides, err := loadOverrides(ctx, tx)
	if err != nil {
		return err
	}
	rate, known := pricing.Lookup(call.Provider, call.Model, overrides)
	if call.Billing == Subscription {
		rate, known = pricing.Rate{}, true
	}
	err = tx.InsertCostEvent(ctx, db.InsertCostEventParams{
		ID: store.NewID(), CompanyID: run.CompanyID, AgentID: run.AgentID, IssueID: run.IssueID, ProjectID: issue.ProjectID,
		HeartbeatRunID: &run.ID, Provider: string(call.Provider), Model: call.Model, BillingType: call.Billing,
		InputTokens: call.Usage.Input, CachedInputTokens: call.Usage.CacheRead,
		CacheWriteTokens: call.Usage.CacheWrite + call.Usage.CacheWrite1h, OutputTokens: call.Usage.Output,
		NanoDollars: rate.Cost(call.Usage), UnknownModel: !known, Estimated: call.Estimated,
		OccurredAt: tx.Now, CreatedAt: tx.Now,
	})
	if err != nil {
		return err
	}
	sums, err := tx.RunTotals(ctx, &run.ID)
	if err != nil {
		return err
	}
	if run.UsageJSON, err = column.ObjectOf(totalsOf(sums)); err != nil {
		return err
	}
	maps.Copy(run.UsageJSON, column.Object{
		"provider": call.Provider, "biller": call.Provider, "model": call.Model, "billingType": call.Billing,
		"sessionReused": run.SessionIDBefore != nil,
	})
	tx.Publish(run.CompanyID, "cost.booked", map[string]any{"runId": run.ID, "agentId": run.AgentID, "issueId": run.IssueID})
	return tx.SaveRun(ctx, db.SaveRunParams(run))
}

// BudgetReached reports whether a company has spent its monthly budget. A budget of zero is none.
func BudgetReached(ctx context.Context, tx *store.Tx, companyID string) (bool, error) {
	company, err := tx.GetCompany(ctx, companyID)
	if err != nil || company.BudgetMonthlyCents == 0 {
		return false, err
	}
	spent, err := tx.CompanySpend(ctx, db.CompanySpendParams{CompanyID: companyID, Since: money.MonthStart(tx.Now), Until: math.MaxInt64})
	return spent/money.NanosPerCent >= company.BudgetMonthlyCents, err
}

// Totals is what some calls used together.
type Totals struct {
	CostCents         int64   `json:"costCents"`
	CostUSD           float64 `json:"costUsd" doc:"Not rounded to cents."`
	InputTokens       int64   `json:"inputTokens"`
	CachedInputTokens int64   `json:"cachedInputTokens"`
	CacheWriteTokens  int64   `json:"cacheWriteTokens"`
	OutputTokens      int64   `json:"outputTokens"`
	UnknownModel      bool    `json:"unknownModel" doc:"A model with no known price was charged its provider's highest rate."`
}

func totalsOf(sums db.RunTotalsRow) Totals {
	return Totals{
		CostCents: money.Cents(sums.NanoDollars), CostUSD: money.Dollars(sums.NanoDollars),
		InputTokens: sums.InputTokens, CachedInputTokens: sums.CachedInputTokens,
		CacheWriteTokens: sums.CacheWriteTokens, OutputTokens: sums.OutputTokens, UnknownModel: sums.UnknownModel,
	}
}

// OfIssue returns what all runs on a task used.
func OfIssue(ctx context.Context, tx *store.Tx, issue db.Issue) (Totals, error) {
	sums, err := tx.IssueTotals(ctx, &issue.ID)
	return totalsOf(db.RunTotalsRow(sums)), err
}

// Period bounds a report. With neither end it covers all time.
type Period struct {
	From column.Bound `query:"from"`
	To   column.Bound `query:"to"`
}

func (p Period) until() column.Time { return cmp.Or(p.To.At, math.MaxInt64) }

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
	company, err := tx.RequireCompany(ctx, by, companyID)
	if err != nil {
		return Summary{}, err
	}
	spent, err := tx.CompanySpend(ctx, db.CompanySpendParams{CompanyID: companyID, Since: period.From.At, Until: period.until()})
	summary := Summary{CompanyID: companyID, SpendCents: money.Cents(spent), SpendUSD: money.Dollars(spent), BudgetCents: company.BudgetMonthlyCents}
	if summary.BudgetCents > 0 {
		summary.UtilizationPercent = math.Round(float64(summary.SpendCents)*100*100/float64(summary.BudgetCents)) / 100
	}
	return summary, err
}

// AgentTotals is what one agent used.
type AgentTotals struct {
	AgentID   string `json:"agentId"`
	AgentName string `json:"agentName"`
	Totals
	APIRunCount          int64 `json:"apiRunCount"`
	SubscriptionRunCount int64 `json:"subscriptionRunCount"`
}

// ByAgent is for anyone in the company. The dearest agent comes first.
func ByAgent(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, period Period) ([]AgentTotals, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	rows, err := tx.TotalsByAgent(ctx, db.TotalsByAgentParams{CompanyID: companyID, Since: period.From.At, Until: period.until()})
	result := make([]AgentTotals, len(rows))
	for i, row := range rows {
		result[i] = AgentTotals{
			AgentID: row.AgentID, AgentName: row.AgentName, APIRunCount: row.APIRunCount, SubscriptionRunCount: row.SubscriptionRunCount,
			Totals: totalsOf(db.RunTotalsRow{
				InputTokens: row.InputTokens, CachedInputTokens: row.CachedInputTokens, CacheWriteTokens: row.CacheWriteTokens,
				OutputTokens: row.OutputTokens, NanoDollars: row.NanoDollars, UnknownModel: row.UnknownModel,
			}),
		}
	}
	return result, err
}
