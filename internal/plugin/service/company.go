package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/goal"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/project"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
)

// listCompanies always answers: with the invocation's company, or else with those that are configured.
func listCompanies(ctx context.Context, s scoped, in page) (any, error) {
	visible, err := s.configured(ctx)
	if s.Invocation != nil {
		visible = []string{s.Invocation.CompanyID}
	}
	all, listErr := company.List(ctx, s.tx, actor.System())
	return slice(slices.DeleteFunc(all, func(one company.Company) bool { return !slices.Contains(visible, one.ID) }), in), cmp.Or(err, listErr)
}

func getCompany(ctx context.Context, s scoped, _ struct{}) (any, error) {
	return orNull(company.Get(ctx, s.tx, s.by, s.companyID))
}

type projectRef struct{ ProjectID string }

func (s scoped) project(ctx context.Context, id string) (project.Project, error) {
	found, err := project.Get(ctx, s.tx, s.by, id)
	return found, s.own(found.CompanyID, err, "Project")
}

func listProjects(ctx context.Context, s scoped, in page) (any, error) {
	all, err := project.List(ctx, s.tx, s.by, s.companyID)
	return slice(all, in), err
}

func getProject(ctx context.Context, s scoped, in projectRef) (any, error) {
	return orNull(s.project(ctx, in.ProjectID))
}

// workspace has the protocol's names for a project's folder.
type workspace struct {
	db.ProjectWorkspace
	Path       string  `json:"path"`
	DefaultRef *string `json:"defaultRef"`
}

func workspaceOf(row db.ProjectWorkspace) (workspace, error) {
	return workspace{ProjectWorkspace: row, Path: row.Cwd, DefaultRef: row.RepoRef}, nil
}

func listWorkspaces(ctx context.Context, s scoped, in projectRef) (any, error) {
	found, err := s.project(ctx, in.ProjectID)
	if err != nil {
		return nil, err
	}
	return store.Each(found.Workspaces, workspaceOf)
}

func getPrimaryWorkspace(ctx context.Context, s scoped, in projectRef) (any, error) {
	found, err := s.project(ctx, in.ProjectID)
	if err != nil || found.PrimaryWorkspace == nil {
		return orNull(nil, err)
	}
	return workspaceOf(*found.PrimaryWorkspace)
}

func getWorkspaceForIssue(ctx context.Context, s scoped, in issueRef) (any, error) {
	row, err := s.issue(ctx, in.IssueID)
	if err != nil || row.ProjectID == nil {
		return orNull(nil, err)
	}
	return getPrimaryWorkspace(ctx, s, projectRef{*row.ProjectID})
}

type goalRef struct{ GoalID string }

func (s scoped) goal(ctx context.Context, id string) (goal.Goal, error) {
	found, err := goal.Get(ctx, s.tx, s.by, id)
	return found, s.own(found.CompanyID, err, "Goal")
}

func listGoals(ctx context.Context, s scoped, in struct {
	page
	Level, Status string
},
) (any, error) {
	all, err := goal.List(ctx, s.tx, s.by, s.companyID)
	unwanted := func(one goal.Goal) bool {
		return cmp.Or(in.Level, one.Level) != one.Level || cmp.Or(in.Status, one.Status) != one.Status
	}
	return slice(slices.DeleteFunc(all, unwanted), in.page), err
}

func getGoal(ctx context.Context, s scoped, in goalRef) (any, error) {
	return orNull(s.goal(ctx, in.GoalID))
}

func createGoal(ctx context.Context, s scoped, members column.Object) (any, error) {
	var input goal.NewGoal
	if err := s.conform(members, &input); err != nil {
		return nil, err
	}
	return goal.Create(ctx, s.tx, s.by, s.companyID, input)
}

func updateGoal(ctx context.Context, s scoped, in struct {
	goalRef
	Patch column.Object
},
) (any, error) {
	var change goal.Change
	found, err := s.goal(ctx, in.GoalID)
	if err := cmp.Or(err, s.conform(in.Patch, &change)); err != nil {
		return nil, err
	}
	return goal.Update(ctx, s.tx, s.by, found.ID, change)
}

type approvalRef struct{ ApprovalID string }

func (s scoped) approval(ctx context.Context, id string) (db.Approval, error) {
	found, err := approval.Get(ctx, s.tx, s.by, id)
	return found, s.own(found.CompanyID, err, "Approval")
}

func listApprovals(ctx context.Context, s scoped, in struct{ Status *string }) (any, error) {
	return approval.List(ctx, s.tx, s.by, s.companyID, approval.Filter{Status: strings.Fields(optional.Value(in.Status))})
}

func getApproval(ctx context.Context, s scoped, in approvalRef) (any, error) {
	return orNull(s.approval(ctx, in.ApprovalID))
}

// decideApproval acts as the plugin, whatever actorUserId says. The rules refuse it in an agent's call.
func decideApproval(ctx context.Context, s scoped, in struct {
	approvalRef
	Action string
	work.Decision
},
) (any, error) {
	status, known := map[string]string{"approve": approval.Approved, "reject": approval.Rejected}[in.Action]
	if !known {
		return nil, fault.New(fault.Invalid, "action must be approve or reject.")
	}
	before, err := s.approval(ctx, in.ApprovalID)
	if err := cmp.Or(err, s.conform(nil, &in.Decision)); err != nil {
		return nil, err
	}
	after, err := work.Decide(ctx, s.tx, s.by, before.ID, status, in.Decision)
	return column.Object{"approval": after, "applied": after.Status != before.Status}, err
}
