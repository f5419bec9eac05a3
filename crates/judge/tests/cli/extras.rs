//! Suspects, hints, fixes and similarity come after the result, and never cost it.

use std::io::{BufRead, BufReader};

use crate::class::{rows, verdicts};
use crate::test_dir::{TestDir, needs};

/// Python that its compiler rejects, and on which tree-sitter aborts.
pub(crate) fn too_deep() -> String {
    (0..=520).map(|depth| " ".repeat(depth) + if depth < 520 { "if 1:\n" } else { "x = \"a\"\n" }).collect()
}

#[test]
fn a_file_that_crashes_the_parser_costs_one_line_and_no_grade() {
    needs!("python3");
    let dir = TestDir::new();
    dir.one_test("", "2\n").write("class/ann.py", too_deep()).write("class/bo.py", "print(2)");
    let result = dir.run("grade class -p t --json").expect(0, &[]).json();
    assert_eq!(verdicts(&result), ["ann CE", "bo AC"]);
    assert!(dir.read("graded/grades.csv").contains("bo,"));
    let warnings = result["warnings"].as_array().unwrap();
    assert!(warnings.len() == 1 && warnings[0].as_str().unwrap().starts_with("ann.py"), "{warnings:?}");
    dir.run("similar class").expect(0, &["ann.py", "parser crashed"]);
}

#[test]
fn a_chain_too_long_to_walk_back_up_is_still_compared() {
    let dir = TestDir::new();
    // Work that grew with the square of this would be past the parser's cap, and the files would be left out.
    let arms: String = (0..9000).map(|arm| format!("else if(n=={arm})f(\"1\");\n")).collect();
    for student in ["ann", "bo"] {
        dir.write(&format!("class/{student}.c"), format!("int main(){{if(n)f(0);\n{arms}}}"));
    }
    let result = dir.json("similar class");
    assert_eq!(rows(&result["similar"], &["a", "b"]), ["ann bo"], "{result}");
}

#[test]
fn a_finding_whose_suspects_break_down_stands() {
    let dir = TestDir::new();
    // With this language's extension, the judge parses a shell script as Kotlin. Its last part is too tangled for that.
    let tangled = std::fs::read(crate::test_dir::repository("crates/languages/src/builtin/kotlin/endless.kt")).unwrap();
    dir.write("judge.toml", "[languages.odd]\nextensions = ['odd', 'kotlin']\nrun = ['/bin/sh', '{dir}/{main}']");
    dir.write("a.odd", [b"echo no; exit\n", &tangled[..]].concat());
    dir.write("in.spec", "int(1..9)").write("ref.sh", crate::class::RIGHT);
    let said = dir.run("stress a.odd --reference ref.sh --spec in.spec --first --fix");
    said.expect(1, &["expected 1, got no", "the suspect lines of a.odd had to be left out", "saved as", "No fix"]);
}

#[test]
fn a_finding_is_shown_while_the_extras_are_still_at_work() {
    needs!("python3");
    let dir = TestDir::new();
    dir.write("in.spec", "int(1..10^9)").write("ref.sh", crate::class::RIGHT).write("a.py", "print(int(input()) + 1)");
    let mut judge = dir.command("stress a.py --reference ref.sh --spec in.spec --first --fix").spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("expected 1, got 2")));
    // A fix takes a search of its own, so this comes long before there can be one.
    rustix::process::kill_process(rustix::process::Pid::from_child(&judge), rustix::process::Signal::INT).unwrap();
    let rest: String = lines.collect();
    assert!(rest.contains("saved as") && !rest.contains("A possible fix"), "{rest}");
    assert_eq!(judge.wait().unwrap().code(), Some(1));
}
