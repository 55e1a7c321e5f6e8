package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// verdict is what stands between a pending wake and its run, the instance's slots aside.
type verdict struct {
	// moot means that the wake has lost its point.
	moot bool
	// held means not now. why is set if the task does not say so already.
	held bool
	why  *wait.Reason
	due  column.Time
}

func hold(kind, format string, args ...any) verdict {
	return verdict{held: true, why: &wait.Reason{Kind: kind, Message: fmt.Sprintf(format, args...)}}
}

// forAssignee reports whether a wake is about the agent's own task, so that the task shows its waits.
func forAssignee(row db.ListQueueRow) bool {
	return optional.Is(row.AssigneeAgentID, row.Wake.AgentID)
}

func judge(row db.ListQueueRow, instance db.Instance, now column.Time) verdict {
	pending := row.Wake
	status := optional.Value(row.IssueStatus)
	parked := task.Closed(status) || status == task.Backlog
	switch {
	case row.AgentStatus == agent.Terminated || row.AgentStatus == agent.PendingApproval:
		return verdict{moot: true}
	case pending.IssueID != nil && !pending.Addressed && (!forAssignee(row) || row.HiddenAt != nil || (parked && !pending.FromUser)):
		return verdict{moot: true}
	case row.ExecutionRunID != nil:
		return verdict{held: true}
	// A delay lasts only as long as the task shows it, so that nothing waits in silence.
	case optional.Value(pending.NotBefore) > now && (row.WaitKind != nil || !forAssignee(row)):
		return verdict{held: true, due: *pending.NotBefore}
	case instance.Paused:
		return hold(wait.Paused, "Everything is paused.")
	case row.CompanyStatus != company.Active:
		return hold(wait.Paused, "The company is %s.", row.CompanyStatus)
	case row.AgentStatus == agent.Paused:
		return hold(wait.AgentPaused, "%s is paused.", row.AgentName)
	case row.OpenBlockers != "" && forAssignee(row) && !parked:
		return hold(wait.Blocker, "Waiting for %s to be done.", row.OpenBlockers)
	default:
		return verdict{}
	}
}

// review judges one wake outside a pass. A wake that is no longer pending is moot.
func review(ctx context.Context, tx *store.Tx, wanted func(db.Wake) bool) (db.ListQueueRow, verdict, error) {
	instance, instanceErr := tx.GetInstance(ctx)
	queue, err := tx.ListQueue(ctx)
	index := slices.IndexFunc(queue, func(row db.ListQueueRow) bool { return wanted(row.Wake) })
	if err := errors.Join(instanceErr, err); err != nil || index < 0 {
		return db.ListQueueRow{}, verdict{moot: true}, err
	}
	return queue[index], judge(queue[index], instance, tx.Now), nil
}

// round is one pass over the queue.
type round struct {
	// taken holds the slots in use, those just admitted included.
	taken    []*slot
	admitted []*slot
	due      column.Time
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

// busy reports whether a run already has the wake's task. Work on no task counts as one task
// for each agent, since it shares a conversation.
func (r *round) busy(pending db.Wake) bool {
	issueID := optional.Value(pending.IssueID)
	return r.count(func(taken *slot) bool {
		return taken.issueID == issueID && (issueID != "" || taken.agentID == pending.AgentID)
	}) > 0
}

func (r *round) admit(ctx context.Context, tx *store.Tx) error {
	instance, err := tx.GetInstance(ctx)
	if err != nil {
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
	return nil
}

func (r *round) consider(ctx context.Context, tx *store.Tx, row db.ListQueueRow, instance db.Instance) error {
	if r.busy(row.Wake) {
		return nil
	}
	decided := judge(row, instance, tx.Now)
	if decided.moot {
		return wake.Skip(ctx, tx, row.Wake)
	}
	if !decided.held {
		if err := enqueue(ctx, tx, &row.Wake); err != nil {
			return err
		}
		decided = r.takeSlot(row, instance)
	}
	r.lookAgainAt(decided.due)
	why := decided.why
	if why == nil || !forAssignee(row) || (optional.Is(row.WaitKind, why.Kind) && optional.Is(row.WaitMessage, why.Message)) {
		return nil
	}
	return wait.Set(ctx, tx, row.Wake.CompanyID, *row.Wake.IssueID, *why)
}

func (r *round) takeSlot(row db.ListQueueRow, instance db.Instance) verdict {
	wanted := &slot{runID: *row.Wake.RunID, agentID: row.Wake.AgentID, issueID: optional.Value(row.Wake.IssueID)}
	if int64(len(r.taken)) >= instance.MaxConcurrentRuns {
		return hold(wait.Capacity, "Waiting for a free place. This computer runs %d at a time.", instance.MaxConcurrentRuns)
	}
	if row.AgentMaxRuns > 0 && r.count(func(taken *slot) bool { return taken.agentID == wanted.agentID }) >= row.AgentMaxRuns {
		return hold(wait.Capacity, "Waiting for %s to finish other work.", row.AgentName)
	}
	if row.ProjectFolder != nil {
		wanted.folder = *row.ProjectFolder
		if resolved, err := filepath.EvalSymlinks(wanted.folder); err == nil {
			wanted.folder = resolved
		}
		if r.count(func(taken *slot) bool { return taken.folder == wanted.folder }) > 0 {
			return hold(wait.Folder, "Waiting for its turn: another run is working in the project's folder.")
		}
	}
	r.taken, r.admitted = append(r.taken, wanted), append(r.admitted, wanted)
	return verdict{}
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
		AdapterType: owner.AdapterType, RuntimeMode: "legacy", WakeupRequestID: pending.ID, CreatedAt: tx.Now,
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
