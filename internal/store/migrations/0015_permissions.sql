-- +goose Up
-- A tool call that a live run asks the user about. Its particulars are dropped once it is settled.
CREATE TABLE permission_requests (
    id          TEXT      NOT NULL PRIMARY KEY,
    company_id  TEXT      NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    agent_id    TEXT      NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    run_id      TEXT      NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    status      TEXT      NOT NULL,
    summary     TEXT      NOT NULL,
    particulars JSON_TEXT NOT NULL,
    -- The rule that would cover it. The scope is empty if none can.
    rule_scope  TEXT      NOT NULL,
    rule_text   TEXT      NOT NULL,
    created_at  INT_MS    NOT NULL
);
CREATE INDEX permission_requests_by_company ON permission_requests (company_id, status);
CREATE INDEX permission_requests_by_agent ON permission_requests (agent_id);
CREATE INDEX permission_requests_by_run ON permission_requests (run_id);
CREATE INDEX permission_requests_pending ON permission_requests (created_at) WHERE status = 'pending';

-- What the user has allowed an agent for good.
CREATE TABLE permission_rules (
    id         TEXT   NOT NULL PRIMARY KEY,
    agent_id   TEXT   NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
    scope      TEXT   NOT NULL,
    text       TEXT   NOT NULL,
    created_at INT_MS NOT NULL,
    UNIQUE (agent_id, scope, text)
);
