//! Writes a problem as a Kattis package, in the legacy format, which every system for it reads.

mod programs;
mod statement;
mod symbols;

use std::collections::BTreeMap;
use std::path::Path;

use judge_engine::{Engine, Inputs, Judging, Source, Suite};
use judge_files::{folder_of, path_text};
use judge_model::{Blob, Error, Files, Limits, Located, Verdict};
use judge_problem::{Method, Origin, Problem, Submission, Tally, Test};
use serde::Serialize;
use serde_json::json;

use crate::trying::{Thoroughness, try_one};

#[derive(Serialize)]
pub struct Exported {
    pub dir: String,
    pub tests: Vec<ExportedTest>,
    /// Their paths in the package.
    pub submissions: Vec<String>,
}

#[derive(Serialize)]
pub struct ExportedTest {
    name: String,
    input: String,
    answer: String,
}

fn text(content: impl Into<String>) -> Blob {
    Blob::from_bytes(content.into().into_bytes())
}

/// A name of the few characters that a package may use.
fn safe(name: &str) -> String {
    let name: String =
        name.chars().map(|c| if c.is_ascii_alphanumeric() || "-.".contains(c) { c } else { '_' }).collect();
    if name.starts_with(|c: char| c.is_ascii_alphanumeric()) { name } else { format!("x{name}") }
}

/// The package appears whole or not at all, and never in a folder that holds something.
pub fn export_kattis(engine: &Engine, problem: &Problem, out: &Path) -> Result<Exported, Error> {
    if std::fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::usage(
            "usage",
            format!("{} already holds files. Remove it, or give another --out", out.display()),
        ));
    }
    let mut suite = Suite::new(engine, problem)?;
    let is_plain = problem.interface.is_plain() && suite.tests.iter().all(Test::is_plain);
    if !is_plain {
        let message = "has arguments, files, patterns or calls, and a legacy package has only standard input and output. Export a problem without them";
        return Err(Error::usage("problem", format!("`{}` {message}", problem.name)));
    }
    let inputs = Inputs::for_checking(engine, problem)?;
    if let Some(why) = crate::data::illegal(engine, problem, &inputs, &suite.tests, Some(&suite))?.into_iter().next() {
        return Err(Error::usage("illegal-input", why));
    }
    tidy_inputs(engine, problem, &mut suite.tests)?;
    warn_of_other_scores(engine, &suite);
    let mut files = Files::new();
    let validation = programs::add_checker(engine, problem, &mut files)?;
    programs::add_validators(engine, problem, &suite.tests, &mut files)?;
    let names = add_tests(problem, &suite, &mut files);
    warn_of_loose_tests(engine, problem, &suite);
    let submissions = add_submissions(engine, problem, suite, &mut files)?;
    let title = problem.title.as_ref().unwrap_or(&problem.name);
    let kind = if problem.scoring.method == Method::Groups { "scoring" } else { "pass-fail" };
    // A package has one set of limits for every language, and its accepted submissions must fit them.
    let accepted = problem.submissions.iter().filter(|submission| submission.is_accepted());
    let sources =
        accepted.filter_map(|submission| Source::of_code(&submission.code, &engine.languages, &engine.include).ok());
    let allowed: Vec<Limits> =
        sources.map(|source| engine.allowed(problem, &source.language.name)).collect::<Result<_, _>>()?;
    let memory = allowed.iter().map(|limits| limits.memory).fold(problem.limits.memory, u64::max);
    let memory = memory.div_ceil(1 << 20);
    let output = problem.limits.output.div_ceil(1 << 20);
    files.insert(
        "problem.yaml".into(),
        text(format!(
            "name: {}\ntype: {kind}\n{validation}limits:\n  memory: {memory}\n  output: {output}\n",
            json!(title)
        )),
    );
    for warning in statement::add(problem, title, &mut files)? {
        engine.context.warn(warning);
    }
    for (language, included) in &problem.included {
        files.extend(included.iter().map(|(path, blob)| (format!("include/{language}/{path}"), blob.clone())));
    }
    if !problem.timing.inferred && allowed.iter().all(|limits| limits.time <= problem.limits.time) {
        files.insert(".timelimit".into(), text(format!("{}\n", problem.limits.time.as_secs_f64())));
    }
    write(&files, out)?;
    let path = |name: &str, ending: &str| path_text(&out.join(format!("data/{name}.{ending}")));
    let tests = names
        .into_iter()
        .map(|name| ExportedTest { input: path(&name, "in"), answer: path(&name, "ans"), name })
        .collect();
    Ok(Exported { dir: path_text(out), tests, submissions })
}

