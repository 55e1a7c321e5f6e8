-- INT_MS is a time in Unix milliseconds and JSON_TEXT is a JSON object. SQLite gives them
-- integer and text affinity, and sqlc.yaml maps them to Go types.

-- +goose Up
CREATE TABLE instance (
    id                  TEXT    NOT NULL PRIMARY KEY,
    paused              BOOLEAN NOT NULL DEFAULT FALSE,
    max_concurrent_runs INTEGER NOT NULL DEFAULT 8,
    max_unattended_runs INTEGER NOT NULL DEFAULT 25,
    run_log_days        INTEGER NOT NULL DEFAULT 90
);
INSERT INTO instance (id) VALUES (lower(hex(randomblob(8))));

CREATE TABLE companies (
    id                                    TEXT    NOT NULL PRIMARY KEY,
    name                                  TEXT    NOT NULL,
    description                           TEXT,
    status                                TEXT    NOT NULL,
    issue_prefix                          TEXT    NOT NULL UNIQUE,
    issue_counter                         INTEGER NOT NULL,
    budget_monthly_cents                  INTEGER NOT NULL,
    default_responsible_user_id           TEXT    NOT NULL,
    require_board_approval_for_new_agents BOOLEAN NOT NULL,
    simulated                             BOOLEAN NOT NULL,
    created_at                            INT_MS  NOT NULL,
    updated_at                            INT_MS  NOT NULL
);

CREATE TABLE agents (
    id                      TEXT      NOT NULL PRIMARY KEY,
    company_id              TEXT      NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    name                    TEXT      NOT NULL,
    url_key                 TEXT      NOT NULL,
    role                    TEXT      NOT NULL,
    title                   TEXT,
    icon                    TEXT,
    status                  TEXT      NOT NULL,
    reports_to              TEXT      REFERENCES agents (id) ON DELETE SET NULL,
    capabilities            TEXT,
    adapter_type            TEXT      NOT NULL,
    adapter_config          JSON_TEXT NOT NULL,
    runtime_config          JSON_TEXT NOT NULL,
    budget_monthly_cents    INTEGER   NOT NULL,
    pause_reason            TEXT,
    paused_at               INT_MS,
    error_reason            TEXT,
    can_create_agents       BOOLEAN   NOT NULL,
    can_create_skills       BOOLEAN   NOT NULL,
    can_assign_tasks        BOOLEAN   NOT NULL,
    instructions_entry_file TEXT      NOT NULL,
    last_heartbeat_at       INT_MS,
    next_timer_at           INT_MS,
    metadata                JSON_TEXT,
    created_at              INT_MS    NOT NULL,
    updated_at              INT_MS    NOT NULL,
    UNIQUE (company_id, url_key)
);
CREATE INDEX agents_by_timer ON agents (next_timer_at) WHERE next_timer_at IS NOT NULL;

CREATE TABLE agent_keys (
    id                  TEXT   NOT NULL PRIMARY KEY,
    agent_id            TEXT   NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    name                TEXT   NOT NULL,
    token_hash          TEXT   NOT NULL UNIQUE,
    responsible_user_id TEXT   NOT NULL,
    revoked_at          INT_MS,
    created_at          INT_MS NOT NULL
);
CREATE INDEX agent_keys_by_agent ON agent_keys (agent_id);

CREATE TABLE projects (
    id            TEXT   NOT NULL PRIMARY KEY,
    company_id    TEXT   NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    name          TEXT   NOT NULL,
    description   TEXT,
    status        TEXT   NOT NULL,
    lead_agent_id TEXT   REFERENCES agents (id) ON DELETE SET NULL,
    target_date   TEXT,
    color         TEXT,
    use_worktrees BOOLEAN NOT NULL,
    archived_at   INT_MS,
    created_at    INT_MS NOT NULL,
    updated_at    INT_MS NOT NULL
);
CREATE INDEX projects_by_company ON projects (company_id);
CREATE INDEX projects_by_lead ON projects (lead_agent_id);

