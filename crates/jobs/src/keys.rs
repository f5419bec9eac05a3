//! Names for everything that a result depends on, but for the machine and its toolchain.

use std::time::Duration;

use judge_engine::{Engine, Error, Source};
use judge_files::Key;
use judge_problem::{Problem, Reference, Test};

/// The keys of one assignment.
pub struct Keys {
    /// One for each test of the suite.
    pub tests: Vec<String>,
    /// `None` where there is nothing to make inputs from.
    search: Option<Key>,
}

impl Keys {
    pub fn new(engine: &Engine, problem: &Problem, tests: &[Test]) -> Result<Self, Error> {
        let checker = Key::default().with(problem.checker.to_string());
        let test_key = |test: &Test| -> Result<String, Error> {
            let answer = test.answer.as_ref().map(|answer| answer.hash()).transpose()?;
            Ok(checker.clone().with(test.input.hash()?).with_all(answer).name())
        };
        let tests = tests.iter().map(test_key).collect::<Result<_, _>>()?;
        // A broken reference spoils only the search, and the search will say so.
        let tool = |path| {
            engine
                .tool_source("reference", path)
                .and_then(|source| source.key())
                .map_or(String::new(), |key| key.name())
        };
        let reference = problem.reference.iter().map(|reference| match reference {
            Reference::Builtin(name) => name.clone(),
            Reference::Path(path) => tool(path),
        });
        let spec = problem.spec.iter().map(|file| format!("{:?} {}", file.maxima, file.text));
        let search = checker.with_all(reference).with_all(spec).with_all(problem.generator.as_deref().map(tool));
        Ok(Self { tests, search: problem.makes_inputs().then_some(search) })
    }

    /// For a source as it is built and run for a problem.
    pub fn program(engine: &Engine, problem: &Problem, source: &Source) -> Result<String, Error> {
        let rules = engine.languages.rules(&problem.rules, &source.language.name)?;
        let conditions = format!("{:?} {rules:?} {:?}", source.language.settings, problem.limits);
        Ok(source.key()?.with(conditions).with(env!("CARGO_PKG_VERSION")).name())
    }

    /// `None` if the problem cannot be searched.
    pub fn search(&self, accepted: bool, time: Duration) -> Option<String> {
        Some(self.search.clone()?.with(format!("{accepted} {time:?}")).name())
    }
}
