//! What the platforms say of time and of files, and what goes back to them.

use super::{RIGHT, WRONG, columns, echo_project, gradebook, verdicts};
use crate::test_dir::TestDir;

const DUE: &str = "points = 10\ndeadline = '2020-03-02 23:59 UTC'\nlate = '10% per day'";
const WORKSHEET: &str = "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,\
    Last modified (submission),Last modified (grade),Feedback comments";

fn project(settings: &str) -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, settings);
    dir
}

#[test]
fn canvas_gets_a_column_for_each_title_and_no_other_assignment_is_touched() {
    let dir = project("points = 10\n[problems.again]\ndir = 'testcases/echo'\ntitle = 'Lab 2'\npoints = 10");
    dir.write("class/annlee_101_5001_echo.sh", RIGHT).write("class/annlee_101_5002_again.sh", WRONG);
    let canvas = |headings: &str, possible: &str, cells: &str| {
        let roster =
            format!("Student,ID,SIS User ID,SIS Login ID,Section,{headings}\nPoints Possible,,,,,{possible}\n");
        dir.write("gradebook.csv", format!("{roster}\"Lee, Ann\",101,s1,ann,A,{cells}\n"));
        let said = dir.run("grade class --roster gradebook.csv");
        let cells = |line: &str| line.rsplitn(3, ',').take(2).collect::<Vec<_>>().join(" < ");
        (said, dir.read("graded/canvas.csv").lines().map(cells).collect::<Vec<_>>())
    };
    let (said, table) = canvas("Echo quiz (55)", "5", "2");
    said.expect(0, &["new assignment", "--assignment", "Echo quiz"]);
    assert_eq!(table, ["Lab 2 + echo < Section", "20 < ", "10 < A"]);
    let (said, table) = canvas("Echo quiz (55),ECHO (56),Lab 2 (57)", "5,100,50", "2,,7");
    said.expect(0, &[]);
    assert_eq!(table, ["ECHO (56) < Lab 2 (57)", "100 < 50", "100 < 0"]);
}

#[test]
fn a_canvas_zip_holds_one_attempt_whatever_it_has_added_to_the_names() {
    let dir = project("");
    dir.write("class/ann_101_5001_answer.sh", RIGHT).write("class/ann_101_5002_warmup.sh", WRONG);
    assert_eq!(verdicts(&dir.json("grade class")), ["ann JE"]);
    crate::test_dir::needs!("python3");
    dir.write("other/bo_14_207_main-0f8fad5b-d9cb-469f-a165-70867728950e.py", "import helper\nprint(helper.read())");
    dir.write("other/bo_14_208_helper-7c9e6679-7425-40de-944b-e07fc1f90ae7.py", "def read():\n    return input()");
    assert_eq!(verdicts(&dir.json("grade other --out second")), ["bo AC"]);
}

#[test]
fn gradescopes_extension_holds_unless_the_class_has_a_later_deadline() {
    for (own_deadline, points) in
        [("2020-03-09T16:59:00-07:00", "10"), ("2020-03-04T15:59:00-08:00", "8"), ("2020-02-01T00:00:00Z", "6")]
    {
        let dir = project(DUE);
        let metadata = serde_json::json!({
            "created_at": "2020-03-06T02:00:00.000000-08:00",
            "assignment": { "due_date": "2020-01-02T15:59:00.000000-08:00" },
            "users": [{ "name": "Ann", "assignment": { "due_date": own_deadline } }],
        });
        dir.write("autograder/submission/a.sh", RIGHT)
            .write("autograder/submission_metadata.json", metadata.to_string());
        dir.run("grade autograder/submission --student ann").expect(0, &[]);
        assert_eq!(gradebook(&dir, "graded"), [format!("ann echo {points}")]);
    }
}

#[test]
fn a_gradescope_export_may_end_a_document_between_submissions() {
    let dir = project("");
    let entry = |number: u32| {
        dir.write(&format!("export/submission_{number}/a.sh"), RIGHT);
        format!(
            "submission_{number}:\n  :submitters:\n  - :name: S{number}\n  :results:\n    output: |+\n      done\n\n"
        )
    };
    dir.write("export/submission_metadata.yml", format!("---\n{}...\n{}", entry(1), entry(2)));
    assert_eq!(verdicts(&dir.json("grade export")), ["S1 AC", "S2 AC"]);
}

