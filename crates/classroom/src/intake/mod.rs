//! From a download to a [`Class`]: its files, whose each is, and the program that counts for each problem.

mod attempts;
mod entries;
mod gradescope;
mod layouts;
mod program;
mod students;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use judge_engine::{Error, Languages, Verdict};
use judge_files::{file_name, natural_order};
use judge_problem::Listing;
use rayon::prelude::*;

use self::attempts::{choose, contenders};
use self::entries::{Kind, Reader};

use self::layouts::{Layouts, Named, Placed};
use self::students::Desk;
use crate::{Class, Grade, Overrides, Roster, Skipped, Student, Submission, Topic};

pub struct Intake<'a> {
    /// A folder or a zip.
    pub path: &'a Path,
    /// Where grades go.
    pub out: &'a Path,
    /// Where zips are unpacked. The class needs it for as long as it lives.
    pub scratch: &'a Path,
    pub languages: &'a Languages,
    pub include: &'a [PathBuf],
    /// The problems that paths may name.
    pub known: &'a [Listing],
    /// Those that the teacher named. Without any, the class's problems are those that its files name.
    pub given: &'a [Listing],
    /// The problem for files that name none.
    pub usual: Option<&'a str>,
    /// Whose every file is, if they are one person's.
    pub student: Option<&'a str>,
    pub roster: Option<&'a Roster>,
    pub overrides: &'a Overrides,
}

pub fn collect(intake: &Intake<'_>) -> Result<Class, Error> {
    let mut reader = Reader {
        languages: intake.languages,
        scratch: intake.scratch,
        unpacked: 0,
        entries: Vec::new(),
        skipped: Vec::new(),
        encoding: None,
    };
    reader.read(intake.path, intake.out)?;
    let Reader { entries, mut skipped, encoding, .. } = reader;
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
        gradescope: &gradescope::Exports::find(&entries)?,
        is_enrolled: &|name| intake.roster.is_some_and(|roster| roster.has(name)),
    };
    let (wrappers, mut files) = (layouts.wrappers(&entries), Vec::new());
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
    let picked = intake.overrides.picks(files.iter().map(|file| file.entry.path.as_str()), intake.known)?;
    for file in &mut files {
        if let Some(Some(problem)) = picked.get(&file.entry.path) {
            file.named = Named::One(problem.clone());
        }
    }
    let (problems, usual) = intake.problems(&mut files)?;
    let layouts = files.iter().filter_map(|file| file.layout).collect::<BTreeSet<_>>().into_iter().collect();
    let mut warnings = intake.roster.map(|roster| roster.warnings.clone()).unwrap_or_default();
    let sorter = Sorter { problems: &problems, usual: usual.as_deref(), picked: &picked, include: intake.include };
    let (desks, doubts) = students::seat(files, intake.roster, encoding, &mut warnings);
    let (mut students, left): (Vec<Student>, Vec<Vec<Skipped>>) =
        desks.into_par_iter().map(|desk| sorter.sort(desk)).unzip();
    students::withhold_zeros(&mut students, &doubts);
    for student in &mut students {
        let late = student.row.zip(intake.roster).is_some_and(|(row, roster)| roster.people[row].late);
        student.grades.iter_mut().for_each(|grade| grade.late |= late && grade.submission.is_some());
    }
    skipped.extend(left.into_iter().flatten());
    skipped.sort_by(|a, b| natural_order(&a.file, &b.file));
    skipped.dedup_by(|a, b| a.file == b.file && a.reason == b.reason);
    for (at, problem) in problems.iter().enumerate().filter(|_| intake.given.is_empty() && problems.len() > 1) {
        let takers = students.iter().filter(|student| student.grades[at].submission.is_some()).count();
        if takers * 4 < students.len() {
            warnings.push(format!("only {takers} of {} students have a program for `{problem}`. If it was not set, name those that were, as in -p a,b", students.len()));
        }
    }
    let problems =
        problems.into_iter().map(|name| Topic { name, title: None, max_points: 100.0, samples: 0 }).collect();
    Ok(Class { problems, students, skipped, layouts, roster: intake.roster.map(Roster::columns), warnings })
}

