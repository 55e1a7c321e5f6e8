// Package budget holds the limits on what a company, an agent or a project may use, and the
// incidents that open as usage nears and reaches them.
//
// Whether a limit holds work up is never stored. It follows from the policy and the running sums
// of package cost, so a raised limit or a new month needs nothing undone.
package budget

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// What a policy can be about.
const (
	ScopeCompany = "company"
	ScopeAgent   = "agent"
	ScopeProject = "project"
)

// What a policy can count. Money holds everything but runs on a subscription; the others hold only those.
const (
	Money  = "billed_cents"
	Tokens = "subscription_tokens"
	Runs   = "subscription_runs"
)

// Standing is a policy with what has been used in its present window.
type Standing struct {
	db.BudgetPolicy
	ScopeName string
	used      cost.Usage
	// incident is the one that is not resolved, if there is one.
	incident *db.BudgetIncident
}

func (s Standing) window() cost.Window { return cost.Window(s.WindowKind) }

// exact returns the usage in its smallest unit, and how many of those make one of the amount's.
func (s Standing) exact() (used, perUnit int64) {
	switch s.Metric {
	case Tokens:
		return s.used.SubscriptionTokens, 1
	case Runs:
		return s.used.SubscriptionRuns, 1
	default:
		return s.used.NanoDollars, money.NanosPerCent
	}
}

// observed is the usage in the amount's unit, rounded for showing.
func (s Standing) observed() int64 {
	used, perUnit := s.exact()
	return (used + perUnit/2) / perUnit
}

func (s Standing) reached() bool {
	used, perUnit := s.exact()
	return s.Amount > 0 && used/perUnit >= s.Amount
}

func (s Standing) percent() float64 {
	if s.Amount == 0 {
		return 0
	}
	used, perUnit := s.exact()
	return float64(used) * 100 / (float64(s.Amount) * float64(perUnit))
}

// Stopped reports whether the policy holds work up.
func (s Standing) Stopped() bool { return s.HardStopEnabled && s.reached() }

// Holds reports whether the policy is about work of this payer and kind.
func (s Standing) Holds(payer cost.Payer, onSubscription bool) bool {
	return s.counts(onSubscription) && slices.Contains([]string{payer.CompanyID, payer.AgentID, payer.ProjectID}, s.ScopeID)
}

func (s Standing) counts(onSubscription bool) bool { return (s.Metric != Money) == onSubscription }

// Explain says, for a stopped policy, why work waits and until when.
func (s Standing) Explain() string {
	owner := map[string]string{ScopeCompany: "The company's", ScopeAgent: s.ScopeName + "'s", ScopeProject: "The project's"}[s.ScopeType]
	limit := map[string]string{Money: "budget", Tokens: "budget of subscription tokens", Runs: "budget of subscription runs"}[s.Metric]
	switch s.window() {
	case cost.Day:
		return fmt.Sprintf("%s daily %s is used up. The task goes on when you raise it, or at midnight UTC.", owner, limit)
	case cost.Month:
		return fmt.Sprintf("%s monthly %s is used up. The task goes on when you raise it, or next month.", owner, limit)
	default:
		return fmt.Sprintf("%s total %s is used up. The task goes on when you raise it.", owner, limit)
	}
}

// ResetsAt returns when usage starts again from nothing, or zero for never.
func (s Standing) ResetsAt(now column.Time) column.Time { return s.window().End(now) }

// standings lists the policies of every company that are in force or still have an incident.
func standings(ctx context.Context, tx *store.Tx) ([]Standing, error) {
	rows, err := tx.ListBudgetStandings(ctx, db.ListBudgetStandingsParams{
		DayStart: int64(cost.Day.Start(tx.Now)), MonthStart: int64(cost.Month.Start(tx.Now)),
	})
	if err != nil {
		return nil, err
	}
	return store.Each(rows, func(row db.ListBudgetStandingsRow) (s Standing, err error) {
		s = Standing{BudgetPolicy: row.BudgetPolicy, ScopeName: row.ScopeName, used: usageOf(row.NanoDollars, row.SubscriptionTokens, row.SubscriptionRuns)}
		if row.ScopeEnded {
			s.Amount = 0
		}
		if row.IncidentID != nil {
			s.incident, err = store.Maybe(tx.GetBudgetIncident(ctx, *row.IncidentID))
		}
		return s, err
	})
}

// usageOf takes the columns of a window's totals, which are null until something is used in it.
func usageOf(nanoDollars, tokens, runs *int64) cost.Usage {
	return cost.Usage{NanoDollars: optional.Value(nanoDollars), SubscriptionTokens: optional.Value(tokens), SubscriptionRuns: optional.Value(runs)}
}

// Allowance is what the hard stops on a payer still permit.
type Allowance struct {
	// Start says that a run may start, and Call that a live one may make another model call.
	// A limit on runs lets those that it counted finish.
	Start, Call bool
	// Limited says that some hard stop applies, reached or not.
	Limited bool
	// Nanos is the money left under the tightest budget, and the largest int64 if there is none.
	Nanos int64
}

// Allowed reads one row for each policy on the payer, however much has been booked.
func Allowed(ctx context.Context, tx *store.Tx, payer cost.Payer, onSubscription bool) (Allowance, error) {
	return allowed(ctx, tx, db.ListHardStopsParams{CompanyID: payer.CompanyID, AgentID: payer.AgentID, ProjectID: payer.ProjectID}, onSubscription)
}

// AllowedToRun is Allowed for a live run, in one statement. It finds the project afresh, since a run can
// take up a task, and the board can move the task to another project.
func AllowedToRun(ctx context.Context, tx *store.Tx, run db.Run, onSubscription bool) (Allowance, error) {
	return allowed(ctx, tx, db.ListHardStopsParams{CompanyID: run.CompanyID, AgentID: run.AgentID, RunID: run.ID}, onSubscription)
}

func allowed(ctx context.Context, tx *store.Tx, scopes db.ListHardStopsParams, onSubscription bool) (Allowance, error) {
	scopes.DayStart, scopes.MonthStart = int64(cost.Day.Start(tx.Now)), int64(cost.Month.Start(tx.Now))
	policies, err := tx.ListHardStops(ctx, scopes)
	if err != nil {
		return Allowance{}, err
	}
	left := Allowance{Start: true, Call: true, Nanos: math.MaxInt64}
	for _, row := range policies {
		s := Standing{
			BudgetPolicy: db.BudgetPolicy{Metric: row.Metric, Amount: row.Amount},
			used:         usageOf(row.NanoDollars, row.SubscriptionTokens, row.SubscriptionRuns),
		}
		if !s.counts(onSubscription) {
			continue
		}
		left.Limited = true
		if s.reached() {
			left.Start, left.Call = false, left.Call && s.Metric == Runs
		}
		if s.Metric == Money {
			left.Nanos = min(left.Nanos, min(s.Amount, math.MaxInt64/money.NanosPerCent)*money.NanosPerCent-s.used.NanoDollars)
		}
	}
	return left, nil
}

// Limits reports whether an agent or a project has a hard stop of its own.
func Limits(ctx context.Context, tx *store.Tx, scopeID string) (bool, error) {
	policies, err := tx.ListHardStops(ctx, db.ListHardStopsParams{AgentID: scopeID})
	return len(policies) > 0, err
}
