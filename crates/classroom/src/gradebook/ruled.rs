//! What the rulings on one student and problem come to. Where two disagree, or one no longer fits the problem, that is a
//! question for the teacher, and neither counts.

use std::collections::{BTreeMap, BTreeSet};

use judge_model::{Grade, SecondLook, Step, StepKind, count};
use judge_problem::Extension;

use super::{NOT_MARKED, TEACHER_WILL_LOOK};
use crate::column::Column;
use crate::field::Field;
use crate::folder::rubric_sheet;
use crate::ledger::{Attempt, Entry, Origin};
use crate::rulings::{Award, Value, parse};

pub(super) struct Ruled<'a> {
    column: &'a Column,
    /// The student's own, and their teammates' on the work that they share.
    entries: Vec<&'a Entry>,
    pub(super) questions: Vec<String>,
}

type Agreed<'a> = Result<Option<(Value, &'a Entry)>, String>;

impl<'a> Ruled<'a> {
    pub(super) fn new(column: &'a Column, mut entries: Vec<&'a Entry>) -> Self {
        entries.sort_by_key(|entry| entry.origin);
        Self { column, entries, questions: Vec::new() }
    }

    /// The one value that the entries for a field give, of those that pass a test.
    pub(super) fn agreed(&self, field: &Field, applies: impl Fn(&Entry) -> bool) -> Agreed<'a> {
        let entries = || self.entries.iter().copied().filter(|entry| entry.field == *field && applies(entry));
        let is_overruled = |entry: &Entry| {
            entry.origin != Origin::Form
                && entries().any(|other| other.details.overrules.as_ref() == Some(&entry.value))
        };
        let mut agreed: Option<(Value, &Entry)> = None;
        for entry in entries().filter(|entry| !is_overruled(entry)) {
            let value =
                parse(field, &entry.value, self.column).map_err(|why| format!("in {}, {why}", entry.place()))?;
            match &agreed {
                Some((other, first)) if *other != value => return Err(disagreement(first, entry)),
                _ => agreed = Some((value, entry)),
            }
        }
        Ok(agreed)
    }

    /// Notes the question, if there is one.
    fn or_ask<T>(&mut self, answer: Result<T, String>) -> Option<T> {
        answer.map_err(|why| self.questions.push(why)).ok()
    }

    pub(super) fn value(&mut self, field: &Field) -> Option<(Value, &'a Entry)> {
        self.or_ask(self.agreed(field, |_| true)).flatten()
    }

    /// `None` if it is in question.
    pub(super) fn award(&mut self) -> Option<Award> {
        let full = self.column.shown.max_points;
        let award = || {
            let points = self.agreed(&Field::Points, |_| true)?;
            if let Some((Value::Points(given), entry)) = &points
                && let Some(then) = entry.details.out_of.filter(|then| *then != full && *given > 0.0)
                && !entry.value.contains(['%', '/', 'f'])
            {
                return Err(format!(
                    "in {}, {given} points were given out of {then}, and the problem now has {full}. Write `{given} of {full}` to keep the points, or `{}%` to keep the share",
                    entry.place(),
                    judge_model::percent(given / then)
                ));
            }
            let adjustment = self.agreed(&Field::Adjustment, |_| true)?;
            Award::of(points.map(|(value, _)| value), adjustment.map(|(value, _)| value))
        };
        self.or_ask(award())
    }

    /// A team has the latest that any member has.
    pub(super) fn extension(&mut self) -> Extension {
        let people = BTreeSet::from_iter(self.entries.iter().map(|entry| entry.person));
        let mut latest = None;
        for person in people {
            let agreed = self.agreed(&Field::Extension, |entry| entry.person == person);
            if let Some((Value::Due(due), _)) = self.or_ask(agreed).flatten() {
                latest = latest.max(Some(due));
            }
        }
        latest.map_or(Extension::None, |due| due.map_or(Extension::Unplaced, Extension::Until))
    }

    pub(super) fn notes(&self) -> String {
        let mut notes: Vec<&str> =
            self.entries.iter().filter(|entry| entry.field == Field::Note).map(|entry| entry.value.as_str()).collect();
        notes.dedup();
        notes.join("\n")
    }

    /// A team's members each have a copy of an entry. Those who joined it later may lack the earlier ones.
    fn latest(&self, field: &Field) -> Option<&'a Entry> {
        self.entries.iter().copied().filter(|entry| entry.field == *field).max_by_key(|entry| entry.id)
    }

    pub(super) fn second_look(&self) -> Option<SecondLook> {
        let request = self.latest(&Field::Request)?;
        let reply = self.latest(&Field::Reply).filter(|reply| reply.id > request.id);
        Some(SecondLook { request: request.value.clone(), reply: reply.map(|reply| reply.value.clone()) })
    }

    /// Points in a comment on other code are a question: a new attempt must neither escape them nor pay for what it has mended.
    pub(super) fn add_comments(&mut self, grade: &mut Grade, counted: &Attempt) {
        let fields = self.entries.iter().map(|entry| &entry.field).filter(|field| matches!(field, Field::Comment(_)));
        let latest: BTreeMap<&Field, &Entry> = fields.filter_map(|field| Some((field, self.latest(field)?))).collect();
        let mut stale = 0;
        for entry in latest.into_values() {
            match parse(&entry.field, &entry.value, self.column) {
                Ok(Value::Comment(comment)) if entry.holds_for(Some(counted)) => grade.line_comments.push(comment),
                Ok(Value::Comment(comment)) => stale += usize::from(comment.points != 0.0),
                other => self.questions.extend(other.err()),
            }
        }
        grade.line_comments.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let with_points =
            Vec::from_iter(grade.line_comments.iter().map(|comment| comment.points).filter(|points| *points != 0.0));
        if stale > 0 {
            let why = format!(
                "the points of {} were given to other code than counts now. Keep or delete each, beside the code",
                count(stale, "comment")
            );
            let public = "your teacher has yet to mark the attempt that counts".into();
            grade.steps.push(Step { public, ..Step::new(StepKind::Comments, "on the code", None, &why) });
        } else if !with_points.is_empty() {
            // No grade goes below 0.
            let points = with_points.iter().sum::<f64>().max(-grade.earned().unwrap_or(f64::MAX));
            let detail = count(with_points.len(), "comment");
            grade.steps.push(Step::new(StepKind::Comments, "on the code", Some(points), &detail));
        }
    }

    pub(super) fn has_marks_for(&self, attempt: &Attempt) -> bool {
        let is_mark = |field: &Field| self.column.has_line(field) || matches!(field, Field::Comment(_));
        self.entries.iter().any(|entry| is_mark(&entry.field) && entry.holds_for(Some(attempt)))
    }

    /// A step for each line of the rubric. Marks count only for the code that they were given to.
    pub(super) fn marks(&self, counted: Option<&Attempt>) -> Vec<Step> {
        self.column
            .policy
            .rubric
            .iter()
            .map(|(line, most)| Step { max_points: Some(*most), ..self.mark(line, counted) })
            .collect()
    }

    fn mark(&self, line: &str, counted: Option<&Attempt>) -> Step {
        let field = Field::Mark(line.into());
        let settled = |points: f64| Step::new(StepKind::Rubric, line, Some(points), "");
        let open = |why: &str, for_student: &str| Step {
            public: for_student.into(),
            ..Step::new(StepKind::Rubric, line, None, why)
        };
        match (self.agreed(&field, |entry| entry.holds_for(counted)), counted) {
            (Ok(Some((Value::Points(points), _))), _) => settled(points),
            (Err(why), _) => open(&why, TEACHER_WILL_LOOK),
            (_, None) => settled(0.0),
            (_, Some(attempt)) => {
                let (why, for_student) = self.lack_of_mark(&field, attempt);
                open(&why, for_student)
            }
        }
    }

    /// Why a line has no points, for the teacher and for the student.
    fn lack_of_mark(&self, field: &Field, counted: &Attempt) -> (String, &'static str) {
        let sheet = rubric_sheet(&self.column.shown.name);
        let is_stray = |entry: &&&Entry| matches!(entry.field, Field::Mark(_)) && !self.column.has_line(&entry.field);
        if let Some(stale) = self.entries.iter().find(|entry| entry.field == *field) {
            let remedy = match stale.origin {
                Origin::Form => "Mark it again, or say that the marks hold".to_owned(),
                _ => format!(
                    "Change the marks in {sheet} or, if they hold, write {} there in a column called attempt",
                    counted.id
                ),
            };
            let why = format!("{} was given to other code than counts now. {remedy}", stale.value);
            return (why, "your teacher has yet to mark the attempt that counts");
        }
        let why = match self.entries.iter().find(is_stray) {
            Some(stray) => format!(
                "it has no mark, but `{}` has one, and is no longer in the rubric. If it was renamed, carry its marks over on the class's page",
                stray.field.title()
            ),
            None => format!(
                "fill it in, in {sheet} of the output folder or, under a server, on the marking screen. Add a row for anyone who has none"
            ),
        };
        (why, NOT_MARKED)
    }
}

fn disagreement(first: &Entry, second: &Entry) -> String {
    let title = first.field.title();
    let a = &first.value;
    let b = &second.value;
    if first.person != second.person {
        return format!("`{title}` is `{a}` for one member of the team and `{b}` for another. Give the team one");
    }

    format!(
        "`{title}` is `{a}` in {} and `{b}` in {}. Change one, or choose on the student's page",
        first.place(),
        second.place()
    )
}
