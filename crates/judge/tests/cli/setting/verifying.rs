//! `judge verify`.

use super::{check, echo_tests, sh, verified};
use crate::class::{RIGHT, right_up_to, rows};
use crate::test_dir::{TestDir, needs, repository};

fn problem() -> TestDir {
    let dir = TestDir::new();
    echo_tests(&dir, &[("p/samples/1", 1), ("p/tests/a", 5), ("p/tests/b", 9)]);
    dir.write("judge.toml", "[problems.p]\ndir = 'p'\ngenerated_tests = 0\ntime_limit = '300ms'\n")
        .write("p/input.spec", "n: int(1..9)\n");
    dir.write("p/reference.sh", RIGHT)
        .write("p/submissions/AC/a.sh", RIGHT)
        .write("p/submissions/WA/small.sh", right_up_to(5));
    dir.write("p/submissions/TLE/spin.sh", sh("read n; while [ $n = 9 ]; do :; done; echo $n"));
    dir
}

#[test]
fn a_sound_problem_passes_every_check_and_shows_what_catches_whom() {
    let problem = verified(&problem(), "", 0);
    assert!(rows(&problem["checks"], &["status"]).iter().all(|status| status == "passed"), "{problem}");
    assert_eq!(
        rows(&problem["submissions"], &["verdict", "caught_by"]),
        ["AC []", "TLE [\"tests/b\"]", "WA [\"tests/b\"]"]
    );
}

#[test(slow)]
fn each_fault_fails_its_own_check() {
    for (file, content, name, phrase) in [
        ("p/tests/a.in", "10\n".into(), "inputs", "tests/a:1:1"),
        ("p/tests/a.ans", "6\n".into(), "answers", "tests/a: line 1, column 1: expected 6, got 5"),
        ("p/samples/1.ans", "2\n".into(), "answers", "samples/1"),
        ("p/reference.sh", sh("exit 1"), "answers", "fails on"),
        ("p/submissions/WA/small.sh", RIGHT.into(), "submissions", "small.sh passes every test, and should get WA"),
        ("p/submissions/AC/a.sh", right_up_to(8), "submissions", "a.sh gets WA on tests/b"),
        ("p/submissions/WA/small.sh", sh("exit 1"), "submissions", "gets RE on samples/1, and WA on no test"),
    ] {
        let said = check(&verified(problem().write(file, content), "", 1), name);
        assert!(said.starts_with("failed") && said.contains(phrase), "{file}: {said}");
    }
}

#[test(slow)]
fn a_time_limit_needs_a_margin_on_both_sides() {
    needs!("gcc");
    let spin = |ms: u32| {
        format!(
            "#include <stdio.h>\n#include <time.h>\nint main(void) {{ int n; scanf(\"%d\", &n); while (n == 9 && clock() < {ms}000); printf(\"%d\", n); }}"
        )
    };
    let dir = problem();
    dir.write("p/submissions/AC/tight.c", spin(700)).write("p/submissions/TLE/near.c", spin(1200));
    let said = check(&verified(&dir, "--time-limit 1s", 1), "time-limit");
    assert!(
        said.contains("tight.c takes 7") && said.contains("near.c takes only 1.2") && !said.contains("spin.sh"),
        "{said}"
    );
}

#[test]
fn weak_spots_and_checks_with_nothing_to_run_on_only_warn() {
    let dir = problem();
    echo_tests(&dir, &[("p/tests/c", 5), ("p/samples/1", 2)]);
    let problem = verified(dir.write("p/submissions/AC/b.cobol", "DISPLAY 1."), "", 0);
    assert!(
        check(&problem, "duplicates").contains("tests/a = tests/c")
            && check(&problem, "bounds").contains("input.spec:1: no test has n = 1")
    );
    assert!(check(&problem, "submissions").contains("b.cobol is not judged"));
    let bare = verified(dir.one_test("1", "1"), "-p t", 0);
    assert!(
        ["inputs", "answers", "submissions", "time-limit", "bounds"]
            .iter()
            .all(|name| check(&bare, name).starts_with("warning")),
        "{bare}"
    );
}

#[test(slow)]
fn a_problem_cut_down_to_its_samples_is_strengthened_until_every_wrong_submission_fails() {
    needs!("g++", "python3");
    let dir = TestDir::new();
    let root = repository("testcases/cheese");
    for file in walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(&root).unwrap().to_str().unwrap();
        if !name.starts_with("tests/") && (!name.starts_with("submissions/AC") || name.ends_with(".cpp")) {
            dir.write(&format!("p/{name}"), std::fs::read(file.path()).unwrap());
        }
    }
    dir.write("judge.toml", "[problems.p]\ndir = 'p'\ngenerated_tests = 0\n")
        .run("verify")
        .expect(1, &["passes every test"]);
    assert!(!verified(&dir, "--strengthen --time 5m", 0)["added"].as_array().unwrap().is_empty());
    assert!(verified(&dir, "--strengthen", 0)["added"].as_array().unwrap().is_empty());
}

#[test(slow)]
fn strengthening_finds_a_coincidence_among_wide_ranges_and_max_narrows_only_the_search() {
    let dir = problem();
    dir.write("p/input.spec", "int(1..10^9), int(1..10^9), int(1..10^9), int(1..10^9)\n")
        .write("p/reference.sh", sh("echo 0"));
    ["submissions", "tests", "samples"]
        .iter()
        .for_each(|folder| std::fs::remove_dir_all(dir.path(&format!("p/{folder}"))).unwrap());
    dir.write("p/1.in", "900 9 9 9\n")
        .write("p/1.ans", "0\n")
        .write("p/submissions/WA/a.sh", sh("read a b c d; echo $((a > 8 && a < 22 && b + c + d == a))"));
    assert_eq!(dir.findings("stress p/submissions/WA/a.sh --trials 3000 --first").len(), 1);
    dir.write("p/input.spec", dir.read("p/input.spec").replacen("int", "a: int", 1));
    assert_eq!(verified(&dir, "--strengthen --max a=30 --time 5m", 0)["added"].as_array().unwrap().len(), 1);
    dir.run("gen --count 20").expect(0, &["20 of 20 generated tests have the answer `0`"]);
}
