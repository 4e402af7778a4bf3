-- dialect: sqlite
-- about: INSERT OR REPLACE by position, between tables with untyped columns
-- expect: inbox.k -> setting.name
-- expect: inbox.v -> setting.value
CREATE TABLE inbox (v, k, value);
CREATE TABLE setting (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

INSERT OR REPLACE INTO setting SELECT k, v FROM inbox;
