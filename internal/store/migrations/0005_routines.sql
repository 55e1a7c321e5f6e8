-- +goose Up
CREATE TABLE routines (
    id                     TEXT    NOT NULL PRIMARY KEY,
    company_id             TEXT    NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    project_id             TEXT    REFERENCES projects (id) ON DELETE SET NULL,
    goal_id                TEXT    REFERENCES goals (id) ON DELETE SET NULL,
    parent_issue_id        TEXT    REFERENCES issues (id) ON DELETE SET NULL,
    title                  TEXT    NOT NULL,
    description            TEXT,
    assignee_agent_id      TEXT    REFERENCES agents (id) ON DELETE SET NULL,
    priority               TEXT    NOT NULL,
    status                 TEXT    NOT NULL,
    concurrency_policy     TEXT    NOT NULL,
    catch_up_policy        TEXT    NOT NULL,
    variables_json         TEXT    NOT NULL,
    latest_revision_id     TEXT    NOT NULL,
    latest_revision_number INTEGER NOT NULL,
    approval_id            TEXT    REFERENCES approvals (id) ON DELETE SET NULL,
    -- How often agents have run it by hand since the board last ran or changed it.
    agent_firings          INTEGER NOT NULL,
    created_by_agent_id    TEXT,
    created_by_user_id     TEXT,
    responsible_user_id    TEXT    NOT NULL,
    updated_by_agent_id    TEXT,
    updated_by_user_id     TEXT,
    last_triggered_at      INT_MS,
    last_enqueued_at       INT_MS,
    created_at             INT_MS  NOT NULL,
    updated_at             INT_MS  NOT NULL
);
CREATE INDEX routines_by_company ON routines (company_id);
CREATE INDEX routines_by_project ON routines (project_id);
CREATE INDEX routines_by_goal ON routines (goal_id);
CREATE INDEX routines_by_parent ON routines (parent_issue_id);
CREATE INDEX routines_by_assignee ON routines (assignee_agent_id);
CREATE INDEX routines_by_approval ON routines (approval_id);

CREATE TABLE routine_triggers (
    id                TEXT    NOT NULL PRIMARY KEY,
    company_id        TEXT    NOT NULL,
    routine_id        TEXT    NOT NULL REFERENCES routines (id) ON DELETE CASCADE,
    kind              TEXT    NOT NULL,
    label             TEXT,
    enabled           BOOLEAN NOT NULL,
    cron_expression   TEXT,
    timezone          TEXT,
    -- Set only while the schedule and its routine are both on.
    next_run_at       INT_MS,
    public_id         TEXT    UNIQUE,
    signing_mode      TEXT,
    replay_window_sec INTEGER,
    key_id            TEXT,
    key_store         TEXT,
    last_rotated_at   INT_MS,
    last_fired_at     INT_MS,
    last_refusal      TEXT,
    created_at        INT_MS  NOT NULL,
    updated_at        INT_MS  NOT NULL
);
CREATE INDEX routine_triggers_by_routine ON routine_triggers (routine_id);
CREATE INDEX routine_triggers_by_due_time ON routine_triggers (next_run_at) WHERE next_run_at IS NOT NULL;

-- However a row lets go of its keychain item, a cascade included, the item is noted as stray.
-- +goose StatementBegin
CREATE TRIGGER webhook_deleted AFTER DELETE ON routine_triggers WHEN old.key_id IS NOT NULL BEGIN
    INSERT INTO stray_keys (key_id, key_store) VALUES (old.key_id, old.key_store);
END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER webhook_rotated AFTER UPDATE OF key_id ON routine_triggers WHEN old.key_id != new.key_id BEGIN
    INSERT INTO stray_keys (key_id, key_store) VALUES (old.key_id, old.key_store);
END;
-- +goose StatementEnd

CREATE TABLE routine_runs (
    id                    TEXT    NOT NULL PRIMARY KEY,
    company_id            TEXT    NOT NULL,
    routine_id            TEXT    NOT NULL REFERENCES routines (id) ON DELETE CASCADE,
    trigger_id            TEXT    REFERENCES routine_triggers (id) ON DELETE SET NULL,
    source                TEXT    NOT NULL,
    status                TEXT    NOT NULL,
    triggered_at          INT_MS  NOT NULL,
    routine_revision_id   TEXT    NOT NULL,
    responsible_user_id   TEXT    NOT NULL,
    fired_by_agent_id     TEXT,
    idempotency_key       TEXT,
    signature_hash        TEXT,
    trigger_payload       JSON_TEXT,
    linked_issue_id       TEXT    REFERENCES issues (id) ON DELETE SET NULL,
    coalesced_into_run_id TEXT,
    -- How many missed firings the row stands for.
    missed                INTEGER NOT NULL,
    failure_reason        TEXT,
    completed_at          INT_MS,
    created_at            INT_MS  NOT NULL,
    updated_at            INT_MS  NOT NULL
);
CREATE INDEX routine_runs_by_routine ON routine_runs (routine_id, triggered_at);
CREATE INDEX routine_runs_by_trigger ON routine_runs (trigger_id, signature_hash);
CREATE INDEX routine_runs_by_issue ON routine_runs (linked_issue_id, status);
CREATE INDEX routine_runs_by_key ON routine_runs (routine_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX routine_runs_waiting ON routine_runs (routine_id, triggered_at) WHERE status = 'received';

CREATE INDEX issues_by_origin ON issues (origin_id, status) WHERE origin_id IS NOT NULL;
