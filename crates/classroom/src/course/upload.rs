//! Finds the program in one file or zip that a student has sent.

use judge_engine::Source;
use judge_files::{Refusal, Room, write_whole};
use judge_model::Error;
use tempfile::TempDir;

use super::Course;
use crate::intake::find_program;

const ROOM: Room = Room { files: 500, bytes: 8 << 20 };
const LONGEST_NAME: usize = 200;

pub struct Upload {
    pub source: Source,
    _unpacked: TempDir,
}

fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

impl Course {
    /// A usage error says what is wrong with it, in words for the student.
    pub fn read(&self, problem: usize, name: &str, content: &[u8]) -> Result<Upload, Error> {
        let refuse = |why: String| Error::usage("source", why);
        if name.is_empty()
            || name.len() > LONGEST_NAME
            || name.starts_with('.')
            || name.contains(|c: char| c.is_control() || "/\\".contains(c))
        {
            return Err(refuse("That is no name for a file. Give one such as main.py, without a folder".into()));
        }
        let engine = &self.classroom.engine;
        let scratch = engine.cache.temporary()?;
        let (folder, zip) = (scratch.path().join("work"), scratch.path().join("upload.zip"));
        if is_zip(name) {
            write_whole(&zip, content)?;
            // A zip inside would have room of its own.
            match judge_files::unpack(&zip, ROOM, &mut |path| (!is_zip(path)).then(|| folder.join(path))) {
                Err(Refusal::Disk(error)) => return Err(error.into()),
                other => other.map_err(|why| refuse(format!("{name} {why}")))?,
            };
        } else {
            write_whole(&folder.join(name), content)?;
        }
        let why = match find_program(engine, &folder, &self.problems[problem], scratch.path()) {
            Ok(Ok(source)) => return Ok(Upload { source, _unpacked: scratch }),
            Ok(Err(why)) => why,
            // It speaks of the folder, which is the judge's own.
            Err(Error::Usage(_)) => String::new(),
            Err(other) => return Err(other),
        };
        // What follows the first sentence is advice for a teacher.
        let why = why.split(". ").next().filter(|why| !why.is_empty()).map_or(String::new(), |why| format!(": {why}"));
        Err(refuse(format!(
            "No one program was found in {name}{why}. Send its source, with the language's extension, or a zip of one program"
        )))
    }
}
