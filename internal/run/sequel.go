package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// followOn decides the future of one thing that a finished run was working on.
type followOn struct {
	*Scheduler
	tx    *store.Tx
	run   db.Run
	agent db.Agent
	done  report
	// again is the wake that would run it once more.
	again db.Wake
	// issue is nil for a run on no task.
	issue *db.Issue
	// owned says that the task is the agent's to finish, and so shows why it waits. Otherwise
	// the agent was only asked something there.
	owned bool
}

// arrangeSequels covers what the run was woken for, and any other task that it checked out.
func (s *Scheduler) arrangeSequels(ctx context.Context, tx *store.Tx, row db.Run, held []db.Issue, done report) error {
	claimed, wakeErr := tx.GetWake(ctx, row.WakeupRequestID)
	owner, agentErr := tx.GetAgent(ctx, row.AgentID)
	if err := errors.Join(wakeErr, agentErr); err != nil || owner.Status == agent.Terminated {
		return err
	}
	owned := map[string]bool{}
	if row.IssueID != nil {
		owned[*row.IssueID] = row.ContextSnapshot[checkedOutKey] == true
	}
	for _, issue := range held {
		owned[issue.ID] = owned[issue.ID] || issue.CheckoutRunID != nil
	}
	base := followOn{Scheduler: s, tx: tx, run: row, agent: owner, done: done, again: claimed}
	if len(owned) == 0 {
		return base.arrange(ctx)
	}
	for _, id := range slices.Sorted(maps.Keys(owned)) {
		issue, err := tx.GetIssue(ctx, id)
		if err != nil {
			return err
		}
		next := base
		next.issue, next.owned, next.again.IssueID = &issue, owned[id], &issue.ID
		next.owned = next.owned || next.stillToDo()
		if next.owned {
			next.again.Addressed, next.again.FromUser = false, false
		}
		if err := next.arrange(ctx); err != nil {
			return err
		}
		if err := task.Attend(ctx, tx, actorOf(row), issue); err != nil {
			return err
		}
	}
	return nil
}

func (f followOn) arrange(ctx context.Context) error {
	if f.owned && !f.stillToDo() {
		return f.explainRest(ctx)
	}
	switch f.done.sequel {
	case checkFinished:
		return f.followUp(ctx)
	case resume:
		if f.done.usesAttempt {
			f.again.Failures++
		}
		return f.requeue(ctx, wake.Resumed, nil)
	case delay:
		return f.requeue(ctx, wake.Resumed, new(f.putOff(&f.again, f.done.outcome, f.tx.Now)))
	case retry:
		return f.retry(ctx)
	case giveUp:
		return f.block(ctx, wait.Reason{Kind: cmp.Or(f.done.waitKind, wait.Failed), Message: f.done.message})
	case needAccount:
		return f.awaitAccount(ctx)
	case awaitUser:
		return f.park(ctx, task.Todo, wait.Reason{Kind: wait.Stopped, Message: "You stopped " + f.agent.Name + "."})
	default:
		if !f.owned {
			return nil
		}
		return f.requeue(ctx, wake.Resumed, nil)
	}
}

func (f followOn) stillToDo() bool {
	return task.Live(*f.issue) && task.Active(f.issue.Status) && optional.Is(f.issue.AssigneeAgentID, f.agent.ID)
}

// explainRest is for a task that was closed, blocked or handed on during the run.
func (f followOn) explainRest(ctx context.Context) error {
	awaited, err := task.Awaited(ctx, f.tx, f.issue.ID)
	if err != nil || awaited == nil || !task.Live(*f.issue) || task.Active(f.issue.Status) {
		return err
	}
	return f.park(ctx, f.issue.Status, *awaited)
}

// followUp gives a task that was left open, with nothing to wake it, one more run.
func (f followOn) followUp(ctx context.Context) error {
	if !f.owned {
		return nil
	}
	pending, pendingErr := wake.Find(ctx, f.tx, f.agent.ID, f.issue.ID)
	awaited, awaitedErr := task.Awaited(ctx, f.tx, f.issue.ID)
	children, childrenErr := task.AwaitedSubtasks(ctx, f.tx, f.issue.ID)
	blockers, blockersErr := task.OpenBlockers(ctx, f.tx, f.issue.ID)
	request := wake.Assignee(*f.issue, wake.BlockersResolved)
	switch err := errors.Join(pendingErr, awaitedErr, childrenErr, blockersErr); {
	case err != nil || pending != nil:
		return err
	case awaited != nil:
		return f.park(ctx, f.issue.Status, *awaited)
	case len(blockers) > 0:
		// The scheduler holds the wake, and shows why, until they are done.
	case children > 0:
		return f.park(ctx, f.issue.Status, wait.Reason{Kind: wait.Subtasks, Message: "Waiting for its subtasks."})
	case f.again.FollowUp:
		return f.stall(ctx)
	default:
		request.Reason, request.FollowUp = wake.Handoff, true
	}
	return wake.Add(ctx, f.tx, actorOf(f.run), request)
}

