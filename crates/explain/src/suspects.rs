//! Gathers the evidence against each line, and weighs it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use judge_engine::{Attempt, Mutant, Notes};
use judge_model::{Error, Suspect, Verdict};
use judge_syntax::{Edit, Rank, Syntax};
use rayon::prelude::*;

use crate::tracing::{Spectrum, shares};
use crate::{Example, Explainer, Screen};

const MOST: usize = 3;
/// All but the flips takes this long, builds aside. The examples must be made by the first mark, and traced by the second.
const TIME: Duration = Duration::from_millis(2700);
const MARKS: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(800)];
/// Conditions are turned round for this long, each on this many of the times that it is tested.
const FLIP_TIME: Duration = Duration::from_millis(250);
const FLIPS: usize = 24;
/// An edit is given up once it has broken this many passing inputs.
const BROKEN: usize = 4;
/// One that is known to be no fix is tried on only this many.
const SAMPLE: usize = 16;
/// An input that takes longer than this is too slow to try edits on.
const SLOW: Duration = Duration::from_millis(1000);
/// A line is shown for its time or its memory from this share on.
const HEAVY: f64 = 0.2;

/// The weight of each kind of evidence. That of an edit is up to 1, and the spectrum adds up to [`SPECTRUM`] to any.
const SANITIZER: f64 = 3.0;
const CRASH: f64 = 0.7;
const COST: f64 = 0.6;
/// Shared among the conditions whose flip gives the right answer.
const FLIP: f64 = 0.4;
const SPECTRUM: f64 = 0.3;
const WARNING: f64 = 0.05;

/// What was learnt of one failure.
pub(crate) struct Inquiry {
    pub(crate) suspects: Vec<Suspect>,
    /// The counterexample comes first.
    pub(crate) failing: Vec<Example>,
    pub(crate) passing: Vec<Example>,
    /// For each line that is worth editing, the weight of the evidence against it.
    pub(crate) weights: BTreeMap<usize, f64>,
    /// The edits that passed every example, and those that failed one.
    pub(crate) promising: Vec<Edit>,
    pub(crate) refuted: Vec<Edit>,
    /// The short words of the right answer.
    pub(crate) words: Vec<String>,
    pub(crate) is_undefined: bool,
    /// What the program takes on a small input that it passes.
    pub(crate) usual: Duration,
}

/// For each line, the strongest evidence: its weight, and its words.
#[derive(Default)]
struct Evidence(BTreeMap<usize, (f64, String)>);

impl Evidence {
    fn add(&mut self, line: usize, weight: f64, why: String) {
        if self.0.get(&line).is_none_or(|(known, _)| weight > *known) {
            self.0.insert(line, (weight, why));
        }
    }
}

/// What an edit that mends the counterexample does to the other examples.
struct Effect {
    mended: usize,
    broken: usize,
    /// How many of the passing ones were tried.
    tried: usize,
}

impl Inquiry {
    fn effect(&self, screen: &Screen<'_>, mutant: &Mutant) -> Result<Option<Effect>, Error> {
        if !screen.passes(mutant, &self.failing[0])? {
            return Ok(None);
        }
        let mut effect = Effect { mended: 1, broken: 0, tried: 0 };
        for example in &self.failing[1..] {
            effect.mended += usize::from(screen.passes(mutant, example)?);
        }
        for example in &self.passing {
            let is_flawed = effect.broken > 0 || effect.mended < self.failing.len();
            if effect.broken == BROKEN || is_flawed && effect.tried >= SAMPLE {
                break;
            }
            effect.tried += 1;
            effect.broken += usize::from(!screen.passes(mutant, example)?);
        }
        Ok(Some(effect))
    }

    fn weigh(&mut self, edit: Edit, Effect { mended, broken, tried }: Effect, evidence: &mut Evidence) {
        let (failing, spared) = (self.failing.len(), 1.0 - broken as f64 / tried.max(1) as f64);
        // One input that is broken rules the edit out, however many are spared. A larger edit fits more often by chance.
        let weight = mended as f64 / failing as f64
            * spared.powi(3)
            * if broken > 0 { 0.6 } else { 1.0 }
            * 0.93_f64.powi(edit.rank as i32);
        let others = match (mended, failing) {
            (_, 1) | (1, _) => String::new(),
            _ => format!(" and {} of {} others that fail", mended - 1, failing - 1),
        };
        let harm = match (broken, tried) {
            (_, 0) => String::new(),
            (0, 1) => ", and does not break the one that passes".into(),
            (0, _) => format!(", and breaks none of {tried} that pass"),
            _ => ", though it breaks some that pass".into(),
        };
        // Turning every answer round mends any counterexample.
        if spared > 0.5 && mended * 4 >= failing {
            evidence.add(edit.line, weight, format!("a small edit here mends this input{others}{harm}"));
        }
        if mended == failing && broken == 0 { &mut self.promising } else { &mut self.refuted }.push(edit);
    }

