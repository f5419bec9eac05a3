//! `go test`. Each package's tests are built into a program, as `go test -c` does, and its verbose output is read.

mod output;
mod tool;

use std::collections::BTreeSet;
use std::path::Path;

use judge_model::{CompileError, Error, Files};

use self::tool::Go;
use crate::patterns::all_matches;
use crate::testing::{
    Assembled, Batch, Harness, Holds, Installed, Launching, ListedTest, Outline, Report, Sign, Survey, UnitTesting,
    Work, text_blob,
};
use crate::{Workshop, first_match};

pub(super) const UNIT_TESTING: UnitTesting = UnitTesting {
    frameworks: "go test",
    extensions: &["go"],
    documents: &[],
    manifests: &["go.mod"],
    settings: r"(?:^|/)go\.(?:mod|sum|work)$|_test\.go$|^vendor/",
    holds: |path, _| {
        if path.ends_with("_test.go") && !path.starts_with("vendor/") { Holds::Tests } else { Holds::NoTests }
    },
    finds_files_by_name: false,
    takes_flags: false,
    signs: &[Sign { pattern: r"--- PASS|=== RUN|\bflag\.Set\(\x22test\.", meaning: "imitates the test framework" }],
    skips_at_once: r"^[^{]*\{\s*\w+\.Skip(?:f|Now)?\(",
    time_limits: &[(r"\bgo test\b.*-timeout[= ](\d+)s", 1_000), (r"\bgo test\b.*-timeout[= ](\d+)m\b", 60_000)],
    memory_limit: None,
    outline: Outline { containers: &[], filler: "", mend: without_unused_imports },
    selection,
    harness: &GoHarness,
};

const PACKAGE_CLAUSE: &str = r"(?m)^package (\w+)";
/// How Go says that it has no such package, or is too old.
const LACKING: &str = r"no required module provides|cannot find (?:module|package)|missing go\.sum|module lookup disabled|is not in (?:std|GOROOT)|updates to go\.mod needed";

fn selection(words: &[&str]) -> Option<Vec<String>> {
    let ["go", "test", arguments @ ..] = words else { return None };
    let arguments: Vec<&str> = arguments.iter().copied().filter(|word| !["-v", "./...", "."].contains(word)).collect();
    match arguments[..] {
        [] => Some(vec!["*".into()]),
        ["-run", name] if let Some(whole) = first_match(r"^\^(\w+)\$$", name) => Some(vec![format!("**/{whole}")]),
        ["-run", name] if first_match(r"^\w+$", name).is_some() => Some(vec![format!("**/*{name}*")]),
        _ => None,
    }
}

/// Go refuses an import that nothing uses.
fn without_unused_imports(text: String) -> String {
    let Some(import) = crate::compiled(r#"(?m)^(import |\t)(?:(\w+) )?("(?:[\w.-]+/)*?([\w-]+)(?:/v\d+)?")$"#) else {
        return text;
    };
    let mended = import.replace_all(&text, |parts: &regex::Captures<'_>| {
        let name = parts.get(2).map_or(&parts[4], |alias| alias.as_str());
        let is_used = first_match(&format!(r"(?m)^[^/\n]*\b{name}\.[A-Z]"), &text).is_some();
        if is_used { parts[0].to_owned() } else { format!("{}_ {}", &parts[1], &parts[3]) }
    });
    mended.into()
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| folder)
}

/// The files as Go is to see them. A student's package line is the one that the tests beside it need.
fn files_to_build(work: &Work, go: &Go<'_>) -> Files {
    let mut files = work.files.clone();
    files.entry("go.mod".into()).or_insert_with(|| text_blob(format!("module assignment\n\ngo {}\n", go.release())));
    for path in work.own.iter().filter(|path| path.ends_with(".go")) {
        let mut tests = work.teachers().filter(|test| test.ends_with("_test.go") && folder_of(test) == folder_of(path));
        let wanted = tests.find_map(|test| Some(first_match(PACKAGE_CLAUSE, &work.text(test))?.to_owned()));
        let text = work.text(path);
        if let Some(wanted) = wanted.filter(|name| !name.ends_with("_test"))
            && let Some(written) = first_match(PACKAGE_CLAUSE, &text)
        {
            files.insert(
                path.clone(),
                text_blob(text.replacen(&format!("package {written}"), &format!("package {wanted}"), 1)),
            );
        }
    }
    files
}

struct GoHarness;

