//! The teacher's rulings, and their one parser.
//!
//! `overrides.csv` and the rubric's `sheets` (by `recording`) and the staff's `form` are three ways to make the same entries
//! in the ledger. Each entry keeps its text as it was typed, and is read anew against the problem as it is today.

pub(crate) mod form;
pub(crate) mod recording;
pub(crate) mod sheets;

use jiff::Timestamp;
use judge_model::{LineComment, plain, rounded};
use judge_problem::{Amount, Due, Later, WrittenTime};

use crate::column::Column;
use crate::field::Field;
use crate::table::{as_thousands, number};

/// What an entry says.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Points(f64),
    Excused,
    Adjustment(Amount),
    /// `None` while the problem has no deadline, and so no zone.
    Due(Option<Due>),
    Time(Option<Timestamp>),
    Late(bool),
    Text(String),
    Comment(LineComment),
}

/// The error says what is wrong, and what to write.
pub(crate) fn parse(field: &Field, text: &str, column: &Column) -> Result<Value, String> {
    let full = column.shown.max_points;
    let deadline = column.policy.late.deadline.as_ref();
    let is_minus = text.starts_with(['-', '\u{2212}']);
    match field {
        Field::Points | Field::Adjustment if ["ex", "excused"].contains(&&*plain(text)) => Ok(Value::Excused),
        Field::Points if is_minus && text.ends_with('%') => text.parse().map(Value::Adjustment),
        Field::Points if is_minus || text.starts_with('+') => Err(format!(
            "`{text}` is not a number of points. To add points or take them off, put it under `adjustment`"
        )),
        Field::Points => match points_in(text, full)? {
            points if points > full => Err(format!(
                "`{text}` gives {points} points, of {full}. For a percentage, write {points}%; for a bonus, use `adjustment`"
            )),
            points => Ok(Value::Points(points)),
        },
        Field::Adjustment => text.parse().map(Value::Adjustment),
        Field::Mark(line) => {
            let known = column.policy.rubric.iter().find(|(name, _)| name == line);
            let (_, most) = known.ok_or_else(|| format!("the rubric has no line `{line}`"))?;
            match points_in(text, *most)? {
                points if points > *most => Err(format!(
                    "`{line}` has {points} points, of {most}. Lower them, and use `adjustment` for a bonus"
                )),
                points => Ok(Value::Points(points)),
            }
        }
        Field::Extension => {
            let later: Later = text.parse()?;
            deadline.map(|due| due.extended(&later)).transpose().map(Value::Due)
        }
        Field::Submitted => {
            let time: WrittenTime = text.parse()?;
            deadline.map(|due| time.instant(due.zone())).transpose().map(Value::Time)
        }
        Field::Late => match &*plain(text) {
            "yes" | "y" | "true" | "1" | "x" | "late" => Ok(Value::Late(true)),
            "no" | "n" | "false" | "0" => Ok(Value::Late(false)),
            _ => Err(format!("`{text}` does not say whether it is late. Write yes or no")),
        },
        Field::File => Ok(Value::Text(text.replace('\\', "/"))),
        Field::Note | Field::Request | Field::Reply => Ok(Value::Text(text.into())),
        Field::Comment(_) => match serde_json::from_str::<LineComment>(text) {
            Ok(comment) if comment.points.abs() > full => {
                Err(format!("a comment has {} points, and the problem has only {full}", comment.points))
            }
            Ok(comment) if comment.line > 0 && !comment.text.trim().is_empty() => Ok(Value::Comment(comment)),
            _ => Err("a comment needs a line, some words and, if it has points, a number with its sign, as -1.5 or +1"
                .into()),
        },
    }
}

/// Points as they are, as a percentage of `most`, or as `7 of 10`.
fn points_in(text: &str, most: f64) -> Result<f64, String> {
    if let Some((points, out_of)) = text.split_once(" of ").or_else(|| text.split_once('/')) {
        return match number(out_of) {
            Some(out_of) if out_of == most && !points.contains(['%', '/']) => points_in(points.trim(), most),
            _ => Err(format!("`{text}` is not a number of points out of {most}. Write it as 7.5 or 75%")),
        };
    }
    let amount = number(text.trim_end_matches('%')).filter(|amount| *amount >= 0.0);
    let amount = amount.ok_or_else(|| format!("`{text}` is not a number of points. Write it as 7.5 or 75%"))?;
    // With a point, it is three decimals unless the problem has that many points.
    match as_thousands(text).filter(|large| text.contains(',') || *large <= most) {
        Some(large) => Err(format!(
            "`{text}` is ambiguous: it could be {large} or {amount}. Write one of those, with at most two decimals"
        )),
        None => Ok(rounded(if text.ends_with('%') { amount * most / 100.0 } else { amount })),
    }
}

/// What the `points` and the `adjustment` of a ruling come to together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Award {
    AsEarned,
    Adjusted(Amount),
    Overridden(f64),
    Excused,
}

impl Award {
    pub(crate) fn of(points: Option<Value>, adjustment: Option<Value>) -> Result<Self, String> {
        match (points, adjustment) {
            (Some(Value::Excused), _) | (_, Some(Value::Excused)) => Ok(Self::Excused),
            (Some(_), Some(_)) => Err("there are both points and an adjustment. Keep one".into()),
            (Some(Value::Points(points)), _) => Ok(Self::Overridden(points)),
            (Some(Value::Adjustment(amount)), _) | (_, Some(Value::Adjustment(amount))) => Ok(Self::Adjusted(amount)),
            _ => Ok(Self::AsEarned),
        }
    }
}

/// Refuses a row or a form whose new values cannot be meant. `all` has those that were there already, too.
///
/// Those are not refused, since it is the problem that has changed under them. The gradebook says what to mend.
pub(crate) fn check_new(new: &[&(Field, String)], all: &[(Field, String)], column: &Column) -> Result<(), String> {
    for (field, text) in new {
        if let Value::Due(Some(extended)) = parse(field, text, column)?
            && let Some(deadline) = column.policy.late.deadline.as_ref().filter(|due| extended.time() < due.time())
        {
            let deadline = column.policy.late.show(deadline.time());
            return Err(format!("the extension, `{text}`, is before the deadline, {deadline}. Check the date"));
        }
    }
    let value = |wanted: Field| {
        all.iter().find(|(field, _)| *field == wanted).and_then(|(field, text)| parse(field, text, column).ok())
    };
    Award::of(value(Field::Points), value(Field::Adjustment)).map(drop)
}

#[cfg(test)]
mod tests {
    use judge_model::ClassProblem;

    use super::*;

    #[test]
    fn points_are_read_in_each_spelling_and_what_is_likelier_a_slip_is_refused() {
        let column = Column::new(ClassProblem { max_points: 20.0, ..ClassProblem::default() }, Default::default());
        let read = |text: &str| parse(&Field::Points, text, &column);
        for text in ["15", "15,0", "75%", "15 of 20", "15/20"] {
            assert_eq!(read(text), Ok(Value::Points(15.0)), "{text}");
        }
        assert_eq!(read("Ex"), Ok(Value::Excused));
        assert_eq!(read("-10%"), Ok(Value::Adjustment(Amount::Percent(-10.0))));
        for (text, words) in
            [("+5", "`adjustment`"), ("85", "write 85%"), ("7/10", "out of 20"), ("1,000", "ambiguous")]
        {
            assert!(read(text).unwrap_err().contains(words), "{text}");
        }
    }
}
