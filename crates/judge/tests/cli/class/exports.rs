//! Grades on their way to a spreadsheet or a platform.

use calamine::{Data, Reader};
use serde_json::{Value, json};

use super::{RIGHT, echo_project, right_up_to};
use crate::test_dir::TestDir;

fn dir() -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, "points = 10");
    dir
}

#[test]
fn canvas_gets_its_own_assignment_on_its_own_scale() {
    let dir = dir();
    dir.write("class/leeann_LATE_11_500_a.sh", right_up_to(3)).write("class/kimjo_12_501_a.cob", "DISPLAY 1.");
    dir.run("grade class").expect(3, &["not set up"]);
    let head = "\u{feff}Student,ID,SIS User ID,SIS Login ID,Section";
    assert_eq!(
        dir.read("graded/canvas.csv"),
        format!("{head},echo\r\n    Points Possible,,,,,10\r\nleeann,11,,,,7.5\r\n")
    );
    dir.write("book.csv", format!("{head},Quiz (7),Homework 2 (8),Current Score\n    Points Possible,,,,,5.00,40.00,(read only)\n\"Lee, Ann\",11,s1,al,A,,,\n\"Park, Bo\",13,s3,bp,B,,,\n\"Student, Test\",99,,x,A,,,\n"));
    dir.run("grade class --roster book.csv --assignment nothing").expect(2, &["Quiz, Homework 2"]);
    dir.run("grade class --roster book.csv --assignment 'homework 2'").expect(3, &["`kimjo` is not on the roster"]);
    assert_eq!(
        dir.read("graded/canvas.csv"),
        format!(
            "{head},Homework 2 (8)\r\n    Points Possible,,,,,40\r\n\"Lee, Ann\",11,s1,al,A,30\r\n\"Park, Bo\",13,s3,bp,B,0\r\n"
        )
    );
}

#[test]
fn a_gradebook_that_was_saved_again_gives_the_same_grades_or_none() {
    let head = "Student,ID,SIS User ID,SIS Login ID,Section,echo (8)";
    let graded = |possible: &str, id: &str| {
        let dir = dir();
        dir.write("class/leeann_11_500_a.sh", RIGHT);
        dir.write("book.csv", format!("{head}\n{possible}\"Lee, Ann\",{id},s1,al,A,\n"));
        (dir.run("grade class --roster book.csv"), dir)
    };
    let (said, dir) = graded("Points Possible,,,,,40\n", "11.0");
    said.expect(0, &[]);
    assert!(dir.read("graded/canvas.csv").ends_with("\"Lee, Ann\",11,s1,al,A,40\r\n"));
    dir.write("book.csv", dir.read("book.csv").replace("(8)", "（8）"));
    dir.run("grade class --roster book.csv --out wide").expect(0, &[]);
    assert_eq!(dir.read("wide/canvas.csv"), dir.read("graded/canvas.csv"));
    graded("Points Possible,,,,,40\n", "1.1E+01").0.expect(2, &["book.csv:3", "rounded the id"]);
    // Canvas's own numbers say that this is someone else.
    graded("Points Possible,,,,,40\n", "12").0.expect(0, &["`leeann_11` is not on the roster. Add it"]);
    graded("", "11").0.expect(2, &["book.csv", "no row `Points Possible`"]);
}

#[test]
fn a_missing_student_has_a_canvas_id_if_the_rosters_ids_are_canvas_ids() {
    let dir = dir();
    dir.write("class/kimjo_101_900_a.sh", RIGHT)
        .write("r.csv", "name,id\nJo Kim,101\nAnn Lee,107\n")
        .run("grade class --roster r.csv")
        .expect(0, &[]);
    assert!(dir.read("graded/canvas.csv").contains("Ann Lee,107,,,,0"));
}

