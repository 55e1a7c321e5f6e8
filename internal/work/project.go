package work

import (
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/project"
	"github.com/paperclip-desktop/paperclip-desktop/internal/routine"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// UpdateProject is project.Update. A new place to work resumes the tasks that failed in the old one.
func UpdateProject(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change project.Change) (project.Project, error) {
	before, err := project.Get(ctx, tx, by, id)
	if err != nil {
		return project.Project{}, err
	}
	updated, err := project.Update(ctx, tx, by, id, change)
	if err != nil || (change.Workspace == nil && updated.UseWorktrees == before.UseWorktrees) {
		return updated, err
	}
	return updated, retryFailed(ctx, tx, by, id)
}

// AddWorkspace is project.AddWorkspace, and resumes tasks as UpdateProject does.
func AddWorkspace(ctx context.Context, tx *store.Tx, by actor.Actor, id string, input project.NewWorkspace) (db.ProjectWorkspace, error) {
	added, err := project.AddWorkspace(ctx, tx, by, id, input)
	if err != nil || !added.IsPrimary {
		return added, err
	}
	return added, retryFailed(ctx, tx, by, id)
}

// UpdateWorkspace is project.UpdateWorkspace, and resumes tasks as UpdateProject does.
func UpdateWorkspace(ctx context.Context, tx *store.Tx, by actor.Actor, ref project.WorkspaceRef, change project.WorkspaceChange) (db.ProjectWorkspace, error) {
	updated, err := project.UpdateWorkspace(ctx, tx, by, ref, change)
	if err != nil || !updated.IsPrimary {
		return updated, err
	}
	return updated, retryFailed(ctx, tx, by, ref.ProjectID)
}

func retryFailed(ctx context.Context, tx *store.Tx, by actor.Actor, projectID string) error {
	return eachWaiting(ctx, tx, wait.Failed, func(issue db.Issue) error {
		if !optional.Is(issue.ProjectID, projectID) {
			return nil
		}
		return task.Resume(ctx, tx, by, issue, wake.Retried)
	})
}

// DeleteProject is project.Delete. The tasks that agents were to work on go to the backlog and
// its routines are paused, because they would otherwise carry on in some other folder.
func DeleteProject(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (project.Project, error) {
	open, openErr := tx.ListAgentsIssuesOfProject(ctx, &id)
	routines, err := tx.ListActiveRoutinesOfProject(ctx, &id)
	if err := errors.Join(openErr, err); err != nil {
		return project.Project{}, err
	}
	deleted, err := project.Delete(ctx, tx, by, id)
	if err != nil {
		return project.Project{}, err
	}
	for _, issue := range open {
		if _, err := task.Update(ctx, tx, by, issue.ID, task.Change{Status: new(task.Backlog)}); err != nil {
			return project.Project{}, err
		}
	}
	for _, routineID := range routines {
		if _, err := routine.Update(ctx, tx, by, routineID, routine.Change{Status: new(routine.Paused)}); err != nil {
			return project.Project{}, err
		}
	}
	return deleted, nil
}
