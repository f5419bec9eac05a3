//! Starts a debugger on a program and an input. This is the one run that is outside the sandbox by design.

use std::process::Command;

use judge_files::{folder_of, path_text};
use judge_languages::{Debugging, definitions};
use judge_model::{Error, Invocation, Limits};
use tempfile::TempDir;

use crate::function::functions_of;
use crate::running::lay_out;
use crate::toolchain::find_program;
use crate::{Mode, Program};

/// A debugger that is ready to start.
pub struct Debugger {
    pub name: &'static str,
    pub command: Command,
    /// The program's working folder, which also holds its input.
    _folder: TempDir,
}

impl Program {
    /// For a [`crate::Variant::Debug`] build. It stops at the start of the program, or of the function that is called.
    pub fn debugger(&self, invocation: &Invocation, limits: &Limits) -> Result<Debugger, Error> {
        let language = &self.source.language;
        let Some(start) = language.debugger() else {
            let remedy = "Print to standard error, and use `judge run --input`";
            return Err(Error::usage(
                "usage",
                format!("the judge knows no debugger for {}. {remedy}", language.title()),
            ));
        };
        let invocation = self.adapted(invocation)?;
        let folder = self.engine.cache.temporary()?;
        let place = folder.path();
        let input = path_text(&place.join(".input"));
        lay_out(place, &invocation.files)?;
        judge_files::write_whole(input.as_ref(), &invocation.input.bytes()?)?;

        let run = self.addressed(&self.command_in(Mode::Once, limits), &invocation, Some(place)).arguments;
        let called =
            self.source.interface.function.as_ref().map(|signature| definitions(signature, functions_of(&self.source)));
        let find = |name: &str, remedy: &str| {
            let missing = || Error::usage("usage", format!("`{name}` is not on the PATH. Install it ({remedy})"));
            find_program(name, self.plan.tools.compiler.as_deref().map(folder_of)).map(Command::new).ok_or_else(missing)
        };
        let judge_languages::Debugger { name, mut command } = start(&Debugging {
            run: &run,
            arguments: &run[run.len() - invocation.arguments.len()..],
            input: &input,
            place,
            folder: &self.folder,
            main: &self.folder.join(self.source.main()),
            entry: &self.entry,
            function: called.as_ref().and_then(|functions| functions.first()),
            symbol_prefix: language.lore().map_or("", |lore| lore.symbol_prefix),
            find: &find,
        })?;
        command.current_dir(place);
        Ok(Debugger { name, command, _folder: folder })
    }
}
