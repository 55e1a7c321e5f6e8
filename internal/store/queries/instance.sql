-- name: GetInstance :one
SELECT * FROM instance;

-- name: SaveInstance :exec
UPDATE instance SET paused = ?, max_concurrent_runs = ?, max_unattended_runs = ?;
