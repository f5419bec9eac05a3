//! A built program, and the boxes that run it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use judge_files::{Blob, Spool, file_name};
use judge_problem::{Limits, RuleSettings};
use judge_sandbox::{Cell, Command, Ending, Layout, Limit, Processes};

use crate::build::BuildPlan;
use crate::cache::{Entry, Seal, TRIES, keeps_changing};
use crate::languages::{Placeholders, allowed};
use crate::toolchain::is_system;
use crate::{Engine, Error, Run, Source, Toolchain, Variant, lock, shortage};

const SYSTEM_FOLDERS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
pub(crate) const MOST_TASKS: u32 = 256;
/// A run is let go on to this multiple of its time limit, to tell a near miss from a clear one.
const TIME_OVERRUN: f64 = 1.5;
const MEMORY_OVERRUN: f64 = 1.1;
/// From this part of a limit on, company may have decided the verdict.
const NEAR: f64 = 0.95;
/// The same for the time limit on a machine that is busy with other work, which shares the caches and the cores' time.
const NEAR_WHEN_BUSY: f64 = 0.8;

/// Makes a run, alone if asked, and says whether it had company.
type Execute<'a> = &'a dyn Fn(&Command, bool) -> Result<(Run, bool), Error>;

pub struct Program<'e> {
    pub source: Source,
    pub(crate) engine: &'e Engine,
    pub(crate) rules: RuleSettings,
    pub(crate) folder: PathBuf,
    pub(crate) layout: Layout,
    pub(crate) names: Placeholders,
    environment: Vec<String>,
    pub(crate) rule_set: String,
    /// For building it again, should its files be taken from the cache.
    plan: BuildPlan,
    seal: Mutex<Arc<Seal>>,
    /// They serve this program and never another.
    pub(crate) idle: Idle<Cell>,
}

/// Boxes that are not in use. One that was built under an earlier seal shows files that are gone, and is dropped.
pub(crate) struct Idle<T>(Mutex<Vec<(Arc<Seal>, T)>>);

impl<T> Idle<T> {
    pub(crate) fn new() -> Self {
        Self(Mutex::default())
    }

    pub(crate) fn take(&self, seal: &Arc<Seal>) -> Option<T> {
        std::iter::from_fn(|| lock(&self.0).pop()).find(|(own, _)| Arc::ptr_eq(own, seal)).map(|(_, idle)| idle)
    }

    pub(crate) fn put(&self, seal: &Arc<Seal>, idle: T) {
        lock(&self.0).push((Arc::clone(seal), idle));
    }
}

/// The whole environment of a program or a compiler. Nothing comes from the judge's own.
pub(crate) fn environment(tools: &Toolchain, own: &Option<BTreeMap<String, String>>, temporary: &str) -> Vec<String> {
    let path: Vec<String> = tools.folders().chain(SYSTEM_FOLDERS.map(String::from)).collect();
    let fixed = [
        ("PATH", &*path.join(":")),
        ("LANG", "C.UTF-8"),
        ("TZ", "UTC"),
        ("HOME", temporary),
        ("TMPDIR", temporary),
        ("OMP_NUM_THREADS", "1"),
    ]
    .map(|(name, value)| (name.to_owned(), value.to_owned()));
    let (mut all, names) = (BTreeMap::from(fixed), tools.placeholders());
    all.extend(own.iter().flatten().map(|(name, value)| (name.clone(), names.fill(value))));
    all.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("{name}={value}")).collect()
}

