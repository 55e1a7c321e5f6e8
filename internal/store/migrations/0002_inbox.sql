-- +goose Up
CREATE TABLE approval_comments (
    id              TEXT   NOT NULL PRIMARY KEY,
    company_id      TEXT   NOT NULL,
    approval_id     TEXT   NOT NULL REFERENCES approvals (id) ON DELETE CASCADE,
    body            TEXT   NOT NULL,
    author_agent_id TEXT,
    author_user_id  TEXT,
    created_at      INT_MS NOT NULL,
    updated_at      INT_MS NOT NULL
);
CREATE INDEX approval_comments_by_approval ON approval_comments (approval_id);

CREATE INDEX approvals_by_requester ON approvals (requested_by_agent_id, updated_at);
CREATE UNIQUE INDEX interactions_by_idempotency_key ON interactions (issue_id, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE INDEX interactions_pending ON interactions (company_id) WHERE status = 'pending';
CREATE INDEX issues_of_user ON issues (company_id, status) WHERE assignee_user_id IS NOT NULL;
CREATE INDEX activity_by_agent ON activity (agent_id) WHERE agent_id IS NOT NULL;
