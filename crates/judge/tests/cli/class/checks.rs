//! Checks that earn points: sanitizers, warnings and a style command.

use super::{RIGHT, echo_project, rows};
use crate::test_dir::{TestDir, needs};

fn c(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint *kept;\nint main(void) {{\n  int n;\n  if (scanf(\"%d\", &n) != 1) return 1;\n  printf(\"%d\\n\", n);\n  {body}\n}}\n"
    )
}

const TIDY: &str = "#include <iostream>\n#include <map>\n#include <string>\n#include <thread>\n#include <vector>
std::map<int, std::string> names; thread_local std::vector<int> own;
int main() { std::ios::sync_with_stdio(false); int n; std::cin >> n; names[n] = std::string(99, 'x'); own.resize(9);
  std::thread([] { own.resize(5); }).join(); std::cout << n << '\\n'; }\n";

#[test(slow)]
fn leaks_and_undefined_behaviour_cost_their_points_in_both_tiers() {
    needs!("gcc", "g++");
    let dir = TestDir::new();
    echo_project(&dir, "points = 10\nchecks = { sanitizers = 2 }");
    for (name, body) in [
        ("a-freed", "free(malloc(9));"),
        ("b-global", "kept = malloc(9);"),
        ("c-exits", "char *own = malloc(9); exit(own == 0);"),
        ("d-leaks", "if (n == 3) { void **a = malloc(8), **b = malloc(8); *a = b; *b = a; }"),
        ("e-overflows", "kept = (int *)(long)(n + 2147483647 + 1);"),
        ("f-broken", "int"),
    ] {
        dir.write(&format!("class/{name}.c"), c(body));
    }
    dir.write("class/g-tidy.cpp", TIDY)
        .write("class/h-new.cpp", TIDY.replace("own.resize(9)", "new int[9]"))
        .write("class/i.sh", RIGHT);
    for tier in dir.tiers() {
        let result = dir.json(&format!("grade class --sandbox {tier} --rejudge"));
        assert_eq!(
            rows(&result["submissions"], &["points"]),
            ["12", "12", "12", "10", "10", "0", "12", "10", "12"],
            "{tier}: {result}"
        );
        assert_eq!(result["submissions"][3]["trace"][1]["detail"], "`memory-leak` on line 8, on tests/3");
        assert_eq!(dir.json(&format!("grade class --sandbox {tier}"))["effort"]["judged"], 0);
    }
    let [hidden, open] = ["d-leaks", "e-overflows"].map(|name| dir.read(&format!("graded/feedback/{name}.txt")));
    assert!(
        hidden.contains("on a hidden test") && !hidden.contains("line 8") && !hidden.contains("tests/3"),
        "{hidden}"
    );
    assert!(
        open.contains("signed integer overflow") && open.contains("mend what the sanitizers check found"),
        "{open}"
    );
}

#[test]
fn only_warnings_about_the_students_own_code_count() {
    needs!("gcc", "javac", "rustc");
    let dir = TestDir::new();
    dir.write(
        "judge.toml",
        "checks = { warnings = 1 }\n[problems.same]\npoints = 1\nfunction = \"same(n: int) -> int\"",
    );
    dir.write("testcases/same/1.in", "4\n").write("testcases/same/1.ans", "4\n");
    for (name, text) in [
        ("a.c", "int same(int n) { return n; }"),
        ("b.c", "int same(int n) { int unused; return n; }"),
        ("c.java", "class Solution { int same(int n) { return n; } }"),
        ("d.java", "class Solution { int same(int n) { new java.util.ArrayList().add(n); return n; } }"),
        ("e.rs", "fn same(n: i32) -> i32 { n }\nfn main() {}"),
        ("f.rs", "fn same(n: i32) -> i32 { let mut m = n; m }"),
    ] {
        dir.write(&format!("class/{name}"), text);
    }
    let result = dir.json("grade class --no-search");
    assert_eq!(rows(&result["submissions"], &["points"]), ["2", "1", "2", "1", "2", "1"], "{result}");
    assert!(dir.read("graded/feedback/b.txt").contains("b.c:1:23: warning: unused variable"));
}

#[test]
fn a_style_command_runs_in_a_box_and_a_broken_one_costs_nobody() {
    needs!("python3");
    let dir = TestDir::new();
    let style = |command: &str| {
        echo_project(&dir, &format!("points = 10\nchecks.style = {{ points = 3, command = {command:?} }}"))
    };
    dir.write("class/ann.sh", RIGHT).write("class/bo.sh", format!("{RIGHT}\t\n")).write("canary", "");
    dir.write(
        "style.sh",
        format!(
            "#!/bin/sh\r\ncat {} 2>/dev/null && exit 1\r\n! grep -Hn '\t' \"$@\"\r\n",
            dir.path("canary").display()
        ),
    );
    style("./style.sh {files}");
    assert_eq!(rows(&dir.json("grade class")["submissions"], &["points"]), ["13", "10"]);
    assert!(dir.read("graded/feedback/bo.txt").contains("bo.sh:3:"));
    for (command, words) in [
        ("no-such-linter {files}", "the command cannot be run"),
        ("python3 -m no_such_linter {files}", "refuses every program in the same words"),
    ] {
        style(command);
        dir.run("grade class").expect(3, &["not graded yet: ann, bo", words]);
    }
}
