//! The teacher's own unit tests.

mod cheats;
mod commands;
mod compiled;
mod java;
mod javascript;
mod projects;
mod python;

use serde_json::Value;

use super::{outcomes, project, set};
use crate::class::rows;
use crate::test_dir::TestDir;

/// A problem whose starter project is the folder `hw`, with these files in it.
fn starter(settings: &str, files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("judge.toml", format!("[problems.p]\nunit_tests = {{ files = 'hw'{settings} }}\ntime_limit = '2s'\n"));
    for (path, text) in files {
        dir.write(&format!("hw/{path}"), text);
    }
    dir
}

/// Each student with their score, which is `null` where there is none.
fn scores(dir: &TestDir) -> Vec<String> {
    let result = dir.json("grade class");
    assert!(result["error"].is_null(), "{result}");
    rows(&result["submissions"], &["student", "score"])
}

fn only_verdicts(judged: &Value) -> String {
    rows(&judged["tests"], &["verdict"]).join(" ")
}

fn feedback(dir: &TestDir, student: &str) -> String {
    dir.read(&format!("graded/feedback/{student}.txt"))
}

#[track_caller]
fn assert_has(text: &str, wanted: &[&str], unwanted: &[&str]) {
    let flowed = Vec::from_iter(text.split_whitespace()).join(" ");
    assert!(
        wanted.iter().all(|part| flowed.contains(part)) && !unwanted.iter().any(|part| flowed.contains(part)),
        "{text}"
    );
}
