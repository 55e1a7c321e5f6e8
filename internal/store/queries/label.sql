-- name: SaveLabel :exec
INSERT INTO labels (id, company_id, name, color, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET name = excluded.name, color = excluded.color, updated_at = excluded.updated_at;

-- name: GetLabel :one
SELECT * FROM labels WHERE id = ?;

-- name: ListLabels :many
SELECT * FROM labels WHERE company_id = ? ORDER BY lower(name), id;

-- name: DeleteLabel :exec
DELETE FROM labels WHERE id = ?;

-- name: ListLabelsOfIssues :many
SELECT issue_labels.issue_id, sqlc.embed(labels) FROM issue_labels JOIN labels ON labels.id = issue_labels.label_id
WHERE issue_labels.issue_id IN (sqlc.slice('ids')) ORDER BY lower(labels.name), labels.id;

-- name: InsertIssueLabel :exec
INSERT INTO issue_labels (issue_id, label_id) VALUES (?, ?) ON CONFLICT DO NOTHING;

-- name: DeleteIssueLabels :exec
DELETE FROM issue_labels WHERE issue_id = ?;
