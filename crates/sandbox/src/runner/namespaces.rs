//! The `namespaces` tier: new namespaces, and a read-only root that holds only what was granted.

use std::ffi::{CStr, OsStr};
use std::fs;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Gid, Mode, Uid};
use rustix::mount::{MountFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags};
use rustix::process::Pid;

use super::errors::{checked, doing};
use super::identity;
use super::pass::Pass;
use crate::{Layout, SYSTEM_PATHS};

/// The user inside. Not 0, so that a program loses the runner's capabilities when it starts.
const INSIDE: u32 = 1000;
/// Where the new root is put together. Every source is already open by the time this hides it.
const STAGE: &str = "/dev";
const SCRATCH: &CStr = c"/scratch";
const SCRATCH_SIZE: &CStr = c"size=16m,nr_inodes=1024,mode=755";
pub(super) const DEVICES: [&str; 3] = ["/dev/null", "/dev/random", "/dev/urandom"];

/// Returns in a new process that is PID 1 of a box. The calling process waits for it and exits.
pub(super) fn enter(layout: &Layout, pass: Pass) -> io::Result<Option<Scratch>> {
    fork_into_namespaces(layout)?;
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    doing("make mounts private", rustix::mount::mount_change("/", private))?;
    // Opened before the change of user, which closes folders such as /root.
    let parts = open_parts(layout)?;
    let workspace = layout.workspace.as_deref().map(Part::open).transpose()?;
    identity::become_user((Uid::from_raw(INSIDE), Gid::from_raw(INSIDE)))?;
    rustix::process::umask(Mode::from_raw_mode(0o022));
    build_root(&parts, workspace.as_ref(), layout.writes_tmp)?;
    doing("name the box", rustix::system::sethostname(b"box"))?;
    match &layout.workspace {
        Some(workspace) => std::env::set_current_dir(workspace).map(|()| None),
        None => Scratch::mount(pass).map(Some),
    }
}

fn fork_into_namespaces(layout: &Layout) -> io::Result<()> {
    let stand_in = identity::stand_in();
    if let Some(stand_in) = stand_in {
        identity::hand_over(layout, stand_in)?;
    }
    let (user, group) = stand_in.unwrap_or((rustix::process::geteuid(), rustix::process::getegid()));
    let (mut mapped, mut announce) = io::pipe()?;
    let flags = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWUTS
        | libc::SIGCHLD;
    // SAFETY: with no new stack this is a fork, and the runner has one thread, so no lock is held.
    let child = checked(unsafe { libc::syscall(libc::SYS_clone, flags as usize, 0usize, 0usize, 0usize, 0usize) });
    let Some(child) = Pid::from_raw(doing("create user namespaces", child)? as i32) else {
        drop(announce);
        if mapped.read(&mut [0])? == 0 {
            // The parent could not map the user, and reports it.
            std::process::exit(1);
        }
        return Ok(());
    };
    let maps = [
        ("setgroups", "deny".to_owned()),
        ("uid_map", format!("{INSIDE} {} 1", user.as_raw())),
        ("gid_map", format!("{INSIDE} {} 1", group.as_raw())),
    ];
    for (file, content) in maps {
        doing("map the user in a namespace", fs::write(format!("/proc/{}/{file}", child.as_raw_pid()), content))?;
    }
    announce.write_all(&[1])?;
    super::wait_and_exit(child)
}

/// Something to put in the new root, at the path that it has outside.
enum Part {
    Link { path: PathBuf, target: PathBuf },
    Mount { path: PathBuf, tree: OwnedFd, is_folder: bool },
}

impl Part {
    fn open(path: &Path) -> io::Result<Self> {
        if path.parent() == Some(Path::new("/"))
            && let Ok(target) = fs::read_link(path)
            && SYSTEM_PATHS.iter().any(|system| Path::new("/").join(&target) == Path::new(system))
        {
            return Ok(Self::Link { path: path.into(), target });
        }
        // A runtime finds its library by following the link that it was started through.
        if path.is_symlink() && path.is_file() && !SYSTEM_PATHS.iter().any(|system| path == Path::new(system)) {
            return Ok(Self::Link { path: path.into(), target: path.canonicalize()? });
        }
        let flags = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC | OpenTreeFlags::AT_RECURSIVE;
        let tree = doing(format_args!("bind {}", path.display()), rustix::mount::open_tree(CWD, path, flags))?;
        Ok(Self::Mount { path: path.into(), tree, is_folder: path.is_dir() })
    }

    /// Makes the link, or the place for the mount.
    fn prepare(&self) -> io::Result<()> {
        let (Self::Link { path, .. } | Self::Mount { path, .. }) = self;
        let place = staged(path);
        fs::create_dir_all(place.parent().unwrap_or(&place))?;
        match self {
            Self::Link { target, .. } => symlink(target, place),
            Self::Mount { is_folder: true, .. } => fs::create_dir_all(place),
            Self::Mount { .. } => fs::write(place, ""),
        }
    }

