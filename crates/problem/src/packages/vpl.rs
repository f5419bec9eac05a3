//! Moodle VPL's `vpl_evaluate.cases`, read as VPL's two evaluators read it: the usual one, and GIOTES, which adds to it.

use judge_model::UsageError;

use super::Package;
use crate::expected::numbers;
use crate::{Arguments, Exit, Expected, Guess, Origin, Output, Pattern, Problem, Test};

pub(crate) const FILE: &str = "vpl_evaluate.cases";
/// The maximum grade that VPL's evaluator assumes.
const USUAL_POINTS: f64 = 10.0;

/// Settings of GIOTES that only change the words of its report.
const FOR_REPORTS: [&str; 10] = [
    "passmessage",
    "timeoutmessage",
    "failexitcodemessage",
    "finalreportmessage",
    "casetitleformat",
    "failmark",
    "passmark",
    "errormark",
    "timeoutmark",
    "multilineend",
];
/// Those that only GIOTES has, besides. In a file with any of them, each setting ends the value before it.
const OF_GIOTES: [&str; 3] = ["timelimit", "failoutputmessage", "programargs"];
const OF_BOTH: [&str; 9] = [
    "case",
    "input",
    "output",
    "gradereduction",
    "failmessage",
    "expectedexitcode",
    "programarguments",
    "programtorun",
    "variation",
];

struct Setting {
    line: usize,
    /// In lower case, and without spaces.
    key: String,
    value: String,
}

fn tag(line: &str) -> Option<(String, &str)> {
    let (name, value) = line.split_once('=').filter(|_| !line.trim_start().starts_with('#'))?;
    Some((name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase(), value))
}

/// An input or an output goes on to its end mark if one is set, and otherwise to one of a few other settings.
fn settings(text: &str) -> Vec<Setting> {
    let mut lines = (1..).zip(text.lines()).peekable();
    let mut found = Vec::new();
    let mut marks = [String::new(), String::new()];
    let is_of_giotes = |name: &str| FOR_REPORTS.contains(&name) || OF_GIOTES.contains(&name);
    let is_for_giotes = text.lines().filter_map(tag).any(|(name, _)| is_of_giotes(&name));
    let is_known = |line: &str| tag(line).is_some_and(|(name, _)| is_of_giotes(&name) || OF_BOTH.contains(&&*name));
    let mut next_end = None;
    while let Some((number, line)) = lines.next() {
        let Some((name, value)) = tag(line) else { continue };
        let mut value = value.to_owned();
        match &*name {
            "multilineend" => next_end = Some(value.trim().to_owned()),
            "input"
            | "output"
            | "failmessage"
            | "failoutputmessage"
            | "passmessage"
            | "timeoutmessage"
            | "failexitcodemessage"
            | "finalreportmessage"
                if is_for_giotes =>
            {
                let end = next_end.take();
                let goes_on = |line: &str| end.as_ref().map_or_else(|| !is_known(line), |end| line.trim() != end);
                while let Some((_, line)) = lines.next_if(|(_, line)| goes_on(line)) {
                    value.extend(["\n", line]);
                }
                value.extend((name == "input").then_some('\n'));
                found.push(Setting { line: number, key: name, value });
            }
            "inputend" | "outputend" => marks[usize::from(name == "outputend")] = value.trim().into(),
            "input" | "output" => {
                let mark = Some(&marks[usize::from(name == "output")]).filter(|mark| !mark.is_empty());
                let ends = |line: &str| {
                    tag(line).is_some_and(|(next, _)| {
                        ["output", "gradereduction", "case"].contains(&&*next) || next == "input" && name == "output"
                    })
                };
                let mut end = mark.and_then(|mark| value.find(mark));
                while end.is_none()
                    && let Some((_, line)) = lines.next_if(|(_, line)| mark.is_some() || !ends(line))
                {
                    end = mark.and_then(|mark| line.find(mark)).map(|at| value.len() + 1 + at);
                    value.extend(["\n", line]);
                }
                if name == "input" {
                    value.push('\n');
                }
                value.truncate(end.unwrap_or(value.len()));
                found.push(Setting { line: number, key: name, value });
            }
            _ => found.push(Setting { line: number, key: name, value: value.trim().into() }),
        }
    }
    found
}

