//! `cargo test`. Cargo builds the teacher's package in a box, on dependencies that are fetched and compiled once.

mod output;
mod package;
mod transplanting;

use std::path::Path;
use std::time::Duration;

use judge_model::{Blob, CompileError, Error};

use self::package::{Package, Target};
use super::cargo::MANIFEST;
use crate::patterns::all_matches;
use crate::testing::{
    Assembled, Batch, Harness, Holds, Installed, Launching, ListedTest, Outline, Report, Sign, Survey, TestPlace,
    UnitTesting, Work, name_of, text_blob, without_extension,
};
use crate::{Workshop, first_match};

pub(super) const UNIT_TESTING: UnitTesting = UnitTesting {
    frameworks: "cargo test",
    extensions: &["rs"],
    documents: &[],
    manifests: &[MANIFEST],
    settings: r"(?:^|/)(?:Cargo\.(?:toml|lock)|build\.rs|rust-toolchain(?:\.toml)?)$|(?:^|/)(?:tests|benches|examples)/.*\.rs$",
    holds,
    finds_files_by_name: true,
    takes_flags: false,
    signs: &[
        Sign { pattern: r"test result: ok|\.\.\. ok\b", meaning: "imitates the test framework" },
        Sign { pattern: r"macro_rules!\s*(?:assert|assert_eq|assert_ne|panic)\b", meaning: "replaces an assertion" },
        Sign {
            pattern: r"fn\s+eq\s*\([^)]*\)\s*->\s*bool\s*\{\s*(?:return\s+)?true\b",
            meaning: "makes a value that is equal to everything",
        },
    ],
    skips_at_once: r"\z.",
    time_limits: &[(r"#\[(?:ntest::)?timeout\(([\d_]+)", 1)],
    memory_limit: None,
    outline: Outline {
        containers: &["declaration_list"],
        filler: "fn judge_hidden_{line}() {}",
        mend: std::convert::identity,
    },
    selection,
    harness: &RustHarness,
};

/// The group of the examples in documentation.
const DOCUMENTATION: &str = "doc";
/// Run in the place of `rustdoc`, once the library is built, so that the examples are the teacher's.
const RUSTDOC: &str = "#!/bin/sh\ncp -r \"${0%/*}/judge-stubs/.\" \"${0%/*}\" && exec rustdoc \"$@\"\n";

fn has_examples(text: &str) -> bool {
    first_match(r"(?m)^\s*//[/!]\s*```", text).is_some()
}

fn holds(path: &str, text: &str) -> Holds {
    let has_tests = first_match(r"#\[(?:\w+::)*(?:test|rstest|test_case|cfg\(test\))[\](]", text).is_some();
    match path {
        _ if !path.ends_with(".rs") => Holds::NoTests,
        _ if has_tests && crate::testing::is_named_as_test(path) => Holds::Tests,
        _ if has_tests || has_examples(text) => Holds::CodeAndTests,
        _ => Holds::NoTests,
    }
}

fn selection(words: &[&str]) -> Option<Vec<String>> {
    let ["cargo", "test", arguments @ ..] = words else { return None };
    let is_plain = |word: &&str| !["--verbose", "-v", "-q", "--quiet", "--", "--nocapture"].contains(word);
    match Vec::from_iter(arguments.iter().copied().filter(is_plain))[..] {
        [] => Some(vec!["*".into()]),
        ["--test", target] => Some(vec![format!("tests/{target}")]),
        [name] if !name.starts_with('-') => Some(vec![format!("**/*{}*", name.replace("::", "/"))]),
        _ => None,
    }
}

/// A test by its path within a target.
fn listed(work: &Work, target: &Target, path: &str, is_skipped: bool) -> ListedTest {
    let sources = work.starter.keys().filter(|file| file.ends_with(".rs"));
    let folder = target.source.rsplit_once('/').map_or("", |(folder, _)| folder);
    let function = regex::escape(path.rsplit("::").next().unwrap_or(path));
    let mut places =
        work.places_of(&format!(r"\bfn {function}\s*\(\s*\)"), sources.filter(|file| file.starts_with(folder)));
    if places.is_empty() {
        places.push(TestPlace { file: target.source.clone(), line: 0 });
    }
    ListedTest {
        id: format!("{}::{path}", target.source),
        name: format!("{}/{}", without_extension(&target.source), path.replace("::", "/")),
        group: target.source.clone(),
        places,
        is_skipped,
        ..ListedTest::default()
    }
}

