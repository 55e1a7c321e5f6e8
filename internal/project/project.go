// Package project holds the rules of projects: groups of tasks that share a folder and goals.
package project

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/goal"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// NewProject describes a project to create.
type NewProject struct {
	Name         string        `json:"name" minLength:"1" maxLength:"200"`
	Description  *string       `json:"description,omitempty"`
	Status       string        `json:"status,omitempty" enum:"backlog,planned,in_progress,completed,cancelled"`
	GoalIDs      []string      `json:"goalIds,omitempty" maxItems:"100"`
	GoalID       *string       `json:"goalId,omitempty" doc:"Short for goalIds with one goal."`
	LeadAgentID  *string       `json:"leadAgentId,omitempty"`
	TargetDate   *string       `json:"targetDate,omitempty" doc:"A date such as 2026-01-31."`
	Color        *string       `json:"color,omitempty" maxLength:"50"`
	ArchivedAt   *column.Time  `json:"archivedAt,omitempty" doc:"Board only."`
	UseWorktrees bool          `json:"useWorktrees,omitempty" doc:"Gives each task its own git worktree and branch. Board only."`
	Workspace    *NewWorkspace `json:"workspace,omitempty" doc:"Board only."`
}

// Change lists what to alter in a project.
type Change struct {
	Name         *string                     `json:"name,omitempty" minLength:"1" maxLength:"200"`
	Description  optional.Field[string]      `json:"description,omitzero"`
	Status       *string                     `json:"status,omitempty" enum:"backlog,planned,in_progress,completed,cancelled"`
	GoalIDs      []string                    `json:"goalIds,omitempty" maxItems:"100" doc:"Replaces the whole set."`
	GoalID       optional.Field[string]      `json:"goalId,omitzero" doc:"Short for goalIds with one goal, or none."`
	LeadAgentID  optional.Field[string]      `json:"leadAgentId,omitzero"`
	TargetDate   optional.Field[string]      `json:"targetDate,omitzero"`
	Color        optional.Field[string]      `json:"color,omitzero" maxLength:"50"`
	ArchivedAt   optional.Field[column.Time] `json:"archivedAt,omitzero" doc:"A time archives the project and null restores it. Board only."`
	UseWorktrees *bool                       `json:"useWorktrees,omitempty" doc:"Board only."`
	Workspace    *NewWorkspace               `json:"workspace,omitempty" doc:"Replaces the primary workspace. Board only."`
}

// Create is for anyone in the company, but only the board decides where agents work.
func Create(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input NewProject) (Project, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return Project{}, err
	}
	blank := db.Project{ID: store.NewID(), CompanyID: companyID, Status: "backlog", CreatedAt: tx.Now}
	return apply(ctx, tx, by, blank, Change{
		Name: &input.Name, Description: optional.To(input.Description), Status: optional.Of(input.Status),
		GoalIDs: input.GoalIDs, GoalID: optional.To(input.GoalID), LeadAgentID: optional.To(input.LeadAgentID),
		TargetDate: optional.To(input.TargetDate), Color: optional.To(input.Color), ArchivedAt: optional.To(input.ArchivedAt),
		UseWorktrees: &input.UseWorktrees, Workspace: input.Workspace,
	})
}

// Update has the same rules as Create. Archiving stops the project's runs, and its tasks then
// wait until it is restored.
func Update(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change Change) (Project, error) {
	row, err := find(ctx, tx, by, id)
	if err != nil {
		return Project{}, err
	}
	updated, err := apply(ctx, tx, by, row, change)
	if err != nil || updated.ArchivedAt == nil {
		return updated, err
	}
	return updated, stopRuns(ctx, tx, id, wake.StopPaused)
}

