//! Drafts a spec from sample inputs. Layouts that fit one sample are tried on all, likeliest first.

use std::collections::BTreeSet;

use crate::model::Spec;
use crate::value::Value;

const MOST_LAYOUTS: usize = 3000;
const LONGEST_LAYOUT: usize = 12;
const SIZE_NAMES: [&str; 12] = ["n", "m", "k", "q", "r", "c", "d", "p", "u", "v", "w", "z"];
/// Stand for the bounds of numbers and for the characters of text until the samples have been read.
const RANGE: &str = "-10^30..10^30";
const CHARACTERS: &str = "[!-~]";
const LENGTHS: &str = "1..10^7";

type Line<'a> = Vec<&'a str>;

/// The lines of a spec so far, and the numbers that they have named in the sample.
#[derive(Clone, Default)]
struct Layout {
    lines: Vec<String>,
    named: Vec<(&'static str, usize)>,
}

/// A spec that accepts every sample, with its bounds marked as guesses.
pub fn draft(samples: &[&str]) -> String {
    let guide = samples.iter().max_by_key(|sample| sample.len()).copied().unwrap_or("1");
    let lines: Vec<Line<'_>> = guide
        .lines()
        .map(|line| line.split_whitespace().collect())
        .filter(|line: &Line<'_>| !line.is_empty())
        .collect();
    let mut found: Vec<Layout> = Vec::new();
    let mut candidates: Vec<Vec<String>> = Vec::new();
    if let Some([cases]) = lines.first().map(Vec::as_slice)
        && cases.parse::<usize>().is_ok_and(|cases| cases > 1)
    {
        extend(&lines[1..], &Layout::default(), true, &mut found);
        found.sort_by_key(|layout| layout.lines.len());
        let wrap = |body: Layout| {
            [vec![format!("t: int({RANGE})"), "repeat t {".into()], indented(body.lines), vec!["}".into()]].concat()
        };
        candidates.extend(found.drain(..).filter(|body| body.lines.len() > 1).map(wrap));
    }
    extend(&lines, &Layout::default(), false, &mut found);
    candidates.extend(found.into_iter().map(|layout| layout.lines));
    candidates.sort_by_key(|lines| lines.iter().map(|line| line.matches('(').count()).sum::<usize>());
    candidates.extend(
        lines
            .first()
            .map(|first| vec!["repeat 1..1000 until eof {".into(), format!("  {}", items(first, None)), "}".into()]),
    );
    let body = candidates.iter().find_map(|lines| with_guesses(lines, samples));
    let body = body.unwrap_or_else(|| {
        let symbols: BTreeSet<char> = samples.concat().chars().filter(|c| !c.is_control()).chain([' ']).collect();
        format!("repeat 0..10^6 until eof {{\n  line(0..10^6, {})  # guess\n}}\n", class(&symbols))
    });
    format!("# Drafted from the samples. Replace each guess with the statement's bounds.\n{body}")
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("  {line}")).collect()
}

fn is_whole(word: &str) -> bool {
    word.parse::<i64>().is_ok_and(|number| number.to_string() == word)
}

/// A line of single items. With a layout, its whole numbers get names.
fn items(line: &Line<'_>, mut layout: Option<&mut Layout>) -> String {
    let mut item = |word: &&str| {
        if !is_whole(word) {
            let is_float = word.contains('.') && word.parse::<f64>().is_ok();
            let sized = layout
                .as_ref()
                .and_then(|layout| layout.named.iter().rev().find(|(_, size)| *size == word.len() && line.len() == 1));
            return if is_float {
                format!("float({RANGE})")
            } else {
                format!("string({}, {CHARACTERS})", sized.map_or(LENGTHS, |(name, _)| name))
            };
        }
        let Some(layout) = layout.as_mut().filter(|layout| layout.named.len() < SIZE_NAMES.len()) else {
            return format!("int({RANGE})");
        };
        let name = SIZE_NAMES[layout.named.len()];
        layout.named.push((name, word.parse().unwrap_or(usize::MAX)));
        format!("{name}: int({RANGE})")
    };
    line.iter().map(&mut item).collect::<Vec<String>>().join(", ")
}

/// Every way of going on from a layout. With `partial`, a layout need not reach the end.
fn extend(rest: &[Line<'_>], layout: &Layout, partial: bool, found: &mut Vec<Layout>) {
    if partial || rest.is_empty() {
        found.push(layout.clone());
    }
    let Some(first) = rest.first().filter(|_| found.len() < MOST_LAYOUTS && layout.lines.len() < LONGEST_LAYOUT) else {
        return;
    };
    let mut step = |lines: Vec<String>, used: usize| {
        extend(
            &rest[used..],
            &Layout { lines: [layout.lines.clone(), lines].concat(), named: layout.named.clone() },
            partial,
            found,
        );
    };
    let numeric = first.iter().all(|word| is_whole(word));
    for (name, size) in layout.named.iter().copied() {
        let alike = |count: usize| {
            count > 0 && rest.get(..count).is_some_and(|lines| lines.iter().all(|line| line.len() == first.len()))
        };
        if alike(size) {
            for (other, width) in layout.named.iter().rev().copied() {
                if first.len() == 1 && width > 1 && rest[..size].iter().all(|line| line[0].len() == width) {
                    step(vec![format!("grid({name}, {other}, {CHARACTERS})")], size);
                } else if numeric && first.len() == width {
                    step(vec![format!("grid({name}, {other}, {RANGE})")], size);
                }
            }
        }
        if numeric && first.len() == size {
            step(vec![format!("ints({name}, {RANGE})")], 1);
        }
        if numeric && matches!(first.len(), 2 | 3) && alike(size.saturating_sub(1)) {
            step(
                vec![if first.len() == 2 {
                    format!("tree({name})")
                } else {
                    format!("tree({name}, weight = {RANGE})")
                }],
                size - 1,
            );
        }
        if alike(size) {
            step(vec![format!("repeat {name} {{"), format!("  {}", items(first, None)), "}".into()], size);
        }
    }
    if first.len() == 1 && numeric && first[0].len() > 2 {
        let sized = layout.named.iter().find(|(_, size)| *size == first[0].len());
        sized.into_iter().for_each(|(name, _)| step(vec![format!("string({name}, {CHARACTERS})")], 1));
    }
    let mut longer = layout.clone();
    let line =
        if numeric && first.len() > 6 { format!("ints({LENGTHS}, {RANGE})") } else { items(first, Some(&mut longer)) };
    longer.lines.push(line);
    extend(&rest[1..], &longer, partial, found);
}

/// The layout with bounds guessed from the samples, if it accepts them all.
fn with_guesses(lines: &[String], samples: &[&str]) -> Option<String> {
    let loose = lines.join("\n");
    let spec = Spec::parse(&loose, &[]).ok()?;
    let inputs: Vec<_> =
        samples.iter().map(|sample| Some(spec.read(sample.as_bytes()).ok()?.input)).collect::<Option<_>>()?;
    let mut text = loose.clone();
    for (part, field) in spec.fields().collect::<Vec<_>>().into_iter().rev() {
        let values: Vec<&Value> = inputs
            .iter()
            .flat_map(|input| &input.tape)
            .filter(|entry| entry.part == part)
            .map(|entry| &entry.value)
            .collect();
        let whole = |value: &Value, at: usize| {
            crate::expr::rescale((value.number(at), crate::expr::decimal(value).1), 0, value.number(at) > 0)
        };
        let numbers: Vec<i128> =
            values.iter().flat_map(|value| (0..value.count()).filter_map(|at| whole(value, at))).collect();
        let symbols: BTreeSet<char> =
            values.iter().filter_map(|value| value.text()).collect::<String>().chars().collect();
        let longest = values.iter().map(|value| value.count() as i128).max().unwrap_or(1);
        let range = guessed_range(&numbers, field.kind.places().is_some(), field.sizes.len() == 2);
        let own = loose[field.span.clone()]
            .replace(RANGE, &range)
            .replace(LENGTHS, &format!("1..{}", round_up(longest)))
            .replace(CHARACTERS, &class(&symbols));
        text.replace_range(field.span.clone(), &own);
    }
    let marked = text.lines().map(|line| {
        if line.contains("..") || line.contains('[') { format!("{line}  # guess\n") } else { format!("{line}\n") }
    });
    let text: String = marked.collect();
    Spec::parse(&text, &[])
        .ok()
        .filter(|spec| samples.iter().all(|sample| spec.read(sample.as_bytes()).is_ok()))
        .map(|_| text)
}

fn round_up(number: i128) -> String {
    match number.max(100).saturating_sub(1).ilog10() + 1 {
        digits @ ..=3 => 10_i128.pow(digits).to_string(),
        digits => format!("10^{digits}"),
    }
}

fn guessed_range(numbers: &[i128], fraction: bool, grid: bool) -> String {
    let (low, high) = (numbers.iter().copied().min().unwrap_or(1), numbers.iter().copied().max().unwrap_or(1));
    let top = round_up(high.max(-low));
    match low {
        0 if grid && high <= 2 => format!("0..{}", high.max(1)),
        ..0 => format!("-{top}..{top}"),
        _ => format!("{}..{top}", if fraction { 0 } else { low.min(1) }),
    }
}

/// The characters seen, where more than a few letters or digits stand for all of them.
fn class(symbols: &BTreeSet<char>) -> String {
    let (mut text, mut rest) = (String::new(), symbols.clone());
    for (first, last, few) in [('a', 'z', 2), ('A', 'Z', 4), ('0', '9', 2)] {
        if symbols.range(first..=last).count() > few {
            text.extend([first, '-', last]);
            rest.retain(|symbol| !(first..=last).contains(symbol));
        }
    }
    text.extend(rest.iter().flat_map(|symbol| "\\]-".contains(*symbol).then_some('\\').into_iter().chain([*symbol])));
    format!("[{}]", if text.is_empty() { "a-z" } else { &text })
}