    /// Where no one edit mends a program, a wrong decision may still show. With only two answers, any decision would.
    fn try_flips(&self, screen: &Screen<'_>, evidence: &mut Evidence) -> Result<(), Error> {
        let answers = self.failing.iter().chain(&self.passing).filter_map(|own| own.test.answer.as_ref()?.hash().ok());
        if !self.promising.is_empty() || BTreeSet::from_iter(answers).len() <= 2 {
            return Ok(());
        }
        let mut flips = VecDeque::from(screen.variants.flips(&|line| self.weights.contains_key(&line), FLIPS));
        let (mutants, end) = (screen.build_next(&mut flips)?, Instant::now() + FLIP_TIME);
        let mends = |own: &Mutant| {
            screen.passes(own, &self.failing[0]).map(|passes| passes.then_some(own.edit.line)).transpose()
        };
        let in_time = mutants.iter().par_bridge().filter(|_| Instant::now() < end);
        let lines: BTreeSet<usize> = in_time.filter_map(mends).collect::<Result<_, _>>()?;
        for line in &lines {
            let why = "if this condition goes the other way just once, the answer is right";
            evidence.add(*line, FLIP / lines.len() as f64, why.into());
        }
        Ok(())
    }

    /// Tries edits for `time`. Where they need builds, it makes one round of those.
    fn try_edits(
        &mut self,
        screen: &Screen<'_>,
        syntax: &Syntax<'_>,
        time: Duration,
        evidence: &mut Evidence,
    ) -> Result<(), Error> {
        let (mut end, is_free) = (Instant::now() + time, screen.variants.are_free());
        let mut edits = syntax.edits(&|line| self.weights.contains_key(&line), Rank::Addition, &self.words);
        edits.sort_by(|a, b| {
            a.rank
                .cmp(&b.rank)
                .then(self.weights[&b.line].total_cmp(&self.weights[&a.line]))
                .then(a.growth().cmp(&b.growth()))
        });
        let (mut edits, mut best) = (VecDeque::from(edits), Rank::Invention);
        while edits.front().is_some_and(|next| next.rank <= best) && Instant::now() < end {
            let (started, mutants) = (Instant::now(), screen.build_next(&mut edits)?);
            end += started.elapsed();
            let effect = |mutant: &Mutant| (Instant::now() < end).then(|| self.effect(screen, mutant)).transpose();
            let mut effects: Vec<_> = mutants
                .iter()
                .enumerate()
                .par_bridge()
                .map(|(at, own)| Ok((at, effect(own)?)))
                .collect::<Result<_, Error>>()?;
            effects.sort_by_key(|(at, _)| *at);
            for (Mutant { edit, .. }, (_, effect)) in mutants.into_iter().zip(effects) {
                match effect {
                    Some(Some(effect)) => self.weigh(edit, effect, evidence),
                    Some(None) => self.refuted.push(edit),
                    None => {}
                }
            }
            best = self.promising.first().map_or(best, |edit| edit.rank.max(Rank::Swap));
            if !is_free {
                break;
            }
        }
        Ok(())
    }
}

fn short_words(failure: &Attempt) -> Result<Vec<String>, Error> {
    let head = failure.answer.as_ref().map(|answer| answer.head(200)).transpose()?.unwrap_or_default();
    let is_plain = |word: &&str| word.len() <= 12 && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let text = String::from_utf8_lossy(&head);
    Ok(BTreeSet::from_iter(text.split_whitespace().filter(is_plain)).into_iter().take(4).map(Into::into).collect())
}

