//! Judges a problem's own submissions.

use judge_engine::{Engine, Judging, Source, Stop, Subject, Suite, conclude};
use judge_model::{Check, Error, Fault, GroupVerdict, Judged, Standing, TriedSubmission, Verdict, count};
use judge_problem::{Expectation, Method, Origin, Problem, Submission};
use rayon::prelude::*;

use crate::expectations::shortfall;

/// After this many timeouts, more of them would only take time.
const ENOUGH_TIMEOUTS: usize = 3;

/// How long a slow submission is kept at it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Thoroughness {
    /// A few timeouts are enough, unless what is expected of it needs every test.
    Usual,
    EveryTest,
}

/// Why it earns full points although it fails a test, if the problem has groups.
pub(crate) fn unscored_failure(problem: &Problem, suite: &Suite, judged: &Judged) -> Option<String> {
    let is_full = problem.scoring.method == Method::Groups
        && judged.groups.iter().all(|group| group.passed == group.tests)
        && judged.points.is_some_and(|points| points >= judged.max_points);
    if !is_full {
        return None;
    }
    let failed = judged.tests.iter().zip(&suite.tests).filter(|(result, _)| result.verdict != Verdict::AC);
    let test = failed.map(|(_, test)| test).min_by_key(|test| test.origin == Origin::Sample)?;
    Some(match test.origin {
        Origin::Sample => {
            "earns full points, since it fails only samples. Add a test, or have --strengthen find one".into()
        }
        _ => format!(
            "earns full points, since {} is in no group. Put it in a group's folder, or match it with a group's `tests`",
            test.name
        ),
    })
}

/// What came of a submission, with its source and whole result if it was judged.
pub(crate) struct Examination {
    pub(crate) tried: TriedSubmission,
    pub(crate) judged: Option<(Source, Judged)>,
}

impl Examination {
    fn unjudged(submission: &Submission, why: &str) -> Self {
        let tried = TriedSubmission {
            file: submission.name.clone(),
            expected: submission.label.clone(),
            verdict: None,
            status: Standing::Warning,
            message: format!("is not judged: {why}"),
            points: None,
            cpu_ms: 0.0,
            caught_by: Vec::new(),
            tests_run: 0,
            groups: Vec::new(),
        };
        Self { tried, judged: None }
    }
}

/// A submission's source, or else why this machine cannot judge it.
fn source_of(engine: &Engine, problem: &Problem, submission: &Submission) -> Result<Result<Source, String>, Error> {
    if submission.expectations.is_empty() {
        return Ok(Err(format!("`{}` names no verdict. Use AC, WA, TLE, MLE, OLE, RE or CE", submission.label)));
    }
    let source = Source::of_code(&submission.code, &engine.languages, &engine.include);
    match source.and_then(|source| engine.build_for(problem, &source).map(|_| source)) {
        Err(Error::Interrupted) => Err(Error::Interrupted),
        other => Ok(other.map_err(|error| error.to_string().replace(&submission.code.name, "it"))),
    }
}

fn when_to_stop(submission: &Submission, thoroughness: Thoroughness) -> Stop {
    let needs_all = |expectation: &Expectation| {
        let Expectation { tests, points, partial, required, .. } = expectation;
        tests.is_some() || points.is_some() || *partial || !required.is_empty() && !required.contains(&Verdict::TLE)
    };
    if thoroughness == Thoroughness::EveryTest
        || !submission.by_group.is_empty()
        || submission.expectations.iter().any(needs_all)
    {
        Stop::Never
    } else {
        Stop::AfterTimeouts(ENOUGH_TIMEOUTS)
    }
}

