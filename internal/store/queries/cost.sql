-- name: InsertCostEvent :exec
INSERT INTO cost_events (
    id, company_id, agent_id, issue_id, project_id, heartbeat_run_id, provider, model, billing_type,
    input_tokens, cached_input_tokens, cache_write_tokens, output_tokens, nano_dollars,
    unknown_model, estimated, occurred_at, created_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: CompanySpend :one
SELECT CAST(coalesce(sum(nano_dollars), 0) AS INTEGER) FROM cost_events
WHERE company_id = @company_id AND occurred_at >= @since AND occurred_at <= @until;

-- name: AddUsage :exec
INSERT INTO usage_totals (
    scope_id, window_kind, window_start, company_id, agent_id, project_id, nano_dollars, subscription_tokens, subscription_runs
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (scope_id, window_kind, window_start) DO UPDATE SET
    nano_dollars = nano_dollars + excluded.nano_dollars,
    subscription_tokens = subscription_tokens + excluded.subscription_tokens,
    subscription_runs = subscription_runs + excluded.subscription_runs;

-- name: GetUsage :one
SELECT nano_dollars, subscription_tokens, subscription_runs FROM usage_totals
WHERE scope_id = ? AND window_kind = ? AND window_start = ?;

-- name: RunTotals :one
SELECT CAST(coalesce(sum(input_tokens), 0) AS INTEGER) AS input_tokens,
    CAST(coalesce(sum(cached_input_tokens), 0) AS INTEGER) AS cached_input_tokens,
    CAST(coalesce(sum(cache_write_tokens), 0) AS INTEGER) AS cache_write_tokens,
    CAST(coalesce(sum(output_tokens), 0) AS INTEGER) AS output_tokens,
    CAST(coalesce(sum(nano_dollars), 0) AS INTEGER) AS nano_dollars,
    CAST(coalesce(max(unknown_model), FALSE) AS BOOLEAN) AS unknown_model
FROM cost_events WHERE heartbeat_run_id = ?;

-- name: IssueTotals :one
SELECT CAST(coalesce(sum(input_tokens), 0) AS INTEGER) AS input_tokens,
    CAST(coalesce(sum(cached_input_tokens), 0) AS INTEGER) AS cached_input_tokens,
    CAST(coalesce(sum(cache_write_tokens), 0) AS INTEGER) AS cache_write_tokens,
    CAST(coalesce(sum(output_tokens), 0) AS INTEGER) AS output_tokens,
    CAST(coalesce(sum(nano_dollars), 0) AS INTEGER) AS nano_dollars,
    CAST(coalesce(max(unknown_model), FALSE) AS BOOLEAN) AS unknown_model
FROM cost_events WHERE issue_id = ?;

-- ListSpend sums a period as finely as any report needs, so that one reading serves them all.
-- name: ListSpend :many
SELECT CAST(occurred_at / 86400000 AS INTEGER) AS day_number,
    heartbeat_run_id, agent_id, project_id, issue_id, provider, model, billing_type,
    CAST(sum(input_tokens) AS INTEGER) AS input_tokens,
    CAST(sum(cached_input_tokens) AS INTEGER) AS cached_input_tokens,
    CAST(sum(cache_write_tokens) AS INTEGER) AS cache_write_tokens,
    CAST(sum(output_tokens) AS INTEGER) AS output_tokens,
    CAST(sum(nano_dollars) AS INTEGER) AS nano_dollars,
    CAST(max(unknown_model) AS BOOLEAN) AS unknown_model
FROM cost_events WHERE company_id = @company_id AND occurred_at >= @since AND occurred_at <= @until
GROUP BY day_number, heartbeat_run_id, agent_id, project_id, issue_id, provider, model, billing_type;

-- name: ListAgentSpend :many
SELECT * FROM agent_spend WHERE company_id = ?;

-- name: ListUnknownModels :many
SELECT DISTINCT provider, model FROM cost_events WHERE unknown_model;

-- name: SavePriceOverride :exec
INSERT INTO price_overrides (
    provider, model, input, cache_read, cache_write, cache_write_hour, output
) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (provider, model) DO UPDATE SET
    input = excluded.input, cache_read = excluded.cache_read, cache_write = excluded.cache_write,
    cache_write_hour = excluded.cache_write_hour, output = excluded.output;

-- name: ListPriceOverrides :many
SELECT * FROM price_overrides;

-- name: DeletePriceOverride :exec
DELETE FROM price_overrides WHERE provider = ? AND model = ?;
