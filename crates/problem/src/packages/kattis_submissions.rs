//! What a Kattis package expects of its submissions.

use super::Package;
use super::yaml::Yaml;
use crate::Verdict::{AC, TLE, WA};
use crate::submissions::{CRASHES, find_submissions};
use crate::{Error, Expectation, Layout, Patterns, Problem, Submission, Verdict};

const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

pub(super) fn read(package: Package<'_>, problem: &mut Problem) -> Result<(), Error> {
    problem.submissions = find_submissions(package.folder, package.files, &mut problem.warnings);
    if problem.layout == Layout::KattisLegacy {
        return Ok(());
    }
    let settings = Yaml::read(package, "submissions/submissions.yaml")?;
    for submission in &mut problem.submissions {
        if let ("wrong_answer" | "time_limit_exceeded" | "run_time_error", [usual]) =
            (&*submission.label, &mut submission.expectations[..])
        {
            usual.permitted = [&[AC], &usual.required[..]].concat();
        }
    }
    for pattern in settings.map.keys() {
        let patterns =
            Patterns::new(std::slice::from_ref(pattern)).map_err(|error| settings.mistake(pattern, &error.message))?;
        let section = settings.section(pattern)?;
        for submission in
            problem.submissions.iter_mut().filter(|own| patterns.matches(own.name.trim_start_matches("submissions/")))
        {
            apply(&section, *pattern == submission.label, submission)?;
        }
    }
    Ok(())
}

/// A section named after the folder itself changes the folder's expectation, where any other adds one.
fn apply(section: &Yaml, replaces: bool, submission: &mut Submission) -> Result<(), Error> {
    let entry = section.text("entrypoint").filter(|entry| submission.code.files.contains_key(entry));
    submission.code.compiled.extend(entry);
    let base = if replaces && !submission.expectations.is_empty() {
        submission.expectations.remove(0)
    } else {
        Expectation::default()
    };
    if replaces || KEYS[4..].iter().any(|key| section.get(key).is_some()) {
        submission.expectations.push(expectation(section, base)?);
    }
    for tests in section.map.keys().filter(|key| !KEYS.contains(&key.as_str())) {
        let base = Expectation { tests: Some(tests.clone()), ..Expectation::default() };
        submission.expectations.push(expectation(&section.section(tests)?, base)?);
    }
    Ok(())
}

fn expectation(section: &Yaml, base: Expectation) -> Result<Expectation, Error> {
    let verdicts = |key: &str| -> Result<Option<Vec<Verdict>>, Error> {
        let meaning = |word: &String| match word.as_str() {
            "AC" => Ok(&[AC][..]),
            "WA" => Ok(&[WA][..]),
            "TLE" => Ok(&[TLE][..]),
            "RTE" => Ok(CRASHES),
            _ => Err(section.mistake(key, &format!("has `{word}`. Use AC, WA, TLE or RTE"))),
        };
        section
            .words(key)?
            .map(|words| Ok(words.iter().map(meaning).collect::<Result<Vec<_>, Error>>()?.concat()))
            .transpose()
    };
    let range = |words: Vec<String>| {
        let ends = words.first().and_then(|low| low.parse().ok()).zip(words.last().and_then(|high| high.parse().ok()));
        ends.map(<[f64; 2]>::from).ok_or_else(|| section.mistake("score", "must be a number, or a list of two"))
    };
    Ok(Expectation {
        permitted: verdicts("permitted")?.unwrap_or(base.permitted),
        required: verdicts("required")?.unwrap_or(base.required),
        points: section.words("score")?.map(range).transpose()?,
        message: section.text("message"),
        untimed: section.text("use_for_time_limit").as_deref() == Some("false"),
        ..base
    })
}
