-- name: InsertAttachment :exec
INSERT INTO attachments (
    id, company_id, issue_id, issue_comment_id, content_type, byte_size, sha256, original_filename,
    created_by_agent_id, created_by_user_id, created_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: GetAttachment :one
SELECT * FROM attachments WHERE id = ?;

-- name: ListAttachments :many
SELECT * FROM attachments WHERE issue_id = ? ORDER BY rowid;

-- name: LinkAttachment :execrows
UPDATE attachments SET issue_comment_id = ? WHERE id = ? AND issue_id = ?;

-- name: DeleteAttachment :exec
DELETE FROM attachments WHERE id = ?;
