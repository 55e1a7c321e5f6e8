package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// wantsWork reports whether the request asks for a task or a routine of some project.
func (e *exporter) wantsWork(projectID *string, names ...string) bool {
	if len(e.Issues)+len(e.ProjectIssues) == 0 {
		return *e.Include.Issues
	}
	return e.named(e.Issues, names...) || e.named(e.ProjectIssues, optional.Value(projectID), e.slugOf(projectID))
}

func (e *exporter) addTasks(ctx context.Context) error {
	if !*e.Include.Issues && len(e.Issues)+len(e.ProjectIssues) == 0 {
		return nil
	}
	labels, labelsErr := e.tx.ListLabels(ctx, e.company.ID)
	rows, err := e.tx.ListIssuesInOrder(ctx, e.company.ID)
	if err := errors.Join(labelsErr, err); err != nil {
		return err
	}
	for _, row := range labels {
		e.contents.Labels = append(e.contents.Labels, pack.Label{Name: row.Name, Color: row.Color})
	}
	rows = slices.DeleteFunc(rows, func(row db.Issue) bool {
		wanted := e.wantsWork(row.ProjectID, row.ID, row.Identifier)
		if wanted && row.HiddenAt != nil {
			e.add("Task "+row.Identifier, "it is left out, as it is hidden")
		}
		return !wanted || row.HiddenAt != nil
	})
	if len(rows) > pack.MaxFiles {
		return fault.New(fault.TooLarge, "%v Export the company without its tasks, or a project at a time.", pack.ErrTooManyFiles)
	}
	for _, row := range rows {
		// Paperclip numbers tasks in the order of their paths.
		e.slugs[row.ID] = e.workSlugs.For(fmt.Sprintf("task-%05d", row.IssueNumber), "")
	}
	e.contents.Tasks, err = store.Each(rows, func(row db.Issue) (pack.Task, error) { return e.taskOf(ctx, row) })
	return err
}

func (e *exporter) taskOf(ctx context.Context, row db.Issue) (pack.Task, error) {
	exported := pack.Task{
		Work: pack.Work{
			Page:     pack.Page{Slug: e.slugs[row.ID], Name: row.Title, Text: optional.Value(row.Description)},
			Assignee: e.slugOf(row.AssigneeAgentID), Project: e.slugOf(row.ProjectID), Goal: e.slugOf(row.GoalID), Status: row.Status, Priority: row.Priority,
		},
		Identifier: row.Identifier, Parent: e.slugOf(row.ParentID), BillingCode: optional.Value(row.BillingCode), ForBoard: row.AssigneeUserID != nil,
		CreatedAt: &row.CreatedAt, UpdatedAt: &row.UpdatedAt, StartedAt: row.StartedAt, CompletedAt: row.CompletedAt, CancelledAt: row.CancelledAt,
	}
	if row.WorkMode != "standard" {
		exported.WorkMode = row.WorkMode
	}
	if needs, _ := row.UnblockDescriptor["action"].(string); needs != unexplainedBlock {
		exported.Needs = needs
	}
	blockers, blockersErr := e.tx.ListBlockers(ctx, row.ID)
	for _, blocker := range blockers {
		if slug := e.slugs[blocker.ID]; slug != "" {
			exported.BlockedBy = append(exported.BlockedBy, slug)
		}
	}
	labels, labelsErr := e.tx.ListLabelsOfIssues(ctx, []string{row.ID})
	for _, put := range labels {
		exported.Labels = append(exported.Labels, put.Label.Name)
	}
	documents, documentsErr := e.tx.ListDocuments(ctx, row.ID)
	for _, document := range documents {
		exported.Documents = append(exported.Documents, pack.Document{Key: document.Key, Title: optional.Value(document.Title), Format: document.Format, Body: document.Body})
	}
	comments, commentsErr := e.tx.ListCommentsAfter(ctx, db.ListCommentsAfterParams{IssueID: row.ID, Limit: math.MaxInt64})
	for _, comment := range comments {
		written := pack.Comment{Body: comment.Body, AuthorType: comment.AuthorType, Author: e.slugOf(comment.AuthorAgentID), CreatedAt: &comment.CreatedAt}
		if written.AuthorType == "agent" && written.Author == "" {
			written.AuthorType = "system"
		}
		exported.Comments = append(exported.Comments, written)
	}
	if err := errors.Join(blockersErr, labelsErr, documentsErr, commentsErr); err != nil {
		return exported, err
	}
	e.counts.Comments += len(comments)
	e.counts.Documents += len(documents)
	var err error
	exported.Attachments, err = e.attachmentsOf(ctx, row, comments)
	return exported, err
}

func (e *exporter) attachmentsOf(ctx context.Context, row db.Issue, comments []db.Comment) ([]pack.Attachment, error) {
	if e.WithoutAttachments {
		return nil, nil
	}
	stored, err := e.tx.ListAttachments(ctx, row.ID)
	if err != nil {
		return nil, err
	}
	var attachments []pack.Attachment
	for _, file := range stored {
		if e.attachmentBytes += file.ByteSize; e.attachmentBytes > pack.MaxBytes {
			return nil, fault.New(fault.TooLarge, "%v Export the company without its attachments.", pack.ErrTooLarge)
		}
		attached := pack.Attachment{Blob: pack.Blob{ContentType: file.ContentType}, Name: file.OriginalFilename, Link: attachmentLink(file.ID)}
		if attached.Content, err = e.read(file); err != nil {
			if err := e.tolerate("Task "+row.Identifier, "an attachment", err); err != nil {
				return nil, err
			}
			continue
		}
		if at := slices.IndexFunc(comments, func(comment db.Comment) bool { return optional.Is(file.IssueCommentID, comment.ID) }); at >= 0 {
			attached.CommentIndex = &at
		}
		attachments = append(attachments, attached)
	}
	e.counts.Attachments += len(attachments)
	return attachments, nil
}

func (e *exporter) read(row db.Attachment) ([]byte, error) {
	file, err := task.OpenAttachment(e.dir, row)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}
