package agent

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

func errTerminated(row db.Agent) error {
	return fault.New(fault.Conflict, "%s was terminated.", row.Name)
}

// RequireEmployed refuses an agent that is terminated or not yet approved.
func RequireEmployed(row db.Agent) error {
	switch row.Status {
	case Terminated:
		return errTerminated(row)
	case PendingApproval:
		return fault.New(fault.Conflict, "%s is waiting for the board to approve the hire.", row.Name)
	default:
		return nil
	}
}

// Pause is for the board. It stops the agent's runs, which go on after Resume.
func Pause(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref) (Agent, error) {
	return transition(ctx, tx, by, ref, func(row *db.Agent) error {
		if row.Status == Paused && !PausedForBudget(*row) {
			return nil
		}
		row.PauseReason, row.PausedAt = new("manual"), &tx.Now
		if err := wake.Stop(ctx, tx, wake.Scope{AgentID: row.ID}, wake.StopPaused); err != nil {
			return err
		}
		return SetStatus(ctx, tx, by, row, Paused, "agent.paused")
	})
}

// Resume is for the board.
func Resume(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref) (Agent, error) {
	return transition(ctx, tx, by, ref, func(row *db.Agent) error {
		if row.Status != Paused && row.Status != Errored {
			return nil
		}
		if PausedForBudget(*row) {
			return fault.New(fault.Conflict, "%s is paused because a budget is used up. Raise or remove the budget to resume.", row.Name)
		}
		row.PauseReason, row.PausedAt, row.ErrorReason = nil, nil, nil
		return SetStatus(ctx, tx, by, row, Idle, "agent.resumed")
	})
}

func transition(ctx context.Context, tx *store.Tx, by actor.Actor, ref Ref, change func(*db.Agent) error) (Agent, error) {
	row, err := FindForBoard(ctx, tx, by, ref)
	if err != nil {
		return Agent{}, err
	}
	if err := RequireEmployed(row); err != nil {
		return Agent{}, err
	}
	if err := change(&row); err != nil {
		return Agent{}, err
	}
	return Show(ctx, tx, row)
}

// Terminate ends an agent for good, with its runs and tokens. Its reports move up to its manager.
func Terminate(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Agent) error {
	scope := wake.Scope{AgentID: row.ID}
	if err := wake.Stop(ctx, tx, scope, wake.StopSuperseded); err != nil {
		return err
	}
	if err := wake.Withdraw(ctx, tx, scope); err != nil {
		return err
	}
	if err := tx.MoveReports(ctx, db.MoveReportsParams{OldManager: &row.ID, NewManager: row.ReportsTo}); err != nil {
		return err
	}
	row.NextTimerAt, row.PauseReason, row.PausedAt = nil, nil, nil
	return SetStatus(ctx, tx, by, row, Terminated, "agent.terminated")
}

// SetStatus stores, logs and announces a status that someone chose.
func SetStatus(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Agent, status, action string) error {
	row.Status = status
	announce(tx, *row, status)
	return Save(ctx, tx, by, row, action, nil)
}

// ReflectRun brings an agent's status in line after one of its runs was stored with a new status.
func ReflectRun(ctx context.Context, tx *store.Tx, run db.Run) error {
	row, err := tx.GetAgent(ctx, run.AgentID)
	if err != nil || row.Status == Paused || row.Status == Terminated {
		return err
	}
	running, err := tx.CountRunningRunsOfAgent(ctx, db.CountRunningRunsOfAgentParams{CompanyID: row.CompanyID, AgentID: row.ID})
	if err != nil {
		return err
	}
	row.Status, row.ErrorReason, row.LastHeartbeatAt = Idle, nil, &tx.Now
	if running > 0 {
		row.Status = Running
	} else if optional.Is(run.LivenessState, "failed") {
		row.Status, row.ErrorReason = Errored, run.Error
	}
	announce(tx, row, run.Status)
	return tx.SaveAgent(ctx, db.SaveAgentParams(row))
}

func announce(tx *store.Tx, row db.Agent, outcome string) {
	tx.Publish(row.CompanyID, "agent.status", map[string]string{"agentId": row.ID, "status": row.Status, "outcome": outcome})
}
