package work

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Conform fills target from a payload, if that passes the schema of target's type.
type Conform func(payload column.Object, target any) error

// NewApproval describes a request to put before the board.
type NewApproval struct {
	Type               string        `json:"type" doc:"request_board_approval, approve_ceo_strategy or hire_agent."`
	Payload            column.Object `json:"payload" doc:"What the board is shown, such as a title and a summary. For hire_agent, the body of agent-hires."`
	RequestedByAgentID *string       `json:"requestedByAgentId,omitempty" doc:"The default is the calling agent."`
	IssueIDs           []string      `json:"issueIds,omitempty" maxItems:"50" doc:"The tasks that wait for the decision. The default is the calling run's."`
}

// Requested is a new approval, or the pending one that the request repeats.
type Requested struct {
	db.Approval
	Deduplicated bool `json:"deduplicated,omitempty"`
}

// RequestApproval is for anyone in the company. Only the board can ask in another's name.
func RequestApproval(ctx context.Context, tx *store.Tx, dir datadir.Dir, by actor.Actor, companyID string, input NewApproval, conform Conform) (Requested, error) {
	company, err := tx.RequireCompany(ctx, by, companyID)
	if err != nil {
		return Requested{}, err
	}
	if err := checkRequester(ctx, tx, by, companyID, input.RequestedByAgentID); err != nil {
		return Requested{}, err
	}
	if input.Type == approval.HireAgent {
		request := HireRequest{SourceIssueIDs: input.IssueIDs}
		if err := conform(input.Payload, &request.NewAgent); err != nil {
			return Requested{}, err
		}
		company.RequireBoardApprovalForNewAgents = true
		hired, err := hire(ctx, tx, dir, by, company, request, "agent.hire_created")
		if err == nil && hired.Approval == nil {
			err = fault.New(fault.Conflict, "This run has already hired %s, who needed no approval.", hired.Agent.Name)
		}
		return Requested{Approval: optional.Value(hired.Approval), Deduplicated: hired.Idempotent}, err
	}
	if !approval.FreeForm(input.Type) {
		return Requested{}, fault.New(fault.Invalid, "The type must be %s, %s or %s.", approval.General, approval.Strategy, approval.HireAgent)
	}
	if err := approval.CheckPayload(input.Payload); err != nil {
		return Requested{}, err
	}
	issues, err := sourceIssues(ctx, tx, by, companyID, input.IssueIDs)
	if err != nil {
		return Requested{}, err
	}
	return openOnce(ctx, tx, by, approval.Draft{CompanyID: companyID, Type: input.Type, Payload: input.Payload, RequesterID: input.RequestedByAgentID}, issues)
}

func checkRequester(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, agentID *string) error {
	if agentID == nil || *agentID == by.AgentID {
		return nil
	}
	if by.IsAgent() {
		return fault.New(fault.Forbidden, "An agent can ask for approval only in its own name.")
	}
	requester, err := tx.GetAgent(ctx, *agentID)
	return store.Reference(err, requester.CompanyID == companyID, "requesting agent")
}

// openOnce lets a run that is tried again repeat its request without asking the board twice.
func openOnce(ctx context.Context, tx *store.Tx, by actor.Actor, draft approval.Draft, issues []db.Issue) (Requested, error) {
	earlier, err := approval.Repeated(ctx, tx, by, draft)
	if err != nil {
		return Requested{}, err
	}
	result := Requested{Approval: optional.Value(earlier), Deduplicated: earlier != nil}
	if earlier == nil {
		if result.Approval, err = approval.Open(ctx, tx, by, draft); err != nil {
			return Requested{}, err
		}
	}
	for _, issue := range issues {
		if err := tx.LinkApproval(ctx, db.LinkApprovalParams{ApprovalID: result.ID, IssueID: issue.ID}); err != nil {
			return Requested{}, err
		}
	}
	return result, awaitApproval(ctx, tx, result.ID)
}

// awaitApproval makes the tasks of a pending approval show that they wait for it.
func awaitApproval(ctx context.Context, tx *store.Tx, id string) error {
	issues, err := tx.ListIssuesOfApproval(ctx, id)
	if err != nil {
		return err
	}
	for _, issue := range issues {
		if _, err := task.Await(ctx, tx, issue); err != nil {
			return err
		}
	}
	return nil
}

