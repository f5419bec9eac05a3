//! Rulings from the staff's pages. A form changes only the fields that were changed in it, so that two tabs, or two
//! people, do not undo each other's work.

use std::collections::{BTreeMap, BTreeSet};

use judge_model::Error;

use super::{check_new, parse};
use crate::book::Book;
use crate::course::Course;
use crate::field::Field;
use crate::ledger::{AttemptId, Details, Entry, LookedAt, Origin, PersonId, Scope, Tables};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Form,
    Sheet,
}

#[derive(Default)]
pub struct Form {
    pub typed: BTreeMap<Field, String>,
    /// What its fields held when the page was made. One that is not here counts as changed.
    pub shown: BTreeMap<Field, String>,
    /// The attempt that the page showed as counting.
    pub attempt: Option<AttemptId>,
    /// Whether the marks that are there hold for that attempt too.
    pub confirms_marks: bool,
    /// Which is to stand, wherever a sheet says otherwise.
    pub keeps: Option<Side>,
}

/// Why nothing was saved.
pub enum Declined {
    Invalid(String),
    /// Someone has changed the same field meanwhile. `now` is what it holds.
    Overtaken {
        why: String,
        now: String,
    },
    Failed(Error),
}

impl From<Error> for Declined {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// What a page shows of the rulings on one student and problem.
pub struct Overview<'a> {
    pub typed: BTreeMap<&'a Field, &'a Entry>,
    pub from_sheets: Vec<&'a Entry>,
    /// Each entry of the form that a sheet disagrees with, and that sheet's.
    pub disagreements: Vec<(&'a Entry, &'a Entry)>,
    /// Marks for lines that the rubric no longer has.
    pub stray_marks: Vec<&'a Entry>,
    /// Whether the form's marks were given to other code than counts.
    pub has_stale_marks: bool,
}

/// Adds to the new `entries` of a form what lets one side stand wherever a sheet says otherwise.
fn settle_disagreements(entries: &mut BTreeMap<Field, Entry>, overview: &Overview<'_>, side: Side) {
    for (typed, from_sheet) in &overview.disagreements {
        let entry = entries.entry(typed.field.clone()).or_insert_with(|| Entry::clone(typed));
        match side {
            Side::Sheet => entry.value.clear(),
            Side::Form => entry.details.overrules = Some(from_sheet.value.clone()),
        }
    }
}

