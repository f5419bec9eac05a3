//! Notes the refusals that may be why a program fails. The kernel hands those calls to the runner, which fails each one.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use super::pass::Pass;
use crate::Refused;

/// From `linux/seccomp.h`.
const RECEIVE: usize = 0xc050_2100;
const SEND: usize = 0xc018_2101;

/// The listener of a filter that [`super::filter::install`] made.
pub(super) struct Refusals {
    pub(super) listener: OwnedFd,
    pub(super) pass: Pass,
}

impl Refusals {
    /// Fails one waiting call as the box fails any other, and notes what it was for.
    pub(super) fn refuse_one(&self, refused: &mut Refused) {
        let listener = self.listener.as_raw_fd() as usize;
        // SAFETY: the structure is plain numbers, and the kernel wants it zeroed.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request's number holds the size of `call`, which the kernel fills.
        let received =
            unsafe { self.pass.call(libc::SYS_ioctl, [listener, RECEIVE, (&raw mut call).expose_provenance(), 0, 0]) };
        // The caller may have been killed since.
        if received.is_err() {
            return;
        }
        match i64::from(call.data.nr) {
            libc::SYS_socket => refused.network = true,
            _ => refused.process = true,
        }
        let reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: -libc::ENOSYS, flags: 0 };
        // SAFETY: the request's number holds the size of `reply`, which the kernel reads.
        let _ =
            unsafe { self.pass.call(libc::SYS_ioctl, [listener, SEND, (&raw const reply).expose_provenance(), 0, 0]) };
    }
}

impl AsFd for Refusals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}
