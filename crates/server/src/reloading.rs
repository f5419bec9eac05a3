//! Reads the problems and the roster again. That is done on the main thread, which has the command's flags.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use judge_classroom::Course;
use judge_model::{Cancel, Error, lock};

use crate::work::Again;
use crate::{Loaded, Server};

/// How often the main thread looks for what has changed. A look is cheap, and a saved sheet seems to count at once.
const TICK: Duration = Duration::from_millis(200);

/// Opens the course as it is on disk now, with some of the libraries' problems.
pub type Reload<'a> = &'a dyn Fn(&[String]) -> Result<Course, Error>;

/// What a request asks of the main thread.
pub(crate) struct Reloading {
    again: Again,
    reply: Sender<Result<(), Error>>,
}

impl Server {
    pub(crate) fn ask_for_reload(&self, again: Again) -> Result<(), Error> {
        let (reply, answer) = mpsc::channel();
        self.reloader.send(Reloading { again, reply }).map_err(|_| Error::Interrupted)?;
        answer.recv().map_err(|_| Error::Interrupted)?
    }

    /// Loads the problems again, and judges every attempt on them. Tests that have not changed are not run again.
    pub(crate) fn rejudge(&self) -> Result<(), Error> {
        self.ask_for_reload(Again::All)
    }

    /// The ledger's revision, if a command has changed the course since it was loaded.
    fn newer_revision(&self) -> Result<Option<i64>, Error> {
        let revision = self.ledger.read(|tables| tables.revision())?;
        Ok((revision != self.revision.load(SeqCst)).then_some(revision))
    }

    /// For the teacher, who must not be given grades that lack what a command or a sheet has just added.
    pub(crate) fn fresh_course(&self) -> Result<Arc<Course>, Error> {
        if self.newer_revision()?.is_some() {
            self.ask_for_reload(Again::Unsettled)?;
        }
        let course = self.course();
        course.notice_sheets()?;
        Ok(course)
    }

    fn reload(&self, again: Again, reload: Reload<'_>) -> Result<(), Error> {
        let asked_for = lock(&self.asked_for).clone();
        let has_all = asked_for.iter().all(|name| self.is_serving(name));
        if again == Again::Unsettled && has_all && self.newer_revision()?.is_none() {
            return Ok(());
        }
        let _only = lock(&self.heavy);
        let baseline = if again == Again::All { Some(self.baseline()?) } else { None };
        let loaded = Loaded::new(reload(&asked_for)?)?;
        if let Some(baseline) = baseline {
            self.start_comparing(baseline)?;
        }
        *lock(&self.loaded) = loaded;
        self.queue_attempts(again)?;
        self.give_out_links()?;
        self.revision.store(self.course().revision, SeqCst);
        Ok(())
    }

    /// The main thread's work, until the server stops.
    pub(crate) fn keep_up_to_date(&self, requests: Receiver<Reloading>, reload: Reload<'_>, cancel: &Cancel) {
        // One that could not be loaded is not tried again until the teacher asks.
        let mut tried = None;
        while !cancel.is_cancelled() {
            if let Ok(Reloading { again, reply }) = requests.recv_timeout(TICK) {
                let _ = reply.send(self.reload(again, reload));
                continue;
            }
            let mut tick = || {
                let newer = self.newer_revision()?;
                if newer.is_some() && newer != tried {
                    tried = newer;
                    self.reload(Again::Unsettled, reload)?;
                }
                self.course().notice_sheets()?;
                self.finish_comparing()
            };
            if let Err(error @ (Error::Usage(_) | Error::Fault(_))) = tick() {
                self.warn(error.to_string());
            }
        }
    }
}