#[test]
fn moodles_extension_holds_and_only_the_judges_own_comment_is_renewed() {
    let dir = project(DUE);
    dir.write("class/Ann_11_assignsubmission_file/a.sh", RIGHT).write("class/Bob_12_assignsubmission_file/a.sh", RIGHT);
    let time = "\"Friday, 6 March 2020, 10:00 AM\"";
    let extended = "\"Submitted for grading - Extension granted until: Monday, 9 March 2020, 11:59 PM\"";
    let ann = format!("Participant 11,Ann,{extended},0.00,10.00,Yes,{time},-,\"echo: wrong answer, 0 of 10\"");
    let bob = format!("Participant 12,Bob,Submitted for grading,,10.00,Yes,{time},-,\"- good names\n- add comments\"");
    dir.write("sheet.csv", format!("{WORKSHEET}\n{ann}\n{bob}\n"))
        .run("grade class --worksheet sheet.csv")
        .expect(0, &[]);
    assert_eq!(
        columns(&dir.read("graded/moodle.csv"), &["Grade", "Feedback comments"]),
        ["10.00 echo: accepted, 10 of 10", "6.00 - good names\n- add comments"]
    );
}

/// The grades of those who handed in a right program at these times.
fn grades_at(deadline: &str, times: &[&str], overrides: &str) -> Vec<String> {
    let dir = project(&format!("timezone = 'America/New_York'\ndeadline = '{deadline}'\nlate = '10% per day'"));
    let mut roster = String::from("name,submitted\n");
    for (at, time) in times.iter().enumerate() {
        dir.write(&format!("class/s{at}.sh"), RIGHT);
        roster += &format!("s{at},{time}\n");
    }
    dir.write("roster.csv", roster).write("graded/overrides.csv", overrides);
    let said = dir.run("grade class --roster roster.csv");
    assert_ne!(said.code, 2, "{}", said.err);
    columns(&dir.read("graded/grades.csv"), &["points"])
}

#[test]
fn a_deadline_holds_its_minute_and_a_day_is_one_of_the_calendar() {
    let times = ["2020-03-02 23:59:59", "2020-03-03 00:00:00", "2020-03-03 23:59:59", ""];
    assert_eq!(grades_at("2020-03-02 23:59", &times, ""), ["100", "90", "90", "-"]);
    // The clocks went back in that night, which had 25 hours.
    let times = ["2020-11-01 19:30"; 2];
    assert_eq!(grades_at("2020-10-31 20:00", &times, "student,extension\ns1,1 day\n"), ["90", "100"]);
}

#[test]
fn dates_are_read_as_a_spreadsheet_writes_them_back() {
    for time in ["2/17/20 0:30", "17.02.2020 00:30", "2020-02-17 00:30 EST"] {
        assert_eq!(grades_at("2020-02-16 23:59", &[time], ""), ["90"], "{time}");
    }
    assert_eq!(grades_at("2020-02-16 23:59", &["2/6/2020 20:00", "2/17/2020 9:00"], ""), ["100", "90"]);
}

#[test]
fn a_late_resubmission_on_canvas_needs_only_its_time() {
    let dir = project(DUE);
    dir.write("first/ann_1_70_a.sh", WRONG).run("grade first").expect(0, &[]);
    dir.write("second/ann_LATE_1_80_b.sh", RIGHT).run("grade second").expect(3, &["under `submitted`"]);
    dir.write("graded/overrides.csv", "student,submitted\nann,2020-03-03 09:00\n").run("grade second").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 9"]);
}

#[test]
fn gradescopes_work_is_nobodys_while_its_name_and_its_id_disagree() {
    let dir = project("");
    let submitters = [("Zed Oh", 3, "z"), ("Ann Lee", 7, "a2"), ("Bobby", 2, "bo")];
    let mut metadata = String::new();
    for (name, id, login) in submitters {
        dir.write(&format!("export/submission_{id}/a.sh"), RIGHT);
        metadata += &format!(
            "submission_{id}:\n  :submitters:\n  - {{':name': {name}, ':sid': '{id}', ':email': {login}@x.org}}\n"
        );
    }
    let roster = |aliases: [&str; 2]| {
        format!(
            "name,id,email,alias\nAnn Lee,1,a@x.org,{}\nRob Roy,2,bo@x.org,\nCat Poe,3,c@x.org,{}\n",
            aliases[0], aliases[1]
        )
    };
    dir.write("export/submission_metadata.yml", metadata).write("roster.csv", roster(["", ""]));
    dir.run("grade export --roster roster.csv").expect(3, &["`Zed Oh` is not on the roster", "`Ann Lee_7` is not on"]);
    let grades = gradebook(&dir, "graded");
    assert!(
        ["Ann Lee (1) echo -", "Cat Poe echo -", "Rob Roy echo 100"]
            .iter()
            .all(|row| grades.contains(&row.to_string())),
        "{grades:?}"
    );
    dir.write("roster.csv", roster(["Ann Lee_7", "Zed Oh"])).run("grade export").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["Ann Lee echo 100", "Cat Poe echo 100", "Rob Roy echo 100"]);
}

