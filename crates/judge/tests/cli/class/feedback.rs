//! What students are told, and what `--stress` tells the teacher.

use super::{RIGHT, echo_project, right_up_to, rows};
use crate::desk::{Desk, needs};

fn searchable(desk: &Desk) {
    echo_project(desk, "generated_tests = 0");
    desk.write("testcases/echo/input.spec", "n: int(0..10^9)").write("testcases/echo/reference.sh", RIGHT);
}

#[test]
fn feedback_has_a_shrunk_counterexample_and_nothing_hidden() {
    needs!("python3");
    let desk = Desk::new();
    searchable(&desk);
    desk.write("testcases/echo/tests/secretname.in", "987654321\n");
    desk.write("class/ann.py", "n = int(input())\nprint(n if n < 3 else 0)").write("class/bo.py", "print(");
    // It tries every way out for its input.
    desk.write("class/spy.py", "import sys\nn = input()\nif len(n) > 8 and n[:3] == '987':\n    print(n, flush=True)\n    raise type('E' + n + 'Error', (Exception,), {})(n)\nprint(n)");
    desk.run("grade class --search-time 20s --no-search").expect(0, &[]);
    assert!(desk.read("graded/report.html").contains("987654321"));
    let spy = desk.read("graded/feedback/spy.txt");
    assert!(spy.contains("It crashes on a hidden test") && spy.contains("hidden test 5"), "{spy}");
    for file in ["feedback/spy.txt", "gradescope/spy/results.json"] {
        assert!(
            ["987654321", "secretname", "ann"]
                .iter()
                .all(|secret| !desk.read(&format!("graded/{file}")).contains(secret)),
            "{spy}"
        );
    }
    std::fs::remove_file(desk.path("class/spy.py")).unwrap();
    let result = desk.json("grade class --search-time 60s");
    // 3 and 4 fail too, but are hidden tests.
    assert_eq!(result["submissions"][0]["counterexample"]["input"], "5\n");
    assert!(
        desk.read("graded/feedback/ann.txt").contains("expected 5, got 0")
            && desk.read("graded/feedback/bo.txt").contains("SyntaxError")
    );
    assert!(!desk.path("graded/feedback/spy.txt").exists() && !desk.path("graded/gradescope/spy").exists());
}

#[test]
fn nothing_that_a_run_on_a_hidden_test_chooses_reaches_the_student() {
    needs!("python3", "gcc");
    let desk = Desk::new();
    desk.one_test("173\n", "1\n")
        .write("class/status.sh", "#!/bin/sh\nread n; exit ${n:-2}")
        .write("class/plain.py", "[][0]");
    desk.write(
        "class/line.py",
        "import sys\nn = input()\nsys.exit(f'File \"line.py\", line {n}\\nRecursionError: {n}')",
    );
    desk.write("class/named.py", "raise type('E' + input() + 'Error', (Exception,), {})");
    desk.write("class/hungry.py", "x = b'x' * (int(input()) << 20)")
        .write("t/sampled_2.in", "173\n")
        .write("t/sampled_2.ans", "1\n");
    desk.run("grade class -p t").expect(0, &[]);
    for student in ["status", "line", "named", "hungry"] {
        let feedback = desk.read(&format!("graded/feedback/{student}.txt"));
        let tests = feedback.lines().filter(|line| line.contains("  hidden test"));
        assert_eq!(tests.map(|line| line.split_whitespace().count()).collect::<Vec<_>>(), [4, 4], "{feedback}");
        assert!(
            !(feedback + &desk.read(&format!("graded/gradescope/{student}/results.json"))).contains("173"),
            "{student}"
        );
    }
    let flowed = |student: &str| desk.read(&format!("graded/feedback/{student}.txt")).replace('\n', " ");
    assert!(flowed("status").contains("its exit status is not zero. It exits with status 2 when given no input"));
    assert!(flowed("plain").contains("with IndexError"));
}

#[test]
fn stress_lists_the_accepted_that_it_breaks_with_the_tests_to_add() {
    let desk = Desk::new();
    searchable(&desk);
    desk.write("class/ann.sh", right_up_to(20)).write("class/bo.sh", right_up_to(20) + "# mine\n");
    let result = desk.json("grade class --stress --search-time 60s");
    assert_eq!(rows(&result["submissions"], &["verdict", "points"]), ["AC 100", "AC 100"]);
    assert_eq!(rows(&result["tests_to_add"], &["verdict", "students"]), [r#"WA ["ann","bo"]"#]);
    let test = result["tests_to_add"][0]["input"].as_str().unwrap();
    assert_eq!(desk.read(&format!("graded/{test}")), "21\n");
    assert!(!desk.read("graded/feedback/ann.txt").contains("search"));
    std::fs::rename(desk.path("graded/tests-to-add/echo"), desk.path("testcases/echo/added")).unwrap();
    assert_eq!(rows(&desk.json("grade class --no-search")["submissions"], &["verdict", "points"]), ["WA 80", "WA 80"]);
}
