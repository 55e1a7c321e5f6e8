-- Counts and indexes by which a screen costs the same however much history there is.

-- +goose Up

-- Each filter of the task list has its own index in the order of issues_in_groups, so that a
-- project or an agent with few or old tasks is not looked for among all the others.
DROP INDEX issues_of_project;
CREATE INDEX issues_of_project ON issues (
    project_id, status,
    (last_activity_at + CASE WHEN status IN ('done', 'cancelled') THEN 0 ELSE (3 - priority_rank) << 48 END), issue_number,
    priority_rank, assignee_agent_id, assignee_user_id
) WHERE project_id IS NOT NULL;
DROP INDEX issues_by_assignee;
CREATE INDEX issues_by_assignee ON issues (
    assignee_agent_id, status,
    (last_activity_at + CASE WHEN status IN ('done', 'cancelled') THEN 0 ELSE (3 - priority_rank) << 48 END), issue_number,
    priority_rank
) WHERE assignee_agent_id IS NOT NULL;
DROP INDEX issues_of_user;
CREATE INDEX issues_of_user ON issues (
    company_id, status,
    (last_activity_at + CASE WHEN status IN ('done', 'cancelled') THEN 0 ELSE (3 - priority_rank) << 48 END), issue_number,
    priority_rank
) WHERE assignee_user_id IS NOT NULL;
CREATE INDEX issues_unassigned ON issues (
    company_id, status,
    (last_activity_at + CASE WHEN status IN ('done', 'cancelled') THEN 0 ELSE (3 - priority_rank) << 48 END), issue_number,
    priority_rank
) WHERE coalesce(assignee_agent_id, '') = '' AND coalesce(assignee_user_id, '') = '';

CREATE INDEX issues_by_update ON issues (company_id, updated_at, issue_number);
CREATE INDEX issues_of_project_by_update ON issues (project_id, updated_at, issue_number) WHERE project_id IS NOT NULL;
CREATE INDEX issues_of_goal_by_update ON issues (goal_id, updated_at, issue_number) WHERE goal_id IS NOT NULL;

-- A routine gives thousands of tasks one title.
DROP INDEX issues_by_title;
CREATE INDEX issues_by_title ON issues (company_id, title_key, created_at);

CREATE INDEX approvals_in_order ON approvals (company_id);

-- Without these, deleting an agent or a company reads all wakes for each row that goes.
CREATE INDEX wakes_by_issue ON wakes (issue_id) WHERE issue_id IS NOT NULL;
CREATE INDEX wake_receipts_by_wake ON wake_receipts (wake_id);

-- A label repeats its task's status and place, since an index cannot span two tables.
ALTER TABLE issue_labels ADD COLUMN issue_status TEXT;
ALTER TABLE issue_labels ADD COLUMN issue_place INTEGER;
DROP INDEX issue_labels_by_label;
CREATE INDEX issue_labels_in_groups ON issue_labels (label_id, issue_status, issue_place);

CREATE VIEW issue_places AS
SELECT id, status, last_activity_at + CASE WHEN status IN ('done', 'cancelled') THEN 0 ELSE (3 - priority_rank) << 48 END AS place
FROM issues;

UPDATE issue_labels SET (issue_status, issue_place) = (SELECT status, place FROM issue_places WHERE id = issue_id);

-- How many visible tasks have each combination of the values that lists filter by. An empty text
-- stands for none, except that the empty label counts every task.
CREATE TABLE issue_counts (
    company_id        TEXT    NOT NULL,
    label_id          TEXT    NOT NULL,
    status            TEXT    NOT NULL,
    project_id        TEXT    NOT NULL,
    goal_id           TEXT    NOT NULL,
    assignee_agent_id TEXT    NOT NULL,
    assignee_user_id  TEXT    NOT NULL,
    priority_rank     INTEGER NOT NULL,
    total             INTEGER NOT NULL,
    PRIMARY KEY (company_id, label_id, status, project_id, goal_id, assignee_agent_id, assignee_user_id, priority_rank)
) WITHOUT ROWID;

