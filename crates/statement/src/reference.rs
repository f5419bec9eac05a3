//! The order in which a program reads, as clauses. It goes by each language's usual ways of reading.

use judge_languages::{first_match, known};

use crate::prose::Clause;
use crate::term::Term;

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// How often the loop that starts on a line runs.
fn times(line: &str) -> Option<Term> {
    let forms = regex!(
        r"range\((?:(\d), *)?([^,()]+)\)|for *\([^;]*= *(\d) *;[^;<]*<(=)?([^;]+);|while *\( *(\w+) *--|(?i:rep) *\(\w+, *([^,()]+)\)"
    );
    let head = forms.captures(line)?;
    let start = head.get(1).or(head.get(3)).map_or(Some(0), |digit| digit.as_str().parse::<i128>().ok())?;
    let end = Term::parse([2, 5, 6, 7].into_iter().find_map(|group| head.get(group))?.as_str())?;
    Some(end.plus(i128::from(head.get(4).is_some()) - start))
}

/// The variables that a line reads into.
fn targets(line: &str) -> Vec<String> {
    let calls = Vec::from_iter(known(|lore| lore.reading_calls).copied()).join("|");
    let assigned = format!(r"([\w\[\], ]+?) *(?:=|\.append\().*(?:{calls})");
    let list = match known(|lore| lore.reads_into).find_map(|pattern| first_match(pattern, line)) {
        Some(list) => list.replace(">>", ","),
        None if known(|lore| lore.reads_no_value).any(|words| line.contains(words)) => return Vec::new(),
        None => first_match(&assigned, line).unwrap_or_default().into(),
    };
    let name =
        |target: &str| regex!(r"([A-Za-z]\w*) *(?:\[.*)?[) ]*$").captures(target).map(|found| found[1].to_owned());
    list.split(',').filter_map(name).filter(|name| name.is_ascii()).collect()
}

pub(crate) fn clauses(source: &str) -> Vec<Clause> {
    let mut all: Vec<Clause> = Vec::new();
    let mut loops: Vec<(usize, Term)> = Vec::new();
    for line in source.lines().filter(|line| !matches!(line.trim(), "" | "{") && line.len() < 400).take(2000) {
        loops.retain(|(depth, _)| *depth < indentation(line));
        loops.extend(times(line).map(|times| (indentation(line), times)));
        let names = targets(line);
        let count = loops.last().map(|(_, times)| times.clone());
        let reads_one_value = known(|lore| lore.reads_one_value).any(|words| line.contains(words));
        match all.last_mut() {
            _ if names.is_empty() => {}
            Some(last) if reads_one_value && last.rows == count => last.names.extend(names),
            _ => all.push(Clause { names, rows: count.clone(), many: count, is_loose: true, ..Clause::default() }),
        }
    }
    all.truncate(20);
    all
}
