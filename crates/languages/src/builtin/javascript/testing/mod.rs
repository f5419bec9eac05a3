//! Jest, Vitest and `node:test`. The scripts beside this file drive them, and `judge-report.cjs` is what they share.

mod packages;
mod stand_ins;

use std::path::Path;
use std::time::Duration;

use judge_model::{CompileError, Error, Files};
use serde_json::{Value, json};

use crate::testing::{
    Assembled, Batch, Harness, Holds, Installed, Launching, ORDER, Outline, Sign, Survey, UnitTesting, Work,
    heard_survey, is_named_as_test, text_blob,
};
use crate::{Job, Workshop, first_match};

pub(super) const UNIT_TESTING: UnitTesting = UnitTesting {
    frameworks: "Jest, Vitest, node:test",
    extensions: &["js", "mjs", "cjs", "jsx", "ts", "tsx"],
    documents: &[],
    manifests: &[packages::MANIFEST],
    settings: r"(?:^|/)(?:package(?:-lock)?\.json|[tj]sconfig[\w.]*\.json|\.(?:babel|swc|npm)rc[\w.]*|(?:babel|jest|vite|vitest|eslint)\.(?:config|setup|workspace)\.\w+|setupTests\.\w+|[^/]*\.snap)$|(?:^|/)__mocks__/",
    holds,
    finds_files_by_name: true,
    takes_flags: false,
    signs: &[
        Sign {
            pattern: r"\basymmetricMatch\b|\bexpect\.(?:anything|any)\(",
            meaning: "may make an object that is equal to everything",
        },
        Sign {
            pattern: r#"\bexpect\.(?:extend|addEqualityTesters)\b|\bglobal(?:This)?(?:\.|\[["'])(?:expect|test|it)\b["'\]]*\s*=[^=]|(?:\bassert|assert(?:/strict)?["']\))(?:\.\w+|\[[^\]]*\])+\s*=[^=]|\bObject\.is\s*=[^=]|jest-matchers|JEST_STATE|__vitest"#,
            meaning: "changes the test framework",
        },
    ],
    skips_at_once: r"^[^{]*\{\s*\w+\.skip\(",
    time_limits: &[(r"(?:jest\.setTimeout\(|\b(?:testT|t)imeout\W{1,4})([\d_]+)", 1)],
    memory_limit: Some(r"--max-old-space-size=(\d+)"),
    outline: Outline { containers: &["statement_block"], filler: ";", mend: std::convert::identity },
    selection,
    harness: &JavaScriptHarness,
};

const DRIVER: [(&str, &str); 7] = [
    ("judge-report.cjs", include_str!("judge-report.cjs")),
    ("judge-jest.cjs", include_str!("judge-jest.cjs")),
    ("judge-jest-listing.cjs", include_str!("judge-jest-listing.cjs")),
    ("judge-node.cjs", include_str!("judge-node.cjs")),
    ("judge-node-hooks.cjs", include_str!("judge-node-hooks.cjs")),
    ("judge-vitest.cjs", include_str!("judge-vitest.cjs")),
    // It imports Vitest, which only a module can.
    (
        "judge-vitest-hooks.mjs",
        "import { beforeEach } from 'vitest';\nimport report from './judge-report.cjs';\nbeforeEach(({ task }) => report.startTask(task));\n",
    ),
];
const JEST: &str = "Jest";
const VITEST: &str = "Vitest";
const NODE: &str = "node:test";

fn holds(path: &str, text: &str) -> Holds {
    let has_tests = first_match(r"(?m)^\s*(?:await )?[xf]?(?:test|it|describe|suite)(?:\.\w+)*\s*[(`]", text).is_some();
    let is_named = is_named_as_test(path) || path.to_lowercase().contains("test") || text.contains(NODE);
    if UNIT_TESTING.is_source(path) && has_tests && is_named { Holds::Tests } else { Holds::NoTests }
}

