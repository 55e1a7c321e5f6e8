// Package routine holds the rules of routines: templates that make a task on a schedule, when a
// webhook is called, or by hand.
//
// An agent may draft routines for itself, but only the board turns one on or changes how often
// one fires, so no agent can give itself work without end.
package routine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/activity"
	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// The statuses of a routine.
const (
	Active   = "active"
	Paused   = "paused"
	Archived = "archived"
)

// What a firing does while an earlier task is under way.
const (
	Coalesce      = "coalesce_if_active"
	SkipIfActive  = "skip_if_active"
	AlwaysEnqueue = "always_enqueue"
)

// What becomes of the firings that were due while the app was not running.
const (
	SkipMissed    = "skip_missed"
	EnqueueMissed = "enqueue_missed_with_cap"
)

var priorities = []string{"critical", "high", "medium", "low"}

// NewRoutine describes a routine to create.
type NewRoutine struct {
	Title             string        `json:"title" minLength:"1" maxLength:"200"`
	Description       *string       `json:"description,omitempty"`
	AssigneeAgentID   *string       `json:"assigneeAgentId,omitempty"`
	ProjectID         *string       `json:"projectId,omitempty"`
	GoalID            *string       `json:"goalId,omitempty"`
	ParentIssueID     *string       `json:"parentIssueId,omitempty"`
	Priority          string        `json:"priority,omitempty" enum:"critical,high,medium,low"`
	Status            string        `json:"status,omitempty" enum:"active,paused,archived"`
	ConcurrencyPolicy string        `json:"concurrencyPolicy,omitempty" enum:"coalesce_if_active,skip_if_active,always_enqueue"`
	CatchUpPolicy     string        `json:"catchUpPolicy,omitempty" enum:"skip_missed,enqueue_missed_with_cap"`
	Variables         []Variable    `json:"variables,omitempty" maxItems:"50"`
	Env               column.Object `json:"env,omitempty" doc:"Must be empty. Environment variables belong to the agent."`
	Triggers          []NewTrigger  `json:"triggers,omitempty" maxItems:"20" doc:"A webhook that is made here has no secret until it is rotated."`
}

// Change lists what to alter in a routine.
type Change struct {
	Title             *string                `json:"title,omitempty" minLength:"1" maxLength:"200"`
	Description       optional.Field[string] `json:"description,omitzero"`
	AssigneeAgentID   optional.Field[string] `json:"assigneeAgentId,omitzero"`
	ProjectID         optional.Field[string] `json:"projectId,omitzero"`
	GoalID            optional.Field[string] `json:"goalId,omitzero"`
	ParentIssueID     optional.Field[string] `json:"parentIssueId,omitzero"`
	Priority          *string                `json:"priority,omitempty" enum:"critical,high,medium,low"`
	Status            *string                `json:"status,omitempty" enum:"active,paused,archived"`
	ConcurrencyPolicy *string                `json:"concurrencyPolicy,omitempty" enum:"coalesce_if_active,skip_if_active,always_enqueue"`
	CatchUpPolicy     *string                `json:"catchUpPolicy,omitempty" enum:"skip_missed,enqueue_missed_with_cap"`
	Variables         []Variable             `json:"variables,omitempty" maxItems:"50"`
	Env               column.Object          `json:"env,omitempty" doc:"Must be empty. Environment variables belong to the agent."`
	BaseRevisionID    string                 `json:"baseRevisionId,omitempty" doc:"Refuses the change if the routine has moved on from this revision."`
}

var (
	errOwnOnly = fault.New(fault.Forbidden, "An agent can manage only the routines that are assigned to it.")
	errIsOn    = fault.New(fault.Forbidden,
		"Only the board can change when or where an active routine fires. Pause it, change it, and set it to active to ask the board.")
	errEnv = fault.New(fault.Refused, "A routine has no environment variables of its own. Give them to its agent.")
)

