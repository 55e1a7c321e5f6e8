package tool

import (
	"cmp"
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/agent"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Binding is whom a call acts as and what it acts on, as one transaction sees them.
type Binding struct {
	By       actor.Actor
	Run      db.Run
	Agent    db.Agent
	Standing Standing
	// Task is the zero value for a run that is only InCompany.
	Task db.Issue

	switchedOff []Switch
}

func (b Binding) mode() string { return cmp.Or(b.Task.WorkMode, standard) }

func unbound(format string, args ...any) error {
	return fault.New(fault.Forbidden, format+" End your turn.", args...).WithCode(CodeNotAuthorized)
}

// bind checks that a run may still use tools at all.
func (s *Server) bind(ctx context.Context, tx *store.Tx, by actor.Actor) (b Binding, err error) {
	b.By = by
	if b.Run, err = tx.GetRun(ctx, by.RunID); err != nil && !store.Missing(err) {
		return b, err
	}
	if b.Run.RuntimeMode != "native" || b.Run.Status != "running" || b.Run.StopReason != nil {
		return b, unbound("This run has been stopped.")
	}
	if b.Agent, err = tx.GetAgent(ctx, by.AgentID); err != nil {
		return b, err
	}
	if b.Agent.Status != agent.Idle && b.Agent.Status != agent.Running {
		return b, unbound("Your status is now %s.", b.Agent.Status)
	}
	if b.switchedOff, err = s.Limit.switchedOff(ctx, tx, by.CompanyID); err != nil || b.Run.IssueID == nil {
		return b, err
	}
	if b.Task, err = tx.GetIssue(ctx, *b.Run.IssueID); err != nil {
		return b, err
	}
	switch {
	case b.Run.CompletionContractID == nil:
		b.Standing = OnTask
	case optional.Is(b.Task.ExecutionRunID, b.Run.ID) && optional.Is(b.Task.AssigneeAgentID, by.AgentID):
		b.Standing = HoldingTask
	default:
		return b, unbound("%s is no longer yours to work on.", b.Task.Identifier)
	}
	return b, nil
}

// Call is one use of a tool.
type Call struct {
	// Binding is as of the call's latest transaction.
	Binding
	// ID is the agent program's own id for the call, if it sent one.
	ID string

	server *Server
	tool   Tool
}

// Read gives do one view of the database, in which the run may still use the tool.
func (c *Call) Read(ctx context.Context, do func(*store.Tx) error) error {
	return c.server.Store.Read(ctx, c.bound(ctx, do))
}

// Write is Read for a change. Nothing can take the tool from the run between the check and the commit.
func (c *Call) Write(ctx context.Context, do func(*store.Tx) error) error {
	return c.server.Store.Write(ctx, c.bound(ctx, do))
}

func (c *Call) bound(ctx context.Context, do func(*store.Tx) error) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		if err := c.admit(ctx, tx); err != nil {
			return err
		}
		return do(tx)
	}
}

func (c *Call) admit(ctx context.Context, tx *store.Tx) (err error) {
	if c.Binding, err = c.server.bind(ctx, tx, c.By); err != nil {
		return err
	}
	return c.tool.refusal(c.Binding)
}
