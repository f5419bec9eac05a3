//! A Kattis package, legacy or 2025-09: `problem.yaml` and the programs.

use std::time::Duration;

use judge_model::{Blob, Files, Limits, Time, UsageError};

use super::kattis_scoring::Scores;
use super::yaml::{Yaml, scalar};
use super::{Package, kattis_data, kattis_scoring, kattis_submissions};
use crate::tool::{children, is_no_program, under};
use crate::{
    Checker, Code, Comparison, Convention, Gravity, Guess, JuryProgram, KattisFlags, PackageFormat, Problem, Timing,
    Tool,
};

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license rights_owner embargo_until limits keywords languages allow_file_writing constants validation validator_flags grading scoring";
const LIMIT_KEYS: &str = "time_multiplier time_safety_margin time_multipliers time_limit time_resolution memory output code compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";
const GENERATORS: &str = "generators/generators.yaml";
/// Folders that hold something which the judge does not use.
const UNUSED: [(&str, &str); 3] = [
    ("graders", "custom graders are not run, so groups are scored by their `grader_flags`"),
    ("static_validator", "static validators are not run"),
    ("answer_validators", "answer validators are not run"),
];

/// What `problem.yaml` says checks the outputs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Validation {
    Default,
    Custom,
    Interactive,
}

pub(super) fn read(package: Package<'_>, path: &str, mut problem: Problem) -> Result<Problem, UsageError> {
    let settings = Yaml::read(package, path)?;
    problem.format = match settings.text("problem_format_version").map(|version| version.to_lowercase()).as_deref() {
        None | Some("legacy" | "legacy-icpc") => PackageFormat::KattisLegacy,
        Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft") => PackageFormat::Kattis,
        Some(other) => {
            return Err(
                settings.mistake("problem_format_version", &format!("is {other}. This judge reads legacy and 2025-09"))
            );
        }
    };
    problem.warnings = settings.unknown_keys(KEYS);
    let files = with_constants(package.files, &settings.section("constants")?)?;
    let package = Package { files: &files, ..package };
    let kinds = kinds(&settings)?;
    let is = |kind: &str| kinds.iter().any(|listed| listed == kind);
    let names = settings.section("name").unwrap_or_default();
    problem.title = settings.text("name").or_else(|| names.text("en")).or_else(|| names.map.values().find_map(scalar));
    read_limits(package, &settings.section("limits")?, &mut problem)?;
    let validation = if is("interactive") {
        Validation::Interactive
    } else if is("custom") {
        Validation::Custom
    } else {
        Validation::Default
    };
    read_programs(package, &mut problem, validation)?;
    problem.interface.may_write = settings.text("allow_file_writing").as_deref() == Some("true");
    let flags = settings.words("validator_flags")?.unwrap_or_default();
    if matches!(problem.checker, Checker::Builtin(_)) && problem.interactor.is_none() {
        KattisFlags::default()
            .with(&flags)
            .map_err(|why| settings.mistake("validator_flags", &format!("is wrong: {why}")))?;
    }
    let data = kattis_data::read(package, &flags, &mut problem)?;
    if is("scoring") {
        let scores = if is("score") { Scores::FromChecker } else { Scores::FromVerdicts };
        kattis_scoring::read(&data, scores, &mut problem)?;
    }
    kattis_submissions::read(package, &mut problem)?;
    problem.promote_accepted();
    note_unused_files(package, &mut problem);
    note_unheeded_settings(&settings, &mut problem)?;
    Ok(problem)
}

fn note_unused_files(package: Package<'_>, problem: &mut Problem) {
    let holds_something = |folder: &str| !children(package.files, folder).is_empty();
    for (folder, what) in UNUSED {
        if holds_something(folder) {
            problem.leave_out(package.about(folder, &format!(" is not supported: {what}")), Gravity::Slight);
        }
    }
    if holds_something("graders") {
        problem.guesses.push(Guess::scoring("the package's own grader is not run"));
    }
    if package.files.contains_key(GENERATORS) {
        let has_secrets = problem.tests.iter().any(|test| test.name.starts_with("secret/"));
        let why = " is not supported: only the tests under data/ are judged. Make the others first, with BAPCtools' `bt generate`";
        problem.leave_out(package.about(GENERATORS, why), if has_secrets { Gravity::Slight } else { Gravity::Grave });
    }
}

