//! Measures a suite by the small edits of a right program that it stops.

use std::collections::VecDeque;
use std::time::Duration;

use judge_engine::{Built, Engine, Mutant, Program, ReferenceRunner, Source, Suite, Variants};
use judge_explain::{Example, Screen};
use judge_model::{Added, Error, Mutation, Survivor, Verdict};
use judge_problem::{Problem, Reference, Test};
use judge_search::{Options, SearchSetup};
use judge_syntax::Rank;
use rayon::prelude::*;

use crate::strengthen::{add_test, for_new_tests};

/// Of more mutants than this, some are taken at even steps.
const MOST: usize = 600;

/// A mutant may take this many times as long as the program did on a test, and this much longer still. It is generous,
/// since a mutant that is stopped for time counts in the suite's favour.
const SLOWER: u32 = 10;
const SPARE: Duration = Duration::from_millis(200);

/// How the survivors are searched, and whether the inputs that are found become tests.
pub struct Mutating<'a> {
    pub time: Duration,
    pub seed: u64,
    pub maxima: &'a [(String, i128)],
    pub strengthen: bool,
}

/// What the tests make of a mutant.
enum Fate {
    Stopped,
    Uncompilable,
    Passed(Box<Program>),
}

impl Fate {
    /// A mutant that has passed is built as a submission would be. One that then does not compile is no mutant.
    fn of(mutant: &Mutant, screen: &Screen<'_>, examples: &[Example]) -> Result<Self, Error> {
        if screen.first_failure(mutant, examples)?.is_some() {
            return Ok(Self::Stopped);
        }
        Ok(match screen.variants.build_alone(&mutant.edit)? {
            Some(program) => Self::Passed(program.into()),
            None => Self::Uncompilable,
        })
    }
}

/// The reference if it is source that can be edited, and otherwise an accepted submission.
/// Those with headers run soonest, being native code that is quick to build.
fn subject(engine: &Engine, problem: &Problem) -> Result<Source, Error> {
    let reference = match &problem.reference {
        Some(Reference::Program(tool)) => engine.tool_source("reference", tool).ok(),
        _ => None,
    };
    let accepted = problem.submissions.iter().filter(|submission| submission.is_accepted());
    let mut accepted: Vec<Source> = accepted
        .filter_map(|submission| Source::of_code(&submission.code, &engine.languages, &engine.include).ok())
        .collect();
    accepted.sort_by_key(|source| source.language.headers().is_none());
    let can_be_edited =
        |source: &Source| source.language.twins().is_some() && engine.toolchains.seems_installed(&source.language);
    let can_be_searched = problem.interactor.is_none() && problem.makes_inputs();
    if can_be_searched && let Some(source) = reference.into_iter().chain(accepted).find(can_be_edited) {
        return Ok(source);
    }
    let titles = engine.languages.titles(|language| language.twins().is_some(), "or");
    let needs = format!(
        "a spec or a generator, no interactor, and a reference or an accepted submission as source in {titles}"
    );
    Err(Error::usage("usage", format!("--mutants cannot measure `{}`. It needs {needs}", problem.name)))
}

pub fn mutate(engine: &Engine, problem: &Problem, how: &Mutating<'_>) -> Result<(Mutation, Vec<Added>), Error> {
    let mut problem = problem.clone();
    problem.promote_accepted();
    let problem = &problem;
    let source = subject(engine, problem)?;
    let unfit =
        |why: &str| Error::problem(format!("{} {why}, so its mutants would show nothing. Fix that first", source.name));
    let Built::Program(program) = engine.build_for(problem, &source)? else { return Err(unfit("does not compile")) };
    let setup = SearchSetup::new(engine, &for_new_tests(problem, how.maxima, None)?)?;
    let text = source.text();
    let variants = Variants::new(&source, &program, problem).ok_or_else(|| unfit("cannot be edited"))?;
    let lines = (1..=text.lines().count()).collect();
    let edits = variants.syntax().edits(lines, Rank::Token, &[]).map_err(|why| unfit(&why.to_string()))?;
    let options = Options { first: true, ..crate::search_options(how.seed, how.time) };
    let example = |test: &Test| {
        let checked_run = setup.test_runner().try_fairly(&program, test, &problem.limits)?;
        let time = (checked_run.run.cpu * SLOWER + SPARE).min(checked_run.run.limits.time);
        if checked_run.verdict == Verdict::AC {
            Ok(Example { test: test.clone(), time })
        } else {
            Err(unfit(&format!("fails {}", test.name)))
        }
    };
    let mut examples: Vec<Example> =
        Suite::new(engine, problem)?.tests.par_iter().map(example).collect::<Result<_, _>>()?;
    examples.sort_by_key(|example| example.test.input.len());
    if let Some(finding) = setup.stress(&program, &options)?.findings.first() {
        return Err(unfit(&format!("gets {} on {}", finding.checked_run.verdict, finding.size)));
    }

    let screen = Screen { variants: &variants, setup: &setup };
    let mut edits: VecDeque<_> = edits.iter().step_by(edits.len().div_ceil(MOST).max(1)).cloned().collect();
    let mut mutation = Mutation { file: source.name.clone(), stopped: 0, survivors: Vec::new(), alike: 0, share: None };
    let mut added = Vec::new();
    while !edits.is_empty() {
        engine.context.stage(format!("trying the mutants of {}", source.name), None);
        let mutants = screen.build_next(&mut edits, None)?;
        let known = examples.len();
        let fate = |mutant| Fate::of(mutant, &screen, &examples);
        let fates: Vec<Fate> = mutants.par_iter().with_max_len(1).map(fate).collect::<Result<_, Error>>()?;
        mutation.stopped += fates.iter().filter(|fate| matches!(fate, Fate::Stopped)).count();
        for (mutant, fate) in mutants.iter().zip(fates) {
            let Fate::Passed(survivor) = fate else { continue };
            if screen.first_failure(mutant, &examples[known..])?.is_some() {
                mutation.stopped += 1;
                continue;
            }
            let line = mutant.edit.line;
            engine.context.stage(format!("a mutant of line {line}:"), None);
            let found = setup.stress(&survivor, &options)?.findings.into_iter().find(|finding| !finding.unstable);
            engine.context.cancel.check()?;
            let code = mutant.edit.apply(&text).lines().nth(line - 1).unwrap_or_default().trim().to_owned();
            match (found, ReferenceRunner::new(engine, problem)?) {
                (None, _) => mutation.alike += 1,
                (Some(finding), Some(solver)) if how.strengthen => {
                    let against = format!("a mutant of line {line}");
                    let (test, new) = add_test(engine, problem, &solver, "mutant", against, finding, None)?;
                    examples.push(example(&test)?);
                    added.push(new);
                    mutation.stopped += 1;
                }
                (Some(finding), _) => mutation.survivors.push(Survivor {
                    line,
                    code,
                    verdict: finding.checked_run.verdict,
                    size: finding.size,
                }),
            }
        }
    }
    let counted = mutation.stopped + mutation.survivors.len();
    mutation.share = (counted > 0).then(|| mutation.stopped as f64 / counted as f64);
    Ok((mutation, added))
}
