//! `judge watch`.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use clap::Args;
use judge_engine::{Engine, Suite};
use judge_model::{Cancel, Error, Time, Verdict};
use judge_problem::{Origin, Problem, Test};
use judge_search::{Options, Sanitize, SearchSetup};
use serde_json::json;

use super::run::{judge_all, saved_tests};
use super::stress::Target;
use crate::Status;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge watch sol.cpp -p walls
  judge watch sol.cpp --statement page.html --reference accepted.cpp";
/// Looking works wherever files are, even on a drive that Windows shares with WSL, which sends no notices.
const PAUSE: Duration = Duration::from_millis(30);

/// On every save, run the samples and the saved counterexamples, and then search
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Watch {
    /// How long to search after each save [default: about 10s]
    #[arg(long, value_name = "TIME")]
    time: Option<Time>,
    #[command(flatten)]
    target: Target,
}

/// What a save changes. An editor may replace the file, so a missing one is a state too.
fn stamps(paths: &[PathBuf]) -> Vec<Option<(SystemTime, u64)>> {
    let stamp = |path: &Path| path.metadata().and_then(|own| Ok((own.modified()?, own.len()))).ok();
    paths.iter().map(|path| stamp(path)).collect()
}

impl Watch {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        // The engine's boxes, and the reference with its server, are kept from one save to the next.
        let engine = session.engine()?;
        let setup = OnceLock::new();
        let (problem, _) = self.target.prepare(session, &engine, None)?;
        while !session.cancel.is_cancelled() {
            let paths = self.paths(session, &engine, &problem);
            let cancel = session.cancel.child();
            let before = stamps(&paths);
            std::thread::scope(|scope| {
                scope.spawn(|| wait_for_a_save(&paths, before, &cancel));
                match self.round(session, &engine, &session.engine_for(&engine, &cancel), &problem, &setup) {
                    Err(error) if !cancel.is_cancelled() => session.console.report(&error),
                    _ => {}
                }
                if !cancel.is_cancelled() {
                    session
                        .console
                        .log(&format!("Waiting for a save of {}. Ctrl-C stops it.", self.target.file.display()));
                }
            });
            session.console.forget_warnings();
        }
        Ok(Status::Success)
    }

    /// The file, and the others that it is built from.
    fn paths(&self, session: &Session, engine: &Engine, problem: &Problem) -> Vec<PathBuf> {
        let source = self.target.source(session, engine, Some(problem));
        let file = &self.target.file;
        let folder = if file.is_dir() { file } else { judge_files::folder_of(file) };
        let others = source
            .iter()
            .flat_map(|own| own.listing())
            .map(|(name, blob)| blob.file().map_or_else(|| folder.join(name), Path::to_path_buf));
        others.chain([file.clone()]).collect()
    }

    /// `own` is the engine as this round's save cancels it.
    fn round(
        &self,
        session: &Session,
        engine: &Engine,
        own: &Engine,
        problem: &Problem,
        setup: &OnceLock<SearchSetup>,
    ) -> Result<(), Error> {
        let source = self.target.source(session, own, Some(problem))?;
        let has_samples = problem.tests.iter().any(|test| test.origin == Origin::Sample);
        let is_wanted = |test: &&Test| test.answer.is_some() && (test.origin == Origin::Sample || !has_samples);
        let tests = problem
            .tests
            .iter()
            .filter(is_wanted)
            .cloned()
            .chain(saved_tests(session, problem, &self.target.out)?)
            .collect::<Vec<Test>>();
        if !tests.is_empty() {
            let suite = Suite::of_tests(own, &Problem::named(&problem.name), tests);
            let (judged, _) =
                judge_all(own, problem.clone(), suite, std::slice::from_ref(&source), (true, false))?.remove(0);
            session
                .console
                .result(json!({ "submissions": [judged] }), || format!("\n{}", judge_report::submission(&judged)))?;
            if judged.verdict != Verdict::AC {
                return Ok(());
            }
        }
        if !problem.makes_inputs() {
            session.console.warn("there is no spec, so nothing is searched. Give --statement or --spec");
            return Ok(());
        }
        let options = Options {
            time: self.time.map(|time| time.0),
            first: true,
            sanitize: Sanitize::Listed,
            salvage: false,
            ..self.target.options()
        };
        let Some((setup, program)) = self.target.build(session, (engine, own), problem, &source, setup)? else {
            return Ok(());
        };
        session.console.log("Searching for an input that breaks it.");
        own.context.stage("searching:", None);
        let outcome = setup.stress(&program, &options)?;
        own.context.cancel.check()?;
        self.target.conclude(session, setup, (&source, &program), &options, outcome, judge_report::search).map(drop)
    }
}

/// Cancels once the files have changed and then stood still.
fn wait_for_a_save(paths: &[PathBuf], before: Vec<Option<(SystemTime, u64)>>, cancel: &Cancel) {
    let mut last = before.clone();
    while !cancel.is_cancelled() {
        std::thread::sleep(PAUSE);
        let now = stamps(paths);
        if now != before && now == last && now.last().is_some_and(Option::is_some) {
            cancel.cancel();
        }
        last = now;
    }
}
