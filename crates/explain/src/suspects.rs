//! Gathers the evidence against each line, and weighs it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_engine::{Attempt, Mutant, Notes};
use judge_model::{Error, Limits, Suspect, Verdict, lock};
use judge_syntax::{Edit, Lines, Rank};
use rayon::prelude::*;

use crate::evidence::Evidence;
use crate::evidence::Strength::{Circumstantial, Decisive, Direct};
use crate::tracing::{Spectrum, shares};
use crate::{Example, Explainer, Screen};

/// Of an inquiry's time, the examples must have been made by the first part, and traced by the second.
const EXAMPLES_BY: f64 = 0.17;
const TRACES_BY: f64 = 0.27;
/// While there is no answer, further rounds of builds may start for this long after the first did.
const LAST_ROUND: Duration = Duration::from_secs(6);
/// Once an edit has mended every example, larger ones are tried for only this long. A line that they mend may be the cause,
/// and the first only where it shows.
const GRACE: Duration = Duration::from_millis(400);
/// The first mutants are always tried, as many as could take this long if each used all its time.
const SURE: Duration = Duration::from_millis(700);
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

// The weight of each kind of evidence. That of an edit is up to 1.
/// It stops at undefined behaviour, which is a fault whatever else is.
const SANITIZER: f64 = 3.0;
/// The mistake often comes before the crash, so an edit that mends all weighs more.
const CRASH: f64 = 0.7;
/// For a line that takes all the time or the memory. The loop around it may be to blame.
const COST: f64 = 0.6;
/// Shared among the conditions whose flip gives the right answer. A flip mends only one input.
const FLIP: f64 = 0.4;
/// The most that is added to any line for being reached by failing inputs only. It parts lines with like evidence.
const SPECTRUM: f64 = 0.3;
/// Right programs have warnings too.
const WARNING: f64 = 0.05;

/// What was learnt of one failure.
#[derive(Default)]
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
    /// What the program takes on a small input that it passes.
    pub(crate) usual: Duration,
}

/// What an edit that mends the counterexample does to the other examples.
struct Effect {
    mended: usize,
    broken: usize,
    /// How many of the passing ones were tried.
    tried: usize,
}

impl Inquiry {
    /// Whether the mutant at this place is tried however late it is. A runtime that is slow to start must not decide that.
    fn is_sure(&self, place: usize) -> bool {
        self.failing[0].time * (place as u32 + 1) <= SURE
    }

    fn is_mended_by(&self, effect: &Effect) -> bool {
        effect.mended == self.failing.len() && effect.broken == 0
    }

    /// After `end`, it is tried on no more passing inputs than it takes to see whether it breaks most.
    fn effect(&self, screen: &Screen<'_>, mutant: &Mutant, end: Instant) -> Result<Option<Effect>, Error> {
        if !screen.passes(mutant, &self.failing[0])? {
            return Ok(None);
        }
        let mut effect = Effect { mended: 1, broken: 0, tried: 0 };
        for example in &self.failing[1..] {
            effect.mended += usize::from(screen.passes(mutant, example)?);
        }
        for example in &self.passing {
            let is_flawed = effect.broken > 0 || effect.mended < self.failing.len();
            let is_late = effect.tried >= BROKEN && Instant::now() > end;
            if effect.broken == BROKEN || is_flawed && effect.tried >= SAMPLE || is_late {
                break;
            }
            effect.tried += 1;
            effect.broken += usize::from(!screen.passes(mutant, example)?);
        }
        Ok(Some(effect))
    }

