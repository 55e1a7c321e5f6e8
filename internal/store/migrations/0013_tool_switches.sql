-- +goose Up

-- A row turns a group of the native runner's tools off: for one company, or with none for the instance.
CREATE TABLE disabled_tools (
    company_id TEXT REFERENCES companies (id) ON DELETE CASCADE,
    switch     TEXT NOT NULL
);
CREATE UNIQUE INDEX disabled_tools_by_company ON disabled_tools (company_id, switch);
