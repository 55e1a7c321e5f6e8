-- The parameters are the number of tasks, the present time and a JSON array of texts.
-- Every size spans one year, so a larger company is also a busier one. Only the open work is the
-- same: every fifth of the newest 3,000 tasks.
PRAGMA cache_size = -262144;

CREATE TEMP TABLE given AS
SELECT ? AS tasks, ? AS now, '%08d-0000-7000-8000-%012d' AS id, '00000001-0000-7000-8000-000000000000' AS company;
CREATE TEMP TABLE texts (n INTEGER PRIMARY KEY, body TEXT);
INSERT INTO texts SELECT key, trim(value) FROM json_each(?);
CREATE TEMP TABLE few AS WITH RECURSIVE up (k) AS (SELECT 0 UNION ALL SELECT k + 1 FROM up WHERE k < 19) SELECT k FROM up;

-- One row for each task. Its traits follow from its age, so the newest are alike at every size.
-- Project 0 ended long ago, and label 0 went out of use with it.
CREATE TEMP TABLE plan AS
WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up, given WHERE n < tasks),
aged AS (SELECT n, tasks - n AS age, now - (tasks - n) * 31536000000 / tasks - 600000 AS at, tasks, id FROM up, given),
drawn AS (SELECT *, (age * age * 7919 + age * 104729) % 1000003 * 48271 % 2147483647 AS dice FROM aged)
SELECT n, at, age, dice % (SELECT count(*) FROM texts) AS text, printf(id, 6, n) AS issue, printf(id, 7, n) AS run, printf(id, 2, dice % 20) AS agent,
    CASE WHEN age < 3000 AND age % 5 = 0
        THEN json_extract('["backlog","todo","backlog","in_progress","backlog","in_review","backlog","todo","backlog","blocked"]', '$[' || (age / 5 % 10) || ']')
        ELSE iif(dice % 13 = 0, 'cancelled', 'done') END AS status,
    CASE dice / 20 % 20 WHEN 0 THEN 0 WHEN 1 THEN 1 WHEN 2 THEN 1 WHEN 3 THEN 1 WHEN 4 THEN 3 WHEN 5 THEN 3 ELSE 2 END AS rank,
    CASE dice % 23 WHEN 0 THEN 'user' WHEN 1 THEN 'nobody' ELSE 'agent' END AS holder,
    iif(n <= min(200, tasks / 10), 0, nullif(dice % 11, 0)) AS project,
    iif(n <= min(200, tasks / 10), 0, iif(dice % 17 < 5, 1 + dice % 17, NULL)) AS label
FROM drawn;

INSERT INTO companies (id, name, status, issue_prefix, issue_counter, budget_monthly_cents, default_responsible_user_id,
    require_board_approval_for_new_agents, simulated, created_at, updated_at)
SELECT company, 'Harbour', 'active', 'HAR', tasks, 100000000, 'local-board', FALSE, FALSE, now, now FROM given;

INSERT INTO agents (id, company_id, name, url_key, role, status, adapter_type, adapter_config, runtime_config, budget_monthly_cents,
    can_create_agents, can_create_skills, can_assign_tasks, instructions_entry_file, created_at, updated_at)
SELECT printf(id, 2, k), company, 'Agent ' || k, 'agent-' || k, 'engineer', 'idle', 'process', '{"command":"true"}', '{}', 10000000,
    FALSE, FALSE, TRUE, 'AGENTS.md', now, now
FROM given, few;

INSERT INTO projects (id, company_id, name, status, use_worktrees, created_at, updated_at)
SELECT printf(id, 3, k), company, 'Project ' || k, 'in_progress', FALSE, now, now FROM given, few WHERE k <= 10;

INSERT INTO goals (id, company_id, title, level, status, created_at, updated_at)
SELECT printf(id, 4, k), company, 'Goal ' || k, 'company', 'active', now, now FROM given, few WHERE k < 3;

INSERT INTO labels (id, company_id, name, color, created_at, updated_at)
SELECT printf(id, 5, k), company, 'Label ' || k, '#d64545', now, now FROM given, few WHERE k <= 5;

INSERT INTO issues (id, company_id, identifier, issue_number, title, title_key, description, status, priority, priority_rank, work_mode,
    project_id, goal_id, parent_id, assignee_agent_id, assignee_user_id, created_by_user_id, responsible_user_id, origin_kind,
    request_depth, last_activity_at, created_at, updated_at)