    fn weigh(&mut self, edit: Edit, effect: Effect, evidence: &mut Evidence) {
        let is_mended = self.is_mended_by(&effect);
        let Effect { mended, broken, tried } = effect;
        let failing = self.failing.len();
        let spared = 1.0 - broken as f64 / tried.max(1) as f64;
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
            let strength = match broken {
                0 if is_mended => Decisive,
                0 => Direct,
                _ => Circumstantial,
            };
            evidence.add(edit.line, strength, weight, format!("a small edit here mends this input{others}{harm}"));
        }
        if is_mended { &mut self.promising } else { &mut self.refuted }.push(edit);
    }

    /// Where no one edit mends a program, a wrong decision may still show. With only two answers, any decision would.
    fn try_flips(&self, screen: &Screen<'_>, evidence: &mut Evidence) -> Result<(), Error> {
        let answers = self.failing.iter().chain(&self.passing).filter_map(|own| own.test.answer.as_ref()?.hash().ok());
        if !self.promising.is_empty() || BTreeSet::from_iter(answers).len() <= 2 {
            return Ok(());
        }
        let mut flips = VecDeque::from(screen.variants.flips(self.weights.keys().copied().collect(), FLIPS)?);
        let mutants = screen.build_next(&mut flips)?;
        let end = Instant::now() + FLIP_TIME;
        let mends = |own: &Mutant| {
            screen.passes(own, &self.failing[0]).map(|passes| passes.then_some(own.edit.line)).transpose()
        };
        let in_time =
            mutants.iter().enumerate().par_bridge().filter(|(at, _)| self.is_sure(*at) || Instant::now() < end);
        let lines: BTreeSet<usize> = in_time.filter_map(|(_, mutant)| mends(mutant)).collect::<Result<_, _>>()?;
        for line in &lines {
            let why = "if this condition goes the other way just once, the answer is right";
            evidence.add(*line, Direct, FLIP / lines.len() as f64, why.into());
        }
        Ok(())
    }

    /// The edits to try, the likeliest first.
    fn edits(&self, screen: &Screen<'_>) -> Result<VecDeque<Edit>, Error> {
        let lines = self.weights.keys().copied().collect();
        let mut edits = screen.variants.syntax().edits(lines, Rank::Addition, &self.words)?;
        // An edit of several places may start on a line that has no weight.
        let weight = |edit: &Edit| self.weights.get(&edit.line).copied().unwrap_or_default();
        edits.sort_by(|a, b| {
            a.rank.cmp(&b.rank).then(weight(b).total_cmp(&weight(a))).then(a.growth().cmp(&b.growth()))
        });
        Ok(edits.into())
    }

    /// Tries some of the edits, and takes what that costs from `time`, builds aside. Where they need builds, it makes one
    /// round of those.
    fn try_edits(
        &mut self,
        screen: &Screen<'_>,
        edits: &mut VecDeque<Edit>,
        time: &mut Duration,
        evidence: &mut Evidence,
    ) -> Result<(), Error> {
        let mut end = Instant::now() + *time;
        // When an edit first mended every example, and the smallest rank that has.
        let answer: Mutex<Option<(Instant, Rank)>> = Mutex::default();
        let is_wanted =
            |edit: &Edit| lock(&answer).is_none_or(|(found, rank)| edit.rank <= rank || found.elapsed() < GRACE);
        while edits.front().is_some_and(is_wanted) && Instant::now() < end {
            let started = Instant::now();
            let mutants = screen.build_next(edits)?;
            end += started.elapsed();
            let is_first_round = self.refuted.is_empty();
            let effect = |at: usize, mutant: &Mutant| -> Result<Option<Option<Effect>>, Error> {
                let is_in_time = Instant::now() < end || is_first_round && self.is_sure(at);
                if !is_in_time || !is_wanted(&mutant.edit) {
                    return Ok(None);
                }
                let effect = self.effect(screen, mutant, end)?;
                if effect.as_ref().is_some_and(|effect| self.is_mended_by(effect)) {
                    let mut answer = lock(&answer);
                    let (_, rank) = answer.get_or_insert((Instant::now(), mutant.edit.rank));
                    *rank = mutant.edit.rank.min(*rank);
                }
                Ok(Some(effect))
            };
            let mut effects: Vec<_> = mutants
                .iter()
                .enumerate()
                .par_bridge()
                .map(|(at, own)| Ok((at, effect(at, own)?)))
                .collect::<Result<_, Error>>()?;
            effects.sort_by_key(|(at, _)| *at);
            for (Mutant { edit, .. }, (_, effect)) in mutants.into_iter().zip(effects) {
                match effect {
                    Some(Some(effect)) => self.weigh(edit, effect, evidence),
                    Some(None) => self.refuted.push(edit),
                    None => {}
                }
            }
            if !screen.variants.are_free() {
                break;
            }
        }
        *time = end.saturating_duration_since(Instant::now());
        Ok(())
    }
}

