-- name: SaveIssue :exec
INSERT INTO issues (
    id, company_id, identifier, issue_number, title, title_key, description, status, priority,
    priority_rank, work_mode, project_id, goal_id, parent_id, assignee_agent_id, assignee_user_id,
    checkout_run_id, execution_run_id, execution_locked_at, created_by_agent_id, created_by_user_id,
    responsible_user_id, origin_kind, origin_id, origin_run_id, request_depth,
    billing_code, unblock_descriptor, idempotency_key, started_at, completed_at, cancelled_at,
    hidden_at, last_activity_at, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    title = excluded.title, title_key = excluded.title_key, description = excluded.description,
    status = excluded.status, priority = excluded.priority, priority_rank = excluded.priority_rank,
    work_mode = excluded.work_mode, project_id = excluded.project_id, goal_id = excluded.goal_id,
    parent_id = excluded.parent_id, assignee_agent_id = excluded.assignee_agent_id,
    assignee_user_id = excluded.assignee_user_id, checkout_run_id = excluded.checkout_run_id,
    execution_run_id = excluded.execution_run_id,
    execution_locked_at = excluded.execution_locked_at,
    responsible_user_id = excluded.responsible_user_id, request_depth = excluded.request_depth,
    billing_code = excluded.billing_code,
    unblock_descriptor = excluded.unblock_descriptor, started_at = excluded.started_at,
    completed_at = excluded.completed_at, cancelled_at = excluded.cancelled_at,
    hidden_at = excluded.hidden_at, last_activity_at = excluded.last_activity_at,
    updated_at = excluded.updated_at;

-- name: GetIssue :one
SELECT * FROM issues WHERE id = ?;

-- name: GetIssueByIdentifier :one
SELECT * FROM issues WHERE identifier = ?;

-- name: GetIssueByIdempotencyKey :one
SELECT * FROM issues WHERE company_id = ? AND idempotency_key = ?;

-- name: ListIssuesByID :many
SELECT * FROM issues WHERE id IN (sqlc.slice('ids'));

-- name: ListIssuesInListOrder :many
SELECT * FROM issues INDEXED BY issues_in_list_order WHERE company_id = ? AND hidden_at IS NULL
ORDER BY priority_rank, last_activity_at DESC, issue_number DESC LIMIT ? OFFSET ?;

-- name: ListRecentIssuesByTitle :many
SELECT * FROM issues
WHERE company_id = ? AND title_key = ? AND created_at > ? AND hidden_at IS NULL
  AND status NOT IN ('done', 'cancelled');

-- name: ListChildIssues :many
SELECT * FROM issues WHERE parent_id = ? AND hidden_at IS NULL ORDER BY issue_number;

-- name: CountOpenChildIssues :one
SELECT count(*) FROM issues
WHERE parent_id = ? AND hidden_at IS NULL AND status NOT IN ('done', 'cancelled');

-- name: ListOpenIssuesOfAgent :many
SELECT * FROM issues
WHERE assignee_agent_id = ? AND status IN ('backlog', 'todo', 'in_progress', 'in_review', 'blocked') AND hidden_at IS NULL
ORDER BY priority_rank, issue_number;

-- name: ListIssuesHeldByRun :many
SELECT * FROM issues WHERE execution_run_id = ?;

-- name: TouchIssue :exec
UPDATE issues SET last_activity_at = @now, updated_at = @now WHERE id = @id;

-- name: ListBlockers :many
SELECT issues.* FROM issue_blockers JOIN issues ON issues.id = issue_blockers.blocker_id
WHERE issue_blockers.issue_id = ? ORDER BY issues.issue_number;

-- name: ListBlockedIssues :many
SELECT issues.* FROM issue_blockers JOIN issues ON issues.id = issue_blockers.issue_id
WHERE issue_blockers.blocker_id = ? ORDER BY issues.issue_number;

-- name: InsertBlocker :exec
INSERT INTO issue_blockers (issue_id, blocker_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: DeleteBlockers :exec
DELETE FROM issue_blockers WHERE issue_id = ?;
