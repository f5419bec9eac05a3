//! Submissions as they come.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use super::{RIGHT, WRONG, echo_project, replace_bytes, rows, verdicts, zip};
use crate::test_dir::{TestDir, needs};

fn java(head: &str, class: &str, main: &str) -> String {
    format!(
        "{head}\n{class} {{ {main}(String[] a) {{ System.out.println(new java.util.Scanner(System.in).nextInt()); }} }}\n"
    )
}

fn cp949(text: &str) -> Vec<u8> {
    encoding_rs::EUC_KR.encode(text).0.into_owned()
}

#[test(slow)]
fn a_class_with_every_oddity_and_layout_is_all_accepted_and_every_file_is_accounted_for() {
    needs!("gcc", "g++", "javac", "kotlinc", "node", "python3");
    let dir = TestDir::new();
    echo_project(&dir, "aliases = [1000, \"따라 하기\"]");
    let main = "public static void main";
    let python = "# 주석\r\nprint(input())\r\n";
    let utf16: Vec<u8> = "\u{feff}print(input())\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let deep = "#include <cstdio>\nint d(int n) { volatile int x = n; return n ? d(n - 1) + (x - n) : 0; }\nint main() { volatile char big[17 << 20]; big[0] = 0; int n; scanf(\"%d\", &n); printf(\"%d\", n + big[0] + d(1000000)); }";
    let project = zip(&[
        ("hw/src/main.c", b"#include <stdio.h>\n#include \"Same.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", same(n)); }"),
        ("hw/src/same.c", b"int same(int n) { return n; }"),
        ("hw/include/same.h", b"int same(int);"),
        ("__MACOSX/hw/src/._main.c", b"\0\x05"),
    ]);
    let files: Vec<(&str, Vec<u8>)> = vec![
        ("week1/XXXXXX/풀이 (최종).py", cp949(python)),
        ("week1/\u{1107}\u{1161}\u{11a8}.py", utf16),
        (
            "week1/bom.c",
            "\u{feff}#include <stdio.h>\r\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n); }".into(),
        ),
        ("week1/deep.CPP", deep.into()),
        ("week1/node.js", "console.log(require('fs').readFileSync('/dev/stdin', 'utf8').trim())".into()),
        ("week1/kotlin/풀이.kt", "package boj.easy\nfun main() { println(readLine()) }".into()),
        (
            "week1/korean/문제 1.java",
            cp949(&java("package 백준; // 주석", "public class 따라하기", "static public void main")),
        ),
        ("week1/bare/Answer.java", java("", "class Other", main).into()),
        (
            "week1/several/Main.java",
            "public class Main { public static void main(String[] a) { Echo.main(a); } }".into(),
        ),
        ("week1/several/Echo.java", java("", "public class Echo", main).into()),
        (
            "week1/several/EchoTest.java",
            "import org.junit.Test;\nclass EchoTest { @Test void t() { new Echo(); } }".into(),
        ),
        ("week1/several/Main.class", b"\xca\xfe\xba\xbe\0".into()),
        ("week1/several/.idea/misc.xml", "<x/>".into()),
        (
            "week1/stray/main.c",
            "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", n); }".into(),
        ),
        ("week1/stray/scraps.c", "this never compiled".into()),
        ("week1/zipped.zip", zip(&[("hw.zip", &project)])),
        ("week1/hub/Python/백준/Bronze/1000.\u{2005}따라\u{2005}하기/따라\u{2005}하기.py", python.into()),
        ("week1/hub/Python/백준/Bronze/1000.\u{2005}따라\u{2005}하기/README.md", "# 1000".into()),
        ("week1/hub/Python/백준/Gold/1001.\u{2005}따라\u{2005}하기/따라\u{2005}하기.py", "print(input(), 1)".into()),
        ("week1/canvas_LATE_11_501_sol-1.py", "import helper\nprint(helper.same(input()))".into()),
        ("week1/canvas_LATE_11_502_helper-1.py", "def same(n): return n".into()),
        ("week1/Moodle Folder_21_assignsubmission_file_/sol.py", python.into()),
        ("week1/Moodle Flat_22_assignsubmission_file_sol.py", python.into()),
        ("week1/notes.txt", "for the teacher".into()),
        ("__MACOSX/week1/._bom.c", b"\0\x05".into()),
    ];
    let listed: Vec<(&str, &[u8])> = files.iter().map(|(name, content)| (*name, &content[..])).collect();
    dir.write("class.zip", replace_bytes(zip(&listed), b"XXXXXX", &cp949("김철수")));
    let result = dir.run("grade class.zip --json").expect(0, &[]).json();
    let students = [
        "bare",
        "bom",
        "canvas",
        "deep",
        "hub",
        "korean",
        "kotlin",
        "Moodle Flat",
        "Moodle Folder",
        "node",
        "several",
        "stray",
        "zipped",
        "김철수",
        "박",
    ];
    assert_eq!(verdicts(&result), students.map(|student| format!("{student} AC")), "{result}");
    assert_eq!(result["layouts"], serde_json::json!(["BaekjoonHub", "Canvas", "Moodle"]));
    let mut accounted: BTreeSet<String> =
        rows(&result["skipped"], &["file"]).into_iter().chain(rows(&result["submissions"], &["file"])).collect();
    for submission in result["submissions"].as_array().unwrap() {
        accounted
            .extend(submission["helpers"].as_array().unwrap().iter().map(|file| file.as_str().unwrap().to_owned()));
        assert_eq!(submission["late"], submission["student"] == "canvas");
    }
    // The zip within a zip stands for its four files.
    assert_eq!(accounted.len(), files.len() + 3, "{accounted:#?}");
}

