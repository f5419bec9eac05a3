//! What goes into a driver, and what comes out of it.

use judge_languages::{Request, Signature, Type};
use judge_model::{Blob, Error, Verdict};
use serde_json::{Value, json};

use crate::{Program, Run};

/// How much of what a function printed is kept, in bytes.
const KEPT_PRINTS: usize = 2000;
/// How much of an input that does not fit is shown.
const SHOWN_INPUT: usize = 300;

/// A value that only a suitable type can hold.
fn example(kind: &Type) -> Value {
    // LeetCode writes a board of `char` as `list[list[str]]`, so text within another value is one letter.
    let within = |inner: &Type| if *inner == Type::Text { json!("a") } else { example(inner) };
    match kind {
        Type::Int => json!(70_000),
        Type::Long => json!(1_i64 << 40),
        Type::Float => json!(0.5),
        Type::Bool => json!(true),
        Type::Text => json!("ab"),
        Type::Char => json!("a"),
        // A pair or a fixed array is a fair way to hold a short list.
        Type::List(item) => json!([within(item), within(item)]),
        Type::Tuple(items) => items.iter().map(within).collect(),
        Type::Map(key, item) => json!({ within(key).to_string().trim_matches('"'): within(item) }),
        Type::Optional(_) => Value::Null,
        Type::Linked | Type::Tree => json!([1]),
    }
}

fn call_with<'a>(program: &'a Program, signature: &'a Signature, values: &'a [Value]) -> Request<'a> {
    let source = &program.source;
    let statements = source.driver.as_ref().map_or(&[][..], |driver| &driver.statements);
    Request { signature, is_probe: false, values, main: source.main(), entry: &program.entry, statements }
}

pub(super) fn probe(program: &Program, signature: &Signature) -> Result<Vec<u8>, Error> {
    let examples: Vec<Value> = signature.types().map(example).collect();
    let request = Request { is_probe: true, ..call_with(program, signature, &examples) };
    Ok(super::calling_of(&program.source)?.request(&request))
}

/// The driver's input for a test's.
pub(crate) fn encoded(program: &Program, signature: &Signature, input: &Blob) -> Result<Blob, Error> {
    let text = input.bytes()?;
    let arguments = signature.arguments(&text).map_err(|why| {
        let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN_INPUT)]);
        Error::problem(format!(
            "an input does not fit {signature}: {why}. Correct whatever made it:\n{}",
            shown.trim_end()
        ))
    })?;
    Ok(Blob::from_bytes(super::calling_of(&program.source)?.request(&call_with(program, signature, &arguments))))
}

pub(super) struct Output<'a> {
    /// What the submission printed before the driver's reply.
    printed: &'a [u8],
    pub(super) reply: Option<&'a [u8]>,
}

pub(super) fn split(output: &[u8]) -> Output<'_> {
    if let Some(end) = memchr::memmem::rfind(output, b"\x1e\n")
        && let Some(start) = memchr::memmem::rfind(&output[..end], b"\n\x1e")
    {
        return Output { printed: &output[..start], reply: Some(&output[start + 2..end]) };
    }
    Output { printed: output, reply: None }
}

/// Makes the result a run's output. What the submission printed goes with its standard error.
pub(crate) fn read_result(program: &Program, signature: &Signature, mut run: Run) -> Result<Run, Error> {
    let whole = std::mem::replace(&mut run.output, Blob::empty());
    let bytes = whole.bytes()?;
    let Output { printed, reply } = split(&bytes);
    let printed = String::from_utf8_lossy(&printed[..printed.len().min(KEPT_PRINTS)]);
    let marks = super::calling_of(&program.source)?.trace_marks();
    let is_drivers_frame = |line: &str| {
        let is_frame = line.starts_with([' ', '\t']) || marks.iter().any(|mark| line.starts_with(mark));
        is_frame && marks.iter().chain(&["judge_"]).any(|mark| line.contains(mark))
    };
    let trace = run.stderr.lines().filter(|line| !is_drivers_frame(line));
    run.stderr = printed.lines().chain(trace).flat_map(|line| [line, "\n"]).collect();

    if run.failure.is_some() {
        return Ok(run);
    }
    let Some(reply) = reply else {
        return Ok(run.failing(Verdict::RE, "it ended the program instead of returning".into()));
    };
    Ok(match signature.result.read(reply) {
        Ok(value) => Run { output: Blob::from_bytes(format!("{value}\n").into_bytes()), ..run },
        Err(_) => {
            run.output = Blob::from_bytes([reply, b"\n"].concat());
            run.failing(Verdict::WA, format!("its result is no {}", signature.result))
        }
    })
}