#[test]
fn no_attempt_that_gradescope_has_or_lists_is_passed_over() {
    crate::test_dir::needs!("python3");
    let dir = project(&format!("{DUE}\nattempts = 'last-on-time'"));
    let [on_time, late] = ["2020-03-01 10:00:00 Z", "2020-03-03 10:00:00 Z"];
    let right = "print(input())";
    super::gradescope_export(
        &dir,
        "export",
        &[["Ann", on_time, "a.py", "print(1)"], ["Ann", late, "a.py", right], ["Bo", late, "a.py", right]],
    );
    let metadata = dir.read("export/submission_metadata.yml");
    dir.write(
        "export/submission_metadata.yml",
        format!("{metadata}  :history:\n  - :created_at: {on_time}\n    :score: 5.0\n"),
    );
    dir.run("grade export").expect(3, &["Gradescope lists an attempt of 2020-03-01"]);
    assert_eq!(gradebook(&dir, "graded"), ["Ann echo 2.5", "Bo echo -"]);
    dir.write("graded/overrides.csv", "student,file\nBo,submission_3/a.py\n").run("grade export").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded")[1], "Bo echo 9");
}

#[test]
fn work_that_a_platform_lists_and_the_download_lacks_is_not_called_missing() {
    let dir = project(DUE);
    let row = |number: u32, name: &str, time: &str| format!("Participant {number},{name},,,10,Yes,{time},-,\n");
    let on_time = "2020-03-01 10:00";
    let worksheet = |bo: &str| [row(1, "Ann", on_time), row(2, "Bo", bo), row(3, "Cy", "-")].concat();
    dir.write("sheet.csv", format!("{WORKSHEET}\n{}", worksheet(on_time)));
    dir.write("first/Ann_1_assignsubmission_file/a.sh", RIGHT).write("rest/Bo_2_assignsubmission_file/a.sh", RIGHT);
    for _ in 0..2 {
        dir.run("grade first --roster sheet.csv").expect(3, &["sheet.csv says that they handed something in"]);
        assert_eq!(gradebook(&dir, "graded"), ["Ann echo 10", "Bo echo -", "Cy echo 0"]);
    }
    dir.run("grade rest --roster sheet.csv").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["Ann echo 10", "Bo echo 10", "Cy echo 0"]);
    dir.write("sheet.csv", format!("{WORKSHEET}\n{}", worksheet("2020-03-02 10:00")));
    dir.run("grade first --roster sheet.csv").expect(3, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["Ann echo 10", "Bo echo -", "Cy echo 0"]);

    let time = "2020-03-01 10:00:00 Z";
    super::gradescope_export(&dir, "export", &[["Di", time, "a.sh", RIGHT], ["Ed", time, "a.sh", RIGHT]]);
    std::fs::remove_dir_all(dir.path("export/submission_2")).unwrap();
    dir.write("export/tidy_up.sh", WRONG).run("grade export --out other").expect(3, &["lacks its files"]);
    assert_eq!(gradebook(&dir, "other"), ["Di echo 10", "Ed echo -"]);
}

#[test]
fn canvas_gets_no_file_once_its_gradebook_is_no_longer_the_roster() {
    let dir = project("points = 10");
    let gradebook = "Student,ID,SIS User ID,SIS Login ID,Section,Exam (5)\nPoints Possible,,,,,24\nAnn,101,s1,ann,A,";
    dir.write("gradebook.csv", gradebook).write("class/ann_101_5001_a.sh", RIGHT).write("list.csv", "name,id\nAnn,s1");
    dir.run("grade class --roster gradebook.csv --assignment Exam").expect(0, &[]);
    dir.run("grade class --roster list.csv").expect(0, &["there is no canvas.csv"]);
    assert!(!dir.path("graded/canvas.csv").exists());
}

