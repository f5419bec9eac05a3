//! Late work, attempts, the rubric, and what is remembered between runs.

use super::{RIGHT, WRONG, echo_project, right_up_to, rows};
use crate::test_dir::TestDir;

const DUE: &str = "points = 10\ndeadline = \"2026-03-16 23:59 America/New_York\"\n";

fn points(dir: &TestDir, flags: &str) -> Vec<String> {
    let result = dir.json(&format!("grade class {flags}"));
    assert!(result["error"].is_null(), "{result}");
    rows(&result["submissions"], &["points", "late"])
}

#[test]
fn times_come_from_a_worksheet_and_meet_the_policy() {
    let dir = TestDir::new();
    let mut sheet = String::from(
        "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade)\n",
    );
    for (at, time) in [
        "Monday, 16 March 2026, 11:59 PM",
        "Tuesday, 17 March 2026, 12:00 AM",
        "Tuesday, 17 March 2026, 11:59 PM",
        "Wednesday, 18 March 2026, 12:00 AM",
    ]
    .iter()
    .enumerate()
    {
        sheet += &format!("Participant 1{at},Student {at},Submitted for grading,,10.00,Yes,\"{time}\",-\n");
        dir.write(&format!("class/Student {at}_1{at}_assignsubmission_file/a.sh"), RIGHT);
    }
    dir.write("sheet.csv", &sheet);
    echo_project(&dir, &format!("{DUE}late = \"1 point per hour\"\ngrace = \"1m\"\nlate_cap = \"25%\""));
    assert_eq!(points(&dir, "--roster sheet.csv"), ["10 false", "10 false", "7.5 true", "7.5 true"]);
    echo_project(&dir, &format!("{DUE}late = \"50%\"\ncutoff = 2026-03-18T03:59:00Z"));
    assert_eq!(points(&dir, "--roster sheet.csv"), ["10 false", "5 true", "5 true", "0 true"]);
    let grades = dir.read("graded/grades.csv");
    dir.write("sheet.csv", sheet.replace("Monday, 16 March 2026,", "03/04/2026"))
        .run("grade class")
        .expect(2, &["sheet.csv:2:", "is ambiguous"]);
    assert_eq!(dir.read("graded/grades.csv"), grades);
}

#[test]
fn no_time_is_guessed() {
    let dir = TestDir::new();
    echo_project(&dir, &format!("{DUE}late = \"10% per day\""));
    dir.write("plain/ann.sh", RIGHT).run("grade plain --out other").expect(3, &["nothing says when it was handed in"]);
    dir.write("class/ann_1_10_a.sh", RIGHT).write("class/bo_LATE_2_11_a.sh", RIGHT);
    dir.run("grade class").expect(3, &["not graded yet: bo", "under `submitted`"]);
    assert_eq!(points(&dir, ""), ["10 false", "null true"]);
    dir.write("graded/overrides.csv", "student,submitted,extension,late\nbo,2026-03-19 08:00,2 days,\n");
    assert_eq!(points(&dir, "")[1], "9 true");
}

#[test]
fn the_attempts_that_do_not_count_are_listed() {
    let dir = TestDir::new();
    dir.write("class/ann_1_10_a.sh", RIGHT)
        .write("class/ann_1_11_a-1.sh", right_up_to(2))
        .write("class/ann_LATE_1_12_a-2.sh", WRONG);
    dir.write("class/bo_2_20_a.sh", right_up_to(1)).write("class/bo_LATE_2_21_a-1.sh", RIGHT);
    dir.write("class/cy_3_30_a.sh", right_up_to(3)).write("class/cy_LATE_3_31_a-1.sh", RIGHT);
    for (attempts, wanted) in
        [("last-on-time", ["5 false", "2.5 false", "7.5 false"]), ("best", ["10 false", "7 true", "7.5 false"])]
    {
        echo_project(&dir, &format!("points = 10\nlate = \"30%\"\nattempts = \"{attempts}\""));
        assert_eq!(points(&dir, ""), wanted, "{attempts}");
    }
    let result = dir.json("grade class");
    assert_eq!(
        rows(&result["skipped"], &["file"]),
        ["ann_1_11_a-1.sh", "ann_LATE_1_12_a-2.sh", "bo_2_20_a.sh", "cy_LATE_3_31_a-1.sh"]
    );
    assert_eq!(result["submissions"][0]["notes"][0], "of 3 attempts, this is the best");
}

