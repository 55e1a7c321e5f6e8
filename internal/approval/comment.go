package approval

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

// Remark is a comment to add to an approval.
type Remark struct {
	Body string `json:"body" minLength:"1" maxLength:"20000"`
}

// AddComment stores a comment on an approval that the actor may see.
func AddComment(ctx context.Context, tx *store.Tx, by actor.Actor, row db.Approval, input Remark) (db.ApprovalComment, error) {
	body, err := text.Required("comment", input.Body)
	if err != nil {
		return db.ApprovalComment{}, err
	}
	comment := db.ApprovalComment{
		ID: store.NewID(), CompanyID: row.CompanyID, ApprovalID: row.ID, Body: body,
		AuthorAgentID: by.AsAgent(), AuthorUserID: by.AsUser(), CreatedAt: tx.Now, UpdatedAt: tx.Now,
	}
	if err := tx.InsertApprovalComment(ctx, db.InsertApprovalCommentParams(comment)); err != nil {
		return comment, err
	}
	return comment, save(ctx, tx, by, &row, "approval.comment_added")
}

// Comments returns an approval's comments, oldest first.
func Comments(ctx context.Context, tx *store.Tx, by actor.Actor, id string) ([]db.ApprovalComment, error) {
	if _, err := Get(ctx, tx, by, id); err != nil {
		return nil, err
	}
	return tx.ListApprovalComments(ctx, id)
}
