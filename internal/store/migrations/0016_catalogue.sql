-- +goose Up
-- A provider that is not built in: an endpoint of the user's, or one that their organisation
-- manages. Its name, key and state are those of its account, which every company may use.
CREATE TABLE providers (
    id           TEXT    NOT NULL PRIMARY KEY,
    account_id   TEXT    NOT NULL UNIQUE REFERENCES accounts (id) ON DELETE CASCADE,
    source       TEXT    NOT NULL,
    dialect      TEXT    NOT NULL,
    -- Empty for a managed provider that was given none.
    base_url     TEXT    NOT NULL,
    free         BOOLEAN NOT NULL,
    lists_models BOOLEAN NOT NULL,
    -- What the organisation's server says of a managed one, and why the last sync skipped it.
    label        TEXT    NOT NULL,
    origin       TEXT    NOT NULL,
    revised_at   TEXT    NOT NULL,
    skip_reason  TEXT    NOT NULL,
    skip_message TEXT    NOT NULL
);

CREATE TABLE listed_models (
    account_id     TEXT    NOT NULL REFERENCES accounts (id) ON DELETE CASCADE,
    id             TEXT    NOT NULL,
    name           TEXT    NOT NULL,
    context_tokens INTEGER NOT NULL,
    output_tokens  INTEGER NOT NULL,
    unfit          TEXT    NOT NULL,
    -- Prices are in nano-dollars for a million tokens.
    priced         BOOLEAN NOT NULL,
    input          INTEGER NOT NULL,
    output         INTEGER NOT NULL,
    cache_read     INTEGER NOT NULL,
    cache_write    INTEGER NOT NULL,
    PRIMARY KEY (account_id, id)
) WITHOUT ROWID;

-- When an account's provider was last asked for its models, and why that failed, if it did.
CREATE TABLE model_listings (
    account_id TEXT   NOT NULL PRIMARY KEY REFERENCES accounts (id) ON DELETE CASCADE,
    asked_at   INT_MS NOT NULL,
    problem    TEXT   NOT NULL
);

-- The sign-in to an organisation's server. Its token is in the keychain.
CREATE TABLE membership (
    id        INTEGER NOT NULL PRIMARY KEY CHECK (id = 1),
    base_url  TEXT    NOT NULL,
    -- Empty until the member has chosen among several.
    org_id    TEXT    NOT NULL,
    org_name  TEXT    NOT NULL,
    email     TEXT    NOT NULL,
    key_id    TEXT,
    key_store TEXT,
    -- Why the server turns the member away, or empty.
    refusal   TEXT    NOT NULL
);

DROP VIEW used_keys;
CREATE VIEW used_keys AS
SELECT key_id FROM accounts WHERE key_store = 'os'
UNION SELECT key_id FROM secrets WHERE key_store = 'os'
UNION SELECT key_id FROM routine_triggers WHERE key_store = 'os'
UNION SELECT key_id FROM membership WHERE key_store = 'os';
