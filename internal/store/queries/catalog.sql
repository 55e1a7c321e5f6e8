-- name: SaveProvider :exec
INSERT OR REPLACE INTO providers (
    id, account_id, source, dialect, base_url, free, lists_models, label, origin, revised_at, skip_reason, skip_message
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: GetProvider :one
SELECT sqlc.embed(providers), sqlc.embed(accounts)
FROM providers JOIN accounts ON accounts.id = providers.account_id WHERE providers.id = ?;

-- name: ListProviders :many
SELECT sqlc.embed(providers), sqlc.embed(accounts)
FROM providers JOIN accounts ON accounts.id = providers.account_id ORDER BY accounts.name COLLATE NOCASE, providers.id;

-- name: ListModelsOfAccount :many
SELECT * FROM listed_models WHERE account_id = ? ORDER BY id;

-- name: GetListedModel :one
SELECT * FROM listed_models WHERE account_id = ? AND id = ?;

-- name: DeleteModelsOfAccount :exec
DELETE FROM listed_models WHERE account_id = ?;

-- name: InsertListedModel :exec
INSERT INTO listed_models (
    account_id, id, name, context_tokens, output_tokens, unfit, priced, input, output, cache_read, cache_write
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: GetModelListing :one
SELECT * FROM model_listings WHERE account_id = ?;

-- name: SaveModelListing :exec
INSERT OR REPLACE INTO model_listings (account_id, asked_at, problem) VALUES (?, ?, ?);

-- name: GetMembership :one
SELECT * FROM membership;

-- name: SaveMembership :exec
INSERT OR REPLACE INTO membership (id, base_url, org_id, org_name, email, key_id, key_store, refusal) VALUES (?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteMembership :exec
DELETE FROM membership;

-- name: ReplaceMembershipKey :execrows
UPDATE membership SET key_id = sqlc.narg(new_id), key_store = sqlc.narg(new_store) WHERE key_id = sqlc.arg(old_id);

-- name: ForgetMembershipKey :exec
UPDATE membership SET key_id = NULL, key_store = NULL WHERE key_store = ?;
