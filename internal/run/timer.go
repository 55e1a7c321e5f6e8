package run

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/routine"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// fireTimers fires the routines that are due, and wakes the agents whose timers are. However long
// the app was away, an agent's timer fires once.
func (r *round) fireTimers(ctx context.Context, tx *store.Tx) error {
	nextRoutine, err := routine.FireDue(ctx, tx)
	if err != nil {
		return err
	}
	r.lookAgainAt(nextRoutine)
	agents, err := tx.ListAgentsWithTimers(ctx)
	if err != nil {
		return err
	}
	for _, row := range agents {
		if *row.NextTimerAt <= tx.Now {
			if err := fireTimer(ctx, tx, &row); err != nil {
				return err
			}
		}
		r.lookAgainAt(optional.Value(row.NextTimerAt))
	}
	return nil
}

func fireTimer(ctx context.Context, tx *store.Tx, row *db.Agent) error {
	_, settings, err := agent.Settings(*row)
	if err != nil {
		return err
	}
	row.NextTimerAt = settings.Heartbeat.NextTimer(tx.Now)
	if err := tx.SaveAgent(ctx, db.SaveAgentParams(*row)); err != nil || (row.Status != agent.Idle && row.Status != agent.Errored) {
		return err
	}
	if optional.Is(settings.Heartbeat.WakeOnDemand, false) {
		if err := wake.Tick(ctx, tx, row.ID); err != nil {
			return err
		}
	}
	issueID, worthRunning, err := timerWork(ctx, tx, *row)
	if err != nil || !worthRunning {
		return err
	}
	return wake.Add(ctx, tx, actor.System(), wake.Request{
		CompanyID: row.CompanyID, AgentID: row.ID, IssueID: issueID, Reason: wake.Timer, Source: wake.SourceTimer,
	})
}

// timerWork returns a task of the agent's that is neither running nor waiting. With none, a
// timer is worth a run only if the agent is set to run even then.
func timerWork(ctx context.Context, tx *store.Tx, row db.Agent) (issueID string, worthRunning bool, err error) {
	rows, err := tx.ListOpenIssuesOfAgent(ctx, &row.ID)
	if err != nil {
		return "", false, err
	}
	issues, err := task.Show(ctx, tx, rows)
	if err != nil {
		return "", false, err
	}
	for _, issue := range issues {
		if task.Active(issue.Status) && issue.Wait == nil && issue.ActiveRun == nil {
			return issue.ID, true, nil
		}
	}
	_, settings, err := agent.Settings(row)
	return "", optional.Is(settings.Heartbeat.SkipWhenIdle, false), err
}