/// The first sentence of why a file is no program.
fn excuse(kind: &Kind) -> &str {
    match kind {
        Kind::Other(_, why) | Kind::Unusable(_, why) => why.split(". ").next().unwrap_or(why),
        Kind::Program { .. } => "is a program",
    }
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
        let programs =
            || files.iter().filter(|file| file.entry.language().is_some() && (file.entry.starts() || !any_starts));
        let is_named = |name: &str| programs().any(|file| matches!(&file.named, Named::One(own) if own == name));
        let mut problems: Vec<String> = match self.given {
            [] => self.known.iter().map(|listing| listing.name.clone()).filter(|name| is_named(name)).collect(),
            given => given.iter().map(|listing| listing.name.clone()).collect(),
        };
        let usual = self.usual.filter(|_| {
            self.given.is_empty() && (problems.is_empty() || programs().any(|file| file.named == Named::Nothing))
        });
        problems.extend(usual.filter(|usual| !problems.iter().any(|name| name == usual)).map(String::from));
        let usual = match &problems[..] {
            [] => return Err(refuse("No file names a problem: name it with -p")),
            // Where no file names the one problem, the names in the paths are not about problems at all.
            [only] if !is_named(only) => {
                files.iter_mut().for_each(|file| file.named = Named::Nothing);
                Some(only.clone())
            }
            [only] => Some(only.clone()),
            _ => usual.map(String::from),
        };
        Ok((problems, usual))
    }
}

/// Sorts one student's files among the problems.
struct Sorter<'a> {
    problems: &'a [String],
    usual: Option<&'a str>,
    /// The files that the teacher chose.
    picked: &'a BTreeMap<String, Option<String>>,
    include: &'a [PathBuf],
}