-- The rows of issue_counts that each task counts in.
CREATE VIEW counted_issues AS
SELECT id, company_id, '' AS label_id, status, coalesce(project_id, '') AS project, coalesce(goal_id, '') AS goal,
    coalesce(assignee_agent_id, '') AS agent, coalesce(assignee_user_id, '') AS user, priority_rank
FROM issues WHERE hidden_at IS NULL
UNION ALL
SELECT id, company_id, label_id, status, coalesce(project_id, ''), coalesce(goal_id, ''),
    coalesce(assignee_agent_id, ''), coalesce(assignee_user_id, ''), priority_rank
FROM issues CROSS JOIN issue_labels ON issue_labels.issue_id = issues.id WHERE hidden_at IS NULL;

INSERT INTO issue_counts
SELECT company_id, label_id, status, project, goal, agent, user, priority_rank, count(*) FROM counted_issues
GROUP BY 1, 2, 3, 4, 5, 6, 7, 8;

-- How many runs were created on each day since 1970, in UTC.
CREATE TABLE run_counts (
    company_id TEXT    NOT NULL,
    day        INTEGER NOT NULL,
    status     TEXT    NOT NULL,
    error_code TEXT    NOT NULL,
    total      INTEGER NOT NULL,
    PRIMARY KEY (company_id, day, status, error_code)
) WITHOUT ROWID;

INSERT INTO run_counts
SELECT company_id, created_at / 86400000, status, coalesce(error_code, ''), count(*) FROM runs GROUP BY 1, 2, 3, 4;

-- The sum of all of an agent's cost events of one billing type. Like them, it outlives the agent.
CREATE TABLE agent_spend (
    company_id          TEXT    NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    agent_id            TEXT    NOT NULL,
    billing_type        TEXT    NOT NULL,
    input_tokens        INTEGER NOT NULL,
    cached_input_tokens INTEGER NOT NULL,
    cache_write_tokens  INTEGER NOT NULL,
    output_tokens       INTEGER NOT NULL,
    nano_dollars        INTEGER NOT NULL,
    unknown_model       BOOLEAN NOT NULL,
    runs                INTEGER NOT NULL,
    PRIMARY KEY (company_id, agent_id, billing_type)
) WITHOUT ROWID;

INSERT INTO agent_spend
SELECT company_id, agent_id, billing_type, sum(input_tokens), sum(cached_input_tokens), sum(cache_write_tokens), sum(output_tokens),
    sum(nano_dollars), max(unknown_model), count(DISTINCT heartbeat_run_id)
FROM cost_events GROUP BY 1, 2, 3;

-- Triggers keep all of these, so that no import or cascade can pass them by. The counts have no
-- foreign keys, since a cascade changes tasks while their company goes. A row goes at zero instead.

-- +goose StatementBegin
CREATE TRIGGER place_changed_issue AFTER UPDATE OF status, priority_rank, last_activity_at ON issues BEGIN
    UPDATE issue_labels SET (issue_status, issue_place) = (SELECT status, place FROM issue_places WHERE id = new.id)
    WHERE issue_id = new.id;
END;

CREATE TRIGGER count_new_issue AFTER INSERT ON issues BEGIN
    INSERT INTO issue_counts
    SELECT company_id, label_id, status, project, goal, agent, user, priority_rank, 1 FROM counted_issues WHERE id = new.id
    ON CONFLICT DO UPDATE SET total = total + 1;
END;

CREATE TRIGGER uncount_changing_issue
BEFORE UPDATE OF status, project_id, goal_id, assignee_agent_id, assignee_user_id, priority_rank, hidden_at ON issues BEGIN
    INSERT INTO issue_counts
    SELECT company_id, label_id, status, project, goal, agent, user, priority_rank, -1 FROM counted_issues WHERE id = old.id
    ON CONFLICT DO UPDATE SET total = total - 1;
END;

CREATE TRIGGER count_changed_issue
AFTER UPDATE OF status, project_id, goal_id, assignee_agent_id, assignee_user_id, priority_rank, hidden_at ON issues BEGIN
    INSERT INTO issue_counts
    SELECT company_id, label_id, status, project, goal, agent, user, priority_rank, 1 FROM counted_issues WHERE id = new.id
    ON CONFLICT DO UPDATE SET total = total + 1;
END;

