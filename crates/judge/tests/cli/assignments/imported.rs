//! Moodle VPL's and GitHub Classroom's tests, and the files of Kattis's and Polygon's.

use super::outcomes;
use crate::test_dir::TestDir;

#[test]
fn vpl_compares_by_what_an_output_looks_like_and_takes_off_what_a_case_says() {
    let dir = TestDir::new();
    dir.write(
        "v/vpl_evaluate.cases",
        "Case = numbers\r\ninput = sum: 3\r\n4.00001\r\noutput = 3 4.0\r\ncase = words\ninput = Oh, Hello World!\noutput = hello world\n\
         case = exact\ngrade reduction = 10%\ninput = a  b\noutput = \"a b\"\ncase = regex\ninput=YES\noutput = no\noutput = /^y/i\n\
         case = other\nprogram to run = x.sh\noutput = 1\n",
    );
    let said = dir.write("a", "#!/bin/sh\ncat").run("run a -p v --json");
    let judged = &said.expect(1, &["vpl_evaluate.cases:17", "left out"]).json()["submissions"][0];
    assert_eq!(outcomes(judged), ["1 numbers AC", "2 words AC", "3 exact WA", "4 regex AC"]);
    assert_eq!(judged["score"], 90.0);
    dir.write("v/vpl_evaluate.cases", "case = a\noutput = 1\nfail message = no")
        .run("run a -p v")
        .expect(1, &["read as part of it"]);
}

#[test]
fn autograding_gives_its_points_and_names_what_is_left_out() {
    let dir = TestDir::new();
    dir.write(
        "repo/.github/classroom/autograding.json",
        r#"{"tests": [
            {"name": "part", "setup": "make", "run": "./a.out x", "input": "hi", "output": "x hi", "comparison": "included", "points": 3},
            {"name": "whole", "run": "./a.out", "input": "hi", "output": "hi", "comparison": "exact", "points": 2},
            {"name": "units", "run": "gradle test", "input": "", "output": "", "comparison": "included", "points": 5}]}"#,
    );
    let said = dir.write("a", "#!/bin/sh\necho got $1 $(cat)").run("run a -p repo --json");
    let judged = &said.expect(1, &["`units` is left out", "gradle test"]).json()["submissions"][0];
    assert_eq!([&judged["points"], &judged["max_points"]], [3.0, 5.0]);
    dir.write(
        "repo/.github/classroom/autograding.json",
        r#"{"tests": [{"name": "t", "run": "python3 hi.py", "output": "hi"}]}"#,
    );
    for student in ["kim", "lee"] {
        dir.write(&format!("class/{student}/hi.py"), "print('hi')")
            .write(&format!("class/{student}/main.py"), "input()");
    }
    assert_eq!(crate::class::verdicts(&dir.json("grade class -p repo")), ["kim AC", "lee AC"]);
    dir.write("repo/.github/classroom/autograding.json", "{\"tests\": [{]")
        .run("run a -p repo")
        .expect(2, &["autograding.json", "line 1"]);
}

#[test]
fn packages_give_programs_their_files() {
    let dir = TestDir::new();
    dir.write("k/problem.yaml", "problem_format_version: 2025-09\nlimits: { time_limit: 2 }")
        .write("k/include/default/b.txt", "2\n");
    dir.write("k/data/secret/1.in", "").write("k/data/secret/1.ans", "1 2").write("k/data/secret/1.files/a.in", "1\n");
    dir.write("a", "#!/bin/sh\ncat a.in b.txt").assert_verdict("a -p k", "AC");
    dir.write("p/01", "5\n").write("p/01.a", "5\n").write(
        "p/problem.xml",
        "<problem><judging input-file='in.txt' output-file='out.txt'><testset name='tests'><input-path-pattern>%02d</input-path-pattern>\
         <answer-path-pattern>%02d.a</answer-path-pattern><tests><test method='manual'/></tests></testset></judging></problem>",
    );
    dir.write("a", "#!/bin/sh\ncat in.txt >out.txt").assert_verdict("a -p p", "AC");
    dir.write("a", "#!/bin/sh\ncat").assert_verdict("a -p p", "WA");
}

#[test]
fn vpl_has_settings_for_all_cases_time_limits_and_one_terminal() {
    let dir = TestDir::new();
    let cases = "grade reduction = 100%\nfail message = a hidden case failed\ntime limit = 3\n\n\
        case = one\ninput = 1\noutput = 1\nexpected exit code = -2\ncase = secret\ninput = -77\noutput = \"-77\"\n";
    dir.write("v/vpl_evaluate.cases", cases).write("class/kim/a", "#!/bin/sh\nread n; echo ${n#-} >&2; exit 2");
    let judged = dir.judged("class/kim/a -p v");
    assert_eq!(outcomes(&judged), ["1 one AC", "2 secret WA"]);
    assert_eq!([&judged["score"], &judged["limits"]["cpu_ms"]], [0.0, 3000.0]);
    dir.run("grade class -p v");
    assert!(!dir.read("graded/feedback/kim.txt").contains("77"));
}

#[test]
fn classrooms_timeout_is_the_limit_unless_the_teacher_gives_another() {
    let dir = TestDir::new();
    dir.write("repo/autograding.json", r#"{"tests": [{"name": "t", "run": "./a", "output": "hi", "timeout": 10}]}"#)
        .write("a", "#!/bin/sh\necho hi");
    assert_eq!(dir.judged("a -p repo")["limits"]["cpu_ms"], 600_000);
    assert_eq!(dir.judged("a -p repo --time-limit 1s")["limits"]["cpu_ms"], 1000);
}
