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
	source     string
	conditions []string
	args       []any
}

// and returns a narrower selection.
func (s selection) and(condition string, args ...any) selection {
	return selection{s.source, append(slices.Clip(s.conditions), condition), append(slices.Clip(s.args), args...)}
}

// given narrows unless value is empty. The value stands for each of the condition's parameters.
func (s selection) given(value, condition string) selection {
	if value == "" {
		return s
	}
	return s.and(condition, slices.Repeat([]any{value}, strings.Count(condition, "?"))...)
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

func (s selection) sql() string {
	return " FROM " + s.source + " WHERE " + strings.Join(s.conditions, " AND ")
}

// through names an index because SQLite, with no statistics, takes a company for a handful of tasks.
func through(index string) string { return "issues INDEXED BY " + index }

// selection reads the tasks through the index that is likely to hold fewest others.
func (c Criteria) selection(companyID string) selection {
	s := selection{source: through(c.index())}.and("company_id = ? AND hidden_at IS NULL", companyID).
		given(c.LabelID, "id IN (SELECT issue_id FROM issue_labels WHERE label_id = ?)")
	return c.uncounted(c.counted(s), companyID)
}

func (c Criteria) index() string {
	switch {
	case c.ParentID != "":
		return "issues_by_parent"
	case c.ProjectID != "":
		return "issues_of_project"
	case c.GoalID != "":
		return "issues_of_goal"
	case c.AssigneeAgentID != "":
		return "issues_by_assignee"
	case c.AssigneeUserID != "":
		return "issues_of_user"
	case c.Unassigned:
		return "issues_unassigned"
	default:
		return "issues_in_groups"
	}
}

// counted narrows by the columns that issues and issue_counts both have.
func (c Criteria) counted(s selection) selection {
	if c.Unassigned {
		s = s.and("coalesce(assignee_agent_id, '') = '' AND coalesce(assignee_user_id, '') = ''")
	}
	return s.among("status", statuses, c.Status, func(i int) any { return statuses[i] }).
		among("priority_rank", priorities, c.Priority, func(rank int) any { return rank }).
		given(c.AssigneeAgentID, "assignee_agent_id = ?").
		given(c.AssigneeUserID, "assignee_user_id = ?").
		given(c.GoalID, "goal_id = ?").
		given(c.ProjectID, "project_id = ?")
}

// uncounted narrows by all that issue_counts knows nothing of.
func (c Criteria) uncounted(s selection, companyID string) selection {
	if c.UpdatedSince.At != 0 {
		s = s.and("updated_at > ?", c.UpdatedSince.At)
	}
	if query := fulltext.Parse(c.Text); !query.Empty() {
		s = s.and(`issue_number IN (
			SELECT entry.issue_number FROM search_index CROSS JOIN search_entries AS entry ON entry.id = search_index.docid
			WHERE search_index MATCH ? AND entry.company_id = ?)`, query.Match(), companyID)
	}
	return s.given(c.ParentID, "parent_id = ?").
		given(c.OriginKind, "origin_kind = ?").
		given(c.OriginKindPrefix, "instr(origin_kind, ?) = 1").
		given(c.OriginID, "origin_id = ?").
		given(c.ParticipantAgentID, `(created_by_agent_id = ? OR assignee_agent_id = ? OR EXISTS (
			SELECT 1 FROM comments WHERE comments.issue_id = issues.id AND comments.author_agent_id = ?))`).
		given(c.DescendantOf, `id IN (WITH RECURSIVE below (id) AS (
			SELECT id FROM issues WHERE parent_id = ?
			UNION SELECT child.id FROM issues AS child JOIN below ON child.parent_id = below.id) SELECT id FROM below)`)
}

// countable reports whether issue_counts can say how many tasks match.
func (c Criteria) countable() bool { return len(c.uncounted(selection{}, "").conditions) == 0 }
