//! Runs a program on an [`Invocation`]. Every cold run of a built program takes its box from here.
//!
//! A [`program`] is a build with the command that starts it, and a [`run`] is what came of starting it once. [`boxes`]
//! and [`admission`] say where and when it may run. `refusal` and [`shortage`] keep the box's and the machine's doings
//! from counting against it.

pub(crate) mod admission;
pub(crate) mod boxes;
mod calling;
pub(crate) mod debugging;
pub(crate) mod program;
mod refusal;
pub(crate) mod run;
pub(crate) mod sanitizing;
pub(crate) mod shortage;

use std::fs;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use judge_model::{Argument, Blob, Error, FileError, Files, Invocation, Limits, Located, Spool, lock};
use judge_sandbox::host::{self, Access};
use judge_sandbox::{Command, Ending, Layout, Limit, RunBox};
use tempfile::TempDir;

use crate::cache::{Seal, TRIES, keeps_changing, remedy, unusable};
use crate::running::admission::Sharing;
use crate::running::program::SCRATCH;
use crate::toolchain::placeholders::Placeholders;
use crate::{Program, Run, Variant};

/// A run is let go on to this multiple of its time limit, to tell a near miss from a clear one.
const TIME_OVERRUN: f64 = 1.5;

/// The same for memory. It is smaller, since what one run takes, the others cannot have.
const MEMORY_OVERRUN: f64 = 1.1;

/// From this part of a limit on, company may have decided the verdict.
const NEAR: f64 = 0.95;

/// The same for the time limit on a machine that is busy with other work, which shares the caches and the cores' time.
const NEAR_WHEN_BUSY: f64 = 0.8;

/// How strictly a run is held to its limits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Killed at the limits.
    Once,
    /// The verdict does not depend on what else was running: a run that ends near a limit is made again, alone.
    Fairly,
    /// Stopped after this time, whatever the limits. If that happens, it counts as `TLE`.
    Briefly(Duration),
    /// The same for a build with many edits in it, of which the one with this number is chosen.
    Edited(u32, Duration),
    /// With the language's flags for a heap of this many bytes.
    SmallHeap(u64),
    /// For a checker or an interactor, which gets as much wall time as CPU time, and may exit with any status.
    Jury,
}

/// A run, and whether other runs may have changed how it ended.
pub(crate) struct Execution {
    pub(crate) run: Run,
    pub(crate) had_company: bool,
    /// Whether its interactor had rejected it before it ended. How it ended then makes no difference.
    pub(crate) was_rejected: bool,
}

/// One way of making a run.
type Execute<'a> = &'a dyn Fn(&Command, Sharing) -> Result<Execution, Error>;

/// Which box a run gets.
#[derive(Clone, Copy)]
pub(crate) enum BoxChoice {
    IdleOrNew,
    /// After a box has died, or has lost its files.
    New,
}

/// A box that serves one program.
pub(crate) struct ProgramBox {
    pub(crate) run_box: RunBox,
    /// Its working folder, for invocations that use one.
    folder: Option<TempDir>,
    /// The seal of the program's files when it was built. Under a later one, it shows files that are gone.
    seal: Arc<Seal>,
}

/// Empties a folder, and puts these files in it. The box's user, whoever that is, may change them.
pub(crate) fn lay_out(folder: &Path, files: &Files) -> Result<(), FileError> {
    for entry in fs::read_dir(folder).at("read", folder)?.flatten() {
        fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path())).at("remove", entry.path())?;
    }
    for (name, content) in files {
        let path = folder.join(name);
        fs::create_dir_all(judge_files::folder_of(&path)).at("create", &path)?;
        std::io::copy(&mut content.open()?, &mut File::create_new(&path).at("write", &path)?).at("write", &path)?;
        for made in path.ancestors().take_while(|ancestor| *ancestor != folder) {
            host::grant(made, Access::Write).at("write", &path)?;
        }
    }
    Ok(())
}

impl Program {
    /// Runs it with no regard to its problem's interface.
    pub(crate) fn run_as_given(&self, invocation: &Invocation, limits: &Limits, mode: Mode) -> Result<Run, Error> {
        let execute = |command: &Command, sharing: Sharing| self.execute(command, invocation, limits, mode, sharing);
        match mode {
            Mode::Fairly => self.fairly(limits, &execute),
            _ => Ok(execute(&self.command_in(mode, limits), Sharing::Together)?.run),
        }
    }

