package run

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/completion"
	"github.com/paperclip-desktop/paperclip-desktop/internal/goal"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
	"github.com/paperclip-desktop/paperclip-desktop/internal/worktree"
)

const (
	// earlierComments is how much of the thread a new conversation is given.
	earlierComments = 30
	// The payload travels in one variable, which Linux limits to 128 kB, and JSON can make text
	// six times as long.
	payloadComments  = 8
	payloadTextBytes = 1500
	payloadChildren  = 20
	payloadTitle     = 100
)

// briefing is all that an agent is told as a run starts, read in the transaction that claims it.
type briefing struct {
	wake       db.Wake
	agent      db.Agent
	company    db.Company
	colleagues []db.Agent
	goals      []db.Goal
	approval   *db.Approval
	decisions  decisions
	native     bool
	// pluginTools says that some plugin offers agents a tool.
	pluginTools bool
	// sessionID names the conversation to resume, or is empty.
	sessionID string
	// rotated says that there was one, which had grown too long.
	rotated bool

	// issue is nil for a run on no task, and the rest then empty.
	issue      *db.Issue
	checkedOut bool
	// contract is set for a native run on a task of its own.
	contract    *completion.Contract
	keptClaim   *completion.Claim
	project     *db.Project
	loan        *worktree.Loan
	ancestors   []db.Issue
	children    []db.Issue
	documents   []db.Document
	attachments []db.Attachment
	// earlier and unread are comments, oldest first, and latestComment the position of the last.
	earlier, unread []db.Comment
	latestComment   int64
}

func brief(ctx context.Context, tx *store.Tx, row db.Run, owner db.Agent, claimed db.Wake, checkedOut bool) (briefing, error) {
	b := briefing{wake: claimed, agent: owner, checkedOut: checkedOut, native: row.RuntimeMode == Native}
	var companyErr, colleaguesErr, approvalErr error
	b.company, companyErr = tx.GetCompany(ctx, claimed.CompanyID)
	b.colleagues, colleaguesErr = tx.ListAgents(ctx, claimed.CompanyID)
	b.approval, approvalErr = store.Maybe(tx.GetApproval(ctx, optional.Value(claimed.ApprovalID)))
	var goalsErr, pluginsErr error
	b.pluginTools, pluginsErr = tx.HasPluginTools(ctx)
	b.goals, goalsErr = goal.Behind(ctx, tx, claimed.CompanyID, optional.Value(claimed.IssueID))
	known, err := conversationOf(ctx, tx, claimed.AgentID, claimed.IssueID)
	if known.AdapterType == programOf(row) && !claimed.FreshSession {
		if b.rotated = outgrown(known, claimed, b.native); !b.rotated {
			b.sessionID = known.SessionID
		}
	}
	if err := errors.Join(companyErr, colleaguesErr, approvalErr, goalsErr, pluginsErr, err); err != nil || claimed.IssueID == nil {
		err = errors.Join(err, b.readDecisions(ctx, tx))
		return b, err
	}
	err = b.readTask(ctx, tx, *claimed.IssueID, known.CommentsSeen)
	return b, err
}

func (b *briefing) readTask(ctx context.Context, tx *store.Tx, issueID string, seen int64) error {
	issue, err := tx.GetIssue(ctx, issueID)
	if err != nil {
		return err
	}
	b.issue = &issue
	var errs [8]error
	b.project, errs[0] = store.Maybe(tx.GetProject(ctx, optional.Value(issue.ProjectID)))
	b.ancestors, errs[1] = task.Ancestors(ctx, tx, issue)
	b.children, errs[2] = tx.ListChildIssues(ctx, &issueID)
	b.documents, errs[3] = tx.ListDocuments(ctx, issueID)
	b.attachments, errs[4] = tx.ListAttachments(ctx, issueID)
	errs[5] = b.readDecisions(ctx, tx)
	b.earlier, errs[6] = tx.ListCommentsBefore(ctx, db.ListCommentsBeforeParams{IssueID: issueID, Position: seen + 1, Limit: earlierComments})
	b.unread, errs[7] = tx.ListCommentsAfter(ctx, db.ListCommentsAfterParams{IssueID: issueID, Position: seen, Limit: -1})
	slices.Reverse(b.earlier)
	b.latestComment = seen + int64(len(b.unread))
	// The agent's own comments, and the app's notes, are history rather than news.
	b.unread = slices.DeleteFunc(b.unread, func(comment db.Comment) bool {
		history := optional.Is(comment.AuthorAgentID, b.agent.ID) || comment.AuthorType == string(actor.TypeSystem)
		if history {
			b.earlier = append(b.earlier, comment)
		}
		return history
	})
	return errors.Join(errs[:]...)
}

// payload is the briefing as data, for agents that are plain programs or services.
func (b briefing) payload() column.Object {
	payload := column.Object{"reason": b.wake.Reason, "checkedOutByHarness": b.checkedOut, "issue": nil}
	truncated := len(b.unread) > payloadComments || len(b.children) > payloadChildren
	clip := func(long string) string {
		truncated = truncated || len(long) > payloadTextBytes
		return text.Clip(long, payloadTextBytes)
	}
	if issue := b.issue; issue != nil {
		payload["issue"] = column.Object{
			"id": issue.ID, "identifier": issue.Identifier, "title": clip(issue.Title), "description": clip(optional.Value(issue.Description)),
			"status": issue.Status, "priority": issue.Priority, "workMode": issue.WorkMode,
		}
	}
	ids, comments, children := []string{}, []column.Object{}, []column.Object{}
	for _, comment := range b.unread[max(0, len(b.unread)-payloadComments):] {
		ids = append(ids, comment.ID)
		payload["latestCommentId"] = comment.ID
		comments = append(comments, column.Object{
			"id": comment.ID, "body": clip(comment.Body), "bodyTruncated": len(comment.Body) > payloadTextBytes, "createdAt": comment.CreatedAt,
			"authorType": comment.AuthorType, "authorId": cmp.Or(comment.AuthorAgentID, comment.AuthorUserID),
		})
	}
	for _, child := range b.children[:min(len(b.children), payloadChildren)] {
		children = append(children, column.Object{"id": child.ID, "identifier": child.Identifier, "title": text.Clip(child.Title, payloadTitle), "status": child.Status})
	}
	maps.Copy(payload, column.Object{
		"commentIds": ids, "comments": comments, "childIssueSummaries": children, "unresolvedBlockerIssueIds": []string{},
		"truncated": truncated, "fallbackFetchNeeded": truncated,
	})
	b.decisions.addTo(payload)
	return payload
}
