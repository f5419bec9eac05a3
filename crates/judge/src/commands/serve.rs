//! `judge serve`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use judge_classroom::identity::MatchBy;
use judge_classroom::links::ACCESS_FILE;
use judge_classroom::{ChosenColumns, ClassSettings, Course, Faults, Opening, holds_a_class};
use judge_cluster::Cluster;
use judge_engine::Engine;
use judge_grading::{LocalService, Machine, Service};
use judge_model::{Context, Error, Event, EventKind, Feedback, Tier};
use judge_problem::{Attempts, Libraries, Problem};
use judge_server::{Answers, Listening, MOST_OFFERED, Options};
use schemars::JsonSchema;
use serde::Serialize;

use super::grade::class_problems;
use crate::Status;
use crate::flags::{ClassFlags, ProblemFlags};
use crate::recalling::given_flags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge serve --roster students.csv
  judge serve --roster students.csv -p lab1,lab2 --url https://judge.example.edu
  judge serve --open --host 0.0.0.0";
/// Attempts come one by one, so a job takes a single thread and leaves the others to the next.
const THREADS_PER_JOB: usize = 1;
/// With two, a worker need not stand idle while a result travels back and its next job travels out.
const JOBS_PER_WORKER: usize = 2;

/// Let students hand in from a browser, and watch the class
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Serve {
    /// The students and the staff, as CSV or xlsx. Each gets a link, in access.csv
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Which of the roster's columns is which, by heading or number: name, given, family, id, group, role, section
    #[arg(long, value_name = "ROLE=HEADING,...", requires = "roster")]
    columns: Option<ChosenColumns>,
    /// Who is in which team, as CSV or xlsx with a column called group
    #[arg(long, value_name = "FILE", conflicts_with = "open")]
    groups: Option<PathBuf>,
    /// Points, extensions and excusals in a sheet [default: overrides.csv in the course's folder]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Compare the programs with an earlier term's too: its download, or its course's folder
    #[arg(long, value_name = "PATH")]
    earlier: Option<PathBuf>,
    /// The Canvas assignment that the grades are for
    #[arg(long, value_name = "TITLE")]
    assignment: Option<String>,
    /// Let anyone pick a name, show a scoreboard, and offer the libraries' problems
    #[arg(long, conflicts_with = "roster")]
    open: bool,
    /// The course's folder, with its ledger and the links
    #[arg(long, value_name = "DIR", default_value = "served")]
    out: PathBuf,
    /// The address to listen on; 0.0.0.0 for all
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
    /// 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// How students reach the server, as through a proxy. Links start with this
    #[arg(long, value_name = "URL")]
    url: Option<String>,
    /// Show the reference's answer to a student's own input
    #[arg(long)]
    show_answers: bool,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    problem: ProblemFlags,
}

/// Printed as soon as the server listens.
#[derive(Serialize, JsonSchema)]
pub(super) struct ServeResult<'a> {
    /// Where students reach it.
    url: &'a str,
    /// The teacher's link. Whoever has it is the teacher.
    teacher_url: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    Class,
    /// There is no project, roster or course, so someone is trying the server out.
    Demo,
}

/// An engine that shows warnings but no progress, since a server works for many people at once.
fn quiet_engine(session: &Session) -> Result<Engine, Error> {
    let console = session.console.clone();
    let warnings_only = move |event: Event| {
        if matches!(event.kind, EventKind::Warning(_)) {
            console.handle(event);
        }
    };
    Ok(session.engine()?.in_context(Context::new(None, session.cancel.clone(), warnings_only)))
}

