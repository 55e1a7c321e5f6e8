package work

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/budget"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// BudgetStops knows which budgets hold work up, as of one transaction.
type BudgetStops struct {
	// Due is when a warning or a stop next runs out, or zero.
	Due     column.Time
	stopped []budget.Standing
	// onSubscription remembers each agent's kind of account, since many wakes can be one agent's.
	onSubscription map[string]bool
}

// EnforceBudgets brings incidents, pauses and live runs in line with what has been used. It changes
// nothing when they already are, so it follows every change of usage or of a limit, and the
// scheduler calls it on every pass for what else can end a stop, such as a new month.
func EnforceBudgets(ctx context.Context, tx *store.Tx, by actor.Actor) (*BudgetStops, error) {
	stopped, due, err := budget.Review(ctx, tx, by)
	if err != nil {
		return nil, err
	}
	stops := &BudgetStops{Due: due, stopped: stopped, onSubscription: map[string]bool{}}
	if err := stops.resumeAgents(ctx, tx); err != nil || len(stopped) == 0 {
		return stops, err
	}
	for _, stop := range stopped {
		if stop.ScopeType == budget.ScopeAgent {
			if _, err := stops.Hold(ctx, tx, stop.CompanyID, stop.ScopeID, nil); err != nil {
				return nil, err
			}
		}
	}
	return stops, stops.stopUnmeteredRuns(ctx, tx)
}

// Hold returns the budget that keeps an agent from work on a task, or nil. One that keeps it from
// all work pauses it too; a project's leaves it free for other tasks.
func (b *BudgetStops) Hold(ctx context.Context, tx *store.Tx, companyID, agentID string, issueID *string) (*budget.Standing, error) {
	if !slices.ContainsFunc(b.stopped, func(stop budget.Standing) bool { return stop.CompanyID == companyID }) {
		return nil, nil //nolint:nilnil // No budget is an answer.
	}
	row, err := tx.GetAgent(ctx, agentID)
	if err != nil {
		return nil, err
	}
	stop, err := b.find(ctx, tx, row, nil)
	switch {
	case err != nil:
		return nil, err
	case stop != nil:
		return stop, agent.PauseForBudget(ctx, tx, &row)
	default:
		return b.find(ctx, tx, row, issueID)
	}
}

func (b *BudgetStops) find(ctx context.Context, tx *store.Tx, row db.Agent, issueID *string) (stop *budget.Standing, err error) {
	subscribed, known := b.onSubscription[row.ID]
	if !known {
		if subscribed, err = onSubscription(ctx, tx, row); err != nil {
			return nil, err
		}
		b.onSubscription[row.ID] = subscribed
	}
	payer, err := cost.PayerOf(ctx, tx, row.CompanyID, row.ID, issueID)
	if index := slices.IndexFunc(b.stopped, func(stop budget.Standing) bool { return stop.Holds(payer, subscribed) }); index >= 0 {
		stop = &b.stopped[index]
	}
	return stop, err
}

// onSubscription takes an agent whose settings cannot be read to be on none. Its run says what is wrong.
func onSubscription(ctx context.Context, tx *store.Tx, row db.Agent) (bool, error) {
	choice, err := AccountFor(ctx, tx, row)
	if err != nil && fault.KindOf(err) == fault.Internal {
		return false, err
	}
	return choice.Account.Method == connection.Subscription, nil
}

func (b *BudgetStops) resumeAgents(ctx context.Context, tx *store.Tx) error {
	paused, err := tx.ListAgentsPausedForBudget(ctx)
	if err != nil {
		return err
	}
	for _, row := range paused {
		stop, err := b.find(ctx, tx, row, nil)
		if err == nil && stop == nil {
			err = agent.ResumeAfterBudget(ctx, tx, &row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// stopUnmeteredRuns stops processes and services at once, since they have no next call to refuse.
func (b *BudgetStops) stopUnmeteredRuns(ctx context.Context, tx *store.Tx) error {
	running, err := tx.ListRunningRuns(ctx)
	if err != nil {
		return err
	}
	for _, row := range running {
		if row.AccountID != nil || row.StopReason != nil {
			continue
		}
		stop, err := b.Hold(ctx, tx, row.CompanyID, row.AgentID, row.IssueID)
		if err == nil && stop != nil {
			err = wake.Stop(ctx, tx, wake.Scope{RunID: row.ID}, wake.StopBudget)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// hireOutsideBudget gives the reason why the hire of an agent with a budget of its own waits for the
// board: work handed to the hire would be outside that budget. The hire is proposed with the same one.
func hireOutsideBudget(ctx context.Context, tx *store.Tx, manager db.Agent, hired *db.Agent) ([]string, error) {
	limited, err := budget.Limits(ctx, tx, manager.ID)
	if err != nil {
		return nil, err
	}
	if !limited {
		return leavesSubscriptionLimits(ctx, tx, manager, *hired)
	}
	hired.BudgetMonthlyCents = cmp.Or(hired.BudgetMonthlyCents, manager.BudgetMonthlyCents)
	return []string{"spends outside the budget of " + manager.Name}, nil
}

// leavesSubscriptionLimits gives the reason why the board is asked before work moves from a
// subscription that has a limit to an API key that has none.
func leavesSubscriptionLimits(ctx context.Context, tx *store.Tx, from, to db.Agent) ([]string, error) {
	wasOn, fromErr := onSubscription(ctx, tx, from)
	isOn, toErr := onSubscription(ctx, tx, to)
	if err := errors.Join(fromErr, toErr); err != nil || !wasOn || isOn {
		return nil, err
	}
	before, fromErr := budget.Allowed(ctx, tx, cost.Payer{CompanyID: from.CompanyID, AgentID: from.ID}, true)
	after, toErr := budget.Allowed(ctx, tx, cost.Payer{CompanyID: to.CompanyID, AgentID: to.ID}, false)
	if err := errors.Join(fromErr, toErr); err != nil || !before.Limited || after.Limited {
		return nil, err
	}
	return []string{"moves work from a limited subscription to spending that has no budget"}, nil
}