CREATE TABLE project_workspaces (
    id          TEXT    NOT NULL PRIMARY KEY,
    company_id  TEXT    NOT NULL,
    project_id  TEXT    NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    name        TEXT    NOT NULL,
    source_type TEXT    NOT NULL,
    cwd         TEXT    NOT NULL,
    repo_url    TEXT,
    repo_ref    TEXT,
    is_primary  BOOLEAN NOT NULL,
    created_at  INT_MS  NOT NULL,
    updated_at  INT_MS  NOT NULL
);
CREATE INDEX project_workspaces_by_project ON project_workspaces (project_id);

CREATE TABLE issues (
    id                  TEXT    NOT NULL PRIMARY KEY,
    company_id          TEXT    NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    identifier          TEXT    NOT NULL UNIQUE,
    issue_number        INTEGER NOT NULL,
    title               TEXT    NOT NULL,
    title_key           TEXT    NOT NULL,
    description         TEXT,
    status              TEXT    NOT NULL,
    priority            TEXT    NOT NULL,
    priority_rank       INTEGER NOT NULL,
    work_mode           TEXT    NOT NULL,
    project_id          TEXT    REFERENCES projects (id) ON DELETE SET NULL,
    goal_id             TEXT    REFERENCES goals (id) ON DELETE SET NULL,
    parent_id           TEXT    REFERENCES issues (id) ON DELETE SET NULL,
    assignee_agent_id   TEXT    REFERENCES agents (id) ON DELETE SET NULL,
    assignee_user_id    TEXT,
    checkout_run_id     TEXT,
    execution_run_id    TEXT,
    execution_locked_at INT_MS,
    created_by_agent_id TEXT,
    created_by_user_id  TEXT,
    responsible_user_id TEXT    NOT NULL,
    origin_kind         TEXT    NOT NULL,
    origin_id           TEXT,
    origin_run_id       TEXT,
    request_depth       INTEGER NOT NULL,
    billing_code        TEXT,
    unblock_descriptor  JSON_TEXT,
    idempotency_key     TEXT,
    started_at          INT_MS,
    completed_at        INT_MS,
    cancelled_at        INT_MS,
    hidden_at           INT_MS,
    last_activity_at    INT_MS  NOT NULL,
    created_at          INT_MS  NOT NULL,
    updated_at          INT_MS  NOT NULL
);
CREATE INDEX issues_in_list_order ON issues (company_id, priority_rank, last_activity_at DESC, issue_number DESC);
CREATE INDEX issues_by_status ON issues (company_id, status);
CREATE INDEX issues_by_title ON issues (company_id, title_key);
CREATE INDEX issues_by_parent ON issues (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX issues_by_assignee ON issues (assignee_agent_id, status) WHERE assignee_agent_id IS NOT NULL;
CREATE INDEX issues_by_run ON issues (execution_run_id) WHERE execution_run_id IS NOT NULL;
CREATE UNIQUE INDEX issues_by_idempotency_key ON issues (company_id, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE issue_blockers (
    issue_id   TEXT NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
    blocker_id TEXT NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
    PRIMARY KEY (issue_id, blocker_id)
);
CREATE INDEX issue_blockers_by_blocker ON issue_blockers (blocker_id);

CREATE TABLE comments (
    id                   TEXT    NOT NULL PRIMARY KEY,
    company_id           TEXT    NOT NULL,
    issue_id             TEXT    NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
    position             INTEGER NOT NULL,
    body                 TEXT    NOT NULL,
    author_type          TEXT    NOT NULL,
    author_agent_id      TEXT,
    author_user_id       TEXT,
    on_behalf_of_user_id TEXT,
    created_by_run_id    TEXT,
    client_request_id    TEXT,
    created_at           INT_MS  NOT NULL,
    updated_at           INT_MS  NOT NULL,
    UNIQUE (issue_id, position)
);

CREATE TABLE documents (
    id                     TEXT    NOT NULL PRIMARY KEY,
    company_id             TEXT    NOT NULL,
    issue_id               TEXT    NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
    key                    TEXT    NOT NULL,
    title                  TEXT,
    format                 TEXT    NOT NULL,
    body                   TEXT    NOT NULL,
    latest_revision_id     TEXT    NOT NULL,
    latest_revision_number INTEGER NOT NULL,
    created_by_agent_id    TEXT,
    created_by_user_id     TEXT,
    updated_by_agent_id    TEXT,
    updated_by_user_id     TEXT,
    created_at             INT_MS  NOT NULL,
    updated_at             INT_MS  NOT NULL,
    UNIQUE (issue_id, key)
);

CREATE TABLE document_revisions (
    id                  TEXT    NOT NULL PRIMARY KEY,
    document_id         TEXT    NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
    revision_number     INTEGER NOT NULL,
    title               TEXT,
    body                TEXT    NOT NULL,
    change_summary      TEXT,
    created_by_agent_id TEXT,
    created_by_user_id  TEXT,
    created_at          INT_MS  NOT NULL,
    UNIQUE (document_id, revision_number)
);

CREATE TABLE attachments (
    id                  TEXT    NOT NULL PRIMARY KEY,
    company_id          TEXT    NOT NULL,
    issue_id            TEXT    NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
    issue_comment_id    TEXT,
    content_type        TEXT    NOT NULL,
    byte_size           INTEGER NOT NULL,
    sha256              TEXT    NOT NULL,
    original_filename   TEXT    NOT NULL,
    created_by_agent_id TEXT,
    created_by_user_id  TEXT,
    created_at          INT_MS  NOT NULL
);
CREATE INDEX attachments_by_issue ON attachments (issue_id);

CREATE TABLE interactions (
    id                   TEXT      NOT NULL PRIMARY KEY,
    company_id           TEXT      NOT NULL,
    issue_id             TEXT      NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
    kind                 TEXT      NOT NULL,
    status               TEXT      NOT NULL,
    title                TEXT,
    summary              TEXT,
    payload              JSON_TEXT NOT NULL,
    result               JSON_TEXT,
    continuation_policy  TEXT      NOT NULL,
    resolver_policy      TEXT      NOT NULL,
    source_run_id        TEXT,
    created_by_agent_id  TEXT,
    addressee_user_id    TEXT,
    idempotency_key      TEXT,
    created_by_user_id   TEXT,
    resolved_by_agent_id TEXT,
    resolved_by_user_id  TEXT,
    resolved_at          INT_MS,
    created_at           INT_MS    NOT NULL,
    updated_at           INT_MS    NOT NULL
);
CREATE INDEX interactions_by_issue ON interactions (issue_id);
CREATE UNIQUE INDEX one_connection_card ON interactions (issue_id) WHERE kind = 'connection_intent' AND status = 'pending';

CREATE TABLE waits (
    issue_id   TEXT   NOT NULL PRIMARY KEY REFERENCES issues (id) ON DELETE CASCADE,
    company_id TEXT   NOT NULL,
    kind       TEXT   NOT NULL,
    message    TEXT   NOT NULL,
    provider   TEXT,
    until      INT_MS,
    since      INT_MS NOT NULL
);
CREATE INDEX waits_by_kind ON waits (kind, company_id);

CREATE TABLE wakes (
    id                  TEXT    NOT NULL PRIMARY KEY,
    company_id          TEXT    NOT NULL,
    agent_id            TEXT    NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    issue_id            TEXT    REFERENCES issues (id) ON DELETE CASCADE,
    status              TEXT    NOT NULL,
    source              TEXT    NOT NULL,
    trigger_detail      TEXT    NOT NULL,
    reason              TEXT    NOT NULL,
    payload             JSON_TEXT,
    comment_id          TEXT,
    approval_id         TEXT,
    responsible_user_id TEXT    NOT NULL,
    addressed           BOOLEAN NOT NULL,
    from_user           BOOLEAN NOT NULL,
    by_agents           BOOLEAN NOT NULL,
    chain_id            TEXT    NOT NULL,
    follow_up           BOOLEAN NOT NULL,
    fresh_session       BOOLEAN NOT NULL,
    failures            INTEGER NOT NULL,
    delays              INTEGER NOT NULL,
    retry_of_run_id     TEXT,
    not_before          INT_MS,
    run_id              TEXT,
    created_at          INT_MS  NOT NULL
);
CREATE UNIQUE INDEX wakes_pending ON wakes (agent_id, coalesce(issue_id, '')) WHERE status = 'pending';
CREATE INDEX wakes_in_order ON wakes (created_at) WHERE status = 'pending';

CREATE TABLE wake_receipts (
    agent_id        TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    idempotency_key TEXT NOT NULL,
    wake_id         TEXT NOT NULL REFERENCES wakes (id) ON DELETE CASCADE,
    PRIMARY KEY (agent_id, idempotency_key)
);

CREATE TABLE runs (
    id                      TEXT      NOT NULL PRIMARY KEY,
    company_id              TEXT      NOT NULL,
    agent_id                TEXT      NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    issue_id                TEXT      REFERENCES issues (id) ON DELETE SET NULL,
    status                  TEXT      NOT NULL,
    adapter_type            TEXT      NOT NULL,
    invocation_source       TEXT      NOT NULL,
    trigger_detail          TEXT      NOT NULL,
    responsible_user_id     TEXT      NOT NULL,
    runtime_mode            TEXT      NOT NULL,
    wakeup_request_id       TEXT      NOT NULL,
    account_id              TEXT,
    folder                  TEXT,
    stop_reason             TEXT,
    started_at              INT_MS,
    finished_at             INT_MS,
    exit_code               INTEGER,
    signal                  TEXT,
    error                   TEXT,
    error_code              TEXT,
    usage_json              JSON_TEXT,
    result_json             JSON_TEXT,
    session_id_before       TEXT,
    session_id_after        TEXT,
    log_bytes               INTEGER,
    log_pruned_at           INT_MS,
    stdout_excerpt          TEXT,
    stderr_excerpt          TEXT,
    process_pid             INTEGER,
    retry_of_run_id         TEXT,
    scheduled_retry_attempt INTEGER   NOT NULL,
    liveness_state          TEXT,
    context_snapshot        JSON_TEXT NOT NULL,
    created_at              INT_MS    NOT NULL,
    updated_at              INT_MS    NOT NULL
);
CREATE INDEX runs_by_company ON runs (company_id, created_at);
CREATE INDEX runs_by_agent ON runs (agent_id, created_at);
CREATE INDEX runs_by_issue ON runs (issue_id, created_at) WHERE issue_id IS NOT NULL;
CREATE INDEX runs_by_status ON runs (status, company_id);
CREATE INDEX runs_with_logs ON runs (finished_at) WHERE log_pruned_at IS NULL AND started_at IS NOT NULL;
CREATE UNIQUE INDEX one_run_holds_an_issue ON runs (issue_id) WHERE status = 'running';

CREATE TABLE run_events (
    id         INTEGER NOT NULL PRIMARY KEY,
    company_id TEXT    NOT NULL,
    run_id     TEXT    NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    agent_id   TEXT    NOT NULL,
    seq        INTEGER NOT NULL,
    event_type TEXT    NOT NULL,
    stream     TEXT    NOT NULL,
    level      TEXT    NOT NULL,
    message    TEXT    NOT NULL,
    payload    JSON_TEXT,
    created_at INT_MS  NOT NULL,
    UNIQUE (run_id, seq)
);

-- What an agent's program remembers of a task. issue_id is empty for work on no task.
CREATE TABLE conversations (
    agent_id      TEXT    NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    issue_id      TEXT    NOT NULL,
    adapter_type  TEXT    NOT NULL,
    session_id    TEXT    NOT NULL,
    comments_seen INTEGER NOT NULL,
    runs          INTEGER NOT NULL,
    tokens        INTEGER NOT NULL,
    PRIMARY KEY (agent_id, issue_id)
);

CREATE TABLE activity (
    id                  TEXT      NOT NULL PRIMARY KEY,
    company_id          TEXT      NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    actor_type          TEXT      NOT NULL,
    actor_id            TEXT      NOT NULL,
    action              TEXT      NOT NULL,
    entity_type         TEXT      NOT NULL,
    entity_id           TEXT      NOT NULL,
    agent_id            TEXT,
    run_id              TEXT,
    responsible_user_id TEXT      NOT NULL,
    details             JSON_TEXT NOT NULL,
    created_at          INT_MS    NOT NULL
);
CREATE INDEX activity_by_company ON activity (company_id);
CREATE INDEX activity_by_entity ON activity (entity_id);

CREATE TABLE accounts (
    id            TEXT    NOT NULL PRIMARY KEY,
    provider      TEXT    NOT NULL,
    method        TEXT    NOT NULL,
    name          TEXT    NOT NULL,
    ownership     TEXT    NOT NULL,
    owner_user_id TEXT    NOT NULL,
    status        TEXT    NOT NULL,
    problem       TEXT,
    status_reason TEXT,
    key_id        TEXT,
    key_store     TEXT,
    key_hint      TEXT,
    sign_in       TEXT,
    max_leases    INTEGER,
    simulated     BOOLEAN NOT NULL,
    created_at    INT_MS  NOT NULL,
    updated_at    INT_MS  NOT NULL
);

CREATE TABLE grants (
    id         TEXT    NOT NULL PRIMARY KEY,
    account_id TEXT    NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
    company_id TEXT    NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    is_default BOOLEAN NOT NULL,
    revoked_at INT_MS,
    created_at INT_MS  NOT NULL,
    UNIQUE (company_id, account_id)
);

-- Keychain items that may exist although no account uses them, until they are deleted.
CREATE TABLE stray_keys (
    key_id    TEXT NOT NULL PRIMARY KEY,
    key_store TEXT NOT NULL
);

CREATE TABLE cost_events (
    id                  TEXT    NOT NULL PRIMARY KEY,
    company_id          TEXT    NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    agent_id            TEXT    NOT NULL,
    issue_id            TEXT,
    project_id          TEXT,
    heartbeat_run_id    TEXT,
    provider            TEXT    NOT NULL,
    model               TEXT    NOT NULL,
    billing_type        TEXT    NOT NULL,
    input_tokens        INTEGER NOT NULL,
    cached_input_tokens INTEGER NOT NULL,
    cache_write_tokens  INTEGER NOT NULL,
    output_tokens       INTEGER NOT NULL,
    nano_dollars        INTEGER NOT NULL,
    unknown_model       BOOLEAN NOT NULL,
    estimated           BOOLEAN NOT NULL,
    occurred_at         INT_MS  NOT NULL,
    created_at          INT_MS  NOT NULL
);
CREATE INDEX cost_events_by_company ON cost_events (company_id, occurred_at);
CREATE INDEX cost_events_by_agent ON cost_events (agent_id, occurred_at);
CREATE INDEX cost_events_by_run ON cost_events (heartbeat_run_id) WHERE heartbeat_run_id IS NOT NULL;
CREATE INDEX cost_events_by_issue ON cost_events (issue_id) WHERE issue_id IS NOT NULL;
CREATE INDEX cost_events_unpriced ON cost_events (provider, model) WHERE unknown_model;

-- Nano-dollars per million tokens.
CREATE TABLE price_overrides (
    provider         TEXT    NOT NULL,
    model            TEXT    NOT NULL,
    input            INTEGER NOT NULL,
    cache_read       INTEGER NOT NULL,
    cache_write      INTEGER NOT NULL,
    cache_write_hour INTEGER NOT NULL,
    output           INTEGER NOT NULL,
    PRIMARY KEY (provider, model)
);

CREATE TABLE approvals (
    id                    TEXT      NOT NULL PRIMARY KEY,
    company_id            TEXT      NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    type                  TEXT      NOT NULL,
    status                TEXT      NOT NULL,
    payload               JSON_TEXT NOT NULL,
    subject_agent_id      TEXT      REFERENCES agents (id) ON DELETE CASCADE,
    requested_by_agent_id TEXT,
    requested_by_user_id  TEXT,
    decision_note         TEXT,
    decided_by_user_id    TEXT,
    decided_at            INT_MS,
    created_at            INT_MS    NOT NULL,
    updated_at            INT_MS    NOT NULL
);
CREATE INDEX approvals_by_company ON approvals (company_id, status);
CREATE INDEX approvals_by_subject ON approvals (subject_agent_id);

CREATE TABLE approval_issues (
    approval_id TEXT NOT NULL REFERENCES approvals (id) ON DELETE CASCADE,
    issue_id    TEXT NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
    PRIMARY KEY (approval_id, issue_id)
);
CREATE INDEX approval_issues_by_issue ON approval_issues (issue_id);

-- What a run has hired, so that repeating the request hires nobody else.
CREATE TABLE hire_receipts (
    run_id      TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    agent_id    TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    approval_id TEXT,
    PRIMARY KEY (run_id, fingerprint)
);