fn note_unheeded_settings(settings: &Yaml, problem: &mut Problem) -> Result<(), UsageError> {
    if settings.get("languages").is_some() && settings.text("languages").as_deref() != Some("all") {
        let warning = settings.about("languages", "is not supported: submissions in any language are judged");
        problem.leave_out(warning, Gravity::Slight);
    }
    for key in ["grading", "scoring"] {
        if settings.section(key)?.text("objective").as_deref() == Some("min") {
            let warning = settings.about(key, "is not supported: a higher score counts as better");
            problem.guesses.push(Guess::scoring(&warning));
            problem.leave_out(warning, Gravity::Slight);
        }
    }
    Ok(())
}

/// The words of `type` and `validation` together.
fn kinds(settings: &Yaml) -> Result<Vec<String>, UsageError> {
    let mut kinds = Vec::new();
    for (key, known) in [
        ("type", &["pass-fail", "scoring", "interactive"][..]),
        ("validation", &["default", "custom", "interactive", "score"]),
    ] {
        for word in settings.words(key)?.unwrap_or_default() {
            if ["multi-pass", "submit-answer"].contains(&word.as_str()) {
                return Err(settings.mistake(key, &format!("is {word}, and such problems are not supported")));
            } else if !known.contains(&word.as_str()) {
                return Err(settings.mistake(
                    key,
                    &format!("cannot be `{word}`. {}", judge_model::did_you_mean(&word, known.iter().copied())),
                ));
            }
            kinds.push(word);
        }
    }
    Ok(kinds)
}

/// The files with each `{{name}}` replaced, but for test data and statements.
fn with_constants(files: &Files, constants: &Yaml) -> Result<Files, UsageError> {
    let mut files = files.clone();
    let takes_them = |path: &str| !constants.map.is_empty() && (!path.starts_with("data/") || path.ends_with(".yaml"));
    for blob in files.iter_mut().filter(|(path, blob)| takes_them(path) && blob.len() < 4 << 20).map(|(_, blob)| blob) {
        let Some(mut text) = String::from_utf8(blob.bytes()?.into()).ok().filter(|text| text.contains("{{")) else {
            continue;
        };
        for (name, value) in &constants.map {
            let variants =
                value.as_object().into_iter().flatten().map(|(variant, value)| (format!("{name}.{variant}"), value));
            for (name, value) in variants
                .chain([name.clone(), format!("{name}.value")].map(|name| (name, value.get("value").unwrap_or(value))))
            {
                text = text.replace(&format!("{{{{{name}}}}}"), &scalar(value).unwrap_or_default());
            }
        }
        *blob = Blob::from_bytes(text.into_bytes());
    }
    Ok(files)
}

fn read_limits(package: Package<'_>, limits: &Yaml, problem: &mut Problem) -> Result<(), UsageError> {
    problem.warnings.extend(limits.unknown_keys(LIMIT_KEYS));
    let megabytes = |key: &str, usual: f64| {
        Ok::<_, UsageError>((limits.number(key, 1.0)?.unwrap_or(usual).min(1e6) * 1_048_576.0) as u64)
    };
    problem.limits.memory = megabytes("memory", 2048.0)?;
    problem.limits.output = megabytes("output", 8.0)?;
    let multipliers = limits.section("time_multipliers")?;
    let usual = Timing::default();
    let (fast, slow) =
        if problem.format == PackageFormat::KattisLegacy { (5.0, 2.0) } else { (usual.fast_margin, usual.slow_margin) };
    let seconds = |key: &str| {
        Ok::<_, UsageError>(limits.number(key, 0.001)?.map(|seconds| Duration::from_secs_f64(seconds.min(86_400.0))))
    };
    problem.checker_limits = Some(Limits {
        time: seconds("validation_time")?.unwrap_or_default(),
        memory: megabytes("validation_memory", 0.0)?,
        output: megabytes("validation_output", 0.0)?,
    });
    let all: Vec<(&str, Duration)> =
        seconds("time_limit")?.map(|time| ("problem.yaml", time)).into_iter().chain(limits_beside(package)?).collect();
    let stated = all.first().map(|(_, time)| *time);
    for (path, time) in
        all.iter().filter(|(_, time)| stated.is_some_and(|stated| stated.abs_diff(*time).as_millis() > 0))
    {
        let (first, used) = all[0];
        let message = format!(
            " gives a time limit of {}, but {first} gives {}, which is used. Make them agree",
            Time(*time),
            Time(used)
        );
        problem.assume(Guess::TimeLimit(package.about(path, &message)));
    }
    problem.limits.time = stated.unwrap_or(problem.limits.time);
    problem.timing = Timing {
        inferred: stated.is_none(),
        resolution: seconds("time_resolution")?.unwrap_or(usual.resolution),
        fast_margin: multipliers
            .number("ac_to_time_limit", 1.0)?
            .or(limits.number("time_multiplier", 1.0)?)
            .unwrap_or(fast)
            .min(100.0),
        slow_margin: multipliers
            .number("time_limit_to_tle", 1.0)?
            .or(limits.number("time_safety_margin", 1.0)?)
            .unwrap_or(slow)
            .min(100.0),
    };
    Ok(())
}

