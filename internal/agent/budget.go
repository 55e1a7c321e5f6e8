package agent

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const pausedForBudget = "budget"

// PausedForBudget reports whether a budget paused the agent, and not the board.
func PausedForBudget(row db.Agent) bool { return optional.Is(row.PauseReason, pausedForBudget) }

// PauseForBudget leaves an agent that is already paused as it is, so that the board's pause
// outlasts the budget's. It stops no run: each is ended as it asks for its next call.
func PauseForBudget(ctx context.Context, tx *store.Tx, row *db.Agent) error {
	if row.Status == Paused || RequireEmployed(*row) != nil {
		return nil
	}
	row.PauseReason, row.PausedAt = new(pausedForBudget), &tx.Now
	return SetStatus(ctx, tx, actor.System(), row, Paused, "agent.paused")
}

// ResumeAfterBudget undoes PauseForBudget.
func ResumeAfterBudget(ctx context.Context, tx *store.Tx, row *db.Agent) error {
	live, err := tx.CountRunningRunsOfAgent(ctx, db.CountRunningRunsOfAgentParams{CompanyID: row.CompanyID, AgentID: row.ID})
	if err != nil {
		return err
	}
	status := Idle
	if live > 0 {
		status = Running
	}
	row.PauseReason, row.PausedAt, row.ErrorReason = nil, nil, nil
	return SetStatus(ctx, tx, actor.System(), row, status, "agent.resumed")
}
