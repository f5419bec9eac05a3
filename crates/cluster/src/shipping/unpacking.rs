//! The worker's side, which takes nothing on trust.

use std::collections::BTreeMap;
use std::time::Duration;

use judge_engine::{Engine, Source};
use judge_files::inner_path;
use judge_languages::{Allowance, RuleSettings};
use judge_model::{Blob, Bytes, Error, Files, Key, Limits, Time};
use judge_problem::{Checker, Code, JuryProgram, Problem, Reference, SpecFile, Test, Tool};

use super::{
    Hashes, ShippedCode, ShippedJuryProgram, ShippedProblem, ShippedRules, ShippedSearch, ShippedSpec, ShippedTest,
};
use crate::depot::Missing;

/// The most that `judge.toml` can say.
const LONGEST: Duration = Duration::from_secs(86_400);
const LARGEST: u64 = 1 << 41;

pub(crate) struct Unpacker<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) fetch: &'a dyn Fn(&str) -> Result<Blob, Missing>,
}

fn refuse<T>(why: String) -> Result<T, Missing> {
    Err(Error::problem(format!("the job is refused: {why}")).into())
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
            flags: code.flags.clone(),
            verbatim: true,
            project: code.project,
            may_be_project: false,
        })
    }

    pub(crate) fn source(&self, code: &ShippedCode) -> Result<Source, Missing> {
        Ok(Source::of_code(&self.code(code)?, &self.engine.languages, &[])?)
    }

    fn jury_program(&self, (code, convention): &ShippedJuryProgram) -> Result<JuryProgram, Missing> {
        Ok(JuryProgram { tool: Tool::Code(self.code(code)?), convention: *convention })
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
            let memory = memory.map(|(times, plus)| Allowance { times, plus: Bytes(plus) });
            (language, RuleSettings { build_flags, run_flags, time, memory })
        };
        self.engine.languages.adopt_rules(&name, shipped.into_iter().map(settings).collect());
        Ok(name)
    }

    fn add_search(&self, search: ShippedSearch, problem: &mut Problem) -> Result<(), Missing> {
        let tool = |code: &ShippedCode| self.code(code).map(Tool::Code);
        if let Some(ShippedSpec { name, text, maxima, is_implied }) = search.spec {
            let file = SpecFile::parse(name.as_ref(), text, &maxima).map_err(Error::from)?;
            if let Some(external) =
                file.spec.externals().iter().find(|external| !search.externals.contains_key(&external.file))
            {
                return refuse(format!("its spec names {}, which it does not bring", external.file));
            }
            problem.spec = Some(SpecFile { is_implied, ..file }.into());
        }
        problem.externals = search
            .externals
            .iter()
            .map(|(name, code)| Ok((name.clone(), tool(code)?)))
            .collect::<Result<_, Missing>>()?;
        problem.validators =
            search.validators.iter().map(|validator| self.jury_program(validator)).collect::<Result<_, _>>()?;
        // Their names only label messages.
        let script = |(name, hash): (String, String)| Ok((name, (self.fetch)(&hash)?));
        problem.checktestdata = search.checktestdata.into_iter().map(script).collect::<Result<_, Missing>>()?;
        problem.generators =
            search.generator.iter().chain(&search.further_generators).map(tool).collect::<Result<_, _>>()?;
        problem.accepted = search.accepted.iter().map(tool).collect::<Result<_, _>>()?;
        problem.maxima = search.maxima;
        problem.reference = match &search.reference {
            Some(code) => Some(Reference::Program(tool(code)?)),
            None => search.builtin_reference.map(Reference::Builtin),
        };
        Ok(())
    }

    /// The problem's tests are its whole suite.
    pub(crate) fn problem(&self, hash: &str) -> Result<Problem, Missing> {
        let read = serde_json::from_slice((self.fetch)(hash)?.bytes().map_err(Error::from)?.as_ref());
        let shipped: ShippedProblem = read.or_else(|error| refuse(format!("its problem cannot be read: {error}")))?;
        let test = |ShippedTest { name, origin, input, answer, answer_was_tidied, shape, arguments, files, writes }| {
            Ok(Test {
                files: self.files(&files)?,
                writes: self.files(&writes)?,
                answer_was_tidied,
                shape,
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
            checker_limits: shipped
                .checker_limits
                .filter(|limits| limits.time <= LONGEST && limits.memory.max(limits.output) <= LARGEST),
            checker: match &shipped.checker {
                Some(checker) => Checker::Custom(self.jury_program(checker)?),
                None => Checker::Builtin(shipped.comparison),
            },
            interactor: shipped.interactor.as_ref().map(|interactor| self.jury_program(interactor)).transpose()?,
            included: shipped
                .included
                .iter()
                .map(|(language, files)| Ok((language.clone(), self.files(files)?)))
                .collect::<Result<_, Missing>>()?,
            tests: shipped.tests.into_iter().map(test).collect::<Result<_, Missing>>()?,
            arguments: shipped.arguments,
            seed: shipped.seed,
            interface: shipped.interface,
            ..Problem::named(&shipped.name)
        };
        self.add_search(shipped.search, &mut problem)?;
        Ok(problem)
    }
}
