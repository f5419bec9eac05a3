//! `judge grade`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use judge_classroom::Submission;
use judge_engine::{Error, Judged, Judging, Verdict};
use judge_files::{path_text, printable};
use judge_problem::{Problem, Test};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::or_judge_error;
use crate::Status;
use crate::flags::ProblemFlags;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  judge grade class/ -p walls
  judge grade class/ -p tests/ --out week3 -j 8";

/// Grade a class: one submission for each file or subfolder
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Grade {
    /// The folder of submissions
    path: PathBuf,
    /// Where to write grades.csv
    #[arg(long, value_name = "DIR", default_value = "graded")]
    out: PathBuf,
    #[command(flatten)]
    problem: ProblemFlags,
}

impl Grade {
    pub(crate) fn run(self, session: &Session) -> Result<Status, Error> {
        let (engine, catalog) = (session.engine()?, &session.catalog);
        let usual = catalog.infer(Some(&self.path));
        let problem_of = |path: &str| match (&self.problem.problem, &catalog.named_in(path)[..]) {
            (Some(given), _) | (None, [given]) => Some(given.clone()),
            _ => usual.clone(),
        };
        let class = judge_classroom::collect(&self.path, &self.out, &engine.languages, &problem_of)?;
        class
            .skipped
            .iter()
            .for_each(|skipped| engine.warn(format!("not graded: {} {}", skipped.file, skipped.reason)));
        for pair in class
            .submissions
            .windows(2)
            .filter(|pair| (&pair[0].student, &pair[0].problem) == (&pair[1].student, &pair[1].problem))
        {
            engine.warn(format!(
                "{} and {} have one student's name, and each gets a row. Remove the one that should not count",
                pair[0].file, pair[1].file
            ));
        }
        if class.submissions.is_empty() {
            let advice = if self.problem.problem.is_none() && usual.is_none() {
                "Name the problem with -p"
            } else {
                "Put each student's file or folder in it"
            };
            return Err(Error::usage("usage", format!("{} holds nothing to grade. {advice}", self.path.display())));
        }
        engine.tier()?;
        // A folder that cannot be written is better found out before the work than after.
        judge_files::Located::at(std::fs::create_dir_all(&self.out), "create", &self.out)
            .map_err(judge_problem::Error::from)?;
        let mut problems: BTreeMap<&str, (Problem, Result<Vec<Test>, String>)> = BTreeMap::new();
        for name in class.submissions.iter().map(|submission| submission.problem.as_str()) {
            if !problems.contains_key(name) {
                let problem = session.adjusted(catalog.find(name, self.problem.reference.is_some())?, &self.problem)?;
                engine.languages.rules(&problem.rules, "")?;
                let suite = or_judge_error(engine.suite(&problem))?;
                problems.insert(name, (problem, suite));
            }
        }
        let steps = |submission: &Submission| problems[submission.problem.as_str()].1.as_ref().map_or(0, Vec::len);
        engine.stage(
            "grading",
            Some(class.submissions.iter().filter(|submission| submission.source.is_ok()).map(steps).sum()),
        );
        let grade = |submission: &Submission| {
            let (problem, suite) = &problems[submission.problem.as_str()];
            let judging = Judging { engine: &engine, problem, suite, fail_fast: false, advise: &judge_search::hints };
            let judged = match &submission.source {
                Ok(source) => judging.judge(source)?,
                Err(why) => judging.untested(
                    &submission.file,
                    None,
                    if submission.is_ambiguous() { Verdict::JE } else { Verdict::CE },
                    why,
                )?,
            };
            Ok(Judged { student: Some(submission.student.clone()), ..judged })
        };
        let all: Vec<Judged> = class.submissions.par_iter().with_max_len(1).map(grade).collect::<Result<_, Error>>()?;
        let path = self.out.join("grades.csv");
        judge_files::write_whole(
            &path,
            &judge_classroom::grades_csv(&all).map_err(|error| Error::Judge(error.to_string()))?,
        )?;
        let skipped: Vec<Value> =
            class.skipped.iter().map(|skipped| json!({ "file": skipped.file, "reason": skipped.reason })).collect();
        let body =
            json!({ "generator_version": judge_testgen::GENERATOR_VERSION, "submissions": all, "skipped": skipped });
        session
            .console
            .result(body, || format!("{}wrote {}\n", judge_report::class_table(&all), printable(&path_text(&path))))?;
        Ok(if all.iter().any(|judged| judged.verdict == Verdict::JE) { Status::JudgeFault } else { Status::Success })
    }
}
