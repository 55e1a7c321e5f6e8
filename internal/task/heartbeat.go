package task

import (
	"context"
	"errors"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// InboxItem is one of an agent's open tasks.
type InboxItem struct {
	Link
	ProjectID                 *string     `json:"projectId"`
	GoalID                    *string     `json:"goalId"`
	ParentID                  *string     `json:"parentId"`
	UpdatedAt                 column.Time `json:"updatedAt"`
	ActiveRun                 *ActiveRun  `json:"activeRun"`
	DependencyReady           bool        `json:"dependencyReady"`
	UnresolvedBlockerCount    int         `json:"unresolvedBlockerCount"`
	UnresolvedBlockerIssueIDs []string    `json:"unresolvedBlockerIssueIds"`
}

// Inbox returns the calling agent's tasks that are to do, in progress or blocked.
func Inbox(ctx context.Context, tx *store.Tx, by actor.Actor) ([]InboxItem, error) {
	if err := by.RequireAgent(); err != nil {
		return nil, err
	}
	issues, err := List(ctx, tx, by, by.CompanyID, Filter{
		Criteria: Criteria{AssigneeAgentID: by.AgentID, Status: []string{Todo, InProgress, Blocked}}, Limit: maxPage,
	})
	if err != nil {
		return nil, err
	}
	return store.Each(issues, func(issue Issue) (InboxItem, error) {
		open, err := OpenBlockers(ctx, tx, issue.ID)
		return InboxItem{
			Link: links([]db.Issue{issue.Issue})[0], ProjectID: issue.ProjectID, GoalID: issue.GoalID, ParentID: issue.ParentID,
			UpdatedAt: issue.UpdatedAt, ActiveRun: issue.ActiveRun,
			DependencyReady: len(open) == 0, UnresolvedBlockerCount: len(open), UnresolvedBlockerIssueIDs: idsOf(open),
		}, err
	})
}

// HeartbeatContext is what an agent needs to pick up a task, in one reply.
type HeartbeatContext struct {
	Issue         Detail        `json:"issue"`
	Ancestors     []Link        `json:"ancestors"`
	Project       *db.Project   `json:"project"`
	Goal          *db.Goal      `json:"goal"`
	CommentCursor CommentCursor `json:"commentCursor"`
	WakeComment   *db.Comment   `json:"wakeComment"`
	Attachments   []Attachment  `json:"attachments"`
}

// CommentCursor tells an agent whether there is anything new to read.
type CommentCursor struct {
	TotalComments   int64        `json:"totalComments"`
	LatestCommentID *string      `json:"latestCommentId"`
	LatestCommentAt *column.Time `json:"latestCommentAt"`
}

// Context is for anyone in the company. wakeCommentID may be empty.
func Context(ctx context.Context, tx *store.Tx, by actor.Actor, reference, wakeCommentID string) (HeartbeatContext, error) {
	issue, err := Get(ctx, tx, by, reference)
	if err != nil {
		return HeartbeatContext{}, err
	}
	attachments, attachmentsErr := Attachments(ctx, tx, by, issue.ID)
	wakeComment, wakeErr := store.Maybe(tx.GetComment(ctx, db.GetCommentParams{ID: wakeCommentID, IssueID: issue.ID}))
	latest, latestErr := store.Maybe(tx.GetLatestComment(ctx, issue.ID))
	result := HeartbeatContext{Issue: issue, Ancestors: issue.Ancestors, Project: issue.Project, Goal: issue.Goal, WakeComment: wakeComment, Attachments: attachments}
	if latest != nil {
		result.CommentCursor = CommentCursor{TotalComments: latest.Position, LatestCommentID: &latest.ID, LatestCommentAt: &latest.CreatedAt}
	}
	return result, errors.Join(attachmentsErr, wakeErr, latestErr)
}
