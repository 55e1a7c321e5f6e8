package task

import (
	"context"
	"fmt"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/fault"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
)

// statuses are in the order of a task's life.
var statuses = []string{Backlog, Todo, InProgress, InReview, Blocked, Done, Cancelled}

const (
	// place is highest for the first task of a status: open ones go by priority and then by latest
	// activity, closed ones by activity alone. The index issues_in_groups has the same expression.
	place = "(last_activity_at + CASE WHEN status IN ('done', 'cancelled') THEN 0 ELSE (3 - priority_rank) << 48 END)"
	// groupedDescriptionBytes is small because a row or a card shows no description.
	groupedDescriptionBytes = 100
	cursorFormat            = "%d_%d"
)

// GroupFilter narrows the groups, and says how much of each to return.
type GroupFilter struct {
	Criteria
	Limit int64 `query:"limit" minimum:"0" maximum:"1000" default:"50" doc:"Tasks in each group. With 0 there are only counts."`
}

// PageFilter selects a stretch of one group.
type PageFilter struct {
	GroupFilter
	After  string `query:"after" doc:"The next of the page before."`
	Offset int64  `query:"offset" minimum:"0" doc:"Skips tasks, to reach a page whose neighbour was not read."`
}

// Page is a stretch of the tasks in one status.
type Page struct {
	Issues []Issue `json:"issues"`
	// Next continues after a full page, however many tasks come or go before it.
	Next *string `json:"next"`
}

// Group is the number of tasks in a status, and the first of them.
type Group struct {
	Status string `json:"status" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"`
	Count  int64  `json:"count"`
	Page
}

// Groups is for anyone in the company. It leaves out the statuses that have no such task.
func Groups(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, filter GroupFilter) ([]Group, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	from := filter.selection(companyID)
	groups, err := store.Collect(store.Rows(ctx, tx, func(group *Group) []any { return []any{&group.Status, &group.Count} },
		"SELECT status, count(*)"+from.sql()+" GROUP BY status", from.args...))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(groups, func(a, b Group) int { return slices.Index(statuses, a.Status) - slices.Index(statuses, b.Status) })
	return store.Each(groups, func(group Group) (_ Group, err error) {
		group.Page, err = page(ctx, tx, companyID, group.Status, PageFilter{GroupFilter: filter})
		return group, err
	})
}

// GroupPage is for anyone in the company. It continues the group of one status.
func GroupPage(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, status string, filter PageFilter) (Page, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return Page{}, err
	}
	if !slices.Contains(statuses, status) {
		return Page{}, fault.New(fault.NotFound, "No task has such a status.")
	}
	return page(ctx, tx, companyID, status, filter)
}

// placed is a task's key in its group.
type placed struct {
	id            string
	place, number int64
}

func page(ctx context.Context, tx *store.Tx, companyID, status string, filter PageFilter) (Page, error) {
	filter.Status = []string{status}
	from := filter.selection(companyID)
	if filter.After != "" {
		var last placed
		if _, err := fmt.Sscanf(filter.After, cursorFormat, &last.place, &last.number); err != nil {
			return Page{}, fault.New(fault.Invalid, "The parameter after must be the next of an earlier page.")
		}
		from = from.and(place+" <= ? AND ("+place+" < ? OR issue_number < ?)", last.place, last.place, last.number)
	}
	keys, err := store.Collect(store.Rows(ctx, tx, func(key *placed) []any { return []any{&key.id, &key.place, &key.number} },
		"SELECT id, "+place+", issue_number"+from.sql()+" ORDER BY 2 DESC, 3 DESC LIMIT ? OFFSET ?",
		append(from.args, filter.Limit, filter.Offset)...))
	if err != nil {
		return Page{}, err
	}
	var result Page
	ids := make([]string, len(keys))
	for i, key := range keys {
		ids[i] = key.id
		if int64(i) == filter.Limit-1 {
			result.Next = new(fmt.Sprintf(cursorFormat, key.place, key.number))
		}
	}
	result.Issues, err = listed(ctx, tx, ids, groupedDescriptionBytes)
	return result, err
}
