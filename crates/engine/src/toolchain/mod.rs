//! Finds the real programs behind a language's tools, and the folders that they need.

mod asking;
pub(crate) mod placeholders;
mod shims;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use judge_files::{file_name, folder_of};
use judge_languages::known;
use judge_model::{Blob, Cancel, Error, Key, lock};
use judge_sandbox::SYSTEM_PATHS;

use self::shims::behind_shim;
use crate::toolchain::placeholders::Placeholders;
use crate::{Cache, Language};

pub(crate) use self::asking::ask;

/// The parts of an installation prefix that tools read. A prefix may also be a home or a project
/// folder, whose other contents no box may see. A language may name more.
const PREFIX_PARTS: [&str; 5] = ["bin", "lib", "lib64", "libexec", "include"];

/// How many links are followed to a program, so that a circle of them ends.
const MOST_LINKS: usize = 16;

#[derive(Default)]
pub struct Toolchain {
    pub compiler: Option<PathBuf>,
    pub runtime: Option<PathBuf>,
    pub version: String,
    library: Option<PathBuf>,
    /// Folders of installed packages that the runtime would not find by itself in a box.
    packages: Vec<PathBuf>,
    pub(crate) readable: Vec<PathBuf>,
}

type Found = Result<Arc<Toolchain>, Error>;

/// The toolchains of this machine. Each is looked for once, when it is first needed.
pub struct Toolchains {
    found: Mutex<HashMap<String, Arc<OnceLock<Found>>>>,
    cache: Arc<Cache>,
    /// That of the whole judge, since what is found serves every job.
    cancel: Cancel,
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// The prefix of a program that lives in a `bin` folder.
fn home(program: &Path) -> Option<&Path> {
    program.parent().filter(|folder| folder.ends_with("bin"))?.parent()
}

pub(crate) fn is_system(path: &Path) -> bool {
    SYSTEM_PATHS.iter().any(|system| path.starts_with(system))
}

impl Toolchain {
    pub(crate) fn placeholders(&self) -> Placeholders {
        let paths = |path: Option<&Path>| path.map(text).into_iter().collect();
        Placeholders::default()
            .with_all("compiler", paths(self.compiler.as_deref()))
            .with_all("runtime", paths(self.runtime.as_deref()))
            .with_all("compiler_home", paths(self.compiler.as_deref().and_then(home)))
            .with_all("runtime_home", paths(self.runtime.as_deref().and_then(home)))
            .with_all("library", paths(self.library.as_deref()))
            .with_all("packages", self.packages.iter().map(|folder| text(folder)).collect())
    }

    /// A name for exactly these tools, as a box sees them.
    pub(crate) fn key(&self) -> Key {
        let paths = self.compiler.iter().chain(&self.runtime).chain(&self.readable);
        Key::default().with(&self.version).with_all(paths.map(|path| path.as_os_str().as_encoded_bytes()))
    }

    /// A language's `build` command for these files.
    pub(crate) fn command(&self, template: &[String], files: &[String], flags: Vec<String>) -> Vec<String> {
        // With `./`, no name can be taken for an option.
        let sources: Vec<String> = files.iter().map(|path| format!("./{path}")).collect();
        self.placeholders()
            .with("main", &sources[0])
            .with_all("sources", sources)
            .with_all("flags", flags)
            .command(template)
    }

    /// The folders of its programs, for a `PATH`.
    pub(crate) fn folders(&self) -> impl Iterator<Item = String> {
        self.compiler.iter().chain(&self.runtime).map(|program| text(folder_of(program)))
    }

    fn grant_prefix(&mut self, prefix: &Path) {
        if !["/", "/usr", "/usr/local"].map(Path::new).contains(&prefix) {
            let parts =
                PREFIX_PARTS.iter().chain(known(|lore| lore.installed_parts)).filter(|part| prefix.join(part).exists());
            self.readable.extend(parts.map(|part| prefix.join(part.split('/').next().unwrap_or(part))));
            // A cross compiler, as conda's all are, keeps its C library in a folder named after its target.
            let entries = std::fs::read_dir(prefix).into_iter().flatten().flatten().map(|entry| entry.path());
            self.readable.extend(entries.filter(|path| {
                file_name(path).starts_with(std::env::consts::ARCH) && file_name(path).contains("-linux-")
            }));
        }
    }

