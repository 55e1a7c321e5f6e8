-- name: GetChain :one
SELECT * FROM chains WHERE id = ?;

-- name: SaveChain :exec
INSERT INTO chains (id, company_id, runs, hires, approval_id) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET runs = excluded.runs, hires = excluded.hires, approval_id = excluded.approval_id;

-- name: ListStoppedChains :many
SELECT sqlc.embed(chains), sqlc.embed(approvals)
FROM chains JOIN approvals ON approvals.id = chains.approval_id
WHERE chains.approval_id IS NOT NULL;

-- name: GetChainOfRun :one
SELECT wakes.chain_id, runs.issue_id FROM runs JOIN wakes ON wakes.id = runs.wakeup_request_id WHERE runs.id = ?;

-- name: GetTaskTally :one
SELECT * FROM task_tallies WHERE issue_id = ?;

-- name: SaveTaskTally :exec
INSERT INTO task_tallies (issue_id, runs, status, runs_in_status, generation) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (issue_id) DO UPDATE SET
    runs = excluded.runs, status = excluded.status, runs_in_status = excluded.runs_in_status, generation = excluded.generation;

-- name: DeleteTaskTally :exec
DELETE FROM task_tallies WHERE issue_id = ?;