impl<'e> Program<'e> {
    pub(crate) fn new(
        engine: &'e Engine,
        plan: BuildPlan,
        rule_set: &str,
        built: Entry<String>,
    ) -> Result<Self, Error> {
        let (source, mut tools, variant) = (&plan.source, Arc::clone(&plan.tools), plan.variant);
        let Entry { folder, facts: entry, seal } = built;
        let (mut language, text) = (Arc::clone(&source.language), source.text());
        let mut interpreter: Vec<String> = Vec::new();
        if let Some(words) = crate::source::interpreter(&text).filter(|_| language.name == "script") {
            let name = file_name(Path::new(words[0]));
            let system = SYSTEM_FOLDERS.map(|folder| Path::new(folder).join(&name));
            let mut program = [PathBuf::from(words[0])]
                .into_iter()
                .chain(system)
                .find(|path| path.is_file() && path.canonicalize().is_ok_and(|real| is_system(&real)));
            if let Some(known) = engine.languages.run_by(&name) {
                tools = engine.toolchain(&known)?;
                (program, language) = (tools.runtime.clone(), known);
            }
            let missing = || {
                Error::Judge(format!(
                    "{} starts with #!{}, which is not among the system's programs. Install it",
                    source.name, words[0]
                ))
            };
            interpreter = [program.ok_or_else(missing)?.to_string_lossy().into_owned()]
                .into_iter()
                .chain(words[1..].iter().map(|word| word.to_string()))
                .collect();
        }
        // A sanitizer starts a helper to name the lines of a trace.
        let forks =
            source.language.settings.processes == Some(true) || source.is_driven || variant == Variant::Sanitized;
        let layout = Layout {
            readable: tools.readable.iter().cloned().chain([folder.clone()]).collect(),
            workspace: None,
            empty: engine.cache.empty.clone(),
            processes: if forks { Processes::Allowed } else { Processes::Denied },
            reads_proc: variant == Variant::Sanitized || tools.runtime.is_some(),
        };
        let mut environment = environment(&tools, &language.settings.env, "/scratch");
        if variant == Variant::Sanitized {
            environment.extend(
                ["ASAN_OPTIONS=detect_leaks=0:handle_abort=1", "UBSAN_OPTIONS=print_stacktrace=1"].map(String::from),
            );
        }
        let names = tools
            .placeholders()
            .with("dir", folder.display())
            .with("main", source.main())
            .with("entry", entry)
            .with_all("interpreter", interpreter);
        Ok(Self {
            source: source.clone(),
            engine,
            rules: engine.languages.rules(rule_set, &source.language.name)?,
            folder,
            layout,
            names,
            environment,
            rule_set: rule_set.into(),
            plan,
            seal: seal.into(),
            idle: Idle::new(),
        })
    }

