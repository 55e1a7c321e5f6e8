-- +goose Up
-- A chain is the work that agents set going, one after another, from one word of the user.
CREATE TABLE chains (
    id          TEXT    NOT NULL PRIMARY KEY,
    company_id  TEXT    NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    runs        INTEGER NOT NULL,
    hires       INTEGER NOT NULL,
    approval_id TEXT    REFERENCES approvals (id) ON DELETE SET NULL
);
CREATE INDEX chains_by_company ON chains (company_id);
CREATE INDEX chains_by_approval ON chains (approval_id) WHERE approval_id IS NOT NULL;

-- What agents have caused on one task since the user last had a say in it.
CREATE TABLE task_tallies (
    issue_id       TEXT    NOT NULL PRIMARY KEY REFERENCES issues (id) ON DELETE CASCADE,
    runs           INTEGER NOT NULL,
    status         TEXT    NOT NULL,
    runs_in_status INTEGER NOT NULL,
    generation     INTEGER NOT NULL
);
