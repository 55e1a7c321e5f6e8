-- name: InsertActivity :exec
INSERT INTO activity (
    id, company_id, actor_type, actor_id, action, entity_type, entity_id, agent_id, run_id,
    responsible_user_id, details, created_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: ListActivity :many
SELECT * FROM activity
WHERE company_id = @company_id
  AND (CAST(@agent_id AS TEXT) = '' OR agent_id = @agent_id)
  AND (CAST(@entity_type AS TEXT) = '' OR entity_type = @entity_type)
ORDER BY rowid DESC LIMIT @row_limit;

-- name: ListActivityOfEntity :many
SELECT * FROM activity
WHERE entity_id = @entity_id AND +company_id = CAST(@company_id AS TEXT)
  AND (CAST(@agent_id AS TEXT) = '' OR agent_id = @agent_id)
  AND (CAST(@entity_type AS TEXT) = '' OR entity_type = @entity_type)
ORDER BY rowid DESC LIMIT @row_limit;
