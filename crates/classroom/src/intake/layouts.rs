//! Reads from a path whose file it is, and which problem it names.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use judge_files::Packing;
use judge_languages::Languages;
use judge_languages::testing::{is_named_as_test, is_test_setting, is_tested_source};
use judge_model::{Platform, Verdict, plain};
use judge_problem::{HandedIn, Listing};
use regex::Regex;

use super::entries::{Entry, Kind, extension};
use super::gradescope::{Exports, InExport, Listed};
use super::marks::{pattern, without_mark};
use crate::Owner;
use crate::intake::placed::{Named, Placed};

/// `name[_LATE]_<user>_<file>_<original name>`. Under anonymous grading there is no name.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?<name>[^\s.]*?)_)??(?<late>LATE_)?(?<user>[1-9]\d*|anon_[[:alnum:]]{5})_(?:(?<file>[1-9]\d*)_(?<rest>.+)|(?<page>(?:text|link)\.html))$",
    )
});
/// `Full Name_<participant>_assignsubmission_file`, as a folder or before the file's own name.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<name>.+?)(?:_(?<user>\d+))?_assignsubmission_[a-z]+_?(?<rest>.*)$"));
/// What Canvas puts before the first dot of a file that is handed in again: a number or, from the eighth time on, a UUID.
static AGAIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([^.]+?)-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d+)(\.|$)"));
static HUB_PROBLEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\d+)\.\s*(.*)$"));
const HUB_SITES: [&str; 4] = ["백준", "프로그래머스", "SWEA", "goormlevel"];

/// What a student might hand in in place of a program.
const DOCUMENTS: [&str; 13] =
    ["pdf", "doc", "docx", "odt", "rtf", "pages", "hwp", "hwpx", "png", "jpg", "jpeg", "exe", "class"];

pub(super) struct Layouts<'a> {
    /// Every problem that a path may name.
    pub(super) known: &'a [Listing],
    /// Those whose name is no part of a student's.
    pub(super) wanted: &'a [Listing],
    /// Whether the class has one problem, which no path need name.
    pub(super) one_problem: bool,
    /// What the class is called, for files that are all one person's.
    pub(super) class: &'a str,
    pub(super) only_student: Option<&'a str>,
    pub(super) is_enrolled: &'a dyn Fn(&str) -> bool,
    pub(super) has_roster: bool,
    pub(super) gradescope: &'a Exports,
    pub(super) languages: &'a Languages,
}

fn unzipped(part: &str) -> &str {
    Packing::of(part).map_or(part, |(stem, _)| stem)
}

