//! One run of a compiler, in a box that can write only to its workspace.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use judge_languages::{Compiled, Job};
use judge_model::{Bytes, CompileError, Context, Error, Located, Time};
use judge_sandbox::host::{self, Access};
use judge_sandbox::{Command, Ending, Layout, Limit, Limits, Processes, RunReport};

use super::Bench;
use super::rejection::RecentBuilds;
use super::standing::StandingTools;
use crate::cache::{REMEDY, unusable};
use crate::running::admission::Sharing;
use crate::running::program::{environment, with_settings};
use crate::{Boxes, Cache};

/// The compiler's home and its place for temporary files, within the workspace.
pub(super) const TEMPORARY: &str = "tmp";
/// Far beyond what an honest program needs. They stop a source that makes its compiler run away.
pub(super) const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(120),
    wall: Duration::from_secs(240),
    memory: 2 << 30,
    output: 16 << 20,
    stack: 64 << 20,
    data: 64 << 30,
    file_size: 512 << 20,
    tasks: 512,
};

const LONGEST_MESSAGE: usize = 8000;

/// Makes a folder in a workspace that the box's user can write to, whoever that is.
pub(super) fn make_open_folder(folder: &Path) -> Result<(), Error> {
    let made = std::fs::create_dir_all(folder).and_then(|()| host::grant(folder, Access::Write));
    made.at("create", folder).map_err(unusable)
}

struct CompilerRun {
    outcome: RunReport,
    /// Its standard output.
    said: Vec<u8>,
    had_company: bool,
}

impl CompilerRun {
    fn may_have_been_crowded_out(&self) -> bool {
        self.had_company && matches!(self.outcome.ending, Ending::Killed(Limit::Wall) | Ending::Signalled(_))
    }
}

/// Runs compilers, and keeps what they make in the cache.
#[derive(Clone)]
pub struct Compiler {
    pub(super) build_id: &'static str,
    pub(super) cache: Arc<Cache>,
    pub(super) boxes: Arc<Boxes>,
    pub(crate) recent: Arc<RecentBuilds>,
    pub(super) standing: Arc<StandingTools>,
    pub(super) context: Context,
    /// In bytes. The first errors are the ones that matter to a person.
    pub(super) longest_message: usize,
}

impl Compiler {
    pub fn new(build_id: &'static str, cache: Arc<Cache>, boxes: Arc<Boxes>, context: Context) -> Self {
        Self {
            build_id,
            cache,
            boxes,
            recent: Arc::default(),
            standing: Arc::default(),
            context,
            longest_message: LONGEST_MESSAGE,
        }
    }

    pub(crate) fn in_context(&self, context: Context) -> Self {
        Self { context, ..self.clone() }
    }
}

impl Bench<'_> {
    pub(super) fn limits(&self) -> Limits {
        let settings = &self.language.settings;
        let cpu = settings.build_time.map_or(LIMITS.cpu, |time| time.0);
        let memory = settings.build_memory.map_or(LIMITS.memory, |memory| memory.0);
        Limits { cpu, wall: cpu * 2, memory, ..LIMITS }
    }

    /// The box and the command for a job.
    pub(super) fn boxed(&self, job: &Job<'_>) -> Result<(Layout, Command), Error> {
        let temporary = job.workspace.join(TEMPORARY);
        make_open_folder(&temporary)?;
        let usual = environment(self.tools, &self.language.settings.build_env, &temporary.to_string_lossy());
        let environment = with_settings(usual, &job.environment);
        let command = Command { arguments: job.command.clone(), environment, limits: self.limits() };
        let layout = Layout {
            readable: [&self.tools.readable[..], &job.readable].concat(),
            workspace: Some(job.workspace.into()),
            builds: true,
            empty: self.compiler.cache.empty.clone(),
            processes: Processes::Allowed,
            reads_proc: true,
            writes_tmp: false,
        };
        Ok((layout, command))
    }

    /// Gives how it ended, and all that it printed.
    pub(super) fn run_tool(&self, job: &Job<'_>) -> Result<(Ending, String), Error> {
        let Compiler { cache, boxes, context, .. } = self.compiler;
        let (layout, command) = self.boxed(job)?;
        let sandbox = boxes.sandbox()?;
        let run_compiler = |sharing: Sharing| -> Result<CompilerRun, judge_sandbox::Error> {
            let permit = boxes.admission.enter(command.limits.memory, sharing);
            let mut said = Vec::new();
            let outcome = sandbox.open(&layout, &context.cancel)?.run(&command, &mut std::io::empty(), &mut said)?;
            Ok(CompilerRun { outcome, said, had_company: permit.had_company() })
        };
        let CompilerRun { outcome, mut said, .. } = match run_compiler(Sharing::Together) {
            Ok(run) if run.may_have_been_crowded_out() => run_compiler(Sharing::Alone)?,
            Err(judge_sandbox::Error::Died) => run_compiler(Sharing::Alone)?,
            other => other?,
        };
        said.extend(outcome.stderr);
        let message =
            String::from_utf8_lossy(&said).replace(&format!("{}/", job.workspace.display()), "").trim().to_owned();
        // A source can make its compiler say anything, so the disk is asked too.
        let says_full = message.contains("No space left") || message.contains("quota exceeded");
        if outcome.ending != Ending::Exited(0)
            && (cache.is_nearly_full(1 << 20) || says_full && cache.is_nearly_full(LIMITS.file_size))
        {
            return Err(Error::machine(format!(
                "the disk that holds {} filled up during a build. {REMEDY}",
                cache.root.display()
            )));
        }
        Ok((outcome.ending, message))
    }
}

/// What a compiler's ending means for the source. `message` is what it said.
pub(super) fn outcome_of(ending: Ending, message: String, limits: &Limits) -> Result<Compiled, Error> {
    let overstepped = |what: String| {
        Compiled::Failed(CompileError::at_limit(
            format!("the compiler was stopped: it {what}\n{message}").trim_end().into(),
        ))
    };
    Ok(match ending {
        Ending::Exited(0) => Compiled::Done,
        Ending::Exited(_) => Compiled::Failed(CompileError::said(message)),
        Ending::Signalled(judge_sandbox::signals::SIGKILL) => {
            return Err(Error::machine(
                "the compiler was killed from outside, as by a machine that is out of memory. Try again".into(),
            ));
        }
        Ending::Signalled(signal) => overstepped(format!("died of signal {signal}")),
        Ending::Killed(Limit::Memory) => overstepped(format!("needed more than {}", Bytes(limits.memory))),
        Ending::Killed(Limit::Cpu | Limit::Wall) => overstepped(format!("took more than {}", Time(limits.cpu))),
        Ending::Killed(Limit::Output | Limit::Tasks | Limit::Folder) => {
            overstepped("printed or started too much".into())
        }
    })
}

pub(super) fn shorten(message: &str, longest: usize) -> String {
    match message.floor_char_boundary(longest) {
        end if end < message.len() => {
            format!("{}\n…", message[..end].rsplit_once('\n').map_or(&message[..end], |(whole, _)| whole))
        }
        _ => message.into(),
    }
}
