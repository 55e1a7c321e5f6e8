-- name: InsertPermissionRequest :exec
INSERT INTO permission_requests (id, company_id, agent_id, run_id, status, summary, particulars, rule_scope, rule_text, created_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: GetPermissionRequest :one
SELECT * FROM permission_requests WHERE id = ?;

-- name: SettlePermissionRequest :exec
UPDATE permission_requests SET status = ?, particulars = '{}', rule_text = '' WHERE id = ?;

-- name: ListPendingPermissionRequestsOfRun :many
SELECT * FROM permission_requests WHERE run_id = ? AND status = 'pending' ORDER BY created_at, id;

-- name: ListPermissionRequestsUnderRule :many
SELECT * FROM permission_requests
WHERE status = 'pending' AND agent_id = ? AND rule_scope = ? AND rule_text = ? ORDER BY created_at, id;

-- name: ListRunsAwaitingPermission :many
SELECT run_id FROM permission_requests WHERE status = 'pending';

-- name: InsertPermissionRule :exec
INSERT INTO permission_rules (id, agent_id, scope, text, created_at) VALUES (?, ?, ?, ?, ?);

-- name: HasPermissionRule :one
SELECT count(*) > 0 FROM permission_rules WHERE agent_id = ? AND scope = ? AND text = ?;

-- name: ListPermissionRules :many
SELECT * FROM permission_rules WHERE agent_id = ? ORDER BY created_at DESC, id DESC;

-- name: DeletePermissionRule :one
DELETE FROM permission_rules WHERE id = ? AND agent_id = ? RETURNING *;
