//! What lets the runner make calls that the filter refuses to programs.

use std::io;

use libc::c_long;

use super::errors::checked;

/// A random word that the filter asks for in an argument that the call does not use. A program
/// cannot learn it: exec clears the registers, and it can read neither the runner nor the filter.
#[derive(Clone, Copy)]
pub(super) struct Pass(pub(super) usize);

impl Pass {
    pub(super) fn new() -> io::Result<Self> {
        let mut bytes = [0; size_of::<usize>()];
        io::Read::read_exact(&mut std::fs::File::open("/dev/urandom")?, &mut bytes)?;
        Ok(Self(usize::from_ne_bytes(bytes)))
    }

    /// Makes a call that only the runner may make.
    ///
    /// # Safety
    /// The arguments must be valid for the call.
    pub(super) unsafe fn call(
        self,
        number: c_long,
        [first, second, third, fourth, fifth]: [usize; 5],
    ) -> io::Result<i64> {
        // SAFETY: the caller vouches for the five arguments, and none of these calls reads a sixth.
        checked(unsafe { libc::syscall(number, first, second, third, fourth, fifth, self.0) })
    }
}
