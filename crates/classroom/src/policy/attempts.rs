//! Which of a student's attempts counts. Only `best` has to judge them all first.

use judge_model::{Class, ClassProblem, Grade, Skipped, natural_order};
use judge_problem::{Arrival, Attempts, Problem};

use crate::work::{Work, Works};

/// How the note of intake starts, which says that the latest counts.
pub(crate) const LATEST_COUNTS: &str = "the latest of";

/// Makes another attempt the one that counts, and forgets the rest.
fn choose(grade: &mut Grade, work: &mut Work, other: usize, why: &str, skipped: &mut Vec<Skipped>) {
    let attempts = work.others.len() + 1;
    let (chosen, hand_in) = work.others.swap_remove(other);
    let Grade { submission, judged, late, submitted, steps, counterexample, attempt, in_doubt, .. } = chosen;
    (grade.attempt, grade.in_doubt) = (attempt, in_doubt);
    if let Some((new, old)) = submission.as_ref().zip(grade.submission.as_ref()) {
        let is_used = |file: &String| *file == new.file || new.helpers.contains(file);
        skipped.retain(|own| !is_used(&own.file));
        let displaced = [&old.file].into_iter().chain(&old.helpers).filter(|file| !is_used(file));
        skipped.extend(displaced.map(|file| Skipped {
            file: file.clone(),
            reason: format!("is a later attempt than {}, which is {why}", new.file),
            routine: true,
        }));
    }
    (grade.submission, grade.judged, grade.late, grade.submitted) = (submission, judged, late, submitted);
    (grade.steps, grade.counterexample, work.counted) = (steps, counterexample, hand_in);
    say(grade, &format!("of {attempts} attempts, this is {why}"));
}

fn say(grade: &mut Grade, words: &str) {
    grade.notes.retain(|note| !note.starts_with(LATEST_COUNTS));
    grade.notes.insert(0, words.into());
}

/// Has `decide` look at each grade that has other attempts.
fn each(
    class: &mut Class,
    works: &mut Works,
    mut decide: impl FnMut(usize, &ClassProblem, &mut Grade, &mut Work, &mut Vec<Skipped>),
) {
    for (student, works) in class.students.iter_mut().zip(works) {
        for (at, (grade, work)) in
            student.grades.iter_mut().zip(works).enumerate().filter(|(_, (_, work))| !work.others.is_empty())
        {
            decide(at, &class.problems[at], grade, work, &mut class.skipped);
        }
    }
    class.skipped.sort_by(|a, b| natural_order(&a.file, &b.file));
    class.skipped.dedup_by(|a, b| a.file == b.file && a.reason == b.reason);
}

/// Leaves other attempts only where the best is to count.
pub(crate) fn choose_by_time(class: &mut Class, works: &mut Works, problems: &[Problem]) {
    each(class, works, |at, _, grade, work, skipped| {
        let policy = &problems[at].policy;
        let is_open =
            |arrival: &Arrival| policy.late.cost(arrival, 1.0).is_none_or(|(cost, _)| cost != Some(f64::INFINITY));
        let on_time = work.others.iter().position(|(other, _)| !other.late);
        let in_time = work.others.iter().position(|(_, other)| is_open(&other.arrival));
        match (policy.attempts, on_time, in_time) {
            (Attempts::Best, ..) => return,
            (Attempts::LastOnTime, Some(other), _) if grade.late => {
                choose(grade, work, other, "the last that was on time", skipped)
            }
            (.., Some(other)) if !is_open(&work.counted.arrival) => {
                choose(grade, work, other, "the last before the cut-off", skipped)
            }
            (Attempts::LastOnTime, ..) if grade.late => {
                grade.notes.push("no attempt is known to have been on time".into())
            }
            _ => {}
        }
        work.others.clear();
    });
}

/// One whose points are not settled ranks by the most that it could get, so that it leaves the grade empty unless it is beaten.
pub(crate) fn choose_best(class: &mut Class, works: &mut Works) {
    each(class, works, |_, problem, grade, work, skipped| {
        let rank = |grade: &Grade| {
            let steps = Vec::from_iter(
                grade.trace(problem).into_iter().filter(|step| step.kind != judge_model::StepKind::Override),
            );
            let most: f64 = steps.iter().filter_map(|step| step.points.or(step.max_points)).sum();
            (
                (most * 100.0).round() as i64,
                std::cmp::Reverse(steps.iter().filter(|step| step.points.is_none()).count()),
            )
        };
        // Of equals, the latest.
        let best = (0..work.others.len()).rev().max_by_key(|at| rank(&work.others[*at].0));
        match best.filter(|at| rank(&work.others[*at].0) > rank(grade)) {
            Some(other) => choose(grade, work, other, "the best", skipped),
            None => say(grade, &format!("of {} attempts, this is the best", work.others.len() + 1)),
        }
    });
}
