//! Results that are kept, and when they are not used.

use std::time::Duration;

use super::{RIGHT, echo_project, right_up_to, verdicts};
use crate::desk::{Desk, Said, needs};

fn tests_run(desk: &Desk, flags: &str) -> u64 {
    let result = desk.json(&format!("grade class {flags}"));
    result["effort"]["tests_run"].as_u64().unwrap_or_else(|| panic!("{result}"))
}

fn sql(desk: &Desk, statement: &str) {
    rusqlite::Connection::open(desk.path("graded/results.sqlite")).unwrap().execute_batch(statement).unwrap();
}

#[test]
fn a_second_run_judges_only_what_changed() {
    needs!("gcc");
    let desk = Desk::new();
    echo_project(&desk, "");
    desk.write("class/ann.sh", RIGHT).write("class/bo.c", "#include <stdio.h>\nint main(void) { putchar(getchar()); }");
    assert_eq!([tests_run(&desk, ""), tests_run(&desk, "")], [10, 0]);
    for (file, content, wanted) in [
        ("class/ann.sh", &*right_up_to(2), 5),
        ("testcases/echo/tests/4.in", "5\n", 2),
        ("testcases/echo/tests/4.ans", "5\n", 2),
        ("judge.toml", "[problems.echo]\n[languages.c]\nextra_flags = [\"-DX\"]", 5),
        ("testcases/echo/tests/4.ans", "5\r\n", 2),
        ("testcases/echo/tests/4.in", "5\r\n", 0),
    ] {
        assert_eq!(tests_run(desk.write(file, content), ""), wanted, "{file}");
    }
    for (flags, wanted) in
        [("--checker exact", 10), ("--time-limit 3s", 10), ("--rules baekjoon", 5), ("", 0), ("--rejudge", 10)]
    {
        assert_eq!(tests_run(&desk, flags), wanted, "{flags}");
    }
    sql(
        &desk,
        "UPDATE results SET provenance = json_set(provenance, '$.toolchain', 'older') WHERE provenance LIKE '%gcc%'",
    );
    assert_eq!(tests_run(&desk, ""), 5);
    sql(&desk, "UPDATE results SET provenance = json_set(provenance, '$.sandbox', 'none')");
    assert_eq!(tests_run(&desk, ""), 10);
}

#[test]
fn doubtful_results_are_not_reused_and_measured_ones_only_where_they_were_measured() {
    let desk = Desk::new();
    echo_project(&desk, "time_limit = \"100ms\"");
    desk.write("class/ann.sh", "#!/bin/sh\nread n; while [ $n = 4 ]; do :; done; echo $n\n");
    assert_eq!([tests_run(&desk, "-j 1"), tests_run(&desk, "-j 1")], [5, 0]);
    sql(&desk, "UPDATE results SET provenance = json_set(provenance, '$.machine', 'another')");
    assert_eq!(tests_run(&desk, "-j 1"), 1);
    for change in ["'$.test.borderline', json('true')", "'$.test.verdict', 'JE'"] {
        sql(&desk, &format!("UPDATE results SET value = json_set(value, {change}) WHERE value LIKE '%tests/1%'"));
        assert_eq!(tests_run(&desk, "-j 1"), 1, "{change}");
    }
}

#[test]
fn a_store_that_is_damaged_or_newer_is_named() {
    let desk = Desk::new();
    echo_project(&desk, "");
    desk.write("class/ann.sh", RIGHT).write("graded/results.sqlite", "not a database, but long enough to be looked at");
    desk.run("grade class").expect(2, &["results.sqlite is damaged", "--rejudge"]);
    desk.run("grade class --rejudge").expect(0, &[]);
    sql(&desk, "PRAGMA user_version = 2");
    desk.run("grade class --rejudge").expect(2, &["has format 2", "Install a newer judge"]);
}

fn slow_class(desk: &Desk) {
    echo_project(desk, "");
    for student in 0..30 {
        desk.write(&format!("class/s{student}.sh"), right_up_to(student % 6) + &format!("sleep 0.04 # {student}\n"));
    }
}

#[test]
fn killed_ten_times_a_class_ends_as_in_one_run() {
    let desk = Desk::new();
    slow_class(&desk);
    desk.run("grade class --out whole -j 2").expect(0, &[]);
    let mut seed: u64 = 1;
    for _ in 0..10 {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let mut judge = desk.command("grade class -j 2").spawn().unwrap();
        std::thread::sleep(Duration::from_millis((seed >> 33) % 800));
        judge.kill().unwrap();
        judge.wait().unwrap();
    }
    desk.run("grade class -j 2").expect(0, &[]);
    assert_eq!(desk.read("graded/grades.csv"), desk.read("whole/grades.csv"));
}

#[test]
fn two_runs_on_one_folder_take_turns() {
    let desk = Desk::new();
    slow_class(&desk);
    let judges = [(); 2].map(|()| desk.command("grade class --json -j 8").spawn().unwrap());
    let [first, second] = judges
        .map(|judge| std::thread::spawn(|| Said::from(judge.wait_with_output().unwrap()).json()))
        .map(|thread| thread.join().unwrap());
    assert_eq!(verdicts(&first), verdicts(&second));
    assert_eq!(
        [&first, &second].map(|result| result["effort"]["tests_run"].as_u64().unwrap()).iter().sum::<u64>(),
        150
    );
}
