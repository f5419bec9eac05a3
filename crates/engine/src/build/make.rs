//! Builds a submission by its Makefile, and finds the program that this made.

use std::path::Path;

use judge_files::file_name;
use judge_model::{Blob, Error};

use super::compiler::make_open_folder;
use super::{Bench, BuildPlan};
use crate::cache::{regular_files, unusable};
use crate::toolchain::find_program;
use crate::{Compiler, Source};
use judge_languages::{Compiled, Job, Workshop, first_match};

/// How make and the shell say that a program is missing or cannot be started.
const NO_SUCH_TOOL: &str = r"(?m)^(?:make(?:\[\d+\])?|/bin/sh: \d+): ([\w+-][\w.+-]*): (?:No such file or directory|Function not implemented|(?:[Cc]ommand )?not found)$";

impl Compiler {
    pub(super) fn make(&self, plan: &BuildPlan, workspace: &Path) -> Result<Compiled, Error> {
        let BuildPlan { source, tools, .. } = plan;
        let make = find_program("make", None);
        let make = make.ok_or_else(|| {
            Error::machine(
                "a Makefile cannot be used here: `make` is not on the PATH. Install it (apt install make)".into(),
            )
        })?;
        for folder in
            source.files.keys().flat_map(|path| Path::new(path).ancestors().skip(1)).filter(|folder| *folder != "")
        {
            make_open_folder(&workspace.join(folder))?;
        }
        let command = vec![make.to_string_lossy().into_owned(), "--silent".into(), "--keep-going".into()];
        let bench = Bench { compiler: self, language: &source.language, tools };
        match bench.run(Job { readable: vec![make], ..Job::new(command, workspace) })? {
            // One Makefile may serve several problems, and a fault in another's program is not this one's.
            Compiled::Failed(error)
                if !error.at_limit && programs(workspace)?.iter().any(|path| stem(path) == stem(source.main())) =>
            {
                Ok(Compiled::Done)
            }
            Compiled::Failed(ref error) if let Some(tool) = first_match(NO_SUCH_TOOL, &error.message) => {
                Err(Error::machine(format!(
                    "the Makefile of {} uses `{tool}`, which cannot be started here. Install it, or grade this by hand",
                    source.name
                )))
            }
            other => Ok(other),
        }
    }
}

fn stem(path: &str) -> String {
    file_name(&Path::new(path).with_extension("")).to_lowercase()
}

/// The executables in a folder.
fn programs(folder: &Path) -> Result<Vec<String>, Error> {
    // Bytes 16 and 17 of an ELF file give its type, which is 1 for an object file.
    let is_program = |path: &String| {
        let is_elf = Blob::from_file(&folder.join(path))
            .is_ok_and(|file| file.head(18).is_ok_and(|head| head.starts_with(b"\x7fELF") && head.get(16) != Some(&1)));
        is_elf && !path.ends_with(".so") && !path.contains(".so.")
    };
    let files = regular_files(folder).map_err(unusable)?;
    Ok(files.iter().map(|path| path.to_string_lossy().into_owned()).filter(is_program).collect())
}

/// The inner error is the message for a `CE`. Among several programs, one is taken only if its name singles it out.
pub(super) fn executable(source: &Source, folder: &Path) -> Result<Result<String, String>, Error> {
    let mut programs = programs(folder)?;
    let is_test =
        |path: &str| ["test", "tests"].iter().any(|word| judge_model::find_words(&stem(path), word).is_some());
    let preferences: [&dyn Fn(&str) -> bool; 2] =
        [&|path| is_test(path) == source.interface.unit_tests.is_some(), &|path| stem(path) == stem(source.main())];
    for is_preferred in preferences {
        if programs.iter().any(|path| is_preferred(path)) {
            programs.retain(|path| is_preferred(path));
        }
    }
    match &programs[..] {
        [] => Ok(Err("error: `make` ends without making a program. Make that the first target of the Makefile".into())),
        [only] => Ok(Ok(only.clone())),
        several => Err(Error::problem(format!(
            "the Makefile of {} makes several programs: {}. Have it make one, or call that one after its source",
            source.name,
            several.join(", ")
        ))),
    }
}