fn short_words(failure: &Attempt) -> Result<Vec<String>, Error> {
    let head = failure.answer.as_ref().map(|answer| answer.head(200)).transpose()?.unwrap_or_default();
    let is_plain = |word: &&str| word.len() <= 12 && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let text = String::from_utf8_lossy(&head);
    Ok(BTreeSet::from_iter(text.split_whitespace().filter(is_plain)).into_iter().take(4).map(Into::into).collect())
}

/// Notes where the program crashes, or a sanitizer stops it.
fn add_stops(
    explainer: &Explainer<'_>,
    failure: &Attempt,
    time: Duration,
    evidence: &mut Evidence,
) -> Result<(), Error> {
    let program = explainer.program;
    let limits = explainer.setup.problem().limits;
    // A run with sanitizers gets three times its limit.
    let limits = Limits { time: limits.time.min(time / 3), ..limits };
    let checked = program.sanitized()?;
    let report = checked.map(|own| own.report_on(&failure.test.invocation(), &limits)).transpose()?.flatten();
    if program.starts_in_own_code() {
        if let Some((line, what)) = report.as_ref().and_then(|report| Some((report.line?, &report.what))) {
            evidence.add(line, Decisive, SANITIZER, format!("a run-time check stops here: {what}"));
        }
        if let Some(line) = program.failing_line(&failure.run.stderr).filter(|_| failure.verdict == Verdict::RE) {
            evidence.add(line, Direct, CRASH, "it crashes here".into());
        }
    }
    Ok(())
}

/// An inquiry that has only its examples yet.
fn with_examples(
    explainer: &Explainer<'_>,
    screen: &Screen<'_>,
    failure: &Attempt,
    time: Duration,
) -> Result<Inquiry, Error> {
    let Explainer { setup, program, options, .. } = *explainer;
    let (failing, mut passing) = setup.neighbours(program, failure, options, time)?;
    // With no answers, an edit that ends the program early would mend any crash. So it must keep the program's own.
    if !setup.has_reference() && !setup.test_runner().is_custom() {
        passing.iter_mut().for_each(|attempt| attempt.answer = Some(attempt.run.output.clone()));
    }
    let mut times: Vec<Duration> = passing.iter().map(|own| own.run.cpu).collect();
    times.sort_unstable();
    let usual = times.get(times.len() / 2).copied().unwrap_or(Duration::from_millis(3));
    let mut failing: Vec<Example> = [failure].into_iter().chain(&failing).map(|own| Example::of(own, usual)).collect();
    let passing: Vec<Example> = passing.iter().map(|own| Example::of(own, usual)).collect();
    // The counterexample was run cold, which says little of what a warm run takes.
    let slowest_other = failing[1..].iter().chain(&passing).map(|own| own.time).max();
    let own = &mut failing[0];
    own.time = slowest_other
        .filter(|_| own.test.input.len() < 200 && failure.run.cpu < screen.variants.start_up)
        .map_or(own.time, |other| own.time.min(other));
    let words = short_words(failure)?;
    Ok(Inquiry { failing, passing, words, usual, ..Inquiry::default() })
}

/// Notes the lines that only failing inputs reach, and those where the time or the memory goes.
fn add_traces(
    screen: &Screen<'_>,
    inquiry: &Inquiry,
    spectrum: &Spectrum,
    verdict: Verdict,
    evidence: &mut Evidence,
) -> Result<(), Error> {
    for (line, reach) in spectrum.lines.iter().filter(|(_, reach)| spectrum.is_telling(**reach)) {
        let does = if reach.is_branch { "compare alike here" } else { "get here" };
        let why = format!(
            "{} of {} failing inputs {does}, and {} of {} passing ones near them",
            reach.failing, spectrum.all.failing, reach.passing, spectrum.all.passing
        );
        evidence.add(*line, Circumstantial, WARNING * 2.0, why);
    }
    let (notes, what) = match verdict {
        Verdict::TLE => (Notes::Time, "time is spent"),
        Verdict::MLE => (Notes::Memory, "memory is taken"),
        _ => return Ok(()),
    };
    for (line, share) in
        shares(screen.variants, &inquiry.failing[0], notes)?.into_iter().filter(|(_, share)| *share >= HEAVY)
    {
        evidence.add(line, Direct, COST * share + SPECTRUM, format!("{:.0}% of the {what} here", share * 100.0));
    }
    Ok(())
}

