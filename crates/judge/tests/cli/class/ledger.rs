//! One folder is one course, and a grade in it is right or else empty with its reason.

use super::{RIGHT, WRONG, columns, echo_project, gradebook, right_up_to};
use crate::test_dir::{TestDir, needs};

/// `echo` and `again`, which has the same tests.
fn two_problems() -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, "points = 10\n[problems.again]\ndir = 'testcases/again'\npoints = 20");
    dir.write("testcases/again/1.in", "1\n").write("testcases/again/1.ans", "1\n");
    dir.write("week1/ann.sh", RIGHT).write("week1/bo.sh", right_up_to(2)).write("week2/ann.sh", RIGHT);
    dir
}

fn rows_in_ledger(dir: &TestDir) -> [i64; 3] {
    let ledger = rusqlite::Connection::open(dir.path("graded/submissions.sqlite")).unwrap();
    let count = |table| ledger.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap();
    ["people", "attempts", "rulings"].map(count)
}

#[test]
fn a_second_assignment_adds_to_the_first_and_the_same_download_changes_nothing() {
    let dir = two_problems();
    dir.write("graded/overrides.csv", "student,problem,adjustment\nbo,echo,+1\n");
    dir.run("grade week1 -p echo").expect(0, &[]);
    dir.run("grade week2 -p again").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 10", "ann again 20", "bo echo 6", "bo again 0"]);
    let before = (dir.read("graded/grades.csv"), rows_in_ledger(&dir));
    for line in ["grade week1 -p echo", "grade week2 -p again"] {
        assert_eq!(dir.json(line)["effort"]["tests_run"], 0);
        assert_eq!((dir.read("graded/grades.csv"), rows_in_ledger(&dir)), before);
    }
}

#[test]
fn an_earlier_assignment_follows_its_tests_and_keeps_its_flags() {
    let dir = two_problems();
    dir.write("week1/cy.sh", "#!/bin/sh\nread n; echo $n.0001\n");
    dir.run("grade week1 -p echo --checker float:0.01").expect(0, &[]);
    dir.write("testcases/echo/tests/5.in", "5\n").write("testcases/echo/tests/5.ans", "5\n");
    dir.run("grade week2 -p again").expect(0, &[]);
    let echo = Vec::from_iter(gradebook(&dir, "graded").into_iter().filter(|row| row.contains("echo")));
    assert_eq!(echo, ["ann echo 10", "bo echo 4", "cy echo 10"]);
}

#[test]
fn work_for_a_problem_that_has_gone_is_never_passed_over() {
    let dir = two_problems();
    dir.run("grade week1 -p echo").expect(0, &[]);
    let again = "[problems.again]\npoints = 20\n";
    std::fs::rename(dir.path("testcases/echo"), dir.path("tests")).unwrap();
    dir.write("judge.toml", again);
    dir.run("grade week2 -p again").expect(3, &["there is work for `echo`", "aliases", "judge course drop echo"]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo -", "ann again 20", "bo echo -", "bo again 0"]);
    dir.write("judge.toml", format!("{again}[problems.lab1]\npoints = 10\ndir = 'tests'\naliases = ['echo']"));
    dir.run("grade week2 -p again").expect(0, &["now counts for `lab1`"]);
    assert_eq!(gradebook(&dir, "graded"), ["ann lab1 10", "ann again 20", "bo lab1 5", "bo again 0"]);
    dir.run("course drop lab2").expect(2, &["no problem `lab2`", "lab1"]);
    dir.run("course drop lab1").expect(0, &[]);
    dir.run("grade week2 -p again").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann again 20"]);
}

#[test]
fn what_a_later_download_lacks_still_counts_unless_it_replaces_the_earlier() {
    let dir = two_problems();
    dir.run("grade week1 -p echo").expect(0, &[]);
    dir.write("latecomers/cy.sh", RIGHT);
    dir.run("grade latecomers -p echo").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 10", "bo echo 5", "cy echo 10"]);
    dir.run("grade latecomers -p echo --replace").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["cy echo 10"]);
}

#[test]
fn marks_stay_with_the_code_that_was_marked() {
    let dir = TestDir::new();
    echo_project(&dir, "points = 10\nrubric = { design = 5 }");
    dir.write("class/ann.sh", RIGHT).run("grade class").expect(3, &["fill it in"]);
    dir.write("graded/rubric/echo.csv", "student,design\nann,5\n").run("grade class").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 15"]);
    dir.write("class/ann.sh", format!("{RIGHT}# ugly\n"));
    for _ in 0..2 {
        dir.run("grade class").expect(3, &["5 was given to other code"]);
        assert_eq!(gradebook(&dir, "graded"), ["ann echo -"]);
    }
    dir.write("graded/rubric/echo.csv", "student,design,attempt\nann,5,2\n").run("grade class").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 15"]);
}

