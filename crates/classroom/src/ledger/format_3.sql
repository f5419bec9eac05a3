-- Format 3: staff, teams and marking on the server. A person's `listed` may have a role, and a ruling may be a comment on a
-- line, or a request for a second look and its reply.
ALTER TABLE owners ADD is_sender INTEGER NOT NULL DEFAULT 0;
CREATE INDEX rulings_that_extend ON rulings (id) WHERE field = 'extension';
CREATE INDEX rulings_that_comment ON rulings (problem) WHERE field GLOB 'comment:*';
CREATE INDEX attempts_extended ON attempts (id) WHERE imported ->> 'extension' IS NOT NULL;
