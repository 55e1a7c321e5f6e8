package task

import (
	"context"
	"slices"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	maxPage = 1000
	// listedDescriptionBytes keeps a page small when descriptions are long.
	listedDescriptionBytes = 1200
)

// Filter narrows, orders and pages a list.
type Filter struct {
	Criteria
	AfterID   string `query:"afterId" doc:"Pages by id, and so sorts by it."`
	SortField string `query:"sortField" enum:"updated,id"`
	SortDir   string `query:"sortDir" enum:"asc,desc"`
	Limit     int64  `query:"limit" minimum:"1" default:"500" doc:"At most 1000 are returned."`
	Offset    int64  `query:"offset" minimum:"0"`
}

// List is for anyone in the company. The default order is priority, then latest activity.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, filter Filter) ([]Issue, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	from, order, limit := filter.selection(companyID), filter.order(), min(filter.Limit, maxPage)
	if filter.AfterID != "" {
		from = from.and("id > ?", filter.AfterID)
	}
	if len(from.conditions) == 1 && order == listOrder {
		rows, err := tx.ListIssuesInListOrder(ctx, db.ListIssuesInListOrderParams{CompanyID: companyID, Limit: limit, Offset: filter.Offset})
		if err != nil {
			return nil, err
		}
		return showBriefly(ctx, tx, rows, listedDescriptionBytes)
	}
	if index := filter.updateIndex(); index != "" {
		from.source = through(index)
	}
	ids, err := store.Collect(store.Rows(ctx, tx, func(id *string) []any { return []any{id} },
		"SELECT id"+from.sql()+" ORDER BY "+order+" LIMIT ? OFFSET ?", append(from.args, limit, filter.Offset)...))
	if err != nil {
		return nil, err
	}
	return listed(ctx, tx, ids, listedDescriptionBytes)
}

// listed returns the tasks with these ids in that order, their descriptions cut to descriptionBytes.
func listed(ctx context.Context, tx *store.Tx, ids []string, descriptionBytes int) ([]Issue, error) {
	unordered, err := tx.ListIssuesByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	position := make(map[string]int, len(ids))
	for i, id := range ids {
		position[id] = i
	}
	rows := make([]db.Issue, len(ids))
	for _, row := range unordered {
		rows[position[row.ID]] = row
	}
	return showBriefly(ctx, tx, rows, descriptionBytes)
}

func showBriefly(ctx context.Context, tx *store.Tx, rows []db.Issue, descriptionBytes int) ([]Issue, error) {
	shown, err := Show(ctx, tx, rows)
	for i, issue := range shown {
		if description := optional.Value(issue.Description); len(description) > descriptionBytes {
			shown[i].Description, shown[i].DescriptionTruncated = new(text.Clip(description, descriptionBytes)), true
		}
	}
	return shown, err
}

// updateIndex returns an index that has the tasks in the order of their updates, if most of what
// it holds will match. Otherwise it is quicker to sort those that do.
func (f Filter) updateIndex() string {
	withDone := len(f.Status) == 0 || slices.Contains(f.Status, Done)
	if f.SortField != "updated" || f.AfterID != "" || !withDone || f.LabelID != "" || !f.countable() {
		return ""
	}
	return map[string]string{
		"issues_in_groups": "issues_by_update", "issues_of_project": "issues_of_project_by_update", "issues_of_goal": "issues_of_goal_by_update",
	}[f.index()]
}

// listOrder is also that of the query ListIssuesInListOrder.
const listOrder = "priority_rank, last_activity_at DESC, issue_number DESC"

func (f Filter) order() string {
	switch {
	case f.AfterID != "", f.SortField == "id" && f.SortDir != "desc":
		return "id"
	case f.SortField == "id":
		return "id DESC"
	case f.SortField == "updated" && f.SortDir == "asc":
		return "updated_at, issue_number"
	case f.SortField == "updated":
		return "updated_at DESC, issue_number DESC"
	default:
		return listOrder
	}
}
