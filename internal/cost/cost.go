// Package cost books what model calls used and what agents report, and adds it up.
package cost

import (
	"context"
	"errors"
	"maps"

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
	// Listed is the rate that the provider itself gives, if any. Only the user's own price outranks it.
	Listed *pricing.Rate
}

// Book prices a call, and charges it to the run, its agent, its task and that task's project.
func Book(ctx context.Context, tx *store.Tx, runID string, call Call) error {
	run, err := tx.GetRun(ctx, runID)
	if err != nil {
		return err
	}
	payer, err := PayerOf(ctx, tx, run.CompanyID, run.AgentID, run.IssueID)
	if err != nil {
		return err
	}
	overrides, err := loadOverrides(ctx, tx)
	if err != nil {
		return err
	}
	if call.Listed != nil {
		overrides = append(overrides, pricing.Price{Provider: call.Provider, Model: call.Model, Rate: *call.Listed})
	}
	rate, known := pricing.Lookup(call.Provider, call.Model, overrides)
	if call.Billing == Subscription {
		rate, known = pricing.Rate{}, true
	}
	_, err = record(ctx, tx, db.CostEvent{
		CompanyID: run.CompanyID, AgentID: run.AgentID, IssueID: run.IssueID, ProjectID: optional.Of(payer.ProjectID),
		HeartbeatRunID: &run.ID, Provider: string(call.Provider), Model: call.Model, BillingType: call.Billing,
		InputTokens: call.Usage.Input, CachedInputTokens: call.Usage.CacheRead,
		CacheWriteTokens: call.Usage.CacheWrite + call.Usage.CacheWrite1h, OutputTokens: call.Usage.Output,
		NanoDollars: rate.Cost(call.Usage), UnknownModel: !known, Estimated: call.Estimated, OccurredAt: tx.Now,
	})
	return err
}

// showOnRun brings the total that a run shows in line with its events, of which latest is the last.
func showOnRun(ctx context.Context, tx *store.Tx, latest db.CostEvent) error {
	run, runErr := tx.GetRun(ctx, *latest.HeartbeatRunID)
	sums, err := tx.RunTotals(ctx, &run.ID)
	if err := errors.Join(runErr, err); err != nil {
		return err
	}
	if run.UsageJSON, err = column.ObjectOf(totalsOf(sums)); err != nil {
		return err
	}
	maps.Copy(run.UsageJSON, column.Object{
		"provider": latest.Provider, "biller": latest.Provider, "model": latest.Model, "billingType": latest.BillingType,
		"sessionReused": run.SessionIDBefore != nil,
	})
	return tx.SaveRun(ctx, db.SaveRunParams(run))
}

// One event counts for no more than this, so that a provider's absurd figure cannot overflow a sum.
const (
	maxEventNanos  = 100_000 * money.NanosPerDollar
	maxEventTokens = 100_000_000_000
)

// record stores an event and adds it to the running sums.
func record(ctx context.Context, tx *store.Tx, row db.CostEvent) (db.CostEvent, error) {
	row.ID, row.CreatedAt, row.NanoDollars = store.NewID(), tx.Now, min(row.NanoDollars, maxEventNanos)
	used := Usage{NanoDollars: row.NanoDollars}
	for _, tokens := range []*int64{&row.InputTokens, &row.CachedInputTokens, &row.CacheWriteTokens, &row.OutputTokens} {
		*tokens = min(max(*tokens, 0), maxEventTokens)
		if row.BillingType == Subscription {
			used.SubscriptionTokens += *tokens
		}
	}
	if err := tx.InsertCostEvent(ctx, db.InsertCostEventParams(row)); err != nil {
		return row, err
	}
	if row.HeartbeatRunID != nil {
		if err := showOnRun(ctx, tx, row); err != nil {
			return row, err
		}
	}
	tx.Publish(row.CompanyID, "cost.booked", map[string]any{"runId": row.HeartbeatRunID, "agentId": row.AgentID, "issueId": row.IssueID})
	payer := Payer{CompanyID: row.CompanyID, AgentID: row.AgentID, ProjectID: optional.Value(row.ProjectID)}
	return row, payer.add(ctx, tx, row.OccurredAt, used)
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
