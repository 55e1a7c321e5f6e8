// Package work holds the changes that span several nouns: hiring, deciding an approval,
// connecting an account and resuming what waited for it.
package work

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/adapter/registry"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/connection"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runaway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// HireRequest is a new agent, with the tasks that its approval is shown in.
type HireRequest struct {
	agent.NewAgent
	SourceIssueID  string   `json:"sourceIssueId,omitempty"`
	SourceIssueIDs []string `json:"sourceIssueIds,omitempty" maxItems:"50"`
}

// Hired is a new agent, with the approval that it waits for, if any.
type Hired struct {
	Agent    agent.Agent  `json:"agent"`
	Approval *db.Approval `json:"approval"`
	// Idempotent marks a request that its run had already made.
	Idempotent bool `json:"idempotent,omitempty"`
}

// Hire is for the board and for agents that may create agents. The hire waits for the board
// if the company asks for that, or if an agent gives it more reach than it may.
func Hire(ctx context.Context, tx *store.Tx, dir datadir.Dir, by actor.Actor, companyID string, request HireRequest) (Hired, error) {
	company, err := tx.RequireCompany(ctx, by, companyID)
	if err != nil {
		return Hired{}, err
	}
	return hire(ctx, tx, dir, by, company, request, "agent.hire_created")
}

// CreateAgent is Hire for a company that does not ask for approval.
func CreateAgent(ctx context.Context, tx *store.Tx, dir datadir.Dir, by actor.Actor, companyID string, input agent.NewAgent) (agent.Agent, error) {
	company, err := tx.RequireCompany(ctx, by, companyID)
	if err != nil {
		return agent.Agent{}, err
	}
	if company.RequireBoardApprovalForNewAgents {
		return agent.Agent{}, fault.New(fault.Conflict, "In this company the board approves new agents. Use agent-hires instead.")
	}
	hired, err := hire(ctx, tx, dir, by, company, HireRequest{NewAgent: input}, "agent.created")
	return hired.Agent, err
}

func hire(ctx context.Context, tx *store.Tx, dir datadir.Dir, by actor.Actor, company db.Company, request HireRequest, action string) (Hired, error) {
	receipt, err := receiptFor(by, request)
	if err != nil {
		return Hired{}, err
	}
	earlier, err := tx.GetHireReceipt(ctx, db.GetHireReceiptParams{RunID: receipt.RunID, Fingerprint: receipt.Fingerprint})
	if !store.Missing(err) {
		hired, showErr := showHire(ctx, tx, earlier)
		hired.Idempotent = true
		return hired, cmp.Or(err, showErr)
	}
	row, reasons, err := draftHire(ctx, tx, by, company.ID, request.NewAgent)
	if err == nil {
		err = cmp.Or(requireProvider(ctx, tx, db.Agent{}, row), requireEnvironment(ctx, tx, db.Agent{}, row))
	}
	if err != nil {
		return Hired{}, err
	}
	issues, err := sourceIssues(ctx, tx, by, company.ID, append([]string{request.SourceIssueID}, request.SourceIssueIDs...))
	if err != nil {
		return Hired{}, err
	}
	tooMany, err := runaway.CountHire(ctx, tx, by)
	if err != nil {
		return Hired{}, err
	}
	reasons = append(reasons, tooMany...)
	needsApproval := company.RequireBoardApprovalForNewAgents || len(reasons) > 0
	if needsApproval {
		row.Status = agent.PendingApproval
	}
	if err := agent.Save(ctx, tx, by, &row, action, column.Object{"requiresApproval": needsApproval}); err != nil {
		return Hired{}, err
	}
	receipt.AgentID = row.ID
	if needsApproval {
		asked, err := approval.Request(ctx, tx, by, approval.HireAgent, row, hirePayload(row, reasons), issues)
		if err != nil {
			return Hired{}, err
		}
		receipt.ApprovalID = &asked.ID
	}
	if by.RunID != "" {
		if err := tx.InsertHireReceipt(ctx, db.InsertHireReceiptParams(receipt)); err != nil {
			return Hired{}, err
		}
	}
	if err := (agent.Instructions{Dir: dir}).Install(row, request.InstructionsBundle); err != nil {
		return Hired{}, err
	}
	return showHire(ctx, tx, receipt)
}

