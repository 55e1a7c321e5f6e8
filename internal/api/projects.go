package api

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/goal"
	"github.com/paperclip-desktop/paperclip-desktop/internal/project"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
	"github.com/paperclip-desktop/paperclip-desktop/internal/worktree"
)

type workspaceBody struct {
	project.WorkspaceRef
	Body project.WorkspaceChange
}

type projectDeletion struct {
	ByID
	DiscardUnmerged bool `query:"discardUnmerged" doc:"Confirms that changes which are not merged may be lost."`
}

func (s *Server) projectRoutes() {
	inTx(s, on("GET /companies/{companyId}/goals", "listGoals", "List goals"), forCompany(goal.List))
	inTx(s, on("POST /companies/{companyId}/goals", "createGoal", "Create a goal").creating(), forCompanyWith(goal.Create))
	inTx(s, on("GET /goals/{id}", "getGoal", "Read a goal"), forID(goal.Get))
	inTx(s, on("PATCH /goals/{id}", "updateGoal", "Change a goal"), forIDWith(goal.Update))
	inTx(s, on("DELETE /goals/{id}", "deleteGoal", "Delete a goal"), forID(goal.Delete))

	inTx(s, on("GET /companies/{companyId}/projects", "listProjects", "List projects"), forCompany(project.List))
	inTx(s, on("POST /companies/{companyId}/projects", "createProject", "Create a project").creating(), forCompanyWith(project.Create))
	inTx(s, on("GET /projects/{id}", "getProject", "Read a project"), forID(project.Get))
	call(s, on("PATCH /projects/{id}", "updateProject", "Change, archive or restore a project"), s.updateProject)
	call(s, on("DELETE /projects/{id}", "deleteProject", "Delete a project, and keep its tasks and its folder"), s.deleteProject)

	inTx(s, on("GET /projects/{id}/workspaces", "listWorkspaces", "List a project's folders"), forID(project.Workspaces))
	inTx(s, on("POST /projects/{id}/workspaces", "addWorkspace", "Give a project a folder").creating(), forIDWith(work.AddWorkspace))
	inTx(s, on("PATCH /projects/{id}/workspaces/{workspaceId}", "updateWorkspace", "Change a project's folder"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *workspaceBody) (db.ProjectWorkspace, error) {
			return work.UpdateWorkspace(ctx, tx, by, in.WorkspaceRef, in.Body)
		})
	inTx(s, on("DELETE /projects/{id}/workspaces/{workspaceId}", "removeWorkspace", "Take a folder from a project"), withParams(project.RemoveWorkspace))
	s.changeRoutes()
}

func (s *Server) updateProject(ctx context.Context, by actor.Actor, in *idBody[project.Change]) (project.Project, error) {
	ctx = context.WithoutCancel(ctx)
	updated, err := store.Value(ctx, s.Store.Write, func(tx *store.Tx) (project.Project, error) {
		return work.UpdateProject(ctx, tx, by, in.ID, in.Body)
	})
	if err == nil && in.Body.ArchivedAt.Value != nil {
		s.Worktrees.Tidy(ctx, worktree.Scope{ProjectID: updated.ID})
	}
	return updated, err
}

func (s *Server) deleteProject(ctx context.Context, by actor.Actor, in *projectDeletion) (project.Project, error) {
	ctx = context.WithoutCancel(ctx)
	if !in.DiscardUnmerged {
		if err := s.Worktrees.RequireMerged(ctx, by, worktree.Scope{ProjectID: in.ID}); err != nil {
			return project.Project{}, err
		}
	}
	deleted, err := store.Value(ctx, s.Store.Write, func(tx *store.Tx) (project.Project, error) { return work.DeleteProject(ctx, tx, by, in.ID) })
	if err == nil {
		s.Worktrees.Sweep(ctx)
	}
	return deleted, err
}
