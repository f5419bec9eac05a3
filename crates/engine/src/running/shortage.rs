//! Tells a failure that the machine may have caused from one that is the program's own.

use judge_model::{Error, Verdict};
use judge_sandbox::signals::{SIGABRT, SIGBUS, SIGKILL, SIGSEGV, SIGXCPU, SIGXFSZ};
use judge_sandbox::{Ending, Limits, Scarce, ShellLimit, shell_limits};

use crate::Run;

/// Whether a run failed in a way that a machine short of memory or processes brings about. It is then worth another.
pub(crate) fn may_be_passing(run: &Run) -> bool {
    run.ending == Ending::Signalled(SIGKILL) || run.failure.is_some() && was_refused(run)
}

/// Whether it says that it was refused a thread, a process or memory.
fn was_refused(run: &Run) -> bool {
    judge_languages::known(|lore| lore.shortages).any(|words| run.stderr.contains(words))
}

/// Whether a run failed as one does that is short of this.
fn fits(run: &Run, scarce: Scarce) -> bool {
    let died_of = |signals: &[i32]| signals.iter().any(|signal| run.ending == Ending::Signalled(*signal));
    match scarce {
        Scarce::Stack => died_of(&[SIGSEGV, SIGBUS]) || died_of(&[SIGABRT]) && run.stderr.contains("stack overflow"),
        // An exception of any other kind shows that the program got as far as a mistake of its own.
        Scarce::Memory => run.failure == Some(Verdict::MLE) || run.exception.is_none() || was_refused(run),
        Scarce::FileSize => died_of(&[SIGXFSZ]) || run.stderr.contains("File too large"),
        Scarce::CpuTime => died_of(&[SIGXCPU, SIGKILL]),
        Scarce::Processes => was_refused(run),
        Scarce::OpenFiles => run.stderr.contains("Too many open files"),
    }
}

/// Fails if a limit of the shell's, rather than one of the problem's, may be what ended a run.
pub(crate) fn check_shell_limits(run: &Run, limits: &Limits) -> Result<(), Error> {
    let was_measured_past =
        matches!(run.ending, Ending::Killed(_)) || run.memory > run.limits.memory || run.cpu > run.limits.time;
    if was_measured_past || run.failure.is_none() && run.thread_failure.is_none() {
        return Ok(());
    }
    let limit = shell_limits(limits).into_iter().find(|limit| fits(run, limit.scarce));
    limit.map_or(Ok(()), |limit| Err(blame(limit, &format!("the program ended with {}", run.cause()))))
}

pub(crate) fn blame(limit: ShellLimit, what: &str) -> Error {
    Error::machine(format!(
        "{what}, but the shell's `{limit}` left it less than it should have. Start the judge from a shell without that limit"
    ))
}
