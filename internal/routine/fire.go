package routine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Origin is the originKind of a routine's tasks, whose originId is the routine's id.
const Origin = "routine_execution"

// The statuses of a firing. The last two follow from its task too.
const (
	received     = "received"
	issueCreated = "issue_created"
	coalesced    = "coalesced"
	skipped      = "skipped"
	completed    = "completed"
	failed       = "failed"
)

const (
	// maxOpenTasks stops a routine whose tasks nobody finishes.
	maxOpenTasks = 100
	// maxAgentFirings bounds how often agents run a routine by hand between two words from the board.
	maxAgentFirings = 25
	// keptAtLeast keeps a firing for as long as its signature could be replayed, however many follow it.
	keptAtLeast = 48 * time.Hour
)

// obstacle is what keeps a routine's task from being worked on. The zero obstacle is none.
type obstacle struct {
	message string
	// passing marks a pause, through which a task can wait.
	passing bool
}

func obstacleOf(ctx context.Context, tx *store.Tx, row db.Routine) (obstacle, error) {
	if row.AssigneeAgentID == nil {
		return obstacle{message: "No agent is assigned to this routine."}, nil
	}
	assignee, agentErr := tx.GetAgent(ctx, *row.AssigneeAgentID)
	employer, companyErr := tx.GetCompany(ctx, row.CompanyID)
	instance, instanceErr := tx.GetInstance(ctx)
	project, projectErr := store.Maybe(tx.GetProject(ctx, optional.Value(row.ProjectID)))
	switch err := errors.Join(agentErr, companyErr, instanceErr, projectErr); {
	case err != nil:
		return obstacle{}, err
	case employer.Status == "archived":
		return obstacle{message: "The company is archived."}, nil
	case assignee.Status == agent.Terminated:
		return obstacle{message: assignee.Name + " was terminated. Assign this routine to another agent."}, nil
	case assignee.Status == agent.PendingApproval:
		return obstacle{message: assignee.Name + "'s hire is not approved yet."}, nil
	case project != nil && project.ArchivedAt != nil:
		return obstacle{message: fmt.Sprintf("The project “%s” is archived.", project.Name)}, nil
	case instance.Paused:
		return obstacle{message: "Everything is paused.", passing: true}, nil
	case employer.Status != company.Active:
		return obstacle{message: "The company is paused.", passing: true}, nil
	case assignee.Status == agent.Paused:
		return obstacle{message: assignee.Name + " is paused.", passing: true}, nil
	default:
		return obstacle{}, nil
	}
}

// firing is one occasion for a routine to make a task.
type firing struct {
	by      actor.Actor
	routine db.Routine
	run     db.RoutineRun
	values  map[string]any
	// zone is the one in which {{date}} and {{timestamp}} are written.
	zone *time.Location
}

func newFiring(tx *store.Tx, by actor.Actor, row db.Routine, source string) firing {
	return firing{by: by, routine: row, zone: time.Local, run: db.RoutineRun{
		ID: store.NewID(), CompanyID: row.CompanyID, RoutineID: row.ID, Source: source, TriggeredAt: tx.Now,
		ResponsibleUserID: by.UserID, FiredByAgentID: by.AsAgent(), CreatedAt: tx.Now,
	}}
}

// ManualRun asks for a firing now.
type ManualRun struct {
	Source         string        `json:"source,omitempty" enum:"manual,api"`
	TriggerID      string        `json:"triggerId,omitempty"`
	Payload        column.Object `json:"payload,omitempty" doc:"Added to the task's description."`
	Variables      column.Object `json:"variables,omitempty"`
	IdempotencyKey string        `json:"idempotencyKey,omitempty" maxLength:"255"`
}

