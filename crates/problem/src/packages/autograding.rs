//! GitHub Classroom's `autograding.json`: the tests in it that give a program input and compare what it prints.

use std::path::Path;

use judge_languages::known;
use judge_model::UsageError;
use serde::Deserialize;

use crate::{Arguments, Expected, Origin, Output, Pattern, Problem, Test};

/// Where it may lie in a problem's folder.
pub(crate) const PLACES: [&str; 2] = [".github/classroom/autograding.json", "autograding.json"];
/// Beside each language's own. What comes before the last `&&` is passed over if it only builds, since the judge does that itself.
const BUILDERS: [&str; 2] = ["make", "chmod"];

#[derive(Deserialize)]
struct Autograding {
    tests: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    setup: Option<String>,
    run: String,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    points: Option<f64>,
}

fn only_builds(line: &str) -> bool {
    line.split(['&', ';', '\n'])
        .filter_map(|step| step.split_whitespace().next())
        .all(|program| BUILDERS.iter().chain(known(|lore| lore.builders)).any(|builder| *builder == program))
}

/// The program that a command starts, and its arguments. `None` for a command that does more.
fn started(command: &str) -> Option<(String, Vec<String>)> {
    let (before, last) = command.trim().trim_end_matches(';').rsplit_once(['&', ';', '\n']).unwrap_or(("", command));
    if !only_builds(before) || last.contains(['|', '<', '>', '$', '`', '*']) {
        return None;
    }
    let words = shlex::split(last)?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_launcher = |word: &str| {
        let without_version = word.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        known(|lore| lore.launchers).any(|launcher| *launcher == without_version)
    };
    let is_build_wrapper = |word: &str| known(|lore| lore.build_wrappers).any(|name| word.ends_with(name));
    let (program, arguments) = match &words[..] {
        [tool, "run", rest @ ..]
            if let Some(runner) = known(|lore| lore.runners).find(|runner| runner.tool == *tool) =>
        {
            if runner.is_given_file {
                rest.split_first()?
            } else {
                (tool, rest.splitn(2, |word| *word == "--").nth(1).unwrap_or_default())
            }
        }
        [launcher, rest @ ..] if is_launcher(launcher) => {
            let mut rest = rest;
            while let [option, after @ ..] = rest
                && option.starts_with('-')
            {
                // With these, it runs a module or a text, and no file.
                if ["-m", "-c", "-e"].contains(option) {
                    return None;
                }
                let has_value = known(|lore| lore.options_with_values).any(|other| other == option);
                rest = after.get(usize::from(has_value)..)?;
            }
            rest.split_first()?
        }
        [program, arguments @ ..] if program.starts_with("./") && !is_build_wrapper(program) => (program, arguments),
        _ => return None,
    };
    Some((program.trim_start_matches("./").into(), arguments.iter().map(|word| (*word).into()).collect()))
}

pub(super) fn read(path: &Path, mut problem: Problem) -> Result<Problem, UsageError> {
    let about = |message: String| format!("{}: {message}", path.display());
    let mistake = |message: String| UsageError::new("problem", about(message));
    let file: Autograding = serde_json::from_str(&judge_files::read_text(path)?)
        .map_err(|error| mistake(format!("{error}. Correct it, or save the tests again in GitHub Classroom")))?;
    let mut first_program = None;
    let mut total = 0.0;
    for Entry { name, setup, run, input, output, comparison, points } in file.tests {
        let [input, output] = [input, output].map(|text| text.unwrap_or_default().replace("\r\n", "\n"));
        let Some((program, arguments)) = started(&run).filter(|_| !output.trim().is_empty() || !input.is_empty())
        else {
            let message = format!(
                "`{name}` is left out, with its points: `{run}` does not just run the program and compare its output. For unit tests, set `unit_tests` in judge.toml. To grade without it, delete it"
            );
            problem.assume(crate::Guess::MissingTest(about(message)));
            continue;
        };
        if let Some(other) = first_program.replace(program.clone()).filter(|other| *other != program) {
            return Err(mistake(format!(
                "its tests run both {other} and {program}. Make a problem of each, with its own tests"
            )));
        }
        if let Some(setup) = setup.filter(|setup| !only_builds(setup)) {
            let warning = about(format!("the set-up `{setup}` is not run. The judge builds each submission itself"));
            problem.guesses.push(crate::Guess::Failure(format!("{warning}. If programs do not need it, take it out")));
            problem.warnings.push(warning);
        }
        let pattern = match comparison.as_deref() {
            Some("exact") => Pattern::Trimmed(output.trim().into()),
            Some("regex") => {
                Pattern::TrimmedRegex(output).checked().map_err(|why| mistake(format!("in `{name}`, {why}")))?
            }
            _ => Pattern::Contains(output.trim().into()),
        };
        let expected = Expected { output: Output::AnyOf(vec![pattern]), ..Expected::default() };
        let weight = points.filter(|points| (0.0..1e9).contains(points));
        total += weight.unwrap_or(0.0);
        let is_taken = problem.tests.iter().any(|test| test.name == name);
        let name = if is_taken { format!("{name} ({})", problem.tests.len() + 1) } else { name };
        // The file is in every student's repository, so nothing in it is hidden.
        problem.tests.push(Test::case(
            &name,
            Origin::Sample,
            &input,
            Arguments { program: arguments, expected, weight, ..Arguments::default() },
        ));
    }
    if problem.tests.is_empty() {
        return Err(mistake("none of its tests gives a program input and compares its output. For unit tests, set `unit_tests` in judge.toml".into()));
    }
    problem.program_name = first_program;
    problem.scoring.samples = true;
    problem.scoring.points = Some(total).filter(|total| *total > 0.0);
    Ok(problem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_command_that_just_starts_the_program_is_taken() {
        let words =
            |command: &str| started(command).map(|(program, arguments)| [vec![program], arguments].concat().join("|"));
        assert_eq!(words("python3.11 -u hello.py 'a b' -n").unwrap(), "hello.py|a b|-n");
        assert_eq!(words("javac *.java && java -cp . Main 3").unwrap(), "Main|3");
        assert_eq!(words("make; ./a.out").unwrap(), "a.out");
        assert_eq!(words("cargo run -q -- x").unwrap(), "cargo|x");
        for other in [
            "pytest",
            "python -m unittest",
            "make test",
            "./a.out < in.txt",
            "./a.out | sort",
            "cd x && ./a.out",
            "./gradlew test",
        ] {
            assert_eq!(words(other), None, "{other}");
        }
    }
}
