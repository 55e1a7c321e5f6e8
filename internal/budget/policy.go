package budget

import (
	"cmp"
	"context"
	"math"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const defaultWarnPercent = 80

// PolicyChange sets the one policy that a scope has for a metric and a window. What it leaves out stays as it was.
type PolicyChange struct {
	ScopeType       string `json:"scopeType" enum:"company,agent,project"`
	ScopeID         string `json:"scopeId" minLength:"1"`
	Metric          string `json:"metric,omitempty" enum:"billed_cents,subscription_tokens,subscription_runs" doc:"The default is billed_cents."`
	WindowKind      string `json:"windowKind,omitempty" enum:"calendar_day_utc,calendar_month_utc,lifetime" doc:"The default is calendar_month_utc."`
	Amount          int64  `json:"amount" minimum:"0" maximum:"1000000000000000" doc:"Cents, tokens or runs. Zero removes the limit."`
	WarnPercent     *int64 `json:"warnPercent,omitempty" minimum:"1" maximum:"99" doc:"At first 80."`
	HardStopEnabled *bool  `json:"hardStopEnabled,omitempty" doc:"At first true. Without it the policy only warns."`
	IsActive        *bool  `json:"isActive,omitempty" doc:"False removes the limit."`
}

// Policy is a policy with its present usage, as the API shows it.
type Policy struct {
	db.BudgetPolicy
	ScopeName          string       `json:"scopeName"`
	ObservedAmount     int64        `json:"observedAmount"`
	RemainingAmount    int64        `json:"remainingAmount"`
	UtilizationPercent float64      `json:"utilizationPercent"`
	IsActive           bool         `json:"isActive"`
	Status             string       `json:"status" enum:"ok,warning,hard_stop"`
	Paused             bool         `json:"paused"`
	WindowStart        column.Time  `json:"windowStart"`
	WindowEnd          *column.Time `json:"windowEnd"`
}

func (s Standing) show(now column.Time) Policy {
	return Policy{
		BudgetPolicy: s.BudgetPolicy, ScopeName: s.ScopeName, IsActive: s.Amount > 0,
		ObservedAmount: s.observed(), RemainingAmount: max(s.Amount-s.observed(), 0), UtilizationPercent: math.Round(s.percent()*100) / 100,
		Status: map[string]string{"": "ok", soft: "warning", hard: "hard_stop"}[s.threshold()], Paused: s.Stopped(),
		WindowStart: s.window().Start(now), WindowEnd: optional.Of(s.ResetsAt(now)),
	}
}

// Set is for the board. The caller follows it with Review.
func Set(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, change PolicyChange) (Policy, error) {
	if err := requireBoard(ctx, tx, by, companyID); err != nil {
		return Policy{}, err
	}
	key := db.FindBudgetPolicyParams{ScopeID: change.ScopeID, Metric: cmp.Or(change.Metric, Money), WindowKind: cmp.Or(change.WindowKind, string(cost.Month))}
	row, err := tx.FindBudgetPolicy(ctx, key)
	if store.Missing(err) {
		row = db.BudgetPolicy{
			ID: store.NewID(), ScopeID: key.ScopeID, Metric: key.Metric, WindowKind: key.WindowKind, WarnPercent: defaultWarnPercent, HardStopEnabled: true,
		}
	} else if err != nil {
		return Policy{}, err
	}
	row.CompanyID, row.ScopeType, row.Amount = companyID, change.ScopeType, change.Amount
	optional.Apply(&row.WarnPercent, change.WarnPercent)
	optional.Apply(&row.HardStopEnabled, change.HardStopEnabled)
	if optional.Is(change.IsActive, false) {
		row.Amount = 0
	}
	s, err := standingOf(ctx, tx, row)
	if err != nil {
		return Policy{}, err
	}
	return s.show(tx.Now), s.save(ctx, tx, by)
}

func requireBoard(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) error {
	if by.IsAgent() {
		return fault.New(fault.Forbidden, "Only the board can change a budget.")
	}
	_, err := tx.RequireCompany(ctx, by, companyID)
	return err
}

// standingOf refuses a policy whose scope is not in its company.
func standingOf(ctx context.Context, tx *store.Tx, row db.BudgetPolicy) (s Standing, err error) {
	s = Standing{BudgetPolicy: row}
	var companyID string
	switch row.ScopeType {
	case ScopeAgent:
		var scope db.Agent
		scope, err = tx.GetAgent(ctx, row.ScopeID)
		s.AgentID, s.ScopeName, companyID = &scope.ID, scope.Name, scope.CompanyID
	case ScopeProject:
		var scope db.Project
		scope, err = tx.GetProject(ctx, row.ScopeID)
		s.ProjectID, s.ScopeName, companyID = &scope.ID, scope.Name, scope.CompanyID
	default:
		var scope db.Company
		scope, err = tx.GetCompany(ctx, row.ScopeID)
		s.ScopeName, companyID = scope.Name, scope.ID
	}
	if err := store.Reference(err, companyID == row.CompanyID, "budget's "+row.ScopeType); err != nil {
		return s, err
	}
	s.used, err = cost.Used(ctx, tx, row.ScopeID, s.window())
	return s, err
}

// save keeps the scope's budgetMonthlyCents in step. Triggers do the same in the other direction.
func (s Standing) save(ctx context.Context, tx *store.Tx, by actor.Actor) error {
	err := tx.SaveBudgetPolicy(ctx, db.SaveBudgetPolicyParams(s.BudgetPolicy))
	monthly := db.SetCompanyBudgetParams{ID: s.ScopeID, BudgetMonthlyCents: s.Amount, UpdatedAt: tx.Now}
	switch {
	case err != nil || s.Metric != Money || s.window() != cost.Month:
	case s.ScopeType == ScopeCompany:
		err = tx.SetCompanyBudget(ctx, monthly)
	case s.ScopeType == ScopeAgent:
		err = tx.SetAgentBudget(ctx, db.SetAgentBudgetParams(monthly))
	}
	if err != nil {
		return err
	}
	return s.log(ctx, tx, by, "budget.policy_upserted", s.details())
}

func (s Standing) details() column.Object {
	return column.Object{
		"policyId": s.ID, "name": s.ScopeName, "scopeType": s.ScopeType, "scopeId": s.ScopeID,
		"metric": s.Metric, "windowKind": s.WindowKind, "amount": s.Amount, "observedAmount": s.observed(),
	}
}

func (s Standing) log(ctx context.Context, tx *store.Tx, by actor.Actor, action string, details column.Object) error {
	return activity.Log(ctx, tx, by, action, activity.Entity{CompanyID: s.CompanyID, Type: "budget_policy", ID: s.ID}, details)
}

// List is for anyone in the company. It returns the policies in force and their open incidents.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]Policy, []Incident, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, nil, err
	}
	all, err := standings(ctx, tx)
	policies, incidents := []Policy{}, []Incident{}
	for _, s := range all {
		if s.CompanyID != companyID || s.Amount == 0 {
			continue
		}
		policies = append(policies, s.show(tx.Now))
		if s.incident != nil && s.incident.Status == open {
			incidents = append(incidents, s.showIncident())
		}
	}
	return policies, incidents, err
}
