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

-- A task with no goal of its own serves those of its project.
-- name: CountIssuesOfGoal :one
SELECT count(*) AS total, CAST(coalesce(sum(status = 'done'), 0) AS INTEGER) AS done
FROM (
    SELECT own.status, own.hidden_at FROM issues AS own WHERE own.goal_id = CAST(@goal_id AS TEXT)
    UNION ALL
    SELECT shared.status, shared.hidden_at
    FROM project_goals JOIN issues AS shared ON shared.project_id = project_goals.project_id
    WHERE project_goals.goal_id = CAST(@goal_id AS TEXT) AND shared.goal_id IS NULL
) AS serving
WHERE status != 'cancelled' AND hidden_at IS NULL;
