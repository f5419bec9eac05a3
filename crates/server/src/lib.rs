//! `judge serve`: students hand in from a browser. Part of the `judge` binary, not an offered API.
//!
//! Every request passes the `gate`, which finds out which `visitor` sent it and refuses what is too large, too frequent or
//! from another site. The `routes` then lead to `pages` and the `api`. An attempt is in the course's ledger before it is
//! acknowledged, and from there it enters the `queue`. A few judging threads take turns from the queue and have the grading
//! service do the `work`. All that outlives a crash is in the ledger, and the queue is made from it again at the start. The
//! main thread does the `reloading`, when the teacher asks or a command has changed the course.

mod access;
mod address;
mod api;
pub mod companion;
mod cookies;
mod gate;
mod handing_in;
mod library;
mod moves;
mod pages;
mod practice;
mod queue;
mod rates;
mod refusal;
mod reloading;
mod routes;
mod statement;
mod terms;
mod visitor;
mod work;

use std::collections::HashMap;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicI64;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use governor::clock::DefaultClock;
use judge_classroom::{Course, Ledger, Opener, PersonId};
use judge_grading::{Assignment, Service};
use judge_model::{Context, Error, Located, UsageError, lock};
use judge_problem::Libraries;

use self::address::Address;
pub use self::library::MOST_OFFERED;
use self::practice::Practice;
use self::queue::Queue;
use self::rates::Rates;
pub use self::reloading::Reload;
use self::reloading::Reloading;
use self::statement::Statement;
use self::work::Again;

/// They only move bytes, and leave the cores to the judging.
const NETWORK_THREADS: usize = 2;
/// Each request has one while it may wait for the disk, and each may open a connection to the ledger.
const REQUEST_THREADS: usize = 32;
/// How long a server that is stopping waits for the requests under way. What it has acknowledged is on the disk already.
const GRACE: Duration = Duration::from_secs(2);

/// For which problems a student's own input gets the reference's answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    None,
    BuiltIn,
    All,
}

#[derive(Clone)]
pub struct Options {
    /// What the pages call the course.
    pub title: String,
    /// Whether anyone may pick a name, and everyone sees the scoreboard.
    pub is_open: bool,
    pub answers: Answers,
    /// Each has one job with the grading service at a time.
    pub judging_threads: usize,
    /// Those whose problems anyone may ask for.
    pub libraries: Option<Arc<Libraries>>,
    /// The problems of those that are in the course at the start.
    pub asked_for: Vec<String>,
}

/// The problems as they were last loaded.
#[derive(Clone)]
struct Loaded {
    course: Arc<Course>,
    /// One for each problem.
    statements: Arc<[Statement]>,
}

struct Server {
    options: Options,
    out: PathBuf,
    address: Address,
    ledger: Arc<Ledger>,
    /// Tells this server's cookies and drafts from those of another on the same host.
    instance: String,
    service: Box<dyn Service>,
    loaded: Mutex<Loaded>,
    /// That of the ledger which the last reloading has caught up with, links and queue included.
    revision: AtomicI64,
    /// To the main thread.
    reloader: Sender<Reloading>,
    queue: Queue,
    /// Each student's latest.
    practices: Mutex<HashMap<PersonId, Practice>>,
    rates: Rates,
    /// Held while programs are compared or the problems are loaded, since both take much memory.
    heavy: Mutex<()>,
    /// The libraries' problems that are to be in the course, the oldest first.
    asked_for: Mutex<Vec<String>>,
    /// Held while a request waits for one of those.
    bringing_in: Mutex<()>,
}

impl Loaded {
    fn new(course: Course) -> Result<Self, Error> {
        let statement = |assignment: &Arc<Assignment>| Statement::of(&assignment.problem, &course.engine.context);
        let statements = course.assignments.iter().map(statement).collect::<Result<_, _>>()?;
        Ok(Self { statements, course: Arc::new(course) })
    }
}

impl Server {
    fn loaded(&self) -> Loaded {
        lock(&self.loaded).clone()
    }

    fn course(&self) -> Arc<Course> {
        self.loaded().course
    }

    fn warn(&self, warning: impl Into<String>) {
        self.course().engine.context.warn(warning.into());
    }
}

/// Answers on a socket for as long as the runtime is kept.
fn start(socket: TcpListener, routes: axum::Router) -> Result<tokio::runtime::Runtime, Error> {
    let failed = |error| Error::machine(format!("cannot start the server: {error}"));
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(NETWORK_THREADS)
        .max_blocking_threads(REQUEST_THREADS)
        .enable_all()
        .build()
        .map_err(failed)?;
    let socket = runtime.block_on(async { tokio::net::TcpListener::from_std(socket) }).map_err(failed)?;
    runtime.spawn(axum::serve(socket, routes).into_future());
    Ok(runtime)
}

/// A server that has its folder and its port, and does not answer yet.
pub struct Listening {
    out: PathBuf,
    socket: TcpListener,
    address: Address,
    pub ledger: Arc<Ledger>,
}

impl Listening {
    /// `url` is how people reach it, if not by its own address.
    pub fn open(out: &Path, host: &str, port: u16, url: Option<&str>, context: &Context) -> Result<Self, Error> {
        let socket = TcpListener::bind((host, port)).and_then(|socket| socket.set_nonblocking(true).map(|()| socket));
        let unusable = |error| {
            Error::usage(
                "usage",
                format!("cannot listen on {host}, port {port}: {error}. Choose another with --host or --port"),
            )
        };
        let socket = socket.map_err(unusable)?;
        let address = Address::new(socket.local_addr().map_err(unusable)?, url)?;
        judge_sandbox::host::create_private_folder(out).at("create", out).map_err(UsageError::from)?;
        let ledger = Arc::new(Ledger::open(out, Opener::Server, context)?);
        Ok(Self { out: out.into(), socket, address, ledger })
    }

    /// Serves until the engine is cancelled. `announce` is given the server's address and the teacher's link once they work.
    pub fn serve(
        self,
        course: Course,
        service: Box<dyn Service>,
        options: &Options,
        reload: Reload<'_>,
        announce: impl FnOnce(&str, &str) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Self { out, socket, address, ledger } = self;
        let judging_threads = options.judging_threads;
        let (reloader, requests) = mpsc::channel();
        let cancel = course.engine.context.cancel.clone();
        let server = Arc::new(Server {
            options: options.clone(),
            out,
            address,
            instance: ledger.read(|tables| tables.fact("instance"))?.unwrap_or_default(),
            ledger,
            service,
            revision: course.revision.into(),
            loaded: Loaded::new(course)?.into(),
            reloader,
            queue: Queue::new(judging_threads, &cancel),
            practices: Mutex::default(),
            rates: Rates::new(DefaultClock::default()),
            heavy: Mutex::default(),
            asked_for: options.asked_for.clone().into(),
            bringing_in: Mutex::default(),
        });
        server.give_out_links()?;
        if let Some(warning) = server.address.warning() {
            server.warn(warning);
        }
        server.queue_attempts(Again::Unsettled)?;
        let teacher_url = server.teacher_link()?;
        let runtime = start(socket, routes::all(&server))?;
        announce(&server.address.url, &teacher_url)?;
        std::thread::scope(|scope| {
            for _ in 0..judging_threads {
                scope.spawn(|| server.work());
            }
            server.keep_up_to_date(requests, reload, &cancel);
            runtime.shutdown_timeout(GRACE);
        });
        Ok(())
    }
}
