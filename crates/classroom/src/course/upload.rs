//! Finds the program in one file or zip that a student has sent.

use judge_engine::{Engine, Source};
use judge_files::{Refusal, Room, write_whole};
use judge_model::{Blob, Error, Verdict, first_sentence};
use tempfile::TempDir;

use super::Course;
use crate::intake::{find_program, skim_for_program};
use crate::ledger::Attempt;
use crate::program::Assembled;

/// What a student's zip may unpack to: enough for a project, and little enough to unpack while the request waits.
const ROOM: Room = Room { files: 500, bytes: 8 << 20 };
/// In bytes. File systems allow 255.
const LONGEST_NAME: usize = 200;
const WORK: &str = "work";

/// The source needs the folder for as long as it lives.
pub struct Upload {
    pub source: Source,
    _unpacked: TempDir,
}

fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

/// The usage error for an upload without a program. `why` is in words for a teacher.
fn no_program(name: &str, why: &str) -> Error {
    let why = if why.is_empty() { String::new() } else { format!(": {}", first_sentence(why)) };
    let advice = "Send its source, with the language's extension, or a zip of one program";
    Error::usage("source", format!("No one program was found in {name}{why}. {advice}"))
}

/// A usage error of intake speaks of the folder, which is the judge's own.
fn without_folder(name: &str, error: Error) -> Error {
    if matches!(error, Error::Usage(_)) { no_program(name, "") } else { error }
}

impl Course {
    /// With the problem's own folders of headers.
    pub fn engine_for(&self, problem: usize) -> Engine {
        let mut engine = self.engine.clone();
        engine.include.clone_from(&self.bases[problem].include);
        engine
    }

    /// An attempt's program, ready to be judged, with the folder that it needs if it was uploaded.
    pub(crate) fn source_of(&self, attempt: &Attempt, problem: usize) -> Result<(Assembled, Option<TempDir>), Error> {
        let program = self.ledger.read(|tables| tables.program(&attempt.program))?;
        if let Some(assembled) = program.assemble(&attempt.name, &self.engine_for(problem)) {
            return Ok((assembled, None));
        }
        let content = program.files.into_values().next().unwrap_or_else(Blob::empty);
        match self.read_upload(problem, &attempt.name, &content.bytes()?) {
            Ok(Upload { source, _unpacked }) => Ok((Ok(source), Some(_unpacked))),
            Err(Error::Usage(why)) => Ok((Err((Verdict::JE, why.message)), None)),
            Err(other) => Err(other),
        }
    }

    /// Refuses what is plainly no program. It parses nothing, so it is quick enough for a request to wait for.
    /// A usage error says what is wrong, in words for the student.
    pub fn skim(&self, problem: usize, name: &str, content: &[u8]) -> Result<(), Error> {
        let scratch = self.unpack(name, content)?;
        let folder = scratch.path().join(WORK);
        let lack =
            skim_for_program(&self.engine_for(problem), &folder, &self.assignments[problem].problem, scratch.path());
        lack.map_err(|error| without_folder(name, error))?.map_or(Ok(()), |why| Err(no_program(name, &why)))
    }

    /// Its errors are those of [`Self::skim`].
    pub fn read_upload(&self, problem: usize, name: &str, content: &[u8]) -> Result<Upload, Error> {
        let scratch = self.unpack(name, content)?;
        let folder = scratch.path().join(WORK);
        let found =
            find_program(&self.engine_for(problem), &folder, &self.assignments[problem].problem, scratch.path());
        let source = found.map_err(|error| without_folder(name, error))?.map_err(|why| no_program(name, &why))?;
        Ok(Upload { source, _unpacked: scratch })
    }

    /// A scratch folder, with the files in its [`WORK`].
    fn unpack(&self, name: &str, content: &[u8]) -> Result<TempDir, Error> {
        let refuse = |why: String| Error::usage("source", why);
        if name.is_empty()
            || name.len() > LONGEST_NAME
            || name.starts_with('.')
            || name.contains(|c: char| c.is_control() || "/\\".contains(c))
        {
            return Err(refuse("That is no name for a file. Give one such as main.py, without a folder".into()));
        }
        let scratch = self.engine.cache.temporary()?;
        let folder = scratch.path().join(WORK);
        let zip = scratch.path().join("upload.zip");
        if !is_zip(name) {
            write_whole(&folder.join(name), content)?;
            return Ok(scratch);
        }
        write_whole(&zip, content)?;
        // A zip inside would have room of its own.
        match judge_files::unpack(&zip, ROOM, &mut |path| (!is_zip(path)).then(|| folder.join(path))) {
            Ok(_) => Ok(scratch),
            Err(Refusal::Disk(error)) => Err(error.into()),
            Err(why) => Err(refuse(format!("{name} {why}"))),
        }
    }
}
