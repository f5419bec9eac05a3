//! What goes into a driver, and what comes out of it.
//!
//! Python and JavaScript get JSON. The others get a form that takes a few lines to read: each value is a letter for its
//! type, a number and a space. The number of a string is its length in bytes, and that of a collection counts its items,
//! which follow. The letters are `i`nteger, `f`loat, `b`ool, `n`ull, `s`tring, `l`ist, `m`ap, lin`k`ed list and t`r`ee.

use std::io::Write;

use judge_model::{Blob, Error, Verdict};
use judge_problem::{Signature, Type};
use judge_syntax::Grammar;
use serde_json::{Value, json};

use crate::{Program, Run};

/// How much of what a function printed is kept, in bytes.
const KEPT_PRINTS: usize = 2000;

fn token(tag: char, number: impl std::fmt::Display, wire: &mut Vec<u8>) {
    let _ = write!(wire, "{tag}{number} ");
}

/// Rust's nodes are wrapped in an `Option`, so there the empty list and the empty tree are `null`.
fn write(value: &Value, kind: &Type, grammar: Grammar, wire: &mut Vec<u8>) {
    match (value, kind) {
        (Value::Null, _) => token('n', 0, wire),
        (_, Type::Optional(inner)) => write(value, inner, grammar, wire),
        (Value::Bool(truth), _) => token('b', u8::from(*truth), wire),
        (Value::Number(number), _) => token(if *kind == Type::Float { 'f' } else { 'i' }, number, wire),
        (Value::String(text), _) => {
            token('s', text.len(), wire);
            wire.extend(text.as_bytes());
        }
        (Value::Array(items), Type::Linked | Type::Tree) if items.is_empty() && grammar == Grammar::Rust => {
            token('n', 0, wire)
        }
        (Value::Array(items), _) => {
            token(
                if *kind == Type::Linked {
                    'k'
                } else if *kind == Type::Tree {
                    'r'
                } else {
                    'l'
                },
                items.len(),
                wire,
            );
            for (at, item) in items.iter().enumerate() {
                let own = match kind {
                    Type::List(inner) => inner,
                    Type::Tuple(kinds) => &kinds[at],
                    _ => &Type::Int,
                };
                write(item, own, grammar, wire);
            }
        }
        (Value::Object(pairs), _) => {
            let Type::Map(key_kind, inner) = kind else { return };
            token('m', pairs.len(), wire);
            for (key, item) in pairs {
                write(&key_kind.key(key), key_kind, grammar, wire);
                write(item, inner, grammar, wire);
            }
        }
    }
}

/// How a script turns JSON into a value of this type. It is `null` where there is nothing to do.
fn recipe(kind: &Type) -> Value {
    let is_numbered = |key: &Type| matches!(key, Type::Int | Type::Long);
    let is_foreign = |own: &Type| {
        matches!(own, Type::Tuple(_) | Type::Linked | Type::Tree)
            || matches!(own, Type::Map(key, _) if is_numbered(key))
    };
    match kind {
        _ if !kind.has(&is_foreign) => Value::Null,
        Type::Optional(inner) => recipe(inner),
        Type::List(inner) => json!(["list", recipe(inner)]),
        Type::Tuple(kinds) => [json!("tuple")].into_iter().chain(kinds.iter().map(recipe)).collect(),
        Type::Map(key, inner) => json!(["map", is_numbered(key), recipe(inner)]),
        node => json!([node.to_string()]),
    }
}

/// A value that only a suitable type can hold. LeetCode writes a board of `char` as `list[list[str]]`, so text in a list is one letter.
fn example(kind: &Type, is_inner: bool) -> Value {
    match kind {
        Type::Int => json!(70_000),
        Type::Long => json!(1_i64 << 40),
        Type::Float => json!(0.5),
        Type::Bool => json!(true),
        Type::Text if !is_inner => json!("ab"),
        Type::Text | Type::Char => json!("a"),
        // A pair or a fixed array is a fair way to hold a short list.
        Type::List(inner) => json!([example(inner, true), example(inner, true)]),
        Type::Tuple(kinds) => kinds.iter().map(|own| example(own, true)).collect(),
        Type::Map(key, inner) => json!({ example(key, true).to_string().trim_matches('"'): example(inner, true) }),
        Type::Optional(_) => Value::Null,
        Type::Linked | Type::Tree => json!([1]),
    }
}