#[test]
fn several_problems_are_told_apart_by_name_or_alias_in_any_part_of_a_path() {
    let dir = TestDir::new();
    for name in [
        "ann/walls.sh",
        "ann/BOJ2636/main.sh",
        "bo_16946.sh",
        "bo-치즈.sh",
        "cheese/cy.sh",
        "walls/cy/a.sh",
        "di_walls/main.sh",
        "ed/sol.sh",
    ] {
        dir.write(&format!("class/{name}"), RIGHT);
    }
    let result = dir.json("grade class --dry-run");
    assert_eq!(
        rows(&result["submissions"], &["student", "problem", "file"]),
        [
            "ann cheese ann/BOJ2636/main.sh",
            "ann walls ann/walls.sh",
            "bo cheese bo-치즈.sh",
            "bo walls bo_16946.sh",
            "cy cheese cheese/cy.sh",
            "cy walls walls/cy/a.sh",
            "di walls di_walls/main.sh",
            "ed cheese ed/sol.sh",
            "ed walls ed/sol.sh"
        ]
    );
    assert_eq!(rows(&result["missing"], &["student", "problem"]), ["di cheese"]);
    dir.run("grade class --dry-run").expect(0, &["no telling which problem this is for: ed/sol.sh", "Nothing was run"]);
    dir.run("grade class --dry-run -p walls")
        .expect(0, &["bo-치즈.sh is for a problem that is not being graded", "5 students, 1 problem"]);
    assert!(!dir.path("graded").exists());
}

#[test]
fn the_latest_attempt_counts_and_the_report_says_so() {
    let dir = TestDir::new();
    echo_project(&dir, "");
    for (earlier, later) in [
        ("ann_1_99_sol.sh", "ann_1_100_sol-1.sh"),
        ("bo (2).sh", "bo (10).sh"),
        ("cy/v1/main.sh", "cy/v2/main.sh"),
        ("di/first/sol.sh", "di/again/sol.sh"),
    ] {
        dir.write(&format!("class/{later}"), RIGHT).write(&format!("class/{earlier}"), WRONG);
    }
    let first = std::fs::File::open(dir.path("class/di/first/sol.sh")).unwrap();
    first.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    assert_eq!(verdicts(&dir.json("grade class")), ["ann AC", "bo AC", "cy AC", "di AC"]);
    for file in ["grades.csv", "report.html", "feedback/di.txt"] {
        assert!(
            dir.read(&format!("graded/{file}")).contains("the latest of 2 attempts counts, going by its time"),
            "{file}"
        );
    }
}

#[test]
fn what_is_ambiguous_is_left_to_the_teacher() {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/ann.sh", RIGHT).write("class/bo/one.sh", WRONG).write("class/bo/two.sh", RIGHT);
    dir.run("grade class").expect(3, &["several files could be the program: bo/one.sh, bo/two.sh"]);
    dir.write("graded/overrides.csv", "student,file\nbo,bo/two.sh\n");
    assert_eq!(verdicts(&dir.run("grade class --json").expect(0, &[]).json()), ["ann AC", "bo AC"]);
}

#[test]
fn numbered_students_and_namesakes_stay_apart() {
    let dir = TestDir::new();
    for name in [
        "kim(2024001).sh",
        "kim(2024002).sh",
        "student_1.sh",
        "student_2.sh",
        "submission_3/a.sh",
        "Ann Walls.sh",
        "Jo Kim_7_assignsubmission_file/a.sh",
        "Jo Kim_8_assignsubmission_file/a.sh",
    ] {
        dir.write(&format!("class/{name}"), RIGHT);
    }
    let names = rows(&dir.json("grade class -p walls --dry-run")["students"], &["name"]);
    assert_eq!(
        names,
        [
            "Ann Walls",
            "Jo Kim (7)",
            "Jo Kim (8)",
            "kim(2024001)",
            "kim(2024002)",
            "student_1",
            "student_2",
            "submission_3"
        ]
    );
}

#[test]
fn a_teachers_header_reaches_every_submission() {
    needs!("gcc");
    let dir = TestDir::new();
    dir.one_test("", "5").write("given/five.h", "#define FIVE 5\n");
    dir.write("class/ann.c", "#include <stdio.h>\n#include \"five.h\"\nint main(void) { printf(\"%d\", FIVE); }");
    assert_eq!(verdicts(&dir.json("grade class -p t --include given")), ["ann AC"]);
}

#[test]
fn a_folder_beside_an_empty_file_is_one_student_and_not_the_class() {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/dee/first.sh", RIGHT).write("class/dee/other.sh", RIGHT).write("class/eve.sh", "");
    let graded = dir.json("grade class -p echo --dry-run");
    assert_eq!(rows(&graded["students"], &["name"]), ["dee", "eve"], "{graded}");
}

#[test]
fn an_empty_file_that_is_no_source_does_not_make_the_class_one_student() {
    for stray in ["NOTES", "grades.csv"] {
        let dir = TestDir::new();
        echo_project(&dir, "");
        dir.write("class/all/ann.sh", RIGHT).write("class/all/bo.sh", RIGHT).write(&format!("class/{stray}"), "");
        let names = rows(&dir.json("grade class -p echo --dry-run")["students"], &["name"]);
        assert!(names.contains(&"ann".into()) && names.contains(&"bo".into()), "{stray}: {names:?}");
    }
}
