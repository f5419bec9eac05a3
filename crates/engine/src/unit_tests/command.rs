//! Runs a teacher's own command for unit tests, and reads the outcome from the JUnit XML that it writes.
//!
//! A test passes only if the report says that it ran and passed. So a submission gains nothing by what it prints, or by exiting.

use std::collections::HashSet;

use judge_files::decode;
use judge_languages::{Driver, first_match};
use judge_model::{Blob, Error, Invocation, Limits, Verdict};
use judge_problem::{Problem, Test};
use rayon::prelude::*;
use roxmltree::{Document, Node};

use crate::{Mode, Program, Run, Source};

/// Where in the working folder a framework writes its report.
const REPORT: &str = "judge-report.xml";
const LARGEST_REPORT: usize = 16 << 20;
/// How much of a failure's message is kept, in characters.
const LONGEST_MESSAGE: usize = 300;

/// Readies a source for a command.
pub(crate) fn with_command(source: &Source, words: &[String]) -> Source {
    let mut source = source.clone();
    // Such a command builds the program itself.
    if !words.iter().any(|word| word == "{program}") && source.language.settings.compiler.is_some() {
        source.driver = Some(Driver::default());
    }
    source.data = source.code().files;
    if let Some(start) = source.driver.as_ref().and_then(|driver| driver.start.as_ref()) {
        source.data.remove(start);
    }
    source
}

/// The command that runs the tests, given the one that starts the program.
pub(crate) fn filled(words: &[String], program: &[String]) -> Vec<String> {
    let expand =
        |word: &String| if word == "{program}" { program.to_vec() } else { vec![word.replace("{report}", REPORT)] };
    ["/usr/bin/env".into()].into_iter().chain(words.iter().flat_map(expand)).collect()
}

/// Some frameworks write a message's control characters as they are, which XML does not allow.
fn report_of(run: &Run) -> Option<String> {
    let text = decode(&run.collected.get(REPORT)?.head(LARGEST_REPORT).ok()?);
    let forbidden = judge_languages::compiled(
        r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]|&#(?:x0*1?[\da-fA-F]|0*[12]?\d|0*3[01]);",
    )?;
    Some(forbidden.replace_all(&text, " ").into())
}

fn cases<'a>(report: &'a Document<'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    report.descendants().filter(|node| node.has_tag_name("testcase"))
}

/// A compiler's message without the lines that it quotes from the teacher's files, which hold the hidden tests.
pub(crate) fn without_teachers_lines(message: &str, problem: &Problem) -> String {
    let texts: Vec<String> =
        problem.included.values().flatten().filter_map(|(_, file)| Some(decode(&file.bytes().ok()?))).collect();
    let theirs: HashSet<&str> =
        texts.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| line.len() > 1).collect();
    let mut was_quoted = false;
    let keeps = |line: &&str| {
        // Many compilers put the line's number and a bar in front.
        let code = first_match(r"^[\s\d]*\|(.*)", line).unwrap_or(line).trim();
        was_quoted = theirs.contains(code) || was_quoted && code.starts_with(['^', '~']);
        !was_quoted
    };
    message.lines().filter(keeps).collect::<Vec<&str>>().join("\n")
}

