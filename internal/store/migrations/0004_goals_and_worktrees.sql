-- +goose Up
CREATE TABLE goals (
    id             TEXT   NOT NULL PRIMARY KEY,
    company_id     TEXT   NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    title          TEXT   NOT NULL,
    description    TEXT,
    level          TEXT   NOT NULL,
    status         TEXT   NOT NULL,
    parent_id      TEXT   REFERENCES goals (id) ON DELETE SET NULL,
    owner_agent_id TEXT   REFERENCES agents (id) ON DELETE SET NULL,
    created_at     INT_MS NOT NULL,
    updated_at     INT_MS NOT NULL
);
CREATE INDEX goals_by_company ON goals (company_id);
CREATE INDEX goals_by_parent ON goals (parent_id);
CREATE INDEX goals_by_owner ON goals (owner_agent_id);
CREATE INDEX issues_of_goal ON issues (goal_id, status, hidden_at) WHERE goal_id IS NOT NULL;
CREATE INDEX issues_of_project ON issues (project_id, status, hidden_at) WHERE project_id IS NOT NULL;

CREATE TABLE project_goals (
    project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    goal_id    TEXT NOT NULL REFERENCES goals (id) ON DELETE CASCADE,
    PRIMARY KEY (project_id, goal_id)
);
CREATE INDEX project_goals_by_goal ON project_goals (goal_id);

-- A task's own checkout and branch. The counts are what git said when it was last asked.
CREATE TABLE worktrees (
    issue_id      TEXT    NOT NULL PRIMARY KEY REFERENCES issues (id) ON DELETE CASCADE,
    company_id    TEXT    NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    project_id    TEXT    NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    agent_id      TEXT    REFERENCES agents (id) ON DELETE SET NULL,
    name          TEXT    NOT NULL,
    repository    TEXT    NOT NULL,
    branch        TEXT    NOT NULL,
    target_branch TEXT    NOT NULL,
    unmerged      BOOLEAN NOT NULL,
    files_changed INTEGER NOT NULL,
    additions     INTEGER NOT NULL,
    deletions     INTEGER NOT NULL,
    created_at    INT_MS  NOT NULL,
    updated_at    INT_MS  NOT NULL
);
CREATE INDEX worktrees_by_company ON worktrees (company_id);
CREATE INDEX worktrees_by_project ON worktrees (project_id);
CREATE INDEX worktrees_by_agent ON worktrees (agent_id);

-- Worktrees and branches that may exist although no task has them, until they are removed.
-- The trigger fills it, so that neither a cascade nor a crash can leave one behind.
CREATE TABLE stray_worktrees (
    issue_id   TEXT NOT NULL PRIMARY KEY,
    name       TEXT NOT NULL,
    repository TEXT NOT NULL,
    branch     TEXT NOT NULL
);

-- +goose StatementBegin
CREATE TRIGGER worktree_strays AFTER DELETE ON worktrees BEGIN
    INSERT INTO stray_worktrees (issue_id, name, repository, branch)
    VALUES (old.issue_id, old.name, old.repository, old.branch);
END;
-- +goose StatementEnd
