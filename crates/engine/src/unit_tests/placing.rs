//! Lays a submission's files into the teacher's project, wherever their author had them.

use std::collections::{BTreeMap, BTreeSet};

use judge_languages::first_match;
use judge_languages::testing::{Work, is_named_as_test, is_test_setting, name_of, without_extension};
use judge_model::{Error, Files, plain, some_of};

use super::TestBed;

/// A file that a student has worked on says far more of where their project is than one that they were given.
const WORKED_ON: usize = 100;

pub(super) struct Placement {
    pub(super) work: Work,
    /// The submission's files that have a place in the project, by their paths there.
    pub(super) expected: Vec<String>,
    /// What the tests ask for, and the submission does not have.
    absent: Vec<String>,
    /// One of its files that gave way to the teacher's, though nothing in its name says that it is a test.
    displaced: Option<String>,
}

/// How a submission's paths become the project's: by taking one folder off their front, and putting another there.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Shift<'a> {
    off: &'a str,
    on: &'a str,
}

/// The shift that takes one path to another of the same name.
fn shift_between<'a>(from: &'a str, to: &'a str) -> Option<Shift<'a>> {
    let shared: usize =
        from.rsplit('/').zip(to.rsplit('/')).take_while(|(a, b)| a == b).map(|(part, _)| part.len() + 1).sum();
    (shared > 0).then(|| Shift { off: &from[..from.len() + 1 - shared], on: &to[..to.len() + 1 - shared] })
}

/// The starts of a path that may be what the tests want: each folder, and the file without its extension.
fn stems(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at]).chain([without_extension(path)])
}

fn folder_of(path: &str) -> &str {
    &path[..path.len() - name_of(path).len()]
}

fn extension_of(path: &str) -> &str {
    &path[without_extension(path).len()..]
}

/// A file's name without its letter case, its extension, and the number that a second copy gets.
fn bare_name(path: &str) -> String {
    let stem = without_extension(name_of(path));
    plain(first_match(r"^(.+?)(?:\s*\(\d+\)|-\d+)?$", stem).unwrap_or(stem))
}

