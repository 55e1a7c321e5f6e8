package project

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/datadir"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// NewWorkspace names a folder of a project. Tasks are done in the primary one.
type NewWorkspace struct {
	Name       string  `json:"name,omitempty" maxLength:"200"`
	Cwd        string  `json:"cwd,omitempty" doc:"A folder on this computer. It is needed: the app clones nothing."`
	SourceType string  `json:"sourceType,omitempty" enum:"local_path,git_repo,non_git_path"`
	RepoURL    *string `json:"repoUrl,omitempty" maxLength:"2000"`
	RepoRef    *string `json:"repoRef,omitempty" maxLength:"250" doc:"The branch that worktrees start from and merge into. The default is the one that is checked out."`
	IsPrimary  bool    `json:"isPrimary,omitempty" doc:"A project's first workspace is always primary."`
}

// WorkspaceChange lists what to alter in a workspace.
type WorkspaceChange struct {
	Name       *string                `json:"name,omitempty" maxLength:"200"`
	Cwd        *string                `json:"cwd,omitempty"`
	SourceType *string                `json:"sourceType,omitempty" enum:"local_path,git_repo,non_git_path"`
	RepoURL    optional.Field[string] `json:"repoUrl,omitzero" maxLength:"2000"`
	RepoRef    optional.Field[string] `json:"repoRef,omitzero" maxLength:"250"`
	IsPrimary  bool                   `json:"isPrimary,omitempty" doc:"True takes the place of the primary workspace."`
}

// WorkspaceRef is the path of one workspace's routes.
type WorkspaceRef struct {
	ProjectID   string `path:"id"`
	WorkspaceID string `path:"workspaceId"`
}

// Workspaces is for anyone in the company. The primary one comes first.
func Workspaces(ctx context.Context, tx *store.Tx, by actor.Actor, id string) ([]db.ProjectWorkspace, error) {
	if _, err := find(ctx, tx, by, id); err != nil {
		return nil, err
	}
	return tx.ListProjectWorkspaces(ctx, id)
}

// AddWorkspace is for the board.
func AddWorkspace(ctx context.Context, tx *store.Tx, by actor.Actor, id string, input NewWorkspace) (db.ProjectWorkspace, error) {
	owner, existing, err := workspacesToChange(ctx, tx, by, id)
	if err != nil {
		return db.ProjectWorkspace{}, err
	}
	row := input.row(owner, tx.Now)
	row.IsPrimary = input.IsPrimary || len(existing) == 0
	if err := saveWorkspace(ctx, tx, &row); err != nil {
		return db.ProjectWorkspace{}, err
	}
	return row, log(ctx, tx, by, "project.workspace_created", owner)
}

// UpdateWorkspace is for the board.
func UpdateWorkspace(ctx context.Context, tx *store.Tx, by actor.Actor, ref WorkspaceRef, change WorkspaceChange) (db.ProjectWorkspace, error) {
	owner, row, err := ref.find(ctx, tx, by)
	if err != nil {
		return db.ProjectWorkspace{}, err
	}
	optional.Apply(&row.Name, change.Name)
	optional.Apply(&row.Cwd, change.Cwd)
	optional.Apply(&row.SourceType, change.SourceType)
	change.RepoURL.Apply(&row.RepoURL)
	change.RepoRef.Apply(&row.RepoRef)
	row.IsPrimary = row.IsPrimary || change.IsPrimary
	if err := saveWorkspace(ctx, tx, &row); err != nil {
		return db.ProjectWorkspace{}, err
	}
	return row, log(ctx, tx, by, "project.workspace_updated", owner)
}

// RemoveWorkspace is for the board. The folder itself is not touched, and the oldest of the
// other workspaces takes the place of a primary one.
func RemoveWorkspace(ctx context.Context, tx *store.Tx, by actor.Actor, ref WorkspaceRef) (db.ProjectWorkspace, error) {
	owner, row, err := ref.find(ctx, tx, by)
	if err != nil {
		return db.ProjectWorkspace{}, err
	}
	if err := tx.DeleteProjectWorkspace(ctx, row.ID); err != nil {
		return db.ProjectWorkspace{}, err
	}
	left, err := tx.ListProjectWorkspaces(ctx, owner.ID)
	if err == nil && len(left) > 0 {
		err = tx.SetPrimaryWorkspace(ctx, db.SetPrimaryWorkspaceParams{ID: left[0].ID, ProjectID: owner.ID})
	}
	return row, errors.Join(err, log(ctx, tx, by, "project.workspace_deleted", owner))
}

func replacePrimary(ctx context.Context, tx *store.Tx, by actor.Actor, owner db.Project, input NewWorkspace) error {
	_, existing, err := workspacesToChange(ctx, tx, by, owner.ID)
	if err != nil {
		return err
	}
	row := input.row(owner, tx.Now)
	row.IsPrimary = true
	if len(existing) > 0 {
		row.ID = existing[0].ID
	}
	return saveWorkspace(ctx, tx, &row)
}

// workspacesToChange refuses an agent, which would otherwise choose what agents can reach.
func workspacesToChange(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Project, []db.ProjectWorkspace, error) {
	owner, err := find(ctx, tx, by, id)
	if err != nil {
		return db.Project{}, nil, err
	}
	if by.IsAgent() {
		return db.Project{}, nil, fault.New(fault.Forbidden, "Only the board can give a project a folder, or change it.")
	}
	existing, err := tx.ListProjectWorkspaces(ctx, id)
	return owner, existing, err
}

func (r WorkspaceRef) find(ctx context.Context, tx *store.Tx, by actor.Actor) (db.Project, db.ProjectWorkspace, error) {
	owner, existing, err := workspacesToChange(ctx, tx, by, r.ProjectID)
	for _, row := range existing {
		if row.ID == r.WorkspaceID {
			return owner, row, nil
		}
	}
	return owner, db.ProjectWorkspace{}, store.NotFound(err, false, "Workspace")
}

func (w NewWorkspace) row(owner db.Project, now column.Time) db.ProjectWorkspace {
	return db.ProjectWorkspace{
		ID: store.NewID(), CompanyID: owner.CompanyID, ProjectID: owner.ID, Name: w.Name, Cwd: w.Cwd,
		SourceType: cmp.Or(w.SourceType, "local_path"), RepoURL: w.RepoURL, RepoRef: w.RepoRef, CreatedAt: now,
	}
}

func saveWorkspace(ctx context.Context, tx *store.Tx, row *db.ProjectWorkspace) (err error) {
	if row.Cwd, err = Folder(row.Cwd); err != nil {
		return err
	}
	row.Name, row.UpdatedAt = cmp.Or(strings.TrimSpace(row.Name), filepath.Base(row.Cwd)), tx.Now
	row.RepoRef = optional.Of(strings.TrimSpace(optional.Value(row.RepoRef)))
	if err := tx.SaveProjectWorkspace(ctx, db.SaveProjectWorkspaceParams(*row)); err != nil || !row.IsPrimary {
		return err
	}
	return tx.SetPrimaryWorkspace(ctx, db.SetPrimaryWorkspaceParams{ID: row.ID, ProjectID: row.ProjectID})
}

// Folder resolves a path that the user typed, and refuses one that is not a folder.
func Folder(typed string) (string, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return "", fault.New(fault.Refused, "Name a folder on this computer. To work on a remote repository, clone it first.")
	}
	folder, err := datadir.Expand(typed)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return "", fault.New(fault.Refused, "There is no folder at %s.", folder)
	}
	return folder, nil
}
