//! The groups of a Kattis scoring problem. A package nests them, and the judge has one level.

use std::sync::Arc;

use judge_model::UsageError;

use super::kattis_data::Data;
use crate::{Group, Method, Origin, PackageFormat, Problem, Tally};

/// How a folder's score follows from those of its tests and folders.
#[derive(Clone, Copy, PartialEq)]
enum Aggregate {
    Sum,
    Average,
    Least,
}

/// Where the score of a test comes from, in a legacy package.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scores {
    FromChecker,
    FromVerdicts,
}

struct Rule {
    aggregate: Aggregate,
    /// Whether what comes after a failure earns nothing.
    breaks: bool,
    /// `None` if there is no most.
    points: Option<f64>,
    requires: Vec<String>,
    /// Whether the checker's scores add up, to at most `points`.
    adds_scores: bool,
}

struct Reader<'a> {
    data: &'a Data,
    scores: Scores,
    problem: &'a mut Problem,
    groups: Vec<Group>,
}

fn short(name: &str) -> String {
    name.strip_prefix("secret/").unwrap_or(name).into()
}

/// The highest score that a legacy folder may have. Like every setting, it is inherited.
fn top_of_range(data: &Data, folder: &str) -> Result<Option<f64>, UsageError> {
    Ok(data.words(folder, &["range"])?.last().and_then(|top| top.parse().ok()).filter(|top| (0.0..=1e9).contains(top)))
}

impl Reader<'_> {
    fn is_legacy(&self, folder: &str) -> bool {
        self.problem.format == PackageFormat::KattisLegacy
            || self.data.inherited(folder, &["accept_score", "grader_flags"]).is_some()
    }

    fn legacy_rule(&mut self, folder: &str, tests: usize) -> Result<Rule, UsageError> {
        let data = self.data;
        let flags = self.data.words(folder, &["grader_flags"])?;
        let aggregate =
            match flags.iter().rev().map(String::as_str).find(|flag| ["sum", "avg", "min", "max"].contains(flag)) {
                Some("avg") => Aggregate::Average,
                Some("min") => Aggregate::Least,
                Some("max") => {
                    return Err(UsageError::new(
                        "problem",
                        self.about(folder, "has the grader flag `max`, which is not supported. Use min, sum or avg"),
                    ));
                }
                _ => Aggregate::Sum,
            };
        let number =
            |key: &str| data.inherited(folder, &[key]).map_or(Ok(None), |(settings, key)| settings.number(key, 0.0));
        if number("reject_score")?.is_some_and(|score| score != 0.0) {
            self.warn(folder, "has a `reject_score`, which is not supported: a failed test earns nothing");
        }
        let top = top_of_range(data, folder)?;
        let checker_scores = self.scores == Scores::FromChecker;
        let each = number("accept_score")?.or((!checker_scores).then_some(1.0));
        let points = top
            .filter(|_| checker_scores)
            .or(each.map(|each| if aggregate == Aggregate::Sum { each * tests as f64 } else { each }));
        Ok(Rule {
            aggregate,
            breaks: data.words(folder, &["on_reject"])? != ["continue"],
            points,
            requires: Vec::new(),
            adds_scores: checker_scores && top.is_some() && aggregate == Aggregate::Sum,
        })
    }

    fn rule(&self, folder: &str) -> Result<Rule, UsageError> {
        let settings = self.data.0.get(folder).cloned().unwrap_or_default();
        let draft = settings.section("scoring")?;
        let aggregate = match settings.text("score_aggregation").or_else(|| draft.text("aggregation")).as_deref() {
            Some("sum") => Aggregate::Sum,
            None if folder == "secret" => Aggregate::Sum,
            None | Some("min" | "pass-fail") => Aggregate::Least,
            Some(other) => {
                return Err(
                    settings.mistake("score_aggregation", &format!("is `{other}`. Make it pass-fail, sum or min"))
                );
            }
        };
        let points = match settings.text("max_score").as_deref() {
            Some("unbounded") => None,
            _ => settings
                .number("max_score", 0.0)?
                .or(draft.number("score", 0.0)?)
                .or((folder == "secret").then_some(100.0)),
        };
        let requires =
            [self.data.words("secret", &["require_pass"])?, settings.words("require_pass")?.unwrap_or_default()]
                .concat();
        Ok(Rule {
            aggregate,
            adds_scores: false,
            breaks: false,
            points,
            requires: requires.iter().map(|name| short(name)).collect(),
        })
    }

    fn about(&self, folder: &str, message: &str) -> String {
        format!("data/{folder} of `{}` {message}", self.problem.name)
    }

    fn warn(&mut self, folder: &str, message: &str) {
        let warning = self.about(folder, message);
        self.problem.guesses.push(crate::Guess::scoring(&warning));
        self.problem.warnings.push(warning);
    }

    /// Adds the groups of a folder, with their points multiplied by `scale`. They require the groups in `after`.
    fn add_folder(&mut self, folder: &str, scale: f64, after: &[String]) -> Result<(), UsageError> {
        let start = format!("{folder}/");
        let inner = |at: &usize| self.problem.tests[*at].name.strip_prefix(&start);
        let tests: Vec<usize> = (0..self.problem.tests.len()).filter(|at| inner(at).is_some()).collect();
        let loose_tests: Vec<usize> =
            tests.iter().copied().filter(|at| inner(at).is_some_and(|rest| !rest.contains('/'))).collect();
        let mut folders: Vec<String> =
            tests.iter().filter_map(|at| Some(format!("{start}{}", inner(at)?.split_once('/')?.0))).collect();
        folders.dedup();
        let is_legacy = self.is_legacy(folder);
        let has_groups = folders.iter().any(|inner| self.data.0.contains_key(inner));
        let rule = |reader: &mut Self, tests: usize| {
            if is_legacy { reader.legacy_rule(folder, tests) } else { reader.rule(folder) }
        };
        let whole = rule(self, tests.len())?;
        if whole.aggregate == Aggregate::Least && has_groups {
            self.warn(
                folder,
                "takes the least of its groups' scores, which is not supported: it is one group, and all or nothing",
            );
        }
        if whole.aggregate == Aggregate::Least || folders.is_empty() || !is_legacy && !has_groups {
            self.add_group(folder, &tests, whole, scale, after);
            return Ok(());
        }
        let parts =
            if whole.aggregate == Aggregate::Average { (loose_tests.len() + folders.len()) as f64 } else { 1.0 };
        let first = self.groups.len();
        let loose = rule(self, loose_tests.len())?;
        self.add_group(
            folder,
            &loose_tests,
            loose,
            if whole.aggregate == Aggregate::Average { scale * loose_tests.len() as f64 / parts } else { scale },
            after,
        );
        for inner in &folders {
            let earlier = self.groups[first..].iter().filter(|_| whole.breaks).map(|group| group.name.clone());
            self.add_folder(inner, scale / parts, &after.iter().cloned().chain(earlier).collect::<Vec<String>>())?;
        }
        Ok(())
    }

    fn add_group(&mut self, folder: &str, tests: &[usize], rule: Rule, scale: f64, after: &[String]) {
        if tests.is_empty() {
            return;
        } else if rule.points.is_none() {
            self.warn(folder, "has an unbounded score, which is not supported: it is worth 100 if accepted");
        }
        let full = rule.points.unwrap_or(0.0)
            / if rule.aggregate == Aggregate::Sum && !rule.adds_scores { tests.len() as f64 } else { 1.0 };
        for at in tests {
            Arc::make_mut(&mut self.problem.tests[*at].arguments).full_points = Some(full);
        }
        let tally = match rule.aggregate {
            Aggregate::Least => Tally::AllOrNothing,
            _ if rule.breaks => Tally::UntilFailure,
            _ => Tally::PerTest,
        };
        let names: Vec<&str> = tests.iter().map(|at| self.problem.tests[*at].name.as_str()).collect();
        let group = Group::of(&short(folder), rule.points.unwrap_or(100.0) * scale, tally, &names);
        self.groups.push(Group { requires: [&rule.requires, after].concat(), adds_scores: rule.adds_scores, ..group });
    }
}

