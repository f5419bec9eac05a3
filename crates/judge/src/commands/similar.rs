//! `judge similar`.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_classroom::{ChosenColumns, ClassSettings, Opening, Problems, Request, Searching, THRESHOLD};
use judge_model::{Error, SimilarPair};
use judge_problem::{Answers, Problem};
use schemars::JsonSchema;
use serde::Serialize;

use super::grade::{ClassProblems, class_problems};
use crate::Status;
use crate::flags::ProblemFlags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge similar submissions.zip
  judge similar class/ --starter skeleton.py --show 10
  judge similar class/ --earlier ../2025/served";

/// What the problem is called where nothing names one.
const UNNAMED: &str = "(all)";

/// Find pairs of submissions that are too alike, without grading
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Similar {
    /// The submissions, as for `judge grade`
    path: PathBuf,
    /// The problems, where a class has several or judge.toml names their starter code
    #[arg(short, long)]
    problem: Option<String>,
    /// A file or folder of code that every student was given (may be repeated)
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// Compare the programs with an earlier term's too: its download, or its course's folder
    #[arg(long, value_name = "PATH")]
    earlier: Option<PathBuf>,
    /// The students, as for `judge grade`
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Which of the roster's columns is which, as for `judge grade`
    #[arg(long, value_name = "ROLE=HEADING,...", requires = "roster")]
    columns: Option<ChosenColumns>,
    /// List the pairs that are at least this alike, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = THRESHOLD, value_parser = share)]
    threshold: f64,
    /// How many pairs to show side by side
    #[arg(long, value_name = "N", default_value_t = 3)]
    show: usize,
}

/// The pairs of submissions that are too alike.
#[derive(Serialize, JsonSchema)]
pub(super) struct SimilarResult<'a> {
    /// How many submissions there were.
    compared: usize,
    /// The most alike first.
    similar: &'a [SimilarPair],
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("write a number from 0 to 1, such as 0.5")
}

impl Similar {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let engine = session.engine()?;
        let flags = ProblemFlags { problem: self.problem.clone(), ..ProblemFlags::default() };
        let with_starter =
            |problem: Problem| Problem { starter: [&problem.starter[..], &self.starter].concat(), ..problem };
        let load = |name: &str| {
            let problem =
                if name == UNNAMED { Problem::named(name) } else { session.load(name, &flags, Answers::Optional)? };
            Ok(with_starter(problem))
        };
        let ClassProblems { given, usual } = class_problems(session, &flags, &self.path, Answers::Optional)?;
        let problems = Problems {
            path: &self.path,
            given: given.into_iter().map(with_starter).collect(),
            usual: usual.or(Some(UNNAMED.into())),
            load: &load,
        };
        let settings = ClassSettings {
            roster: self.roster.clone(),
            columns: self.columns.clone(),
            earlier: self.earlier.clone(),
            ..ClassSettings::default()
        };
        let opening = Opening {
            engine: &engine,
            out: Path::new(""),
            catalog: &session.catalog,
            flags: &[],
            recall: &|name, recipe| session.recall(name, recipe),
            searching: Searching::default(),
            match_by: None,
        };
        let request = Request { settings, ..Request::default() };
        let class = judge_classroom::compare(&opening, &request, problems, self.threshold)?;
        let submissions = class.grades().filter(|(.., grade)| grade.submission.is_some()).count();
        let result = SimilarResult { compared: submissions, similar: &class.similar };
        session.console.result(result, || judge_report::similar(&class, self.threshold, self.show))?;
        Ok(Status::Success)
    }
}
