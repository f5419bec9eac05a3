//! Problems that are more than standard input to standard output.

mod cases;
mod examples;
mod function_errors;
mod function_search;
mod function_types;
mod imported;
mod projects;
mod provided;
mod unit_tests;

use serde_json::Value;

use crate::class::rows;
use crate::test_dir::TestDir;

/// A project whose only problem, `p`, has these settings and the folder `t`.
fn project(settings: &str) -> TestDir {
    let dir = TestDir::new();
    set(&dir, settings);
    dir
}

fn set(dir: &TestDir, settings: &str) {
    dir.write("judge.toml", format!("[problems.p]\ndir = 't'\n{settings}\n")).write("t/statement.md", "");
}

fn outcomes(judged: &Value) -> Vec<String> {
    rows(&judged["tests"], &["name", "verdict"])
}
