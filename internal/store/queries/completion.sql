-- name: InsertContract :exec
INSERT INTO completion_contracts (id, issue_id, revision, terms, created_at) VALUES (?, ?, ?, ?, ?);

-- name: GetContract :one
SELECT * FROM completion_contracts WHERE id = ?;

-- name: GetLatestContract :one
SELECT * FROM completion_contracts WHERE issue_id = ? ORDER BY revision DESC LIMIT 1;

-- name: RunHasAnswered :one
SELECT count(*) > 0 FROM comments
WHERE issue_id = @issue_id AND created_by_run_id = @run_id AND coalesce(client_request_id, '') NOT LIKE CAST(@progress AS TEXT);
