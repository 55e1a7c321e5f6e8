-- name: InsertComment :exec
INSERT INTO comments (
    id, company_id, issue_id, position, body, author_type, author_agent_id, author_user_id,
    on_behalf_of_user_id, created_by_run_id, client_request_id, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: GetComment :one
SELECT * FROM comments WHERE id = ? AND issue_id = ?;

-- name: GetLatestComment :one
SELECT * FROM comments WHERE issue_id = ? ORDER BY position DESC LIMIT 1;

-- name: GetCommentByRequestID :one
SELECT * FROM comments WHERE issue_id = ? AND client_request_id = ?;

-- name: ListCommentsAfter :many
SELECT * FROM comments WHERE issue_id = ? AND position > ? ORDER BY position LIMIT ?;

-- name: ListCommentsBefore :many
SELECT * FROM comments WHERE issue_id = ? AND position < ? ORDER BY position DESC LIMIT ?;

-- name: RunHasCommented :one
SELECT count(*) > 0 FROM comments WHERE issue_id = ? AND created_by_run_id = ?;
