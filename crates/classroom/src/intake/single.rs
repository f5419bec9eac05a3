//! One person's folder or zip, read as it would be in a class.

use std::path::Path;

use judge_engine::{Engine, Source};
use judge_files::path_text;
use judge_model::{Class, Error};
use judge_problem::{Listing, Problem};

use super::sorting::PICK_ONE;
use super::{Depth, Intake, collect};
use crate::Overrides;
use crate::work::Works;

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
    let (class, works) = read_as_class(engine, path, problem, scratch, Depth::Whole)?;
    let source = works.into_iter().flatten().find_map(|work| work.counted.source);
    Ok(source.ok_or_else(|| lack_of_program(&class).unwrap_or_default()))
}

/// Why there is no program, if that can be told at a glance. The reason is empty if nothing is known.
pub(crate) fn skim_for_program(
    engine: &Engine,
    path: &Path,
    problem: &Problem,
    scratch: &Path,
) -> Result<Option<String>, Error> {
    Ok(lack_of_program(&read_as_class(engine, path, problem, scratch, Depth::Skimming)?.0))
}

fn lack_of_program(class: &Class) -> Option<String> {
    let submission =
        class.students.iter().flat_map(|student| &student.grades).find_map(|grade| grade.submission.as_ref());
    submission.map_or(Some(String::new()), |own| own.source.as_ref().err().map(|(_, why)| why.clone()))
}

fn read_as_class(
    engine: &Engine,
    path: &Path,
    problem: &Problem,
    scratch: &Path,
    depth: Depth,
) -> Result<(Class, Works), Error> {
    let listing = [Listing::of(problem)];
    collect(&Intake {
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
        depth,
    })
}
