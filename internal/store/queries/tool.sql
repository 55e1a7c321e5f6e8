-- name: ListDisabledTools :many
SELECT * FROM disabled_tools WHERE company_id IS NULL OR company_id = ?;

-- name: DisableTools :exec
INSERT INTO disabled_tools (company_id, switch) VALUES (?, ?);

-- name: EnableTools :exec
DELETE FROM disabled_tools WHERE company_id IS ? AND switch = ?;
