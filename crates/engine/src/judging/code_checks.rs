//! Makes the checks that earn points beside the tests. Whatever keeps one from being made is never held against the program.

use std::collections::BTreeMap;

use judge_languages::native::LEAK_FINDER;
use judge_languages::{Compiled, Job, Project, Workshop, is_header, known};
use judge_model::{Blob, CheckOutcome, CodeCheck, Error, Files, Invocation, Verdict, catch_fault};
use judge_problem::{Origin, Problem, Test};
use judge_sandbox::host::{self, Access};

use crate::build::{Bench, BuildPlan};
use crate::cache::{unusable, write_public};
use crate::running::sanitizing::roomy;
use crate::{Built, Judging, Mode, Program, Source, Variant};

/// A program that is this often too slow for its sanitizers is tried on no more tests.
const MOST_TIMEOUTS: usize = 3;
/// Of a compiler's or a style checker's complaints: enough to start mending, without burying the feedback.
const MOST_LINES: usize = 20;

/// For what says nothing of the hidden tests.
fn first_lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.take(MOST_LINES).collect::<Vec<&str>>().join("\n")
}

impl Judging {
    /// `source` is the submission as it was handed in, and `program` is its build.
    pub fn check_code(
        &self,
        check: &CodeCheck,
        source: &Source,
        program: &Program,
        tests: &[Test],
    ) -> Result<CheckOutcome, Error> {
        let settings = &source.language.settings;
        let outcome = match check {
            CodeCheck::Style { command, files } => style(source, program, command, files),
            CodeCheck::Sanitizers if settings.sanitize.is_none() => Ok(CheckOutcome::Passed),
            CodeCheck::Warnings if settings.strict.is_none() => Ok(CheckOutcome::Passed),
            CodeCheck::Warnings
                if program
                    .source
                    .interface
                    .project()
                    .and_then(|project| project.testing())
                    .is_some_and(|testing| testing.takes_flags) =>
            {
                warnings(source, program)
            }
            _ if program.examination.is_some() => {
                Err(Error::problem("the judge cannot add flags to the build of these unit tests".into()))
            }
            _ if program.source.project == Some(Project::Make) => {
                Err(Error::problem("the judge cannot add flags to a Makefile's build".into()))
            }
            CodeCheck::Sanitizers => self.sanitizers(program, tests),
            CodeCheck::Warnings => warnings(source, program),
        };
        Ok(catch_fault(outcome)?.unwrap_or_else(|fault| CheckOutcome::Unknown(fault.message)))
    }

    fn sanitizers(&self, program: &Program, tests: &[Test]) -> Result<CheckOutcome, Error> {
        let problem = self.problem();
        let runner = self.test_runner()?;
        let language = &program.source.language;
        let limits = roomy(&problem.limits);
        if let Some(hello) = &language.settings.hello {
            let known_good = with_all_checks(program, &Source::of_text("hello", language.clone(), hello)?, problem)?;
            let run = known_good.run(&Invocation::reading(&Blob::empty()), &limits.patient(), Mode::Once)?;
            if run.failure.is_some() {
                return Err(Error::machine(format!(
                    "the sanitizers do not work on this machine: {}\n{}",
                    run.detail(),
                    run.stderr
                )));
            }
        }
        let checked = with_all_checks(program, &program.source, problem)?;
        let mut timeouts = 0;
        for test in tests {
            let checked_run = runner.try_fairly(&checked, test, &limits)?;
            if let Some(report) = checked.report_in(&checked_run.run) {
                let detail = format!("{report}, on {}", test.name);
                let public = match test.origin {
                    Origin::Sample => detail.clone(),
                    _ => "it leaks memory or does something undefined on a hidden test".into(),
                };
                return Ok(CheckOutcome::Failed { detail, public });
            }
            timeouts += usize::from(checked_run.verdict == Verdict::TLE);
            if timeouts == MOST_TIMEOUTS {
                break;
            }
        }
        Ok(CheckOutcome::Passed)
    }
}

/// A source built with sanitizers and the leak finder. A function's arguments and result are not its to free.
fn with_all_checks(like: &Program, source: &Source, problem: &Problem) -> Result<Program, Error> {
    let engine = &like.engine;
    let mut source = source.clone();
    let lacking = |why: &str| Error::machine(format!("it cannot be built with sanitizers: {why}"));
    if problem.interface.function.is_none()
        && let Some(flags) = source.language.settings.leaks.clone()
    {
        let object = engine.object_file(&LEAK_FINDER);
        source
            .files
            .insert(LEAK_FINDER.name.into(), object.ok_or_else(|| lacking("the leak finder cannot be compiled"))?);
        source.add_flags(&flags);
    }
    let mut plan = engine.plan(&source, &problem.rules, Variant::Sanitized)?;
    // Other flags bring other warnings.
    plan.flags.retain(|flag| !flag.starts_with("-Werror"));
    match engine.program(plan, &problem.rules)? {
        Built::Program(program) => Ok(*program),
        Built::Rejected(error) => Err(lacking(&error.message)),
    }
}

