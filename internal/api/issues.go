package api

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/run"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

type issueQuery struct {
	InCompany
	task.Filter
}

type issuePatch struct {
	ByID
	Prefer string `header:"Prefer" doc:"return=minimal cuts the reply to id, identifier, updatedAt, changes and comment."`
	Body   task.Change
}

type updatedIssue struct {
	task.Updated
	minimal bool
}

func (u updatedIssue) MarshalJSON() ([]byte, error) {
	if !u.minimal {
		return json.Marshal(u.Updated)
	}
	return json.Marshal(map[string]any{"id": u.ID, "identifier": u.Identifier, "updatedAt": u.UpdatedAt, "changes": u.Changes, "comment": u.Comment})
}

type contextQuery struct {
	ByID
	WakeCommentID string `query:"wakeCommentId"`
}

type commentQuery struct {
	ByID
	task.CommentPage
}

type commentPath struct {
	ByID
	CommentID string `path:"commentId"`
}

// DocumentPath is the path of one document's routes.
type DocumentPath struct {
	ByID
	Key string `path:"key"`
}

type documentPut struct {
	DocumentPath
	Body task.NewRevision
}

type writtenDocument struct{ db.Document }

func (s *Server) issueRoutes() {
	inTx(s, on("GET /companies/{companyId}/issues", "listIssues", "List tasks"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *issueQuery) ([]task.Issue, error) {
			return task.List(ctx, tx, by, in.CompanyID, in.Filter)
		})
	inTx(s, on("POST /companies/{companyId}/issues", "createIssue", "Create a task; 200 if it repeats an open one").creating(), forCompanyWith(task.Create))
	inTx(s, on("GET /issues/{id}", "getIssue", "Read a task by its id or identifier"), forID(task.Get))
	inTx(s, on("PATCH /issues/{id}", "updateIssue", "Change a task, and comment on it"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *issuePatch) (updatedIssue, error) {
			updated, err := task.Update(ctx, tx, by, in.ID, in.Body)
			return updatedIssue{Updated: updated, minimal: strings.Contains(in.Prefer, "return=minimal")}, err
		})
	inTx(s, on("POST /issues/{id}/checkout", "checkoutIssue", "Take a task"), forIDWith(task.Checkout))
	inTx(s, on("POST /issues/{id}/release", "releaseIssue", "Give a task up"), forID(task.Release))
	inTx(s, on("POST /issues/{id}/retry", "retryIssue", "Run a waiting task again now"), forID(task.Retry))
	inTx(s, on("GET /issues/{id}/thread", "getThread", "Read all that a task's page shows besides the task"), forID(run.ThreadOf))
	inTx(s, on("GET /issues/{id}/interactions", "listInteractions", "List the cards in a task's thread"), forID(task.Interactions))
	inTx(s, on("GET /issues/{id}/activity", "listIssueActivity", "List what happened to a task, newest first"), forID(task.Activity))
	inTx(s, on("GET /issues/{id}/heartbeat-context", "getHeartbeatContext", "Read what an agent needs to pick a task up"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *contextQuery) (task.HeartbeatContext, error) {
			return task.Context(ctx, tx, by, in.ID, in.WakeCommentID)
		})

	inTx(s, on("POST /issues/{id}/comments", "addComment", "Comment on a task").creating(), forIDWith(task.AddComment))
	inTx(s, on("GET /issues/{id}/comments", "listComments", "List a task's comments, newest first"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *commentQuery) ([]db.Comment, error) {
			return task.Comments(ctx, tx, by, in.ID, in.CommentPage)
		})
	inTx(s, on("GET /issues/{id}/comments/{commentId}", "getComment", "Read a comment"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *commentPath) (db.Comment, error) {
			return task.Comment(ctx, tx, by, in.ID, in.CommentID)
		})

	inTx(s, on("GET /issues/{id}/documents", "listDocuments", "List a task's documents"), forID(task.Documents))
	inTx(s, on("GET /issues/{id}/documents/{key}", "getDocument", "Read a document"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *DocumentPath) (db.Document, error) {
			return task.Document(ctx, tx, by, in.ID, in.Key)
		})
	inTx(s, on("PUT /issues/{id}/documents/{key}", "putDocument", "Write a document; 201 if it is new"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *documentPut) (writtenDocument, error) {
			document, err := task.PutDocument(ctx, tx, by, in.ID, in.Key, in.Body)
			return writtenDocument{document}, err
		})
	inTx(s, on("GET /issues/{id}/documents/{key}/revisions", "listDocumentRevisions", "List a document's versions, newest first"),
		func(ctx context.Context, tx *store.Tx, by actor.Actor, in *DocumentPath) ([]db.DocumentRevision, error) {
			return task.Revisions(ctx, tx, by, in.ID, in.Key)
		})
}