// Create is for the board, and for an agent that assigns the routine to itself. An agent's routine
// stays paused until the board approves it.
func Create(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, input NewRoutine) (Routine, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return Routine{}, err
	}
	if len(input.Env) > 0 {
		return Routine{}, errEnv
	}
	row := db.Routine{
		ID: store.NewID(), CompanyID: companyID, Title: input.Title, Description: input.Description,
		AssigneeAgentID: cmp.Or(input.AssigneeAgentID, by.AsAgent()), ProjectID: input.ProjectID, GoalID: input.GoalID,
		ParentIssueID: input.ParentIssueID, Priority: cmp.Or(input.Priority, "medium"), Status: cmp.Or(input.Status, Active),
		ConcurrencyPolicy: cmp.Or(input.ConcurrencyPolicy, Coalesce), CatchUpPolicy: cmp.Or(input.CatchUpPolicy, SkipMissed),
		CreatedByAgentID: by.AsAgent(), CreatedByUserID: by.AsUser(), ResponsibleUserID: by.UserID, CreatedAt: tx.Now,
	}
	if err := cmp.Or(setVariables(&row, input.Variables), validate(ctx, tx, by, db.Routine{}, &row)); err != nil {
		return Routine{}, err
	}
	triggers, err := store.Each(input.Triggers, func(trigger NewTrigger) (db.RoutineTrigger, error) { return draftTrigger(tx, by, row, trigger) })
	if err != nil {
		return Routine{}, err
	}
	if err := askToStart(ctx, tx, by, db.Routine{}, &row); err != nil {
		return Routine{}, err
	}
	if err := revise(ctx, tx, by, &row, "routine.created", nil, triggers...); err != nil {
		return Routine{}, err
	}
	return show(ctx, tx, by, row)
}

// Update is for the board and the routine's agent. Turning a routine on starts its schedules from
// now: what fell due while it was paused is not made up for.
func Update(ctx context.Context, tx *store.Tx, by actor.Actor, id string, change Change) (Routine, error) {
	before, err := findManaged(ctx, tx, by, id)
	switch {
	case err != nil:
		return Routine{}, err
	case len(change.Env) > 0:
		return Routine{}, errEnv
	case change.BaseRevisionID != "" && change.BaseRevisionID != before.LatestRevisionID:
		return Routine{}, fault.New(fault.Conflict, "The routine has changed since you read it.").With("currentRevisionId", before.LatestRevisionID)
	}
	row, err := changed(before, change)
	if err := cmp.Or(err, validate(ctx, tx, by, before, &row)); err != nil {
		return Routine{}, err
	}
	if by.IsAgent() && before.Status == Active && row.Status == Active && reachOf(row) != reachOf(before) {
		return Routine{}, errIsOn
	}
	if err := askToStart(ctx, tx, by, before, &row); err != nil {
		return Routine{}, err
	}
	action := "routine.updated"
	var triggers []db.RoutineTrigger
	if row.Status != before.Status {
		action = map[string]string{Active: "routine.activated", Paused: "routine.paused", Archived: "routine.archived"}[row.Status]
		if triggers, err = tx.ListRoutineTriggers(ctx, id); err != nil {
			return Routine{}, err
		}
	}
	if err := revise(ctx, tx, by, &row, action, nil, triggers...); err != nil {
		return Routine{}, err
	}
	return show(ctx, tx, by, row)
}

func changed(row db.Routine, change Change) (db.Routine, error) {
	optional.Apply(&row.Title, change.Title)
	optional.Apply(&row.Priority, change.Priority)
	optional.Apply(&row.Status, change.Status)
	optional.Apply(&row.ConcurrencyPolicy, change.ConcurrencyPolicy)
	optional.Apply(&row.CatchUpPolicy, change.CatchUpPolicy)
	change.Description.Apply(&row.Description)
	change.AssigneeAgentID.Apply(&row.AssigneeAgentID)
	change.ProjectID.Apply(&row.ProjectID)
	change.GoalID.Apply(&row.GoalID)
	change.ParentIssueID.Apply(&row.ParentIssueID)
	if change.Variables == nil {
		return row, nil
	}
	err := setVariables(&row, change.Variables)
	return row, err
}

// reachOf holds what decides how much work a routine makes, and where.
func reachOf(row db.Routine) [4]string {
	return [4]string{row.ConcurrencyPolicy, row.CatchUpPolicy, optional.Value(row.ProjectID), optional.Value(row.ParentIssueID)}
}

