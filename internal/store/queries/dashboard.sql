-- name: DashboardAgents :many
SELECT status, count(*) AS total FROM agents WHERE company_id = ? GROUP BY status;

-- name: DashboardTasks :many
SELECT status, CAST(sum(total) AS INTEGER) AS total FROM issue_counts WHERE company_id = ? AND label_id = '' GROUP BY status;

-- name: DashboardApprovals :one
SELECT count(*) FROM approvals WHERE company_id = ? AND status = 'pending';

-- name: DashboardRuns :many
SELECT * FROM run_counts WHERE company_id = @company_id AND day >= @first_day;

-- name: DashboardWork :many
SELECT runs.id, runs.agent_id, runs.started_at, issues.identifier, issues.title,
    CAST(coalesce(json_extract(runs.usage_json, '$.costUsd'), 0) AS REAL) AS cost_usd
FROM runs LEFT JOIN issues ON issues.id = runs.issue_id
WHERE runs.status = 'running' AND runs.company_id = ? ORDER BY runs.started_at;