/// The time limit as DOMjudge and BAPCtools keep it.
fn limits_beside(package: Package<'_>) -> Result<Vec<(&'static str, Duration)>, UsageError> {
    let setting =
        |line: &str| Some(line.trim().strip_prefix("timelimit")?.trim_matches([' ', '=', '\'', '"']).to_owned());
    let in_ini = package.text("domjudge-problem.ini")?.and_then(|text| text.lines().find_map(setting));
    let alone = judge_files::read_text(&package.folder.join(".timelimit")).ok();
    let found = [(".timelimit", alone), ("domjudge-problem.ini", in_ini)]
        .into_iter()
        .filter_map(|(path, text)| Some((path, text?)));
    let parse = |(path, text): (&'static str, String)| {
        Ok((path, text.trim().parse::<Time>().map_err(|why| package.mistake(path, &format!(": {why}")))?.0))
    };
    found.map(parse).collect()
}

fn read_programs(package: Package<'_>, problem: &mut Problem, validation: Validation) -> Result<(), UsageError> {
    let Package { folder, files } = package;
    let jury_program = |path: &str| JuryProgram {
        tool: Tool::Code(Code::at(folder, files, path)),
        convention: Some(Convention::Kattis),
    };
    let programs = |folder: &str| -> Vec<String> {
        children(files, folder)
            .iter()
            .filter(|name| !is_no_program(name))
            .map(|name| format!("{folder}/{name}"))
            .collect()
    };
    for path in ["input_validators", "input_format_validators"].into_iter().flat_map(programs) {
        if path.ends_with(".ctd")
            && let Some(script) = files.get(&path)
        {
            problem.checktestdata.insert(judge_files::path_text(&folder.join(&path)), script.clone());
        } else if path.ends_with(".viva") {
            problem.leave_out(package.about(&path, " is not supported: VIVA validators are not run"), Gravity::Slight);
        } else {
            problem.validators.push(jury_program(&path));
        }
    }
    problem.included = children(files, "include")
        .into_iter()
        .map(|code| (code.clone(), under(files, &format!("include/{code}"))))
        .collect();
    let mut checkers = programs("output_validators");
    match &programs("output_validator")[..] {
        [] => {}
        [only] if !files.contains_key(only) => checkers = vec![only.clone()],
        _ => checkers = vec!["output_validator".into()],
    }
    let wanted = validation != Validation::Default || problem.format == PackageFormat::Kattis && !checkers.is_empty();
    problem.checker = Checker::Builtin(Comparison::Kattis(KattisFlags::default()));
    match &checkers[..] {
        [] if wanted => {
            return Err(
                package.mistake("problem.yaml", " asks for an output validator, and the package has none. Add it")
            );
        }
        [] => {}
        [first, ..] if !wanted => {
            let warning = package.about(first, " is not used. Add `validation: custom` to problem.yaml");
            problem.guesses.push(Guess::Failure(format!("{warning}, or delete it")));
            problem.warnings.push(warning);
        }
        [only] if validation == Validation::Interactive => problem.interactor = Some(jury_program(only)),
        [only] => problem.checker = Checker::Custom(jury_program(only)),
        _ => {
            return Err(
                package.mistake("output_validators", " holds several programs, which is not supported. Keep one")
            );
        }
    }
    Ok(())
}
