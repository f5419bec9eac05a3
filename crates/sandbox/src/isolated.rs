//! A child process for work of the judge's own that may crash or run away, such as a C parser on a stranger's file.
//!
//! The child is the judge's executable, started again with an argument on which it calls [`serve_isolated`]. It answers one
//! request after another, and ends when its parent does. It is no box: it guards against accidents, and confines nothing.

use std::io::{self, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Resource, Rlimit};

/// The most memory that the child may write to: ample for its work, while a runaway does not take the machine.
const MEMORY: u64 = 1 << 30;

/// Why a request got no answer. The text follows the name of the work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Breakdown {
    #[error("could not start ({0})")]
    NotStarted(String),
    #[error("took too long")]
    OutOfTime,
    /// With its signal, or its last words.
    #[error("crashed ({0})")]
    Crashed(String),
}

pub struct Isolated {
    child: Child,
}

impl Isolated {
    pub fn start(argument: &str) -> Result<Self, Breakdown> {
        let started = Command::new(crate::host::own_executable())
            .arg(argument)
            .env_clear()
            // Out of reach of the Ctrl-C that a terminal sends.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        started.map(|child| Self { child }).map_err(|cause| Breakdown::NotStarted(cause.to_string()))
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// The child may use `cpu` for this request. That is CPU time, so that a busy machine changes no answer.
    /// After a breakdown, the child is gone.
    pub fn ask(&mut self, request: &[u8], cpu: Duration) -> Result<Vec<u8>, Breakdown> {
        self.exchange(request, cpu).map_err(|_| self.cause_of_death())
    }

    fn exchange(&mut self, request: &[u8], cpu: Duration) -> io::Result<Vec<u8>> {
        let requests = self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        requests.write_all(&(cpu.as_micros() as u64).to_ne_bytes())?;
        write_message(requests, request)?;
        read_message(self.child.stdout.as_mut().ok_or(io::ErrorKind::BrokenPipe)?)
    }

    fn cause_of_death(&mut self) -> Breakdown {
        let _ = self.child.kill();
        let status = match self.child.wait() {
            Ok(status) => status,
            Err(error) => return Breakdown::Crashed(error.to_string()),
        };
        Breakdown::Crashed(match status.signal() {
            Some(libc::SIGPROF) => return Breakdown::OutOfTime,
            Some(signal) => {
                crate::signals::describe(signal).map_or_else(|| status.to_string(), |(name, _)| name.into())
            }
            // A panic's first two lines say where and what.
            None => {
                let said = self.child.stderr.take().and_then(|pipe| io::read_to_string(pipe).ok()).unwrap_or_default();
                Vec::from_iter(said.trim().lines().take(2)).join(" ").chars().take(200).collect()
            }
        })
    }
}

impl Drop for Isolated {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn write_message(pipe: &mut impl Write, message: &[u8]) -> io::Result<()> {
    pipe.write_all(&(message.len() as u64).to_ne_bytes())?;
    pipe.write_all(message)?;
    pipe.flush()
}

fn read_number(pipe: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    pipe.read_exact(&mut bytes)?;
    Ok(u64::from_ne_bytes(bytes))
}

fn read_message(pipe: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut message = vec![0; read_number(pipe)?.min(MEMORY) as usize];
    pipe.read_exact(&mut message)?;
    Ok(message)
}

/// Has the kernel end this process once it has used this much more CPU time.
fn end_after(cpu: Duration) {
    let it_value = libc::timeval { tv_sec: cpu.as_secs() as _, tv_usec: cpu.subsec_micros().into() };
    let timer = libc::itimerval { it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 }, it_value };
    // SAFETY: the default action involves no code of ours, and the kernel only reads the timer.
    unsafe {
        libc::signal(libc::SIGPROF, libc::SIG_DFL);
        libc::syscall(libc::SYS_setitimer, libc::ITIMER_PROF, &timer, std::ptr::null_mut::<libc::itimerval>());
    }
}

/// The child's side: answers requests until the parent has gone.
pub fn serve_isolated(mut answer: impl FnMut(&[u8]) -> io::Result<Vec<u8>>) -> io::Result<()> {
    // A limit of one byte is the only one that also stops a dump through a pipe.
    for (resource, most) in [(Resource::Data, MEMORY), (Resource::Core, 1)] {
        let most = Some(rustix::process::getrlimit(resource).maximum.map_or(most, |ceiling| ceiling.min(most)));
        rustix::process::setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    let mut requests = io::stdin().lock();
    let mut replies = io::stdout().lock();
    while let Ok(microseconds) = read_number(&mut requests) {
        end_after(Duration::from_micros(microseconds));
        write_message(&mut replies, &answer(&read_message(&mut requests)?)?)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const ARGUMENT: &str = "--misbehave";
    const PLENTY: Duration = Duration::from_secs(60);

    fn misbehave() -> io::Result<()> {
        serve_isolated(|request| match request {
            b"abort" => std::process::abort(),
            b"spin" => loop {
                std::hint::spin_loop();
            },
            b"grow" => Ok(vec![1; 2 * MEMORY as usize]),
            _ => Ok(request.to_ascii_uppercase()),
        })
    }

    crate::serve_before_tests!(ARGUMENT, misbehave);

    #[test]
    fn a_child_answers_in_turn() {
        let mut child = Isolated::start(ARGUMENT).unwrap();
        for length in [0, 1, 1 << 20] {
            assert_eq!(child.ask(&vec![b'a'; length], PLENTY), Ok(vec![b'A'; length]));
        }
    }

    #[test]
    fn an_abort_and_a_runaway_end_only_the_child() {
        let breakdown = |request: &str, cpu| {
            let mut child = Isolated::start(ARGUMENT).unwrap();
            let breakdown = child.ask(request.as_bytes(), cpu).unwrap_err();
            assert!(!child.is_alive());
            breakdown.to_string()
        };
        assert_eq!(breakdown("abort", PLENTY), "crashed (SIGABRT)");
        assert_eq!(breakdown("grow", PLENTY), "crashed (SIGABRT)");
        assert_eq!(breakdown("spin", Duration::from_millis(50)), "took too long");
    }
}
