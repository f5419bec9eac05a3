//! Builds, runs and checks programs. Part of the `judge` binary, not an offered API.
//!
//! Data flows one way: a [`Source`] is built into a [`Program`]; a problem gives a suite of tests;
//! each [`Run`] is checked, and the verdicts make a [`Judged`] submission. The engine never prints:
//! it reports progress and warnings as [`Event`]s.

mod attempt;
mod build;
mod cache;
mod check;
mod gate;
mod generating;
mod inputs;
mod judging;
mod languages;
mod official;
mod program;
mod referee;
mod reference;
mod results;
mod run;
mod sanitizing;
mod scoring;
mod shortage;
mod source;
mod suite;
mod timing;
mod toolchain;
mod warm;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use judge_files::{Blob, FileError, Key, Located};
use judge_problem::Config;
use judge_sandbox::{Layout, Sandbox};

pub use attempt::Attempt;
pub use build::{Built, CompileError, Variant};
pub use check::{Difference, check, lenient_checker};
pub use generating::Generated;
pub use inputs::{Filtering, IGNORED_SEED, Inputs, Objection};
pub use judge_problem::Verdict;
pub use judge_sandbox::{Ending, Limit, Tier, interrupt_flag, interrupted};
pub use judging::{Adviser, Judging, Stop, Subject, Tested};
pub use languages::{Language, Languages};
pub use official::{Ruling, convention_of};
pub use program::Program;
pub use referee::Referee;
pub use reference::{Answer, Solver, SolverFn};
pub use results::{Excerpt, Hint, Judged, LimitsInForce, Mismatch, TestResult};
pub use run::Run;
pub use sanitizing::{SanitizerReport, Undefined};
pub use scoring::{GroupScore, Scheme, rounded};
pub use source::{Source, is_header};
pub use suite::{Suite, narrowed_to};
pub use toolchain::Toolchain;
pub use warm::Warm;

use self::build::RecentBuilds;
use self::cache::Cache;
use self::gate::Gate;
use self::toolchain::Toolchains;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave cannot be used.
    #[error(transparent)]
    Usage(#[from] judge_problem::Error),
    /// The judge's own fault, or its machine's, or a reference's: `JE`.
    #[error("{0}")]
    Judge(String),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub fn usage(code: &'static str, message: impl Into<String>) -> Self {
        Self::Usage(judge_problem::Error::new(code, message))
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::Judge(error.to_string())
    }
}

impl From<judge_sandbox::Error> for Error {
    fn from(error: judge_sandbox::Error) -> Self {
        match error {
            judge_sandbox::Error::Interrupted => Self::Interrupted,
            judge_sandbox::Error::Output(cause) => {
                Self::Judge(format!("cannot keep a program's output: {}", cache::remedy(&cause)))
            }
            judge_sandbox::Error::Io(cause) if cause.kind() == std::io::ErrorKind::FileTooLarge => {
                Self::Judge(format!("cannot hand a program its input: {}", judge_files::explain(&cause)))
            }
            other => Self::Judge(format!("the sandbox failed: {other}. `judge doctor` may say more")),
        }
    }
}

/// Fails once the user has asked the judge to stop.
pub fn keep_going() -> Result<(), Error> {
    if interrupted() { Err(Error::Interrupted) } else { Ok(()) }
}

pub enum Event {
    /// Work begins that has this many steps, or an unknown number.
    Stage {
        label: String,
        steps: Option<usize>,
    },
    Step,
    /// What is going on just now.
    Status(String),
    Warning(String),
}

/// What the binary hands the engine.
pub struct Setup<'a> {
    /// Tells this build of the judge from every other. It is part of the key of whatever is kept.
    pub build_id: &'static str,
    pub configs: &'a [Config],
    pub runner: PathBuf,
    /// `None` takes the best tier that works.
    pub tier: Option<Tier>,
    pub builtins: &'static [(&'static str, SolverFn)],
    /// Folders in which to look for headers, besides those that the configs name.
    pub include: Vec<PathBuf>,
    pub events: Box<dyn Fn(Event) + Send + Sync>,
}

pub struct Engine {
    pub build_id: &'static str,
    pub languages: Languages,
    pub include: Vec<PathBuf>,
    runner: PathBuf,
    wanted_tier: Option<Tier>,
    sandbox: std::sync::OnceLock<Result<Sandbox, Error>>,
    cache: Cache,
    recent: RecentBuilds,
    /// How many more files may be held open.
    spare_files: AtomicU64,
    gate: Gate,
    toolchains: Toolchains,
    builtins: &'static [(&'static str, SolverFn)],
    events: Box<dyn Fn(Event) + Send + Sync>,
}

