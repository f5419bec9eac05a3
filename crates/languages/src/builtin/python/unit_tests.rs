//! pytest and unittest: the tests that a file defines, and how their reports are read.

use judge_files::file_name;
use judge_syntax::{Import, Node, Parsed, TestPath};

use crate::{Discovered, FoundTest, Framework, TestFile, UnitTesting};

/// How many classes a test may be inherited through. A file may claim a circle of them.
const DEEPEST_BASE: usize = 16;

const PYTEST: Framework =
    Framework { id: "Pytest", title: "pytest", prepare: None, install: Some("python3 -m pip install pytest") };
const UNITTEST: Framework = Framework { id: "Unittest", title: "unittest", prepare: None, install: None };

pub(super) const UNIT_TESTING: UnitTesting = UnitTesting {
    title: "Python",
    extension: "py",
    discover,
    frameworks: &[PYTEST, UNITTEST],
    fixtures: &["conftest.py"],
    forbidden_files: &["conftest.py", "sitecustomize.py"],
    tidy_trace: Some(without_loading_lines),
    cause: Some(cause),
};

fn discover(files: &[TestFile<'_>]) -> Result<Discovered, String> {
    let mut tests = Vec::new();
    let mut needs_pytest = false;
    for file in files {
        let path = file.path;
        if let Some(line) = file.syntax.first_error().map_err(|why| file.unreadable(why))? {
            return Err(format!("{path}:{line} has a syntax error. Correct it"));
        }
        let imports = file.syntax.imports().map_err(|why| file.unreadable(why))?;
        let uses = |module: &str| imports.contains(&Import::Module(module.into()));
        needs_pytest |= uses("pytest");
        let stem = path.strip_suffix(".py").unwrap_or(path);
        for test in file.syntax.unit_tests().map_err(|why| file.unreadable(why))? {
            // unittest runs only the methods of classes at the top level.
            needs_pytest |= test.len() != 2 || !uses("unittest");
            tests.push(FoundTest {
                name: format!("{stem}/{}", test.join("/")),
                id: format!("{path}::{}", test.join("::")),
            });
        }
    }
    Ok(Discovered { framework: if needs_pytest { &PYTEST } else { &UNITTEST }, tests })
}

/// A trace without the lines of the test's file, if it failed in loading. They may be those of other, hidden tests.
fn without_loading_lines(trace: &str, test: &str) -> String {
    let mut lines: Vec<&str> = trace.lines().collect();
    if let Some(file) = test.split_once("::").map(|(path, _)| file_name(path.as_ref()))
        && lines.iter().any(|line| line.contains(&file) && line.ends_with("in <module>"))
    {
        let mut is_in_file = false;
        lines.retain(|line| {
            let is_quoted = line.starts_with("    ");
            if !is_quoted {
                is_in_file = line.contains(&file);
            }
            !(is_quoted && is_in_file)
        });
    }
    lines.join("\n")
}

/// pytest has one message for whatever keeps a file from loading, and marks the cause with an E.
fn cause<'a>(message: Option<&str>, trace: &'a str) -> Option<&'a str> {
    if message.is_some_and(|message| message != "collection failure") {
        return None;
    }
    Some(trace.lines().rev().find_map(|line| line.strip_prefix("E   ")).unwrap_or(trace))
}

pub(super) fn tests_of_file(parsed: &Parsed<'_>) -> Vec<TestPath> {
    tests_in(parsed, parsed.root(), 0)
}

/// Whether a definition has a decorator that skips it, or makes it a fixture.
fn is_left_out(decorated: Node<'_>) -> bool {
    let leaves_out = |decorator: Node<'_>| {
        let code = decorator.code();
        let last_word = code.split('(').next().and_then(|name| name.rsplit(['.', '@']).next());
        last_word.is_some_and(|word| ["skip", "fixture"].contains(&word.trim()))
    };
    decorated.parts().into_iter().filter(|part| part.name() == "decorator").any(leaves_out)
}

fn tests_in(parsed: &Parsed<'_>, body: Node<'_>, depth: usize) -> Vec<TestPath> {
    let mut found = Vec::new();
    for decorated in body.parts().into_iter().filter(|part| !is_left_out(*part)) {
        let member = decorated.field("definition").unwrap_or(decorated);
        let name = member.field_code("name").unwrap_or_default();
        match member.name() {
            "function_definition" if name.starts_with("test") => found.push(vec![name]),
            "class_definition" if name.starts_with("Test") || is_test_case(parsed, member, 0) => {
                let inner = tests_of_class(parsed, member, depth);
                found.extend(inner.into_iter().map(|path| [vec![name.clone()], path].concat()));
            }
            _ => {}
        }
    }
    found
}

/// Those that it inherits from a class of the same file come first.
fn tests_of_class(parsed: &Parsed<'_>, class: Node<'_>, depth: usize) -> Vec<TestPath> {
    let mut found = Vec::new();
    if depth < DEEPEST_BASE {
        found.extend(bases(parsed, class).into_iter().flat_map(|base| tests_of_class(parsed, base, depth + 1)));
        found.extend(class.field("body").into_iter().flat_map(|body| tests_in(parsed, body, depth + 1)));
    }
    found
}

fn base_names(class: Node<'_>) -> Vec<String> {
    class.field("superclasses").into_iter().flat_map(Node::parts).map(Node::code).collect()
}

/// The classes of this file that a class extends.
fn bases<'t>(parsed: &'t Parsed<'_>, class: Node<'t>) -> Vec<Node<'t>> {
    let names = base_names(class);
    let others = parsed.all_nodes().filter(|other| other.name() == "class_definition" && *other != class);
    others.filter(|other| other.field_code("name").is_some_and(|name| names.contains(&name))).collect()
}

fn is_test_case(parsed: &Parsed<'_>, class: Node<'_>, depth: usize) -> bool {
    base_names(class).iter().any(|base| base.ends_with("TestCase"))
        || depth < DEEPEST_BASE && bases(parsed, class).into_iter().any(|base| is_test_case(parsed, base, depth + 1))
}
