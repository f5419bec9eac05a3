//! Nothing is lost, and the grades are those of `judge grade`.

use serde_json::Value;

use super::{Site, course};
use crate::class::{RIGHT, right_up_to, rows};
use crate::test_dir::{TestDir, eventually, needs, repository};

fn database(dir: &TestDir) -> rusqlite::Connection {
    rusqlite::Connection::open(dir.path("served/submissions.sqlite")).unwrap()
}

#[test]
fn after_a_kill_each_attempt_is_judged_once_and_as_grade_does() {
    let dir = course("time_limit = '10s'");
    let site = Site::start(&dir, "--roster roster.csv --no-search -j 1");
    let (teacher, token) = (site.token("teacher"), site.token("Ann"));
    let ids = [("Ann", 1), ("Bo", 4), ("Ann", 3)].map(|(name, most)| {
        let script = format!("{}sleep 0.3", right_up_to(most));
        dir.write(&format!("class/{name}.sh"), &script);
        (name, site.hand_in(name, &script))
    });
    eventually("a first verdict", || (site.state("Ann", 1)["state"] == "done").then_some(()));
    drop(site);
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    assert_eq!(site.token("Ann"), token);
    site.request(&format!("GET /in/{teacher}"), &[], b"").expect(303, "");
    let results = Value::from_iter(ids.map(|(name, id)| site.finished(name, id)));
    assert_eq!(rows(&results, &["verdict", "score"]), ["WA 25", "AC 100", "WA 75"]);
    let query = "SELECT group_concat(times_judged) FROM attempts";
    assert_eq!(database(&dir).query_row(query, [], |row| row.get::<_, String>(0)).unwrap(), "1,1,1");
    let graded = dir.json("grade class --roster roster.csv --no-search");
    let served = site.get("teacher", "/class/exports/grades.json").json();
    for (list, fields) in [("students", ["name", "id", "points"]), ("submissions", ["student", "verdict", "points"])] {
        assert_eq!(rows(&served[list], &fields), rows(&graded[list], &fields));
    }
    let all = site.get("teacher", "/class/exports/graded.zip").bytes;
    let all = zip::ZipArchive::new(std::io::Cursor::new(all)).unwrap();
    for file in ["grades.csv", "grades.xlsx", "report.html", "feedback/Ann.txt", "gradescope/Bo/results.json"] {
        assert!(all.index_for_name(file).is_some() && dir.path(&format!("graded/{file}")).exists(), "{file}");
    }
}

#[test]
fn a_backup_made_while_it_runs_can_take_its_place() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv");
    let id = site.hand_in("Ann", RIGHT);
    database(&dir).execute("VACUUM INTO ?1", [dir.path("backup.sqlite").to_str()]).unwrap();
    let access = dir.read("served/access.csv");
    drop(site);
    std::fs::remove_dir_all(dir.path("served")).unwrap();
    dir.write("served/access.csv", access);
    std::fs::rename(dir.path("backup.sqlite"), dir.path("served/submissions.sqlite")).unwrap();
    assert_eq!(Site::start(&dir, "--roster roster.csv").finished("Ann", id)["verdict"], "AC");
    database(&dir).execute_batch("PRAGMA user_version = 2").unwrap();
    dir.run("serve --port 0").expect(2, &["submissions.sqlite has format 2", "newer judge"]);
}