/// How an output is compared goes by what it looks like.
fn pattern(output: &str) -> Result<Pattern, String> {
    let (text, at_end) = output.trim().strip_prefix('*').map_or((output.trim(), false), |rest| (rest, true));
    if let Some(exact) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        return Ok(Pattern::Exact { text: exact.into(), at_end });
    }
    if !at_end && let Some((regex, flags)) = text.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
        if let Some(flag) = flags.chars().find(|flag| !"im ".contains(*flag)) {
            return Err(format!("`{flag}` is no flag of a regular expression. Use i or m"));
        }
        // In POSIX a dot matches a line end, unless `m` is given.
        let flags =
            format!("{}{}", if flags.contains('m') { 'm' } else { 's' }, if flags.contains('i') { "i" } else { "" });
        return Pattern::Regex(format!("(?{flags}){regex}")).checked();
    }
    let is_numbers =
        text.split(|c: char| c.is_whitespace() || c == '*').all(|word| word.is_empty() || numbers(word) == [word]);
    Ok(if is_numbers { Pattern::Numbers { text: text.trim().into(), at_end } } else { Pattern::LastWords(text.into()) })
}

/// Whether an output goes on over a line that was meant as a setting.
fn swallows_a_setting(output: &str) -> bool {
    let is_setting = |name: &str| ["failmessage", "expectedexitcode", "programarguments"].contains(&name);
    output.lines().skip(1).filter_map(tag).any(|(name, _)| is_setting(&name))
}

/// The part of the full `points` that a grade reduction takes off.
fn reduction(value: &str, points: Option<f64>) -> Option<f64> {
    let (number, whole) = match value.strip_suffix('%') {
        Some(percent) => (percent, 100.0),
        None => (value, points.unwrap_or(USUAL_POINTS)),
    };
    let number = number.trim().parse::<f64>().ok().filter(|number| (0.0..1e9).contains(number))?;
    Some(number / whole.max(f64::MIN_POSITIVE))
}

