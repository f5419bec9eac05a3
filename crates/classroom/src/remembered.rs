//! `settings.json` in the output folder: the flags about the class that the last run was given, for the next to use.

use std::path::{Path, PathBuf};

use judge_model::{Error, UsageError};
use serde::{Deserialize, Serialize};

use crate::roster::{ChosenColumns, Roster};

const FORMAT: u32 = 1;

/// Each field is one of the flags of `judge grade`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClassSettings {
    pub roster: Option<PathBuf>,
    pub columns: Option<ChosenColumns>,
    pub groups: Option<PathBuf>,
    /// `None` takes the one in the output folder.
    pub overrides: Option<PathBuf>,
    /// An earlier term's course or download, with whose programs the class's are compared.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier: Option<PathBuf>,
    /// The Canvas assignment that the grades are for.
    pub assignment: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Remembered {
    format: u32,
    /// Its paths are from the output folder, so that a course can be moved whole.
    #[serde(flatten)]
    pub(crate) settings: ClassSettings,
    /// Those that were last graded from a download. An assignment, and a roster that is one assignment's, hold for no others.
    pub(crate) problems: Vec<String>,
}

/// The way from a folder to a file or a folder, both of which exist.
pub(crate) fn relative(from: &Path, to: &Path) -> Option<PathBuf> {
    let from = from.canonicalize().ok()?;
    let to = to.canonicalize().ok().filter(|real| real.is_file() || real.is_dir())?;
    let (steps, rest) =
        from.ancestors().enumerate().find_map(|(steps, above)| Some((steps, to.strip_prefix(above).ok()?)))?;
    Some(PathBuf::from("../".repeat(steps)).join(rest)).filter(|path| path.to_str().is_some())
}

impl ClassSettings {
    /// Without a roster, the file of groups is one.
    pub(crate) fn read_roster(&self) -> Result<Option<Roster>, UsageError> {
        let Some(path) = self.roster.as_ref().or(self.groups.as_ref()) else { return Ok(None) };
        let mut roster = Roster::read(path, &self.columns.clone().unwrap_or_default())?;
        if let Some(groups) = &self.groups {
            roster.add_teams(groups)?;
        }
        Ok(Some(roster))
    }

    fn paths(&mut self) -> [(&'static str, &mut Option<PathBuf>); 4] {
        [
            ("--roster", &mut self.roster),
            ("--groups", &mut self.groups),
            ("--overrides", &mut self.overrides),
            ("--earlier", &mut self.earlier),
        ]
    }
}

impl Remembered {
    pub(crate) const FILE: &str = "settings.json";

    pub(crate) fn read(out: &Path) -> Result<Self, UsageError> {
        let path = out.join(Self::FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let refuse = |why: String| UsageError::new("config", format!("{} {why}, or give --forget", path.display()));
        match serde_json::from_str::<Self>(&judge_files::read_text(&path)?) {
            Err(error) => Err(refuse(format!("cannot be read ({error}). Delete it"))),
            Ok(Self { format, .. }) if format > FORMAT => Err(refuse(format!(
                "has format {format}, and this judge reads formats up to {FORMAT}. Install a newer judge"
            ))),
            Ok(remembered) => Ok(remembered),
        }
    }

    /// Fills in the files that were not given, and says which. The assignment has to wait until the problems are known.
    pub(crate) fn complete(&self, given: &mut ClassSettings, out: &Path) -> Result<Vec<String>, UsageError> {
        let mut last = self.settings.clone();
        let mut used = Vec::new();
        if let Some(path) = given.earlier.as_ref().filter(|path| !path.exists()) {
            let remedy = "Name an earlier term's download, or its course's folder";
            return Err(UsageError::new("file", format!("--earlier: there is no {}. {remedy}", path.display())));
        }
        let here = std::env::current_dir().unwrap_or_default();
        let same_roster = given.roster.as_ref().is_none_or(|roster| relative(out, roster) == last.roster);
        if same_roster {
            given.columns = given.columns.take().or(last.columns.take());
        } else {
            last.groups = None;
        }
        for ((flag, given), (_, last)) in given.paths().into_iter().zip(last.paths()) {
            if given.is_some() {
                continue;
            }
            let Some(path) = last.take().map(|path| out.join(path)) else { continue };
            let gone = || {
                UsageError::new(
                    "file",
                    format!(
                        "the last run had {flag} {}, which is gone. Give {flag} again, or --forget",
                        path.display()
                    ),
                )
            };
            let path = relative(&here, &path).ok_or_else(gone)?;
            used.push(format!("{flag} {}", path.display()));
            *given = Some(path);
        }
        Ok(used)
    }

    pub(crate) fn write(mut settings: ClassSettings, problems: Vec<String>, out: &Path) -> Result<(), Error> {
        for (_, path) in settings.paths() {
            *path = path.as_ref().and_then(|path| relative(out, path));
        }
        let text = format!("{:#}\n", serde_json::json!(Self { format: FORMAT, settings, problems }));
        Ok(judge_files::write_whole(&out.join(Self::FILE), text.as_bytes())?)
    }
}

/// Whether a folder has had a roster or a download, and so holds a real class.
pub fn holds_a_class(out: &Path) -> Result<bool, UsageError> {
    let last = Remembered::read(out)?;
    Ok(last.settings.roster.is_some() || !last.problems.is_empty() || out.join(crate::folder::ACCESS_FILE).exists())
}
