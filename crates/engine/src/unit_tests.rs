//! Runs the teacher's unit tests, each in a process of its own, and reads the outcome from JUnit XML.
//!
//! A test passes only if a report says that it ran and passed. So a submission gains nothing by what it prints, or by exiting.

use std::collections::HashSet;

use judge_files::decode;
use judge_languages::{Driver, UnitTesting, built_ins, first_match};
use judge_model::{Blob, Error, Invocation, Limits, Verdict};
use judge_problem::{Framework, Problem, Test};
use rayon::prelude::*;
use roxmltree::{Document, Node};

use crate::{Mode, Program, Run, Source};

/// Where in the working folder a framework writes its report.
pub(crate) const REPORT: &str = "judge-report.xml";
const LARGEST_REPORT: usize = 16 << 20;
/// How much of a failure's message is kept, in characters.
const LONGEST_MESSAGE: usize = 300;

/// That of every language, since a teacher's own command may run any framework.
fn all_unit_testing() -> impl Iterator<Item = &'static UnitTesting> {
    built_ins().filter_map(|built_in| built_in.unit_testing)
}

/// Readies a source for a framework. The inner error is for one that the framework cannot test.
pub(crate) fn with_framework(source: &Source, framework: &Framework) -> Result<Result<Source, String>, Error> {
    let mut source = source.clone();
    match framework {
        Framework::Known(id) => {
            let Some(known) = source.language.unit_testing().and_then(|testing| testing.framework(id)) else {
                let wanted = all_unit_testing().find(|testing| testing.framework(id).is_some());
                let wanted = wanted.map_or(id.as_str(), |testing| testing.title);
                return Ok(Err(format!("the unit tests are for {wanted}, and this is {}", source.language.title())));
            };
            if let Some(prepare) = known.prepare {
                let mut kit = source.kit();
                prepare(&mut kit)?;
                return Ok(Ok(source.with_kit(kit)));
            }
        }
        // Such a command builds the program itself.
        Framework::Command(words) => {
            if !words.iter().any(|word| word == "{program}") && source.language.settings.compiler.is_some() {
                source.driver = Some(Driver::default());
            }
        }
    }
    source.data = source.code().files;
    if let Some(start) = source.driver.as_ref().and_then(|driver| driver.start.as_ref()) {
        source.data.remove(start);
    }
    Ok(Ok(source))
}

/// The command that runs the tests, given the one that starts the program.
pub(crate) fn command(framework: &Framework, program: Vec<String>) -> Vec<String> {
    let Framework::Command(words) = framework else { return [program, vec![REPORT.into(), "{test}".into()]].concat() };
    let expand =
        |word: &String| if word == "{program}" { program.clone() } else { vec![word.replace("{report}", REPORT)] };
    ["/usr/bin/env".into()].into_iter().chain(words.iter().flat_map(expand)).collect()
}

fn report_of(run: &Run) -> Option<String> {
    Some(decode(&run.collected.get(REPORT)?.head(LARGEST_REPORT).ok()?))
}

fn cases<'a>(report: &'a Document<'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    report.descendants().filter(|node| node.has_tag_name("testcase"))
}

/// A trace without what it quotes of other tests, which may be hidden.
fn tidied(trace: &str, test: &str) -> String {
    all_unit_testing().filter_map(|testing| testing.tidy_trace).fold(trace.into(), |trace, tidy| tidy(&trace, test))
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
pub(crate) fn with_reported_outcome(framework: &Framework, test: &str, mut run: Run) -> Run {
    run.stderr = tidied(&run.stderr, test);
    let text = report_of(&run).unwrap_or_default();
    // A framework may exit with any status once it has written its report.
    let has_ended =
        run.failure.is_none_or(|verdict| verdict == Verdict::RE) && matches!(run.ending, crate::Ending::Exited(_));
    let report = if has_ended { Document::parse(text.trim_start()).ok() } else { None };
    let is_meant = |case: &Node<'_, '_>| {
        let [class, name] = ["classname", "name"].map(|key| case.attribute(key).unwrap_or_default());
        !matches!(framework, Framework::Command(_)) || name == test || format!("{class}.{name}") == test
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
    let trace = &tidied(fault.text().unwrap_or_default().trim(), test);
    let stated = fault.attribute("message");
    let cause = all_unit_testing().find_map(|testing| testing.cause?(stated, trace));
    let message = cause.or(stated).unwrap_or(trace).lines().next().unwrap_or_default();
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
    /// Runs the framework on the test that an invocation's argument names, or on all tests.
    pub(crate) fn run_unit_test(&self, invocation: &Invocation, limits: &Limits, mode: Mode) -> Result<Run, Error> {
        let invocation =
            Invocation { files: self.source.data.clone(), collect: vec![REPORT.into()], ..invocation.clone() };
        if self.template.iter().any(|word| word.contains("{test}")) {
            return self.run_as_given(&invocation, limits, mode);
        }
        let mut whole = judge_model::lock(&self.whole_run);
        let run = whole.take().map_or_else(|| self.run_as_given(&invocation, limits, mode), Ok)?;
        Ok(whole.insert(run).clone())
    }

    /// Fails if a framework is not installed. This runs nothing of the submission's.
    pub(crate) fn check_framework(&self, framework: &judge_languages::Framework, limits: &Limits) -> Result<(), Error> {
        let run = self.run_as_given(&Invocation::reading(&Blob::empty()), &limits.patient(), Mode::Once)?;
        if run.failure.is_none() {
            return Ok(());
        }
        Err(Error::machine(format!(
            "the unit tests need {}, and {} cannot start it. Install it ({}):\n{}",
            framework.title,
            self.source.language.title(),
            framework.install.unwrap_or_default(),
            run.stderr.lines().last().unwrap_or_default()
        )))
    }
}

/// A problem's unit tests. A reference, if there is one, must pass them all, and names those of a command that lists none.
pub(crate) fn tests(problem: &Problem, reference: Option<&Program>) -> Result<Vec<Test>, Error> {
    let (Some(reference), Some(framework), Some(settings)) =
        (reference, &problem.interface.unit_tests, &problem.unit_tests)
    else {
        return Ok(problem.tests.clone());
    };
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
        let run = with_reported_outcome(framework, test.arguments.unit_test.as_deref().unwrap_or_default(), run);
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
