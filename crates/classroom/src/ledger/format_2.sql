-- Format 2: one ledger for downloads and for a server. `migrations.rs` moves the rows of the `old_` tables, and drops those.
-- Times are in seconds since 1970.
ALTER TABLE attempts RENAME TO old_attempts;
ALTER TABLE uploads RENAME TO old_uploads;
ALTER TABLE outcomes RENAME TO old_outcomes;
ALTER TABLE rulings RENAME TO old_rulings;

ALTER TABLE people ADD enrolment TEXT NOT NULL DEFAULT '"enrolled"';
ALTER TABLE people ADD listed TEXT;
ALTER TABLE people ADD labels TEXT NOT NULL DEFAULT '[]';
-- Namesakes were told apart in their names.
UPDATE people SET name = substr(name, 1, length(name) - length(roster_id) - 3)
WHERE substr(name, -length(roster_id) - 3) = ' (' || roster_id || ')';

-- A link that has been ended is kept, with 0 here.
ALTER TABLE secrets ADD expires INTEGER;
UPDATE secrets SET expires = unixepoch() + 86400 * iif(person = 0, 7, 90) WHERE is_cookie;
CREATE INDEX secrets_by_person ON secrets (person);

-- What the last rejudging was compared with. It held points that were nobody's grade.
DELETE FROM facts WHERE name = 'before';

CREATE TABLE problems (name TEXT PRIMARY KEY, facts TEXT NOT NULL);
INSERT INTO problems SELECT problem, '{}' FROM old_attempts UNION SELECT problem, '{}' FROM old_rulings;

CREATE TABLE programs (hash TEXT PRIMARY KEY, form TEXT NOT NULL);
CREATE TABLE files (program TEXT NOT NULL, path TEXT NOT NULL, content BLOB NOT NULL, PRIMARY KEY (program, path));
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, problem TEXT NOT NULL, name TEXT NOT NULL, program TEXT NOT NULL, code TEXT NOT NULL,
    size INTEGER NOT NULL, time INTEGER, received INTEGER NOT NULL, is_withdrawn INTEGER NOT NULL DEFAULT 0, imported TEXT
);
CREATE INDEX attempts_maybe_shared ON attempts (id) WHERE imported ->> 'may_be_shared' IS NOT NULL;
CREATE TABLE owners (attempt INTEGER NOT NULL, person INTEGER NOT NULL, PRIMARY KEY (attempt, person)) WITHOUT ROWID;
CREATE INDEX owners_by_person ON owners (person);

-- One that is about a person and no problem, such as a merge, has '' for its problem.
CREATE TABLE rulings (
    id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem TEXT NOT NULL, field TEXT NOT NULL, value TEXT NOT NULL,
    origin TEXT NOT NULL, made INTEGER NOT NULL, details TEXT NOT NULL
);
CREATE INDEX rulings_by_person ON rulings (person, problem, field, origin);

CREATE TABLE outcomes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, program TEXT NOT NULL, edition TEXT NOT NULL, times_judged INTEGER NOT NULL,
    summary TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (program, edition)
);
CREATE TABLE results (
    program TEXT NOT NULL, item TEXT NOT NULL, provenance TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (program, item)
);
CREATE TABLE written (path TEXT PRIMARY KEY);