/// `is_first` says that the probed program has yet to be built.
pub(crate) fn inquire(
    explainer: &Explainer<'_>,
    screen: &Screen<'_>,
    syntax: &Syntax<'_>,
    failure: &Attempt,
    is_first: bool,
) -> Result<Inquiry, Error> {
    let Explainer { setup, source, program, options } = *explainer;
    let (variants, mut evidence) = (screen.variants, Evidence::default());
    let is_measured = matches!(failure.verdict, Verdict::TLE | Verdict::MLE);
    let (checked, probed) =
        rayon::join(|| program.sanitized(), || is_first.then(|| variants.build_probed()).transpose());
    let (checked, _, started) = (checked?, probed?, Instant::now());
    let limits = judge_model::Limits { time: setup.problem().limits.time.min(MARKS[0] / 3), ..setup.problem().limits };
    let report = checked.map(|own| own.report_on(&failure.test.invocation(), &limits)).transpose()?.flatten();
    let crash = program.failing_line(&failure.run.stderr).filter(|_| failure.verdict == Verdict::RE);
    if program.starts_in_own_code() {
        report.iter().for_each(|report| {
            report
                .line
                .into_iter()
                .for_each(|line| evidence.add(line, SANITIZER, format!("a run-time check stops here: {}", report.what)))
        });
        crash.into_iter().for_each(|line| evidence.add(line, CRASH, "it crashes here".into()));
    }

    let (failing, passing) =
        setup.neighbours(program, failure, options, MARKS[0].saturating_sub(started.elapsed()).max(MARKS[0] / 2))?;
    let mut times: Vec<Duration> = passing.iter().map(|own| own.run.cpu).collect();
    times.sort_unstable();
    let usual = times.get(times.len() / 2).copied().unwrap_or(Duration::from_millis(3));
    let mut failing: Vec<Example> = [failure].into_iter().chain(&failing).map(|own| Example::of(own, usual)).collect();
    let passing: Vec<Example> = passing.iter().map(|own| Example::of(own, usual)).collect();
    // The counterexample was run cold, which says little of what a warm run takes.
    let slowest_other = failing[1..].iter().chain(&passing).map(|own| own.time).max();
    let own = &mut failing[0];
    own.time = slowest_other
        .filter(|_| own.test.input.len() < 200 && failure.run.cpu < SLOW / 10)
        .map_or(own.time, |other| own.time.min(other));
    let spectrum = Spectrum::of(variants, &failing, &passing, started + MARKS[1])?;
    for (line, reach) in spectrum.lines.iter().filter(|(_, reach)| spectrum.is_telling(**reach)) {
        let does = if reach.is_branch { "compare alike here" } else { "get here" };
        let why = format!(
            "{} of {} failing inputs {does}, and {} of {} passing ones near them",
            reach.failing, spectrum.all.failing, reach.passing, spectrum.all.passing
        );
        evidence.add(*line, WARNING * 2.0, why);
    }
    if is_measured {
        let (notes, what) = if failure.verdict == Verdict::TLE {
            (Notes::Time, "time is spent")
        } else {
            (Notes::Memory, "memory is taken")
        };
        for (line, share) in shares(variants, &failing[0], notes)?.into_iter().filter(|(_, share)| *share >= HEAVY) {
            evidence.add(line, COST * share + SPECTRUM, format!("{:.0}% of the {what} here", share * 100.0));
        }
    }

    // What is missing from the failing run may be on a line that only others reach. A trace that was cut short misses lines.
    let (statements, outside) = (syntax.statement_lines(), syntax.lines_outside_functions());
    let reach = |line: usize| spectrum.lines.get(&line).or_else(|| spectrum.lines.get(statements.get(line)?));
    let weight = |line: usize| match reach(line) {
        Some(reach) => Some(SPECTRUM * spectrum.ochiai(*reach)),
        None => {
            (spectrum.lines.is_empty() || outside.contains(&line) || is_measured && spectrum.reached.contains(&line))
                .then_some(0.0)
        }
    };
    let weights = (1..statements.len())
        .filter_map(|line| Some((line, weight(line)? + evidence.0.get(&line).map_or(0.0, |own| own.0.min(SPECTRUM)))));
    let mut inquiry = Inquiry {
        suspects: Vec::new(),
        weights: weights.collect(),
        promising: Vec::new(),
        refuted: Vec::new(),
        words: short_words(failure)?,
        is_undefined: report.is_some(),
        usual,
        failing,
        passing,
    };
    if inquiry.failing[0].time <= SLOW {
        let left = TIME.saturating_sub(started.elapsed() + inquiry.failing[0].time);
        inquiry.try_edits(screen, syntax, left, &mut evidence)?;
        if failure.verdict == Verdict::WA && inquiry.failing[0].time <= FLIP_TIME {
            inquiry.try_flips(screen, &mut evidence)?;
        }
    }
    if evidence.0.len() < MOST && program.starts_in_own_code() {
        let reached = variants.warnings()?.into_iter().filter(|(line, _)| reach(*line).is_some());
        reached.for_each(|(line, what)| evidence.add(line, WARNING, format!("the compiler warns: {what}")));
    }

    let mut ranked: Vec<(f64, usize, String)> =
        evidence.0.into_iter().map(|(line, (own, why))| (own + weight(line).unwrap_or(0.0), line, why)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let text = source.text();
    for (weight, line, why) in ranked {
        // The judge's own code may follow the program's, and a program can forge its trace.
        let Some(code) = text.lines().nth(line.wrapping_sub(1)).map(str::trim) else { continue };
        inquiry.weights.insert(line, weight);
        if inquiry.suspects.len() < MOST {
            let code = code[..code.floor_char_boundary(200)].into();
            inquiry.suspects.push(Suspect { file: source.name.clone(), line, why, code });
        }
    }
    Ok(inquiry)
}
