package task

import (
	"cmp"
	"context"
	"math"
	"regexp"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/runaway"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/wake"
)

const maxCommentPage = 500

// mention matches the Markdown link that names an agent. A plain @Name is only text.
var mention = regexp.MustCompile(`\]\(agent://([0-9a-f-]{36})[^)\s]*\)`)

// NewComment describes a comment to add.
type NewComment struct {
	Body            string   `json:"body" minLength:"1"`
	AttachmentIDs   []string `json:"attachmentIds,omitempty" maxItems:"100"`
	Reopen          bool     `json:"reopen,omitempty" doc:"Lets an agent's comment reopen a closed task, as a person's always does."`
	Resume          bool     `json:"resume,omitempty" doc:"The same as reopen."`
	Interrupt       bool     `json:"interrupt,omitempty" doc:"Stops the live run, so that the next one reads this comment at once. Board only."`
	ClientRequestID string   `json:"clientRequestId,omitempty" maxLength:"255" doc:"Sending the same id again adds no second comment."`

	// remark marks a comment that explains a status just chosen, and so must not undo it.
	remark bool
}

// AddComment is for anyone in the company. It wakes the assignee and each agent that is
// mentioned, but never the author.
func AddComment(ctx context.Context, tx *store.Tx, by actor.Actor, reference string, input NewComment) (db.Comment, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return db.Comment{}, err
	}
	if input.Interrupt && by.IsAgent() {
		return db.Comment{}, fault.New(fault.Forbidden, "Only the board can interrupt a run.")
	}
	if input.ClientRequestID != "" {
		earlier, err := tx.GetCommentByRequestID(ctx, db.GetCommentByRequestIDParams{IssueID: row.ID, ClientRequestID: &input.ClientRequestID})
		if !store.Missing(err) {
			return earlier, err
		}
	}
	comment, err := insertComment(ctx, tx, by, row, input)
	if err != nil {
		return db.Comment{}, err
	}
	if by.IsUser() {
		if err := runaway.Attended(ctx, tx, row.ID); err != nil {
			return db.Comment{}, err
		}
	}
	if input.Interrupt {
		if err := wake.StopOn(ctx, tx, row, "", wake.StopMessage); err != nil {
			return db.Comment{}, err
		}
	}
	if !input.remark {
		if err := supersedeCards(ctx, tx, by, row); err != nil {
			return db.Comment{}, err
		}
		if err := deliver(ctx, tx, by, &row, comment, by.IsUser() || input.Reopen || input.Resume); err != nil {
			return db.Comment{}, err
		}
	}
	return comment, wakeMentioned(ctx, tx, by, row, comment)
}

// Note adds a comment that wakes nobody.
func Note(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, body string) error {
	_, err := insertComment(ctx, tx, by, row, NewComment{Body: body})
	return err
}

func insertComment(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, input NewComment) (db.Comment, error) {
	if _, err := text.Required("comment", input.Body); err != nil {
		return db.Comment{}, err
	}
	latest, err := tx.GetLatestComment(ctx, row.ID)
	if err != nil && !store.Missing(err) {
		return db.Comment{}, err
	}
	comment := db.Comment{
		ID: store.NewID(), CompanyID: row.CompanyID, IssueID: row.ID, Position: latest.Position + 1, Body: input.Body,
		AuthorType: string(by.Type), AuthorAgentID: by.AsAgent(), AuthorUserID: by.AsUser(), CreatedByRunID: optional.Of(by.RunID),
		ClientRequestID: optional.Of(input.ClientRequestID), CreatedAt: tx.Now, UpdatedAt: tx.Now,
	}
	if by.IsAgent() {
		comment.OnBehalfOfUserID = &by.UserID
	}
	if err := tx.InsertComment(ctx, db.InsertCommentParams(comment)); err != nil {
		return db.Comment{}, err
	}
	for _, id := range input.AttachmentIDs {
		linked, err := tx.LinkAttachment(ctx, db.LinkAttachmentParams{IssueCommentID: &comment.ID, ID: id, IssueID: row.ID})
		if err != nil {
			return db.Comment{}, err
		}
		if linked == 0 {
			return db.Comment{}, fault.New(fault.Refused, "The attachment %s does not belong to %s.", id, row.Identifier)
		}
	}
	if err := tx.TouchIssue(ctx, db.TouchIssueParams{Now: tx.Now, ID: row.ID}); err != nil {
		return db.Comment{}, err
	}
	details := column.Object{"commentId": comment.ID, "bodySnippet": text.Clip(comment.Body, loggedTextBytes)}
	return comment, log(ctx, tx, by, "issue.comment_added", row, details)
}

