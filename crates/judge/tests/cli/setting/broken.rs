//! The fixture problems under `tests/broken`.

use crate::class::RIGHT;
use crate::test_dir::{TestDir, needs, repository};

fn try_fixture(folder: &std::path::Path) {
    let dir = TestDir::new();
    let expected = std::fs::read_to_string(folder.join("expected.txt")).unwrap();
    let lines: Vec<&str> = expected.lines().collect();
    let said =
        dir.write("right.sh", RIGHT).run(&format!("run right.sh -p {} --time-limit 1s --json", folder.display()));
    let result = said.expect(lines[0].parse().unwrap(), &[]).json();
    let judged = &result["submissions"][0];
    let error = &result["error"];
    assert!(
        if lines[0] == "3" {
            judged["verdict"] == "JE" && judged["score"].is_null()
        } else {
            error["code"] == "problem"
        },
        "{result}"
    );
    let message = judged["message"].as_str().or(error["message"].as_str()).unwrap();
    assert!(lines[1..].iter().all(|phrase| message.contains(phrase)), "{}: {message}", folder.display());
}

#[test(slow)]
fn each_broken_problem_is_named_and_never_blames_the_program() {
    needs!("gcc", "python3");
    let folders: Vec<_> = std::fs::read_dir(repository("crates/judge/tests/broken"))
        .unwrap()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(folders.len() > 20);
    std::thread::scope(|scope| folders.iter().for_each(|folder| drop(scope.spawn(|| try_fixture(folder)))));
}

#[test]
fn a_broken_checker_leaves_grades_empty_and_ends_a_search() {
    let dir = TestDir::new();
    let checker = repository("crates/judge/tests/broken/checker-exits-oddly/checker.sh");
    super::echo_tests(&dir, &[("t/1", 1), ("t/2", 2), ("t/3", 3)]);
    dir.write("class/kim.sh", RIGHT).write("n.spec", "n: int(1..9)\n");
    let graded = dir
        .run(&format!("grade class -p t --checker {} -j 1 --json", checker.display()))
        .expect(3, &["status 9"])
        .json();
    assert!(graded["submissions"][0]["verdict"] == "JE" && graded["submissions"][0]["tests"][0]["verdict"] == "JE");
    dir.run(&format!("run class/kim.sh -p t --input t/1.in --checker {}", checker.display())).expect(3, &["status 9"]);
    dir.run(&format!("stress class/kim.sh --spec n.spec --checker {}", checker.display()))
        .expect(3, &["status 9", "The input:"]);
}
