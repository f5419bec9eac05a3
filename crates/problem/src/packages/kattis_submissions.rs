//! What a Kattis package expects of its submissions.

use judge_languages::{BuiltIn, built_ins};
use judge_model::{UsageError, Verdict};

use super::Package;
use super::yaml::Yaml;
use crate::submissions::{CRASHES, find_submissions};
use crate::{Expectation, PackageFormat, Patterns, Problem, Submission};
use judge_model::Verdict::{AC, TLE, WA};

const PROGRAM_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];
const EXPECTATION_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];

pub(super) fn read(package: Package<'_>, problem: &mut Problem) -> Result<(), UsageError> {
    problem.submissions = find_submissions(package.folder, package.files, &mut problem.warnings);
    if problem.format == PackageFormat::KattisLegacy {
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
        let is_meant =
            |submission: &&mut Submission| patterns.matches(submission.name.trim_start_matches("submissions/"));
        let meant: Vec<&mut Submission> = problem.submissions.iter_mut().filter(is_meant).collect();
        if meant.is_empty() {
            problem.warnings.push(settings.about(pattern, "matches no submission. Check the pattern"));
        }
        for submission in meant {
            apply(&section, pattern, submission, &mut problem.warnings)?;
        }
    }
    Ok(())
}

/// A section named after the folder itself changes the folder's expectation, where any other adds one.
fn apply(
    section: &Yaml,
    pattern: &str,
    submission: &mut Submission,
    warnings: &mut Vec<String>,
) -> Result<(), UsageError> {
    let replaces = pattern == submission.label;
    let code = &mut submission.code;
    let plain = |name: String| {
        let is_variant_of =
            |language: &&BuiltIn| language.packages.kattis_variants.iter().any(|start| name.starts_with(start));
        built_ins().find(is_variant_of).map_or(name.clone(), |language| language.name.into())
    };
    code.language = section.text("language").map(plain).or(code.language.take());
    match section.text("entrypoint") {
        Some(file) if code.files.contains_key(&file) => code.compiled = vec![file],
        Some(_) => warnings
            .push(section.about("entrypoint", "names no file of the program, so the judge looks for where it starts")),
        None => {}
    }
    let base = if replaces && !submission.expectations.is_empty() {
        submission.expectations.remove(0)
    } else {
        Expectation::default()
    };
    if replaces || EXPECTATION_KEYS.iter().any(|key| section.get(key).is_some()) {
        submission.expectations.push(expectation(section, base)?);
    }
    for tests in section.map.keys().filter(|key| PROGRAM_KEYS.iter().chain(&EXPECTATION_KEYS).all(|known| known != key))
    {
        let base = Expectation { tests: Some(tests.clone()), ..Expectation::default() };
        submission.expectations.push(expectation(&section.section(tests)?, base)?);
    }
    Ok(())
}

fn expectation(section: &Yaml, base: Expectation) -> Result<Expectation, UsageError> {
    let verdicts = |key: &str| -> Result<Option<Vec<Verdict>>, UsageError> {
        let meaning = |word: &String| match word.as_str() {
            "AC" => Ok(&[AC][..]),
            "WA" => Ok(&[WA][..]),
            "TLE" => Ok(&[TLE][..]),
            "RTE" => Ok(CRASHES),
            _ => Err(section.mistake(key, &format!("has `{word}`. Use AC, WA, TLE or RTE"))),
        };
        section
            .words(key)?
            .map(|words| Ok(words.iter().map(meaning).collect::<Result<Vec<_>, UsageError>>()?.concat()))
            .transpose()
    };
    let range = |words: Vec<String>| {
        let ends = words.first().and_then(|low| low.parse().ok()).zip(words.last().and_then(|high| high.parse().ok()));
        ends.map(<[f64; 2]>::from).ok_or_else(|| section.mistake("score", "must be a number, or a list of two"))
    };
    let timed = section.text("use_for_time_limit").unwrap_or_default();
    Ok(Expectation {
        permitted: verdicts("permitted")?
            .or_else(|| (timed == "lower").then(|| [&[AC, WA], CRASHES].concat()))
            .unwrap_or(base.permitted),
        required: verdicts("required")?.or_else(|| (timed == "upper").then(|| vec![TLE])).unwrap_or(base.required),
        points: section.words("score")?.map(range).transpose()?,
        message: section.text("message"),
        untimed: timed == "false",
        ..base
    })
}
