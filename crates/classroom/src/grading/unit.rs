//! One distinct program on its way to an outcome: what the ledger has of it, what is left to run, and what that gives.

use std::sync::Arc;

use judge_engine::{Source, Subject, conclude};
use judge_grading::{Job, Order};
use judge_model::{CheckOutcome, CompileError, Error, JobResult, Provenance, Searched, TestResult, Tested, Verdict};

use super::Grading;
use super::basis::Basis;
use super::searches::{Search, Searches};
use crate::Outcome;
use crate::ledger::{Attempt, Item};
use crate::program::LONGEST_SHOWN;

/// The key of the item that says a program did not compile.
const BUILD: &str = "build";

/// One program on one problem, with what is known of it so far.
pub(super) struct Unit {
    /// Its problem's place in the course's lists.
    pub(super) problem: usize,
    pub(super) key: String,
    pub(super) source: Source,
    /// `CE` or `JE`.
    pub(super) untested: Option<Tested>,
    pub(super) results: Vec<Option<TestResult>>,
    pub(super) searches: Searches<Search>,
    /// One for each of the problem's checks.
    pub(super) checks: Vec<Option<CheckOutcome>>,
    /// How many grades it is for.
    pub(super) takers: usize,
    provenance: Option<Provenance>,
}

impl Unit {
    pub(super) fn failed(&self) -> Vec<usize> {
        let has_failed = |at: &usize| self.results[*at].as_ref().is_some_and(|result| result.verdict != Verdict::AC);
        (0..self.results.len()).filter(has_failed).collect()
    }

    fn tested(&self) -> Tested {
        if let Some(untested) = &self.untested {
            return untested.clone();
        }
        let results: Vec<TestResult> = self.results.iter().map_while(Clone::clone).collect();
        // Tests after a `JE` are not run.
        if results.len() == self.results.len() || results.iter().any(|result| result.verdict == Verdict::JE) {
            Tested::Ran(results)
        } else {
            Tested::Fault("some tests came back without a result. Grade again".to_owned().into())
        }
    }

    /// Notes what a search gave, and returns the item to store if that search is one that the problem wants.
    fn note_search(&mut self, searched: Searched, basis: &Basis) -> Option<(String, Item)> {
        let (search, key) = if searched.accepted {
            (&mut self.searches.accepted, &basis.search_keys.accepted)
        } else {
            (&mut self.searches.failing, &basis.search_keys.failing)
        };
        let found = searched.found.map(Arc::new);
        *search = Search::ended_with(found.clone());
        Some((key.clone()?, Item::Search(found)))
    }
}

fn recalled_search(item: Option<&Item>, basis: &Basis) -> Search {
    match item {
        // What was found may since have become a hidden test.
        Some(Item::Search(Some(found))) if basis.withheld.has_found(found) => Search::NotMade,
        Some(Item::Search(found)) => Search::ended_with(found.clone()),
        _ => Search::NotMade,
    }
}