pub(super) fn read(data: &Data, scores: Scores, problem: &mut Problem) -> Result<(), UsageError> {
    let mut reader = Reader { data, scores, problem, groups: Vec::new() };
    let is_legacy = reader.problem.format == PackageFormat::KattisLegacy;
    // The samples are the root's first group, and by default a group that fails ends the judging.
    let samples_gate = is_legacy
        && data.words("", &["on_reject"])? != ["continue"]
        && !data.words("sample", &["grader_flags"])?.contains(&"always_accept".into());
    reader.add_folder("secret", 1.0, &Vec::from_iter(samples_gate.then(|| "sample".to_owned())))?;
    let mut groups = reader.groups;
    if is_legacy && scores == Scores::FromChecker {
        problem.scoring.cap =
            [top_of_range(data, "")?, top_of_range(data, "secret")?].into_iter().flatten().reduce(f64::min);
    }
    if groups.iter().any(|group| group.requires.iter().any(|name| name == "sample")) {
        if problem.tests.iter().any(|test| test.origin == Origin::Sample) {
            groups.insert(0, Group::of("sample", 0.0, Tally::AllOrNothing, &["sample"]));
        } else {
            for group in &mut groups {
                group.requires.retain(|name| name != "sample");
            }
        }
    }
    if !groups.is_empty() {
        problem.scoring.method = Method::Groups;
        problem.scoring.groups = groups;
    }
    problem
        .scoring
        .check()
        .map_err(|why| UsageError::new("problem", format!("data/secret of `{}`: {why}", problem.name)))
}
