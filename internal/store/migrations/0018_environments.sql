-- +goose Up
-- Where agents run. An environment belongs to the instance.
CREATE TABLE environments (
    id          TEXT      NOT NULL PRIMARY KEY,
    name        TEXT      NOT NULL,
    description TEXT,
    driver      TEXT      NOT NULL,
    status      TEXT      NOT NULL,
    config      JSON_TEXT NOT NULL,
    env_vars    JSON_TEXT NOT NULL,
    metadata    JSON_TEXT,
    -- For the agents that name none.
    is_default  BOOLEAN   NOT NULL,
    -- An SSH key, in the keychain.
    key_id      TEXT,
    key_store   TEXT,
    created_at  INT_MS    NOT NULL,
    updated_at  INT_MS    NOT NULL
);
INSERT INTO environments
SELECT '00000000-0000-4000-8000-000000000001', 'Local', 'This computer, with no sandbox.', 'local', 'active', '{}', '{}', NULL, TRUE, NULL, NULL, now, now
FROM (SELECT CAST(strftime('%s', 'now') AS INTEGER) * 1000 AS now);

-- A lease outlives its company and its run, since a machine may still have to be deleted.
CREATE TABLE environment_leases (
    id                TEXT      NOT NULL PRIMARY KEY,
    company_id        TEXT      NOT NULL,
    environment_id    TEXT      NOT NULL REFERENCES environments (id) ON DELETE CASCADE,
    agent_id          TEXT      NOT NULL,
    issue_id          TEXT,
    heartbeat_run_id  TEXT,
    status            TEXT      NOT NULL,
    lease_policy      TEXT      NOT NULL,
    provider          TEXT      NOT NULL,
    provider_lease_id TEXT,
    failure_reason    TEXT,
    cleanup_status    TEXT,
    metadata          JSON_TEXT,
    acquired_at       INT_MS    NOT NULL,
    last_used_at      INT_MS    NOT NULL,
    expires_at        INT_MS,
    released_at       INT_MS,
    created_at        INT_MS    NOT NULL,
    updated_at        INT_MS    NOT NULL
);
CREATE INDEX environment_leases_by_environment ON environment_leases (environment_id, id);
CREATE INDEX environment_leases_unfinished ON environment_leases (status) WHERE status IN ('active', 'retained', 'pending_cleanup');
CREATE INDEX environment_leases_by_company ON environment_leases (company_id);

-- +goose StatementBegin
CREATE TRIGGER company_leaves_leases AFTER DELETE ON companies BEGIN
    DELETE FROM environment_leases WHERE company_id = old.id AND status IN ('released', 'failed', 'expired');
END;
-- +goose StatementEnd

-- An environment is not deleted while an agent names it.
ALTER TABLE agents ADD COLUMN default_environment_id TEXT;

DROP VIEW used_keys;
CREATE VIEW used_keys AS
SELECT key_id FROM accounts WHERE key_store = 'os'
UNION SELECT key_id FROM secrets WHERE key_store = 'os'
UNION SELECT key_id FROM routine_triggers WHERE key_store = 'os'
UNION SELECT key_id FROM membership WHERE key_store = 'os'
UNION SELECT key_id FROM environments WHERE key_store = 'os';