fn selection(words: &[&str]) -> Option<Vec<String>> {
    let arguments = match words {
        ["npm" | "yarn" | "pnpm", "test" | "t", rest @ ..] | ["npm" | "yarn" | "pnpm", "run", "test", rest @ ..] => {
            rest
        }
        ["npx", "vitest", "run", rest @ ..]
        | ["npx", "jest" | "vitest", rest @ ..]
        | ["jest", rest @ ..]
        | ["node", "--test", rest @ ..] => rest,
        _ => return None,
    };
    let is_plain = |text: &str| first_match(r"^[\w ./:'-]+$", text).is_some() && !text.starts_with('-');
    match Vec::from_iter(
        arguments.iter().copied().filter(|word| !["--", "--verbose", "--silent", "--ci"].contains(word)),
    )[..]
    {
        [] => Some(vec!["*".into()]),
        ["-t" | "--testNamePattern", name] if is_plain(name) => Some(vec![format!("**/*{name}*")]),
        [file] if is_plain(file) => {
            Some(vec![format!("**/*{}*", file.trim_start_matches("./").trim_end_matches(".js"))])
        }
        _ => None,
    }
}

/// The error says what is wrong.
fn framework_of(work: &Work) -> Result<&'static str, String> {
    let tests: String = work.test_files(&UNIT_TESTING).iter().map(|path| work.text(path)).collect();
    let declared = packages::declared(work);
    let script = packages::test_script(work);
    match () {
        _ if tests.contains(NODE) => Ok(NODE),
        _ if first_match(r"\b(?:mocha|jasmine|karma|ava|react-scripts|playwright|cypress)\b", &script).is_some() => {
            Err(format!("`npm test` runs `{script}`, which is none of {}. Give a `command`", UNIT_TESTING.frameworks))
        }
        _ if declared.contains_key("vitest") && !script.contains("jest") => Ok(VITEST),
        _ if declared.contains_key("jest") => Ok(JEST),
        _ => Err("no package.json beside them names `jest` or `vitest`. Add the one that they are for".into()),
    }
}

/// The words after `node` that run a framework on some files.
fn command(
    workshop: &dyn Workshop,
    work: &Work,
    framework: &str,
    files: &[&str],
    filter: Option<String>,
) -> Vec<String> {
    let script = packages::test_script(work);
    let mut command = vec![workshop.runtime()];
    command.extend(first_match(r"--experimental-vm-modules", &script).map(String::from));
    match framework {
        JEST => {
            let options = "node_modules/jest/bin/jest.js --ci --runInBand --watchman=false --coverage=false --bail=0 --forceExit \
                --testLocationInResults --passWithNoTests --cacheDirectory=.judge-cache --reporters=./judge-jest.cjs";
            command.extend(options.split_whitespace().map(String::from));
            for option in ["config", "env", "testEnvironment", "testTimeout"] {
                command.extend(
                    first_match(&format!(r"--{option}[= ](\S+)"), &script).map(|value| format!("--{option}={value}")),
                );
            }
            command.extend(filter.map(|pattern| format!("--testNamePattern={pattern}")));
            command.extend((!files.is_empty()).then(|| "--runTestsByPath".into()));
        }
        VITEST => command.extend(["judge-vitest.cjs".into(), filter.unwrap_or_default()]),
        _ => {
            command.extend(["--require=./judge-node-hooks.cjs", "--test-reporter=./judge-node.cjs"].map(String::from));
            command.extend(filter.map(|pattern| format!("--test-name-pattern={pattern}")));
        }
    }
    command.extend(files.iter().map(|file| format!("./{file}")));
    command
}

fn with_driver(mut files: Files, order: &Value) -> Files {
    files.extend(DRIVER.map(|(name, text)| (name.into(), text_blob(text))));
    files.insert(ORDER.into(), text_blob(order.to_string()));
    files
}

struct JavaScriptHarness;

