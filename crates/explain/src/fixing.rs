//! Looks for an edit that survives everything that can be tried. Each one that does not leaves the input that broke it
//! among the examples, so the next like it costs only one run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use judge_engine::{Mutant, Program};
use judge_model::{Error, Fix, Verdict, count, grouped};
use judge_problem::Test;
use judge_search::{Options, Sanitize};
use judge_syntax::{Edit, Rank};
use rayon::prelude::*;

use crate::inquiry::Inquiry;
use crate::{Example, Explainer, Screen};

/// How long the fresh search goes on, and shrinks what it finds.
const SEARCH: Duration = Duration::from_secs(6);
const SHRINKING: Duration = Duration::from_millis(300);
/// A search with fewer trials than this says too little, unless there are no more inputs.
const FEWEST_TRIALS: u64 = 50;

/// How many edits are screened before those that have passed are checked.
const AT_A_TIME: usize = 50;

/// An example of this many bytes or more is slow, and is tried after the others.
const LARGE_EXAMPLE: u64 = 10_000;

pub struct Mended {
    pub fix: Fix,
    /// The whole of the main file.
    pub text: String,
}

struct Fixer<'a> {
    explainer: &'a Explainer<'a>,
    screen: &'a Screen<'a>,
    /// Those that have ruled out most come first.
    examples: Vec<Example>,
    tests: &'a [Test],
    /// No sanitizer may object on these: an edit can pass by luck, with what it reads beyond an array.
    counterexamples: &'a [Test],
    searches: u64,
    usual: Duration,
}

impl Fixer<'_> {
    /// The edits that pass every example.
    fn sift(&mut self, mutants: &[Mutant], end: Instant) -> Result<Vec<usize>, Error> {
        let in_time = mutants.iter().enumerate().take_while(|_| Instant::now() < end);
        let tried =
            in_time.par_bridge().map(|(at, mutant)| Ok((at, self.screen.first_failure(mutant, &self.examples)?)));
        let mut tried: Vec<(usize, Option<usize>)> = tried.collect::<Result<_, Error>>()?;
        tried.sort_unstable();
        let mut ranked: Vec<(usize, Example)> = self.examples.drain(..).enumerate().collect();
        // What an example costs counts too, so that a large one is left for the few edits that pass the rest.
        let stopped = |place: usize| tried.iter().filter(|(_, first)| *first == Some(place)).count() as u128;
        ranked.sort_by_cached_key(|(place, example)| {
            example.time.as_micros() * u128::from(1 + example.test.input.len() / 1000) / (1 + stopped(*place).min(3))
        });
        self.examples = ranked.into_iter().map(|(_, example)| example).collect();
        Ok(tried.into_iter().filter(|(_, first)| first.is_none()).map(|(at, _)| at).collect())
    }

    fn learn(&mut self, example: Example) {
        if example.test.input.len() < LARGE_EXAMPLE {
            self.examples.insert(0, example);
        } else {
            self.examples.push(example);
        }
    }

    /// The trials that the edited program survives, once it has been built as any submission is.
    fn prove(&mut self, program: &Program) -> Result<Option<u64>, Error> {
        let setup = self.explainer.setup;
        let limits = &self.explainer.setup.problem().limits;
        let failure = |test: &Test| {
            let checked_run = setup.test_runner().try_fairly(program, test, limits);
            checked_run.map(|checked_run| Some(checked_run).filter(|run| run.verdict != Verdict::AC)).transpose()
        };
        if let Some(failed) = self.tests.par_iter().find_map_any(failure).transpose()? {
            self.learn(Example::of(&failed, self.usual));
            return Ok(None);
        }
        for test in self.counterexamples {
            if program.sanitizer_report(&test.invocation(), limits)?.is_some() {
                return Ok(None);
            }
        }
        self.searches += 1;
        let options = Options {
            seed: self.explainer.options.seed.rotate_left(32).wrapping_add(0x9e37_79b9 * self.searches),
            time: Some(SEARCH),
            shrink_time: Some(SHRINKING),
            first: true,
            sanitize: Sanitize::Off,
            stored_tests: false,
            quiet: true,
            ..Options::default()
        };
        let result = setup.stress(program, &options)?;
        program.engine.context.cancel.check()?;
        for finding in &result.findings {
            self.learn(Example::of(&finding.checked_run, self.usual));
        }
        let is_telling = result.inconclusive.is_none() && (result.trials >= FEWEST_TRIALS || result.elapsed < SEARCH);
        Ok((result.findings.is_empty() && is_telling).then_some(result.trials))
    }

    fn mended(&mut self, edit: &Edit) -> Result<Option<Mended>, Error> {
        let source = self.explainer.source;
        self.explainer.program.engine.context.stage(format!("checking an edit of line {}:", edit.line), None);
        let Some(program) = self.screen.variants.build_alone(edit)? else { return Ok(None) };
        let old = source.text();
        let text = edit.apply(&source.text());
        let diff = similar::TextDiff::from_lines(&old, &text)
            .unified_diff()
            .context_radius(2)
            .header(&source.name, &source.name)
            .to_string();
        Ok(self
            .prove(&program)?
            .map(|trials| Mended { fix: Fix { diff, line: edit.line, saved_as: None, trials }, text }))
    }
}

