//! What only the teacher's report needs: the texts of failed tests, and the lines of mistakes that students share.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_grading::{Assignment, Explaining, Job, Order, run_all};
use judge_model::{Class, Counterexample, Error, Excerpt, ShownTest, Verdict};

use super::{Grading, Unit};
use crate::ledger::Item;

/// For this many of the mistakes that students share, the faulty line is looked for whatever the students are told.
const MISTAKES_EXPLAINED: usize = 12;

impl Grading<'_> {
    /// Finds the faulty line for one program of each mistake that several share, for the teacher.
    pub(super) fn explain_shared(&self, units: &mut [Unit]) -> Result<(), Error> {
        let settings = &self.course.settings;
        let ledger = &self.course.ledger;
        let Some(time) = settings.first().and_then(|setting| setting.searching.failing) else { return Ok(()) };
        let mut groups: BTreeMap<(usize, String, String), (usize, usize)> = BTreeMap::new();
        for (at, unit) in units.iter().enumerate().filter(|(_, unit)| !settings[unit.assignment].explaining.suspects) {
            if let Some(Some(found)) = unit.searches[0]
                .as_ref()
                .filter(|_| unit.source.language.grammar().is_some() && !unit.failed().is_empty())
            {
                groups.entry((unit.assignment, found.hash.clone(), found.shown.detail.clone())).or_insert((0, at)).0 +=
                    unit.takers;
            }
        }
        let mut shared: Vec<(usize, usize)> = groups.into_values().filter(|(takers, _)| *takers > 1).collect();
        shared.sort_by_key(|(takers, at)| (std::cmp::Reverse(*takers), *at));
        let explaining = Explaining { suspects: true, fix_time: None };
        let adopt = |unit: &mut Unit, explained: Option<&Counterexample>| {
            if let Some((Some(own), explained)) = unit.searches[0].as_mut().zip(explained) {
                Arc::make_mut(own).suspects.clone_from(&explained.suspects);
            }
        };
        let mut asked = Vec::new();
        let mut jobs = Vec::new();
        for (_, at) in shared.into_iter().take(MISTAKES_EXPLAINED) {
            let unit = &mut units[at];
            let Some(key) = settings[unit.assignment].keys.search(judge_grading::Fared::Failing, time, explaining)
            else {
                continue;
            };
            if let Some((_, Item::Search(explained))) = ledger.read(|tables| tables.results(&unit.key))?.get(&key) {
                adopt(unit, explained.as_deref());
                continue;
            }
            let order = Order { failed: unit.failed(), search_failing: Some(time), explaining, ..Order::default() };
            jobs.push(Job::new(
                &self.course.assignments[unit.assignment],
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
            let ((at, key), Some(searched)) = (&asked[job], result.searched) else { return Ok(()) };
            adopt(&mut units[*at], searched.found.as_ref());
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
            let texts = match results.any(|result| result.verdict != Verdict::AC) {
                true => Some((start(&judge_engine::shown_input(test)?)?, test.answer.as_ref().map(start).transpose()?)),
                false => None,
            };
            class.problems[problem].tests.push(ShownTest {
                size: test.input.len(),
                hash: test.input.hash()?.into(),
                texts,
            });
        }
    }
    Ok(())
}
