package run

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const (
	promptedCards    = 20
	promptedComments = 20
)

// decisions is what an agent asked of the board, and what came of it.
type decisions struct {
	// cards are the task's latest, oldest first.
	cards    []db.Interaction
	requests []requestThread
}

type requestThread struct {
	db.Approval
	comments []db.ApprovalComment
}

// readDecisions covers the task's cards and approvals. A run on no task is given every request of
// its agent's that has moved since the wake, because wakes merge and name only the last.
func (b *briefing) readDecisions(ctx context.Context, tx *store.Tx) (err error) {
	var rows []db.Approval
	if b.issue == nil {
		rows, err = tx.ListApprovalsOfRequester(ctx, db.ListApprovalsOfRequesterParams{RequestedByAgentID: &b.agent.ID, UpdatedAt: b.wake.CreatedAt})
	} else if rows, err = tx.ListApprovalsOfIssue(ctx, b.issue.ID); err == nil {
		b.decisions.cards, err = tx.ListLatestAsks(ctx, db.ListLatestAsksParams{IssueID: b.issue.ID, Limit: promptedCards})
		slices.Reverse(b.decisions.cards)
	}
	if err != nil {
		return err
	}
	if b.approval != nil && !slices.ContainsFunc(rows, func(row db.Approval) bool { return row.ID == b.approval.ID }) {
		rows = append(rows, *b.approval)
	}
	b.decisions.requests, err = store.Each(rows, func(row db.Approval) (requestThread, error) {
		comments, err := tx.ListApprovalComments(ctx, row.ID)
		return requestThread{Approval: row, comments: comments[max(0, len(comments)-promptedComments):]}, err
	})
	return err
}

func (b briefing) writeDecisions(p *page) {
	if len(b.decisions.cards) > 0 {
		p.block("## Cards on this task, oldest first")
	}
	for _, card := range b.decisions.cards {
		described, err := interaction.Describe(card, b.nameOf(card.ResolvedByAgentID))
		if err != nil {
			described = fmt.Sprintf("Card %s is %s. Read it with GET /api/issues/%s/interactions.", card.ID, card.Status, card.IssueID)
		}
		p.block("%s", described)
	}
	if len(b.decisions.requests) > 0 {
		p.block("## Requests for approval")
	}
	for _, request := range b.decisions.requests {
		p.block("Approval %s (%s, %s): %s.", request.ID, request.Type, approval.Name(request.Approval), request.Status)
		if request.DecisionNote != nil {
			p.line("The board's note: %s", *request.DecisionNote)
		}
		if request.Status == approval.RevisionRequested && optional.Is(request.RequestedByAgentID, b.agent.ID) {
			p.line("Revise it, then `POST /api/approvals/%s/resubmit` with `{\"payload\": …}`.", request.ID)
		}
		for _, comment := range request.comments {
			p.line("%s commented on it:\n%s", b.nameOf(comment.AuthorAgentID), quote(comment.Body))
		}
	}
}

// nameOf names an agent, or the board for none.
func (b briefing) nameOf(agentID *string) string {
	if agentID == nil {
		return "The board"
	}
	if index := slices.IndexFunc(b.colleagues, func(row db.Agent) bool { return row.ID == *agentID }); index >= 0 {
		return b.colleagues[index].Name
	}
	return "An agent"
}

// addTo names the card that ended last, for agents that read the wake's payload and not the prompt.
func (d decisions) addTo(payload column.Object) {
	var latest column.Time
	for _, card := range d.cards {
		if card.ResolvedAt != nil && *card.ResolvedAt >= latest {
			latest = *card.ResolvedAt
			maps.Copy(payload, column.Object{"interactionId": card.ID, "interactionKind": card.Kind, "interactionStatus": card.Status})
		}
	}
}
