//! What `stress` and `shrink` add to their findings once those are shown: hints, suspect lines and a fix.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_engine::Suite;
use judge_explain::{Explainer, Inquest};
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
    let engine = &explainer.program.engine;
    let problem = explainer.setup.problem();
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
    /// Adds to the findings of a report, and shows each part as it comes. The findings have been saved in `folder`, and
    /// stand whatever becomes of this. After Ctrl-C, the remaining parts are empty.
    pub(super) fn add(
        &self,
        session: &Session,
        explainer: &Explainer<'_>,
        outcome: &mut SearchResult,
        folder: &Path,
        report: &mut SearchReport,
    ) -> Result<(), Error> {
        let is_wanted = !outcome.findings.is_empty() && !outcome.interrupted;
        if is_wanted {
            let _ = explainer.setup.add_hints(explainer.program, outcome);
        }
        for (shown, finding) in report.findings.iter_mut().zip(&outcome.findings) {
            shown.hints.clone_from(&finding.hints);
        }
        session.console.early(&judge_report::finding_hints(report))?;

        let failures: Vec<_> = outcome.findings.iter().map(|finding| &finding.checked_run).collect();
        let inquest = (is_wanted && !self.no_suspects).then(|| explainer.inquire(&failures).ok()).flatten();
        for (shown, suspects) in report.findings.iter_mut().zip(inquest.iter().flat_map(Inquest::suspects)) {
            shown.suspects = suspects.into();
        }
        session.console.early(&judge_report::finding_suspects(report))?;

        let Some(inquest) = inquest.filter(|_| self.fix) else { return Ok(()) };
        let what = format!("a fix for {}", explainer.source.name);
        let fix = || inquest.fix(&tests(session, explainer, folder)?, self.fix_time.0);
        match explainer.program.engine.context.extra(&what, fix).ok().flatten() {
            Some(Ok(mut mended)) => {
                let name = file_name(explainer.source.listing().first().map_or("", |(name, _)| *name).as_ref());
                let saved = save(folder, &name, &mended.text)
                    .inspect_err(|error| session.console.warn(format!("{error}, with --out")));
                mended.fix.saved_as = saved.ok().map(|path| path_text(&path));
                report.findings.iter_mut().for_each(|finding| finding.fix = Some(mended.fix.clone()));
            }
            other => report.no_fix = other.and_then(Result::err),
        }
        Ok(())
    }
}
