// Package inbox lists all that needs the user. It stores nothing: an item is there for exactly as
// long as the card, approval, wait or status behind it.
package inbox

import (
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
)

//go:embed items.sql
var itemsQuery string

var (
	countQuery = "SELECT count(*) FROM (" + itemsQuery + ")"
	pageQuery  = "SELECT kind, id, since FROM (" + itemsQuery + ") WHERE (since, id) < (:since, :id) ORDER BY since DESC, id DESC LIMIT :rows"
)

const maxPage = 100

// position is one row of items.sql. id is that of an approval, a card, a permission request or else a task.
type position struct {
	kind, id string
	since    column.Time
}

var beforeAll = position{since: math.MaxInt64}

// Query selects a page.
type Query struct {
	After string `query:"after" doc:"The next of the page before."`
	Limit int    `query:"limit" minimum:"1" default:"25" doc:"At most 100 are returned."`
}

// Page is part of an inbox, newest first.
type Page struct {
	Items []Entry `json:"items"`
	Total int64   `json:"total"`
	Next  *string `json:"next" doc:"Null on the last page."`
}

// List is for the board. Answering items between two pages makes it skip none.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, query Query) (Page, error) {
	if err := by.RequireBoard(); err != nil {
		return Page{}, err
	}
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return Page{}, err
	}
	after := beforeAll
	if query.After != "" {
		if _, err := fmt.Sscanf(query.After, "%d_%s", &after.since, &after.id); err != nil {
			return Page{}, fault.New(fault.Invalid, "The value of after is not one that a page gave as next.")
		}
	}
	limit := min(query.Limit, maxPage)
	found, err := positions(ctx, tx, companyID, after, limit+1)
	if err != nil {
		return Page{}, err
	}
	var page Page
	if len(found) > limit {
		found = found[:limit]
		page.Next = new(fmt.Sprintf("%d_%s", found[limit-1].since, found[limit-1].id))
	}
	if page.Total, err = Count(ctx, tx, companyID); err != nil {
		return Page{}, err
	}
	page.Items, err = store.Each(found, func(found position) (Entry, error) { return load(ctx, tx, found) })
	return page, err
}

// Count returns how many things need the user in a company, with one query.
func Count(ctx context.Context, tx *store.Tx, companyID string) (total int64, err error) {
	err = tx.SQL.QueryRowContext(ctx, countQuery, sql.Named("company", companyID)).Scan(&total)
	return total, err
}

func positions(ctx context.Context, tx *store.Tx, companyID string, after position, limit int) ([]position, error) {
	columns := func(found *position) []any { return []any{&found.kind, &found.id, &found.since} }
	return store.Collect(store.Rows(ctx, tx, columns, pageQuery,
		sql.Named("company", companyID), sql.Named("since", after.since), sql.Named("id", after.id), sql.Named("rows", limit)))
}

// Summary is the inboxes of all companies but the archived ones, for a window's title and notifications.
type Summary struct {
	Count  int64
	Newest []Notice
}

// Notice is an item as a notification shows it.
type Notice struct {
	Headline
	Company db.Company
}

// Summarize returns the number of items, and up to newest of them, newest first.
func Summarize(ctx context.Context, tx *store.Tx, newest int) (Summary, error) {
	companies, err := tx.ListCompanies(ctx)
	if err != nil {
		return Summary{}, err
	}
	var summary Summary
	for _, row := range companies {
		if row.Status == "archived" {
			continue
		}
		count, countErr := Count(ctx, tx, row.ID)
		found, err := positions(ctx, tx, row.ID, beforeAll, newest)
		if err := errors.Join(countErr, err); err != nil {
			return Summary{}, err
		}
		summary.Count += count
		for _, next := range found {
			item, err := outline(ctx, tx, next)
			if err != nil {
				return Summary{}, err
			}
			summary.Newest = append(summary.Newest, Notice{Headline: item.Headline, Company: row})
		}
	}
	slices.SortStableFunc(summary.Newest, func(a, b Notice) int { return cmp.Compare(b.Since, a.Since) })
	summary.Newest = summary.Newest[:min(len(summary.Newest), newest)]
	return summary, nil
}
