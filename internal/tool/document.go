package tool

import (
	"context"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

func documentTools() []Tool {
	return []Tool{{
		Name: "list_documents", Needs: OnTask, Handler: reading(listDocuments),
		Description: "List your task's documents, without their text.",
	}, {
		Name: "read_document", Needs: OnTask, Handler: reading(readDocument),
		Description: "Read one of your task's documents, with the id of its latest revision.",
	}, {
		Name: "list_document_revisions", Needs: OnTask, Handler: reading(listRevisions),
		Description: "Read the versions of one of your task's documents, newest first.",
	}, {
		Name: "write_document", Needs: HoldingTask, Modes: []string{standard, planning}, Handler: once(writeDocument),
		Description: "Create a Markdown document on your task, or replace the text of one. A plan has the key plan.",
	}, {
		Name: "register_deliverable", Needs: HoldingTask, Modes: []string{standard, planning}, Handler: Typed(registerDeliverable),
		Description: "Attach a copy of a file in your working folder to your task, for the board to open. Cite the ref that it returns in your claim.",
	}}
}

// outline leaves out the text, which the model has just sent or can ask for.
func outline(row db.Document) object {
	return object{
		"id": row.ID, "key": row.Key, "title": row.Title, "format": row.Format, "updatedAt": row.UpdatedAt,
		"latestRevisionId": row.LatestRevisionID, "latestRevisionNumber": row.LatestRevisionNumber,
	}
}

func listDocuments(ctx context.Context, tx *store.Tx, call *Call, _ struct{}) (any, error) {
	rows, err := task.Documents(ctx, tx, call.By, call.Task.ID)
	return object{"documents": mapped(rows, outline)}, err
}

// DocumentKey names one of a task's documents.
type DocumentKey struct {
	Key string `json:"key" minLength:"1" maxLength:"64" doc:"Letters, digits, hyphens and underscores."`
}

func readDocument(ctx context.Context, tx *store.Tx, call *Call, in DocumentKey) (any, error) {
	document, err := task.Document(ctx, tx, call.By, call.Task.ID, in.Key)
	return object{"document": document}, err
}

type revisionPage struct {
	DocumentKey
	Page
}

func listRevisions(ctx context.Context, tx *store.Tx, call *Call, in revisionPage) (any, error) {
	revisions, err := task.Revisions(ctx, tx, call.By, call.Task.ID, in.Key)
	return object{"revisions": revisions[:min(len(revisions), int(in.size()))]}, err
}

type newRevision struct {
	Keyed
	DocumentKey
	Title          string  `json:"title" minLength:"1" maxLength:"200"`
	Body           string  `json:"body" maxLength:"200000" doc:"The whole text."`
	BaseRevisionID *string `json:"baseRevisionId" doc:"The latestRevisionId that you read, or null for a new document."`
	ChangeSummary  *string `json:"changeSummary,omitempty" maxLength:"500"`
}

func writeDocument(ctx context.Context, tx *store.Tx, call *Call, in newRevision) (any, error) {
	document, err := task.PutDocument(ctx, tx, call.By, call.Task.ID, in.Key, task.NewRevision{
		Format: "markdown", Title: &in.Title, Body: in.Body, BaseRevisionID: optional.Value(in.BaseRevisionID), ChangeSummary: in.ChangeSummary,
	})
	return object{"disposition": disposition(false), "created": document.LatestRevisionNumber == 1, "document": outline(document)}, err
}
