//! JUnit 5: the tests that a file defines, and the class that runs one.

use std::path::Path;

use judge_model::Error;
use judge_syntax::{Node, Parsed, TestPath};

use crate::{Discovered, FoundTest, Framework, Kit, TestFile, UnitTesting};

const TEST_ANNOTATIONS: [&str; 5] = ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];
/// How many classes a test may be inherited through. A file may claim a circle of them.
const DEEPEST_BASE: usize = 16;
/// Debian's JUnit 5 and what it needs, in `/usr/share/java`.
const SYSTEM_JARS: [&str; 9] = [
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-jupiter-params",
    "junit-platform-commons",
    "junit-platform-engine",
    "junit-platform-launcher",
    "opentest4j",
    "apiguardian-api",
    "univocity-parsers",
];

const JUNIT: Framework = Framework { id: "Junit", title: "JUnit 5", prepare: Some(add_runner), install: None };

pub(super) const UNIT_TESTING: UnitTesting = UnitTesting {
    title: "Java",
    extension: "java",
    discover,
    frameworks: &[JUNIT],
    fixtures: &[],
    forbidden_files: &[],
    tidy_trace: None,
    cause: None,
};

fn add_runner(kit: &mut Kit) -> Result<(), Error> {
    let mut jars: Vec<String> = kit.files.keys().filter(|path| path.ends_with(".jar")).cloned().collect();
    if !jars.iter().any(|jar| jar.contains("junit")) {
        let system = SYSTEM_JARS.map(|name| format!("/usr/share/java/{name}.jar"));
        if !Path::new(&system[0]).exists() {
            let remedy = "Install it (apt install junit5), or put junit-platform-console-standalone's jar among the problem's `provide`";
            return Err(Error::machine(format!("the unit tests need JUnit 5. {remedy}")));
        }
        jars.extend(system);
    }
    let runner = kit.add("JudgeJunit.java", include_str!("JudgeJunit.java"));
    kit.driver.compiled.push(runner);
    kit.driver.flags = vec!["-cp".into(), jars.join(":")];
    kit.driver.entry = Some("JudgeJunit");
    kit.driver.libraries = jars;
    Ok(())
}

/// A file's package with a dot after it, or else nothing.
fn package_prefix(words: &[String]) -> String {
    let Some(at) = words.iter().position(|word| word == "package") else { return String::new() };
    words[at + 1..].iter().take_while(|word| *word != ";").map(String::as_str).chain(["."]).collect()
}

fn discover(files: &[TestFile<'_>]) -> Result<Discovered, String> {
    let mut tests = Vec::new();
    for file in files {
        let words = file.syntax.words().map_err(|why| file.unreadable(why))?;
        let names_junit_4 = |words: &[String]| {
            words[..4] == ["org", ".", "junit", "."] && ["Test", "Assert", "*"].contains(&words[4].as_str())
        };
        if words.windows(5).any(names_junit_4) {
            let path = file.path;
            return Err(format!(
                "{path} is for JUnit 4. Move it to JUnit 5 (org.junit.jupiter.api), or give a `command`"
            ));
        }
        let package = package_prefix(&words);
        for test in file.syntax.unit_tests().map_err(|why| file.unreadable(why))? {
            let Some((method, classes)) = test.split_last() else { continue };
            tests.push(FoundTest { name: test.join("/"), id: format!("{package}{}#{method}", classes.join("$")) });
        }
    }
    Ok(Discovered { framework: &JUNIT, tests })
}

pub(super) fn tests_of_file(parsed: &Parsed<'_>) -> Vec<TestPath> {
    tests_in(parsed, parsed.root(), 0)
}

/// The last word of each of a definition's annotations.
fn annotations(definition: Node<'_>) -> Vec<String> {
    let modifiers = definition.parts().into_iter().filter(|part| part.name() == "modifiers");
    let names = modifiers.flat_map(Node::parts).filter_map(|annotation| annotation.field_code("name"));
    names.filter_map(|name| name.rsplit('.').next().map(String::from)).collect()
}

fn tests_in(parsed: &Parsed<'_>, body: Node<'_>, depth: usize) -> Vec<TestPath> {
    let mut found = Vec::new();
    for member in body.parts() {
        let annotations = annotations(member);
        let has = |wanted: &str| annotations.iter().any(|annotation| annotation == wanted);
        let name = member.field_code("name").unwrap_or_default();
        let is_abstract = || member.code().split("class ").next().is_some_and(|head| head.contains("abstract"));
        match member.name() {
            _ if has("Disabled") => {}
            "method_declaration" if TEST_ANNOTATIONS.into_iter().any(has) => found.push(vec![name]),
            "class_declaration" if !is_abstract() && (body.name() != "class_body" || has("Nested")) => {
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
    if depth == DEEPEST_BASE {
        return found;
    }
    if let Some(base_name) = class.field("superclass").and_then(|clause| clause.named_child(0)).map(Node::code) {
        let is_base = |other: &Node<'_>| {
            other.name() == "class_declaration"
                && *other != class
                && other.field_code("name").as_ref() == Some(&base_name)
        };
        found.extend(parsed.all_nodes().filter(is_base).flat_map(|base| tests_of_class(parsed, base, depth + 1)));
    }
    found.extend(class.field("body").into_iter().flat_map(|body| tests_in(parsed, body, depth + 1)));
    found
}
