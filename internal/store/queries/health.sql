-- name: SetRunLogDays :exec
UPDATE instance SET run_log_days = ?;

-- name: PruneRunLogs :many
UPDATE runs SET log_pruned_at = sqlc.arg(now), stdout_excerpt = NULL, stderr_excerpt = NULL
WHERE id IN (
    SELECT old.id FROM runs AS old
    WHERE old.log_pruned_at IS NULL AND old.started_at IS NOT NULL AND old.finished_at < sqlc.arg(ended_before)
      AND old.status NOT IN ('queued', 'running')
    LIMIT sqlc.arg(most)
)
RETURNING id;

-- name: ListAgentPrograms :many
SELECT agents.name, agents.adapter_type, agents.adapter_config, CAST(coalesce(json_extract(agents.adapter_config, '$.command'), '') AS TEXT) AS command
FROM agents JOIN companies ON companies.id = agents.company_id
WHERE agents.status NOT IN ('terminated', 'pending_approval') AND companies.status != 'archived'
ORDER BY agents.rowid;

-- name: ListKeychainItems :many
SELECT accounts.key_id, accounts.key_store FROM accounts WHERE accounts.key_id IS NOT NULL
UNION ALL SELECT membership.key_id, membership.key_store FROM membership WHERE membership.key_id IS NOT NULL
UNION ALL SELECT environments.key_id, environments.key_store FROM environments WHERE environments.key_id IS NOT NULL
UNION ALL SELECT secrets.key_id, secrets.key_store FROM secrets WHERE secrets.key_id IS NOT NULL
UNION ALL SELECT routine_triggers.key_id, routine_triggers.key_store FROM routine_triggers WHERE routine_triggers.key_id IS NOT NULL;
