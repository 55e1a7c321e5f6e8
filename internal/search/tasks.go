package search

import (
	"cmp"
	"context"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

// Summary is the task that a result belongs to.
type Summary struct {
	ID              string      `json:"id"`
	Identifier      string      `json:"identifier"`
	Title           string      `json:"title"`
	Status          string      `json:"status" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"`
	Priority        string      `json:"priority" enum:"critical,high,medium,low"`
	AssigneeAgentID *string     `json:"assigneeAgentId"`
	AssigneeUserID  *string     `json:"assigneeUserId"`
	ProjectID       *string     `json:"projectId"`
	UpdatedAt       column.Time `json:"updatedAt"`
}

// entry is an indexed text: a comment, a document, or else the task itself.
type entry struct {
	issueID                string
	commentID, documentKey *string
}

func (e *entry) columns() []any { return []any{&e.issueID, &e.commentID, &e.documentKey} }

// The index yields matches newest first, so reading can stop as soon as a page is full.
const (
	selectEntries = `
		SELECT entry.issue_id, entry.comment_id, documents.key
		FROM search_index
		CROSS JOIN search_entries AS entry ON entry.id = search_index.docid
		CROSS JOIN issues ON issues.id = entry.issue_id
		LEFT JOIN documents ON documents.id = entry.document_id
		WHERE entry.company_id = ?1 AND issues.hidden_at IS NULL AND CASE ?2
			WHEN 'issues' THEN entry.comment_id IS NULL AND entry.document_id IS NULL
			WHEN 'comments' THEN entry.comment_id IS NOT NULL
			WHEN 'documents' THEN entry.document_id IS NOT NULL
			ELSE TRUE END`
	inHeadings   = selectEntries + " AND search_index.heading MATCH ?3 ORDER BY search_index.docid DESC"
	inAnyText    = selectEntries + " AND search_index MATCH ?3 ORDER BY search_index.docid DESC"
	byIdentifier = `
		SELECT id, NULL, NULL FROM issues
		WHERE identifier = ?3 AND +company_id = ?1 AND hidden_at IS NULL AND ?2 IN ('all', 'issues')`
)

// pass is one way of matching, and the score of what it finds.
type pass struct {
	score      int
	sql, match string
}

func (f finder) passes() []pass {
	anyText := pass{scoreText, inAnyText, f.query.Match()}
	switch {
	case f.query.Empty():
		return nil
	case f.request.covers("issues"):
		// The number alone names a task too.
		prefix := f.company.IssuePrefix + "-"
		number := strings.TrimPrefix(strings.ToUpper(strings.Trim(f.request.Text, " #")), prefix)
		return []pass{
			{scoreIdentifier, byIdentifier, prefix + number},
			{scoreWholeTitle, inHeadings, f.query.Whole().Match()},
			{scoreTitle, inHeadings, f.query.Match()},
			anyText,
		}
	case f.request.covers("comments"), f.request.covers("documents"):
		return []pass{anyText}
	default:
		return nil
	}
}

// tasks returns up to limit tasks, best first.
func (f finder) tasks(ctx context.Context, limit int) ([]hit, error) {
	var hits []hit
	seen := map[string]bool{}
	for _, p := range f.passes() {
		for found, err := range store.Rows(ctx, f.tx, (*entry).columns, p.sql, f.company.ID, f.request.Scope, p.match) {
			if err != nil {
				return nil, err
			}
			if seen[found.issueID] {
				continue
			}
			seen[found.issueID] = true
			hits = append(hits, hit{p.score, func() (Result, error) { return f.show(ctx, found) }})
			if len(hits) == limit {
				return hits, nil
			}
		}
	}
	return hits, nil
}

func (f finder) show(ctx context.Context, found entry) (Result, error) {
	row, err := f.tx.GetIssue(ctx, found.issueID)
	if err != nil {
		return Result{}, err
	}
	result := f.result("issue", row.ID, row.Identifier+" "+row.Title, "/issues/"+row.Identifier, row.UpdatedAt)
	result.Issue = &Summary{
		ID: row.ID, Identifier: row.Identifier, Title: row.Title, Status: row.Status, Priority: row.Priority,
		AssigneeAgentID: row.AssigneeAgentID, AssigneeUserID: row.AssigneeUserID, ProjectID: row.ProjectID, UpdatedAt: row.UpdatedAt,
	}
	result.quote(f.query, "identifier", "Identifier", row.Identifier)
	result.quote(f.query, "title", "Title", row.Title)
	switch {
	case found.commentID != nil:
		comment, err := f.tx.GetComment(ctx, db.GetCommentParams{ID: *found.commentID, IssueID: row.ID})
		result.Href += "#comment-" + comment.ID
		result.quote(f.query, "comment", "Comment", f.query.Excerpt(comment.Body))
		return result, err
	case found.documentKey != nil:
		document, err := f.tx.GetDocument(ctx, db.GetDocumentParams{IssueID: row.ID, Key: *found.documentKey})
		name := cmp.Or(optional.Value(document.Title), document.Key)
		excerpt := f.query.Excerpt(document.Body)
		if len(f.query.Highlights(excerpt)) == 0 {
			excerpt = name
		}
		result.Href += "#document-" + document.Key
		result.quote(f.query, "document", name, excerpt)
		return result, err
	case !f.query.FoundIn(result.Title):
		result.quote(f.query, "description", "Description", f.query.Excerpt(optional.Value(row.Description)))
	}
	return result, nil
}
