//! The process inside a box: it confines itself, then starts and watches one run after another.

mod errors;
mod filter;
mod folder;
mod identity;
mod landlock;
mod meter;
mod namespaces;
mod pass;
mod refusals;
mod spawn;
mod watch;

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use judge_model::Tier;

use self::errors::{checked, doing};
use self::folder::FolderBound;
use self::landlock::Fence;
use self::meter::Extent;
use self::namespaces::Scratch;
use self::pass::Pass;
use self::refusals::Refusals;
use self::spawn::{Spawner, Started};
use self::watch::Listener;
use crate::wire::{Channel, Request, Response, Setup};
use crate::{Command, Processes};

pub use filter::no_processes_filter;
pub(crate) use meter::{processes, session_of, status_field};
pub(crate) use spawn::OPEN_FILES;

/// The argument on which the judge's executable must call [`serve`].
pub const RUNNER_ARGUMENT: &str = "--box-runner";

/// Serves runs on the socket that is standard input, until it closes.
pub fn serve() -> io::Result<()> {
    let mut channel = Channel::new(io::stdin().as_fd().try_clone_to_owned()?);
    let Some((setup, _)) = channel.receive::<Setup>()? else { return Ok(()) };
    let served = Runner::confine(&setup).and_then(|runner| runner.serve(&mut channel));
    served.or_else(|error| channel.send(&Response::Broken(error.to_string()), &[]))
}

/// Goes on in a fork, which starts with none of the executable's pages. A program's peak memory is
/// never reported as less than its parent's.
fn slim_down() -> io::Result<()> {
    // SAFETY: the runner has one thread, so no lock is held.
    let child = doing("fork", checked(unsafe { libc::fork() }))?;
    rustix::process::Pid::from_raw(child as i32).map_or(Ok(()), |child| wait_and_exit(child))
}

fn wait_and_exit(child: rustix::process::Pid) -> ! {
    let _ = rustix::process::waitpid(Some(child), rustix::process::WaitOptions::empty());
    std::process::exit(0)
}

#[derive(Clone, Copy)]
enum RunKind {
    Alone,
    InDialogue,
}

struct Runner {
    spawner: Spawner,
    scratch: Option<Scratch>,
    refusals: Option<Refusals>,
    extent: Extent,
    bounds_folder: bool,
}

impl Runner {
    fn confine(setup: &Setup) -> io::Result<Self> {
        let Setup { tier, layout, landlock_abi } = setup;
        // Out of reach of the terminal, and of the Ctrl-C that it sends.
        doing("start a session", rustix::process::setsid())?;
        spawn::reset_signals();
        spawn::hide_inherited_descriptors();
        let pass = Pass::new()?;
        let mut scratch = None;
        let mut fence = None;
        match tier {
            Tier::Namespaces => scratch = namespaces::enter(layout, pass)?,
            Tier::Landlock => fence = Some(Fence::new(layout, *landlock_abi)?),
            Tier::None => {}
        }
        if *tier != Tier::Namespaces {
            slim_down()?;
            let folder = layout.workspace.as_ref().unwrap_or(&layout.empty);
            doing(format_args!("enter {}", folder.display()), std::env::set_current_dir(folder))?;
            doing("adopt orphans", rustix::process::set_child_subreaper(Some(rustix::process::getpid())))?;
        }
        if *tier == Tier::Landlock {
            identity::drop_root_but_keep_reading(layout)?;
        }
        let spawner = Spawner::new(pass, fence, *tier)?;
        let mut refusals = None;
        if *tier != Tier::None {
            rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)?;
            refusals = doing("install the system call filter", filter::install(*tier, layout, pass))?;
        }
        let may_fork = layout.processes == Processes::Allowed || *tier == Tier::None;
        let extent = if may_fork { Extent::WholeTree } else { Extent::Leader };
        Ok(Self { spawner, scratch, refusals, extent, bounds_folder: layout.workspace.is_some() && !layout.builds })
    }

    fn serve(mut self, channel: &mut Channel) -> io::Result<()> {
        channel.send(&Response::Ready, &[])?;
        while let Some((request, descriptors)) = channel.receive()? {
            let response = match request {
                Request::Run(command) => self.run(&command, descriptors, RunKind::Alone, channel)?,
                Request::Converse(command) => self.run(&command, descriptors, RunKind::InDialogue, channel)?,
                Request::Stop => continue,
            };
            channel.send(&response, &[])?;
            if let Some(scratch) = &mut self.scratch {
                scratch.renew_if_touched()?;
            }
        }
        Ok(())
    }

    fn run(
        &mut self,
        command: &Command,
        mut descriptors: Vec<OwnedFd>,
        kind: RunKind,
        channel: &Channel,
    ) -> io::Result<Response> {
        let folder = self.bounds_folder.then(|| FolderBound::new(command.limits.file_size)).transpose()?;
        let child = match self.spawner.spawn(command, &descriptors)? {
            Started::Running(child) => child,
            Started::Failed { errno } => return Ok(Response::NotStarted { errno }),
        };
        // Any pipe but the judge's must close when the program closes it.
        let listener = match kind {
            RunKind::Alone => {
                descriptors.truncate(3);
                Listener::Judge(descriptors.get(1..).unwrap_or_default())
            }
            RunKind::InDialogue => {
                descriptors.clear();
                Listener::Partner
            }
        };
        let (ending, usage) =
            watch::watch(&child, &command.limits, self.extent, folder, channel, listener, self.refusals.as_ref());
        Ok(Response::Finished(ending, usage))
    }
}
