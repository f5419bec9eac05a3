//! Puts a test's failure in words: in full for one that may be seen, and as hints that give nothing of a hidden one away.

use std::collections::BTreeSet;

use judge_languages::testing::{ListedTest, Outcome, Status, Work, name_of, text_blob};
use judge_languages::{compiled, first_match, known};
use judge_model::{Hint, Verdict, lock, some_of};
use judge_problem::Origin;

use super::building::TestBuild;
use super::redacting::Outlined;
use super::sitting::Ended;
use super::{Examination, TestBed};
use crate::{CheckedRun, Run};

/// In characters. The rest of a message stands below its test.
const LONGEST_DETAIL: usize = 300;
const MOST_PLACES: usize = 4;
/// Enough for a `try`, a call, and what catches its exception.
const LINES_BEFORE_SKIP: usize = 4;
/// A statement that stands for code which is still to be written.
const PLACEHOLDER: &str = r#"(?i)^(?:raise NotImplementedError|todo!|unimplemented!|(?:fail|throw new \w+)\(["'](?:not (?:yet )?implemented|todo|unimplemented))"#;

/// The places in a trace that are in the project, in their order.
fn places<'a>(work: &'a Work, trace: &str) -> Vec<(&'a String, usize)> {
    let Some(pattern) = compiled(r"([\w./+-]+\.\w+):(\d+)") else { return Vec::new() };
    let mut found = Vec::new();
    for parts in pattern.captures_iter(trace) {
        let by_name = || work.own.iter().chain(work.files.keys()).find(|path| name_of(path) == name_of(&parts[1]));
        let is_library =
            parts[1].starts_with('/') || known(|lore| lore.library_folders).any(|folder| parts[1].contains(folder));
        let path = work.files.get_key_value(&parts[1]).map(|(path, _)| path).or_else(by_name).filter(|_| !is_library);
        found.extend(path.zip(parts[2].parse().ok()).filter(|place| !found.contains(place)));
    }
    found.truncate(MOST_PLACES);
    found
}

/// Where the submission defines a function that some code of a test calls.
fn definition_called_in<'a>(
    build: &'a TestBuild,
    code: &str,
    is_meant: &dyn Fn(&str) -> bool,
) -> Option<(&'a String, usize)> {
    let TestBuild { bed, work, .. } = build;
    let calls = Vec::from_iter(compiled(r"(\w+)\s*\(")?.captures_iter(code).map(|parts| parts[1].to_owned()));
    work.own.iter().filter(|path| bed.is_source(path) && is_meant(path)).find_map(|path| {
        let text = work.text(path);
        let functions = calls
            .iter()
            .any(|name| text.contains(name))
            .then(|| bed.language.syntax(text.as_bytes())?.functions().ok())??;
        calls
            .iter()
            .rev()
            .find_map(|name| functions.iter().find(|function| function.name == *name))
            .map(|function| (path, function.line))
    })
}

/// The line of the submission's that a failed assertion is about. Nothing of it is in the trace, since it has returned.
fn line_behind<'a>(build: &'a TestBuild, test: &ListedTest, lines: &str) -> Option<(&'a String, usize)> {
    let is_worked_on = |path: &str| build.work.text(path) != build.work.starter_text(path);
    definition_called_in(build, lines, &is_worked_on).or_else(|| {
        let place = test.places.first()?;
        let text = build.work.starter_text(&place.file);
        definition_called_in(
            build,
            Outlined::new(&build.bed, build.bed.testing?, &text).ok()?.text_at(place.line)?,
            &is_worked_on,
        )
    })
}

/// Whether a test has asked the submission something just before it skipped itself, as in "skip this if it is not written".
pub(super) fn follows_a_call(build: &TestBuild, outcome: &Outcome) -> bool {
    let Some((path, line)) = places(&build.work, &outcome.trace).into_iter().next() else { return false };
    let text = build.work.text(path);
    let lines: Vec<&str> = text.lines().take(line).collect();
    let is_within = |line: &&&str| first_match(r"^\s*(?:def|func|fn|TEST\w*)\b|\bvoid\b", line).is_none();
    let code = Vec::from_iter(lines.iter().rev().take(LINES_BEFORE_SKIP).take_while(is_within).copied()).join("\n");
    definition_called_in(build, &code, &|_| true).is_some()
}

/// Where a test has failed because its own body is left for students to write.
pub(super) fn unwritten_test(work: &Work, outcome: &Outcome) -> Option<String> {
    let is_placeholder = |(path, line): &(&String, usize)| {
        let text = work.text(path);
        let mut lines = Vec::from_iter(text.lines().take(*line).map(str::trim)).into_iter().rev();
        lines.next().is_some_and(|last| first_match(PLACEHOLDER, last).is_some())
            && lines
                .next()
                .is_none_or(|before| first_match(r"\b(?:if|elif|else|except|catch)\b.*[:{]$", before).is_none())
    };
    let mut places = places(work, &outcome.trace).into_iter().filter(|(path, _)| work.is_teachers(path));
    places.find(is_placeholder).map(|(path, line)| format!("{path}:{line}"))
}

