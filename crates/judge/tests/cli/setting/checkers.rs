//! Custom checkers, on a problem with several right answers: two numbers from 1 up that add up to `n`.

use super::sh;
use crate::test_dir::{TestDir, needs};

const TESTLIB: &str = "import sys
n, (a, b) = int(open(sys.argv[1]).read()), map(int, open(sys.argv[2]).read().split())
if a + b != n or min(a, b) < 1:
    print(f'{a} and {b} do not make {n}', file=sys.stderr)
    sys.exit(1)
";
const KATTIS: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int n, a = 0, b = 0;
    char path[4096];
    fscanf(fopen(argv[1], "r"), "%d", &n);
    if (scanf("%d %d", &a, &b) == 2 && a + b == n && a > 0 && b > 0) return 42;
    sprintf(path, "%sjudgemessage.txt", argv[3]);
    fprintf(fopen(path, "w"), "%d and %d do not make %d", a, b, n);
    return 43;
}
"#;

fn prepare(dir: &TestDir) {
    dir.one_test("7\n", "1 6\n")
        .write("n.spec", "n: int(2..1000)\n")
        .write("check.py", TESTLIB)
        .write("check.c", KATTIS);
    dir.write("first.sh", sh("read n; echo 1 $((n - 1))")).write("last.sh", sh("read n; echo $((n - 1)) 1"));
    dir.write("halves.sh", sh("read n; echo $((n / 2)) $((n / 2))"));
}

#[test]
fn either_convention_is_recognised_in_every_tier() {
    needs!("gcc", "python3");
    for dir in TestDir::for_each_user() {
        prepare(&dir);
        dir.assert_verdict("last.sh -p t", "WA");
        for (tier, checker) in dir.tiers().into_iter().flat_map(|tier| [(tier, "check.py"), (tier, "check.c")]) {
            dir.assert_verdict(&format!("last.sh -p t --checker {checker} --sandbox {tier}"), "AC");
            let wrong = dir.assert_verdict(&format!("halves.sh -p t --checker {checker} --sandbox {tier}"), "WA");
            assert_eq!(wrong["tests"][0]["detail"], "3 and 3 do not make 7");
        }
    }
}

#[test]
fn a_search_finds_only_what_the_checker_rejects_with_or_without_a_reference() {
    needs!("gcc");
    let dir = TestDir::new();
    prepare(&dir);
    assert!(
        dir.findings("stress last.sh --reference first.sh --spec n.spec --checker check.c --trials 100").is_empty()
    );
    for reference in ["--reference first.sh", ""] {
        let found = dir.findings(&format!("stress halves.sh {reference} --spec n.spec --checker check.c --first"));
        assert!(found[0]["input"] == "3\n" && found[0]["minimal"] == "proven", "{found:?}");
        dir.run(found[0]["replay"].as_str().unwrap().trim_start_matches("judge "))
            .expect(1, &["checker: 1 and 1 do not make 3"]);
    }
    assert_eq!(
        dir.write("big.in", "999\n")
            .findings("shrink halves.sh big.in --reference first.sh --spec n.spec --checker kattis:check.c")[0]["input"],
        "3\n"
    );
}

#[test]
fn a_search_without_a_checker_says_that_there_can_be_one() {
    let dir = TestDir::new();
    prepare(&dir);
    dir.run("stress last.sh --reference first.sh --spec n.spec --first")
        .expect(1, &["several right answers", "--checker"]);
}

#[test]
fn points_from_a_checker_make_a_partial_score() {
    let dir = TestDir::new();
    prepare(&dir);
    for (body, verdict, score) in [
        ("echo points 0.25 so so >&2; exit 7", "WA", 25.0),
        ("echo points 100 >&2; exit 7", "AC", 100.0),
        ("echo 'partially correct (40) nearly' >&2; exit 40", "WA", 40.0),
        ("echo 0.5 > $3/score_multiplier.txt; exit 42", "AC", 50.0),
        ("exit 2", "WA", 0.0),
        ("echo 'partially correct (100)' >&2; exit 1", "WA", 0.0),
    ] {
        assert_eq!(
            dir.write("t/checker.sh", sh(body)).assert_verdict("first.sh -p t", verdict)["score"],
            score,
            "{body}"
        );
    }
    dir.write("judge.toml", "[problems.t]\ndir = 't'\nchecker_points = 20")
        .write("t/checker.sh", sh("echo points 1 >&2; exit 7"));
    assert_eq!(dir.judged("first.sh -p t")["score"], 5.0);
}

#[test]
fn a_checker_may_name_an_exception_and_a_teachers_own_script_is_no_checker() {
    needs!("python3");
    let dir = TestDir::new();
    prepare(&dir);
    dir.write("t/check.sh", sh("exit 0")).assert_verdict("halves.sh -p t", "WA");
    dir.write("t/checker.py", "import sys\nsys.exit('ValueError: no number')")
        .run("run first.sh -p t")
        .expect(1, &["checker: t/checker.py"]);
}

#[test]
fn a_checker_is_in_a_box_and_sees_nothing_of_the_last_test() {
    let dir = TestDir::new();
    prepare(&dir);
    let canary = dir.write("canary", "secret").path("canary");
    dir.write("t/2.in", "9\n").write("t/2.ans", "1 8\n");
    dir.write(
        "t/checker.sh",
        sh(&format!("[ -e left ] && exit 1; touch left; cat {0} && exit 1; echo x > {0}; exit 0", canary.display())),
    );
    dir.assert_verdict("first.sh -p t -j 1", "AC");
    assert_eq!(dir.read("canary"), "secret");
}

#[test]
fn a_changed_checker_is_judged_afresh_in_a_class() {
    let dir = TestDir::new();
    prepare(&dir);
    dir.write("class/kim.sh", sh("echo 1"))
        .write("t/checker.sh", sh("exit 0"))
        .run("grade class -p t")
        .expect(0, &["AC"]);
    dir.write("t/checker.sh", sh("exit 1")).run("grade class -p t").expect(0, &["WA"]);
}
