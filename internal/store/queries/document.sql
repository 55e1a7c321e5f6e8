-- name: SaveDocument :exec
INSERT INTO documents (
    id, company_id, issue_id, key, title, format, body, latest_revision_id, latest_revision_number,
    created_by_agent_id, created_by_user_id, updated_by_agent_id, updated_by_user_id, created_at,
    updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    title = excluded.title, format = excluded.format, body = excluded.body,
    latest_revision_id = excluded.latest_revision_id,
    latest_revision_number = excluded.latest_revision_number,
    updated_by_agent_id = excluded.updated_by_agent_id,
    updated_by_user_id = excluded.updated_by_user_id, updated_at = excluded.updated_at;

-- name: GetDocument :one
SELECT * FROM documents WHERE issue_id = ? AND key = ?;

-- name: ListDocuments :many
SELECT * FROM documents WHERE issue_id = ? ORDER BY rowid;

-- name: InsertDocumentRevision :exec
INSERT INTO document_revisions (
    id, document_id, revision_number, title, body, change_summary, created_by_agent_id,
    created_by_user_id, created_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: ListDocumentRevisions :many
SELECT * FROM document_revisions WHERE document_id = ? ORDER BY revision_number DESC;

-- name: DeleteDocument :exec
DELETE FROM documents WHERE id = ?;
