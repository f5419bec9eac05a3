//! `late_days`, `max_attempts` and `reveal`, on downloads.

use super::{RIGHT, WRONG, echo_project, gradebook, gradescope_export, rows};
use crate::test_dir::TestDir;

/// Three problems, due on 10, 20 and 30 March, which their names put in the other order. Ann's work is right.
fn term(top: &str, second: &str, times: [&str; 3]) -> TestDir {
    let dir = TestDir::new();
    let mut policy = format!("timezone = 'UTC'\nlate = '10% per day'\n{top}\n");
    let mut sheet = String::from("student,problem,submitted\n");
    for ((problem, day, own), time) in [("c", 10, ""), ("b", 20, second), ("a", 30, "")].into_iter().zip(times) {
        policy += &format!("[problems.{problem}]\ndeadline = '2026-03-{day} 12:00'\n{own}\n");
        dir.write(&format!("testcases/{problem}/1.in"), "1\n").write(&format!("testcases/{problem}/1.ans"), "1\n");
        dir.write(&format!("class/ann/{problem}.sh"), RIGHT);
        sheet += &format!("ann,{problem},{time}\n");
    }
    dir.write("judge.toml", policy).write("graded/overrides.csv", sheet);
    dir
}

/// In the order of the deadlines.
fn points_and_days(dir: &TestDir) -> Vec<String> {
    let mut found = rows(&dir.json("grade class")["submissions"], &["problem", "points", "late_days"]);
    found.sort();
    found.iter().rev().map(|row| row[2..].to_owned()).collect()
}

const EACH_TWO_DAYS_LATE: [&str; 3] = ["2026-03-12 11:00", "2026-03-22 11:00", "2026-04-01 11:00"];

#[test]
fn late_days_are_spent_in_the_order_of_the_deadlines() {
    let dir = term("late_days = 3", "", EACH_TWO_DAYS_LATE);
    assert_eq!(points_and_days(&dir), ["100 2", "90 1", "80 null"]);
    assert!(dir.read("graded/feedback/ann.txt").contains("2 late days"));
    let dir = term("late_days = 3", "late_days = 0", EACH_TWO_DAYS_LATE);
    assert_eq!(points_and_days(&dir), ["100 2", "80 null", "90 1"]);
    let dir = term("", "late_days = 1", EACH_TWO_DAYS_LATE);
    assert_eq!(points_and_days(&dir), ["80 null", "90 1", "80 null"]);
}

#[test]
fn work_with_no_time_leaves_in_doubt_the_later_work_that_needs_its_days() {
    let dir = term("late_days = 2", "", ["", "2026-03-20 11:00", "2026-03-31 11:00"]);
    assert_eq!(points_and_days(&dir), ["null null", "100 null", "null null"]);
}

#[test]
fn attempts_past_the_cap_are_passed_over() {
    let dir = TestDir::new();
    let attempts = [("01 10:00", WRONG), ("01 11:00", WRONG), ("01 12:00", RIGHT)];
    let grade = |cap: &str, attempts: &[(&str, &str)]| {
        let _ = std::fs::remove_dir_all(dir.path("graded"));
        for (at, (time, text)) in attempts.iter().enumerate() {
            let text = format!("{text}# {at}");
            gradescope_export(&dir, &format!("d{at}"), &[["Ann", &format!("2026-03-{time}:00 Z"), "a.sh", &text]]);
            echo_project(&dir, &format!("max_attempts = {cap}"));
            dir.run(&format!("grade d{at}")).expect(0, &[]);
        }
        gradebook(&dir, "graded").remove(0)
    };
    assert_eq!(grade("3", &attempts), "Ann echo 100");
    assert_eq!(grade("2", &attempts), "Ann echo 0");
    assert_eq!(grade("'2 per day'", &attempts), "Ann echo 0");
    assert_eq!(grade("'2 per 90 minutes'", &attempts), "Ann echo 100");
}

#[test]
fn feedback_holds_marks_back_until_they_are_revealed_and_the_gradebook_does_not() {
    let dir = TestDir::new();
    dir.write("class/ann.sh", WRONG).write("graded/rubric/echo.csv", "student,design,note\nann,7.5,NOTED\n");
    dir.write("testcases/echo/tests/9.in", "987654321\n").write("testcases/echo/tests/9.ans", "987654321\n");
    for (reveal, is_shown) in [("2099-01-01 09:00 UTC", false), ("never", false), ("2020-01-01 09:00 UTC", true)] {
        echo_project(&dir, &format!("rubric = {{ design = 10 }}\nreveal = '{reveal}'"));
        dir.run("grade class").expect(0, &[]);
        assert_eq!(gradebook(&dir, "graded"), ["ann echo 7.5"]);
        let feedback = dir.read("graded/feedback/ann.txt");
        assert_eq!(["7.5", "NOTED", "tests/1"].map(|secret| feedback.contains(secret)), [is_shown; 3], "{feedback}");
    }
}

#[test]
fn a_policy_that_makes_no_sense_is_refused() {
    let dir = TestDir::new();
    dir.write("class/ann.sh", RIGHT);
    for (settings, phrase) in [
        ("max_attempts = 0", "no cap on attempts"),
        ("max_attempts = '5 per month'", "no cap on attempts"),
        ("late_days = -1", "late_days"),
        ("reveal = 'deadline'", "deadline"),
        ("reveal = 'soon'", "reveal"),
        ("opens = '2026-03-02 09:00 UTC'\ndeadline = '2026-03-01 09:00 UTC'", "opens"),
    ] {
        echo_project(&dir, settings);
        dir.run("grade class").expect(2, &["judge.toml", phrase]);
    }
}
