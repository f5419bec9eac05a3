//! Gathers the evidence against each line, and weighs it.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use judge_engine::{CheckedRun, Notes};
use judge_model::{Error, Limits, Suspect, Verdict};
use judge_search::Neighbours;
use judge_syntax::Lines;

use crate::Explainer;
use crate::evidence::Evidence;
use crate::evidence::Strength::{Circumstantial, Decisive, Direct};
use crate::inquiry::{FLIP_TIME, Inquiry};
use crate::screening::{Example, Screen};
use crate::tracing::{Spectrum, shares};
use crate::weights::{COST, CRASH, SANITIZER, SPECTRUM, TELLING_REACH, WARNING};

/// Of an inquiry's time, the examples must have been made by the first part, and traced by the second. That leaves most
/// of it to the edits, whose evidence is the stronger.
const EXAMPLES_BY: f64 = 0.17;
const TRACES_BY: f64 = 0.27;
/// While there is no answer, further rounds of builds may start for this long after the first did.
const LAST_ROUND: Duration = Duration::from_secs(6);
/// An input that takes longer than this is too slow to try edits on.
const SLOW: Duration = Duration::from_millis(1000);
/// A line is shown for its time or its memory from this share on. Less would name lines that every program spends time on.
const HEAVY: f64 = 0.2;
/// What a small input is taken to need, where the program passes none.
const ASSUMED_TIME: Duration = Duration::from_millis(3);
/// On an input of fewer bytes than this, a cold run's time is mostly that of starting.
const TINY_INPUT: u64 = 200;

fn short_words(failure: &CheckedRun) -> Result<Vec<String>, Error> {
    let head = failure.answer.as_ref().map(|answer| answer.head(200)).transpose()?.unwrap_or_default();
    let is_plain = |word: &&str| word.len() <= 12 && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let text = String::from_utf8_lossy(&head);
    Ok(BTreeSet::from_iter(text.split_whitespace().filter(is_plain)).into_iter().take(4).map(Into::into).collect())
}

/// Notes where the program crashes, or a sanitizer stops it.
fn add_stops(
    explainer: &Explainer<'_>,
    failure: &CheckedRun,
    time: Duration,
    evidence: &mut Evidence,
) -> Result<(), Error> {
    let program = explainer.program;
    let limits = explainer.setup.problem().limits;
    // A run with sanitizers gets three times its limit.
    let limits = Limits { time: limits.time.min(time / 3), ..limits };
    let report = program.sanitizer_report(&failure.test.invocation(), &limits)?;
    if program.starts_in_own_code() {
        if let Some((line, what)) = report.as_ref().and_then(|report| Some((report.line?, &report.what))) {
            evidence.add(line, Decisive, SANITIZER, format!("a run-time check stops here: {what}"));
        }
        if failure.verdict == Verdict::RE
            && let Some(line) = program.failing_line(&failure.run.stderr)
        {
            evidence.add(line, Direct, CRASH, "it crashes here".into());
        }
    }
    Ok(())
}

/// An inquiry that has only its examples yet.
fn with_examples(
    explainer: &Explainer<'_>,
    screen: &Screen<'_>,
    failure: &CheckedRun,
    time: Duration,
) -> Result<Inquiry, Error> {
    let Explainer { setup, program, options, .. } = *explainer;
    let Neighbours { failing, mut passing } = setup.neighbours(program, failure, options, time)?;
    // With no answers, an edit that ends the program early would mend any crash. So it must keep the program's own.
    if !setup.has_reference() && !setup.test_runner().is_custom() {
        for checked_run in &mut passing {
            checked_run.answer = Some(checked_run.run.output.clone());
        }
    }
    let mut times: Vec<Duration> = passing.iter().map(|neighbour| neighbour.run.cpu).collect();
    times.sort_unstable();
    let usual = times.get(times.len() / 2).copied().unwrap_or(ASSUMED_TIME);
    let mut failing: Vec<Example> =
        [failure].into_iter().chain(&failing).map(|neighbour| Example::of(neighbour, usual)).collect();
    let passing: Vec<Example> = passing.iter().map(|neighbour| Example::of(neighbour, usual)).collect();
    // The counterexample was run cold, which says little of what a warm run takes.
    let slowest_other = failing[1..].iter().chain(&passing).map(|example| example.time).max();
    let counterexample = &mut failing[0];
    let was_mostly_start_up =
        counterexample.test.input.len() < TINY_INPUT && failure.run.cpu < screen.variants.start_up;
    if was_mostly_start_up && let Some(other) = slowest_other {
        counterexample.time = counterexample.time.min(other);
    }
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
        evidence.add(*line, Circumstantial, TELLING_REACH, why);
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

/// Notes the lines where an edit, or one decision that goes the other way, mends the program. Builds put `end` off.
fn add_edits(
    screen: &Screen<'_>,
    inquiry: &mut Inquiry,
    verdict: Verdict,
    end: Instant,
    evidence: &mut Evidence,
) -> Result<(), Error> {
    let each_run = inquiry.failing[0].time;
    let mut edits = inquiry.edits(screen)?;
    let mut left = end.saturating_duration_since(Instant::now()).saturating_sub(each_run + FLIP_TIME);
    let first_round = Instant::now();
    inquiry.try_edits(screen, &mut edits, &mut left, evidence)?;
    if verdict == Verdict::WA && each_run <= FLIP_TIME {
        inquiry.try_flips(screen, evidence)?;
    }
    while !evidence.is_direct() && !edits.is_empty() && !left.is_zero() && first_round.elapsed() < LAST_ROUND {
        inquiry.try_edits(screen, &mut edits, &mut left, evidence)?;
    }
    Ok(())
}

/// It takes about `time`, builds aside.
pub(crate) fn inquire(
    explainer: &Explainer<'_>,
    screen: &Screen<'_>,
    failure: &CheckedRun,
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
        add_edits(screen, &mut inquiry, failure.verdict, started + time, &mut evidence)?;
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
