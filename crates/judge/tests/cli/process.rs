//! Servers and workers that run beside a test.

use std::process::{Child, Command};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};

use crate::test_dir::{Said, TestDir, eventually};

/// A process that ends with the test, and whose standard error is in a file.
pub(crate) struct Process<'a> {
    pub(crate) dir: &'a TestDir,
    pub(crate) child: Child,
    pub(crate) log: String,
}

impl<'a> Process<'a> {
    pub(crate) fn start(dir: &'a TestDir, name: &str, mut command: Command) -> Self {
        let log = format!("{name}.log");
        let file = |path: String| std::fs::File::create(dir.path(&path)).unwrap();
        let child = command.stdout(file(format!("{log}.out"))).stderr(file(log.clone())).spawn().unwrap();
        Self { dir, child, log }
    }

    /// Waits until it has started a process of this name.
    pub(crate) fn wait_for_child(&self, name: &str) {
        crate::lifetime::started(&self.child, name, 0);
    }

    pub(crate) fn signal(&self, signal: Signal) {
        rustix::process::kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub(crate) fn times_said(&self, phrase: &str) -> usize {
        self.dir.read(&self.log).matches(phrase).count()
    }

    #[track_caller]
    pub(crate) fn wait_for(&self, phrase: &str, times: usize) {
        let has_ended = || {
            rustix::process::waitid(
                WaitId::Pid(Pid::from_child(&self.child)),
                WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT,
            )
            .unwrap()
            .is_some()
        };
        eventually(phrase, || (has_ended() || self.times_said(phrase) >= times).then_some(()));
        assert!(self.times_said(phrase) >= times, "no {phrase:?} in:\n{}", self.dir.read(&self.log));
    }

    pub(crate) fn finish(mut self) -> Said {
        let status = eventually(&format!("the end of {}", self.log), || self.child.try_wait().unwrap());
        Said {
            code: status.code().unwrap_or(-1),
            out: self.dir.read(&format!("{}.out", self.log)),
            err: self.dir.read(&self.log),
        }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
