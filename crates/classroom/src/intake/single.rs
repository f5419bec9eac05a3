//! One person's folder or zip, read as it would be in a class.

use std::path::Path;

use judge_engine::{Engine, Source};
use judge_files::path_text;
use judge_model::Error;
use judge_problem::{Listing, Problem};

use super::sorting::PICK_ONE;
use super::{Intake, collect};
use crate::Overrides;

/// The program that `judge grade` would find for a problem, if this were all that a student had handed in.
pub fn read_submission(engine: &Engine, path: &Path, problem: &Problem) -> Result<Source, Error> {
    // An executable may be read from here at any time. The cache clears it away at the end.
    let scratch = engine.cache.temporary()?.keep();
    let why = match find_program(engine, path, problem, &scratch)? {
        Ok(mut source) => {
            source.name = path_text(&path.join(&source.name));
            return Ok(source);
        }
        Err(why) => why,
    };
    Err(Error::usage(
        "source",
        match why.strip_suffix(PICK_ONE) {
            Some(tie) => format!("in {}, {tie}Give one of them", path.display()),
            None => format!("{} holds no program. If it is a folder of tests, give it with -p\n{why}", path.display())
                .trim_end()
                .into(),
        },
    ))
}

/// The inner error says why there is none, if anything is known. The source needs `scratch` for as long as it lives.
pub(crate) fn find_program(
    engine: &Engine,
    path: &Path,
    problem: &Problem,
    scratch: &Path,
) -> Result<Result<Source, String>, Error> {
    let listing = [Listing::of(problem)];
    let (class, works) = collect(&Intake {
        path,
        // The problem's own programs are not the student's.
        out: problem.folder.as_deref().unwrap_or(Path::new("")),
        scratch,
        languages: &engine.languages,
        include: &engine.include,
        known: &listing,
        given: &listing,
        usual: None,
        student: Some("student"),
        roster: None,
        overrides: &Overrides::default(),
    })?;
    if let Some(source) = works.into_iter().flatten().find_map(|work| work.counted.source) {
        return Ok(Ok(source));
    }
    let submission =
        class.students.iter().flat_map(|student| &student.grades).find_map(|grade| grade.submission.as_ref());
    Ok(Err(submission.and_then(|own| own.source.as_ref().err()).map_or("", |(_, why)| why).into()))
}
