//! What released servers stored opens whole.

use serde_json::Value;

use super::keeping::database;
use super::{Site, course};
use crate::class::{right_up_to, rows};
use crate::test_dir::{TestDir, eventually, repository};

const GRADES: [&str; 3] = ["Ann 54", "Bo 105", "Cy 88"];

fn served_by_a67aa72() -> TestDir {
    let dir = course("rubric = { design = 10 }\ndeadline = '2099-01-01 12:00 UTC'");
    dir.copy_into(&repository("crates/judge/tests/released/a67aa72/served"), "served");
    dir
}

#[test]
fn what_the_server_of_a67aa72_stored_opens_whole() {
    let dir = served_by_a67aa72();
    let links = dir.read("served/access.csv");
    // The roster is the one that it remembers, and Cy was added by hand.
    let site = Site::start(&dir, "");
    assert!(["Ann", "Bo", "Cy"].iter().all(|name| links.contains(&site.token(name))));
    let attempts = Value::from_iter([("Ann", 1), ("Bo", 2), ("Cy", 3)].map(|(name, id)| site.finished(name, id)));
    assert_eq!(rows(&attempts, &["file", "verdict", "score"]), ["a.sh WA 50", "a.sh AC 100", "work.zip AC 100"]);
    assert!(attempts[0]["counterexample"].is_object());
    assert_eq!(site.points(), GRADES);
    site.get("teacher", "/class/exports/grades.csv").expect(200, "extended to 2099-01-04").expect(200, "was ill");
    assert!(!dir.path("served/results.sqlite").exists());
}

#[test]
fn a_migration_that_is_killed_half_way_loses_nothing() {
    let dir = served_by_a67aa72();
    // With these it outgrows SQLite's cache, and its log shows that it is under way.
    let ballast = "WITH RECURSIVE numbers(n) AS (SELECT 10 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2009)
        INSERT INTO attempts SELECT n, 1, 'gone', 'a.sh', 0, 0, 3, 0, NULL FROM numbers;
        INSERT INTO uploads SELECT id, randomblob(20000) FROM attempts WHERE id >= 10";
    database(&dir).execute_batch(ballast).unwrap();
    let number = |query: &str| database(&dir).query_row(query, [], |row| row.get::<_, i64>(0)).unwrap();
    let mut migrating = dir.command("course list").spawn().unwrap();
    let log = dir.path("served/submissions.sqlite-wal");
    eventually("the migration's start", || log.metadata().is_ok_and(|log| log.len() > 0).then_some(()));
    migrating.kill().and_then(|()| migrating.wait()).unwrap();
    // On a machine so busy that it was over before the kill, the rest still holds.
    let files = if number("PRAGMA user_version") == 1 { "uploads" } else { "files" };
    assert_eq!(number(&format!("SELECT count(*) FROM {files}")), 2003);
    dir.run("course drop gone").expect(0, &[]);
    assert_eq!(["SELECT count(*) FROM attempts", "SELECT count(*) FROM files"].map(number), [2003; 2]);
    assert_eq!(Site::start(&dir, "--no-search").points(), GRADES);
}

#[test]
fn a_ledger_of_a_later_judge_is_refused() {
    let dir = served_by_a67aa72();
    database(&dir).execute_batch("PRAGMA user_version = 4").unwrap();
    dir.run("serve --port 0").expect(2, &["submissions.sqlite has format 4", "newer judge"]);
}

/// `tests/stored/served-1.sql` is the dump of a server's database.
#[test]
fn a_database_of_format_1_opens_whole() {
    let dir = course("feedback = 'counterexample'");
    dir.write("served/access.csv", "");
    let dump = std::fs::read_to_string(repository("crates/judge/tests/stored/served-1.sql")).unwrap();
    database(&dir).execute_batch(&dump).unwrap();
    let site = Site::start(&dir, "--roster roster.csv");
    let attempt = site.finished("teacher", 1);
    assert_eq!(attempt["verdict"], "WA");
    assert_eq!(attempt["counterexample"]["input"], "5\n");
    site.get("teacher", "/attempts/1/file").expect(200, &right_up_to(2));
    site.get("teacher", "/class/students/1").expect(200, "shown in class").expect(200, "<b>55</b>");
}