#[test]
fn a_moodle_worksheet_is_filled_in_whatever_its_language() {
    let dir = dir();
    dir.write("class/Jo Kim_7_assignsubmission_file/a.sh", right_up_to(3))
        .write("class/Jo Kim_8_assignsubmission_file/a.sh", RIGHT);
    let english = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments\r\n";
    let result = dir.write("sheet.csv", format!("{english}Participant 8,Jo Kim,Submitted for grading - 2 hours late,,50.00,Yes,-,-,Mine\r\nParticipant 7,Jo Kim,Submitted,,50.00,Yes,-,-,\r\n")).json("grade class --worksheet sheet.csv");
    assert_eq!(super::rows(&result["students"], &["name", "late"]), ["Jo Kim (7) false", "Jo Kim (8) true"]);
    assert_eq!(
        dir.read("graded/moodle.csv"),
        format!(
            "\u{feff}{english}Participant 8,Jo Kim,Submitted for grading - 2 hours late,50.00,50.00,Yes,-,-,Mine\r\nParticipant 7,Jo Kim,Submitted,37.50,50.00,Yes,-,-,\"echo: wrong answer, 7.5 of 10\"\r\n"
        )
    );
    let remarked = format!("{english},,,points,points,,,,\r\nParticipant 7,Jo Kim,Submitted,,50.00,Yes,-,-,\r\n");
    dir.write("sheet.csv", remarked).run("grade class --worksheet sheet.csv").expect(0, &["moodle.csv"]);
    assert!(dir.read("graded/moodle.csv").contains("Submitted,37.50,50.00"));
    let german = "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)\nTeilnehmer/in7;Jo Kim;Abgegeben;;20,00;Ja;-;-\nTeilnehmer/in8;Jo Kim;Abgegeben;3,00;20,00;Ja;-;-\n";
    dir.write("sheet.csv", encoding_rs::WINDOWS_1252.encode(german).0)
        .run("grade class --worksheet sheet.csv")
        .expect(0, &[]);
    let filled = dir.read("graded/moodle.csv");
    assert!(
        filled.contains("ID,Vollständiger Name,") && filled.contains("in7,Jo Kim,Abgegeben,\"15,00\",\"20,00\""),
        "{filled}"
    );
}

#[test]
fn the_workbook_junit_and_gradescope_agree_and_keep_names_as_text() {
    let dir = dir();
    dir.write("class/=SUM(A1)<&>.sh", right_up_to(3))
        .write("class/김철수.sh", RIGHT)
        .write("class/zed.cob", "DISPLAY 1.");
    let printed = dir.run("grade class --json").out;
    assert_eq!(dir.read("graded/grades.json"), printed);
    let mut book: calamine::Xlsx<_> = calamine::open_workbook(dir.path("graded/grades.xlsx")).unwrap();
    let sheet = book.worksheet_range("Grades").unwrap();
    let cells: Vec<(&Data, &Data)> = sheet.rows().skip(1).map(|row| (&row[0], &row[3])).collect();
    assert_eq!(
        cells,
        [(&"=SUM(A1)<&>".into(), &7.5.into()), (&"zed".into(), &Data::Empty), (&"김철수".into(), &10.0.into())]
    );
    assert!(book.worksheet_formula("Grades").unwrap().is_empty());
    let junit = dir.read("graded/junit.xml");
    assert!(
        junit.contains("tests=\"3\"")
            && junit.contains("failures=\"1\" errors=\"1\"")
            && junit.contains("name=\"=SUM(A1)&lt;&amp;&gt;\""),
        "{junit}"
    );
    let results = |path: &str| -> Value { serde_json::from_str(&dir.read(path)).unwrap() };
    assert_eq!(results("graded/gradescope/zed/results.json").get("score"), None);
    dir.write("submission/a.sh", right_up_to(3)).run("grade submission --student me --out results").expect(0, &[]);
    let own = results("results/results.json");
    assert_eq!(
        [&own["score"], &own["tests"][0]["max_score"], &own["tests"][0]["status"]],
        [&json!(7.5), &json!(10.0), &json!("failed")]
    );
}