// Resubmission is a request after the changes that the board asked for.
type Resubmission struct {
	Payload column.Object `json:"payload,omitempty" doc:"Replaces the payload. For a hire, the fields of the agent to change; for change_agent, {change}."`
}

// Resubmit is for the board and the agent that asked. It makes a request pending again.
func Resubmit(ctx context.Context, tx *store.Tx, by actor.Actor, id string, input Resubmission, conform Conform) (db.Approval, error) {
	row, err := approval.Get(ctx, tx, by, id)
	switch {
	case err != nil:
		return row, err
	case by.IsAgent() && !optional.Is(row.RequestedByAgentID, by.AgentID):
		return row, fault.New(fault.Forbidden, "Only the agent that asked can resubmit a request.")
	case row.Status != approval.RevisionRequested:
		return row, fault.New(fault.Refused, "Only a request that was sent back for changes can be resubmitted. This one is %s.", row.Status)
	case input.Payload == nil:
	case approval.FreeForm(row.Type):
		row.Payload, err = input.Payload, approval.CheckPayload(input.Payload)
	default:
		row.Payload, err = reviseAgentRequest(ctx, tx, by, row, input.Payload, conform)
	}
	if err != nil {
		return row, err
	}
	if err := approval.Reopen(ctx, tx, by, &row); err != nil {
		return row, err
	}
	return row, awaitApproval(ctx, tx, row.ID)
}

// reviseAgentRequest builds the payload itself, so that the board is shown exactly what approving would grant.
func reviseAgentRequest(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Approval, payload column.Object, conform Conform) (column.Object, error) {
	if wrapped, ok := payload["change"].(map[string]any); ok {
		payload = wrapped
	}
	var change agent.Change
	if err := conform(payload, &change); err != nil {
		return nil, err
	}
	before, err := tx.GetAgent(ctx, optional.Value(row.SubjectAgentID))
	if err != nil {
		return nil, err
	}
	after, err := agent.Changed(ctx, tx, before, change)
	if err != nil {
		return nil, err
	}
	if row.Type == approval.ChangeAgent {
		reasons, err := widenings(ctx, tx, by, before, after)
		return column.Object{"agentId": before.ID, "name": before.Name, "reasons": append([]string{}, reasons...), "change": change}, err
	}
	reasons, err := widenings(ctx, tx, by, db.Agent{BudgetMonthlyCents: after.BudgetMonthlyCents}, after)
	if err != nil {
		return nil, err
	}
	return hirePayload(after, reasons), agent.Save(ctx, tx, by, &after, "agent.updated", nil)
}

// ApprovalsOfIssue returns the approvals that a task shows, oldest first.
func ApprovalsOfIssue(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) ([]db.Approval, error) {
	issue, err := task.Find(ctx, tx, by, reference)
	if err != nil {
		return nil, err
	}
	return approval.OfIssue(ctx, tx, by, issue)
}

// LinkApproval is for the board and the agent that asked. It adds a task to those that wait for an
// approval, or takes one away, and returns the task's approvals.
func LinkApproval(ctx context.Context, tx *store.Tx, by actor.Actor, reference, id string, linked bool) ([]db.Approval, error) {
	issue, err := task.Find(ctx, tx, by, reference)
	if err != nil {
		return nil, err
	}
	row, err := approval.Get(ctx, tx, by, id)
	if err := store.NotFound(err, row.CompanyID == issue.CompanyID, "Approval"); err != nil {
		return nil, err
	}
	if by.IsAgent() && !optional.Is(row.RequestedByAgentID, by.AgentID) {
		return nil, fault.New(fault.Forbidden, "Only the agent that asked can change which tasks wait for a request.")
	}
	if approval.ByApp(row) {
		return nil, fault.New(fault.Refused, "The app made this request, and decides which tasks wait for it.")
	}
	if err := approval.Link(ctx, tx, by, row, issue, linked); err != nil {
		return nil, err
	}
	freed, err := task.Await(ctx, tx, issue)
	if err == nil && freed && !linked {
		err = wake.Add(ctx, tx, by, wake.Assignee(issue, wake.StatusChanged))
	}
	if err != nil {
		return nil, err
	}
	return approval.OfIssue(ctx, tx, by, issue)
}
