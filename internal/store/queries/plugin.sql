-- name: SavePlugin :exec
INSERT INTO plugins (
    id, plugin_key, package_name, package_path, folder, manifest_json, status, install_order, last_error, installed_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    package_name = excluded.package_name, package_path = excluded.package_path, folder = excluded.folder,
    manifest_json = excluded.manifest_json, status = excluded.status, last_error = excluded.last_error, updated_at = excluded.updated_at;

-- name: FindPlugin :one
SELECT * FROM plugins WHERE id = sqlc.arg(reference) OR plugin_key = sqlc.arg(reference) ORDER BY id = plugin_key, install_order LIMIT 1;

-- name: ListPlugins :many
SELECT * FROM plugins ORDER BY install_order;

-- name: DeletePlugin :exec
DELETE FROM plugins WHERE id = ?;

-- name: SavePluginConfig :one
INSERT INTO plugin_configs (plugin_id, company_id, config_json, shut_out, created_at, updated_at) VALUES (?, ?, ?, FALSE, sqlc.arg(now), sqlc.arg(now))
ON CONFLICT (plugin_id, company_id) DO UPDATE SET config_json = excluded.config_json, updated_at = excluded.updated_at
RETURNING *;

-- name: GetPluginConfig :one
SELECT * FROM plugin_configs WHERE plugin_id = ? AND company_id = ?;

-- name: ListPluginConfigs :many
SELECT * FROM plugin_configs WHERE plugin_id = ? ORDER BY position;

-- name: ListCompanyPluginConfigs :many
SELECT CAST(json_extract(plugins.manifest_json, '$.displayName') AS TEXT) AS display_name, plugin_configs.config_json
FROM plugin_configs JOIN plugins ON plugins.id = plugin_configs.plugin_id
WHERE plugin_configs.company_id = ? AND plugins.status != 'uninstalled' ORDER BY plugins.install_order;

-- name: SetPluginConfigRefusal :exec
UPDATE plugin_configs SET refusal = ?, shut_out = ? WHERE position = ?;

-- name: DeletePluginConfig :exec
DELETE FROM plugin_configs WHERE plugin_id = ? AND company_id = ?;

-- name: GetPluginState :one
SELECT value FROM plugin_state WHERE plugin_id = ? AND scope_kind = ? AND scope_id = ? AND namespace = ? AND state_key = ?;

-- name: SetPluginState :exec
INSERT OR REPLACE INTO plugin_state (plugin_id, scope_kind, scope_id, namespace, state_key, company_id, value) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: DeletePluginState :exec
DELETE FROM plugin_state WHERE plugin_id = ? AND scope_kind = ? AND scope_id = ? AND namespace = ? AND state_key = ?;

-- name: SavePluginEntity :exec
INSERT INTO plugin_entities (
    id, plugin_id, company_id, entity_type, scope_kind, scope_id, external_id, title, status, data, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    scope_kind = excluded.scope_kind, scope_id = excluded.scope_id, title = excluded.title, status = excluded.status,
    data = excluded.data, updated_at = excluded.updated_at;

-- name: ListPluginEntitiesByExternalID :many
SELECT * FROM plugin_entities WHERE plugin_id = ? AND entity_type = ? AND external_id IS ?;

-- name: ListPluginEntities :many
SELECT * FROM plugin_entities
WHERE plugin_id = sqlc.arg(plugin_id)
  AND (CAST(sqlc.arg(entity_type) AS TEXT) = '' OR entity_type = sqlc.arg(entity_type))
  AND (CAST(sqlc.arg(scope_kind) AS TEXT) = '' OR scope_kind = sqlc.arg(scope_kind))
  AND (CAST(sqlc.arg(scope_id) AS TEXT) = '' OR scope_id = sqlc.arg(scope_id))
  AND (CAST(sqlc.arg(external_id) AS TEXT) = '' OR external_id = sqlc.arg(external_id))
  AND (CAST(sqlc.arg(company_id) AS TEXT) = '' OR company_id IS NULL OR company_id = sqlc.arg(company_id))
ORDER BY id LIMIT sqlc.arg(row_limit) OFFSET sqlc.arg(row_offset);

-- name: SavePluginJob :exec
INSERT INTO plugin_jobs (id, plugin_id, job_key, schedule, last_run_at, next_run_at) VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET schedule = excluded.schedule, last_run_at = excluded.last_run_at, next_run_at = excluded.next_run_at;

-- name: ListPluginJobs :many
SELECT * FROM plugin_jobs WHERE plugin_id = ? ORDER BY id;

-- name: DeletePluginJob :exec
DELETE FROM plugin_jobs WHERE id = ?;

-- name: SavePluginJobRun :exec
INSERT INTO plugin_job_runs (id, job_id, "trigger", status, error, duration_ms, started_at, finished_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET status = excluded.status, error = excluded.error, duration_ms = excluded.duration_ms, finished_at = excluded.finished_at;

-- name: ListPluginJobRuns :many
SELECT * FROM plugin_job_runs WHERE job_id = ? ORDER BY id DESC LIMIT ?;

-- name: PrunePluginJobRuns :exec
DELETE FROM plugin_job_runs WHERE plugin_job_runs.job_id = sqlc.arg(job_id) AND plugin_job_runs.id NOT IN (
    SELECT kept.id FROM plugin_job_runs AS kept WHERE kept.job_id = sqlc.arg(job_id) ORDER BY kept.id DESC LIMIT sqlc.arg(keep)
);

-- name: CancelRunningPluginJobs :exec
UPDATE plugin_job_runs SET status = 'cancelled', error = ?, finished_at = ? WHERE status = 'running';

-- name: GetTracingEndpoint :one
SELECT endpoint FROM tracing;

-- name: SetTracingEndpoint :exec
UPDATE tracing SET endpoint = ?;

-- name: HasPluginTools :one
SELECT count(*) > 0 FROM plugins WHERE status = 'ready' AND json_array_length(manifest_json, '$.tools') > 0;
