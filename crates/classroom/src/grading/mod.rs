//! Judges a class: takes from the store what still holds, and has a grading service do the rest.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use judge_engine::{Engine, Source, Subject, conclude};
use judge_grading::{Assignment, Explaining, Job, Keys, Order, Service, run_all};
use judge_model::{
    CheckOutcome, Class, CodeCheck, CompileError, Counterexample, Effort, Error, Feedback, Grade, JobResult,
    Provenance, TestResult, Tested, Verdict,
};

mod shown;
mod turns;

pub(crate) use self::shown::show_tests;
use crate::Store;
use crate::policy::steps;
use crate::store::Item;
use crate::work::Works;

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
pub(crate) struct Unit {
    assignment: usize,
    key: String,
    source: Source,
    /// `CE` or `JE`.
    untested: Option<Tested>,
    results: Vec<Option<TestResult>>,
    /// What a search found, if one was made: when it was failing, and when it was accepted.
    searches: [Option<Option<Arc<Counterexample>>>; 2],
    /// One for each of the problem's checks.
    checks: Vec<Option<CheckOutcome>>,
    /// How many grades it is for.
    takers: usize,
    provenance: Option<Provenance>,
}

/// An attempt that may count.
struct Entry<'a> {
    student: &'a str,
    assignment: usize,
    grade: &'a mut Grade,
    unit: Option<usize>,
}

/// What the units of one assignment share.
pub(crate) struct Setting {
    pub(crate) keys: Keys,
    /// The keys of the two searches, in the order of [`Unit::searches`]. `None` for one that is not wanted.
    searches: [Option<String>; 2],
    pub(crate) withheld: HashSet<String>,
    explaining: Explaining,
    /// Each with its key.
    checks: Vec<(CodeCheck, String)>,
}

impl Unit {
    fn failed(&self) -> Vec<usize> {
        (0..self.results.len())
            .filter(|at| self.results[*at].as_ref().is_some_and(|result| result.verdict != Verdict::AC))
            .collect()
    }
}

