//! What a problem's tests are worth, as `judge.toml` or a package says it.

use judge_model::UsageError;
use serde::Deserialize;

use crate::{SpecFile, Test};

/// How the tests of a group, or of a problem without groups, make a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tally {
    /// Each test earns its share.
    PerTest,
    /// Each test before the first that fails earns its share.
    UntilFailure,
    /// The worst test decides.
    AllOrNothing,
}

/// The `scoring` key of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    PerTest,
    Groups,
    AllOrNothing,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: String,
    #[serde(deserialize_with = "points")]
    pub points: f64,
    #[serde(default = "all_or_nothing")]
    pub scoring: Tally,
    /// Patterns for the names of its tests.
    #[serde(default)]
    pub tests: Vec<String>,
    /// Groups that must be passed whole for this one to earn anything.
    #[serde(default)]
    pub requires: Vec<String>,
    /// Narrower maxima for names of the spec, which all its tests keep to.
    #[serde(default)]
    pub max: std::collections::BTreeMap<String, i64>,
    #[serde(default)]
    pub min: std::collections::BTreeMap<String, i64>,
    /// A condition that is added to the end of the spec.
    #[serde(default, deserialize_with = "condition")]
    pub require: Option<String>,
    /// A spec of its own. Once the problem is loaded, this is its whole path.
    pub spec: Option<std::path::PathBuf>,
    /// Command lines that each print an input.
    #[serde(default)]
    pub generate: Vec<String>,
    /// How many tests the narrowed spec gives, or each command with a `{seed}`.
    pub generated_tests: Option<u16>,
    /// Whether its checker gives each test a part of the whole group's points, so that the parts add up.
    #[serde(skip)]
    pub adds_scores: bool,
    /// Whether its patterns are for a framework's tests alone.
    #[serde(skip)]
    pub only_unit_tests: bool,
}

impl Group {
    /// A group of exactly these tests.
    pub(crate) fn of(name: &str, points: f64, scoring: Tally, tests: &[&str]) -> Self {
        let tests = tests.iter().map(|name| globset::escape(name)).collect();
        Self {
            name: name.into(),
            points,
            scoring,
            tests,
            requires: Vec::new(),
            max: Default::default(),
            min: Default::default(),
            require: None,
            only_unit_tests: false,
            spec: None,
            generate: Vec::new(),
            generated_tests: None,
            adds_scores: false,
        }
    }

    /// Whether it allows fewer inputs than the problem's spec does.
    pub fn narrows(&self) -> bool {
        !self.narrowing_keys().is_empty()
    }

    /// Those of its keys that narrow the spec.
    pub fn narrowing_keys(&self) -> Vec<&'static str> {
        let keys = [
            ("max", !self.max.is_empty()),
            ("min", !self.min.is_empty()),
            ("require", self.require.is_some()),
            ("spec", self.spec.is_some()),
        ];
        keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key)).collect()
    }

    /// What its inputs look like, in a problem with this spec.
    pub fn spec_within(&self, whole: &SpecFile) -> Result<SpecFile, UsageError> {
        let mut file = self.spec.as_ref().map_or_else(|| whole.narrowed(&[]), |path| SpecFile::read(path))?;
        for (name, least) in &self.min {
            let unknown = || {
                UsageError::new(
                    "config",
                    format!(
                        "`min` is given for `{name}`, which is no range of {}. Check the name",
                        file.path.display()
                    ),
                )
            };
            file = SpecFile::parse(&file.path, file.spec.raised(&file.text, name, *least).ok_or_else(unknown)?, &[])?;
        }
        let text = match &self.require {
            Some(condition) => format!("{}\nrequire {condition}\n", file.text.trim_end()),
            None => file.text,
        };
        let inherited = whole.maxima.iter().filter(|_| self.spec.is_none()).cloned();
        let maxima =
            Vec::from_iter(inherited.chain(self.max.iter().map(|(name, most)| (name.clone(), i128::from(*most)))));
        SpecFile::parse(&file.path, text, &maxima)
    }

    /// Whether tests are made for it, from the spec or by commands.
    pub fn makes_tests(&self) -> bool {
        self.narrows() || !self.generate.is_empty()
    }

    /// Whether a test lies in a folder of this group's name.
    pub fn is_folder_of(&self, test: &Test) -> bool {
        test.name.rsplit('/').skip(1).any(|folder| folder.eq_ignore_ascii_case(&self.name))
    }

    /// How the names of the tests that are made for it start.
    pub fn prefix(&self) -> String {
        format!("generated/{}/", self.name)
    }
}

