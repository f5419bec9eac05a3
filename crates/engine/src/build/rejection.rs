//! Makes sure that a failed build is the source's fault, and not the toolchain's or the machine's.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use judge_model::{CompileError, Error, lock};
use judge_sandbox::{Scarce, shell_limits};

use super::{BuildPlan, compiler};
use crate::build::installing::Made;
use crate::running::shortage;
use crate::{Compiler, Language, Source};

/// For this long, a compiler that has worked is taken to work, and a source that it rejected to be wrong.
const RECENT: Duration = Duration::from_secs(60);

/// Whether the compiler got as far as finding fault with a line of the source.
pub(super) fn points_into(error: &CompileError, source: &Source) -> bool {
    let names = source.files.keys().map(|path| regex::escape(path.rsplit('/').next().unwrap_or(path)));
    let place = format!(r#"(?:{})(?::|\(|", line )\d"#, names.collect::<Vec<String>>().join("|"));
    regex::Regex::new(&place).is_ok_and(|place| place.is_match(&error.message))
}

/// In the author's file names, and with the cause in words where the compiler's are of no help.
pub(super) fn explained(error: CompileError, source: &Source) -> CompileError {
    let message = judge_languages::native::explain_linker(&error.message)
        .unwrap_or_else(|| source.in_own_terms(&error.message) + &source.language.advice(&error.message));
    CompileError { message, ..error }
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

    pub(crate) fn note_rejection(&self, build: &str, error: &CompileError) {
        let mut rejections = lock(&self.rejections);
        rejections.retain(|_, (when, _)| when.elapsed() < RECENT);
        rejections.insert(build.into(), (Instant::now(), error.clone()));
    }

    pub(crate) fn rejection(&self, build: &str) -> Option<CompileError> {
        lock(&self.rejections).get(build).filter(|(when, _)| when.elapsed() < RECENT).map(|(_, error)| error.clone())
    }
}

impl Compiler {
    /// A failure that names no line of the source, such as a linker's, must happen twice.
    pub(super) fn compile_surely(&self, plan: &BuildPlan, folder: &Path) -> Result<Made, Error> {
        let is_doubtful =
            |made: &Made| made.as_ref().is_err_and(|error| !error.is_certain && !points_into(error, &plan.source));
        let mut made = self.compile_source(plan, folder)?;
        if is_doubtful(&made) {
            made = self.compile_source(plan, folder)?;
        }
        // The compiler's own temporary files may have been deleted under it, and more than once.
        for _ in 2..crate::cache::TRIES {
            if is_doubtful(&made) && made.as_ref().is_err_and(|error| error.message.contains("No such file")) {
                made = self.compile_source(plan, folder)?;
            }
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
    /// `plan` is for a program that is known to be right.
    pub(super) fn check(&self, plan: BuildPlan) -> Result<(), Error> {
        let language = &Arc::clone(&plan.source.language);
        let key = self.compiler_key(&plan)?.name();
        if lock(&self.recent.successes).get(&key).is_some_and(|when| when.elapsed() < RECENT) {
            return Ok(());
        }
        let compile = |plan: &BuildPlan| {
            self.cache.in_temporary(|folder| self.compile_surely(plan, folder)).map(|(_, made)| made)
        };
        let Err(error) = compile(&plan)? else { return Ok(()) };
        // A course's flags may be too strict for the judge's own program. That is a compiler at work.
        if points_into(&error, &plan.source) && compile(&BuildPlan { flags: Vec::new(), ..plan })?.is_ok() {
            self.recent.note_success(&key);
            return Ok(());
        }
        Err(broken(language, "build", &error.message))
    }
}

pub(super) fn broken(language: &Language, step: &str, message: &str) -> Error {
    let title = language.title();
    Error::machine(format!(
        "{title} cannot {step} even a hello-world program here. Check the limits and flags, or run `judge doctor`:\n{}",
        message.trim()
    ))
}
