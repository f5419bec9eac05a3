//! The checks on a problem's tests themselves.

use std::collections::{BTreeMap, HashSet};

use judge_engine::{Engine, Inputs, Judging, ReferenceRunner, Suite};
use judge_model::{Check, Error, count};
use judge_problem::{Problem, Test};
use rayon::prelude::*;

use crate::Standing::{Failed, Passed, Warning};

/// What is amiss with each test of which something is.
fn faults<'t>(
    engine: &Engine,
    tests: impl IntoParallelIterator<Item = &'t Test>,
    fault: impl Fn(&Test) -> Result<Option<String>, Error> + Sync,
) -> Result<Vec<String>, Error> {
    tests
        .into_par_iter()
        .filter_map(|test| engine.context.cancel.check().and_then(|()| fault(test)).transpose())
        .collect()
}

/// Why each test that is illegal is: for the whole problem, or else for one of its groups in the suite.
pub(crate) fn illegal(
    engine: &Engine,
    problem: &Problem,
    inputs: &Inputs,
    tests: &[Test],
    suite: Option<&Suite>,
) -> Result<Vec<String>, Error> {
    let mut narrowed = Vec::new();
    for (group, part) in problem.scoring.groups.iter().zip(suite.map_or(&[][..], |suite| suite.scheme.groups())) {
        let names = HashSet::<&str>::from_iter(part.tests.iter().map(|at| &*tests[*at].name));
        narrowed
            .extend(problem.narrowed_to(group)?.and_then(|of_group| of_group.spec).map(|file| (group, file, names)));
    }
    faults(engine, tests, |test| {
        if let Err(why) = inputs.read_with(&test.name, &test.input, Some(test))? {
            return Ok(Some(why));
        }
        for (group, file, _) in narrowed.iter().filter(|(.., names)| names.contains(&*test.name)) {
            if let Err(why) = file.spec.read(&test.input.bytes()?) {
                let key = group.narrowing_keys().join("` or `");
                return Ok(Some(format!(
                    "{} is past the `{key}` of group `{}`: {}",
                    test.name, group.name, why.message
                )));
            }
        }
        Ok(None)
    })
}

pub(crate) fn inputs(
    engine: &Engine,
    problem: &Problem,
    inputs: &Inputs,
    tests: &[Test],
    suite: Option<&Suite>,
) -> Result<Check, Error> {
    if problem.interface.unit_tests.is_some() {
        return Ok(Check::new("inputs", Passed, "none, since these are unit tests"));
    } else if problem.has_implied_spec() {
        return Ok(Check::new(
            "inputs",
            Warning,
            "they fit the signature, and nothing else says what is legal. Add input.spec",
        ));
    } else if !inputs.can_validate() {
        return Ok(Check::new("inputs", Warning, "nothing says what is legal. Add input.spec or a validator"));
    }
    let illegal = illegal(engine, problem, inputs, tests, suite)?;
    let bad = format!("{} illegal, of {}", illegal.len(), tests.len());
    Ok(Check::of("inputs", illegal, Failed, [format!("{} legal", tests.len()), bad]))
}

pub(crate) fn answers(engine: &Engine, problem: &Problem, judging: &Judging) -> Result<Check, Error> {
    let test_runner = judging.test_runner()?;
    if test_runner.is_interactive() {
        return Ok(Check::new("answers", Passed, "none to compare, since the interactor rules"));
    }
    // Without the samples, on which it would refuse a reference that disagrees.
    let Some(solver) = ReferenceRunner::new(engine, &Problem { tests: Vec::new(), ..problem.clone() })? else {
        return Ok(Check::new("answers", Warning, "there is no reference to compare them with"));
    };
    let stored: Vec<&Test> = problem.tests.iter().filter(|test| test.answer.is_some()).collect();
    if stored.is_empty() {
        return Ok(Check::new(
            "answers",
            Warning,
            format!("all come from {}, so nothing confirms it. Add a sample with its answer", solver.name),
        ));
    }
    let wrong = faults(engine, stored.clone(), |test| {
        let objection = solver.objection_to(test, &problem.limits, &test_runner)?;
        Ok(objection.map(|objection| format!("{}: {objection}", test.name)))
    })?;
    let name = judge_files::file_name(solver.name.as_ref());
    let bad = format!("the reference {name} disagrees with {} of {}", wrong.len(), stored.len());
    Ok(Check::of(
        "answers",
        wrong,
        Failed,
        [format!("the reference {name} agrees with {}", count(stored.len(), "stored answer")), bad],
    ))
}

/// One input in several folders is how groups share a test, and how a sample is made to count.
pub(crate) fn duplicates(tests: &[Test]) -> Result<Check, Error> {
    let mut alike: BTreeMap<(&str, &[String], &str), Vec<&str>> = BTreeMap::new();
    let is_grouped = tests.iter().any(|test| test.name.matches('/').count() > 1);
    let is_input_alone =
        |test: &&Test| test.files.is_empty() && test.arguments.expected == judge_problem::Expected::default();
    for test in tests.iter().filter(|test| test.origin != judge_problem::Origin::Generated).filter(is_input_alone) {
        let folder = match test.name.rsplit_once('/') {
            Some((folder, _)) if is_grouped => folder,
            _ => "",
        };
        alike.entry((test.input.hash()?, &test.arguments.program, folder)).or_default().push(&test.name);
    }
    let mut sets: Vec<String> = alike.values().filter(|names| names.len() > 1).map(|names| names.join(" = ")).collect();
    sets.sort();
    let bad = format!("{} in more than one test", count(sets.len(), "input"));
    Ok(Check::of("duplicates", sets, Warning, ["none".into(), bad]))
}

pub(crate) fn bounds(problem: &Problem, tests: &[Test]) -> Result<Check, Error> {
    if problem.interface.unit_tests.is_some() {
        return Ok(Check::new("bounds", Passed, "none, since these are unit tests"));
    }
    let Some(file) = problem.spec.as_ref().filter(|file| !file.is_implied) else {
        return Ok(Check::new("bounds", Warning, "there is no input.spec to take them from"));
    };
    let mut unreached = file.spec.bounds();
    let total = unreached.len();
    for test in tests {
        if !unreached.is_empty()
            && let Ok(reading) = file.spec.read(&test.input.bytes()?)
        {
            unreached.retain(|bound| !bound.is_reached_by(&reading.input));
        }
    }
    let line = |offset: usize| 1 + file.text[..offset].matches('\n').count();
    let details: Vec<String> = unreached
        .iter()
        .map(|bound| format!("{}:{}: no test has {}", file.path.display(), line(bound.span.start), bound.text))
        .collect();
    let reached =
        format!("the tests reach {} of the spec's {}", total - details.len(), judge_model::count(total, "bound"));
    Ok(Check::of("bounds", details, Warning, [reached.clone(), reached]))
}
