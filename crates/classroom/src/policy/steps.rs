//! The steps from a program's tests to its grade: checks, the rubric, the penalty and the teacher's adjustment.

use judge_model::{CheckOutcome, Class, CodeCheck, Grade, Step, StepKind, Verdict};
use judge_problem::{Amount, Arrival, Policy};

use super::{rubric, times};
use crate::work::Works;

/// The step for a check. There is no outcome for what could not be built or judged.
pub(crate) fn of_check((check, most): &(CodeCheck, f64), outcome: Option<&CheckOutcome>, verdict: Verdict) -> Step {
    let step = |points: Option<f64>, detail: &str| Step {
        max_points: Some(*most),
        ..Step::new(StepKind::Check, check.name(), points, detail)
    };
    let open = |why: &str| Step {
        public: "your teacher will look at it".into(),
        ..step(None, &format!("it could not be checked: {why}"))
    };
    match outcome {
        _ if verdict == Verdict::CE => step(Some(0.0), "it does not compile"),
        Some(CheckOutcome::Passed) => step(Some(*most), ""),
        Some(CheckOutcome::Failed { detail, public }) => Step { public: public.clone(), ..step(Some(0.0), detail) },
        Some(CheckOutcome::Unknown(why)) => open(why),
        None => open("the judge failed on it"),
    }
}

/// Adds the steps after the checks to every attempt. `policies` has one for each problem.
pub(crate) fn add(class: &mut Class, works: &mut Works, policies: &[&Policy]) {
    for (student, works) in class.students.iter_mut().zip(works) {
        for (((grade, work), problem), policy) in
            student.grades.iter_mut().zip(works).zip(&class.problems).zip(policies)
        {
            let others = work.others.iter_mut().map(|(grade, hand_in)| (grade, &hand_in.arrival));
            for (grade, arrival) in [(grade, &work.counted.arrival)].into_iter().chain(others) {
                let sheet = rubric::sheet(&problem.name);
                for (at, (name, most)) in policy.rubric.iter().enumerate() {
                    let points = work.rubric.get(at).copied().flatten().or(grade.submission.is_none().then_some(0.0));
                    let step = Step { max_points: Some(*most), ..Step::new(StepKind::Rubric, name, points, "") };
                    grade.steps.push(match points {
                        Some(_) => step,
                        None => Step {
                            detail: format!(
                                "fill it in, in {sheet} of the output folder. Add a row for anyone who has none"
                            ),
                            public: "your teacher has yet to fill it in".into(),
                            ..step
                        },
                    });
                }
                penalise(grade, arrival, policy, problem.max_points);
                adjust(grade, work.adjustment, problem.max_points);
            }
        }
    }
}

/// A penalty never takes more than was earned.
fn penalise(grade: &mut Grade, arrival: &Arrival, policy: &Policy, full: f64) {
    let Some((cost, why)) = policy.late.cost(arrival, full).filter(|_| grade.submission.is_some()) else { return };
    if cost == Some(f64::INFINITY) {
        for step in grade.steps.iter_mut().filter(|step| step.points.is_none()) {
            *step = Step { max_points: step.max_points, ..Step::new(step.kind, &step.name, Some(0.0), "") };
        }
    }
    let earned = grade.earned().unwrap_or(full);
    let taken = cost.or((earned == 0.0).then_some(0.0)).map(|cost| -cost.min(earned));
    let step = Step::new(StepKind::Penalty, "late", taken, &why);
    grade.steps.push(if taken.is_some() { step } else { Step { detail: format!("{why}. {}", times::REMEDY), ..step } });
}

fn adjust(grade: &mut Grade, adjustment: Option<Amount>, full: f64) {
    let Some(amount) = adjustment else { return };
    let points = amount.of(full).max(-grade.earned().unwrap_or(full));
    grade.steps.push(Step::new(StepKind::Adjustment, "adjustment", Some(points), &format!("{amount}, by the teacher")));
}
