//! Makes sure that a failed build is the source's fault, and not the toolchain's or the machine's.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use judge_sandbox::{Scarce, shell_limits};
use serde::{Deserialize, Serialize};

use super::{BuildPlan, Made, compiler};
use crate::languages::first_match;
use crate::{Engine, Error, Language, Source, lock, shortage};

/// For this long, a compiler that has worked is taken to work, and a source that it rejected to be wrong.
const RECENT: Duration = Duration::from_secs(60);
/// What GNU ld, lld and the assembler say of more global data than a program can address.
const TOO_MUCH_DATA: &str = r"relocation truncated to fit|relocation R_\w+ out of range|failed to convert GOTPCREL|too large for field of 4 bytes";

/// Why a source gives no program: `CE`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct CompileError {
    pub message: String,
    /// Whether the compiler was stopped at a limit, which it might keep on another day.
    pub at_limit: bool,
    /// Whether nothing but the source can have caused it.
    is_certain: bool,
}

/// In a cluster's messages, the usual kind is its text alone.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Written {
    Plain(String),
    AtLimit { at_limit: String },
}

impl From<Written> for CompileError {
    fn from(written: Written) -> Self {
        match written {
            Written::Plain(message) => Self::certain(message),
            Written::AtLimit { at_limit } => Self::at_limit(at_limit),
        }
    }
}

impl From<CompileError> for Written {
    fn from(CompileError { message, at_limit, .. }: CompileError) -> Self {
        if at_limit { Self::AtLimit { at_limit: message } } else { Self::Plain(message) }
    }
}

impl CompileError {
    pub fn certain(message: String) -> Self {
        Self { message, at_limit: false, is_certain: true }
    }

    pub(super) fn said(message: String) -> Self {
        Self { message, at_limit: false, is_certain: false }
    }

    pub(super) fn at_limit(message: String) -> Self {
        Self { message, at_limit: true, is_certain: true }
    }

    /// Whether the compiler got as far as finding fault with a line of the source.
    fn points_into(&self, source: &Source) -> bool {
        let names = source.files.keys().map(|path| regex::escape(path.rsplit('/').next().unwrap_or(path)));
        let place = format!(r#"(?:{})(?::|\(|", line )\d"#, names.collect::<Vec<String>>().join("|"));
        regex::Regex::new(&place).is_ok_and(|place| place.is_match(&self.message))
    }

    /// In the author's file names, and with the cause in words where the compiler's are of no help.
    pub(super) fn explained(self, source: &Source) -> Self {
        let message = match first_match(Some(TOO_MUCH_DATA), &self.message) {
            Some(words) => format!(
                "error: its global arrays take more than 2 GB, which no program can be linked with. Make them smaller. (The linker said: {words}.)"
            ),
            None => source.in_own_terms(&self.message),
        };
        Self { message, ..self }
    }
}

/// What compilers have done in this process lately.
#[derive(Default)]
pub(crate) struct RecentBuilds {
    /// By the compiler's key.
    successes: Mutex<HashMap<String, Instant>>,
    /// By the build's key.
    rejections: Mutex<HashMap<String, (Instant, CompileError)>>,
}

impl RecentBuilds {
    pub(super) fn note_success(&self, compiler: &str) {
        lock(&self.successes).insert(compiler.into(), Instant::now());
    }

    pub(super) fn note_rejection(&self, build: &str, error: &CompileError) {
        let mut rejections = lock(&self.rejections);
        rejections.retain(|_, (when, _)| when.elapsed() < RECENT);
        rejections.insert(build.into(), (Instant::now(), error.clone()));
    }

    pub(super) fn rejection(&self, build: &str) -> Option<CompileError> {
        lock(&self.rejections).get(build).filter(|(when, _)| when.elapsed() < RECENT).map(|(_, error)| error.clone())
    }
}

impl Engine {
    /// A failure that names no line of the source, such as a linker's, must happen twice.
    pub(super) fn compile_surely(&self, plan: &BuildPlan, folder: &Path) -> Result<Made, Error> {
        let is_doubtful =
            |made: &Made| made.as_ref().is_err_and(|error| !error.is_certain && !error.points_into(&plan.source));
        let mut made = self.compile_source(plan, folder)?;
        if is_doubtful(&made) {
            made = self.compile_source(plan, folder)?;
        }
        let mut limits = shell_limits(&compiler::LIMITS).into_iter().filter(|limit| limit.scarce != Scarce::Stack);
        match (&made, limits.next()) {
            (Err(error), Some(limit)) if error.at_limit || is_doubtful(&made) => {
                Err(shortage::blame(limit, &format!("the {} compiler failed", plan.source.language.title())))
            }
            _ => Ok(made),
        }
    }

    /// Fails unless the compiler, with the flags in force, has worked a moment ago or works now. The cache is no proof of that.
    pub(super) fn check_compiler(&self, language: &Arc<Language>, rules: &str) -> Result<(), Error> {
        let Some(plan) = self.hello_plan(language, rules)? else { return Ok(()) };
        let key = self.compiler_key(&plan)?.name();
        if lock(&self.recent.successes).get(&key).is_some_and(|when| when.elapsed() < RECENT) {
            return Ok(());
        }
        let compile = |plan: &BuildPlan| {
            self.cache.in_temporary(|folder| self.compile_surely(plan, folder)).map(|(_, made)| made)
        };
        let Err(error) = compile(&plan)? else { return Ok(()) };
        // A course's flags may be too strict for the judge's own program. That is a compiler at work.
        if error.points_into(&plan.source) && compile(&BuildPlan { flags: Vec::new(), ..plan })?.is_ok() {
            self.recent.note_success(&key);
            return Ok(());
        }
        Err(Self::broken(language, "build", &error.message))
    }
}
