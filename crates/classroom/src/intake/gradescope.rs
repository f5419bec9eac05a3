//! Gradescope's export: a folder for each submission, and one file that says whose each is.

use std::collections::{BTreeMap, HashSet};

use judge_model::{Error, Platform};
use judge_problem::WrittenTime;
use serde::Deserialize;

use super::entries::Entry;
use crate::Owner;

const METADATA: &str = "submission_metadata.yml";
/// It holds the autograder's whole output for every attempt.
const LARGEST: u64 = 256 << 20;

/// The keys are Ruby's symbols.
#[derive(Deserialize)]
struct Submission {
    #[serde(rename = ":submitters", alias = "submitters")]
    submitters: Vec<Submitter>,
    #[serde(default, rename = ":created_at", alias = "created_at")]
    time: Time,
    /// The student's other attempts, whose files the export does not have.
    #[serde(default, rename = ":history", alias = "history")]
    history: Option<Vec<Past>>,
}

#[derive(Deserialize)]
struct Past {
    #[serde(default, rename = ":created_at", alias = "created_at")]
    time: Time,
}

/// Text, or a table of Rails' in which it stands under `utc`.
#[derive(Default, Deserialize)]
struct Time(serde_json::Value);

/// What the export says of one submission.
#[derive(Clone, Default)]
pub(super) struct Listed {
    pub(super) owners: Vec<Owner>,
    pub(super) time: Option<jiff::Timestamp>,
    pub(super) also_tried: Vec<jiff::Timestamp>,
}

impl Time {
    fn instant(&self) -> Option<jiff::Timestamp> {
        let written: WrittenTime = self.0.as_str().or(self.0["utc"].as_str())?.parse().ok()?;
        // In YAML, a time without a zone is in UTC.
        written.instant(&jiff::tz::TimeZone::UTC).ok()
    }
}

impl Submission {
    fn listed(self) -> Listed {
        Listed {
            owners: self.submitters.into_iter().map(Submitter::owner).collect(),
            time: self.time.instant(),
            also_tried: self.history.iter().flatten().filter_map(|past| past.time.instant()).collect(),
        }
    }
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    id: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
}

impl Submitter {
    fn owner(self) -> Owner {
        let ids: Vec<String> = self.id.into_iter().chain(self.email).filter(|id| !id.is_empty()).collect();
        let label = self.name.filter(|name| !name.is_empty()).or(ids.first().cloned()).unwrap_or_default();
        Owner {
            label: judge_files::name_text(label.as_bytes(), None),
            platform: ids.first().cloned().map(Platform::Gradescope),
            ids,
        }
    }
}

/// The exports among a class's files, by their folders with a final slash, each with the owners of each submission.
#[derive(Default)]
pub(super) struct Exports(BTreeMap<String, BTreeMap<String, Listed>>);

/// Where a file lies in an export, and whose it is.
pub(super) struct InExport<'a> {
    /// The export's.
    pub(super) folder: &'a str,
    /// The file's path as its author had it.
    pub(super) inner: &'a str,
    pub(super) listed: Listed,
}

fn read(entry: &Entry) -> Result<BTreeMap<String, Listed>, Error> {
    let refuse = |why: String| Error::usage("file", format!("{} {why}. Export the submissions again", entry.path));
    let blob = entry.blob().filter(|blob| blob.len() <= LARGEST);
    let text = judge_files::decode(
        &blob.ok_or_else(|| refuse(format!("cannot be read, or is over {} MB", LARGEST >> 20)))?.bytes()?,
    );
    // Ruby's writer ends a document after a text that ends in blank lines, and then goes on with the same table.
    let text: String =
        text.split_inclusive('\n').map(|line| if line.trim_end() == "..." { "\n" } else { line }).collect();
    let options = serde_saphyr::options! { budget: None, ignore_binary_tag_for_string: true };
    let all: BTreeMap<String, Submission> = serde_saphyr::from_str_with_options(&text, options)
        .map_err(|error| refuse(format!("cannot be read:\n{error}\n")))?;
    Ok(all.into_iter().map(|(name, submission)| (name, submission.listed())).collect())
}

impl Exports {
    pub(super) fn find(entries: &[Entry]) -> Result<Self, Error> {
        let mut lists: Vec<(&str, &Entry)> =
            entries.iter().filter_map(|entry| Some((entry.path.strip_suffix(METADATA)?, entry))).collect();
        // Students can hand in such a file too, so only one that lies above everybody's work is believed.
        lists.sort_by_key(|(folder, _)| *folder);
        lists.dedup_by(|(inner, _), (outer, _)| inner.starts_with(*outer));
        let mut programs = entries.iter().filter(|entry| entry.language().is_some()).peekable();
        let is_export = |folder: &str| folder.starts_with("assignment_") && folder.ends_with("_export");
        let folder = programs.peek().and_then(|program| program.path.split('/').find(|folder| is_export(folder)));
        if programs.all(|program| lists.iter().any(|(folder, _)| program.path.starts_with(folder))) {
            return lists
                .into_iter()
                .map(|(folder, entry)| Ok((folder.into(), read(entry)?)))
                .collect::<Result<_, _>>()
                .map(Self);
        }
        match folder.filter(|folder| entries.iter().all(|entry| entry.path.split('/').any(|part| part == *folder))) {
            Some(folder) => Err(Error::usage(
                "file",
                format!(
                    "{folder} has no {METADATA}, which says whose each submission is. Export the submissions again"
                ),
            )),
            None => Ok(Self::default()),
        }
    }

    /// Whether a path lies within an export.
    pub(super) fn holds(&self, path: &str) -> bool {
        self.0.keys().any(|folder| path.starts_with(folder))
    }

    /// The paths of the submissions that are listed, and have no file.
    pub(super) fn absent(&self, entries: &[Entry]) -> Vec<String> {
        let mut absent = Vec::new();
        for (folder, submissions) in &self.0 {
            let within = entries.iter().filter_map(|entry| entry.path.strip_prefix(folder));
            let present: HashSet<&str> = within.filter_map(|path| path.split('/').next()).collect();
            let lacking = submissions.keys().filter(|name| !present.contains(name.as_str()));
            absent.extend(lacking.map(|name| format!("{folder}{name}")));
        }
        absent
    }

    pub(super) fn is_metadata(&self, path: &str) -> bool {
        path.strip_suffix(METADATA).is_some_and(|folder| self.0.contains_key(folder))
    }

    /// `None` for a file that is in no submission.
    pub(super) fn place<'a>(&'a self, path: &'a str) -> Option<InExport<'a>> {
        let (folder, submissions) = self.0.iter().find(|(folder, _)| path.starts_with(*folder))?;
        let rest = &path[folder.len()..];
        let (name, inner) = rest.split_once('/').unwrap_or((rest, rest));
        let listed = match submissions.get(name) {
            Some(listed) if !listed.owners.is_empty() => listed.clone(),
            _ if rest.contains('/') => Listed { owners: vec![Owner::called(name)], ..Listed::default() },
            _ => return None,
        };
        Some(InExport { folder, inner, listed })
    }
}
