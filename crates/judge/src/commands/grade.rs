//! `judge grade`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use judge_classroom::{ChosenColumns, ClassSettings, Graded, Opening, Owners, Problems, Request, Searching};
use judge_cluster::Cluster;
use judge_engine::{Engine, GENERATOR_VERSION, Language};
use judge_files::path_text;
use judge_grading::{LocalService, Service};
use judge_model::Error;
use judge_problem::{Answers, Problem};
use judge_report::ClassReport;

use crate::Status;
use crate::flags::{ClassFlags, ProblemFlags};
use crate::recalling::given_flags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge grade submissions.zip -p walls --dry-run
  judge grade submissions.zip -p walls --roster students.csv
  judge grade class/ -p walls,cheese --out week3 --stress
  judge grade submissions.zip -p walls --cluster nats://server:4222
  judge grade /autograder/submission --student me --out /autograder/results";

/// Grade a class: from a zip or a folder to a gradebook, a report and feedback
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Grade {
    /// The submissions: a zip as Canvas or Moodle gives it, or a file or folder for each student
    path: PathBuf,
    /// The course's folder, with its ledger and its grades. A later assignment adds to it
    #[arg(long, value_name = "DIR", default_value = "graded")]
    out: PathBuf,
    /// Show who was matched to which file and problem, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// The students, as CSV or xlsx: a plain list, a Canvas gradebook or a Moodle worksheet
    #[arg(long, visible_alias = "worksheet", value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Which of the roster's columns is which, by heading or number: name, given, family, id, group, role, section
    #[arg(long, value_name = "ROLE=HEADING,...", requires = "roster")]
    columns: Option<ChosenColumns>,
    /// Who is in which group, as CSV or xlsx with a column called group
    #[arg(long, value_name = "FILE")]
    groups: Option<PathBuf>,
    /// Points, extensions and excusals that you set yourself [default: overrides.csv in the output folder]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Compare the programs with an earlier term's too: its download, or its course's folder
    #[arg(long, value_name = "PATH")]
    earlier: Option<PathBuf>,
    /// The Canvas assignment that the grades are for
    #[arg(long, value_name = "TITLE")]
    assignment: Option<String>,
    /// Take no roster, groups, overrides, earlier term or assignment from the last run into this folder
    #[arg(long)]
    forget: bool,
    /// Every file is this one student's
    #[arg(long, value_name = "NAME")]
    student: Option<String>,
    /// Withdraw what earlier downloads had for these problems, and this one lacks
    #[arg(long)]
    replace: bool,
    /// What becomes of work that the course has as one student's, and that would now go to another
    #[arg(long, value_name = "keep|move")]
    owners: Option<Owners>,
    /// Also search the accepted submissions, and save the inputs that break them
    #[arg(long)]
    stress: bool,
    /// Use no result of an earlier run
    #[arg(long)]
    rejudge: bool,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl Grade {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        session.shared.check_for_class()?;
        let engine = session.engine()?;
        let console = &session.console;
        let opening = Opening {
            engine: &engine,
            out: &self.out,
            catalog: &session.catalog,
            flags: &given_flags(),
            recall: &|name, recipe| session.recall(name, recipe),
            searching: Searching {
                accepted: self.stress.then_some(self.class.search_time.0),
                ..self.class.searching()
            },
            match_by: self.class.match_by,
        };
        let request = self.request();
        let ClassProblems { given, usual } = class_problems(session, &self.problem, &self.path, Answers::Required)?;
        let load = |name: &str| session.load(name, &self.problem, Answers::Required);
        let problems = Problems { path: &self.path, given, usual, load: &load };
        if self.dry_run {
            let class = &judge_classroom::rehearse(&opening, &request, problems)?;
            console.result(ClassReport::new(class, None, GENERATOR_VERSION), || judge_report::matches_table(class))?;
            return Ok(Status::Success);
        }
        let connect = |languages: &[Arc<Language>]| self.connect(&engine, languages);
        let Graded { class, effort, written } =
            judge_classroom::grade(&opening, &request, problems, connect, || console.warnings())?;
        let text =
            || judge_report::class_table(&class) + &judge_report::closing(&path_text(&self.out), &effort, &written);
        console.result(ClassReport::new(&class, Some(&effort), GENERATOR_VERSION), text)?;
        let is_incomplete = class.students.iter().any(|student| student.total().is_none());
        Ok(if is_incomplete { Status::JudgeFault } else { Status::Success })
    }

    fn request(&self) -> Request<'_> {
        Request {
            settings: ClassSettings {
                roster: self.roster.clone(),
                columns: self.columns.clone(),
                groups: self.groups.clone(),
                overrides: self.overrides.clone(),
                earlier: self.earlier.clone(),
                assignment: self.assignment.clone(),
            },
            forget: self.forget,
            student: self.student.as_deref(),
            owners: self.owners,
            replace: self.replace,
            rejudge: self.rejudge,
            name_workers: self.class.cluster.is_some(),
        }
    }

    fn connect(&self, engine: &Engine, languages: &[Arc<Language>]) -> Result<Box<dyn Service>, Error> {
        Ok(match &self.class.cluster {
            Some(urls) => Box::new(Cluster::join(engine, urls, languages, &self.out, self.class.worker_deadline.0)?),
            None => Box::new(LocalService::new(engine, languages)?),
        })
    }
}

/// The problems that a class's files may be for.
pub(super) struct ClassProblems {
    /// Those that the flags give.
    pub(super) given: Vec<Problem>,
    /// If they name none, the name of the one for files that name none.
    pub(super) usual: Option<String>,
}

pub(super) fn class_problems(
    session: &Session,
    flags: &ProblemFlags,
    class: &Path,
    answers: Answers,
) -> Result<ClassProblems, Error> {
    let mut given = named_problems(session, flags, answers)?;
    if !given.is_empty() {
        return Ok(ClassProblems { given, usual: None });
    }
    let usual = session.catalog.infer(Some(class));
    // A folder of tests, or a reference with a spec, is a problem that no file will name.
    if usual.as_deref() == Some(".") || flags.reference.is_some() && usual.is_none() {
        given.push(session.problem(flags, Some(class), answers)?);
    }
    Ok(ClassProblems { given, usual })
}

/// Those of `-p`, which is one path or names with commas between them.
fn named_problems(session: &Session, flags: &ProblemFlags, answers: Answers) -> Result<Vec<Problem>, Error> {
    let names = match flags.problem.as_deref() {
        None => Vec::new(),
        Some(path) if Path::new(path).exists() => vec![path],
        Some(names) => names.split(',').collect(),
    };
    let place = |problem: &Problem| problem.folder.as_ref().and_then(|folder| folder.canonicalize().ok());
    let mut problems: Vec<Problem> = Vec::new();
    for name in names {
        let problem = session.load(name.trim(), flags, answers)?;
        match problems.iter().find(|known| known.name == problem.name) {
            None => problems.push(problem),
            Some(known) if place(known) == place(&problem) => {}
            Some(_) => {
                let message = format!("-p gives two problems called `{}`. Rename one's folder", problem.name);
                return Err(Error::usage("usage", message));
            }
        }
    }
    Ok(problems)
}
