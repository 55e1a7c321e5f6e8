package work

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/budget"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/routine"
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
	if !approval.Undecided(row) {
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
	case routine.StartApproval:
		return routine.CarryOut(ctx, tx, by, row)
	case approval.BudgetOverride:
		return budget.Decided(ctx, tx, by, row)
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

// RequestRevision is for the board. It sends a pending request back to whoever made it.
func RequestRevision(ctx context.Context, tx *store.Tx, by actor.Actor, id string, decision Decision) (db.Approval, error) {
	if err := by.RequireBoard(); err != nil {
		return db.Approval{}, err
	}
	row, err := approval.Get(ctx, tx, by, id)
	switch {
	case err != nil || row.Status == approval.RevisionRequested:
		return row, err
	case row.Status != approval.Pending:
		return row, fault.New(fault.Refused, "This request was already %s.", row.Status)
	case !approval.Revisable(row.Type):
		return row, fault.New(fault.Refused, "This kind of request cannot be revised. Approve or decline it.")
	}
	err = closeApproval(ctx, tx, by, &row, approval.RevisionRequested, decision.DecisionNote)
	return row, err
}

// CommentOnApproval is for whoever may read it. The board's comment on an undecided request wakes
// the agent that asked, so that it can reply.
func CommentOnApproval(ctx context.Context, tx *store.Tx, by actor.Actor, id string, input approval.Remark) (db.ApprovalComment, error) {
	row, err := approval.Get(ctx, tx, by, id)
	if err != nil {
		return db.ApprovalComment{}, err
	}
	comment, err := approval.AddComment(ctx, tx, by, row, input)
	if err != nil || by.IsAgent() || !approval.Undecided(row) {
		return comment, err
	}
	issues, err := tx.ListIssuesOfApproval(ctx, row.ID)
	if err != nil {
		return comment, err
	}
	return comment, wakeRequester(ctx, tx, by, row, issues, wake.ApprovalCommented)
}

// closeApproval records a decision, and tells the agent that asked and each task that waited.
func closeApproval(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Approval, status string, note *string) error {
	if err := approval.Close(ctx, tx, by, row, status, optional.Of(strings.TrimSpace(optional.Value(note)))); err != nil {
		return err
	}
	issues, err := tx.ListIssuesOfApproval(ctx, row.ID)
	if err != nil {
		return err
	}
	reason := cmp.Or(map[string]string{approval.Approved: wake.Approved, approval.RevisionRequested: wake.RevisionRequested}[status], wake.Rejected)
	for _, issue := range issues {
		if _, err := task.Await(ctx, tx, issue); err != nil {
			return err
		}
		// A task that is waiting for this decision has to go on, whoever asked.
		request := wake.Assignee(issue, reason)
		request.ApprovalID = row.ID
		if task.Live(issue) {
			if err := wake.Add(ctx, tx, by, request); err != nil {
				return err
			}
		}
	}
	// The app carries out a hire or a change itself, so an agent that has moved on need not hear of it.
	if len(issues) > 0 && !approval.FreeForm(row.Type) && status != approval.RevisionRequested {
		return nil
	}
	return wakeRequester(ctx, tx, by, *row, issues, reason)
}

// wakeRequester wakes the agent that asked, on one of the approval's tasks that is still its own
// to finish, or else on no task.
func wakeRequester(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Approval, issues []db.Issue, reason string) error {
	requester, err := store.Maybe(tx.GetAgent(ctx, optional.Value(row.RequestedByAgentID)))
	if err != nil || requester == nil {
		return err
	}
	request := wake.Request{CompanyID: row.CompanyID, AgentID: requester.ID, Reason: reason, ApprovalID: row.ID}
	own := slices.IndexFunc(issues, func(issue db.Issue) bool { return task.Live(issue) && optional.Is(issue.AssigneeAgentID, requester.ID) })
	if own >= 0 {
		request.IssueID = issues[own].ID
	}
	return wake.Add(ctx, tx, by, request)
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
