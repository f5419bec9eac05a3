//! pytest, unittest and doctest. The modules beside this file drive them, and `judge_tests.py` says how.

mod requirements;

use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_model::{CompileError, Error, Files, Key};
use serde_json::json;

use crate::patterns::all_matches;
use crate::testing::{
    Assembled, Batch, Harness, Holds, Installed, Launching, ORDER, Outline, Sign, Survey, UnitTesting, Work,
    heard_survey, is_named_as_test, name_of, text_blob,
};
use crate::{Job, Workshop, first_match};

pub(super) const UNIT_TESTING: UnitTesting = UnitTesting {
    frameworks: "pytest, unittest, doctest",
    extensions: &["py", "ipynb"],
    documents: &["ipynb"],
    manifests: &["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"],
    settings: r"(?:^|/)(?:conftest\.py|\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.(?:py|cfg)|tox\.ini|[\w-]*requirements[\w-]*\.txt|(?:site|user)customize\.py|[^/]*\.pth)$|\.(?:dist|egg)-info/",
    holds,
    finds_files_by_name: true,
    takes_flags: false,
    signs: &[
        Sign {
            pattern: r"\b(?:_getframe|f_back|tb_frame|inspect\.(?:stack|getouterframes)|gc\.get_(?:objects|referrers)|linecache|getsource)\b",
            meaning: "looks into the code that calls it",
        },
        Sign {
            pattern: r"\b_pytest\b|TestCase\.__subclasses__|\bpytest_(?:plugins|runtest\w*|pyfunc_call)\b|\bautouse\b|\bdef assert[A-Z]|\bassert[A-Z]\w*\s*=[^=]",
            meaning: "reaches into the test framework",
        },
        Sign {
            pattern: r#"\bmock\b(?s:.*)\bANY\b|\breturn (?:pytest\.)?approx\(|["']__eq__["']\s*[:,]|\.__eq__\s*=[^=]|\b__eq__\s*=\s*lambda\b.*:\s*True"#,
            meaning: "may make an object that is equal to everything",
        },
    ],
    skips_at_once: r#"(?s)^[^:]*\bdef [^\n]*:\s*(?:""".*?"""\s*)?(?:self\.skipTest|pytest\.skip|raise (?:unittest\.)?SkipTest)\b"#,
    time_limits: &[(r"(?m)@[\w.]*timeout\((?:seconds=)?(\d+)|--timeout[= ](\d+)|^timeout\s*=\s*(\d+)", 1_000)],
    memory_limit: None,
    outline: Outline { containers: &["block"], filler: "pass", mend: std::convert::identity },
    selection,
    harness: &PythonHarness,
};

const DRIVER: [(&str, &str); 7] = [
    ("judge_tests.py", include_str!("judge_tests.py")),
    ("judge_doctest.py", include_str!("judge_doctest.py")),
    ("judge_loading.py", include_str!("judge_loading.py")),
    ("judge_pytest.py", include_str!("judge_pytest.py")),
    ("judge_session.py", include_str!("judge_session.py")),
    ("judge_unittest.py", include_str!("judge_unittest.py")),
    ("judge_watching.py", include_str!("judge_watching.py")),
];
const CHECK_SYNTAX: &str = include_str!("judge_syntax.py");
const TEST_CASE: &str = r"(?m)^\s*class \w+\([^)]*Test(?:Case)?\w*\b";
/// A test that only pytest would run.
const BARE_TEST: &str = r"(?m)^(?:async )?def test|^class Test\w*(?:\((?:object)?\))?:";

fn holds(path: &str, text: &str) -> Holds {
    let has = |pattern: &str| first_match(pattern, text).is_some();
    let has_examples = || has(r"(?m)^\s*>>> ");
    let is_named = name_of(path).to_lowercase().contains("test") || is_named_as_test(path);
    match path.rsplit_once('.').map(|(_, extension)| extension) {
        _ if name_of(path) == "conftest.py" => Holds::NoTests,
        Some("py")
            if has(TEST_CASE)
                && (is_named_as_test(path) || text.contains("unittest") || is_named && text.contains("def test")) =>
        {
            Holds::Tests
        }
        Some("py") if is_named && (has(BARE_TEST) || has(r"(?m)^\s*(?:import|from) pytest\b")) => Holds::Tests,
        Some("py") if has_examples() => Holds::CodeAndTests,
        Some("txt" | "rst") if is_named && has_examples() => Holds::Tests,
        _ => Holds::NoTests,
    }
}

