//! Points, groups and the teacher's overrides.

use super::{RIGHT, echo_project, right_up_to, rows};
use crate::test_dir::TestDir;

const GROUPS: &str = r#"
[[problems.echo.groups]]
name = "small"
points = 30
tests = ["tests/{1,2}"]
[[problems.echo.groups]]
name = "large"
points = 70
scoring = "per-test"
requires = ["small"]
"#;

fn class(settings: &str) -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, settings);
    dir.write("class/all.sh", RIGHT).write("class/sample.sh", right_up_to(0)).write("class/three.sh", right_up_to(3));
    dir.write("class/top.sh", "#!/bin/sh\nread n; [ $n = 1 ] || echo $n\n");
    dir
}

#[test]
fn each_way_of_scoring_is_applied_to_the_same_stored_results() {
    let dir = class("");
    for (round, (settings, wanted)) in [
        ("", ["100 100", "0 0", "75 75", "75 75"]),
        ("points = 10\nscore_samples = true", ["100 10", "20 2", "80 8", "80 8"]),
        ("points = 2.5\nscoring = \"all-or-nothing\"", ["100 2.5", "0 0", "0 0", "0 0"]),
        (GROUPS, ["100 100", "0 0", "65 65", "0 0"]),
        (&format!("points = 20{GROUPS}"), ["100 20", "0 0", "65 13", "0 0"]),
    ]
    .into_iter()
    .enumerate()
    {
        echo_project(&dir, settings);
        let result = dir.json("grade class");
        assert_eq!(rows(&result["submissions"], &["score", "points"]), wanted, "{settings}");
        assert_eq!(result["effort"]["tests_run"], if round == 0 { 20 } else { 0 });
    }
    assert!(dir.read("graded/feedback/top.txt").contains("needs all of small"));
}

#[test]
fn scoring_that_cannot_work_is_refused() {
    for (settings, words) in [
        ("points = -1", "judge.toml:2:10: points must be"),
        ("scoring = \"groups\"", "needs a group with points"),
        (&GROUPS.replace("[\"small\"]", "[\"smal\"]"), "Did you mean `small`"),
        (&GROUPS.replace("tests/{1,2}", "nothing"), "group `small` of problem `echo` has no tests"),
    ] {
        class(settings).run("grade class").expect(2, &[words]);
    }
}

#[test]
fn overrides_have_the_last_word_and_survive_regrading() {
    let dir = class("points = 10");
    dir.run("grade class").expect(0, &[]);
    let overrides =
        "\u{feff}Student;Problem;Points;Late;Note\r\nSAMPLE;echo;2,5;;shown in class\r\nthree;;90%;yes;\r\n";
    dir.write("graded/overrides.csv", overrides);
    let result = dir.json("grade class --rejudge");
    assert_eq!(
        rows(&result["submissions"], &["points", "status", "late"]),
        ["10 graded false", "2.5 overridden false", "9 overridden true", "7.5 graded false"]
    );
    assert_eq!(dir.read("graded/overrides.csv"), overrides);
    assert!(dir.read("graded/feedback/sample.txt").contains("shown in class"));
    let grades = dir.read("graded/grades.csv");
    for (rows, words) in [
        ("tree,5", "overrides.csv:2: the class has no student `tree`"),
        ("three,five", "`five` is not a number"),
        ("three,7,5", "more cells than the header"),
        ("three,1\nthree,2", "overrides.csv:3: line 2 is for the same student"),
    ] {
        dir.write("graded/overrides.csv", format!("student,points\n{rows}\n")).run("grade class").expect(2, &[words]);
    }
    assert_eq!(dir.read("graded/grades.csv"), grades);
}