fn all_or_nothing() -> Tally {
    Tally::AllOrNothing
}

fn points<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match f64::deserialize(deserializer)? {
        points @ 0.0..=1e9 => Ok(points),
        _ => Err(serde::de::Error::custom("points must be from 0 to a billion")),
    }
}

fn condition<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let advice = "`require` is one condition, in quotes. For groups that must be passed first, write `requires`";
    String::deserialize(deserializer).map(Some).map_err(|_| serde::de::Error::custom(advice))
}

pub(crate) fn some_points<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    points(deserializer).map(Some)
}

#[derive(Clone, Debug)]
pub struct Scoring {
    /// What a full score is worth in a gradebook. By default the sum of the groups' points, or 100.
    pub points: Option<f64>,
    pub method: Method,
    /// Whether samples earn points beside other tests.
    pub samples: bool,
    pub groups: Vec<Group>,
    /// The most that the groups can earn together, where a package makes that less than their sum.
    pub cap: Option<f64>,
    /// Whether each failed test takes its weight off a full score, as in VPL.
    pub deducts: bool,
}

impl Default for Scoring {
    fn default() -> Self {
        Self { points: None, method: Method::PerTest, samples: false, groups: Vec::new(), cap: None, deducts: false }
    }
}

impl Scoring {
    /// What the groups can earn together.
    pub fn group_points(&self) -> f64 {
        self.groups.iter().map(|group| group.points).sum::<f64>().min(self.cap.unwrap_or(f64::MAX))
    }

    pub fn full_points(&self) -> f64 {
        self.points.unwrap_or(if self.method == Method::Groups { self.group_points() } else { 100.0 })
    }

    /// The error is for a message that already names the file.
    pub(crate) fn check(&self) -> Result<(), String> {
        if self.method == Method::Groups && self.groups.iter().all(|group| group.points == 0.0) {
            return Err("scoring by groups needs a group with points. Add one".into());
        }
        for (at, group) in self.groups.iter().enumerate() {
            let earlier = || self.groups[..at].iter().map(|earlier| earlier.name.as_str());
            if earlier().any(|name| name == group.name) {
                return Err(format!("two groups are called `{}`. Rename one", group.name));
            }
            if let Some(unknown) = group.requires.iter().find(|required| earlier().all(|name| name != *required)) {
                let advice = judge_model::did_you_mean(unknown, earlier());
                return Err(format!(
                    "group `{}` requires `{unknown}`, and no earlier group has that name. {advice}",
                    group.name
                ));
            }
            Patterns::new(&group.tests).map_err(|error| error.message)?;
        }
        Ok(())
    }
}

/// Patterns with `*`, `?` and `{a,b}`. One matches a path if it matches it or a folder above it.
#[derive(Clone, Debug)]
pub struct Patterns(globset::GlobSet);

impl Patterns {
    pub fn new(patterns: &[String]) -> Result<Self, UsageError> {
        let broken = |error: globset::Error| UsageError::new("config", format!("{error}. Correct the pattern"));
        let mut set = globset::GlobSetBuilder::new();
        for pattern in patterns {
            let bare = pattern.trim_end_matches('/').trim_end_matches(".in");
            set.add(
                globset::GlobBuilder::new(bare)
                    .literal_separator(true)
                    .case_insensitive(true)
                    .build()
                    .map_err(broken)?,
            );
        }
        set.build().map(Self).map_err(broken)
    }

    pub fn matches(&self, path: &str) -> bool {
        path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]).any(|start| self.0.is_match(start))
    }
}
