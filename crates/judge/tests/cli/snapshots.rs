//! Whole outputs, as a user sees them. After a change that is meant, run these with `SNAPSHOTS=overwrite` and read the diff.

use crate::class::{RIGHT, echo_project, right_up_to};
use crate::test_dir::{TestDir, repository};

/// Times, sizes and the sandbox's tier differ between machines, and so do the widths of the columns that hold them.
fn steady(text: &str) -> String {
    let varying = regex::Regex::new(r" *(\b[\d.]+ (ms|s|KB|MB)\b|\btime\b|\bmemory\b)").unwrap();
    let figure =
        |found: &regex::Captures<'_>| if found.get(2).is_some() { " #".into() } else { format!(" {}", &found[1]) };
    let text = varying.replace_all(text, figure).replace("sandbox: landlock", "sandbox: namespaces");
    regex::Regex::new(r"( +-){2,}").unwrap().replace_all(&text, " - -").into_owned()
}

fn assert_snapshot(name: &str, text: &str) {
    let file = repository("crates/judge/tests/snapshots").join(format!("{name}.txt"));
    snapbox::assert_data_eq!(steady(text), snapbox::Data::read_from(&file, None).raw());
}

fn project() -> TestDir {
    let dir = TestDir::new();
    echo_project(&dir, "");
    dir.write("class/ann.sh", RIGHT)
        .write("class/김철수.sh", right_up_to(2))
        .write("class/cy.sh", "#!/bin/sh\necho oh >&2\nexit 2");
    dir
}

#[test]
fn run() {
    assert_snapshot("run", &project().run("run class/김철수.sh class/cy.sh -p echo").out);
}

#[test]
fn stress() {
    let dir = project();
    dir.write("in.spec", "n: int(1..9)\n");
    assert_snapshot(
        "stress",
        &dir.run("stress class/김철수.sh --reference class/ann.sh --spec in.spec --first --trials 9 -j 1").out,
    );
    assert_snapshot(
        "stress-clear",
        &dir.run("stress class/ann.sh --reference class/ann.sh --spec in.spec --trials 5").out,
    );
}

#[test]
fn grade() {
    let dir = project();
    assert_snapshot("dry-run", &dir.run("grade class --dry-run").out);
    assert_snapshot("grade", &dir.run("grade class").out);
    assert_snapshot("feedback", &dir.read("graded/feedback/cy.txt"));
}

#[test]
fn a_mistake_in_a_spec() {
    assert_snapshot("spec-error", &project().write("in.spec", "n: itn(1..9)\n").run("gen --spec in.spec").err);
}