/// The judge forgives stray white space, and the package's validator does not.
fn tidy_inputs(engine: &Engine, problem: &Problem, tests: &mut [Test]) -> Result<(), Error> {
    let Some(file) = &problem.spec else { return Ok(()) };
    let mut tidied = Vec::new();
    for test in tests {
        if let Some(reading) = file.spec.read(&test.input.bytes()?).ok().filter(|reading| !reading.untidy.is_empty()) {
            test.input = Blob::from_bytes(file.spec.write(&reading.input));
            tidied.push(test.name.clone());
        }
    }
    if !tidied.is_empty() {
        engine.context.warn(format!(
            "the package has these tests with their white space tidied: {}",
            judge_model::some_of(&tidied, 3)
        ));
    }
    Ok(())
}

fn warn_of_loose_tests(engine: &Engine, problem: &Problem, suite: &Suite) {
    let is_grouped = |at: &usize| suite.scheme.groups().iter().any(|group| group.tests.contains(at));
    let ungrouped = (0..suite.tests.len()).filter(|at| !is_grouped(at)).map(|at| &suite.tests[at]);
    let loose: Vec<&str> =
        ungrouped.filter(|test| test.origin != Origin::Sample).map(|test| test.name.as_str()).collect();
    if problem.scoring.method == Method::Groups && !loose.is_empty() {
        engine.context.warn(format!("tests in no group are left out: {}", judge_model::some_of(&loose, 3)));
    }
}

fn warn_of_other_scores(engine: &Engine, suite: &Suite) {
    for group in suite.scheme.groups().iter().filter(|group| group.tally != Tally::AllOrNothing) {
        let weight = |at: &usize| suite.tests[*at].arguments.weight;
        if !group.requires.is_empty() || group.tests.iter().any(|at| weight(at) != weight(&group.tests[0])) {
            engine.context.warn(format!(
                "group `{}` may give other scores in the package, where it requires no other group and its tests weigh alike. Make it all-or-nothing to keep them",
                group.name
            ));
        }
    }
}

fn write(files: &Files, out: &Path) -> Result<(), judge_model::UsageError> {
    std::fs::create_dir_all(folder_of(out)).at("create", out)?;
    let staging =
        tempfile::Builder::new().prefix(judge_files::UNFINISHED).tempdir_in(folder_of(out)).at("write beside", out)?;
    let whole = staging.path().join("package");
    for (path, blob) in files {
        judge_files::write_whole(&whole.join(path), &blob.bytes()?)?;
        if path.ends_with("/build") || path.ends_with("/run") {
            judge_sandbox::host::grant(whole.join(path), judge_sandbox::host::Access::ReadAndRun).at("write", out)?;
        }
    }
    Ok(std::fs::rename(whole, out).at("write", out)?)
}