#[test]
fn an_override_is_refused_above_the_points_and_flagged_when_they_change() {
    let dir = TestDir::new();
    echo_project(&dir, "points = 20");
    dir.write("class/ann.sh", WRONG);
    let with =
        |points: &str| dir.write("graded/overrides.csv", format!("student,points\nann,{points}\n")).run("grade class");
    with("85").expect(2, &["overrides.csv:2", "85%"]);
    with("+5").expect(2, &["under `adjustment`"]);
    with("8").expect(0, &[]);
    echo_project(&dir, "points = 10");
    with("8").expect(3, &["given out of 20, and the problem now has 10"]);
    with("8 of 10").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 8"]);
}

#[test]
fn a_percentage_in_a_workbook_is_a_percentage() {
    let dir = TestDir::new();
    echo_project(&dir, "points = 10");
    dir.write("class/ann.sh", WRONG).write("class/bo.sh", RIGHT);
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    let percent = rust_xlsxwriter::Format::new().set_num_format("0%");
    sheet.write_row(0, 0, ["student", "points", "adjustment"]).unwrap().write_column(1, 0, ["ann", "bo"]).unwrap();
    sheet.write_with_format(1, 1, 0.75, &percent).unwrap().write_with_format(2, 2, -0.1, &percent).unwrap();
    dir.write("overrides.xlsx", workbook.save_to_buffer().unwrap());
    dir.run("grade class --overrides overrides.xlsx").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 7.5", "bo echo 9"]);
}

#[test]
fn a_linter_that_was_broken_is_asked_again() {
    needs!("python3");
    let dir = TestDir::new();
    echo_project(&dir, "points = 10\nchecks = { style = { points = 2, command = 'sh lint.sh {files}' } }");
    dir.write("class/ann.py", "print(input())").write("class/bo.py", "print(input()) # bo");
    dir.write("lint.sh", "echo No module named tinylint >&2; exit 1");
    for _ in 0..2 {
        dir.run("grade class").expect(3, &["may be broken", "tinylint"]);
        assert_eq!(columns(&dir.read("graded/grades.csv"), &["points", "status"]), ["- ungraded"; 2]);
    }
    dir.write("lint.sh", "! grep -H '# bo' \"$@\"").run("grade class").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 12", "bo echo 10"]);
}

#[test]
fn no_grade_rests_on_what_a_package_means_and_the_judge_does_not_do() {
    let dir = TestDir::new();
    dir.write("class/ann.sh", RIGHT).write("class/bo.sh", WRONG).write("judge.toml", "[problems.pack]");
    let write = |file: &str, text: &str| dir.write(&format!("testcases/pack/{file}"), text);
    write("data/secret/1.in", "1\n");
    write("data/secret/1.ans", "1\n");
    write("problem.yaml", "name: Pack\ntype: scoring\nlimits: {time_limit: 2}");
    write("data/testdata.yaml", "accept_score: 100\nreject_score: 10\nrange: 0 100");
    dir.run("grade class").expect(3, &["`reject_score`", "Say how it is scored"]);
    assert_eq!(gradebook(&dir, "graded"), ["ann pack -", "bo pack -"]);
    dir.write("judge.toml", "[problems.pack]\nscoring = 'per-test'\npoints = 10").run("grade class").expect(0, &[]);
    write("output_validators/check.py", "exit(42)").run("grade class").expect(3, &["validation: custom"]);
    assert_eq!(gradebook(&dir, "graded"), ["ann pack 10", "bo pack -"]);
}

