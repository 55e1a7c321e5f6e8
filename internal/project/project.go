// Package project holds the rules of projects: groups of tasks that share a folder.
package project

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/slug"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Project is a project as the API shows it.
type Project struct {
	db.Project
	URLKey           string                `json:"urlKey"`
	Workspaces       []db.ProjectWorkspace `json:"workspaces"`
	PrimaryWorkspace *db.ProjectWorkspace  `json:"primaryWorkspace"`
}

// NewWorkspace names the folder that a project's tasks are done in.
type NewWorkspace struct {
	Name string `json:"name,omitempty" maxLength:"200"`
	Cwd  string `json:"cwd" minLength:"1"`
}

// NewProject describes a project to create.
type NewProject struct {
	Name        string        `json:"name" minLength:"1" maxLength:"200"`
	Description *string       `json:"description,omitempty"`
	Status      string        `json:"status,omitempty" enum:"backlog,planned,in_progress,completed,cancelled"`
	LeadAgentID *string       `json:"leadAgentId,omitempty"`
	Workspace   *NewWorkspace `json:"workspace,omitempty"`
}

// Change lists what to alter in a project.
type Change struct {
	Name        *string                `json:"name,omitempty" minLength:"1" maxLength:"200"`
	Description optional.Field[string] `json:"description,omitzero"`
	Status      *string                `json:"status,omitempty" enum:"backlog,planned,in_progress,completed,cancelled"`
	LeadAgentID optional.Field[string] `json:"leadAgentId,omitzero"`
	Workspace   *NewWorkspace          `json:"workspace,omitempty" doc:"Replaces the primary workspace."`
}

// Create is for anyone in the company, but only the board can name a folder.
func Create(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input NewProject) (Project, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return Project{}, err
	}
	row := db.Project{
		ID: store.NewID(), CompanyID: companyID, Name: input.Name, Description: input.Description,
		Status: cmp.Or(input.Status, "backlog"), LeadAgentID: input.LeadAgentID, CreatedAt: tx.Now,
	}
	return save(ctx, tx, by, "project.created", row, input.Workspace)
}

// Update has the same rules as Create.
func Update(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change Change) (Project, error) {
	current, err := Get(ctx, tx, by, id)
	if err != nil {
		return Project{}, err
	}
	row := current.Project
	optional.Apply(&row.Name, change.Name)
	optional.Apply(&row.Status, change.Status)
	change.Description.Apply(&row.Description)
	change.LeadAgentID.Apply(&row.LeadAgentID)
	return save(ctx, tx, by, "project.updated", row, change.Workspace)
}

func save(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Project, workspace *NewWorkspace) (_ Project, err error) {
	if row.Name, err = text.Required("name", row.Name); err != nil {
		return Project{}, err
	}
	if row.LeadAgentID != nil {
		lead, err := tx.GetAgent(ctx, *row.LeadAgentID)
		if err := store.Reference(err, lead.CompanyID == row.CompanyID, "lead agent"); err != nil {
			return Project{}, err
		}
	}
	row.UpdatedAt = tx.Now
	if err := tx.SaveProject(ctx, db.SaveProjectParams(row)); err != nil {
		return Project{}, err
	}
	if workspace != nil {
		if err := setFolder(ctx, tx, by, row.ID, *workspace); err != nil {
			return Project{}, err
		}
	}
	entity := activity.Entity{CompanyID: row.CompanyID, Type: "project", ID: row.ID}
	if err := activity.Log(ctx, tx, by, action, entity, column.Object{"name": row.Name}); err != nil {
		return Project{}, err
	}
	return show(ctx, tx, row)
}

func setFolder(ctx context.Context, tx *store.Tx, by actor.Actor, projectID string, input NewWorkspace) error {
	if by.IsAgent() {
		return fault.New(fault.Forbidden, "Only the board can give a project a folder.")
	}
	folder, err := datadir.Expand(strings.TrimSpace(input.Cwd))
	if err != nil {
		return err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return fault.New(fault.Refused, "There is no folder at %s.", folder)
	}
	existing, err := tx.ListProjectWorkspaces(ctx, projectID)
	if err != nil {
		return err
	}
	row := db.ProjectWorkspace{ID: store.NewID(), ProjectID: projectID, IsPrimary: true, CreatedAt: tx.Now}
	if len(existing) > 0 {
		row = existing[0]
	}
	row.Name, row.Cwd, row.UpdatedAt = cmp.Or(input.Name, filepath.Base(folder)), folder, tx.Now
	return tx.SaveProjectWorkspace(ctx, db.SaveProjectWorkspaceParams(row))
}

// Get is for anyone in the company.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (Project, error) {
	row, err := tx.GetProject(ctx, id)
	if err := store.NotFound(err, by.Sees(row.CompanyID), "Project"); err != nil {
		return Project{}, err
	}
	return show(ctx, tx, row)
}

// List is for anyone in the company.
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

func show(ctx context.Context, tx *store.Tx, row db.Project) (Project, error) {
	workspaces, err := tx.ListProjectWorkspaces(ctx, row.ID)
	shown := Project{Project: row, URLKey: cmp.Or(slug.Of(row.Name), row.ID), Workspaces: workspaces}
	if len(workspaces) > 0 {
		shown.PrimaryWorkspace = &workspaces[0]
	}
	return shown, err
}
