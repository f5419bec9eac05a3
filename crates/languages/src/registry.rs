//! The languages and rule sets in force: the built-in tables with each `judge.toml` laid over them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use judge_model::{Error, did_you_mean, lock};
use serde::Deserialize;

use crate::builtin::{built_ins, families};
use crate::{Language, LanguageSettings, RuleSettings};

/// For each language, what one rule set says of it.
type RuleSet = BTreeMap<String, RuleSettings>;

/// A built-in language's `language.toml`. It is written as in a `judge.toml`, so that it can be copied into one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tables {
    languages: BTreeMap<String, LanguageSettings>,
    #[serde(default)]
    rules: BTreeMap<String, RuleSet>,
}

/// The tables of one `judge.toml`.
pub struct Layer<'a> {
    pub file: &'a Path,
    pub languages: &'a BTreeMap<String, LanguageSettings>,
    pub rules: &'a BTreeMap<String, RuleSet>,
}

pub struct Languages {
    all: BTreeMap<String, Arc<Language>>,
    rules: BTreeMap<String, RuleSet>,
    /// Rule sets that came with a cluster's jobs. They are whole, and do not build on `standard`.
    adopted: Mutex<BTreeMap<String, RuleSet>>,
    /// The names of the tables that have given extensions, in order.
    claimants: Vec<String>,
}

/// What the layers have said so far.
#[derive(Default)]
struct Merged {
    settings: BTreeMap<String, LanguageSettings>,
    rules: BTreeMap<String, RuleSet>,
    claimants: Vec<String>,
}

/// The error follows the table's name.
fn check_table(table: &LanguageSettings) -> Result<(), String> {
    for pattern in [&table.entry, &table.exception, &table.out_of_memory, &table.place].into_iter().flatten() {
        regex::Regex::new(&pattern.replace("{file}", "")).map_err(|error| format!("has a broken pattern: {error}"))?;
    }
    match &table.family {
        Some(name) if families().all(|family| family.name != name) => {
            let known: Vec<String> = families().map(|family| format!("`{}`", family.name)).collect();
            Err(format!("has an unknown family, `{name}`. Write {}", known.join(" or ")))
        }
        _ => Ok(()),
    }
}

impl Merged {
    fn add(&mut self, layer: &Layer<'_>) -> Result<(), String> {
        for (name, table) in layer.languages {
            let merged = self.settings.entry(name.clone()).or_default();
            merged.overlay(table);
            if merged.run.as_ref().is_none_or(Vec::is_empty) {
                let advice = did_you_mean(name, built_ins().map(|built_in| built_in.name));
                return Err(format!(
                    "[languages.{name}] is a new language, so it needs `run`. If it should change a known one: {advice}"
                ));
            }
            if table.extensions.is_some() {
                self.claimants.push(name.clone());
            }
        }
        for (set, tables) in layer.rules {
            let merged = self.rules.entry(set.clone()).or_default();
            for (name, table) in tables {
                if !self.settings.contains_key(name) {
                    let advice = did_you_mean(name, self.settings.keys().map(String::as_str));
                    return Err(format!("[rules.{set}.{name}] names no language. {advice}"));
                }
                merged.entry(name.clone()).or_default().overlay(table);
            }
        }
        Ok(())
    }
}

impl Languages {
    pub fn new<'a>(layers: impl IntoIterator<Item = Layer<'a>>) -> Result<Self, Error> {
        let mut merged = Merged::default();
        for built_in in built_ins() {
            let broken = |why: String| Error::machine(format!("the built-in table of `{}`: {why}", built_in.name));
            let Tables { languages, rules } =
                toml::from_str(built_in.table).map_err(|error| broken(error.to_string()))?;
            merged.add(&Layer { file: Path::new(""), languages: &languages, rules: &rules }).map_err(broken)?;
        }
        for layer in layers {
            let mistake = |why: String| Error::usage("config", format!("{}: {why}", layer.file.display()));
            merged.add(&layer).map_err(mistake)?;
            for (name, table) in layer.languages {
                check_table(table).map_err(|why| mistake(format!("[languages.{name}] {why}")))?;
            }
        }
        let Merged { settings, rules, claimants } = merged;
        let all = settings.into_iter().map(|(name, table)| (name.clone(), Arc::new(Language::new(name, table))));
        Ok(Self { all: all.collect(), rules, adopted: Mutex::default(), claimants })
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.all.values()
    }

    /// Those that have extensions. A later table claims one first.
    pub(crate) fn latest_first(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.claimants.iter().rev().filter_map(|name| self.all.get(name))
    }

    /// The titles of those that pass a test, as a list for a sentence. `joint` stands before the last.
    pub fn titles(&self, is_wanted: impl Fn(&Language) -> bool, joint: &str) -> String {
        let titles: Vec<&str> =
            self.all().filter(|language| is_wanted(language)).map(|language| language.title()).collect();
        match titles.split_last() {
            Some((last, others)) if !others.is_empty() => format!("{} {joint} {last}", others.join(", ")),
            _ => titles.concat(),
        }
    }

    pub fn named(&self, name: &str) -> Result<Arc<Language>, Error> {
        let is_it = |language: &&Arc<Language>| {
            language.name.eq_ignore_ascii_case(name) || language.title().eq_ignore_ascii_case(name)
        };
        self.all().find(is_it).cloned().ok_or_else(|| {
            let advice = did_you_mean(name, self.all.keys().map(String::as_str));
            Error::usage("usage", format!("unknown language `{name}`. {advice}"))
        })
    }

    pub fn adopt_rules(&self, set: &str, tables: RuleSet) {
        lock(&self.adopted).insert(set.into(), tables);
    }

    /// What a rule set says of a language, over what `standard` says.
    pub fn rules(&self, set: &str, language: &str) -> Result<RuleSettings, Error> {
        if let Some(tables) = lock(&self.adopted).get(set) {
            return Ok(tables.get(language).cloned().unwrap_or_default());
        }
        let Some(chosen) = self.rules.get(set) else {
            let advice = did_you_mean(set, self.rules.keys().map(String::as_str));
            return Err(Error::usage("config", format!("there are no rules called `{set}`. {advice}")));
        };
        let mut merged = RuleSettings::default();
        for tables in self.rules.get("standard").into_iter().chain([chosen]) {
            if let Some(table) = tables.get(language) {
                merged.overlay(table);
            }
        }
        Ok(merged)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_tables_pass_the_checks_of_a_users() {
        for language in Languages::new([]).unwrap().all() {
            assert_eq!(check_table(&language.settings), Ok(()), "{}", language.name);
            assert!(language.built_in().is_some(), "{}", language.name);
        }
    }
}
