//! Whether the time limit parts the accepted submissions from the slow ones, with room on both sides.

use std::time::Duration;

use judge_engine::{Built, Engine, Judging};
use judge_model::{Check, Error, Limits, Standing, TestResult, Time, Verdict};
use judge_problem::{PackageFormat, Problem, Test};

use crate::trying::Examination;

/// How many of a submission's slowest tests are run again before a margin is called narrow.
const RETRIED: usize = 3;
/// A proposed limit is a multiple of one of these, in milliseconds: the roundest that fits.
const ROUND_STEPS: [f64; 3] = [1000.0, 500.0, 100.0];

struct Meter<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    tests: &'a [Test],
    judging: &'a Judging,
}

impl Meter<'_> {
    /// The most time that a submission takes, as a multiple of its limit. It is infinite for one that
    /// only waits. A figure that `is_doubtful` is measured again, with time to pass the margin.
    fn share(
        &self,
        Examination { tried, judged }: &Examination,
        is_doubtful: impl Fn(f64) -> bool,
    ) -> Result<Option<f64>, Error> {
        let Some((source, judged)) = judged else { return Ok(None) };
        if tried.status != Standing::Passed {
            return Ok(None);
        }
        let limit = Duration::from_millis(judged.limits.cpu_ms);
        let mut slowest: Vec<(&TestResult, &Test)> = judged.tests.iter().zip(self.tests).collect();
        slowest.sort_by(|(a, _), (b, _)| {
            (b.verdict == Verdict::TLE).cmp(&(a.verdict == Verdict::TLE)).then(b.cpu_ms.total_cmp(&a.cpu_ms))
        });
        let first = tried.cpu_ms / judged.limits.cpu_ms as f64;
        // Within its CPU time, a run is too slow only if it was stopped at the wall limit.
        let only_waits =
            |result: &TestResult| result.verdict == Verdict::TLE && result.cpu_ms < judged.limits.cpu_ms as f64;
        if slowest.iter().any(|(result, _)| only_waits(result)) {
            return Ok(Some(f64::INFINITY));
        }
        let program = match self.engine.build_for(self.problem, source)? {
            Built::Program(program) if is_doubtful(first) => program,
            _ => return Ok(Some(first)),
        };
        let limits = Limits { time: limit.mul_f64(self.problem.timing.slow_margin), ..self.problem.limits };
        let mut most: f64 = 0.0;
        for (_, test) in slowest.into_iter().take(RETRIED) {
            most = most
                .max(self.judging.test_runner()?.try_fairly(&program, test, &limits)?.run.cpu.div_duration_f64(limit));
            if most >= self.problem.timing.slow_margin {
                break;
            }
        }
        Ok(Some(most))
    }
}

/// Also gives the least round limit that keeps the margins, if there is one.
pub(crate) fn check<'a>(
    engine: &'a Engine,
    problem: &'a Problem,
    tests: &'a [Test],
    judging: &'a Judging,
    all: &[Examination],
) -> Result<(Check, Option<Duration>), Error> {
    engine.context.stage(format!("checking the time limit of {}", problem.name), None);
    let meter = Meter { engine, problem, tests, judging };
    let timing = problem.timing;
    let limit = Time(problem.limits.time);
    // A limit that was inferred has its margin above the accepted by construction.
    let is_tight = |share: f64| share * timing.fast_margin > 1.0 && !timing.inferred;
    let is_near = |share: f64| share < timing.slow_margin;
    let mut fast = None::<f64>;
    let mut slow = None::<f64>;
    let mut details = Vec::new();
    for (submission, examination @ Examination { tried, .. }) in problem.submissions.iter().zip(all) {
        if submission.must_be_fast()
            && let Some(share) = meter.share(examination, is_tight)?
        {
            fast = Some(fast.map_or(share, |known| known.max(share)));
            let most = 100.0 / timing.fast_margin;
            if is_tight(share) {
                let percent = share * 100.0;
                details.push(format!(
                    "{} takes {percent:.0}% of its limit, and may take {most:.0}%. Raise the limit",
                    tried.file
                ));
            }
        } else if submission.must_be_slow()
            && let Some(share) = meter.share(examination, is_near)?
        {
            slow = Some(slow.map_or(share, |known| known.min(share)));
            let least = timing.slow_margin;
            if is_near(share) {
                let advice = "Lower the limit, or add a harder test";
                details.push(format!(
                    "{} takes only {share:.2} times its limit, and must take {least}. {advice}",
                    tried.file
                ));
            }
        }
    }
    let accepted = fast.map_or("no accepted submission shows that it is enough".into(), |share| {
        format!("the accepted take up to {:.0}% of it", (share * 100.0).ceil())
    });
    let rejected = slow.map_or("no slow submission shows that it is needed".into(), |_| {
        format!("the slow take over {} times as long", timing.slow_margin)
    });
    // These two formats only advise their margins.
    let amiss = if matches!(problem.format, PackageFormat::KattisLegacy | PackageFormat::Polygon) {
        Standing::Warning
    } else {
        Standing::Failed
    };
    let mut check = Check::of(
        "time-limit",
        details,
        amiss,
        [format!("{limit}: {accepted}, and {rejected}"), format!("{limit} leaves too narrow a margin")],
    );
    if fast.is_none() || slow.is_none() {
        check.status = check.status.max(Standing::Warning);
    }
    // An accepted submission that fails has no time to go by.
    let is_sound =
        problem.submissions.iter().zip(all).all(|(submission, examination)| {
            !submission.must_be_fast() || examination.tried.status != Standing::Failed
        });
    let proposed = match fast {
        Some(fast) if is_sound && fast.is_finite() => proposed_limit(problem, fast, slow),
        _ => None,
    };
    Ok((check, proposed))
}

/// The least round limit that keeps the margins. `fast` and `slow` are what the slowest accepted submission and the
/// quickest slow one take, as multiples of the present limit.
fn proposed_limit(problem: &Problem, fast: f64, slow: Option<f64>) -> Option<Duration> {
    let timing = problem.timing;
    let present = problem.limits.time.as_secs_f64();
    let least = fast * timing.fast_margin * present;
    let mut most = match slow {
        Some(share) if share < timing.slow_margin => share / timing.slow_margin * present,
        _ => f64::INFINITY,
    };
    // Slow submissions are known to be slow enough only up to the present limit.
    if slow.is_some() && least <= present {
        most = most.min(present);
    }
    let rounded = ROUND_STEPS.map(|step| (least * 1000.0 / step).ceil().max(1.0) * step);
    rounded.into_iter().find(|time| *time <= most * 1000.0).map(|time| Duration::from_millis(time as u64))
}