// deliver wakes the assignee for a comment, reopening the task first if the author may.
func deliver(ctx context.Context, tx *store.Tx, by actor.Actor, row *db.Issue, comment db.Comment, mayReopen bool) error {
	if row.AssigneeAgentID == nil || *row.AssigneeAgentID == by.AgentID {
		return nil
	}
	request := wake.Assignee(*row, wake.Commented)
	request.CommentID, request.FromUser = comment.ID, by.IsUser()
	open, err := OpenBlockers(ctx, tx, row.ID)
	if err != nil {
		return err
	}
	if mayReopen && (Closed(row.Status) || (row.Status == Blocked && len(open) == 0)) {
		request.Reason = wake.Reopened
		if err := setStatus(ctx, tx, by, row, Todo); err != nil {
			return err
		}
	}
	if !Live(*row) && !by.IsUser() {
		return nil
	}
	return wake.Add(ctx, tx, by, request)
}

func wakeMentioned(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Issue, comment db.Comment) error {
	skip := map[string]bool{by.AgentID: true}
	for _, match := range mention.FindAllStringSubmatch(comment.Body, -1) {
		id := match[1]
		if skip[id] {
			continue
		}
		skip[id] = true
		mentioned, err := store.Maybe(tx.GetAgent(ctx, id))
		if err != nil {
			return err
		}
		if mentioned == nil || mentioned.CompanyID != row.CompanyID {
			continue
		}
		err = wake.Add(ctx, tx, by, wake.Request{
			CompanyID: row.CompanyID, AgentID: id, IssueID: row.ID, Reason: wake.Mentioned, CommentID: comment.ID,
			Addressed: !optional.Is(row.AssigneeAgentID, id) || !Live(row),
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// CommentPage selects comments.
type CommentPage struct {
	Order string `query:"order" enum:"asc,desc" default:"desc"`
	After string `query:"after" doc:"Continues past this comment, in the chosen order."`
	Limit int64  `query:"limit" minimum:"1" default:"500" doc:"At most 500 are returned."`
}

// Comments is for anyone in the company.
func Comments(ctx context.Context, tx *store.Tx, by actor.Actor, reference string, page CommentPage) ([]db.Comment, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return nil, err
	}
	var from db.Comment
	if page.After != "" {
		if from, err = Comment(ctx, tx, by, row.ID, page.After); err != nil {
			return nil, err
		}
	}
	limit := min(page.Limit, maxCommentPage)
	if page.Order == "asc" {
		return tx.ListCommentsAfter(ctx, db.ListCommentsAfterParams{IssueID: row.ID, Position: from.Position, Limit: limit})
	}
	return tx.ListCommentsBefore(ctx, db.ListCommentsBeforeParams{IssueID: row.ID, Position: cmp.Or(from.Position, math.MaxInt64), Limit: limit})
}

// Comment returns one of a task's comments.
func Comment(ctx context.Context, tx *store.Tx, by actor.Actor, reference, commentID string) (db.Comment, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return db.Comment{}, err
	}
	comment, err := tx.GetComment(ctx, db.GetCommentParams{ID: commentID, IssueID: row.ID})
	return comment, store.NotFound(err, true, "Comment")
}
