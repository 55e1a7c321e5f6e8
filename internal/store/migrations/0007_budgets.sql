-- +goose Up

-- A scope is a company, an agent or a project. agent_id and project_id repeat scope_id, so that
-- a row goes when its scope does. An amount of zero is no limit.
CREATE TABLE budget_policies (
    id                TEXT    NOT NULL PRIMARY KEY,
    company_id        TEXT    NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    agent_id          TEXT    REFERENCES agents (id) ON DELETE CASCADE,
    project_id        TEXT    REFERENCES projects (id) ON DELETE CASCADE,
    scope_type        TEXT    NOT NULL,
    scope_id          TEXT    NOT NULL,
    metric            TEXT    NOT NULL DEFAULT 'billed_cents',
    window_kind       TEXT    NOT NULL DEFAULT 'calendar_month_utc',
    amount            INTEGER NOT NULL,
    warn_percent      INTEGER NOT NULL DEFAULT 80,
    hard_stop_enabled BOOLEAN NOT NULL DEFAULT TRUE,
    UNIQUE (scope_id, metric, window_kind)
);
CREATE INDEX budget_policies_by_company ON budget_policies (company_id);
CREATE INDEX budget_policies_by_agent ON budget_policies (agent_id);
CREATE INDEX budget_policies_by_project ON budget_policies (project_id);

CREATE TABLE budget_incidents (
    id              TEXT    NOT NULL PRIMARY KEY,
    policy_id       TEXT    NOT NULL REFERENCES budget_policies (id) ON DELETE CASCADE,
    threshold_type  TEXT    NOT NULL,
    status          TEXT    NOT NULL,
    window_start    INT_MS  NOT NULL,
    amount_limit    INTEGER NOT NULL,
    amount_observed INTEGER NOT NULL,
    approval_id     TEXT    REFERENCES approvals (id) ON DELETE SET NULL,
    resolved_at     INT_MS,
    created_at      INT_MS  NOT NULL,
    updated_at      INT_MS  NOT NULL
);
CREATE INDEX budget_incidents_by_policy ON budget_incidents (policy_id);
CREATE INDEX budget_incidents_by_approval ON budget_incidents (approval_id);
CREATE UNIQUE INDEX one_current_incident ON budget_incidents (policy_id) WHERE status != 'resolved';

-- Running sums, written with each cost event, so that a budget is checked without reading history.
CREATE TABLE usage_totals (
    scope_id            TEXT    NOT NULL,
    window_kind         TEXT    NOT NULL,
    window_start        INT_MS  NOT NULL,
    company_id          TEXT    NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    agent_id            TEXT    REFERENCES agents (id) ON DELETE CASCADE,
    project_id          TEXT    REFERENCES projects (id) ON DELETE CASCADE,
    nano_dollars        INTEGER NOT NULL,
    subscription_tokens INTEGER NOT NULL,
    subscription_runs   INTEGER NOT NULL,
    PRIMARY KEY (scope_id, window_kind, window_start)
);
CREATE INDEX usage_totals_by_company ON usage_totals (company_id);
CREATE INDEX usage_totals_by_agent ON usage_totals (agent_id);
CREATE INDEX usage_totals_by_project ON usage_totals (project_id);

CREATE INDEX agents_paused_for_budget ON agents (company_id) WHERE pause_reason = 'budget';

-- budget_monthly_cents is the amount of a scope's monthly policy on money, whatever writes it.
-- A policy that is made here takes its scope's id.

-- +goose StatementBegin
CREATE TRIGGER company_budget_given AFTER INSERT ON companies WHEN new.budget_monthly_cents > 0 BEGIN
    INSERT INTO budget_policies (id, company_id, scope_type, scope_id, amount)
    VALUES (new.id, new.id, 'company', new.id, new.budget_monthly_cents);
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER company_budget_changed AFTER UPDATE ON companies WHEN new.budget_monthly_cents != old.budget_monthly_cents BEGIN
    INSERT INTO budget_policies (id, company_id, scope_type, scope_id, amount)
    VALUES (new.id, new.id, 'company', new.id, new.budget_monthly_cents)
    ON CONFLICT (scope_id, metric, window_kind) DO UPDATE SET amount = excluded.amount;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER agent_budget_given AFTER INSERT ON agents WHEN new.budget_monthly_cents > 0 BEGIN
    INSERT INTO budget_policies (id, company_id, agent_id, scope_type, scope_id, amount)
    VALUES (new.id, new.company_id, new.id, 'agent', new.id, new.budget_monthly_cents);
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER agent_budget_changed AFTER UPDATE ON agents WHEN new.budget_monthly_cents != old.budget_monthly_cents BEGIN
    INSERT INTO budget_policies (id, company_id, agent_id, scope_type, scope_id, amount)
    VALUES (new.id, new.company_id, new.id, 'agent', new.id, new.budget_monthly_cents)
    ON CONFLICT (scope_id, metric, window_kind) DO UPDATE SET amount = excluded.amount;
END;
-- +goose StatementEnd

-- A deleted agent or project leaves no request to raise its budget.
-- +goose StatementBegin
CREATE TRIGGER budget_incident_deleted AFTER DELETE ON budget_incidents BEGIN
    DELETE FROM approvals WHERE id = old.approval_id;
END;
-- +goose StatementEnd
