//! The one place where the policy is applied: from the ledger's facts and the problems as they are today, to grades.
//!
//! It is a pure function, and stores nothing. For each student and problem it sees what the rulings say (`ruled`), which
//! attempt counts (`choosing`), and what is added to its tests' points or taken from them (`steps`). Wherever a fact is
//! missing or two disagree, it adds a step without points. That leaves the grade empty, and carries the reason in words
//! for the teacher and for the student.
//!
//! Late days are the one thing that ties a student's problems together (`bank`). The same rules also say what a hand-in
//! would cost (`prospect`), how many are left (`capping`), and what students may see by now (`revealing`).

mod bank;
mod capping;
mod choosing;
mod doubts;
mod prospect;
pub(crate) mod revealing;
mod ruled;
mod steps;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};

use judge_model::{Grade, Judged, SourceFiles, Step, Submission, Verdict};
use judge_problem::{Extension, Guess};

use self::bank::Bank;
pub use self::capping::AttemptsLeft;
use self::choosing::{Choice, choose};
use self::doubts::Doubts;
pub use self::prospect::Prospect;
pub(crate) use self::prospect::prospect;
use self::ruled::Ruled;
pub(crate) use self::steps::checks as check_steps;
use crate::book::Book;
use crate::column::Column;
use crate::ledger::{Attempt, Entry, Person, PersonId};
use crate::rulings::Award;

/// What a student is told of whatever only the teacher can settle.
const TEACHER_WILL_LOOK: &str = "your teacher will look at it";
/// What they are told of a line of the rubric that simply has no mark yet.
pub const NOT_MARKED: &str = "your teacher has yet to fill it in";
/// What the teacher is told wherever a time is missing.
const GIVE_TIME: &str = "Give the time in overrides.csv, under `submitted`";

/// A row for each of `people`, with a grade for each column.
pub(crate) fn gradebook(book: &Book, columns: &[Column], people: &[&Person]) -> Vec<Vec<Grade>> {
    let attempts = book.attempts_by_owner();
    let mut rulings: HashMap<(PersonId, &str), Vec<&Entry>> = HashMap::new();
    for entry in &book.rulings {
        rulings.entry((entry.person, &entry.problem)).or_default().push(entry);
    }
    let doubts = Doubts::new(book);
    let cell = |person: &Person, column: &Column, bank: &mut Bank| {
        let problem = column.shown.name.as_str();
        let attempts = attempts.get(&(person.id, problem)).map_or(&[][..], Vec::as_slice);
        let owners = attempts.iter().flat_map(|attempt| &attempt.owners).copied();
        let team: BTreeSet<PersonId> = owners.chain([person.id]).collect();
        let entries = team.iter().filter_map(|member| rulings.get(&(*member, problem))).flatten().copied();
        let entries = entries.filter(|entry| entry.person == person.id || entry.field.is_about_work());
        let mut grade = grade(book, column, attempts, entries.collect(), bank);
        if attempts.is_empty() {
            grade.steps.extend(doubts.about_missing_work(person, column));
        }
        grade
    };
    let order = bank::order_of_spending(columns);
    let row = |person: &&Person| {
        let mut bank = Bank::default();
        let mut grades = Vec::from_iter(order.iter().map(|at| (*at, cell(person, &columns[*at], &mut bank))));
        grades.sort_by_key(|(at, _)| *at);
        grades.into_iter().map(|(_, grade)| grade).collect()
    };
    people.iter().map(row).collect()
}

/// The first guess about the problem that the points of a program with this verdict would rest on.
fn open_guess<'a>(book: &Book, column: &'a Column, verdict: Verdict) -> Option<&'a Guess> {
    let is_settled = |guess: &Guess| matches!(guess, Guess::EmptyAnswer(_)) && book.solved.contains(&column.shown.name);
    column.guesses.iter().find(|guess| guess.bears_on(verdict) && !is_settled(guess))
}

