//! The policy, applied to facts that are written out here. No program is run.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use judge_model::ClassProblem;
use judge_problem::{Amount, Attempts, Due, LatePolicy, Policy};
use serde_json::json;

use super::gradebook;
use crate::ledger::{Imported, Origin};
use crate::{Attempt, Book, Column, Enrolment, Entry, Field, Person};

const PROBLEM: &str = "echo";

/// Monday, 16 March 2026, 23:59 in New York.
fn due_on_monday(penalty: Option<&str>) -> LatePolicy {
    let zone = TimeZone::get("America/New_York").unwrap();
    let deadline = Due::to_the_minute("2026-03-17T03:59:00Z".parse().unwrap(), &zone);
    LatePolicy { deadline: Some(deadline), penalty: penalty.map(|text| text.parse().unwrap()), ..LatePolicy::default() }
}

fn without_deadline(penalty: &str) -> LatePolicy {
    LatePolicy { deadline: None, ..due_on_monday(Some(penalty)) }
}

/// One from a download that says nothing of time. Its tests have earned these points of 10.
fn attempt(id: i64, points: f64) -> Attempt {
    let outcome = json!({
        "judged": {
            "file": "a.sh", "problem": PROBLEM, "language": "script", "verdict": if points == 10.0 { "AC" } else { "WA" },
            "score": points * 10.0, "points": points, "max_points": 10, "sandbox": "namespaces", "rules": "standard",
            "limits": { "cpu_ms": 1000, "wall_ms": 3000, "memory_kib": 1024, "output_kib": 1024 },
            "hints": [], "tests": [],
        },
        "checks": [], "counterexample": null, "files": [],
    });
    Attempt {
        id,
        owners: vec![0],
        sender: None,
        problem: PROBLEM.into(),
        name: format!("a-{id}.sh"),
        time: None,
        received: "2026-06-01T00:00:00Z".parse().unwrap(),
        outcome: Some(Arc::new(serde_json::from_value(outcome).unwrap())),
        program: id.to_string(),
        code: id.to_string(),
        imported: Some(Imported::default()),
    }
}

/// Canvas numbers its files, and says only whether each is late.
fn from_canvas(id: i64, points: f64, mark: &str) -> Attempt {
    let imported = Imported { serial: Some(id as u64), is_marked_late: Some(mark == "LATE"), ..Imported::default() };
    Attempt { imported: Some(imported), ..attempt(id, points) }
}

/// One student's points, or a dash for an empty grade, and whether the work is late.
fn grade(policy: Policy, attempts: Vec<Attempt>, rulings: &[(Field, &str)]) -> String {
    let shown = ClassProblem { name: PROBLEM.into(), max_points: 10.0, test_points: 10.0, ..ClassProblem::default() };
    let person = Person::new("Ann", None, Enrolment::Enrolled);
    let entry =
        |(field, value): &(Field, &str)| Entry::new(person.id, PROBLEM, field.clone(), value, Origin::Overrides);
    let book = Book { attempts, rulings: rulings.iter().map(entry).collect(), ..Book::default() };
    let grade = &gradebook(&book, &[Column::new(shown, policy)], &[&person])[0][0];
    let points = grade.points().map_or("-".into(), |points| points.to_string());
    if grade.late { format!("{points} late") } else { points }
}

fn policy(late: LatePolicy) -> Policy {
    Policy { late, ..Policy::default() }
}

#[test]
fn each_begun_period_counts_but_for_grace_a_cap_and_a_cutoff() {
    // The deadline's own minute and the next, and the same a day later.
    let times = ["17T03:59", "17T04:00", "18T03:59", "18T04:00"];
    let times: [Timestamp; 4] = times.map(|time| format!("2026-03-{time}:00Z").parse().unwrap());
    let hourly = || due_on_monday(Some("1 point per hour"));
    let cutoff = Some("2026-03-18T03:59:00Z".parse().unwrap());
    for (late, wanted) in [
        (due_on_monday(None), ["10", "10 late", "10 late", "10 late"]),
        (due_on_monday(Some("10% per day")), ["10", "9 late", "9 late", "8 late"]),
        (LatePolicy { grace: "1m".parse().unwrap(), ..hourly() }, ["10", "10", "0 late", "0 late"]),
        (LatePolicy { cap: Some(Amount::Percent(25.0)), ..hourly() }, ["10", "9 late", "7.5 late", "7.5 late"]),
        (LatePolicy { cutoff, ..due_on_monday(Some("50%")) }, ["10", "5 late", "5 late", "0 late"]),
    ] {
        let at = |time| grade(policy(late.clone()), vec![Attempt { time: Some(time), ..attempt(1, 10.0) }], &[]);
        assert_eq!(times.map(at), wanted, "{late:?}");
    }
}

#[test]
fn a_penalty_by_the_day_waits_for_a_time_or_a_ruling() {
    let submitted = (Field::Submitted, "2026-03-19 08:00");
    for (rulings, wanted) in [
        (vec![], "- late"),
        (vec![submitted.clone()], "7 late"),
        (vec![submitted, (Field::Extension, "2 days")], "9 late"),
        (vec![(Field::Extension, "2026-03-20 12:00")], "- late"),
        (vec![(Field::Late, "no")], "10"),
    ] {
        let daily = policy(due_on_monday(Some("10% per day")));
        assert_eq!(grade(daily, vec![from_canvas(1, 10.0, "LATE")], &rulings), wanted, "{rulings:?}");
    }
}

#[test]
fn a_flat_penalty_needs_only_the_platforms_mark() {
    let marked = |mark| grade(policy(without_deadline("20%")), vec![from_canvas(1, 10.0, mark)], &[]);
    assert_eq!([marked(""), marked("LATE")], ["10", "8 late"]);
}

#[test]
fn the_policy_says_which_attempt_counts() {
    let students = [
        vec![from_canvas(1, 10.0, ""), from_canvas(2, 5.0, ""), from_canvas(3, 0.0, "LATE")],
        vec![from_canvas(1, 2.5, ""), from_canvas(2, 10.0, "LATE")],
        vec![from_canvas(1, 7.5, ""), from_canvas(2, 10.0, "LATE")],
    ];
    for (attempts, late, wanted) in [
        (Attempts::Last, without_deadline("30%"), ["0 late", "7 late", "7 late"]),
        (Attempts::LastOnTime, without_deadline("30%"), ["5", "2.5", "7.5"]),
        (Attempts::Best, without_deadline("30%"), ["10", "7 late", "7.5"]),
        // The late one might be the best, and its penalty is not known.
        (Attempts::Best, due_on_monday(Some("30% per day")), ["10", "- late", "- late"]),
    ] {
        let policy = Policy { attempts: Some(attempts), ..policy(late) };
        assert_eq!(students.clone().map(|work| grade(policy.clone(), work, &[])), wanted, "{attempts:?}");
    }
}
