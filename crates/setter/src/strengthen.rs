//! Adds a test for each submission that should fail and does not.

use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_engine::{Built, Engine, Inputs, Judging, Program, ReferenceRunner, Suite};
use judge_files::path_text;
use judge_model::{Added, Blob, Error, Limits, Resource, Verdict};
use judge_problem::{Expectation, Group, Origin, PackageFormat, Problem, Submission, Test};
use judge_search::{Finding, Options, SearchSetup};

use crate::expectations::any_of;
use crate::trying::{Examination, Thoroughness, try_one, unscored_failure};

/// A slow input is sought that passes the margin by this much more, so that it passes it every time.
const SPARE: f64 = 1.2;

/// The problem's folder, if tests can be added to it.
fn own_folder(problem: &Problem) -> Result<&Path, Error> {
    let why = match (&problem.folder, problem.format) {
        (None, _) => "it has no folder of its own. Give -p with one",
        _ if problem.unpacked.is_some() => "it is a zip. Unpack it first",
        (_, PackageFormat::Polygon) => {
            "Polygon keeps its own list of them. Find inputs with `judge stress`, and add them there"
        }
        (_, PackageFormat::TestcaseAc) => {
            "its tests are drawn from its validator. Find others with `judge stress`, and add them as NAME.in"
        }
        (Some(folder), _) => return Ok(folder),
    };
    Err(Error::usage("usage", format!("--strengthen cannot add tests to `{}`: {why}", problem.name)))
}

/// The folder for a new test: that of the group that it is for, or of the earliest that is known to admit it, or of the last.
fn destination(engine: &Engine, problem: &Problem, input: &Blob, group: Option<&Group>) -> Result<PathBuf, Error> {
    let folder = own_folder(problem)?;
    Ok(match problem.format {
        PackageFormat::Plain => folder.join("tests").join(plain_group(problem, input, group)?.unwrap_or_default()),
        _ => folder.join("data").join(package_group(engine, problem, input)?),
    })
}

/// `None` leaves the test in no group's folder.
fn plain_group(problem: &Problem, input: &Blob, wanted: Option<&Group>) -> Result<Option<String>, Error> {
    let has_own_tests =
        |group: &&Group| group.makes_tests() || problem.tests.iter().any(|test| group.is_folder_of(test));
    let mut earliest = None;
    let text = input.bytes()?;
    for group in problem.scoring.groups.iter().filter(|group| group.tests.is_empty()).rev() {
        let file = problem.narrowed_to(group)?.and_then(|narrowed| narrowed.spec);
        if file.is_some_and(|file| file.spec.read(&text).is_ok()) {
            earliest = Some(group);
        }
    }
    // A group that has no other tests takes all that are in no group.
    let group = wanted.or(earliest).or(problem.scoring.groups.last()).filter(has_own_tests);
    Ok(group.and_then(|group| judge_files::inner_path(&group.name)))
}

/// A package says what a group admits by the arguments of its validators.
fn package_group(engine: &Engine, problem: &Problem, input: &Blob) -> Result<String, Error> {
    let is_restricted =
        |test: &&Test| test.name.starts_with("secret/") && test.arguments.validators != problem.arguments.validators;
    let restricted = problem.tests.iter().filter(is_restricted);
    let mut firsts = Vec::from_iter(restricted.filter_map(|test| Some((test.name.rsplit_once('/')?.0, test))));
    firsts.dedup_by_key(|(folder, _)| *folder);
    let inputs = Inputs::without_generator(engine, problem)?;
    let has_validators = inputs.validators().next().is_some();
    for (folder, test) in firsts {
        if has_validators && inputs.read_with("", input, Some(test))?.is_ok() {
            return Ok(folder.into());
        }
    }
    Ok(problem.last_secret_folder().into())
}

/// A path without its extension that no test has.
fn free_stem(folder: &Path, name: &str) -> PathBuf {
    let label = path_text(Path::new(Path::new(name).file_stem().unwrap_or_default()));
    let label: String = label.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let stems = (1..).map(|number| {
        folder.join(if number == 1 { format!("against-{label}") } else { format!("against-{label}-{number}") })
    });
    stems
        .into_iter()
        .find(|stem| ["in", "ans", "out"].iter().all(|ending| !stem.with_added_extension(ending).exists()))
        .unwrap_or_default()
}

