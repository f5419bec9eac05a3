//! Builds a program that can list the teacher's tests, where those do not compile with the starter.
//!
//! Whatever the compiler objects to is emptied or taken out, until it objects to nothing. A test is never taken out: its
//! body goes, and the framework still registers it.

use std::ops::Range;

use judge_model::Error;
use judge_syntax::{Syntax, replaced};

use super::super::grammar::GRAMMAR;
use super::CONTAINERS;
use super::building::Builder;
use super::plan::{Target, Unit};
use crate::first_match;
use crate::testing::{name_of, without_extension};

/// Each round mends all that the compiler has reported. What is left after this many is no matter of missing names.
const MOST_ROUNDS: usize = 12;

/// The change for an item with an error in it. `None` for a test that has no more to give.
fn emptied(text: &str, span: Range<usize>) -> Option<(Range<usize>, String)> {
    let item = &text[span.clone()];
    let is_macro = first_match(r"^[A-Z][A-Z_\d]+\s*\(", item).is_some();
    let body =
        first_match(if is_macro { r"(?s)\)\s*(\{.*\})$" } else { r"(?s)^(?:class|struct)\b[^{]*(\{.*\})" }, item);
    match body.filter(|body| !body[1..body.len() - 1].trim().is_empty()) {
        Some(body) => {
            let start = span.start + item.rfind(body)?;
            Some((start..start + body.len(), "{}".into()))
        }
        None if is_macro => None,
        None => Some((span, String::new())),
    }
}

/// A source with what a message objects to taken out. `None` if that would lose a test, or if the fault is in its syntax.
fn mended(text: &str, path: &str, message: &str) -> Result<Option<String>, Error> {
    let items = Syntax::of(&GRAMMAR, text.as_bytes()).items(&CONTAINERS)?;
    let place = format!(
        r"(?:^|/){}:(\d+):(?:\d+:)? +(?:error|required from|note: in (?:expansion|instantiation))",
        regex::escape(name_of(path))
    );
    let mut changes: Vec<(Range<usize>, String)> = Vec::new();
    let mut seen = Vec::new();
    for said in message.lines() {
        let Some(line) = first_match(&place, said).and_then(|number| number.parse::<usize>().ok()) else { continue };
        let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let at = start + text[start..].len() - text[start..].trim_start().len();
        let Some(item) = items.iter().rfind(|item| item.span.contains(&at)).filter(|item| !seen.contains(&item.span))
        else {
            continue;
        };
        seen.push(item.span.clone());
        match emptied(text, item.span.clone()) {
            Some(_) if seen.len() == 1 && first_match(r"error: expected (?:'[;})]'|primary)", said).is_some() => {
                return Ok(None);
            }
            Some(change) => changes.push(change),
            // Its fixture may be what is missing, and be mended in this round.
            None if !changes.is_empty() => {}
            None => return Ok(None),
        }
    }
    Ok(Some(replaced(text, changes)))
}

/// Changes the files for another try, and says whether it has.
fn mend(builder: &mut Builder<'_>, unit: &Unit, message: &str, wanted: &mut Vec<String>) -> Result<bool, Error> {
    if let Some(header) = first_match(r"fatal error: '?([^\s:']+)'?(?:: No such file| file not found)", message) {
        let folder = unit.source.rsplit_once('/').map_or("", |(folder, _)| folder);
        let above = header
            .strip_prefix("../")
            .map(|rest| format!("{}/{rest}", folder.rsplit_once('/').map_or(".", |(above, _)| above)));
        let Some(path) = judge_files::inner_path(above.as_deref().unwrap_or(header)) else { return Ok(false) };
        wanted.push(without_extension(&path).into());
        let beside = if above.is_some() || folder.is_empty() { path } else { format!("{folder}/{path}") };
        return builder.replace(&beside, String::new()).map(|()| true);
    }
    let named = builder
        .files
        .keys()
        .filter(|path| message.contains(&format!("{}:", name_of(path))) && builder.files[*path].len() < 200_000);
    let mut has_changed = false;
    for path in named.cloned().collect::<Vec<String>>() {
        let text = builder.text(&path);
        let Some(changed) = mended(&text, &path, message)? else { return Ok(false) };
        if changed != text {
            has_changed = true;
            builder.replace(&path, changed)?;
        }
    }
    Ok(has_changed)
}

/// The inner error is the compiler's message. The headers that the starter lacks are added to `wanted`.
pub(super) fn build(
    builder: &mut Builder<'_>,
    target: &Target,
    wanted: &mut Vec<String>,
) -> Result<Result<String, String>, Error> {
    let mut objects = Vec::new();
    for unit in &target.roots {
        let mut compiled = builder.compile(unit)?;
        let lenient =
            Unit { flags: [&unit.flags[..], &["-w".into(), "-fmax-errors=0".into()]].concat(), ..unit.clone() };
        for _ in 0..MOST_ROUNDS {
            match &compiled {
                Err(message) if mend(builder, unit, message, wanted)? => compiled = builder.compile(&lenient)?,
                _ => break,
            }
        }
        match compiled {
            Ok(folder) => objects.push(folder),
            Err(message) => return Ok(Err(message)),
        }
    }
    builder.link(target, &objects, &["-no-pie", "-Wl,--unresolved-symbols=ignore-in-object-files"])
}
