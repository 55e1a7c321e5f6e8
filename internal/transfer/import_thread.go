package transfer

import (
	"cmp"
	"context"
	"mime"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/pack"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

// admitted is an attachment that has been given its id.
type admitted struct {
	pack.Attachment
	id string
}

func attachmentLink(id string) string { return "/api/attachments/" + id + "/content" }

// admitAttachments gives a task's files their ids, and points the task's texts at them.
func (i *importer) admitAttachments(subject string, stated *pack.Task) []admitted {
	var attachments []admitted
	for _, attached := range stated.Attachments {
		if attached.ByteSize > task.MaxAttachmentBytes {
			i.add(subject, "the attachment %s is left out. %v", attached.Name, task.ErrAttachmentTooLarge)
			continue
		}
		id := store.NewID()
		attachments = append(attachments, admitted{attached, id})
		if attached.Link != "" {
			stated.Rewrite(func(markdown string) string { return strings.ReplaceAll(markdown, attached.Link, attachmentLink(id)) })
		}
	}
	return attachments
}

func (i *importer) addThread(ctx context.Context, subject string, stated pack.Task, row db.Issue, attachments []admitted) error {
	commentIDs, err := i.addComments(ctx, subject, stated.Comments, row)
	if err != nil {
		return err
	}
	for _, document := range stated.Documents {
		_, err := task.PutDocument(ctx, i.tx, i.by, row.ID, document.Key, task.NewRevision{Format: "markdown", Title: optional.Of(document.Title), Body: document.Body})
		if err == nil {
			i.plan.Counts.Documents++
		} else if err := i.tolerate(subject, "the document "+document.Key, err); err != nil {
			return err
		}
	}
	for _, attached := range attachments {
		contentType, _, _ := mime.ParseMediaType(attached.ContentType) // It is empty for what cannot be parsed.
		stored := db.Attachment{
			ID: attached.id, CompanyID: row.CompanyID, IssueID: row.ID, ContentType: cmp.Or(contentType, "application/octet-stream"),
			ByteSize: attached.ByteSize, Sha256: attached.SHA256, OriginalFilename: i.fit(subject, cmp.Or(attached.Name, "file"), 255),
			CreatedByUserID: i.by.AsUser(), CreatedAt: row.CreatedAt,
		}
		if attached.CommentIndex != nil {
			stored.IssueCommentID = optional.Of(commentIDs[*attached.CommentIndex])
		}
		if err := i.tx.InsertAttachment(ctx, db.InsertAttachmentParams(stored)); err != nil {
			return err
		}
		i.pending.addAttachment(stored.ID, attached.Content)
		i.plan.Counts.Attachments++
	}
	return nil
}

// addComments returns the new comments' ids by their places in the package. A mention in one wakes nobody.
func (i *importer) addComments(ctx context.Context, subject string, comments []pack.Comment, row db.Issue) (map[int]string, error) {
	ids := map[int]string{}
	for at, stated := range comments {
		if strings.TrimSpace(stated.Body) == "" {
			i.add(subject, "comment %d is left out, as it is empty", at+1)
			continue
		}
		written := *cmp.Or(stated.CreatedAt, &row.CreatedAt)
		comment := db.Comment{
			ID: store.NewID(), CompanyID: row.CompanyID, IssueID: row.ID, Position: int64(len(ids) + 1),
			Body: stated.Body, AuthorType: "system", CreatedAt: written, UpdatedAt: written,
		}
		if author := i.refer(subject, "comment's author", i.agents, stated.Author); author != nil {
			comment.AuthorType, comment.AuthorAgentID, comment.OnBehalfOfUserID = "agent", author, &i.by.UserID
		} else if stated.AuthorType == "user" {
			comment.AuthorType, comment.AuthorUserID = "user", &i.by.UserID
		}
		if err := i.tx.InsertComment(ctx, db.InsertCommentParams(comment)); err != nil {
			return nil, err
		}
		ids[at] = comment.ID
	}
	i.plan.Counts.Comments += len(ids)
	return ids, nil
}
