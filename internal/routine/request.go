package routine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// StartApproval is the type of approval by which an agent asks for its routine to be turned on.
const StartApproval = "start_routine"

// askToStart keeps an agent from turning a routine on, and asks the board instead.
func askToStart(ctx context.Context, tx *store.Tx, by actor.Actor, before db.Routine, row *db.Routine) error {
	if !by.IsAgent() || row.Status != Active || before.Status == Active {
		return nil
	}
	row.Status = Paused
	if pending, err := pendingRequest(ctx, tx, *row); err != nil || pending != nil {
		return err
	}
	issues, err := issuesOfRun(ctx, tx, by.RunID)
	if err != nil {
		return err
	}
	asked, err := approval.Open(ctx, tx, by, approval.Draft{
		CompanyID: row.CompanyID, Type: StartApproval, Payload: column.Object{"name": row.Title}, SubjectAgentID: &by.AgentID, Issues: issues,
	})
	row.ApprovalID = &asked.ID
	return err
}

func issuesOfRun(ctx context.Context, tx *store.Tx, runID string) ([]db.Issue, error) {
	current, err := store.Maybe(tx.GetRun(ctx, runID))
	if current == nil || current.IssueID == nil {
		return nil, err
	}
	issue, err := tx.GetIssue(ctx, *current.IssueID)
	return []db.Issue{issue}, err
}

func pendingRequest(ctx context.Context, tx *store.Tx, row db.Routine) (*db.Approval, error) {
	if row.ApprovalID == nil {
		return nil, nil
	}
	asked, err := tx.GetApproval(ctx, *row.ApprovalID)
	if err != nil || !approval.Undecided(asked) {
		return nil, err
	}
	return &asked, nil
}

// refreshRequest keeps a pending approval true to its routine, which usually gets its schedule afterwards.
func refreshRequest(ctx context.Context, tx *store.Tx, row db.Routine) error {
	asked, err := pendingRequest(ctx, tx, row)
	if asked == nil {
		return err
	}
	triggers, err := tx.ListRoutineTriggers(ctx, row.ID)
	if err != nil {
		return err
	}
	schedules := []string{}
	for _, trigger := range triggers {
		if words := wordsOf(trigger); words != nil && trigger.Enabled {
			schedules = append(schedules, fmt.Sprintf("%s (%s)", *words, *trigger.Timezone))
		}
	}
	asked.Payload = column.Object{"routineId": row.ID, "name": row.Title, "description": row.Description, "schedules": schedules}
	asked.UpdatedAt = tx.Now
	return tx.SaveApproval(ctx, db.SaveApprovalParams(*asked))
}

// CarryOut turns on the routine of a StartApproval that the board has just approved.
func CarryOut(ctx context.Context, tx *store.Tx, by actor.Actor, decided db.Approval) error {
	if decided.Status != approval.Approved {
		return nil
	}
	id, _ := decided.Payload["routineId"].(string)
	row, err := find(ctx, tx, by, id)
	if err != nil || !optional.Is(row.ApprovalID, decided.ID) {
		return cmp.Or[error](err, fault.New(fault.Conflict, "A newer request for this routine has replaced this one."))
	}
	_, err = Update(ctx, tx, by, id, Change{Status: new(Active)})
	return err
}