    fn attach(&self) -> io::Result<()> {
        let Self::Mount { path, tree, .. } = self else { return Ok(()) };
        let flags = MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH;
        let moved = rustix::mount::move_mount(tree.as_fd(), "", CWD, staged(path), flags);
        doing(format_args!("mount {}", path.display()), moved)
    }
}

fn staged(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    Path::new(STAGE).join(path.strip_prefix("/").unwrap_or(path))
}

fn open_parts(layout: &Layout) -> io::Result<Vec<Part>> {
    let fixed = SYSTEM_PATHS.iter().chain(&DEVICES).map(Path::new).filter(|path| path.exists());
    let is_link_to_file = |path: &&PathBuf| path.is_symlink() && path.is_file();
    let targets: Vec<PathBuf> =
        layout.readable.iter().filter(is_link_to_file).flat_map(|link| link.canonicalize()).collect();
    let mut paths: Vec<&Path> = fixed.chain(layout.readable.iter().chain(&targets).map(PathBuf::as_path)).collect();
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths.into_iter().map(Part::open).collect()
}

fn build_root(parts: &[Part], workspace: Option<&Part>, writes_tmp: bool) -> io::Result<()> {
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    doing("mount a root", rustix::mount::mount("root", STAGE, "tmpfs", plain, c"size=1m,mode=755"))?;
    for folder in ["proc", "scratch", "tmp"] {
        fs::create_dir(staged(folder))?;
    }
    if writes_tmp {
        doing("mount /tmp", rustix::mount::mount("tmp", staged("tmp"), "tmpfs", plain, SCRATCH_SIZE))?;
    }
    for part in parts {
        part.prepare()?;
        part.attach()?;
    }
    for (name, target) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
        symlink(format!("/proc/self/fd{target}"), staged("dev").join(name))?;
    }
    // The C library keeps semaphores there. A granted folder may have taken the name.
    if workspace.is_none() && !staged("dev/shm").exists() {
        symlink(OsStr::from_bytes(SCRATCH.to_bytes()), staged("dev/shm"))?;
    }
    let proc = rustix::mount::mount("proc", staged("proc"), "proc", plain | MountFlags::NOEXEC, c"subset=pid");
    doing("mount /proc", proc)?;
    if let Some(workspace) = workspace {
        workspace.prepare()?;
    }
    doing("make the root read-only (this needs Linux 5.12)", make_read_only())?;
    // This changes that mount alone, and none that lies in it.
    if writes_tmp {
        doing("open /tmp", rustix::mount::mount_remount(staged("tmp"), plain | MountFlags::BIND, ""))?;
    }
    if let Some(workspace) = workspace {
        workspace.attach()?;
    }
    std::env::set_current_dir(STAGE)?;
    doing("change root", rustix::process::pivot_root(".", "."))?;
    doing("let go of the old root", rustix::mount::unmount(".", UnmountFlags::DETACH))?;
    std::env::set_current_dir("/")
}

fn make_read_only() -> io::Result<i64> {
    // The four words of `struct mount_attr`: set, clear, propagation, user namespace.
    let attributes: [u64; 4] = [libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID, 0, 0, 0];
    let stage = std::ffi::CString::new(STAGE)?;
    // SAFETY: both pointers are valid for the call, and the size is that of `attributes`.
    checked(unsafe {
        let size = size_of_val(&attributes);
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, stage.as_ptr(), libc::AT_RECURSIVE, &attributes, size)
    })
}

/// The small writable folder in which a program starts.
pub(super) struct Scratch {
    pass: Pass,
    fresh: (i64, u64),
}

impl Scratch {
    fn mount(pass: Pass) -> io::Result<Self> {
        let kind = c"tmpfs".as_ptr() as usize;
        let options = SCRATCH_SIZE.as_ptr() as usize;
        let flags = (libc::MS_NOSUID | libc::MS_NODEV | libc::MS_NOATIME) as usize;
        // SAFETY: the pointers are to static strings.
        let mounted = unsafe { pass.call(libc::SYS_mount, [kind, SCRATCH.as_ptr() as usize, kind, flags, options]) };
        doing("mount the scratch folder", mounted)?;
        rustix::process::chdir(SCRATCH)?;
        Ok(Self { pass, fresh: Self::state()? })
    }

    /// Any entry made in the folder changes its size, and one made and removed changes its time.
    fn state() -> io::Result<(i64, u64)> {
        let stat = rustix::fs::stat(c".")?;
        Ok((stat.st_size, stat.st_ctime.cast_unsigned() * 1_000_000_000 + stat.st_ctime_nsec))
    }

    pub(super) fn renew_if_touched(&mut self) -> io::Result<()> {
        if Self::state()? != self.fresh {
            let arguments = [SCRATCH.as_ptr() as usize, libc::MNT_DETACH as usize, 0, 0, 0];
            // SAFETY: the pointer is to a static string.
            doing("empty the scratch folder", unsafe { self.pass.call(libc::SYS_umount2, arguments) })?;
            *self = Self::mount(self.pass)?;
        }
        Ok(())
    }
}
