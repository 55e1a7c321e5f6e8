-- name: SaveBudgetPolicy :exec
INSERT INTO budget_policies (
    id, company_id, agent_id, project_id, scope_type, scope_id, metric, window_kind, amount, warn_percent, hard_stop_enabled
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    amount = excluded.amount, warn_percent = excluded.warn_percent, hard_stop_enabled = excluded.hard_stop_enabled;

-- name: GetBudgetPolicy :one
SELECT * FROM budget_policies WHERE id = ?;

-- name: FindBudgetPolicy :one
SELECT * FROM budget_policies WHERE scope_id = ? AND metric = ? AND window_kind = ?;

-- name: ListHardStops :many
SELECT metric, amount, nano_dollars, subscription_tokens, subscription_runs
FROM budget_policies
LEFT JOIN usage_totals ON usage_totals.scope_id = budget_policies.scope_id
    AND usage_totals.window_kind = budget_policies.window_kind
    AND usage_totals.window_start = CASE budget_policies.window_kind
        WHEN 'calendar_day_utc' THEN CAST(@day_start AS INTEGER)
        WHEN 'calendar_month_utc' THEN CAST(@month_start AS INTEGER)
        ELSE 0 END
WHERE amount > 0 AND hard_stop_enabled AND budget_policies.scope_id IN (
    @company_id, @agent_id, @project_id,
    (SELECT issues.project_id FROM runs JOIN issues ON issues.id = runs.issue_id WHERE runs.id = @run_id)
);

-- ListBudgetStandings gives every policy that is in force or still has an incident, with its usage.
-- name: ListBudgetStandings :many
SELECT sqlc.embed(budget_policies),
    CAST(coalesce(agents.name, projects.name, companies.name) AS TEXT) AS scope_name,
    CAST(coalesce(agents.status = 'terminated', FALSE) AS BOOLEAN) AS scope_ended,
    usage_totals.nano_dollars, usage_totals.subscription_tokens, usage_totals.subscription_runs,
    budget_incidents.id AS incident_id
FROM budget_policies
JOIN companies ON companies.id = budget_policies.company_id
LEFT JOIN agents ON agents.id = budget_policies.agent_id
LEFT JOIN projects ON projects.id = budget_policies.project_id
LEFT JOIN budget_incidents ON budget_incidents.policy_id = budget_policies.id AND budget_incidents.status != 'resolved'
LEFT JOIN usage_totals ON usage_totals.scope_id = budget_policies.scope_id
    AND usage_totals.window_kind = budget_policies.window_kind
    AND usage_totals.window_start = CASE budget_policies.window_kind
        WHEN 'calendar_day_utc' THEN CAST(@day_start AS INTEGER)
        WHEN 'calendar_month_utc' THEN CAST(@month_start AS INTEGER)
        ELSE 0 END
WHERE budget_policies.amount > 0 OR budget_incidents.id IS NOT NULL
ORDER BY budget_policies.rowid;

-- name: SetCompanyBudget :exec
UPDATE companies SET budget_monthly_cents = ?, updated_at = ? WHERE id = ?;

-- name: SetAgentBudget :exec
UPDATE agents SET budget_monthly_cents = ?, updated_at = ? WHERE id = ?;

-- name: ListAgentsPausedForBudget :many
SELECT * FROM agents WHERE pause_reason = 'budget';

-- name: SaveBudgetIncident :exec
INSERT INTO budget_incidents (
    id, policy_id, threshold_type, status, window_start, amount_limit, amount_observed, approval_id,
    resolved_at, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    status = excluded.status, resolved_at = excluded.resolved_at, updated_at = excluded.updated_at;

-- name: GetBudgetIncident :one
SELECT * FROM budget_incidents WHERE id = ?;

-- name: GetBudgetIncidentOfApproval :one
SELECT * FROM budget_incidents WHERE approval_id = ?;
