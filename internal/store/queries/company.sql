-- name: SaveCompany :exec
INSERT INTO companies (
    id, name, description, status, issue_prefix, issue_counter, budget_monthly_cents,
    default_responsible_user_id, require_board_approval_for_new_agents, simulated, created_at,
    updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    name = excluded.name, description = excluded.description, status = excluded.status,
    budget_monthly_cents = excluded.budget_monthly_cents,
    default_responsible_user_id = excluded.default_responsible_user_id,
    require_board_approval_for_new_agents = excluded.require_board_approval_for_new_agents,
    updated_at = excluded.updated_at;

-- name: GetCompany :one
SELECT * FROM companies WHERE id = ?;

-- name: ListCompanies :many
SELECT * FROM companies ORDER BY rowid;

-- name: IssuePrefixTaken :one
SELECT count(*) > 0 FROM companies WHERE issue_prefix = ?;

-- name: TakeIssueNumber :one
UPDATE companies SET issue_counter = issue_counter + 1 WHERE id = ? RETURNING issue_prefix, issue_counter;

-- name: CountCompanyRecords :many
SELECT companies.id,
    (SELECT count(*) FROM agents WHERE agents.company_id = companies.id) AS agent_count,
    (SELECT count(*) FROM issues WHERE issues.company_id = companies.id) AS issue_count
FROM companies;
