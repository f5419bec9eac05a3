//! A tape for a text of which nothing is known but that a validator can say whether another is legal.
//!
//! Sites are guessed from how its lines look. A wrong guess costs only tries, since the validator passes on each.

use std::sync::Arc;

use super::reply::Recording;
use super::sites::{Kind, LINE, Report, Site, bytes_of, text_value};
use crate::dice::mix;
use crate::interval::Interval;
use crate::value::{Entry, Input, Value};

/// A line with more values than this, all of one kind, is an array whether or not its length is stated.
const LONGEST_RECORD: usize = 4;
/// How many of the latest values may be the one that states an array's length.
const LOOK_BACK: usize = 6;

fn number_of(token: &[u8]) -> Option<i128> {
    let text = str::from_utf8(token).ok()?;
    text.parse::<i64>().ok().filter(|number| number.to_string() == text).map(i128::from)
}

/// A key for each of a line's tokens. `sizes` are the earlier numbers that are in no array, each with its key.
fn keys(
    tokens: &[&[u8]],
    whole: impl Fn(&[u8]) -> Option<i128>,
    is_first: bool,
    sizes: &[(usize, i128)],
) -> (Vec<usize>, bool) {
    let key = |class: u64, column: usize| (mix(class, column as u64) % (u64::from(u32::MAX) / 2)) as usize + 1;
    let kinds = Vec::from_iter(tokens.iter().map(|token| u64::from(whole(token).is_some())));
    let count = tokens.len();
    if count > 2 && whole(tokens[0]) == Some(count as i128 - 1) && kinds[1..].iter().all(|kind| *kind == kinds[1]) {
        return ((0..count).map(|column| key(kinds[1], column.min(1))).collect(), true);
    }
    let latest = sizes.iter().rev().take(LOOK_BACK).chain(sizes.iter().take(LOOK_BACK));
    let stated = latest.filter(|_| count > 1).find(|(_, size)| *size == count as i128).map(|(key, _)| *key);
    if kinds.iter().all(|kind| *kind == kinds[0]) && (count > LONGEST_RECORD || stated.is_some()) {
        return (vec![key(2 + kinds[0], stated.unwrap_or(0)); count], true);
    }
    let class = kinds.into_iter().fold(4 + u64::from(is_first), mix);
    ((0..count).map(|column| key(class, column)).collect(), false)
}

pub(super) fn read(text: &[u8]) -> Input {
    let mut letters =
        Vec::from_iter(text.iter().filter(|byte| !byte.is_ascii_whitespace()).map(|byte| char::from(*byte)));
    letters.sort_unstable();
    letters.dedup();
    let letters: Arc<[char]> = letters.into();
    let mut tape = Vec::new();
    let mut reports: Vec<Report> = Vec::new();
    let mut sizes: Vec<(usize, i128)> = Vec::new();
    let lines = Vec::from_iter(text.split_inclusive(|byte| *byte == b'\n').map(<[u8]>::trim_ascii_end));
    for (number, line) in lines.iter().enumerate() {
        tape.push(Entry { part: LINE, value: Value::None });
        let tokens = Vec::from_iter(line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()));
        // The rows of a grid may look like numbers.
        let is_like =
            |other: Option<&&[u8]>| other.is_some_and(|other| other.len() == line.len() && !other.contains(&b' '));
        let is_row = tokens.len() == 1
            && line.len() > 1
            && sizes.iter().rev().take(LOOK_BACK).any(|(_, size)| *size == line.len() as i128)
            && (number > 1 && is_like(lines.get(number - 1))
                || is_like(lines.get(number + 1))
                || line.len() > LONGEST_RECORD);
        let whole = |token: &[u8]| number_of(token).filter(|_| !is_row);
        let (keys, is_array) = keys(&tokens, whole, number == 0, &sizes);
        for (token, key) in tokens.into_iter().zip(keys) {
            let number = whole(token);
            let size = number.unwrap_or(token.len() as i128);
            sizes.extend(number.filter(|_| !is_array).map(|number| (key, number)));
            // A number keeps its sign. That is the commonest bound that a text does not show.
            let hull = Interval::new(size.min(1), size.max(-1));
            match reports.iter_mut().find(|report| report.key == key) {
                Some(report) => report.hull = super::studying::hull(report.hull, hull),
                None => {
                    let kind = if number.is_some() { Kind::Whole } else { Kind::Text };
                    let letters = Arc::clone(&letters);
                    reports.push(Report {
                        key,
                        kind,
                        name: String::new(),
                        hull,
                        is_stated: true,
                        is_wide: false,
                        letters,
                    });
                }
            }
            tape.push(Entry { part: key, value: number.map_or_else(|| text_value(token, &letters), Value::Int) });
        }
    }
    // Each site's texts have the letters that it has anywhere.
    for report in reports.iter_mut().filter(|report| report.kind == Kind::Text) {
        let mut is_used = [false; 256];
        let own = tape.iter().filter(|entry| entry.part == report.key);
        own.flat_map(|entry| bytes_of(&entry.value)).for_each(|byte| is_used[usize::from(byte)] = true);
        report.letters = letters.iter().copied().filter(|letter| is_used[*letter as usize]).collect();
        for entry in tape.iter_mut().filter(|entry| entry.part == report.key) {
            entry.value = text_value(&bytes_of(&entry.value), &report.letters);
        }
    }
    finished(tape, Recording { text: text.to_vec(), reports })
}

/// The tape as a text, with each number held within what its site had.
pub(super) fn write(tape: &[Entry], sites: &[Site]) -> Input {
    let mut text = Vec::new();
    let mut held = Vec::new();
    for Entry { part, value } in tape {
        let Some(site) = sites.iter().find(|site| site.key() == *part) else {
            text.extend((!held.is_empty()).then_some(b'\n'));
            held.push(Entry { part: LINE, value: Value::None });
            continue;
        };
        text.extend(held.last().is_some_and(|last| last.part != LINE).then_some(b' '));
        let value = if site.is_text() {
            text_value(&bytes_of(value), site.alphabet())
        } else {
            Value::Int(site.report.hull.hold(value.number(0)))
        };
        match value {
            Value::Int(number) => text.extend(number.to_string().bytes()),
            _ => text.extend(bytes_of(&value)),
        }
        held.push(Entry { part: *part, value });
    }
    text.push(b'\n');
    finished(held, Recording { text, reports: Vec::new() })
}

fn finished(tape: Vec<Entry>, recording: Recording) -> Input {
    let values = tape.iter().map(|entry| entry.value.count() as u64).sum();
    Input { tape, values, recording: Some(recording.into()) }
}
