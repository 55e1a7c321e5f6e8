-- +goose Up
-- A secret's value is the keychain item key_id. Without one, the secret has no value.
CREATE TABLE secrets (
    id                 TEXT    NOT NULL PRIMARY KEY,
    company_id         TEXT    NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
    key                TEXT    NOT NULL,
    name               TEXT    NOT NULL,
    description        TEXT,
    status             TEXT    NOT NULL,
    latest_version     INTEGER NOT NULL,
    key_id             TEXT,
    key_store          TEXT,
    last_rotated_at    INT_MS,
    created_by_user_id TEXT,
    created_at         INT_MS  NOT NULL,
    updated_at         INT_MS  NOT NULL,
    UNIQUE (company_id, key)
);

-- However a row lets go of its keychain item, a cascade included, the item is noted as stray.
-- +goose StatementBegin
CREATE TRIGGER secret_deleted AFTER DELETE ON secrets WHEN old.key_id IS NOT NULL BEGIN
    INSERT INTO stray_keys (key_id, key_store) VALUES (old.key_id, old.key_store);
END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER secret_rotated AFTER UPDATE OF key_id ON secrets WHEN old.key_id != new.key_id BEGIN
    INSERT INTO stray_keys (key_id, key_store) VALUES (old.key_id, old.key_store);
END;
-- +goose StatementEnd
