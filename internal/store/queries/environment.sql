-- name: SaveEnvironment :exec
INSERT INTO environments (
    id, name, description, driver, status, config, env_vars, metadata, is_default, key_id, key_store, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    name = excluded.name, description = excluded.description, status = excluded.status, config = excluded.config,
    env_vars = excluded.env_vars, metadata = excluded.metadata, key_id = excluded.key_id, key_store = excluded.key_store,
    updated_at = excluded.updated_at;

-- name: GetEnvironment :one
SELECT * FROM environments WHERE id = ?;

-- name: GetDefaultEnvironment :one
SELECT * FROM environments WHERE is_default;

-- name: SetDefaultEnvironment :exec
UPDATE environments SET is_default = (id = sqlc.arg(id));

-- name: ListEnvironments :many
SELECT * FROM environments ORDER BY rowid;

-- name: DeleteEnvironment :exec
DELETE FROM environments WHERE id = ?;

-- name: ReplaceEnvironmentKey :execrows
UPDATE environments SET key_id = sqlc.narg(new_id), key_store = sqlc.narg(new_store) WHERE key_id = sqlc.arg(old_id);

-- name: ForgetEnvironmentKeys :exec
UPDATE environments SET key_id = NULL, key_store = NULL WHERE key_store = ?;

-- name: ListAgentsInEnvironment :many
SELECT id, company_id, name FROM agents WHERE default_environment_id = ? AND status != 'terminated' ORDER BY rowid;

-- name: SaveLease :exec
INSERT INTO environment_leases (
    id, company_id, environment_id, agent_id, issue_id, heartbeat_run_id, status, lease_policy, provider, provider_lease_id,
    failure_reason, cleanup_status, metadata, acquired_at, last_used_at, expires_at, released_at, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    status = excluded.status, lease_policy = excluded.lease_policy, provider_lease_id = excluded.provider_lease_id,
    failure_reason = excluded.failure_reason, cleanup_status = excluded.cleanup_status, metadata = excluded.metadata,
    last_used_at = excluded.last_used_at, expires_at = excluded.expires_at, released_at = excluded.released_at,
    updated_at = excluded.updated_at;

-- name: GetLease :one
SELECT * FROM environment_leases WHERE id = ?;

-- name: ListLeases :many
SELECT * FROM environment_leases WHERE environment_id = ? ORDER BY id DESC LIMIT ?;

-- name: ListUnfinishedLeases :many
SELECT * FROM environment_leases INDEXED BY environment_leases_unfinished WHERE status IN ('active', 'retained', 'pending_cleanup');