    /// Grants a folder that the language's `locate` command named: a prefix, or a folder of installed packages.
    fn grant_located(&mut self, folder: &Path) {
        if !known(|lore| lore.package_folders).any(|ending| text(folder).ends_with(ending)) {
            self.grant_prefix(folder);
        } else if !is_system(folder) && !self.readable.iter().any(|granted| folder.starts_with(granted)) {
            self.packages.push(folder.into());
        }
    }

    /// Grants each link on the way to a program, since a box must be able to follow them.
    fn grant_program(&mut self, program: &Path) {
        let next = |link: &PathBuf| {
            let target = folder_of(link).join(link.read_link().ok()?);
            let is_roundabout = target.components().any(|part| part == std::path::Component::ParentDir);
            Some(if is_roundabout { folder_of(&target).canonicalize().ok()?.join(target.file_name()?) } else { target })
        };
        for program in
            std::iter::successors(Some(program.to_path_buf()), next).take(MOST_LINKS).chain(program.canonicalize())
        {
            match home(&program) {
                Some(prefix)
                    if std::env::home_dir()
                        .is_none_or(|user_home| user_home != prefix && user_home.join(".local") != prefix) =>
                {
                    self.grant_prefix(prefix)
                }
                _ => self.readable.push(program),
            }
        }
    }
}

/// Looks for a program in `first`, then along `PATH`, passing over compiler caches.
pub(crate) fn find_program(name: &str, first: Option<&Path>) -> Option<PathBuf> {
    let near = which::which_in_global(name, first);
    let along_path = which::which_all(name);
    let mut all = near.into_iter().flatten().chain(along_path.into_iter().flatten());
    let found = all.find(|file| file.canonicalize().is_ok_and(|real| !real.ends_with("ccache")))?;
    std::path::absolute(found).ok()
}

/// Follows links for as long as they keep the name, since one program may act by the name that it is called.
fn follow_links(mut program: PathBuf) -> PathBuf {
    let name = file_name(&program);
    for _ in 0..MOST_LINKS {
        let next = program
            .read_link()
            .ok()
            .map(|target| folder_of(&program).join(target))
            .filter(|next| file_name(next).contains(&name));
        let Some((next, folder)) =
            next.and_then(|next| Some((file_name(&next), folder_of(&next).canonicalize().ok()?)))
        else {
            break;
        };
        program = folder.join(next);
    }
    program
}

/// A path whose last part may end with `*`.
fn expand(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*').map(Path::new) else { return vec![pattern.into()] };
    let entries = std::fs::read_dir(folder_of(start)).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| file_name(path).starts_with(&file_name(start))).collect()
}

impl Toolchains {
    pub fn new(cache: Arc<Cache>, cancel: Cancel) -> Self {
        Self { found: Mutex::default(), cache, cancel }
    }
    /// Whether a language's programs are on the `PATH`. Unlike [`Self::of`], this runs none of them.
    pub fn seems_installed(&self, language: &Language) -> bool {
        let is_there = |names: &Vec<String>| names.iter().any(|name| find_program(name, None).is_some());
        language.settings.compiler.as_ref().or(language.settings.runtime.as_ref()).is_none_or(is_there)
    }

    pub fn of(&self, language: &Language) -> Found {
        let cell = Arc::clone(lock(&self.found).entry(language.name.clone()).or_default());
        cell.get_or_init(|| self.find_toolchain(language).map(Arc::new)).clone()
    }

