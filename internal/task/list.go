package task

import (
	"context"
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/actor"
	"github.com/paperclip-desktop/paperclip-desktop/internal/optional"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/db"
	"github.com/paperclip-desktop/paperclip-desktop/internal/text"
)

const (
	maxPage = 1000
	// listedDescriptionBytes keeps a page small when descriptions are long.
	listedDescriptionBytes = 1200
)

// Filter narrows, orders and pages a list. Empty fields match everything.
type Filter struct {
	Status             []string     `query:"status" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"`
	AssigneeAgentID    string       `query:"assigneeAgentId"`
	AssigneeUserID     string       `query:"assigneeUserId"`
	ParticipantAgentID string       `query:"participantAgentId" doc:"The agent created the task, has it or commented on it."`
	ProjectID          string       `query:"projectId"`
	ParentID           string       `query:"parentId"`
	DescendantOf       string       `query:"descendantOf"`
	OriginKind         string       `query:"originKind"`
	OriginID           string       `query:"originId"`
	UpdatedSince       column.Bound `query:"updatedSince"`
	Text               string       `query:"q" maxLength:"500" doc:"Part of the identifier, title or description."`
	AfterID            string       `query:"afterId" doc:"Pages by id, and so sorts by it."`
	SortField          string       `query:"sortField" enum:"updated,id"`
	SortDir            string       `query:"sortDir" enum:"asc,desc"`
	Limit              int64        `query:"limit" minimum:"1" default:"500" doc:"At most 1000 are returned."`
	Offset             int64        `query:"offset" minimum:"0"`
}

// List is for anyone in the company. The default order is priority, then latest activity.
func List(ctx context.Context, tx *store.Tx, by actor.Actor, companyID string, filter Filter) ([]Issue, error) {
	if _, err := tx.RequireCompany(ctx, by, companyID); err != nil {
		return nil, err
	}
	ids, err := matchingIDs(ctx, tx, companyID, filter)
	if err != nil {
		return nil, err
	}
	unordered, err := tx.ListIssuesByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	place := make(map[string]int, len(ids))
	for i, id := range ids {
		place[id] = i
	}
	rows := make([]db.Issue, len(ids))
	for _, row := range unordered {
		rows[place[row.ID]] = row
	}
	shown, err := Show(ctx, tx, rows)
	for i, issue := range shown {
		if description := optional.Value(issue.Description); len(description) > listedDescriptionBytes {
			shown[i].Description, shown[i].DescriptionTruncated = new(text.Clip(description, listedDescriptionBytes)), true
		}
	}
	return shown, err
}

func matchingIDs(ctx context.Context, tx *store.Tx, companyID string, filter Filter) ([]string, error) {
	conditions, args := filter.conditions(companyID)
	query := "SELECT id FROM issues WHERE " + strings.Join(conditions, " AND ") + " ORDER BY " + filter.order() + " LIMIT ? OFFSET ?"
	rows, err := tx.SQL.QueryContext(ctx, query, append(args, min(filter.Limit, maxPage), filter.Offset)...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var ids []string
	for rows.Next() {
		var id string
		if err := rows.Scan(&id); err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, rows.Err()
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// conditions returns constant SQL. Everything that the caller typed is in args.
func (f Filter) conditions(companyID string) (conditions []string, args []any) {
	conditions, args = []string{"company_id = ?", "hidden_at IS NULL"}, []any{companyID}
	where := func(applies bool, condition string, value any) {
		if applies {
			conditions = append(conditions, condition)
			args = append(args, slices.Repeat([]any{value}, strings.Count(condition, "?"))...)
		}
	}
	where(len(f.Status) > 0, "instr(?, status) > 0", strings.Join(f.Status, ","))
	where(f.AssigneeAgentID != "", "assignee_agent_id = ?", f.AssigneeAgentID)
	where(f.AssigneeUserID != "", "assignee_user_id = ?", f.AssigneeUserID)
	where(f.ProjectID != "", "project_id = ?", f.ProjectID)
	where(f.ParentID != "", "parent_id = ?", f.ParentID)
	where(f.OriginKind != "", "origin_kind = ?", f.OriginKind)
	where(f.OriginID != "", "origin_id = ?", f.OriginID)
	where(f.UpdatedSince.At != 0, "updated_at > ?", f.UpdatedSince.At)
	where(f.AfterID != "", "id > ?", f.AfterID)
	where(f.ParticipantAgentID != "", `(created_by_agent_id = ? OR assignee_agent_id = ? OR EXISTS (
		SELECT 1 FROM comments WHERE comments.issue_id = issues.id AND comments.author_agent_id = ?))`, f.ParticipantAgentID)
	where(f.DescendantOf != "", `id IN (WITH RECURSIVE below (id) AS (
		SELECT id FROM issues WHERE parent_id = ?
		UNION SELECT child.id FROM issues AS child JOIN below ON child.parent_id = below.id) SELECT id FROM below)`, f.DescendantOf)
	wanted := titleKey(f.Text)
	where(wanted != "", `(title_key LIKE ? ESCAPE '\' OR identifier LIKE ? ESCAPE '\' OR description LIKE ? ESCAPE '\')`,
		"%"+likeEscaper.Replace(wanted)+"%")
	return conditions, args
}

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
		return "priority_rank, last_activity_at DESC, issue_number DESC"
	}
}
