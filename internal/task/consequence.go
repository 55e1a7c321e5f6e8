package task

import (
	"context"
	"errors"
	"reflect"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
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
	if before.ParentID != nil && openChildOf(before, *before.ParentID) && (blockersChanged || !openChildOf(after, *before.ParentID)) {
		return wakeParent(ctx, tx, by, *before.ParentID)
	}
	return nil
}

func followForAssignee(ctx context.Context, tx *store.Tx, by actor.Actor, before, after db.Issue, blockersChanged bool) error {
	takenByUser := optional.NewlySet(before.AssigneeUserID, after.AssigneeUserID)
	moved := before.Status != after.Status || Live(before) != Live(after) || takenByUser
	if !moved && !reassigned(before, after) {
		switch {
		case after.Status != Blocked:
			return nil
		case blockersChanged:
			return direct(ctx, tx, by, after, wake.BlockersResolved)
		case !reflect.DeepEqual(before.UnblockDescriptor, after.UnblockDescriptor):
			return direct(ctx, tx, by, after, wake.StatusChanged)
		default:
			return nil
		}
	}
	inOwnRun, err := isRunningOn(ctx, tx, by, before)
	if err != nil {
		return err
	}
	carriesOn := !reassigned(before, after) && Live(after) && Active(after.Status)
	if !carriesOn && before.AssigneeAgentID != nil {
		if err := callOff(ctx, tx, before, inOwnRun || (by.RunID == "" && optional.Is(before.AssigneeAgentID, by.AgentID)), reassigned(before, after)); err != nil {
			return err
		}
	}
	if err := withdrawCard(ctx, tx, by, before, after); err != nil {
		return err
	}
	// A run sees to its own task as it settles.
	if err := wait.Clear(ctx, tx, after.CompanyID, after.ID); err != nil || (carriesOn && inOwnRun) {
		return err
	}
	if reassigned(before, after) || before.Status == Backlog {
		return direct(ctx, tx, by, after, wake.Assigned)
	}
	return direct(ctx, tx, by, after, wake.StatusChanged)
}

// withdrawCard takes back a task's cards once the agent that needed the answers has no work here.
func withdrawCard(ctx context.Context, tx *store.Tx, by actor.Actor, before, after db.Issue) error {
	switch {
	case Closed(after.Status):
		return interaction.CloseAll(ctx, tx, by, after, interaction.Expired, "issue_closed")
	case reassigned(before, after) && by.IsAgent() && after.AssigneeUserID != nil && Live(after):
		// What an agent asked of the board still stands when it hands the board the task.
		return interaction.CloseCard(ctx, tx, by, after, interaction.Cancelled, "issue_reassigned")
	case reassigned(before, after):
		return interaction.CloseAll(ctx, tx, by, after, interaction.Cancelled, "issue_reassigned")
	case !Live(after) && (Live(before) || after.HiddenAt != nil):
		return interaction.CloseAll(ctx, tx, by, after, interaction.Cancelled, "withdrawn")
	default:
		return nil
	}
}

// callOff ends the assignee's work on a task. An agent that made the change itself gets to finish
// its run and to read the news that came during it; of a task it gave away, only a person's message.
func callOff(ctx context.Context, tx *store.Tx, row db.Issue, ownDoing, givenAway bool) error {
	if !ownDoing {
		if err := wake.StopOn(ctx, tx, row, *row.AssigneeAgentID, wake.StopSuperseded); err != nil {
			return err
		}
	}
	pending, err := wake.Find(ctx, tx, *row.AssigneeAgentID, row.ID)
	switch {
	case err != nil || pending == nil || (ownDoing && !givenAway):
		return err
	case ownDoing && pending.FromUser:
		pending.Addressed = true
		return wake.Save(ctx, tx, *pending)
	default:
		return wake.Skip(ctx, tx, *pending)
	}
}

// direct wakes the assignee of a task that it should work on, or records what a blocked one needs.
func direct(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, reason string) error {
	if !Live(row) || (row.Status == InReview && reason != wake.Assigned) {
		_, err := Await(ctx, tx, row)
		return err
	}
	if row.Status != Blocked {
		return wake.Add(ctx, tx, by, wake.Assignee(row, reason))
	}
	action, described := row.UnblockDescriptor["action"].(string)
	if described {
		if err := wait.Set(ctx, tx, row.CompanyID, row.ID, wait.Reason{Kind: wait.Blocked, Message: text.Sentence(action)}); err != nil {
			return err
		}
	}
	open, blockersErr := OpenBlockers(ctx, tx, row.ID)
	awaited, err := Awaited(ctx, tx, row.ID)
	switch err := errors.Join(blockersErr, err); {
	case err != nil:
		return err
	case len(open) == 0 && described:
		return nil
	case len(open) == 0 && awaited != nil:
		return wait.Set(ctx, tx, row.CompanyID, row.ID, *awaited)
	default:
		// The scheduler holds this wake, and shows why, for as long as a blocker is open.
		return wake.Add(ctx, tx, by, wake.Assignee(row, reason))
	}
}

// Attend is for a task whose run has ended. The run may have used up the wake that stood for a
// blocker, so a blocked task gets back whatever it was waiting for.
func Attend(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue) error {
	waiting, err := store.Maybe(tx.GetWait(ctx, row.ID))
	if err != nil || row.Status != Blocked || (waiting != nil && !wait.HasWake(waiting.Kind)) {
		return err
	}
	if pending, err := wake.Find(ctx, tx, optional.Value(row.AssigneeAgentID), row.ID); err != nil || pending != nil {
		return err
	}
	return direct(ctx, tx, by, row, wake.BlockersResolved)
}

// isRunningOn reports whether the actor is a live run of the task's own agent on that task.
func isRunningOn(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue) (bool, error) {
	if by.RunID == "" || !optional.Is(row.AssigneeAgentID, by.AgentID) {
		return false, nil
	}
	current, err := tx.GetRun(ctx, by.RunID)
	return current.FinishedAt == nil && (optional.Is(current.IssueID, row.ID) || optional.Is(row.CheckoutRunID, by.RunID)), err
}

func openChildOf(row db.Issue, parentID string) bool {
	return optional.Is(row.ParentID, parentID) && !Closed(row.Status) && row.HiddenAt == nil
}

func wakeParent(ctx context.Context, tx *store.Tx, by actor.Actor, parentID string) error {
	if open, err := AwaitedSubtasks(ctx, tx, parentID); err != nil || open > 0 {
		return err
	}
	parent, err := tx.GetIssue(ctx, parentID)
	if err != nil || !Live(parent) {
		return err
	}
	// A run that closes its own task's subtasks needs no news of that.
	if ownDoing, err := isRunningOn(ctx, tx, by, parent); err != nil || ownDoing {
		return err
	}
	return wake.Add(ctx, tx, by, wake.Assignee(parent, wake.ChildrenCompleted))
}
