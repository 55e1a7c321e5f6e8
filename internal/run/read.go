package run

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/task"
)

const (
	maxRunPage   = 1000
	maxEventPage = 1000
)

// Get is for anyone in the company.
func Get(ctx context.Context, tx *store.Tx, by actor.Actor, id string) (db.Run, error) {
	row, err := tx.GetRun(ctx, id)
	return row, store.NotFound(err, by.Sees(row.CompanyID), "Run")
}

// Filter narrows a list of runs.
type Filter struct {
	AgentID string `query:"agentId"`
	Limit   int64  `query:"limit" minimum:"1" default:"1000" doc:"At most 1000 are returned."`
}

// List returns a company's runs, newest first.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, filter Filter) ([]db.Run, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	limit := min(filter.Limit, maxRunPage)
	if filter.AgentID == "" {
		return tx.ListRunsOfCompany(ctx, db.ListRunsOfCompanyParams{CompanyID: companyID, Limit: limit})
	}
	rows, err := tx.ListRunsOfAgent(ctx, db.ListRunsOfAgentParams{AgentID: filter.AgentID, Limit: limit})
	return slices.DeleteFunc(rows, func(row db.Run) bool { return row.CompanyID != companyID }), err
}

// Live returns a company's queued and running runs, newest first.
func Live(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string) ([]db.Run, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	return tx.ListLiveRuns(ctx, companyID)
}

// OnIssue is a run as a task lists it, where Paperclip's clients look for runId.
type OnIssue struct {
	db.Run
	RunID          string `json:"runId"`
	ContextIssueID string `json:"contextIssueId"`
}

// OfIssue returns a task's runs, newest first.
func OfIssue(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) ([]OnIssue, error) {
	issue, err := task.Find(ctx, tx, by, reference)
	if err != nil {
		return nil, err
	}
	rows, err := tx.ListRunsOfIssue(ctx, &issue.ID)
	listed := make([]OnIssue, len(rows))
	for i, row := range rows {
		listed[i] = OnIssue{Run: row, RunID: row.ID, ContextIssueID: issue.ID}
	}
	return listed, err
}

// LiveOfIssue returns a task's queued and running runs, the running one first.
func LiveOfIssue(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) ([]db.Run, error) {
	issue, err := task.Find(ctx, tx, by, reference)
	if err != nil {
		return nil, err
	}
	rows, err := tx.ListLiveRunsOfIssues(ctx, []*string{&issue.ID})
	slices.SortStableFunc(rows, func(a, b db.Run) int { return cmp.Compare(optional.Value(b.StartedAt), optional.Value(a.StartedAt)) })
	return rows, err
}

// ActiveOfIssue returns the first of LiveOfIssue, or nil.
func ActiveOfIssue(ctx context.Context, tx *store.Tx, by actor.Actor, reference string) (active *db.Run, err error) {
	rows, err := LiveOfIssue(ctx, tx, by, reference)
	if len(rows) > 0 {
		active = &rows[0]
	}
	return active, err
}

// Issues returns the task that a run was for, with any others that it holds now.
func Issues(ctx context.Context, tx *store.Tx, by actor.Actor, id string) ([]task.Issue, error) {
	row, err := Get(ctx, tx, by, id)
	if err != nil {
		return nil, err
	}
	own, ownErr := tx.ListIssuesByID(ctx, []string{optional.Value(row.IssueID)})
	held, err := tx.ListIssuesHeldByRun(ctx, &id)
	if err := errors.Join(ownErr, err); err != nil {
		return nil, err
	}
	return task.Show(ctx, tx, append(own, slices.DeleteFunc(held, func(issue db.Issue) bool { return optional.Is(row.IssueID, issue.ID) })...))
}

// Page selects what follows a sequence number.
type Page struct {
	AfterSeq int64 `query:"afterSeq" minimum:"0"`
	Limit    int64 `query:"limit" minimum:"1" default:"1000" doc:"At most 1000 are returned."`
}

// Events returns a run's life-cycle events, oldest first.
func Events(ctx context.Context, tx *store.Tx, by actor.Actor, id string, page Page) ([]db.RunEvent, error) {
	if _, err := Get(ctx, tx, by, id); err != nil {
		return nil, err
	}
	return tx.ListRunEvents(ctx, db.ListRunEventsParams{RunID: id, Seq: page.AfterSeq, Limit: min(page.Limit, maxEventPage)})
}