    pub(crate) fn command_in(&self, mode: Mode, limits: &Limits) -> Command {
        let settings = &self.source.language.settings;
        let mut flags = self.rules.run_flags.clone().unwrap_or_default();
        if let (Mode::SmallHeap(heap), Some(small)) = (mode, &settings.small_heap) {
            flags.extend(Placeholders::default().with("heap", heap >> 20).command(small));
        }
        let mut command = self.command(self.arguments(&self.template, &flags, limits), limits);
        if let Mode::Edited(number, _) = mode {
            command.environment.push(format!("JUDGE_EDIT={number}"));
        }
        let box_limits = &mut command.limits;
        match mode {
            Mode::Briefly(time) | Mode::Edited(_, time) => {
                box_limits.cpu = box_limits.cpu.min(time);
                box_limits.wall = box_limits.wall.min(time * 3);
            }
            Mode::Jury => box_limits.wall = box_limits.cpu,
            Mode::Once | Mode::Fairly | Mode::SmallHeap(_) => {}
        }
        if self.plan.variant == Variant::Sanitized {
            // A sanitizer maps terabytes that it never touches.
            box_limits.data = u64::MAX;
        }
        command
    }

    /// [`Mode::Fairly`], for any way of making a run.
    pub(crate) fn fairly(&self, limits: &Limits, execute: Execute<'_>) -> Result<Run, Error> {
        let mut command = self.command_in(Mode::Fairly, limits);
        let judge_sandbox::Limits { cpu, memory, .. } = command.limits;
        command.limits.cpu = cpu.mul_f64(TIME_OVERRUN);
        command.limits.memory = (memory as f64 * MEMORY_OVERRUN) as u64;
        let Execution { run, had_company, was_rejected } = execute(&command, Sharing::Together)?;
        let is_near = |part: f64| !matches!(run.ending, Ending::Killed(_)) && run.cpu >= cpu.mul_f64(part);
        let is_near_memory = !matches!(run.ending, Ending::Killed(_))
            && (memory as f64 * NEAR..memory as f64 * MEMORY_OVERRUN).contains(&(run.memory as f64));
        let hit_the_wall = run.ending == Ending::Killed(Limit::Wall);
        let is_doubtful = shortage::may_be_passing(&run)
            || had_company && (hit_the_wall || is_near(NEAR) || is_near_memory)
            || run.was_kept_waiting() && (hit_the_wall || is_near(NEAR_WHEN_BUSY));
        if was_rejected || !is_doubtful {
            return Ok(run);
        }
        command.limits.cpu = cpu;
        Ok(Run { borderline: true, ..execute(&command, Sharing::Alone)?.run })
    }

    /// Does some work with the program's files, and again if they were deleted or changed meanwhile.
    pub(crate) fn undisturbed<T>(&self, work: impl Fn(&Arc<Seal>) -> Result<T, Error>) -> Result<T, Error> {
        for _ in 0..TRIES {
            self.engine.context.cancel.check()?;
            let seal = Arc::clone(&lock(&self.seal));
            let result = work(&seal);
            if seal.holds() {
                return result;
            }
            *lock(&self.seal) = self.engine.compiler.install(&self.plan)?.map_err(|_| keeps_changing())?.seal;
        }
        Err(keeps_changing())
    }

    /// A box with an invocation's files in it, and the command with its arguments.
    pub(crate) fn take_box(
        &self,
        command: &Command,
        invocation: &Invocation,
        seal: &Arc<Seal>,
        choice: BoxChoice,
    ) -> Result<(ProgramBox, Command), Error> {
        let engine = &self.engine;
        let uses_folder = self.uses_folder(invocation);
        let suits = |idle: &ProgramBox| {
            Arc::ptr_eq(&idle.seal, seal)
                && idle.folder.as_ref().map_or(!uses_folder, |folder| uses_folder && folder.path().exists())
        };
        let open = || -> Result<ProgramBox, Error> {
            let folder = uses_folder.then(|| engine.cache.temporary()).transpose()?;
            let layout =
                Layout { workspace: folder.as_ref().map(|folder| folder.path().into()), ..self.layout.clone() };
            Ok(ProgramBox {
                run_box: engine.boxes.sandbox()?.open(&layout, &engine.context.cancel)?,
                folder,
                seal: Arc::clone(seal),
            })
        };
        let idle = match choice {
            BoxChoice::IdleOrNew => std::iter::from_fn(|| lock(&self.idle).pop()).find(suits),
            BoxChoice::New => None,
        };
        let taken = idle.map_or_else(open, Ok)?;
        let folder = taken.folder.as_ref().map(TempDir::path);
        if let Some(folder) = folder {
            lay_out(folder, &invocation.files).map_err(unusable)?;
        }
        let command = self.addressed(command, invocation, folder);
        Ok((taken, command))
    }

