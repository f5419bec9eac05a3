//! Does the jobs of one assignment.

use std::sync::Arc;
use std::time::{Duration, Instant};

use judge_engine::{Engine, Judging, Prepared, Program, Stop};
use judge_explain::Explainer;
use judge_model::{Context, Counterexample, Error, Excerpt, JobResult, Searched, Tested, Verdict};
use judge_problem::{Origin, Problem, Test};
use judge_search::{Options, SearchResult, SearchSetup};

use crate::{Job, Machine, Withheld};

/// The longest input that is kept whole: for a student to read, and for a teacher to add as a test.
const LONGEST_FOR_STUDENT: u64 = 16 << 10;
const LONGEST_FOR_TEACHER: u64 = 8 << 20;

pub(crate) struct JobRunner {
    /// What it builds for the problem serves every job, so this is not any one job's.
    engine: Engine,
    judging: Judging,
    searcher: Prepared<Searcher>,
}

struct Searcher {
    setup: SearchSetup,
    withheld: Withheld,
}

impl JobRunner {
    pub(crate) fn new(engine: &Engine, problem: &Problem) -> Self {
        let judging = Judging::new(engine, problem, Some(judge_search::hints));
        Self { engine: engine.clone(), judging, searcher: Prepared::default() }
    }

    pub(crate) fn perform(&self, machine: &Machine, job: &Job, context: &Context) -> Result<JobResult, Error> {
        let Job { assignment, source, order, .. } = job;
        let tests: Vec<Test> = order.tests.iter().filter_map(|at| assignment.tests().get(*at)).cloned().collect();
        let stop = if order.fail_fast { Stop::AtFirstFailure } else { order.turn.map_or(Stop::Never, Stop::After) };
        let mut searched = None;
        let mut output = None;
        let mut stderr = None;
        let mut checks = Vec::new();
        let mut tested = self.judging.test(context, source, &tests, stop, |program, checked_runs| {
            for check in &order.checks {
                checks.push(self.judging.check_code(check, source, program, assignment.tests())?);
            }
            if order.keep_output
                && let Some(first) = checked_runs.first()
            {
                output = Some(Excerpt::at_length(&first.run.output)?);
                stderr = Some(first.run.stderr.trim_end().to_owned());
            }
            let newly = tests.iter().zip(checked_runs).filter(|(_, checked_run)| checked_run.verdict != Verdict::AC);
            let known = order.failed.iter().filter_map(|at| assignment.tests().get(*at));
            let failed: Vec<&Test> = newly.map(|(test, _)| test).chain(known).collect();
            let time = if failed.is_empty() { order.search_accepted } else { order.search_failing };
            let Some(time) = time else { return Ok(()) };
            if checked_runs.iter().any(|checked_run| checked_run.verdict == Verdict::JE) {
                return Ok(());
            }
            let what = format!("the search for a counterexample to `{}`", assignment.problem.name);
            let found = context.extra(&what, || self.search(job, program, &failed, time))?;
            searched = found.map(|found| Searched { accepted: failed.is_empty(), found });
            Ok(())
        })?;
        if let (Tested::Ran(results), Some(stderr)) = (&mut tested, stderr) {
            results[0].stderr = stderr;
        }
        // A worker may take a job before it has asked every toolchain for its version.
        let toolchain =
            self.engine.toolchains.of(&source.language).map_or(String::new(), |tools| tools.version.clone());
        Ok(JobResult {
            provenance: judge_model::Provenance { toolchain, ..machine.provenance("") },
            tested,
            searched,
            output,
            checks,
        })
    }

    /// Half the time is for finding an input, and the rest for shrinking it.
    fn search(
        &self,
        Job { assignment, source, order, .. }: &Job,
        program: &Program,
        failed: &[&Test],
        time: Duration,
    ) -> Result<Option<Counterexample>, Error> {
        let problem = &assignment.problem;
        let searcher = self.searcher.get(|| {
            let withheld = Withheld::new(problem, assignment.tests())?;
            Ok(Searcher { setup: SearchSetup::new(&self.engine, problem)?, withheld })
        })?;
        let Searcher { setup, withheld } = &*searcher;
        let started = Instant::now();
        let half = Some(time / 2);
        let options = Options {
            // Not the suite's seed, whose inputs are the hidden tests.
            seed: !problem.seed,
            time: half,
            first: true,
            shrink_time: half,
            stored_tests: false,
            withheld: Arc::clone(&withheld.hashes),
            quiet: true,
            ..Options::default()
        };
        let with_hints = |mut result: SearchResult| setup.add_hints(program, &mut result).map(|()| result.findings);
        let mut found = with_hints(setup.stress(program, &options)?)?.into_iter().next();
        // However far a hidden test is shrunk, what is left of it is what makes it hard. So only a sample may be.
        let samples = failed.iter().filter(|test| test.origin == Origin::Sample).map(|test| &test.input);
        if found.is_none()
            && (problem.spec.is_some() || problem.has_validators())
            && let Some(input) = samples.min_by_key(|input| input.len())
        {
            let options = Options { shrink_time: Some(time.saturating_sub(started.elapsed())), ..options.clone() };
            let findings = match setup.shrink(program, "a test", input, &options) {
                // A stored test need not fit the spec.
                Err(Error::Usage(_)) => Vec::new(),
                other => with_hints(other?)?,
            };
            found = findings.into_iter().next();
        }
        program.engine.context.cancel.check()?;
        let longest = if failed.is_empty() { LONGEST_FOR_TEACHER } else { LONGEST_FOR_STUDENT };
        let Some(finding) = found else { return Ok(None) };
        if withheld.has(&finding.checked_run.input)? {
            return Ok(None);
        }
        let mut found = finding.counterexample(longest)?;
        if order.explaining.suspects && !failed.is_empty() && !finding.unstable {
            let explainer = Explainer { setup, source, program, options: &options };
            let inquest = explainer.inquire(&[&finding.checked_run])?;
            found.suspects = inquest.suspects().flatten().cloned().collect();
            if let Some(time) = order.explaining.fix_time {
                let what = format!("a fix for {}", source.name);
                let mended = program.engine.context.extra(&what, || inquest.fix(assignment.tests(), time))?;
                found.fix = mended.and_then(Result::ok).map(|mended| mended.fix);
            }
        }
        Ok(Some(found))
    }
}
