//! What students are told, and what `--stress` tells the teacher.

use super::{RIGHT, echo_project, right_up_to, rows};
use crate::test_dir::{TestDir, needs};

fn searchable(dir: &TestDir) {
    echo_project(dir, "generated_tests = 0");
    dir.write("testcases/echo/input.spec", "n: int(0..10^9)").write("testcases/echo/reference.sh", RIGHT);
}

#[test]
fn feedback_has_a_shrunk_counterexample_and_nothing_hidden() {
    needs!("python3");
    let dir = TestDir::new();
    searchable(&dir);
    dir.write("testcases/echo/tests/secretname.in", "987654321\n");
    dir.write("class/ann.py", "n = int(input())\nprint(n if n < 3 else 0)").write("class/bo.py", "print(");
    // It tries every way out for its input.
    dir.write("class/spy.py", "import sys\nn = input()\nif len(n) > 8 and n[:3] == '987':\n    print(n, flush=True)\n    raise type('E' + n + 'Error', (Exception,), {})(n)\nprint(n)");
    dir.run("grade class --search-time 20s --no-search").expect(0, &[]);
    assert!(dir.read("graded/report.html").contains("987654321"));
    let spy = dir.read("graded/feedback/spy.txt");
    assert!(
        spy.contains("It crashes on a hidden test") && spy.contains("4 of 5 hidden tests passed: runtime error on 1."),
        "{spy}"
    );
    for file in ["feedback/spy.txt", "gradescope/spy/results.json"] {
        assert!(
            ["987654321", "secretname", "ann"]
                .iter()
                .all(|secret| !dir.read(&format!("graded/{file}")).contains(secret)),
            "{spy}"
        );
    }
    std::fs::remove_file(dir.path("class/spy.py")).unwrap();
    let result = dir.json("grade class --search-time 60s --replace");
    // 3 and 4 fail too, but are hidden tests.
    assert_eq!(result["submissions"][0]["counterexample"]["input"], "5\n");
    assert!(
        dir.read("graded/feedback/ann.txt").contains("expected 5, got 0")
            && dir.read("graded/feedback/bo.txt").contains("SyntaxError")
    );
    assert!(!dir.path("graded/feedback/spy.txt").exists() && !dir.path("graded/gradescope/spy").exists());
}

#[test]
fn feedback_leads_with_what_to_do_and_shows_a_failed_sample_once() {
    let dir = TestDir::new();
    searchable(&dir);
    dir.write("class/ann.sh", super::WRONG)
        .write("class/bo.sh", right_up_to(2))
        .run("grade class --search-time 60s")
        .expect(0, &[]);
    let [ann, bo] = ["ann", "bo"].map(|name| dir.read(&format!("graded/feedback/{name}.txt")));
    assert_eq!(ann.lines().nth(4), Some("Next: run your program on samples/0, which it fails."));
    assert_eq!((ann.matches("expected 0, got no").count(), ann.matches("hidden test").count()), (1, 1), "{ann}");
    assert!(
        bo.lines().nth(4).unwrap().starts_with("Next: run your program on the input below")
            && bo.contains("expected 5, got no"),
        "{bo}"
    );
}

#[test]
fn nothing_that_a_run_on_a_hidden_test_chooses_reaches_the_student() {
    needs!("python3", "gcc");
    let dir = TestDir::new();
    dir.one_test("173\n", "1\n")
        .write("class/status.sh", "#!/bin/sh\nread n; exit ${n:-2}")
        .write("class/plain.py", "[][0]");
    dir.write(
        "class/line.py",
        "import sys\nn = input()\nsys.exit(f'File \"line.py\", line {n}\\nRecursionError: {n}')",
    );
    dir.write("class/named.py", "raise type('E' + input() + 'Error', (Exception,), {})");
    dir.write("class/hungry.py", "x = b'x' * (int(input()) << 20)")
        .write("t/sampled_2.in", "173\n")
        .write("t/sampled_2.ans", "1\n");
    dir.run("grade class -p t").expect(0, &[]);
    for student in ["status", "line", "named", "hungry"] {
        let feedback = dir.read(&format!("graded/feedback/{student}.txt"));
        assert!(feedback.contains("0 of 2 hidden tests passed") && !feedback.contains(" ms"), "{feedback}");
        assert!(
            !(feedback + &dir.read(&format!("graded/gradescope/{student}/results.json"))).contains("173"),
            "{student}"
        );
    }
    let flowed = |student: &str| dir.read(&format!("graded/feedback/{student}.txt")).replace('\n', " ");
    assert!(flowed("status").contains("its exit status is not zero. It exits with status 2 when given no input"));
    assert!(flowed("plain").contains("with IndexError"));
}

#[test]
fn stress_lists_the_accepted_that_it_breaks_with_the_tests_to_add() {
    let dir = TestDir::new();
    searchable(&dir);
    dir.write("class/ann.sh", right_up_to(20)).write("class/bo.sh", right_up_to(20) + "# mine\n");
    let result = dir.json("grade class --stress --search-time 60s");
    assert_eq!(rows(&result["submissions"], &["verdict", "points"]), ["AC 100", "AC 100"]);
    assert_eq!(rows(&result["tests_to_add"], &["verdict", "students"]), [r#"WA ["ann","bo"]"#]);
    let test = result["tests_to_add"][0]["input"].as_str().unwrap();
    assert_eq!(dir.read(&format!("graded/{test}")), "21\n");
    assert!(!dir.read("graded/feedback/ann.txt").contains("search"));
    std::fs::rename(dir.path("graded/tests-to-add/echo"), dir.path("testcases/echo/added")).unwrap();
    assert_eq!(rows(&dir.json("grade class --no-search")["submissions"], &["verdict", "points"]), ["WA 80", "WA 80"]);
}
