//! Has a problem's framework list its tests, on the teacher's files alone.

use std::borrow::Cow;

use judge_languages::testing::{Status, Survey, UnitTesting, Work};
use judge_languages::{compiled, first_match};
use judge_model::{Blob, Error, Files, Key, UsageError, catch_fault};
use judge_problem::{Problem, Reference, Tool};

use super::TestBed;
use super::redacting::Outlined;
use super::sitting::Sitting;
use crate::Engine;

/// Of a framework's complaint.
const MOST_LINES: usize = 25;
/// Only whether most of these stand in comments matters, so neither pattern need find them all.
const ASSERTION: &str = r"\b(?:assert\w*(?:\.\w+)?!?|expect|(?:REQUIRE|CHECK|EXPECT|ASSERT)\w*|t\.(?:Error|Fatal)f?)\(|(?m:^[\s#]*assert .*[=(])";
const COMMENT: &str = r"(?m)^[ \t]*(?://|#).*|^[ \t]*/\*(?s:.*?)\*/";

/// The problem with its tests, if it has a project.
pub(crate) fn settled<'a>(engine: &Engine, problem: &'a Problem) -> Result<Cow<'a, Problem>, Error> {
    let mut problem = Cow::Borrowed(problem);
    if let Some(found) = survey(engine, &problem)? {
        problem.to_mut().adopt_survey(found)?;
    }
    Ok(problem)
}

fn reference_files(engine: &Engine, problem: &Problem) -> Result<Option<Files>, Error> {
    Ok(match &problem.reference {
        Some(Reference::Program(Tool::Path(folder))) if folder.is_dir() => {
            Some(judge_problem::read_project(folder).map_err(|why| UsageError::new("problem", why))?)
        }
        Some(Reference::Program(tool)) => Some(engine.tool_source("reference", tool)?.code().files),
        _ => None,
    })
}

/// `None` for a problem that has no project, or has had its survey.
pub(crate) fn survey(engine: &Engine, problem: &Problem) -> Result<Option<Survey>, Error> {
    let Some(project) = problem.interface.project().filter(|project| project.survey.is_none()) else { return Ok(None) };
    let Some(testing) = project.testing() else { return Ok(Some(Survey::default())) };
    let files = problem.included.get("default").cloned().unwrap_or_default();
    let bed = TestBed::new(engine, project, &files, None, &problem.rules)?;
    let reference = reference_files(engine, problem)?;
    let mut key = engine
        .compiler
        .toolchain_key(&bed.language, &bed.tools)?
        .with(bed.starter.key()?.name())
        .with_all(problem.choice_of_tests());
    for (path, file) in reference.iter().flatten() {
        key = key.with(path).with(file.hash()?).with_value(&problem.limits);
    }
    if let Some(known) = recall(engine, &key) {
        return Ok(Some(known));
    }
    engine.context.status(format!("listing the unit tests of {}", problem.name));
    let mut survey = testing.harness.survey(&bed.bench(), &bed.starter)?;
    let mut work = Work::clone(&bed.starter);
    if let Some(files) = &reference {
        work = TestBed { survey: survey.clone().into(), ..bed.clone() }.place(files)?.work;
        let again = testing.harness.survey(&bed.bench(), &work)?;
        let lack = again
            .wanted
            .first()
            .map(|name| format!("they use `{name}`, which is neither installed nor in the reference. Install it"));
        survey = Survey { wanted: survey.wanted, has_reference: true, failure: again.failure.or(lack), ..again };
    }
    note_what_sources_say(&bed, testing, &mut survey)?;
    check(problem, &survey)?;
    problem.choose_tests(&mut survey)?;
    if !problem.lists_tests() {
        check_assertions(problem, &bed.starter, testing)?;
    }
    if reference.is_some() {
        try_reference(&bed, problem, work, &mut survey)?;
    } else if !problem.lists_tests() && passes_as_it_is(&bed, problem, &survey)? {
        return Err(Error::problem(format!(
            "the project of `{}` passes all its tests as it is, so they may check nothing that students write. If it is your \
            solution, name it as the `reference` too. If not, name a copy of the project with the tests that count",
            problem.name
        )));
    }
    // What is wanted may be a package that has been installed by the next time.
    if survey.wanted.is_empty() || survey.has_reference {
        engine.cache.remember(
            "surveys",
            &key.name(),
            &Blob::from_bytes(serde_json::to_vec(&survey).unwrap_or_default()),
        );
    }
    Ok(Some(survey))
}

