-- name: SaveInteraction :exec
INSERT INTO interactions (
    id, company_id, issue_id, kind, status, title, summary, payload, result, continuation_policy,
    resolver_policy, source_run_id, created_by_agent_id, addressee_user_id, idempotency_key,
    created_by_user_id, resolved_by_agent_id, resolved_by_user_id, resolved_at, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    status = excluded.status, title = excluded.title, summary = excluded.summary,
    payload = excluded.payload, result = excluded.result,
    continuation_policy = excluded.continuation_policy, resolver_policy = excluded.resolver_policy,
    resolved_by_user_id = excluded.resolved_by_user_id, resolved_at = excluded.resolved_at,
    resolved_by_agent_id = excluded.resolved_by_agent_id, updated_at = excluded.updated_at;

-- name: GetInteraction :one
SELECT * FROM interactions WHERE id = ?;

-- name: ListInteractions :many
SELECT * FROM interactions WHERE issue_id = ? ORDER BY rowid;

-- name: GetPendingConnectionCard :one
SELECT * FROM interactions WHERE issue_id = ? AND kind = 'connection_intent' AND status = 'pending';

-- name: GetInteractionByKey :one
SELECT * FROM interactions WHERE issue_id = ? AND idempotency_key = ?;

-- name: ListPendingAsks :many
SELECT * FROM interactions WHERE issue_id = ? AND kind != 'connection_intent' AND status = 'pending' ORDER BY rowid;

-- name: ListLatestAsks :many
SELECT * FROM interactions WHERE issue_id = ? AND kind != 'connection_intent' ORDER BY updated_at DESC, rowid DESC LIMIT ?;
