//! The signals that end programs, and what each usually means.

pub use libc::{SIGABRT, SIGBUS, SIGKILL, SIGSEGV, SIGXCPU, SIGXFSZ};
use libc::{SIGFPE, SIGILL, SIGSYS, SIGTRAP};

/// The name of a signal, and its usual meaning.
pub fn describe(signal: i32) -> Option<(&'static str, &'static str)> {
    Some(match signal {
        SIGILL => ("SIGILL", "an illegal instruction, often from a function that ends without `return`"),
        SIGTRAP => ("SIGTRAP", "a trap"),
        SIGABRT => ("SIGABRT", "an abort, from a failed assertion, an uncaught exception or a damaged heap"),
        SIGBUS => ("SIGBUS", "a bad memory access"),
        SIGFPE => ("SIGFPE", "a division by zero"),
        SIGKILL => ("SIGKILL", "a kill"),
        SIGSEGV => ("SIGSEGV", "an access to memory that is not the program's"),
        SIGXFSZ => ("SIGXFSZ", "a file that grew too large"),
        SIGSYS => ("SIGSYS", "a system call of another architecture"),
        _ => return None,
    })
}
