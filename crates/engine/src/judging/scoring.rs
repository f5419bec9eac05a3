//! Turns the results of tests into a score.

use judge_model::{Error, GroupScore, TestResult, Verdict, rounded};
use judge_problem::{Group, Method, Origin, Patterns, Problem, Tally, Test};

/// A problem's scoring, applied to its suite.
#[derive(Clone, serde::Serialize)]
pub struct Scheme {
    parts: Vec<Part>,
    by_groups: bool,
    /// What the parts can earn together.
    most: f64,
    pub points: f64,
}

/// A group or, without groups, all that counts.
#[derive(Clone, serde::Serialize)]
pub struct Part {
    pub name: String,
    pub points: f64,
    pub tally: Tally,
    /// Places in the suite.
    pub tests: Vec<usize>,
    /// One for each of them.
    weights: Vec<f64>,
    adds_scores: bool,
    /// Whether each failed test takes its weight off the whole.
    deducts: bool,
    pub requires: Vec<String>,
}

/// The tests that a group's patterns match or, without patterns, those in a folder of its name.
fn chosen(group: &Group, tests: &[Test]) -> Result<Vec<usize>, Error> {
    let patterns = Patterns::new(&group.tests)?;

    let belongs = |test: &Test| {
        patterns.matches(&test.name)
            || test.name.starts_with(&group.prefix())
            || group.tests.is_empty() && group.is_folder_of(test)
    };
    let may_belong = |test: &Test| !group.only_unit_tests || test.arguments.unit_test.is_some();
    Ok((0..tests.len()).filter(|at| belongs(&tests[*at]) && may_belong(&tests[*at])).collect())
}

/// Tests weigh alike, unless any is given a weight.
fn weights(given: impl Iterator<Item = Option<f64>>) -> Vec<f64> {
    let given: Vec<f64> = given.map(Option::unwrap_or_default).collect();
    if given.iter().any(|weight| *weight > 0.0) { given } else { vec![1.0; given.len()] }
}

/// A failure that is given no cost costs an even share of the whole.
fn deductions(given: impl ExactSizeIterator<Item = Option<f64>>) -> Vec<f64> {
    let even = 1.0 / given.len() as f64;
    given.map(|cost| cost.unwrap_or(even)).collect()
}

fn empty_group(problem: &Problem, group: &Group, tests: &[Test]) -> Error {
    let some: Vec<&str> = tests.iter().rev().take(3).map(|test| test.name.as_str()).collect();
    let message = format!(
        "group `{}` of problem `{}` has no tests, so nobody could earn its points. Give it `tests` that match names such as {}",
        group.name,
        problem.name,
        some.join(", ")
    );
    Error::usage("config", message)
}

fn passes(results: &[TestResult], at: usize) -> bool {
    results.get(at).is_some_and(|result| result.verdict == Verdict::AC)
}

impl Part {
    /// The part of its points that results earn, whatever it requires.
    fn share(&self, results: &[TestResult]) -> f64 {
        let given = |at: &usize| results.get(*at).and_then(|result| result.share);
        let by_verdict = |at: &usize| if passes(results, *at) { 1.0 } else { 0.0 };
        let credits = self.tests.iter().map(|at| given(at).unwrap_or(by_verdict(at)));
        let counted = match self.tally {
            Tally::AllOrNothing => return credits.fold(1.0, f64::min),
            Tally::UntilFailure => self.tests.iter().take_while(|at| passes(results, **at)).count(),
            Tally::PerTest => self.tests.len(),
        };
        if self.deducts {
            let lost: f64 = credits.zip(&self.weights).map(|(credit, weight)| (1.0 - credit) * weight).sum();
            (1.0 - lost).max(0.0)
        } else if self.adds_scores {
            let score = |at: &usize| given(at).unwrap_or_else(|| by_verdict(at) / self.tests.len() as f64);
            self.tests[..counted].iter().map(score).sum::<f64>().min(1.0)
        } else {
            let earned: f64 = credits.zip(&self.weights).take(counted).map(|(credit, weight)| credit * weight).sum();
            earned / self.weights.iter().sum::<f64>()
        }
    }
}

