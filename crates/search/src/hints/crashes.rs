//! Hints about crashes.

use judge_engine::{Built, Ending, Error, Program, Run, Variant, Verdict};
use judge_files::Blob;
use judge_problem::{Limits, Problem};

use super::{Evidence, Found, capture};

const OVERFLOWS: [&str; 4] =
    ["StackOverflowError", "RecursionError", "stack overflow", "Maximum call stack size exceeded"];
const MEANINGS: [(&str, &str); 12] = [
    ("IndexOutOfBounds", "an index outside an array or list"),
    ("IndexError", "an index outside a list"),
    ("out_of_range", "an index outside a container"),
    ("NullPointer", "the use of a null reference"),
    ("NumberFormat", "text that is not a number of the expected type"),
    ("InputMismatch", "input that is not a number of the expected type"),
    ("NoSuchElement", "reading past the end of the input or of a collection"),
    ("EOFError", "reading past the end of the input"),
    ("Arithmetic", "a division by zero"),
    ("ZeroDivision", "a division by zero"),
    ("KeyError", "a key that is not in the dictionary"),
    ("NegativeArraySize", "an array of negative size"),
];
const BISECTIONS: usize = 11;

fn overflowed(run: &Run) -> Option<String> {
    if run.exception.is_some() || run.failure.is_some() {
        let said = OVERFLOWS.into_iter().find(|words| run.stderr.contains(words));
        if let Some(words) = said {
            return Some(format!("it ended with {words}"));
        }
    }
    (run.failure.is_some() && run.usage.stack > run.limits.memory / 4 * 3)
        .then(|| format!("its stack grew to {} MB", run.usage.stack >> 20))
}

/// A thread may die of an exception while the program still exits with 0.
fn thread_died(run: &Run) -> bool {
    run.stderr.contains("Exception in thread")
}

pub(super) fn stack_overflow(evidence: &Evidence<'_>) -> Found {
    let run = &evidence.failure.run;
    let in_thread = || {
        OVERFLOWS
            .into_iter()
            .find(|words| thread_died(run) && run.stderr.contains(words))
            .map(|words| format!("a thread ended with {words}"))
    };
    let Some(seen) = overflowed(run).or_else(in_thread) else { return Ok(None) };
    let place = evidence
        .program
        .failing_line(&run.stderr)
        .map_or(String::new(), |line| format!(" at {}", evidence.quote(line)));
    let boundary = boundary(evidence)?.map_or(String::new(), |(works, fails)| {
        format!(" On the start of this input, {works} works and {fails} does not.")
    });
    let remedy = if run.stderr.contains("RecursionError") {
        "Raise sys.setrecursionlimit, or use a loop"
    } else {
        "Check that it ends, or use a loop"
    };
    Ok(Some(format!("The recursion goes too deep: {seen}{place}.{boundary} {remedy} with a stack of your own.")))
}

/// The largest start of the failing input that does not overflow, and the smallest that does.
fn boundary(evidence: &Evidence<'_>) -> Result<Option<(String, String)>, Error> {
    let Some((spec, input)) = evidence.parsed() else { return Ok(None) };
    let (mut low, mut high) = (0, spec.largest_size(&input));
    let (mut works, mut fails) = (None, spec.describe(&input));
    for _ in 0..BISECTIONS {
        let middle = (low + high) / 2;
        let Some(smaller) = spec.capped(&input, middle).filter(|_| middle > low) else { break };
        let Some(text) = evidence.legal(spec, &smaller)? else { break };
        let run = evidence.rerun(&text)?;
        match (overflowed(&run), run.failure) {
            (Some(_), _) => (high, fails) = (middle, spec.describe(&smaller)),
            (None, None) if !thread_died(&run) => (low, works) = (middle, Some(spec.describe(&smaller))),
            _ => break,
        }
    }
    Ok(works.filter(|works| *works != fails).map(|works| (works, fails)))
}

pub(super) fn crash(evidence: &Evidence<'_>) -> Found {
    let (run, program) = (&evidence.failure.run, evidence.program);
    if matches!(run.ending, Ending::Killed(_)) || evidence.failure.verdict == Verdict::WA && !thread_died(run) {
        return Ok(None);
    }
    let at = |line: Option<usize>| line.map_or(String::new(), |line| format!(" at {}", evidence.quote(line)));
    let signalled = matches!(run.ending, Ending::Signalled(_));
    let report = if signalled { sanitizer_report(program, evidence.problem, &evidence.failure.input)? } else { None };
    let sanitized = report
        .map_or(String::new(), |(what, line)| format!(" Rebuilt with sanitizers, it reports {what}{}.", at(line)));
    let exception = run
        .exception
        .as_deref()
        .or_else(|| capture(r"(\w+(?:Error|Exception))\b", &run.stderr).filter(|_| thread_died(run)));
    let what = match (exception, run.signal()) {
        (Some(exception), _) => {
            let message =
                run.stderr.lines().rev().find_map(|line| Some(line.split_once(exception)?.1.strip_prefix(':')?.trim()));
            let message =
                message.map_or(String::new(), |message| format!(" ({})", &message[..message.floor_char_boundary(120)]));
            let meaning = MEANINGS
                .iter()
                .find(|(name, _)| exception.contains(name))
                .map_or(String::new(), |(_, meaning)| format!(", which means {meaning},"));
            format!("{exception}{message}{meaning}{}", at(program.failing_line(&run.stderr)))
        }
        (None, Some((name, meaning))) => format!("{name}: {meaning}"),
        (None, None) if matches!(run.ending, Ending::Exited(_)) && sanitized.is_empty() => {
            return Ok(Some(format!("It ended with {}. A program must exit with status 0.", run.cause())));
        }
        (None, None) => run.cause(),
    };
    Ok(Some(format!("It crashed with {}.{sanitized}", what.trim_end_matches(','))))
}

/// What a build with run-time checks says of an input, and at which line.
pub(crate) fn sanitizer_report(
    program: &Program<'_>,
    problem: &Problem,
    input: &Blob,
) -> Result<Option<(String, Option<usize>)>, Error> {
    if program.source.language.settings.sanitize.is_none() {
        return Ok(None);
    }
    let Built::Program(checked) = program.engine().build(&program.source, &problem.rules, Variant::Sanitized)? else {
        return Ok(None);
    };
    let limits = problem.limits;
    let run =
        checked.run(input, &Limits { time: limits.time * 3, memory: limits.memory * 3 + (256 << 20), ..limits })?;
    let patterns =
        [r"runtime error: ([^\n]{1,120})", r"(Assertion [^\n]{1,100} failed)", r"AddressSanitizer: ([\w-]+)"];
    Ok(patterns
        .into_iter()
        .find_map(|pattern| capture(pattern, &run.stderr))
        .map(|what| (format!("`{what}`"), checked.failing_line(&run.stderr))))
}
