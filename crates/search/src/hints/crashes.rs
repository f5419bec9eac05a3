//! Hints about crashes.

use judge_engine::{Ending, Run};
use judge_languages::known;
use judge_model::Error;

use super::{Evidence, Found};

/// Each costs a cold run. This many find the boundary to about a two-thousandth of the size.
const BISECTIONS: usize = 11;

fn overflowed(run: &Run) -> Option<String> {
    if run.exception.is_some() || run.failure.is_some() {
        let said = known(|lore| lore.stack_overflows).find(|words| run.stderr.contains(**words));
        if let Some(words) = said {
            return Some(format!(
                "{} ended with {words}",
                if run.thread_failure.is_some() { "a thread" } else { "it" }
            ));
        }
    }
    (run.failure.is_some() && run.usage.stack > run.limits.memory / 4 * 3)
        .then(|| format!("its stack grew to {} MB", run.usage.stack >> 20))
}

pub(super) fn stack_overflow(evidence: &Evidence<'_>) -> Found {
    let run = &evidence.failure.run;
    let Some(seen) = overflowed(run) else { return Ok(None) };
    let place = evidence
        .program
        .failing_line(&run.stderr)
        .map_or(String::new(), |line| format!(" at {}", evidence.quote(line)));
    let boundary = boundary(evidence)?.map_or(String::new(), |(works, fails)| {
        format!(" On the start of this input, {works} works and {fails} does not.")
    });
    let remedy = match known(|lore| lore.recursion_limits).find(|(exception, _)| run.stderr.contains(exception)) {
        Some((_, setting)) => format!("Raise {setting}, or use a loop"),
        None => "Check that it ends, or use a loop".into(),
    };
    Ok(Some(format!("The recursion goes too deep: {seen}{place}.{boundary} {remedy} with a stack of your own.")))
}

/// The largest start of the failing input that does not overflow, and the smallest that does.
fn boundary(evidence: &Evidence<'_>) -> Result<Option<(String, String)>, Error> {
    let Some((space, input)) = evidence.parsed() else { return Ok(None) };
    let mut low = 0;
    let mut high = space.largest_size(&input);
    let mut works = None;
    let mut fails = space.describe(&input);
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2;
        if middle == low {
            break;
        }
        let Some(smaller) = space.capped(&input, middle) else { break };
        let Some(text) = evidence.legal(space, &smaller)? else { break };
        let run = evidence.rerun(&text)?;
        match (overflowed(&run), run.failure) {
            (Some(_), _) => {
                high = middle;
                fails = space.describe(&smaller);
            }
            (None, None) if run.thread_failure.is_none() => {
                low = middle;
                works = Some(space.describe(&smaller));
            }
            _ => break,
        }
    }
    Ok(works.filter(|works| *works != fails).map(|works| (works, fails)))
}

pub(super) fn crash(evidence: &Evidence<'_>) -> Found {
    let run = &evidence.failure.run;
    let program = evidence.program;
    if matches!(run.ending, Ending::Killed(_)) || run.flaw.is_some() {
        return Ok(None);
    }
    let at = |line: Option<usize>| line.map_or(String::new(), |line| format!(" at {}", evidence.quote(line)));
    let signalled = matches!(run.ending, Ending::Signalled(_));
    let report = if signalled {
        program.sanitizer_report(&evidence.failure.test.invocation(), &evidence.problem.limits)?
    } else {
        None
    };
    let sanitized = report.map_or(String::new(), |report| {
        format!(" Rebuilt with sanitizers, it reports `{}`{}.", report.what, at(report.line))
    });
    let what = match (run.exception.as_deref(), run.signal()) {
        (Some(exception), _) => {
            let message =
                run.stderr.lines().rev().find_map(|line| Some(line.split_once(exception)?.1.strip_prefix(':')?.trim()));
            let message =
                message.map_or(String::new(), |message| format!(" ({})", &message[..message.floor_char_boundary(120)]));
            let meaning = known(|lore| lore.meanings)
                .find(|known| exception.contains(known.exception) && run.stderr.contains(known.words))
                .map_or(String::new(), |known| format!(", which means {},", known.meaning));
            format!("{exception}{message}{meaning}{}", at(program.failing_line(&run.stderr)))
        }
        (None, Some((name, meaning))) => format!("{name}: {meaning}"),
        (None, None) if let Ending::Exited(status) = run.ending => {
            return Ok(Some(format!("It exits with status {status}. A program must exit with status 0.")));
        }
        (None, None) => run.cause(),
    };
    Ok(Some(format!("It crashed with {}.{sanitized}", what.trim_end_matches(','))))
}
