// Package search finds a company's tasks, comments, documents, agents and projects by their
// words. Triggers in the schema keep the index in step with the first three.
package search

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fulltext"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

const maxPage = 50

// A score says where the words were found. Among equals the newest comes first.
const (
	scoreIdentifier = 100
	scoreWholeTitle = 80
	scoreName       = 70
	scoreTitle      = 60
	scoreText       = 40
)

// Request is what to look for.
type Request struct {
	Text   string `query:"q" doc:"Any text. Every word must be present, as a word or the start of one; quotes ask for a phrase."`
	Scope  string `query:"scope" enum:"all,issues,comments,documents,agents,projects" default:"all"`
	Limit  int    `query:"limit" minimum:"1" default:"20" doc:"At most 50 are returned."`
	Offset int    `query:"offset" minimum:"0" maximum:"1000"`
}

func (r Request) covers(scope string) bool { return r.Scope == "all" || r.Scope == scope }

// Response is a page of results, best first.
type Response struct {
	Query           string   `json:"query"`
	NormalizedQuery string   `json:"normalizedQuery"`
	Scope           string   `json:"scope"`
	Limit           int      `json:"limit"`
	Offset          int      `json:"offset"`
	Results         []Result `json:"results"`
	// CountsByType counts the results of this page.
	CountsByType map[string]int `json:"countsByType"`
	HasMore      bool           `json:"hasMore"`
}

// Result is one record. A task appears once, with the best of its texts that match.
type Result struct {
	ID    string `json:"id"`
	Type  string `json:"type" enum:"issue,agent,project"`
	Score int    `json:"score"`
	Title string `json:"title"`
	// Href is the address of the hit in the interface.
	Href          string    `json:"href"`
	MatchedFields []string  `json:"matchedFields"`
	Snippets      []Snippet `json:"snippets"`
	// SourceLabel and Snippet repeat the last of Snippets.
	SourceLabel     *string     `json:"sourceLabel"`
	Snippet         *string     `json:"snippet"`
	Issue           *Summary    `json:"issue,omitempty"`
	UpdatedAt       column.Time `json:"updatedAt"`
	PreviewImageURL *string     `json:"previewImageUrl"`
}

// Snippet is a line of plain text that has a match.
type Snippet struct {
	Field      string               `json:"field" enum:"identifier,title,description,comment,document,name"`
	Label      string               `json:"label"`
	Text       string               `json:"text"`
	Highlights []fulltext.Highlight `json:"highlights"`
}

// quote adds line as a snippet, if anything in it matches.
func (r *Result) quote(query fulltext.Query, field, label, line string) {
	if highlights := query.Highlights(line); len(highlights) > 0 {
		r.Snippets = append(r.Snippets, Snippet{Field: field, Label: label, Text: line, Highlights: highlights})
		r.MatchedFields, r.SourceLabel, r.Snippet = append(r.MatchedFields, field), &label, &line
	}
}

// hit is a result whose snippets are made only if it lands on the page.
type hit struct {
	score int
	show  func() (Result, error)
}

// Find is for anyone in the company.
func Find(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, request Request) (Response, error) {
	company, err := tx.RequireCompany(ctx, by, companyID)
	if err != nil {
		return Response{}, err
	}
	request.Limit = min(request.Limit, maxPage)
	f := finder{tx: tx, company: company, request: request, query: fulltext.Parse(request.Text)}
	tasks, err := f.tasks(ctx, request.Offset+request.Limit+1)
	if err != nil {
		return Response{}, err
	}
	named, err := f.agentsAndProjects(ctx)
	if err != nil {
		return Response{}, err
	}
	hits := slices.Concat(tasks, named)
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	hits = hits[min(request.Offset, len(hits)):]
	response := Response{
		Query: request.Text, NormalizedQuery: strings.ToLower(strings.Join(strings.Fields(request.Text), " ")),
		Scope: request.Scope, Limit: request.Limit, Offset: request.Offset,
		CountsByType: map[string]int{"issue": 0, "agent": 0, "project": 0}, HasMore: len(hits) > request.Limit,
	}
	response.Results, err = store.Each(hits[:min(request.Limit, len(hits))], func(found hit) (Result, error) {
		result, err := found.show()
		result.Score = found.score
		response.CountsByType[result.Type]++
		return result, err
	})
	return response, err
}

// finder is one search under way.
type finder struct {
	tx      *store.Tx
	company db.Company
	request Request
	query   fulltext.Query
}

func (f finder) result(kind, id, title, address string, updatedAt column.Time) Result {
	return Result{
		ID: id, Type: kind, Title: title, Href: "/" + f.company.IssuePrefix + address, UpdatedAt: updatedAt,
		MatchedFields: []string{}, Snippets: []Snippet{},
	}
}

// agentsAndProjects reads them all, since a company has too few to need an index.
func (f finder) agentsAndProjects(ctx context.Context) ([]hit, error) {
	var hits []hit
	consider := func(result Result, about string) {
		if !f.request.covers(result.Type+"s") || !f.query.FoundIn(result.Title+"\n"+about) {
			return
		}
		score := scoreText
		if f.query.FoundIn(result.Title) {
			score = scoreName
		}
		result.quote(f.query, "name", "Name", result.Title)
		result.quote(f.query, "description", "Description", f.query.Excerpt(about))
		hits = append(hits, hit{score, func() (Result, error) { return result, nil }})
	}
	agents, err := f.tx.ListAgents(ctx, f.company.ID)
	if err != nil {
		return nil, err
	}
	for _, row := range agents {
		if row.Status != "terminated" {
			consider(f.result("agent", row.ID, row.Name, "/agents/"+url.PathEscape(row.URLKey), row.UpdatedAt), optional.Value(row.Title)+"\n"+optional.Value(row.Capabilities))
		}
	}
	projects, err := f.tx.ListProjects(ctx, f.company.ID)
	for _, row := range projects {
		consider(f.result("project", row.ID, row.Name, "/projects/"+row.ID, row.UpdatedAt), optional.Value(row.Description))
	}
	return hits, err
}
