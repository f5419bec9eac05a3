//! The messages between the judge and a runner: one per packet, with descriptors attached.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use judge_model::Tier;
use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Command, Ending, Layout, Usage};

/// A resident program takes six, which is the most.
const MOST_DESCRIPTORS: usize = 8;
/// Each channel keeps a buffer of this size. It must hold a command with all its arguments.
const LARGEST_MESSAGE: usize = 128 << 10;

#[derive(Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) tier: Tier,
    pub(crate) layout: Layout,
    /// Pretend that the kernel's Landlock is no newer than this.
    pub(crate) landlock_abi: Option<i32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// The attached descriptors become the program's 0, 1, 2 and so on.
    Run(Command),
    /// The same for one side of a dialogue. The judge keeps the wall time, and is told of waiting as it adds up.
    Converse(Command),
    /// Ends the current run, if there still is one.
    Stop,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Response {
    Ready,
    Broken(String),
    NotStarted {
        errno: i32,
    },
    /// [`Usage::waited`] so far.
    Waited(std::time::Duration),
    Finished(Ending, Usage),
}

/// One end of the socket.
pub(crate) struct Channel {
    socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    pub(crate) fn new(socket: OwnedFd) -> Self {
        Self { socket, buffer: vec![0; LARGEST_MESSAGE] }
    }

    pub(crate) fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
        let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
        if descriptors.is_empty() {
            // A confined runner has `sendto` but not `sendmsg`.
            retry_on_intr(|| rustix::net::send(&self.socket, &bytes, SendFlags::NOSIGNAL))?;
            return Ok(());
        }
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(descriptors));
        let packet = [IoSlice::new(&bytes)];
        retry_on_intr(|| rustix::net::sendmsg(&self.socket, &packet, &mut control, SendFlags::NOSIGNAL))?;
        Ok(())
    }

    /// Sends a message that may be lost, and so never waits for the other end.
    pub(crate) fn mention(&self, message: &impl Serialize) {
        let bytes = postcard::to_stdvec(message).unwrap_or_default();
        let _ = rustix::net::send(&self.socket, &bytes, SendFlags::NOSIGNAL | SendFlags::DONTWAIT);
    }

    /// The next message, or `None` once the other end is gone.
    pub(crate) fn receive<T: DeserializeOwned>(&mut self) -> io::Result<Option<(T, Vec<OwnedFd>)>> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_DESCRIPTORS))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut packet = [IoSliceMut::new(&mut self.buffer)];
        let flags = RecvFlags::CMSG_CLOEXEC;
        let length = match retry_on_intr(|| rustix::net::recvmsg(&self.socket, &mut packet, &mut control, flags)) {
            Ok(received) if received.bytes > 0 => received.bytes,
            Ok(_) | Err(rustix::io::Errno::CONNRESET) => return Ok(None),
            Err(errno) => return Err(errno.into()),
        };
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(attached) = message {
                descriptors.extend(attached);
            }
        }
        let message = postcard::from_bytes(&self.buffer[..length]).map_err(io::Error::other)?;
        Ok(Some((message, descriptors)))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
