//! The regular expressions of a language's table, each compiled once.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use judge_model::lock;
use regex::Regex;

pub fn compiled(pattern: &str) -> Option<Arc<Regex>> {
    static COMPILED: Mutex<BTreeMap<String, Arc<Regex>>> = Mutex::new(BTreeMap::new());
    if let Some(known) = lock(&COMPILED).get(pattern) {
        return Some(Arc::clone(known));
    }
    let regex = Arc::new(Regex::new(pattern).ok()?);
    lock(&COMPILED).insert(pattern.into(), Arc::clone(&regex));
    Some(regex)
}

/// The first group that takes part in a pattern's match, or else the whole match.
pub fn first_match<'a>(pattern: &str, text: &'a str) -> Option<&'a str> {
    if text.is_empty() {
        return None;
    }
    let groups = compiled(pattern)?.captures(text)?;
    groups.iter().skip(1).flatten().next().or(groups.get(0)).map(|found| found.as_str())
}

/// The same for every match.
pub(crate) fn all_matches<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    let Some(pattern) = compiled(pattern) else { return Vec::new() };
    let first_group = |groups: regex::Captures<'a>| groups.iter().skip(1).flatten().next().or(groups.get(0));
    pattern.captures_iter(text).filter_map(first_group).map(|found| found.as_str()).collect()
}
