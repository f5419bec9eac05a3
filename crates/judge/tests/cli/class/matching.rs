//! No grade is invented, overwritten or given to the wrong student.

use super::{RIGHT, WRONG, echo_project, replace_bytes, rows, verdicts, zip};
use crate::test_dir::TestDir;

fn dir() -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir
}

#[test]
fn an_export_keeps_a_cell_that_the_judge_has_no_grade_for() {
    let dir = dir();
    dir.write("class/ann_1_90_a.sh", RIGHT)
        .write("class/eve_2_91_a.sh", RIGHT)
        .write("class/jo_5_92_a.cob", "DISPLAY 1.");
    let head = "Student,ID,SIS User ID,SIS Login ID,Section,HW (5)\r\n    Points Possible,,,,,";
    let book = |points: &str, cells: [&str; 6]| {
        let row = |(id, (name, cell))| format!("{name},{id},,,A,{cell}\r\n");
        format!(
            "{head}{points}\r\n{}",
            (1..).zip(["Ann", "Eve", "Ex", "Gone", "Jo", "Pat"].into_iter().zip(cells)).map(row).collect::<String>()
        )
    };
    dir.write("book.csv", book("\"1,000.00\"", ["3", "EX", "EX", "", "9", "17"]))
        .run("grade class --roster book.csv --assignment HW")
        .expect(3, &["Canvas has 17"]);
    assert_eq!(
        dir.read("graded/canvas.csv"),
        format!("\u{feff}{}", book("1000", ["1000", "EX", "EX", "0", "9", "17"]))
    );
    dir.write("graded/overrides.csv", "student,points\nPat,50\n").run("grade class --roster book.csv");
    assert!(dir.read("graded/canvas.csv").ends_with("Pat,6,,,A,500\r\n"));
    let sheet = "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 1,Ann,x,,20.00\nParticipant 2,Pat,x,17.00,20.00\n";
    dir.write("w.csv", sheet)
        .write("moodle/Ann_1_assignsubmission_file/a.sh", RIGHT)
        .run("grade moodle --worksheet w.csv --out m")
        .expect(0, &[]);
    assert!(dir.read("m/moodle.csv").ends_with("Ann,x,20.00,20.00\r\nParticipant 2,Pat,x,17.00,20.00\r\n"));
}

#[test]
fn the_columns_that_were_used_are_printed_and_can_be_named() {
    let dir = dir();
    dir.write("class/Jörg Müller/a.sh", RIGHT)
        .write("r.csv", "Platz;Familienname;Vorname;Matrikelnummer\nfix;Müller;Jörg;0371\n");
    dir.run("grade class --roster r.csv --out german")
        .expect(0, &["names from `Vorname`, `Familienname`; ids from `Matrikelnummer`", "1 accepted"]);
    dir.write("r.csv", "Sukunimi;Vorname;Numero\nMüller;Jörg;0371\nMeier;Jörg;0372\n");
    dir.run("grade class --roster r.csv").expect(3, &["names are taken from `Vorname` alone", "--columns"]);
    let result = dir.run("grade class --roster r.csv --columns family=sukunimi,id=3 --json").expect(0, &[]).json();
    assert_eq!(rows(&result["students"], &["name", "id", "points"]), ["Jörg Meier 0372 0", "Jörg Müller 0371 100"]);
    assert_eq!(result["roster"]["id"][0], "Numero");
    dir.run("grade class --roster r.csv --columns id=Numer").expect(2, &["no column `Numer`", "Numero"]);
}

#[test]
fn namesakes_get_rows_that_differ_and_advice_that_works() {
    let dir = dir();
    dir.write("class/Kim Doe_101_assignsubmission_file/a.sh", RIGHT)
        .write("class/Kim Doe_102_assignsubmission_file/a.sh", WRONG);
    let result = dir
        .write("r.csv", "name,id\nKim Doe,101\nKim Doe,102\n")
        .run("grade class --roster r.csv --json")
        .expect(3, &["`Kim Doe_101` is not on"])
        .json();
    assert_eq!(
        rows(&result["students"], &["name"]),
        ["Kim Doe (101)", "Kim Doe (102)", "Kim Doe (unplaced 101)", "Kim Doe (unplaced 102)"]
    );
    let result = dir
        .write("r.csv", "name,id,alias\nKim Doe,7,Kim Doe_102\nKim Doe,8,Kim Doe_101\n")
        .json("grade class --roster r.csv");
    assert_eq!(rows(&result["students"], &["name", "points"]), ["Kim Doe (7) 0", "Kim Doe (8) 100"]);
    dir.write("canvas/doekim_1_90_a.sh", RIGHT)
        .write("book.csv", "Student,ID,SIS User ID,SIS Login ID,Section\n\"Doe, Kim\",1,,,A\n\"Doe, Kim\",2,,,A\n");
    dir.run("grade canvas --roster book.csv --out other").expect(0, &[]);
    assert!(dir.read("other/canvas.csv").ends_with("\"Doe, Kim\",1,,,A,100\r\n\"Doe, Kim\",2,,,A,0\r\n"));
}

