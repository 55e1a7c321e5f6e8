package tool

import (
	"context"
	"errors"
	"maps"

	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/project"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

func companyTools() []Tool {
	return []Tool{{
		Name: "list_agents", Handler: reading(listAgents),
		Description: "List the company's agents, with their roles and managers.",
	}, {
		Name: "get_agent", Handler: reading(getAgent),
		Description: "Read one agent's role, status and capabilities.",
	}, {
		Name: "hire_agent", Modes: []string{standard}, Switch: Hiring, Handler: writing(hireAgent),
		Description: "Hire an agent that reports to you and runs on the same program and account. If the result has an approval, the hire can take no task until the board agrees. The same call again hires nobody new.",
	}, {
		Name: "list_approvals", Handler: reading(listApprovals),
		Description: "List what the board has been asked to approve, newest first.",
	}, {
		Name: "get_approval", Handler: reading(getApproval),
		Description: "Read an approval, with the board's decision if there is one.",
	}, {
		Name: "get_approval_context", Handler: reading(approvalContext),
		Description: "Read an approval with its comments and the tasks that wait for it.",
	}, {
		Name: "list_projects", Handler: reading(listProjects),
		Description: "List the company's projects.",
	}, {
		Name: "list_project_repositories", Handler: reading(listRepositories),
		Description: "List the folders and repositories of the company's projects.",
	}, {
		Name: "create_project", Needs: HoldingTask, Modes: []string{standard}, Handler: once(createProject),
		Description: "Create a project to group tasks under. Only the board can give it a folder.",
	}}
}

// showActor leaves out an agent's settings.
func showActor(row db.Agent) object {
	return object{
		"id": row.ID, "companyId": row.CompanyID, "name": row.Name, "role": row.Role, "title": row.Title,
		"status": row.Status, "reportsTo": row.ReportsTo, "capabilities": row.Capabilities,
	}
}

func listAgents(ctx context.Context, tx *store.Tx, call *Call, _ struct{}) (any, error) {
	agents, err := agent.List(ctx, tx, call.By, call.By.CompanyID, false)
	return object{"actors": mapped(agents, func(one agent.Agent) object { return showActor(one.Agent) })}, err
}

type actorRef struct {
	ActorID string `json:"actorId" minLength:"1"`
}

func getAgent(ctx context.Context, tx *store.Tx, call *Call, in actorRef) (any, error) {
	row, err := agent.Find(ctx, tx, call.By, agent.Ref{ID: in.ActorID})
	return object{"actor": showActor(row)}, err
}

type hire struct {
	Name         string  `json:"name" minLength:"1" maxLength:"200"`
	Role         string  `json:"role,omitempty" enum:"ceo,cto,cmo,cfo,security,engineer,designer,pm,qa,devops,researcher,general"`
	Title        *string `json:"title,omitempty" maxLength:"200"`
	Capabilities *string `json:"capabilities,omitempty" maxLength:"4000" doc:"What colleagues can turn to it for."`
	Instructions string  `json:"instructions,omitempty" maxLength:"200000" doc:"Markdown that it reads in every run."`
}

// notInherited lists the settings that give an agent credentials or a place of its own.
var notInherited = []string{"env", "headers", "cwd", "url"}

func hireAgent(ctx context.Context, tx *store.Tx, call *Call, in hire) (any, error) {
	settings := maps.Clone(call.Agent.AdapterConfig)
	maps.DeleteFunc(settings, func(name string, _ any) bool { return among(name, notInherited) })
	request := work.HireRequest{NewAgent: agent.NewAgent{
		Name: in.Name, Role: in.Role, Title: in.Title, Capabilities: in.Capabilities, AdapterType: call.Agent.AdapterType, AdapterConfig: settings,
	}}
	if in.Instructions != "" {
		request.InstructionsBundle = &agent.NewBundle{Files: map[string]string{"AGENTS.md": in.Instructions}}
	}
	hired, err := work.Hire(ctx, tx, call.server.Dir, call.By, call.By.CompanyID, request)
	result := object{"disposition": disposition(hired.Idempotent), "agent": showActor(hired.Agent.Agent), "approval": nil}
	if asked := hired.Approval; asked != nil {
		result["approval"] = object{"id": asked.ID, "status": asked.Status, "reasons": asked.Payload["reasons"]}
	}
	return result, err
}

func listApprovals(ctx context.Context, tx *store.Tx, call *Call, in Page) (any, error) {
	approvals, err := approval.List(ctx, tx, call.By, call.By.CompanyID, approval.Filter{})
	return object{"approvals": approvals[:min(len(approvals), int(in.size()))], "total": len(approvals)}, err
}

type approvalRef struct {
	ApprovalID string `json:"approvalId" minLength:"1"`
}

func getApproval(ctx context.Context, tx *store.Tx, call *Call, in approvalRef) (any, error) {
	row, err := approval.Get(ctx, tx, call.By, in.ApprovalID)
	return object{"approval": row}, err
}

func approvalContext(ctx context.Context, tx *store.Tx, call *Call, in approvalRef) (any, error) {
	row, err := approval.Get(ctx, tx, call.By, in.ApprovalID)
	if err != nil {
		return nil, err
	}
	comments, commentsErr := approval.Comments(ctx, tx, call.By, row.ID)
	issues, err := tx.ListIssuesOfApproval(ctx, row.ID)
	return object{"approval": row, "comments": comments, "tasks": mapped(issues, showTask)}, errors.Join(commentsErr, err)
}

func listProjects(ctx context.Context, tx *store.Tx, call *Call, _ struct{}) (any, error) {
	projects, err := project.List(ctx, tx, call.By, call.By.CompanyID)
	return object{"projects": projects}, err
}

func listRepositories(ctx context.Context, tx *store.Tx, call *Call, _ struct{}) (any, error) {
	projects, err := project.List(ctx, tx, call.By, call.By.CompanyID)
	repositories := []db.ProjectWorkspace{}
	for _, one := range projects {
		repositories = append(repositories, one.Workspaces...)
	}
	return object{"repositories": repositories}, err
}

type newProject struct {
	Keyed
	Name        string   `json:"name" minLength:"1" maxLength:"200"`
	Description *string  `json:"description,omitempty"`
	Status      string   `json:"status,omitempty" enum:"backlog,planned,in_progress,completed,cancelled"`
	GoalIDs     []string `json:"goalIds,omitempty" maxItems:"100"`
	LeadAgentID *string  `json:"leadAgentId,omitempty"`
	TargetDate  *string  `json:"targetDate,omitempty" doc:"A date such as 2026-01-31."`
}

func createProject(ctx context.Context, tx *store.Tx, call *Call, in newProject) (any, error) {
	created, err := project.Create(ctx, tx, call.By, call.By.CompanyID, project.NewProject{
		Name: in.Name, Description: in.Description, Status: in.Status, GoalIDs: in.GoalIDs, LeadAgentID: in.LeadAgentID, TargetDate: in.TargetDate,
	})
	return object{"disposition": disposition(false), "project": object{"id": created.ID, "name": created.Name, "status": created.Status}}, err
}
