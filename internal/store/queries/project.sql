-- name: SaveProject :exec
INSERT INTO projects (
    id, company_id, name, description, status, lead_agent_id, target_date, color, use_worktrees,
    archived_at, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    name = excluded.name, description = excluded.description, status = excluded.status,
    lead_agent_id = excluded.lead_agent_id, target_date = excluded.target_date, color = excluded.color,
    use_worktrees = excluded.use_worktrees, archived_at = excluded.archived_at,
    updated_at = excluded.updated_at;

-- name: GetProject :one
SELECT * FROM projects WHERE id = ?;

-- name: ListProjects :many
SELECT * FROM projects WHERE company_id = ? ORDER BY rowid;

-- name: DeleteProject :exec
DELETE FROM projects WHERE id = ?;

-- name: CountIssuesOfProject :one
SELECT CAST(coalesce(sum(total), 0) AS INTEGER) AS total, CAST(coalesce(sum(iif(status = 'done', total, 0)), 0) AS INTEGER) AS done
FROM issue_counts
WHERE company_id = ? AND label_id = '' AND status IN ('backlog', 'todo', 'in_progress', 'in_review', 'blocked', 'done') AND project_id = ?;

-- name: ListAgentsIssuesOfProject :many
SELECT * FROM issues
WHERE project_id = ? AND status IN ('todo', 'in_progress', 'in_review', 'blocked') AND assignee_agent_id IS NOT NULL;

-- name: ListRunningRunsOfProject :many
SELECT runs.id FROM runs JOIN issues ON issues.id = runs.issue_id
WHERE runs.status = 'running' AND issues.project_id = ?;

-- name: ClearProjectGoals :exec
DELETE FROM project_goals WHERE project_id = ?;

-- name: AddProjectGoal :exec
INSERT OR IGNORE INTO project_goals (project_id, goal_id) VALUES (?, ?);

-- name: ListGoalsOfProject :many
SELECT goals.* FROM project_goals JOIN goals ON goals.id = project_goals.goal_id
WHERE project_goals.project_id = ? ORDER BY project_goals.rowid;

-- name: SaveProjectWorkspace :exec
INSERT INTO project_workspaces (
    id, company_id, project_id, name, source_type, cwd, repo_url, repo_ref, is_primary, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    name = excluded.name, source_type = excluded.source_type, cwd = excluded.cwd,
    repo_url = excluded.repo_url, repo_ref = excluded.repo_ref, is_primary = excluded.is_primary,
    updated_at = excluded.updated_at;

-- name: ListProjectWorkspaces :many
SELECT * FROM project_workspaces WHERE project_id = ? ORDER BY is_primary DESC, rowid;

-- name: SetPrimaryWorkspace :exec
UPDATE project_workspaces SET is_primary = (id = @id) WHERE project_id = @project_id;

-- name: DeleteProjectWorkspace :exec
DELETE FROM project_workspaces WHERE id = ?;

-- name: ListActiveRoutinesOfProject :many
SELECT id FROM routines WHERE project_id = ? AND status = 'active';

-- name: GetProjectWorkspace :one
SELECT * FROM project_workspaces WHERE id = ?;