#[test]
fn an_autograder_takes_its_time_from_beside_the_submission() {
    let dir = TestDir::new();
    echo_project(&dir, &format!("{DUE}late = \"10% per day\""));
    dir.write("class/a.sh", RIGHT)
        .write("submission_metadata.json", r#"{"created_at": "2026-03-16T21:22:32.365935-07:00"}"#);
    assert_eq!(points(&dir, "--student me"), ["9 true"]);
}

#[test]
fn a_policy_or_a_ruling_that_is_unclear_is_refused_with_its_place() {
    let dir = TestDir::new();
    dir.write("class/ann.sh", RIGHT);
    for (settings, words) in [
        ("deadline = 2026-03-04T23:59:00", "[problems.echo]: the `deadline` has no time zone"),
        ("grace = 15", "judge.toml:2:9: `15` is not a length of time"),
        (&format!("{DUE}cutoff = \"2026-03-01 12:00\""), "before the `deadline`"),
    ] {
        echo_project(&dir, settings);
        dir.run("grade class").expect(2, &[words]);
    }
    echo_project(&dir, DUE);
    for (row, words) in [
        (",04/05/2026 10:00,", "is ambiguous"),
        (",2025-03-20 10:00,", "is before the deadline"),
        (",,less", "neither points nor a percentage"),
        ("5,,-1", "both points and an adjustment"),
        ("-2,,", "put it under `adjustment`"),
    ] {
        dir.write("own.csv", format!("student,points,extension,adjustment\nann,{row}\n"))
            .run("grade class --overrides own.csv")
            .expect(2, &["own.csv:2:", words]);
    }
    assert!(!dir.path("graded").exists());
    dir.write("own.csv", "student,points,extention\nann,-10%,1 day\n")
        .run("grade class --overrides own.csv")
        .expect(2, &["Did you mean `extension`"]);
    dir.write("own.csv", "student,points\nann,-10%\n").run("grade class --overrides own.csv").expect(0, &["9.00"]);
}

#[test]
fn a_workbook_gives_its_dates_and_its_plain_numbers() {
    let dir = TestDir::new();
    echo_project(&dir, &format!("{DUE}late = \"10% per day\""));
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let time = rust_xlsxwriter::ExcelDateTime::parse_from_str("2026-03-18 10:30").unwrap();
    let format = rust_xlsxwriter::Format::new().set_num_format("m/d/yy h:mm");
    let sheet = workbook.add_worksheet().write_row(0, 0, ["student", "submitted", "adjustment"]).unwrap();
    sheet.write(1, 0, "ann").unwrap().write_datetime_with_format(1, 1, time, &format).unwrap();
    dir.write("class/ann.sh", RIGHT).write("own.xlsx", workbook.save_to_buffer().unwrap());
    assert_eq!(points(&dir, "--overrides own.xlsx"), ["8 true"]);
    workbook.worksheet_from_index(0).unwrap().write(1, 2, -0.1).unwrap();
    assert_eq!(points(dir.write("own.xlsx", workbook.save_to_buffer().unwrap()), ""), ["7.9 true"]);
}

#[test]
fn a_grade_is_empty_until_its_rubric_is_filled_in() {
    let dir = TestDir::new();
    echo_project(&dir, "points = 10\nrubric = { design = 4, \"variable names\" = 1 }");
    dir.write("class/ann.sh", RIGHT).write("class/bo.sh", right_up_to(2)).write("list.csv", "name\nann\nbo\ncy\n");
    dir.run("grade class --roster list.csv").expect(3, &["not graded yet: ann, bo", "fill it in, in rubric/echo.csv"]);
    assert_eq!(
        dir.read("graded/rubric/echo.csv"),
        "\u{feff}student,design (of 4),variable names (of 1),note\r\nann,,,\r\nbo,,,\r\n"
    );
    assert!(dir.read("graded/feedback/ann.txt").starts_with("ann: not graded yet"));
    let sheet = "Student;Variable names（of 1）;DESIGN (OF 4);Note\nANN;1;2,5;name things\nbo;0;50%;\n";
    dir.write("graded/rubric/echo.csv", sheet);
    assert_eq!(rows(&dir.json("grade class")["students"], &["points", "max_points"]), ["13.5 15", "7 15", "0 15"]);
    assert!(dir.read("graded/feedback/ann.txt").contains("name things") && dir.read("graded/rubric/echo.csv") == sheet);
    dir.write("graded/rubric/echo.csv", sheet.replace("2,5", "25"))
        .run("grade class")
        .expect(2, &["echo.csv:2: `design` has 25 points, of 4"]);
}

#[test]
fn the_roster_is_remembered_but_not_what_belongs_to_another_assignment() {
    let dir = TestDir::new();
    echo_project(&dir, "[problems.other]\ndir = \"testcases/echo\"");
    dir.write("class/ann.sh", RIGHT).write("list.csv", "who,nr\nann,1\nbo,2\n");
    dir.run("grade class -p echo --roster list.csv --columns name=who --assignment HW1").expect(0, &["1 missing"]);
    dir.run("grade class -p echo").expect(0, &["1 missing", "as in the last run: --roster list.csv, --assignment HW1"]);
    dir.run("grade class -p other").expect(0, &["2 missing"]);
    assert!(dir.read("graded/canvas.csv").contains("Section,HW1,other\r\n"));
    dir.write("list.csv", "who,submitted\nann,2026-01-01 10:00\n")
        .run("grade class -p echo")
        .expect(2, &["list.csv, was for other"]);
    std::fs::remove_file(dir.path("list.csv")).unwrap();
    dir.run("grade class -p other").expect(2, &["list.csv, which is gone", "--forget"]);
    dir.run("grade class -p other --forget").expect(0, &[]);
    dir.run("grade class -p other").expect(0, &[]);
    dir.write("graded/settings.json", r#"{"format": 2}"#)
        .run("grade class -p other")
        .expect(2, &["Install a newer judge"]);
}

#[test]
fn a_spec_is_said_to_add_tests_and_a_score_is_rounded_as_points_are() {
    let dir = TestDir::new();
    echo_project(&dir, "");
    std::fs::remove_file(dir.path("testcases/echo/tests/4.in"))
        .and(std::fs::remove_file(dir.path("testcases/echo/tests/4.ans")))
        .unwrap();
    dir.write("class/ann.sh", right_up_to(2))
        .write("testcases/echo/input.spec", "int(0..99)")
        .write("testcases/echo/reference.sh", RIGHT);
    dir.run("grade class --no-search").expect(0, &["generated tests to the grade", "set generated_tests = 0"]);
    let result = dir.write("judge.toml", "[problems.echo]\ngenerated_tests = 0").json("grade class --no-search");
    assert_eq!(rows(&result["submissions"], &["score", "points"]), ["66.67 66.67"]);
    assert_eq!(result["warnings"], serde_json::json!([]));
}
