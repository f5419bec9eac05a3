//! How a problem was named, and with which flags. With that, a later command reads the same problem again, as it is then.

use std::path::{Path, PathBuf};

use judge_model::Error;
use judge_problem::{Catalog, Problem};
use serde::{Deserialize, Serialize};

use crate::remembered::relative;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// By its name or an alias, whether in a `judge.toml` or built in.
    #[default]
    Catalog,
    /// The same, but a built-in problem of its name is another one.
    Project,
    Folder(PathBuf),
    /// The flags are all there is to it.
    Flags,
}

/// A flag that changes a problem, without its dashes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    pub name: String,
    /// Its value, up to any path that this ends in.
    pub text: String,
    pub path: Option<String>,
}

/// In the ledger, its paths are from the course's folder, so that a course can be moved whole.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub place: Place,
    pub flags: Vec<Flag>,
}

/// Reads the problem of a name again.
pub type Recall<'a> = &'a dyn Fn(&str, &Recipe) -> Result<Problem, Error>;

impl Recipe {
    pub(crate) fn of(problem: &Problem, flags: &[Flag], catalog: &Catalog) -> Self {
        let real = |folder: &Option<PathBuf>| folder.as_ref()?.canonicalize().ok();
        let listing = catalog.list().into_iter().find(|listing| listing.name == problem.name);
        let place = match (listing, real(&problem.folder)) {
            (Some(listing), Some(folder)) if real(&listing.folder).as_ref() != Some(&folder) => Place::Folder(folder),
            (Some(listing), _) if listing.folder.is_some() => Place::Project,
            (Some(_), _) => Place::Catalog,
            (None, _) if catalog.libraries().folder_of(&problem.name).is_some() => Place::Catalog,
            (None, Some(folder)) => Place::Folder(folder),
            (None, None) => Place::Flags,
        };
        Self { place, flags: flags.into() }
    }

    fn with_paths(&self, change: impl Fn(&Path) -> PathBuf) -> Self {
        let mut recipe = self.clone();
        if let Place::Folder(folder) = &mut recipe.place {
            *folder = change(folder);
        }
        for path in recipe.flags.iter_mut().flat_map(|flag| &mut flag.path) {
            *path = judge_files::path_text(&change(Path::new(path)));
        }
        recipe
    }

    pub(crate) fn to_store(&self, out: &Path) -> Self {
        self.with_paths(|path| relative(out, path).unwrap_or_else(|| judge_files::path_text(path).into()))
    }

    pub(crate) fn to_use(&self, out: &Path) -> Self {
        self.with_paths(|path| out.join(path).canonicalize().unwrap_or_else(|_| out.join(path)))
    }

    pub(crate) fn include(&self) -> impl Iterator<Item = PathBuf> {
        self.flags.iter().filter(|flag| flag.name == "include").filter_map(|flag| flag.path.clone().map(PathBuf::from))
    }
}
