//! Arguments, files and exit statuses, named files, prompts, and the working folder.

use super::{outcomes, project, set};
use crate::containment::in_every_box;
use crate::test_dir::{TestDir, needs};

const CASES: &str = r#"
[[case]]
name = "copies"
args = ["data/a b.txt", "out.txt"]
files = { "data/a b.txt" = { path = "poem.txt" } }
writes = { "out.txt" = "roses\n" }
[[case]]
name = "usage"
exit = 2
contains = "Usage"
[[case]]
name = "echoes"
args = "- '/dev/stdout'"
stdin = "hi 12\n"
matches = '^hi \d+$'
"#;
const COPY: &str = "#!/bin/sh\n[ $# = 2 ] || { echo 'Usage: copy'; exit 2; }\nif [ $2 = out.txt ]; then cat \"$1\" >$2; else cat; fi\n";

#[test]
fn a_case_has_arguments_files_and_a_status_in_every_box() {
    in_every_box(|dir, sandbox| {
        dir.write("c/cases.toml", CASES).write("c/poem.txt", "\u{feff}roses\r\n");
        dir.write("a", COPY).assert_verdict(&format!("a -p c {sandbox}"), "AC");
        let judged = dir.write("a", "#!/bin/sh\necho Usage; echo tulips >out.txt").judged(&format!("a -p c {sandbox}"));
        assert_eq!(
            crate::class::rows(&judged["tests"], &["detail"])[1..],
            ["it exited with status 0, expected 2", "the output should match `^hi \\d+$`"]
        );
        assert!(judged["tests"][0]["detail"].as_str().unwrap().starts_with("in the file out.txt"));
    });
}

#[test]
fn a_crash_is_not_the_exit_status_that_a_case_asks_for() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("c/cases.toml", "[[case]]\nexit = 1").write("a.py", "1 / 0").assert_verdict("a.py -p c/cases.toml", "RE");
    dir.write("a.py", "exit('Usage: a FILE')").assert_verdict("a.py -p c", "AC");
}

#[test(slow)]
fn the_working_folder_is_private_and_bounded_and_links_are_not_collected() {
    needs!("python3");
    in_every_box(|dir, sandbox| {
        let run = |program: &str, verdict: &str| {
            dir.write("a", format!("#!/bin/sh\n{program}")).assert_verdict(
                &format!("a -p t -j 1 --output-file out --output-limit 1MB --time-limit 10s {sandbox}"),
                verdict,
            )
        };
        dir.one_test("", "42").write("t/2.in", "\n").write("t/2.ans", "42");
        run("[ -z \"$(ls -A)\" ] && mkdir -p d/e && echo >d/e/left && echo 42 >out", "AC");
        run(&format!("ln -s {} out; true", dir.path("t/1.ans").display()), "WA");
        run("mkfifo out || mkdir out", "WA");
        run("for n in $(seq 5000); do : >$n; done; echo 42 >out", "OLE");
        run("for n in 1 2 3 4 5 6; do yes | head -c 10000000 >$n; done; echo 42 >out", "OLE");
    });
}

#[test]
fn a_named_file_problem_is_searched_with_a_reference_that_uses_streams() {
    let dir = TestDir::new();
    dir.write("in.spec", "n: int(1..99)").write("right", crate::class::RIGHT);
    dir.write("a", "#!/bin/sh\nread n <cow.in; echo $((n % 7)) >cow.out");
    let flags = "--reference right --input-file cow.in --output-file cow.out";
    let found = &dir.findings(&format!("stress a --spec in.spec {flags} --trials 99"))[0];
    assert_eq!([&found["input"], &found["actual"]], ["7\n", "0\n"]);
    dir.run(&found["replay"].as_str().unwrap()["judge ".len()..]).expect(1, &["expected 7, got 0"]);
    dir.one_test("3", "3").write("a", "#!/bin/sh\ncat cow.in");
    dir.run(&format!("run a -p t {flags}"))
        .expect(1, &["did not write the file cow.out. It printed to standard output"]);
}

#[test]
fn arguments_can_be_searched_too() {
    let dir = project("args_in_input = true");
    dir.write("t/input.spec", "a: int(1..9), b: int(1..9)").write("t/reference.sh", "#!/bin/sh\necho $(($1 * $2))");
    assert_eq!(dir.write("a", "#!/bin/sh\necho $2").findings("stress a --trials 81")[0]["input"], "2 1\n");
}

#[test]
fn cases_earn_points_in_groups_and_hidden_ones_are_not_shown() {
    let dir = project(
        "groups = [{ name = 'a', points = 3, tests = ['usage'] }, { name = 'b', points = 7, tests = ['copies', 'echoes'] }]",
    );
    dir.write("t/cases.toml", CASES).write("t/poem.txt", "roses\n");
    let result = dir.write("class/kim.sh", "#!/bin/sh\necho Usage; cat \"$1\" >&2; exit 2").json("grade class");
    assert_eq!(result["submissions"][0]["points"], 3.0);
    assert_eq!(outcomes(&result["submissions"][0]), ["copies RE", "usage AC", "echoes RE"]);
    assert!(!dir.read("graded/feedback/kim.txt").contains("roses"));
    // What a case expects is part of what a stored result depends on.
    dir.write("t/cases.toml", CASES.replace("exit = 2", "exit = 3"));
    let again = dir.json("grade class");
    assert_eq!([&again["effort"]["tests_run"], &again["effort"]["tests_reused"]], [1, 2]);
    assert_eq!(again["submissions"][0]["points"], 0.0);
}

#[test]
fn bad_cases_are_refused_with_the_place_and_the_remedy() {
    let dir = project("");
    dir.write("a", COPY);
    for (case, phrase) in [
        ("stdot = '1'", "unknown key `stdot`"),
        ("files = { '../x' = '' }\nexit = 0", "no name inside the working folder"),
        ("writes = { '/etc/x' = '' }", "no name inside the working folder"),
        ("files = '../judge.toml'\nexit = 0", "leads out of the problem's folder"),
        ("files = { data.txt = '1' }\nexit = 0", "needs quotes"),
        ("matches = '('", "regular expression"),
        ("name = 'idle'", "checks nothing"),
    ] {
        dir.write("t/cases.toml", format!("[[case]]\n{case}")).run("run a").expect(2, &["cases.toml:2", phrase]);
    }
    dir.write("t/cases.toml", "format = 2").run("run a").expect(2, &["newer judge"]);
    set(&dir, "input_file = '../in'");
    dir.run("run a").expect(2, &["judge.toml:3", "no name inside the working folder"]);
}

#[test]
fn the_answer_is_found_amid_prompts_and_not_amid_other_answers() {
    let dir = project("checker = 'prompts'");
    dir.one_test("3\n4\n", "7\n");
    dir.write("a", "#!/bin/sh\necho 'Enter number 1: Enter number 2: The sum of 3 and 4 is 7.'")
        .assert_verdict("a", "AC");
    dir.write("a", "#!/bin/sh\nseq 7").assert_verdict("a", "WA");
}

#[test]
fn a_case_can_check_standard_error() {
    let dir = project("");
    dir.write("t/cases.toml", "[[case]]\nstderr = 'no such file'\n[[case]]\nstderr_contains = 'Usage'\n[[case]]\nstdout = 'out'\nstderr_matches = '^no '\n");
    let judged = dir.write("a", "#!/bin/sh\necho out; echo no such file >&2").judged("a");
    assert_eq!(outcomes(&judged), ["case 1 AC", "case 2 WA", "case 3 AC"]);
    assert_eq!(judged["tests"][1]["detail"], "standard error should contain `Usage`");
}