CREATE TRIGGER uncount_issue BEFORE DELETE ON issues BEGIN
    INSERT INTO issue_counts
    SELECT company_id, label_id, status, project, goal, agent, user, priority_rank, -1 FROM counted_issues WHERE id = old.id
    ON CONFLICT DO UPDATE SET total = total - 1;
END;

CREATE TRIGGER count_new_label AFTER INSERT ON issue_labels BEGIN
    UPDATE issue_labels SET (issue_status, issue_place) = (SELECT status, place FROM issue_places WHERE id = new.issue_id)
    WHERE issue_id = new.issue_id AND label_id = new.label_id;
    INSERT INTO issue_counts
    SELECT company_id, label_id, status, project, goal, agent, user, priority_rank, 1 FROM counted_issues
    WHERE id = new.issue_id AND label_id = new.label_id
    ON CONFLICT DO UPDATE SET total = total + 1;
END;

-- When a label goes because its task does, the task is already gone, and so is not subtracted twice.
CREATE TRIGGER uncount_label BEFORE DELETE ON issue_labels BEGIN
    INSERT INTO issue_counts
    SELECT company_id, label_id, status, project, goal, agent, user, priority_rank, -1 FROM counted_issues
    WHERE id = old.issue_id AND label_id = old.label_id
    ON CONFLICT DO UPDATE SET total = total - 1;
END;

CREATE TRIGGER no_issue_left AFTER UPDATE ON issue_counts WHEN new.total = 0 BEGIN
    DELETE FROM issue_counts
    WHERE (company_id, label_id, status, project_id, goal_id, assignee_agent_id, assignee_user_id, priority_rank)
        = (new.company_id, new.label_id, new.status, new.project_id, new.goal_id, new.assignee_agent_id, new.assignee_user_id, new.priority_rank);
END;

CREATE TRIGGER count_new_run AFTER INSERT ON runs BEGIN
    INSERT INTO run_counts VALUES (new.company_id, new.created_at / 86400000, new.status, coalesce(new.error_code, ''), 1)
    ON CONFLICT DO UPDATE SET total = total + 1;
END;

CREATE TRIGGER count_changed_run AFTER UPDATE OF status, error_code, created_at ON runs
WHEN new.status != old.status OR new.error_code IS NOT old.error_code OR new.created_at != old.created_at BEGIN
    INSERT INTO run_counts VALUES
        (new.company_id, new.created_at / 86400000, new.status, coalesce(new.error_code, ''), 1),
        (old.company_id, old.created_at / 86400000, old.status, coalesce(old.error_code, ''), -1)
    ON CONFLICT DO UPDATE SET total = total + excluded.total;
END;

CREATE TRIGGER uncount_run AFTER DELETE ON runs BEGIN
    UPDATE run_counts SET total = total - 1
    WHERE (company_id, day, status, error_code) = (old.company_id, old.created_at / 86400000, old.status, coalesce(old.error_code, ''));
END;

CREATE TRIGGER no_run_left AFTER UPDATE ON run_counts WHEN new.total = 0 BEGIN
    DELETE FROM run_counts WHERE (company_id, day, status, error_code) = (new.company_id, new.day, new.status, new.error_code);
END;

CREATE TRIGGER add_spend BEFORE INSERT ON cost_events BEGIN
    INSERT INTO agent_spend VALUES (
        new.company_id, new.agent_id, new.billing_type, new.input_tokens, new.cached_input_tokens, new.cache_write_tokens,
        new.output_tokens, new.nano_dollars, new.unknown_model,
        new.heartbeat_run_id IS NOT NULL AND NOT EXISTS (
            SELECT 1 FROM cost_events WHERE heartbeat_run_id = new.heartbeat_run_id AND billing_type = new.billing_type))
    ON CONFLICT DO UPDATE SET
        input_tokens = input_tokens + excluded.input_tokens, cached_input_tokens = cached_input_tokens + excluded.cached_input_tokens,
        cache_write_tokens = cache_write_tokens + excluded.cache_write_tokens, output_tokens = output_tokens + excluded.output_tokens,
        nano_dollars = nano_dollars + excluded.nano_dollars, unknown_model = unknown_model OR excluded.unknown_model,
        runs = runs + excluded.runs;
END;
-- +goose StatementEnd
