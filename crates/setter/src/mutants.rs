//! Measures a suite by the small edits of a right program that it stops.

use std::collections::VecDeque;
use std::time::Duration;

use judge_engine::{Built, Engine, ReferenceRunner, Source, Suite, Variants};
use judge_explain::{Example, Screen};
use judge_model::{Added, Error, Mutation, Survivor, Verdict};
use judge_problem::{Problem, Reference, Test};
use judge_search::{Options, SearchSetup};
use judge_syntax::Rank;
use rayon::prelude::*;

use crate::strengthen::{add_test, for_new_tests};

/// Of more mutants than this, some are taken at even steps.
const MOST: usize = 600;

/// How the survivors are searched, and whether the inputs that are found become tests.
pub struct Mutating<'a> {
    pub time: Duration,
    pub seed: u64,
    pub maxima: &'a [(String, i128)],
    pub strengthen: bool,
}

/// The reference if it is source that can be edited, and otherwise an accepted submission. Those with headers run soonest, being native code that is quick to build.
fn subject(engine: &Engine, problem: &Problem) -> Result<Source, Error> {
    let reference = problem.reference.iter().filter_map(|own| {
        if let Reference::Program(tool) = own { engine.tool_source("reference", tool).ok() } else { None }
    });
    let accepted = problem.submissions.iter().filter(|own| own.is_accepted());
    let mut accepted: Vec<Source> =
        accepted.filter_map(|own| Source::of_code(&own.code, &engine.languages, &engine.include).ok()).collect();
    accepted.sort_by_key(|own| own.language.headers().is_none());
    let can_be_edited =
        |own: &Source| own.language.twins().is_some() && engine.toolchains.seems_installed(&own.language);
    reference
        .chain(accepted)
        .find(can_be_edited)
        .filter(|_| problem.interactor.is_none() && problem.makes_inputs())
        .ok_or_else(|| {
            let titles = engine.languages.titles(|language| language.twins().is_some(), "or");
            let needs = format!(
                "a spec or a generator, no interactor, and a reference or an accepted submission as source in {titles}"
            );
            Error::usage("usage", format!("--mutants cannot measure `{}`. It needs {needs}", problem.name))
        })
}

pub fn mutate(engine: &Engine, problem: &Problem, how: &Mutating<'_>) -> Result<(Mutation, Vec<Added>), Error> {
    let mut problem = problem.clone();
    problem.promote_accepted();
    let (problem, source) = (&problem, subject(engine, &problem)?);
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
        let attempt = setup.test_runner().try_fairly(&program, test, &problem.limits)?;
        let time = (attempt.run.cpu * 10 + Duration::from_millis(200)).min(attempt.run.limits.time);
        if attempt.verdict == Verdict::AC {
            Ok(Example { test: test.clone(), time })
        } else {
            Err(unfit(&format!("fails {}", test.name)))
        }
    };
    let mut examples: Vec<Example> =
        Suite::new(engine, problem)?.tests.par_iter().map(example).collect::<Result<_, _>>()?;
    examples.sort_by_key(|own| own.test.input.len());
    if let Some(finding) = setup.stress(&program, &options)?.findings.first() {
        return Err(unfit(&format!("gets {} on {}", finding.attempt.verdict, finding.size)));
    }

    let screen = Screen { variants: &variants, setup: &setup };
    let mut edits: VecDeque<_> = edits.iter().step_by(edits.len().div_ceil(MOST).max(1)).cloned().collect();
    let mut mutation = Mutation { file: source.name.clone(), stopped: 0, survivors: Vec::new(), alike: 0, share: None };
    let mut added = Vec::new();
    while !edits.is_empty() {
        engine.context.stage(format!("trying the mutants of {}", source.name), None);
        let mutants = screen.build_next(&mut edits)?;
        let known = examples.len();
        // A mutant that has passed is built as a submission would be. One that then does not compile is no mutant.
        let outcome = |mutant| {
            screen
                .first_failure(mutant, &examples)?
                .map_or_else(|| variants.build_alone(&mutant.edit).map(Some), |_| Ok(None))
        };
        let outcomes: Vec<_> = mutants.par_iter().with_max_len(1).map(outcome).collect::<Result<_, Error>>()?;
        mutation.stopped += outcomes.iter().filter(|own| own.is_none()).count();
        for (mutant, survivor) in mutants.iter().zip(outcomes).filter_map(|(mutant, own)| Some((mutant, own??))) {
            if screen.first_failure(mutant, &examples[known..])?.is_some() {
                mutation.stopped += 1;
                continue;
            }
            let line = mutant.edit.line;
            engine.context.stage(format!("a mutant of line {line}:"), None);
            let found = setup.stress(&survivor, &options)?.findings.into_iter().find(|own| !own.unstable);
            engine.context.cancel.check()?;
            let code = mutant.edit.apply(&text).lines().nth(line - 1).unwrap_or_default().trim().to_owned();
            match (found, ReferenceRunner::new(engine, problem)?.filter(|_| how.strengthen)) {
                (None, _) => mutation.alike += 1,
                (Some(finding), Some(solver)) => {
                    let (test, new) = add_test(
                        engine,
                        problem,
                        &solver,
                        "mutant",
                        format!("a mutant of line {line}"),
                        finding,
                        None,
                    )?;
                    examples.push(example(&test)?);
                    added.push(new);
                    mutation.stopped += 1;
                }
                (Some(finding), None) => mutation.survivors.push(Survivor {
                    line,
                    code,
                    verdict: finding.attempt.verdict,
                    size: finding.size,
                }),
            }
        }
    }
    let counted = mutation.stopped + mutation.survivors.len();
    mutation.share = (counted > 0).then(|| mutation.stopped as f64 / counted as f64);
    Ok((mutation, added))
}