impl Engine {
    pub fn new(setup: Setup<'_>) -> Result<Self, Error> {
        // Each box holds five descriptors, and a wide -j passes the usual soft limit.
        let open_files = judge_sandbox::lift_soft_limits();
        let configured = setup.configs.iter().rev().flat_map(|config| config.include.iter().cloned());
        Ok(Self {
            languages: Languages::new(setup.configs)?,
            include: setup.include.into_iter().chain(configured).collect(),
            runner: setup.runner,
            wanted_tier: setup.tier,
            sandbox: std::sync::OnceLock::new(),
            cache: Cache::open()?,
            build_id: setup.build_id,
            recent: RecentBuilds::default(),
            spare_files: (open_files / 4).into(),
            gate: Gate::new(judge_sandbox::available_memory().unwrap_or(u64::MAX)),
            toolchains: Toolchains::default(),
            builtins: setup.builtins,
            events: setup.events,
        })
    }

    pub fn emit(&self, event: Event) {
        (self.events)(event);
    }

    pub fn warn(&self, warning: impl Into<String>) {
        self.emit(Event::Warning(warning.into()));
    }

    pub fn stage(&self, label: impl Into<String>, steps: Option<usize>) {
        self.emit(Event::Stage { label: label.into(), steps });
    }

    pub fn cache_folder(&self) -> &Path {
        &self.cache.root
    }

    /// A file of the cache's, held open so that deleting the cache does not take it away. Past a number of them, by its path.
    pub(crate) fn hold(&self, path: &Path) -> Result<Blob, FileError> {
        match self.spare_files.fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(1)) {
            Ok(_) => Blob::from_open_file(path),
            Err(_) => Blob::from_file(path),
        }
    }

    /// A folder that is removed when dropped.
    pub fn temporary_folder(&self) -> Result<tempfile::TempDir, Error> {
        self.cache.temporary()
    }

    /// Fails if this machine could judge nothing just now: its cache is full or gone, or no box can be built.
    pub fn check_health(&self) -> Result<(), Error> {
        if self.cache.is_nearly_full(64 << 20) {
            return Err(Error::Judge(format!("the cache's disk is full. {}", cache::REMEDY)));
        }
        self.temporary_folder()?;
        self.try_tier(self.tier()?)
            .map(drop)
            .map_err(|why| Error::Judge(format!("no box can be built: {why}. `judge doctor` may say more")))
    }

    /// Content by its hash: from the cache, or else as `fetch` writes it. Content with another hash is never kept.
    pub fn content(
        &self,
        hash: &str,
        mut fetch: impl FnMut(&mut dyn std::io::Write) -> Result<(), Error>,
    ) -> Result<Blob, Error> {
        let entry = self.cache.entry("content", &Key::default().with(hash).name(), |folder| {
            let path = folder.join("content");
            fetch(&mut std::fs::File::create(&path).at("write", &path).map_err(cache::unusable)?)?;
            match Blob::from_file(&path)?.hash()? == hash {
                true => Ok(()),
                false => Err(Error::Judge(format!(
                    "content from the server does not match its hash {hash}, so it is not judged. Grade again"
                ))),
            }
        })?;
        Ok(Blob::from_file(&entry.folder.join("content"))?)
    }

    /// The tier in which programs run. The first call chooses it.
    pub fn tier(&self) -> Result<Tier, Error> {
        Ok(self.sandbox()?.tier)
    }

    /// Builds a whole box, since a system may allow namespaces and then refuse a mount in them.
    pub fn try_tier(&self, tier: Tier) -> Result<Sandbox, String> {
        let landlock_abi = std::env::var("JUDGE_LANDLOCK_ABI").ok().and_then(|abi| abi.parse().ok());
        let sandbox = Sandbox { tier, runner: self.runner.clone(), landlock_abi };
        let layout = Layout { empty: self.cache.empty.clone(), ..Layout::default() };
        let opened =
            self.cache.in_temporary(|_| Ok(sandbox.open(&layout).map(drop).map_err(|error| error.to_string())));
        opened.map_err(|error| error.to_string())?.1.map(|()| sandbox)
    }

    fn sandbox(&self) -> Result<&Sandbox, Error> {
        let choose = || {
            let mut reasons = String::new();
            for tier in self.wanted_tier.map_or(vec![Tier::Namespaces, Tier::Landlock], |tier| vec![tier]) {
                if tier == Tier::None {
                    self.warn("there is no sandbox: programs run with limits only, and can do whatever you can");
                }
                match self.try_tier(tier) {
                    Ok(sandbox) => return Ok(sandbox),
                    Err(why) => reasons += &format!("\n  {tier}: {why}"),
                }
            }
            let remedy = "`judge doctor` lists the remedies. For programs that you trust, `--sandbox none` runs with limits only";
            Err(Error::Judge(format!("no sandbox can be built here:{reasons}\n{remedy}")))
        };
        self.sandbox.get_or_init(choose).as_ref().map_err(Error::clone)
    }
}

/// Locks a mutex. What these mutexes guard stays valid even if a holder has panicked.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