impl Sorter<'_> {
    fn problem_of<'p>(&'p self, file: &'p Placed) -> Option<&'p str> {
        match &file.named {
            Named::One(name) => Some(name),
            Named::Nothing => self.usual,
            Named::Several(names) => {
                let mut set = names.iter().filter(|name| self.problems.contains(name));
                set.next().filter(|_| set.next().is_none()).map(String::as_str)
            }
            Named::Foreign => None,
        }
    }

    fn sort(&self, Desk { mut student, files, team }: Desk) -> (Student, Vec<Skipped>) {
        let programs = |problem: Option<&str>| {
            let own = files.iter().filter(|file| {
                file.entry.language().is_some() && file.named != Named::Foreign && self.problem_of(file) == problem
            });
            let (picked, others): (Vec<&Placed>, Vec<&Placed>) =
                own.partition(|file| self.picked.contains_key(&file.entry.path));
            if picked.is_empty() { contenders(others) } else { picked }
        };
        let fields: Vec<Vec<&Placed>> = self.problems.iter().map(|problem| programs(Some(problem))).collect();
        // `None` for a file that is graded.
        let mut fates: BTreeMap<&str, Option<String>> = BTreeMap::new();
        for (problem, field) in self.problems.iter().zip(&fields) {
            let mut grade = Grade::default();
            grade.submission = match choose(field) {
                Ok(choice) => {
                    let is_rival = |file: &&Placed| {
                        !std::ptr::eq(*file, choice.main)
                            && (fields.iter().flatten().any(|other| std::ptr::eq(*other, *file))
                                || file.entry.starts()
                                    && self.problem_of(file) != Some(problem)
                                    && file.named != Named::Nothing)
                    };
                    let rivals: Vec<&Placed> = files.iter().filter(is_rival).collect();
                    let why = format!("is an earlier attempt than {}", choice.main.entry.path);
                    fates.extend(choice.earlier.iter().map(|file| (file.entry.path.as_str(), Some(why.clone()))));
                    (grade.late, grade.notes) = (choice.main.late, choice.note.into_iter().collect());
                    self.submission(choice.main, &files, &rivals, &mut fates)
                }
                Err(tied) if tied.is_empty() => self.stand_in(problem, &files, &programs(None), &fates),
                Err(tied) => {
                    fates.extend(tied.iter().map(|file| {
                        (file.entry.path.as_str(), Some("is one of several files that could be the program".into()))
                    }));
                    Some(undecided(&tied, "several files could be the program"))
                }
            };
            grade.notes.extend(
                team.as_ref().filter(|_| grade.submission.is_some()).map(|team| format!("handed in by {team}")),
            );
            student.grades.push(grade);
        }
        let has_gap = student.grades.iter().any(|grade| grade.submission.is_none());
        let skip = |file: &Placed| {
            let (reason, routine) = match (fates.get(file.entry.path.as_str()), &file.entry.kind) {
                (Some(fate), _) => (fate.clone()?, true),
                (_, Kind::Unusable(_, why)) => (why.clone(), false),
                (_, kind @ Kind::Other(..)) => (excuse(kind).into(), true),
                _ => match self.problem_of(file) {
                    Some(problem) if self.problems.iter().any(|name| name == problem) => {
                        (format!("is not part of the program for `{problem}`"), true)
                    }
                    None if file.named != Named::Foreign => {
                        ("names no one problem. Put the problem's name in its path".into(), false)
                    }
                    _ => ("is for a problem that is not being graded".into(), !has_gap || file.named == Named::Foreign),
                },
            };
            Some(Skipped { file: file.entry.path.clone(), reason, routine })
        };
        let skipped = files.iter().filter_map(skip).collect();
        (student, skipped)
    }

    fn submission<'f>(
        &self,
        main: &'f Placed,
        files: &'f [Placed],
        rivals: &[&Placed],
        fates: &mut BTreeMap<&'f str, Option<String>>,
    ) -> Option<Submission> {
        let (source, helpers) = program::assemble(main, files, rivals, self.include)?;
        fates.extend(helpers.iter().chain([&main]).map(|file| (file.entry.path.as_str(), None)));
        let verdict = |error: &Error| if matches!(error, Error::Usage(_)) { Verdict::CE } else { Verdict::JE };
        Some(Submission {
            file: main.entry.path.clone(),
            helpers: helpers.iter().map(|file| file.entry.path.clone()).collect(),
            source: source.map_err(|error| (verdict(&error), error.to_string())),
        })
    }

    /// What stands for a submission where there is no program for a problem, if anything that might be one was handed in.
    fn stand_in(
        &self,
        problem: &str,
        files: &[Placed],
        unnamed: &[&Placed],
        fates: &BTreeMap<&str, Option<String>>,
    ) -> Option<Submission> {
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
            _ => self.problem_of(file).is_none_or(|own| own == problem),
        };
        let verdict =
            |file: &&Placed| if let Kind::Unusable(verdict, _) = file.entry.kind { verdict } else { Verdict::CE };
        let handed_in: Vec<&Placed> = files.iter().filter(may_be_it).collect();
        let worst = handed_in.iter().rev().max_by_key(|file| verdict(file))?;
        let why = |file: &&Placed| match &file.entry.kind {
            Kind::Other(_, why) | Kind::Unusable(_, why) => format!("{} {why}", file.entry.path),
            Kind::Program { .. } => String::new(),
        };
        let reasons: Vec<String> = handed_in.iter().take(10).map(why).collect();
        Some(Submission {
            file: worst.entry.path.clone(),
            helpers: Vec::new(),
            source: Err((verdict(worst), reasons.join("\n"))),
        })
    }
}

fn undecided(files: &[&Placed], why: &str) -> Submission {
    let paths: Vec<&str> = files.iter().map(|file| file.entry.path.as_str()).collect();
    let message = format!("{why}: {}. Name the one that counts in overrides.csv, under `file`", paths.join(", "));
    Submission { file: paths[0].into(), helpers: Vec::new(), source: Err((Verdict::JE, message)) }
}
