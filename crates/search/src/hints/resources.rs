//! Hints about time and memory.

use std::time::Duration;

use judge_engine::{CheckedRun, Ending, Limit, Mode, TestRunner};
use judge_model::{Bytes, Error, Limits, Time, Verdict};
use judge_problem::Test;

use super::{Evidence, Found};

/// A shape is fast if it takes less than this part of the limit.
const FAST: u32 = 5;
/// Shorter times are mostly start-up and noise.
const TELLING: Duration = Duration::from_millis(15);

/// Smaller inputs than this, in bytes, have no shape to speak of.
const SHAPED: u64 = 200;
/// Time grows steeply if it passes the size to this power: above what sorting takes, and well below the square.
const STEEP: f64 = 1.4;

/// What the program took on a start of the failing input.
struct Timed {
    values: u64,
    time: Duration,
    /// The input's size, in words.
    size: String,
}

pub(super) fn garbage(evidence: &Evidence<'_>) -> Found {
    let Evidence { program, problem, failure, .. } = evidence;
    let allowed = evidence.failure.run.limits.memory;
    if program.source.language.settings.small_heap.is_none() {
        return Ok(None);
    }
    for heap in [16 << 20, allowed / 3] {
        let run = program.run(&failure.test.invocation(), &problem.limits, Mode::SmallHeap(heap))?;
        let small = TestRunner::new(&program.engine, problem)?
            .check(&Test { answer: failure.answer.clone(), ..failure.test.clone() }, run)?;
        if small.verdict == Verdict::AC && small.run.memory < allowed / 4 * 3 {
            // The failing run was stopped at the limit, so it does not show the peak.
            let free = program.run(
                &failure.test.invocation(),
                &Limits { memory: problem.limits.memory * 4, ..problem.limits },
                Mode::Once,
            )?;
            let peak = Bytes(free.memory.max(failure.run.memory));
            let needed = Bytes(small.run.memory);
            return Ok(Some(format!(
                "It peaks at {peak}, yet passes in {needed} when run again with a heap of {}. The rest is garbage that was never collected. Make fewer short-lived objects: reuse arrays, and keep numbers rather than nodes in queues.",
                Bytes(heap)
            )));
        }
    }
    Ok(None)
}

pub(super) fn slow_output(evidence: &Evidence<'_>) -> Found {
    let run = &evidence.failure.run;
    let writes = run.usage.writes;
    let each = run.usage.written / run.usage.writes.max(1);
    // A write costs a microsecond or more, so this many account for a good part of the time.
    let many = u128::from(writes) * 25 > run.cpu.as_micros();
    let fits = evidence.failure.answer.as_ref().is_none_or(|answer| run.output.len() <= 2 * answer.len() + 100);
    Ok((many && fits && writes > 10_000 && each <= 32 && run.usage.system * 4 > run.cpu).then(|| {
        format!(
            "It made {} separate writes of about {each} byte{} each, and spent {} of its {} in the kernel. Collect the output and print it once, and do not flush after each line.",
            judge_model::grouped(writes),
            if each == 1 { "" } else { "s" },
            Time(run.usage.system),
            Time(run.cpu)
        )
    }))
}

/// What to call an input: by its shape if it has one.
fn shape(checked_run: &CheckedRun) -> String {
    checked_run.shape.as_ref().map_or_else(|| checked_run.name.clone(), |shape| format!("the `{shape}` shape"))
}

pub(super) fn slow_shape(evidence: &Evidence<'_>) -> Found {
    let failure = evidence.failure;
    if failure.run.ending == Ending::Killed(Limit::Wall) {
        return Ok(None);
    }
    let as_large = |other: &&CheckedRun| {
        other.run.failure.is_none() && other.run.memory > 0 && other.input.len() * 10 >= failure.input.len() * 9
    };
    let fastest = if failure.input.len() > SHAPED {
        evidence.quotable().filter(as_large).min_by_key(|other| other.run.cpu)
    } else {
        None
    };
    let contrast = fastest.filter(|other| other.run.cpu * FAST < failure.run.limits.time).map(|other| {
        let mine = if failure.name.is_empty() { "this input".into() } else { shape(failure) };
        format!(
            "It takes {} on {}, which is no smaller, but runs out of time on {mine}.",
            Time(other.run.cpu),
            shape(other)
        )
    });
    let sentences: Vec<String> = contrast.into_iter().chain(growth(evidence)?).collect();
    Ok((!sentences.is_empty()).then(|| format!("{} Look for work that is repeated for each part of the input, such as a search or a large allocation inside a loop.", sentences.join(" "))))
}

/// How time grows over ever larger starts of the failing input, if it grows faster than the input.
fn growth(evidence: &Evidence<'_>) -> Result<Option<String>, Error> {
    let Some((space, input)) = evidence.parsed() else { return Ok(None) };
    let largest = space.largest_size(&input);
    let limit = evidence.failure.run.limits.time;
    let mut points: Vec<Timed> = Vec::new();
    let mut start_up: Option<Duration> = None;
    // Whole halvings can step from too quick to tell straight to too slow to finish.
    for most in
        (1..=7).rev().flat_map(|halvings| [largest >> halvings, (largest >> halvings) * 7 / 5]).filter(|most| *most > 0)
    {
        let Some(smaller) = space.capped(&input, most) else { continue };
        let Some(text) = evidence.legal(space, &smaller)? else { continue };
        let run =
            evidence.program.run(&evidence.invocation(&text), &evidence.problem.limits, Mode::Briefly(limit / 2))?;
        if run.failure.is_some() {
            if run.ending == Ending::Killed(Limit::Cpu) {
                let size = format!("{} (where it was stopped)", space.describe(&smaller));
                points.push(Timed { values: smaller.values(), time: run.cpu, size });
            }
            break;
        }
        if run.cpu > *start_up.get_or_insert(run.cpu) + TELLING {
            points.push(Timed { values: smaller.values(), time: run.cpu, size: space.describe(&smaller) });
        }
    }

    if points.len() == 1 {
        let size = format!("{} (where it was stopped)", space.describe(&input));
        points.push(Timed { values: input.values(), time: evidence.failure.run.cpu, size });
    }
    let steep = |Timed { values: many, time: long, size: large }: &Timed| {
        let Timed { values: few, time: short, size: small } =
            points.iter().rfind(|point| *many > point.values + point.values / 2)?;
        let size_ratio = *many as f64 / *few as f64;
        let time_ratio = long.as_secs_f64() / short.as_secs_f64();
        (time_ratio > size_ratio.powf(STEEP)).then(|| {
            format!("Time grows faster than the input: {} on {small} and {} on {large}, which is {time_ratio:.0} times the time for {size_ratio:.0} times the values.", Time(*short), Time(*long))
        })
    };
    // The time of a run that was stopped is only a lower bound, so the pair before it may tell more.
    Ok(points.iter().rev().take(2).find_map(steep))
}
