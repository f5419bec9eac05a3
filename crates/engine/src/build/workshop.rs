//! What a language may do with the engine while it prepares a build.

use std::path::{Path, PathBuf};

use judge_files::folder_of;
use judge_languages::{Compiled, Heard, Job, Kept, Make, Workshop};
use judge_model::{CompileError, Error, Files, Key, Located};
use judge_sandbox::host;
use tempfile::TempDir;

use super::compiler::{make_open_folder, outcome_of, shorten};
use super::installing::LARGEST_OUTPUT;
use crate::cache::{regular_files, unusable, write_public};
use crate::toolchain::{ask, find_program};
use crate::{Compiler, Language, Toolchain};

/// The [`Workshop`] for one language's toolchain.
pub(crate) struct Bench<'a> {
    pub(crate) compiler: &'a Compiler,
    pub(crate) language: &'a Language,
    pub(crate) tools: &'a Toolchain,
}

impl Workshop for Bench<'_> {
    fn compiler(&self) -> String {
        self.tools.placeholders().fill("{compiler}")
    }

    fn runtime(&self) -> String {
        self.fill("{runtime}")
    }

    fn fill(&self, template: &str) -> String {
        self.tools.placeholders().fill(template)
    }

    fn version(&self) -> &str {
        &self.tools.version
    }

    fn find_program(&self, name: &str) -> Option<PathBuf> {
        find_program(name, self.tools.compiler.as_deref().or(self.tools.runtime.as_deref()).map(folder_of))
    }

    fn ask(&self, program: &Path, arguments: &[String]) -> Result<Result<String, String>, Error> {
        let cancel = &self.compiler.context.cancel;
        let said = ask(program, arguments, Vec::new(), cancel);
        cancel.check().map(|()| said)
    }

    fn run(&self, job: Job<'_>) -> Result<Compiled, Error> {
        let (ending, said) = self.run_tool(&job)?;
        outcome_of(ending, shorten(&said, self.compiler.longest_message), &self.limits())
    }

    fn hear(&self, job: Job<'_>) -> Result<Heard, Error> {
        let (ending, text) = self.run_tool(&job)?;
        Ok(match outcome_of(ending, text.clone(), &self.limits())? {
            Compiled::Done => Heard { is_success: true, text },
            Compiled::Failed(error) => Heard { is_success: false, text: error.message },
        })
    }

    fn hear_standing(&self, job: Job<'_>) -> Result<Heard, Error> {
        self.ask_standing_tool(&job)?.map_or_else(|| self.hear(job), Ok)
    }

    fn workspace_with(&self, files: &Files) -> Result<TempDir, Error> {
        let workspace = self.new_workspace()?;
        crate::running::lay_out(workspace.path(), files).map_err(unusable)?;
        Ok(workspace)
    }

    fn link(&self, kept: &Path, name: &Path) -> Result<(), Error> {
        host::link(kept, name).at("write", name).map_err(unusable)
    }

    fn link_files(&self, kept: &Path, folder: &Path) -> Result<(), Error> {
        for entry in walkdir::WalkDir::new(kept) {
            let entry = entry.at("read", kept).map_err(unusable)?;
            let name = folder.join(entry.path().strip_prefix(kept).unwrap_or(entry.path()));
            match entry.file_type().is_dir() {
                true => make_open_folder(&name)?,
                false if name.is_symlink() => {}
                false => self.link(entry.path(), &name)?,
            }
        }
        Ok(())
    }

    fn new_workspace(&self) -> Result<TempDir, Error> {
        self.compiler.cache.temporary()
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        write_public(path, bytes)
    }

    fn copy(&self, from: &Path, to: &Path) -> Result<(), Error> {
        write_public(to, &judge_files::read_limited(from, LARGEST_OUTPUT).map_err(unusable)?)
    }

    fn files_in(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        regular_files(folder).map_err(unusable)
    }

    fn read_folder(&self, folder: &Path) -> Result<Files, Error> {
        Ok(judge_problem::read_folder(folder)?)
    }

    fn kept(&self, shelf: &'static str, key: Key, make: Make<'_>) -> Result<Result<Kept, CompileError>, Error> {
        let Compiler { cache, recent, .. } = self.compiler;
        let key = self.compiler.toolchain_key(self.language, self.tools)?.with(key.name()).name();
        if let Some(error) = recent.rejection(&key) {
            return Ok(Err(error));
        }
        let made = cache.try_entry(shelf, &key, make)?.inspect_err(|error| recent.note_rejection(&key, error));
        Ok(made.map(|entry| Kept { folder: entry.folder, notes: entry.facts }))
    }

    fn status(&self, text: String) {
        self.compiler.context.status(text);
    }
}
