//! Problems and programs with their content replaced by hashes, and back again.
//!
//! Nothing here can name a file, a command or a sandbox of the worker's. Unpacking checks what is left:
//! paths within a program, and numbers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use judge_engine::{Engine, Error, Source};
use judge_files::{Blob, Key, inner_path, path_text};
use judge_problem::{
    Allowance, Arbiter, Arguments, Bytes, Checker, Code, Comparison, Convention, Files, Limits, Origin, Problem,
    Reference, RuleSettings, SpecFile, Test, Time, Tool,
};
use serde::{Deserialize, Serialize};

use crate::depot::Missing;
use crate::messages::{Abilities, ability};

/// The most that `judge.toml` can say.
const LONGEST: Duration = Duration::from_secs(86_400);
const LARGEST: u64 = 1 << 41;

type Hashes = BTreeMap<String, String>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ShippedCode {
    name: String,
    language: String,
    files: Hashes,
    compiled: Vec<String>,
}

type ShippedArbiter = (ShippedCode, Option<Convention>);

#[derive(Serialize, Deserialize)]
struct ShippedTest {
    name: String,
    origin: Origin,
    input: String,
    answer: Option<String>,
    arguments: Arc<Arguments>,
}

#[derive(Serialize, Deserialize)]
struct ShippedRules {
    build_flags: Option<Vec<String>>,
    run_flags: Option<Vec<String>>,
    time: Option<(f64, Duration)>,
    memory: Option<(f64, u64)>,
}

/// What only the search for a counterexample needs.
#[derive(Default, Serialize, Deserialize)]
struct ShippedSearch {
    /// Its name, its text and its maxima.
    spec: Option<(String, String, Vec<(String, String)>)>,
    externals: BTreeMap<String, ShippedCode>,
    validators: Vec<ShippedArbiter>,
    generator: Option<ShippedCode>,
    reference: Option<ShippedCode>,
    builtin_reference: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ShippedProblem {
    name: String,
    limits: Limits,
    rules: BTreeMap<String, ShippedRules>,
    comparison: Comparison,
    checker: Option<ShippedArbiter>,
    interactor: Option<ShippedArbiter>,
    included: BTreeMap<String, Hashes>,
    tests: Vec<ShippedTest>,
    arguments: Arc<Arguments>,
    seed: u64,
    search: ShippedSearch,
}

/// Gathers the content that what it packs refers to.
pub(crate) struct Packer<'e> {
    pub(crate) engine: &'e Engine,
    pub(crate) contents: BTreeMap<String, Blob>,
}

