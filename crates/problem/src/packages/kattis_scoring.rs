//! The groups of a Kattis scoring problem.

use std::sync::Arc;

use super::kattis_data::Data;
use crate::{Error, Group, Layout, Method, Origin, Problem, Tally};

/// How one folder's score is made.
struct Rule {
    tally: Tally,
    /// Whether its parts are added up, and so can be groups of their own.
    adds: bool,
    points: Option<f64>,
    /// What a checker gives for a perfect test.
    full: Option<f64>,
    requires: Vec<String>,
}

/// `given` says that a legacy checker gives scores.
fn rule(data: &Data, layout: Layout, folder: &str, tests: usize, given: bool) -> Result<Rule, Error> {
    let (own, tests) = (data.0.get(folder).cloned().unwrap_or_default(), tests as f64);
    let draft = own.section("scoring")?;
    if layout == Layout::KattisLegacy || data.inherited(folder, &["accept_score", "grader_flags"]).is_some() {
        let flags = data.words(folder, &["grader_flags"])?;
        let mode = flags
            .iter()
            .rev()
            .map(String::as_str)
            .find(|flag| ["sum", "avg", "min", "max"].contains(flag))
            .unwrap_or("sum");
        if let Some((settings, key)) = data.inherited(folder, &["grader_flags"]).filter(|_| mode == "max") {
            return Err(settings.mistake(key, "has `max`, which is not supported. Use min, sum or avg"));
        }
        let each =
            data.inherited(folder, &["accept_score"]).map(|(settings, key)| settings.number(key, 0.0)).transpose()?;
        let top = own
            .words("range")?
            .and_then(|range| range.last()?.parse::<f64>().ok())
            .filter(|top| (0.0..=1e9).contains(top));
        let parts = if mode == "sum" { tests } else { 1.0 };
        let points = top.filter(|_| given).unwrap_or(each.flatten().unwrap_or(1.0) * parts);
        let tally = if mode == "min" { Tally::AllOrNothing } else { Tally::PerTest };
        return Ok(Rule {
            tally,
            adds: mode == "sum",
            points: Some(points),
            full: Some(points / parts),
            requires: Vec::new(),
        });
    }
    let usual = if folder == "secret" { "sum" } else { "pass-fail" };
    let mode = own.text("score_aggregation").or_else(|| draft.text("aggregation")).unwrap_or(usual.into());
    if !["sum", "min", "pass-fail"].contains(&mode.as_str()) {
        return Err(own.mistake("score_aggregation", &format!("is `{mode}`. Make it pass-fail, sum or min")));
    }
    let points = match own.text("max_score").as_deref() {
        Some("unbounded") => None,
        _ => own.number("max_score", 0.0)?.or(draft.number("score", 0.0)?).or((folder == "secret").then_some(100.0)),
    };
    Ok(Rule {
        tally: if mode == "sum" { Tally::PerTest } else { Tally::AllOrNothing },
        adds: mode == "sum"
            && folder == "secret"
            && data.0.keys().any(|name| name.starts_with("secret/") && name.matches('/').count() == 1),
        points,
        full: points.map(|points| if mode == "sum" { points / tests } else { points }),
        requires: [data.words("secret", &["require_pass"])?, own.words("require_pass")?.unwrap_or_default()].concat(),
    })
}

pub(super) fn read(data: &Data, given: bool, problem: &mut Problem) -> Result<(), Error> {
    let mut groups: Vec<Group> = Vec::new();
    // Each entry is a folder, and whether the folders in it belong to it.
    let mut waiting: Vec<(String, bool)> = vec![("secret".into(), true)];
    while let Some((folder, deep)) = waiting.pop() {
        let start = format!("{folder}/");
        let inner = |at: &usize| problem.tests[*at].name.strip_prefix(&start);
        let own: Vec<usize> =
            (0..problem.tests.len()).filter(|at| inner(at).is_some_and(|rest| deep || !rest.contains('/'))).collect();
        let mut folders: Vec<String> =
            own.iter().filter_map(|at| Some(format!("{start}{}", inner(at)?.split_once('/')?.0))).collect();
        folders.dedup();
        let rule = rule(data, problem.layout, &folder, own.len(), given)?;
        if rule.adds && !folders.is_empty() {
            waiting.extend(folders.into_iter().rev().map(|inner| (inner, true)).chain([(folder, false)]));
        } else if !own.is_empty() {
            if rule.points.is_none() {
                problem.warnings.push(format!(
                    "data/{folder} of `{}` has an unbounded score, which is not supported: it is worth 100 if accepted",
                    problem.name
                ));
            }
            for at in &own {
                Arc::make_mut(&mut problem.tests[*at].arguments).full_points = rule.full.filter(|full| *full > 0.0);
            }
            let names: Vec<&str> = own.iter().map(|at| problem.tests[*at].name.as_str()).collect();
            let short = |name: &String| name.strip_prefix("secret/").unwrap_or(name).to_owned();
            let mut group = Group::of(&short(&folder), rule.points.unwrap_or(100.0), rule.tally, &names);
            group.requires = rule.requires.iter().map(short).collect();
            groups.push(group);
        }
    }
    if groups.iter().any(|group| group.requires.iter().any(|name| name == "sample")) {
        match problem.tests.iter().any(|test| test.origin == Origin::Sample) {
            true => groups.insert(0, Group::of("sample", 0.0, Tally::AllOrNothing, &["sample"])),
            false => groups.iter_mut().for_each(|group| group.requires.retain(|name| name != "sample")),
        }
    }
    if !groups.is_empty() {
        (problem.scoring.method, problem.scoring.groups) = (Method::Groups, groups);
    }
    problem.scoring.check().map_err(|why| Error::new("problem", format!("data/secret of `{}`: {why}", problem.name)))
}
