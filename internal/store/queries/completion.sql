-- name: InsertContract :exec
INSERT INTO completion_contracts (id, issue_id, revision, terms, created_at) VALUES (?, ?, ?, ?, ?);

-- name: GetContract :one
SELECT * FROM completion_contracts WHERE id = ?;

-- name: GetLatestContract :one
SELECT * FROM completion_contracts WHERE issue_id = ? ORDER BY revision DESC LIMIT 1;