SELECT issue, company, 'HAR-' || plan.n, plan.n, substr(body, -40), substr(body, -40), body, status,
    json_extract('["critical","high","medium","low"]', '$[' || rank || ']'), rank, 'standard',
    iif(project IS NULL, NULL, printf(id, 3, project)), iif(project IS NULL, NULL, printf(id, 4, project % 3)),
    iif(plan.n % 10 IN (2, 3), printf(id, 6, plan.n / 10 * 10 + 1), NULL),
    iif(holder = 'agent', agent, NULL), iif(holder = 'user', 'local-board', NULL), 'local-board', 'local-board', 'manual', 0, at, at, at
FROM given CROSS JOIN plan CROSS JOIN texts ON texts.n = text;

INSERT INTO issue_labels (issue_id, label_id) SELECT issue, printf(id, 5, label) FROM given, plan WHERE label IS NOT NULL;

INSERT INTO comments (id, company_id, issue_id, position, body, author_type, author_agent_id, created_by_run_id, created_at, updated_at)
SELECT printf(id, 8, plan.n * 5 + k), company, issue, k + 1, body, 'agent', agent, run, at + k, at + k
FROM given CROSS JOIN plan CROSS JOIN (SELECT k FROM few WHERE k < 5 LIMIT 5)
CROSS JOIN texts ON texts.n = (text + 1 + k * 7) % (SELECT count(*) FROM texts);

INSERT INTO wakes (id, company_id, agent_id, issue_id, status, source, trigger_detail, reason, responsible_user_id, addressed, from_user,
    by_agents, chain_id, follow_up, fresh_session, failures, delays, run_id, created_at)
SELECT run, company, agent, issue, 'claimed', 'assignment', 'system', 'issue_assigned', 'local-board', FALSE, TRUE,
    FALSE, run, FALSE, FALSE, 0, 0, run, at
FROM given, plan;

INSERT INTO runs (id, company_id, agent_id, issue_id, status, adapter_type, invocation_source, trigger_detail, responsible_user_id, runtime_mode,
    wakeup_request_id, started_at, finished_at, error_code, log_pruned_at, scheduled_retry_attempt, context_snapshot, created_at, updated_at)
SELECT run, company, agent, issue, iif(age % 19 = 1, 'failed', 'succeeded'), 'process', 'assignment', 'system', 'local-board', 'legacy',
    run, at, at + 60000, iif(age % 19 = 1, 'adapter_failed', NULL), now, 0, json_object('issueId', issue, 'wakeReason', 'issue_assigned'), at, at
FROM given, plan;

INSERT INTO cost_events (id, company_id, agent_id, issue_id, project_id, heartbeat_run_id, provider, model, billing_type, input_tokens,
    cached_input_tokens, cache_write_tokens, output_tokens, nano_dollars, unknown_model, estimated, occurred_at, created_at)
SELECT printf(id, 9, n * 3 + k), company, agent, issue, iif(project IS NULL, NULL, printf(id, 3, project)), run, 'anthropic', 'claude-sonnet-4-5',
    iif(age % 7 = 0, 'subscription_included', 'metered_api'), 2000, 30000, 1000, 400, iif(age % 7 = 0, 0, 25000000), FALSE, FALSE, at + k, at + k
FROM given CROSS JOIN plan CROSS JOIN (SELECT k FROM few WHERE k < 3 LIMIT 3);

INSERT INTO usage_totals (scope_id, window_kind, window_start, company_id, agent_id, nano_dollars, subscription_tokens, subscription_runs)
SELECT iif(k, agent_id, company_id), 'calendar_month_utc', unixepoch(occurred_at / 1000, 'unixepoch', 'start of month') * 1000,
    company_id, iif(k, agent_id, NULL), sum(nano_dollars), 0, 0
FROM cost_events CROSS JOIN (SELECT k FROM few WHERE k < 2 LIMIT 2) GROUP BY 1, 3;

INSERT INTO activity (id, company_id, actor_type, actor_id, action, entity_type, entity_id, agent_id, run_id, responsible_user_id, details, created_at)
SELECT printf(id, 10, n * 5 + k), company, 'agent', agent,
    CASE k WHEN 0 THEN 'issue.created' WHEN 1 THEN 'issue.checked_out' WHEN 4 THEN 'issue.updated' ELSE 'issue.comment_added' END,
    'issue', issue, agent, run, 'local-board', json_object('identifier', 'HAR-' || n, 'title', 'Task ' || n), at + k
FROM given CROSS JOIN plan CROSS JOIN (SELECT k FROM few WHERE k < 5 LIMIT 5);

INSERT INTO approvals (id, company_id, type, status, payload, requested_by_agent_id, created_at, updated_at)
SELECT printf(id, 11, n), company, 'request_board_approval', iif(age < 100, 'pending', 'approved'), json_object('title', 'Request ' || n), agent, at, at
FROM given, plan WHERE age % 20 = 0;
