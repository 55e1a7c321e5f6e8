package work

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Decision is the board's note on an approval.
type Decision struct {
	DecisionNote *string `json:"decisionNote,omitempty" maxLength:"10000"`
}

// Decide is for the board. It carries out or drops what was asked, and wakes the agent that
// asked. Repeating a decision changes nothing; reversing one is refused.
func Decide(ctx context.Context, tx *store.Tx, by actor.Actor, id, status string, decision Decision) (db.Approval, error) {
	if err := by.RequireBoard(); err != nil {
		return db.Approval{}, err
	}
	row, err := approval.Get(ctx, tx, by, id)
	if err != nil || row.Status == status {
		return row, err
	}
	if row.Status != approval.Pending {
		return row, fault.New(fault.Refused, "This request was already %s.", row.Status)
	}
	if row.Type == approval.RunawayWork {
		return decideRunaway(ctx, tx, by, row, status, decision)
	}
	if err := closeApproval(ctx, tx, by, &row, status, decision.DecisionNote); err != nil {
		return row, err
	}
	return row, carryOut(ctx, tx, by, row)
}

// carryOut does what a decision means. An error undoes the decision too.
func carryOut(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Approval) error {
	switch row.Type {
	case approval.HireAgent, approval.ChangeAgent:
		return carryOutForAgent(ctx, tx, by, row)
	default:
		return nil // The agent that asked acts on it.
	}
}

func carryOutForAgent(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Approval) error {
	subject, err := tx.GetAgent(ctx, optional.Value(row.SubjectAgentID))
	if err != nil {
		return err
	}
	approved := row.Status == approval.Approved
	switch {
	case row.Type == approval.HireAgent && approved:
		return agent.SetStatus(ctx, tx, by, &subject, agent.Idle, "agent.approved")
	case row.Type == approval.HireAgent:
		return terminate(ctx, tx, by, &subject)
	case !approved:
		return nil
	}
	var asked struct{ Change agent.Change }
	if err := row.Payload.Decode(&asked); err != nil {
		return err
	}
	_, err = UpdateAgent(ctx, tx, by, agent.Ref{ID: subject.ID}, asked.Change)
	return err
}

// closeApproval tells the agent that asked, in each task that the approval is shown in and that
// is still its own to finish.
func closeApproval(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Approval, status string, note *string) error {
	if err := approval.Close(ctx, tx, by, row, status, note); err != nil {
		return err
	}
	issues, err := tx.ListIssuesOfApproval(ctx, row.ID)
	if err != nil {
		return err
	}
	request := wake.Request{CompanyID: row.CompanyID, AgentID: optional.Value(row.RequestedByAgentID), Reason: wake.Rejected, ApprovalID: row.ID}
	if status == approval.Approved {
		request.Reason = wake.Approved
	}
	if len(issues) == 0 {
		return wake.Add(ctx, tx, by, request)
	}
	for _, issue := range issues {
		// A task that is waiting for this decision has to go on, whoever asked.
		request.IssueID, request.AgentID = issue.ID, optional.Value(issue.AssigneeAgentID)
		if task.Live(issue) {
			if err := wake.Add(ctx, tx, by, request); err != nil {
				return err
			}
		}
	}
	return nil
}

// IssuesOfApproval returns the tasks that an approval is shown in.
func IssuesOfApproval(ctx context.Context, tx *store.Tx, by actor.Actor, id string) ([]task.Issue, error) {
	if _, err := approval.Get(ctx, tx, by, id); err != nil {
		return nil, err
	}
	rows, err := tx.ListIssuesOfApproval(ctx, id)
	if err != nil {
		return nil, err
	}
	return task.Show(ctx, tx, rows)
}
