//! Rosters, as people save them.

use super::{RIGHT, echo_project, rows};
use crate::test_dir::TestDir;

fn class() -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, "");
    for name in ["20240001_김철수.sh", "leeann_5_100_a.sh", "zed.sh"] {
        dir.write(&format!("class/{name}"), RIGHT);
    }
    dir
}

fn workbook() -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "How to use this file").unwrap();
    let sheet = book.add_worksheet();
    sheet.write(0, 1, "자료구조 출석부").unwrap().write_row(2, 1, ["번호", "학번", "성명"]).unwrap();
    for (row, name) in (3..).zip(["김철수", "Ann Lee", "박영희"]) {
        sheet.write(row, 1, row - 2).unwrap().write(row, 2, 20_239_998 + row).unwrap().write(row, 3, name).unwrap();
    }
    sheet.write(1_000_000, 16_000, "stray").unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let dir = class();
    let clean = "id,name\n20240001,김철수\n20240002,Ann Lee\n20240003,박영희\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        clean.into(),
        format!("\u{feff}sep=;\r\n{}", clean.replace(',', ";").replace('\n', "\r\n")).into(),
        encoding_rs::EUC_KR.encode(&clean.replace("id,name", "2024년 1학기,\n\n학번,이름")).0.into_owned(),
        clean.replace("id,name", " Student ID , FULL NAME ").replace('\n', "\r").into(),
        clean.replace("id,name\n", "").into(),
        clean.replace("id,name", "Numéro,Élève").into(),
        "First name,Last name,ID\n,김철수,=\"20240001\"\nAnn,Lee,'20240002\n,박영희,20240003\n,,\n".into(),
        format!("```csv\n{clean}```\n").into(),
        utf16,
        workbook(),
    ] {
        let result = dir.write("roster", &saved).json("grade class --roster roster --dry-run");
        let students = rows(&result["students"], &["name", "id", "stranger"]);
        assert_eq!(
            students,
            ["Ann Lee 20240002 false", "zed null true", "김철수 20240001 false", "박영희 20240003 false"],
            "{}",
            String::from_utf8_lossy(&saved)
        );
        assert_eq!(rows(&result["missing"], &["student"]), ["박영희"]);
    }
}

#[test]
fn the_missing_get_nothing_unless_a_strangers_work_may_be_theirs() {
    let dir = class();
    dir.write("roster.csv", "name,id\nZedd,1\nJo Park,2\nAnn Lee,3\nAnn Lee,4\n");
    dir.run("grade class --roster roster.csv").expect(
        3,
        &["`zed` is not on the roster under that name, and may be Zedd", "may be Ann Lee (3) or Ann Lee (4)"],
    );
    let grades = dir.read("graded/grades.csv");
    assert!(
        // Any of the strangers could be anyone, in another script or under a nickname.
        grades.contains("\nJo Park,echo,,,,,,,,100,,ungraded,2,")
            && grades.contains("\nZedd,echo,,,,,,,,100,,ungraded,1,"),
        "{grades}"
    );
    dir.write("roster.csv", "name,id,alias\nZedd,1,zed\nAnn Lee,3,\nAnn Lee,4,leeann\n");
    let result =
        dir.run("grade class --roster roster.csv --json").expect(3, &["`20240001_김철수` is not on the roster"]).json();
    assert_eq!(rows(&result["missing"], &["student", "points"]), ["Ann Lee (3) null"]);
    let result = dir
        .write("roster.csv", dir.read("roster.csv") + "20240001_김철수,5,\n")
        .run("grade class --roster roster.csv --json")
        .expect(0, &[])
        .json();
    assert_eq!(
        rows(&result["students"], &["name", "points"]),
        ["20240001_김철수 100", "Ann Lee (3) 0", "Ann Lee (4) 100", "Zedd 100"]
    );
}

#[test]
fn a_roster_that_cannot_be_trusted_is_refused_with_its_line() {
    let dir = class();
    dir.write("r.csv", "name,id\n\nAnn,2.02E+07\n")
        .run("grade class --roster r.csv")
        .expect(2, &["r.csv:3", "rounded the id"]);
    dir.write("r.csv", "name,id\n").run("grade class --roster r.csv").expect(2, &["lists no students"]);
    dir.write("r.xls", b"\xd0\xcf\x11\xe0\0\0")
        .run("grade class --roster r.xls")
        .expect(2, &["r.xls", "neither CSV nor xlsx"]);
}