/// Only warnings about the student's own files count.
fn warnings(source: &Source, program: &Program) -> Result<CheckOutcome, Error> {
    let mut plan = BuildPlan { variant: Variant::Twin, ..program.plan.clone() };
    plan.flags.retain(|flag| known(|lore| lore.flags_that_silence_warnings).all(|silencing| flag != silencing));
    plan.source.add_flags(source.language.settings.strict.iter().flatten());
    let built = match &source.language.settings.strict {
        Some(flags) if program.examination.is_some() => {
            program.engine.build_in_project(&program.source, &program.rule_set, flags)?
        }
        _ => program.engine.program(plan, &program.rule_set)?,
    };
    let Built::Rejected(error) = built else { return Ok(CheckOutcome::Passed) };
    if error.at_limit {
        return Err(Error::machine(error.message));
    }
    let names: Vec<String> =
        source.listing().iter().map(|(name, _)| regex::escape(&judge_files::file_name(name.as_ref()))).collect();
    let in_students_file = regex::Regex::new(&format!(r"^(?:\S*/)?(?:{})[:(]\d+", names.join("|")))
        .map_err(|error| Error::machine(error.to_string()))?;
    // A driver calls one function, which leaves the student's own `main` unused.
    let is_uncalled = |line: &str| {
        program.source.interface.function.is_some()
            && known(|lore| lore.unused_functions).any(|words| line.contains(words))
    };
    let is_remark = |line: &str| known(|lore| lore.remarks).any(|words| line.contains(words));
    let message = error.message.replace("error: ", "warning: ").replace("-Werror=", "-W");
    let mut lines = message
        .lines()
        .filter(|line| in_students_file.is_match(line) && !is_remark(line) && !is_uncalled(line))
        .peekable();
    if lines.peek().is_none() {
        return Ok(CheckOutcome::Passed);
    }
    let detail = first_lines(lines);
    Ok(CheckOutcome::Failed { public: detail.clone(), detail })
}

/// The command also gets a blank file, by which a broken one is told from a strict one.
fn style(
    source: &Source,
    program: &Program,
    command: &[String],
    teachers: &BTreeMap<String, String>,
) -> Result<CheckOutcome, Error> {
    let files: Files = source.listing().into_iter().map(|(name, blob)| (name.into(), blob.clone())).collect();
    // It has a name of its own, so that no complaint which names its file is the same for both.
    let extension = source.own_name().rsplit_once('.').map_or("", |(_, extension)| extension);
    let blank_name = format!("blank_file.{extension}");
    let blank = Files::from([(blank_name.clone(), Blob::empty())]);
    Ok(CheckOutcome::Linted {
        complaint: lint(files, source.own_name(), program, command, teachers)?,
        of_blank_file: lint(blank, &blank_name, program, command, teachers)?,
    })
}

/// What the command says against some files. It is run as a compiler is: in a box that has the language's toolchain and
/// the system's programs.
fn lint(
    mut files: Files,
    main: &str,
    program: &Program,
    command: &[String],
    teachers: &BTreeMap<String, String>,
) -> Result<Option<String>, Error> {
    let engine = &program.engine;
    let tools = &program.plan.tools;
    let is_code = |name: &&String| *name == main || engine.languages.of_file(name).is_some() || is_header(name);
    let students_files: Vec<String> = files
        .keys()
        .filter(|name| is_code(name) && !teachers.contains_key(*name))
        .map(|name| format!("./{name}"))
        .collect();
    files.extend(teachers.iter().map(|(name, text)| (name.clone(), Blob::from_bytes(text.clone().into_bytes()))));
    let words =
        command.iter().flat_map(|word| if word == "{files}" { students_files.clone() } else { vec![word.clone()] });
    // The shell turns the two statuses that mean "cannot be started" into a file, which no message can imitate.
    let wrapper = r#"rm -f "$0"; "$@"; status=$?; case $status in 126 | 127) : >"$0" ;; esac; exit $status"#;
    let arguments: Vec<String> =
        ["/bin/sh", "-c", wrapper, ".not-started"].map(String::from).into_iter().chain(words).collect();
    let (_workspace, (ended, is_missing)) = engine.cache.in_temporary(|workspace| {
        for (name, file) in files.iter().filter_map(|(name, file)| Some((judge_files::inner_path(name)?, file))) {
            let path = workspace.join(name);
            write_public(&path, &file.bytes()?)?;
            judge_model::Located::at(host::grant(&path, Access::ReadAndRun), "write", &path).map_err(unusable)?;
        }
        let environment: Vec<String> =
            known(|lore| lore.safe_environment).map(|(name, value)| format!("{name}={value}")).collect();
        let bench = Bench { compiler: &engine.compiler, language: &program.source.language, tools };
        let ended = bench.run(Job { environment, ..Job::new(&arguments, workspace) })?;
        Ok((ended, workspace.join(".not-started").exists()))
    })?;
    match ended {
        Compiled::Done => Ok(None),
        Compiled::Failed(error) if is_missing || error.at_limit => Err(Error::machine(format!(
            "the command cannot be run. It must be among the system's programs or beside the language's own: {}",
            error.message.trim_start_matches(".not-started: ")
        ))),
        Compiled::Failed(error) => Ok(Some(first_lines(error.message.lines()))),
    }
}
