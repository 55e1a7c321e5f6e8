package work

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// ChangedAgent is an agent after a change. With an approval, the change is not made yet.
type ChangedAgent struct {
	agent.Agent
	Approval *db.Approval `json:"approval,omitempty"`
}

// UpdateAgent is for the board, the agent itself and those above it. A change by which an agent
// would widen its reach waits, whole, for the board.
func UpdateAgent(ctx context.Context, tx *store.Tx, by actor.Actor, ref agent.Ref, change agent.Change) (ChangedAgent, error) {
	before, err := agent.FindManaged(ctx, tx, by, ref)
	if err != nil {
		return ChangedAgent{}, err
	}
	after, err := agent.Changed(ctx, tx, before, change)
	if err == nil {
		err = cmp.Or(requireProvider(ctx, tx, before, after), requireEnvironment(ctx, tx, before, after))
	}
	if err != nil {
		return ChangedAgent{}, err
	}
	reasons, err := widenings(ctx, tx, by, before, after)
	if err != nil {
		return ChangedAgent{}, err
	}
	if len(reasons) > 0 {
		return askToChange(ctx, tx, by, before, change, reasons)
	}
	if err := agent.Save(ctx, tx, by, &after, "agent.updated", nil); err != nil {
		return ChangedAgent{}, err
	}
	if !by.IsAgent() && (change.AdapterType != nil || change.AdapterConfig != nil || change.RuntimeConfig != nil || change.DefaultEnvironmentID.Set) {
		if err := retryWithNewSettings(ctx, tx, by, after); err != nil {
			return ChangedAgent{}, err
		}
	}
	shown, err := showWithinBudget(ctx, tx, by, after.ID)
	return ChangedAgent{Agent: shown}, err
}

func widenings(ctx context.Context, tx *store.Tx, by actor.Actor, before, after db.Agent) ([]string, error) {
	if !by.IsAgent() {
		return nil, nil
	}
	if before.Status == agent.PendingApproval {
		return nil, agent.RequireEmployed(before)
	}
	caller, err := tx.GetAgent(ctx, by.AgentID)
	if err != nil {
		return nil, err
	}
	reasons, err := agent.Widenings(caller, before, after)
	if after.BudgetMonthlyCents != before.BudgetMonthlyCents {
		reasons = append(reasons, "changes a budget")
	}
	secrets, secretsErr := secretReasons(ctx, tx, before, after)
	escapes, budgetErr := leavesSubscriptionLimits(ctx, tx, before, after)
	return slices.Concat(reasons, secrets, escapes), errors.Join(err, secretsErr, budgetErr)
}

func askToChange(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Agent, change agent.Change, reasons []string) (ChangedAgent, error) {
	issues, err := sourceIssues(ctx, tx, by, row.CompanyID, nil)
	if err != nil {
		return ChangedAgent{}, err
	}
	payload := column.Object{"agentId": row.ID, "name": row.Name, "reasons": reasons, "change": change}
	asked, err := approval.Request(ctx, tx, by, approval.ChangeAgent, row, payload, issues)
	if err != nil {
		return ChangedAgent{}, err
	}
	shown, err := agent.Show(ctx, tx, row)
	return ChangedAgent{Agent: shown, Approval: &asked}, err
}

// retryWithNewSettings resumes the tasks that an agent's old settings may have held up.
func retryWithNewSettings(ctx context.Context, tx *store.Tx, by actor.Actor, changed db.Agent) error {
	for _, kind := range []string{wait.Program, wait.Secret, wait.Environment, wait.Failed} {
		err := eachWaiting(ctx, tx, kind, func(issue db.Issue) error {
			if *issue.AssigneeAgentID != changed.ID {
				return nil
			}
			return task.Resume(ctx, tx, by, issue, wake.Retried)
		})
		if err != nil {
			return err
		}
	}
	return ReviewAccountWaits(ctx, tx, by)
}

// Terminate is for the board. The agent's open tasks are left unassigned, and say so.
func Terminate(ctx context.Context, tx *store.Tx, by actor.Actor, ref agent.Ref) (agent.Agent, error) {
	row, err := agent.FindForBoard(ctx, tx, by, ref)
	if err != nil {
		return agent.Agent{}, err
	}
	if row.Status != agent.Terminated {
		if err := terminate(ctx, tx, by, &row); err != nil {
			return agent.Agent{}, err
		}
	}
	return agent.Show(ctx, tx, row)
}

func terminate(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Agent) error {
	if err := agent.Terminate(ctx, tx, by, row); err != nil {
		return err
	}
	if err := task.Orphan(ctx, tx, by, *row); err != nil {
		return err
	}
	moot, err := tx.ListPendingApprovalsAboutAgent(ctx, &row.ID)
	if err != nil {
		return err
	}
	for _, asked := range moot {
		if err := closeApproval(ctx, tx, by, &asked, approval.Cancelled, nil); err != nil {
			return err
		}
	}
	return nil
}
