-- name: InsertActivity :exec
INSERT INTO activity (
    id, company_id, actor_type, actor_id, action, entity_type, entity_id, agent_id, run_id,
    responsible_user_id, details, created_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: GetActivityPosition :one
SELECT CAST(rowid AS INTEGER) FROM activity WHERE id = ? AND company_id = ?;

-- name: ListActivity :many
SELECT * FROM activity
WHERE company_id = @company_id AND rowid < CAST(@before AS INTEGER)
  AND (CAST(@entity_type AS TEXT) = '' OR entity_type = @entity_type)
ORDER BY rowid DESC LIMIT @row_limit;

-- name: ListActivityOfAgent :many
SELECT * FROM activity
WHERE agent_id = @agent_id AND +company_id = CAST(@company_id AS TEXT) AND rowid < CAST(@before AS INTEGER)
  AND (CAST(@entity_type AS TEXT) = '' OR entity_type = @entity_type)
ORDER BY rowid DESC LIMIT @row_limit;

-- name: ListActivityOfEntity :many
SELECT * FROM activity
WHERE entity_id = @entity_id AND +company_id = CAST(@company_id AS TEXT) AND rowid < CAST(@before AS INTEGER)
  AND (CAST(@agent_id AS TEXT) = '' OR agent_id = @agent_id)
  AND (CAST(@entity_type AS TEXT) = '' OR entity_type = @entity_type)
ORDER BY rowid DESC LIMIT @row_limit;
