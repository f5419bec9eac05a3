//! `judge serve`: students hand in from a browser. Part of the `judge` binary, not an offered API.
//!
//! Every request passes the `gate`, which finds out who sent it and refuses what is too large, too frequent or from another
//! site. The `routes` then lead to `pages` and the `api`. An attempt is in the `database` before it is acknowledged, and
//! from there it enters the `queue`. A few threads, the lanes, take turns from the queue and have the grading service do the
//! `work`. All that outlives a crash is in the database, and the queue is made from it again at the start.

mod access;
mod api;
pub mod companion;
mod database;
mod gate;
mod handing_in;
mod pages;
mod queue;
mod records;
mod refusal;
mod routes;
mod statement;
mod trial;
mod work;

use std::collections::HashMap;
use std::fs::File;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use judge_classroom::{Classroom, Course};
use judge_model::{Error, Located, UsageError, lock};
use judge_problem::Problem;

use self::database::{Database, PersonId};
use self::gate::{Address, Rates};
use self::queue::Queue;
use self::statement::Statement;
use self::trial::Trial;

#[derive(Clone)]
pub struct Options {
    /// What the pages call the course.
    pub title: String,
    /// Whether anyone may pick a name, and everyone sees the scoreboard.
    pub is_open: bool,
    /// Whether a student's own input gets the reference's answer.
    pub shows_answers: bool,
    /// How many jobs are with the grading service at once.
    pub lanes: usize,
}

/// The problems as they were last loaded.
#[derive(Clone)]
struct Loaded {
    course: Arc<Course>,
    /// One for each problem.
    statements: Arc<[Statement]>,
}

/// Where the thread that loads problems sends them.
type Reply = Sender<Result<Vec<Problem>, Error>>;

struct Server {
    options: Options,
    out: PathBuf,
    address: Address,
    database: Database,
    loaded: Mutex<Loaded>,
    /// Held while an outcome is stored or the problems are replaced, so that none is stored for problems that are gone.
    storing: Mutex<()>,
    loader: Sender<Reply>,
    queue: Queue,
    /// Each student's latest.
    trials: Mutex<HashMap<PersonId, Trial>>,
    rates: Rates,
    /// Held while people or their links change.
    enrolling: Mutex<()>,
    /// Held while the exports are made or the problems are loaded, since both take much memory.
    heavy: Mutex<()>,
}

impl Loaded {
    fn new(classroom: &Arc<Classroom>, problems: Vec<Problem>) -> Result<Self, Error> {
        let course = Arc::new(Course::load(classroom, problems)?);
        let statement = |own: &Arc<judge_grading::Assignment>| Statement::of(&own.problem, &classroom.engine.context);
        Ok(Self { statements: course.assignments.iter().map(statement).collect::<Result<_, _>>()?, course })
    }
}

impl Server {
    fn loaded(&self) -> Loaded {
        lock(&self.loaded).clone()
    }

    fn course(&self) -> Arc<Course> {
        self.loaded().course
    }
}

/// Answers on a socket for as long as the runtime is kept.
fn start(socket: TcpListener, routes: axum::Router) -> Result<tokio::runtime::Runtime, Error> {
    let failed = |error| Error::machine(format!("cannot start the server: {error}"));
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .max_blocking_threads(32)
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
    database: Database,
    _lock: File,
}

impl Listening {
    /// `url` is how people reach it, if not by its own address.
    pub fn open(out: &Path, host: &str, port: u16, url: Option<&str>) -> Result<Self, Error> {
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
        let lock = File::options()
            .append(true)
            .create(true)
            .open(out.join(".lock"))
            .at("write in", out)
            .map_err(UsageError::from)?;
        if lock.try_lock().is_err() {
            return Err(Error::usage(
                "usage",
                format!("another judge is using {}. Stop it, or give another --out", out.display()),
            ));
        }
        Ok(Self { out: out.into(), socket, address, database: Database::open(out)?, _lock: lock })
    }

    /// Serves until the engine is cancelled. `load` reads the problems again, and `announce` is given the server's address
    /// and the teacher's link once they work.
    pub fn serve(
        self,
        classroom: &Arc<Classroom>,
        problems: Vec<Problem>,
        options: &Options,
        load: &dyn Fn() -> Result<Vec<Problem>, Error>,
        announce: impl FnOnce(&str, &str) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (Self { out, socket, address, database, _lock }, (loader, requests)) = (self, mpsc::channel::<Reply>());
        let (loaded, context) = (Loaded::new(classroom, problems)?.into(), &classroom.engine.context);
        let (trials, rates, storing, enrolling, heavy) = Default::default();
        let queue = Queue::new(options.lanes, &context.cancel);
        let server = Arc::new(Server {
            options: options.clone(),
            out,
            address,
            database,
            loaded,
            loader,
            queue,
            trials,
            rates,
            storing,
            enrolling,
            heavy,
        });
        server.enrol(classroom)?;
        server.address.warning().into_iter().for_each(|warning| context.warn(warning));
        server.resume()?;
        let teacher_url = server.teacher_link()?;
        let runtime = start(socket, routes::all(&server))?;
        announce(&server.address.url, &teacher_url)?;
        std::thread::scope(|scope| {
            for _ in 0..options.lanes {
                scope.spawn(|| server.work());
            }
            while !context.cancel.is_cancelled() {
                if let Ok(reply) = requests.recv_timeout(Duration::from_millis(100)) {
                    let _ = reply.send(load());
                }
            }
            drop(requests);
            runtime.shutdown_timeout(Duration::from_secs(2));
        });
        Ok(())
    }
}
