-- name: SaveSecret :exec
INSERT INTO secrets (
    id, company_id, key, name, description, status, latest_version, key_id, key_store, last_rotated_at,
    created_by_user_id, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    key = excluded.key, name = excluded.name, description = excluded.description,
    status = excluded.status, latest_version = excluded.latest_version, key_id = excluded.key_id,
    key_store = excluded.key_store, last_rotated_at = excluded.last_rotated_at,
    updated_at = excluded.updated_at;

-- name: GetSecret :one
SELECT * FROM secrets WHERE id = ?;

-- name: ListSecrets :many
SELECT * FROM secrets WHERE company_id = ? ORDER BY name COLLATE NOCASE;

-- name: DeleteSecret :exec
DELETE FROM secrets WHERE id = ?;

-- name: ForgetSecretValues :exec
UPDATE secrets SET key_id = NULL, key_store = NULL WHERE key_store = ?;