fn selection(words: &[&str]) -> Option<Vec<String>> {
    let (framework, mut arguments) = match words {
        ["pytest" | "pytest-3" | "py.test", rest @ ..] => ("pytest", rest.iter()),
        [python, "-m", module @ ("pytest" | "unittest"), rest @ ..] if python.starts_with("python") => {
            (*module, rest.iter())
        }
        _ => return None,
    };
    let mut places = Vec::new();
    let mut word = None;
    while let Some(argument) = arguments.next() {
        match *argument {
            "-k" => word = Some(arguments.next().filter(|word| first_match(r"^\w+$", word).is_some())?),
            "discover" | "." => {}
            option if first_match(r"^(?:-[vqsxb]+|--verbose|--quiet|--tb=\w+|--color=\w+)$", option).is_some() => {}
            option if option.starts_with('-') => return None,
            dotted if framework == "unittest" && !dotted.ends_with(".py") => places.push(dotted.replace('.', "/")),
            path => places.push(path.trim_start_matches("./").replace(".py", "").replace("::", "/")),
        }
    }
    match (word, places.is_empty()) {
        (None, true) => Some(vec!["*".into()]),
        (None, false) => Some(places),
        (Some(word), true) => Some(vec![format!("**/*{word}*")]),
        (Some(word), false) => Some(places.iter().map(|place| format!("{place}/**/*{word}*")).collect()),
    }
}

/// The text of the teacher's files that configure pytest.
fn pytest_settings(work: &Work) -> String {
    let is_for_pytest = |path: &&String| {
        first_match(r"(?:^|/)(?:conftest\.py|\.?pytest\.\w+)$", path).is_some()
            || first_match(r"\.(?:toml|cfg|ini)$", path).is_some()
                && first_match(r"(?m)^\[(?:tool[.:])?pytest", &work.text(path)).is_some()
    };
    work.teachers().filter(is_for_pytest).map(|path| format!("{path}\n{}\n", work.text(path))).collect()
}

/// What the driver is told, whether it is to list tests or to run them.
fn order(work: &Work) -> serde_json::Value {
    let is_module = |path: &&String| path.ends_with(".py") && holds(path, &work.starter_text(path)) == Holds::Tests;
    let (modules, mut with_examples): (Vec<&String>, Vec<&String>) =
        work.test_files(&UNIT_TESTING).into_iter().partition(is_module);
    let settings = pytest_settings(work);
    // Beside other tests, examples are only documentation unless the teacher has them run.
    if !modules.is_empty() && !settings.contains("--doctest-") {
        with_examples.clear();
    }
    let needs_pytest = |path: &&String| {
        let text = work.text(path);
        let has = |pattern: &str| first_match(pattern, &text).is_some();
        has(r"(?m)^\s*(?:import|from) pytest\b|^(?:async )?def test") || !has(TEST_CASE)
    };
    let is_pytest = !modules.is_empty() && (!settings.is_empty() || modules.iter().any(needs_pytest));
    let examples = with_examples.iter().map(|path| ((*path).clone(), work.starter_text(path).into()));
    let of_students = work.files.keys().filter(|path| path.ends_with(".py") && !work.is_teachers(path));
    json!({
        "framework": if is_pytest { "pytest" } else { "unittest" },
        "modules": modules,
        "is_chosen_by_settings": settings.contains("testpaths") || settings.contains("python_files"),
        "examples": serde_json::Map::from_iter(examples),
        "students": Vec::from_iter(of_students),
        "default_visibility": default_visibility(work),
    })
}

