-- name: GetLatestAgentComment :one
SELECT * FROM comments WHERE issue_id = ? AND author_agent_id IS NOT NULL ORDER BY position DESC LIMIT 1;

-- name: GetLatestWorker :one
SELECT agent_id FROM activity WHERE entity_id = ? AND action = 'issue.checked_out' ORDER BY rowid DESC LIMIT 1;