impl Grading<'_> {
    pub(crate) fn grade(&self, class: &mut Class, works: &mut Works) -> Result<Effort, Error> {
        let settings: Vec<Setting> =
            self.assignments.iter().map(|assignment| self.setting(assignment)).collect::<Result<_, _>>()?;
        let (mut units, mut known): (Vec<Unit>, HashMap<(usize, String), usize>) = Default::default();
        let mut unit_of = |assignment: usize, source: &Source| -> Result<usize, Error> {
            let key = Keys::program(self.engine, &self.assignments[assignment].problem, source)?;
            let at = *known.entry((assignment, key.clone())).or_insert(units.len());
            if at == units.len() {
                units.push(self.recall(assignment, &settings[assignment], key, source)?);
            }
            units[at].takers += 1;
            Ok(at)
        };
        let mut entries: Vec<Entry<'_>> = Vec::new();
        for (student, works) in class.students.iter_mut().zip(works) {
            for (assignment, (grade, work)) in student.grades.iter_mut().zip(works).enumerate() {
                let others = work.others.iter_mut().map(|(grade, hand_in)| (grade, &*hand_in));
                for (grade, hand_in) in [(grade, &work.counted)].into_iter().chain(others) {
                    let unit = hand_in.source.as_ref().map(|source| unit_of(assignment, source)).transpose()?;
                    entries.push(Entry { student: &student.name, assignment, grade, unit });
                }
            }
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
        self.explain_shared(&mut units, &settings)?;
        doubt_style_checks(&mut units, &settings);
        self.conclude(entries, &units)?;
        Ok(Effort { programs: units.len(), judged: orders.len(), tests_run, tests_reused })
    }

    pub(crate) fn setting(&self, assignment: &Assignment) -> Result<Setting, Error> {
        let keys = Keys::new(self.engine, &assignment.problem, assignment.tests())?;
        let feedback = assignment.problem.feedback;
        let explaining = Explaining {
            suspects: feedback >= Feedback::Line,
            fix_time: (feedback == Feedback::Fix).then_some(self.fix_time),
        };
        let searches = [(false, self.search_failing), (true, self.search_accepted)]
            .map(|(accepted, time)| keys.search(accepted, time?, explaining));
        let withheld = judge_grading::withheld(&assignment.problem, assignment.tests())?;
        let checks =
            assignment.problem.policy.checks.iter().map(|(check, _)| (check.clone(), keys.check(check))).collect();
        Ok(Setting { keys, searches, withheld, explaining, checks })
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
        for (_, key) in &setting.checks {
            unit.checks.push(if let Some(Item::Check(outcome)) = holding(key) { Some(outcome.clone()) } else { None });
        }
        for (search, key) in unit.searches.iter_mut().zip(&setting.searches) {
            // What was found may since have become a hidden test.
            if let Some(Item::Search(found)) = key.as_deref().and_then(&mut holding)
                && found.as_ref().is_none_or(|found| !setting.withheld.contains(&found.hash))
            {
                *search = Some(found.clone());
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
            checks: setting
                .checks
                .iter()
                .zip(&unit.checks)
                .filter(|(_, known)| known.is_none())
                .map(|((check, _), _)| check.clone())
                .collect(),
            ..Order::default()
        };
        let search = if order.failed.is_empty() { order.search_accepted } else { order.search_failing };
        let is_open =
            !unit.results.is_empty() && (!order.tests.is_empty() || search.is_some() || !order.checks.is_empty());
        is_open.then(|| {
            Job::new(&self.assignments[unit.assignment], unit.source.clone(), order, self.engine.context.cancel.child())
        })
    }

    fn conclude(&self, entries: Vec<Entry<'_>>, units: &[Unit]) -> Result<(), Error> {
        for Entry { student, assignment, grade, unit } in entries {
            let Assignment { problem, suite } = &*self.assignments[assignment];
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
            judged.student = Some(student.into());
            let outcome = |at: usize| unit?.checks.get(at)?.as_ref();
            grade.steps = problem
                .policy
                .checks
                .iter()
                .enumerate()
                .map(|(at, check)| steps::of_check(check, outcome(at), judged.verdict))
                .collect();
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

/// A style command that refuses every program in the same words is broken, as when its module is not installed.
fn doubt_style_checks(units: &mut [Unit], settings: &[Setting]) {
    for (assignment, setting) in settings.iter().enumerate() {
        let Some(at) = setting.checks.iter().position(|(check, _)| matches!(check, CodeCheck::Style { .. })) else {
            continue;
        };
        let own = units.iter_mut().filter(|unit| unit.assignment == assignment);
        let outcomes: Vec<&mut CheckOutcome> = own.filter_map(|unit| unit.checks.get_mut(at)?.as_mut()).collect();
        if let [CheckOutcome::Failed { detail, .. }, rest @ ..] = &outcomes[..]
            && !detail.is_empty()
            && !rest.is_empty()
            && rest.iter().all(|other| matches!(other, CheckOutcome::Failed { detail: own, .. } if own == detail))
        {
            let why = format!("the command refuses every program in the same words, so it may be broken: {detail}");
            outcomes.into_iter().for_each(|outcome| *outcome = CheckOutcome::Unknown(why.clone()));
        }
    }
}

/// Stores an outcome, and adds it to what is known of its unit.
fn absorb(store: &Store, unit: &mut Unit, setting: &Setting, order: &Order, outcome: JobResult) -> Result<(), Error> {
    let JobResult { provenance, tested, searched, checks, .. } = outcome;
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
    let open = unit.checks.iter_mut().zip(&setting.checks).filter(|(known, _)| known.is_none());
    for ((known, (_, key)), outcome) in open.zip(checks) {
        items.extend(
            (!matches!(outcome, CheckOutcome::Unknown(_))).then(|| (key.clone(), Item::Check(outcome.clone()))),
        );
        *known = Some(outcome);
    }
    if let Some(searched) = searched {
        let (which, found) = (usize::from(searched.accepted), searched.found.map(Arc::new));
        items.extend(setting.searches[which].clone().map(|key| (key, Item::Search(found.clone()))));
        unit.searches[which] = Some(found);
    }
    // Of two tests that are alike, the first has the evidence, so it is written last.
    items.reverse();
    store.keep(&unit.key, &provenance, &items)?;
    unit.provenance = Some(provenance);
    Ok(())
}
