package task

import (
	"slices"
	"strings"

	"github.com/paperclip-desktop/paperclip-desktop/internal/fulltext"
	"github.com/paperclip-desktop/paperclip-desktop/internal/store/column"
)

// Criteria narrow a list. Empty fields match everything.
type Criteria struct {
	Status             []string     `query:"status" enum:"backlog,todo,in_progress,in_review,done,blocked,cancelled"`
	Priority           []string     `query:"priority" enum:"critical,high,medium,low"`
	AssigneeAgentID    string       `query:"assigneeAgentId"`
	AssigneeUserID     string       `query:"assigneeUserId"`
	Unassigned         bool         `query:"unassigned"`
	ParticipantAgentID string       `query:"participantAgentId" doc:"The agent created the task, has it or commented on it."`
	ProjectID          string       `query:"projectId"`
	LabelID            string       `query:"labelId"`
	GoalID             string       `query:"goalId"`
	ParentID           string       `query:"parentId"`
	DescendantOf       string       `query:"descendantOf"`
	OriginKind         string       `query:"originKind"`
	OriginKindPrefix   string       `query:"originKindPrefix"`
	OriginID           string       `query:"originId"`
	UpdatedSince       column.Bound `query:"updatedSince"`
	Text               string       `query:"q" doc:"Words in the task, or in one of its comments or documents."`
}

// selection is the FROM and WHERE of a query for tasks. Its SQL is constant: everything that the
// caller typed is in args.
type selection struct {
	index      string
	conditions []string
	args       []any
}

// and returns a narrower selection.
func (s selection) and(condition string, args ...any) selection {
	return selection{s.index, append(slices.Clip(s.conditions), condition), append(slices.Clip(s.args), args...)}
}

// among narrows to the wanted values of a column, which stores those of known as stored gives them.
func (s selection) among(name string, known, wanted []string, stored func(index int) any) selection {
	if len(wanted) == 0 {
		return s
	}
	var values []any
	for i, value := range known {
		if slices.Contains(wanted, value) {
			values = append(values, stored(i))
		}
	}
	return s.and(name+" IN ("+strings.TrimSuffix(strings.Repeat("?,", len(values)), ",")+")", values...)
}

// sql names its index because SQLite, with no statistics, takes a company for a handful of tasks.
func (s selection) sql() string {
	return " FROM issues INDEXED BY " + s.index + " WHERE " + strings.Join(s.conditions, " AND ")
}

func visibleIn(companyID string) selection {
	return selection{index: "issues_in_groups"}.and("company_id = ? AND hidden_at IS NULL", companyID)
}

func (c Criteria) selection(companyID string) selection {
	s := visibleIn(companyID).
		among("status", statuses, c.Status, func(i int) any { return statuses[i] }).
		among("priority_rank", priorities, c.Priority, func(rank int) any { return rank })
	where := func(applies bool, condition string, value any) {
		if applies {
			s = s.and(condition, slices.Repeat([]any{value}, strings.Count(condition, "?"))...)
		}
	}
	where(c.AssigneeAgentID != "", "assignee_agent_id = ?", c.AssigneeAgentID)
	where(c.AssigneeUserID != "", "assignee_user_id = ?", c.AssigneeUserID)
	where(c.Unassigned, "assignee_agent_id IS NULL AND assignee_user_id IS NULL", nil)
	where(c.GoalID != "", "goal_id = ?", c.GoalID)
	where(c.ProjectID != "", "project_id = ?", c.ProjectID)
	where(c.LabelID != "", "id IN (SELECT issue_id FROM issue_labels WHERE label_id = ?)", c.LabelID)
	where(c.ParentID != "", "parent_id = ?", c.ParentID)
	where(c.OriginKind != "", "origin_kind = ?", c.OriginKind)
	where(c.OriginKindPrefix != "", "instr(origin_kind, ?) = 1", c.OriginKindPrefix)
	where(c.OriginID != "", "origin_id = ?", c.OriginID)
	where(c.UpdatedSince.At != 0, "updated_at > ?", c.UpdatedSince.At)
	where(c.ParticipantAgentID != "", `(created_by_agent_id = ? OR assignee_agent_id = ? OR EXISTS (
		SELECT 1 FROM comments WHERE comments.issue_id = issues.id AND comments.author_agent_id = ?))`, c.ParticipantAgentID)
	where(c.DescendantOf != "", `id IN (WITH RECURSIVE below (id) AS (
		SELECT id FROM issues WHERE parent_id = ?
		UNION SELECT child.id FROM issues AS child JOIN below ON child.parent_id = below.id) SELECT id FROM below)`, c.DescendantOf)
	if query := fulltext.Parse(c.Text); !query.Empty() {
		s = s.and(`issue_number IN (
			SELECT entry.issue_number FROM search_index CROSS JOIN search_entries AS entry ON entry.id = search_index.docid
			WHERE search_index MATCH ? AND entry.company_id = ?)`, query.Match(), companyID)
	}
	if c.ParentID != "" {
		s.index = "issues_by_parent"
	}
	return s
}
