-- name: SaveWake :exec
INSERT INTO wakes (
    id, company_id, agent_id, issue_id, status, source, trigger_detail, reason, payload, comment_id,
    approval_id, responsible_user_id, addressed, from_user, by_agents, chain_id, follow_up, fresh_session,
    failures, delays, retry_of_run_id, not_before, run_id, created_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    status = excluded.status, source = excluded.source, trigger_detail = excluded.trigger_detail,
    reason = excluded.reason, payload = excluded.payload, comment_id = excluded.comment_id,
    approval_id = excluded.approval_id, responsible_user_id = excluded.responsible_user_id,
    addressed = excluded.addressed, from_user = excluded.from_user, by_agents = excluded.by_agents,
    chain_id = excluded.chain_id, follow_up = excluded.follow_up, fresh_session = excluded.fresh_session,
    failures = excluded.failures, delays = excluded.delays,
    retry_of_run_id = excluded.retry_of_run_id, not_before = excluded.not_before,
    run_id = excluded.run_id;

-- name: GetWake :one
SELECT * FROM wakes WHERE id = ?;

-- name: GetPendingWake :one
SELECT * FROM wakes
WHERE status = 'pending' AND agent_id = @agent_id AND coalesce(issue_id, '') = CAST(@issue_id AS TEXT);

-- name: ListPendingWakes :many
SELECT * FROM wakes WHERE status = 'pending' ORDER BY created_at, rowid;

-- ListQueue gives every pending wake with all that decides whether it can start.
-- name: ListQueue :many
SELECT sqlc.embed(wakes),
    agents.name AS agent_name, agents.status AS agent_status,
    CAST(coalesce(json_extract(agents.runtime_config, '$.heartbeat.maxConcurrentRuns'), 0) AS INTEGER) AS agent_max_runs,
    CAST(json_extract(agents.runtime_config, '$.heartbeat.wakeOnDemand') IS 0 AS BOOLEAN) AS timer_only,
    companies.status AS company_status,
    issues.status AS issue_status, issues.assignee_agent_id, issues.hidden_at,
    coalesce(chains.runs, 0) AS chain_runs, coalesce(task_tallies.runs, 0) AS tally_runs,
    coalesce(task_tallies.status, '') AS tally_status, coalesce(task_tallies.runs_in_status, 0) AS tally_runs_in_status,
    coalesce(task_tallies.generation, 0) AS tally_generation,
    CAST(issues.unblock_descriptor IS NOT NULL AS BOOLEAN) AS asks_for_action,
    CAST(coalesce(issues.execution_run_id, (
        SELECT runs.id FROM runs WHERE runs.issue_id = wakes.issue_id AND runs.status = 'running'
    ), '') AS TEXT) AS holding_run_id,
    project_workspaces.cwd AS project_folder, projects.archived_at AS project_archived_at,
    CAST(coalesce(projects.use_worktrees OR worktrees.project_id = projects.id, FALSE) AS BOOLEAN) AS in_worktree,
    waits.kind AS wait_kind, waits.message AS wait_message,
    CAST(coalesce((
        SELECT group_concat(blocker.identifier || iif(blocker.status = 'cancelled', ' (cancelled)', ''), ', ')
        FROM issue_blockers JOIN issues AS blocker ON blocker.id = issue_blockers.blocker_id
        WHERE issue_blockers.issue_id = wakes.issue_id AND blocker.status != 'done'
    ), '') AS TEXT) AS open_blockers
FROM wakes
JOIN agents ON agents.id = wakes.agent_id
JOIN companies ON companies.id = wakes.company_id
LEFT JOIN issues ON issues.id = wakes.issue_id
LEFT JOIN projects ON projects.id = issues.project_id
LEFT JOIN worktrees ON worktrees.issue_id = wakes.issue_id
LEFT JOIN project_workspaces ON project_workspaces.project_id = issues.project_id AND project_workspaces.is_primary
LEFT JOIN chains ON chains.id = wakes.chain_id
LEFT JOIN task_tallies ON task_tallies.issue_id = wakes.issue_id
LEFT JOIN waits ON waits.issue_id = wakes.issue_id
WHERE wakes.status = 'pending'
ORDER BY coalesce(issues.priority_rank, 2), wakes.created_at, wakes.rowid;

-- name: InsertWakeReceipt :exec
INSERT INTO wake_receipts (
    agent_id, idempotency_key, wake_id
) VALUES (?, ?, ?);

-- name: GetWakeByReceipt :one
SELECT wakes.* FROM wake_receipts JOIN wakes ON wakes.id = wake_receipts.wake_id
WHERE wake_receipts.agent_id = ? AND wake_receipts.idempotency_key = ?;