impl Scheme {
    /// Also says what a teacher should know of it.
    pub fn new(problem: &Problem, tests: &[Test]) -> Result<(Self, Option<String>), Error> {
        let scoring = &problem.scoring;
        let points = problem.scoring.full_points();
        let samples_count = scoring.samples || tests.iter().all(|test| test.origin == Origin::Sample);
        let counted = (0..tests.len()).filter(|at| samples_count || tests[*at].origin != Origin::Sample);
        let deducts = scoring.deducts && scoring.method == Method::PerTest;
        let weights = |places: &[usize]| {
            let given = places.iter().map(|at| tests[*at].arguments.weight);
            if deducts { deductions(given) } else { weights(given) }
        };
        let whole = |tally: Tally, tests: Vec<usize>| {
            let part = Part {
                name: problem.name.clone(),
                points: 1.0,
                tally,
                weights: weights(&tests),
                tests,
                requires: Vec::new(),
                adds_scores: false,
                deducts,
            };
            Ok((Self { parts: vec![part], by_groups: false, most: 1.0, points }, None))
        };
        match scoring.method {
            Method::PerTest => return whole(Tally::PerTest, counted.collect()),
            Method::AllOrNothing => return whole(Tally::AllOrNothing, (0..tests.len()).collect()),
            Method::Groups => {}
        }
        let members: Vec<Vec<usize>> =
            scoring.groups.iter().map(|group| chosen(group, tests)).collect::<Result<_, _>>()?;
        let mut rest: Vec<usize> =
            counted.filter(|at| members.iter().all(|of_group| of_group.binary_search(at).is_err())).collect();
        let mut parts = Vec::new();
        for (group, mut places) in scoring.groups.iter().zip(members) {
            if places.is_empty() && group.tests.is_empty() {
                places = std::mem::take(&mut rest);
            }
            if places.is_empty() {
                return Err(empty_group(problem, group, tests));
            }
            let Group { name, points, scoring, requires, adds_scores, .. } = group.clone();
            parts.push(Part {
                name,
                points,
                tally: scoring,
                weights: weights(&places),
                tests: places,
                requires,
                adds_scores,
                deducts,
            });
        }
        let warning = rest.first().map(|first| {
            format!(
                "`{}` has {} in no group, earning nothing, such as {}",
                problem.name,
                judge_model::count(rest.len(), "test"),
                tests[*first].name
            )
        });
        Ok((Self { parts, by_groups: true, most: scoring.group_points(), points }, warning))
    }

    /// Empty unless the problem is scored by groups.
    pub fn groups(&self) -> &[Part] {
        if self.by_groups { &self.parts } else { &[] }
    }

    /// The part of a full score that results earn, and each group's. Tests past the last result count as failed.
    pub(crate) fn score(&self, results: &[TestResult]) -> (f64, Vec<GroupScore>) {
        let mut groups: Vec<GroupScore> = Vec::new();
        let mut total: f64 = 0.0;
        for part in &self.parts {
            let share = part.share(results);
            let failed = |name: &&String| {
                groups
                    .iter()
                    .any(|group| group.name == **name && (group.passed < group.tests || group.blocked_by.is_some()))
            };
            let blocked_by = part.requires.iter().find(failed).cloned();
            let earned = if blocked_by.is_some() { 0.0 } else { share * part.points };
            total += earned;
            groups.push(GroupScore {
                name: part.name.clone(),
                points: rounded(earned),
                max_points: part.points,
                passed: part.tests.iter().filter(|at| passes(results, **at)).count(),
                tests: part.tests.len(),
                blocked_by,
            });
        }
        if !self.by_groups {
            groups.clear();
        }
        ((total / self.most).min(1.0), groups)
    }
}
