//! Results that are kept, and when they are not used.

use super::{RIGHT, echo_project, right_up_to, verdicts};
use crate::test_dir::{Said, TestDir, needs};

fn tests_run(dir: &TestDir, flags: &str) -> u64 {
    let result = dir.json(&format!("grade class {flags}"));
    result["effort"]["tests_run"].as_u64().unwrap_or_else(|| panic!("{result}"))
}

fn sql(dir: &TestDir, statement: &str) {
    rusqlite::Connection::open(dir.path("graded/submissions.sqlite")).unwrap().execute_batch(statement).unwrap();
}

#[test]
fn a_second_run_judges_only_what_changed() {
    needs!("gcc");
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/ann.sh", RIGHT).write("class/bo.c", "#include <stdio.h>\nint main(void) { putchar(getchar()); }");
    assert_eq!([tests_run(&dir, ""), tests_run(&dir, "")], [10, 0]);
    for (file, content, wanted) in [
        ("class/ann.sh", &*right_up_to(2), 5),
        ("testcases/echo/tests/4.in", "5\n", 2),
        ("testcases/echo/tests/4.ans", "5\n", 2),
        ("judge.toml", "[problems.echo]\n[languages.c]\nextra_flags = [\"-DX\"]", 5),
        ("testcases/echo/tests/4.ans", "5\r\n", 2),
        ("testcases/echo/tests/4.in", "5\r\n", 0),
    ] {
        assert_eq!(tests_run(dir.write(file, content), ""), wanted, "{file}");
    }
    for (flags, wanted) in
        [("--checker exact", 10), ("--time-limit 3s", 10), ("--rules baekjoon", 5), ("", 0), ("--rejudge", 10)]
    {
        assert_eq!(tests_run(&dir, flags), wanted, "{flags}");
    }
    sql(
        &dir,
        "UPDATE results SET provenance = json_set(provenance, '$.toolchain', 'older') WHERE provenance LIKE '%gcc%'",
    );
    assert_eq!(tests_run(&dir, ""), 5);
    sql(&dir, "UPDATE results SET provenance = json_set(provenance, '$.sandbox', 'none')");
    assert_eq!(tests_run(&dir, ""), 10);
}

#[test]
fn doubtful_results_are_not_reused_and_measured_ones_only_where_they_were_measured() {
    let dir = TestDir::new();
    echo_project(&dir, "time_limit = \"100ms\"");
    dir.write("class/ann.sh", "#!/bin/sh\nread n; while [ $n = 4 ]; do :; done; echo $n\n");
    assert_eq!([tests_run(&dir, "-j 1"), tests_run(&dir, "-j 1")], [5, 0]);
    sql(&dir, "UPDATE results SET provenance = json_set(provenance, '$.machine', 'another')");
    assert_eq!(tests_run(&dir, "-j 1"), 1);
    for change in ["'$.test.borderline', json('true')", "'$.test.verdict', 'JE'"] {
        sql(&dir, &format!("UPDATE results SET value = json_set(value, {change}) WHERE value LIKE '%tests/1%'"));
        assert_eq!(tests_run(&dir, "-j 1"), 1, "{change}");
    }
}

#[test]
fn a_store_that_is_damaged_or_newer_is_named() {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/ann.sh", RIGHT);
    for (file, remedy) in [("graded/results.sqlite", "Delete it"), ("graded/submissions.sqlite", "judge restore")] {
        dir.write(file, "not a database, but long enough to be looked at");
        dir.run("grade class --rejudge").expect(2, &[&format!("{file} is damaged"), remedy]);
        std::fs::remove_file(dir.path(file)).unwrap();
    }
    dir.run("grade class").expect(0, &[]);
    sql(&dir, "PRAGMA user_version = 4");
    dir.run("grade class --rejudge").expect(2, &["has format 4", "Install a newer judge"]);
}

fn slow_class(dir: &TestDir) {
    echo_project(dir, "");
    for student in 0..30 {
        dir.write(&format!("class/s{student}.sh"), right_up_to(student % 6) + &format!("sleep 0.04 # {student}\n"));
    }
}

#[test(slow)]
fn killed_ten_times_a_class_ends_as_in_one_run() {
    let mut dir = TestDir::new();
    slow_class(&dir);
    dir.run("grade class --out whole -j 2").expect(0, &[]);
    // A run has at most two submissions in hand, so by its fourth build it has stored two, and is far from done.
    dir.cache = dir.path(".fresh");
    let builds = || std::fs::read_dir(dir.path(".fresh/v1/builds")).map_or(0, Iterator::count);
    for kill in 0..10 {
        let mut judge = dir.command("grade class -j 2").spawn().unwrap();
        crate::test_dir::eventually("another build", || (builds() >= 4 + 2 * kill).then_some(()));
        judge.kill().unwrap();
        assert_eq!(judge.wait().unwrap().code(), None, "it had ended before it was killed");
    }
    assert!(!dir.path("graded/grades.csv").exists());
    let run = tests_run(&dir, "-j 2");
    assert!((1..100).contains(&run), "the last run had {run} of 150 tests left");
    assert_eq!(dir.read("graded/grades.csv"), dir.read("whole/grades.csv"));
}

#[test]
fn two_runs_on_one_folder_take_turns() {
    let dir = TestDir::new();
    slow_class(&dir);
    let judges = [(); 2].map(|()| dir.command("grade class --json -j 8").spawn().unwrap());
    let [first, second] = judges
        .map(|judge| std::thread::spawn(|| Said::from(judge.wait_with_output().unwrap()).json()))
        .map(|thread| thread.join().unwrap());
    assert_eq!(verdicts(&first), verdicts(&second));
    assert_eq!(
        [&first, &second].map(|result| result["effort"]["tests_run"].as_u64().unwrap()).iter().sum::<u64>(),
        150
    );
}