/// What Gradescope's runner is told of tests that say nothing, if that runner is among the files.
fn default_visibility(work: &Work) -> Option<String> {
    work.starter.keys().filter(|path| path.ends_with(".py")).find_map(|path| {
        let text = work.starter_text(path);
        let arguments = all_matches(r"JSONTestRunner\(([^)]*)", &text).pop()?;
        let stated = first_match(r#"\bvisibility\s*=\s*["']?(\w+)"#, arguments);
        Some(stated.unwrap_or("visible").to_owned())
    })
}

fn with_order(work: &Work, order: &serde_json::Value) -> Files {
    let mut files = work.files.clone();
    files.insert(ORDER.into(), text_blob(order.to_string()));
    files
}

/// The folder of the driver, compiled.
fn driver(workshop: &dyn Workshop) -> Result<PathBuf, Error> {
    let make = |folder: &Path| {
        let workspace = workshop.workspace_with(&DRIVER.map(|(name, text)| (name.into(), text_blob(text))).into())?;
        let command = [&workshop.runtime(), "-I", "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", "."];
        workshop.run(Job::new(command, workspace.path()))?;
        for name in workshop.files_in(workspace.path())? {
            workshop.copy(&workspace.path().join(&name), &folder.join(name))?;
        }
        Ok(Vec::new())
    };
    Ok(workshop.made_once("test-drivers", Key::default().with("python"), make)?.folder)
}

struct PythonHarness;

impl PythonHarness {
    fn command(&self, workshop: &dyn Workshop, work: &Work) -> Result<(Vec<String>, Installed), Error> {
        let driver = driver(workshop)?;
        let command = vec![workshop.runtime(), driver.join(DRIVER[0].0).display().to_string()];
        let mut installed = self.install(workshop, work)?;
        installed.readable.push(driver);
        Ok((command, installed))
    }
}

impl Harness for PythonHarness {
    fn survey(&self, workshop: &dyn Workshop, work: &Work) -> Result<Survey, Error> {
        let (command, Installed { readable, environment, .. }) = self.command(workshop, work)?;
        let workspace = workshop.workspace_with(&with_order(work, &order(work)))?;
        let heard = workshop.hear(Job { command, workspace: workspace.path(), readable, environment })?;
        Ok(heard_survey(workspace.path(), &heard.text))
    }

    fn build(
        &self,
        workshop: &dyn Workshop,
        work: &Work,
        _: &Survey,
        _: &Path,
    ) -> Result<Result<Assembled, CompileError>, Error> {
        // A file that the student has left as it was cannot be all that they hand in.
        let is_changed = |path: &&String| path.ends_with(".py") && work.text(path) != work.starter_text(path);
        let changed: Vec<&String> = work.own.iter().filter(is_changed).collect();
        let files = changed.iter().map(|path| ((*path).clone(), work.files[*path].clone())).collect();
        let workspace = workshop.workspace_with(&files)?;
        let runtime = workshop.runtime();
        let command = [&runtime, "-I", "-S", "-W", "ignore", "-c", CHECK_SYNTAX];
        let heard = workshop.hear_standing(Job::new(command, workspace.path()))?;
        let errors: Vec<&str> = heard.text.split('\0').skip(1).map(str::trim_end).collect();
        if !errors.is_empty() && errors.len() == changed.len() {
            return Ok(Err(CompileError::certain(errors.join("\n"))));
        }
        let remarks = errors.iter().map(|error| format!("One of its files does not compile:\n{error}")).collect();
        Ok(Ok(Assembled { remarks, ..Assembled::default() }))
    }

    fn install(&self, workshop: &dyn Workshop, work: &Work) -> Result<Installed, Error> {
        requirements::install(workshop, work)
    }

    fn launch(&self, workshop: &dyn Workshop, batch: &Batch<'_>) -> Result<Launching, Error> {
        let mut order = order(batch.work);
        order["framework"] = batch.survey.framework.as_str().into();
        order["token"] = batch.token.into();
        order["tests"] = json!(batch.ids());
        order["known"] = json!(Vec::from_iter(batch.survey.tests.iter().map(|test| &test.id)));
        order["wanted"] = json!(batch.survey.wanted);
        let (command, installed) = self.command(workshop, batch.work)?;
        let files = with_order(batch.work, &order);
        Ok(Launching { command, files, installed, start_up: Duration::from_secs(1), ..Launching::default() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_selects_tests_only_where_its_options_are_understood() {
        let selected = |command: &str| selection(&Vec::from_iter(command.split(' '))).map(|all| all.join(" "));
        assert_eq!(selected("pytest -v").unwrap(), "*");
        assert_eq!(selected("python3 -m pytest tests/test_a.py::T::test_b").unwrap(), "tests/test_a/T/test_b");
        assert_eq!(selected("python -m unittest test_a.T").unwrap(), "test_a/T");
        assert_eq!(selected("pytest -k add").unwrap(), "**/*add*");
        assert_eq!([selected("pytest -m slow"), selected("python a.py")], [None, None]);
    }
}
