//! From a download to [`Seat`]s: its files, whose each is, and the programs among them for each problem.

mod attempts;
mod entries;
mod gradescope;
mod layouts;
mod marks;
mod placed;
mod program;
mod project;
mod single;
mod sorting;
mod students;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::Timestamp;
use judge_engine::Languages;
use judge_files::file_name;
use judge_model::{Error, Skipped, Verdict, natural_order};
use judge_problem::{HandedIn, Listing};
use rayon::prelude::*;

use self::entries::Reader;
use self::layouts::Layouts;
use self::placed::{Named, Placed};
use crate::intake::sorting::{Sorter, excuse};
use crate::program::Program;
use crate::{Owner, Roster};

pub(crate) use self::entries::LEFT_BY_TOOL;
pub use self::single::read_submission;
pub(crate) use self::single::{find_program, skim_for_program};
pub(crate) use self::sorting::EARLIER;

/// One program that was handed in, or what stands for one.
#[derive(Clone)]
pub(crate) struct Found {
    /// The paths of its main file and of the others, from the top of the download.
    pub(crate) file: String,
    pub(crate) helpers: Vec<String>,
    pub(crate) program: Program,
    pub(crate) time: Option<Timestamp>,
    pub(crate) serial: Option<u64>,
    /// `None` unless the platform marks all late work.
    pub(crate) is_marked_late: Option<bool>,
    /// The student's own deadline on the platform.
    pub(crate) extension: Option<Timestamp>,
    /// When the attempts came that the platform lists and does not give.
    pub(crate) also_tried: Vec<Timestamp>,
    /// What showed it to be the latest of several.
    pub(crate) ordered_by: Option<&'static str>,
    /// Why it was taken for the program.
    pub(crate) note: Option<String>,
}

impl Found {
    /// What stands for work that only a line of the roster tells of.
    pub(crate) fn absent(roster: &Path, time: Option<Timestamp>) -> Self {
        let file = file_name(roster);
        let why = format!(
            "{file} says that they handed something in, and the download lacks it. Download it again, or give the points in overrides.csv"
        );
        Self {
            file,
            helpers: Vec::new(),
            program: Program::unusable(Verdict::JE, why),
            time,
            serial: None,
            is_marked_late: None,
            extension: None,
            also_tried: Vec::new(),
            ordered_by: None,
            note: None,
        }
    }
}

/// One student, as far as a download and the roster tell.
#[derive(Default)]
pub(crate) struct Seat {
    /// A place in the roster.
    pub(crate) row: Option<usize>,
    /// What their own files are called. There is one at least if there is no row.
    pub(crate) owners: Vec<Owner>,
    /// The team whose files they have.
    pub(crate) team: Option<String>,
    /// The name on their files, if that may be a team's whose other members are not known.
    pub(crate) may_be_shared: Option<String>,
    /// What to tell the teacher, unless the ledger knows who this is.
    pub(crate) warning: Option<String>,
    /// For each problem, their attempts, the earliest first.
    pub(crate) work: Vec<Vec<Found>>,
    /// What stands for their work, if the roster says that they handed some in, and the download has none.
    pub(crate) absent_work: Option<Found>,
}

pub(crate) struct Download {
    pub(crate) problems: Vec<String>,
    /// Those of them that nobody named, and that few students have a program for.
    pub(crate) unconfirmed: Vec<String>,
    pub(crate) seats: Vec<Seat>,
    pub(crate) skipped: Vec<Skipped>,
    /// The ways of naming files that were recognised, such as `Canvas`.
    pub(crate) layouts: Vec<&'static str>,
    pub(crate) warnings: Vec<String>,
}

/// How far the files are looked into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Nothing is parsed. It only shows who has no program.
    Skimming,
    Whole,
}

pub(crate) struct Intake<'a> {
    /// A folder or a zip.
    pub(crate) path: &'a Path,
    /// Where grades go.
    pub(crate) out: &'a Path,
    /// Where zips are unpacked. The class needs it for as long as it lives.
    pub(crate) scratch: &'a Path,
    pub(crate) languages: &'a Languages,
    /// The problems that paths may name.
    pub(crate) known: &'a [Listing],
    /// Those that the teacher named. Without any, the class's problems are those that its files name.
    pub(crate) given: &'a [Listing],
    /// The problem for files that name none.
    pub(crate) usual: Option<&'a str>,
    /// Whose every file is, if they are one person's.
    pub(crate) student: Option<&'a str>,
    pub(crate) roster: Option<&'a Roster>,
    /// The files that the teacher chose, each with its problem if they gave one.
    pub(crate) picks: &'a BTreeMap<String, Option<String>>,
    pub(crate) depth: Depth,
}

