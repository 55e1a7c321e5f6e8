package project

import (
	"cmp"
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/slug"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Project is a project as the API shows it.
type Project struct {
	db.Project
	URLKey           string                `json:"urlKey"`
	GoalID           *string               `json:"goalId" doc:"The first of goalIds."`
	GoalIDs          []string              `json:"goalIds"`
	Goals            []GoalLink            `json:"goals"`
	Workspaces       []db.ProjectWorkspace `json:"workspaces"`
	PrimaryWorkspace *db.ProjectWorkspace  `json:"primaryWorkspace"`
	Codebase         Codebase              `json:"codebase"`
	TaskCount        int64                 `json:"taskCount" doc:"Cancelled tasks are left out."`
	DoneCount        int64                 `json:"doneCount"`
}

// GoalLink is a goal that a project serves.
type GoalLink struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// Codebase repeats the primary workspace in the form that Paperclip's clients read.
type Codebase struct {
	WorkspaceID          *string `json:"workspaceId"`
	RepoURL              *string `json:"repoUrl"`
	RepoRef              *string `json:"repoRef"`
	LocalFolder          *string `json:"localFolder"`
	EffectiveLocalFolder *string `json:"effectiveLocalFolder"`
	Origin               string  `json:"origin" enum:"local_folder"`
}

// Get is for anyone in the company.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (Project, error) {
	row, err := find(ctx, tx, by, id)
	if err != nil {
		return Project{}, err
	}
	return show(ctx, tx, row)
}

// List is for anyone in the company. It includes archived projects.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]Project, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	rows, err := tx.ListProjects(ctx, companyID)
	if err != nil {
		return nil, err
	}
	return store.Each(rows, func(row db.Project) (Project, error) { return show(ctx, tx, row) })
}

func find(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Project, error) {
	row, err := tx.GetProject(ctx, id)
	return row, store.NotFound(err, by.Sees(row.CompanyID), "Project")
}

func show(ctx context.Context, tx *store.Tx, row db.Project) (Project, error) {
	workspaces, workspacesErr := tx.ListProjectWorkspaces(ctx, row.ID)
	goals, goalsErr := tx.ListGoalsOfProject(ctx, row.ID)
	counts, countsErr := tx.CountIssuesOfProject(ctx, db.CountIssuesOfProjectParams{CompanyID: row.CompanyID, ProjectID: row.ID})
	shown := Project{
		Project: row, URLKey: cmp.Or(slug.Of(row.Name), row.ID), GoalIDs: []string{}, Goals: []GoalLink{},
		Workspaces: workspaces, TaskCount: counts.Total, DoneCount: counts.Done,
	}
	for _, served := range goals {
		shown.GoalID = cmp.Or(shown.GoalID, &served.ID)
		shown.GoalIDs, shown.Goals = append(shown.GoalIDs, served.ID), append(shown.Goals, GoalLink{served.ID, served.Title})
	}
	if len(workspaces) > 0 {
		primary := &workspaces[0]
		shown.PrimaryWorkspace = primary
		shown.Codebase = Codebase{
			WorkspaceID: &primary.ID, RepoURL: primary.RepoURL, RepoRef: primary.RepoRef,
			LocalFolder: &primary.Cwd, EffectiveLocalFolder: &primary.Cwd,
		}
	}
	shown.Codebase.Origin = "local_folder"
	return shown, errors.Join(workspacesErr, goalsErr, countsErr)
}
