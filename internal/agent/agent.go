// Package agent holds the rules of agents: their settings, status, keys and instructions.
package agent

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/money"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// The statuses of an agent.
const (
	Idle            = "idle"
	Running         = "running"
	Errored         = "error"
	Paused          = "paused"
	PendingApproval = "pending_approval"
	Terminated      = "terminated"
)

// Agent is an agent as the API shows it, with the values of its variables and headers hidden.
type Agent struct {
	db.Agent
	Permissions       Permissions `json:"permissions"`
	SpentMonthlyCents int64       `json:"spentMonthlyCents"`
}

// Permissions says what an agent may do beyond its own tasks.
type Permissions struct {
	CanCreateAgents bool `json:"canCreateAgents"`
	CanCreateSkills bool `json:"canCreateSkills"`
}

// Detail is an agent with its place in the company.
type Detail struct {
	Agent
	ChainOfCommand []db.ListManagersRow `json:"chainOfCommand"`
	Access         Access               `json:"access"`
}

// Access holds the rights that the board grants apart from Permissions.
type Access struct {
	CanAssignTasks bool `json:"canAssignTasks"`
}

// Ref names an agent: by id, by "me", or by its urlKey within a company.
type Ref struct {
	ID        string `path:"id" doc:"An id, \"me\", or a urlKey together with companyId."`
	CompanyID string `query:"companyId"`
}

// Find returns the agent that ref names. Another company's agent is not found.
func Find(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref) (db.Agent, error) {
	if ref.ID == "me" {
		if err := by.RequireAgent(); err != nil {
			return db.Agent{}, err
		}
		ref.ID = by.AgentID
	}
	row, err := tx.GetAgent(ctx, ref.ID)
	if store.Missing(err) {
		row, err = tx.GetAgentByURLKey(ctx, db.GetAgentByURLKeyParams{CompanyID: cmp.Or(ref.CompanyID, by.CompanyID), URLKey: strings.ToLower(ref.ID)})
	}
	return row, store.NotFound(err, by.Sees(row.CompanyID), "Agent")
}

// FindForBoard is Find for what only the board may do.
func FindForBoard(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref) (db.Agent, error) {
	if err := by.RequireBoard(); err != nil {
		return db.Agent{}, err
	}
	return Find(ctx, tx, by, ref)
}

// FindManaged is Find for what the board, the agent itself and those above it may do.
func FindManaged(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref) (db.Agent, error) {
	row, err := Find(ctx, tx, by, ref)
	if err != nil || !by.IsAgent() || by.AgentID == row.ID {
		return row, err
	}
	if above, err := isAbove(ctx, tx, by.AgentID, row.ID); err != nil || above {
		return row, err
	}
	return db.Agent{}, fault.New(fault.Forbidden, "An agent can manage only itself and those who report to it.")
}

func isAbove(ctx context.Context, tx *store.Tx, managerID, agentID string) (bool, error) {
	managers, err := tx.ListManagers(ctx, agentID)
	return slices.ContainsFunc(managers, func(manager db.ListManagersRow) bool { return manager.ID == managerID }), err
}

// Get is for anyone in the company.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref) (Detail, error) {
	row, err := Find(ctx, tx, by, ref)
	if err != nil {
		return Detail{}, err
	}
	shown, showErr := Show(ctx, tx, row)
	managers, err := tx.ListManagers(ctx, row.ID)
	return Detail{Agent: shown, ChainOfCommand: managers, Access: Access{CanAssignTasks: row.CanAssignTasks}}, errors.Join(showErr, err)
}

// List is for anyone in the company. Terminated agents are left out unless asked for.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, includeTerminated bool) ([]Agent, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	rows, err := tx.ListAgents(ctx, companyID)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row db.Agent) bool { return row.Status == Terminated && !includeTerminated })
	return store.Each(rows, func(row db.Agent) (Agent, error) { return Show(ctx, tx, row) })
}

// Show returns the record for a row.
func Show(ctx context.Context, tx *store.Tx, row db.Agent) (Agent, error) {
	spent, err := cost.Used(ctx, tx, row.ID, cost.Month)
	row.AdapterConfig = redacted(row.AdapterConfig)
	return Agent{
		Agent: row, SpentMonthlyCents: money.Cents(spent.NanoDollars),
		Permissions: Permissions{CanCreateAgents: row.CanCreateAgents, CanCreateSkills: row.CanCreateSkills},
	}, err
}

// Save stores row and logs action about it.
func Save(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Agent, action string, details column.Object) error {
	row.UpdatedAt = tx.Now
	if err := tx.SaveAgent(ctx, db.SaveAgentParams(*row)); err != nil {
		return err
	}
	return log(ctx, tx, by, action, *row, details)
}

func log(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Agent, details column.Object) error {
	all := column.Object{"name": row.Name, "role": row.Role}
	maps.Copy(all, details)
	return activity.Log(ctx, tx, by, action, activity.Agent(row), all)
}

// OrgNode is an agent with those who report to it.
type OrgNode struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Role    string    `json:"role"`
	Status  string    `json:"status"`
	Reports []OrgNode `json:"reports"`
}

// Org returns the company's reporting lines as a forest.
func Org(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]OrgNode, error) {
	agents, err := List(ctx, tx, by, companyID, false)
	reports := map[string][]Agent{}
	for _, member := range agents {
		manager := optional.Value(member.ReportsTo)
		reports[manager] = append(reports[manager], member)
	}
	var below func(managerID string) []OrgNode
	below = func(managerID string) []OrgNode {
		nodes := []OrgNode{}
		for _, member := range reports[managerID] {
			nodes = append(nodes, OrgNode{ID: member.ID, Name: member.Name, Role: member.Role, Status: member.Status, Reports: below(member.ID)})
		}
		return nodes
	}
	return below(""), err
}
