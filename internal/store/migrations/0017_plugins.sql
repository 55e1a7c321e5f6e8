-- +goose Up
CREATE TABLE plugins (
    id            TEXT      NOT NULL PRIMARY KEY,
    plugin_key    TEXT      NOT NULL UNIQUE,
    package_name  TEXT      NOT NULL,
    -- A local plugin has a path, and is used in place. One from npm has a folder in the data folder.
    package_path  TEXT,
    folder        TEXT      NOT NULL,
    -- As the user agreed to it. A plugin that later asks for more does not start.
    manifest_json JSON_TEXT NOT NULL,
    status        TEXT      NOT NULL,
    install_order INTEGER   NOT NULL,
    last_error    TEXT,
    installed_at  INT_MS    NOT NULL,
    updated_at    INT_MS    NOT NULL
);

CREATE TABLE plugin_configs (
    -- Configs are given to a worker in this order, which is that of their first saving.
    position    INTEGER   NOT NULL PRIMARY KEY,
    plugin_id   TEXT      NOT NULL REFERENCES plugins (id) ON DELETE CASCADE,
    company_id  TEXT      NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    config_json JSON_TEXT NOT NULL,
    -- Why the worker did not take it, and whether that was because it serves another company.
    refusal     TEXT,
    shut_out    BOOLEAN   NOT NULL,
    created_at  INT_MS    NOT NULL,
    updated_at  INT_MS    NOT NULL,
    UNIQUE (plugin_id, company_id)
);
CREATE INDEX plugin_configs_by_company ON plugin_configs (company_id);

CREATE TABLE plugin_state (
    plugin_id  TEXT NOT NULL REFERENCES plugins (id) ON DELETE CASCADE,
    scope_kind TEXT NOT NULL,
    scope_id   TEXT NOT NULL,
    namespace  TEXT NOT NULL,
    state_key  TEXT NOT NULL,
    -- The company of the record that it is kept under, if any.
    company_id TEXT REFERENCES companies (id) ON DELETE CASCADE,
    value      TEXT NOT NULL,
    PRIMARY KEY (plugin_id, scope_kind, scope_id, namespace, state_key)
);
CREATE INDEX plugin_state_by_company ON plugin_state (company_id);

CREATE TABLE plugin_entities (
    id          TEXT      NOT NULL PRIMARY KEY,
    plugin_id   TEXT      NOT NULL REFERENCES plugins (id) ON DELETE CASCADE,
    company_id  TEXT      REFERENCES companies (id) ON DELETE CASCADE,
    entity_type TEXT      NOT NULL,
    scope_kind  TEXT      NOT NULL,
    scope_id    TEXT,
    external_id TEXT,
    title       TEXT,
    status      TEXT,
    data        JSON_TEXT NOT NULL,
    created_at  INT_MS    NOT NULL,
    updated_at  INT_MS    NOT NULL
);
CREATE INDEX plugin_entities_by_type ON plugin_entities (plugin_id, entity_type, external_id);
CREATE INDEX plugin_entities_by_company ON plugin_entities (company_id);

CREATE TABLE plugin_jobs (
    id          TEXT NOT NULL PRIMARY KEY,
    plugin_id   TEXT NOT NULL REFERENCES plugins (id) ON DELETE CASCADE,
    job_key     TEXT NOT NULL,
    schedule    TEXT NOT NULL,
    last_run_at INT_MS,
    next_run_at INT_MS,
    UNIQUE (plugin_id, job_key)
);

CREATE TABLE plugin_job_runs (
    id          TEXT   NOT NULL PRIMARY KEY,
    job_id      TEXT   NOT NULL REFERENCES plugin_jobs (id) ON DELETE CASCADE,
    "trigger"   TEXT   NOT NULL,
    status      TEXT   NOT NULL,
    error       TEXT,
    duration_ms INTEGER,
    started_at  INT_MS NOT NULL,
    finished_at INT_MS
);
CREATE INDEX plugin_job_runs_by_job ON plugin_job_runs (job_id, id);

-- The OTLP collector that spans are sent to. It is empty unless the user sets one.
CREATE TABLE tracing (
    id       INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    endpoint TEXT    NOT NULL
);
INSERT INTO tracing VALUES (1, '');
