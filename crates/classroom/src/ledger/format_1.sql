-- Format 1, as a server stored it. A new ledger starts here too, so that every ledger takes the same steps.
PRAGMA application_id = 0x6a646773;
CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT NOT NULL, roster_id TEXT);
CREATE TABLE secrets (hash TEXT PRIMARY KEY, person INTEGER NOT NULL, is_cookie INTEGER NOT NULL);
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem TEXT NOT NULL, name TEXT NOT NULL, size INTEGER NOT NULL,
    arrived INTEGER NOT NULL, stage INTEGER NOT NULL, times_judged INTEGER NOT NULL DEFAULT 0, summary TEXT
);
CREATE TABLE uploads (attempt INTEGER PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE outcomes (attempt INTEGER PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE rulings (person INTEGER NOT NULL, problem TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (person, problem));
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO facts VALUES ('instance', json_quote(lower(hex(randomblob(4)))));