// Delete is for the board. It stops the project's runs and gives up its worktrees, whatever they
// hold. Its tasks stay, and its folders are not touched.
func Delete(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (Project, error) {
	deleted, err := Get(ctx, tx, by, id)
	if err := cmp.Or(by.RequireBoard(), err); err != nil {
		return Project{}, err
	}
	if err := stopRuns(ctx, tx, id, wake.StopSuperseded); err != nil {
		return Project{}, err
	}
	if err := tx.DeleteProject(ctx, id); err != nil {
		return Project{}, err
	}
	return deleted, log(ctx, tx, by, "project.deleted", deleted.Project)
}

func apply(ctx context.Context, tx *store.Tx, by actor.Actor, before db.Project, change Change) (Project, error) {
	row := change.appliedTo(before)
	if err := validate(ctx, tx, by, before, &row); err != nil {
		return Project{}, err
	}
	row.UpdatedAt = tx.Now
	if err := tx.SaveProject(ctx, db.SaveProjectParams(row)); err != nil {
		return Project{}, err
	}
	if err := setGoals(ctx, tx, row, change); err != nil {
		return Project{}, err
	}
	if change.Workspace != nil {
		if err := replacePrimary(ctx, tx, by, row, *change.Workspace); err != nil {
			return Project{}, err
		}
	}
	if err := log(ctx, tx, by, actionOf(before, row), row); err != nil {
		return Project{}, err
	}
	return show(ctx, tx, row)
}

func (c Change) appliedTo(row db.Project) db.Project {
	optional.Apply(&row.Name, c.Name)
	optional.Apply(&row.Status, c.Status)
	optional.Apply(&row.UseWorktrees, c.UseWorktrees)
	c.Description.Apply(&row.Description)
	c.LeadAgentID.Apply(&row.LeadAgentID)
	c.TargetDate.Apply(&row.TargetDate)
	c.Color.Apply(&row.Color)
	c.ArchivedAt.Apply(&row.ArchivedAt)
	return row
}

// validate checks a changed project, and tidies its name and date.
func validate(ctx context.Context, tx *store.Tx, by actor.Actor, before db.Project, row *db.Project) (err error) {
	switch {
	case by.IsAgent() && row.UseWorktrees != before.UseWorktrees:
		return fault.New(fault.Forbidden, "Only the board can choose whether tasks get their own branch.")
	case by.IsAgent() && (row.ArchivedAt == nil) != (before.ArchivedAt == nil):
		return fault.New(fault.Forbidden, "Only the board can archive or restore a project.")
	}
	if row.Name, err = text.Required("name", row.Name); err != nil {
		return err
	}
	if row.TargetDate != nil {
		day, _, _ := strings.Cut(*row.TargetDate, "T")
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			return fault.New(fault.Invalid, "Give the target date as year, month and day, such as 2026-01-31.")
		}
		row.TargetDate = &day
	}
	if row.LeadAgentID == nil {
		return nil
	}
	lead, err := tx.GetAgent(ctx, *row.LeadAgentID)
	return store.Reference(err, lead.CompanyID == row.CompanyID, "lead agent")
}

func setGoals(ctx context.Context, tx *store.Tx, row db.Project, change Change) error {
	ids := change.GoalIDs
	if ids == nil && !change.GoalID.Set {
		return nil
	}
	if ids == nil && change.GoalID.Value != nil {
		ids = []string{*change.GoalID.Value}
	}
	if err := tx.ClearProjectGoals(ctx, row.ID); err != nil {
		return err
	}
	for _, id := range ids {
		if _, err := goal.Require(ctx, tx, row.CompanyID, id); err != nil {
			return err
		}
		if err := tx.AddProjectGoal(ctx, db.AddProjectGoalParams{ProjectID: row.ID, GoalID: id}); err != nil {
			return err
		}
	}
	return nil
}

func stopRuns(ctx context.Context, tx *store.Tx, id string, reason wake.StopReason) error {
	running, err := tx.ListRunningRunsOfProject(ctx, &id)
	for _, runID := range running {
		if err := wake.Stop(ctx, tx, wake.Scope{RunID: runID}, reason); err != nil {
			return err
		}
	}
	return err
}

func actionOf(before, after db.Project) string {
	switch {
	case before.UpdatedAt == 0:
		return "project.created"
	case before.ArchivedAt == nil && after.ArchivedAt != nil:
		return "project.archived"
	case before.ArchivedAt != nil && after.ArchivedAt == nil:
		return "project.restored"
	default:
		return "project.updated"
	}
}

func log(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Project) error {
	return activity.Log(ctx, tx, by, action, activity.Entity{CompanyID: row.CompanyID, Type: "project", ID: row.ID}, column.Object{"name": row.Name})
}
