//! Functions that are missing, misdeclared or wrong, and problems that are.

use super::project;
use crate::test_dir::{TestDir, has, needs};

fn total() -> TestDir {
    let dir = project("function = 'total(numbers: list[int]) -> int'\ntime_limit = '5s'");
    dir.one_test("[1, 2]\n", "3\n");
    dir
}

/// Each row is a compiler, a file's name, its text, and what the judge must say of it.
fn each_is_told(verdict: &str, rows: &[(&str, &str, &str, &str)]) {
    let dir = total();
    let mut failures = Vec::new();
    for (_, name, text, phrase) in rows.iter().filter(|(tool, ..)| has(tool)) {
        let said = dir.write(name, text).run(&format!("run {name}"));
        let flowed = said.out.split_whitespace().collect::<Vec<_>>().join(" ");
        if !flowed.contains(&format!("{verdict} "))
            || !flowed.contains(phrase)
            || flowed.contains("judge_")
            || flowed.contains("JudgeDriver")
        {
            failures.push(format!("{text}\n{}{}", said.out, said.err));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test(slow)]
fn a_missing_function_is_named_with_how_to_start_it() {
    each_is_told(
        "CE",
        &[
            ("python3", "a.py", "def totl(numbers): return 3", "no function called `total`. If `totl` is meant"),
            ("node", "a.js", "console.log(3)", "function total(numbers) {"),
            ("gcc", "a.c", "int main(void) { return 0; }", "int total(int* numbers, int numbersSize) {"),
            (
                "g++",
                "a.cpp",
                "#include <vector>\nint sum(std::vector<int>) { return 3; }",
                "int total(vector<int> numbers) {",
            ),
            ("javac", "a.java", "class A { }", "int total(int[] numbers) {"),
            ("rustc", "a.rs", "fn main() {}", "fn total(numbers: Vec<i32>) -> i32 {"),
            ("go", "a.go", "package main\nfunc main() {}", "func total(numbers []int) int {"),
        ],
    );
}

#[test(slow)]
fn a_wrong_signature_is_pointed_at() {
    each_is_told(
        "CE",
        &[
            (
                "python3",
                "a.py",
                "\ndef total(a, b): return 3",
                "a.py:2: error: `total` has the wrong number of parameters",
            ),
            ("gcc", "a.c", "\nvoid total(int *a, int n) {}", "a.c:2: error: `total` has the wrong return type"),
            (
                "g++",
                "a.cpp",
                "#include <string>\nint total(std::string) { return 3; }",
                "a.cpp:2: error: parameter 1 of `total` has the wrong type",
            ),
            (
                "javac",
                "a.java",
                "class A {\nString total(int[] a) { return \"3\"; } }",
                "a.java:2: error: `total` has the wrong return type",
            ),
            ("rustc", "a.rs", "\nfn total() -> i32 { 3 }", "a.rs:2: error: `total` has the wrong number of parameters"),
            ("go", "a.go", "\nfunc total(a int) int { return 3 }", "a.go:2: error: parameter 1"),
        ],
    );
}

#[test(slow)]
fn errors_and_crashes_are_at_the_students_lines() {
    each_is_told(
        "CE",
        &[
            ("gcc", "a.c", "int total(int *a, int n) {\nreturn x; }", "a.c:2:"),
            ("g++", "a.cpp", "#include <vector>\nint total(std::vector<int>) { return x; }", "a.cpp:2:"),
            ("javac", "a.java", "int total(int[] a) {\nreturn x; }", "a.java:2:"),
            ("rustc", "a.rs", "fn total(_: &[i32]) -> i32 {\nx }", "a.rs:2:"),
            ("go", "a.go", "func total(a []int) int {\nreturn x }", "a.go:2:"),
        ],
    );
    each_is_told(
        "RE",
        &[
            ("python3", "a.py", "def total(a):\n    return a[2]", "a.py\", line 2"),
            ("node", "a.js", "function total(a) {\nreturn a[2].x }", "a.js:2"),
            ("javac", "a.java", "int total(int[] a) {\nreturn a[2]; }", "a.java:2"),
            ("rustc", "a.rs", "fn total(a: &[i32]) -> i32 {\na[2] }", "a.rs:2:"),
            ("go", "a.go", "func total(a []int) int {\nreturn a[2] }", "a.go:2"),
            (
                "gcc",
                "a.c",
                "int total(int *a, int n) { puts(\"3\"); exit(0); }",
                "ended the program instead of returning",
            ),
        ],
    );
}

#[test]
fn a_wrong_result_reads_as_a_call() {
    each_is_told(
        "WA",
        &[
            ("python3", "a.py", "def total(a): return 4", "total([1, 2]) returned 4, expected 3"),
            ("python3", "a.py", "def total(a): return '3'", "returned \"3\", expected 3"),
            ("python3", "a.py", "def total(a): return {3}", "returned a value of type set"),
            ("python3", "a.py", "def total(a): print(3)", "It prints the right value: return that instead"),
        ],
    );
}

#[test]
fn a_language_without_a_driver_gets_no_grade() {
    total().write("a.sh", "#!/bin/sh\necho 3").run("run a.sh").expect(3, &["JE", "cannot call a function"]);
}

#[test]
fn bad_signatures_and_tests_are_refused_before_anything_runs() {
    needs!("python3");
    let dir = total();
    dir.write("a.py", "def total(a): return 3");
    dir.run("run a.py --function 'total(a: lst[int]) -> int'").expect(2, &["column 10", "`lst` is no type", "list"]);
    dir.one_test("[1, 2\n", "3").run("run a.py").expect(2, &["t/1.in", "line 1", "not JSON"]);
    dir.one_test("[4294967296]\n", "3").run("run a.py").expect(2, &["Declare it as long"]);
    dir.one_test("[1]\n[2]\n", "3").run("run a.py").expect(2, &["2 lines", "1 argument"]);
    dir.one_test("[1]\n", "three").run("run a.py").expect(2, &["t/1.ans"]);
    project("function = 'total(a) -> int'").run("list").expect(2, &["judge.toml:3", "the type of `a`"]);
}
