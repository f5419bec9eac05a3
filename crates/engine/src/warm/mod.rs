//! Runtimes that stay up between trials. A warm run only suggests: no verdict rests on one.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use judge_model::{Blob, Error, Invocation, Limits, Tier, lock};
use judge_problem::{Interface, Runtime};
use judge_sandbox::{Command, Layout, Processes, Resident, RunReport, Usage};

use crate::{Built, Engine, Program, Run, Source, Variant};

const START_UP: Duration = Duration::from_secs(10);
/// A runtime that has been lost this often, and in more than one turn of [`RARELY`], is given up.
const LOSSES: u64 = 4;
const RARELY: u64 = 40;
const MOST_OUTPUT: u64 = 8 << 20;

pub struct Warm<'p> {
    program: &'p Program,
    limits: Limits,
    layout: Layout,
    command: Command,
    idle: Mutex<Vec<Resident>>,
    turns: AtomicU64,
    losses: AtomicU64,
}

/// Builds the JVM's server, which needs `javac`.
pub fn warm_jvm_server(engine: &Engine) -> Option<PathBuf> {
    let source =
        Source::of_text("WarmJvm.java", engine.languages.named("java").ok()?, include_str!("WarmJvm.java")).ok()?;
    let Ok(Built::Program(server)) = engine.build(&source, "standard", Variant::Plain) else { return None };
    Some(server.folder.clone())
}

impl<'p> Warm<'p> {
    /// `None` for a language that starts quickly, or has no server.
    pub fn new(program: &'p Program, limits: &Limits) -> Option<Self> {
        let (engine, language) = (&program.engine, &program.source.language);
        let (source, mut layout) = (&program.source, program.layout.clone());
        // A server has no working folder, and no way to take arguments.
        if *source.interface != (Interface { function: source.interface.function.clone(), ..Interface::default() })
            || !source.data.is_empty()
        {
            return None;
        }
        let (last, launch) = program.template.split_last()?;
        let mut flags = program.rules.run_flags.clone().unwrap_or_default();
        let template: Vec<String> = match language.settings.family? {
            Runtime::Jvm => {
                let server = warm_jvm_server(engine)?;
                let (classes, launch) = launch.split_last()?;
                // A heap that is never collected would fill up over many trials.
                flags.extend(
                    ["-Xms32m", "-Xmn24m", "-Xmx{heap}m", "-XX:TieredStopAtLevel=1", "-Xverify:none"].map(String::from),
                );
                let classes = classes.replace("{dir}", &server.to_string_lossy());
                layout.readable.push(server);
                [launch, &[classes, "WarmJvm".into(), "{dir}/classes".into(), last.clone()]].concat()
            }
            Runtime::Python => {
                let confined = engine.boxes.tier().ok()? != Tier::None && layout.processes == Processes::Denied;
                let filter = if confined { judge_sandbox::no_processes_filter().ok()? } else { Vec::new() };
                layout.processes = Processes::Allowed;
                let filter: String = filter.iter().map(|byte| format!("{byte:02x}")).collect();
                [launch, &["-c".into(), include_str!("warm_python.py").into(), last.clone(), filter]].concat()
            }
        };
        let mut command = program.command(&template, &flags, limits);
        let day = Duration::from_secs(86_400);
        (command.limits.cpu, command.limits.wall, command.limits.output) = (day, day, limits.output.min(MOST_OUTPUT));
        command.limits.memory += 128 << 20;
        Some(Self {
            program,
            limits: program.allowed(limits),
            layout,
            command,
            idle: Mutex::default(),
            turns: 0.into(),
            losses: 0.into(),
        })
    }

    pub fn is_usable(&self) -> bool {
        let losses = self.losses.load(Relaxed);
        losses < LOSSES || losses.saturating_mul(RARELY) < self.turns.load(Relaxed)
    }

    /// For when a cold run has disagreed.
    pub fn give_up(&self) {
        self.losses.store(u64::MAX / 2, Relaxed);
        lock(&self.idle).clear();
    }

    /// `None` if the runtime could not cope, or the program took longer than `patience`. A cold run must then decide.
    pub fn run(&self, input: &Blob, patience: Duration) -> Result<Option<Run>, Error> {
        if !self.is_usable() {
            return Ok(None);
        }
        let input = self.program.adapted(&Invocation::reading(input))?.input;
        let (engine, bytes, mut output) = (&self.program.engine, input.bytes()?, Vec::new());
        let (sandbox, _permit) =
            (engine.boxes.sandbox()?, engine.boxes.admission.enter(self.command.limits.memory, false));
        let mut turn = || -> Result<Option<RunReport>, judge_sandbox::Error> {
            let idle = lock(&self.idle).pop();
            let started = if idle.is_some() {
                idle
            } else {
                Resident::start(sandbox.open(&self.layout, &engine.context.cancel)?, &self.command, START_UP)?
            };
            let Some(mut resident) = started else { return Ok(None) };
            let Some(reply) = resident.turn(&bytes, &mut output, patience)? else { return Ok(None) };
            lock(&self.idle).push(resident);
            Ok(Some(RunReport {
                ending: reply.ending,
                usage: Usage { cpu: reply.wall, wall: reply.wall, ..Usage::default() },
                stderr: reply.stderr,
            }))
        };
        let outcome = turn().ok().flatten();
        engine.context.cancel.check()?;
        if outcome.is_some() { &self.turns } else { &self.losses }.fetch_add(1, Relaxed);
        outcome
            .map(|outcome| {
                self.program.interpreted(Run::new(self.program, outcome, Blob::from_bytes(output), self.limits))
            })
            .transpose()
    }
}
