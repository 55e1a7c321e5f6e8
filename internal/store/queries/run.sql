-- name: SaveRun :exec
INSERT INTO runs (
    id, company_id, agent_id, issue_id, status, adapter_type, invocation_source, trigger_detail,
    responsible_user_id, runtime_mode, wakeup_request_id, account_id, folder, stop_reason,
    started_at, finished_at, exit_code, signal, error, error_code, usage_json, result_json,
    session_id_before, session_id_after, log_bytes, log_pruned_at, stdout_excerpt, stderr_excerpt, process_pid,
    retry_of_run_id, scheduled_retry_attempt, liveness_state, context_snapshot, created_at,
    updated_at, runner_instance_id, driver_kind, native_session_id, completion_contract_id, program
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    issue_id = excluded.issue_id, status = excluded.status, adapter_type = excluded.adapter_type,
    invocation_source = excluded.invocation_source, trigger_detail = excluded.trigger_detail,
    responsible_user_id = excluded.responsible_user_id, runtime_mode = excluded.runtime_mode,
    account_id = excluded.account_id, folder = excluded.folder, stop_reason = excluded.stop_reason,
    started_at = excluded.started_at, finished_at = excluded.finished_at,
    exit_code = excluded.exit_code, signal = excluded.signal, error = excluded.error,
    error_code = excluded.error_code, usage_json = excluded.usage_json,
    result_json = excluded.result_json, session_id_before = excluded.session_id_before,
    session_id_after = excluded.session_id_after, log_bytes = excluded.log_bytes,
    stdout_excerpt = excluded.stdout_excerpt, stderr_excerpt = excluded.stderr_excerpt,
    process_pid = excluded.process_pid, retry_of_run_id = excluded.retry_of_run_id,
    scheduled_retry_attempt = excluded.scheduled_retry_attempt,
    liveness_state = excluded.liveness_state, context_snapshot = excluded.context_snapshot,
    updated_at = excluded.updated_at, runner_instance_id = excluded.runner_instance_id,
    driver_kind = excluded.driver_kind, native_session_id = excluded.native_session_id,
    completion_contract_id = excluded.completion_contract_id, program = excluded.program;

-- name: GetRun :one
SELECT * FROM runs WHERE id = ?;

-- name: ListRunningRuns :many
SELECT * FROM runs WHERE status = 'running';

-- name: ListStoppingRuns :many
SELECT id, stop_reason FROM runs WHERE status = 'running' AND stop_reason IS NOT NULL;

-- name: ListLiveRuns :many
SELECT * FROM runs WHERE status IN ('queued', 'running') AND company_id = ? ORDER BY created_at DESC;

-- name: ListLiveRunsOfIssues :many
SELECT * FROM runs WHERE status IN ('queued', 'running') AND issue_id IN (sqlc.slice('ids'));

-- name: ListRunsOfCompany :many
SELECT * FROM runs WHERE company_id = ? ORDER BY created_at DESC, rowid DESC LIMIT ?;

-- name: ListRunsOfAgent :many
SELECT * FROM runs WHERE agent_id = ? ORDER BY created_at DESC, rowid DESC LIMIT ?;

-- name: ListRunsOfIssue :many
SELECT * FROM runs WHERE issue_id = ? ORDER BY created_at DESC, rowid DESC;

-- name: CountRunningRunsOfAgent :one
SELECT count(*) FROM runs WHERE status = 'running' AND company_id = ? AND agent_id = ?;

-- name: InsertRunEvent :one
INSERT INTO run_events (company_id, run_id, agent_id, seq, event_type, stream, level, message, payload, created_at)
VALUES (
    @company_id, @run_id, @agent_id,
    (SELECT coalesce(max(earlier.seq), 0) + 1 FROM run_events AS earlier WHERE earlier.run_id = @run_id),
    @event_type, 'system', @level, @message, @payload, @created_at
)
RETURNING *;

-- name: ListRunEvents :many
SELECT * FROM run_events WHERE run_id = ? AND seq > ? ORDER BY seq LIMIT ?;

-- name: SaveConversation :exec
INSERT INTO conversations (
    agent_id, issue_id, adapter_type, session_id, comments_seen, runs, tokens
) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (agent_id, issue_id) DO UPDATE SET
    adapter_type = excluded.adapter_type, session_id = excluded.session_id,
    comments_seen = excluded.comments_seen, runs = excluded.runs, tokens = excluded.tokens;

-- name: GetConversation :one
SELECT * FROM conversations WHERE agent_id = ? AND issue_id = ?;

-- name: LargestCallOfRun :one
SELECT CAST(coalesce(max(input_tokens + cached_input_tokens + cache_write_tokens), 0) AS INTEGER)
FROM cost_events WHERE heartbeat_run_id = ? AND billing_type = 'metered_api';
