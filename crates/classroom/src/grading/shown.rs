//! What only the teacher's report needs: the texts of failed tests, and the lines of mistakes that students share.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_grading::{Assignment, Explaining, Job, Order, run_all};
use judge_model::{Class, Counterexample, Error, Excerpt, ShownTest, Verdict};

use super::Grading;
use super::searches::Search;
use super::unit::Unit;
use crate::ledger::Item;

/// For this many of the mistakes that students share, the faulty line is looked for whatever the students are told. Each
/// costs a search, and the report shows this many before its list is unfolded.
const MISTAKES_EXPLAINED: usize = 12;

/// What makes two programs' failures one mistake.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mistake<'a> {
    problem: usize,
    input_hash: &'a str,
    detail: &'a str,
}

struct Sharers {
    /// The place of the first unit with the mistake.
    first: usize,
    students: usize,
}

fn adopt_suspects(unit: &mut Unit, explained: Option<&Counterexample>) {
    if let Search::Found(found) = &mut unit.searches.failing
        && let Some(explained) = explained
    {
        Arc::make_mut(found).suspects.clone_from(&explained.suspects);
    }
}

impl Grading<'_> {
    /// The place of one unit for each mistake that several share and that has no suspects yet, the most widely shared first.
    fn shared_mistakes(&self, units: &[Unit]) -> Vec<usize> {
        let mut groups: BTreeMap<Mistake<'_>, Sharers> = BTreeMap::new();
        for (at, unit) in units.iter().enumerate() {
            let Some(found) = unit.searches.failing.found() else { continue };
            let is_explained = self.course.bases[unit.problem].explaining.suspects;
            if !is_explained && unit.source.language.grammar().is_some() && !unit.failed().is_empty() {
                let mistake = Mistake { problem: unit.problem, input_hash: &found.hash, detail: &found.shown.detail };
                groups.entry(mistake).or_insert(Sharers { first: at, students: 0 }).students += unit.takers;
            }
        }
        let mut shared: Vec<Sharers> = groups.into_values().filter(|sharers| sharers.students > 1).collect();
        shared.sort_by_key(|sharers| (std::cmp::Reverse(sharers.students), sharers.first));
        shared.iter().map(|sharers| sharers.first).collect()
    }

    /// Finds the faulty line for one program of each mistake that several share, for the teacher.
    pub(super) fn explain_shared(&self, units: &mut [Unit]) -> Result<(), Error> {
        let bases = &self.course.bases;
        let ledger = &self.course.ledger;
        let Some(time) = bases.first().and_then(|basis| basis.searching.failing) else { return Ok(()) };
        let explaining = Explaining { suspects: true, fix_time: None };
        let mut asked = Vec::new();
        let mut jobs = Vec::new();
        for at in self.shared_mistakes(units).into_iter().take(MISTAKES_EXPLAINED) {
            let unit = &mut units[at];
            let Some(key) = bases[unit.problem].keys.search(judge_grading::Fared::Failing, time, explaining) else {
                continue;
            };
            if let Some((_, Item::Search(explained))) = ledger.read(|tables| tables.results(&unit.key))?.get(&key) {
                adopt_suspects(unit, explained.as_deref());
                continue;
            }
            let order = Order { failed: unit.failed(), search_failing: Some(time), explaining, ..Order::default() };
            jobs.push(Job::new(
                &self.course.assignments[unit.problem],
                unit.source.clone(),
                order,
                self.context.cancel.child(),
            ));
            asked.push((at, key));
        }
        if jobs.is_empty() {
            return Ok(());
        }
        self.context.stage("finding the lines of shared mistakes", None);
        run_all(self.service, jobs, self.context, |job, result| {
            let Some(searched) = result.searched else { return Ok(()) };
            let (at, key) = &asked[job];
            adopt_suspects(&mut units[*at], searched.found.as_ref());
            let items = [(key.clone(), Item::Search(searched.found.map(Arc::new)))];
            ledger.write_results(|tables| tables.keep_results(&units[*at].key, &result.provenance, &items))
        })
    }
}

/// Gives a judged class what its report shows of each test.
pub(crate) fn show_tests(class: &mut Class, assignments: &[Arc<Assignment>]) -> Result<(), Error> {
    for (problem, assignment) in assignments.iter().enumerate() {
        class.problems[problem].tests.clear();
        for (at, test) in assignment.tests().iter().enumerate() {
            let mut results =
                class.students.iter().filter_map(|student| student.grades[problem].judged.as_ref()?.tests.get(at));
            let start = |text: &judge_model::Blob| Excerpt::around(text, 1, 1);
            let mut texts = None;
            if results.any(|result| result.verdict != Verdict::AC) {
                texts = Some((start(&judge_engine::shown_input(test)?)?, test.answer.as_ref().map(start).transpose()?));
            }
            class.problems[problem].tests.push(ShownTest {
                size: test.input.len(),
                hash: test.input.hash()?.into(),
                texts,
            });
        }
    }
    Ok(())
}