impl Grading<'_> {
    /// A unit with those stored results that would come out the same again.
    pub(super) fn recall(&self, problem: usize, key: String, source: &Source) -> Result<Unit, Error> {
        let stored = self.course.ledger.read(|tables| tables.results(&key))?;
        let basis = &self.course.bases[problem];
        let tests = self.course.assignments[problem].tests();
        let mut unit = Unit {
            problem,
            key,
            source: source.clone(),
            untested: None,
            results: Vec::new(),
            searches: Searches::default(),
            checks: Vec::new(),
            takers: 0,
            provenance: None,
        };
        let mut holding = |key: &str| {
            let (provenance, item) = stored.get(key)?;
            let measured = match item {
                Item::Test(result) if result.borderline || result.verdict == Verdict::JE => return None,
                Item::Test(result) => matches!(result.verdict, Verdict::TLE | Verdict::MLE),
                Item::Search(Some(found)) => matches!(found.verdict, Verdict::TLE | Verdict::MLE),
                Item::Rejected(_) | Item::Search(None) | Item::Check(_) => false,
            };
            let basis = if measured { judge_grading::Basis::Measurement } else { judge_grading::Basis::Behaviour };
            self.service
                .machines()
                .iter()
                .find(|machine| machine.would_repeat(provenance, &source.language.name, basis))?;
            unit.provenance = Some(provenance.clone());
            Some(item)
        };
        if let Some(Item::Rejected(message)) = holding(BUILD) {
            return Ok(Unit { untested: Some(Tested::Rejected(CompileError::certain(message.clone()))), ..unit });
        }
        let mut shown: Vec<Verdict> = vec![Verdict::AC];
        for (test, key) in tests.iter().zip(&basis.keys.tests) {
            unit.results.push(match holding(key) {
                // The first failure of each kind is shown in full, and this one was not kept so.
                Some(Item::Test(result)) if !shown.contains(&result.verdict) && result.input.is_none() => {
                    shown.push(result.verdict);
                    None
                }
                Some(Item::Test(result)) => {
                    shown.push(result.verdict);
                    Some(TestResult { name: test.name.clone(), ..result.clone() })
                }
                _ => None,
            });
        }
        for (_, key) in &basis.checks {
            unit.checks.push(if let Some(Item::Check(outcome)) = holding(key) { Some(outcome.clone()) } else { None });
        }
        unit.searches = Searches {
            failing: recalled_search(basis.search_keys.failing.as_deref().and_then(&mut holding), basis),
            accepted: recalled_search(basis.search_keys.accepted.as_deref().and_then(&mut holding), basis),
        };
        Ok(unit)
    }

    /// `None` if there is nothing left to do.
    pub(super) fn job(&self, unit: &Unit) -> Option<Job> {
        let basis = &self.course.bases[unit.problem];
        let mut order = Order {
            tests: (0..unit.results.len()).filter(|at| unit.results[*at].is_none()).collect(),
            failed: unit.failed(),

            explaining: basis.explaining,
            checks: basis
                .checks
                .iter()
                .zip(&unit.checks)
                .filter(|(_, known)| known.is_none())
                .map(|((check, _), _)| check.clone())
                .collect(),
            ..Order::default()
        };
        if basis.search_keys.failing.is_some() && !unit.searches.failing.is_made() {
            order.search_failing = basis.searching.failing;
        }
        if basis.search_keys.accepted.is_some() && !unit.searches.accepted.is_made() {
            order.search_accepted = basis.searching.accepted;
        }
        let search = if order.failed.is_empty() { order.search_accepted } else { order.search_failing };
        let is_open =
            !unit.results.is_empty() && (!order.tests.is_empty() || search.is_some() || !order.checks.is_empty());
        is_open.then(|| {
            Job::new(&self.course.assignments[unit.problem], unit.source.clone(), order, self.context.cancel.child())
        })
    }

    /// Stores what a job gave, and adds it to what is known of its unit.
    pub(super) fn absorb(&self, unit: &mut Unit, order: &Order, result: JobResult) -> Result<(), Error> {
        let basis = &self.course.bases[unit.problem];
        let JobResult { provenance, tested, searched, checks, .. } = result;
        let mut items: Vec<(String, Item)> = Vec::new();
        match tested {
            Tested::Ran(results) => {
                for (at, result) in order.tests.iter().zip(results) {
                    if result.verdict != Verdict::JE {
                        items.push((basis.keys.tests[*at].clone(), Item::Test(result.clone())));
                    }
                    unit.results[*at] = Some(result);
                }
            }
            Tested::Rejected(error) => {
                if !error.at_limit {
                    items.push((BUILD.into(), Item::Rejected(error.message.clone())));
                }
                unit.untested = Some(Tested::Rejected(error));
            }
            // A search that could not be made takes nothing from results that are complete.
            Tested::Fault(_) if order.tests.is_empty() => return Ok(()),
            fault @ Tested::Fault(_) => unit.untested = Some(fault),
        }
        let open = unit.checks.iter_mut().zip(&basis.checks).filter(|(known, _)| known.is_none());
        for ((known, (_, key)), outcome) in open.zip(checks) {
            if !outcome.is_open() {
                items.push((key.clone(), Item::Check(outcome.clone())));
            }
            *known = Some(outcome);
        }
        if let Some(searched) = searched {
            items.extend(unit.note_search(searched, basis));
        }
        // Of two tests that are alike, the first has the evidence, so it is written last.
        items.reverse();
        self.course.ledger.write_results(|tables| tables.keep_results(&unit.key, &provenance, &items))?;
        unit.provenance = Some(provenance);
        Ok(())
    }

    /// `unit` is the attempt's program, or the verdict for what is none, and why.
    pub(super) fn outcome(
        &self,
        attempt: &Attempt,
        at: usize,
        unit: Result<&Unit, &(Verdict, String)>,
    ) -> Result<Outcome, Error> {
        let assignment = &self.course.assignments[at];
        let tested = match unit {
            Ok(unit) => unit.tested(),
            Err((Verdict::JE, why)) => Tested::Fault(why.clone().into()),
            Err((_, why)) => Tested::Rejected(CompileError::certain(why.clone())),
        };
        let unit = unit.ok();
        let source = unit.map(|unit| &unit.source);
        let provenance = unit.and_then(|unit| unit.provenance.as_ref());
        let sandbox = provenance.map_or(self.service.machines()[0].sandbox, |provenance| provenance.sandbox);
        let subject = Subject { file: source.map_or(&attempt.name, |source| &source.name), source, sandbox };
        let mut judged = conclude(&self.course.engine, &assignment.problem, &assignment.suite, &subject, tested)?;
        judged.worker = provenance
            .map(|provenance| provenance.worker.clone())
            .filter(|name| self.names_workers && !name.is_empty());
        let search = match (unit, judged.verdict) {
            (None, _) | (_, Verdict::CE | Verdict::JE) => &Search::NotMade,
            (Some(unit), Verdict::AC) => &unit.searches.accepted,
            (Some(unit), _) => &unit.searches.failing,
        };
        let mut checks = unit.map(|unit| unit.checks.clone()).unwrap_or_default();
        checks.resize(assignment.problem.policy.checks.len(), None);
        let mut files = Vec::new();
        if let Some(source) = source
            && attempt.is_upload()
        {
            for (name, file) in source.listing() {
                files.push((name.to_owned(), judge_files::decode(&file.head(LONGEST_SHOWN)?)));
            }
        }
        Ok(Outcome {
            first_failure: None,
            judged,
            checks,
            is_searched: search.is_made(),
            counterexample: search.found().cloned(),
            files,
        })
    }
}
