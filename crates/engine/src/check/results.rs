//! Compares a function's result with the answer, as values.

use judge_languages::{Signature, spaced};
use judge_model::{Blob, Error};
use judge_problem::Comparison;
use serde_json::Value;

use super::within;
use crate::Run;
use crate::judging::cases::Complaint;

/// For floats, unless the problem's checker gives another.
const USUAL_TOLERANCE: f64 = 1e-6;

/// The path to the first place where two values differ, such as `[2][0]`, and what each has there.
fn first_difference<'a>(
    expected: &'a Value,
    actual: &'a Value,
    comparison: &Comparison,
) -> Option<(String, [&'a Value; 2])> {
    let inside = |step: String, a: &'a Value, b: &'a Value| {
        first_difference(a, b, comparison).map(|(path, both)| (step + &path, both))
    };
    let is_same = match (expected, actual, comparison) {
        (Value::Array(a), Value::Array(b), _) if a.len() == b.len() => {
            return a
                .iter()
                .zip(b)
                .enumerate()
                .filter(|(_, (a, b))| a != b)
                .find_map(|(at, (a, b))| inside(format!("[{at}]"), a, b));
        }
        (Value::Object(a), Value::Object(b), _) if a.keys().eq(b.keys()) => {
            return a.iter().zip(b.values()).find_map(|((key, a), b)| inside(format!("[{key:?}]"), a, b));
        }
        (Value::Number(a), Value::Number(b), _) if a.is_f64() && *comparison != Comparison::Exact => {
            let [absolute, relative] = if let Comparison::Floats { absolute, relative } = *comparison {
                [absolute, relative]
            } else {
                [USUAL_TOLERANCE; 2]
            };
            a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| within(a, b, absolute, relative))
        }
        (Value::String(a), Value::String(b), Comparison::IgnoreCase) => a.to_lowercase() == b.to_lowercase(),
        _ => expected == actual,
    };
    (!is_same).then(|| (String::new(), [expected, actual]))
}

/// `None` if the result is right. With `unordered-lines`, the items of a list may come in any order.
pub(crate) fn wrong_result(
    signature: &Signature,
    comparison: &Comparison,
    input: &Blob,
    answer: &Blob,
    run: &Run,
) -> Result<Option<Complaint>, Error> {
    let wanted = answer.bytes()?;
    let given = run.output.bytes()?;
    if wanted == given {
        return Ok(None);
    }
    let expected = signature
        .result
        .read(&wanted)
        .map_err(|why| Error::problem(format!("an answer does not fit {signature}: {why}")))?;
    let actual = signature.result.read(&given).ok();
    let in_order = |value: &Value| {
        let mut value = value.clone();
        if *comparison == Comparison::UnorderedLines
            && let Some(items) = value.as_array_mut()
        {
            items.sort_by_cached_key(Value::to_string);
        }
        value
    };
    let ours = in_order(&expected);
    let theirs = actual.as_ref().map(in_order);
    let difference = theirs.as_ref().map(|theirs| first_difference(&ours, theirs, comparison));
    if let Some(None) = difference {
        return Ok(None);
    }
    let raw = String::from_utf8_lossy(given[..given.len().min(120)].trim_ascii()).into_owned();
    let shown = actual.or_else(|| serde_json::from_slice(&given).ok()).as_ref().map_or(raw, spaced);
    let did = match signature.changes {
        Some(at) => format!("left {} as {shown}", signature.parameters[at].0),
        None if ["null", "undefined"].contains(&shown.as_str()) => "returned nothing".into(),
        None => format!("returned {shown}"),
    };
    let mut words = format!("{} {did}, expected {}", signature.call(&input.bytes()?), spaced(&expected));
    let is_cut = words.contains('…');
    if let Some((path, [a, b])) = difference.flatten().filter(|(path, _)| is_cut && !path.is_empty()) {
        words += &format!(". At {path} it has {}, expected {}", spaced(b), spaced(a));
    } else if did == "returned nothing" && signature.result.read(run.stderr.trim().as_bytes()) == Ok(expected) {
        words += ". It prints the right value: return that instead";
    }
    Ok(Some(Complaint { words, texts: is_cut.then(|| [answer.clone(), run.output.clone()]) }))
}
