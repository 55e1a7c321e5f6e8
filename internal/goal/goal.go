// Package goal holds the rules of goals: a tree of what a company is trying to achieve.
package goal

import (
	"cmp"
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Goal is a goal as the API shows it.
type Goal struct {
	db.Goal
	TaskCount int64 `json:"taskCount" doc:"Its own tasks and those of its subgoals and projects, without cancelled ones."`
	DoneCount int64 `json:"doneCount"`
}

// NewGoal describes a goal to create.
type NewGoal struct {
	Title        string  `json:"title" minLength:"1" maxLength:"1000"`
	Description  *string `json:"description,omitempty" nullable:"true"`
	Level        string  `json:"level,omitempty" enum:"company,team,agent,task"`
	Status       string  `json:"status,omitempty" enum:"planned,active,achieved,cancelled"`
	ParentID     *string `json:"parentId,omitempty" nullable:"true"`
	OwnerAgentID *string `json:"ownerAgentId,omitempty" nullable:"true"`
}

// Change lists what to alter in a goal.
type Change struct {
	Title        *string                `json:"title,omitempty" minLength:"1" maxLength:"1000"`
	Description  optional.Field[string] `json:"description,omitzero"`
	Level        *string                `json:"level,omitempty" enum:"company,team,agent,task"`
	Status       *string                `json:"status,omitempty" enum:"planned,active,achieved,cancelled"`
	ParentID     optional.Field[string] `json:"parentId,omitzero"`
	OwnerAgentID optional.Field[string] `json:"ownerAgentId,omitzero"`
}

// Create is for anyone in the company.
func Create(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input NewGoal) (Goal, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return Goal{}, err
	}
	return save(ctx, tx, by, "goal.created", db.Goal{
		ID: store.NewID(), CompanyID: companyID, Title: input.Title, Description: input.Description,
		Level: cmp.Or(input.Level, "task"), Status: cmp.Or(input.Status, "planned"),
		ParentID: input.ParentID, OwnerAgentID: input.OwnerAgentID, CreatedAt: tx.Now,
	})
}

// Update is for anyone in the company. It refuses a parent that would close a loop.
func Update(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change Change) (Goal, error) {
	row, err := find(ctx, tx, by, id)
	if err != nil {
		return Goal{}, err
	}
	optional.Apply(&row.Title, change.Title)
	optional.Apply(&row.Level, change.Level)
	optional.Apply(&row.Status, change.Status)
	change.Description.Apply(&row.Description)
	change.ParentID.Apply(&row.ParentID)
	change.OwnerAgentID.Apply(&row.OwnerAgentID)
	return save(ctx, tx, by, "goal.updated", row)
}

// Delete is for the board. The goal's subgoals move up a level, and its tasks and projects stay.
func Delete(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (Goal, error) {
	deleted, err := Get(ctx, tx, by, id)
	if err := cmp.Or(by.RequireBoard(), err); err != nil {
		return Goal{}, err
	}
	if err := tx.MoveSubgoals(ctx, db.MoveSubgoalsParams{OldParentID: &id, NewParentID: deleted.ParentID, Now: tx.Now}); err != nil {
		return Goal{}, err
	}
	if err := tx.DeleteGoal(ctx, id); err != nil {
		return Goal{}, err
	}
	return deleted, log(ctx, tx, by, "goal.deleted", deleted.Goal)
}

// Get is for anyone in the company.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (Goal, error) {
	row, err := find(ctx, tx, by, id)
	if err != nil {
		return Goal{}, err
	}
	return show(ctx, tx, row)
}

// List is for anyone in the company.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]Goal, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	rows, err := tx.ListGoals(ctx, companyID)
	if err != nil {
		return nil, err
	}
	return store.Each(rows, func(row db.Goal) (Goal, error) { return show(ctx, tx, row) })
}

// Require checks that a goal which a request points to is in the company.
func Require(ctx context.Context, tx *store.Tx, companyID, id string) (db.Goal, error) {
	row, err := tx.GetGoal(ctx, id)
	return row, store.Reference(err, row.CompanyID == companyID, "goal")
}