/// A run with a test's verdict, what was expected and what came, and the lines that led there.
pub(super) fn explained(build: &TestBuild, test: &ListedTest, ended: Ended) -> Run {
    let lacks_memory = ended.lacks_memory();
    let Ended { outcome, run } = ended;
    let work = &build.work;
    let verdict = match outcome.status {
        Status::Passed => return run,
        Status::Skipped => return run.failing(Verdict::WA, format!("the test was skipped: {}", outcome.message)),
        Status::Failed => Verdict::WA,
        _ if lacks_memory => Verdict::MLE,
        Status::Crashed | Status::Broken => run.failure.unwrap_or(Verdict::RE),
    };
    let mut places = places(work, &outcome.trace);
    let own = places.iter().find(|(path, _)| work.own.contains(path)).copied();
    let quote = |(path, line): &(&String, usize)| {
        work.text(path).lines().nth(line.saturating_sub(1)).unwrap_or_default().trim().to_owned()
    };
    if own.is_none() && verdict == Verdict::WA && !test.is_hidden() {
        places.extend(line_behind(build, test, &Vec::from_iter(places.iter().map(quote)).join("\n")));
    }
    // A first line that ends with a colon, or names a matcher, leaves the values to those after it.
    let mut lines = outcome.message.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or("an assertion does not hold");
    let is_heading = first.ends_with([':', ')'])
        || first.contains("// ")
        || first.ends_with(" failed")
        || first.starts_with("expected:") && !first.contains("but");
    let whole = if is_heading && verdict == Verdict::WA {
        Vec::from_iter([first].into_iter().chain(lines.take(5))).join(" ")
    } else {
        first.into()
    };
    let mut detail: String = whole.chars().take(LONGEST_DETAIL).collect();
    if detail.len() < whole.len() {
        detail.push('…');
    }
    let rest = if detail.split_whitespace().eq(outcome.message.split_whitespace()) { "" } else { &outcome.message };
    detail.extend(own.map(|(path, line)| format!(" ({path}:{line})")));
    let quoted = places.iter().map(|place| format!("{}:{}: {}", place.0, place.1, quote(place)));
    let stderr = Vec::from_iter(
        [run.stderr.trim().to_owned(), rest.into()].into_iter().chain(quoted).filter(|part| !part.is_empty()),
    )
    .join("\n");
    let output = text_blob(outcome.message);
    Run { stderr, output, exception: outcome.exception, ..run }.failing(verdict, detail)
}

/// The words of a text that the teacher's tests call, and that the starter's code does not have yet or has as stubs. A
/// submission chooses the text, so nothing else of it may be repeated.
pub(super) fn called_names(bed: &TestBed, text: &str) -> Vec<String> {
    let tests: String = bed
        .testing
        .iter()
        .flat_map(|testing| bed.starter.test_files(testing))
        .map(|path| bed.starter.text(path))
        .collect();
    let errors =
        text.lines().filter(|line| line.contains("error") || line.contains("undefined") || !text.contains("error"));
    let quoted = compiled(
        r"[`‘'](?:[\w:]*::)?([A-Za-z_]\w*)[`’'(]|undefined: (?:\w+\.)?(\w+)|\.(\w+) undefined|(?:in call|argument) to (\w+)|^(\w+)$",
    );
    let names = errors.flat_map(|line| {
        quoted
            .iter()
            .flat_map(|pattern| pattern.captures_iter(line))
            .filter_map(|parts| Some(parts.iter().skip(1).flatten().next()?.as_str()))
    });
    let is_called = |name: &&str| {
        let is_used = regex::Regex::new(&format!(r"\b{name}\s*(?:[({{<.]|::)|(?:\.|::|import .*)\b{name}\b"))
            .is_ok_and(|used| used.is_match(&tests));
        is_used && !name.to_lowercase().contains("test")
    };
    BTreeSet::from_iter(names.filter(is_called)).into_iter().map(|name| format!("`{name}`")).collect()
}

fn hint(code: &str, text: String) -> Hint {
    Hint { code: code.into(), public_text: text.clone(), text }
}

impl Examination {
    /// For a failure of a test. They take nothing from a run but what is on a fixed list.
    pub(crate) fn hints(&self, failure: &CheckedRun) -> Vec<Hint> {
        let TestBuild { bed, work, assembled } = &self.build;
        let mut hints = Vec::new();
        if !assembled.remarks.is_empty() {
            hints.push(hint("broken-file", assembled.remarks.join("\n")));
        }
        let missing = called_names(bed, &lock(&self.missing).join("\n"));
        if !missing.is_empty() {
            hints.push(hint(
                "unwritten",
                format!("The tests use {}, which it does not define. Check the spelling.", some_of(&missing, 8)),
            ));
        }
        let run = &failure.run;
        let is_standard = |name: &&str| {
            known(|lore| lore.standard_exceptions).flat_map(|names| names.split(", ")).any(|standard| standard == *name)
        };
        let cause = run.exception.as_deref().filter(is_standard).or(run.signal().map(|(name, _)| name));
        let unparsed =
            |path: &String| Some((path.clone(), bed.language.syntax(work.text(path).as_bytes())?.first_error().ok()??));
        match (failure.verdict, cause) {
            _ if failure.origin == Origin::Sample || !hints.is_empty() => {}
            (Verdict::RE, Some(name))
                if name.starts_with("Syntax")
                    && let Some((path, line)) =
                        work.own.iter().filter(|path| bed.is_source(path)).find_map(unparsed) =>
            {
                hints.push(hint("broken-file", format!("{path} has a syntax error at line {line}.")));
            }
            (Verdict::RE, Some(name)) => {
                hints.push(hint("crash", format!("It crashes on a hidden test, with {name}.")))
            }
            _ => {}
        }
        hints
    }
}
