-- +goose Up
-- Where the database was last opened, by which it knows that it was moved, copied or restored.
CREATE TABLE home (
    id                 INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    path               TEXT    NOT NULL,
    identity           TEXT    NOT NULL,
    accounts_unchecked BOOLEAN NOT NULL
);
INSERT INTO home VALUES (1, '', '', FALSE);

-- Keychain items of the data folder that this one was copied from. They are never deleted from here.
CREATE TABLE borrowed_keys (
    key_id TEXT NOT NULL PRIMARY KEY
);

CREATE VIEW used_keys AS
SELECT key_id FROM accounts WHERE key_store = 'os'
UNION SELECT key_id FROM secrets WHERE key_store = 'os'
UNION SELECT key_id FROM routine_triggers WHERE key_store = 'os';

-- +goose StatementBegin
CREATE TRIGGER borrowed_key_let_go BEFORE INSERT ON stray_keys WHEN new.key_id IN (SELECT key_id FROM borrowed_keys) BEGIN
    SELECT RAISE(IGNORE);
END;
-- +goose StatementEnd
