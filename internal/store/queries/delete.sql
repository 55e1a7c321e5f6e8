-- name: DeleteCompany :exec
DELETE FROM companies WHERE id = ?;

-- name: DeleteAgent :exec
DELETE FROM agents WHERE id = ?;

-- name: DeleteAccount :exec
DELETE FROM accounts WHERE id = ?;

-- name: ListRunIDsOfAgent :many
SELECT id FROM runs WHERE agent_id = ?;

-- name: ListAttachmentIDsOfCompany :many
SELECT attachments.id FROM issues JOIN attachments ON attachments.issue_id = issues.id WHERE issues.company_id = ?;

-- name: InsertStrayFile :exec
INSERT INTO stray_files (path) VALUES (?) ON CONFLICT DO NOTHING;

-- name: ListStrayFiles :many
SELECT path FROM stray_files;

-- name: DeleteStrayFile :exec
DELETE FROM stray_files WHERE path = ?;
