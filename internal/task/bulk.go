package task

import (
	"context"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// BulkChange lists what to alter in several tasks.
type BulkChange struct {
	IssueIDs          []string               `json:"issueIds" minItems:"1" maxItems:"500" doc:"Ids or identifiers."`
	Status            *string                `json:"status,omitempty" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"`
	Priority          *string                `json:"priority,omitempty" enum:"critical,high,medium,low"`
	AssigneeAgentID   optional.Field[string] `json:"assigneeAgentId,omitzero"`
	AssigneeUserID    optional.Field[string] `json:"assigneeUserId,omitzero"`
	ProjectID         optional.Field[string] `json:"projectId,omitzero"`
	AddLabelIDs       []string               `json:"addLabelIds,omitempty" maxItems:"100"`
	RemoveLabelIDs    []string               `json:"removeLabelIds,omitempty" maxItems:"100"`
	UnblockDescriptor *UnblockDescriptor     `json:"unblockDescriptor,omitempty" doc:"For the tasks that become blocked. Those that are already keep their own."`
	LeaveBacklog      bool                   `json:"leaveBacklog,omitempty" doc:"Without a status, moves the tasks that are in the backlog to todo."`
}

// UpdateMany applies Update's rules to each task. A refusal names its task, and since it ends
// the transaction, no task is changed.
func UpdateMany(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, change BulkChange) ([]Issue, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	var ids []string
	for _, reference := range change.IssueIDs {
		row, err := Related(ctx, tx, by, companyID, reference, "task")
		if err != nil {
			return nil, refusedAt(reference, err)
		}
		if slices.Contains(ids, row.ID) {
			continue
		}
		ids = append(ids, row.ID)
		if err := change.apply(ctx, tx, by, row); err != nil {
			return nil, refusedAt(row.Identifier, err)
		}
	}
	return listed(ctx, tx, ids, groupedDescriptionBytes)
}

func (c BulkChange) apply(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue) error {
	change := Change{
		Status: c.Status, Priority: c.Priority, ProjectID: c.ProjectID,
		AssigneeAgentID: c.AssigneeAgentID, AssigneeUserID: c.AssigneeUserID,
	}
	if c.LeaveBacklog && c.Status == nil && row.Status == Backlog {
		change.Status = new(Todo)
	}
	if row.Status != Blocked && optional.Is(c.Status, Blocked) {
		change.UnblockDescriptor = c.UnblockDescriptor
	}
	if len(c.AddLabelIDs)+len(c.RemoveLabelIDs) > 0 {
		present, err := labelIDs(ctx, tx, row.ID)
		if err != nil {
			return err
		}
		change.LabelIDs = slices.DeleteFunc(append(present, c.AddLabelIDs...), func(id string) bool { return slices.Contains(c.RemoveLabelIDs, id) })
	}
	_, err := Update(ctx, tx, by, row.ID, change)
	return err
}

func refusedAt(reference string, err error) error {
	refusal, forPeople := errors.AsType[*fault.Error](err)
	if !forPeople {
		return err
	}
	reference = text.Clip(reference, 100)
	named := refusal.With("issue", reference)
	named.Message = "Nothing was changed, because of " + reference + ". " + refusal.Message
	return named
}
