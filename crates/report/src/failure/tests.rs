use judge_model::{Fix, Limits, LimitsInForce, Suspect};
use serde_json::{Value, from_value, json};

use super::terminal::Arrangement;
use super::*;

fn whole(text: &str) -> Value {
    json!({ "first_line": 1, "first_column": 1, "lines": Vec::from_iter(text.lines()), "whole": true })
}

fn part(text: &str, line: u64, column: u64) -> Value {
    json!({ "first_line": line, "first_column": column, "lines": Vec::from_iter(text.lines()), "whole": false })
}

fn difference(line: u64, column: u64, actual: Option<&str>) -> Value {
    json!({ "line": line, "column": column, "answer_line": line, "expected": "4", "actual": actual })
}

/// A wrong answer on the input `2`, with some more fields.
fn result(fields: Value) -> TestResult {
    let mut test = json!({ "name": "t", "verdict": "WA", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1, "detail": "why", "input": whole("2") });
    test.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    from_value(test).unwrap()
}

fn compared(answer: Value, output: Value, difference: Value) -> Failure {
    Failure::of(&result(json!({ "mismatch": { "expected": answer, "actual": output, "difference": difference } })))
}

fn titles(failure: &Failure) -> Vec<&str> {
    failure.texts.iter().map(|text| text.title).collect()
}

fn marked(failure: &Failure) -> Option<[&str; 3]> {
    let mark = failure.text(Role::Output)?.mark.as_ref()?;
    Some([&mark.before, &mark.wrong, &mark.after])
}

fn counterexample(shown: TestResult, hints: Value) -> Counterexample {
    from_value(json!({ "verdict": "WA", "size": "", "hash": "", "input": "2\n3\n", "hints": hints, "shown": shown }))
        .unwrap()
}

#[test]
fn the_first_wrong_word_is_marked_and_every_row_that_differs_is_listed() {
    let failure = compared(whole("1  2\n가 4 5\n6"), whole("1 2\n가 9 5\n7\n8"), difference(2, 3, Some("9")));
    assert_eq!(titles(&failure), ["input", "expected", "yours"]);
    assert_eq!(marked(&failure), Some(["가 ", "9", " 5"]));
    let output = &failure.texts[2];
    assert!(output.mark_in(0).is_none() && output.mark_in(1).is_some());
    assert_eq!(output.differing, [1, 2, 3]);
    assert!(output.is_level_with_answer && output.part.is_empty());
}

#[test]
fn a_mark_is_placed_within_a_window_on_a_long_output() {
    let failure = compared(part("0\n1\n2 4", 39, 81), part("1\n2 99999 3", 40, 81), difference(41, 83, Some("99…")));
    assert_eq!(marked(&failure), Some(["2 ", "99999", " 3"]));
    let output = &failure.texts[2];
    assert_eq!(output.part, " (a part, from line 40, column 81)");
    assert_eq!(output.differing, [1]);
    assert!(!output.is_level_with_answer);
}

#[test]
fn an_output_that_ends_too_soon_has_nothing_to_mark() {
    assert_eq!(marked(&compared(whole("3 4"), whole("3"), difference(1, 2, None))), Some(["3", "", ""]));
    assert_eq!(marked(&compared(whole("3\n4"), whole("3"), difference(2, 1, None))), None);
}

#[test]
fn control_characters_are_spelled_out_without_moving_the_mark() {
    let failure = compared(whole("\x1b 4"), whole("\x1b 5"), difference(1, 3, Some("5")));
    assert_eq!(marked(&failure), Some(["\\x1b ", "5", ""]));
    assert_eq!(failure.texts[1].excerpt.lines, ["\\x1b 4"]);
}

#[test]
fn under_a_checker_the_answer_is_only_an_example() {
    let failure = compared(whole("4"), whole("5"), Value::Null);
    assert_eq!(titles(&failure), ["input", "a right answer", "yours"]);
    assert_eq!(failure.reason, Remark { lead: "checker:".into(), text: "why".into() });
    let output = &failure.texts[2];
    assert!(output.mark.is_none() && output.differing.is_empty() && !output.is_level_with_answer);
    assert_eq!(titles(&compared(whole(""), whole("5"), Value::Null)), ["input", "yours"]);
}

