package run

import (
	"context"
	"maps"
	"path/filepath"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runaway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// round is one pass over the queue.
type round struct {
	// taken holds the slots in use, those just admitted included.
	taken    []*slot
	admitted []*slot
	strays   []stray
	stops    []runaway.Stop
	due      column.Time
	budgets  *work.BudgetStops
}

func (r *round) lookAgainAt(due column.Time) {
	if due != 0 && (r.due == 0 || due < r.due) {
		r.due = due
	}
}

func (r *round) count(matches func(*slot) bool) int64 {
	var total int64
	for _, taken := range r.taken {
		if matches(taken) {
			total++
		}
	}
	return total
}

// sameTask counts work on no task as one task for each agent, since it shares a conversation.
func sameTask(pending db.Wake, issueID, agentID string) bool {
	return issueID == optional.Value(pending.IssueID) && (issueID != "" || agentID == pending.AgentID)
}

// busy reports whether a run already has the wake's task.
func (r *round) busy(pending db.Wake) bool {
	return r.count(func(taken *slot) bool { return sameTask(pending, taken.issueID, taken.agentID) }) > 0
}

func (r *round) admit(ctx context.Context, tx *store.Tx) error {
	instance, err := tx.GetInstance(ctx)
	if err != nil {
		return err
	}
	if err := r.enforceBudgets(ctx, tx); err != nil {
		return err
	}
	queue, err := tx.ListQueue(ctx)
	if err != nil {
		return err
	}
	for _, row := range queue {
		if err := r.consider(ctx, tx, row, instance); err != nil {
			return err
		}
	}
	return runaway.Show(ctx, tx, r.stops)
}

func (r *round) consider(ctx context.Context, tx *store.Tx, row db.ListQueueRow, instance db.Instance) error {
	if r.busy(row.Wake) {
		return nil
	}
	decided := judge(row, instance, tx.Now)
	if decided.moot {
		return wake.Skip(ctx, tx, row.Wake)
	}
	if err := r.holdForBudget(ctx, tx, row.Wake, &decided); err != nil {
		return err
	}
	if !decided.held {
		if err := enqueue(ctx, tx, &row.Wake); err != nil {
			return err
		}
		var err error
		if decided, err = r.takeSlot(ctx, tx, row, instance); err != nil {
			return err
		}
	}
	r.lookAgainAt(decided.due)
	why := decided.why
	if why != nil && why.Kind == wait.Runaway {
		r.stops = append(r.stops, runaway.Stop{Wake: row.Wake, Excess: why.Message})
	}
	if why == nil || !forAssignee(row) || (optional.Is(row.WaitKind, why.Kind) && optional.Is(row.WaitMessage, why.Message)) {
		return nil
	}
	return wait.Set(ctx, tx, row.Wake.CompanyID, *row.Wake.IssueID, *why)
}

// takeSlot admits a run if the caps, its folder, its task and its account all have room for it.
func (r *round) takeSlot(ctx context.Context, tx *store.Tx, row db.ListQueueRow, instance db.Instance) (verdict, error) {
	wanted := &slot{runID: *row.Wake.RunID, agentID: row.Wake.AgentID, issueID: optional.Value(row.Wake.IssueID)}
	if int64(len(r.taken)) >= instance.MaxConcurrentRuns {
		return hold(wait.Capacity, "Waiting for a free place. This computer runs %d at a time.", instance.MaxConcurrentRuns), nil
	}
	if row.AgentMaxRuns > 0 && r.count(func(taken *slot) bool { return taken.agentID == wanted.agentID }) >= row.AgentMaxRuns {
		return hold(wait.Capacity, "Waiting for %s to finish other work.", row.AgentName), nil
	}
	if row.ProjectFolder != nil {
		wanted.folder, wanted.inWorktree = *row.ProjectFolder, row.InWorktree
		if resolved, err := filepath.EvalSymlinks(wanted.folder); err == nil {
			wanted.folder = resolved
		}
		if !wanted.inWorktree && r.count(func(taken *slot) bool { return !taken.inWorktree && taken.folder == wanted.folder }) > 0 {
			return hold(wait.Folder, "Waiting for its turn: another run is working in the project's folder."), nil
		}
	}
	owner, err := tx.GetAgent(ctx, wanted.agentID)
	if err != nil {
		return verdict{}, err
	}
	if meets, err := meetsStray(ctx, tx, r.strays, row.Wake, owner); meets || err != nil {
		return hold(wait.EarlierRun, "Waiting for an earlier run to end on another computer. The connection to it was lost."), err
	}
	// Settings that cannot be read fail that one run, in prepare, and not the whole pass.
	choice, err := work.AccountFor(ctx, tx, owner)
	if err != nil && fault.KindOf(err) == fault.Internal {
		return verdict{}, err
	}
	account := choice.Account
	wanted.accountID = account.ID
	if account.MaxLeases != nil && r.count(func(taken *slot) bool { return taken.accountID == account.ID }) >= *account.MaxLeases {
		return hold(wait.Lease, "Waiting for its turn on “%s”, which runs %d at a time.", account.Name, *account.MaxLeases), nil
	}
	r.taken, r.admitted = append(r.taken, wanted), append(r.admitted, wanted)
	return verdict{}, nil
}

// enqueue gives a pending wake its queued run, unless it has one.
func enqueue(ctx context.Context, tx *store.Tx, pending *db.Wake) error {
	if pending.RunID != nil {
		return nil
	}
	owner, err := tx.GetAgent(ctx, pending.AgentID)
	if err != nil {
		return err
	}
	row := db.Run{
		ID: store.NewID(), CompanyID: pending.CompanyID, AgentID: pending.AgentID, IssueID: pending.IssueID, Status: Queued,
		AdapterType: owner.AdapterType, RuntimeMode: runtimeMode(owner.AdapterType), WakeupRequestID: pending.ID, CreatedAt: tx.Now,
	}
	describeWake(&row, *pending)
	pending.RunID = &row.ID
	if err := wake.SaveRunStatus(ctx, tx, row); err != nil {
		return err
	}
	return wake.Save(ctx, tx, *pending)
}

// describeWake copies into a run why it exists. Later wakes can change that until it starts.
func describeWake(row *db.Run, pending db.Wake) {
	row.InvocationSource, row.TriggerDetail, row.ResponsibleUserID = pending.Source, pending.TriggerDetail, pending.ResponsibleUserID
	row.RetryOfRunID, row.ScheduledRetryAttempt = pending.RetryOfRunID, pending.Failures
	row.ContextSnapshot = column.Object{
		"wakeReason": pending.Reason, "wakeSource": pending.Source, "source": pending.Source, "wakeTriggerDetail": pending.TriggerDetail,
	}
	if pending.IssueID != nil {
		maps.Copy(row.ContextSnapshot, column.Object{"issueId": *pending.IssueID, "taskId": *pending.IssueID, "taskKey": *pending.IssueID})
	}
}
