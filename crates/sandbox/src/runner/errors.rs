//! Turns the failures of system calls into errors that say what went wrong.

use std::io;

/// Says what was being done when a call failed.
pub(super) fn doing<T>(what: impl std::fmt::Display, result: Result<T, impl Into<io::Error>>) -> io::Result<T> {
    result.map_err(|error| io::Error::other(format!("cannot {what}: {}", error.into())))
}

/// Turns the C convention of -1 and `errno` into a result.
pub(super) fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