#[test]
fn a_table_of_grades_with_numbered_logins_is_no_worksheet() {
    let dir = project("points = 10");
    let rows = ["st1,Ann,1,3,3,2020-03-01 10:00,00:00:00,x", "st2,Bo,2,3,3,2020-03-01 10:00,00:00:00,x"];
    dir.write("grades.csv", format!("Login,Name,SID,HW,HW - Max,HW - Time,HW - Late,Note\n{}", rows.join("\n")));
    dir.write("class/ann.sh", RIGHT).run("grade class --roster grades.csv").expect(0, &[]);
    assert!(!dir.path("graded/moodle.csv").exists());
    dir.write("marks.csv", "Exam number,Total (100)\n271,\n272,").write("numbered/271.sh", RIGHT);
    dir.run("grade numbered --roster marks.csv --columns id=1 --out other").expect(0, &[]);
    assert_eq!(gradebook(&dir, "other"), ["271 echo 10", "272 echo 0"]);
}

#[test]
fn an_address_on_one_list_is_the_login_on_another() {
    let dir = project("points = 10");
    dir.write("class/alee.sh", RIGHT).write("class/bng.sh", RIGHT);
    dir.write("first.csv", "identifier,name\nalee@example.edu,\nbng@example.edu,puffin");
    dir.write("second.csv", "name,username,student id\nAnn Lee,alee,501\nBo Ng,bng,502");
    dir.run("grade class --roster first.csv").expect(0, &[]);
    for flag in ["", "--match-by name"] {
        let said = dir.run(&format!("grade class --roster second.csv {flag}"));
        assert!(!said.expect(2, &["Bo Ng (502) may or may not be puffin"]).err.contains("Ann Lee"));
    }
    dir.run("grade class --roster second.csv --match-by id").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["Ann Lee echo 10", "Bo Ng echo 10"]);
}

#[test]
fn a_tarball_in_a_canvas_zip_is_its_students_and_two_programs_in_it_are_not_two_attempts() {
    let dir = project("points = 10");
    std::fs::create_dir(dir.path("class")).unwrap();
    dir.write("ann/a.sh", RIGHT).write("bo/there.sh", RIGHT).write("bo/back.sh", WRONG);
    let pack =
        "touch -d 2020-01-01 bo/there.sh; tar czf class/ann_101_51_hw.tar.gz ann; tar cf class/bo_102_52_hw.tgz bo";
    dir.run_after(pack, "grade class").expect(3, &["several files could be the program"]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 10", "bo echo -"]);
    dir.run("grade bo --student bo --out other").expect(3, &["several files could be the program"]);
}

#[test]
fn folders_above_a_class_are_no_student_though_its_language_is_not_set_up() {
    let dir = project("");
    dir.write("class/Users/me/work/ann.lisp", "(print 1)").write("class/Users/me/work/bo.lisp", "(print 2)");
    assert_eq!(verdicts(&dir.json("grade class")), ["ann JE", "bo JE"]);
}

#[test]
fn sources_in_c_and_cpp_are_linked_together() {
    crate::test_dir::needs!("g++");
    let dir = project("points = 10");
    let helper =
        "#include <stdio.h>\n#include <stdlib.h>\nint get(void) { int *n = malloc(4); scanf(\"%d\", n); return *n; }";
    let main = |include: &str| format!("#include <stdio.h>\n{include}\nint main() {{ printf(\"%d\", get()); }}");
    let in_cpp = "#include <iostream>\nextern \"C\" int get() { int n; std::cin >> n; return n; }";
    for (student, main_file, main, helper_file, helper) in [
        ("ann", "main.cpp", main("extern \"C\" {\n#include \"get.h\"\n}"), "get.c", helper.to_owned()),
        ("bo", "main.cpp", main("#include \"get.h\""), "get.c", helper.replace("= malloc", "= (int *)malloc")),
        ("cy", "main.c", main("#include \"get.h\""), "get.cpp", in_cpp.to_owned()),
    ] {
        let write = |file: &str, text: &str| dir.write(&format!("class/{student}/{file}"), text);
        write(main_file, &main);
        write(helper_file, &helper);
        write("get.h", "int get(void);");
    }
    dir.run("grade class").expect(0, &[]);
    assert_eq!(gradebook(&dir, "graded"), ["ann echo 10", "bo echo 10", "cy echo 10"]);
}
