//! The suspect lines and the fix of `stress` and `shrink`.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_engine::Suite;
use judge_explain::Explainer;
use judge_files::{file_name, path_text};
use judge_model::{Error, SearchReport, Time};
use judge_problem::Test;
use judge_search::SearchResult;

use crate::session::Session;

#[derive(Args)]
pub(super) struct Explaining {
    /// Try small edits until one passes the tests and a fresh search. Your file is not changed
    #[arg(long)]
    fix: bool,
    /// How long to try edits
    #[arg(long, value_name = "TIME", default_value = "30s", requires = "fix")]
    fix_time: Time,
    /// Do not look for the faulty line
    #[arg(long, conflicts_with = "fix")]
    no_suspects: bool,
}

/// The problem's tests, and the counterexamples in `folder` that are legal. Those get their answers afresh.
fn tests(session: &Session, explainer: &Explainer<'_>, folder: &Path) -> Result<Vec<Test>, Error> {
    let (engine, problem) = (&explainer.program.engine, explainer.setup.problem());
    // A problem that is made of flags has no tests. A brute force may be unable to answer generated ones.
    let suite = (!problem.tests.is_empty() || problem.folder.is_some()).then(|| Suite::new(engine, problem));
    let mut tests = match suite {
        Some(Err(Error::Interrupted)) => return Err(Error::Interrupted),
        Some(Ok(suite)) => suite.tests,
        _ => problem.tests.iter().filter(|test| test.answer.is_some()).cloned().collect(),
    };
    let saved = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for path in saved.filter(|path| path.extension().is_some_and(|ending| ending == "in")) {
        tests.extend(explainer.setup.test_of(&path_text(&path), &session.input(&path)?.0)?);
    }
    Ok(tests)
}

/// Saves a mended source under its own name, which Java needs. Earlier ones are kept, and an equal one is not saved twice.
fn save(folder: &Path, name: &str, text: &str) -> Result<PathBuf, judge_model::FileError> {
    let is_free = |path: &PathBuf| std::fs::read(path).map_or(true, |saved| saved == text.as_bytes());
    let path = (1..).map(|number| folder.join(format!("fix-{number}")).join(name)).find(is_free).unwrap_or_default();
    judge_files::write_whole(&path, text.as_bytes()).map(|()| path)
}

impl Explaining {
    /// Adds to the findings of a report. They have been saved in `folder`.
    pub(super) fn add(
        &self,
        session: &Session,
        explainer: &Explainer<'_>,
        outcome: &SearchResult,
        folder: &Path,
        report: &mut SearchReport,
    ) {
        let failures: Vec<_> = outcome.findings.iter().map(|finding| &finding.attempt).collect();
        if self.no_suspects || failures.is_empty() || outcome.interrupted {
            return;
        }
        let explain = || {
            let tests = self.fix.then(|| tests(session, explainer, folder)).transpose()?;
            explainer.explain(&failures, tests.as_ref().map(|tests| (self.fix_time.0, &tests[..])))
        };
        // The findings stand whatever becomes of this.
        let explanation = explain().unwrap_or_else(|error| {
            session.console.warn(format!("the search for the faulty line had to stop: {error}"));
            Default::default()
        });
        report
            .findings
            .iter_mut()
            .zip(explanation.suspects)
            .for_each(|(finding, suspects)| finding.suspects = suspects);
        match explanation.mended {
            Some(Ok(mut mended)) => {
                let name = file_name(explainer.source.listing().first().map_or("", |(name, _)| *name).as_ref());
                let saved = save(folder, &name, &mended.text)
                    .inspect_err(|error| session.console.warn(format!("{error}, with --out")));
                mended.fix.saved_as = saved.ok().map(|path| path_text(&path));
                report.findings.iter_mut().for_each(|finding| finding.fix = Some(mended.fix.clone()));
            }
            other => report.no_fix = other.and_then(Result::err),
        }
    }
}