// Behind returns the goals that work on a task serves, each after its parent: the company's active
// ones, then the task's own or else its project's. issueID is empty for work on no task.
func Behind(ctx context.Context, tx *store.Tx, companyID, issueID string) ([]db.Goal, error) {
	served, err := tx.ListActiveCompanyGoals(ctx, companyID)
	if err != nil {
		return nil, err
	}
	if issueID != "" {
		own, err := ofTask(ctx, tx, issueID)
		if err != nil {
			return nil, err
		}
		served = append(served, own...)
	}
	var all []db.Goal
	for _, row := range served {
		line, err := lineage(ctx, tx, row)
		if err != nil {
			return nil, err
		}
		for _, step := range slices.Backward(line) {
			if !includes(all, step.ID) {
				all = append(all, step)
			}
		}
	}
	return all, nil
}

func ofTask(ctx context.Context, tx *store.Tx, issueID string) ([]db.Goal, error) {
	issue, err := tx.GetIssue(ctx, issueID)
	if err != nil {
		return nil, err
	}
	if issue.GoalID == nil {
		return tx.ListGoalsOfProject(ctx, optional.Value(issue.ProjectID))
	}
	row, err := tx.GetGoal(ctx, *issue.GoalID)
	return []db.Goal{row}, err
}

// lineage returns a goal and then its parents, nearest first.
func lineage(ctx context.Context, tx *store.Tx, row db.Goal) ([]db.Goal, error) {
	line := []db.Goal{row}
	for row.ParentID != nil {
		var err error
		if row, err = tx.GetGoal(ctx, *row.ParentID); err != nil {
			return nil, err
		}
		line = append(line, row)
	}
	return line, nil
}

func includes(goals []db.Goal, id string) bool {
	return slices.ContainsFunc(goals, func(row db.Goal) bool { return row.ID == id })
}

func find(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Goal, error) {
	row, err := tx.GetGoal(ctx, id)
	return row, store.NotFound(err, by.Sees(row.CompanyID), "Goal")
}

func save(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Goal) (_ Goal, err error) {
	if row.Title, err = text.Required("title", row.Title); err != nil {
		return Goal{}, err
	}
	if row.OwnerAgentID != nil {
		owner, err := tx.GetAgent(ctx, *row.OwnerAgentID)
		if err := store.Reference(err, owner.CompanyID == row.CompanyID, "owner"); err != nil {
			return Goal{}, err
		}
	}
	if err := validateParent(ctx, tx, row); err != nil {
		return Goal{}, err
	}
	row.UpdatedAt = tx.Now
	if err := tx.SaveGoal(ctx, db.SaveGoalParams(row)); err != nil {
		return Goal{}, err
	}
	if err := log(ctx, tx, by, action, row); err != nil {
		return Goal{}, err
	}
	return show(ctx, tx, row)
}

func validateParent(ctx context.Context, tx *store.Tx, row db.Goal) error {
	if row.ParentID == nil {
		return nil
	}
	parent, err := Require(ctx, tx, row.CompanyID, *row.ParentID)
	if err != nil {
		return err
	}
	above, err := lineage(ctx, tx, parent)
	if includes(above, row.ID) {
		return fault.New(fault.Refused, "A goal cannot be part of itself or of one of its own subgoals.")
	}
	return err
}

func show(ctx context.Context, tx *store.Tx, row db.Goal) (Goal, error) {
	counts, err := tx.CountIssuesOfGoal(ctx, db.CountIssuesOfGoalParams{CompanyID: row.CompanyID, GoalID: row.ID})
	return Goal{Goal: row, TaskCount: counts.Total, DoneCount: counts.Done}, err
}

func log(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Goal) error {
	return activity.Log(ctx, tx, by, action, activity.Entity{CompanyID: row.CompanyID, Type: "goal", ID: row.ID}, column.Object{"name": row.Title})
}