impl Harness for GoHarness {
    /// `go list -test` writes the `main` of each package's tests without compiling them, and that has their names.
    fn survey(&self, workshop: &dyn Workshop, work: &Work) -> Result<Survey, Error> {
        let test_files = work.test_files(&UNIT_TESTING);
        let mut inner_modules =
            work.teachers().filter_map(|path| path.strip_suffix("go.mod")).filter(|folder| folder.ends_with('/'));
        if !work.is_teachers("go.mod")
            && let Some(folder) = inner_modules.find(|folder| test_files.iter().any(|path| path.starts_with(folder)))
        {
            return Err(Error::problem(format!(
                "{}/{folder} is a Go module of its own. Name that folder in `unit_tests`",
                work.name
            )));
        }
        let go = Go::new(workshop, work)?;
        let workspace = go.workspace(&files_to_build(work, &go))?;
        let format = "-f={{if eq .Name `main`}}{{range .GoFiles}}main\t{{$.Dir}}/.\t{{.}}\n{{end}}{{end}}\
            {{if .Error}}error\t{{.Dir}}/.\t{{.Error}}\n{{end}}";
        let heard = go.run(&["list", "-e", "-test", format, "./..."], workspace.path())?;
        if !heard.is_success {
            return Ok(Survey::failed(heard.text));
        }
        let mut survey = Survey { framework: "go test".into(), ..Survey::default() };
        let mut errors = Vec::new();
        for line in heard.text.lines() {
            match Vec::from_iter(line.split('\t'))[..] {
                ["error", folder, why, ..] => errors.push((folder.strip_suffix("/.").unwrap_or(folder), why)),
                ["main", folder, file] if !file.ends_with(".go") => {
                    let group = folder.strip_suffix("/.").unwrap_or(folder);
                    let main = judge_files::read_text(&workspace.path().join(file))?;
                    for name in all_matches(r#"\{"((?:Test|Example|Fuzz)\w*)", _x?test\."#, &main) {
                        let beside = test_files.iter().copied().filter(|path| folder_of(path) == group);
                        survey.tests.push(ListedTest {
                            id: format!("{group}/{name}"),
                            name: format!("{group}/{name}").trim_start_matches("./").into(),
                            group: group.into(),
                            places: work.places_of(&format!(r"(?m)^func {name}\b"), beside),
                            ..ListedTest::default()
                        });
                    }
                }
                _ => {}
            }
        }
        // A package that Go cannot read has no `main`, and its tests must not go unnoticed.
        let has_lost_tests = |folder: &str| {
            survey.tests.iter().all(|test| test.group != folder)
                && test_files.iter().any(|path| folder.is_empty() || folder_of(path) == folder)
        };
        let failure = errors.into_iter().find(|(folder, why)| why.contains("_test.go") || has_lost_tests(folder));
        Ok(Survey { failure: failure.map(|(_, why)| why.into()), ..survey })
    }

    fn build(
        &self,
        workshop: &dyn Workshop,
        work: &Work,
        survey: &Survey,
        folder: &Path,
    ) -> Result<Result<Assembled, CompileError>, Error> {
        let go = Go::new(workshop, work)?;
        let workspace = go.workspace(&files_to_build(work, &go))?;
        let mut assembled = Assembled::default();
        let mut missing = BTreeSet::new();
        for (number, group) in survey.groups().into_iter().enumerate() {
            let program = format!("judge-tests-{number}");
            let arguments =
                ["test", "-c", "-vet=off", "-trimpath", "-ldflags=-s -w", "-o", &program, &format!("./{group}")];
            let heard = go.run(&arguments, workspace.path())?;
            if heard.is_success && workspace.path().join(&program).is_file() {
                workshop.copy(&workspace.path().join(&program), &folder.join(&program))?;
                assembled.programs.insert(group.into(), program);
                continue;
            }
            check_whose_fault(work, &go, &heard.text)?;
            missing.extend(
                all_matches(r"_test\.go:[\d:]+ (?:undefined: (?:\w+\.)?(\w+)|\S+\.(\w+) undefined)", &heard.text)
                    .into_iter()
                    .map(String::from),
            );
            let lines = heard.text.lines().filter(|line| !line.starts_with(['#', 'F']));
            assembled.rejections.insert(group.into(), Vec::from_iter(lines).join("\n"));
        }
        assembled.missing = missing.into_iter().collect();
        Ok(assembled.unless_all_rejected())
    }

    fn launch(&self, _: &dyn Workshop, batch: &Batch<'_>) -> Result<Launching, Error> {
        let names = Vec::from_iter(batch.ids().into_iter().map(crate::testing::name_of)).join("|");
        let program = batch.built.join(batch.program()).display().to_string();
        Ok(Launching {
            command: vec![program, "-test.v".into(), format!("-test.run=^({names})$")],
            files: batch.work.without_teachers_sources(&UNIT_TESTING),
            folder: batch.group().into(),
            installed: Installed { readable: vec![batch.built.into()], ..Installed::default() },
            ..Launching::default()
        })
    }

    fn read(&self, batch: &Batch<'_>, output: &str, _: &str) -> Report {
        output::read(batch.group(), output)
    }
}

/// Fails if a build may have failed for want of a package that the teacher names, or of a newer Go.
fn check_whose_fault(work: &Work, go: &Go<'_>, said: &str) -> Result<(), Error> {
    if let Some(needed) = first_match(r"module requires Go (\S+)", said) {
        return Err(Error::machine(format!(
            "the project is for Go {needed}, and this is Go {}. Install a newer one",
            go.release()
        )));
    }
    let module = first_match(r"(?m)^module\s+(\S+)", &work.text("go.mod")).unwrap_or("assignment").to_owned();
    let teachers: String = work
        .starter
        .keys()
        .filter(|path| path.ends_with(".go") || *path == "go.mod")
        .map(|path| work.starter_text(path))
        .collect();
    let is_teachers = |line: &&str| {
        let packages = all_matches(r"(?:package|module) \x22?([\w./-]+[\w])|\s([\w./-]+)@v", line);
        let is_named = |package: &&str| {
            !package.starts_with(&module)
                && (package.contains('.') && teachers.contains(*package)
                    || teachers.contains(&format!("\"{package}\"")))
        };
        first_match(LACKING, line).is_some() && (packages.iter().any(is_named) || teachers.contains("\nrequire"))
    };
    match said.lines().find(is_teachers) {
        Some(line) => Err(Error::machine(format!(
            "the project needs a package that is not here. Run `go mod download` or `go mod vendor` in it:\n{line}"
        ))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_that_nothing_uses_any_more_is_kept_for_its_effects_alone() {
        let mended = without_unused_imports(
            "import (\n\t\"fmt\"\n\t\"math/rand/v2\"\n)\nimport t \"testing\"\nvar a = rand.Int()\n".into(),
        );
        assert_eq!(mended, "import (\n\t_ \"fmt\"\n\t\"math/rand/v2\"\n)\nimport _ \"testing\"\nvar a = rand.Int()\n");
    }
}
