package run

import (
	"context"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/approval"
	"github.com/paperclip-desktop/paperclip-desktop/internal/cost"
	"github.com/paperclip-desktop/paperclip-desktop/internal/permission"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// Thread is all that a task's page shows besides the task itself.
type Thread struct {
	Comments     []db.Comment      `json:"comments" doc:"Oldest first."`
	Runs         []db.Run          `json:"runs" doc:"Oldest first, without their output and most of their snapshots."`
	Children     []task.Issue      `json:"children"`
	Documents    []db.Document     `json:"documents"`
	Attachments  []task.Attachment `json:"attachments"`
	Approvals    []db.Approval     `json:"approvals"`
	Interactions []db.Interaction  `json:"interactions"`
	Cost         cost.Totals       `json:"cost"`

	PermissionRequests []permission.Request `json:"permissionRequests,omitempty" doc:"The pending ones."`
}

// ThreadOf is for anyone in the company.
func ThreadOf(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) (Thread, error) {
	issue, err := task.Find(ctx, tx, by, reference)
	if err != nil {
		return Thread{}, err
	}
	children, err := tx.ListChildIssues(ctx, &issue.ID)
	if err != nil {
		return Thread{}, err
	}
	var thread Thread
	var errs [9]error
	thread.Comments, errs[0] = tx.ListCommentsAfter(ctx, db.ListCommentsAfterParams{IssueID: issue.ID, Limit: -1})
	thread.Runs, errs[1] = tx.ListRunsOfIssue(ctx, &issue.ID)
	thread.Children, errs[2] = task.Show(ctx, tx, children)
	thread.Documents, errs[3] = tx.ListDocuments(ctx, issue.ID)
	thread.Attachments, errs[4] = task.Attachments(ctx, tx, by, issue.ID)
	thread.Approvals, errs[5] = approval.OfIssue(ctx, tx, by, issue)
	thread.Cost, errs[6] = cost.OfIssue(ctx, tx, issue)
	thread.Interactions, errs[7] = tx.ListInteractions(ctx, issue.ID)
	thread.PermissionRequests, errs[8] = awaitedOn(ctx, tx, issue, thread.Runs)
	slices.Reverse(thread.Runs)
	for i := range thread.Runs {
		row := &thread.Runs[i]
		row.StdoutExcerpt, row.StderrExcerpt = nil, nil
		row.ContextSnapshot = column.Object{"issueId": issue.ID, "wakeReason": row.ContextSnapshot["wakeReason"], "aiConnection": row.ContextSnapshot["aiConnection"]}
	}
	return thread, errors.Join(errs[:]...)
}
