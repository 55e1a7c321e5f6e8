package task

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

var documentKey = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// NewRevision is the next version of a document.
type NewRevision struct {
	Format         string  `json:"format" enum:"markdown"`
	Body           string  `json:"body"`
	Title          *string `json:"title,omitempty" maxLength:"200"`
	ChangeSummary  *string `json:"changeSummary,omitempty" maxLength:"500"`
	BaseRevisionID string  `json:"baseRevisionId,omitempty" doc:"The latest revision's id. Required to change an existing document."`
}

// PutDocument is for anyone in the company. It refuses to overwrite a revision that the
// caller has not seen.
func PutDocument(ctx context.Context, tx *store.Tx, by actor.Actor, reference, key string, input NewRevision) (db.Document, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return db.Document{}, err
	}
	if key = strings.ToLower(key); !documentKey.MatchString(key) {
		return db.Document{}, fault.New(fault.Invalid, "A document's key is up to 64 letters, digits, hyphens and underscores.")
	}
	action := "issue.document_updated"
	document, err := tx.GetDocument(ctx, db.GetDocumentParams{IssueID: row.ID, Key: key})
	if store.Missing(err) {
		action = "issue.document_created"
		document = db.Document{
			ID: store.NewID(), CompanyID: row.CompanyID, IssueID: row.ID, Key: key, Format: input.Format,
			CreatedByAgentID: by.AsAgent(), CreatedByUserID: by.AsUser(), CreatedAt: tx.Now,
		}
	} else if err != nil {
		return db.Document{}, err
	}
	if input.BaseRevisionID != document.LatestRevisionID {
		return db.Document{}, fault.New(fault.Conflict, "The document has changed. Read it again, and send its latest revision's id as baseRevisionId.").
			With("currentRevisionId", optional.Of(document.LatestRevisionID))
	}
	document.Title, document.Body = cmp.Or(input.Title, document.Title), input.Body
	document.LatestRevisionID, document.LatestRevisionNumber = store.NewID(), document.LatestRevisionNumber+1
	document.UpdatedByAgentID, document.UpdatedByUserID, document.UpdatedAt = by.AsAgent(), by.AsUser(), tx.Now
	if err := tx.SaveDocument(ctx, db.SaveDocumentParams(document)); err != nil {
		return db.Document{}, err
	}
	err = tx.InsertDocumentRevision(ctx, db.InsertDocumentRevisionParams{
		ID: document.LatestRevisionID, DocumentID: document.ID, RevisionNumber: document.LatestRevisionNumber,
		Title: document.Title, Body: document.Body, ChangeSummary: input.ChangeSummary,
		CreatedByAgentID: by.AsAgent(), CreatedByUserID: by.AsUser(), CreatedAt: tx.Now,
	})
	if err != nil {
		return db.Document{}, err
	}
	if err := outdateCards(ctx, tx, by, row, key); err != nil {
		return db.Document{}, err
	}
	return document, log(ctx, tx, by, action, row, column.Object{"key": key, "revisionNumber": document.LatestRevisionNumber})
}

// Documents is for anyone in the company.
func Documents(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) ([]db.Document, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return nil, err
	}
	return tx.ListDocuments(ctx, row.ID)
}

// Document is for anyone in the company.
func Document(ctx context.Context, tx *store.Tx, by actor.Actor, reference, key string) (db.Document, error) {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return db.Document{}, err
	}
	document, err := tx.GetDocument(ctx, db.GetDocumentParams{IssueID: row.ID, Key: strings.ToLower(key)})
	return document, store.NotFound(err, true, "Document")
}

// Revisions returns a document's versions, newest first.
func Revisions(ctx context.Context, tx *store.Tx, by actor.Actor, reference, key string) ([]db.DocumentRevision, error) {
	document, err := Document(ctx, tx, by, reference, key)
	if err != nil {
		return nil, err
	}
	return tx.ListDocumentRevisions(ctx, document.ID)
}

// DeleteDocument is for anyone in the company. Its revisions go with it, and one that is not there is no error.
func DeleteDocument(ctx context.Context, tx *store.Tx, by actor.Actor, reference, key string) error {
	row, err := Find(ctx, tx, by, reference)
	if err != nil {
		return err
	}
	document, err := store.Maybe(tx.GetDocument(ctx, db.GetDocumentParams{IssueID: row.ID, Key: strings.ToLower(key)}))
	if err != nil || document == nil {
		return err
	}
	return cmp.Or(tx.DeleteDocument(ctx, document.ID), outdateCards(ctx, tx, by, row, document.Key),
		log(ctx, tx, by, "issue.document_deleted", row, column.Object{"key": document.Key}))
}
