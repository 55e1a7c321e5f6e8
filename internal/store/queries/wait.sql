-- name: SaveWait :exec
INSERT INTO waits (
    issue_id, company_id, kind, message, provider, until, since
) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (issue_id) DO UPDATE SET
    kind = excluded.kind, message = excluded.message, provider = excluded.provider,
    until = excluded.until, since = excluded.since;

-- name: GetWait :one
SELECT * FROM waits WHERE issue_id = ?;

-- name: ListWaitsOfIssues :many
SELECT * FROM waits WHERE issue_id IN (sqlc.slice('ids'));

-- name: ListWaitsOfKind :many
SELECT * FROM waits WHERE kind = ? ORDER BY since;

-- name: DeleteWait :execrows
DELETE FROM waits WHERE issue_id = ?;
