//! Brings the ledger into line with a sheet. A cell that is new or changed becomes an entry, and one that has gone takes
//! its entry back. Reading the same sheet again changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use judge_model::{Error, count, did_you_mean, nearest, plain};

use super::check_new;
use super::sheets::{Line, Sheet};
use crate::book::Book;
use crate::column::Doubt;
use crate::course::{Course, Directory};
use crate::field::Field;
use crate::ledger::{Attempt, AttemptId, Entry, LookedAt, Origin, PersonId, Tables};
use crate::remembered::relative;

/// For each person and each problem's place, the attempt that counts.
pub(crate) type Counted = HashMap<(PersonId, usize), LookedAt>;

type Meanings<'a> = BTreeMap<(&'a str, &'a str), BTreeSet<PersonId>>;

pub(crate) struct Recorder<'a> {
    tables: &'a Tables<'a>,
    course: &'a Course,
    book: &'a Book,
    /// What a marker will have been looking at.
    counted: &'a Counted,
    sheet: &'a Sheet,
    /// The sheet's path from the course's folder, by which it is known again.
    name: String,
    directory: Directory<'a>,
    /// The entries in force from sheets of its kind.
    held: BTreeMap<(PersonId, &'a str), Vec<&'a Entry>>,
    /// Whom sheets of its kind have meant so far by each name, for each problem. A sheet may have been moved or renamed.
    meant: Meanings<'a>,
    /// The same of this sheet alone.
    meant_here: Meanings<'a>,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(
        tables: &'a Tables<'a>,
        course: &'a Course,
        book: &'a Book,
        counted: &'a Counted,
        sheet: &'a Sheet,
    ) -> Self {
        let name = judge_files::path_text(&relative(&course.out, &sheet.path).unwrap_or_else(|| sheet.path.clone()));
        let mut held: BTreeMap<_, Vec<&Entry>> = BTreeMap::new();
        let mut meant = Meanings::new();
        let mut meant_here = Meanings::new();
        let is_of_kind = |entry: &&Entry| {
            entry.origin == sheet.origin && sheet.problem.as_ref().is_none_or(|problem| *problem == entry.problem)
        };
        for entry in book.rulings.iter().filter(is_of_kind) {
            held.entry((entry.person, entry.problem.as_str())).or_default().push(entry);
            let row = (entry.details.student.as_str(), entry.problem.as_str());
            meant.entry(row).or_default().insert(entry.person);
            if entry.details.sheet == name {
                meant_here.entry(row).or_default().insert(entry.person);
            }
        }
        Self {
            tables,
            course,
            book,
            counted,
            sheet,
            name,
            directory: Directory::new(course, book),
            held,
            meant,
            meant_here,
        }
    }

    /// A row that fits nobody is an error, since it would cost someone their mark.
    pub(crate) fn record(&self) -> Result<(), Error> {
        let mut seen: BTreeMap<(PersonId, &str), usize> = BTreeMap::new();
        for line in &self.sheet.lines {
            let mistake = |message: String| self.sheet.mistake(line, &message);
            let Some(at) = self.problem_of(line).map_err(mistake)? else { continue };
            for person in self.people_of(line, at).map_err(mistake)? {
                if let Some(other) = seen.insert((person, &self.course.columns[at].shown.name), line.number) {
                    return Err(mistake(format!("line {other} is for the same student and problem. Keep one")).into());
                }
                self.record_line(line, person, at)?;
            }
        }
        self.take_back_all_but(&seen)
    }

    /// `seen` has each student and problem that the sheet has a row for. Another sheet's entries stay, unless this one takes
    /// its place for the problems that are being graded now.
    fn take_back_all_but(&self, seen: &BTreeMap<(PersonId, &str), usize>) -> Result<(), Error> {
        let is_gone = |entry: &&&Entry| {
            let at = self.course.column_of(&entry.problem).filter(|at| !self.is_gone(*at));
            let is_its_own = entry.details.sheet == self.name || entry.origin == Origin::RubricSheet;
            at.is_some_and(|at| is_its_own || self.course.current.contains(&at))
        };
        let unseen = self.held.iter().filter(|(key, _)| !seen.contains_key(*key));
        let gone: Vec<&&Entry> = unseen.flat_map(|(_, entries)| entries).filter(is_gone).collect();
        gone.iter().try_for_each(|entry| self.tables.retract(entry))?;
        let problems = Vec::from_iter(BTreeSet::from_iter(gone.iter().map(|entry| &entry.problem)));
        if !gone.is_empty() {
            let what = format!("{} on {}", count(gone.len(), "ruling"), judge_model::some_of(&problems, 5));
            self.course
                .engine
                .context
                .warn(format!("taken back, being no longer in {}: {what}", self.sheet.path.display()));
        }
        Ok(())
    }

    fn is_gone(&self, at: usize) -> bool {
        matches!(self.course.columns[at].doubt, Some(Doubt::Gone(_)))
    }

    /// `None` for a problem of the term that is not in the gradebook, since one sheet may serve all of them.
    fn problem_of(&self, line: &Line) -> Result<Option<usize>, String> {
        let names = || self.course.columns.iter().map(|column| column.shown.name.as_str());
        if line.problem.is_empty() {
            return self.unnamed_problem(line).map(Some);
        }
        let listed = self.course.known.iter().find(|listing| listing.goes_by(&line.problem));
        let name = listed.map_or(&line.problem, |listing| &listing.name);
        match names().position(|other| other == name).or_else(|| names().position(|other| plain(other) == plain(name)))
        {
            Some(at) => Ok(Some(at).filter(|at| !self.is_gone(*at))),
            None if listed.is_some() || self.course.left_out.contains(name) => Ok(None),
            None => Err(format!("`{name}` is not one of this class's problems. {}", did_you_mean(name, names()))),
        }
    }

    /// A row that names no problem stays with the one that it was first read for.
    fn unnamed_problem(&self, line: &Line) -> Result<usize, String> {
        let says_the_same = |person: &PersonId, problem: &str| {
            let entries = &self.held[&(*person, problem)];
            line.fields
                .iter()
                .all(|(field, text)| entries.iter().any(|entry| entry.field == *field && entry.value == *text))
        };
        let earlier = self.meant_here.iter().find(|((student, problem), people)| {
            *student == line.student && people.iter().all(|person| says_the_same(person, problem))
        });
        if let Some(at) = earlier.and_then(|((_, problem), _)| self.course.column_of(problem)) {
            return Ok(at);
        }
        match self.course.current[..] {
            [at] if self.meant_here.keys().all(|(_, problem)| *problem == self.course.columns[at].shown.name) => Ok(at),
            _ => {
                Err("the course has several problems, and this row names none. Say which in a column called problem"
                    .into())
            }
        }
    }

    /// A name keeps its meaning when the student is renamed, and may not come to mean somebody else.
    fn people_of(&self, line: &Line, at: usize) -> Result<Vec<PersonId>, String> {
        let problem = self.course.columns[at].shown.name.as_str();
        let before = self.meant.get(&(line.student.as_str(), problem));
        let team = || self.directory.team(&line.student, problem);
        match (self.directory.person(&line.student), before) {
            (Ok(person), Some(before)) if !before.contains(&person) => {
                let describe =
                    |id: &PersonId| self.book.people.get(*id).map(crate::Person::describe).unwrap_or_default();
                let was = before.first().map(describe).unwrap_or_default();
                Err(format!(
                    "`{}` meant {was}, and now means {}. Write the id of the one that it is for",
                    line.student,
                    describe(&person)
                ))
            }
            (Ok(person), _) => Ok(vec![person]),
            (Err(_), _) if !team().is_empty() => Ok(team()),
            (Err(_), Some(before)) => Ok(before.iter().copied().collect()),
            (Err(why), None) => Err(why),
        }
    }

    fn record_line(&self, line: &Line, person: PersonId, at: usize) -> Result<(), Error> {
        let column = &self.course.columns[at];
        let problem = column.shown.name.as_str();
        let held = self.held.get(&(person, problem)).map_or(&[][..], Vec::as_slice);
        let same = |field: &Field, text: &str| held.iter().find(|entry| entry.field == *field && entry.value == text);
        let new: Vec<_> = line.fields.iter().filter(|(field, text)| same(field, text).is_none()).collect();
        let mistake = |message: String| self.sheet.mistake(line, &message);
        if !new.is_empty() {
            check_new(&new, &line.fields, column).map_err(mistake)?;
        }
        let is_theirs = |attempt: &&Attempt| attempt.problem == problem && attempt.owners.contains(&person);
        let attempts: Vec<&Attempt> = self.book.attempts.iter().filter(is_theirs).collect();
        let picked =
            line.fields.iter().find(|(field, _)| *field == Field::File).map(|(_, file)| file.replace('\\', "/"));
        if let Some(file) = &picked
            && new.iter().any(|(field, _)| *field == Field::File)
        {
            self.check_file(file, &attempts).map_err(mistake)?;
        }
        let named = line.attempt.map(|id| named_attempt(id, problem, held, &attempts)).transpose().map_err(mistake)?;
        let latest = attempts.iter().rfind(|attempt| picked.as_ref().is_none_or(|file| attempt.name == *file));
        let marked = self.marked_attempt(line, held, (person, at));
        for (field, text) in &line.fields {
            let old = same(field, text);
            let mut entry = Entry::new(person, problem, field.clone(), text, self.sheet.origin);
            entry.details.sheet.clone_from(&self.name);
            entry.details.student.clone_from(&line.student);
            entry.details.out_of = old.map_or(Some(column.shown.max_points), |old| old.details.out_of);
            entry.details.looked_at = match (field, old) {
                _ if named.is_some() => named.clone(),
                (Field::Mark(_), _) => marked.clone(),
                (_, Some(old)) => old.details.looked_at.clone(),
                (_, None) => latest.map(|attempt| LookedAt::of(attempt)),
            };
            if old.is_none_or(|old| old.details != entry.details) {
                self.tables.add_ruling(&entry)?;
            }
        }
        let mut cleared = held.iter().filter(|entry| line.fields.iter().all(|(field, _)| *field != entry.field));
        cleared.try_for_each(|entry| self.tables.retract(entry))
    }

    /// Refuses a file that is none of a student's `attempts`.
    fn check_file(&self, file: &str, attempts: &[&Attempt]) -> Result<(), String> {
        if attempts.iter().any(|attempt| attempt.name == file) {
            return Ok(());
        }
        let names = self.book.attempts.iter().map(|attempt| attempt.name.as_str());
        let near = nearest(file, names).first().map_or(String::new(), |near| format!(", such as {near}"));
        Err(format!(
            "the class has no file {file} that is a program of theirs. Write its path as --dry-run shows it{near}"
        ))
    }

    /// Whoever changes a mark has looked at what counts. The same marks under other headings are still for the same code.
    fn marked_attempt(&self, line: &Line, held: &[&Entry], cell: (PersonId, usize)) -> Option<LookedAt> {
        if self.sheet.origin != Origin::RubricSheet {
            return None;
        }
        let is_mark = |field: &Field| matches!(field, Field::Mark(_));
        let before: Vec<&&Entry> = held.iter().filter(|entry| is_mark(&entry.field)).collect();
        let mut unmatched: Vec<&str> = before.iter().map(|entry| entry.value.as_str()).collect();
        let mut marks = line.fields.iter().filter(|(field, _)| is_mark(field));
        let is_as_before = marks.all(|(field, text)| {
            let is_changed = before.iter().any(|entry| entry.field == *field && entry.value != *text);
            !is_changed && unmatched.iter().position(|old| old == text).map(|at| unmatched.swap_remove(at)).is_some()
        });
        match before.first() {
            Some(entry) if is_as_before => entry.details.looked_at.clone(),
            _ => self.counted.get(&cell).cloned(),
        }
    }
}

/// The attempt that a row names. One that an entry was made on stays known, even if it has been withdrawn since.
fn named_attempt(id: AttemptId, problem: &str, held: &[&Entry], attempts: &[&Attempt]) -> Result<LookedAt, String> {
    let mut seen = held.iter().filter_map(|entry| entry.details.looked_at.as_ref());
    if let Some(known) = seen.find(|seen| seen.attempt == id && !seen.or_earlier) {
        return Ok(known.clone());
    }
    match attempts.iter().find(|attempt| attempt.id == id) {
        Some(attempt) => Ok(LookedAt::of(attempt)),
        None => Err(format!("attempt {id} is none of theirs at `{problem}`. Write the number that the judge gave")),
    }
}
