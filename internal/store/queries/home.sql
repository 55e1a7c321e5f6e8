-- name: GetHome :one
SELECT * FROM home;

-- name: SetHome :exec
UPDATE home SET path = ?, identity = ?;

-- name: SetAccountsUnchecked :exec
UPDATE home SET accounts_unchecked = ?;

-- name: HasAnyCompany :one
SELECT count(*) > 0 FROM companies;

-- name: ForgetStrayKeys :exec
DELETE FROM stray_keys;

-- name: ForgetStrayWorktrees :exec
DELETE FROM stray_worktrees;

-- name: ForgetStrayFiles :exec
DELETE FROM stray_files;

-- name: ListUsedKeys :many
SELECT CAST(key_id AS TEXT) FROM used_keys WHERE key_id IS NOT NULL;

-- name: BorrowKey :exec
INSERT INTO borrowed_keys (key_id) VALUES (?) ON CONFLICT DO NOTHING;

-- name: ListBorrowedKeys :many
SELECT key_id FROM borrowed_keys;

-- name: ReturnBorrowedKey :exec
DELETE FROM borrowed_keys WHERE key_id = ?;

-- name: ReplaceAccountKey :execrows
UPDATE accounts SET key_id = sqlc.narg(new_id), key_store = sqlc.narg(new_store) WHERE key_id = sqlc.arg(old_id);

-- name: ReplaceSecretKey :execrows
UPDATE secrets SET key_id = sqlc.narg(new_id), key_store = sqlc.narg(new_store) WHERE key_id = sqlc.arg(old_id);

-- name: ReplaceWebhookKey :execrows
UPDATE routine_triggers SET key_id = sqlc.narg(new_id), key_store = sqlc.narg(new_store) WHERE key_id = sqlc.arg(old_id);

-- name: MoveRunFolders :exec
UPDATE runs SET folder = CAST(sqlc.arg(new_path) AS TEXT) || substr(folder, length(CAST(sqlc.arg(old_path) AS TEXT)) + 1)
WHERE instr(folder, CAST(sqlc.arg(old_path) AS TEXT)) = 1;
