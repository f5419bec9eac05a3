//! The order in which a program reads, as clauses. It goes by the usual ways of reading in C, C++, Java and Python.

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
    let own = forms.captures(line)?;
    let start = own.get(1).or(own.get(3)).map_or(Some(0), |own| own.as_str().parse::<i128>().ok())?;
    let end = Term::parse([2, 5, 6, 7].into_iter().find_map(|group| own.get(group))?.as_str())?;
    Some(end.plus(i128::from(own.get(4).is_some()) - start))
}

/// The variables that a line reads into.
fn targets(line: &str) -> Vec<String> {
    let streamed = regex!(r"\bcin *(>>[^;]*)|\bscanf *\( *\x22[^\x22]*\x22(,[^;]*)").captures(line);
    let assigned = || {
        regex!(r"([\w\[\], ]+?) *(?:=|\.append\().*(?:\binput\(\)|readline\(\)|\.next[A-Z]?\w*\(\)|readLine\(\))")
            .captures(line)
    };
    let list = match (streamed, assigned()) {
        (Some(own), _) => own.get(1).or(own.get(2)).map_or("", |own| own.as_str()).replace(">>", ","),
        (_, Some(own)) if !line.contains("Tokenizer") => own[1].into(),
        _ => return Vec::new(),
    };
    let name = |target: &str| regex!(r"([A-Za-z]\w*) *(?:\[.*)?[) ]*$").captures(target).map(|own| own[1].to_owned());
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
        match all.last_mut() {
            _ if names.is_empty() => {}
            // Java reads a line's values one statement at a time.
            Some(last) if line.contains(".next") && last.rows == count => last.names.extend(names),
            _ => all.push(Clause { names, rows: count.clone(), many: count, is_loose: true, ..Clause::default() }),
        }
    }
    all.truncate(20);
    all
}