    pub(crate) fn uses_folder(&self, invocation: &Invocation) -> bool {
        invocation.uses_folder() || self.source.interface.may_write
    }

    /// A command with an invocation's arguments, for a run in a working folder or without one.
    pub(crate) fn addressed(&self, command: &Command, invocation: &Invocation, folder: Option<&Path>) -> Command {
        let mut command = command.clone();
        let place = folder.unwrap_or(Path::new("")).to_string_lossy();
        for setting in command
            .environment
            .iter_mut()
            .filter(|setting| folder.is_some() && setting.ends_with(&format!("={SCRATCH}")))
        {
            *setting = setting.replace(SCRATCH, &place);
        }
        let mut given = invocation.arguments.iter().map(|argument| match argument {
            Argument::Text(text) => text.clone(),
            Argument::Path(name) => Path::new(&*place).join(name).to_string_lossy().into_owned(),
        });
        if self.source.interface.unit_tests.is_some() {
            // Without a test's name, the arguments that would hold it are left out.
            let test = given.next();
            command.arguments.retain(|word| test.is_some() || !word.contains("{test}"));
            for word in &mut command.arguments {
                *word = word.replace("{test}", test.as_deref().unwrap_or_default());
            }
        }
        command.arguments.extend(given);
        command
    }

    /// Adds to a run what it left in its working folder. A link is not followed.
    pub(crate) fn collect(&self, folder: &Path, invocation: &Invocation, run: &mut Run) -> Result<(), Error> {
        host::reclaim(folder);
        for name in invocation.collect.iter().filter(|name| folder.join(name).symlink_metadata().is_ok()) {
            if let Some(file) = Blob::from_file_if_regular(&folder.join(name))? {
                let mut copy = Spool::new(self.engine.cache.scratch());
                std::io::copy(&mut file.open()?, &mut copy).at("keep", name).map_err(unusable)?;
                run.collected.insert(name.clone(), copy.finish());
            }
        }
        run.stderr = run.stderr.replace(&format!("{}/", folder.display()), "");
        run.lost_files = !invocation.files.keys().all(|name| folder.join(name).exists());
        if folder.exists() { Ok(()) } else { Err(keeps_changing()) }
    }

    /// Completes a run with its files, and keeps its box for another.
    pub(crate) fn return_box(&self, used: ProgramBox, invocation: &Invocation, mut run: Run) -> Result<Run, Error> {
        if let Some(folder) = &used.folder {
            self.collect(folder.path(), invocation, &mut run)?;
        }
        // A folder that was filled past its bounds may not be possible to empty.
        if run.ending != Ending::Killed(Limit::Folder) {
            lock(&self.idle).push(used);
        }
        Ok(run)
    }

    /// A box that dies is built again, once.
    fn execute(
        &self,
        command: &Command,
        invocation: &Invocation,
        limits: &Limits,
        mode: Mode,
        sharing: Sharing,
    ) -> Result<Execution, Error> {
        // A checker's limits are generous, and reserving them would hold up the programs that are being measured.
        let reserved = if mode == Mode::Jury { 0 } else { command.limits.memory };
        self.undisturbed(|seal| {
            let permit = self.engine.boxes.admission.enter(reserved, sharing);
            let run_in = |choice: BoxChoice| -> Result<Result<Run, judge_sandbox::Error>, Error> {
                let (mut taken, command) = self.take_box(command, invocation, seal, choice)?;
                let mut output = Spool::new(self.engine.cache.scratch());
                let report = match taken.run_box.run(&command, &mut invocation.input.open()?, &mut output) {
                    Ok(report) => report,
                    Err(judge_sandbox::Error::Output(cause)) => {
                        return Err(Error::machine(format!("cannot keep a program's output: {}", remedy(&cause))));
                    }
                    Err(error) => return Ok(Err(error)),
                };
                self.return_box(taken, invocation, Run::new(self, report, output.finish(), self.allowed(limits)))
                    .map(Ok)
            };
            let run = match run_in(BoxChoice::IdleOrNew)? {
                Err(judge_sandbox::Error::Died) | Ok(Run { lost_files: true, .. }) => run_in(BoxChoice::New)?,
                other => other,
            }?;
            if mode != Mode::Jury {
                shortage::check_shell_limits(&run, &command.limits)?;
            }
            Ok(Execution { run, had_company: permit.had_company(), was_rejected: false })
        })
    }
}
