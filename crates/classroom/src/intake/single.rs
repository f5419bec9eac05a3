//! One person's folder or zip, read as it would be in a class.

use std::collections::BTreeMap;
use std::path::Path;

use judge_engine::{Engine, Source};
use judge_files::path_text;
use judge_model::Error;
use judge_problem::{Listing, Problem};

use super::{Depth, Found, Intake, collect};
use crate::program::Form;

/// The program that `judge grade` would find for a problem, if this were all that a student had handed in.
pub fn read_submission(engine: &Engine, path: &Path, problem: &Problem) -> Result<Source, Error> {
    // An executable may be read from here at any time. The cache clears it away at the end.
    let scratch = engine.cache.temporary()?.keep();
    let latest = latest_attempt(engine, path, problem, &scratch, Depth::Whole)?;
    if let Some(Form::Undecided(tie)) = latest.as_ref().map(|found| &found.program.form) {
        return Err(Error::usage("source", format!("in {}, {tie}. Give one of them", path.display())));
    }
    let mut source = source_of(latest, engine).map_err(|why| {
        let message =
            format!("{} holds no program. If it is a folder of tests, give it with -p\n{why}", path.display());
        Error::usage("source", message.trim_end())
    })?;
    source.name = path_text(&path.join(&source.name));
    Ok(source)
}

fn source_of(attempt: Option<Found>, engine: &Engine) -> Result<Source, String> {
    let source = attempt.and_then(|found| found.program.assemble(&found.file, engine));
    source.map_or(Err(String::new()), |source| source.map_err(|(_, why)| why))
}

/// The inner error says why there is none, if anything is known. The source needs `scratch` for as long as it lives.
pub(crate) fn find_program(
    engine: &Engine,
    path: &Path,
    problem: &Problem,
    scratch: &Path,
) -> Result<Result<Source, String>, Error> {
    Ok(source_of(latest_attempt(engine, path, problem, scratch, Depth::Whole)?, engine))
}

/// Why there is no program, if that can be told at a glance. The reason is empty if nothing is known.
pub(crate) fn skim_for_program(
    engine: &Engine,
    path: &Path,
    problem: &Problem,
    scratch: &Path,
) -> Result<Option<String>, Error> {
    Ok(match latest_attempt(engine, path, problem, scratch, Depth::Skimming)?.map(|found| found.program.form) {
        None => Some(String::new()),
        Some(Form::Unusable(_, why) | Form::Undecided(why)) => Some(why),
        Some(_) => None,
    })
}

fn latest_attempt(
    engine: &Engine,
    path: &Path,
    problem: &Problem,
    scratch: &Path,
    depth: Depth,
) -> Result<Option<Found>, Error> {
    let listing = [Listing::of(problem)];
    let download = collect(&Intake {
        path,
        // The problem's own programs are not the student's.
        out: problem.folder.as_deref().unwrap_or(Path::new("")),
        scratch,
        languages: &engine.languages,
        known: &listing,
        given: &listing,
        usual: None,
        student: Some("student"),
        roster: None,
        picks: &BTreeMap::new(),
        depth,
    })?;
    Ok(download.seats.into_iter().flat_map(|seat| seat.work).flatten().next_back())
}