impl Packer<'_> {
    pub(crate) fn blob(&mut self, content: &Blob) -> Result<String, Error> {
        let hash = content.hash()?.to_owned();
        self.contents.insert(hash.clone(), content.clone());
        Ok(hash)
    }

    fn files(&mut self, files: &Files) -> Result<Hashes, Error> {
        files.iter().map(|(path, content)| Ok((path.clone(), self.blob(content)?))).collect()
    }

    pub(crate) fn source(&mut self, source: &Source) -> Result<ShippedCode, Error> {
        let Code { name, files, compiled, .. } = source.code();
        Ok(ShippedCode { name, language: source.language.name.clone(), files: self.files(&files)?, compiled })
    }

    fn tool(&mut self, tool: &Tool) -> Result<ShippedCode, Error> {
        self.source(&self.engine.tool_source("program", tool)?)
    }

    fn arbiter(&mut self, arbiter: &Arbiter) -> Result<ShippedArbiter, Error> {
        Ok((self.tool(&arbiter.tool)?, arbiter.convention))
    }

    fn search(&mut self, problem: &Problem) -> Result<ShippedSearch, Error> {
        let maxima =
            |file: &SpecFile| file.maxima.iter().map(|(name, most)| (name.clone(), most.to_string())).collect();
        let (reference, builtin_reference) = match &problem.reference {
            Some(Reference::Program(tool)) => (Some(self.tool(tool)?), None),
            Some(Reference::Builtin(name)) => (None, Some(name.clone())),
            None => (None, None),
        };
        Ok(ShippedSearch {
            spec: problem.spec.as_ref().map(|file| (path_text(&file.path), file.text.clone(), maxima(file))),
            externals: self
                .engine
                .externals(problem)?
                .into_iter()
                .map(|(name, tool)| Ok((name, self.tool(&tool)?)))
                .collect::<Result<_, Error>>()?,
            validators: problem.validators.iter().map(|validator| self.arbiter(validator)).collect::<Result<_, _>>()?,
            generator: problem.generator.as_ref().map(|tool| self.tool(tool)).transpose()?,
            reference,
            builtin_reference,
        })
    }

    /// Returns the hash of the whole, and the languages that a worker needs for it.
    pub(crate) fn problem(
        &mut self,
        problem: &Problem,
        tests: &[Test],
        searched: bool,
    ) -> Result<(String, Abilities), Error> {
        let languages = &self.engine.languages;
        let rules = |name: &str| -> Result<(String, ShippedRules), Error> {
            let RuleSettings { build_flags, run_flags, time, memory } = languages.rules(&problem.rules, name)?;
            let (time, memory) =
                (time.map(|more| (more.times, more.plus.0)), memory.map(|more| (more.times, more.plus.0)));
            Ok((name.into(), ShippedRules { build_flags, run_flags, time, memory }))
        };
        let (comparison, checker) = match &problem.checker {
            Checker::Builtin(comparison) => (comparison.clone(), None),
            Checker::Custom(arbiter) => (Comparison::default(), Some(self.arbiter(arbiter)?)),
        };
        let mut test = |Test { name, origin, input, answer, arguments }: &Test| -> Result<ShippedTest, Error> {
            let (input, answer) = (self.blob(input)?, answer.as_ref().map(|answer| self.blob(answer)).transpose()?);
            Ok(ShippedTest { name: name.clone(), origin: *origin, input, answer, arguments: Arc::clone(arguments) })
        };
        let shipped = ShippedProblem {
            tests: tests.iter().map(&mut test).collect::<Result<_, _>>()?,
            name: problem.name.clone(),
            limits: problem.limits,
            rules: languages.all().map(|language| rules(&language.name)).collect::<Result<_, _>>()?,
            comparison,
            checker,
            interactor: problem.interactor.as_ref().map(|arbiter| self.arbiter(arbiter)).transpose()?,
            included: problem
                .included
                .iter()
                .map(|(language, files)| Ok((language.clone(), self.files(files)?)))
                .collect::<Result<_, Error>>()?,
            arguments: Arc::clone(&problem.arguments),
            seed: problem.seed,
            // A search never changes a grade, so one that cannot be made is only reported, by the worker.
            search: if searched { self.search(problem).unwrap_or_default() } else { ShippedSearch::default() },
        };
        let needs = shipped
            .checker
            .iter()
            .chain(&shipped.interactor)
            .map(|(code, _)| languages.named(&code.language).map(|language| ability(&language)));
        let needs = needs.collect::<Result<_, _>>()?;
        Ok((self.blob(&Blob::from_bytes(serde_json::to_vec(&shipped).unwrap_or_default()))?, needs))
    }
}

pub(crate) struct Unpacker<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) fetch: &'a dyn Fn(&str) -> Result<Blob, Missing>,
}

fn refuse<T>(why: String) -> Result<T, Missing> {
    Err(Error::Judge(format!("the job is refused: {why}")).into())
}