/// `points` is the assignment's maximum grade, if `judge.toml` gives it.
pub(super) fn read(
    package: Package<'_>,
    path: &str,
    points: Option<f64>,
    mut problem: Problem,
) -> Result<Problem, UsageError> {
    let settings = settings(&package.text(path)?.unwrap_or_default());
    let mut assumed_points = false;
    let mut cases = settings.chunk_by(|_, next| next.key != "case").peekable();
    // Settings above the first case hold for all. With an input and an output, they are a case without a name.
    let is_defaults = |block: &&[Setting]| {
        block[0].key != "case"
            && block.len() < settings.len()
            && !["input", "output"].iter().all(|key| block.iter().any(|setting| setting.key == *key))
    };
    let defaults = cases.next_if(is_defaults).unwrap_or_default();
    for case in cases {
        let mut name = String::new();
        let mut input = String::new();
        let mut outputs = Vec::new();
        let mut left_out = None;
        let expected = Expected { exit: Exit::Any, is_on_terminal: true, ..Expected::default() };
        let mut arguments = Arguments { expected, ..Arguments::default() };
        let is_replaced = |setting: &&Setting| setting.key == "input" && case.iter().any(|own| own.key == "input");
        for Setting { line, key, value } in defaults.iter().filter(|setting| !is_replaced(setting)).chain(case) {
            let mistake = |why: &str| package.mistake(path, &format!(":{line}: {why}"));
            match key.as_str() {
                "case" => name.clone_from(value),
                "input" => input += value,
                "output" => {
                    if swallows_a_setting(value) {
                        let why = "the setting after this output is read as part of it, as VPL reads it. Move it above the input";
                        problem.assume(Guess::Failure(mistake(why).message));
                    }
                    outputs.push(pattern(value).map_err(|why| mistake(&why))?);
                }
                "failmessage" | "failoutputmessage" => {
                    // A message that has the case's own texts filled in hides nothing, and the judge shows those itself.
                    arguments.expected.message = (!value.contains("<<<input")).then(|| value.trim().into());
                }
                "timelimit" => {
                    let seconds = value.parse::<f64>().ok().filter(|seconds| (0.001..=3600.0).contains(seconds));
                    let seconds = seconds.ok_or_else(|| mistake("a time limit is a number of seconds, up to 3600"))?;
                    arguments.time_limit = Some(std::time::Duration::from_secs_f64(seconds));
                }
                key if FOR_REPORTS.contains(&key) => {}
                "programarguments" | "programargs" => {
                    arguments.program =
                        shlex::split(value).ok_or_else(|| mistake("a quote is never closed. Close it"))?;
                }
                "expectedexitcode" => {
                    let status = value.parse::<i32>().ok().filter(|status| status.abs() < 256);
                    let status = status.ok_or_else(|| mistake("an exit code is a number from 0 to 255"))?;
                    // To GIOTES, a minus sign means that the output must be right as well. A 0 keeps the meaning from before.
                    let is_required = status < 0 || status == 0 && matches!(arguments.expected.exit, Exit::Is(_));
                    arguments.expected.exit = if is_required { Exit::Is(-status) } else { Exit::Suffices(status) };
                }
                "gradereduction" => {
                    assumed_points |= points.is_none() && !value.ends_with('%');
                    let share = reduction(value, points)
                        .ok_or_else(|| mistake("a reduction is a number or a percentage. Write it as 1.5 or 25%"))?;
                    arguments.weight = Some(share);
                }
                "programtorun" => left_out = Some((line, "it runs a program other than the submission")),
                "variation" => left_out = Some((line, "it is for one variation of the assignment")),
                _ => {
                    return Err(mistake(&format!(
                        "`{key}` is no setting that the judge knows of VPL's. Remove the line"
                    )));
                }
            }
        }
        let name = format!("{} {name}", problem.tests.len() + 1).trim_end().to_owned();
        if outputs.is_empty() && arguments.expected.exit == Exit::Any {
            left_out.get_or_insert((&case[0].line, "it has neither an output nor an exit code"));
        }
        if let Some((line, why)) = left_out {
            let message = format!(":{line}: this case is left out, since {why}. To grade without it, delete it");
            problem.assume(Guess::MissingTest(package.about(path, &message)));
            continue;
        }
        // VPL shows students the cases that they fail, unless a case has a message to show instead.
        let origin = if arguments.expected.message.is_some() { Origin::Stored } else { Origin::Sample };
        let is_settled = outputs.is_empty() && matches!(arguments.expected.exit, Exit::Is(_));
        arguments.expected.output = if is_settled { Output::Unchecked } else { Output::AnyOf(outputs) };
        problem.tests.push(Test::case(&name, origin, &input, arguments));
    }
    if problem.tests.is_empty() {
        return Err(
            package.mistake(path, " has no case that can be run. Start each with `case =`, and give it an `output =`")
        );
    }
    if assumed_points {
        let message = format!(
            " takes off points from a maximum that it does not state, so that is {USUAL_POINTS}. Set `points` in judge.toml"
        );
        problem.assume(Guess::Scoring(package.about(path, &message)));
        problem.scoring.points = Some(USUAL_POINTS);
    }
    problem.tests.sort_by_key(|test| test.origin);
    problem.scoring.samples = true;
    problem.scoring.deducts = true;
    problem.show_common_time_limit();
    Ok(problem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_output_accepts_what_vpl_does() {
        for (expected, right, wrong) in [
            ("3 2.5", "a=3, b is 2.50001\n", "1: 3 2.5"),
            ("* 3", "Enter 2 numbers: 3", "3.0"),
            ("Is Prime", "Number? 7 is... PRIME!", "is prime, not"),
            ("\"Hi, you\"", "Hi, you\n", "hi, you\n"),
            ("*\"= 4\"", "2 + 2 = 4\n", "= 4 \n"),
            ("/a.b$/i", "xA\nB", "a b c"),
            ("/^b$/m", "a\nb\nc", "ab"),
        ] {
            let pattern = pattern(expected).unwrap();
            assert!(pattern.accepts(right) && !pattern.accepts(wrong), "{pattern:?}");
        }
    }

    #[test]
    fn a_value_runs_to_the_next_setting_or_to_its_end_mark() {
        let values = |text: &str| {
            Vec::from_iter(settings(text).into_iter().map(|Setting { key, value, .. }| format!("{key}:{value}")))
        };
        assert_eq!(
            values("Case = a\nInput=1\nx = 2\nOUTPUT=3\n\nGrade Reduction = 5%"),
            ["case:a", "input:1\nx = 2\n", "output:3\n", "gradereduction:5%"]
        );
        assert_eq!(values("Input end = END\ninput=1\ncase=2END\noutput=3"), ["input:1\ncase=2", "output:3"]);
    }
}
