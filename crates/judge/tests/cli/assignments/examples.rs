//! `examples/assignments`, and the page that shows them.

use crate::class::rows;
use crate::test_dir::{Said, TestDir, needs, repository};

#[test(slow)]
fn each_example_gives_its_submissions_their_verdicts() {
    needs!("gcc", "g++", "make", "javac", "python3", "pytest", "node", "ruby", "mcs");
    let mut verify = TestDir::new().command("verify --json");
    let result = Said::from(verify.current_dir(repository("examples/assignments")).output().unwrap()).json();
    let problems = result["problems"].as_array().unwrap();
    assert_eq!(problems.len(), 11);
    for problem in problems {
        assert_eq!(rows(&problem["submissions"], &["status"]), ["passed"; 2], "{problem}");
    }
}

#[test]
fn the_manual_quotes_the_examples_as_they_are() {
    let read = |path: &str| std::fs::read_to_string(repository(path)).unwrap();
    let page = read("docs/assignments.md");
    let blocks = page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    let quoted: Vec<_> = blocks.filter_map(|(info, body)| Some((info.split_once(" file=")?.1, body))).collect();
    assert!(quoted.len() >= 11);
    for (name, body) in quoted {
        assert!(read(&format!("examples/assignments/{name}")).contains(body), "{name} does not have:\n{body}");
    }
}