// Fire is for the board, which may try a paused routine too, and for the agent of an active one.
// The task is made in the caller's name.
func Fire(ctx context.Context, tx *store.Tx, by actor.Actor, id string, input ManualRun) (Run, error) {
	row, err := findManaged(ctx, tx, by, id)
	if err != nil {
		return Run{}, err
	}
	f := newFiring(tx, by, row, cmp.Or(input.Source, "manual"))
	f.run.TriggerID, f.run.IdempotencyKey, f.run.TriggerPayload = optional.Of(input.TriggerID), optional.Of(input.IdempotencyKey), input.Payload
	f.values = valuesIn(input.Payload)
	maps.Copy(f.values, input.Variables)
	if earlier, err := f.repeats(ctx, tx); err != nil || earlier != nil {
		return optional.Value(earlier), err
	}
	if input.TriggerID != "" {
		trigger, err := tx.GetRoutineTrigger(ctx, input.TriggerID)
		if err := store.NotFound(err, trigger.RoutineID == id, "Trigger"); err != nil {
			return Run{}, err
		}
		if !trigger.Enabled {
			return Run{}, errTriggerOff
		}
	}
	switch {
	case row.Status == Archived, by.IsAgent() && row.Status != Active:
		return Run{}, errNotActive(row)
	case !by.IsAgent():
		f.routine.AgentFirings = 0
	case row.AgentFirings >= maxAgentFirings:
		return Run{}, fault.New(fault.Conflict,
			"Agents have run this routine %d times with no word from the board. The board must run or change it first.", maxAgentFirings)
	default:
		f.routine.AgentFirings++
	}
	return f.onRequest(ctx, tx)
}

var errTriggerOff = fault.New(fault.Conflict, "This trigger is turned off.")

func errNotActive(row db.Routine) error {
	return fault.New(fault.Conflict, "The routine is %s.", row.Status)
}

// repeats returns the earlier firing with the same trigger and idempotency key, or nil.
func (f firing) repeats(ctx context.Context, tx *store.Tx) (*Run, error) {
	earlier, err := store.Maybe(tx.GetRoutineRunByKey(ctx, db.GetRoutineRunByKeyParams{
		RoutineID: f.routine.ID, IdempotencyKey: f.run.IdempotencyKey, TriggerID: optional.Value(f.run.TriggerID),
	}))
	if earlier == nil {
		return nil, err
	}
	shown, err := showRun(ctx, tx, *earlier)
	return &shown, err
}

// onRequest fires for a caller, who is told of a refusal. During a pause the task is made and
// waits, since the call will not come again.
func (f firing) onRequest(ctx context.Context, tx *store.Tx) (Run, error) {
	blocked, err := obstacleOf(ctx, tx, f.routine)
	if err != nil {
		return Run{}, err
	}
	if blocked.message != "" && !blocked.passing {
		return Run{}, fault.New(fault.Conflict, "%s", blocked.message)
	}
	if err := f.dispatch(ctx, tx); err != nil {
		return Run{}, err
	}
	if err := f.record(ctx, tx); err != nil {
		return Run{}, err
	}
	return showRun(ctx, tx, f.run)
}

// dispatch makes the task, or does what the concurrency policy says instead. A fault leaves nothing written.
func (f *firing) dispatch(ctx context.Context, tx *store.Tx) error {
	title, description, err := render(f.routine, f.values, f.run.TriggeredAt.Time().In(f.zone))
	if err != nil {
		return err
	}
	open, underWay, err := openTasks(ctx, tx, f.routine.ID)
	switch {
	case err != nil:
		return err
	case underWay != "" && f.routine.ConcurrencyPolicy != AlwaysEnqueue:
		return f.yieldTo(ctx, tx, underWay)
	case open >= maxOpenTasks:
		return fault.New(fault.Conflict, "%d of this routine's tasks are still open. Close some to let it go on.", open)
	}
	created, err := task.Create(ctx, tx, f.by, f.routine.CompanyID, task.NewIssue{
		Title: title, Description: optional.Of(strings.TrimSpace(description + "\n\n" + quote(f.run.TriggerPayload))),
		Priority: f.routine.Priority, AssigneeAgentID: f.routine.AssigneeAgentID, ProjectID: f.routine.ProjectID,
		GoalID: f.routine.GoalID, ParentID: f.routine.ParentIssueID, AllowDuplicate: true, Origin: task.Origin{Kind: Origin, ID: f.routine.ID},
	})
	if err == nil {
		f.run.Status, f.run.LinkedIssueID, f.routine.LastEnqueuedAt = issueCreated, &created.ID, &tx.Now
	}
	return err
}

