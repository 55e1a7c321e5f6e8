package completion

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// Why a task was left as it was, as a run's result records it.
const (
	taskGone      = "task_closed_or_reassigned"
	onlyAnswered  = "task_not_checked_out"
	awaitsBoard   = "awaiting_board"
	dependencies  = "dependencies_open"
	claimAccepted = "claim_accepted"
	claimMissing  = "claim_missing"
	claimStale    = "contract_revision_stale"
	claimRefused  = "claim_refused"
)

// continuationKey is where a continuation's wake carries the key that it was asked for with.
const continuationKey = "continuationKey"

// settlement is a successful run with its task, which it still holds.
type settlement struct {
	tx       *store.Tx
	by       actor.Actor
	run      db.Run
	issue    db.Issue
	contract Contract
	// claim is nil if the run made none.
	claim *Claim
}

// Decide gives effect to the claim of a run that has succeeded, and notes the decision in the run,
// which the caller saves. It acts as the agent, through the rules that a request would meet, so it
// must come before the run is marked as ended. A task that it leaves in progress with no wake is the
// caller's to follow up.
func Decide(ctx context.Context, tx *store.Tx, by actor.Actor, run *db.Run) error {
	if run.CompletionContractID == nil {
		return nil
	}
	s := settlement{tx: tx, by: by, run: *run}
	var contractErr, claimErr error
	s.contract, s.issue, contractErr = boundTo(ctx, tx, *run)
	s.claim, claimErr = claimOf(*run)
	if err := errors.Join(contractErr, claimErr); err != nil {
		return err
	}
	reason, err := s.decide(ctx)
	decision := column.Object{"reason": reason}
	if refused(err) {
		decision, err = column.Object{"reason": claimRefused, "error": err.Error()}, nil
	}
	if err != nil {
		return err
	}
	left, err := tx.GetIssue(ctx, s.issue.ID)
	decision["status"] = left.Status
	setResult(run, decisionKey, decision)
	return err
}

// refused tells a rule's no from a failure of the database. Rules refuse before they write.
func refused(err error) bool { return err != nil && fault.KindOf(err) != fault.Internal }

// decide takes the first case that fits.
func (s settlement) decide(ctx context.Context) (reason string, err error) {
	awaited, awaitedErr := task.Awaited(ctx, s.tx, s.issue.ID)
	blockers, blockersErr := task.OpenBlockers(ctx, s.tx, s.issue.ID)
	claimed := optional.Value(s.claim).Disposition
	switch err := errors.Join(awaitedErr, blockersErr); {
	case err != nil:
		return "", err
	case !task.Live(s.issue) || !optional.Is(s.issue.ExecutionRunID, s.run.ID) || !optional.Is(s.issue.AssigneeAgentID, s.by.AgentID):
		return taskGone, nil
	case s.issue.CheckoutRunID == nil && (claimed == "" || claimed == Yielded):
		return onlyAnswered, nil
	case awaited != nil:
		return awaitsBoard, s.update(ctx, task.InReview, nil)
	case (claimed == Done || claimed == Blocked) && len(blockers) > 0:
		return dependencies, s.update(ctx, task.Blocked, nil)
	case claimed == "":
		return claimMissing, nil
	case claimed == Done && s.contract.outdatedBy(s.issue):
		return claimStale, nil
	case claimed == Done:
		return claimAccepted, s.update(ctx, task.Done, nil)
	case len(s.claim.Attention) > 0:
		return claimAccepted, s.askForReview(ctx)
	case claimed == Blocked:
		return claimAccepted, s.block(ctx, *s.claim.Blocker)
	case len(blockers) > 0:
		return dependencies, nil
	default:
		return claimAccepted, s.carryOn(ctx, optional.Value(s.claim.Continuation))
	}
}

func (s settlement) update(ctx context.Context, status string, needed *task.UnblockDescriptor) error {
	_, err := task.Update(ctx, s.tx, s.by, s.issue.ID, task.Change{Status: &status, UnblockDescriptor: needed})
	return err
}

// block names the owner in the action, which is what the task and the inbox show.
func (s settlement) block(ctx context.Context, blocker Blocker) error {
	needed := task.UnblockDescriptor{Owner: "board", Action: strings.TrimSpace(blocker.UnblockAction)}
	if blocker.Owner.Kind != byUser {
		needed.Action = fmt.Sprintf("Waiting for %s: %s", blocker.Owner.Name, needed.Action)
	}
	colleagues, err := s.tx.ListAgents(ctx, s.issue.CompanyID)
	if err != nil {
		return err
	}
	for _, colleague := range colleagues {
		if blocker.Owner.Kind == byAgent && colleague.Status != agent.Terminated && strings.EqualFold(colleague.Name, blocker.Owner.Name) {
			needed.Owner = column.Object{"agentId": colleague.ID}
		}
	}
	return s.update(ctx, task.Blocked, &needed)
}

// carryOn queues the next run of a task that nothing else will wake. A continuation that repeats the
// key of the one that started this run has got no further, and is not queued again.
func (s settlement) carryOn(ctx context.Context, next Continuation) error {
	subtasks, subtasksErr := task.AwaitedSubtasks(ctx, s.tx, s.issue.ID)
	pending, pendingErr := wake.Find(ctx, s.tx, s.by.AgentID, s.issue.ID)
	started, err := s.tx.GetWake(ctx, s.run.WakeupRequestID)
	if err := errors.Join(subtasksErr, pendingErr, err); err != nil || subtasks > 0 || pending != nil || started.Payload[continuationKey] == next.IdempotencyKey {
		return err
	}
	request := wake.Assignee(s.issue, wake.Continued)
	request.Payload = column.Object{"next": next.Summary, continuationKey: next.IdempotencyKey}
	return wake.Add(ctx, s.tx, s.by, request)
}
