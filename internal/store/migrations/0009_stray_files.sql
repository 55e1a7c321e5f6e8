-- +goose Up
-- Files and folders whose records are gone, until they are too. Paths are within the data folder.
CREATE TABLE stray_files (
    path TEXT NOT NULL PRIMARY KEY
);