func receiptFor(by actor.Actor, request HireRequest) (db.HireReceipt, error) {
	canonical, err := json.Marshal(request)
	sum := sha256.Sum256(canonical)
	return db.HireReceipt{RunID: by.RunID, Fingerprint: hex.EncodeToString(sum[:])}, err
}

func showHire(ctx context.Context, tx *store.Tx, receipt db.HireReceipt) (Hired, error) {
	row, err := tx.GetAgent(ctx, receipt.AgentID)
	if err != nil {
		return Hired{}, err
	}
	shown, showErr := agent.Show(ctx, tx, row)
	asked, err := store.Maybe(tx.GetApproval(ctx, optional.Value(receipt.ApprovalID)))
	return Hired{Agent: shown, Approval: asked}, errors.Join(showErr, err)
}

// draftHire returns the new row, and the ways in which an agent's hire would widen its reach.
func draftHire(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input agent.NewAgent) (db.Agent, []string, error) {
	if !by.IsAgent() {
		row, err := agent.Draft(ctx, tx, companyID, input, agent.Usual)
		return row, nil, err
	}
	manager, err := tx.GetAgent(ctx, by.AgentID)
	if err != nil {
		return db.Agent{}, nil, err
	}
	if !manager.CanCreateAgents {
		return db.Agent{}, nil, fault.New(fault.Forbidden, "%s is not allowed to hire agents.", manager.Name)
	}
	mode, err := agent.ModeOf(manager)
	if err != nil {
		return db.Agent{}, nil, err
	}
	input.ReportsTo, input.DefaultEnvironmentID = cmp.Or(input.ReportsTo, &manager.ID), cmp.Or(input.DefaultEnvironmentID, manager.DefaultEnvironmentID)
	row, err := agent.Draft(ctx, tx, companyID, input, mode)
	if err != nil {
		return row, nil, err
	}
	row.CanAssignTasks = row.CanAssignTasks && manager.CanAssignTasks
	if err := inheritBinding(manager, &row); err != nil {
		return row, nil, err
	}
	reasons, err := agent.Widenings(manager, db.Agent{}, row)
	secrets, secretsErr := secretReasons(ctx, tx, db.Agent{}, row)
	escapes, budgetErr := hireOutsideBudget(ctx, tx, manager, &row)
	return row, slices.Concat(reasons, secrets, escapes), errors.Join(err, secretsErr, budgetErr)
}

// inheritBinding passes on the manager's choice of account, never a credential. A hire of
// another provider gets that provider's default, whether or not there is one yet.
func inheritBinding(manager db.Agent, hire *db.Agent) error {
	_, managers, err := agent.Settings(manager)
	if err != nil || managers.AIConnection == nil || hire.RuntimeConfig["aiConnection"] != nil {
		return err
	}
	config, _, err := agent.Settings(*hire)
	if err != nil {
		return err
	}
	kind, err := registry.Lookup(hire.AdapterType, config.Config)
	if err != nil || !kind.Provider().BuiltIn() {
		return err
	}
	binding := *managers.AIConnection
	if binding.Provider != kind.Provider() || binding.Mode == agent.ModeDelegated {
		binding = agent.Binding{Provider: kind.Provider(), Method: connection.APIKey, Mode: agent.ModeResponsibleUser}
	}
	hire.RuntimeConfig["aiConnection"] = binding
	return nil
}

func hirePayload(row db.Agent, reasons []string) column.Object {
	return column.Object{
		"agentId": row.ID, "name": row.Name, "role": row.Role, "title": row.Title, "icon": row.Icon,
		"reportsTo": row.ReportsTo, "capabilities": row.Capabilities, "budgetMonthlyCents": row.BudgetMonthlyCents,
		"adapterType": row.AdapterType, "adapterConfig": row.AdapterConfig, "runtimeConfig": row.RuntimeConfig,
		"defaultEnvironmentId": row.DefaultEnvironmentID, "reasons": append([]string{}, reasons...),
	}
}

// sourceIssues returns the named tasks, or else the one that the caller's run is working on.
func sourceIssues(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, references []string) ([]db.Issue, error) {
	references = slices.DeleteFunc(references, func(reference string) bool { return reference == "" })
	if len(references) == 0 && by.RunID != "" {
		current, err := tx.GetRun(ctx, by.RunID)
		if err != nil || current.IssueID == nil {
			return nil, err
		}
		references = []string{*current.IssueID}
	}
	return store.Each(references, func(reference string) (db.Issue, error) {
		return task.Related(ctx, tx, by, companyID, reference, "source task")
	})
}
