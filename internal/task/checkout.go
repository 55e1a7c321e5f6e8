package task

import (
	"cmp"
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/budget"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wait"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

var errRunIDRequired = fault.New(fault.Unauthenticated, "This needs the run's id in the X-Paperclip-Run-Id header.")

// CheckoutRequest claims a task for an agent.
type CheckoutRequest struct {
	AgentID          string   `json:"agentId" minLength:"1"`
	ExpectedStatuses []string `json:"expectedStatuses" minItems:"1" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"`
}

// Checkout gives a free task to an agent, and locks it to the calling run until that ends.
// Repeating it from the run that holds the task changes nothing.
func Checkout(ctx context.Context, tx *store.Tx, by actor.Actor, reference string, request CheckoutRequest) (Detail, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return Detail{}, err
	}
	if by.IsAgent() && by.AgentID != request.AgentID {
		return Detail{}, fault.New(fault.Forbidden, "An agent can check out a task only for itself.")
	}
	if by.IsAgent() && by.RunID == "" {
		return Detail{}, errRunIDRequired
	}
	if !optional.Is(row.CheckoutRunID, by.RunID) {
		if err := checkout(ctx, tx, by, row, request); err != nil {
			return Detail{}, err
		}
	}
	return Get(ctx, tx, by, row.ID)
}

func checkout(ctx context.Context, tx *store.Tx, by actor.Actor, before db.Issue, request CheckoutRequest) error {
	heldElsewhere := before.ExecutionRunID != nil && *before.ExecutionRunID != by.RunID
	someoneElses := assigned(before) && !optional.Is(before.AssigneeAgentID, request.AgentID)
	if heldElsewhere || someoneElses || !slices.Contains(request.ExpectedStatuses, before.Status) {
		return checkoutConflict(before)
	}
	open, err := OpenBlockers(ctx, tx, before.ID)
	if err != nil {
		return err
	}
	if len(open) > 0 {
		return fault.New(fault.Refused, "%s is blocked by tasks that are not done.", before.Identifier).
			With("unresolvedBlockerIssueIds", idsOf(open)).With("unresolvedBlockers", links(open))
	}
	row := before
	row.AssigneeAgentID = &request.AgentID
	if err := validate(ctx, tx, by, before, &row); err != nil {
		return err
	}
	holder, err := store.Maybe(tx.GetRun(ctx, by.RunID))
	if err != nil {
		return err
	}
	// A run that is over could never let go, so it takes the task without a lock.
	if holder != nil && holder.Status == "running" {
		if err := cmp.Or(budget.RequireOwnRun(ctx, tx, *holder, row), requireWorkable(ctx, tx, *holder, row)); err != nil {
			return err
		}
		row.ExecutionRunID = &holder.ID
		if err := adopt(ctx, tx, *holder, row); err != nil {
			return err
		}
	}
	if err := start(ctx, tx, by, &row); err != nil || by.IsAgent() {
		return err
	}
	return wake.Add(ctx, tx, by, wake.Assignee(row, wake.Assigned))
}

// requireWorkable keeps a run from taking on a task that the scheduler would hold, or start in a
// worktree that this run is not in.
func requireWorkable(ctx context.Context, tx *store.Tx, holder db.Run, wanted db.Issue) error {
	project, err := store.Maybe(tx.GetProject(ctx, optional.Value(wanted.ProjectID)))
	switch {
	case err != nil || project == nil || optional.Is(holder.IssueID, wanted.ID):
		return err
	case project.ArchivedAt != nil:
		return fault.New(fault.Conflict, "The project of %s is archived.", wanted.Identifier)
	case project.UseWorktrees:
		return fault.New(fault.Conflict, "%s is done on a branch of its own, so it needs a run of its own. Assign it to yourself to get one.", wanted.Identifier)
	default:
		return nil
	}
}

// adopt makes the first task that a run on no task checks out that run's own.
func adopt(ctx context.Context, tx *store.Tx, holder db.Run, row db.Issue) error {
	live, err := tx.ListLiveRunsOfIssues(ctx, []*string{&row.ID})
	if slices.ContainsFunc(live, func(other db.Run) bool { return other.StartedAt != nil && other.ID != holder.ID }) {
		return checkoutConflict(row)
	}
	if err != nil || holder.IssueID != nil {
		return err
	}
	holder.IssueID = &row.ID
	return wake.SaveRunStatus(ctx, tx, holder)
}

func start(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Issue) error {
	row.Status, row.CheckoutRunID = InProgress, row.ExecutionRunID
	if err := save(ctx, tx, row); err != nil {
		return err
	}
	if err := wait.Clear(ctx, tx, row.CompanyID, row.ID); err != nil {
		return err
	}
	return log(ctx, tx, by, "issue.checked_out", *row, column.Object{"agentId": row.AssigneeAgentID})
}

// Take locks a task to the actor's run as that starts, and checks it out if asked to.
func Take(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Issue, checkOut bool) error {
	row.ExecutionRunID = &by.RunID
	if checkOut {
		return start(ctx, tx, by, row)
	}
	return save(ctx, tx, row)
}

// LetGo unlocks every task that a run holds, and returns them as they were while it held them.
func LetGo(ctx context.Context, tx *store.Tx, runID string) ([]db.Issue, error) {
	rows, err := tx.ListIssuesHeldByRun(ctx, &runID)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		row.CheckoutRunID, row.ExecutionRunID = nil, nil
		if err := save(ctx, tx, &row); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// Release gives a task up: it loses its agent and its locks. An agent can release only its own.
func Release(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) (Detail, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return Detail{}, err
	}
	heldElsewhere := row.CheckoutRunID != nil && *row.CheckoutRunID != by.RunID
	if by.IsAgent() && (heldElsewhere || !optional.Is(row.AssigneeAgentID, by.AgentID)) {
		return Detail{}, checkoutConflict(row)
	}
	if _, err := update(ctx, tx, by, row, Change{AssigneeAgentID: optional.To[string](nil)}); err != nil {
		return Detail{}, err
	}
	if err := log(ctx, tx, by, "issue.released", row, nil); err != nil {
		return Detail{}, err
	}
	return Get(ctx, tx, by, row.ID)
}

func checkoutConflict(row db.Issue) error {
	return &fault.Error{Kind: fault.Conflict, Message: "Issue checkout conflict", Details: map[string]any{
		"issueId": row.ID, "status": row.Status, "assigneeAgentId": row.AssigneeAgentID,
		"checkoutRunId": row.CheckoutRunID, "executionRunId": row.ExecutionRunID,
	}}
}
