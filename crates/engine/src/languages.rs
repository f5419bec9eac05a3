//! The languages and rule sets in force: the built-in tables with each `judge.toml` laid over them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use judge_model::{Error, Key, Limits};
use judge_problem::{Config, LanguageSettings, Problem, RuleSettings, Runtime};
use judge_syntax::{Grammar, Syntax};

pub struct Language {
    pub name: String,
    pub settings: LanguageSettings,
}

impl Language {
    pub fn title(&self) -> &str {
        self.settings.title.as_deref().unwrap_or(&self.name)
    }

    pub(crate) fn extensions(&self) -> &[String] {
        self.settings.extensions.as_deref().unwrap_or_default()
    }

    /// Changes with anything in its table.
    pub fn key(&self) -> Key {
        Key::default().with_value(&self.settings)
    }

    /// The syntax of one of its files. `None` for a language without a grammar.
    pub fn syntax<'a>(&self, text: &'a [u8]) -> Option<Syntax<'a>> {
        Some(Syntax::of(self.grammar()?, text))
    }

    pub fn grammar(&self) -> Option<Grammar> {
        let by_family = match (self.settings.family, self.settings.includes) {
            (Some(Runtime::Python), _) => Some(Grammar::Python),
            (_, Some(true)) => Some(Grammar::Cpp),
            _ => self.extensions().iter().find_map(|extension| Grammar::of(extension.trim_start_matches('.'))),
        };
        Grammar::of(&self.name).or(by_family)
    }

    /// Whether every source file is handed to the compiler, rather than found by it.
    pub fn compiles_all(&self) -> bool {
        self.settings.build.iter().flatten().any(|argument| argument == "{sources}")
    }

    /// Whether a source file looks like the one that a program starts in.
    pub fn has_entry_point(&self, text: &str) -> bool {
        first_match(self.settings.entry.as_deref(), text).is_some()
    }
}

/// The first group that takes part in a pattern's match, or else the whole match.
pub(crate) fn first_match<'a>(pattern: Option<&str>, text: &'a str) -> Option<&'a str> {
    static COMPILED: Mutex<BTreeMap<String, Arc<regex::Regex>>> = Mutex::new(BTreeMap::new());
    let pattern = pattern.filter(|_| !text.is_empty())?;
    let known = judge_model::lock(&COMPILED).get(pattern).cloned();
    let regex = known.or_else(|| {
        let regex = Arc::new(regex::Regex::new(pattern).ok()?);
        judge_model::lock(&COMPILED).insert(pattern.into(), Arc::clone(&regex));
        Some(regex)
    })?;
    let groups = regex.captures(text)?;
    groups.iter().skip(1).flatten().next().or(groups.get(0)).map(|found| found.as_str())
}

pub struct Languages {
    all: BTreeMap<String, Arc<Language>>,
    rules: BTreeMap<String, BTreeMap<String, RuleSettings>>,
    /// Rule sets that came with a cluster's jobs. They are whole, and do not build on `standard`.
    adopted: Mutex<BTreeMap<String, BTreeMap<String, RuleSettings>>>,
    /// Later tables claim an extension first.
    order: Vec<String>,
}

impl Languages {
    pub fn new(configs: &[Config]) -> Result<Self, Error> {
        let builtin = Config::parse(include_str!("languages.toml"), Path::new("languages.toml"))?;
        let mut settings: BTreeMap<String, LanguageSettings> = BTreeMap::new();
        let mut rules: BTreeMap<String, BTreeMap<String, RuleSettings>> = BTreeMap::new();
        let mut order: Vec<String> = Vec::new();
        for (config, trusted) in [(&builtin, true)].into_iter().chain(configs.iter().map(|config| (config, false))) {
            let mistake = |message: String| Error::usage("config", format!("{}: {message}", config.file.display()));
            for (name, later) in &config.languages {
                let merged = settings.entry(name.clone()).or_default();
                merged.overlay(later);
                order.extend(later.extensions.as_ref().map(|_| name.clone()));
                if merged.run.as_ref().is_none_or(Vec::is_empty) {
                    let advice = judge_model::did_you_mean(name, builtin.languages.keys().map(String::as_str));
                    return Err(mistake(format!(
                        "[languages.{name}] is a new language, so it needs `run`. If it should change a known one: {advice}"
                    )));
                }
                let patterns = [&later.entry, &later.exception, &later.out_of_memory, &later.place]
                    .into_iter()
                    .flatten()
                    .filter(|_| !trusted);
                if let Some(error) =
                    patterns.filter_map(|pattern| regex::Regex::new(&pattern.replace("{file}", "")).err()).next()
                {
                    return Err(mistake(format!("[languages.{name}] has a broken pattern: {error}")));
                }
            }
            for (set, tables) in &config.rules {
                let merged = rules.entry(set.clone()).or_default();
                for (name, later) in tables {
                    if !settings.contains_key(name) {
                        let advice = judge_model::did_you_mean(name, settings.keys().map(String::as_str));
                        return Err(mistake(format!("[rules.{set}.{name}] names no language. {advice}")));
                    }
                    merged.entry(name.clone()).or_default().overlay(later);
                }
            }
        }
        let all = settings
            .into_iter()
            .map(|(name, settings)| (name.clone(), Arc::new(Language { name, settings })))
            .collect();
        Ok(Self { all, rules, adopted: Mutex::default(), order })
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.all.values()
    }

