package run

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/budget"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

var errBudget = errors.New("a budget is used up, so this run is stopped until the board raises it")

// overBudget queues the work again. The scheduler then holds it, and says which budget it waits for.
func overBudget() outcome {
	return interruption(string(wake.StopBudget), "Stopped, because a budget is used up.")
}

func (r *round) enforceBudgets(ctx context.Context, tx *store.Tx) (err error) {
	if r.budgets, err = work.EnforceBudgets(ctx, tx, actor.System()); err == nil {
		r.lookAgainAt(r.budgets.Due)
	}
	return err
}

// holdForBudget holds a wake that a budget stands in the way of. That says more than "paused" does,
// unless it was the board that paused the agent.
func (r *round) holdForBudget(ctx context.Context, tx *store.Tx, pending db.Wake, decided *verdict) error {
	if decided.held {
		if decided.why == nil || decided.why.Kind != wait.AgentPaused {
			return nil
		}
		if owner, err := tx.GetAgent(ctx, pending.AgentID); err != nil || !agent.PausedForBudget(owner) {
			return err
		}
	}
	stop, err := r.budgets.Hold(ctx, tx, pending.CompanyID, pending.AgentID, pending.IssueID)
	if stop != nil {
		*decided = verdict{held: true, why: &wait.Reason{Kind: wait.Budget, Message: stop.Explain(), Until: stop.ResetsAt(tx.Now)}}
	}
	return err
}

func (j *job) onSubscription() bool { return j.account.Account.Method == connection.Subscription }

// startWithinBudget checks and counts a run in the transaction that claims it, so that runs which
// were admitted together cannot share the last place under a limit.
func (j *job) startWithinBudget(ctx context.Context, tx *store.Tx, pending db.Wake) (bool, error) {
	payer, err := cost.PayerOf(ctx, tx, pending.CompanyID, pending.AgentID, pending.IssueID)
	if err != nil {
		return false, err
	}
	left, err := budget.Allowed(ctx, tx, payer, j.onSubscription())
	if err != nil || !left.Start || !j.onSubscription() {
		return left.Start, err
	}
	return true, payer.CountSubscriptionRun(ctx, tx)
}

// allowance ends the run if it may make no more calls.
func (p *performance) allowance(ctx context.Context) (budget.Allowance, error) {
	// A model call waits for this look-up, and watching for a cancel would take longer than it does.
	ctx = context.WithoutCancel(ctx)
	left, err := store.Value(ctx, p.Store.Glance, func(tx *store.Tx) (budget.Allowance, error) {
		return budget.AllowedToRun(ctx, tx, p.row, p.onSubscription())
	})
	if err == nil && !left.Call {
		p.slot.stop(errBudget)
		return left, errBudget
	}
	return left, err
}

// callReserve is what a call is taken to cost until it is booked. It is more than a full context
// of 200,000 tokens and a long reply come to on the usual models.
const callReserve = 5 * money.NanosPerDollar

// callTurns counts a run's calls that are admitted and not yet booked.
type callTurns struct {
	mu       sync.Mutex
	inFlight int
	// ended, if a call is waiting, is closed when one in flight has been booked.
	ended chan struct{}
}

// admitCall refuses a call once a budget is reached. Near one, a run's calls take turns, so that
// neither subagents nor the retry of a call that is still being booked can overshoot it by more
// than one call. endCall must follow a call that it admits.
func (p *performance) admitCall(ctx context.Context) error {
	for {
		ended, err := p.takeTurn(ctx)
		if ended == nil {
			return err
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// takeTurn admits a call, refuses it, or returns what to wait for.
func (p *performance) takeTurn(ctx context.Context) (ended <-chan struct{}, err error) {
	p.turns.mu.Lock()
	defer p.turns.mu.Unlock()
	// Counted before the budget is read, so that a call which is booked in between is not missed by both.
	unbooked := p.callsInFlight.Add(1)
	left, err := p.allowance(ctx)
	if err == nil && (p.turns.inFlight == 0 || left.Nanos >= unbooked*callReserve) {
		p.turns.inFlight++
		return ended, nil
	}
	p.callsInFlight.Add(-1)
	if err != nil {
		return nil, err
	}
	if p.turns.ended == nil {
		p.turns.ended = make(chan struct{})
	}
	return p.turns.ended, nil
}

func (p *performance) endCall() {
	p.turns.mu.Lock()
	defer p.turns.mu.Unlock()
	p.callsInFlight.Add(-1)
	p.turns.inFlight--
	if p.turns.ended != nil {
		close(p.turns.ended)
		p.turns.ended = nil
	}
}

// watchingLimits returns emit, which on a subscription also checks the limits as each tool call
// ends. No gateway sees such a run, and that is the last it shows before its next model call.
func (p *performance) watchingLimits(ctx context.Context) func(adapter.Event) {
	return func(step adapter.Event) {
		p.emit(step)
		if !p.onSubscription() || step.Kind != adapter.KindTool || step.Tool.State == adapter.ToolRunning {
			return
		}
		if _, err := p.allowance(ctx); err != nil && ctx.Err() == nil {
			slog.Error("cannot check a subscription's limits", "run", p.row.ID, "error", err)
		}
	}
}
