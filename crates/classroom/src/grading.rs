//! Judges a class: takes from the store what still holds, and has a grading service do the rest.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use judge_engine::{Engine, Source, Subject, conclude};
use judge_grading::{Assignment, Explaining, Job, Keys, Order, Service, run_all};
use judge_model::{
    Class, CompileError, Counterexample, Effort, Error, Feedback, JobResult, Provenance, TestResult, Tested, Verdict,
};

use crate::Store;
use crate::intake::Sources;
use crate::store::Item;

/// The key of the item that says a program did not compile.
const BUILD: &str = "build";

pub(crate) struct Grading<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) service: &'a dyn Service,
    pub(crate) store: &'a Store,
    /// One for each problem of the class.
    pub(crate) assignments: &'a [Arc<Assignment>],
    /// How long to search for a counterexample to a submission that fails a test, and to one that fails none.
    pub(crate) search_failing: Option<Duration>,
    pub(crate) search_accepted: Option<Duration>,
    pub(crate) fix_time: Duration,
    /// Whether results say which worker gave them.
    pub(crate) name_workers: bool,
}

/// One distinct program, and what is known of it.
struct Unit {
    assignment: usize,
    key: String,
    source: Source,
    /// `CE` or `JE`.
    untested: Option<Tested>,
    results: Vec<Option<TestResult>>,
    /// What a search found, if one was made: when it was failing, and when it was accepted.
    searches: [Option<Option<Arc<Counterexample>>>; 2],
    provenance: Option<Provenance>,
}

/// What the units of one assignment share.
struct Setting {
    keys: Keys,
    /// The keys of the two searches, in the order of [`Unit::searches`]. `None` for one that is not wanted.
    searches: [Option<String>; 2],
    withheld: HashSet<String>,
    explaining: Explaining,
}

impl Unit {
    fn failed(&self) -> Vec<usize> {
        (0..self.results.len())
            .filter(|at| self.results[*at].as_ref().is_some_and(|result| result.verdict != Verdict::AC))
            .collect()
    }
}