    pub fn named(&self, name: &str) -> Result<Arc<Language>, Error> {
        let found = self
            .all()
            .find(|language| language.name.eq_ignore_ascii_case(name) || language.title().eq_ignore_ascii_case(name));
        let advice = || judge_model::did_you_mean(name, self.all.keys().map(String::as_str));
        found.cloned().ok_or_else(|| Error::usage("usage", format!("unknown language `{name}`. {}", advice())))
    }

    /// The language that a file's name gives away.
    pub fn of_file(&self, name: &str) -> Option<Arc<Language>> {
        let (_, extension) = name.rsplit_once('.')?;
        let claims = |language: &&Arc<Language>| {
            language.extensions().iter().any(|own| own.trim_start_matches('.').eq_ignore_ascii_case(extension))
        };
        self.order.iter().rev().filter_map(|name| self.all.get(name)).find(claims).cloned()
    }

    /// The language whose runtime a `#!` line names.
    pub(crate) fn run_by(&self, program: &str) -> Option<Arc<Language>> {
        self.all()
            .find(|language| {
                language.settings.compiler.is_none()
                    && language.settings.runtime.iter().flatten().any(|name| name == program)
            })
            .cloned()
    }

    /// A problem's limits with a language's allowances.
    pub fn allowed(&self, problem: &Problem, language: &str) -> Result<Limits, Error> {
        Ok(allowed(&problem.limits, &self.rules(&problem.rules, language)?))
    }

    pub fn adopt_rules(&self, set: &str, tables: BTreeMap<String, RuleSettings>) {
        judge_model::lock(&self.adopted).insert(set.into(), tables);
    }

    /// What a rule set says of a language, over what `standard` says.
    pub fn rules(&self, set: &str, language: &str) -> Result<RuleSettings, Error> {
        if let Some(tables) = judge_model::lock(&self.adopted).get(set) {
            return Ok(tables.get(language).cloned().unwrap_or_default());
        }
        let advice = || judge_model::did_you_mean(set, self.rules.keys().map(String::as_str));
        let chosen = self
            .rules
            .get(set)
            .ok_or_else(|| Error::usage("config", format!("there are no rules called `{set}`. {}", advice())))?;
        let mut merged = RuleSettings::default();
        self.rules
            .get("standard")
            .into_iter()
            .chain([chosen])
            .filter_map(|tables| tables.get(language))
            .for_each(|later| merged.overlay(later));
        Ok(merged)
    }
}

pub(crate) fn allowed(limits: &Limits, rules: &RuleSettings) -> Limits {
    let time: Duration = rules.time.map_or(limits.time, |more| limits.time.mul_f64(more.times) + more.plus.0);
    let memory = rules.memory.map_or(limits.memory, |more| (limits.memory as f64 * more.times) as u64 + more.plus.0);
    Limits { time, memory, ..*limits }
}

/// What the `{names}` in a command stand for. A name that is a whole argument may stand for several.
#[derive(Clone, Default)]
pub(crate) struct Placeholders(Vec<(&'static str, Vec<String>)>);

impl Placeholders {
    pub(crate) fn with(self, name: &'static str, value: impl ToString) -> Self {
        self.with_all(name, vec![value.to_string()])
    }

    pub(crate) fn with_all(mut self, name: &'static str, values: Vec<String>) -> Self {
        self.0.push((name, values));
        self
    }

    fn lookup(&self, text: &str) -> Option<&(&'static str, Vec<String>)> {
        let name = text.strip_prefix('{')?.split_once('}')?.0;
        self.0.iter().rev().find(|(known, _)| *known == name)
    }

    /// One pass from left to right, so that a value is never taken for a placeholder.
    pub(crate) fn fill(&self, mut template: &str) -> String {
        let mut text = String::new();
        while let Some(at) = template.find('{') {
            let (value, length) = self
                .lookup(&template[at..])
                .map_or(("{".into(), 1), |(name, values)| (values.join(":"), name.len() + 2));
            text.extend([&template[..at], &value]);
            template = &template[at + length..];
        }
        text + template
    }

    pub(crate) fn command(&self, template: &[String]) -> Vec<String> {
        let expand = |argument: &String| match self.lookup(argument) {
            Some((name, values)) if name.len() + 2 == argument.len() => values.clone(),
            _ => vec![self.fill(argument)],
        };
        template.iter().flat_map(expand).collect()
    }
}
