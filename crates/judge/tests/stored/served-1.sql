PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT NOT NULL, roster_id TEXT);
INSERT INTO people VALUES(1,'Ann','1');
INSERT INTO people VALUES(2,'Bo','2');
CREATE TABLE secrets (hash TEXT PRIMARY KEY, person INTEGER NOT NULL, is_cookie INTEGER NOT NULL);
INSERT INTO secrets VALUES('a15aff4e16cabe89510317d3a52b744ba1f2d3be9b38fa8015a65f649fca08b0',1,0);
INSERT INTO secrets VALUES('6546a7f6312f39fe98b4485704f8d100ab376f2152d417c238062eeb32549c7c',2,0);
INSERT INTO secrets VALUES('b8ea997234fc9a32e3a7b7b60d5b0f80f8d7030bd07c630e110067e5b6f114c1',0,0);
CREATE TABLE attempts (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem TEXT NOT NULL, name TEXT NOT NULL, size INTEGER NOT NULL,
        arrived INTEGER NOT NULL, stage INTEGER NOT NULL, times_judged INTEGER NOT NULL DEFAULT 0, summary TEXT
    );
INSERT INTO attempts VALUES(1,1,'echo','a.sh',53,1798501217,3,2,'{"judged":{"student":"","file":"a.sh","problem":"echo","language":"script","verdict":"WA","score":50.0,"points":50.0,"max_points":100.0,"sandbox":"namespaces","worker":"grader","rules":"standard","limits":{"cpu_ms":2000,"wall_ms":7000,"memory_kib":262144,"output_kib":131072},"hints":[],"tests":[]},"edition":"4a332433fdca4a95081a33308009c5a0","checks":[],"counterexample":null,"files":[]}');
CREATE TABLE uploads (attempt INTEGER PRIMARY KEY, content BLOB NOT NULL);
INSERT INTO uploads VALUES(1,X'23212f62696e2f73680a72656164206e3b205b20246e202d6c652032205d202626206563686f20246e207c7c206563686f206e6f0a');
CREATE TABLE outcomes (attempt INTEGER PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO outcomes VALUES(1,'{"judged":{"student":"","file":"a.sh","problem":"echo","language":"script","verdict":"WA","score":50.0,"points":50.0,"max_points":100.0,"sandbox":"namespaces","worker":"grader","rules":"standard","limits":{"cpu_ms":2000,"wall_ms":7000,"memory_kib":262144,"output_kib":131072},"hints":[],"tests":[{"name":"samples/0","verdict":"AC","cpu_ms":0.848,"wall_ms":2.095,"memory_kib":4496,"borderline":false},{"name":"tests/1","verdict":"AC","cpu_ms":0.661,"wall_ms":0.709,"memory_kib":4496,"borderline":false},{"name":"tests/2","verdict":"AC","cpu_ms":0.646,"wall_ms":2.393,"memory_kib":4496,"borderline":false},{"name":"tests/3","verdict":"WA","cpu_ms":0.615,"wall_ms":0.662,"memory_kib":4496,"borderline":false,"detail":"line 1, column 1: expected 3, got no","output":"no\n","input":{"first_line":1,"first_column":1,"lines":["3"],"whole":true},"mismatch":{"difference":{"line":1,"column":1,"answer_line":1,"expected":"3","actual":"no"},"expected":{"first_line":1,"first_column":1,"lines":["3"],"whole":true},"actual":{"first_line":1,"first_column":1,"lines":["no"],"whole":true}}},{"name":"tests/4","verdict":"WA","cpu_ms":0.641,"wall_ms":2.877,"memory_kib":4496,"borderline":false,"detail":"line 1, column 1: expected 4, got no","output":"no\n"}]},"edition":"4a332433fdca4a95081a33308009c5a0","checks":[],"counterexample":{"verdict":"WA","size":"an input with n = 5","hash":"ec2c76a158a4c8ef05a9bfd56c9e9fa993fef6de549c9e0a62791a0e5c592eb1","input":"5\n","expected":"5\n","hints":[],"shown":{"name":"an input with n = 5","verdict":"WA","cpu_ms":0.618,"wall_ms":0.667,"memory_kib":4452,"borderline":false,"detail":"line 1, column 1: expected 5, got no","output":"no\n","input":{"first_line":1,"first_column":1,"lines":["5"],"whole":true},"mismatch":{"difference":{"line":1,"column":1,"answer_line":1,"expected":"5","actual":"no"},"expected":{"first_line":1,"first_column":1,"lines":["5"],"whole":true},"actual":{"first_line":1,"first_column":1,"lines":["no"],"whole":true}}}},"files":[["a.sh","#!/bin/sh\nread n; [ $n -le 2 ] && echo $n || echo no\n"]]}');
CREATE TABLE rulings (person INTEGER NOT NULL, problem TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (person, problem));
INSERT INTO rulings VALUES(1,'echo','{"points":"","adjustment":"+5","extension":"","note":"shown in class","rubric":{}}');
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO facts VALUES('instance','"7880c893"');
INSERT INTO facts VALUES('before','{"attempts":[1],"points":{"echo":{"1":55.0,"2":0.0}}}');
CREATE INDEX attempts_by_person ON attempts (person);
COMMIT;
PRAGMA application_id=1784964979;
PRAGMA user_version=1;
