//! Checkers, interactors, groups, packages and `verify`.

mod broken;
mod checkers;
mod groups;
mod interactive;
mod kattis;
mod package_rules;
mod polygon;
mod trouble;
mod validator;
mod verifying;

use serde_json::Value;

use crate::test_dir::TestDir;

fn sh(body: &str) -> String {
    format!("#!/bin/sh\n{body}\n")
}

/// Tests whose answer is their input.
fn echo_tests(dir: &TestDir, tests: &[(&str, u32)]) {
    for (name, number) in tests {
        dir.write(&format!("{name}.in"), format!("{number}\n")).write(&format!("{name}.ans"), format!("{number}\n"));
    }
}

/// The one problem of a `judge verify`.
fn verified(dir: &TestDir, arguments: &str, code: i32) -> Value {
    dir.run(&format!("verify {arguments} --json")).expect(code, &[]).json()["problems"][0].clone()
}

/// A check's status, message and details, as one text.
fn check(problem: &Value, name: &str) -> String {
    let check = problem["checks"].as_array().unwrap().iter().find(|check| check["check"] == name).unwrap();
    format!("{}: {} {}", check["status"].as_str().unwrap(), check["message"], check["details"])
}