    pub fn engine(&self) -> &'e Engine {
        self.engine
    }

    /// A name for exactly this build and way of running it.
    pub fn key(&self) -> String {
        let run = self.source.language.settings.run.iter().chain(&self.rules.run_flags).flatten();
        judge_files::Key::default().with(file_name(&self.folder)).with_all(run).with_all(&self.environment).name()
    }

    /// A problem's limits with this language's allowances.
    pub fn allowed(&self, limits: &Limits) -> Limits {
        allowed(limits, &self.rules)
    }

    /// The command for a problem's limits, with the given flags for the runtime.
    pub(crate) fn command(&self, template: &[String], flags: &[String], limits: &Limits) -> Command {
        let (settings, own, megabytes) =
            (&self.source.language.settings, self.allowed(limits), (limits.memory >> 20).max(8));
        let young = (megabytes / 8).clamp(2, 24);
        let names = self
            .names
            .clone()
            .with("memory", megabytes)
            .with("young", young)
            .with("start", 2 * young)
            .with("heap", megabytes + young)
            .with("stack", megabytes.min(1024));
        let flags = names.command(flags);
        let limits = judge_sandbox::Limits {
            cpu: own.time,
            wall: own.wall(),
            memory: own.memory,
            output: own.output,
            stack: settings.stack.map_or(own.memory, |stack| stack.0),
            data: own.memory + settings.reserve.map_or(8 << 30, |reserve| reserve.0),
            file_size: own.output.max(16 << 20),
            tasks: MOST_TASKS,
        };
        Command {
            arguments: names.with_all("flags", flags).command(template),
            environment: self.environment.clone(),
            limits,
        }
    }

    pub(crate) fn usual_command(&self, limits: &Limits) -> Command {
        self.command(
            self.source.language.settings.run.as_deref().unwrap_or_default(),
            self.rules.run_flags.as_deref().unwrap_or_default(),
            limits,
        )
    }

    /// One run, killed at the limits.
    pub fn run(&self, input: &Blob, limits: &Limits) -> Result<Run, Error> {
        self.run_with(input, limits, &[])
    }

    pub fn run_with(&self, input: &Blob, limits: &Limits, arguments: &[String]) -> Result<Run, Error> {
        let mut command = self.usual_command(limits);
        command.arguments.extend_from_slice(arguments);
        if self.plan.variant == Variant::Sanitized {
            // A sanitizer maps terabytes that it never touches.
            command.limits.data = u64::MAX;
        }
        Ok(self.execute(&command, input, limits, false)?.0)
    }

    /// One run that is stopped after `time`, whatever the limits. If that happens, it counts as `TLE`.
    pub fn run_briefly(&self, input: &Blob, limits: &Limits, time: std::time::Duration) -> Result<Run, Error> {
        let mut command = self.usual_command(limits);
        (command.limits.cpu, command.limits.wall) = (command.limits.cpu.min(time), command.limits.wall.min(time * 3));
        Ok(self.execute(&command, input, limits, false)?.0)
    }

    /// One run with the language's flags for a small heap of this many bytes, if it has any.
    pub fn run_with_heap(&self, input: &Blob, limits: &Limits, heap: u64) -> Result<Option<Run>, Error> {
        let settings = &self.source.language.settings;
        let Some(small) = &settings.small_heap else { return Ok(None) };
        let small = Placeholders::default().with("heap", heap >> 20).command(small);
        let flags = [self.rules.run_flags.clone().unwrap_or_default(), small].concat();
        Ok(Some(
            self.execute(
                &self.command(settings.run.as_deref().unwrap_or_default(), &flags, limits),
                input,
                limits,
                false,
            )?
            .0,
        ))
    }

    /// A run whose verdict does not depend on what else was running.
    pub fn run_fairly(&self, input: &Blob, limits: &Limits) -> Result<Run, Error> {
        self.fairly(limits, &[], &|command, alone| self.execute(command, input, limits, alone))
    }

    /// The same for any way of making a run.
    pub(crate) fn fairly(&self, limits: &Limits, arguments: &[String], execute: Execute<'_>) -> Result<Run, Error> {
        let mut command = self.usual_command(limits);
        command.arguments.extend_from_slice(arguments);
        let judge_sandbox::Limits { cpu, memory, .. } = command.limits;
        (command.limits.cpu, command.limits.memory) =
            (cpu.mul_f64(TIME_OVERRUN), (memory as f64 * MEMORY_OVERRUN) as u64);
        let (run, had_company) = execute(&command, false)?;
        let is_near = |part: f64| !matches!(run.ending, Ending::Killed(_)) && run.cpu >= cpu.mul_f64(part);
        let is_near_memory = !matches!(run.ending, Ending::Killed(_))
            && (memory as f64 * NEAR..memory as f64 * MEMORY_OVERRUN).contains(&(run.memory as f64));
        let hit_the_wall = run.ending == Ending::Killed(Limit::Wall);
        let is_doubtful = shortage::may_be_passing(&run)
            || had_company && (hit_the_wall || is_near(NEAR) || is_near_memory)
            || run.was_kept_waiting() && (hit_the_wall || is_near(NEAR_WHEN_BUSY));
        if !is_doubtful {
            return Ok(run);
        }
        command.limits.cpu = cpu;
        Ok(Run { borderline: true, ..execute(&command, true)?.0 })
    }

    /// Does some work with the program's files, and again if they were deleted or changed meanwhile.
    pub(crate) fn undisturbed<T>(&self, work: impl Fn(&Arc<Seal>) -> Result<T, Error>) -> Result<T, Error> {
        for _ in 0..TRIES {
            let seal = Arc::clone(&lock(&self.seal));
            let result = work(&seal);
            if seal.holds() {
                return result;
            }
            crate::keep_going()?;
            *lock(&self.seal) = self.engine.install(&self.plan)?.map_err(|_| keeps_changing())?.seal;
        }
        Err(keeps_changing())
    }

    /// Also says whether the run had company. A box that dies is built again, once.
    pub(crate) fn execute(
        &self,
        command: &Command,
        input: &Blob,
        limits: &Limits,
        alone: bool,
    ) -> Result<(Run, bool), Error> {
        let sandbox = self.engine.sandbox()?;
        self.undisturbed(|seal| {
            let pass = self.engine.gate.enter(command.limits.memory, alone);
            let attempt = |cell: Option<Cell>| -> Result<Result<Run, judge_sandbox::Error>, Error> {
                let (mut reader, mut output) = (input.open()?, Spool::new(self.engine.cache.scratch()));
                Ok(cell.map_or_else(|| sandbox.open(&self.layout), Ok).and_then(|mut cell| {
                    let outcome = cell.run(command, &mut reader, &mut output)?;
                    self.idle.put(seal, cell);
                    Ok(Run::new(self, outcome, output.finish(), self.allowed(limits)))
                }))
            };
            crate::keep_going()?;
            let run = match attempt(self.idle.take(seal))? {
                Err(judge_sandbox::Error::Died) => attempt(None)?,
                other => other,
            }?;
            shortage::check_shell_limits(&run, &command.limits)?;
            Ok((run, pass.had_company()))
        })
    }
}
