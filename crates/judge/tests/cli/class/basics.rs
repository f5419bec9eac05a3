//! A plain folder of submissions.

use serde_json::Value;

use super::verdicts;
use crate::test_dir::{TestDir, needs, repository};

#[test(slow)]
fn the_example_class_gets_the_same_verdicts_at_any_width() {
    needs!("gcc", "g++", "python3", "javac", "node");
    let dir = TestDir::new();
    let [one, eight] = [1, 8].map(|jobs| {
        dir.json(&format!("grade {} -p cheese -j {jobs} --rejudge --no-search", repository("examples/class").display()))
    });
    let each_test = |result: &Value| -> Vec<Value> {
        result["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|judged| judged["tests"].as_array().unwrap())
            .map(|test| test["verdict"].clone())
            .collect()
    };
    assert_eq!(
        verdicts(&one),
        ["student1 AC", "student2 AC", "student3 WA", "student4 RE", "student5 RE", "student6 CE"]
    );
    assert_eq!((verdicts(&one), each_test(&one)), (verdicts(&eight), each_test(&eight)));
    assert!(
        dir.read("graded/grades.csv")
            .starts_with("\u{feff}student,problem,verdict,score,passed,tests,language,file,points,max_points,late,status,id,note\r\nstudent1,cheese,AC,100,")
    );
}

#[test]
fn a_subfolder_is_one_program_and_no_broken_submission_stops_the_class() {
    needs!("gcc", "python3");
    let dir = TestDir::new();
    dir.one_test("", "5").write(
        "class/several/src/a.c",
        "#include \"five.h\"\n#include <stdio.h>\nint main(void) { printf(\"%d\", five()); }",
    );
    dir.write("class/several/src/five.h", "int five(void);")
        .write("class/several/src/five.c", "int five(void) { return 5; }")
        .write("class/several/notes.txt", "notes");
    dir.write("class/\u{1100}\u{1175}\u{11b7}/main.py", "import lib\nprint(lib.FIVE)")
        .write("class/\u{1100}\u{1175}\u{11b7}/lib.py", "FIVE = 5");
    dir.write("class/=1+1.py", "print(4)")
        .write("class/blank.py", "")
        .write("class/pdf/report.pdf", "%PDF-1.4")
        .write("class/.DS_Store", "\0");
    std::os::unix::fs::symlink(dir.path("class/=1+1.py"), dir.path("class/link.py")).unwrap();
    let said = dir.run("grade class -p t --json");
    assert_eq!(
        verdicts(&said.expect(3, &["notes.txt", "link.py"]).json()),
        ["=1+1 WA", "blank CE", "link JE", "pdf CE", "several AC", "김 AC"]
    );
    assert!(dir.read("graded/grades.csv").contains("\n'=1+1,"));
}

#[test]
fn a_judge_error_leaves_the_score_empty_and_exits_3() {
    let dir = TestDir::new();
    dir.one_test("", "")
        .write("class/a.c", "int main(void) {}")
        .write("class/b", "#!/bin/sh\n")
        .write("judge.toml", "[languages.c]\ncompiler = [\"no-such-cc\"]");
    dir.run("grade class -p t").expect(3, &["not on the PATH", "2 submissions, 1 accepted"]);
    assert!(dir.read("graded/grades.csv").contains("a,t,JE,,"));
}

#[test]
fn the_teacher_is_told_of_the_checker_for_prompts() {
    let dir = TestDir::new();
    super::echo_project(&dir, "");
    dir.write("class/ann.sh", "#!/bin/sh\nread n; echo \"Your number: $n\"");
    dir.run("grade class").expect(0, &["fails samples/0", "checker = \"prompts\""]);
}