#[test]
fn a_result_that_is_wrong_in_words_has_one_answer_even_if_that_is_empty() {
    let mismatch = json!({ "expected": whole(""), "actual": whole("5"), "in_words": true });
    let failure = Failure::of(&result(json!({ "mismatch": mismatch })));
    assert_eq!(titles(&failure), ["input", "expected", "yours"]);
    assert_eq!(failure.basis, Basis::Words);
    assert_eq!(failure.reason.lead, "");
}

#[test]
fn a_near_miss_names_the_checker_that_would_accept_it() {
    for (checker, how) in [("float:1e-6", "rounding"), ("caseless", "letter case")] {
        let mismatch = json!({ "expected": whole("4"), "actual": whole("5"), "accepted_by": checker });
        let advice = Failure::of(&result(json!({ "mismatch": mismatch }))).advice.unwrap();
        assert!(advice.contains(how) && advice.ends_with(checker), "{advice}");
    }
}

#[test]
fn a_silent_dialogue_says_so_and_an_empty_standard_error_is_left_out() {
    let silent = Failure::of(&result(json!({ "transcript": "" })));
    assert_eq!(silent.transcript.unwrap().text, "(nothing was said)");
    assert_eq!(silent.stderr, None);
    assert_eq!(Failure::of(&result(json!({ "stderr": "oh" }))).stderr.unwrap().text, "oh");
}

#[test]
fn a_test_in_brief_has_the_start_of_its_output_and_no_output_is_there_twice() {
    let brief = Failure::in_brief(&result(json!({ "input": null, "output": "1\n2…" })));
    assert_eq!(titles(&brief), ["yours"]);
    assert_eq!(brief.texts[0].excerpt.lines, ["1", "2…"]);
    assert_eq!(brief.texts[0].part, " (a part, from line 1)");
    assert_eq!(titles(&brief.with_output(&Excerpt::default())), ["yours"]);
}

#[test]
fn a_counterexample_has_its_whole_input_only_where_that_is_cut_short() {
    let whole_input = |input: Value| {
        Failure::of_counterexample(&counterexample(result(json!({ "input": input })), json!([]))).whole_input
    };
    assert_eq!(whole_input(whole("2\n3")), None);
    assert_eq!(whole_input(part("2", 1, 1)).unwrap().text, "2\n3\n");
}

#[test]
fn the_teacher_gets_one_hint_of_each_kind() {
    let hint = |code: &str, text: &str| json!({ "code": code, "text": text });
    let judged = json!({
        "file": "a.c", "problem": "p", "verdict": "WA", "max_points": 1, "sandbox": "none", "rules": "", "tests": [],
        "limits": LimitsInForce::from(Limits::default()), "hints": [hint("a", "large"), hint("b", "other")],
    });
    let found = counterexample(result(json!({})), json!([hint("a", "small")]));
    let hints = Diagnosis::for_teacher(&from_value(judged).unwrap(), Some(&found)).hints;
    let shown: Vec<String> = hints.iter().map(|hint| format!("{} {}", hint.lead, hint.text)).collect();
    assert_eq!(shown, ["hint [a]: small", "hint [b]: other"]);
}

#[test]
fn suspects_name_their_file_and_a_fix_tells_its_header_from_its_changes() {
    let suspect = Suspect { file: "class/ann/a.py".into(), line: 3, why: String::new(), code: String::new() };
    assert_eq!(Suspects::of(&[suspect.clone(), suspect]).unwrap().title, "suspect lines in a.py");
    assert!(Suspects::of(&[]).is_none());
    let diff = "--- a.py\n+++ a.py\n@@ -1,2 +1,2 @@\n x\n-y\n+z\n\\ No newline at end of file\n".into();
    let edit = Edit::of(&Fix { diff, line: 2, saved_as: None, trials: 1 });
    let kinds: Vec<&str> = edit.diff.iter().map(|line| line.kind.name()).collect();
    assert_eq!(kinds, ["note", "note", "note", "kept", "removed", "added", "note"]);
    assert!(edit.diff.iter().all(|line| json!(line.kind) == line.kind.name()));
}

#[test]
fn a_terminal_puts_its_caret_under_the_mark() {
    let failure = compared(whole("3 4"), whole("3 5"), difference(1, 3, Some("5")));
    let text = terminal::evidence(&failure, Arrangement::SideBySide);
    let text = anstream::adapter::strip_str(&text).to_string();
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(lines[1].find('5'), lines[2].find('^'), "{text}");
}