pub(crate) fn collect(intake: &Intake<'_>) -> Result<Download, Error> {
    let mut reader = Reader {
        languages: intake.languages,
        scratch: intake.scratch,
        unpacked: 0,
        entries: Vec::new(),
        skipped: Vec::new(),
        encoding: None,
    };
    reader.read(intake.path, intake.out)?;
    let gradescope = gradescope::Exports::find(&reader.entries)?;
    for path in gradescope.absent(&reader.entries) {
        reader.unusable(path, Verdict::JE, "is listed in the export, which lacks its files. Export it again".into());
    }
    let Reader { entries, mut skipped, encoding, .. } = reader;
    if intake.depth == Depth::Skimming {
        for entry in &entries {
            entry.leave_unparsed();
        }
    }
    let real = intake.path.canonicalize().unwrap_or_else(|_| intake.path.into());
    let class = file_name(&if real.is_dir() { real } else { real.with_extension("") });
    let names_problems = intake.given.is_empty()
        || entries.iter().any(|entry| !Listing::named_by_path(intake.given, &entry.path).is_empty());
    let layouts = Layouts {
        known: intake.known,
        wanted: if names_problems { intake.known } else { intake.given },
        one_problem: intake.given.len() == 1 || intake.given.is_empty() && intake.usual.is_some(),
        class: &class,
        only_student: intake.student,
        has_roster: intake.roster.is_some(),
        gradescope: &gradescope,
        languages: intake.languages,
        is_enrolled: &|name| intake.roster.is_some_and(|roster| roster.has(name)),
    };
    let wrappers = layouts.wrappers(&entries);
    let mut files = Vec::new();
    for entry in entries.into_iter().filter(|entry| !layouts.gradescope.is_metadata(&entry.path)) {
        match layouts.place(entry, wrappers) {
            Ok(copies) => files.extend(copies),
            Err(entry) => skipped.push(Skipped {
                reason: format!("{}, and is in no student's folder", excuse(&entry.kind)),
                file: entry.path,
                routine: false,
            }),
        }
    }
    for file in &mut files {
        if let Some(Some(problem)) = intake.picks.get(&file.entry.path) {
            file.named = Named::One(problem.clone());
        }
    }
    let (problems, usual) = intake.problems(&mut files)?;
    let layouts = files.iter().filter_map(|file| file.layout).collect::<BTreeSet<_>>().into_iter().collect();
    let mut warnings = Vec::new();
    let sorter = Sorter {
        problems: &problems,
        known: intake.known,
        languages: intake.languages,
        usual: usual.as_deref(),
        picked: intake.picks,
        depth: intake.depth,
    };
    let by_student = students::seat(files, intake.roster, encoding, &mut warnings);
    let (seats, left): (Vec<Seat>, Vec<Vec<Skipped>>) =
        by_student.into_par_iter().map(|files| sorter.sort(files)).unzip();
    skipped.extend(left.into_iter().flatten());
    skipped.sort_by(|a, b| natural_order(&a.file, &b.file));
    skipped.dedup_by(|a, b| a.file == b.file && a.reason == b.reason);
    let is_rare = |at: usize| seats.iter().filter(|seat| !seat.work[at].is_empty()).count() * 4 < seats.len();
    let unconfirmed = (0..problems.len()).filter(|at| intake.given.is_empty() && problems.len() > 1 && is_rare(*at));
    let unconfirmed = unconfirmed.map(|at| problems[at].clone()).collect();
    Ok(Download { problems, unconfirmed, seats, skipped, layouts, warnings })
}

impl Intake<'_> {
    /// The class's problems, and the one for files that name none.
    fn problems(&self, files: &mut [Placed]) -> Result<(Vec<String>, Option<String>), Error> {
        let refuse =
            |advice: &str| Error::usage("usage", format!("{} holds nothing to grade. {advice}", self.path.display()));
        if files.is_empty() {
            return Err(refuse("Put each student's file or folder in it"));
        }
        let any_starts = files.iter().any(|file| file.entry.starts());
        // A function, a library or a script has no entry point, and shows its problem all the same.
        let is_called = |file: &Placed| {
            let is_own = |listing: &&Listing| matches!(&file.named, Named::One(name) if *name == listing.name);
            self.known.iter().find(is_own).is_some_and(|listing| !matches!(listing.handed_in, HandedIn::Program))
        };
        let is_program = |file: &&Placed| {
            file.entry.language().is_some_and(|language| {
                file.entry.starts()
                    || !any_starts
                    || language.is_script() && file.named != Named::Nothing
                    || is_called(file)
            })
        };
        let programs = || files.iter().filter(is_program);
        let is_named = |name: &str| programs().any(|file| matches!(&file.named, Named::One(named) if named == name));
        let mut problems: Vec<String> = match self.given {
            [] => self.known.iter().map(|listing| listing.name.clone()).filter(|name| is_named(name)).collect(),
            given => given.iter().map(|listing| listing.name.clone()).collect(),
        };
        let needs_usual =
            self.given.is_empty() && (problems.is_empty() || programs().any(|file| file.named == Named::Nothing));
        let usual = if needs_usual { self.usual } else { None };
        if let Some(usual) = usual
            && !problems.iter().any(|name| name == usual)
        {
            problems.push(usual.into());
        }
        let usual = match &problems[..] {
            [] => return Err(refuse("No file names a problem: name it with -p")),
            // Where no file names the one problem, the names in the paths are not about problems at all.
            [only] if !is_named(only) => {
                for file in files {
                    file.named = Named::Nothing;
                }
                Some(only.clone())
            }
            [only] => Some(only.clone()),
            _ => usual.map(String::from),
        };
        Ok((problems, usual))
    }
}