#[test]
fn what_the_server_of_a67aa72_stored_opens_whole() {
    let dir = course("rubric = { design = 10 }\ndeadline = '2099-01-01 12:00 UTC'");
    for file in ["submissions.sqlite", "results.sqlite", "settings.json", "access.csv"] {
        let stored = std::fs::read(repository("crates/judge/tests/released/a67aa72/served").join(file));
        dir.write(&format!("served/{file}"), stored.unwrap());
    }
    let links = dir.read("served/access.csv");
    // The roster is the one that it remembers, and Cy was added by hand.
    let site = Site::start(&dir, "");
    assert!(["Ann", "Bo", "Cy"].iter().all(|name| links.contains(&site.token(name))));
    let attempts = || Value::from_iter([("Ann", 1), ("Bo", 2), ("Cy", 3)].map(|(name, id)| site.finished(name, id)));
    assert_eq!(rows(&attempts(), &["file", "verdict", "score"]), ["a.sh WA 50", "a.sh AC 100", "work.zip AC 100"]);
    assert!(attempts()[0]["counterexample"].is_object());
    site.post("teacher", "/class/rejudge", "").expect(303, "");
    let students = eventually("the grades", || {
        let students = site.get("teacher", "/class/exports/grades.json").json()["students"].clone();
        students.as_array()?.iter().all(|own| own["points"].is_number()).then_some(students)
    });
    assert_eq!(rows(&students, &["name", "points"]), ["Ann 54", "Bo 105", "Cy 88"]);
    site.get("teacher", "/class/exports/grades.csv").expect(200, "extended to 2099-01-04").expect(200, "was ill");
}

#[test]
fn deleting_the_cache_under_it_loses_only_time() {
    let mut dir = course("");
    dir.cache = dir.path(".cache");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    assert_eq!(site.finished("Ann", site.hand_in("Ann", RIGHT))["verdict"], "AC");
    eventually("the cache's end", || std::fs::remove_dir_all(&dir.cache).ok());
    assert_eq!(site.finished("Bo", site.hand_in("Bo", &right_up_to(3)))["score"], 75.0);
}

#[test]
fn an_attempt_that_crashes_the_parser_does_not_stop_the_exports() {
    needs!("python3");
    let dir = course("");
    for _ in 0..2 {
        let site = Site::start(&dir, "--roster roster.csv --no-search");
        let id = site.submit("Ann", "a.py", &crate::extras::too_deep()).expect(202, "id").json()["id"].as_i64();
        assert_eq!(site.finished("Ann", id.unwrap())["verdict"], "CE");
        site.get("teacher", "/class/exports/grades.csv").expect(200, "Ann,echo,CE");
    }
}

#[test]
fn a_test_that_changed_while_it_was_down_leaves_grades_empty_until_they_are_rejudged() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    site.finished("Ann", site.hand_in("Ann", &right_up_to(4)));
    drop(site);
    dir.write("testcases/echo/tests/5.in", "5\n");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    let points = || site.get("teacher", "/class/exports/grades.json").json()["students"][0]["points"].as_f64();
    site.get("teacher", "/class").expect(200, "echo has changed since 1 attempt");
    assert_eq!(points(), None);
    dir.write("testcases/echo/input.spec", "n: in(");
    site.post("teacher", "/class/rejudge", "").expect(400, "input.spec");
    dir.write("testcases/echo/input.spec", "n: int(0..9)");
    site.post("teacher", "/class/rejudge", "").expect(303, "");
    assert_eq!(eventually("the new grade", points), 80.0);
}

/// `tests/stored/served-1.sql` is the dump of a server's database.
#[test]
fn a_database_of_format_1_opens_whole() {
    let dir = course("feedback = 'counterexample'");
    dir.write("served/access.csv", "");
    let dump = std::fs::read_to_string(repository("crates/judge/tests/stored/served-1.sql")).unwrap();
    database(&dir).execute_batch(&dump).unwrap();
    let site = Site::start(&dir, "--roster roster.csv");
    let own = site.finished("teacher", 1);
    assert_eq!((own["verdict"].as_str(), own["counterexample"]["input"].as_str()), (Some("WA"), Some("5\n")));
    site.get("teacher", "/attempts/1/file").expect(200, &right_up_to(2));
    site.get("teacher", "/class/students/1").expect(200, "shown in class").expect(200, "<b>55</b>");
    site.get("teacher", "/class").expect(200, "moved no grade");
}