fn request(program: &Program, signature: &Signature, is_probe: bool, mut values: Vec<Value>) -> Vec<u8> {
    let source = &program.source;
    let changes = signature.changes.map_or(-1, |at| at as i64);
    let grammar = source.language.grammar().unwrap_or(Grammar::Python);
    let mut wire = Vec::new();
    if matches!(grammar, Grammar::Python | Grammar::JavaScript) {
        values.truncate(signature.parameters.len());
        let header = json!({
            "probe": is_probe,
            "changes": changes,
            "file": source.main(),
            "names": signature.spellings(),
            "types": Vec::from_iter(signature.types().map(recipe)),
            "statements": source.driver.as_ref().map(|driver| &driver.statements),
        });
        return format!("{header}\n{}\n", Value::from(values)).into_bytes();
    }
    [i64::from(is_probe), changes].into_iter().for_each(|number| token('i', number, &mut wire));
    if matches!(grammar, Grammar::Java | Grammar::Kotlin) {
        token('i', signature.parameters.len(), &mut wire);
        write(&json!(program.entry), &Type::Text, grammar, &mut wire);
        write(&json!(signature.spellings()), &Type::List(Type::Text.into()), grammar, &mut wire);
    }
    values.iter().zip(signature.types()).for_each(|(value, kind)| write(value, kind, grammar, &mut wire));
    wire
}

pub(super) fn probe(program: &Program, signature: &Signature) -> Vec<u8> {
    request(program, signature, true, signature.types().map(|kind| example(kind, false)).collect())
}

/// The driver's input for a test's.
pub(crate) fn encoded(program: &Program, signature: &Signature, input: &Blob) -> Result<Blob, Error> {
    let text = input.bytes()?;
    let arguments = signature.arguments(&text).map_err(|why| {
        let shown = String::from_utf8_lossy(&text[..text.len().min(300)]);
        Error::problem(format!(
            "an input does not fit {signature}: {why}. Correct whatever made it:\n{}",
            shown.trim_end()
        ))
    })?;
    Ok(Blob::from_bytes(request(program, signature, false, arguments)))
}

/// The driver's reply, and what the submission printed before it.
pub(super) fn split(output: &[u8]) -> (Option<&[u8]>, &[u8]) {
    let end = memchr::memmem::rfind(output, b"\x1e\n");
    match end.and_then(|end| memchr::memmem::rfind(&output[..end], b"\n\x1e").zip(Some(end))) {
        Some((start, end)) => (Some(&output[start + 2..end]), &output[..start]),
        None => (None, output),
    }
}

/// Makes the result a run's output. What the submission printed goes with its standard error.
pub(crate) fn read_result(signature: &Signature, mut run: Run) -> Result<Run, Error> {
    let whole = std::mem::replace(&mut run.output, Blob::empty());
    let bytes = whole.bytes()?;
    let (reply, printed) = split(&bytes);
    let printed = String::from_utf8_lossy(&printed[..printed.len().min(KEPT_PRINTS)]);
    let is_ours = |line: &&str| {
        ["judge_", "JudgeDriver", "main.judgeCall", "reflect", "(node:"].iter().any(|mark| line.contains(mark))
    };
    let trace = run.stderr.lines().filter(|line| !(line.starts_with([' ', '\t', 'm', 'r']) && is_ours(line)));
    run.stderr = printed.lines().chain(trace).flat_map(|line| [line, "\n"]).collect();
    let (verdict, flaw) = match reply {
        _ if run.failure.is_some() => return Ok(run),
        None => (Verdict::RE, "it ended the program instead of returning".into()),
        Some(reply) => match signature.result.read(reply) {
            Ok(value) => return Ok(Run { output: Blob::from_bytes(format!("{value}\n").into_bytes()), ..run }),
            Err(_) => {
                run.output = Blob::from_bytes([reply, b"\n"].concat());
                (Verdict::WA, format!("its result is no {}", signature.result))
            }
        },
    };
    Ok(run.failing(verdict, flaw))
}
