//! Every problem that can be named from here, and the files that configure the judge.

use std::ops::Range;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use judge_files::{file_name, path_text};
use judge_model::{Files, UsageError, find_words, plain};

use crate::assembly::{Assembly, is_zip};
use crate::config::{Config, ProblemSettings};
use crate::packages::{autograding, vpl};
use crate::{Interface, Problem, beside, cases};
use judge_languages::Signature;

const CONFIG: &str = "judge.toml";

/// The problems inside the binary.
pub struct Bundle {
    pub config: &'static str,
    /// The files of one problem.
    pub files: fn(&str) -> Files,
}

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
    /// Files that unit tests call.
    Library,
}

impl HandedIn {
    fn new(function: Option<&Signature>, has_unit_tests: bool, provides: bool) -> Self {
        match function {
            Some(signature) => Self::Function(signature.clone()),
            None if has_unit_tests => Self::Library,
            None if provides => Self::Provided,
            None => Self::Program,
        }
    }

    fn of(problem: &Problem) -> Self {
        let Interface { function, unit_tests, .. } = &problem.interface;
        problem.program_name.clone().map_or_else(
            || Self::new(function.as_ref(), unit_tests.is_some(), !problem.included.is_empty()),
            Self::Named,
        )
    }

    /// Whether the teacher's code may call into any of the files.
    pub fn is_called(&self) -> bool {
        matches!(self, Self::Provided | Self::Library)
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
    fn names(&self) -> impl Iterator<Item = &String> {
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

pub struct Catalog {
    bundle: Bundle,
    builtin: Config,
    /// The person's own file, then the project's.
    configs: Vec<Config>,
    has_project: bool,
}

fn same_place(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The problem's folder, if a path is that of a file of cases in it.
fn folder_of_cases(path: &Path) -> Option<&Path> {
    let place = autograding::PLACES
        .into_iter()
        .chain([vpl::FILE, cases::FILE])
        .find(|place| path.ends_with(place) && path.is_file())?;
    path.ancestors()
        .nth(place.split('/').count())
        .map(|folder| if folder == Path::new("") { Path::new(".") } else { folder })
}

/// The nearest `judge.toml` at or above a folder, by a short path where there is one.
fn nearest_config(folder: &Path) -> Option<PathBuf> {
    let found =
        folder.canonicalize().ok()?.ancestors().map(|folder| folder.join(CONFIG)).find(|file| file.is_file())?;
    let here = std::env::current_dir().unwrap_or_default();
    Some(found.strip_prefix(here).map_or(found.clone(), Path::to_path_buf))
}

fn folder_of(config: &Config, name: &str, settings: &ProblemSettings) -> PathBuf {
    config.resolve(&settings.dir.clone().unwrap_or_else(|| Path::new("testcases").join(name)))
}

impl Catalog {
    pub fn open(bundle: Bundle) -> Result<Self, UsageError> {
        let own = etcetera::choose_base_strategy().ok().map(|user| user.config_dir().join("judge").join(CONFIG));
        let project = nearest_config(Path::new("."));
        let configs = own
            .filter(|file| file.is_file())
            .iter()
            .chain(&project)
            .map(|file| Config::read(file))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            builtin: Config::parse(bundle.config, Path::new(CONFIG))?,
            bundle,
            configs,
            has_project: project.is_some(),
        })
    }

    /// In the order in which they apply.
    pub fn configs(&self) -> &[Config] {
        &self.configs
    }

    /// The project's `judge.toml`, if there is one.
    pub fn project(&self) -> Option<&Config> {
        self.configs.last().filter(|_| self.has_project)
    }

    /// Each problem with its settings, the ones that hide others first.
    fn entries(&self) -> Vec<(Listing, &Config, &ProblemSettings)> {
        let mut entries: Vec<(Listing, &Config, &ProblemSettings)> = Vec::new();
        for (config, on_disk) in self.configs.iter().rev().map(|config| (config, true)).chain([(&self.builtin, false)])
        {
            for (name, settings) in &config.problems {
                let builtin = self.builtin.problems.get(name).filter(|_| settings.dir.is_none());
                let aliases = builtin.map_or_else(|| settings.clone(), |builtin| settings.over(builtin)).aliases;
                let aliases = aliases.into_iter().map(|alias| alias.0).collect();
                let folder = on_disk.then(|| folder_of(config, name, settings));
                let handed_in = HandedIn::new(
                    settings.function.as_ref(),
                    settings.unit_tests.is_some(),
                    !settings.provide.0.is_empty(),
                );
                if entries.iter().all(|(known, ..)| known.name != *name) {
                    entries.push((
                        Listing { name: name.clone(), title: settings.title.clone(), aliases, folder, handed_in },
                        config,
                        settings,
                    ));
                }
            }
        }
        entries
    }

    pub fn list(&self) -> Vec<Listing> {
        self.entries().into_iter().map(|(listing, ..)| listing).collect()
    }

    /// The problems that a class's files may name: the project's, if it has any.
    pub fn class_problems(&self) -> Vec<Listing> {
        let own = self.project().map(|project| &project.problems).filter(|own| !own.is_empty());
        self.list().into_iter().filter(|listing| own.is_none_or(|own| own.contains_key(&listing.name))).collect()
    }

    /// A problem by name, alias or path. `answered` says that a reference will be supplied.
    pub fn find(&self, wanted: &str, answered: bool) -> Result<Problem, UsageError> {
        let entries = self.entries();

        let named = entries.iter().find(|(listing, ..)| listing.name == wanted);
        let path = Path::new(wanted);
        match named.or_else(|| entries.iter().find(|(listing, ..)| !wanted.contains('/') && listing.goes_by(wanted))) {
            Some((listing, config, settings)) => self.load(listing, config, settings, answered),
            None if path.is_dir() || is_zip(path) => self.load_path(path, answered),
            None if let Some(folder) = folder_of_cases(path) => self.load_path(folder, answered),
            None if beside::has_tests(path) => beside::read(path),
            None if path.exists() => Err(UsageError::new(
                "problem",
                format!("{wanted} is a file. A problem is a name, or a folder or zip of tests"),
            )),
            None => {
                let names = entries.iter().flat_map(|(listing, ..)| listing.names()).map(String::as_str);
                let advice = judge_model::did_you_mean(wanted, names);
                Err(UsageError::new(
                    "unknown-problem",
                    format!("there is no problem or folder called `{wanted}`. {advice}"),
                ))
            }
        }
    }

    fn load(
        &self,
        listing: &Listing,
        config: &Config,
        settings: &ProblemSettings,
        answered: bool,
    ) -> Result<Problem, UsageError> {
        let name = &listing.name;
        let Some(folder) = listing.folder.as_ref().filter(|folder| folder.is_dir() || is_zip(folder)) else {
            // A function and a reference, or unit tests, need no folder.
            if (settings.function.is_some() || settings.unit_tests.is_some()) && settings.dir.is_none() {
                return Assembly { name, config, settings, answered }
                    .of_files(&folder_of(config, name, settings), &Files::new());
            }
            // A project may change the settings of a built-in problem without a copy of its files.
            let builtin = self.builtin.problems.get(name).filter(|_| settings.dir.is_none()).ok_or_else(|| {
                let folder = folder_of(config, name, settings);
                UsageError::new(
                    "problem",
                    format!(
                        "{}: problem `{name}` has no folder {}. Create it, or set `dir`",
                        config.file.display(),
                        folder.display()
                    ),
                )
            })?;
            let folder = folder_of(&self.builtin, name, builtin);
            let assembly = Assembly { name, config, settings: &settings.over(builtin), answered };
            return assembly.of_files(&folder, &(self.bundle.files)(name));
        };
        Assembly { name, config, settings, answered }.read(folder)
    }

    /// A folder has the settings that a `judge.toml` above it gives it, or else the defaults.
    fn load_path(&self, folder: &Path, answered: bool) -> Result<Problem, UsageError> {
        let config = nearest_config(folder).map(|file| Config::read(&file)).transpose()?.unwrap_or_default();
        let own =
            config.problems.iter().find(|(name, settings)| same_place(&folder_of(&config, name, settings), folder));
        let full = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let unlisted =
            (file_name(&if full.is_dir() { full } else { full.with_extension("") }), ProblemSettings::default());
        let (name, settings) = own.unwrap_or((&unlisted.0, &unlisted.1));
        let listing = Listing {
            name: name.clone(),
            title: None,
            aliases: Vec::new(),
            folder: Some(folder.into()),
            handed_in: HandedIn::Program,
        };
        self.load(&listing, &config, settings, answered)
    }

    /// The problem that a path itself points to: the one whose folder or package holds it, or one that it names.
    pub fn pointed_to(&self, path: Option<&Path>) -> Option<String> {
        let listings = self.list();
        let full = path.and_then(|path| path.canonicalize().ok()).or_else(|| std::env::current_dir().ok())?;
        let holds = |listing: &&Listing| {
            listing
                .folder
                .as_ref()
                .and_then(|folder| folder.canonicalize().ok())
                .is_some_and(|folder| full.starts_with(folder))
        };
        let is_package =
            |folder: &&Path| ["problem.yaml", "problem.xml"].iter().any(|name| folder.join(name).is_file());
        // The path as it was given, so that messages are short.
        let package = || {
            let folder = path.into_iter().flat_map(Path::ancestors).find(is_package)?;
            Some(format!("{}/", if folder.as_os_str().is_empty() { Path::new(".") } else { folder }.to_str()?))
        };
        let named = || match Listing::named_by_path(&listings, &path_text(path?))[..] {
            [only] => Some(only.name.clone()),
            _ => None,
        };
        listings.iter().find(holds).map(|listing| listing.name.clone()).or_else(package).or_else(named)
    }

    /// The problem that a path points to, or else the project's only one, the current folder, or the samples that an
    /// editor's tool has left beside it.
    pub fn infer(&self, path: Option<&Path>) -> Option<String> {
        let own: Vec<&String> = self.project().iter().flat_map(|project| project.problems.keys()).collect();
        let has_tests = |folder: &Path| {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
            let names: Vec<String> = entries.map(|entry| file_name(&entry.path()).to_lowercase()).collect();
            let answered =
                |stem: &str| ["ans", "out"].iter().any(|extension| names.contains(&format!("{stem}.{extension}")));
            names.iter().any(|name| {
                name.strip_suffix(".in").is_some_and(answered)
                    || ["input.spec", "samples", "problem.yaml", "problem.xml", cases::FILE, vpl::FILE]
                        .contains(&name.as_str())
            }) || autograding::PLACES.iter().any(|place| folder.join(place).is_file())
        };
        self.pointed_to(path).or_else(|| {
            match own[..] {
                [only] => Some(only.clone()),
                _ if has_tests(Path::new(".")) => Some(".".into()),
                _ if let Some(source) = path.filter(|own| beside::has_tests(own)) => {
                    Some(path_text(&Path::new(".").join(source)))
                }
                // As `oj download` leaves them.
                _ => path
                    .map(judge_files::folder_of)
                    .into_iter()
                    .chain([Path::new(".")])
                    .map(|own| own.join("test"))
                    .find(|own| has_tests(own))
                    .map(|own| format!("{}/", path_text(&own))),
            }
        })
    }
}
