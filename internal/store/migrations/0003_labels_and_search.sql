-- +goose Up
CREATE TABLE labels (
    id         TEXT   NOT NULL PRIMARY KEY,
    company_id TEXT   NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    name       TEXT   NOT NULL,
    color      TEXT   NOT NULL,
    created_at INT_MS NOT NULL,
    updated_at INT_MS NOT NULL,
    UNIQUE (company_id, name)
);

CREATE TABLE issue_labels (
    issue_id TEXT NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
    label_id TEXT NOT NULL REFERENCES labels (id) ON DELETE CASCADE,
    PRIMARY KEY (issue_id, label_id)
) WITHOUT ROWID;
CREATE INDEX issue_labels_by_label ON issue_labels (label_id);

-- The order within a status, and every column that the task list filters by, so that counting
-- and paging read no table rows. The expression is `place` in internal/task/groups.go.
CREATE INDEX issues_in_groups ON issues (
    company_id, status,
    (last_activity_at + CASE WHEN status IN ('done', 'cancelled') THEN 0 ELSE (3 - priority_rank) << 48 END), issue_number,
    priority_rank, last_activity_at, updated_at, assignee_agent_id, assignee_user_id, project_id, id
) WHERE hidden_at IS NULL;

-- One row for each task, comment and document. Its id is the docid in search_index: the rowids of
-- those tables would not do, since VACUUM may renumber them.
CREATE TABLE search_entries (
    id           INTEGER NOT NULL PRIMARY KEY,
    company_id   TEXT    NOT NULL,
    issue_number INTEGER NOT NULL,
    issue_id     TEXT    NOT NULL REFERENCES issues (id) ON DELETE CASCADE,
    comment_id   TEXT    REFERENCES comments (id) ON DELETE CASCADE,
    document_id  TEXT    REFERENCES documents (id) ON DELETE CASCADE
);
CREATE INDEX search_entries_by_issue ON search_entries (issue_id);
CREATE INDEX search_entries_by_comment ON search_entries (comment_id) WHERE comment_id IS NOT NULL;
CREATE INDEX search_entries_by_document ON search_entries (document_id) WHERE document_id IS NOT NULL;

-- FTS5 would need a build tag. The text comes from search_terms, which is fulltext.Terms.
-- Only a task has a heading: its identifier and title.
CREATE VIRTUAL TABLE search_index USING fts4(heading, body, matchinfo=fts3, prefix="1");
-- Merge a little with each write, and not everything during one unlucky write.
INSERT INTO search_index (search_index) VALUES ('automerge=8');

-- +goose StatementBegin
CREATE TRIGGER index_new_issue AFTER INSERT ON issues BEGIN
    INSERT INTO search_entries (company_id, issue_number, issue_id) VALUES (new.company_id, new.issue_number, new.id);
    INSERT INTO search_index (docid, heading, body)
    VALUES (last_insert_rowid(), search_terms(new.identifier, new.title), search_terms(coalesce(new.description, '')));
END;

CREATE TRIGGER index_changed_issue AFTER UPDATE OF identifier, title, description ON issues
WHEN new.identifier != old.identifier OR new.title != old.title OR new.description IS NOT old.description BEGIN
    UPDATE search_index SET heading = search_terms(new.identifier, new.title), body = search_terms(coalesce(new.description, ''))
    WHERE docid = (SELECT id FROM search_entries WHERE issue_id = new.id AND comment_id IS NULL AND document_id IS NULL);
END;

CREATE TRIGGER index_new_comment AFTER INSERT ON comments BEGIN
    INSERT INTO search_entries (company_id, issue_number, issue_id, comment_id)
    SELECT company_id, issue_number, id, new.id FROM issues WHERE id = new.issue_id;
    INSERT INTO search_index (docid, body) VALUES (last_insert_rowid(), search_terms(new.body));
END;

CREATE TRIGGER index_changed_comment AFTER UPDATE OF body ON comments BEGIN
    UPDATE search_index SET body = search_terms(new.body)
    WHERE docid = (SELECT id FROM search_entries WHERE comment_id = new.id);
END;

CREATE TRIGGER index_new_document AFTER INSERT ON documents BEGIN
    INSERT INTO search_entries (company_id, issue_number, issue_id, document_id)
    SELECT company_id, issue_number, id, new.id FROM issues WHERE id = new.issue_id;
    INSERT INTO search_index (docid, body) VALUES (last_insert_rowid(), search_terms(coalesce(new.title, new.key), new.body));
END;

CREATE TRIGGER index_changed_document AFTER UPDATE OF title, body ON documents BEGIN
    UPDATE search_index SET body = search_terms(coalesce(new.title, new.key), new.body)
    WHERE docid = (SELECT id FROM search_entries WHERE document_id = new.id);
END;

CREATE TRIGGER unindex AFTER DELETE ON search_entries BEGIN
    DELETE FROM search_index WHERE docid = old.id;
END;
-- +goose StatementEnd