impl Course {
    /// `counted` is the attempt that counts.
    pub fn overview<'a>(
        &self,
        book: &'a Book,
        person: PersonId,
        at: usize,
        counted: Option<AttemptId>,
    ) -> Overview<'a> {
        let column = &self.columns[at];
        let entries = book.rulings.iter().filter(|entry| entry.person == person && entry.problem == column.shown.name);
        let (typed, from_sheets): (Vec<&Entry>, Vec<&Entry>) = entries.partition(|entry| entry.origin == Origin::Form);
        let read = |entry: &Entry| parse(&entry.field, &entry.value, column);
        let mut disagreements = Vec::new();
        for entry in typed.iter().filter(|entry| entry.field != Field::Note) {
            let others = from_sheets.iter().filter(|other| other.field == entry.field && read(other) != read(entry));
            let open = others.filter(|other| entry.details.overrules.as_ref() != Some(&other.value));
            disagreements.extend(open.map(|other| (*entry, *other)));
        }
        let counted = book.attempts.iter().find(|attempt| Some(attempt.id) == counted);
        let marks = typed.iter().copied().filter(|entry| matches!(entry.field, Field::Mark(_)));
        let (marks, stray_marks): (Vec<&Entry>, Vec<&Entry>) = marks.partition(|entry| column.has_line(&entry.field));
        let has_stale_marks = marks.iter().any(|entry| !entry.holds_for(counted));
        let typed = typed.into_iter().map(|entry| (&entry.field, entry)).collect();
        Overview { typed, from_sheets, disagreements, stray_marks, has_stale_marks }
    }

    pub fn rule(&self, author: PersonId, person: PersonId, at: usize, form: &Form) -> Result<(), Declined> {
        self.ledger.write(|tables| {
            let book = self.book_in(tables, Scope::One(person))?;
            let counted = self.counted(&book, Scope::One(person)).remove(&(person, at));
            let shown = book.attempts.iter().find(|attempt| Some(attempt.id) == form.attempt);
            let looked_at = shown.map(LookedAt::of).or(counted.clone());
            let overview = self.overview(&book, person, at, None);
            let changes = self.changes(form, &overview, &book, at)?;
            let is_marking = form.confirms_marks || changes.keys().any(|field| matches!(field, Field::Mark(_)));
            let marks = overview.typed.values().filter(|entry| is_marking && self.columns[at].has_line(&entry.field));

            // The page shows all the marks, so changing one says that the others hold for the code beside them.
            let mut entries: BTreeMap<Field, Entry> = BTreeMap::new();
            for mark in marks.filter(|mark| !mark.was_made_on(looked_at.as_ref())) {
                if mark.was_made_on(counted.as_ref()) {
                    let marker = book.people.name_of_author(mark.author());
                    return Err(Declined::Invalid(format!("{marker} has marked a newer attempt. Reload the page")));
                }
                entries.insert(mark.field.clone(), Entry::clone(mark));
            }
            let name = &self.columns[at].shown.name;
            for (field, text) in changes {
                let mut entry = Entry::new(person, name, field.clone(), &text, Origin::Form);
                entry.details.out_of = Some(self.columns[at].shown.max_points);
                entries.insert(field, entry);
            }
            for entry in entries.values_mut() {
                entry.details.looked_at.clone_from(&looked_at);
            }
            if let Some(side) = form.keeps {
                settle_disagreements(&mut entries, &overview, side);
            }
            for member in book.team_of(person, name) {
                // Late days are each member's own, so another attempt may count for one of them, and have its own marks.
                let has_same_work = member == person || {
                    let theirs = self.book_in(tables, Scope::One(member))?;
                    self.counted(&theirs, Scope::One(member)).remove(&(member, at)) == counted
                };
                for entry in entries.values().filter(|entry| member == person || entry.field.is_about_work()) {
                    if has_same_work || !matches!(entry.field, Field::Mark(_)) {
                        let details = Details { by: Some(author), ..entry.details.clone() };
                        tables.add_ruling(&Entry { person: member, details, ..entry.clone() })?;
                    }
                }
            }
            Ok(())
        })
    }

    /// The fields that a form changes, with their new texts.
    fn changes(
        &self,
        form: &Form,
        overview: &Overview<'_>,
        book: &Book,
        at: usize,
    ) -> Result<BTreeMap<Field, String>, Declined> {
        let mut all: BTreeMap<Field, String> =
            overview.typed.iter().map(|(field, entry)| (Field::clone(field), entry.value.clone())).collect();
        let mut changes = BTreeMap::new();
        for (field, text) in form.typed.iter().filter(|(field, text)| form.shown.get(field) != Some(text)) {
            let now = all.get(field).map_or("", String::as_str);
            if form.shown.get(field).is_some_and(|shown| shown != now) && text != now {
                let who =
                    overview.typed.get(field).map_or("someone", |entry| book.people.name_of_author(entry.author()));
                let what = match overview.typed.get(field).and_then(|entry| entry.line_comment()) {
                    Some(comment) => format!("changed this comment to `{}`", comment.text),
                    None if now.is_empty() => format!("taken back `{}`", field.title()),
                    None => format!("changed `{}` to `{now}`", field.title()),
                };
                return Err(Declined::Overtaken {
                    why: format!("{who} has {what} since this page was opened"),
                    now: now.into(),
                });
            }
            // The same words may be meant anew: for other code, for other full points, or as the next turn of a talk.
            if text != now || !text.is_empty() && !matches!(field, Field::Note | Field::Adjustment | Field::Extension) {
                changes.insert(field.clone(), text.clone());
            }
        }
        all.extend(changes.clone());
        let all: Vec<(Field, String)> = all.into_iter().filter(|(_, text)| !text.is_empty()).collect();
        let new: Vec<_> = all.iter().filter(|(field, _)| changes.contains_key(field)).collect();
        if !new.is_empty() {
            check_new(&new, &all, &self.columns[at]).map_err(Declined::Invalid)?;
        }
        Ok(changes)
    }

    /// For each problem's place, the lines that have marks from forms and are no longer in its rubric.
    pub fn stray_lines(&self, book: &Book) -> BTreeSet<(usize, String)> {
        let stray = |entry: &Entry| {
            let Field::Mark(line) = &entry.field else { return None };
            let at = self.column_of(&entry.problem)?;
            let column = &self.columns[at];
            let is_stray =
                entry.origin == Origin::Form && !column.policy.rubric.is_empty() && !column.has_line(&entry.field);
            is_stray.then(|| (at, line.clone()))
        };
        book.rulings.iter().filter_map(stray).collect()
    }

    /// Moves the marks of a line that was renamed to its new name, wherever that has none yet.
    pub fn carry_marks(&self, tables: &Tables<'_>, at: usize, from: &str, to: &str) -> Result<(), Error> {
        let rulings = tables.rulings(Scope::Everyone)?;
        let marks = |line: &str| {
            let field = Field::Mark(line.into());
            let problem = &self.columns[at].shown.name;
            rulings
                .iter()
                .filter(move |entry| entry.origin == Origin::Form && entry.problem == *problem && entry.field == field)
        };
        let marked: BTreeSet<PersonId> = marks(to).map(|entry| entry.person).collect();
        for entry in marks(from) {
            if !marked.contains(&entry.person) {
                tables.add_ruling(&Entry { field: Field::Mark(to.into()), ..entry.clone() })?;
            }
            tables.retract(entry)?;
        }
        Ok(())
    }
}
