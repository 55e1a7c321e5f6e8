-- name: SaveRoutine :exec
INSERT INTO routines (
    id, company_id, project_id, goal_id, parent_issue_id, title, description, assignee_agent_id,
    priority, status, concurrency_policy, catch_up_policy, variables_json, latest_revision_id,
    latest_revision_number, approval_id, agent_firings, created_by_agent_id, created_by_user_id,
    responsible_user_id, updated_by_agent_id, updated_by_user_id, last_triggered_at, last_enqueued_at,
    created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    project_id = excluded.project_id, goal_id = excluded.goal_id,
    parent_issue_id = excluded.parent_issue_id, title = excluded.title,
    description = excluded.description, assignee_agent_id = excluded.assignee_agent_id,
    priority = excluded.priority, status = excluded.status,
    concurrency_policy = excluded.concurrency_policy, catch_up_policy = excluded.catch_up_policy,
    variables_json = excluded.variables_json, latest_revision_id = excluded.latest_revision_id,
    latest_revision_number = excluded.latest_revision_number, approval_id = excluded.approval_id,
    agent_firings = excluded.agent_firings, responsible_user_id = excluded.responsible_user_id,
    updated_by_agent_id = excluded.updated_by_agent_id,
    updated_by_user_id = excluded.updated_by_user_id, last_triggered_at = excluded.last_triggered_at,
    last_enqueued_at = excluded.last_enqueued_at, updated_at = excluded.updated_at;

-- name: GetRoutine :one
SELECT * FROM routines WHERE id = ?;

-- name: ListRoutines :many
SELECT * FROM routines WHERE company_id = ? ORDER BY rowid;

-- name: DeleteRoutine :exec
DELETE FROM routines WHERE id = ?;

-- name: SaveRoutineTrigger :exec
INSERT INTO routine_triggers (
    id, company_id, routine_id, kind, label, enabled, cron_expression, timezone, next_run_at, public_id,
    signing_mode, replay_window_sec, key_id, key_store, last_rotated_at, last_fired_at, last_refusal,
    created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    label = excluded.label, enabled = excluded.enabled, cron_expression = excluded.cron_expression,
    timezone = excluded.timezone, next_run_at = excluded.next_run_at,
    signing_mode = excluded.signing_mode, replay_window_sec = excluded.replay_window_sec,
    key_id = excluded.key_id, key_store = excluded.key_store,
    last_rotated_at = excluded.last_rotated_at, last_fired_at = excluded.last_fired_at,
    last_refusal = excluded.last_refusal, updated_at = excluded.updated_at;

-- name: GetRoutineTrigger :one
SELECT * FROM routine_triggers WHERE id = ?;

-- name: GetRoutineTriggerByPublicID :one
SELECT * FROM routine_triggers WHERE public_id = ?;

-- name: ListRoutineTriggers :many
SELECT * FROM routine_triggers WHERE routine_id = ? ORDER BY rowid;

-- name: ListDueRoutineTriggers :many
SELECT * FROM routine_triggers WHERE next_run_at IS NOT NULL AND next_run_at <= ? ORDER BY next_run_at;

-- name: GetNextRoutineTrigger :one
SELECT * FROM routine_triggers WHERE next_run_at IS NOT NULL ORDER BY next_run_at LIMIT 1;

-- name: DeleteRoutineTrigger :exec
DELETE FROM routine_triggers WHERE id = ?;

-- name: ForgetWebhookSecrets :exec
UPDATE routine_triggers SET key_id = NULL, key_store = NULL WHERE key_store = ?;

-- name: SaveRoutineRun :exec
INSERT INTO routine_runs (
    id, company_id, routine_id, trigger_id, source, status, triggered_at, routine_revision_id,
    responsible_user_id, fired_by_agent_id, idempotency_key, signature_hash, trigger_payload,
    linked_issue_id, coalesced_into_run_id, missed, failure_reason, completed_at, created_at, updated_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET
    status = excluded.status, routine_revision_id = excluded.routine_revision_id,
    linked_issue_id = excluded.linked_issue_id, coalesced_into_run_id = excluded.coalesced_into_run_id,
    failure_reason = excluded.failure_reason, completed_at = excluded.completed_at,
    updated_at = excluded.updated_at;

-- name: ListRoutineRuns :many
SELECT * FROM routine_runs WHERE routine_id = ? ORDER BY triggered_at DESC, rowid DESC LIMIT ? OFFSET ?;

-- name: GetRoutineRunByKey :one
SELECT * FROM routine_runs
WHERE routine_id = @routine_id AND idempotency_key = @idempotency_key AND coalesce(trigger_id, '') = CAST(@trigger_id AS TEXT);

-- name: GetRoutineRunBySignature :one
SELECT * FROM routine_runs WHERE trigger_id = ? AND signature_hash = ?;

-- name: GetRoutineRunOfIssue :one
SELECT * FROM routine_runs WHERE linked_issue_id = ? AND status = 'issue_created';

-- name: ListRoutinesCatchingUp :many
SELECT DISTINCT routine_id FROM routine_runs WHERE status = 'received';

-- name: ListWaitingRoutineRuns :many
SELECT * FROM routine_runs WHERE routine_id = ? AND status = 'received' ORDER BY triggered_at;

-- name: PruneRoutineRuns :exec
DELETE FROM routine_runs
WHERE routine_runs.routine_id = @routine_id AND routine_runs.status != 'received' AND routine_runs.created_at < @before
    AND routine_runs.triggered_at < (
        SELECT kept.triggered_at FROM routine_runs AS kept WHERE kept.routine_id = @routine_id
        ORDER BY kept.triggered_at DESC LIMIT 1 OFFSET 999
    );

-- ListOpenIssuesOfRoutine says of each task whether it is under way: running, about to run, or
-- waiting for something after which it goes on by itself.
-- name: ListOpenIssuesOfRoutine :many
SELECT issues.id, CAST(
    issues.execution_run_id IS NOT NULL
    OR coalesce(waits.kind NOT IN ('failed', 'stalled', 'stopped', 'blocked'), FALSE)
    OR EXISTS (
        SELECT 1 FROM wakes
        WHERE wakes.status = 'pending' AND wakes.agent_id = issues.assignee_agent_id AND coalesce(wakes.issue_id, '') = issues.id
    ) AS BOOLEAN) AS under_way
FROM issues LEFT JOIN waits ON waits.issue_id = issues.id
WHERE issues.origin_id = ? AND issues.status IN ('todo', 'in_progress', 'in_review', 'blocked') AND issues.hidden_at IS NULL
ORDER BY issues.issue_number DESC;