impl Grading<'_> {
    pub(crate) fn grade(&self, class: &mut Class, sources: &Sources) -> Result<Effort, Error> {
        let settings: Vec<Setting> =
            self.assignments.iter().map(|assignment| self.setting(assignment)).collect::<Result<_, _>>()?;
        let (mut units, mut known): (Vec<Unit>, HashMap<(usize, String), usize>) = Default::default();
        let mut unit_of: Vec<Option<usize>> = Vec::new();
        for (assignment, source) in sources.iter().flat_map(|own| own.iter().enumerate()) {
            let Some(source) = source else {
                unit_of.push(None);
                continue;
            };
            let key = Keys::program(self.engine, &self.assignments[assignment].problem, source)?;
            let at = *known.entry((assignment, key.clone())).or_insert(units.len());
            if at == units.len() {
                units.push(self.recall(assignment, &settings[assignment], key, source)?);
            }
            unit_of.push(Some(at));
        }
        let (owners, jobs): (Vec<usize>, Vec<Job>) = units
            .iter()
            .enumerate()
            .filter_map(|(at, unit)| Some((at, self.job(unit, &settings[unit.assignment])?)))
            .unzip();
        let steps = jobs.iter().map(|job| job.order.tests.len()).sum();
        let tests_reused = units.iter().flat_map(|unit| &unit.results).flatten().count();
        self.engine.context.stage("grading", Some(steps));
        let (orders, mut tests_run) = (Vec::from_iter(jobs.iter().map(|job| job.order.clone())), 0);
        run_all(self.service, jobs, &self.engine.context, |at, result| {
            if let Tested::Ran(results) = &result.tested {
                tests_run += results.len();
            }
            let unit = &mut units[owners[at]];
            absorb(self.store, unit, &settings[unit.assignment], &orders[at], result)
        })?;
        self.conclude(class, &units, &unit_of)?;
        Ok(Effort { programs: units.len(), judged: orders.len(), tests_run, tests_reused })
    }

    fn setting(&self, assignment: &Assignment) -> Result<Setting, Error> {
        let keys = Keys::new(self.engine, &assignment.problem, assignment.tests())?;
        let feedback = assignment.problem.feedback;
        let explaining = Explaining {
            suspects: feedback >= Feedback::Line,
            fix_time: (feedback == Feedback::Fix).then_some(self.fix_time),
        };
        let searches = [(false, self.search_failing), (true, self.search_accepted)]
            .map(|(accepted, time)| keys.search(accepted, time?, explaining));
        let withheld = match searches {
            [None, None] => HashSet::new(),
            _ => judge_grading::withheld(&assignment.problem, assignment.tests())?,
        };
        Ok(Setting { keys, searches, withheld, explaining })
    }

    /// A unit with those stored results that would come out the same again.
    fn recall(&self, assignment: usize, setting: &Setting, key: String, source: &Source) -> Result<Unit, Error> {
        let (stored, tests) = (self.store.recall(&key)?, self.assignments[assignment].tests());
        let mut unit = Unit {
            assignment,
            key,
            source: source.clone(),
            untested: None,
            results: Vec::new(),
            searches: [None, None],
            provenance: None,
        };
        let mut holding = |key: &str| {
            let (provenance, item) = stored.get(key)?;
            let measured = match item {
                Item::Test(result) if result.borderline || result.verdict == Verdict::JE => return None,
                Item::Test(TestResult { verdict, .. }) | Item::Search(Some(Counterexample { verdict, .. })) => {
                    matches!(verdict, Verdict::TLE | Verdict::MLE)
                }

                Item::Rejected(_) | Item::Search(None) => false,
            };
            self.service
                .machines()
                .iter()
                .find(|machine| machine.would_repeat(provenance, &source.language.name, measured))?;
            unit.provenance = Some(provenance.clone());
            Some(item)
        };
        if let Some(Item::Rejected(message)) = holding(BUILD) {
            return Ok(Unit { untested: Some(Tested::Rejected(CompileError::certain(message.clone()))), ..unit });
        }
        let mut shown: Vec<Verdict> = vec![Verdict::AC];
        for (test, key) in tests.iter().zip(&setting.keys.tests) {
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
        for (search, key) in unit.searches.iter_mut().zip(&setting.searches) {
            // What was found may since have become a hidden test.
            if let Some(Item::Search(found)) = key.as_deref().and_then(&mut holding)
                && found.as_ref().is_none_or(|found| !setting.withheld.contains(&found.hash))
            {
                *search = Some(found.clone().map(Arc::new));
            }
        }
        Ok(unit)
    }

    /// `None` if there is nothing left to do.
    fn job(&self, unit: &Unit, setting: &Setting) -> Option<Job> {
        let wanted = |which: usize, time: Option<Duration>| {
            time.filter(|_| setting.searches[which].is_some() && unit.searches[which].is_none())
        };
        let order = Order {
            tests: (0..unit.results.len()).filter(|at| unit.results[*at].is_none()).collect(),
            failed: unit.failed(),
            search_failing: wanted(0, self.search_failing),
            search_accepted: wanted(1, self.search_accepted),
            explaining: setting.explaining,
            ..Order::default()
        };
        let search = if order.failed.is_empty() { order.search_accepted } else { order.search_failing };
        let is_open = !unit.results.is_empty() && (!order.tests.is_empty() || search.is_some());
        is_open.then(|| {
            Job::new(&self.assignments[unit.assignment], unit.source.clone(), order, self.engine.context.cancel.child())
        })
    }

    fn conclude(&self, class: &mut Class, units: &[Unit], unit_of: &[Option<usize>]) -> Result<(), Error> {
        let grades = class.students.iter_mut().flat_map(|student| {
            let name = &student.name;
            student.grades.iter_mut().zip(self.assignments).map(move |(grade, assignment)| (name, grade, &**assignment))
        });
        for ((student, grade, Assignment { problem, suite }), unit) in grades.zip(unit_of) {
            let Some(submission) = &grade.submission else { continue };
            let unit = unit.map(|at| &units[at]);
            let tested = match (&submission.source, unit) {
                (Err((Verdict::JE, why)), _) => Tested::Fault(why.clone().into()),
                (Err((_, why)), _) => Tested::Rejected(CompileError::certain(why.clone())),
                (_, Some(Unit { untested: Some(untested), .. })) => untested.clone(),
                (_, unit) => {
                    let all = unit.map_or(&[][..], |unit| &unit.results);
                    let results: Vec<TestResult> = all.iter().map_while(Clone::clone).collect();
                    // Tests after a `JE` are not run.
                    match results.len() == all.len() || results.iter().any(|result| result.verdict == Verdict::JE) {
                        true => Tested::Ran(results),
                        false => Tested::Fault("some tests came back without a result. Grade again".to_owned().into()),
                    }
                }
            };
            let provenance = unit.and_then(|unit| unit.provenance.as_ref());
            let sandbox = provenance.map_or(self.service.machines()[0].sandbox, |provenance| provenance.sandbox);
            let subject = Subject { file: &submission.file, source: unit.map(|unit| &unit.source), sandbox };
            let mut judged = conclude(self.engine, problem, suite, &subject, tested)?;
            judged.student = Some(student.clone());
            judged.worker = provenance
                .filter(|own| self.name_workers && !own.worker.is_empty())
                .map(|provenance| provenance.worker.clone());
            let searched = unit.filter(|_| !matches!(judged.verdict, Verdict::CE | Verdict::JE));
            grade.counterexample =
                searched.and_then(|unit| unit.searches[usize::from(judged.verdict == Verdict::AC)].clone()?);
            grade.judged = Some(judged);
        }
        Ok(())
    }
}

/// Stores an outcome, and adds it to what is known of its unit.
fn absorb(store: &Store, unit: &mut Unit, setting: &Setting, order: &Order, outcome: JobResult) -> Result<(), Error> {
    let JobResult { provenance, tested, searched, .. } = outcome;
    let mut items: Vec<(String, Item)> = Vec::new();
    match tested {
        Tested::Ran(results) => {
            for (at, result) in order.tests.iter().zip(results) {
                items.extend(
                    (result.verdict != Verdict::JE)
                        .then(|| (setting.keys.tests[*at].clone(), Item::Test(result.clone()))),
                );
                unit.results[*at] = Some(result);
            }
        }
        Tested::Rejected(error) => {
            items.extend((!error.at_limit).then(|| (BUILD.into(), Item::Rejected(error.message.clone()))));
            unit.untested = Some(Tested::Rejected(error));
        }
        // A search that could not be made takes nothing from results that are complete.
        Tested::Fault(_) if order.tests.is_empty() => return Ok(()),
        fault @ Tested::Fault(_) => unit.untested = Some(fault),
    }
    if let Some(searched) = searched {
        let which = usize::from(searched.accepted);
        items.extend(setting.searches[which].clone().map(|key| (key, Item::Search(searched.found.clone()))));
        unit.searches[which] = Some(searched.found.map(Arc::new));
    }
    // Of two tests that are alike, the first has the evidence, so it is written last.
    items.reverse();
    store.keep(&unit.key, &provenance, &items)?;
    unit.provenance = Some(provenance);
    Ok(())
}
