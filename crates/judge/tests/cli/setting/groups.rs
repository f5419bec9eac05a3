//! Groups that make their own tests.

use super::{check, echo_tests, sh, verified};
use crate::class::{RIGHT, right_up_to, rows};
use crate::test_dir::TestDir;

const GROUPS: &str = r#"[problems.echo]
[[problems.echo.groups]]
name = "small"
points = 30
max = { n = 100 }
generated_tests = 6

[[problems.echo.groups]]
name = "large"
points = 70
requires = ["small"]
generate = ["gen.sh 1000 {seed}", "gen.sh 5000 0"]
generated_tests = 2
"#;

fn project() -> TestDir {
    let dir = TestDir::new();
    dir.write("judge.toml", GROUPS).write("testcases/echo/input.spec", "n: int(1..10000)\n");
    dir.write("testcases/echo/reference.sh", RIGHT).write("testcases/echo/gen.sh", sh("echo $(($1 + $2))"));
    dir
}

#[test]
fn a_group_narrows_the_spec_or_runs_commands() {
    let dir = project();
    let judged = dir.write("a.sh", right_up_to(100)).assert_verdict("a.sh", "WA");
    assert_eq!(rows(&judged["groups"], &["name", "passed", "tests", "points"]), ["small 6 6 30", "large 0 3 0"]);
    let blocked = dir.write("b.sh", sh("read n; echo $((n == 100 ? 0 : n))")).judged("b.sh");
    assert_eq!(rows(&blocked["groups"], &["points", "blocked_by"]), ["0 null", "0 small"]);
    dir.run("gen").expect(0, &["9 tests"]);
    assert_eq!(
        ["01", "02", "03"].map(|number| dir.read(&format!("generated/large/{number}-gen.ans"))),
        ["1001\n", "1002\n", "5000\n"]
    );
}

#[test]
fn a_test_past_its_groups_maximum_or_a_failing_command_is_named() {
    let dir = project();
    echo_tests(&dir, &[("testcases/echo/small/big", 101)]);
    assert!(check(&verified(&dir, "", 1), "inputs").contains("small/big is past the `max` of group `small`"));
    dir.write("a.sh", RIGHT)
        .write("testcases/echo/gen.sh", sh("exit 4"))
        .run("run a.sh")
        .expect(3, &["the generator fails on generated/large/"]);
    dir.write("judge.toml", GROUPS.replace("n = 100", "m = 100"))
        .run("run a.sh")
        .expect(2, &["judge.toml", "group `small`", "`m`"]);
}

#[test]
fn groups_and_a_testlib_checker_survive_an_export() {
    crate::test_dir::needs!("gcc", "python3");
    let dir = project();
    dir.write("testcases/echo/checker.c", "#include <stdio.h>\nint main(int c, char **v) { int a = 0, b; fscanf(fopen(v[2], \"r\"), \"%d\", &a); fscanf(fopen(v[3], \"r\"), \"%d\", &b); return a != b; }");
    dir.write("testcases/echo/submissions/partial/가.sh", right_up_to(100))
        .write("testcases/echo/submissions/WA/나.sh", right_up_to(101))
        .write("testcases/echo/submissions/WA/none.sh", sh("echo -1"))
        .write("testcases/echo/submissions/WA/right.sh", RIGHT)
        .run("gen --format kattis --out package")
        .expect(0, &["4 submissions", "right.sh is left out"]);
    let problem = verified(&dir, "-p package", 0);
    assert_eq!(
        rows(&problem["submissions"], &["expected", "points"]),
        ["accepted 100", "partially_accepted 30", "partially_accepted 30", "wrong_answer 0"]
    );
    dir.write("other.in", "77777\n").run("validate other.in -p package").expect(1, &["77777 is outside 1..10000"]);
    dir.run("gen --format kattis --out package").expect(2, &["already holds files"]);
}

#[test]
fn a_test_that_strengthens_goes_into_a_group_that_admits_it() {
    let dir = project();
    dir.write("testcases/echo/submissions/partial/nearly.sh", right_up_to(6000));
    assert_eq!(verified(&dir, "--strengthen --time 5m", 0)["submissions"][0]["points"], 30.0);
    assert_eq!(dir.read("testcases/echo/tests/large/against-nearly.in"), "6001\n");
}

#[test]
fn a_slow_submission_that_earns_a_group_is_exported_as_partial() {
    let dir = TestDir::new();
    let groups = "groups = [{ name = 'small', points = 30 }, { name = 'large', points = 70 }]";
    dir.write("judge.toml", format!("[problems.echo]\ntime_limit = '200ms'\n{groups}"));
    echo_tests(&dir, &[("testcases/echo/small/1", 1)]);
    (2..9).for_each(|number| echo_tests(&dir, &[(&format!("testcases/echo/large/{number}"), number)]));
    dir.write("testcases/echo/submissions/TLE/t.sh", sh("read n; while [ $n -gt 1 ]; do :; done; echo $n"));
    assert_eq!(dir.json("gen --format kattis --out p")["submissions"][0], "submissions/partially_accepted/t.sh");
}