impl TestBed {
    fn best_shift<'a>(&'a self, files: &'a Files) -> Result<Shift<'a>, Error> {
        let starter = &self.starter;
        let mut votes: BTreeMap<Shift<'_>, usize> = BTreeMap::new();
        for (path, file) in files {
            // Of the project's files of its name, only those whose paths end most like its own are meant.
            let mut namesakes: Vec<(&String, Shift<'_>)> =
                starter.starter.keys().filter_map(|given| Some((given, shift_between(path, given)?))).collect();
            let mut is_unchanged = false;
            for (given, _) in &namesakes {
                is_unchanged |= starter.starter[*given].hash()? == file.hash()?;
            }
            let least = namesakes.iter().map(|(_, shift)| shift.off.len()).min();
            namesakes.retain(|(_, shift)| Some(shift.off.len()) == least);
            for (given, shift) in namesakes {
                let is_worked_on = starter.stubs.contains(given) && self.is_source(given) && !is_unchanged;
                *votes.entry(shift).or_default() += if is_worked_on { WORKED_ON } else { 1 };
            }
        }
        // A folder counts once, however many files it has.
        for wanted in &self.survey.wanted {
            let shifts = files.keys().filter_map(|path| stems(path).find_map(|stem| shift_between(stem, wanted)));
            for shift in BTreeSet::from_iter(shifts) {
                *votes.entry(shift).or_default() += WORKED_ON;
            }
        }

        let depth = |shift: &Shift<'_>| shift.off.matches('/').count() + shift.on.matches('/').count();
        let mut ranked: Vec<(Shift<'_>, usize)> = votes.into_iter().collect();
        ranked.sort_by_key(|(shift, votes)| (std::cmp::Reverse(*votes), depth(shift)));
        if let [(first, most), (second, next), ..] = &ranked[..]
            && (most, depth(first), first.on) == (next, depth(second), second.on)
        {
            let is_at_odds = |(path, file): &(&String, &judge_model::Blob)| {
                let twin = path.strip_prefix(first.off).and_then(|rest| files.get(&format!("{}{rest}", second.off)));
                self.is_source(path) && twin.is_some_and(|twin| twin.hash().ok() != file.hash().ok())
            };
            if files.iter().any(|entry| is_at_odds(&entry)) {
                return Err(Error::problem(format!(
                    "both {} and {} could be the work that counts. Take one out",
                    first.off, second.off
                )));
            }
        }
        Ok(ranked.into_iter().next().map_or_else(|| self.shift_without_names(files), |(shift, _)| shift))
    }

    /// Where no name is like one of the project's, the sources go beside the tests, or to the top if those find them by name.
    fn shift_without_names<'a>(&'a self, files: &'a Files) -> Shift<'a> {
        let sources: Vec<&String> = files.keys().filter(|path| self.is_source(path)).collect();
        let first = sources.first().map_or("", |path| path.as_str());
        let folders = first.match_indices('/').map(|(at, _)| &first[..=at]);
        let off = folders.rev().find(|folder| sources.iter().all(|path| path.starts_with(folder))).unwrap_or_default();
        let tests =
            self.testing.filter(|testing| !testing.finds_files_by_name).map(|testing| self.starter.test_files(testing));
        Shift { off, on: tests.and_then(|tests| tests.into_iter().next()).map_or("", |path| folder_of(path)) }
    }

    /// Whether a source has most of a stub's functions, and so is that stub under another name.
    fn completes(&self, source: &str, stub: &str) -> bool {
        let names = |text: &str| {
            let functions =
                self.language.syntax(text.as_bytes()).and_then(|syntax| syntax.functions().ok()).unwrap_or_default();
            BTreeSet::from_iter(functions.into_iter().map(|function| function.name))
        };
        let given = names(stub);
        given.intersection(&names(source)).count() * 2 >= given.len()
    }

    /// Where a source belongs that has no place in the project as it is called: by a like name, or as the only one of its kind.
    fn new_name(&self, path: &str, own: &Files, is_mentioned: bool) -> Option<String> {
        let starter = &self.starter;
        let extension = extension_of(path);
        let is_supplied = |wanted: &&String| own.keys().any(|path| stems(path).any(|stem| stem == *wanted));
        let absent = self
            .survey
            .wanted
            .iter()
            .filter(|wanted| !is_supplied(wanted))
            .map(|wanted| format!("{wanted}{extension}"));
        let unfilled =
            starter.stubs.iter().filter(|stub| extension_of(stub) == extension && !own.contains_key(*stub)).cloned();
        let open: Vec<String> = absent.chain(unfilled).collect();
        if let [only] = &Vec::from_iter(open.iter().filter(|place| bare_name(place) == bare_name(path)))[..] {
            return Some((*only).clone());
        }
        let is_alone =
            own.keys().filter(|other| extension_of(other) == extension && !is_named_as_test(other)).count() <= 1;
        let text = || own[path].bytes().map(|bytes| judge_files::decode(&bytes)).unwrap_or_default();
        let fitting: Vec<&String> = open
            .iter()
            .filter(|place| !starter.stubs.contains(*place) || self.completes(&text(), &starter.text(place)))
            .collect();
        // A stub without functions fits any source, so it comes last.
        let has_functions =
            |place: &&String| !starter.stubs.contains(*place) || !self.completes("", &starter.text(place));
        let best = Vec::from_iter(fitting.iter().copied().filter(has_functions));
        match if best.is_empty() { &fitting[..] } else { &best[..] } {
            [only] if is_alone && !is_mentioned && self.survey.wanted.len() <= 1 => Some((*only).clone()),
            _ => None,
        }
    }

    pub(super) fn place(&self, handed_in: &Files) -> Result<Placement, Error> {
        let starter = &self.starter;
        let handed_in = self.converted(handed_in)?;
        let shift = self.best_shift(&handed_in)?;
        let mut work = Work::clone(starter);
        let mut own = Files::new();
        let mut displaced = None;
        // Those outside the project come first, so that none takes the place of one inside.
        let (inside, outside): (Vec<_>, Vec<_>) = handed_in.iter().partition(|(path, _)| path.starts_with(shift.off));
        for (path, file) in outside.into_iter().filter(|(path, _)| self.is_source(path)).chain(inside) {
            let path = path.strip_prefix(shift.off).map_or(path.clone(), |rest| format!("{}{rest}", shift.on));
            let Some(path) = judge_files::inner_path(&path).filter(|path| !name_of(path).starts_with("judge-")) else {
                continue;
            };
            if is_test_setting(&path) && !starter.stubs.contains(&path) {
                work.set_aside.insert(path, file.clone());
            } else if !starter.is_teachers(&path) {
                own.insert(path, file.clone());
            } else if self.is_source(&path) && !path.to_lowercase().contains("test") && !is_named_as_test(&path) {
                displaced = displaced.or((starter.starter[&path].hash()? != file.hash()?).then_some(path));
            }
        }
        // A file cannot stand where the project has a folder, nor the other way round.
        own.retain(|path, _| {
            !starter
                .starter
                .keys()
                .any(|other| other.starts_with(&format!("{path}/")) || path.starts_with(&format!("{other}/")))
        });

        let teachers: String = starter
            .teachers()
            .filter(|path| starter.starter[*path].len() < 200_000)
            .map(|path| starter.text(path))
            .collect();
        let is_mentioned = |path: &str| {
            let stem = without_extension(name_of(path));
            [
                name_of(path).to_owned(),
                format!("\"{stem}\""),
                format!("'{stem}'"),
                format!("import {stem}"),
                format!("from {stem}"),
            ]
            .iter()
            .any(|mention| teachers.contains(mention))
        };
        let has_place = |path: &str| {
            starter.stubs.contains(path)
                || stems(path).any(|stem| self.survey.wanted.iter().any(|wanted| wanted == stem))
        };
        for path in Vec::from_iter(own.keys().filter(|path| self.is_source(path) && !has_place(path)).cloned()) {
            if let Some(name) = self.new_name(&path, &own, is_mentioned(&path)) {
                let file = own.remove(&path);
                own.extend(file.map(|file| (name, file)));
            }
        }
        let is_reserved =
            |path: &str| stems(path).any(|stem| self.survey.reserved.iter().any(|name| name == name_of(stem)));
        let expected: Vec<String> =
            own.keys().filter(|path| has_place(path) || is_mentioned(path) && !is_reserved(path)).cloned().collect();
        if !expected.is_empty() {
            own.retain(|path, _| has_place(path) || !self.is_source(path) || !is_reserved(without_extension(path)));
        }
        work.own = own.keys().cloned().collect();
        work.own.sort_by_key(|path| (!expected.contains(path), path.matches('/').count()));
        let absent =
            self.survey.wanted.iter().filter(|wanted| !own.keys().any(|path| stems(path).any(|stem| stem == *wanted)));
        let absent = absent.cloned().collect();
        work.files.extend(own);
        Ok(Placement { work, expected, absent, displaced })
    }

    /// The message for a submission that has nothing for the tests to use. It fails where that may not be the student's fault.
    pub(super) fn misfit(&self, placement: &Placement, language_title: &str) -> Result<Option<String>, Error> {
        let Placement { work, expected, absent, displaced } = placement;
        let Some(testing) = self.testing else { return Ok(None) };
        if let Some(path) = displaced {
            return Err(Error::problem(format!(
                "{path} holds the teacher's tests, and this submission has changed it. Give the tests a file of their own"
            )));
        }
        let stubs: Vec<&String> = work.stubs.iter().filter(|path| self.is_source(path)).collect();
        let has_source = work.own.iter().any(|path| self.is_source(path));
        let is_used = !expected.is_empty() || has_source && !testing.finds_files_by_name;
        let is_surely_theirs =
            self.survey.has_reference || !is_used && stubs.is_empty() && self.survey.wanted.len() == 1;
        match absent.first() {
            Some(name) if !is_surely_theirs => Err(Error::problem(format!(
                "the unit tests use `{name}`, which is neither installed nor in this submission. If it is a package, install it or \
                declare it in the project. If students write it, put an empty file of that name in the project"
            ))),
            _ if is_used => Ok(None),
            _ if !has_source && language_title != self.language.title() => {
                Ok(Some(format!("the unit tests are for {}, and this is {language_title}", self.language.title())))
            }
            None if stubs.is_empty() => Ok(None),
            _ => {
                let needed: Vec<&String> = absent.iter().chain(stubs).collect();
                Ok(Some(format!(
                    "error: none of its files is one that the tests use. They look for {}",
                    some_of(&needed, 5)
                )))
            }
        }
    }
}
