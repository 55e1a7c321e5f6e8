-- name: InsertCostEvent :exec
INSERT INTO cost_events (
    id, company_id, agent_id, issue_id, project_id, heartbeat_run_id, provider, model, billing_type,
    input_tokens, cached_input_tokens, cache_write_tokens, output_tokens, nano_dollars,
    unknown_model, estimated, occurred_at, created_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: CompanySpend :one
SELECT CAST(coalesce(sum(nano_dollars), 0) AS INTEGER) FROM cost_events
WHERE company_id = @company_id AND occurred_at >= @since AND occurred_at <= @until;

-- name: AgentSpend :one
SELECT CAST(coalesce(sum(nano_dollars), 0) AS INTEGER) FROM cost_events
WHERE agent_id = @agent_id AND occurred_at >= @since;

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

-- name: TotalsByAgent :many
SELECT cost_events.agent_id, agents.name AS agent_name,
    CAST(coalesce(sum(input_tokens), 0) AS INTEGER) AS input_tokens,
    CAST(coalesce(sum(cached_input_tokens), 0) AS INTEGER) AS cached_input_tokens,
    CAST(coalesce(sum(cache_write_tokens), 0) AS INTEGER) AS cache_write_tokens,
    CAST(coalesce(sum(output_tokens), 0) AS INTEGER) AS output_tokens,
    CAST(coalesce(sum(nano_dollars), 0) AS INTEGER) AS nano_dollars,
    CAST(coalesce(max(unknown_model), FALSE) AS BOOLEAN) AS unknown_model,
    count(DISTINCT CASE WHEN billing_type = 'metered_api' THEN heartbeat_run_id END) AS api_run_count,
    count(DISTINCT CASE WHEN billing_type = 'subscription_included' THEN heartbeat_run_id END) AS subscription_run_count
FROM cost_events JOIN agents ON agents.id = cost_events.agent_id
WHERE cost_events.company_id = @company_id AND occurred_at >= @since AND occurred_at <= @until
GROUP BY cost_events.agent_id ORDER BY nano_dollars DESC;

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