/// The problem to search for new tests. They must be legal in the group that they are for, or else in the last, and keep to `maxima`.
pub(crate) fn for_new_tests(
    problem: &Problem,
    maxima: &[(String, i128)],
    group: Option<&Group>,
) -> Result<Problem, Error> {
    let narrowed =
        group.or(problem.scoring.groups.last()).map(|group| problem.narrowed_to(group)).transpose()?.flatten();
    let file = narrowed.and_then(|narrowed| narrowed.spec).or(problem.spec.clone());
    let spec = file.map(|file| file.narrowed(&[maxima, &file.maxima].concat()).map(Into::into)).transpose()?;
    let tests = problem.tests.iter().filter(|test| test.arguments.validators == problem.arguments.validators);
    Ok(Problem { spec, tests: tests.cloned().collect(), ..problem.clone() })
}

/// Saves a finding as a test that is called after `name`. `against` says what it stops.
pub(crate) fn add_test(
    engine: &Engine,
    problem: &Problem,
    solver: &ReferenceRunner,
    name: &str,
    against: String,
    finding: Finding,
    group: Option<&Group>,
) -> Result<(Test, Added), Error> {
    let stem = free_stem(&destination(engine, problem, &finding.checked_run.input, group)?, name);
    let test = problem.test_of(
        &path_text(stem.strip_prefix(own_folder(problem)?).unwrap_or(&stem)),
        finding.checked_run.input.clone(),
        None,
    );
    let test = Test { answer: Some(solver.require(&test, &problem.limits)?), ..test };
    let (input, _) = test.save(&stem).map_err(judge_model::UsageError::from)?;
    Ok((test, Added { input: path_text(&input), against, verdict: finding.checked_run.verdict, size: finding.size }))
}

/// A failure that a submission should have: one of these verdicts, in this group or else anywhere.
struct Goal<'a> {
    group: Option<&'a Group>,
    wanted: Vec<Verdict>,
}

impl<'a> Goal<'a> {
    fn new<'e>(group: Option<&'a Group>, expectations: impl IntoIterator<Item = &'e Expectation>) -> Self {
        let verdicts = |expectation: &Expectation| {
            if expectation.partial {
                vec![Verdict::WA, Verdict::TLE, Verdict::RE, Verdict::MLE]
            } else {
                expectation.required.clone()
            }
        };
        let all = expectations.into_iter().flat_map(verdicts);
        Self { group, wanted: all.filter(|verdict| !matches!(verdict, Verdict::AC | Verdict::CE)).collect() }
    }

    /// Those of groups come first, since a test for one of them serves the whole too. Only a group that
    /// takes the tests of its folder can be given one.
    fn all_of(problem: &'a Problem, submission: &Submission) -> impl Iterator<Item = Self> {
        let groups = problem.scoring.groups.iter();
        let open = groups.filter(|group| problem.format == PackageFormat::Plain && group.tests.is_empty());
        let of_groups =
            open.filter_map(|group| Some(Self::new(Some(group), [&submission.by_group.get(&group.name)?.1])));
        of_groups.chain([Self::new(None, &submission.expectations)]).filter(|goal| !goal.wanted.is_empty())
    }

    fn is_met(&self, problem: &Problem, suite: &Suite, Examination { tried, judged }: &Examination) -> bool {
        let Some((_, judged)) = judged else { return false };
        if let Some(group) = self.group {
            return tried.groups.iter().any(|of_group| of_group.name == group.name && of_group.is_as_expected);
        }
        let samples_count = unscored_failure(problem, suite, judged).is_none();
        let mut results = judged.tests.iter().zip(&suite.tests);
        results.any(|(result, test)| {
            self.wanted.contains(&result.verdict) && (samples_count || test.origin != Origin::Sample)
        })
    }
}