/// The edits that are left, in the order to try them. Smaller ones come first. Of one rank, those that have passed the
/// examples go by their length and their place, so that timing does not choose among them. The others go by the evidence.
fn candidates(screen: &Screen<'_>, inquiries: &[Inquiry], promising: &HashSet<&Edit>) -> Result<VecDeque<Edit>, Error> {
    let mut weights: BTreeMap<usize, f64> = BTreeMap::new();
    for (line, weight) in inquiries.iter().flat_map(|inquiry| &inquiry.weights) {
        *weights.entry(*line).or_default() += weight;
    }
    let refuted: HashSet<&Edit> = inquiries.iter().flat_map(|inquiry| &inquiry.refuted).collect();
    let lines = weights.keys().copied().collect();
    let mut edits = screen.variants.syntax().edits(lines, Rank::Invention, &inquiries[0].words)?;
    edits.retain(|edit| !refuted.contains(edit));
    edits.sort_by_cached_key(|edit| {
        let is_suspect =
            inquiries.iter().flat_map(|inquiry| &inquiry.suspects).any(|suspect| suspect.line == edit.line);
        let weight = weights.get(&edit.line).copied().unwrap_or_default();
        // `None` sorts first.
        let evidence = (!promising.contains(edit)).then_some((!is_suspect, Reverse(weight.to_bits())));
        (edit.rank, evidence, edit.growth())
    });
    Ok(edits.into())
}

/// No edit is taken up after `time`. One that is being checked then is checked to the end.
pub(crate) fn fix(
    explainer: &Explainer<'_>,
    screen: &Screen<'_>,
    inquiries: &[Inquiry],
    tests: &[Test],
    time: Duration,
) -> Result<Result<Mended, String>, Error> {
    if !explainer.setup.has_reference() && !explainer.setup.test_runner().is_custom() {
        return Ok(Err(
            "without a reference, a program that prints nothing would pass for mended. Give --reference".into()
        ));
    }
    let end = Instant::now() + time;
    let promising: HashSet<&Edit> = inquiries.iter().flat_map(|inquiry| &inquiry.promising).collect();
    let mut edits = candidates(screen, inquiries, &promising)?;
    let mut tried: usize = inquiries.iter().map(|inquiry| inquiry.refuted.len()).sum();
    let tests: Vec<Test> = inquiries.iter().map(|inquiry| &inquiry.failing[0].test).chain(tests).cloned().collect();
    let counterexamples = &tests[..inquiries.len()];
    let examples =
        inquiries.iter().flat_map(|inquiry| inquiry.failing.iter().chain(&inquiry.passing)).cloned().collect();
    let mut fixer =
        Fixer { explainer, screen, examples, tests: &tests, counterexamples, searches: 0, usual: inquiries[0].usual };
    let mut untried = 0;
    while !edits.is_empty() && Instant::now() < end {
        explainer.program.engine.context.stage(format!("looking for a fix: {} tried", count(tried, "edit")), None);
        // What is known to be promising is built on its own, which is quick.
        let known = edits.iter().take_while(|edit| promising.contains(edit)).count();
        let mut first: VecDeque<Edit> = edits.drain(..known).collect();
        let mutants = screen.build_next(if first.is_empty() { &mut edits } else { &mut first }, Some(end))?;
        for edit in first.into_iter().rev() {
            edits.push_front(edit);
        }
        untried = mutants.len();
        for some in mutants.chunks(AT_A_TIME).take_while(|_| Instant::now() < end) {
            tried += some.len();
            untried -= some.len();
            for mutant in fixer.sift(some, end)?.into_iter().map(|at| &some[at]).take_while(|_| Instant::now() < end) {
                if screen.first_failure(mutant, &fixer.examples)?.is_none()
                    && let Some(mended) = fixer.mended(&mutant.edit)?
                {
                    return Ok(Ok(mended));
                }
            }
        }
    }
    let rest = match edits.len() + untried {
        0 if Instant::now() >= end => "With a longer --fix-time, more might be tried".into(),
        0 => "It may take more than one edit".into(),
        left => format!("With a longer --fix-time, {} more would be tried", grouped(left as u64)),
    };
    Ok(Err(format!("none of {} small edits passes everything. {rest}", grouped(tried as u64))))
}
