//! Sorts one student's files among the problems.

use std::collections::{BTreeMap, HashSet};

use judge_engine::Languages;
use judge_languages::is_header;
use judge_model::Skipped;
use judge_problem::{HandedIn, Listing};

use super::entries::{Kind, UNKNOWN_LANGUAGE};
use super::{Depth, Found, Seat, program};
use crate::intake::attempts::{choose, contenders};
use crate::intake::placed::{Named, Placed};
use crate::intake::students::StudentFiles;
use crate::program::Program;

pub(super) struct Sorter<'a> {
    pub(super) problems: &'a [String],
    pub(super) known: &'a [Listing],
    pub(super) usual: Option<&'a str>,
    pub(super) languages: &'a Languages,
    /// The files that the teacher chose.
    pub(super) picked: &'a BTreeMap<String, Option<String>>,
    pub(super) depth: Depth,
}

/// Why a file is not graded, unless the policy makes its attempt count after all.
pub(crate) const EARLIER: &str = "is an earlier attempt than";

impl Sorter<'_> {
    fn handed_in(&self, problem: Option<&str>) -> &HandedIn {
        self.known
            .iter()
            .find(|listing| Some(listing.name.as_str()) == problem)
            .map_or(&HandedIn::Program, |listing| &listing.handed_in)
    }

    /// Where the teacher's code includes the submission, headers may be all of it.
    fn promote_headers(&self, files: &mut [Placed]) {
        let has_program: Vec<Option<String>> = files
            .iter()
            .filter(|file| file.entry.language().is_some())
            .map(|file| self.problem_of(file).map(String::from))
            .collect();
        for file in files.iter_mut().filter(|file| is_header(&file.inner)) {
            let problem = self.problem_of(file);
            if self.handed_in(problem).is_called()
                && !has_program.contains(&problem.map(String::from))
                && let (Some(blob), Ok(language)) = (file.entry.blob().cloned(), self.languages.of_lone_header())
            {
                file.entry.kind = Kind::Program { blob, language, starts: false };
            }
        }
    }

    /// A framework may run sources that the judge itself cannot.
    fn promote_tested_sources(&self, files: &mut [Placed]) {
        for file in files {
            let is_for = |language: &&std::sync::Arc<judge_engine::Language>| {
                language.unit_testing().is_some_and(|testing| testing.is_source(&file.inner))
            };
            if let Kind::Foreign(blob) = &file.entry.kind
                && matches!(self.handed_in(self.problem_of(file)), HandedIn::Project)
                && let Some(language) = self.languages.all().find(is_for).cloned()
            {
                file.entry.kind = Kind::Program { blob: blob.clone(), language, starts: false };
            }
        }
    }

    fn problem_of<'p>(&'p self, file: &'p Placed) -> Option<&'p str> {
        match &file.named {
            Named::One(name) => Some(name),
            Named::Nothing => self.usual,
            Named::Several(names) => {
                let mut graded = names.iter().filter(|name| self.problems.contains(name));
                match (graded.next(), graded.next()) {
                    (Some(only), None) => Some(only),
                    _ => None,
                }
            }
            Named::Foreign => None,
        }
    }

    /// The student with their attempts at each problem, and the files that are not graded.
    pub(super) fn sort(&self, StudentFiles { mut seat, mut files }: StudentFiles) -> (Seat, Vec<Skipped>) {
        self.promote_tested_sources(&mut files);
        self.promote_headers(&mut files);
        let programs = |problem: Option<&str>| {
            let sources = files.iter().filter(|file| {
                file.entry.language().is_some() && file.named != Named::Foreign && self.problem_of(file) == problem
            });
            let (picked, others): (Vec<&Placed>, Vec<&Placed>) =
                sources.partition(|file| self.picked.contains_key(&file.entry.path));
            // What came at different times is of different attempts, each of which has its program.
            let mut attempts: BTreeMap<_, Vec<&Placed>> = BTreeMap::new();
            for file in others {
                attempts.entry(file.time).or_default().push(file);
            }
            let mains = attempts.into_values().flat_map(|attempt| contenders(attempt, self.handed_in(problem), &files));
            if picked.is_empty() { mains.collect() } else { picked }
        };
        let fields: Vec<Vec<&Placed>> = self.problems.iter().map(|problem| programs(Some(problem))).collect();
        // `None` for a file that is graded.
        let mut fates: BTreeMap<&str, Option<String>> = BTreeMap::new();
        for (problem, field) in self.problems.iter().zip(&fields) {
            let is_rival = |main: &Placed, file: &Placed| {
                let is_same = |other: &Placed| other.entry.path == file.entry.path;
                !is_same(main)
                    && (fields.iter().flatten().any(|other| is_same(other))
                        || file.entry.starts()
                            && !matches!(self.handed_in(Some(problem)), HandedIn::Project)
                            && self.problem_of(file) != Some(problem)
                            && file.named != Named::Nothing)
            };
            let attempts = match choose(field) {
                Ok(choice) => {
                    let rivals: Vec<&Placed> = files.iter().filter(|file| is_rival(choice.main, file)).collect();
                    let why = format!("{EARLIER} {}", choice.main.entry.path);
                    fates.extend(choice.earlier.iter().map(|file| (file.entry.path.as_str(), Some(why.clone()))));
                    let latest = self.program(choice.main, &files, &rivals, &mut fates);
                    let latest =
                        latest.map(|found| Found { ordered_by: choice.ordered_by, note: choice.note, ..found });
                    let earlier = choice.earlier.iter().rev().filter_map(|main| self.earlier(main, &files, &is_rival));
                    earlier.chain(latest).collect()
                }
                Err(tied) if self.depth == Depth::Skimming && self.parsing_may_settle(problem, &tied, &files) => {
                    Vec::from_iter(self.program(tied[0], &files, &[], &mut fates))
                }
                Err(tied) if tied.is_empty() => Vec::from_iter(self.stand_in(problem, &files, &programs(None), &fates)),
                Err(tied) => {
                    let why = "is one of several files that could be the program";
                    fates.extend(tied.iter().map(|file| (file.entry.path.as_str(), Some(why.into()))));
                    vec![undecided(&tied, "several files could be the program")]
                }
            };
            seat.work.push(attempts);
        }
        let skipped = self.skipped(&seat, &files, &fates);
        (seat, skipped)
    }

    /// Each of a student's files that is not graded, with the reason.
    fn skipped(&self, seat: &Seat, files: &[Placed], fates: &BTreeMap<&str, Option<String>>) -> Vec<Skipped> {
        let has_gap = seat.work.iter().any(Vec::is_empty);
        let skip = |file: &Placed| {
            let routine = |reason: String| Skipped { file: file.entry.path.clone(), reason, routine: true };
            let notable = |reason: String| Skipped { routine: false, ..routine(reason) };
            Some(match (fates.get(file.entry.path.as_str()), &file.entry.kind) {
                (Some(fate), _) => routine(fate.clone()?),
                (_, Kind::Unusable(_, why)) => notable(why.clone()),
                (_, Kind::Foreign(_)) => notable(UNKNOWN_LANGUAGE.into()),
                (_, kind @ Kind::Other(..)) => routine(excuse(kind).into()),
                _ => match self.problem_of(file) {
                    Some(problem) if self.problems.iter().any(|name| name == problem) => {
                        routine(format!("is not part of the program for `{problem}`"))
                    }
                    None if file.named != Named::Foreign => {
                        notable("names no one problem. Put the problem's name in its path".into())
                    }
                    _ => {
                        let reason = "is for a problem that is not being graded".into();
                        if has_gap && file.named != Named::Foreign { notable(reason) } else { routine(reason) }
                    }
                },
            })
        };
        files.iter().filter_map(skip).collect()
    }

    /// Whether parsing might tell which of several files is the program: by its functions, or because another uses it.
    fn parsing_may_settle(&self, problem: &str, tied: &[&Placed], files: &[Placed]) -> bool {
        let stem =
            |file: &Placed| file.inner.rsplit('/').next().and_then(|name| name.split('.').next()).map(String::from);
        let stems: HashSet<String> = tied.iter().filter_map(|file| stem(file)).collect();
        let names_another = |file: &Placed| {
            let its_stem = stem(file).unwrap_or_default();
            let is_boundary = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
            file.entry.text().split(is_boundary).any(|word| word != its_stem && stems.contains(word))
        };
        !tied.is_empty() && (self.handed_in(Some(problem)).is_called() || files.iter().any(names_another))
    }

    /// An earlier attempt, with the files that were handed in with it.
    fn earlier(&self, main: &Placed, files: &[Placed], is_rival: &dyn Fn(&Placed, &Placed) -> bool) -> Option<Found> {
        let distance = |file: &Placed| file.serial.zip(main.serial).map(|(a, b)| a.abs_diff(b));
        let is_nearest =
            |file: &Placed| files.iter().all(|other| other.inner != file.inner || distance(other) >= distance(file));
        let came_with = |file: &&Placed| file.time == main.time && file.late <= main.late && is_nearest(file);
        let files: Vec<Placed> = files.iter().filter(came_with).cloned().collect();
        let main = files.iter().find(|file| file.entry.path == main.entry.path)?;
        let rivals: Vec<&Placed> = files.iter().filter(|file| is_rival(main, file)).collect();
        self.program(main, &files, &rivals, &mut BTreeMap::new())
    }

    /// The program that starts in `main`. Its files are noted in `fates` as graded.
    fn program<'f>(
        &self,
        main: &'f Placed,
        files: &'f [Placed],
        rivals: &[&Placed],
        fates: &mut BTreeMap<&'f str, Option<String>>,
    ) -> Option<Found> {
        let (program, helpers) = program::gather(main, files, rivals, self.handed_in(self.problem_of(main)))?;
        fates.extend(helpers.iter().chain([&main]).map(|file| (file.entry.path.as_str(), None)));
        Some(Found { helpers: helpers.iter().map(|file| file.entry.path.clone()).collect(), ..found(main, program) })
    }

    /// What stands for a submission where there is no program for a problem, if anything that might be one was handed in.
    fn stand_in(
        &self,
        problem: &str,
        files: &[Placed],
        unnamed: &[&Placed],
        fates: &BTreeMap<&str, Option<String>>,
    ) -> Option<Found> {
        let unnamed: Vec<&Placed> =
            unnamed.iter().copied().filter(|file| !fates.contains_key(file.entry.path.as_str())).collect();
        let has_other_work = files.iter().any(|file| file.entry.language().is_some());
        if unnamed.iter().any(|file| file.entry.starts())
            || !unnamed.is_empty()
                && unnamed.len() == files.iter().filter(|file| file.entry.language().is_some()).count()
        {
            return Some(undecided(&unnamed, "there is no telling which problem this is for"));
        }
        let may_be_it = |file: &&Placed| match (&file.entry.kind, &file.named) {
            (Kind::Program { .. }, _) | (_, Named::Foreign) => false,
            (Kind::Other(..), Named::Nothing) => !has_other_work,
            _ => self.problem_of(file).is_none_or(|named| named == problem),
        };
        let verdict = |file: &&Placed| file.entry.as_submission(self.languages).0;
        let handed_in: Vec<&Placed> = files.iter().filter(may_be_it).collect();
        let worst = handed_in.iter().rev().max_by_key(|file| verdict(file))?;
        let why = |file: &&Placed| format!("{} {}", file.entry.path, file.entry.as_submission(self.languages).1);
        let reasons: Vec<String> = handed_in.iter().take(10).map(why).collect();
        Some(found(worst, Program::unusable(verdict(worst), reasons.join("\n"))))
    }
}

/// What is no program has its time too.
fn found(main: &Placed, program: Program) -> Found {
    Found {
        file: main.entry.path.clone(),
        helpers: Vec::new(),
        program,
        time: main.time,
        serial: main.serial,
        is_marked_late: (main.layout == Some("Canvas")).then_some(main.late),
        extension: None,
        also_tried: main.also_tried.clone(),
        ordered_by: None,
        note: None,
    }
}

fn undecided(files: &[&Placed], why: &str) -> Found {
    let paths: Vec<&str> = files.iter().map(|file| file.entry.path.as_str()).collect();
    found(files[0], Program::undecided(format!("{why}: {}", paths.join(", "))))
}

/// The first sentence of why a file is no program.
pub(super) fn excuse(kind: &Kind) -> &str {
    match kind {
        Kind::Other(_, why) | Kind::Unusable(_, why) => judge_model::first_sentence(why),
        Kind::Foreign(_) => judge_model::first_sentence(UNKNOWN_LANGUAGE),
        Kind::Program { .. } => "is a program",
    }
}
