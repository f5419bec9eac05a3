//! A roster meets the files of a class.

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

#[test]
fn files_find_their_owners_on_a_roster_in_a_legacy_encoding() {
    let saved = "2024년 1학기,\n\n학번,이름\n20240001,김철수\n20240002,Ann Lee\n20240003,박영희\n";
    let result =
        class().write("roster", encoding_rs::EUC_KR.encode(saved).0).json("grade class --roster roster --dry-run");
    assert_eq!(
        rows(&result["students"], &["name", "id", "stranger"]),
        ["Ann Lee 20240002 false", "zed null true", "김철수 20240001 false", "박영희 20240003 false"]
    );
    assert_eq!(rows(&result["missing"], &["student"]), ["박영희"]);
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
}
