package task

import (
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/goal"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// UnblockDescriptor says what a blocked task needs, and from whom.
type UnblockDescriptor struct {
	Owner  any    `json:"owner" doc:"\"board\", {agentId} or {userId}."`
	Action string `json:"action" minLength:"1" maxLength:"2000"`
}

func (d *UnblockDescriptor) object() column.Object {
	if d == nil {
		return nil
	}
	return column.Object{"owner": d.Owner, "action": d.Action}
}

func assigned(row db.Issue) bool { return row.AssigneeAgentID != nil || row.AssigneeUserID != nil }

// validate checks what changed between before and after, and tidies the title. A parent given
// by its identifier is replaced by its id.
func validate(ctx context.Context, tx *store.Tx, by actor.Actor, before db.Issue, after *db.Issue) (err error) {
	if after.Title, err = text.Required("title", after.Title); err != nil {
		return err
	}
	if after.AssigneeAgentID != nil && after.AssigneeUserID != nil {
		return fault.New(fault.Refused, "A task can be assigned to an agent or to a person, not to both.")
	}
	if after.AssigneeUserID != nil && *after.AssigneeUserID != actor.BoardUserID {
		return fault.New(fault.Refused, "The only person that a task can be assigned to is %q.", actor.BoardUserID)
	}
	if after.Status == InProgress && !assigned(*after) {
		return fault.New(fault.Refused, "A task that is in progress needs an assignee.")
	}
	if optional.NewlySet(before.AssigneeAgentID, after.AssigneeAgentID) {
		if err := validateAssignee(ctx, tx, by, *after); err != nil {
			return err
		}
	}
	if optional.NewlySet(before.ProjectID, after.ProjectID) {
		project, err := tx.GetProject(ctx, *after.ProjectID)
		if err := store.Reference(err, project.CompanyID == after.CompanyID, "project"); err != nil {
			return err
		}
	}
	if optional.NewlySet(before.GoalID, after.GoalID) {
		if _, err := goal.Require(ctx, tx, after.CompanyID, *after.GoalID); err != nil {
			return err
		}
	}
	if optional.NewlySet(before.ParentID, after.ParentID) {
		return validateParent(ctx, tx, by, after)
	}
	return nil
}

func validateAssignee(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue) error {
	assignee, err := tx.GetAgent(ctx, *row.AssigneeAgentID)
	if err := store.Reference(err, assignee.CompanyID == row.CompanyID, "assignee"); err != nil {
		return err
	}
	switch assignee.Status {
	case "pending_approval":
		return fault.New(fault.Conflict, "%s cannot take tasks until the board approves the hire.", assignee.Name)
	case "terminated":
		return fault.New(fault.Conflict, "%s was terminated and cannot take tasks.", assignee.Name)
	}
	if !by.IsAgent() || by.AgentID == assignee.ID {
		return nil
	}
	caller, err := tx.GetAgent(ctx, by.AgentID)
	if err == nil && !caller.CanAssignTasks {
		return fault.New(fault.Forbidden, "%s is not allowed to assign tasks to others.", caller.Name)
	}
	return err
}

func validateParent(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Issue) error {
	parent, err := Related(ctx, tx, by, row.CompanyID, *row.ParentID, "parent task")
	if err != nil {
		return err
	}
	row.ParentID = &parent.ID
	ancestors, err := Ancestors(ctx, tx, *row)
	if err == nil && slices.Contains(idsOf(ancestors), row.ID) {
		return fault.New(fault.Refused, "A task cannot be a subtask of itself or of one of its own subtasks.")
	}
	return err
}

// Related finds a task that a request's body points to.
func Related(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, reference, what string) (db.Issue, error) {
	row, err := Find(ctx, tx, by, reference)
	if fault.KindOf(err) == fault.NotFound {
		return row, store.Reference(nil, false, what)
	}
	return row, store.Reference(err, row.CompanyID == companyID, what)
}

// validateRest checks that somebody will pick up a task that is newly blocked or in review.
func validateRest(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue) error {
	if row.Status != Blocked && (row.Status != InReview || !by.IsAgent()) {
		return nil
	}
	if awaited, err := Awaited(ctx, tx, row.ID); err != nil || awaited != nil {
		return err
	}
	if row.Status == InReview {
		if row.AssigneeUserID != nil {
			return nil
		}
		return fault.New(fault.Refused,
			"Nobody would review this task. Also send assigneeUserId %q and assigneeAgentId null, or set it to done.", actor.BoardUserID,
		).WithCode("invalid_issue_disposition")
	}
	open, err := OpenBlockers(ctx, tx, row.ID)
	if err == nil && len(open) == 0 && row.UnblockDescriptor == nil {
		return fault.New(fault.Refused, "Say what blocks the task: give blockedByIssueIds, or an unblockDescriptor with an owner and an action.")
	}
	return err
}

// authorize lets an agent change a task that is free, its own, of its making, or held by
// someone who reports to it.
func authorize(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue) error {
	switch {
	case !by.IsAgent():
		return nil
	case optional.Is(row.AssigneeAgentID, by.AgentID):
		if row.Status == InProgress && by.RunID == "" {
			return errRunIDRequired
		}
		return nil
	case !assigned(row), optional.Is(row.CreatedByAgentID, by.AgentID):
		return nil
	}
	managers, err := tx.ListManagers(ctx, optional.Value(row.AssigneeAgentID))
	if err != nil || slices.ContainsFunc(managers, func(manager db.ListManagersRow) bool { return manager.ID == by.AgentID }) {
		return err
	}
	if row.CheckoutRunID != nil {
		return checkoutConflict(row)
	}
	return fault.New(fault.Forbidden, "%s belongs to someone else. Comment on it instead.", row.Identifier)
}
