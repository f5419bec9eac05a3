//! What `stress` and `shrink` add to their findings once those are shown: hints, suspect lines and a fix.

use std::path::{Path, PathBuf};

use clap::Args;
use judge_engine::Suite;
use judge_explain::{Explainer, Inquest};
use judge_files::{file_name, path_text};
use judge_model::{Error, SearchReport, Time};
use judge_problem::Test;
use judge_search::SearchResult;

use super::run::saved_inputs;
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
    // A problem that is made of flags has no tests.
    let mut tests = Vec::new();
    if !problem.tests.is_empty() || problem.folder.is_some() {
        tests = match Suite::new(engine, problem) {
            Ok(suite) => suite.tests,
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            // A brute force may be unable to answer the generated ones.
            Err(_) => problem.tests.iter().filter(|test| test.answer.is_some()).cloned().collect(),
        };
    }
    for path in saved_inputs(folder) {
        if let Some(test) = explainer.setup.test_of(&path_text(&path), &session.input(&path)?)? {
            tests.push(test);
        }
    }
    Ok(tests)
}

/// Saves a mended source under its own name, which some compilers need. Earlier ones are kept, and an equal one is not saved twice.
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
        let inquest = if is_wanted && !self.no_suspects { explainer.inquire(&failures).ok() } else { None };
        if let Some(inquest) = &inquest {
            for (shown, suspects) in report.findings.iter_mut().zip(inquest.suspects()) {
                shown.suspects = suspects.into();
            }
        }
        session.console.early(&judge_report::finding_suspects(report))?;

        if self.fix
            && let Some(inquest) = &inquest
        {
            self.add_fix(session, explainer, inquest, folder, report);
        }
        Ok(())
    }

    /// One fix mends all the findings. Without one, the report gets the reason.
    fn add_fix(
        &self,
        session: &Session,
        explainer: &Explainer<'_>,
        inquest: &Inquest<'_>,
        folder: &Path,
        report: &mut SearchReport,
    ) {
        let what = format!("a fix for {}", explainer.source.name);
        let find_fix = || inquest.fix(&tests(session, explainer, folder)?, self.fix_time.0);
        let Ok(Some(found)) = explainer.program.engine.context.extra(&what, find_fix) else { return };
        let mut mended = match found {
            Ok(mended) => mended,
            Err(why) => {
                report.no_fix = Some(why);
                return;
            }
        };
        let name = file_name(explainer.source.listing().first().map_or("", |(name, _)| *name).as_ref());
        match save(folder, &name, &mended.text) {
            Ok(path) => mended.fix.saved_as = Some(path_text(&path)),
            Err(error) => session.console.warn(format!("{error}, with --out")),
        }
        for finding in &mut report.findings {
            finding.fix = Some(mended.fix.clone());
        }
    }
}