/// Each search keeps to `maxima`, and takes at most `time`. Submissions are judged on the tests added so far, so one test may serve several.
pub fn strengthen(
    engine: &Engine,
    problem: &Problem,
    maxima: &[(String, i128)],
    time: Duration,
    seed: u64,
) -> Result<Vec<Added>, Error> {
    let mut problem = problem.clone();
    problem.promote_accepted();
    let problem = &problem;
    let mut added = Vec::new();
    let mut suite = Suite::new(engine, problem)?;
    let judging = Judging::new(engine, problem, None);
    let goals = problem
        .submissions
        .iter()
        .flat_map(|submission| Goal::all_of(problem, submission).map(move |goal| (submission, goal)));
    // A submission's examination serves all its goals, until a test is added.
    let mut latest: Option<Examination> = None;
    for (submission, goal) in goals {
        engine.context.stage(format!("{}:", submission.name), None);
        let known = latest.take().filter(|examination| examination.tried.file == submission.name);
        let judge = || try_one(engine, problem, &Ok(suite.clone()), &judging, submission, Thoroughness::Usual);
        let examination = &*latest.insert(known.map_or_else(judge, Ok)?);
        let Some((source, judged)) = &examination.judged else { continue };
        let Built::Program(program) = engine.build_for(problem, source)? else { continue };
        if judged.verdict == Verdict::JE || goal.is_met(problem, &suite, examination) {
            continue;
        }
        let Goal { group, wanted } = goal;
        // Refused before the search, which takes long.
        own_folder(problem)?;
        let solver = ReferenceRunner::new(engine, problem)?;
        let Some(solver) = solver.filter(|_| problem.makes_inputs()) else {
            engine.context.warn(format!(
                "--strengthen needs a reference, and a spec or a generator. Give `{}` them",
                problem.name
            ));
            break;
        };
        let options = crate::search_options(seed, time);
        let Some(finding) = search(&for_new_tests(problem, maxima, group)?, &program, &wanted, options)? else {
            engine.context.warn(format!(
                "no input was found{} on which {} gets {}. Try a longer --time, or narrow the search with --max",
                group.map_or(String::new(), |group| format!(" for group `{}`", group.name)),
                submission.name,
                any_of(&wanted)
            ));
            continue;
        };
        let (test, new) =
            add_test(engine, problem, &solver, &submission.name, submission.name.clone(), finding, group)?;
        added.push(new);
        suite.tests.push(test);
        latest = None;
        // A package's groups list their tests, so the new one would be in none.
        if problem.format == PackageFormat::Plain {
            suite = Suite::of_tests(engine, problem, suite.tests)?;
        }
    }
    Ok(added)
}

/// One way to search for a failure.
#[derive(Clone, Copy)]
struct Approach {
    maximize: Option<Resource>,
    /// The time limit is multiplied by this.
    stretch: f64,
    /// Whether the search ends at its first finding.
    first: bool,
}

/// A finding with one of the wanted verdicts. The searches go from the likeliest to end soon to the widest.
fn search(
    problem: &Problem,
    program: &Program,
    wanted: &[Verdict],
    options: Options,
) -> Result<Option<Finding>, Error> {
    let wide = Approach { maximize: None, stretch: 1.0, first: false };
    let slowest = Approach { maximize: Some(Resource::Time), ..wide };
    let approaches = match wanted {
        [Verdict::TLE] => [Approach { stretch: problem.timing.slow_margin * SPARE, ..slowest }, slowest],
        [Verdict::MLE] => [Approach { maximize: Some(Resource::Memory), ..wide }, wide],
        _ => [Approach { first: true, ..wide }, wide],
    };
    for Approach { maximize, stretch, first } in approaches {
        let problem = Problem {
            limits: Limits { time: problem.limits.time.mul_f64(stretch), ..problem.limits },
            ..problem.clone()
        };
        let findings = SearchSetup::new(&program.engine, &problem)?
            .stress(program, &Options { maximize, first, ..options.clone() })?
            .findings;
        program.engine.context.cancel.check()?;
        let is_in_vain = first && findings.is_empty();
        let found = findings.into_iter().find(|finding| wanted.contains(&finding.checked_run.verdict));
        if found.is_some() || is_in_vain {
            return Ok(found);
        }
    }
    Ok(None)
}