/// The tests of a target that does not compile, from what its macros expand to. Each has its path, and whether it is ignored.
fn expanded_tests(expanded: &str) -> Vec<(&str, bool)> {
    fn describe(text: &str) -> Option<(&str, bool)> {
        Some((first_match(r#"^\s*=\s*"([^"]+)""#, text)?, first_match(r"\bignore:\s*(\w+)", text)? == "true"))
    }
    expanded.split("#[rustc_test_marker").skip(1).filter_map(describe).collect()
}

fn list_examples(
    work: &Work,
    package: &Package<'_>,
    workspace: &Path,
) -> Result<Result<Vec<ListedTest>, String>, Error> {
    let all = package.cargo(&["test", "--doc", "--", "--list"], workspace)?;
    if !all.is_success {
        return Ok(if all.text.contains("no library targets") { Ok(Vec::new()) } else { Err(all.text) });
    }
    let ignored = package.cargo(&["test", "--doc", "--", "--list", "--ignored"], workspace)?.text;
    let test = |name: &str| ListedTest {
        id: format!("{DOCUMENTATION}::{name}"),
        name: format!("{DOCUMENTATION}/{name}"),
        group: DOCUMENTATION.into(),
        is_skipped: ignored.contains(&format!("{name}: test")),
        // They are in the file that students are given.
        is_visible: Some(true),
        ..ListedTest::default()
    };
    let is_teachers = |name: &&str| name.split(" - ").next().is_some_and(|file| work.starter.contains_key(file));
    Ok(Ok(all_matches(r"(?m)^(.+): test$", &all.text).into_iter().filter(is_teachers).map(test).collect()))
}

struct RustHarness;

impl Harness for RustHarness {
    fn survey(&self, workshop: &dyn Workshop, work: &Work) -> Result<Survey, Error> {
        if !work.is_teachers(MANIFEST) {
            return Ok(Survey::failed(format!("they have no {MANIFEST}. Name the folder of the whole package")));
        }
        let package = Package::new(workshop, work)?;
        let workspace = package.workspace(&transplanting::with_teachers_tests(work)?)?;
        let built = package.build_tests(workspace.path())?;
        let mut survey = Survey { framework: "cargo test".into(), has_built: built.is_whole, ..Survey::default() };
        for target in &package.targets {
            if let Some(program) = built.tests.get(&target.source) {
                let made = workspace.path().join(program);
                workshop.copy(&made, &made)?;
                let list = |more: &[&str]| {
                    workshop.hear(crate::Job::new(
                        [&format!("./{program}"), "--list"].iter().chain(more).copied(),
                        workspace.path(),
                    ))
                };
                let ignored = list(&["--ignored"])?.text;
                let ignored = all_matches(r"(?m)^(.+): test$", &ignored);
                let all = list(&[])?.text;
                survey.tests.extend(
                    all_matches(r"(?m)^(.+): test$", &all)
                        .iter()
                        .map(|path| listed(work, target, path, ignored.contains(path))),
                );
            } else {
                let expanded = package.expand(target, workspace.path())?;
                if !expanded.contains("test_main_static")
                    && holds(&target.source, &work.starter_text(&target.source)) != Holds::NoTests
                {
                    return Ok(Survey::failed(built.message));
                }
                survey.tests.extend(
                    expanded_tests(&expanded)
                        .into_iter()
                        .map(|(path, is_ignored)| listed(work, target, path, is_ignored)),
                );
            }
        }
        if work.stubs.iter().any(|path| path.ends_with(".rs") && has_examples(&work.starter_text(path))) {
            match list_examples(work, &package, package.workspace(&work.starter)?.path())? {
                Ok(tests) => survey.tests.extend(tests),
                Err(why) => return Ok(Survey::failed(why)),
            }
        }
        Ok(survey)
    }

    fn build(
        &self,
        workshop: &dyn Workshop,
        work: &Work,
        survey: &Survey,
        folder: &Path,
    ) -> Result<Result<Assembled, CompileError>, Error> {
        let package = Package::new(workshop, work)?;
        let workspace = package.workspace(&transplanting::with_teachers_tests(work)?)?;
        let built = package.build_tests(workspace.path())?;
        if !built.is_whole {
            check_crates(work, &built.message)?;
        }
        let mut assembled = Assembled { built_in: workspace.path().display().to_string(), ..Assembled::default() };
        for program in built.tests.values().chain(&built.programs) {
            workshop.copy(&workspace.path().join(program), &folder.join(program))?;
        }
        for group in survey.groups() {
            match built.tests.get(group) {
                Some(program) => assembled.programs.insert(group.into(), program.clone()),
                None if group == DOCUMENTATION && built.has_library => {
                    assembled.programs.insert(group.into(), String::new())
                }
                None => assembled.rejections.insert(group.into(), built.message.clone()),
            };
        }
        Ok(assembled.unless_all_rejected())
    }

    fn launch(&self, workshop: &dyn Workshop, batch: &Batch<'_>) -> Result<Launching, Error> {
        if batch.group() == DOCUMENTATION {
            return launch_examples(workshop, batch);
        }
        let mut files = batch.work.without_teachers_sources(&UNIT_TESTING);
        // Cargo writes the paths of the package and of its programs into the tests.
        let [then, now] = [batch.assembled.built_in.as_bytes(), batch.folder.as_os_str().as_encoded_bytes()];
        for path in workshop.files_in(batch.built)?.iter().filter_map(|path| path.to_str()) {
            if path == batch.program() || path.starts_with("target/") && !path.contains("/deps/") {
                let mut bytes = Blob::from_file(&batch.built.join(path))?.bytes()?.into_owned();
                let places: Vec<usize> =
                    memchr::memmem::find_iter(&bytes, then).filter(|_| then.len() == now.len()).collect();
                places.into_iter().for_each(|at| bytes[at..at + now.len()].copy_from_slice(now));
                files.insert(path.into(), Blob::from_bytes(bytes));
            }
        }
        let mut command =
            vec![batch.folder.join(batch.program()).display().to_string(), "--test-threads=1".into(), "--exact".into()];
        command.extend(batch.ids().iter().map(|id| id[batch.group().len() + 2..].to_owned()));
        let manifests = batch.work.teachers().filter_map(|path| path.strip_suffix(MANIFEST));
        let folder = manifests.filter(|folder| batch.group().starts_with(folder)).max().unwrap_or_default();
        let environment = vec![format!("CARGO_MANIFEST_DIR={}", batch.folder.join(folder).display())];
        let installed = Installed { environment, ..Installed::default() };
        Ok(Launching { command, files, folder: folder.into(), installed, ..Launching::default() })
    }

    fn install(&self, workshop: &dyn Workshop, work: &Work) -> Result<Installed, Error> {
        Ok(Package::new(workshop, work)?.installed())
    }

    fn read(&self, batch: &Batch<'_>, output: &str, _: &str) -> Report {
        output::read(batch.group(), output)
    }
}

/// rustdoc compiles each example as it runs it, so this is a build.
fn launch_examples(workshop: &dyn Workshop, batch: &Batch<'_>) -> Result<Launching, Error> {
    let package = Package::new(workshop, batch.work)?;
    let mut files = package.with_manifests(&batch.work.files);
    files.extend(batch.work.stubs.iter().map(|path| (format!("judge-stubs/{path}"), batch.work.starter[path].clone())));
    files.insert("judge-rustdoc".into(), text_blob(RUSTDOC));
    let mut installed = package.installed();
    installed.environment.push(format!("RUSTDOC={}", batch.folder.join("judge-rustdoc").display()));
    let mut command = vec![package.program.clone()];
    command.extend(["test", "--offline", "--doc", "--", "--test-threads=1"].map(String::from));
    // rustdoc splits a filter at spaces, so only the end of a name can be given.
    command.extend(batch.ids().iter().filter_map(|id| id.rsplit(' ').next()).map(String::from));
    let start_up = Duration::from_secs(60 + batch.tests.len() as u64);
    Ok(Launching { command, files, installed, start_up, builds: true, ..Launching::default() })
}

/// Fails if a submission does not build for want of a crate that its own manifest names. It may be right.
fn check_crates(work: &Work, said: &str) -> Result<(), Error> {
    let Some((_, own)) = work.set_aside.iter().find(|(path, _)| name_of(path) == MANIFEST) else { return Ok(()) };
    let dependencies = |text: &str| {
        let manifest: toml::Table = text.parse().unwrap_or_default();
        Vec::from_iter(
            manifest
                .get("dependencies")
                .and_then(toml::Value::as_table)
                .into_iter()
                .flat_map(|all| all.keys().cloned()),
        )
    };
    let allowed = dependencies(&work.starter_text(MANIFEST));
    let is_wanting = |name: &String| !allowed.contains(name) && said.contains(&format!("`{}`", name.replace('-', "_")));
    match dependencies(&judge_files::decode(&own.bytes()?)).into_iter().find(is_wanting) {
        Some(name) => Err(Error::problem(format!(
            "it uses the crate `{name}`, which only its own {MANIFEST} names. Add that to the project's, or give the points by hand"
        ))),
        None => Ok(()),
    }
}
