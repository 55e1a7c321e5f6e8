// Package runaway bounds the work that agents can set going with no word from the user, whether
// or not it costs anything. Every wake belongs to a chain, which starts with something that no
// agent did and is passed on by whatever its runs do.
package runaway

import (
	"context"
	"errors"
	"fmt"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// The bounds are multiples of the instance's one setting.
const (
	// taskFactor allows for honest rounds of review, in which a task's status keeps changing.
	taskFactor = 4
	// chainFactor allows for long delegation, in which each subtask takes two runs.
	chainFactor = 10
	// hiresToAskFor is how many hires past the bound may wait for the board, before more are refused.
	hiresToAskFor = 3
)

// Excess says which bound a pending wake is past, as a sentence, or is empty.
func Excess(row db.ListQueueRow, instance db.Instance) string {
	bound := instance.MaxUnattendedRuns
	switch {
	case !row.Wake.ByAgents:
		return ""
	case row.ChainRuns >= bound*chainFactor:
		return fmt.Sprintf("Agents have set %d runs going, one from another, with no word from you.", row.ChainRuns)
	case !countsForTask(row.Wake):
		return ""
	case row.TallyGeneration > bound:
		return fmt.Sprintf("Agents have made %d tasks in a row, each from the one before, with no word from you.", row.TallyGeneration)
	case row.TallyRunsInStatus >= bound && optional.Is(row.IssueStatus, row.TallyStatus):
		return fmt.Sprintf("Agents have set each other going %d times on one task, with no word from you and no change of status.", row.TallyRunsInStatus)
	case row.TallyRuns >= bound*taskFactor:
		return fmt.Sprintf("Agents have set each other going %d times on one task, with no word from you.", row.TallyRuns)
	default:
		return ""
	}
}

// countsForTask leaves out a run that repeats an earlier one, or takes in finished subtasks.
func countsForTask(pending db.Wake) bool {
	return pending.IssueID != nil && pending.RetryOfRunID == nil && pending.Reason != wake.ChildrenCompleted
}

// CountRun notes a run that has started.
func CountRun(ctx context.Context, tx *store.Tx, row db.ListQueueRow) error {
	claimed := row.Wake
	if !claimed.ByAgents {
		return tx.DeleteTaskTally(ctx, optional.Value(claimed.IssueID))
	}
	chain, err := chainOf(ctx, tx, claimed.CompanyID, claimed.ChainID)
	if err != nil {
		return err
	}
	chain.Runs++
	if err := tx.SaveChain(ctx, db.SaveChainParams(chain)); err != nil || !countsForTask(claimed) {
		return err
	}
	tally := db.SaveTaskTallyParams{IssueID: *claimed.IssueID, Runs: row.TallyRuns + 1, Status: *row.IssueStatus, RunsInStatus: 1, Generation: row.TallyGeneration}
	if tally.Status == row.TallyStatus {
		tally.RunsInStatus += row.TallyRunsInStatus
	}
	return tx.SaveTaskTally(ctx, tally)
}

// Attended starts a task's counts afresh, because the user has had a say in it.
func Attended(ctx context.Context, tx *store.Tx, issueID string) error {
	return tx.DeleteTaskTally(ctx, issueID)
}

// CountTask notes a new task. One that an agent made is a generation further from the user than
// its parent, and than the task that the agent was working on.
func CountTask(ctx context.Context, tx *store.Tx, by actor.Actor, made db.Issue) error {
	if !by.IsAgent() {
		return nil
	}
	origin, err := tx.GetChainOfRun(ctx, by.RunID)
	if err != nil && !store.Missing(err) {
		return err
	}
	var generation int64
	for _, source := range []*string{made.ParentID, origin.IssueID} {
		tally, err := tx.GetTaskTally(ctx, optional.Value(source))
		if err != nil && !store.Missing(err) {
			return err
		}
		generation = max(generation, tally.Generation)
	}
	return tx.SaveTaskTally(ctx, db.SaveTaskTallyParams{IssueID: made.ID, Generation: generation + 1})
}

// CountHire notes a hire. Past the bound it returns why the board must approve it, in words that
// follow "because it", and a little further on it refuses.
func CountHire(ctx context.Context, tx *store.Tx, by actor.Actor) (reasons []string, err error) {
	if !by.IsAgent() {
		return nil, nil
	}
	origin, err := store.Maybe(tx.GetChainOfRun(ctx, by.RunID))
	if err != nil || origin == nil {
		return nil, err
	}
	instance, instanceErr := tx.GetInstance(ctx)
	chain, err := chainOf(ctx, tx, by.CompanyID, origin.ChainID)
	if err := errors.Join(instanceErr, err); err != nil {
		return nil, err
	}
	switch bound := instance.MaxUnattendedRuns; {
	case chain.Hires >= bound+hiresToAskFor:
		return nil, fault.New(fault.Conflict, "%d agents have been hired with no word from the board. Wait for its decision on the last ones.", chain.Hires)
	case chain.Hires >= bound:
		reasons = []string{fmt.Sprintf("follows %d other hires with no word from you", chain.Hires)}
	}
	chain.Hires++
	return reasons, tx.SaveChain(ctx, db.SaveChainParams(chain))
}

// chainOf returns a chain, which has no row until something is counted in it.
func chainOf(ctx context.Context, tx *store.Tx, companyID, id string) (db.Chain, error) {
	chain, err := tx.GetChain(ctx, id)
	if store.Missing(err) {
		return db.Chain{ID: id, CompanyID: companyID}, nil
	}
	return chain, err
}
