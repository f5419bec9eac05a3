//! Nothing is lost, and the grades are those of `judge grade`.

use serde_json::Value;

use super::{Site, course};
use crate::class::{RIGHT, right_up_to, rows};
use crate::test_dir::{TestDir, eventually, needs};

pub(super) fn database(dir: &TestDir) -> rusqlite::Connection {
    rusqlite::Connection::open(dir.path("served/submissions.sqlite")).unwrap()
}

#[test(slow)]
fn after_a_kill_each_attempt_is_judged_once_and_as_grade_does() {
    let dir = course("time_limit = '10s'");
    let site = Site::start(&dir, "--roster roster.csv --no-search -j 1");
    let teacher = site.token("teacher");
    let token = site.token("Ann");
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
    let query = "SELECT group_concat(times_judged) FROM outcomes";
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

#[test(slow)]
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
fn whatever_changed_while_it_was_down_is_judged_again() {
    let dir = course("");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    site.finished("Ann", site.hand_in("Ann", &right_up_to(3)));
    assert_eq!(site.points()[0], "Ann 75");
    drop(site);
    let after_restart = || Site::start(&dir, "--no-search").points().remove(0);
    dir.write("testcases/echo/tests/5.in", "5\n");
    assert_eq!(after_restart(), "Ann 60");
    dir.write("judge.toml", "[problems.echo]\ngenerated_tests = 0\nscoring = 'all-or-nothing'");
    assert_eq!(after_restart(), "Ann 0");
    dir.write("testcases/echo/reference.sh", right_up_to(3)).write("testcases/echo/tests/4.ans", "no\n");
    assert_eq!(after_restart(), "Ann 100");
}

#[test]
fn new_weights_unit_tests_and_drivers_are_not_taken_for_the_old() {
    needs!("python3");
    let dir = TestDir::new();
    let settings = |weight: u32| {
        let unit = format!(
            "[problems.unit]\npoints = 100\nunit_tests = {{ files = 'test_work.py', points = {{ test_small = {weight} }} }}"
        );
        dir.write("judge.toml", format!("{unit}\n[problems.driven]\nprovide = ['main.py']"));
    };
    let tests = |large: u32| {
        let methods =
            format!(" def test_small(self): assert twice(2) == 4\n def test_large(self): assert twice(50) == {large}");
        dir.write(
            "testcases/unit/test_work.py",
            format!("import unittest\nfrom work import twice\nclass T(unittest.TestCase):\n{methods}"),
        );
    };
    let driver = |more: u32| {
        dir.write("testcases/driven/main.py", format!("from work import twice\nprint(twice(int(input())) + {more})"))
    };
    settings(1);
    tests(100);
    driver(0);
    dir.write("testcases/driven/1.in", "2\n").write("testcases/driven/1.ans", "4\n").write("roster.csv", "name\nAnn\n");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    for problem in ["driven", "unit"] {
        let body = serde_json::json!({ "problem": problem, "name": "work.py", "source": "def twice(n):\n return 4" });
        site.post("Ann", "/api/submissions", &body.to_string()).expect(202, "id");
    }
    assert_eq!(site.points(), ["Ann 100", "Ann 50"]);
    drop(site);
    settings(9);
    driver(1);
    assert_eq!(Site::start(&dir, "--no-search").points(), ["Ann 0", "Ann 90"]);
    tests(4);
    assert_eq!(Site::start(&dir, "--no-search").points(), ["Ann 0", "Ann 100"]);
}

#[test]
fn a_grade_is_empty_while_its_result_is_not_for_todays_tests() {
    let dir = course("time_limit = '20s'");
    let site = Site::start(&dir, "--roster roster.csv --no-search");
    site.finished("Ann", site.hand_in("Ann", &format!("{RIGHT}[ $n != 5 ] || sleep 30")));
    dir.write("testcases/echo/tests/5.in", "5\n").write("testcases/echo/input.spec", "n: in(");
    site.post("teacher", "/class/rejudge", "").expect(400, "input.spec");
    assert_eq!(site.points()[0], "Ann 100");
    dir.write("testcases/echo/input.spec", "n: int(0..9)");
    site.reload();
    let table =
        site.get("teacher", "/api/grades.csv").expect(200, "not been judged on the problem as it is now").text();
    assert_eq!(crate::class::columns(&table, &["points", "status"])[0], "- ungraded");
}

#[test]
fn a_broken_linter_leaves_the_grade_empty() {
    let dir = course("checks = { style = { points = 2, command = 'sh -c \"echo broken; exit 1\" {files}' } }");
    let site = Site::start(&dir, "--roster roster.csv");
    site.hand_in("Ann", RIGHT);
    assert_eq!(site.points(), ["Ann -", "Bo 0"]);
    site.get("teacher", "/class").expect(200, "may be broken");
}

#[test]
fn an_attempt_that_prints_the_unit_tests_shows_only_the_visible_ones() {
    needs!("python3");
    let dir = TestDir::new();
    let tests = "import unittest, work\nclass T(unittest.TestCase):\n def test_shown(self): work.twice(1)\n def test_hidden(self): work.twice(31337)";
    dir.write("judge.toml", "[problems.p]\nunit_tests = { files = 'test_work.py', samples = ['test_shown'] }");
    let site = Site::start(
        dir.write("testcases/p/test_work.py", tests).write("roster.csv", "name\nAnn\n"),
        "--roster roster.csv",
    );
    let source = "def twice(n): raise Exception(open('test_work.py').read())";
    let body = serde_json::json!({ "problem": "p", "name": "work.py", "source": source });
    site.post("Ann", "/api/submissions", &body.to_string()).expect(202, "id");
    assert_eq!(site.points(), ["Ann 0"]);
    assert!(!site.get("Ann", "/api/submissions/1").expect(200, "work.twice(1)").text().contains("31337"));
}
