//! What is known of a problem without loading it, and how its name is found in a path.

use std::ops::Range;
use std::path::PathBuf;

use judge_languages::Signature;
use judge_model::{find_words, plain};

use crate::config::ProblemSettings;
use crate::{Interface, Problem};

/// A problem as `judge list` shows it.
#[derive(Clone)]
pub struct Listing {
    pub name: String,
    pub title: Option<String>,
    pub aliases: Vec<String>,
    /// `None` for a built-in problem.
    pub folder: Option<PathBuf>,
    pub handed_in: HandedIn,
}

/// What students hand in for a problem, as far as finding it among their files goes.
#[derive(Clone, Debug, Default)]
pub enum HandedIn {
    /// It has an entry point.
    #[default]
    Program,
    /// A program, which is the file of this name if there is one. The extension may be left out.
    Named(String),
    Function(Signature),
    /// Either a program, or files that the teacher's own driver calls.
    Provided,
    /// Files that a command of unit tests calls.
    Library,
    /// All or part of the teacher's project.
    Project,
}

impl HandedIn {
    /// As far as its table in `judge.toml` tells.
    pub(crate) fn by_settings(settings: &ProblemSettings) -> Self {
        match &settings.function {
            Some(signature) => Self::Function(signature.clone()),
            None if let Some(tests) = &settings.unit_tests => {
                if tests.command.is_some() {
                    Self::Library
                } else {
                    Self::Project
                }
            }
            None if !settings.provide.0.is_empty() => Self::Provided,
            None => Self::Program,
        }
    }

    pub(crate) fn of(problem: &Problem) -> Self {
        if let Some(name) = &problem.program_name {
            return Self::Named(name.clone());
        }
        let Interface { function, unit_tests, .. } = &problem.interface;
        match function {
            Some(signature) => Self::Function(signature.clone()),
            None if problem.interface.project().is_some() => Self::Project,
            None if unit_tests.is_some() => Self::Library,
            None if !problem.included.is_empty() => Self::Provided,
            None => Self::Program,
        }
    }

    /// Whether the teacher's code may call into any of the files.
    pub fn is_called(&self) -> bool {
        matches!(self, Self::Provided | Self::Library | Self::Project)
    }
}

impl Listing {
    /// A problem that is already loaded, by its name alone.
    pub fn of(problem: &Problem) -> Self {
        Self {
            name: problem.name.clone(),
            title: None,
            aliases: Vec::new(),
            folder: None,
            handed_in: HandedIn::of(problem),
        }
    }
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.aliases)
    }

    /// Whether a text is its name or one of its aliases.
    pub fn goes_by(&self, text: &str) -> bool {
        self.names().any(|name| plain(name) == plain(text))
    }

    /// The problems whose name or alias stands in a text, and where. `two-sum` does not also name `sum`.
    pub fn named_in<'a>(listings: &'a [Self], text: &str) -> Vec<(&'a Self, Range<usize>)> {
        let find = |listing: &'a Self| {
            Some((listing, listing.names().filter_map(|name| find_words(text, name)).max_by_key(Range::len)?))
        };
        let found: Vec<(&Self, Range<usize>)> = listings.iter().filter_map(find).collect();
        let within = |inner: &Range<usize>, outer: &Range<usize>| {
            inner != outer && outer.start <= inner.start && inner.end <= outer.end
        };
        found.iter().filter(|(_, span)| !found.iter().any(|(_, other)| within(span, other))).cloned().collect()
    }

    /// The problems that a path names. The last part of it that names any decides.
    pub fn named_by_path<'a>(listings: &'a [Self], path: &str) -> Vec<&'a Self> {
        let is_extension = |(_, extension): &(&str, &str)| extension.chars().all(|c| c.is_ascii_alphabetic());
        let parts = path.rsplit_once('.').filter(is_extension).map_or(path, |(stem, _)| stem).rsplit('/');
        let found = parts.map(|part| Self::named_in(listings, part)).find(|found| !found.is_empty());
        found.into_iter().flatten().map(|(listing, _)| listing).collect()
    }
}