// stall leaves the task for the user. A native run's keeps its status, which no claim has changed.
func (f followOn) stall(ctx context.Context) error {
	reason := wait.Reason{Kind: wait.Stalled, Message: f.agent.Name + " stopped twice without finishing this task or saying what it needs."}
	if f.run.RuntimeMode != Native {
		return f.block(ctx, reason)
	}
	return errors.Join(f.park(ctx, f.issue.Status, reason), task.Note(ctx, f.tx, actor.System(), *f.issue, reason.Message))
}

func (f followOn) retry(ctx context.Context) error {
	failures, allowed := f.again.Failures, int64(len(f.Policy.Retries))
	if failures >= allowed {
		return f.block(ctx, wait.Reason{Kind: wait.Failed, Message: fmt.Sprintf("%s It failed %d times.", f.done.message, failures+1)})
	}
	due := f.tx.Now.Add(f.Policy.Retries[failures])
	f.again.Failures, f.again.NotBefore = failures+1, &due
	return f.requeue(ctx, wake.TransientRetry, &wait.Reason{
		Kind: wait.Retry, Until: due, Message: fmt.Sprintf("%s Retry %d of %d is next.", f.done.message, failures+1, allowed),
	})
}

// putOff delays a wake without using up a retry, and returns what its task should say.
func (s *Scheduler) putOff(pending *db.Wake, cause outcome, now column.Time) wait.Reason {
	due := now.Add(s.Policy.backOff(pending.Delays))
	// A reset time is followed to the letter, unless it has already proved too early, or the clock has been set back since.
	known := !cause.notBefore.IsZero() && column.At(cause.learntAt) <= now
	if reset := column.At(cause.notBefore); known && (pending.Delays == 0 || reset > due) {
		due = reset
	}
	pending.Delays, pending.NotBefore = pending.Delays+1, &due
	return wait.Reason{Kind: cause.waitKind, Message: cause.message, Until: due}
}

func (f followOn) requeue(ctx context.Context, reason string, why *wait.Reason) error {
	if why == nil {
		f.again.NotBefore = nil
	} else if f.owned {
		if err := wait.Set(ctx, f.tx, f.issue.CompanyID, f.issue.ID, *why); err != nil {
			return err
		}
	}
	// With no task to read again, the first reason is all that the agent has to go on.
	if f.issue != nil {
		f.again.Reason, f.again.Source, f.again.TriggerDetail = reason, wake.SourceAutomation, "system"
	}
	return wake.Again(ctx, f.tx, f.again)
}

func (f followOn) awaitAccount(ctx context.Context) error {
	choice, err := work.AccountFor(ctx, f.tx, f.agent)
	if err != nil {
		return err
	}
	// The account may have been connected or replaced since the run looked.
	if choice.Trouble == "" {
		return f.requeue(ctx, wake.AccountConnected, nil)
	}
	reason := wait.Reason{Kind: wait.Account, Provider: string(choice.Provider), Message: choice.Trouble}
	if f.owned {
		need := interaction.Need{Agent: f.agent, Run: f.run, Provider: choice.Provider, Name: choice.Name, Why: choice.Trouble}
		if isNew, err := interaction.RaiseCard(ctx, f.tx, *f.issue, need); err != nil || !isNew {
			return errors.Join(err, f.park(ctx, task.Blocked, reason))
		}
	}
	return f.block(ctx, reason)
}

// block leaves the task for the user, with the reason in its thread too.
func (f followOn) block(ctx context.Context, reason wait.Reason) error {
	if f.issue == nil {
		return nil
	}
	if err := f.park(ctx, task.Blocked, reason); err != nil {
		return err
	}
	note := reason.Message
	if !f.owned {
		note = f.agent.Name + " could not answer. " + note
	}
	return task.Note(ctx, f.tx, actor.System(), *f.issue, note)
}

func (f followOn) park(ctx context.Context, status string, reason wait.Reason) error {
	if !f.owned {
		return nil
	}
	return task.Hold(ctx, f.tx, *f.issue, status, reason)
}
