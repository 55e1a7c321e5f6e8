package task

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/budget"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Change lists what to alter in a task.
type Change struct {
	Title             *string                     `json:"title,omitempty" minLength:"1" maxLength:"1000"`
	Description       optional.Field[string]      `json:"description,omitzero"`
	Status            *string                     `json:"status,omitempty" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"`
	Priority          *string                     `json:"priority,omitempty" enum:"critical,high,medium,low"`
	WorkMode          *string                     `json:"workMode,omitempty" enum:"standard,ask,planning"`
	AssigneeAgentID   optional.Field[string]      `json:"assigneeAgentId,omitzero"`
	AssigneeUserID    optional.Field[string]      `json:"assigneeUserId,omitzero"`
	ProjectID         optional.Field[string]      `json:"projectId,omitzero"`
	GoalID            optional.Field[string]      `json:"goalId,omitzero"`
	ParentID          optional.Field[string]      `json:"parentId,omitzero"`
	BillingCode       optional.Field[string]      `json:"billingCode,omitzero"`
	HiddenAt          optional.Field[column.Time] `json:"hiddenAt,omitzero"`
	BlockedByIssueIDs []string                    `json:"blockedByIssueIds,omitempty" maxItems:"200" doc:"Replaces the whole set."`
	LabelIDs          []string                    `json:"labelIds,omitempty" maxItems:"100" doc:"Replaces the whole set."`
	UnblockDescriptor *UnblockDescriptor          `json:"unblockDescriptor,omitempty"`
	Comment           string                      `json:"comment,omitempty"`
	Reopen            bool                        `json:"reopen,omitempty"`
	Interrupt         bool                        `json:"interrupt,omitempty"`
}

// Difference is one field's change.
type Difference struct {
	From any `json:"from"`
	To   any `json:"to"`
}

// Updated is a task after a change.
type Updated struct {
	Detail
	Changes map[string]Difference `json:"changes"`
	Comment *db.Comment           `json:"comment"`
}

// Update is for the board, and for agents as authorize allows. It starts and stops runs to
// match the task's new state.
func Update(ctx context.Context, tx *store.Tx, by actor.Actor, reference string, change Change) (Updated, error) {
	before, err := Find(ctx, tx, by, reference)
	if err != nil {
		return Updated{}, err
	}
	if err := authorize(ctx, tx, by, before); err != nil {
		return Updated{}, err
	}
	changes, err := update(ctx, tx, by, before, change)
	if err != nil {
		return Updated{}, err
	}
	result := Updated{Changes: changes}
	if strings.TrimSpace(change.Comment) != "" {
		comment, err := AddComment(ctx, tx, by, before.ID, NewComment{
			Body: change.Comment, Reopen: change.Reopen, Interrupt: change.Interrupt,
			remark: change.Status != nil && !Active(*change.Status),
		})
		if err != nil {
			return Updated{}, err
		}
		result.Comment = &comment
	}
	result.Detail, err = Get(ctx, tx, by, before.ID)
	return result, err
}

func update(ctx context.Context, tx *store.Tx, by actor.Actor, before db.Issue, change Change) (map[string]Difference, error) {
	after := change.appliedTo(before)
	if err := validate(ctx, tx, by, before, &after); err != nil {
		return nil, err
	}
	if err := budget.KeepInProject(ctx, tx, by, &before, &after); err != nil {
		return nil, err
	}
	blockersChanged, err := updateBlockers(ctx, tx, by, after, change.BlockedByIssueIDs)
	if err != nil {
		return nil, err
	}
	if after.Status != before.Status {
		if err := validateRest(ctx, tx, by, after); err != nil {
			return nil, err
		}
	}
	changes, err := differences(before, after)
	if err != nil {
		return nil, err
	}
	if blockersChanged != nil {
		changes["blockedByIssueIds"] = *blockersChanged
	}
	if err := updateLabels(ctx, tx, after, change.LabelIDs, changes); err != nil {
		return nil, err
	}
	if len(changes) == 0 {
		return changes, nil
	}
	if err := save(ctx, tx, &after); err != nil {
		return nil, err
	}
	if err := logChanges(ctx, tx, by, after, changes); err != nil {
		return nil, err
	}
	return changes, follow(ctx, tx, by, before, after, blockersChanged != nil)
}

func (c Change) appliedTo(before db.Issue) db.Issue {
	row := before
	optional.Apply(&row.Title, c.Title)
	optional.Apply(&row.Status, c.Status)
	optional.Apply(&row.Priority, c.Priority)
	optional.Apply(&row.WorkMode, c.WorkMode)
	c.Description.Apply(&row.Description)
	c.ProjectID.Apply(&row.ProjectID)
	c.GoalID.Apply(&row.GoalID)
	c.ParentID.Apply(&row.ParentID)
	c.BillingCode.Apply(&row.BillingCode)
	c.HiddenAt.Apply(&row.HiddenAt)
	c.AssigneeAgentID.Apply(&row.AssigneeAgentID)
	c.AssigneeUserID.Apply(&row.AssigneeUserID)
	if c.UnblockDescriptor != nil {
		row.UnblockDescriptor = c.UnblockDescriptor.object()
	}
	if c.Status == nil && row.Status == InProgress && !assigned(row) {
		row.Status = Todo
	}
	if reassigned(before, row) || !Live(row) {
		row.CheckoutRunID, row.ExecutionRunID = nil, nil
	}
	return row
}

func reassigned(before, after db.Issue) bool {
	return optional.Value(before.AssigneeAgentID) != optional.Value(after.AssigneeAgentID)
}

// updateBlockers returns nil if references is nil or names the present set.
func updateBlockers(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, references []string) (changed *Difference, err error) {
	if references == nil {
		return changed, nil
	}
	before, err := tx.ListBlockers(ctx, row.ID)
	if err != nil {
		return nil, err
	}
	if err := setBlockers(ctx, tx, by, row, references); err != nil {
		return nil, err
	}
	after, err := tx.ListBlockers(ctx, row.ID)
	if !slices.Equal(idsOf(before), idsOf(after)) {
		changed = &Difference{From: idsOf(before), To: idsOf(after)}
	}
	return changed, err
}

func differences(before, after db.Issue) (map[string]Difference, error) {
	from, fromErr := column.ObjectOf(before)
	to, toErr := column.ObjectOf(after)
	changes := map[string]Difference{}
	for field, value := range to {
		if !reflect.DeepEqual(from[field], value) {
			changes[field] = Difference{From: from[field], To: value}
		}
	}
	return changes, errors.Join(fromErr, toErr)
}

// loggedTextBytes keeps a rewritten description from being stored twice more.
const loggedTextBytes = 200

// logChanges records each new value, and the old ones under "_previous".
func logChanges(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, changes map[string]Difference) error {
	clip := func(value any) any {
		if long, isText := value.(string); isText {
			return text.Clip(long, loggedTextBytes)
		}
		return value
	}
	previous := column.Object{}
	details := column.Object{"_previous": previous}
	for field, change := range changes {
		details[field], previous[field] = clip(change.To), clip(change.From)
	}
	return log(ctx, tx, by, "issue.updated", row, details)
}
