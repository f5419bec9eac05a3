//! The grader's side.

use std::collections::BTreeMap;
use std::sync::Arc;

use judge_engine::{Engine, Source, externals};
use judge_files::path_text;
use judge_languages::RuleSettings;
use judge_model::{Blob, Error, Files};
use judge_problem::{Checker, Code, Comparison, JuryProgram, Problem, Reference, Test, Tool};

use super::{
    Hashes, ShippedCode, ShippedJuryProgram, ShippedProblem, ShippedRules, ShippedSearch, ShippedSpec, ShippedTest,
};
use crate::abilities::{Abilities, ability};

/// A [`ShippedProblem`] by its hash, and the languages that a worker needs to judge it and to search it.
#[derive(Clone)]
pub(crate) struct Packed {
    pub(crate) hash: String,
    pub(crate) needs: Abilities,
    pub(crate) search_needs: Abilities,
}

/// What the workers will do with a problem, and so how much of it they need.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Judging,
    JudgingAndSearching,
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
        let Code { name, files, compiled, flags, project, .. } = source.code();
        Ok(ShippedCode {
            name,
            language: source.language.name.clone(),
            files: self.files(&files)?,
            compiled,
            flags,
            project,
        })
    }

    fn tool(&mut self, tool: &Tool) -> Result<ShippedCode, Error> {
        self.source(&self.engine.tool_source("program", tool)?)
    }

    fn jury_program(&mut self, jury_program: &JuryProgram) -> Result<ShippedJuryProgram, Error> {
        Ok((self.tool(&jury_program.tool)?, jury_program.convention))
    }

    fn search(&mut self, problem: &Problem) -> Result<ShippedSearch, Error> {
        let (reference, builtin_reference) = match &problem.reference {
            Some(Reference::Program(tool)) => (Some(self.tool(tool)?), None),
            Some(Reference::Builtin(name)) => (None, Some(name.clone())),
            None => (None, None),
        };
        Ok(ShippedSearch {
            spec: problem.spec.as_ref().map(|file| ShippedSpec {
                name: path_text(&file.path),
                text: file.text.clone(),
                maxima: file.maxima.clone(),
                is_implied: file.is_implied,
            }),
            externals: externals(problem)?
                .into_iter()
                .map(|(name, tool)| Ok((name, self.tool(&tool)?)))
                .collect::<Result<_, Error>>()?,
            validators: problem
                .validators
                .iter()
                .map(|validator| self.jury_program(validator))
                .collect::<Result<_, _>>()?,
            checktestdata: self.files(&problem.checktestdata)?,
            generator: problem.generators.first().map(|tool| self.tool(tool)).transpose()?,
            further_generators: problem
                .generators
                .iter()
                .skip(1)
                .map(|tool| self.tool(tool))
                .collect::<Result<_, _>>()?,
            accepted: problem.accepted.iter().map(|tool| self.tool(tool)).collect::<Result<_, _>>()?,
            maxima: problem.maxima.clone(),
            reference,
            builtin_reference,
        })
    }

    /// A search never changes a grade, not even by failing.
    fn search_or_warn(&mut self, problem: &Problem) -> ShippedSearch {
        self.search(problem).unwrap_or_else(|error| {
            self.engine.context.warn(format!("`{}` cannot be searched for counterexamples: {error}", problem.name));
            ShippedSearch::default()
        })
    }

    fn rules(&self, problem: &Problem, language: &str) -> Result<(String, ShippedRules), Error> {
        let RuleSettings { build_flags, run_flags, time, memory } =
            self.engine.languages.rules(&problem.rules, language)?;
        let time = time.map(|more| (more.times, more.plus.0));
        let memory = memory.map(|more| (more.times, more.plus.0));
        Ok((language.into(), ShippedRules { build_flags, run_flags, time, memory }))
    }

    fn test(&mut self, test: &Test) -> Result<ShippedTest, Error> {
        let Test { name, origin, input, answer, answer_was_tidied, shape, arguments, files, writes } = test;
        Ok(ShippedTest {
            name: name.clone(),
            origin: *origin,
            input: self.blob(input)?,
            answer: answer.as_ref().map(|answer| self.blob(answer)).transpose()?,
            answer_was_tidied: *answer_was_tidied,
            shape: shape.clone(),
            files: self.files(files)?,
            writes: self.files(writes)?,
            arguments: Arc::clone(arguments),
        })
    }

    /// What a worker needs to build these programs.
    fn abilities<'c>(&self, programs: impl Iterator<Item = &'c ShippedCode>) -> Result<Abilities, Error> {
        programs.map(|code| Ok(ability(&*self.engine.languages.named(&code.language)?))).collect()
    }

    pub(crate) fn problem(&mut self, problem: &Problem, tests: &[Test], purpose: Purpose) -> Result<Packed, Error> {
        let languages = &self.engine.languages;
        let (comparison, checker) = match &problem.checker {
            Checker::Builtin(comparison) => (comparison.clone(), None),
            Checker::Custom(jury_program) => (Comparison::default(), Some(self.jury_program(jury_program)?)),
        };
        let shipped = ShippedProblem {
            tests: tests.iter().map(|test| self.test(test)).collect::<Result<_, _>>()?,
            name: problem.name.clone(),
            limits: problem.limits,
            checker_limits: problem.checker_limits,
            rules: languages.all().map(|language| self.rules(problem, &language.name)).collect::<Result<_, _>>()?,
            interface: problem.interface.clone(),
            comparison,
            checker,
            interactor: problem.interactor.as_ref().map(|jury_program| self.jury_program(jury_program)).transpose()?,
            included: problem
                .included
                .iter()
                .map(|(language, files)| Ok((language.clone(), self.files(files)?)))
                .collect::<Result<_, Error>>()?,
            arguments: Arc::clone(&problem.arguments),
            seed: problem.seed,
            search: match purpose {
                Purpose::Judging => ShippedSearch::default(),
                Purpose::JudgingAndSearching => self.search_or_warn(problem),
            },
        };

        let ShippedSearch { externals, validators, generator, further_generators, reference, .. } = &shipped.search;
        let for_judging = shipped.checker.iter().chain(&shipped.interactor).map(|(code, _)| code);
        let for_searching = validators
            .iter()
            .map(|(code, _)| code)
            .chain(externals.values())
            .chain(generator)
            .chain(further_generators)
            .chain(reference);
        Ok(Packed {
            hash: self.blob(&Blob::from_bytes(serde_json::to_vec(&shipped).unwrap_or_default()))?,
            needs: self.abilities(for_judging)?,
            search_needs: self.abilities(for_searching)?,
        })
    }
}