// validate checks what differs from before, and tidies the title and the parent's reference.
func validate(ctx context.Context, tx *store.Tx, by actor.Actor, before db.Routine, row *db.Routine) (err error) {
	if by.IsAgent() && !optional.Is(row.AssigneeAgentID, by.AgentID) {
		return errOwnOnly
	}
	row.Title, err = text.Required("title", row.Title)
	if err := cmp.Or(err, oneOf("priority", row.Priority, priorities...), oneOf("status", row.Status, Active, Paused, Archived),
		oneOf("concurrencyPolicy", row.ConcurrencyPolicy, Coalesce, SkipIfActive, AlwaysEnqueue),
		oneOf("catchUpPolicy", row.CatchUpPolicy, SkipMissed, EnqueueMissed)); err != nil {
		return err
	}
	if optional.NewlySet(before.AssigneeAgentID, row.AssigneeAgentID) {
		assignee, err := tx.GetAgent(ctx, *row.AssigneeAgentID)
		if err := store.Reference(err, assignee.CompanyID == row.CompanyID, "assignee"); err != nil {
			return err
		}
		if assignee.Status == agent.Terminated {
			return fault.New(fault.Conflict, "%s was terminated and cannot take tasks.", assignee.Name)
		}
	}
	if optional.NewlySet(before.ProjectID, row.ProjectID) {
		project, err := tx.GetProject(ctx, *row.ProjectID)
		if err := store.Reference(err, project.CompanyID == row.CompanyID, "project"); err != nil {
			return err
		}
	}
	if optional.NewlySet(before.GoalID, row.GoalID) {
		goal, err := tx.GetGoal(ctx, *row.GoalID)
		if err := store.Reference(err, goal.CompanyID == row.CompanyID, "goal"); err != nil {
			return err
		}
	}
	if optional.NewlySet(before.ParentIssueID, row.ParentIssueID) {
		parent, err := task.Related(ctx, tx, by, row.CompanyID, *row.ParentIssueID, "parent task")
		row.ParentIssueID = &parent.ID
		return err
	}
	return nil
}

// oneOf checks what the API's schema checks too, for callers that come another way.
func oneOf(field, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fault.New(fault.Invalid, "%s cannot be %q. It is one of %s.", field, text.Clip(value, 100), strings.Join(allowed, ", "))
}

// Delete is for the board. The routine's tasks stay, and its webhooks' secrets become stray keys.
func Delete(ctx context.Context, tx *store.Tx, by actor.Actor, id string) error {
	row, err := find(ctx, tx, by, id)
	if err := cmp.Or(err, by.RequireBoard()); err != nil {
		return err
	}
	return cmp.Or(tx.DeleteRoutine(ctx, id), log(ctx, tx, by, "routine.deleted", row, nil))
}

func find(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Routine, error) {
	row, err := tx.GetRoutine(ctx, id)
	return row, store.NotFound(err, by.Sees(row.CompanyID), "Routine")
}

func findManaged(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Routine, error) {
	row, err := find(ctx, tx, by, id)
	if err == nil && by.IsAgent() && !optional.Is(row.AssigneeAgentID, by.AgentID) {
		err = errOwnOnly
	}
	return row, err
}

// revise stores a change as the routine's next revision, with the given triggers set going afresh.
func revise(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Routine, action string, details column.Object, triggers ...db.RoutineTrigger) error {
	row.LatestRevisionID, row.LatestRevisionNumber = store.NewID(), row.LatestRevisionNumber+1
	row.UpdatedByAgentID, row.UpdatedByUserID, row.UpdatedAt = by.AsAgent(), by.AsUser(), tx.Now
	if by.IsUser() {
		row.AgentFirings = 0
	}
	if err := tx.SaveRoutine(ctx, db.SaveRoutineParams(*row)); err != nil {
		return err
	}
	for _, trigger := range triggers {
		if err := arm(ctx, tx, *row, trigger); err != nil {
			return err
		}
	}
	return cmp.Or(refreshRequest(ctx, tx, *row), log(ctx, tx, by, action, *row, details))
}

func log(ctx context.Context, tx *store.Tx, by actor.Actor, action string, row db.Routine, details column.Object) error {
	all := column.Object{"name": row.Title}
	maps.Copy(all, details)
	return activity.Log(ctx, tx, by, action, activity.Entity{CompanyID: row.CompanyID, Type: "routine", ID: row.ID}, all)
}