#[test]
fn no_grade_rests_on_a_suite_that_lacks_a_test() {
    let cases = "case = a\ninput = 1\noutput = 1\n";
    let step = r#"{"name": "a", "run": "./a.out", "input": "1", "output": "1", "points": 3}"#;
    let units = r#"{"name": "units", "run": "gradle test", "points": 5}"#;
    let pair = [("1.in", "1\n".to_owned()), ("1.ans", "1\n".to_owned())];
    let sample = pair.clone().map(|(name, text)| (format!("data/sample/{name}"), text));
    let plain = |extra: (&str, &str)| {
        let files = pair.iter().map(|(name, text)| (name.to_string(), text.clone()));
        Vec::from_iter(files.chain([(extra.0.into(), extra.1.into())]))
    };
    let problems = [
        (plain(("2.ans", "2\n")), "", "2.ans has no input beside it"),
        (plain(("input.spec", "n: int(1..9)")), "generated_tests = 5", "no tests are generated"),
        (vec![("vpl_evaluate.cases".into(), format!("{cases}case = b\nvariation = x\noutput = 2"))], "", "left out"),
        (vec![("autograding.json".into(), format!(r#"{{"tests": [{step}, {units}]}}"#))], "", "`units` is left out"),
        ([&sample[..], &[("problem.yaml".into(), "name: P".into())]].concat(), "", "only the samples"),
    ];
    for (files, settings, reason) in problems {
        let dir = TestDir::new();
        dir.write("class/ann.sh", RIGHT).write("judge.toml", format!("[problems.p]\ntime_limit = '2s'\n{settings}"));
        for (name, text) in files {
            dir.write(&format!("testcases/p/{name}"), text);
        }
        dir.run("grade class").expect(3, &[reason]);
        assert_eq!(gradebook(&dir, "graded"), ["ann p -"], "{reason}");
    }
}

#[test]
fn an_empty_answer_costs_nobody_points_until_it_is_known_to_be_meant() {
    let dir = TestDir::new();
    dir.write("judge.toml", "[problems.p]\npoints = 10").write("class/ann.sh", RIGHT);
    dir.write("testcases/p/1.in", "1\n").write("testcases/p/1.ans", "1\n");
    dir.write("testcases/p/2.in", "2\n").write("testcases/p/2.ans", "");
    dir.run("grade class").expect(3, &["2.ans is an empty file", "put a line break in it"]);
    assert_eq!(gradebook(&dir, "graded"), ["ann p -"]);
    dir.write("class/bo.sh", "#!/bin/sh\ngrep 1 || true").run("grade class").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann p 5", "bo p 10"]);
    dir.write("testcases/p/2.ans", "\n").write("one/ann.sh", RIGHT).run("grade one --out alone").expect(0, &[]);
}

#[test]
fn nobody_loses_points_under_a_time_limit_that_nothing_gives() {
    let dir = TestDir::new();
    dir.write("class/ann.sh", RIGHT).write("class/bo.sh", WRONG).write("judge.toml", "[problems.p]");
    dir.write("testcases/p/data/secret/1.in", "1\n").write("testcases/p/data/secret/1.ans", "1\n");
    dir.write("testcases/p/problem.yaml", "name: P").run("grade class").expect(3, &["states no time limit"]);
    assert_eq!(gradebook(&dir, "graded"), ["ann p 100", "bo p -"]);
    dir.run("grade class --time-limit 2s").expect(0, &[]);
}

#[test]
fn nobody_loses_points_on_the_answers_of_a_reference_that_fails_a_stored_test() {
    let dir = TestDir::new();
    echo_project(&dir, "reference = 'reference.sh'\ngenerated_tests = 3");
    dir.write("testcases/echo/input.spec", "n: int(3..9)").write("reference.sh", right_up_to(2));
    dir.write("class/ann.sh", RIGHT).run("grade class --no-search").expect(3, &["reference.sh"]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo -"]);
}

#[test(slow)]
fn nobody_loses_points_on_inputs_that_were_guessed_from_a_signature() {
    needs!("python3");
    let dir = TestDir::new();
    let settings = "[problems.size]\nfunction = 'size(n: int) -> int'\nreference = 'right.py'";
    dir.write("judge.toml", settings).write("right.py", "def size(n): return abs(n)");
    dir.write("class/ann.py", "def size(n): return max(n, -n)").write("class/bo.py", "def size(n): return n");
    dir.run("grade class --no-search").expect(3, &["input.spec", "set `generated_tests`"]);
    assert_eq!(gradebook(&dir, "graded"), ["ann size 100", "bo size -"]);
    dir.write("judge.toml", format!("{settings}\ngenerated_tests = 5")).run("grade class --no-search").expect(0, &[]);
}

#[test]
fn a_download_that_was_graded_by_mistake_is_pointed_out_and_can_be_withdrawn() {
    let dir = two_problems();
    dir.write("week2/ann.sh", WRONG).run("grade week1 -p echo").expect(0, &[]);
    dir.run("grade week2 -p echo").expect(0, &[]);
    dir.run("grade week1 -p echo").expect(0, &["for ann, an attempt from another download counts", "--replace"]);
    dir.run("grade week1 -p echo --replace").expect(0, &["withdrawn by --replace: 1 attempt"]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 10", "bo echo 5"]);
}

#[test]
fn a_sheet_that_was_saved_as_a_workbook_is_not_passed_over() {
    let dir = TestDir::new();
    echo_project(&dir, "rubric = { design = 5 }");
    dir.write("class/ann.sh", RIGHT);
    for file in ["graded/overrides.xlsx", "graded/rubric/echo.xlsx"] {
        dir.write(file, "").run("grade class").expect(2, &[&format!("{file} is not read")]);
        std::fs::remove_file(dir.path(file)).unwrap();
    }
}
