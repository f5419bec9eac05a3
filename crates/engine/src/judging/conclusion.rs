//! Sums up the results of a submission: its verdict, its score and its hints.

use judge_model::{Error, Fault, Hint, Judged, TestResult, Tested, Tier, Verdict, rounded};
use judge_problem::Problem;

use crate::{Engine, Source, Suite};

/// Who and what was judged, and where.
pub struct Subject<'a> {
    pub file: &'a str,
    /// `None` for a file that is no program.
    pub source: Option<&'a Source>,
    pub sandbox: Tier,
}

/// The verdict and the score. A suite that could not be made makes every submission `JE`.
pub fn conclude(
    engine: &Engine,
    problem: &Problem,
    suite: &Result<Suite, Fault>,
    subject: &Subject<'_>,
    tested: Tested,
) -> Result<Judged, Error> {
    let language = subject.source.map(|source| source.language.name.clone());
    let limits = engine.allowed(problem, language.as_deref().unwrap_or_default())?.into();
    let (verdict, message, mut tests) = match (suite, tested) {
        (Err(why), _) => (Verdict::JE, why.message.clone(), Vec::new()),
        (_, Tested::Fault(why)) => (Verdict::JE, why.message, Vec::new()),
        (_, Tested::Rejected(error)) => (Verdict::CE, error.message, Vec::new()),
        (_, Tested::Ran(tests)) => match tests.iter().find(|test| test.verdict == Verdict::JE) {
            Some(broken) => (Verdict::JE, format!("on {}, {}", broken.name, broken.detail), tests),
            None => {
                let failing = tests.iter().map(|test| test.verdict).find(|verdict| *verdict != Verdict::AC);
                (failing.unwrap_or(Verdict::AC), String::new(), tests)
            }
        },
    };
    TestResult::keep_first_evidence(&mut tests);
    let mut hints: Vec<Hint> = Vec::new();
    for hint in tests.iter().flat_map(|test| &test.hints) {
        if hints.iter().all(|known| known.code != hint.code) {
            hints.push(hint.clone());
        }
    }
    let scored = match suite {
        Ok(suite) if verdict != Verdict::JE => Some(suite.scheme.score(&tests)),
        _ => None,
    };
    let share = scored.as_ref().map(|(share, _)| *share);
    let max_points = problem.scoring.full_points();
    Ok(Judged {
        student: None,
        file: subject.file.into(),
        problem: problem.name.clone(),
        language,
        verdict,
        score: share.map(judge_model::percent),
        points: share.map(|share| rounded(share * max_points)),
        max_points,
        groups: scored.map(|(_, groups)| groups).unwrap_or_default(),
        sandbox: subject.sandbox,
        worker: None,
        rules: problem.rules.clone(),
        checker: problem
            .interactor
            .as_ref()
            .map(ToString::to_string)
            .or_else(|| Some(problem.checker.to_string()).filter(|name| name != "tokens")),
        limits,
        message,
        hints,
        tests,
    })
}
