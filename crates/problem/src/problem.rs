//! A problem, wherever it came from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use judge_files::Blob;

use crate::config::{Config, ProblemSettings};
use crate::folder::find_tests;
use crate::{Checker, Error, Files, Method, Scoring, SpecFile};

/// Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 << 20, output: 128 << 20 }
    }
}

impl Limits {
    pub fn wall(&self) -> Duration {
        self.time * 3 + Duration::from_secs(1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Sample,
    Stored,
    Generated,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    pub origin: Origin,
    pub input: Blob,
    /// `None` until the reference has supplied it.
    pub answer: Option<Blob>,
}

#[derive(Clone, Debug)]
pub enum Reference {
    Builtin(String),
    /// A source file, an executable or a Cargo folder.
    Path(PathBuf),
}

impl Reference {
    /// `builtin:NAME`, or a path that `resolve` makes usable.
    pub fn parse(text: &str, resolve: impl FnOnce(&Path) -> PathBuf) -> Self {
        text.strip_prefix("builtin:")
            .map_or_else(|| Self::Path(resolve(Path::new(text))), |name| Self::Builtin(name.into()))
    }
}

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    /// `None` for a built-in problem, or one made from flags.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
    pub rules: String,
    pub checker: Checker,
    pub reference: Option<Reference>,
    pub spec: Option<Arc<SpecFile>>,
    pub generator: Option<PathBuf>,
    /// Samples first.
    pub tests: Vec<Test>,
    /// `None` leaves the number to the spec.
    pub generated_tests: Option<usize>,
    pub seed: u64,
    pub scoring: Scoring,
    pub warnings: Vec<String>,
}

impl Problem {
    /// A problem with nothing but the defaults.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            title: None,
            folder: None,
            limits: Limits::default(),
            rules: "standard".into(),
            checker: Checker::default(),
            reference: None,
            spec: None,
            generator: None,
            tests: Vec::new(),
            generated_tests: None,
            seed: 1,
            scoring: Scoring::default(),
            warnings: Vec::new(),
        }
    }

    /// Whether it has a spec or a generator.
    pub fn makes_inputs(&self) -> bool {
        self.spec.is_some() || self.generator.is_some()
    }

    /// `answered` says that a reference will be given even if the problem has none.
    pub(crate) fn assemble(
        name: &str,
        config: &Config,
        settings: &ProblemSettings,
        folder: &Path,
        files: &Files,
        answered: bool,
    ) -> Result<Self, Error> {
        let mut problem = Self::named(name);
        let Limits { time, memory, output } = problem.limits;
        problem.limits = Limits {
            time: settings.time_limit.map_or(time, |time| time.0),
            memory: settings.memory_limit.map_or(memory, |memory| memory.0),
            output: settings.output_limit.map_or(output, |output| output.0),
        };
        let beside = |stem: &str| {
            let found = files
                .keys()
                .find(|path| path.rsplit_once('.').is_some_and(|(start, _)| start.eq_ignore_ascii_case(stem)));
            found
                .or_else(|| files.keys().find(|path| **path == format!("{stem}/Cargo.toml")))
                .map(|path| folder.join(path.trim_end_matches("/Cargo.toml")))
        };
        let reference = settings.reference.as_ref().map(|text| Reference::parse(text, |path| config.resolve(path)));
        problem.reference = reference.or_else(|| beside("reference").map(Reference::Path));
        problem.generator =
            settings.generator.as_ref().map(|path| config.resolve(path)).or_else(|| beside("generator"));
        if let Some((path, blob)) = files.iter().find(|(path, _)| path.eq_ignore_ascii_case("input.spec")) {
            problem.spec =
                Some(SpecFile::parse(&folder.join(path), judge_files::decode(&blob.head(1 << 20)?), &[])?.into());
        }
        problem.tests = find_tests(folder, files, answered || problem.reference.is_some(), &mut problem.warnings)?;
        let scoring = Scoring {
            points: settings.points,
            method: settings.scoring.unwrap_or(if settings.groups.is_empty() {
                Method::PerTest
            } else {
                Method::Groups
            }),
            samples: settings.score_samples.unwrap_or(false),
            groups: settings.groups.clone(),
        };
        scoring
            .check()
            .map_err(|why| Error::new("config", format!("{}: [problems.{name}]: {why}", config.file.display())))?;
        Ok(Self {
            scoring,
            title: settings.title.clone(),
            rules: settings.rules.clone().unwrap_or(problem.rules),
            checker: settings.checker.clone().unwrap_or_default(),
            generated_tests: settings.generated_tests.map(usize::from),
            seed: settings.seed.unwrap_or(problem.seed),
            ..problem
        })
    }
}
