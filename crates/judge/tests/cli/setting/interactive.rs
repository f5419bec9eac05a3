//! Interactive problems, on a guessing game.

use super::sh;
use crate::test_dir::{TestDir, needs};

/// `RIGHT` and `WRONG` stand for a convention's exit statuses.
const INTERACTOR: &str = "import sys
secret = int(open(sys.argv[1]).read())
for _ in range(7):
    words = sys.stdin.readline().split()
    if not words:
        sys.exit(WRONG)
    print('=' if int(words[0]) == secret else '<' if secret < int(words[0]) else '>', flush=True)
    if int(words[0]) == secret:
        sys.exit(RIGHT)
print('out of guesses', file=sys.stderr)
sys.exit(WRONG)
";
const BISECT: &str = "low=1 high=100
while :; do g=$(((low + high) / 2)); echo $g; read r
case $r in '<') high=$((g - 1)) ;; '>') low=$((g + 1)) ;; *) break ;; esac; done";

fn game(right: &str, wrong: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("t/1.in", "37\n").write("t/interactor.py", INTERACTOR.replace("RIGHT", right).replace("WRONG", wrong));
    dir
}

#[test(slow)]
fn whoever_fails_first_decides_by_either_convention() {
    needs!("python3");
    for dir in [game("0", "1"), game("42", "43")] {
        for (body, verdict) in [
            (BISECT.into(), "AC"),
            ("echo 1".into(), "WA"),
            ("exit 5".into(), "RE"),
            (format!("{BISECT}\nexit 5"), "RE"),
            (format!("{BISECT}\nwhile :; do :; done"), "TLE"),
            // The interactor has rejected these before they meet the end of their input, or a closed pipe.
            ("while echo 1; read r; do :; done; exit 5".into(), "WA"),
            ("while echo 1; read r; do :; done; while :; do :; done".into(), "WA"),
        ] {
            dir.write("a.sh", sh(&body)).assert_verdict("a.sh -p t --time-limit 500ms", verdict);
        }
    }
}

#[test]
fn a_program_that_is_stopped_for_its_wrong_answer_is_not_borderline() {
    needs!("python3");
    let dir = game("42", "43");
    dir.write("a.sh", sh("while echo 1; read r; do :; done; while :; do :; done"));
    let judged = dir.assert_verdict("a.sh -p t", "WA");
    assert_ne!(judged["tests"][0]["borderline"], true, "{judged}");
}

#[test]
fn a_failure_has_a_transcript_and_a_deadlock_says_to_flush() {
    needs!("python3");
    let dir = game("42", "43");
    let judged = dir
        .write("a.sh", sh("for g in 1 2 3 4 5 6 7; do echo $g; read r; done; read r"))
        .assert_verdict("a.sh -p t", "WA");
    assert!(
        judged["tests"][0]["transcript"].as_str().unwrap().starts_with("> 1\n< >\n> 2\n")
            && judged["tests"][0]["detail"] == "out of guesses"
    );
    dir.write("mute.sh", sh("read r"))
        .run("run mute.sh -p t --time-limit 300ms")
        .expect(1, &["TLE", "Flush the output", "nothing was said"]);
}

#[test]
fn a_search_shrinks_against_the_interactor() {
    needs!("python3");
    let dir = game("0", "1");
    dir.write("n.spec", "n: int(1..100)\n")
        .write("a.sh", sh("g=1; while echo $g; read r; [ \"$r\" = '>' ]; do g=$((g + 1)); done"));
    let found = dir.findings("stress a.sh --spec n.spec --interactor t/interactor.py --first");
    assert!(found[0]["input"] == "8\n" && found[0]["transcript"].is_string(), "{found:?}");
}

#[test]
fn a_testlib_interactor_reports_to_the_checker_and_bulk_passes_both_ways() {
    let dir = TestDir::new();
    dir.one_test("", "400000\n").write("t/checker.sh", sh("cmp -s $2 $3"));
    dir.write("t/interactor.sh", sh("(seq 400000 &) ; exec >&-; wc -l > $2"));
    dir.write("a.sh", sh("cat")).assert_verdict("a.sh -p t", "AC");
    dir.write("a.sh", sh("cat; echo one more")).assert_verdict("a.sh -p t", "WA");
    dir.write("a.sh", sh("yes")).assert_verdict("a.sh -p t --output-limit 4MB", "OLE");
}

#[test(slow)]
fn a_slow_interactor_is_not_held_against_the_program() {
    let dir = TestDir::new();
    dir.write("t/1.in", "").write("t/interactor.sh", sh("sleep 3; echo 1; read y; [ \"$y\" = 1 ]"));
    dir.write("a.sh", crate::class::RIGHT).assert_verdict("a.sh -p t --time-limit 200ms", "AC");
}
