-- +goose Up
-- What a native run must satisfy to finish its task. A revision is never changed.
CREATE TABLE completion_contracts (
    id         TEXT      NOT NULL PRIMARY KEY,
    issue_id   TEXT      NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
    revision   INTEGER   NOT NULL,
    terms      JSON_TEXT NOT NULL,
    created_at INT_MS    NOT NULL,
    UNIQUE (issue_id, revision)
);

ALTER TABLE runs ADD COLUMN runner_instance_id TEXT;
ALTER TABLE runs ADD COLUMN driver_kind TEXT;
ALTER TABLE runs ADD COLUMN native_session_id TEXT;
ALTER TABLE runs ADD COLUMN completion_contract_id TEXT REFERENCES completion_contracts (id) ON DELETE SET NULL;
-- Whose conversations the run can resume, where the adapter's type does not say.
ALTER TABLE runs ADD COLUMN program TEXT;
CREATE INDEX runs_by_contract ON runs (completion_contract_id) WHERE completion_contract_id IS NOT NULL;
