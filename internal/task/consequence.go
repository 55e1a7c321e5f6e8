package task

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// follow starts and stops whatever a stored change calls for.
func follow(ctx context.Context, tx *store.Tx, by actor.Actor, before, after db.Issue, blockersChanged bool) error {
	if err := followForAssignee(ctx, tx, by, before, after, blockersChanged); err != nil {
		return err
	}
	if after.Status == Done && before.Status != Done {
		if err := wakeUnblocked(ctx, tx, by, after); err != nil {
			return err
		}
	}
	if before.ParentID != nil && openChildOf(before, *before.ParentID) && !openChildOf(after, *before.ParentID) {
		return wakeParent(ctx, tx, by, *before.ParentID)
	}
	return nil
}

func followForAssignee(ctx context.Context, tx *store.Tx, by actor.Actor, before, after db.Issue, blockersChanged bool) error {
	moved := before.Status != after.Status || Live(before) != Live(after)
	if !moved && !reassigned(before, after) {
		if blockersChanged && after.Status == Blocked {
			return direct(ctx, tx, by, after, wake.BlockersResolved)
		}
		return nil
	}
	ownDoing, err := isWorkingOn(ctx, tx, by, before)
	if err != nil {
		return err
	}
	carriesOn := !reassigned(before, after) && Live(after) && Active(after.Status)
	if !carriesOn && before.AssigneeAgentID != nil {
		if err := callOff(ctx, tx, before, ownDoing, reassigned(before, after)); err != nil {
			return err
		}
	}
	if err := wait.Clear(ctx, tx, after.CompanyID, after.ID); err != nil || (carriesOn && ownDoing) {
		return err
	}
	if reassigned(before, after) || before.Status == Backlog {
		return direct(ctx, tx, by, after, wake.Assigned)
	}
	return direct(ctx, tx, by, after, wake.StatusChanged)
}

// callOff ends the assignee's work on a task. An agent that made the change itself gets to
// finish its run, and still receives the news that came during it, unless it gave the task away.
func callOff(ctx context.Context, tx *store.Tx, row db.Issue, ownDoing, givenAway bool) error {
	scope := wake.Scope{AgentID: *row.AssigneeAgentID, IssueID: row.ID}
	if !ownDoing {
		if err := wake.Stop(ctx, tx, scope, wake.StopSuperseded); err != nil {
			return err
		}
	}
	if ownDoing && !givenAway {
		return nil
	}
	return wake.Withdraw(ctx, tx, scope)
}

// direct wakes the assignee of a task that it should work on, or records what a blocked one needs.
func direct(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, reason string) error {
	if !Live(row) || (row.Status == InReview && reason != wake.Assigned) {
		return nil
	}
	if row.Status != Blocked {
		return wake.Add(ctx, tx, by, wake.Assignee(row, reason))
	}
	open, err := OpenBlockers(ctx, tx, row.ID)
	if err != nil {
		return err
	}
	if len(open) == 0 && reason != wake.BlockersResolved {
		if action, described := row.UnblockDescriptor["action"].(string); described {
			return wait.Set(ctx, tx, row.CompanyID, row.ID, wait.Reason{Kind: wait.Blocked, Message: text.Sentence(action)})
		}
		if reason != wake.Assigned {
			return nil // It waits for an approval, and the decision wakes it.
		}
	}
	// The scheduler holds this wake, and shows why, for as long as a blocker is open.
	return wake.Add(ctx, tx, by, wake.Assignee(row, reason))
}

// isWorkingOn reports whether the actor is the task's own agent at work on it, as opposed to
// the same agent busy with another task.
func isWorkingOn(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue) (bool, error) {
	if !by.IsAgent() || !optional.Is(row.AssigneeAgentID, by.AgentID) {
		return false, nil
	}
	if by.RunID == "" || optional.Is(row.CheckoutRunID, by.RunID) {
		return true, nil
	}
	current, err := tx.GetRun(ctx, by.RunID)
	return optional.Is(current.IssueID, row.ID), err
}

func openChildOf(row db.Issue, parentID string) bool {
	return optional.Is(row.ParentID, parentID) && !Closed(row.Status) && row.HiddenAt == nil
}

func wakeParent(ctx context.Context, tx *store.Tx, by actor.Actor, parentID string) error {
	if open, err := tx.CountOpenChildIssues(ctx, &parentID); err != nil || open > 0 {
		return err
	}
	parent, err := tx.GetIssue(ctx, parentID)
	if err != nil || !Live(parent) {
		return err
	}
	return wake.Add(ctx, tx, by, wake.Assignee(parent, wake.ChildrenCompleted))
}
