//! The running servers of one program: one for each thread that asks at a time.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use judge_languages::Launch;
use judge_model::{Argument, Blob, Error, Invocation, Limits, Tier, lock};
use judge_sandbox::{Command, Layout, NoteTaking, Processes, Resident, RunReport, Usage};
use tempfile::TempDir;

use super::request::{Notes, Request};
use super::{Trace, Warmth};
use crate::running::admission::Sharing;
use crate::running::lay_out;
use crate::{Mode, Program, Run};

/// How long a server may take to say that it is ready. After that, the run is made cold.
const START_UP: Duration = Duration::from_secs(10);
/// Servers that have been lost this often, and in more than one turn of [`RARELY`], are given up.
const LOSSES: u64 = 4;
const RARELY: u64 = 40;
/// A warm run's output is held in memory. One that prints more is made again, cold.
const MOST_OUTPUT: u64 = 8 << 20;

/// A server shares its box with the program, and so needs memory beyond the program's limit.
const SERVER_MEMORY: u64 = 128 << 20;

pub(super) struct Servers {
    limits: Limits,
    layout: Layout,
    command: Command,
    pub(super) can_trace: bool,
    idle: Mutex<Vec<Server>>,
    turns: AtomicU64,
    losses: AtomicU64,
}

struct Server {
    resident: Resident,
    /// It serves only invocations with these, and with a working folder if it has one.
    arguments: Vec<Argument>,
    folder: Option<TempDir>,
}

/// The server of the program's family. `traced` is the build that it runs when a trace is wanted.
fn of_family(
    server: &judge_languages::Server,
    program: &Program,
    traced: &Program,
    limits: &Limits,
) -> Option<(Layout, Command)> {
    let mut layout = program.layout.clone();
    let mut filter = Vec::new();
    if server.forks {
        if program.engine.boxes.tier().ok()? != Tier::None && layout.processes == Processes::Denied {
            filter = judge_sandbox::no_processes_filter().ok()?;
        }
        layout.processes = Processes::Allowed;
    }
    let built = server.code.map(|code| program.engine.build_own(code)).transpose().ok()?.map(|built| built.folder);
    let arguments = (server.command)(&Launch {
        template: &program.template,
        flags: program.rules.run_flags.as_deref().unwrap_or_default(),
        fill: &|template, flags| program.arguments(template, flags, limits),
        server: built.as_deref(),
        traced: &traced.folder,
        filter: &filter,
    })?;
    layout.readable.extend(built);
    if traced.folder != program.folder {
        layout.readable.push(traced.folder.clone());
    }
    Some((layout, program.command(arguments, limits)))
}

fn native(served: &Program, limits: &Limits) -> (Layout, Command) {
    let mut command = served.command_in(Mode::Once, limits);
    // Naming the lines of a report takes far longer than a run.
    for setting in command.environment.iter_mut().filter(|setting| setting.contains("SAN_OPTIONS=")) {
        *setting += ":symbolize=0";
    }
    command.environment.push("JUDGE_SERVE=1".into());
    (Layout { processes: Processes::Allowed, ..served.layout.clone() }, command)
}

impl Servers {
    /// `None` if this warmth gives the program no server, or no better one.
    pub(super) fn new(program: &Program, limits: &Limits, warmth: Warmth) -> Option<Self> {
        let server = program.source.language.family().map(|family| &family.server);
        let (layout, mut command) = match (server, warmth) {
            (Some(server), Warmth::AsBuilt) => of_family(server, program, program, limits)?,
            (Some(server), Warmth::Rebuilt) if !server.interprets => {
                of_family(server, program, &program.traced_twin()?, limits)?
            }
            (None, Warmth::AsBuilt) if program.has_fork_server() => native(program, limits),
            (None, Warmth::Rebuilt) => native(&program.traced_twin()?, limits),
            _ => return None,
        };
        let day = Duration::from_secs(86_400);
        command.limits.cpu = day;
        command.limits.wall = day;
        command.limits.output = limits.output.min(MOST_OUTPUT);
        command.limits.memory += SERVER_MEMORY;
        let can_trace = server.is_none_or(|server| server.interprets) || warmth == Warmth::Rebuilt;
        Some(Self {
            limits: program.allowed(limits),
            layout,
            command,
            can_trace,
            idle: Mutex::default(),
            turns: 0.into(),
            losses: 0.into(),
        })
    }

    /// For a program that the judge relies on, and that may print as much as its limits allow.
    pub(super) fn with_full_output(mut self) -> Self {
        self.command.limits.output = self.limits.output;
        self
    }

    pub(super) fn are_usable(&self) -> bool {
        let losses = self.losses.load(Relaxed);
        losses < LOSSES || losses * RARELY < self.turns.load(Relaxed)
    }

    pub(super) fn stop(&self) {
        lock(&self.idle).clear();
    }

    fn take(&self, program: &Program, invocation: &Invocation) -> Option<Server> {
        let engine = &program.engine;
        let uses_folder = program.uses_folder(invocation);
        let mut idle = lock(&self.idle);
        let suits =
            |server: &Server| server.arguments == invocation.arguments && server.folder.is_some() == uses_folder;
        if let Some(at) = idle.iter().rposition(suits) {
            return Some(idle.remove(at));
        }
        // One that does not suit makes way, so that their number stays that of the threads.
        let unsuited = idle.pop();
        drop((idle, unsuited));
        let folder = uses_folder.then(|| engine.cache.temporary()).transpose().ok()?;
        let place = folder.as_ref().map(TempDir::path);
        let layout = Layout { workspace: place.map(Into::into), ..self.layout.clone() };
        let run_box = engine.boxes.sandbox().ok()?.open(&layout, &engine.context.cancel).ok()?;
        let resident =
            Resident::start(run_box, &program.addressed(&self.command, invocation, place), START_UP).ok()??;
        Some(Server { resident, arguments: invocation.arguments.clone(), folder })
    }

    /// One run, with no regard to the problem's interface.
    pub(super) fn turn(
        &self,
        program: &Program,
        invocation: &Invocation,
        patience: Duration,
        request: Request<'_>,
    ) -> Result<Option<Run>, Error> {
        let input = invocation.input.bytes()?;
        let _permit = program.engine.boxes.admission.enter(self.command.limits.memory, Sharing::Together);
        let turn = || {
            let mut server = self.take(program, invocation)?;
            let mut output = Vec::new();
            let folder = server.folder.as_ref().map(TempDir::path);
            if let Some(folder) = folder {
                lay_out(folder, &invocation.files).ok()?;
            }
            let note_taking = if request.notes == Notes::None { NoteTaking::Off } else { NoteTaking::On };
            let reply = server.resident.turn(&request.bytes(), &input, note_taking, &mut output, patience).ok()??;
            let usage = Usage { cpu: reply.wall, wall: reply.wall, ..Usage::default() };
            let report = RunReport { ending: reply.ending, usage, stderr: reply.stderr };
            let mut run = Run::new(program, report, Blob::from_bytes(output), self.limits);
            run.trace = Trace::read(&reply.notes).map(Into::into);
            if let Some(folder) = folder {
                program.collect(folder, invocation, &mut run).ok()?;
            }
            lock(&self.idle).push(server);
            Some(run)
        };
        let run = turn();
        program.engine.context.cancel.check()?;
        let counter = if run.is_some() { &self.turns } else { &self.losses };
        counter.fetch_add(1, Relaxed);
        Ok(run)
    }
}
