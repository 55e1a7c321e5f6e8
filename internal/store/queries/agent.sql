-- name: SaveAgent :exec
INSERT INTO agents (
    id, company_id, name, url_key, role, title, icon, status, reports_to, capabilities,
    adapter_type, adapter_config, runtime_config, budget_monthly_cents, pause_reason, paused_at,
    error_reason, can_create_agents, can_create_skills, can_assign_tasks, instructions_entry_file,
    last_heartbeat_at, next_timer_at, metadata, created_at, updated_at, default_environment_id
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    name = excluded.name, url_key = excluded.url_key, role = excluded.role, title = excluded.title,
    icon = excluded.icon, status = excluded.status, reports_to = excluded.reports_to,
    capabilities = excluded.capabilities, adapter_type = excluded.adapter_type,
    adapter_config = excluded.adapter_config, runtime_config = excluded.runtime_config,
    budget_monthly_cents = excluded.budget_monthly_cents, pause_reason = excluded.pause_reason,
    paused_at = excluded.paused_at, error_reason = excluded.error_reason,
    can_create_agents = excluded.can_create_agents, can_create_skills = excluded.can_create_skills,
    can_assign_tasks = excluded.can_assign_tasks,
    instructions_entry_file = excluded.instructions_entry_file,
    last_heartbeat_at = excluded.last_heartbeat_at, next_timer_at = excluded.next_timer_at,
    metadata = excluded.metadata, updated_at = excluded.updated_at,
    default_environment_id = excluded.default_environment_id;

-- name: GetAgent :one
SELECT * FROM agents WHERE id = ?;

-- name: GetAgentByURLKey :one
SELECT * FROM agents WHERE company_id = ? AND url_key = ?;

-- name: ListAgents :many
SELECT * FROM agents WHERE company_id = ? ORDER BY rowid;

-- name: ListAgentsWithTimers :many
SELECT * FROM agents WHERE next_timer_at IS NOT NULL;

-- name: MoveReports :exec
UPDATE agents SET reports_to = @new_manager WHERE reports_to = @old_manager;

-- name: SaveAgentKey :exec
INSERT INTO agent_keys (
    id, agent_id, name, token_hash, responsible_user_id, revoked_at, created_at
) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    revoked_at = excluded.revoked_at;

-- name: GetAgentKey :one
SELECT * FROM agent_keys WHERE id = ? AND agent_id = ?;

-- name: GetAgentKeyByHash :one
SELECT * FROM agent_keys WHERE token_hash = ? AND revoked_at IS NULL;

-- name: ListAgentKeys :many
SELECT * FROM agent_keys WHERE agent_id = ? ORDER BY rowid;

-- name: InsertHireReceipt :exec
INSERT INTO hire_receipts (
    run_id, fingerprint, agent_id, approval_id
) VALUES (?, ?, ?, ?);

-- name: GetHireReceipt :one
SELECT * FROM hire_receipts WHERE run_id = ? AND fingerprint = ?;

-- ListManagers gives an agent's chain of command, nearest first.
-- name: ListManagers :many
WITH RECURSIVE chain (id, depth) AS (
    SELECT start.reports_to, 1 FROM agents AS start WHERE start.id = ?
    UNION ALL
    SELECT above.reports_to, chain.depth + 1 FROM agents AS above JOIN chain ON above.id = chain.id
)
SELECT agents.id, agents.name, agents.role, agents.title
FROM chain JOIN agents ON agents.id = chain.id ORDER BY chain.depth;
