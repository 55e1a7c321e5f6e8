-- name: SaveProject :exec
INSERT INTO projects (
    id, company_id, name, description, status, lead_agent_id, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    name = excluded.name, description = excluded.description, status = excluded.status,
    lead_agent_id = excluded.lead_agent_id, updated_at = excluded.updated_at;

-- name: GetProject :one
SELECT * FROM projects WHERE id = ?;

-- name: ListProjects :many
SELECT * FROM projects WHERE company_id = ? ORDER BY rowid;

-- name: SaveProjectWorkspace :exec
INSERT INTO project_workspaces (
    id, project_id, name, cwd, is_primary, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    name = excluded.name, cwd = excluded.cwd, is_primary = excluded.is_primary,
    updated_at = excluded.updated_at;

-- name: ListProjectWorkspaces :many
SELECT * FROM project_workspaces WHERE project_id = ? ORDER BY is_primary DESC, rowid;
