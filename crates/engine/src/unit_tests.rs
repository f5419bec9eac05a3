//! Runs the teacher's unit tests, each in a process of its own, and reads the outcome from JUnit XML.
//!
//! A test passes only if a report says that it ran and passed. So a submission gains nothing by what it prints, or by exiting.

use std::collections::HashSet;
use std::path::Path;

use judge_files::{decode, file_name};
use judge_model::{Blob, Error, Invocation, Limits, Verdict};
use judge_problem::{Framework, Interface, Problem, Test};
use rayon::prelude::*;
use roxmltree::{Document, Node};
use serde_json::json;

use crate::source::Driver;
use crate::{Mode, Program, Run, Source};

/// Where in the working folder a framework writes its report.
pub(crate) const REPORT: &str = "judge-report.xml";
const LARGEST_REPORT: usize = 16 << 20;
/// How much of a failure's message is kept, in characters.
const LONGEST_MESSAGE: usize = 300;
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

fn text(content: String) -> Blob {
    Blob::from_bytes(content.into_bytes())
}

/// Adds the script that starts a Python driver or unit test. `imports` are the modules that the teacher's files ask for.
pub(crate) fn with_python_start(
    mut source: Source,
    interface: &Interface,
    imports: &[String],
    driver: Option<&String>,
) -> Source {
    let kind = match (&interface.unit_tests, driver) {
        (Some(Framework::Pytest), _) => "pytest",
        (Some(Framework::Unittest), _) => "unittest",
        (_, Some(_)) => "driver",
        (_, None) => return source,
    };
    let mut modules: Vec<&str> = imports.iter().filter_map(|path| path.split('/').next()).collect();
    modules.sort_unstable();
    modules.dedup();
    modules.retain(|module| {
        !source.files.keys().any(|path| file_name(path.as_ref()) == format!("{module}.py") && path != source.main())
    });
    let call = json!([kind, source.main(), modules, driver.map_or("", String::as_str)]);
    source.files.insert(
        "judge_start.py".into(),
        text(format!("{}\n\nmain(*{call})\n", include_str!("drivers/judge_start.py"))),
    );
    source.driver =
        Some(Driver { compiled: source.compiled.clone(), start: Some("judge_start.py".into()), ..Driver::default() });
    source
}

/// Readies a source for a framework. The inner error is for one that the framework cannot test.
pub(crate) fn with_framework(source: &Source, framework: &Framework) -> Result<Result<Source, String>, Error> {
    let (mut source, title) = (source.clone(), source.language.title());
    match framework {
        Framework::Junit if source.language.name == "java" => {
            let mut jars: Vec<String> = source.files.keys().filter(|path| path.ends_with(".jar")).cloned().collect();
            if !jars.iter().any(|jar| jar.contains("junit")) {
                let system = SYSTEM_JARS.map(|name| format!("/usr/share/java/{name}.jar"));
                if !Path::new(&system[0]).exists() {
                    let remedy = "Install it (apt install junit5), or put junit-platform-console-standalone's jar among the problem's `provide`";
                    return Err(Error::machine(format!("the unit tests need JUnit 5. {remedy}")));
                }
                jars.extend(system);
            }
            source.files.insert("JudgeJunit.java".into(), text(include_str!("drivers/JudgeJunit.java").into()));
            let compiled = [source.compiled.clone(), vec!["JudgeJunit.java".into()]].concat();
            let flags = vec!["-cp".into(), jars.join(":")];
            source.driver = Some(Driver { compiled, flags, class: Some("JudgeJunit"), jars, ..Driver::default() });
            return Ok(Ok(source));
        }
        Framework::Junit => return Ok(Err(format!("the unit tests are for Java, and this is {title}"))),
        Framework::Pytest | Framework::Unittest if source.driver.is_none() => {
            return Ok(Err(format!("the unit tests are for Python, and this is {title}")));
        }
        Framework::Command(words)
            if !words.iter().any(|word| word == "{program}") && source.language.settings.compiler.is_some() =>
        {
            source.driver = Some(Driver::default());
        }
        _ => {}
    }
    source.data = source.code().files.into_iter().filter(|(path, _)| path != "judge_start.py").collect();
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

/// A Python trace without the lines of the test's file, if it failed in loading. They may be those of other, hidden tests.
fn without_loading_lines(trace: &str, test: &str) -> String {
    let file = test.split_once("::").map_or("\0".into(), |(path, _)| file_name(path.as_ref()));
    let is_loading = trace.lines().any(|line| line.contains(&file) && line.ends_with("in <module>"));
    let mut is_quoting = false;
    let keeps = |line: &&str| {
        is_quoting = is_loading && if line.starts_with("    ") { is_quoting } else { line.contains(&file) };
        !(is_quoting && line.starts_with("    "))
    };
    trace.lines().filter(keeps).collect::<Vec<&str>>().join("\n")
}

/// A compiler's message without the lines that it quotes from the teacher's files, which hold the hidden tests.
pub(crate) fn without_teachers_lines(message: &str, problem: &Problem) -> String {
    let texts: Vec<String> =
        problem.included.values().flatten().filter_map(|(_, file)| Some(decode(&file.bytes().ok()?))).collect();
    let theirs: HashSet<&str> =
        texts.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| line.len() > 1).collect();
    let mut was_quoted = false;
    let keeps = |line: &&str| {
        // GCC, Clang and rustc put the line's number and a bar in front.
        let code = crate::languages::first_match(Some(r"^[\s\d]*\|(.*)"), line).unwrap_or(line).trim();
        was_quoted = theirs.contains(code) || was_quoted && code.starts_with(['^', '~']);
        !was_quoted
    };
    message.lines().filter(keeps).collect::<Vec<&str>>().join("\n")
}