impl JavaScriptHarness {
    fn list(&self, workshop: &dyn Workshop, work: &Work, framework: &str, files: &Files) -> Result<Survey, Error> {
        let Installed { readable, environment, links, .. } = self.install(workshop, work)?;
        let mut survey = Survey { framework: framework.into(), ..Survey::default() };
        // The other two find their own files, and run them all.
        let test_files = work.test_files(&UNIT_TESTING);
        let runs: Vec<Vec<&str>> = if framework == NODE {
            test_files.iter().map(|file| vec![file.as_str()]).collect()
        } else {
            vec![Vec::new()]
        };
        for paths in runs {
            let workspace = workshop.workspace_with(&with_driver(files.clone(), &json!({ "file": paths.first() })))?;
            for (name, target) in &links {
                workshop.link(target, &workspace.path().join(name))?;
            }
            let mut command = command(workshop, work, framework, &paths, None);
            command.extend((framework == JEST).then(|| "--setupFilesAfterEnv=./judge-jest-listing.cjs".into()));
            let job = Job {
                command,
                workspace: workspace.path(),
                readable: readable.clone(),
                environment: environment.clone(),
            };
            let said = workshop.hear(job)?.text;
            let Survey { tests, failure, .. } = heard_survey(workspace.path(), &said);
            survey
                .tests
                .extend(tests.into_iter().filter(|test| test.places.iter().all(|place| work.is_teachers(&place.file))));
            survey.failure = survey.failure.or(failure);
        }
        Ok(survey)
    }
}

impl Harness for JavaScriptHarness {
    fn survey(&self, workshop: &dyn Workshop, work: &Work) -> Result<Survey, Error> {
        let framework = match framework_of(work) {
            Ok(framework) => framework,
            Err(why) => return Ok(Survey::failed(why)),
        };
        let imports = stand_ins::imports(work);
        let mut files = work.files.clone();
        let (absent, present): (Vec<_>, Vec<_>) = imports.iter().partition(|(path, _)| !work.files.contains_key(*path));
        files.extend(absent.iter().map(|(path, stand_in)| ((*path).clone(), text_blob(*stand_in))));
        let mut survey = self.list(workshop, work, framework, &files)?;
        // A stub may throw where the tests are being defined.
        if survey.failure.is_some() && !present.is_empty() {
            files.extend(present.iter().map(|(path, stand_in)| ((*path).clone(), text_blob(*stand_in))));
            survey = self.list(workshop, work, framework, &files)?;
        }
        survey.wanted = absent.iter().map(|(path, _)| crate::testing::without_extension(path).into()).collect();
        Ok(survey)
    }

    fn build(
        &self,
        _: &dyn Workshop,
        _: &Work,
        _: &Survey,
        _: &Path,
    ) -> Result<Result<Assembled, CompileError>, Error> {
        Ok(Ok(Assembled::default()))
    }

    fn install(&self, workshop: &dyn Workshop, work: &Work) -> Result<Installed, Error> {
        packages::install(workshop, work)
    }

    fn launch(&self, workshop: &dyn Workshop, batch: &Batch<'_>) -> Result<Launching, Error> {
        let framework = batch.survey.framework.as_str();
        // An id is a file, the titles of the suites and of the test, and a number, with this between them.
        let parts: Vec<Vec<&str>> = batch.ids().iter().map(|id| id.split('\u{1f}').collect()).collect();
        let mut files: Vec<&str> = parts.iter().map(|parts| parts[0]).collect();
        files.dedup();
        let name = |parts: &Vec<&str>| {
            let titles = &parts[1..parts.len() - 1];
            let titles = if framework == NODE { &titles[titles.len() - 1..] } else { titles };
            let escape =
                |letter: char| if r"\^$.*+?()[]{}|/".contains(letter) { format!("\\{letter}") } else { letter.into() };
            titles.join(" ").chars().map(escape).collect::<String>()
        };
        let filter = (!batch.is_whole_group())
            .then(|| format!("(?:^| )(?:{})$", Vec::from_iter(parts.iter().map(name)).join("|")));
        let known = Vec::from_iter(batch.survey.tests.iter().map(|test| &test.id));
        let order = json!({ "token": batch.token, "tests": batch.ids(), "known": known, "file": files[0] });
        Ok(Launching {
            command: command(workshop, batch.work, framework, &files, filter),
            files: with_driver(batch.work.files.clone(), &order),
            installed: self.install(workshop, batch.work)?,
            // Babel and Vite start cold.
            start_up: Duration::from_secs(if framework == NODE { 1 } else { 8 }),
            ..Launching::default()
        })
    }
}