// openTasks counts a routine's open tasks, and returns the id of the newest that is under way, if any.
func openTasks(ctx context.Context, tx *store.Tx, routineID string) (count int, underWay string, err error) {
	open, err := tx.ListOpenIssuesOfRoutine(ctx, &routineID)
	if index := slices.IndexFunc(open, func(row db.ListOpenIssuesOfRoutineRow) bool { return row.UnderWay }); index >= 0 {
		underWay = open[index].ID
	}
	return len(open), underWay, err
}

// yieldTo ends a firing that finds a task under way. Coalescing hands that task the data that came with it.
func (f *firing) yieldTo(ctx context.Context, tx *store.Tx, issueID string) error {
	first, err := tx.GetRoutineRunOfIssue(ctx, &issueID)
	if err != nil && !store.Missing(err) {
		return err
	}
	f.run.Status, f.run.LinkedIssueID, f.run.CoalescedIntoRunID = skipped, &issueID, optional.Of(first.ID)
	if f.routine.ConcurrencyPolicy == SkipIfActive {
		return nil
	}
	f.run.Status = coalesced
	data := column.Object{}
	maps.Copy(data, f.values)
	if len(f.run.TriggerPayload) > 0 && f.run.Source == Webhook {
		data = f.run.TriggerPayload
	}
	if len(data) == 0 {
		return nil
	}
	issue, err := tx.GetIssue(ctx, issueID)
	if err != nil {
		return err
	}
	// Addressed, so that the agent reads it even if it is closing the task this moment.
	request := wake.Assignee(issue, wake.Commented)
	request.Addressed = true
	return cmp.Or(task.Note(ctx, tx, f.by, issue, "The routine fired again. "+quote(data)), wake.Add(ctx, tx, f.by, request))
}

// record stores how a firing went, in the history and on its routine and trigger.
func (f *firing) record(ctx context.Context, tx *store.Tx) error {
	f.run.RoutineRevisionID, f.run.UpdatedAt, f.routine.LastTriggeredAt = f.routine.LatestRevisionID, tx.Now, &tx.Now
	f.run.TriggerPayload = abridge(f.run.TriggerPayload)
	if f.run.Status != issueCreated && f.run.Status != received {
		f.run.CompletedAt = &tx.Now
	}
	err := cmp.Or(
		tx.SaveRoutineRun(ctx, db.SaveRoutineRunParams(f.run)),
		tx.SaveRoutine(ctx, db.SaveRoutineParams(f.routine)),
		tx.PruneRoutineRuns(ctx, db.PruneRoutineRunsParams{RoutineID: f.routine.ID, Before: tx.Now.Add(-keptAtLeast)}),
		f.stampTrigger(ctx, tx),
	)
	// A schedule that makes no task would fill the company's feed, so only its own history tells.
	if err != nil || (f.run.Source == Schedule && f.run.Status != issueCreated) {
		announce(tx, f.routine.CompanyID, f.routine.ID)
		return err
	}
	return log(ctx, tx, f.by, "routine.run_triggered", f.routine, column.Object{"source": f.run.Source, "status": f.run.Status})
}

func (f *firing) stampTrigger(ctx context.Context, tx *store.Tx) error {
	trigger, err := store.Maybe(tx.GetRoutineTrigger(ctx, optional.Value(f.run.TriggerID)))
	if trigger == nil {
		return err
	}
	trigger.LastFiredAt, trigger.LastRefusal = &tx.Now, nil
	return tx.SaveRoutineTrigger(ctx, db.SaveRoutineTriggerParams(*trigger))
}

func announce(tx *store.Tx, companyID, routineID string) {
	tx.Publish(companyID, "routine.updated", map[string]string{"routineId": routineID})
}
