-- name: SaveAccount :exec
INSERT INTO accounts (
    id, provider, method, name, ownership, owner_user_id, status, problem, status_reason, key_id,
    key_store, key_hint, sign_in, max_leases, simulated, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    method = excluded.method, name = excluded.name, status = excluded.status, problem = excluded.problem,
    status_reason = excluded.status_reason, key_id = excluded.key_id,
    key_store = excluded.key_store, key_hint = excluded.key_hint, max_leases = excluded.max_leases,
    updated_at = excluded.updated_at;

-- name: GetAccount :one
SELECT * FROM accounts WHERE id = ?;

-- name: ListAccounts :many
SELECT * FROM accounts ORDER BY rowid;

-- name: SaveGrant :exec
INSERT INTO grants (
    id, account_id, company_id, is_default, revoked_at, created_at
) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    is_default = excluded.is_default, revoked_at = excluded.revoked_at;

-- name: ListGrantsOfCompany :many
SELECT sqlc.embed(grants), sqlc.embed(accounts)
FROM grants JOIN accounts ON accounts.id = grants.account_id
WHERE grants.company_id = ? ORDER BY grants.rowid;

-- name: ListGrantsOfAccount :many
SELECT * FROM grants WHERE account_id = ? ORDER BY rowid;

-- name: InsertStrayKey :exec
INSERT INTO stray_keys (key_id, key_store) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: ListStrayKeys :many
SELECT * FROM stray_keys;

-- name: DeleteStrayKey :exec
DELETE FROM stray_keys WHERE key_id = ?;

-- name: CountRunsOnAccount :one
SELECT count(*) FROM runs WHERE status = 'running' AND account_id = ?;
