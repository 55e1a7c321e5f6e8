package run

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/company"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/work"
	"github.com/paperclip-desktop/paperclip-desktop/internal/worktree"
)

// DeleteAgent is for the board. It terminates the agent first and waits for its runs to end, so a
// crash in between leaves a terminated agent that can be deleted again.
func (s *Scheduler) DeleteAgent(ctx context.Context, by actor.Actor, ref agent.Ref) error {
	ctx = context.WithoutCancel(ctx)
	gone, err := store.Value(ctx, s.Store.Write, func(tx *store.Tx) (agent.Agent, error) { return work.Terminate(ctx, tx, by, ref) })
	if err != nil {
		return err
	}
	s.endRunsOf(gone.ID)
	defer work.SweepFiles(ctx, s.Store, s.Dir)
	return s.Store.Write(ctx, func(tx *store.Tx) error { return work.DeleteAgent(ctx, tx, s.Dir, by, gone.ID) })
}

// DeleteCompany is for the board. It archives the company first and waits for its runs to end.
// Changes that are not merged stop it, unless the user has given them up.
func (s *Scheduler) DeleteCompany(ctx context.Context, by actor.Actor, id string, discardUnmerged bool) error {
	ctx = context.WithoutCancel(ctx)
	requireMerged := func() error {
		if discardUnmerged {
			return nil
		}
		return s.Worktrees.RequireMerged(ctx, by, worktree.Scope{CompanyID: id})
	}
	if err := requireMerged(); err != nil {
		return err
	}
	agents, err := store.Value(ctx, s.Store.Write, func(tx *store.Tx) ([]db.Agent, error) {
		if _, err := company.Archive(ctx, tx, by, id); err != nil {
			return nil, err
		}
		return tx.ListAgents(ctx, id)
	})
	if err != nil {
		return err
	}
	for _, row := range agents {
		s.endRunsOf(row.ID)
	}
	// A run may have made its first change as it was stopped.
	if err := requireMerged(); err != nil {
		return err
	}
	defer s.Worktrees.Sweep(ctx)
	defer work.SweepFiles(ctx, s.Store, s.Dir)
	return s.Accounts.DeleteCompany(ctx, by, id)
}

// endRunsOf returns once an agent's runs have settled, those still being prepared included.
func (s *Scheduler) endRunsOf(agentID string) {
	for _, live := range s.takenSlots() {
		if live.agentID == agentID {
			live.stop(errStopRequested)
			<-live.settled
		}
	}
}
