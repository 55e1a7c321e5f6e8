-- name: SaveGoal :exec
INSERT INTO goals (
    id, company_id, title, description, level, status, parent_id, owner_agent_id, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    title = excluded.title, description = excluded.description, level = excluded.level,
    status = excluded.status, parent_id = excluded.parent_id,
    owner_agent_id = excluded.owner_agent_id, updated_at = excluded.updated_at;

-- name: GetGoal :one
SELECT * FROM goals WHERE id = ?;

-- name: ListGoals :many
SELECT * FROM goals WHERE company_id = ? ORDER BY rowid;

-- name: ListActiveCompanyGoals :many
SELECT * FROM goals WHERE company_id = ? AND level = 'company' AND status = 'active' ORDER BY rowid;

-- name: MoveSubgoals :exec
UPDATE goals SET parent_id = sqlc.narg(new_parent_id), updated_at = @now WHERE parent_id = @old_parent_id;

-- name: DeleteGoal :exec
DELETE FROM goals WHERE id = ?;

-- A task serves its own goal, or else those of its project, and every goal above them.
-- name: CountIssuesOfGoal :one
WITH RECURSIVE below AS (
    SELECT goals.id FROM goals WHERE goals.id = @goal_id
    UNION SELECT goals.id FROM goals JOIN below ON goals.parent_id = below.id
)
SELECT CAST(coalesce(sum(counts.total), 0) AS INTEGER) AS total,
    CAST(coalesce(sum(iif(counts.status = 'done', counts.total, 0)), 0) AS INTEGER) AS done
FROM issue_counts AS counts
WHERE counts.company_id = @company_id AND counts.label_id = '' AND counts.status != 'cancelled' AND (
    counts.goal_id IN (SELECT below.id FROM below)
    OR (counts.goal_id = '' AND counts.project_id IN (
        SELECT project_goals.project_id FROM project_goals JOIN below ON below.id = project_goals.goal_id)));