/// Gives a run the outcome that its report has for a test.
pub(crate) fn ruled(framework: &Framework, test: &str, mut run: Run) -> Run {
    run.stderr = without_loading_lines(&run.stderr, test);
    let text = report_of(&run).unwrap_or_default();
    // A framework may exit with any status once it has written its report.
    let has_ended =
        run.failure.is_none_or(|verdict| verdict == Verdict::RE) && matches!(run.ending, crate::Ending::Exited(_));
    let report = Document::parse(text.trim_start()).ok().filter(|_| has_ended);
    let is_meant = |case: &Node<'_, '_>| {
        let [class, name] = ["classname", "name"].map(|key| case.attribute(key).unwrap_or_default());
        !matches!(framework, Framework::Command(_)) || name == test || format!("{class}.{name}") == test
    };
    let own: Vec<Node<'_, '_>> = report.iter().flat_map(cases).filter(is_meant).collect();
    if own.is_empty() {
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
    let Some(fault) = own.iter().flat_map(Node::children).find(is_fault) else { return run };
    let trace = &without_loading_lines(fault.text().unwrap_or_default().trim(), test);
    // pytest has one message for whatever keeps a file from loading, and marks the cause with an E.
    let cause = trace.lines().rev().find_map(|line| line.strip_prefix("E   "));
    let message = fault
        .attribute("message")
        .filter(|own| *own != "collection failure")
        .or(cause)
        .unwrap_or(trace)
        .lines()
        .next()
        .unwrap_or_default();
    let message: String = message.chars().take(LONGEST_MESSAGE).collect();
    // pytest calls any exception a failure.
    let thrown = crate::languages::first_match(Some(r"^[\w.]*(?:Error|Exception)\b"), &message)
        .is_some_and(|name| !name.contains("Assert"));
    let folder = crate::languages::first_match(Some(r"/\S*/v1/scratch/[^/]+/[^/]+/"), trace).unwrap_or("\0");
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

    /// Fails if pytest is not installed. This runs nothing of the submission's.
    pub(crate) fn check_framework(&self, limits: &Limits) -> Result<(), Error> {
        let run = self.run_as_given(&Invocation::reading(&Blob::empty()), &limits.patient(), Mode::Once)?;
        match run.failure {
            None => Ok(()),
            Some(_) => Err(Error::machine(format!(
                "the unit tests need pytest, and {} cannot start it. Install it (python3 -m pip install pytest):\n{}",
                self.source.language.title(),
                run.stderr.lines().last().unwrap_or_default()
            ))),
        }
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
            names.extend(case.attribute("name").map(String::from).filter(|name| !names.contains(name)));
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
        let run = ruled(framework, test.arguments.unit_test.as_deref().unwrap_or_default(), run);
        let said = format!("{}\n{}", run.detail(), run.stderr);
        run.failure.map_or(Ok(()), |_| {
            Err(Error::problem(format!(
                "the reference {name} fails the unit test {}. Fix whichever is wrong: {}",
                test.name,
                said.trim()
            )))
        })
    };
    tests.par_iter().try_for_each(check)?;
    Ok(tests)
}
