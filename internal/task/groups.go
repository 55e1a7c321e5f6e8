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
	// activity, closed ones by activity alone. The indexes and issue_places have the same expression.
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
	Locate string `query:"locate" doc:"The id of a task whose position is wanted."`
}

// Page is a stretch of the tasks in one status.
type Page struct {
	Issues []Issue `json:"issues"`
	// Next continues after a full page, however many tasks come or go before it.
	Next *string `json:"next"`
	// Position is how many tasks come before the one to locate, if that is in the group.
	Position *int64 `json:"position,omitempty"`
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
	read := countThenRead
	if !filter.countable() {
		read = readInOnePass
	}
	heads, err := read(ctx, tx, companyID, filter)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(heads, func(a, b head) int { return slices.Index(statuses, a.status) - slices.Index(statuses, b.status) })
	return store.Each(heads, func(h head) (Group, error) {
		first, err := pageOf(ctx, tx, h.keys, filter.Limit)
		return Group{Status: h.status, Count: h.count, Page: first}, err
	})
}

// head is a group before its tasks are read.
type head struct {
	status string
	count  int64
	keys   []placed
}

func countThenRead(ctx context.Context, tx *store.Tx, companyID string, filter GroupFilter) ([]head, error) {
	from := filter.counted(selection{source: "issue_counts"}.and("company_id = ? AND label_id = ?", companyID, filter.LabelID))
	heads, err := store.Collect(store.Rows(ctx, tx, func(h *head) []any { return []any{&h.status, &h.count} },
		"SELECT status, sum(total)"+from.sql()+" GROUP BY status", from.args...))
	if err != nil {
		return nil, err
	}
	return store.Each(heads, func(h head) (_ head, err error) {
		h.keys, err = filter.group(companyID, h.status).keys(ctx, tx, min(filter.Limit, h.count), 0)
		return h, err
	})
}

// readInOnePass is for criteria such as words, whose matches must all be read to be counted.
func readInOnePass(ctx context.Context, tx *store.Tx, companyID string, filter GroupFilter) ([]head, error) {
	var heads []head
	from := filter.selection(companyID)
	query := "SELECT id, status, " + place + ", issue_number" + from.sql() + " ORDER BY 2 DESC, 3 DESC, 4 DESC"
	for key, err := range store.Rows(ctx, tx, (*placed).columns, query, from.args...) {
		if err != nil {
			return nil, err
		}
		if len(heads) == 0 || heads[len(heads)-1].status != key.status {
			heads = append(heads, head{status: key.status})
		}
		h := &heads[len(heads)-1]
		if h.count++; h.count <= filter.Limit {
			h.keys = append(h.keys, key)
		}
	}
	return heads, nil
}

// GroupPage is for anyone in the company. It continues the group of one status.
func GroupPage(ctx context.Context, tx *store.Tx, by actor.Actor, companyID, status string, filter PageFilter) (Page, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return Page{}, err
	}
	if !slices.Contains(statuses, status) {
		return Page{}, fault.New(fault.NotFound, "No task has such a status.")
	}
	whole := filter.group(companyID, status)
	rest := whole
	if filter.After != "" {
		var last placed
		if _, err := fmt.Sscanf(filter.After, cursorFormat, &last.place, &last.number); err != nil {
			return Page{}, fault.New(fault.Invalid, "The parameter after must be the next of an earlier page.")
		}
		rest.selection = whole.and(whole.place+" <= ? AND ("+whole.place+" < ? OR issue_number < ?)", last.place, last.place, last.number)
	}
	keys, err := rest.keys(ctx, tx, filter.Limit, filter.Offset)
	if err != nil {
		return Page{}, err
	}
	page, err := pageOf(ctx, tx, keys, filter.Limit)
	if err == nil && filter.Locate != "" {
		page.Position, err = whole.locate(ctx, tx, filter.Locate)
	}
	return page, err
}

// group selects the tasks of one status through an index that has them in order.
type group struct {
	selection
	// place is that index's name for a task's place.
	place string
}

func (c Criteria) group(companyID, status string) group {
	c.Status = []string{status}
	labelID := c.LabelID
	if labelID == "" {
		return group{c.selection(companyID), place}
	}
	c.LabelID = ""
	labelled := c.selection(companyID).and("label_id = ? AND issue_status = ?", labelID, status)
	labelled.source = "issue_labels INDEXED BY issue_labels_in_groups CROSS JOIN issues ON issues.id = issue_labels.issue_id"
	return group{labelled, "issue_place"}
}

// placed is a task's key among the groups.
type placed struct {
	id, status    string
	place, number int64
}

func (p *placed) columns() []any { return []any{&p.id, &p.status, &p.place, &p.number} }

func (g group) keys(ctx context.Context, tx *store.Tx, limit, offset int64) ([]placed, error) {
	return store.Collect(store.Rows(ctx, tx, (*placed).columns,
		"SELECT id, status, "+g.place+", issue_number"+g.sql()+" ORDER BY 3 DESC, 4 DESC LIMIT ? OFFSET ?", append(g.args, limit, offset)...))
}

func pageOf(ctx context.Context, tx *store.Tx, keys []placed, limit int64) (page Page, err error) {
	ids := make([]string, len(keys))
	for i, key := range keys {
		ids[i] = key.id
		if int64(i) == limit-1 {
			page.Next = new(fmt.Sprintf(cursorFormat, key.place, key.number))
		}
	}
	page.Issues, err = listed(ctx, tx, ids, groupedDescriptionBytes)
	return page, err
}

// locate returns nil if the task is not in the group.
func (g group) locate(ctx context.Context, tx *store.Tx, id string) (position *int64, err error) {
	keys, err := group{g.and("id = ?", id), g.place}.keys(ctx, tx, 1, 0)
	if err != nil || len(keys) == 0 {
		return nil, err
	}
	before := g.and("("+g.place+", issue_number) > (?, ?)", keys[0].place, keys[0].number)
	err = tx.SQL.QueryRowContext(ctx, "SELECT count(*)"+before.sql(), before.args...).Scan(&position)
	return position, err
}
