//! Holds a judged submission to what is expected of it.

use judge_model::{Judged, TestResult, Verdict};
use judge_problem::{Expectation, Patterns};

/// "WA" or "RE, MLE or OLE".
pub(crate) fn any_of(verdicts: &[Verdict]) -> String {
    let names: Vec<String> = verdicts.iter().map(Verdict::to_string).collect();
    match &names[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// How the result falls short, if it does.
pub(crate) fn shortfall(expectation: &Expectation, judged: &Judged) -> Option<String> {
    let Expectation { tests: pattern, permitted, required, points, partial, message, .. } = expectation;
    if judged.tests.is_empty() || judged.verdict == Verdict::JE {
        let said: Vec<&str> = judged.message.lines().take(5).collect();
        return (!required.contains(&judged.verdict)).then(|| format!("gets {}: {}", judged.verdict, said.join("\n")));
    }
    let patterns = pattern.as_ref().and_then(|pattern| Patterns::new(std::slice::from_ref(pattern)).ok());
    let is_meant = |name: &str| patterns.as_ref().is_none_or(|patterns| patterns.matches(name));
    let tests: Vec<&TestResult> = judged.tests.iter().filter(|test| is_meant(&test.name)).collect();
    let among = pattern.as_ref().map_or(String::new(), |pattern| format!(" of {pattern}"));
    let earned = match pattern {
        None => judged.points.unwrap_or(0.0),
        Some(_) => judged
            .groups
            .iter()
            .filter(|group| is_meant(&format!("secret/{}", group.name)))
            .map(|group| group.points)
            .sum(),
    };
    if tests.is_empty() {
        Some(format!("has expectations{among}, which matches no test. Check the pattern"))
    } else if let Some(test) = tests.iter().find(|test| !permitted.is_empty() && !permitted.contains(&test.verdict)) {
        Some(format!("gets {} on {}: {}", test.verdict, test.name, test.detail))
    } else if !required.is_empty() && tests.iter().all(|test| !required.contains(&test.verdict)) {
        Some(match tests.iter().find(|test| test.verdict != Verdict::AC) {
            Some(test) => format!("gets {} on {}, and {} on no test{among}", test.verdict, test.name, any_of(required)),
            None => format!(
                "passes every test{among}, and should get {}. Add a test, or have --strengthen find one",
                any_of(required)
            ),
        })
    } else if let Some([least, most]) = points.filter(|[least, most]| !(least - 0.005..=most + 0.005).contains(&earned))
    {
        Some(format!("earns {earned} points{among}, and should earn from {least} to {most}"))
    } else if *partial && (earned <= 0.0 || earned >= judged.max_points) {
        Some(format!("earns {earned} of {} points, and should earn some but not all", judged.max_points))
    } else {
        let unsaid = message.as_ref().filter(|message| tests.iter().all(|test| !test.detail.contains(*message)));
        unsaid.map(|message| format!("never makes the checker say `{message}`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_submission_falls_short_unless_every_part_of_its_expectation_holds() {
        let test = |name: &str, verdict: &str| serde_json::json!({ "name": name, "verdict": verdict, "cpu_ms": 0, "wall_ms": 0, "memory_kib": 0 });
        let judged: Judged = serde_json::from_value(serde_json::json!({
        "file": "a.c", "problem": "p", "verdict": "WA", "points": 50, "max_points": 100, "sandbox": "none", "rules": "", "hints": [],
        "limits": judge_model::LimitsInForce::from(judge_model::Limits::default()), "tests": [test("1", "AC"), test("2", "WA")],
    }))
    .unwrap();
        let nothing = Expectation::default;
        for (expectation, wanted) in [
            (Expectation { required: vec![Verdict::WA], partial: true, ..nothing() }, None),
            (Expectation { tests: Some("1".into()), permitted: vec![Verdict::AC], ..nothing() }, None),
            (Expectation { permitted: vec![Verdict::AC], ..nothing() }, Some("gets WA on 2: ")),
            (Expectation { required: vec![Verdict::TLE], ..nothing() }, Some("gets WA on 2, and TLE on no test")),
            (
                Expectation { points: Some([60.0, 70.0]), ..nothing() },
                Some("earns 50 points, and should earn from 60 to 70"),
            ),
        ] {
            assert_eq!(shortfall(&expectation, &judged).as_deref(), wanted);
        }
    }
}