/// Adds when the attempt that counts came, what that costs, and how it was chosen.
fn add_lateness(grade: &mut Grade, choice: Choice<'_>, column: &Column) {
    let Choice { arrival, notes, question, .. } = choice;
    let late = &column.policy.late;
    grade.late = late.is_late(&arrival).unwrap_or(arrival.is_marked_late == Some(true));
    grade.submitted = arrival.time.map(|time| late.show(time));
    grade.notes.splice(..0, notes);
    if let Some(extended) = late.due(&arrival).filter(|due| Some(*due) != late.deadline.as_ref()) {
        grade.notes.push(format!("the deadline was extended to {}", late.show(extended.time())));
    }
    if column.policy.opens.zip(arrival.time).is_some_and(|(opens, time)| time < opens) {
        grade.notes.push("it was handed in before the problem opened".into());
    }
    steps::penalise(grade, &arrival, column);
    if let Some(why) = question {
        grade.steps.push(Step::question("attempt", &why, TEACHER_WILL_LOOK));
    }
}

fn grade(book: &Book, column: &Column, attempts: &[&Attempt], entries: Vec<&Entry>, bank: &mut Bank) -> Grade {
    if let Some(why) = column.absence() {
        let grade = attempts.last().map(|attempt| of_attempt(attempt, column)).unwrap_or_default();
        return Grade { steps: vec![Step::question("problem", &why, TEACHER_WILL_LOOK)], ..grade };
    }
    let mut ruled = Ruled::new(column, entries);
    let award = ruled.award();
    let extension = choosing::extension(column, attempts, &mut ruled);
    let is_extended = matches!(&extension, Extension::Until(due) if Some(due) > column.policy.late.deadline.as_ref());
    let choice = choose(book, column, attempts, &mut ruled, &bank.on_offer(column, extension));
    let counted = choice.as_ref().map(|choice| choice.attempt);
    let mut grade = counted.map(|attempt| of_attempt(attempt, column)).unwrap_or_default();
    grade.comment = ruled.notes();
    grade.steps = check_steps(book, column, counted);
    grade.steps.extend(ruled.marks(counted));
    grade.is_extended = is_extended;
    grade.second_look = ruled.second_look();
    if let Some(counted) = counted {
        ruled.add_comments(&mut grade, counted);
    }
    let guess = grade.verdict().and_then(|verdict| open_guess(book, column, verdict));
    if let Some(guess) = guess {
        grade.steps.push(Step::question("problem", guess.reason(), TEACHER_WILL_LOOK));
    }
    if let Some(choice) = choice {
        // Points that are set by hand owe nothing to a deadline.
        if !matches!(award, Some(Award::Overridden(_) | Award::Excused)) {
            bank.spend(&mut grade, &choice, column);
        }
        add_lateness(&mut grade, choice, column);
    }
    let troubles =
        book.troubles.iter().filter(|trouble| trouble.problem.as_ref().is_none_or(|name| *name == column.shown.name));
    let troubles: Vec<String> = troubles.map(|trouble| trouble.message.clone()).collect();
    match award {
        // A sheet that cannot be read may say otherwise.
        _ if !troubles.is_empty() => {}
        Some(Award::Adjusted(amount)) => steps::adjust(&mut grade, amount, column),
        Some(Award::Overridden(points)) => grade.overridden = Some(points),
        Some(Award::Excused) => grade.excused = true,
        Some(Award::AsEarned) | None => {}
    }
    let questions = ruled.questions.iter().chain(&troubles);
    grade.steps.extend(questions.map(|why| Step::question("ruling", why, TEACHER_WILL_LOOK)));
    grade
}

/// One attempt with what its tests gave, before any policy. Its files are not there yet.
pub(crate) fn of_attempt(attempt: &Attempt, column: &Column) -> Grade {
    let outcome = attempt.outcome.as_deref();
    // Which file of an upload is the program shows only once it is judged.
    let file = match outcome {
        Some(outcome) if attempt.is_upload() => outcome.judged.file.clone(),
        _ => attempt.name.clone(),
    };
    let language = outcome.and_then(|outcome| outcome.judged.language.clone()).unwrap_or_default();
    let judged = outcome.map(|outcome| Judged {
        file: file.clone(),
        problem: column.shown.name.clone(),
        ..outcome.judged.clone()
    });
    let helpers = attempt.imported.as_ref().map(|imported| imported.helpers.clone()).unwrap_or_default();
    Grade {
        submission: Some(Submission { file, helpers, source: Ok(SourceFiles { language, files: Vec::new() }) }),
        judged,
        attempt: Some(attempt.id),
        counterexample: outcome.and_then(|outcome| outcome.counterexample.clone()),
        ..Grade::default()
    }
}
