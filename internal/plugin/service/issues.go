package service

import (
	"cmp"
	"context"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

type issueRef struct{ IssueID string }

func (s scoped) issue(ctx context.Context, reference string) (db.Issue, error) {
	row, err := task.Find(ctx, s.tx, s.by, reference)
	return row, s.own(row.CompanyID, err, "Task")
}

func listIssues(ctx context.Context, s scoped, in struct {
	page
	ProjectID, AssigneeAgentID, Status, OriginKind, OriginKindPrefix, OriginID string
},
) (any, error) {
	filter := task.Filter{Limit: int64(cmp.Or(max(in.Limit, 0), 500)), Offset: int64(max(in.Offset, 0)), Criteria: task.Criteria{
		ProjectID: in.ProjectID, AssigneeAgentID: in.AssigneeAgentID, OriginKind: in.OriginKind, OriginKindPrefix: in.OriginKindPrefix, OriginID: in.OriginID,
	}}
	if in.Status != "" {
		filter.Status = strings.Split(in.Status, ",")
	}
	return task.List(ctx, s.tx, s.by, s.companyID, filter)
}

func getIssue(ctx context.Context, s scoped, in issueRef) (any, error) {
	row, err := s.issue(ctx, in.IssueID)
	if err != nil {
		return orNull(nil, err)
	}
	return task.Get(ctx, s.tx, s.by, row.ID)
}

func (s scoped) origin() string { return "plugin:" + s.Manifest.ID }

// createIssue ignores the params that name an actor.
func createIssue(ctx context.Context, s scoped, members column.Object) (any, error) {
	var input task.NewIssue
	var from struct{ OriginKind, OriginID string }
	if err := cmp.Or(s.conform(members, &input), s.Decode(&from)); err != nil {
		return nil, err
	}
	kind := cmp.Or(from.OriginKind, s.origin())
	if (kind != s.origin() && !strings.HasPrefix(kind, s.origin()+":")) || kind == s.sessionOrigin() {
		return nil, fault.New(fault.Invalid, "originKind must be %s, or begin with that and a colon.", s.origin())
	}
	// What a plugin brings in can share a title with other work, and be something else.
	input.Origin, input.AllowDuplicate = task.Origin{Kind: kind, ID: from.OriginID}, true
	return task.Create(ctx, s.tx, s.by, s.companyID, input)
}

func updateIssue(ctx context.Context, s scoped, in struct {
	issueRef
	Patch column.Object
},
) (any, error) {
	var change task.Change
	row, err := s.issue(ctx, in.IssueID)
	if err = cmp.Or(err, s.conform(in.Patch, &change)); err == nil && change.Comment != "" {
		err = s.require("issue.comments.create")
	}
	if err != nil {
		return nil, err
	}
	updated, err := task.Update(ctx, s.tx, s.by, row.ID, change)
	return updated.Detail, err
}

func listComments(ctx context.Context, s scoped, in issueRef) (any, error) {
	row, err := s.issue(ctx, in.IssueID)
	all := []db.Comment{}
	for wanted := (task.CommentPage{Order: "asc", Limit: 500}); err == nil; {
		var comments []db.Comment
		comments, err = task.Comments(ctx, s.tx, s.by, row.ID, wanted)
		if all = append(all, comments...); int64(len(comments)) < wanted.Limit {
			break
		}
		wanted.After = all[len(all)-1].ID
	}
	return all, err
}

// createComment ignores authorAgentId. It speaks as the user only with the capability for that,
// and never for an agent.
func createComment(ctx context.Context, s scoped, in struct {
	issueRef
	Body, ActorUserID string
},
) (any, error) {
	by := s.by
	if in.ActorUserID != "" {
		if err := s.require("issue.comments.create_human_attributed"); err != nil {
			return nil, err
		}
		if in.ActorUserID != actor.BoardUserID || by.IsAgent() {
			return nil, fault.New(fault.Forbidden, "The only user here is %s, and an agent's call cannot speak as them.", actor.BoardUserID)
		}
		by.Type = actor.TypeUser
	}
	row, err := s.issue(ctx, in.IssueID)
	if err != nil {
		return nil, err
	}
	return task.AddComment(ctx, s.tx, by, row.ID, task.NewComment{Body: in.Body})
}

type documentRef struct {
	issueRef
	Key string
}

func listDocuments(ctx context.Context, s scoped, in issueRef) (any, error) {
	row, err := s.issue(ctx, in.IssueID)
	if err != nil {
		return nil, err
	}
	return task.Documents(ctx, s.tx, s.by, row.ID)
}

func getDocument(ctx context.Context, s scoped, in documentRef) (any, error) {
	row, err := s.issue(ctx, in.IssueID)
	if err != nil {
		return nil, err
	}
	return orNull(task.Document(ctx, s.tx, s.by, row.ID, in.Key))
}

// upsertDocument writes over the latest revision, which stays in the history. The protocol has no way to name one.
func upsertDocument(ctx context.Context, s scoped, in struct {
	documentRef
	Body, Format         string
	Title, ChangeSummary *string
},
) (any, error) {
	row, err := s.issue(ctx, in.IssueID)
	if err != nil {
		return nil, err
	}
	latest, err := task.Document(ctx, s.tx, s.by, row.ID, in.Key)
	if err != nil && fault.KindOf(err) != fault.NotFound {
		return nil, err
	}
	revision := task.NewRevision{
		Format: cmp.Or(in.Format, "markdown"), Body: in.Body, Title: optional.Of(optional.Value(in.Title)), ChangeSummary: in.ChangeSummary, BaseRevisionID: latest.LatestRevisionID,
	}
	if err := s.conform(nil, &revision); err != nil {
		return nil, err
	}
	return task.PutDocument(ctx, s.tx, s.by, row.ID, in.Key, revision)
}

func deleteDocument(ctx context.Context, s scoped, in documentRef) (any, error) {
	row, err := s.issue(ctx, in.IssueID)
	if err != nil {
		return nil, err
	}
	return nil, task.DeleteDocument(ctx, s.tx, s.by, row.ID, in.Key)
}
