//! Every problem that can be named from here, and the files that configure the judge.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use etcetera::BaseStrategy;
use judge_files::{file_name, path_text};
use judge_model::{Files, UsageError};

use crate::assembly::{Assembly, is_zip};
use crate::config::{Config, ProblemSettings};
use crate::packages::{autograding, vpl};
use crate::{Answers, HandedIn, Indexed, Libraries, Listing, Problem, beside, cases, packages};

const CONFIG: &str = "judge.toml";

/// The problems inside the binary.
pub struct Bundle {
    pub config: &'static str,
    /// The files of one problem.
    pub files: fn(&str) -> Files,
}

pub struct Catalog {
    bundle: Bundle,
    builtin: Config,
    /// The person's own file, then the project's.
    configs: Vec<Config>,
    has_project: bool,
    libraries: Arc<Libraries>,
}

/// A problem that can be named, and where it is configured.
struct Entry<'a> {
    listing: Listing,
    config: &'a Config,
    settings: &'a ProblemSettings,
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

/// Whether a path is a zip, or a folder with anything of a problem's in it.
fn is_problem_here(path: &Path) -> bool {
    let has_parts = |files: Files| {
        crate::folder::has_tests(&files) || files.contains_key("input.spec") || files.contains_key(cases::FILE)
    };
    is_zip(path) || path.is_dir() && (packages::is_in(path) || crate::read_folder(path).is_ok_and(has_parts))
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
        let personal = etcetera::choose_base_strategy().ok().map(|user| user.config_dir().join("judge").join(CONFIG));
        let project = nearest_config(Path::new("."));
        let configs = personal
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
            libraries: Libraries::open().into(),
        })
    }

    pub fn libraries(&self) -> &Arc<Libraries> {
        &self.libraries
    }

    /// In the order in which they apply.
    pub fn configs(&self) -> &[Config] {
        &self.configs
    }

    /// The project's `judge.toml`, if there is one.
    pub fn project(&self) -> Option<&Config> {
        if self.has_project { self.configs.last() } else { None }
    }

    /// The built-in problem whose settings these only change. A problem with a `dir` is the project's own.
    fn builtin_behind(&self, name: &str, settings: &ProblemSettings) -> Option<&ProblemSettings> {
        if settings.dir.is_some() { None } else { self.builtin.problems.get(name) }
    }

    /// Each problem with its settings, the ones that hide others first.
    fn entries(&self) -> Vec<Entry<'_>> {
        let mut entries: Vec<Entry<'_>> = Vec::new();
        for (config, on_disk) in self.configs.iter().rev().map(|config| (config, true)).chain([(&self.builtin, false)])
        {
            for (name, settings) in &config.problems {
                let builtin = self.builtin_behind(name, settings);
                let aliases = builtin.map_or_else(|| settings.clone(), |builtin| settings.over(builtin)).aliases;
                let aliases = aliases.into_iter().map(|alias| alias.0).collect();
                // A table with the name of a library's problem changes its settings.
                let of_library =
                    |own: &PathBuf| self.libraries.folder_of(name).filter(|_| settings.dir.is_none() && !own.exists());
                let folder =
                    on_disk.then(|| folder_of(config, name, settings)).map(|own| of_library(&own).unwrap_or(own));
                let handed_in = HandedIn::by_settings(settings);
                if entries.iter().all(|known| known.listing.name != *name) {
                    let listing =
                        Listing { name: name.clone(), title: settings.title.clone(), aliases, folder, handed_in };
                    entries.push(Entry { listing, config, settings });
                }
            }
        }
        entries
    }

    pub fn list(&self) -> Vec<Listing> {
        self.entries().into_iter().map(|entry| entry.listing).collect()
    }

    /// The problems that a class's files may name: the project's, if it has any.
    pub fn class_problems(&self) -> Vec<Listing> {
        let of_project = self.project().map(|project| &project.problems).filter(|of_project| !of_project.is_empty());
        let mut listings = self.list();
        listings.retain(|listing| of_project.is_none_or(|of_project| of_project.contains_key(&listing.name)));
        for listing in &mut listings {
            // Only its steps tell whether students hand in a program or a project.
            if listing.folder.as_deref().and_then(autograding::file_in).is_some()
                && let Ok(problem) = self.find(&listing.name, Answers::Optional)
            {
                listing.handed_in = HandedIn::of(&problem);
            }
        }
        listings
    }

    /// A problem by name, alias or path.
    pub fn find(&self, wanted: &str, answers: Answers) -> Result<Problem, UsageError> {
        let entries = self.entries();

        let named = entries.iter().find(|entry| entry.listing.name == wanted);
        let path = Path::new(wanted);
        match named.or_else(|| entries.iter().find(|entry| !wanted.contains('/') && entry.listing.goes_by(wanted))) {
            Some(Entry { listing, config, settings }) => self.load(listing, config, settings, answers),
            // A learner's own folder may well be called `boj/1000`, and hold only their program.
            None if let Some(name) = self.in_library(wanted).filter(|_| !is_problem_here(path)) => {
                self.load_from_library(&name, answers)
            }
            None if path.is_dir() || is_zip(path) => self.load_path(path, answers),
            None if let Some(folder) = folder_of_cases(path) => self.load_path(folder, answers),
            None if beside::has_tests(path) => beside::read(path),
            None if path.exists() => Err(UsageError::new(
                "problem",
                format!("{wanted} is a file. A problem is a name, or a folder or zip of tests"),
            )),
            None => {
                let names = Vec::from_iter(entries.iter().flat_map(|entry| entry.listing.names()).map(String::as_str));
                let advice = match self.libraries.all() {
                    [] if wanted.contains('/') => "A library's problem needs `judge library add` first".into(),
                    [] => judge_model::did_you_mean(wanted, names),
                    _ if !judge_model::nearest(wanted, names.clone()).is_empty() => {
                        judge_model::did_you_mean(wanted, names)
                    }
                    _ => self.library_advice(wanted),
                };
                Err(UsageError::new(
                    "unknown-problem",
                    format!("there is no problem or folder called `{wanted}`. {advice}"),
                ))
            }
        }
    }

    /// What to say of a name that no problem has, and that may be the title of a library's.
    fn library_advice(&self, wanted: &str) -> String {
        let found = self.libraries.search(wanted).unwrap_or_default();
        let nearest = found.first().map(|(_, problem)| match &problem.title {
            Some(title) => format!("Did you mean `{}` ({title})? ", problem.name),
            None => format!("Did you mean `{}`? ", problem.name),
        });
        nearest.unwrap_or_default() + "`judge list WORDS` searches all the problems"
    }

    /// The name of a library's problem, which may be given by its number alone.
    fn in_library(&self, wanted: &str) -> Option<String> {
        if self.libraries.folder_of(wanted).is_some() {
            return Some(wanted.to_owned());
        }
        // Only a number is worth reading the indexes for.
        let number = Some(wanted).filter(|wanted| wanted.bytes().all(|byte| byte.is_ascii_digit()))?;
        Some(self.libraries.numbered(number)?.name.clone())
    }

    /// It has the project's policy. A `judge.toml` of the library's own is not read, since that could name any file.
    fn load_from_library(&self, name: &str, answers: Answers) -> Result<Problem, UsageError> {
        let gone =
            || UsageError::new("library", format!("`{name}` is no longer in its library. Run `judge library update`"));
        let folder = self.libraries.folder_of(name).ok_or_else(gone)?;
        let config = self.project().cloned().unwrap_or_default();
        Assembly { name, config: &config, settings: &ProblemSettings::default(), answers }.read(&folder)
    }

    /// The library's problem whose number a path has, if nothing else says which problem is meant.
    pub fn named_in_library(&self, path: &Path) -> Option<&Indexed> {
        self.libraries.named_by_path(path)
    }

    fn load(
        &self,
        listing: &Listing,
        config: &Config,
        settings: &ProblemSettings,
        answers: Answers,
    ) -> Result<Problem, UsageError> {
        let name = &listing.name;
        let Some(folder) = listing.folder.as_ref().filter(|folder| folder.is_dir() || is_zip(folder)) else {
            // A function and a reference, or unit tests, need no folder.
            if (settings.function.is_some() || settings.unit_tests.is_some()) && settings.dir.is_none() {
                return Assembly { name, config, settings, answers }
                    .of_files(&folder_of(config, name, settings), &Files::new());
            }
            // A project may change the settings of a built-in problem without a copy of its files.
            let builtin = self.builtin_behind(name, settings).ok_or_else(|| {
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
            let assembly = Assembly { name, config, settings: &settings.over(builtin), answers };
            return assembly.of_files(&folder, &(self.bundle.files)(name));
        };
        Assembly { name, config, settings, answers }.read(folder)
    }

    /// A folder has the settings that a `judge.toml` above it gives it, or else the defaults.
    fn load_path(&self, folder: &Path, answers: Answers) -> Result<Problem, UsageError> {
        let config = nearest_config(folder).map(|file| Config::read(&file)).transpose()?.unwrap_or_default();
        let listed =
            config.problems.iter().find(|(name, settings)| same_place(&folder_of(&config, name, settings), folder));
        let full = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let unlisted =
            (file_name(&if full.is_dir() { full } else { full.with_extension("") }), ProblemSettings::default());
        let (name, settings) = listed.unwrap_or((&unlisted.0, &unlisted.1));
        let listing = Listing {
            name: name.clone(),
            title: None,
            aliases: Vec::new(),
            folder: Some(folder.into()),
            handed_in: HandedIn::Program,
        };
        self.load(&listing, &config, settings, answers)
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
            |folder: &&Path| packages::is_in(if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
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
        let of_project: Vec<&String> = self.project().iter().flat_map(|project| project.problems.keys()).collect();
        let has_tests = |folder: &Path| {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
            let names: Vec<String> = entries.map(|entry| file_name(&entry.path()).to_lowercase()).collect();
            let answered =
                |stem: &str| ["ans", "out"].iter().any(|extension| names.contains(&format!("{stem}.{extension}")));
            names.iter().any(|name| {
                name.strip_suffix(".in").is_some_and(answered)
                    || ["input.spec", "samples", "problem.yaml", "problem.xml", cases::FILE, vpl::FILE]
                        .contains(&name.as_str())
            }) || autograding::file_in(folder).is_some()
                || packages::is_in(folder)
        };
        self.pointed_to(path).or_else(|| {
            match of_project[..] {
                [only] => Some(only.clone()),
                _ if has_tests(Path::new(".")) => Some(".".into()),
                _ if let Some(source) = path.filter(|path| beside::has_tests(path)) => {
                    Some(path_text(&Path::new(".").join(source)))
                }
                // As `oj download` leaves them.
                _ => path
                    .map(judge_files::folder_of)
                    .into_iter()
                    .chain([Path::new(".")])
                    .map(|folder| folder.join("test"))
                    .find(|folder| has_tests(folder))
                    .map(|folder| format!("{}/", path_text(&folder))),
            }
        })
    }
}