impl Serve {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        if session.shared.sandbox.tier() == Some(Tier::None) {
            let message =
                "a server runs other people's programs, so it never does without the sandbox. Leave out --sandbox none";
            return Err(Error::usage("usage", message));
        }
        session.shared.check_for_class()?;
        let occasion = self.occasion(session)?;
        let mut problems = self.problems(session, occasion, &[])?;
        let engine = quiet_engine(session)?;
        let listening = Listening::open(&self.out, &self.host, self.port, self.url.as_deref(), &engine.context)?;
        let service = self.service(&engine)?;
        let mut options = self.options(session, occasion, &*service);
        if let Some(libraries) = &options.libraries {
            let mut with_work = listening.ledger.read(|tables| tables.problems_with_work())?;
            with_work.retain(|name| libraries.folder_of(name).is_some());
            options.asked_for = with_work.split_off(with_work.len().saturating_sub(MOST_OFFERED));
            problems = self.problems(session, occasion, &options.asked_for)?;
        }
        let settings = ClassSettings {
            roster: self.roster.clone(),
            columns: self.columns.clone(),
            overrides: self.overrides.clone(),
            assignment: self.assignment.clone(),
            groups: self.groups.clone(),
            earlier: self.earlier.clone(),
        };
        let flags = given_flags();
        let ledger = listening.ledger.clone();
        let open = |session: &Session, problems: Vec<Problem>, match_by: Option<MatchBy>, faults: Faults| {
            let opening = Opening {
                engine: &engine,
                out: &self.out,
                catalog: &session.catalog,
                flags: &flags,
                recall: &|name, recipe| session.recall(name, recipe),
                searching: self.class.searching(),
                match_by,
            };
            Course::open(&opening, &ledger, problems, &settings, faults)
        };
        let course = open(session, problems, self.class.match_by, Faults::Borne)?;
        if let Some(warning) = course.unread_overrides() {
            session.console.warn(warning);
        }
        // --match-by answered a question about the roster as it was at the start, and none that comes up later.
        let reload = |asked_for: &[String]| {
            let session = session.reopened()?;
            open(&session, self.problems(&session, occasion, asked_for)?, None, Faults::Refused)
        };
        let announce = |url: &str, teacher_url: &str| {
            let result = ServeResult { url, teacher_url };
            session.console.result(&result, || self.announcement(&options, &result))
        };
        listening.serve(course, service, &options, &reload, announce)?;
        Ok(Status::Success)
    }

    fn occasion(&self, session: &Session) -> Result<Occasion, Error> {
        let is_class = session.catalog.project().is_some() || self.roster.is_some() || holds_a_class(&self.out)?;
        Ok(if is_class { Occasion::Class } else { Occasion::Demo })
    }

    /// With those of the libraries' that people have asked for.
    fn problems(&self, session: &Session, occasion: Occasion, asked_for: &[String]) -> Result<Vec<Problem>, Error> {
        let mut problems =
            class_problems(session, &self.problem, Path::new("."), judge_problem::Answers::Required)?.given;
        if problems.is_empty() {
            for listing in session.catalog.class_problems() {
                problems.push(session.load(&listing.name, &self.problem, judge_problem::Answers::Required)?);
            }
        }
        for name in asked_for {
            if problems.iter().all(|problem| problem.name != *name) {
                problems.push(session.load(name, &ProblemFlags::default(), judge_problem::Answers::Required)?);
            }
        }
        // With no teacher to say otherwise, people are there to learn.
        if occasion == Occasion::Demo {
            for problem in &mut problems {
                problem.feedback = Feedback::Line;
            }
        }
        // On a scoreboard, another try must cost nothing.
        if self.open || occasion == Occasion::Demo {
            for problem in &mut problems {
                problem.policy.attempts.get_or_insert(Attempts::Best);
            }
        }
        Ok(problems)
    }

    /// The cluster or this machine, provided that all who would judge have a sandbox.
    fn service(&self, engine: &Engine) -> Result<Box<dyn Service>, Error> {
        let languages = Vec::from_iter(engine.languages.all().cloned());
        let service: Box<dyn Service> = match &self.class.cluster {
            Some(urls) => Box::new(Cluster::join(engine, urls, &languages, &self.out, self.class.worker_deadline.0)?),
            None => {
                let machine = Machine::here(engine, &languages)?;
                Box::new(LocalService::with_threads(engine, machine, rayon::current_num_threads(), THREADS_PER_JOB))
            }
        };
        if let Some(worker) = service.machines().iter().find(|machine| machine.sandbox == Tier::None) {
            let message = format!("the worker {} has no sandbox. Start it without --sandbox none", worker.name);
            return Err(Error::usage("usage", message));
        }
        Ok(service)
    }

    fn options(&self, session: &Session, occasion: Occasion, service: &dyn Service) -> Options {
        let project_file = session.catalog.project().and_then(|project| project.file.canonicalize().ok());
        let title = project_file.as_deref().and_then(Path::parent).map_or("judge".into(), judge_files::file_name);
        let answers = match occasion {
            _ if self.show_answers => Answers::All,
            Occasion::Demo => Answers::BuiltIn,
            Occasion::Class => Answers::None,
        };
        let mut judging_threads = rayon::current_num_threads();
        if self.class.cluster.is_some() && session.shared.jobs.is_none() {
            judging_threads = judging_threads.max(JOBS_PER_WORKER * service.machines().len());
        }
        let is_open = self.open || occasion == Occasion::Demo;
        // Whoever names problems means only those.
        let offers =
            |libraries: &&Arc<Libraries>| is_open && self.problem.problem.is_none() && !libraries.all().is_empty();
        let libraries = Some(session.catalog.libraries()).filter(offers).cloned();
        Options { title, is_open, answers, judging_threads, libraries, asked_for: Vec::new() }
    }

    fn announcement(&self, options: &Options, result: &ServeResult<'_>) -> String {
        let ServeResult { url, teacher_url } = result;
        let students = if options.is_open {
            format!("Anyone can join at {url}")
        } else {
            let access = judge_files::path_text(&self.out.join(ACCESS_FILE));
            format!("Listening at {url}. The students' links are in {access}")
        };
        format!("{students}\nYour link, as the teacher: {teacher_url}\nCtrl-C stops it, and no attempt is lost.\n")
    }
}