    fn find_toolchain(&self, language: &Language) -> Result<Toolchain, Error> {
        let settings = &language.settings;
        let remedy = settings.install.as_ref().map_or("Install it".into(), |how| format!("Install it ({how})"));
        let broken = |why: String| {
            if self.cancel.is_cancelled() {
                return Error::Interrupted;
            }
            Error::machine(format!("{} cannot be judged here: {why}. {remedy}", language.title()))
        };
        let seek = |names: &Option<Vec<String>>, first: Option<&Path>| {
            let find = |names: &Vec<String>| {
                let found = names.iter().find_map(|name| find_program(name, first));
                found.ok_or_else(|| broken(format!("`{}` is not on the PATH", names.join("` or `"))))
            };
            names.as_ref().map(find).transpose()
        };
        let mut tools = Toolchain { compiler: seek(&settings.compiler, None)?, ..Toolchain::default() };
        if settings.locate.is_none() {
            tools.compiler = tools.compiler.map(|shim| behind_shim(shim, &self.cancel)).map(follow_links);
        }
        let runtime = seek(&settings.runtime, tools.compiler.as_deref().map(folder_of))?;
        tools.runtime = if settings.locate.is_some() {
            runtime
        } else {
            runtime.map(|shim| behind_shim(shim, &self.cancel)).map(follow_links)
        };
        let mut prefixes: Vec<PathBuf> = Vec::new();
        if let Some(main) = tools.compiler.as_mut().or(tools.runtime.as_mut()) {
            let fails = |why: String| broken(format!("{} fails: {why}", main.display()));
            if let Some(arguments) = &settings.locate {
                prefixes =
                    ask(main, arguments, Vec::new(), &self.cancel).map_err(fails)?.lines().map(PathBuf::from).collect();
                let real = prefixes
                    .first()
                    .map(|real| if real.is_dir() { real.join("bin").join(file_name(main)) } else { real.clone() });
                *main = real.filter(|real| real.is_file()).unwrap_or(main.clone());
            }
        }
        if let Some(main) = tools.compiler.as_ref().or(tools.runtime.as_ref()) {
            let arguments = settings.version.clone().unwrap_or_else(|| vec!["--version".into()]);
            let names = tools.placeholders();
            let environment =
                settings.build_env.iter().flatten().map(|(name, value)| (name.clone(), names.fill(value))).collect();
            tools.version = self
                .version_of(main, &arguments, environment)
                .map_err(|why| broken(format!("{} fails: {why}", main.display())))?;
        }
        for program in tools.compiler.clone().into_iter().chain(tools.runtime.clone()) {
            tools.grant_program(&program);
        }
        for folder in prefixes.iter().filter(|path| path.is_dir()) {
            tools.grant_located(folder);
        }
        if let Some(places) = &settings.library {
            let home = tools.compiler.as_deref().and_then(home).unwrap_or(Path::new("/"));
            let found = places.iter().map(|place| home.join(place)).find(|file| file.is_file());
            tools.library =
                Some(found.ok_or_else(|| broken(format!("{} has no {}", home.display(), places.join(" or "))))?);
        }
        tools.readable.extend(
            tools
                .packages
                .iter()
                .cloned()
                .chain(settings.readable.iter().flatten().flat_map(|pattern| expand(pattern))),
        );
        tools.readable.retain(|path| !is_system(path) && path.exists());
        tools.readable.sort();
        tools.readable.dedup();
        Ok(tools)
    }

    /// Some compilers take seconds to say, so the answer is kept for as long as the file is unchanged.
    fn version_of(
        &self,
        program: &Path,
        arguments: &[String],
        environment: Vec<(String, String)>,
    ) -> Result<String, String> {
        let file = judge_sandbox::host::FileStamp::of(program).map_err(|error| error.to_string())?;
        let key = Key::default().with(text(program)).with_value(&file).with_all(arguments).name();
        if let Some(known) =
            self.cache.recall("versions", &key).and_then(|known| String::from_utf8(known.bytes().ok()?.into()).ok())
        {
            return Ok(known);
        }
        let said = ask(program, arguments, environment, &self.cancel)?;
        let is_noise = |line: &str| known(|lore| lore.noise_before_version).any(|start| line.starts_with(start));
        let has_digit = |line: &str| line.contains(|letter: char| letter.is_ascii_digit());
        let version = said.lines().find(|line| has_digit(line) && !is_noise(line)).unwrap_or_default();
        self.cache.remember("versions", &key, &Blob::from_bytes(version.as_bytes().to_vec()));
        Ok(version.into())
    }

    /// Refuses a problem that every box could read.
    pub fn check_hidden(&self, folder: &Path) -> Result<(), Error> {
        let tools: Vec<Arc<Toolchain>> =
            lock(&self.found).values().filter_map(|cell| cell.get()?.clone().ok()).collect();
        let real = folder.canonicalize().unwrap_or_else(|_| folder.into());
        if is_system(&real) || tools.iter().flat_map(|tools| &tools.readable).any(|granted| real.starts_with(granted)) {
            let message = format!(
                "{} lies among the system's or a toolchain's files, where programs could read its answers. Move it",
                folder.display()
            );
            return Err(Error::usage("problem", message));
        }
        Ok(())
    }
}
