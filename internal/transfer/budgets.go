package transfer

import (
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/budget"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
)

const usualWarnPercent = 80

// addBudgets sets limits only on what the import made, never on what the company had.
func (i *importer) addBudgets(ctx context.Context, p pack.Package) error {
	made := map[string]bool{i.company.ID: i.isNewCompany() && *i.Include.Company}
	for _, plan := range i.plan.AgentPlans {
		made[plan.id] = plan.Action == create
	}
	for _, plan := range i.plan.ProjectPlans {
		made[plan.id] = plan.Action == create
	}
	for _, stated := range p.Budgets {
		subject, change := "The company's budget", budget.PolicyChange{ScopeType: budget.ScopeCompany, ScopeID: i.company.ID}
		if stated.Agent != "" {
			subject, change = "The budget of "+stated.Agent, budget.PolicyChange{ScopeType: budget.ScopeAgent, ScopeID: i.agents[stated.Agent]}
		} else if stated.Project != "" {
			subject, change = "The budget of "+stated.Project, budget.PolicyChange{ScopeType: budget.ScopeProject, ScopeID: i.projects[stated.Project]}
		}
		if !made[change.ScopeID] {
			i.add(subject, "it is left out, as this import does not create what it limits")
			continue
		}
		if !usable(stated) {
			return fault.New(fault.Refused, "%s cannot be imported: its metric, window, amount or warning is not one that this app has.", subject)
		}
		change.Metric, change.WindowKind, change.Amount = stated.Metric, stated.Window, stated.Amount
		change.WarnPercent, change.HardStopEnabled = optional.Of(stated.WarnPercent), new(!stated.OnlyWarns)
		if _, err := budget.Set(ctx, i.tx, i.by, i.company.ID, change); err != nil {
			return blame(subject, err)
		}
	}
	return nil
}

func usable(stated pack.Budget) bool {
	return slices.Contains([]string{budget.Money, "subscription_tokens", "subscription_runs"}, stated.Metric) &&
		slices.Contains([]string{"calendar_day_utc", string(cost.Month), "lifetime"}, stated.Window) &&
		stated.Amount > 0 && stated.Amount <= 1e15 && stated.WarnPercent >= 0 && stated.WarnPercent < 100
}

func (e *exporter) addBudgets(ctx context.Context) error {
	policies, _, err := budget.List(ctx, e.tx, e.by, e.company.ID)
	for _, policy := range policies {
		exported := pack.Budget{
			Agent: e.slugOf(policy.AgentID), Project: e.slugOf(policy.ProjectID), Metric: policy.Metric, Window: policy.WindowKind,
			Amount: policy.Amount, WarnPercent: policy.WarnPercent, OnlyWarns: !policy.HardStopEnabled,
		}
		inPackage := (policy.ScopeType == budget.ScopeCompany && *e.Include.Company) ||
			slices.ContainsFunc(e.contents.Agents, func(member pack.Agent) bool { return member.Slug == exported.Agent }) ||
			slices.ContainsFunc(e.contents.Projects, func(project pack.Project) bool { return project.Slug == exported.Project })
		saidAlready := policy.ScopeType != budget.ScopeProject && policy.Metric == budget.Money && policy.WindowKind == string(cost.Month) &&
			policy.WarnPercent == usualWarnPercent && policy.HardStopEnabled
		if inPackage && !saidAlready {
			e.contents.Budgets = append(e.contents.Budgets, exported)
		}
	}
	slices.SortFunc(e.contents.Budgets, func(a, b pack.Budget) int {
		return slices.Compare([]string{a.Agent, a.Project, a.Metric, a.Window}, []string{b.Agent, b.Project, b.Metric, b.Window})
	})
	return err
}