impl Unpacker<'_> {
    fn files(&self, hashes: &Hashes) -> Result<Files, Missing> {
        let file = |(path, hash): (&String, &String)| match inner_path(path) {
            Some(inner) if inner == *path && !path.is_empty() => Ok((inner, (self.fetch)(hash)?)),
            _ => refuse(format!("it names the path {path}, which is not inside a program")),
        };
        hashes.iter().map(file).collect()
    }

    fn code(&self, code: &ShippedCode) -> Result<Code, Missing> {
        Ok(Code {
            name: code.name.clone(),
            files: self.files(&code.files)?,
            compiled: code.compiled.clone(),
            language: Some(code.language.clone()),
        })
    }

    pub(crate) fn source(&self, code: &ShippedCode) -> Result<Source, Missing> {
        Ok(Source::of_code(&self.code(code)?, &self.engine.languages, &[])?)
    }

    fn arbiter(&self, (code, convention): &ShippedArbiter) -> Result<Arbiter, Missing> {
        Ok(Arbiter { tool: Tool::Code(self.code(code)?), convention: *convention })
    }

    /// Returns the name under which the engine now knows the rules.
    fn rules(&self, shipped: BTreeMap<String, ShippedRules>, limits: &Limits) -> Result<String, Missing> {
        let is_factor = |times: f64| (0.01..=100.0).contains(&times);
        let is_sane = |rules: &ShippedRules| {
            rules.time.is_none_or(|(times, plus)| is_factor(times) && plus <= LONGEST)
                && rules.memory.is_none_or(|(times, plus)| is_factor(times) && plus <= LARGEST)
        };
        if limits.time.is_zero()
            || limits.time > LONGEST
            || limits.memory.max(limits.output) > LARGEST
            || !shipped.values().all(is_sane)
        {
            return refuse("its limits are out of range".into());
        }
        let name = Key::default().with(serde_json::to_vec(&shipped).unwrap_or_default()).name();
        let settings = |(language, ShippedRules { build_flags, run_flags, time, memory })| {
            let time = time.map(|(times, plus)| Allowance { times, plus: Time(plus) });
            (
                language,
                RuleSettings {
                    build_flags,
                    run_flags,
                    time,
                    memory: memory.map(|(times, plus)| Allowance { times, plus: Bytes(plus) }),
                },
            )
        };
        self.engine.languages.adopt_rules(&name, shipped.into_iter().map(settings).collect());
        Ok(name)
    }

    fn add_search(&self, search: ShippedSearch, problem: &mut Problem) -> Result<(), Missing> {
        let tool = |code: &ShippedCode| self.code(code).map(Tool::Code);
        if let Some((name, text, maxima)) = search.spec {
            let maxima: Vec<(String, i128)> =
                maxima.into_iter().filter_map(|(name, most)| Some((name, most.parse().ok()?))).collect();
            let file = SpecFile::parse(name.as_ref(), text, &maxima).map_err(Error::from)?;
            if let Some(external) =
                file.spec.externals().iter().find(|external| !search.externals.contains_key(&external.file))
            {
                return refuse(format!("its spec names {}, which it does not bring", external.file));
            }
            problem.spec = Some(file.into());
        }
        problem.externals = search
            .externals
            .iter()
            .map(|(name, code)| Ok((name.clone(), tool(code)?)))
            .collect::<Result<_, Missing>>()?;
        problem.validators =
            search.validators.iter().map(|validator| self.arbiter(validator)).collect::<Result<_, _>>()?;
        problem.generator = search.generator.as_ref().map(tool).transpose()?;
        problem.reference = search
            .reference
            .as_ref()
            .map(tool)
            .transpose()?
            .map(Reference::Program)
            .or(search.builtin_reference.map(Reference::Builtin));
        Ok(())
    }

    /// The problem's tests are its whole suite.
    pub(crate) fn problem(&self, hash: &str) -> Result<Problem, Missing> {
        let read = serde_json::from_slice((self.fetch)(hash)?.bytes().map_err(Error::from)?.as_ref());
        let shipped: ShippedProblem = read.or_else(|error| refuse(format!("its problem cannot be read: {error}")))?;
        let test = |ShippedTest { name, origin, input, answer, arguments }| {
            Ok(Test {
                name,
                origin,
                input: (self.fetch)(&input)?,
                answer: answer.as_deref().map(self.fetch).transpose()?,
                arguments,
            })
        };
        let mut problem = Problem {
            rules: self.rules(shipped.rules, &shipped.limits)?,
            limits: shipped.limits,
            checker: shipped
                .checker
                .as_ref()
                .map(|checker| self.arbiter(checker))
                .transpose()?
                .map_or(Checker::Builtin(shipped.comparison), Checker::Custom),
            interactor: shipped.interactor.as_ref().map(|interactor| self.arbiter(interactor)).transpose()?,
            included: shipped
                .included
                .iter()
                .map(|(language, files)| Ok((language.clone(), self.files(files)?)))
                .collect::<Result<_, Missing>>()?,
            tests: shipped.tests.into_iter().map(test).collect::<Result<_, Missing>>()?,
            arguments: shipped.arguments,
            seed: shipped.seed,
            ..Problem::named(&shipped.name)
        };
        self.add_search(shipped.search, &mut problem).map(|()| problem)
    }
}