/// Numbers the tests, so that their order as names is the order of the suite. Returns those names.
fn add_tests(problem: &Problem, suite: &Suite, files: &mut Files) -> Vec<String> {
    let (samples, secret): (Vec<usize>, Vec<usize>) =
        (0..suite.tests.len()).partition(|at| suite.tests[*at].origin == Origin::Sample);
    // A package must have secret tests.
    let mut folders = vec![
        ("sample".to_owned(), samples.clone()),
        ("secret".into(), if secret.is_empty() { samples } else { secret }),
    ];
    if problem.scoring.method == Method::Groups {
        folders.pop();
        files.insert("data/testdata.yaml".into(), text("on_reject: continue\ngrader_flags: ignore_sample\n"));
        files.insert(
            "data/sample/testdata.yaml".into(),
            text("on_reject: continue\naccept_score: 0\ngrader_flags: first_error\n"),
        );
        files.insert(
            "data/secret/testdata.yaml".into(),
            text("on_reject: continue\ngrader_flags: first_error accept_if_any_accepted\n"),
        );
    }
    let mut needed: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (number, group) in (1..).zip(suite.scheme.groups()) {
        // A package has no dependencies, so a group holds the tests of those that it requires.
        let mut members: Vec<usize> = group
            .requires
            .iter()
            .filter_map(|name| needed.get(name.as_str()))
            .flatten()
            .chain(&group.tests)
            .copied()
            .collect();
        members.sort_unstable();
        let mut seen = std::collections::HashSet::new();
        members.retain(|at| seen.insert(suite.tests[*at].input.hash().map_or_else(|_| at.to_string(), String::from)));
        let folder = format!("secret/{number:02}-{}", safe(&group.name));
        let (rule, each) = match group.tally {
            Tally::AllOrNothing => ("break\ngrader_flags: min", group.points),
            Tally::PerTest => ("continue\ngrader_flags: avg accept_if_any_accepted", group.points),
            Tally::UntilFailure => {
                ("break\ngrader_flags: sum accept_if_any_accepted", group.points / group.tests.len() as f64)
            }
        };
        files
            .insert(format!("data/{folder}/testdata.yaml"), text(format!("on_reject: {rule}\naccept_score: {each}\n")));
        folders.push((folder, if group.tally == Tally::AllOrNothing { members.clone() } else { group.tests.clone() }));
        needed.insert(&group.name, members);
    }
    let mut names = Vec::new();
    for (folder, members) in folders {
        for (number, Test { name, input, answer, .. }) in (1..).zip(members.iter().map(|at| &suite.tests[*at])) {
            let label =
                name.rsplit('/').next().unwrap_or(name).trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
            let label = if label.is_empty() { String::new() } else { format!("-{}", safe(label)) };
            let name = format!("{folder}/{number:0width$}{label}", width = members.len().to_string().len());
            files.extend([
                (format!("data/{name}.in"), input.clone()),
                (format!("data/{name}.ans"), answer.clone().unwrap_or_else(Blob::empty)),
            ]);
            names.push(name);
        }
    }
    names
}

fn folder_for(submission: &Submission) -> Option<&'static str> {
    let first = submission.expectations.first()?;
    match first.required[..] {
        _ if submission.is_accepted() => Some("accepted"),
        _ if first.partial => Some("partially_accepted"),
        [Verdict::WA] => Some("wrong_answer"),
        [Verdict::TLE] => Some("time_limit_exceeded"),
        [Verdict::RE, ..] => Some("run_time_error"),
        _ => None,
    }
}

fn add_submissions(engine: &Engine, problem: &Problem, suite: Suite, files: &mut Files) -> Result<Vec<String>, Error> {
    let suite = Ok(suite);
    let judging = Judging::new(engine, problem, None);
    let mut paths = Vec::new();
    for submission in &problem.submissions {
        let Some(folder) = folder_for(submission) else {
            engine.context.warn(format!(
                "{} is left out: a legacy package has no folder for `{}`",
                submission.name, submission.label
            ));
            continue;
        };
        // In a package that is scored, whatever earns points is accepted, however it fails the rest.
        let may_earn = problem.scoring.method == Method::Groups && !submission.is_accepted();
        let examination = may_earn
            .then(|| try_one(engine, problem, &suite, &judging, submission, Thoroughness::EveryTest))
            .transpose()?;
        let folder = match examination
            .and_then(|examination| examination.judged)
            .map(|(_, judged)| (judged.points, judged.max_points))
        {
            Some((Some(points), full)) if points >= full => {
                engine.context.warn(format!("{} is left out: it should fail, and earns full points", submission.name));
                continue;
            }
            Some((Some(points), _)) if points > 0.0 => "partially_accepted",
            _ => folder,
        };
        paths.push(programs::add(&format!("submissions/{folder}"), &submission.code, files));
    }
    if !problem.submissions.iter().any(Submission::is_accepted)
        && let Some(judge_problem::Reference::Program(tool)) = &problem.reference
        && let Ok(source) = engine.tool_source("reference", tool)
    {
        paths.push(programs::add("submissions/accepted", &source.code(), files));
    }
    if paths.iter().all(|path| !path.starts_with("submissions/accepted/")) {
        engine
            .context
            .warn("the package has no accepted submission, which it needs. Add one under submissions/accepted");
    }
    Ok(paths)
}
