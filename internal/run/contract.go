package run

import (
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/completion"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

// requirementBytes is enough to tell criteria apart. The prompt has their whole text further on.
const requirementBytes = 300

// carryingOn lists the reasons to run that bring nothing new, so that the last contract stands.
var carryingOn = []string{wake.Resumed, wake.TransientRetry, wake.Retried, wake.AccountConnected, wake.Handoff, wake.Continued}

// bindContract holds a native run to a contract if it has a task of its own, checked out or not.
func (j *job) bindContract(ctx context.Context, tx *store.Tx) error {
	b := &j.briefing
	if !b.native || b.issue == nil || !task.Live(*b.issue) || !optional.Is(b.issue.AssigneeAgentID, j.row.AgentID) {
		return nil
	}
	occasion := completion.Occasion{CarriesOn: slices.Contains(carryingOn, b.wake.Reason)}
	// A colleague's remark on a task that is in review or blocked does not change what it is for.
	if b.wake.CommentID != nil && b.checkedOut {
		occasion.Comments = b.unread
	}
	contract, kept, err := completion.Bind(ctx, tx, &j.row, *b.issue, occasion)
	b.contract, b.keptClaim = &contract, kept
	return err
}

func (b briefing) writeContract(p *page) {
	if b.contract == nil {
		return
	}
	p.block("Your completion contract has contractRevision %q, and these criteria:", b.contract.Revision)
	for _, criterion := range b.contract.Criteria {
		p.line("- criterionId %q: %q", criterion.ID, text.Clip(criterion.Requirement, requirementBytes))
	}
	if b.keptClaim != nil {
		p.block("Before you were interrupted, your claim of %s was accepted. It stands unless you make another.", b.keptClaim.Disposition)
	}
}