pub(crate) fn try_one(
    engine: &Engine,
    problem: &Problem,
    suite: &Result<Suite, Fault>,
    judging: &Judging,
    submission: &Submission,
    thoroughness: Thoroughness,
) -> Result<Examination, Error> {
    let (source, tests) = match (source_of(engine, problem, submission)?, suite) {
        (Ok(source), Ok(suite)) => (source, &suite.tests),
        (Err(why), _) => return Ok(Examination::unjudged(submission, &why)),
        (_, Err(why)) => return Ok(Examination::unjudged(submission, &why.message)),
    };
    let stop = when_to_stop(submission, thoroughness);
    let tested = judging.test(&engine.context, &source, tests, stop, |_, _| Ok(()))?;
    let subject = Subject { file: &submission.name, source: Some(&source), sandbox: engine.boxes.tier()? };
    let judged = conclude(engine, problem, suite, &subject, tested)?;
    let mut message = submission.expectations.iter().find_map(|expectation| shortfall(expectation, &judged));
    let mut groups = Vec::new();
    message = message.or_else(|| unscored_failure(problem, suite.as_ref().ok()?, &judged));
    for part in suite.iter().flat_map(|suite| suite.scheme.groups()) {
        let of_group = Judged {
            tests: part.tests.iter().filter_map(|at| judged.tests.get(*at).cloned()).collect(),
            ..judged.clone()
        };
        let failure = of_group.tests.iter().map(|test| test.verdict).find(|verdict| *verdict != Verdict::AC);
        let expected = submission.by_group.get(&part.name);
        let miss = expected.and_then(|(_, expectation)| {
            shortfall(expectation, &Judged { verdict: failure.unwrap_or(Verdict::AC), ..of_group.clone() })
        });
        message = message.or(miss.as_ref().map(|why| format!("in group `{}` {why}", part.name)));
        let verdict = failure.or((of_group.tests.len() == part.tests.len()).then_some(Verdict::AC));
        groups.push(GroupVerdict {
            name: part.name.clone(),
            verdict,
            expected: expected.map(|(label, _)| label.clone()),
            is_as_expected: miss.is_none(),
        });
    }
    let is_caught = |verdict: Verdict| !matches!(verdict, Verdict::AC | Verdict::JE);
    let tried = TriedSubmission {
        verdict: Some(judged.verdict),
        status: if message.is_some() { Standing::Failed } else { Standing::Passed },
        message: message.unwrap_or_default(),
        points: judged.points.filter(|_| judged.tests.len() == tests.len()),
        cpu_ms: judged.peaks().0,
        caught_by: judged.tests.iter().filter(|test| is_caught(test.verdict)).map(|test| test.name.clone()).collect(),
        tests_run: judged.tests.len(),
        groups,
        file: submission.name.clone(),
        expected: submission.label.clone(),
    };
    Ok(Examination { tried, judged: Some((source, judged)) })
}

/// One for each submission, in their order.
pub(crate) fn try_all(
    engine: &Engine,
    problem: &Problem,
    suite: &Result<Suite, Fault>,
    judging: &Judging,
    thoroughness: Thoroughness,
) -> Result<Vec<Examination>, Error> {
    let tests = suite.as_ref().map_or(0, |suite| suite.tests.len());
    engine
        .context
        .stage(format!("judging the submissions of {}", problem.name), Some(tests * problem.submissions.len()));
    problem
        .submissions
        .par_iter()
        .with_max_len(1)
        .map(|submission| try_one(engine, problem, suite, judging, submission, thoroughness))
        .collect()
}

pub(crate) fn check(all: &[TriedSubmission]) -> Check {
    let with = |status: Standing| all.iter().filter(move |tried| tried.status == status);
    let met = with(Standing::Passed).count();
    let unjudged = with(Standing::Warning).count();
    let more = if unjudged > 0 { format!(", and {unjudged} cannot be judged here") } else { String::new() };
    let Some(status) = all.iter().map(|tried| tried.status).max() else {
        return Check::new(
            "submissions",
            Standing::Warning,
            "there are none. Add some under submissions/AC, submissions/WA and so on",
        );
    };
    let details = with(Standing::Failed)
        .chain(with(Standing::Warning))
        .map(|tried| format!("{} {}", tried.file, tried.message))
        .collect();
    let message = format!("{met} of {} as expected{more}", count(all.len() - unjudged, "verdict"));
    Check { details, ..Check::new("submissions", status, message) }
}
