//! Who a box runs as: never root, where there is anybody else to be.

use std::io;

use rustix::fs::{Gid, Uid};
use rustix::thread::{CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::errors::doing;
use crate::Layout;

const NOBODY: u32 = 65534;

/// The user and group that take root's place, unless this is not root or is a container with one user.
pub(super) fn stand_in() -> Option<(Uid, Gid)> {
    let exists = |map: &str| {
        std::fs::read_to_string(map).unwrap_or_default().lines().any(|line| {
            let numbers: Vec<u64> = line.split_whitespace().filter_map(|word| word.parse().ok()).collect();
            matches!(numbers[..], [first, _, count] if (first..first + count).contains(&NOBODY.into()))
        })
    };
    let possible = rustix::process::geteuid().is_root()
        && rustix::thread::capabilities(None)
            .is_ok_and(|held| held.effective.contains(CapabilitySet::SETUID | CapabilitySet::SETGID))
        && exists("/proc/self/uid_map")
        && exists("/proc/self/gid_map");
    possible.then(|| (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY)))
}

/// Lets the stand-in write to the workspace, and leaves root's groups.
pub(super) fn hand_over(layout: &Layout, (user, group): (Uid, Gid)) -> io::Result<()> {
    if let Some(workspace) = &layout.workspace {
        doing("hand over the workspace", rustix::fs::chown(workspace, Some(user), Some(group)))?;
    }
    doing("leave root's groups", rustix::thread::set_thread_groups(&[]))
}

pub(super) fn become_user((user, group): (Uid, Gid)) -> io::Result<()> {
    doing("change group", rustix::thread::set_thread_res_gid(group, group, group))?;
    doing("change user", rustix::thread::set_thread_res_uid(user, user, user))
}

/// Gives up root, but keeps the right to pass through closed folders such as `/root`, where
/// toolchains and the cache often live. Landlock still decides what may be opened.
pub(super) fn drop_root_but_keep_reading(layout: &Layout) -> io::Result<()> {
    let held = rustix::thread::capabilities(None)?.permitted;
    let mut kept = CapabilitySet::empty();
    if let Some(stand_in) = stand_in() {
        hand_over(layout, stand_in)?;
        // Without this bit, `access` would disregard the capability that is kept.
        if rustix::thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP).is_err() {
            rustix::thread::set_keep_capabilities(true)?;
        }
        become_user(stand_in)?;
        // Docker gives root the second of these but not the first.
        let choices = [CapabilitySet::DAC_READ_SEARCH, CapabilitySet::DAC_OVERRIDE];
        kept = choices.into_iter().find(|choice| held.contains(*choice)).unwrap_or(kept);
    }
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: kept };
    doing("drop capabilities", rustix::thread::set_capabilities(None, sets))?;
    if !kept.is_empty() {
        doing("keep the right to read", rustix::thread::configure_capability_in_ambient_set(kept, true))?;
    }
    Ok(())
}