fn recall(engine: &Engine, key: &Key) -> Option<Survey> {
    serde_json::from_slice(&engine.cache.recall("surveys", &key.name())?.bytes().ok()?).ok()
}

fn check(problem: &Problem, survey: &Survey) -> Result<(), Error> {
    let name = &problem.name;
    if let Some(why) = &survey.failure {
        let why = Vec::from_iter(why.lines().take(MOST_LINES)).join("\n");
        let remedy = if survey.has_reference {
            ""
        } else {
            "\nIf they need a solution in order to load, give the problem a `reference`."
        };
        return Err(Error::problem(format!("the unit tests of `{name}` cannot be listed: {why}{remedy}")));
    }
    Ok(())
}

/// Courses give out tests whose bodies students are to uncomment. As they stand, anything passes them.
fn check_assertions(problem: &Problem, starter: &Work, testing: &UnitTesting) -> Result<(), Error> {
    let (Some(assertion), Some(comment)) = (compiled(ASSERTION), compiled(COMMENT)) else { return Ok(()) };
    let (mut live, mut commented) = (0, 0);
    let mut example = None;
    for path in starter.test_files(testing).into_iter().filter(|path| starter.is_teachers(path)) {
        let text = starter.starter_text(path);
        let within: usize = comment.find_iter(&text).map(|found| assertion.find_iter(found.as_str()).count()).sum();
        live += assertion.find_iter(&comment.replace_all(&text, "")).count();
        commented += within;
        example = example.max(Some((within, path)));
    }
    match example {
        Some((_, path)) if commented > live.max(2) => Err(Error::problem(format!(
            "most assertions of `{}` are commented out, as in {path}. If students are to switch them on, name a copy of the \
            project in which they are on. If not, list the tests that count in `tests`",
            problem.name
        ))),
        _ => Ok(()),
    }
}

/// A test whose first statement skips it is the teacher's to skip, and one in a file that students are given is no secret.
fn note_what_sources_say(bed: &TestBed, testing: &UnitTesting, survey: &mut Survey) -> Result<(), Error> {
    for path in bed.starter.test_files(testing) {
        let text = bed.starter.starter_text(path);
        let outlined =
            first_match(r"(?i)skip|assume|abort", &text).map(|_| Outlined::new(bed, testing, &text)).transpose()?;
        for test in &mut survey.tests {
            let Some(place) = test.places.iter().find(|place| place.file == *path) else { continue };
            let written = outlined.as_ref().and_then(|outlined| outlined.text_at(place.line));
            test.is_skipped |= test.places.len() == 1
                && written.is_some_and(|text| first_match(testing.skips_at_once, text).is_some());
            test.is_visible = test.is_visible.or(bed.starter.stubs.contains(path).then_some(true));
        }
    }
    Ok(())
}

fn passes_as_it_is(bed: &TestBed, problem: &Problem, survey: &Survey) -> Result<bool, Error> {
    if !survey.wanted.is_empty() || !bed.starter.stubs.iter().any(|stub| bed.is_source(stub)) {
        return Ok(false);
    }
    let bed = TestBed { survey: survey.clone().into(), ..bed.clone() };
    let Some(mut sitting) = Sitting::on_starter(&bed)? else { return Ok(false) };
    Ok(catch_fault(sitting.fails_at_most(0, &problem.limits))?.unwrap_or(false) && sitting.skips_none())
}

/// The reference must pass every test but those that it has skipped, which then do not count.
fn try_reference(bed: &TestBed, problem: &Problem, work: Work, survey: &mut Survey) -> Result<(), Error> {
    let bed = TestBed { survey: survey.clone().into(), ..bed.clone() };
    let build = bed
        .build(work)?
        .map_err(|error| Engine::uncompilable("reference", &format!("of `{}`", problem.name), &error.message))?;
    let mut sitting = Sitting::new(build);
    for test in survey.tests.iter_mut().filter(|test| !test.is_skipped) {
        let ended = sitting.ended(&test.id, &problem.limits.patient())?;
        match ended.outcome.status {
            Status::Passed => {}
            Status::Skipped => test.is_skipped = true,
            _ => {
                let said = format!("{}\n{}", ended.outcome.message, ended.outcome.trace);
                return Err(Error::problem(format!(
                    "the reference fails the unit test {}. Fix whichever is wrong: {}",
                    test.name,
                    said.trim()
                )));
            }
        }
    }
    match survey.counted().next() {
        Some(_) => Ok(()),
        None => Err(Error::problem(format!(
            "every unit test of `{}` skips itself with the reference. Check the project",
            problem.name
        ))),
    }
}
