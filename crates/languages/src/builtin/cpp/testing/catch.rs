//! Lists the tests of Catch2 2 or 3, and reads its XML report as far as that goes.

use std::path::Path;

use judge_model::Error;
use roxmltree::{Document, Node};

use super::UNIT_TESTING;
use super::building::Builder;
use crate::first_match;
use crate::testing::{ListedTest, Outcome, Progress, Report, Status, TestPlace};

fn text_of<'a>(node: Node<'a, '_>, tag: &str) -> &'a str {
    node.descendants().find(|inner| inner.has_tag_name(tag)).and_then(|inner| inner.text()).unwrap_or_default().trim()
}

/// The inner error is what the program said instead. Release 2 exits with the number of tests, and gives no places.
pub(super) fn list(builder: &Builder<'_>, program: &str) -> Result<Result<Vec<ListedTest>, String>, Error> {
    let ask = |options: &[&str]| {
        builder.hear(
            [&format!("./{program}"), "--order", "decl"].iter().chain(options).map(|word| word.to_string()).collect(),
            &[],
        )
    };
    let test = |name: &str, places: Vec<TestPlace>| ListedTest {
        id: name.into(),
        name: name.into(),
        places,
        ..ListedTest::default()
    };
    let said = ask(&["--list-tests", "--reporter", "xml"])?.text;
    if let Ok(listing) = Document::parse(&said) {
        let placed = |case: Node<'_, '_>| {
            let file = text_of(case, "File").trim_start_matches("./").into();
            test(text_of(case, "Name"), vec![TestPlace { file, line: text_of(case, "Line").parse().unwrap_or(0) }])
        };
        return Ok(Ok(listing.descendants().filter(|node| node.has_tag_name("TestCase")).map(placed).collect()));
    }
    let Some(count) = first_match(r"(?m)^(\d+) test cases?$", &said) else { return Ok(Err(said)) };
    let names = ask(&["--list-test-names-only"])?.text;
    let files = builder.work.test_files(&UNIT_TESTING);
    let placed = |name: &str| {
        // One that starts with `#` is listed in quotes.
        let name = first_match(r#"^"(#.*)"$"#, name).unwrap_or(name).trim();
        let written = regex::escape(&name.trim_start_matches("Scenario: ").replace('"', "\\\""));
        let mut places = builder.work.places_of(
            &format!(r#"\b(?:TEST_CASE|SCENARIO)\w*\s*\((?:\s*\w+\s*,)?\s*"\s*{written}\s*""#),
            files.iter().copied(),
        );
        if places.is_empty() {
            places.extend(files.iter().map(|file| TestPlace { file: (*file).clone(), line: 0 }));
        }
        test(name, places)
    };
    let tests: Vec<ListedTest> = names.lines().map(placed).collect();
    Ok(if count.parse() == Ok(tests.len()) { Ok(tests) } else { Err(said) })
}

/// `None` runs them all.
pub(super) fn arguments(names: Option<&Vec<&str>>, report: &Path) -> Vec<String> {
    let escaped = |name: &&str| {
        let escape = |letter: char| if "\\,[]*\"~".contains(letter) { format!("\\{letter}") } else { letter.into() };
        // A name as it was written may end with a space, which a listing drops.
        let name: String = name.chars().map(escape).collect();
        if name.starts_with('-') { format!("\\{name}") } else { name }
    };
    let filter = names.map(|names| Vec::from_iter(names.iter().map(escaped)).join(","));
    ["--order", "decl", "--reporter", "xml", "--out", &report.to_string_lossy()]
        .map(String::from)
        .into_iter()
        .chain(filter)
        .collect()
}

fn outcome(case: Node<'_, '_>) -> Outcome {
    let has_passed =
        case.children().any(|node| node.has_tag_name("OverallResult") && node.attribute("success") == Some("true"));
    if has_passed {
        let is_skipped = case.descendants().any(|node| node.has_tag_name("Skip"));
        return Outcome { status: if is_skipped { Status::Skipped } else { Status::Passed }, ..Outcome::default() };
    }
    let is_fault = |node: &Node<'_, '_>| match node.tag_name().name() {
        "Expression" => node.attribute("success") == Some("false"),
        name => ["Exception", "Failure", "FatalErrorCondition"].contains(&name),
    };
    let Some(fault) = case.descendants().find(is_fault) else {
        return Outcome { status: Status::Failed, ..Outcome::default() };
    };
    let place =
        ["filename", "line"].map(|key| fault.attribute(key).unwrap_or_default().trim_start_matches("./")).join(":");
    let thrown = text_of(fault, "Exception");
    let (status, message) = match fault.attribute("type") {
        _ if !thrown.is_empty() => (Status::Crashed, format!("it throws: {thrown}")),
        Some(kind) => {
            (Status::Failed, format!("{kind}({}) fails: {}", text_of(fault, "Original"), text_of(fault, "Expanded")))
        }
        None => (Status::Failed, fault.text().unwrap_or_default().trim().into()),
    };
    Outcome { status, message, trace: place, ..Outcome::default() }
}

pub(super) fn read(group: &str, xml: &str) -> Report {
    let mut report = Report::of_program();
    for part in xml.split("<TestCase ").skip(1) {
        let whole = part.split_once("</TestCase>").map(|(inner, _)| inner);
        let element = format!("<TestCase {}</TestCase>", whole.or(part.lines().next()).unwrap_or_default());
        let Ok(case) = Document::parse(&element) else { continue };
        let id = format!("{group}:{}", case.root_element().attribute("name").unwrap_or_default().trim());
        report.start(&id);
        if whole.is_some() {
            report.end(&id, outcome(case.root_element()));
        }
    }
    if xml.contains("</Catch") {
        report.progress = Progress::Done;
    }
    report
}