/// It takes about `time`, builds aside.
pub(crate) fn inquire(
    explainer: &Explainer<'_>,
    screen: &Screen<'_>,
    failure: &Attempt,
    time: Duration,
) -> Result<Inquiry, Error> {
    let Explainer { setup, source, program, .. } = *explainer;
    let started = Instant::now();
    let mut evidence = Evidence::default();
    let for_examples = time.mul_f64(EXAMPLES_BY);
    add_stops(explainer, failure, for_examples, &mut evidence)?;
    let for_examples = for_examples.saturating_sub(started.elapsed()).max(for_examples / 2);
    let mut inquiry = with_examples(explainer, screen, failure, for_examples)?;
    let spectrum =
        Spectrum::of(screen.variants, &inquiry.failing, &inquiry.passing, started + time.mul_f64(TRACES_BY))?;
    add_traces(screen, &inquiry, &spectrum, failure.verdict, &mut evidence)?;

    // What is missing from the failing run may be on a line that only others reach. A trace that was cut short misses lines.
    let Lines { statements, outside_functions } = screen.variants.syntax().lines()?;
    let is_measured = matches!(failure.verdict, Verdict::TLE | Verdict::MLE);
    let reach = |line: usize| spectrum.lines.get(&line).or_else(|| spectrum.lines.get(statements.get(line)?));
    let may_matter = |line: usize| {
        spectrum.lines.is_empty()
            || outside_functions.contains(&line)
            || is_measured && spectrum.reached.contains(&line)
    };
    let weight = |line: usize| match reach(line) {
        Some(reach) => Some(SPECTRUM * spectrum.ochiai(*reach)),
        None => may_matter(line).then_some(0.0),
    };
    let weighed = |line: usize| Some((line, weight(line)? + evidence.weight(line).min(SPECTRUM)));
    inquiry.weights = (1..statements.len()).filter_map(weighed).collect();

    let each_run = inquiry.failing[0].time;
    // An edit shows nothing if there is neither an answer to reach nor one to keep.
    let can_tell = setup.has_reference() || setup.test_runner().is_custom() || !inquiry.passing.is_empty();
    if each_run <= SLOW && can_tell {
        let mut edits = inquiry.edits(screen)?;
        let mut left = time.saturating_sub(started.elapsed() + each_run + FLIP_TIME);
        let first_round = Instant::now();
        inquiry.try_edits(screen, &mut edits, &mut left, &mut evidence)?;
        if failure.verdict == Verdict::WA && each_run <= FLIP_TIME {
            inquiry.try_flips(screen, &mut evidence)?;
        }
        while !evidence.is_direct() && !edits.is_empty() && !left.is_zero() && first_round.elapsed() < LAST_ROUND {
            inquiry.try_edits(screen, &mut edits, &mut left, &mut evidence)?;
        }
    }
    if !evidence.is_direct() && program.starts_in_own_code() {
        for (line, what) in screen.variants.warnings()?.into_iter().filter(|(line, _)| reach(*line).is_some()) {
            evidence.add(line, Circumstantial, WARNING, format!("the compiler warns: {what}"));
        }
    }

    let text = source.text();
    for (line, clue) in evidence.strongest(&text, |line| weight(line).unwrap_or_default()) {
        let code = text.lines().nth(line - 1).unwrap_or_default().trim();
        let code = code[..code.floor_char_boundary(200)].into();
        inquiry.weights.insert(line, clue.weight);
        inquiry.suspects.push(Suspect { file: source.name.clone(), line, why: clue.why, code });
    }
    Ok(inquiry)
}