/// Gives a run the outcome that its report has for a test.
pub(crate) fn with_reported_outcome(test: &str, mut run: Run) -> Run {
    let text = report_of(&run).unwrap_or_default();
    // A framework may exit with any status once it has written its report.
    let has_ended =
        run.failure.is_none_or(|verdict| verdict == Verdict::RE) && matches!(run.ending, crate::Ending::Exited(_));
    let report = match Document::parse(text.trim_start()) {
        Err(why)
            if has_ended && text.trim_end().ends_with("</testsuites>")
                || run.failure.is_none() && text.trim_end().ends_with('>') && text.contains("</") =>
        {
            return run.failing(Verdict::JE, format!("the report of the unit tests cannot be read: {why}"));
        }
        parsed => parsed.ok().filter(|_| has_ended),
    };
    let is_meant = |case: &Node<'_, '_>| {
        let [class, name] = ["classname", "name"].map(|key| case.attribute(key).unwrap_or_default());
        name == test || format!("{class}.{name}") == test
    };
    let meant: Vec<Node<'_, '_>> = report.iter().flat_map(cases).filter(is_meant).collect();
    if meant.is_empty() {
        return if run.failure.is_some() {
            run
        } else {
            run.failing(Verdict::RE, "it ended before the test had a result".into())
        };
    }
    run.failure = None;
    run.exception = None;
    run.thread_failure = None;
    let is_fault = |node: &Node<'_, '_>| ["failure", "error", "skipped"].contains(&node.tag_name().name());
    let Some(fault) = meant.iter().flat_map(Node::children).find(is_fault) else { return run };
    let trace = fault.text().unwrap_or_default().trim();
    let message = fault.attribute("message").unwrap_or(trace).lines().next().unwrap_or_default();
    let message: String = message.chars().take(LONGEST_MESSAGE).collect();
    // Some frameworks call any exception a failure.
    let thrown = first_match(r"^[\w.]*(?:Error|Exception)\b", &message).is_some_and(|name| !name.contains("Assert"));
    let folder = first_match(r"/\S*/v1/scratch/[^/]+/[^/]+/", trace).unwrap_or("\0");
    run.stderr = format!("{}\n{}", run.stderr.trim_end(), trace.replace(folder, "")).trim().into();
    match fault.tag_name().name() {
        "skipped" => run.failing(Verdict::WA, format!("the test was skipped: {message}")),
        "failure" if !thrown => run.failing(Verdict::WA, message),
        _ => run.failing(Verdict::RE, message),
    }
}

impl Program {
    /// Runs the command on the test that an invocation's argument names, or on all tests.
    pub(crate) fn run_test_command(&self, invocation: &Invocation, limits: &Limits, mode: Mode) -> Result<Run, Error> {
        let invocation =
            Invocation { files: self.source.data.clone(), collect: vec![REPORT.into()], ..invocation.clone() };
        if self.template.iter().any(|word| word.contains("{test}")) {
            return self.run_as_given(&invocation, limits, mode);
        }
        let mut whole = judge_model::lock(&self.whole_run);
        let run = whole.take().map_or_else(|| self.run_as_given(&invocation, limits, mode), Ok)?;
        Ok(whole.insert(run).clone())
    }
}

/// A command's tests. A reference, if there is one, must pass them all, and names them if the problem does not.
pub(crate) fn tests(problem: &Problem, reference: Option<&Program>) -> Result<Vec<Test>, Error> {
    let (Some(reference), Some(settings)) = (reference, &problem.unit_tests) else { return Ok(problem.tests.clone()) };
    let mut tests = problem.tests.clone();
    let limits = problem.limits.patient();
    let name = &reference.source.name;
    if tests.is_empty() {
        let run = reference.run(&Invocation::reading(&Blob::empty()), &limits, Mode::Once)?;
        let text = report_of(&run).unwrap_or_default();
        let mut names: Vec<String> = Vec::new();
        for case in Document::parse(text.trim_start())
            .iter()
            .flat_map(cases)
            .filter(|case| case.children().all(|child| !child.has_tag_name("skipped")))
        {
            if let Some(name) = case.attribute("name").map(String::from)
                && !names.contains(&name)
            {
                names.push(name);
            }
        }
        if names.is_empty() {
            let said = format!("{}\n{}", run.detail(), run.stderr);
            return Err(Error::problem(format!(
                "with the reference {name}, the `command` of the unit tests reports no test. Check it:\n{}",
                said.trim()
            )));
        }
        tests = settings
            .named(&names)
            .map_err(|why| Error::usage("config", format!("in `unit_tests` of `{}`, {why}", problem.name)))?;
    }
    let check = |test: &Test| {
        let run = reference.run(&test.invocation(), &limits, Mode::Once)?;
        let run = with_reported_outcome(test.arguments.unit_test.as_deref().unwrap_or_default(), run);
        if run.failure.is_none() {
            return Ok(());
        }
        let said = format!("{}\n{}", run.detail(), run.stderr);
        Err(Error::problem(format!(
            "the reference {name} fails the unit test {}. Fix whichever is wrong: {}",
            test.name,
            said.trim()
        )))
    };
    tests.par_iter().try_for_each(check)?;
    Ok(tests)
}