/// A zip of one right program for each of these names, as they are.
fn zip_of(names: &[Vec<u8>]) -> Vec<u8> {
    let stand_in = |(at, name): (usize, &Vec<u8>)| format!("{}{at}/a.sh", "Q".repeat(name.len() - 1));
    let stand_ins: Vec<String> = names.iter().enumerate().map(stand_in).collect();
    let bytes = zip(&stand_ins.iter().map(|name| (name.as_str(), RIGHT.as_bytes())).collect::<Vec<_>>());
    names
        .iter()
        .zip(&stand_ins)
        .fold(bytes, |bytes, (name, own)| replace_bytes(bytes, own.as_bytes(), &[name, &b"/a.sh"[..]].concat()))
}

#[test]
fn names_in_a_legacy_encoding_are_matched_or_leave_grades_empty() {
    let dir = dir();
    let encoded = |encoding: &'static encoding_rs::Encoding, names: &str| {
        names.split(',').map(|name| encoding.encode(name).0.into_owned()).collect::<Vec<_>>()
    };
    let chinese = "王伟,李芳,张秀英,刘强,陈静";
    let japanese = "田中太郎,佐藤花子,鈴木健";
    for (names, raw) in [
        (chinese, encoded(encoding_rs::GBK, chinese)),
        (japanese, encoded(encoding_rs::SHIFT_JIS, japanese)),
        ("김철수", encoded(encoding_rs::EUC_KR, "김철수")),
        ("Müller,João", vec![b"M\x81ller".into(), b"Jo\xc6o".into()]),
    ] {
        dir.write("c.zip", zip_of(&raw)).write("r.csv", format!("name\n{}\n", names.replace(',', "\n")));
        let result = dir.json(&format!("grade c.zip --roster r.csv --out {names}"));
        assert_eq!(rows(&result["students"], &["points"]), vec!["100"; raw.len()], "{result}");
    }
    dir.write("c.zip", zip_of(&[b"\x9dukasz Kr\xa2l".into()])).write("r.csv", "name\nŁukasz Król\n");
    dir.run("grade c.zip --roster r.csv").expect(3, &["--encoding"]);
    dir.run("grade c.zip --roster r.csv --encoding cp852").expect(0, &["1 accepted"]);
}

#[test]
fn a_number_that_could_be_read_in_two_ways_is_refused_at_its_line() {
    let dir = dir();
    dir.write("class/ann.sh", RIGHT);
    dir.write("o.csv", "student,points\nann,\"1,000\"\n")
        .run("grade class --overrides o.csv")
        .expect(2, &["o.csv:2", "could be 1000 or 1"]);
    assert_eq!(
        dir.write("o.csv", "student,points\nann,\"7,5\"\n").json("grade class --overrides o.csv")["students"][0]["points"],
        7.5
    );
}

#[test]
fn nothing_is_counted_twice_or_dropped_unlisted() {
    let dir = dir();
    dir.write("class/ann.sh", RIGHT).write("class/bo.pdf", "%PDF-1.4").write("class/README.md", "About");
    for flags in ["-p echo,echo --out class", "--out class", "--out class/again", "--out class/once-more"] {
        let result = dir.json(&format!("grade class {flags}"));
        assert_eq!(
            rows(&result["students"], &["name", "points", "max_points"]),
            ["ann 100 100", "bo 0 100"],
            "{flags}"
        );
    }
    let twice = zip(&[
        ("ann.sh", RIGHT.as_bytes()),
        ("anQ.sh", WRONG.as_bytes()),
        ("bo.sh", RIGHT.as_bytes()),
        ("bQ.sh", RIGHT.as_bytes()),
    ]);
    let result = dir
        .write("c.zip", replace_bytes(replace_bytes(twice, b"anQ.sh", b"ann.sh"), b"bQ.sh", b"bo.sh"))
        .json("grade c.zip");
    assert_eq!(verdicts(&result), ["ann JE", "bo AC"]);
    assert_eq!(rows(&result["skipped"], &["file"]), ["ann.sh", "bo.sh"]);
}
