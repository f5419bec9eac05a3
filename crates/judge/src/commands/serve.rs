//! `judge serve`.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_classroom::identity::MatchBy;
use judge_classroom::links::ACCESS_FILE;
use judge_classroom::{ChosenColumns, ClassSettings, Course, Faults, Opening, holds_a_class};
use judge_cluster::Cluster;
use judge_grading::{LocalService, Machine, Service};
use judge_model::{Context, Error, EventKind, Feedback, Tier};
use judge_problem::{Attempts, Problem};
use judge_server::{Answers, Listening, Options};
use serde_json::json;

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

/// Let students hand in from a browser, and watch the class
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Serve {
    /// The students, as CSV or xlsx. Each gets a link, in access.csv
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Which of the roster's columns is which, by heading or number: name, given, family, id
    #[arg(long, value_name = "ROLE=HEADING,...", requires = "roster")]
    columns: Option<ChosenColumns>,
    /// Points, extensions and excusals in a sheet [default: overrides.csv in the course's folder]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// The Canvas assignment that the grades are for
    #[arg(long, value_name = "TITLE")]
    assignment: Option<String>,
    /// Let anyone pick a name, and show a scoreboard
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

impl Serve {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let unboxed = || {
            Error::usage(
                "usage",
                "a server runs other people's programs, so it never does without the sandbox. Leave out --sandbox none",
            )
        };
        if session.shared.sandbox.tier() == Some(Tier::None) {
            return Err(unboxed());
        }
        session.shared.check_for_class()?;
        let is_demo = session.catalog.project().is_none() && self.roster.is_none() && !holds_a_class(&self.out)?;
        let problems = self.problems(session, is_demo)?;
        let console = session.console.clone();
        let warnings_only = move |event: judge_model::Event| {
            if matches!(event.kind, EventKind::Warning(_)) {
                console.handle(event);
            }
        };
        let engine = session.engine()?.in_context(Context::new(None, session.cancel.clone(), warnings_only));
        let listening = Listening::open(&self.out, &self.host, self.port, self.url.as_deref(), &engine.context)?;
        let languages = Vec::from_iter(engine.languages.all().cloned());
        let threads = rayon::current_num_threads();
        let service: Box<dyn Service> = match &self.class.cluster {
            Some(urls) => Box::new(Cluster::join(&engine, urls, &languages, &self.out, self.class.worker_deadline.0)?),
            None => Box::new(LocalService::with_threads(&engine, Machine::here(&engine, &languages)?, threads, 1)),
        };
        if let Some(worker) = service.machines().iter().find(|machine| machine.sandbox == Tier::None) {
            return Err(Error::usage(
                "usage",
                format!("the worker {} has no sandbox. Start it without --sandbox none", worker.name),
            ));
        }
        let lanes = if self.class.cluster.is_some() && session.shared.jobs.is_none() {
            threads.max(2 * service.machines().len())
        } else {
            threads
        };
        let settings = ClassSettings {
            roster: self.roster.clone(),
            columns: self.columns.clone(),
            overrides: self.overrides.clone(),
            assignment: self.assignment.clone(),
            ..ClassSettings::default()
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
        course.unread_overrides().into_iter().for_each(|warning| session.console.warn(warning));
        // --match-by answered a question about the roster as it was at the start, and none that comes up later.
        let reload = || {
            let session = session.reopened()?;
            open(&session, self.problems(&session, is_demo)?, None, Faults::Refused)
        };
        let folder = session.catalog.project().and_then(|project| project.file.canonicalize().ok());
        let title = folder.as_deref().and_then(Path::parent).map_or("judge".into(), judge_files::file_name);
        let answers = match (self.show_answers, is_demo) {
            (true, _) => Answers::All,
            (false, true) => Answers::BuiltIn,
            (false, false) => Answers::None,
        };
        let options = Options { title, is_open: self.open || is_demo, answers, lanes };
        let access = judge_files::path_text(&self.out.join(ACCESS_FILE));
        let announce = |url: &str, teacher_url: &str| {
            let students = match options.is_open {
                true => format!("Anyone can join at {url}"),
                false => format!("Listening at {url}. The students' links are in {access}"),
            };
            let text = || {
                format!(
                    "{students}\nYour link, as the teacher: {teacher_url}\nCtrl-C stops it, and no attempt is lost.\n"
                )
            };
            session.console.result(json!({ "url": url, "teacher_url": teacher_url }), text)
        };
        listening.serve(course, service, &options, &reload, announce).map(|()| Status::Success)
    }

    fn problems(&self, session: &Session, is_demo: bool) -> Result<Vec<Problem>, Error> {
        let (mut problems, _) = class_problems(session, &self.problem, Path::new("."), true)?;
        if problems.is_empty() {
            let listings = session.catalog.class_problems();
            problems =
                listings.iter().map(|own| session.load(&own.name, &self.problem, true)).collect::<Result<_, _>>()?;
        }
        // With no teacher to say otherwise, people are there to learn.
        for problem in problems.iter_mut().filter(|_| is_demo) {
            problem.feedback = Feedback::Line;
            problem.policy.attempts = Attempts::Best;
        }
        Ok(problems)
    }
}
