//! Starts a debugger on a program and an input. This is the one run that is outside the sandbox by design.

use std::path::Path;
use std::process::Command;

use judge_files::path_text;
use judge_model::{Error, Invocation, Limits, Located};
use judge_problem::Runtime;
use judge_sandbox::host::{self, Access};
use tempfile::TempDir;

use crate::running::lay_out;
use crate::toolchain::find_program;
use crate::{Mode, Program, function};

/// Arguments: the input, where to stop if not at the start, the program, and its own arguments. Commands still come from
/// the terminal.
const PDB: &str = "\
import os, pdb, sys
_, given, stop, *sys.argv = sys.argv
commands = os.fdopen(os.dup(0))
os.dup2(os.open(given, os.O_RDONLY), 0)
sys.path[0] = os.path.dirname(sys.argv[0])
debugger = pdb.Pdb(stdin=commands, stdout=sys.stdout)
debugger.rcLines += ['tbreak ' + stop, 'continue'] if stop else []
debugger.run(compile(open(sys.argv[0], 'rb').read(), sys.argv[0], 'exec'), {'__name__': '__main__', '__file__': sys.argv[0]})";

/// A debugger that is ready to start.
pub struct Debugger {
    pub name: &'static str,
    pub command: Command,
    /// The program's working folder, which also holds its input.
    _folder: TempDir,
}

fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::try_join(words).unwrap_or_default()
}

impl Program {
    /// For a [`crate::Variant::Debug`] build. It stops at the start of the program, or of the function that is called.
    pub fn debugger(&self, invocation: &Invocation, limits: &Limits) -> Result<Debugger, Error> {
        let invocation = self.adapted(invocation)?;
        let folder = self.engine.cache.temporary()?;
        let place = folder.path();
        let language = &self.source.language;
        let input = path_text(&place.join(".input"));
        lay_out(place, &invocation.files)?;
        judge_files::write_whole(input.as_ref(), &invocation.input.bytes()?)?;
        let run = self.addressed(&self.command_in(Mode::Once, limits), &invocation, Some(place)).arguments;
        let given = || run[run.len() - invocation.arguments.len()..].iter().map(String::as_str);
        let functions = language
            .syntax(self.source.text().as_bytes())
            .and_then(|syntax| syntax.functions().ok())
            .unwrap_or_default();
        let called = self
            .source
            .interface
            .function
            .as_ref()
            .and_then(|own| function::definitions(own, functions).into_iter().next());
        let (main, start) = (self.folder.join(self.source.main()), called.as_ref().map_or("main", |own| &own.name));
        let find = |name: &str, remedy: &str| {
            let near = self.plan.tools.compiler.as_deref().map(judge_files::folder_of);
            let missing = || Error::usage("usage", format!("`{name}` is not on the PATH. Install it ({remedy})"));
            find_program(name, near).map(Command::new).ok_or_else(missing)
        };
        let (name, mut command) = match language.settings.family {
            Some(Runtime::Python) => {
                let stop = called.as_ref().map_or(String::new(), |own| format!("{}:{}", main.display(), own.line + 1));
                let mut command = Command::new(&run[0]);
                command.args(["-c", PDB, &input, &stop]).args(&run[run.len() - invocation.arguments.len() - 1..]);
                ("pdb", command)
            }
            Some(Runtime::Jvm) => {
                // jdb gives a program its own standard input, so it starts this script in the place of `java`.
                let launcher = place.join("bin/java");
                let script = format!(
                    "#!/bin/sh\nexec {} \"$@\" {} < {}\n",
                    quoted([&*run[0]]),
                    quoted(run[1..].iter().map(String::as_str)),
                    quoted([&*input])
                );
                let script =
                    script.replacen("\"$@\"", "$(for word; do case $word in -*) echo \"$word\";; esac; done)", 1);
                judge_files::write_whole(&launcher, script.as_bytes())?;
                host::grant(&launcher, Access::ReadAndRun).at("write", &launcher)?;
                judge_files::write_whole(
                    &place.join(".jdbrc"),
                    format!("stop in {}.{start}\nrun\n", self.entry).as_bytes(),
                )?;
                let mut command = find("jdb", "apt install default-jdk-headless")?;
                command.arg("-sourcepath").arg(main.parent().unwrap_or(Path::new(""))).arg("-connect");
                command.arg(format!("com.sun.jdi.CommandLineLaunch:home={},main=program", place.display()));
                ("jdb", command)
            }
            None if language.settings.debug.is_some() => {
                let start = if language.name == "rust" { format!("main::{start}") } else { start.into() };
                let mut command = find("gdb", "apt install gdb")?;
                command.args(["-q", "-d"]).arg(&self.folder).args(["-ex", &format!("tbreak {start}")]);
                command.args(["-ex", &format!("run {} < {}", quoted(given()), quoted([&*input])), &run[0]]);
                ("gdb", command)
            }
            None => {
                let message = format!(
                    "the judge knows no debugger for {}. Print to standard error, and use `judge run --input`",
                    language.title()
                );
                return Err(Error::usage("usage", message));
            }
        };
        command.current_dir(place);
        Ok(Debugger { name, command, _folder: folder })
    }
}
