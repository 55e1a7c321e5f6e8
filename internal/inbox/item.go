package inbox

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/interaction"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/permission"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	kindApproval   = "approval"
	kindCard       = "card"
	kindPermission = "permission"
	kindWait       = "wait"
	kindBlocked    = "blocked"
	kindReview     = "review"
	kindChanges    = "changes"
	kindNeeded     = "needed"

	summaryBytes = 200
)

// Headline is an item in a line or two.
type Headline struct {
	// Key stays the same for as long as the item is there.
	Key  string `json:"key"`
	Kind string `json:"kind" enum:"approval,card,permission,wait,blocked,review,changes,assigned,needed"`
	// Title is the task's, or the request's if it has no task.
	Title   string      `json:"title"`
	Summary string      `json:"summary" doc:"What is needed, as a sentence."`
	Since   column.Time `json:"since"`
	// Identifier is the task's, or empty.
	Identifier string  `json:"identifier"`
	AgentID    *string `json:"agentId" doc:"The agent that asks or waits."`
}

// Entry is an item with all that is needed to answer it in place.
type Entry struct {
	Headline
	Issue    *task.Detail    `json:"issue" doc:"For an approval, the first of its tasks."`
	Card     *db.Interaction `json:"card"`
	Approval *db.Approval    `json:"approval"`
	Comment  *db.Comment     `json:"comment" doc:"The latest that an agent wrote, for an item that is a task."`

	Permission *permission.Request `json:"permission,omitempty"`
}

func load(ctx context.Context, tx *store.Tx, found position) (Entry, error) {
	item, err := outline(ctx, tx, found)
	if err != nil || item.Identifier == "" {
		return item, err
	}
	detail, err := task.Get(ctx, tx, actor.System(), item.Identifier)
	item.Issue = &detail
	return item, err
}

// outline returns an item without its task's details.
func outline(ctx context.Context, tx *store.Tx, found position) (Entry, error) {
	item := Entry{Headline: Headline{Key: found.kind + ":" + found.id, Kind: found.kind, Since: found.since}}
	describe := item.describeTask
	switch found.kind {
	case kindApproval:
		describe = item.describeApproval
	case kindCard:
		describe = item.describeCard
	case kindPermission:
		describe = item.describePermission
	}
	err := describe(ctx, tx, found.id)
	item.Summary = text.Clip(strings.Join(strings.Fields(item.Summary), " "), summaryBytes)
	return item, err
}

func (i *Entry) describeApproval(ctx context.Context, tx *store.Tx, id string) error {
	row, rowErr := tx.GetApproval(ctx, id)
	issues, err := tx.ListIssuesOfApproval(ctx, id)
	i.Approval, i.AgentID, i.Title, i.Summary = &row, row.RequestedByAgentID, approval.Name(row), approval.Ask(row)
	if len(issues) > 0 {
		i.Title, i.Identifier = issues[0].Title, issues[0].Identifier
	}
	return errors.Join(rowErr, err)
}

func (i *Entry) describeCard(ctx context.Context, tx *store.Tx, id string) error {
	card, err := tx.GetInteraction(ctx, id)
	if err != nil {
		return err
	}
	issue, err := tx.GetIssue(ctx, card.IssueID)
	i.Card, i.AgentID, i.Title, i.Identifier, i.Summary = &card, card.CreatedByAgentID, issue.Title, issue.Identifier, optional.Value(card.Summary)
	if err != nil || card.Kind == interaction.KindConnection {
		return err
	}
	payload, err := interaction.Read(card.Kind, card.Payload)
	if err == nil {
		i.Summary = cmp.Or(optional.Value(card.Title), payload.Gist())
	}
	return err
}

func (i *Entry) describePermission(ctx context.Context, tx *store.Tx, id string) error {
	row, err := tx.GetPermissionRequest(ctx, id)
	if err != nil {
		return err
	}
	request, showErr := permission.Show(row)
	asker, askerErr := tx.GetAgent(ctx, row.AgentID)
	run, runErr := tx.GetRun(ctx, row.RunID)
	issue, err := store.Maybe(tx.GetIssue(ctx, optional.Value(run.IssueID)))
	i.Permission, i.AgentID = &request, &row.AgentID
	i.Title, i.Summary = asker.Name+" needs your permission", asker.Name+" asks to "+row.Summary+"."
	if issue != nil {
		i.Title, i.Identifier = issue.Title, issue.Identifier
	}
	return errors.Join(showErr, askerErr, runErr, err)
}

func (i *Entry) describeTask(ctx context.Context, tx *store.Tx, id string) error {
	issue, issueErr := tx.GetIssue(ctx, id)
	comment, err := store.Maybe(tx.GetLatestAgentComment(ctx, id))
	if err := errors.Join(issueErr, err); err != nil {
		return err
	}
	i.Title, i.Identifier, i.Comment = issue.Title, issue.Identifier, comment
	i.AgentID = cmp.Or(issue.AssigneeAgentID, optional.Value(comment).AuthorAgentID, issue.CreatedByAgentID)
	switch i.Kind {
	case kindWait:
		waiting, err := tx.GetWait(ctx, id)
		i.Summary = waiting.Message
		return err
	case kindBlocked:
		i.Summary = "It is blocked, and nothing will unblock it by itself."
	case kindNeeded:
		i.Summary = "Another task waits for this one, and nobody is working on it."
	case kindChanges:
		i.Summary = "Its changes are not merged yet."
	case kindReview:
		i.Summary = "Ready for your review."
		// An agent gives a task up to have it reviewed, and changes go back to that agent.
		worker, err := store.Maybe(tx.GetLatestWorker(ctx, id))
		i.AgentID = cmp.Or(issue.AssigneeAgentID, optional.Value(worker), i.AgentID)
		return err
	default:
		i.Summary = "Assigned to you."
	}
	return nil
}
