//! From attempts to outcomes: takes from the ledger the results that still hold, and has a grading service do the rest.
//! A download's are judged all at once, here, and a server's in `turns`.

mod basis;
mod searches;
mod shown;
mod turns;
mod unit;

use std::collections::{HashMap, HashSet};

use judge_grading::{Job, Keys, Service, run_all};
use judge_model::{Class, Context, Effort, Error, Tested, Verdict};
use judge_problem::Attempts;
use rayon::prelude::*;

pub(crate) use self::basis::Basis;
pub use self::searches::Searching;
pub(crate) use self::shown::show_tests;
pub use self::turns::Progress;
use self::unit::Unit;
use crate::book::Book;
use crate::course::Course;
use crate::ledger::{Attempt, AttemptId};

/// Whether results that are in the ledger may be used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reuse {
    Allowed,
    /// Not for the problems that the command was given.
    Forbidden,
}

pub(crate) struct Grading<'a> {
    pub(crate) course: &'a Course,
    pub(crate) service: &'a dyn Service,
    pub(crate) context: &'a Context,
    /// Whether results say which worker gave them.
    pub(crate) names_workers: bool,
}

/// An attempt that may count, with the place of its problem and its program.
pub(crate) struct Contender<'a> {
    attempt: &'a Attempt,
    problem: usize,
    pub(crate) source: crate::program::Assembled,
    _unpacked: Option<tempfile::TempDir>,
}

impl Course {
    /// The attempts whose outcomes a class's grades need. Those at the current problems are looked at again even if they
    /// have one, since a toolchain may have changed, or a time may have been measured on another machine.
    pub(crate) fn contenders<'a>(&self, book: &'a Book, class: &Class) -> Result<Vec<Contender<'a>>, Error> {
        let counted: HashSet<AttemptId> = class.grades().filter_map(|(.., grade)| grade.attempt).collect();
        let students: HashSet<_> = class.students.iter().map(|student| student.person).collect();
        let wanted = |attempt: &'a Attempt| {
            let at = self.judgeable(attempt)?;
            let is_among_best = self.columns[at].policy.counting() == Attempts::Best
                && attempt.owners.iter().any(|owner| students.contains(owner));
            let is_due = self.current.contains(&at) || attempt.outcome.as_ref().is_none_or(|outcome| outcome.is_open());
            ((counted.contains(&attempt.id) || is_among_best) && is_due).then_some((attempt, at))
        };
        let contender = |(attempt, problem): (&'a Attempt, usize)| {
            let (source, _unpacked) = self.source_of(attempt, problem)?;
            Ok(Contender { attempt, problem, source, _unpacked })
        };
        Vec::from_iter(book.attempts.iter().filter_map(wanted)).into_par_iter().map(contender).collect()
    }
}

impl Grading<'_> {
    /// Stores an outcome for each. Attempts with the same program share its runs.
    pub(crate) fn judge(&self, contenders: &[Contender<'_>], reuse: Reuse) -> Result<Effort, Error> {
        let course = self.course;
        let mut units: Vec<Unit> = Vec::new();
        let mut known: HashMap<(usize, String), usize> = HashMap::new();
        let mut places: Vec<Result<usize, &(Verdict, String)>> = Vec::new();
        for Contender { attempt, problem, source, .. } in contenders {
            let source = match source {
                Ok(source) => source,
                Err(refusal) => {
                    places.push(Err(refusal));
                    continue;
                }
            };
            let key = Keys::program(&course.engine, &course.assignments[*problem].problem, source)?;
            let at = *known.entry((*problem, key.clone())).or_insert(units.len());
            if at == units.len() {
                if reuse == Reuse::Forbidden && course.current.contains(problem) {
                    course.ledger.write_results(|tables| tables.forget_results(&key))?;
                }
                units.push(self.recall(*problem, key, source)?);
            }
            units[at].takers += attempt.owners.len();
            places.push(Ok(at));
        }
        let effort = self.run(&mut units)?;
        self.explain_shared(&mut units)?;
        course.ledger.write_results(|tables| {
            for (Contender { attempt, problem, .. }, place) in contenders.iter().zip(places) {
                let outcome = self.outcome(attempt, *problem, place.map(|at| &units[at]))?;
                tables.keep_outcome(&attempt.program, &course.bases[*problem].edition, &outcome)?;
            }
            Ok(effort)
        })
    }

    fn run(&self, units: &mut [Unit]) -> Result<Effort, Error> {
        let (owners, jobs): (Vec<usize>, Vec<Job>) =
            units.iter().enumerate().filter_map(|(at, unit)| Some((at, self.job(unit)?))).unzip();
        let orders = Vec::from_iter(jobs.iter().map(|job| job.order.clone()));
        let tests_reused = units.iter().flat_map(|unit| &unit.results).flatten().count();
        self.context.stage("grading", Some(orders.iter().map(|order| order.tests.len()).sum()));
        let mut tests_run = 0;
        run_all(self.service, jobs, self.context, |at, result| {
            if let Tested::Ran(results) = &result.tested {
                tests_run += results.len();
            }
            self.absorb(&mut units[owners[at]], &orders[at], result)
        })?;
        Ok(Effort { programs: units.len(), judged: orders.len(), tests_run, tests_reused })
    }
}