fn stem(name: &str) -> &str {
    let name = name
        .strip_suffix(".txt")
        .filter(|rest| !extension(rest).is_empty() && extension(rest).len() <= 4)
        .unwrap_or(name);
    let name = name.strip_suffix(".tar.gz").unwrap_or_else(|| name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    name.trim()
}

/// An empty file has no language, but shows who handed it in, unless it is a note.
fn is_empty_work(entry: &Entry) -> bool {
    !["txt", "md"].contains(&extension(&entry.path).as_str()) && entry.blob().is_some_and(|blob| blob.is_empty())
}

fn starts_hub(parts: &[&str]) -> bool {
    // BaekjoonHub can keep a folder for each language above the site's.
    let is_language =
        |part: &str| judge_languages::is_folder_of_language(plain(part).trim_end_matches(char::is_numeric));
    matches!(parts, [site, _, _, ..] if HUB_SITES.contains(site))
        || matches!(parts, [language, site, _, _, ..] if is_language(language) && HUB_SITES.contains(site))
}

/// Whether some paths are one student's project: tests or build files lie at the top, and no two folders there are alike.
fn is_one_project<'a>(paths: impl Iterator<Item = &'a [&'a str]> + Clone) -> bool {
    let marks_project = |parts: &[&str]| match parts {
        [name] => is_test_setting(name) || is_named_as_test(name),
        [folder, ..] => ["src", "test", "tests"].contains(folder),
        [] => false,
    };
    let mut seen = BTreeSet::new();
    let mut sources = paths.clone().filter(|parts| parts.len() > 1 && is_tested_source(&parts.join("/")));
    paths.clone().any(marks_project) && sources.all(|parts| seen.insert(&parts[1..]) || parts[1].starts_with("__"))
}

impl Layouts<'_> {
    fn named(&self, path: &str) -> Named {
        let parts: Vec<&str> = path.split('/').collect();
        let site = parts.iter().position(|part| HUB_SITES.contains(part));
        if let Some(site) = site
            && let Some(found) = parts[site..parts.len() - 1].iter().find_map(|part| HUB_PROBLEM.captures(part))
        {
            // Two problems may share a title, so a problem that has a number goes by that alone.
            let is_it = |listing: &&Listing| {
                if listing.aliases.iter().any(|alias| alias.parse::<u64>().is_ok()) {
                    listing.goes_by(&found[1])
                        && site == parts.iter().position(|part| *part == HUB_SITES[0]).unwrap_or(site)
                } else {
                    listing.goes_by(&found[1]) || listing.goes_by(&found[2])
                }
            };
            return self.known.iter().find(is_it).map_or(Named::Foreign, |listing| Named::One(listing.name.clone()));
        }
        let mut names: Vec<String> =
            Listing::named_by_path(self.known, path).iter().map(|listing| listing.name.clone()).collect();
        match names.len() {
            0 => Named::Nothing,
            1 => Named::One(names.remove(0)),
            _ => Named::Several(names),
        }
    }

    /// How many folders at the top merely wrap the class.
    pub(super) fn wrappers(&self, entries: &[Entry]) -> usize {
        let work: Vec<(&Entry, Vec<&str>)> =
            entries.iter().map(|entry| (entry, entry.path.split('/').collect())).collect();
        // A script is known by its first line, which an empty one lacks. Its classmates' extensions tell instead.
        let sources = entries.iter().filter(|entry| entry.language().is_some());
        let extensions: BTreeSet<String> =
            sources.map(|entry| extension(&entry.path)).filter(|extension| !extension.is_empty()).collect();
        let is_empty_source = |entry: &Entry| {
            is_empty_work(entry)
                && (self.languages.of_file(&entry.path).is_some() || extensions.contains(&extension(&entry.path)))
        };
        let takes_projects = self.wanted.iter().any(|listing| matches!(listing.handed_in, HandedIn::Project));
        let is_wrapper = |depth: &usize| {
            let loose = |(entry, parts): &&(&Entry, Vec<&str>)| {
                parts.len() <= depth + 1 && matches!(entry.kind, Kind::Other(..)) && !is_empty_source(entry)
            };
            let within: Vec<&(&Entry, Vec<&str>)> = work.iter().filter(|file| !loose(file)).collect();
            let Some(top) = within.first().and_then(|(_, parts)| parts.get(*depth)) else { return false };
            if within.iter().any(|(_, parts)| parts.len() <= depth + 1 || parts[*depth] != *top)
                || within.iter().any(|(_, parts)| starts_hub(&parts[*depth..]))
                || (self.is_enrolled)(unzipped(top))
                || self.known.iter().any(|listing| listing.goes_by(unzipped(top)))
                || takes_projects && is_one_project(within.iter().map(|(_, parts)| &parts[depth + 1..]))
            {
                return false;
            }
            let any_starts = within.iter().any(|(entry, _)| entry.starts());
            // Work in a language that is not set up shows who the students are all the same.
            let may_be_program = |entry: &Entry| {
                entry.language().is_some() || matches!(entry.kind, Kind::Unusable(Verdict::JE, _) | Kind::Foreign(_))
            };
            let programs = within.iter().filter(|(entry, _)| may_be_program(entry) && (entry.starts() || !any_starts));
            let programs: Vec<&[&str]> = programs.map(|(_, parts)| &parts[depth + 1..]).collect();
            let problems: BTreeSet<Named> = programs.iter().map(|parts| self.named(&parts.join("/"))).collect();
            let has_names = programs.iter().all(|parts| !without_mark(stem(parts[0])).is_empty() && !starts_hub(parts));
            // One student has one program for each problem.
            has_names && (programs.len() > problems.len() || plain(unzipped(top)) == plain(self.class))
        };
        (0..).take_while(is_wrapper).count()
    }

    /// A copy for each owner. The entry comes back if it lies loose at the top and is no one's work.
    pub(super) fn place(&self, entry: Entry, wrappers: usize) -> Result<Vec<Placed>, Entry> {
        let path = entry.path.clone();
        let parts: Vec<&str> = path.split('/').collect();
        let mut placed = Placed {
            entry,
            owner: Owner::called(self.only_student.unwrap_or(self.class)),
            above: String::new(),
            inner: path.clone(),
            named: Named::Nothing,
            late: false,
            time: None,
            also_tried: Vec::new(),
            serial: None,
            layout: None,
        };
        if self.only_student.is_none()
            && let Some(InExport { folder, inner, listed }) = self.gradescope.place(&path)
        {
            let Listed { owners, time, also_tried } = listed;
            placed.time = time;
            placed.also_tried = also_tried;
            placed.above = folder.into();
            placed.inner = inner.into();
            placed.layout = Some("Gradescope");
            // The number in the export's own name is Gradescope's, and no problem's.
            let above = folder.trim_end_matches('/').rsplit_once('/').map_or("", |(above, _)| above);
            placed.named = self.named(&format!("{above}/{inner}"));
            return Ok(owners.into_iter().map(|owner| Placed { owner, ..placed.clone() }).collect());
        }
        let naming = match self.only_student {
            Some(_) => path.clone(),
            // An export names every owner, so what lies beside its folders is the teacher's.
            None if self.gradescope.holds(&path) && !(self.is_enrolled)(stem(parts[parts.len() - 1])) => {
                return Err(placed.entry);
            }
            None => match self.on_platform(&parts, &mut placed).or_else(|| self.by_name(&parts, wrappers, &mut placed))
            {
                Some(naming) => naming,
                None => return Err(placed.entry),
            },
        };
        if parts.iter().rev().skip(2).any(|part| HUB_SITES.contains(part)) {
            placed.layout = placed.layout.or(Some("BaekjoonHub"));
        }
        placed.named = self.named(&format!("{}/{naming}", placed.above));
        Ok(vec![placed])
    }

    /// Fills in what Canvas or Moodle wrote in the path, and returns the part that may name a problem.
    fn on_platform(&self, parts: &[&str], placed: &mut Placed) -> Option<String> {
        let is_date = |user: &str, file: &str| {
            user.len() == 4 && user.starts_with("20") && file.parse().is_ok_and(|month: u32| month <= 12)
        };
        let (at, found, layout) = parts.iter().enumerate().find_map(|(at, part)| {
            // Canvas makes no folders, and writes names in lower case.
            let canvas = CANVAS.captures(part).filter(|found| {
                let name = found.name("name").map_or("", |name| name.as_str());
                (at + 1 == parts.len() || Packing::of(part).is_some())
                    && name == name.to_lowercase()
                    && (!name.is_empty() || found["user"].starts_with("anon"))
                    && !found.name("file").is_some_and(|file| is_date(&found["user"], file.as_str()))
                    && (at == 0 || parts[..at].iter().all(|above| !(self.is_enrolled)(above)))
            });
            MOODLE.captures(part).map(|found| (at, found, "Moodle")).or(canvas.map(|found| (at, found, "Canvas")))
        })?;
        let group = |name: &str| found.name(name).map(|text| text.as_str());
        let platform = group("user")
            .map(|user| if layout == "Canvas" { Platform::Canvas(user.into()) } else { Platform::Moodle(user.into()) });
        let mut file_name = group("rest").or(group("page")).unwrap_or_default().to_owned();
        let first = AGAIN.replace(&file_name, "$1$2").into_owned();
        // In `task-2.py` the number may be the problem's.
        let has_uuid = file_name.len() - first.len() > 32;
        if layout == "Canvas" && (has_uuid || self.named(&first) == self.named(&file_name)) {
            file_name = first;
        }
        let inner: Vec<&str> = [file_name.as_str()]
            .into_iter()
            .filter(|name| !name.is_empty())
            .chain(parts[at + 1..].iter().copied())
            .collect();
        placed.owner = Owner { platform, ..Owner::called(group("name").or(group("user")).unwrap_or_default()) };
        placed.above = parts[..at].join("/");
        placed.inner = inner.join("/");
        placed.late = group("late").is_some();
        placed.serial = group("file").and_then(|file| file.parse().ok());
        placed.layout = Some(layout);
        Some(placed.inner.clone())
    }

    /// The same for a file or a folder that is called after its student.
    fn by_name(&self, parts: &[&str], wrappers: usize, placed: &mut Placed) -> Option<String> {
        let by_problem =
            |part: &str| self.known.iter().any(|listing| listing.goes_by(unzipped(part))) && !(self.is_enrolled)(part);
        let mut at = wrappers.min(parts.len() - 1);
        at += usize::from(at + 1 < parts.len() && by_problem(parts[at]));
        let name = parts[at];
        let rest = &parts[at + 1..];
        let is_source = placed.entry.language().is_some() || is_empty_work(&placed.entry);
        if rest.is_empty() && is_test_setting(name) && !(self.is_enrolled)(stem(name)) {
            return None;
        }
        if rest.is_empty()
            && !is_source
            && matches!(placed.entry.kind, Kind::Other(..))
            && !(self.is_enrolled)(stem(name))
            // Without a roster, nothing else says that this student exists.
            && (self.has_roster || !DOCUMENTS.contains(&extension(name).as_str()))
        {
            return None;
        }
        placed.above = parts[..at].join("/");
        placed.inner = parts[at..].join("/");
        if starts_hub(&parts[at..]) {
            return Some(placed.inner.clone());
        }
        let whole = if rest.is_empty() { stem(name) } else { unzipped(name) };
        let mut label = Some(without_mark(whole))
            .filter(|label| !label.is_empty() && !(self.is_enrolled)(whole))
            .unwrap_or(whole.into());
        let mut problem = String::new();
        if let [(_, span)] = &Listing::named_in(self.wanted, &label)[..]
            && !(self.is_enrolled)(&label)
            && self.named(&rest.join("/")) == Named::Nothing
            // A space is as likely to stand within a name, as in Ann Walls, unless the name must tell the problem.
            && (!self.one_problem || !label[..span.start].ends_with(' ') && !label[span.end..].starts_with(' '))
        {
            problem = label[span.clone()].into();
            let is_joint = |c: char| c.is_whitespace() || "_-.,()[]".contains(c);
            let sides = [&label[..span.start], &label[span.end..]].map(|side| side.trim_matches(is_joint));
            label = sides.into_iter().filter(|side| !side.is_empty()).collect::<Vec<&str>>().join("_");
        }
        if !label.is_empty() {
            placed.owner.label = label;
        }
        Some(format!("{problem}/{}", rest.join("/")))
    }
}
