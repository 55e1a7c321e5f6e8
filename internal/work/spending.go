package work

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/budget"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// enforced follows a change of usage or of a limit with all that it calls for.
func enforced(ctx context.Context, tx *store.Tx, by actor.Actor, changeErr error) error {
	if changeErr != nil {
		return changeErr
	}
	_, err := EnforceBudgets(ctx, tx, by)
	return err
}

// BookCall is cost.Book, with any warning or stop that the call brings about.
func BookCall(ctx context.Context, tx *store.Tx, runID string, call cost.Call) error {
	return enforced(ctx, tx, actor.System(), cost.Book(ctx, tx, runID, call))
}

// ReportCost is cost.AddEvent, with any warning or stop that the event brings about.
func ReportCost(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input cost.NewEvent) (cost.Event, error) {
	added, err := cost.AddEvent(ctx, tx, by, companyID, input)
	return added, enforced(ctx, tx, actor.System(), err)
}

// SetBudget is budget.Set. Work stops or resumes to match.
func SetBudget(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, change budget.PolicyChange) (budget.Policy, error) {
	policy, err := budget.Set(ctx, tx, by, companyID, change)
	return policy, enforced(ctx, tx, by, err)
}

// ResolveBudgetIncident is budget.Resolve. A raised limit resumes the work.
func ResolveBudgetIncident(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, id string, answer budget.Resolution) (budget.Incident, error) {
	incident, err := budget.Resolve(ctx, tx, by, companyID, id, answer)
	return incident, enforced(ctx, tx, by, err)
}

// UpdateCompany is company.Update. Work stops or resumes to match a new budget.
func UpdateCompany(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change company.Change) (company.Company, error) {
	updated, err := company.Update(ctx, tx, by, id, change)
	return updated, enforced(ctx, tx, by, err)
}

// MonthlyBudget is the short way to set a company's or an agent's monthly policy on money.
type MonthlyBudget struct {
	BudgetMonthlyCents int64 `json:"budgetMonthlyCents" minimum:"0" maximum:"1000000000000000" doc:"Zero is no limit."`
}

// SetCompanyBudget is for the board.
func SetCompanyBudget(ctx context.Context, tx *store.Tx, by actor.Actor, id string, input MonthlyBudget) (company.Company, error) {
	if _, err := SetBudget(ctx, tx, by, id, budget.PolicyChange{ScopeType: budget.ScopeCompany, ScopeID: id, Amount: input.BudgetMonthlyCents}); err != nil {
		return company.Company{}, err
	}
	return company.Get(ctx, tx, by, id)
}

// SetAgentBudget is for the board.
func SetAgentBudget(ctx context.Context, tx *store.Tx, by actor.Actor, ref agent.Ref, input MonthlyBudget) (agent.Agent, error) {
	row, err := agent.FindForBoard(ctx, tx, by, ref)
	if err != nil {
		return agent.Agent{}, err
	}
	if _, err := budget.Set(ctx, tx, by, row.CompanyID, budget.PolicyChange{ScopeType: budget.ScopeAgent, ScopeID: row.ID, Amount: input.BudgetMonthlyCents}); err != nil {
		return agent.Agent{}, err
	}
	return showWithinBudget(ctx, tx, by, row.ID)
}

// showWithinBudget returns an agent whose budget or account may have changed, paused or resumed to match.
func showWithinBudget(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (agent.Agent, error) {
	if _, err := EnforceBudgets(ctx, tx, by); err != nil {
		return agent.Agent{}, err
	}
	row, err := tx.GetAgent(ctx, id)
	if err != nil {
		return agent.Agent{}, err
	}
	return agent.Show(ctx, tx, row)
}

// BudgetOverview is every limit of a company, and what they hold up.
type BudgetOverview struct {
	CompanyID            string            `json:"companyId"`
	Policies             []budget.Policy   `json:"policies"`
	ActiveIncidents      []budget.Incident `json:"activeIncidents"`
	PausedAgentCount     int64             `json:"pausedAgentCount"`
	PausedProjectCount   int64             `json:"pausedProjectCount"`
	PendingApprovalCount int64             `json:"pendingApprovalCount"`
	SubscriptionAgentIDs []string          `json:"subscriptionAgentIds" doc:"The agents that limits on tokens and runs hold, and limits on money do not."`
}

// Budgets is for anyone in the company.
func Budgets(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) (BudgetOverview, error) {
	policies, incidents, err := budget.List(ctx, tx, by, companyID)
	if err != nil {
		return BudgetOverview{}, err
	}
	overview := BudgetOverview{CompanyID: companyID, Policies: policies, ActiveIncidents: incidents, SubscriptionAgentIDs: []string{}}
	pausedProjects := map[string]bool{}
	for _, policy := range policies {
		if policy.Paused && policy.ScopeType == budget.ScopeProject {
			pausedProjects[policy.ScopeID] = true
		}
	}
	overview.PausedProjectCount = int64(len(pausedProjects))
	for _, incident := range incidents {
		if incident.ApprovalID != nil {
			overview.PendingApprovalCount++
		}
	}
	staff, err := tx.ListAgents(ctx, companyID)
	for _, row := range staff {
		subscribed, err := onSubscription(ctx, tx, row)
		if err != nil {
			return BudgetOverview{}, err
		}
		if subscribed && row.Status != agent.Terminated {
			overview.SubscriptionAgentIDs = append(overview.SubscriptionAgentIDs, row.ID)
		}
		if agent.PausedForBudget(row) {
			overview.PausedAgentCount++
		}
	}
	return overview, err
}
